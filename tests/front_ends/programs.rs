//! The programs in `programs/`, and `sinclair demo`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Folder, SINCLAIR};

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")
}

/// The folders that hold a program.
fn names() -> Vec<String> {
    let folders = fs::read_dir(programs()).unwrap().flatten().filter(|entry| entry.path().is_dir());
    folders.map(|folder| folder.file_name().into_string().unwrap()).filter(|name| name != "patches").collect()
}

#[test]
fn every_program_passes_its_golden_tests() {
    let output = Command::new(SINCLAIR).arg("test").current_dir(programs()).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout}");
    for name in names() {
        assert!(stdout.contains(&format!(" {name}{}", std::path::MAIN_SEPARATOR)), "{name} has no test");
    }
}

#[test]
fn demo_lists_and_runs_every_program_from_anywhere() {
    let folder = Folder::with("");
    let menu = folder.sinclair("demo", "").stdout;
    for name in names().iter().filter(|name| *name != "driver") {
        assert!(menu.lines().any(|row| row.starts_with(name)), "{menu}");
        let listing = fs::read_to_string(programs().join(name).join(format!("{name}.bas"))).unwrap();
        assert_eq!(folder.sinclair(&format!("demo {name} --listing"), "").stdout, listing);
        let ran = folder.sinclair(&format!("demo {name} --json --max-statements 8"), "");
        assert!(ran.stdout.contains(r#""statements": 8"#), "{name}: {}{}", ran.stdout, ran.stderr);
    }
    assert_eq!(folder.sinclair("demo nothing", "").status, 2);
}

#[test]
fn the_printed_word_search_holds_every_word_of_its_list() {
    let folder = Folder::with("");
    folder.write("a.script", "type 10\ntype\nkey p\nkey q");
    for seed in 1..4 {
        folder.sinclair(&format!("demo word-search --script a.script --seed {seed} --printer paper.txt"), "");
        let paper = folder.text("paper.txt").replace(' ', "");
        let [_, grid, words] = paper.trim().split("\n\n").collect::<Vec<_>>()[..] else { panic!("{paper}") };
        // With their line ends the rows are 11 apart, and no word runs over an edge.
        let line = |start: usize, step: usize| grid.chars().skip(start).step_by(step).collect::<String>();
        let lines: Vec<_> =
            [1, 10, 11, 12].iter().flat_map(|&step| (0..step).map(move |start| line(start, step))).collect();
        assert!(words.lines().count() >= 7, "{paper}");
        for word in words.lines() {
            let backwards: String = word.chars().rev().collect();
            assert!(lines.iter().any(|line| line.contains(word) || line.contains(&backwards)), "{word} in\n{paper}");
        }
    }
}

#[test]
#[ignore = "needs pasmo"]
fn the_driver_is_what_its_source_assembles_to() {
    let (folder, driver) = (Folder::with(""), programs().join("driver"));
    assert!(Command::new("pasmo").arg(driver.join("driver.asm")).arg(folder.path("out")).status().unwrap().success());
    assert_eq!(folder.read("out"), fs::read(driver.join("DRIVER.BIN")).unwrap());
}

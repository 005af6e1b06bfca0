//! What the README shows, and the links between the manual's pages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::SINCLAIR;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap().replace("\r\n", "\n")
}

fn readme_block(kind: &str) -> String {
    text("README.md").split("```").find_map(|block| block.strip_prefix(&format!("{kind}\n"))).unwrap().to_owned()
}

/// Gives the names by which a link can point at a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |row: &str| {
        let words = row.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    text(page).lines().filter(|row| row.starts_with('#')).map(anchor).collect()
}

#[test]
fn the_first_command_prints_what_is_shown() {
    let block = readme_block("console");
    let (command, shown) = block.split_once('\n').unwrap();
    let arguments = command.strip_prefix("$ cargo run --release -- ").unwrap().split(' ');
    let output = Command::new(SINCLAIR).args(arguments).current_dir(ROOT).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().map(str::trim_end).collect::<Vec<_>>(), shown.lines().collect::<Vec<_>>());
}

#[test]
fn the_rust_example_is_one_that_cargo_compiles() {
    assert_eq!(text("examples/first_program.rs").split_once("\n\n").unwrap().1, readme_block("rust"));
}

#[test]
fn every_link_leads_somewhere() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect();
    pages.extend(["README.md", "CHANGELOG.md", "programs/README.md"].map(|page| Path::new(ROOT).join(page)));
    for page in &pages {
        for rest in text(page).split("](").skip(1).filter(|rest| !rest.starts_with("https:")) {
            let link = rest.split_once(')').unwrap().0;
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let is_there = target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|name| name == anchor));
            assert!(is_there, "{} links to {link}", page.display());
        }
    }
}

//! `sinclair survey`, and its page in a browser.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::Folder;

/// An archive with one of everything, surveyed into `report/`.
fn surveyed() -> Folder {
    let folder = Folder::with("# machine: zx48\n10 PRINT \"<img src=x>\": LPRINT: PRINT 1/0: REM </td><i>");
    folder.write("loop.bas", "# machine: zx81\n10 GOTO 10");
    folder.write(
        "ports.bas",
        "# machine: zx48\n10 IF IN 61438=191 OR IN 61438=255 THEN GO TO 10\n20 INPUT a,a$: PAUSE 0",
    );
    folder.write("rom.bas", "# machine: zx48\n10 RANDOMIZE USR 12000");
    folder.write(
        "page.md",
        "# A page\n\nTimex/Sinclair 1000\n\n## Source Code\n\n```\n10 LET A=1 20 LET B=2 30 IF AB THEN STOP\n```\n",
    );
    folder.write("cut.tap", [19, 0, 0]);
    folder.write("notes.doc", "no program");
    folder.sinclair("convert ports.bas ports.tap", "");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("two.tap", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&folder.read("ports.tap").repeat(2)).unwrap();
    folder.write("tapes.zip", zip.finish().unwrap().into_inner());
    #[cfg(unix)]
    folder.write("<b>x.bas", "# machine: ts2068\n10 BEEP .1,1");
    let ran = folder.sinclair("survey . --out report", "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    folder
}

#[test]
fn every_program_gets_its_outcome_and_a_second_run_is_the_same() {
    let folder = surveyed();
    let results: Value = serde_json::from_str(&folder.text("report/results.json")).unwrap();
    let field = |file: &str, field: &str| -> Value {
        let programs = results["programs"].as_array().unwrap().iter();
        programs.filter(|program| program["file"] == file).map(|program| program[field].clone()).collect()
    };
    for (file, name, expected) in [
        ("a.bas", "outcome", json!(["error"])),
        ("a.bas", "report", json!(["6 Number too big, 10:3"])),
        ("a.bas", "hardware", json!([["printer"]])),
        ("loop.bas", "outcome", json!(["running"])),
        ("loop.bas", "machine", json!(["zx81"])),
        ("ports.bas", "outcome", json!(["finished"])),
        ("ports.bas", "hardware", json!([["keyboard port"]])),
        ("rom.bas", "address", json!([12000])),
        ("rom.bas", "outcome", json!(["rom"])),
        ("page.md", "outcome", json!(["damaged"])),
        ("page.md", "line", json!([30])),
        ("cut.tap", "outcome", json!(["unreadable"])),
        ("tapes.zip/two.tap", "program", json!(["1: ports", "2: ports"])),
        ("notes.doc", "outcome", json!([])),
    ] {
        assert_eq!(field(file, name), expected, "{name} of {file}");
    }
    let first = ["report/results.json", "report/index.html"].map(|file| folder.read(file));
    folder.sinclair("survey . --out report", "");
    assert!(first == ["report/results.json", "report/index.html"].map(|file| folder.read(file)));
}

#[test]
fn every_file_is_accounted_for_by_its_contents() {
    let folder = Folder::with("10 PRINT 1");
    folder.write("code.c", "/*\n10 PRINT the sum\n20 LET it be\n*/");
    folder.write("disk.img", "EXTENDED CPC DSK File");
    folder.write(".hidden.bas", "10 PRINT 2");
    folder.write("snapshot.dat", include_bytes!("../files/snapshots/code.z80"));
    folder.write("mixed.zip", include_bytes!("../files/bzip2-readme.zip"));
    folder.sinclair("convert a.bas copy.tap", "");
    folder.sinclair("convert a.bas copy.wav", "");
    assert_eq!(folder.sinclair("survey . --out report", "").status, 0);
    let results: Value = serde_json::from_str(&folder.text("report/results.json")).unwrap();
    let rows = |list: &str, fields: &[&str]| -> Value {
        let rows = results[list].as_array().unwrap().iter();
        rows.map(|row| fields.iter().map(|&field| row[field].clone()).collect::<Value>()).collect()
    };
    let programs = json!([
        ["a.bas", "finished", true, null, []],
        ["copy.tap", "finished", false, 0, []],
        ["copy.wav", "finished", false, 0, []],
        ["mixed.zip/one.tap", "finished", false, null, []],
        ["snapshot.dat", "finished", false, null, []],
    ]);
    assert_eq!(rows("programs", &["file", "outcome", "machine_is_guess", "same_as", "warnings"]), programs);
    assert_eq!(
        rows("passed_over", &["file"]),
        json!([[".hidden.bas"], ["code.c"], ["disk.img"], ["mixed.zip/readme.txt"]])
    );
    assert_eq!(results["passed_over"][2]["reason"], "this is a +3 or CPC disk image, which sinclair does not run");
}

#[test]
fn each_program_of_a_long_tape_is_run_and_copies_share_a_row() {
    let folder = Folder::with("10 PRINT 1");
    folder.sinclair("convert a.bas many.tap", "");
    folder.write("many.tap", folder.read("many.tap").repeat(50));
    assert!(folder.sinclair("survey . --out report", "").stdout.contains("programs 51: finished 51,"));
    assert!(folder.text("report/index.html").contains("and 50 identical"));
}

#[test]
fn a_folder_without_files_is_an_error() {
    let folder = Folder::with("");
    std::fs::create_dir(folder.path("empty")).unwrap();
    assert_eq!(["empty", "absent"].map(|name| folder.sinclair(&format!("survey {name} --out x"), "").status), [2, 2]);
}

/// Works the page's controls, and leaves what it saw in the title.
#[cfg(target_os = "linux")]
const USER: &str = r##"<script>{
const shown = () => [...document.querySelectorAll("tbody tr")].filter(row => row.offsetHeight);
const names = () => shown().map(row => row.cells[1].firstChild.textContent).join();
const choose = (id, value) => {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event("input", { bubbles: true }));
  return names();
};
const sort = column => (document.querySelectorAll("th button")[column].click(), names().split(",")[0]);
const seen = [shown().length, document.querySelectorAll("tbody :is(b, i, img:not([src^='data:']))").length];
seen.push(choose("machine", "ts2068"), choose("machine", "") && choose("outcome", "error"));
seen.push(choose("outcome", "") && choose("search", "GOTO 999") || "none", choose("search", "</td><i>"));
seen.push(choose("search", "") && sort(0), sort(2));
document.getElementById("gallery").click();
seen.push(shown().length, shown()[0].offsetTop === shown()[1].offsetTop);
const picture = Object.assign(new Image(), { src: document.querySelector("img").src });
picture.onload = () => document.title = [...seen, picture.naturalWidth].join(" ");
}</script>"##;

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs chromium"]
fn the_page_sorts_filters_and_keeps_names_as_text() {
    use std::os::unix::fs::MetadataExt;
    use std::process::Command;

    let folder = surveyed();
    folder.write("used.html", folder.text("report/index.html") + USER);
    let is_root = folder.path("used.html").metadata().unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '))
        .args("--disable-component-update --disable-sync --dump-dom".split(' '))
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("used.html"))
        .output()
        .unwrap();
    let page = String::from_utf8(output.stdout).unwrap();
    let title = page.lines().find(|row| row.starts_with("<title>"));
    assert_eq!(title, Some("<title>8 0 &lt;b&gt;x.bas a.bas none a.bas rom.bas page.md 6 true 320</title>"));
}

#[test]
fn notes_are_passed_over_but_a_listing_that_cannot_be_read_is_counted() {
    let folder = Folder::with("Only words.");
    folder.write("README.md", "# My tapes\n\nThey were in the loft.");
    folder.write("latin.txt", b"10 PRINT \"\xA3\"");
    folder.write("notes.txt", "Side B is blank.");
    let summary = folder.sinclair("survey . --out report", "").stdout;
    assert!(summary.contains("unreadable 2. Passed over 2."), "{summary}");
}

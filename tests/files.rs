//! `list`, `convert`, `check` and `renumber`, run as a user runs them.

#[path = "files/forms.rs"]
mod forms;
#[path = "files/texts.rs"]
mod texts;

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Standard output and standard error of a command that must exit with `status`.
    fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinclair"));
        let done = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, error] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(done.status.code(), Some(status), "{arguments}: {out}{error}");
        (out, error)
    }
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A folder with `both.tap`, which holds the programs "one" and "two".
fn library() -> Folder {
    let folder = Folder::with(&[("one.bas", b"10 BEEP 1,1"), ("two.bas", b"5 BORDER 2: GO TO 5")]);
    folder.run("convert one.bas one.tap --autostart 10", 0);
    folder.run("convert two.bas two.tap", 0);
    folder.write("both.tap", &[folder.read("one.tap"), folder.read("two.tap")].concat());
    folder
}

#[test]
fn a_listing_goes_through_every_format_and_back() {
    for (machine, tape) in [("zx81", "p"), ("zx48", "tap")] {
        let text = format!("# machine: {machine}\n# name: A\n# autostart: 20\n10 REM \\{{201}}█\n20 PRINT 1.5\n");
        let folder = Folder::with(&[("A.bas", text.as_bytes())]);
        folder.run(&format!("convert A.bas A.{tape}"), 0);
        folder.run(&format!("convert A.{tape} A.tzx"), 0);
        folder.run("convert A.tzx B.bas", 0);
        assert_eq!(String::from_utf8(folder.read("B.bas")).unwrap(), text);
    }
}

#[test]
fn a_program_is_picked_from_a_tape_by_number_or_name() {
    let folder = library();
    let table = "both.tap\n   1  one           program LINE 10, 21 bytes\n   2  two           program, 22 bytes\n";
    assert_eq!(folder.run("list both.tap --blocks", 0).0, table);
    assert!(folder.run("list both.tap", 0).0.contains("BEEP"));
    assert!(folder.run("list both.tap --program 2", 0).0.contains("BORDER"));
    assert!(folder.run("list both.tap --program TWO", 0).0.contains("BORDER"));
    assert!(folder.run("list both.tap --program 3", 2).1.contains("only these"));
}

#[test]
fn a_zip_needs_a_choice_only_if_it_has_several_programs() {
    let folder = library();
    let (one, notes) = (folder.read("one.tap"), &b"Load it and enjoy."[..]);
    folder.write("lone_(TS2068).zip", &zip(&[("a/ONE.TAP", &one), ("read.txt", notes)]));
    folder.write("many.zip", &zip(&[("one.tap", &one), ("two.bas", &folder.read("two.bas"))]));
    assert!(folder.run("list lone_(TS2068).zip", 0).0.starts_with("# machine: ts2068\n"));
    assert!(folder.run("list many.zip", 2).1.contains("--program"));
    assert!(folder.run("list many.zip --program two", 0).0.contains("BORDER"));
}

#[test]
fn convert_names_what_it_drops_and_spares_its_input() {
    let folder = library();
    assert!(folder.run("convert both.tap out.bas", 0).1.contains("dropped \"two\" program, 22 bytes"));
    folder.run("convert both.tap out.tap --program one", 0);
    assert_eq!(folder.read("out.tap"), folder.read("one.tap"));
    assert!(folder.run("convert one.bas ./one.bas", 2).1.contains("is an input"));
    assert!(folder.run("convert one.bas one.p", 2).1.contains("cannot hold"));
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let folder = library();
    folder.write("cut.tap", &folder.read("one.tap")[..30]);
    folder.write("latin.bas", b"1 CLS\n2 PRINT \"\xA3\"");
    let zeros = vec![0; 22 << 20];
    folder.write("bomb.zip", &zip(&["a.tap", "b.tap", "c.tap"].map(|name| (name, &zeros[..]))));
    folder.write("rich.bas", b"{\\rtf1\\ansi\n\\f0 10 PRINT 1\\\n20 GO TO 10}");
    assert!(folder.run("list rich.bas", 2).1.contains("Rich Text Format; save it as plain text"));
    assert!(folder.run("list cut.tap", 2).1.contains("cut.tap: offset 21"));
    assert!(folder.run("list latin.bas", 2).1.contains("latin.bas:2:10: this character is not UTF-8"));
    assert!(folder.run("list bomb.zip", 2).1.contains("64 MiB"));
    assert!(folder.run("list one.tap --machine zx81", 2).1.contains("cannot load"));
}

#[test]
fn check_reports_everything_and_fails_only_for_errors() {
    let folder = Folder::with(&[("bad.bas", b"10 PRINT \"!\"\n\n20 LET A\n30 GOTO 99"), ("fine.bas", b"30 GOTO 99")]);
    let verdict: Value = serde_json::from_str(&folder.run("check bad.bas --machine zx81 --json", 1).0).unwrap();
    let found: Vec<_> = verdict["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["rule"], it["row"], it["line"]]))
        .collect();
    assert_eq!(found, [json!(["text", 1, null]), json!(["syntax", 3, 20]), json!(["missing-line", 4, 30])]);
    assert!(folder.run("check bad.bas --machine zx81", 1).0.contains(" 3 │ 20 LET A"));
    assert!(folder.run("check fine.bas", 0).0.ends_with("fine.bas (zx81): 0 errors, 1 warning\n"));
}

#[test]
fn a_damaged_page_is_mended_by_a_patch() {
    let page = b"--- title: \"T\" model: - name: \"Timex/Sinclair 2068\" --- ## Source Code ``` 1 INPUT a 2 IF a0) THEN STOP ```";
    let folder = Folder::with(&[("page.txt", page), ("mend.bas", b"2 IF a<1 THEN STOP")]);
    assert!(folder.run("check page.txt", 1).0.contains("--patch"));
    assert_eq!(folder.run("check page.txt --patch mend.bas", 0).0, "page.txt (ts2068): 0 errors, 0 warnings\n");
}

#[test]
fn renumber_keeps_a_text_as_written_and_a_tape_whole() {
    let folder = library();
    folder.write("typed.bas", b"# mine\n1 goto 2\n2 goto a\n");
    let (out, error) = folder.run("renumber typed.bas --start 100", 0);
    assert_eq!(out, "# mine\n100 goto 110\n110 goto a\n");
    assert!(error.contains("line 110: a: this cannot be followed"), "{error}");
    folder.run("renumber both.tap -o new.tap --program 2", 0);
    assert!(folder.run("list new.tap --program 1", 0).0.contains("BEEP"));
    assert!(folder.run("list new.tap --program 2", 0).0.contains("10 BORDER 2: GO TO 10"));
}

#[test]
fn a_renumbered_zx81_tape_continues_at_the_same_line() {
    const OLDPPC: std::ops::Range<usize> = 34..36;
    let folder = Folder::with(&[("a.bas", b"# machine: zx81\n100 STOP\n200 PRINT 1\n300 PRINT 2")]);
    folder.run("convert a.bas a.p", 0);
    // After STOP, the ZX81 keeps one more than the line's number.
    let mut stopped = folder.read("a.p");
    stopped[OLDPPC].copy_from_slice(&101_u16.to_le_bytes());
    folder.write("a.p", &stopped);
    folder.run("renumber a.p -o b.p", 0);
    assert_eq!(folder.read("b.p")[OLDPPC], 20_u16.to_le_bytes());
}

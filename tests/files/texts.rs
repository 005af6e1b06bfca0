//! Listings as people type, print and publish them, and what `check` and `renumber` make of them.

use serde_json::{Value, json};

use super::Folder;
use super::forms::{printed, with};

#[test]
fn pages_and_odd_listings_run() {
    for (file, wanted) in [
        ("page.html", "small"),
        ("wrapped.bas", "row number 1|row number 2|row number 3|done"),
        ("keyword-name.bas", "4"),
        ("utf16.bas", "£5"),
    ] {
        assert_eq!(printed(&with(file).0, file), wanted, "{file}");
    }
}

#[test]
fn each_program_of_a_text_can_be_chosen() {
    let (folder, file) = with("two-programs.bas");
    assert!(folder.run(&format!("list {file}"), 2).1.contains("holds 2 programs"));
    assert_eq!(printed(&folder, &format!("{file} --program 2")), "part two");
    assert_eq!(printed(&with("fence101.md").0, "fence101.md --program 101"), "1");
}

#[test]
fn an_article_gives_its_longest_listing() {
    let folder = Folder::with(&[(
        "a.htm",
        b"<pre>5 PRINT 1</pre><p>Or:</p><pre>10 CLS\n20 PRINT 2</pre><p>Add</p><pre>1 NEW</pre>",
    )]);
    assert_eq!(printed(&folder, "a.htm"), "2");
    assert!(folder.run("list a.htm", 0).1.contains("the longest of the page's 3 listings"));
}

#[test]
fn what_cannot_be_read_is_named_with_its_row() {
    assert!(with("cp1252.bas").0.run("list cp1252.bas", 2).1.contains("cp1252.bas:1:8: this character is not UTF-8"));
    assert!(with("last-row.bas").0.run("list last-row.bas", 2).1.contains("last-row.bas:3:1: l00 is no line number"));
}

#[test]
fn a_remark_in_lower_case_does_not_make_a_spectrum_program() {
    let (folder, file) = with("rem-lowercase.bas");
    assert!(folder.run(&format!("list {file}"), 0).0.starts_with("# machine: zx81\n"));
    folder.run(&format!("convert {file} out.p"), 0);
}

#[test]
fn a_merge_proof_tape_lists_as_basic_and_comes_back_the_same() {
    let (folder, file) = with("merge-proof.tap");
    folder.run(&format!("convert {file} text.bas"), 0);
    assert!(
        folder.read("text.bas").ends_with(b"10 \\{LENGTH 65535}PRINT \"one\": PRINT \"two\"\n20 PRINT \"three\"\n")
    );
    folder.run("convert text.bas again.tap", 0);
    assert_eq!(folder.read("again.tap"), folder.read(file));
    assert!(folder.run(&format!("check {file} --short"), 0).0.contains("line 10: this line claims 65535 bytes"));
}

#[test]
fn another_dialect_is_named() {
    let (folder, file) = with("beta-proc.tap");
    assert!(folder.run(&format!("list {file}"), 0).1.contains("uses Beta BASIC, first in line 10"));
    assert!(folder.run(&format!("run {file} --headless"), 1).1.contains("Beta BASIC"));
}

#[test]
fn check_says_what_to_write_in_place_of_other_basics() {
    let (folder, file) = with("other-basic.bas");
    let rows = folder.run(&format!("check {file} --machine zx48 --short"), 1).0;
    for (place, advice) in [
        ("2:26", "no ELSE"),
        ("3:4", "write STOP"),
        ("4:", "a$( TO n)"),
        ("5:4", "starts with LET"),
        ("7:", "one letter and a $"),
        ("8:14", "THEN GO TO"),
        ("13:14", "no DEF FN defines z"),
        ("14:5", "no DATA"),
    ] {
        assert!(
            rows.lines().any(|row| row.starts_with(&format!("{file}:{place}")) && row.contains(advice)),
            "{place}: {rows}"
        );
    }
}

#[test]
fn check_points_into_the_file_as_it_is_written() {
    let folder = Folder::with(&[("a.bas", "\u{feff}@top: print “£”;x\n  goto @top: print 1)".as_bytes())]);
    let verdict: Value = serde_json::from_str(&folder.run("check a.bas --json", 1).0).unwrap();
    let places = verdict["diagnostics"].as_array().unwrap().iter();
    let places: Vec<_> =
        places.map(|it| json!([it["row"], it["file_column"], it["end_column"], it["text"], it["column"]])).collect();
    assert_eq!(places, [json!([1, 17, 18, "@top: print “£”;x", 17]), json!([2, 21, 22, "  goto @top: print 1)", 21])]);
}

#[test]
fn check_shows_control_codes_as_text() {
    let name = if cfg!(windows) { "a.bas" } else { "a\x1b[2J.bas" };
    let folder = Folder::with(&[(name, b"# machine: \x1b[2J\x07\n10 PRINT \"\x1b[2J\"")]);
    for form in ["", " --short", " --json"] {
        let (out, error) = folder.run(&format!("check {name}{form}"), 1);
        assert!(out.contains("\\u001b[2J") && !(out + &error).contains('\x1b'), "{form}");
    }
}

/// This page is ours. It has the variables and the damage that the patch for Zombies mends.
const DAMAGED: &[u8] =
    b"--- title: \"Chase\" model: - name: \"Timex/Sinclair 1000\" --- ## Source Code ``` 1 LET Z1=1 2 LET Z2=1 \
    3 LET P1=2 4 LET P2=2 350 IF Z1P1 THEN LET B=0 380 IF Z2P2 THEN LET B=0 400 PRINT AT 0,0;B ```";

#[test]
fn a_page_that_lost_text_is_flagged_before_it_runs_with_the_command_that_mends_it() {
    let other = String::from_utf8_lossy(DAMAGED).replace('Z', "Y");
    let folder = Folder::with(&[("page.md", DAMAGED), ("other.md", other.as_bytes())]);
    let warning = folder.run("run page.md --headless", 1).1;
    assert!(
        warning.contains("lines 350, 380 look damaged") && warning.contains("sinclair run page.md --patch zombies\n"),
        "{warning}"
    );
    assert_eq!(printed(&folder, "page.md --patch zombies"), "34");
    assert!(!folder.run("list page.md --patch zombies", 0).1.contains("damaged"));
    let warning = folder.run("list other.md", 0).1;
    assert!(warning.contains("look damaged") && !warning.contains("zombies"), "{warning}");
}

#[test]
fn a_renumbered_program_does_what_it_did() {
    let (folder, file) = with("renum-for.tap");
    folder.run(&format!("renumber {file} --start 100 -o o.tap"), 0);
    assert_eq!(printed(&folder, "o.tap"), "2|3");
    let (folder, file) = with("renum-fake.bas");
    folder.run(&format!("renumber {file} -o {file}"), 0);
    assert_eq!(printed(&folder, file), "real");
}

#[test]
fn renumber_refuses_what_it_would_break() {
    for (file, cause) in
        [("renumber-merge.bas", "line 10: the lines that MERGE"), ("renumber-code.bas", "address 16527")]
    {
        let folder = with(file).0;
        let before = folder.read(file);
        assert!(folder.run(&format!("renumber {file} -o {file}"), 2).1.contains(cause), "{file}");
        assert_eq!(folder.read(file), before);
        assert!(folder.run(&format!("renumber {file} --force"), 0).1.contains("warning"));
    }
}

//! `sinclair test`.

use crate::{Folder, Ran};

const HELLO: &str = "# machine: zx48\n10 INPUT n$: PRINT INK 2;\"Hello \";n$: PLOT 9,9: LPRINT \"paper\"\n";

/// `a.bas` and `a.script`, with their golden.
pub fn recorded(program: &str, script: &str) -> Folder {
    let folder = Folder::with(program);
    folder.write("a.script", script);
    test(&folder, "test --update", 0);
    test(&folder, "test", 0);
    folder
}

pub fn test(folder: &Folder, arguments: &str, expected: i32) -> String {
    let Ran { status, stdout, stderr } = folder.sinclair(arguments, "");
    assert_eq!(status, expected, "{arguments}: {stdout}{stderr}");
    stdout + &stderr
}

#[test]
fn the_guide_is_true() {
    let guide = include_str!("../../docs/testing.md");
    let block = |kind: &str| -> String {
        let rows = guide.lines().skip_while(|row| row.trim() != format!("```{kind}")).skip(1);
        rows.take_while(|row| row.trim() != "```").map(|row| format!("{}\n", row.get(3..).unwrap_or(""))).collect()
    };
    let folder = Folder::with("");
    folder.write("double.bas", block("basic"));
    folder.write("double.script", block("script"));
    test(&folder, "test --update double.bas", 0);
    assert_eq!(folder.text("double.golden"), block("golden"));
    test(&folder, "test", 0);
    folder.write("double.bas", block("basic").replace("2*n", "3*n"));
    assert_eq!(test(&folder, "test", 1), block("failure"));
}

#[test]
fn text_colours_pixels_printer_and_report_are_all_compared() {
    let folder = recorded(HELLO, "type you");
    for (old, new, shown) in [
        ("Hello", "Hallo", "actual    0|Hallo you"),
        ("INK 2", "INK 4", "actual    0|gggggggggkkk"),
        ("9,9", "9,8", "a.golden.png: pixels differ: 2 in all"),
        ("paper", "pager", "actual     |pager"),
        ("10 ", "11 ", "actual   end: report 0 OK, 11:4"),
    ] {
        folder.write("a.bas", HELLO.replace(old, new));
        let output = test(&folder, "test", 1);
        assert!(output.contains(shown), "{output}");
    }
    assert!(folder.path("a.golden.actual.png").exists());
    folder.write("a.bas", HELLO.replace("PLOT 9,9: ", ""));
    test(&folder, "test --update", 0);
    assert!(!folder.path("a.golden.png").exists() && !folder.path("a.golden.actual.png").exists());
}

#[test]
fn scenarios_have_their_own_machines_and_snapshots() {
    let folder =
        recorded("10 INPUT A\n20 PRINT AT 0,0;A*A\n30 GOTO 10\n", "# machine: zx81\ntype 3\nsnapshot one\ntype 4");
    assert!(folder.text("a.golden").contains("== snapshot one\n 0|9\n"));
    folder.write("a.timex.script", "# machine: ts2068\ntype 5");
    assert!(test(&folder, "test", 1).contains("a.timex.golden; --update records it"));
    assert!(test(&folder, "test --update", 0).ends_with("1 passed, 1 recorded, 0 failed\n"));
    assert!(folder.text("a.timex.golden").starts_with("golden: 2\nmachine: ts2068\nend: waiting\n"));
}

#[test]
fn no_tests_is_an_error_until_a_bare_listing_is_recorded() {
    let folder = Folder::with("10 PRINT 1");
    assert!(test(&folder, "test", 2).contains("no tests found"));
    assert!(test(&folder, "test a.bas", 2).contains("--update"));
    test(&folder, "test --update", 0);
    test(&folder, "test a.bas", 0);
    std::fs::remove_file(folder.path("a.bas")).unwrap();
    assert!(test(&folder, "test", 1).contains("no program is beside it"));
}

#[test]
fn an_endless_run_and_an_untaken_step_are_never_recorded() {
    let folder = Folder::with("10 GOTO 10");
    assert!(test(&folder, "test --update --max-seconds 5", 1).contains("limit of 5 emulated seconds"));
    folder.write("a.script", "# max-statements: 9\ntype 1");
    assert!(test(&folder, "test --update", 1).contains("a.script:2: the step `type 1` was never taken"));
    assert!(!folder.path("a.golden").exists());
    folder.write("a.script", "at 1 end");
    test(&folder, "test --update", 0);
}

#[test]
fn junit_has_each_scenario_and_its_failure_as_text() {
    let folder = recorded("10 PRINT \"<A>\"", "");
    folder.write("a.b&c.golden", folder.text("a.golden").replace("<A>", "<B>"));
    test(&folder, "test --junit results.xml", 1);
    let xml = folder.text("results.xml");
    assert!(xml.contains(r#"tests="2" failures="1""#) && xml.contains(r#"name="a.b&amp;c""#), "{xml}");
    assert!(xml.contains("expected  0|&lt;B&gt;"), "{xml}");
}

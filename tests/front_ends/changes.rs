//! Which changes to a program its golden catches, and which it lets pass.

use crate::Folder;
use crate::goldens::{recorded, test};

/// Records `program`, makes each change in turn, and checks that the failure shows its text.
fn assert_caught(machine: &str, program: &str, changes: &[(&str, &str, &str)]) {
    let program = format!("# machine: {machine}\n{program}\n");
    let folder = recorded(&program, "# max-seconds: 99999");
    for (old, new, shown) in changes {
        assert!(program.contains(old), "{old}");
        folder.write("a.bas", program.replace(old, new));
        let output = test(&folder, "test", 1);
        assert!(output.contains(shown), "{new}: {output}");
    }
}

#[test]
fn brackets_and_backslashes_are_not_taken_for_inverse_text_or_graphics() {
    for print in ["PRINT", "LPRINT"] {
        assert_caught("zx48", &format!("10 {print} \"[A]\""), &[("\"[A]\"", "INVERSE 1;\"A\"", "|\\[A]")]);
        let graphic = format!("10 POKE USR \"a\",255: {print} \"\\a\"");
        assert_caught("zx48", &graphic, &[("\\a", "\\{92}a", "|\\\\a"), ("255", "254", "\\a: 254,")]);
    }
}

#[test]
fn what_scrolled_away_or_was_cleared_is_compared() {
    let rows = "10 PRINT INK 1;\"first\": FOR i=1 TO 100: PRINT i: NEXT i";
    assert_caught("zx48", rows, &[("first", "other", "|other"), ("INK 1", "INK 2", "screens on the way")]);
    assert_caught("zx48", "10 FOR i=1 TO 1100: PRINT i+(i=1040): NEXT i", &[("1040", "1041", "lines with digest")]);
    let title = "10 PRINT AT 3,0;\"TITLE\"\n20 PLOT 9,9\n30 PAUSE 50\n40 CLS";
    for machine in ["zx48", "zx81"] {
        assert_caught(
            machine,
            title,
            &[("AT 3", "AT 4", " 4|TITLE"), ("9,9", "9,7", "first that differs"), ("50", "99", "pause 99")],
        );
    }
}

#[test]
fn a_pause_that_no_longer_waits_is_caught() {
    let folder = recorded("# machine: zx48\n10 PAUSE 0", "key a");
    folder.write("a.bas", "# machine: zx48\n10 PAUSE 1");
    assert!(test(&folder, "test", 1).contains("pause for a key"));
}

#[test]
fn sounds_are_compared_as_notes() {
    let changes = [("1,0", "1,1", "beep C#4 for 0.99"), (".5,", ".4,", "A4 for 0.40"), ("BEEP .5,9", "CLS", "beep A4")];
    assert_caught("zx48", "10 BEEP 1,0: BEEP .5,9", &changes);
    let changes = [("0,251", "0,224", "chip B4"), ("8,15", "8,9", "8=9"), ("60", "90", "for about 1.4")];
    assert_caught("ts2068", "10 SOUND 0,251;7,62;8,15: PAUSE 60: SOUND 8,0", &changes);
    assert_caught("zx128", "10 PLAY \"cde\"", &[("cde", "cdf", "chip F"), ("cde", "cd7e", "for about")]);
    let code = "10 FOR i=0 TO 14: READ b: POKE 40000+i,b: NEXT i: RANDOMIZE USR 40000\n\
                20 DATA 14,200,62,7,238,16,211,254,6,100,16,254,13,32,245\n5 POKE 40015,201";
    assert_caught("zx48", code, &[("6,100", "6,200", "speaker "), ("14,200", "14,100", "speaker ")]);
}

#[test]
fn saves_and_warnings_are_compared() {
    let changes =
        [("\"a\"", "\"b\"", "b.tap"), (",7", ",8", "CODE 40000,1"), ("SAVE \"a\" CODE 40000,1", "CLS", "== ")];
    assert_caught("zx48", "10 POKE 40000,7: SAVE \"a\" CODE 40000,1", &changes);
    assert_caught("zx81", "10 LET A=1\n20 SAVE \"A\"", &[("A=1", "A=2", "A.p: program")]);
    assert_caught("zx48", "10 LET a=PEEK 30000", &[("30000", "3000", "reads the ROM")]);
}

#[test]
fn what_is_printed_after_the_paper_runs_out_is_compared() {
    assert_caught("zx81", "10 FOR I=1 TO 1500\n20 COPY\n30 NEXT I\n40 LPRINT 77", &[("77", "78", "did not fit")]);
}

#[test]
fn edits_that_nobody_would_notice_pass() {
    let program = "# machine: ts2068\n10 SOUND 0,251;7,62;8,15\n20 REM\n30 PRINT AT 0,0;\"KEY\";: IF INKEY$<>\"\" THEN GO TO 20\n\
                   40 PAUSE 20: SOUND 8,0: SAVE \"a\"\n";
    let folder = recorded(program, "key a 12");
    folder.write("a.bas", program.replace("20 REM", "20 RESTORE: RESTORE: REM more"));
    test(&folder, "test", 0);
}

#[test]
fn a_picture_is_compared_only_where_the_text_has_no_character() {
    let folder = recorded("# machine: zx48\n10 PRINT \"A\": PLOT 99,99", "");
    let other = recorded("# machine: zx48\n10 PRINT \"B\": PLOT 99,99", "");
    folder.write("a.golden.png", other.read("a.golden.png"));
    test(&folder, "test", 0);
}

#[test]
fn nothing_passes_by_being_skipped() {
    let folder = recorded("# machine: zx48\n10 PRINT 1\n", "");
    for (program, script, shown) in [
        ("10 PRINT 1\nl00 PRINT 3\n", "", "l00 is no line number"),
        ("10 PRINT 1\nPRINT 3\n", "", "a.bas:2"),
        ("10 PRINT 1", "# machin: zx81", "a.script:1: machin: there is no such setting; did you mean machine?"),
        ("10 PRINT 1", "# Note: any\n# speed: 2", "a.script:2: speed: there is no such setting"),
        ("10 LOAD \"none\"", "", "LOAD found nothing"),
        ("10 RANDOMIZE USR 12000", "", "ROM address 12000"),
        ("10 INPUT a$", "type é", "can't type"),
    ] {
        folder.write("a.bas", program);
        folder.write("a.script", script);
        let output = test(&folder, "test --update", 1);
        assert!(output.contains(shown), "{output}");
    }
    let folder = recorded("10 INPUT a", "type 1");
    folder.write("lost.script", "type 1");
    folder.write("another-tools.script", "launch rocket");
    assert!(
        test(&folder, "test", 1)
            .ends_with("lost\n    no program is beside it with a name that fits\n\n1 passed, 1 failed\n")
    );
    std::fs::remove_file(folder.path("a.golden")).unwrap();
    assert!(test(&folder, "test a.script", 1).contains("there is no"));
}

#[test]
fn update_names_an_unanswered_input_and_passes_over_data() {
    let folder = Folder::with("# machine: zx48\n10 LOAD \"data\" CODE: INPUT a");
    folder.sinclair("repl", "SAVE \"data\" CODE 40000,1\n");
    assert!(test(&folder, "test --update", 0).contains("unanswered INPUT"));
    assert!(!folder.path("data.golden").exists());
}

#[test]
fn a_golden_of_the_first_format_is_compared_on_what_it_holds_until_it_is_updated() {
    let folder = Folder::with("# machine: zx48\n10 BEEP .1,0: PRINT \"[8]\"");
    folder.write("a.golden", "machine: zx48\nend: report 0 OK, 10:2\n\n== screen\n 0|[8]\n23|0 OK, 10:2\n");
    test(&folder, "test", 0);
    test(&folder, "test --update", 0);
    assert!(folder.text("a.golden").starts_with("golden: 2\n") && folder.text("a.golden").contains("beep C4"));
    folder.write("a.golden", folder.text("a.golden").replace("golden: 2", "golden: 3"));
    assert!(test(&folder, "test --update", 1).contains("needs a later sinclair"));
}

#[test]
fn coverage_joins_the_scenarios_and_names_the_users_rows() {
    for machine in ["zx48", "zx81"] {
        let program = "\n10 INPUT A\n15 REM IF A THEN\n20 IF A>1 THEN IF A>5 THEN GOTO 50\n30 IF A THEN PRINT \" THEN \"\n40 STOP\n50 PRINT A\n";
        let folder = recorded(&format!("# machine: {machine}{program}"), "type 1");
        folder.write("a.two.script", "type 2");
        let output = test(&folder, "test --update --coverage --lcov out/a.info", 0);
        for shown in [
            "4 of 5 lines, 4 of 6 branches",
            "a.bas:4: IF 2 never true: 20 IF",
            "a.bas:5: IF never false",
            "a.bas:7: never reached",
        ] {
            assert!(output.contains(shown), "{output}");
        }
        let branches =
            "BRDA:4,0,0,1\nBRDA:4,0,1,1\nBRDA:4,1,0,0\nBRDA:4,1,1,1\nBRDA:5,0,0,2\nBRDA:5,0,1,0\nBRF:6\nBRH:4\n";
        let lines = "DA:2,2\nDA:4,2\nDA:5,2\nDA:6,2\nDA:7,0\nLF:5\nLH:4\n";
        assert_eq!(folder.text("out/a.info"), format!("TN:\nSF:a.bas\n{branches}{lines}end_of_record\n"));
    }
}

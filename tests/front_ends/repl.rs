//! The line REPL: from a pipe, and at a terminal.

use super::Folder;
#[cfg(unix)]
use super::pty::Pty;

#[test]
fn a_pipe_gets_only_the_output() {
    let ran = Folder::with("").sinclair("repl", "10 for i=1 to 3: print i*i: next i\nrun\nprint 2^10\n");
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, "1\n4\n9\n1024\n", ""));
}

#[test]
fn nothing_is_lost_to_scrolling() {
    let ran = Folder::with("").sinclair("repl", "FOR i=1 TO 100: PRINT i: NEXT i\n");
    assert_eq!(ran.stdout, (1..=100).map(|row| format!("{row}\n")).collect::<String>());
}

#[test]
fn a_refused_line_is_pointed_at_and_the_rest_go_on() {
    let ran = Folder::with("").sinclair("repl --machine zx81", "10 PRINT 1+*2\nPRINT 7\n");
    assert!(ran.stderr.contains("  10 PRINT 1+*2\n             ^"), "{}", ran.stderr);
    assert_eq!((ran.status, &*ran.stdout), (1, "7\n"));
}

#[test]
fn stop_and_cont_are_the_machines() {
    let ran = Folder::with("").sinclair("repl", "10 LET a=1: STOP: PRINT a\nRUN\nLET a=5\nCONTINUE\n");
    assert_eq!(ran.stdout, "5\n");
}

#[test]
fn a_program_comes_back_from_tape_and_from_text() {
    for (machine, save, load) in
        [("zx48", "SAVE \"b\"", "LOAD \"b\""), ("zx81", "SAVE \"B\"", "LOAD \"B\""), ("ts2068", ".save b", ".load b")]
    {
        let (folder, repl) = (Folder::with(""), format!("repl --machine {machine}"));
        assert_eq!(folder.sinclair(&repl, &format!("10 PRINT 6*7\n{save}\n")).status, 0);
        let ran = folder.sinclair(&repl, &format!("{load}\nRUN\n"));
        assert!(ran.stdout.ends_with("42\n"), "{machine}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn saving_does_not_replace_a_file_unasked() {
    let folder = Folder::with("10 PRINT 1\n");
    let ran = folder.sinclair("repl", "10 PRINT 2\n.save a\n");
    assert!(ran.stderr.contains("--overwrite"), "{}", ran.stderr);
    assert_eq!(folder.text("a.bas"), "10 PRINT 1\n");
}

#[test]
fn undo_brings_back_what_new_took() {
    let ran = Folder::with("").sinclair("repl", "10 PRINT 3\nNEW\n.undo\nRUN\n");
    assert_eq!(ran.stdout, "3\n");
}

#[cfg(unix)]
#[test]
fn a_line_is_completed_mended_and_recalled() {
    let folder = Folder::with("");
    let mut terminal = Pty::start(&folder, "repl", &[]);
    terminal.expect("> ");
    terminal.press("10 randomi\t");
    terminal.expect("10 RANDOMIZE");
    terminal.press(" 1: print 6**7\r");
    terminal.expect("^\n> 10 RANDOMIZE");
    // The line is back, with the cursor on the second star.
    terminal.press("\x1b[3~\rrun\r");
    terminal.expect("42\n0 OK, 10:2\n> ");
    terminal.press("\x1b[A\r");
    terminal.expect("> run\n42\n0 OK, 10:2\n> run\n42");
}

#[cfg(unix)]
#[test]
fn control_c_is_break_and_leaving_asks_first() {
    let folder = Folder::with("");
    let mut terminal = Pty::start(&folder, "repl", &[]);
    terminal.expect("> ");
    terminal.press("10 PRINT 11*11\r20 GO TO 20\rRUN\r");
    terminal.expect("121");
    terminal.press("\x03");
    terminal.expect("L BREAK into program, 20:1\n> ");
    terminal.press("\x04");
    terminal.expect("2 lines not saved");
    terminal.press("n\r.save kept\r");
    terminal.expect("kept.bas.\n> ");
    terminal.press("\x04");
    assert_eq!(terminal.finish(), 0);
    assert!(folder.text("kept.bas").contains("20 GO TO 20"));
}

#[test]
fn help_explains_reports() {
    let help =
        |machine, word| Folder::with("").sinclair(&format!("repl --machine {machine}"), &format!(".help {word}\n"));
    for word in ["2", "report 2", "variable not found", "2 Variable not found, 30:1"] {
        assert!(help("zx48", word).stdout.starts_with("2 Variable not found: a variable was used"), "{word}");
    }
    assert!(help("zx81", "5/30").stdout.starts_with("5: the screen is full"));
    assert!(help("ts2068", "reports").stdout.contains("\nR Tape loading error"));
    assert_eq!(help("zx81", "R").status, 1);
}

#[cfg(unix)]
#[test]
fn the_first_drawing_mentions_the_screen_which_shows_it() {
    let folder = Folder::with("");
    let mut terminal = Pty::start(&folder, "repl", &[]);
    terminal.expect("> ");
    terminal.press("PLOT 8,8\rPLOT 9,9\rPRINT 6*7\r");
    terminal.expect("42");
    assert_eq!(terminal.screen().contents().matches(".screen shows it").count(), 1);
    assert!(folder.sinclair("repl", "PLOT 0,175\n.screen\n").stdout.contains("│⠁ "));
}

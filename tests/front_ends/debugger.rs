//! `sinclair debug`, `--trace` and `--profile`.

use super::Folder;

const PROGRAM: &str = "\
# machine: zx48
10 LET a=0
20 FOR i=1 TO 5: GO SUB 100: NEXT i
30 POKE 40000,a: PRINT a
40 STOP
50 PRINT \"never\"
100 LET a=a+i
110 RETURN
";

fn debug(commands: &str) -> String {
    let ran = Folder::with(PROGRAM).sinclair("debug a.bas", commands);
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    ran.stdout
}

#[test]
fn a_breakpoint_waits_for_its_test() {
    let said = debug("break 100 if i=4\ncontinue\nprint a\nstack\nprint @PPC\n");
    let expected =
        " > 100 LET a=a+i\n6\n > 100 LET a=a+i\nfrom 20 FOR i=1 TO 5: GO SUB 100: NEXT i  (statement 2)\n100\n";
    assert!(said.ends_with(expected), "{said}");
}

#[test]
fn step_goes_into_a_subroutine_and_next_goes_over() {
    assert!(debug("step 3\n").ends_with(" > 100 LET a=a+i\n"));
    let said = debug("next 3\nvars a\n");
    assert!(said.ends_with("^^^^^^\na = 1\n") && !said.contains("> 100"), "{said}");
}

#[test]
fn watches_say_which_line_made_the_change() {
    assert!(debug("step\nwatch a\ncontinue\n").contains("Watch 1: line 100 changed a from 0 to 1\n"));
    assert!(debug("watch 40000\ncontinue\n").contains("Watch 1: line 30 changed PEEK 40000 from 0 to 15\n"));
}

#[test]
fn looking_changes_nothing_and_let_does() {
    let said = debug("break 30\ncontinue\nprint RND\nprint @SEED\nLET a=99\ncontinue\n");
    assert!(said.ends_with("\n0\n99\nThe run has ended: 9 STOP statement, 40:1\n"), "{said}");
}

#[test]
fn a_trace_has_every_statement() {
    let ran = Folder::with(PROGRAM).sinclair("run a.bas --headless --trace --max-statements 4", "");
    assert!(ran.stderr.starts_with("10:1 LET a=0\n20:1 FOR i=1 TO 5\n20:2 GO SUB 100\n100:1 LET a=a+i\n"));
}

#[test]
fn a_profile_counts_lines_and_names_those_that_never_ran() {
    let folder = Folder::with(PROGRAM);
    folder.sinclair("run a.bas --headless --profile=profile.txt", "");
    let profile = folder.text("profile.txt");
    assert!(profile.contains(" 5   100 LET a=a+i\n") && profile.ends_with("Never ran: 50\n"), "{profile}");
}

const LABELLED: &str = "\
# machine: zx48
LET n=0
@shift:
  LET n=n+1
  IF n<3 THEN GO TO @shift
  PRINT m
  STOP
";

#[test]
fn breakpoints_errors_traces_and_profiles_speak_of_rows_and_labels() {
    let folder = Folder::with(LABELLED);
    let ran =
        folder.sinclair("debug a.bas", "break @shift if n=1\nc\nprint n\ndelete\nbreak a.bas:5\nc\nlist\ndelete\nc\n");
    for expected in [
        " >  12 LET n=n+1  (a.bas:4 in @shift)\n1\n",
        " >  14 IF n<3 THEN GO TO @shift  (a.bas:5 in @shift)\n",
        "@shift:\n    12 LET n=n+1\n*>  14 IF n<3 THEN GO TO @shift\n",
    ] {
        assert!(ran.stdout.contains(expected), "{expected}{}", ran.stdout);
    }
    assert!(ran.stderr.ends_with("16 PRINT m  (a.bas:6 in @shift)\n"), "{}", ran.stderr);
    let said = folder.sinclair("run a.bas --headless --trace --profile", "").stderr;
    for expected in [
        "14:2 GO TO @shift  (a.bas:5 in @shift)\n",
        " 3    12 LET n=n+1  (a.bas:4 in @shift)\n",
        "Never ran: 18 (a.bas:7 in @shift)\n",
        "error: a.bas:6: report 2",
    ] {
        assert!(said.contains(expected), "{expected}{said}");
    }
}

#[cfg(unix)]
#[test]
fn reload_reads_the_file_again_and_breakpoints_follow_their_labels() {
    let folder = Folder::with(LABELLED);
    let mut pty = super::pty::Pty::start(&folder, "debug a.bas", &[]);
    pty.expect("debug> ");
    pty.press("break @shift\r");
    pty.expect("Breakpoint 1");
    folder.write("a.bas", "GO TO @nowhere\n@here: STOP\n");
    pty.press("reload\r");
    pty.expect("@nowhere is not defined");
    folder.write("a.bas", LABELLED.replace("LET n=0", "CLS\nLET n=2"));
    pty.press("reload\rcontinue\rprint n*111\r");
    pty.expect("14 LET n=n+1  (a.bas:5 in @shift)");
    pty.expect("222");
}

/// It calls `LD BC,42; CALL 32776; INC BC; RET`, which calls `INC C; RET`. At 32778 is `JR` to itself.
const CODE: &str = "\
# machine: zx48
10 CLEAR 32767: FOR i=0 TO 11: READ b: POKE 32768+i,b: NEXT i
20 PRINT USR 32768
30 PRINT 11*11: PRINT USR 32778
40 DATA 1,42,0,205,8,128,3,201,12,201,24,254
";

#[test]
fn machine_code_is_stepped_through_and_looked_into() {
    let commands = "break 20\nc\nu 32768 7\nx $8000 3\nsi\nstep 2\nbt\nfinish\np bc\nreg c 98\nfinish\n";
    let ran = Folder::with(CODE).sinclair("debug a.bas", commands);
    let expected = [
        "32778 800A  18 FE        JR 0x800a",
        "32768 8000  01 2A 00  ",
        " >32768 8000  01 2A 00     LD BC, 0x002a       ; 42\n >32776 8008  0C           INC C\n",
        "32774 8006\n",
        " >32774 8006  03           INC BC\n43 = 0x002B\n",
        "BC  0062",
    ];
    expected.iter().for_each(|expected| assert!(ran.stdout.contains(expected), "{expected}\n{}", ran.stdout));
    assert_eq!((ran.status, &*ran.stderr), (0, ""));

    let ran = Folder::with(CODE).sinclair("debug a.bas", "break *32771\nc\nnext\nstep 9\nvars i\n");
    let expected = "; 32776\n >32774 8006  03           INC BC\n44\n >  30 PRINT 11*11";
    assert!(ran.stdout.contains(expected) && ran.stdout.ends_with("from line 10)\n"), "{}{}", ran.stdout, ran.stderr);
}

#[cfg(unix)]
#[test]
fn control_c_in_machine_code_shows_where_it_was() {
    let folder = Folder::with(&CODE.replace("PRINT 11*11: PRINT USR 32778", "PRINT 11*11;USR 32778"));
    for (command, prompt) in [("debug a.bas", "z80> "), ("repl a.bas", "D BREAK")] {
        let mut pty = super::pty::Pty::start(&folder, command, &[]);
        pty.expect("> ");
        pty.press("run\r");
        pty.expect("121");
        pty.press("\x03");
        pty.expect(" >32778 800A  18 FE");
        pty.expect(prompt);
        pty.press("quit\r");
        assert_eq!(pty.finish(), 0);
    }
}

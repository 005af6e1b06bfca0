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

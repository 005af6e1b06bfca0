//! Typed lines are never lost: not to `.save`, not to a full machine, and not to any way out of an editor.

use super::Folder;

const LABELLED: &str = "\
# machine: zx48
# My notes
@start:
  LET n=0
@loop:
  # count up
  LET n=n+1
  IF n<3 THEN GO TO @loop
  PRINT n
";

#[test]
fn save_changes_only_the_lines_that_changed() {
    let folder = Folder::with(LABELLED);
    let ran = folder.sinclair("repl ./a.bas", "100 PRINT 7\n.save\n14 IF n<5 THEN GO TO 12\n.save a\n");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    assert_eq!(folder.text("a.bas"), LABELLED.replace("n<3", "n<5") + "  100 PRINT 7\n");
    assert_eq!(folder.sinclair("repl a.bas", "RUN\n").stdout, "5\n7\n");
}

#[test]
fn save_keeps_a_windows_file_as_it_is() {
    let text = "\u{feff}10 print 1\r\n# machine: zx48\r\n";
    let folder = Folder::with(text);
    assert_eq!(folder.sinclair("repl a.bas", "5 CLS\n.save\n").stderr, "");
    assert_eq!(folder.text("a.bas"), text.replace("10 ", "5 CLS\r\n10 "));
}

#[test]
fn save_does_not_replace_another_program() {
    for replacing in ["NEW\n10 PRINT 2", "LOAD \"b\"", "RANDOMIZE USR 0\n10 PRINT 2"] {
        let folder = Folder::with("");
        let ran =
            folder.sinclair("repl", &format!("10 PRINT 2\nSAVE \"b\"\n10 PRINT 1\n.save one\n{replacing}\n.save\n"));
        assert!(ran.status == 1 && ran.stderr.contains("one.bas holds another program"), "{}", ran.stderr);
        assert!(folder.text("one.bas").ends_with("10 PRINT 1\n"));
    }
}

#[test]
fn save_does_not_cut_a_tape_down_to_its_program() {
    let folder = Folder::with("");
    folder.sinclair("repl", "10 PRINT 1\nSAVE \"g\"\nSAVE \"g\" CODE 0,9\n");
    let tape = folder.read("g.tap");
    assert_eq!(folder.sinclair("repl g.tap", "20 PRINT 2\n.save\n").status, 1);
    assert_eq!(folder.read("g.tap"), tape);
}

#[test]
fn undo_keeps_the_variables_and_can_be_taken_back() {
    let ran = Folder::with("").sinclair("repl", "10 PRINT 1\n20 PRINT a\nLET a=5\n.undo\n.redo\nGO TO 10\n");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("1\n5\n", ""));
}

#[test]
fn a_full_machine_refuses_what_it_has_no_room_for_and_goes_on() {
    let input = "10 GO SUB 10\nRUN\nPRINT \"what happened to my program\"\nPRINT 7\nSAVE \"w\"\nNEW\nPRINT 8\n";
    let ran = Folder::with("").sinclair("repl", input);
    assert!(ran.stderr.contains("no room in memory for that command"), "{}", ran.stderr);
    assert_eq!(ran.stdout, "7\n8\n");
}

#[test]
fn a_line_with_no_room_leaves_the_one_that_it_would_replace() {
    let filling: String = (1..=60).map(|line| format!("{line} REM {}\n", "X".repeat(60 - line))).collect();
    let input = format!("{filling}1 REM {}\n.list 1\n2\n3\nPRINT 7\n", "Y".repeat(200));
    let ran = Folder::with("").sinclair("repl --machine zx81 --ram 1", &input);
    assert!(ran.stderr.contains("no room in memory for line 1\n"), "{}", ran.stderr);
    assert_eq!(ran.stdout, format!("   1 REM {}\n7\n", "X".repeat(59)));
}

#[test]
fn randomize_is_random_unless_a_seed_or_clock_is_given() {
    let input = format!("10 RAND\n20 PRINT INT (RND*100)\n{}", "RUN\n".repeat(40));
    for machine in ["zx81", "ts1000", "zx48", "ts2068"] {
        let input =
            if machine == "zx81" || machine == "ts1000" { input.clone() } else { input.replace("RAND", "RANDOMIZE") };
        let run = |option| Folder::with("").sinclair(&format!("repl --machine {machine}{option}"), &input).stdout;
        let numbers: Vec<i32> = run("").lines().map(|number| number.parse().unwrap()).collect();
        let leaps = numbers.windows(2).filter(|pair| (20..80).contains(&(pair[0] - pair[1]).abs())).count();
        assert!(leaps >= 5, "{machine}: {numbers:?}");
        assert_eq!([run(" --seed 3"), run(" --clock 3")], [run(" --seed 3"), run(" --clock 3")]);
    }
}

#[cfg(unix)]
mod at_a_terminal {
    use super::super::pty::{F5, F10, Pty};
    use super::super::wait_until;
    use super::*;

    const PROGRAM: &str = "# machine: zx81\n# notes\n10 PRINT \"READY\"\n";

    #[test]
    fn save_asks_about_another_edit_and_control_d_is_no_yes() {
        let folder = Folder::with(PROGRAM);
        let mut pty = Pty::start(&folder, "repl a.bas", &[]);
        pty.expect("> ");
        folder.write("a.bas", "10 STOP\n");
        pty.press("20 CLS\r.save\r");
        pty.expect("changed by something else. Replace it?");
        pty.press("\x04");
        pty.expect("[y/N] \n> ");
        assert_eq!(folder.text("a.bas"), "10 STOP\n");
        pty.press(".save\ry\r.quit\r");
        assert_eq!(pty.finish(), 0);
        assert_eq!(folder.text("a.bas"), format!("{PROGRAM}20 CLS\n"));
        assert!(!folder.path("a.recovered.bas").exists());
    }

    #[test]
    fn a_signal_at_the_prompt_restores_the_terminal_and_keeps_the_lines() {
        for (signal, last, seen) in [("TERM", "PRINT 6*7", "42"), ("HUP", "RUN", "? "), ("TERM", "GOTO 30", "81")] {
            let folder = Folder::with(PROGRAM);
            let mut pty = Pty::start(&folder, "repl a.bas", &[]);
            pty.expect("> ");
            pty.press(&format!("20 INPUT A\r30 PRINT 9*9\r40 GOTO 40\r{last}\r"));
            pty.expect(&format!("\n{seen}"));
            pty.signal(signal);
            assert_eq!(pty.finish(), 130);
            pty.expect("kept in a.recovered.bas");
            assert!(folder.text("a.recovered.bas").ends_with("40 GOTO 40\n"));
            Pty::start(&folder, "repl a.bas", &[]).expect(".load a.recovered.bas");
        }
    }

    #[test]
    fn a_half_typed_line_is_kept_as_a_comment() {
        for (entered, signal) in [("", "TERM"), ("20 CLS\r", "HUP")] {
            let folder = Folder::with(PROGRAM);
            let mut pty = Pty::start(&folder, "repl a.bas", &[]);
            pty.expect("> ");
            pty.press(&format!("{entered}10 PRINT \"HALF"));
            pty.expect("> 10 PRINT \"HALF");
            pty.signal(signal);
            assert_eq!(pty.finish(), 130);
            let program = format!("{PROGRAM}{}", entered.replace('\r', "\n"));
            assert_eq!(folder.text("a.recovered.bas"), format!("{program}# Not yet entered: 10 PRINT \"HALF\n"));
            Pty::start(&folder, "run a.recovered.bas", &[]).expect("READY");
        }
    }

    #[test]
    fn every_way_out_of_the_editor_names_a_recovery_file() {
        for way_out in [F10, "\x03", &format!("{F5}{F10}"), &format!("new\r{F10}")] {
            let folder = Folder::with(PROGRAM);
            let mut pty = Pty::start(&folder, "run a.bas", &[]);
            pty.expect("0/10");
            pty.press(&format!("20 cls\r30 stop\r{way_out}"));
            assert_eq!(pty.finish(), 0);
            pty.expect("kept in a.recovered.bas");
            assert_eq!(folder.text("a.recovered.bas"), format!("{PROGRAM}20 CLS\n30 STOP\n"));
            Pty::start(&folder, "run a.bas", &[]).expect("a.recovered.bas has lines");
        }
    }

    #[test]
    fn even_a_killed_editor_leaves_its_lines() {
        let folder = Folder::with("");
        let mut pty = Pty::start(&folder, "repl --terminal", &[]);
        pty.expect("F10");
        pty.press("10 print 1\r");
        wait_until(|| folder.path("untitled.recovered.bas").exists(), String::new);
        pty.signal("KILL");
        assert_eq!(folder.text("untitled.recovered.bas"), "# machine: zx48\n10 PRINT 1\n");
    }

    #[test]
    fn saved_lines_leave_no_recovery_file() {
        let folder = Folder::with("");
        let mut pty = Pty::start(&folder, "repl --terminal --machine zx81", &[]);
        pty.expect("F10");
        pty.press("10 print 1\r");
        wait_until(|| folder.path("untitled.recovered.bas").exists(), String::new);
        pty.press(&format!("save \"b\"\r{F10}"));
        assert_eq!(pty.finish(), 0);
        assert!(folder.path("B.p").exists() && !folder.path("untitled.recovered.bas").exists());
    }

    #[test]
    fn control_c_and_a_tap_on_escape_break_into_a_long_statement() {
        for key in ["\x03", "\x1b"] {
            let folder = Folder::with("# machine: zx48\n5 PRINT \"READY\"\n10 BEEP 2,0: GO TO 10");
            let mut pty = Pty::start(&folder, "run a.bas --mute", &[]);
            pty.expect("READY");
            pty.press(key);
            pty.expect("L BREAK into program");
        }
    }

    #[test]
    fn a_long_paste_arrives_whole() {
        let listing: String =
            (1..=150).map(|line| format!("{line} PRINT \"LINE\";{line}: REM hello world\n")).collect();
        let folder = Folder::with("");
        let mut pty = Pty::start(&folder, "repl --terminal", &[]);
        pty.expect("F10");
        pty.press(&(listing.replace('\n', "\r") + F10));
        assert_eq!(pty.finish(), 0);
        assert_eq!(folder.text("untitled.recovered.bas"), format!("# machine: zx48\n{listing}"));
    }
}

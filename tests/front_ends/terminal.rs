//! Terminal play.

use std::process::Command;
use std::time::Duration;

use vt100::Color;

use super::pty::{CTRL_C, ESCAPE, F5, F6, F8, F10, LEFT, Pty, RIGHT};
use super::{Folder, SLOW_LOOP};

#[test]
fn a_slow_loop_sees_every_tap_once_and_the_record_replays() {
    let folder = Folder::with(SLOW_LOOP);
    let mut pty = Pty::start(&folder, "run a.bas --terminal --speed 4 --record a.script --screenshot live.png", &[]);
    pty.expect("0 LEFT 0 RIGHT");
    pty.press(&[LEFT, RIGHT, "8", LEFT, "8", "8"].concat());
    pty.expect("7 RETURN without GOSUB, 90:1");
    pty.expect("2 LEFT 4 RIGHT");
    pty.press("print l*100+r\r");
    pty.expect("204");
    pty.press(F10);
    assert_eq!(pty.finish(), 0);
    pty.expect("90 RETURN");
    folder.assert_replays();
}

#[test]
fn auto_repeat_holds_a_key_down() {
    let program = "# machine: zx48\n5 PRINT \"READY\"\n10 LET n=0\n20 IF INKEY$=\"\" THEN GO TO 10\n\
                   30 LET n=n+1: IF n<30 THEN GO TO 20\n40 PRINT \"HELD\"\n50 IF INKEY$<>\"\" THEN GO TO 50\n60 PRINT \"UP\"";
    let folder = Folder::with(program);
    let mut pty = Pty::start(&folder, "run a.bas", &[]);
    pty.expect("READY");
    let repeat = || {
        pty.press("x");
        std::thread::sleep(Duration::from_millis(10));
        pty.screen().contents().contains("HELD")
    };
    super::wait_until(repeat, || "the key was not held".into());
    pty.expect("UP");
}

#[test]
fn colours_inverse_blocks_and_pixels_are_drawn() {
    let folder =
        Folder::with("# machine: zx48\n10 BORDER 1: PRINT INK 2;\"A\"; INVERSE 1;\"B\"; INVERSE 0;\"▚\": PLOT 24,175");
    let pty = Pty::start(&folder, "run a.bas", &[]);
    pty.expect("AB▚⠁");
    let (blue, red, white) = (Color::Idx(20), Color::Idx(160), Color::Idx(188));
    assert_eq!([0, 2, 3].map(|column| pty.screen().cell(0, column).unwrap().bgcolor()), [blue, white, red]);

    let pty = Pty::start(&folder, "run a.bas", &[("NO_COLOR", "1")]);
    pty.expect("AB▚⠁");
    let looks = [2, 3].map(|column| pty.screen().cell(0, column).map(|cell| (cell.bgcolor(), cell.inverse())).unwrap());
    assert_eq!(looks, [(Color::Default, false), (Color::Default, true)]);
}

#[test]
fn a_program_is_answered_broken_edited_saved_and_loaded() {
    let folder = Folder::with("# machine: zx81\n10 INPUT A$\n20 INPUT B\n30 PRINT A$;B*2\n40 GOTO 40");
    let mut pty = Pty::start(&folder, "run a.bas --speed 8", &[]);
    pty.expect("\"L\"");
    pty.press("hello x\x7f\r21\r");
    pty.expect("HELLO 42");
    pty.press(ESCAPE);
    pty.expect("D/40");
    pty.press("10 print \"mended\"\r20 stop\rsave \"mine\"\r");
    pty.expect("saved ./MINE.p");
    pty.press(F5);
    pty.expect("\"L\"");
    pty.press("a\r1\r");
    pty.expect("A2");
    pty.press(ESCAPE);
    pty.expect("D/40");
    pty.press("load \"typo\"\r");
    pty.expect("LOAD found nothing");
    pty.press("load \"mine\"\rrun\r");
    pty.expect("9/20");
    pty.expect("MENDED");
    pty.press(&[F6, F8].concat());
    pty.expect("PAUSED");
    assert!(folder.read("screenshot.png").starts_with(b"\x89PNG"));
    pty.press(CTRL_C);
    assert_eq!(pty.finish(), 0);
}

#[test]
fn a_signal_restores_the_terminal_and_finishes_the_files() {
    let folder = Folder::with("# machine: zx81\n10 LPRINT \"KEPT\"\n20 PRINT \"READY\"\n30 GOTO 30");
    let mut pty = Pty::start(&folder, "run a.bas --speed max --printer a.txt", &[]);
    pty.expect("READY");
    pty.signal("TERM");
    assert_eq!((pty.finish(), &*folder.text("a.txt")), (130, "KEPT\n"));
}

#[test]
#[ignore = "needs tmux"]
fn closing_the_terminal_ends_the_run_and_finishes_the_files() {
    let folder = Folder::with("# machine: zx81\n10 LPRINT \"KEPT\"\n20 PRINT \"READY\"\n30 GOTO 30");
    let tmux = |arguments: &[&str]| {
        let output = Command::new("tmux").args(["-S", "socket"]).args(arguments).current_dir(folder.0.path()).output();
        String::from_utf8_lossy(&output.expect("tmux is installed").stdout).into_owned()
    };
    tmux(&["new-session", "-d", super::SINCLAIR, "run", "a.bas", "--terminal", "--printer", "a.txt"]);
    super::wait_until(|| tmux(&["capture-pane", "-p"]).contains("READY"), || tmux(&["kill-server"]));
    tmux(&["kill-server"]);
    super::wait_until(|| folder.path("a.txt").exists() && folder.text("a.txt") == "KEPT\n", String::new);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs libasound2"]
fn sound_reaches_the_device_or_is_warned_of_once() {
    let folder = Folder::with("# machine: zx48\n10 BEEP .5,9: PAUSE 25: BEEP .1,0");
    folder.write("file.conf", "pcm.default { type file slave.pcm { type null } file \"played.raw\" format raw }");
    folder.write("none.conf", "");
    for (configuration, warnings) in [("file.conf", 0), ("none.conf", 1)] {
        let path = folder.path(configuration);
        let mut pty = Pty::start(&folder, "run a.bas", &[("ALSA_CONFIG_PATH", path.to_str().unwrap())]);
        pty.expect("0 OK, 10:3");
        pty.press(F10);
        pty.finish();
        if warnings > 0 {
            pty.expect("no sound");
        }
        assert_eq!(pty.screen().contents().lines().count(), warnings, "{}", pty.screen().contents());
    }
    let samples: Vec<_> = folder.read("played.raw").as_chunks().0.iter().map(|&it| i16::from_ne_bytes(it)).collect();
    let cycles = samples.windows(2).filter(|pair| pair[0] <= 500 && pair[1] > 500).count();
    assert!((200..300).contains(&cycles), "{cycles}");
}

#[test]
fn a_recording_replays_with_the_files_that_it_loaded() {
    let program = "# machine: zx48\n10 LOAD \"lib\" CODE: LOAD \"best\" CODE: LET b=PEEK 40000\n\
                   20 POKE 40000,b+1: SAVE \"best\" CODE 40000,1: PRINT \"BEST \";b";
    let folder = Folder::with(program);
    folder.sinclair("repl", "POKE 40000,5: SAVE \"best\" CODE 40000,1: SAVE \"lib\" CODE 50000,1\n");
    let mut pty = Pty::start(&folder, "run a.bas --terminal --speed 4 --record a.script --screenshot live.png", &[]);
    pty.expect("Start tape");
    pty.press("x");
    pty.expect("0 OK");
    pty.press(F10);
    assert_eq!(pty.finish(), 0);
    folder.assert_replays();
    let script = folder.text("a.script");
    assert!(script.contains("# file: best.tap") && !script.contains("lib") && !script.contains("\nat "), "{script}");
}

#[test]
fn a_zx81_that_is_long_blank_says_why() {
    let folder = Folder::with("# machine: zx81\n10 FAST\n20 GOTO 20");
    Pty::start(&folder, "run a.bas --speed 8", &[]).expect("Computing in FAST mode");
}

//! The window, on an X server of its own, with real key and mouse events.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{Folder, SLOW_LOOP, wait_until};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop<'a> {
    folder: &'a Folder,
    display: String,
    window: String,
    sinclair: Running,
    _weston: Option<Running>,
    _server: Running,
}

impl<'a> Desktop<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        Self::start_with(folder, arguments, "us", false)
    }

    /// With `is_wayland`, weston runs in a window of the X server, and `sinclair` knows only of weston.
    fn start_with(folder: &'a Folder, arguments: &str, layout: &str, is_wayland: bool) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -noreset -screen 0 1024x768x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Running(xvfb.spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        assert!(Command::new("setxkbmap").args(["-display", &display, layout]).status().unwrap().success());
        let mut command = folder.command(arguments);
        let weston = is_wayland.then(|| {
            let mut weston = Command::new("weston");
            weston
                .args("--backend=x11-backend.so --shell=kiosk-shell.so --use-pixman --socket=w --no-config".split(' '));
            weston.env("DISPLAY", &display).env("XDG_RUNTIME_DIR", folder.path("")).env_remove("WAYLAND_DISPLAY");
            let weston = Running(weston.stderr(Stdio::null()).spawn().expect("weston is installed"));
            wait_until(|| folder.path("w").exists(), || "weston did not start".into());
            weston
        });
        match weston {
            Some(_) => command.env("WAYLAND_DISPLAY", folder.path("w")),
            None => command.env("DISPLAY", &display),
        };
        command.stdin(Stdio::piped()).stdout(File::create(folder.path("stdout")).unwrap());
        let sinclair = Running(command.stderr(File::create(folder.path("stderr")).unwrap()).spawn().unwrap());
        let mut desktop = Self { folder, display, window: String::new(), sinclair, _weston: weston, _server: server };
        let [field, text] = if is_wayland { ["--class", "weston"] } else { ["--name", " - sinclair"] };
        let find = || desktop.xdotool(&["search", "--onlyvisible", field, text]);
        wait_until(|| !find().is_empty(), || folder.text("stderr"));
        desktop.window = find();
        desktop.xdotool(&["windowfocus", "--sync", &desktop.window]);
        desktop
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().to_owned()
    }

    /// Each key is down for no time to speak of.
    fn tap(&self, keys: &str) {
        self.xdotool(&[&["key", "--delay", "0"], &keys.split(' ').collect::<Vec<_>>()[..]].concat());
    }

    fn enter(&self, line: &str) {
        self.xdotool(&["type", line]);
        self.tap("Return");
    }

    fn expect_message(&self, text: &str) {
        wait_until(|| self.folder.text("stderr").contains(text), || self.folder.text("stderr"));
    }

    fn quit(mut self) {
        self.tap("F10");
        wait_until(|| self.sinclair.0.try_wait().unwrap().is_some(), || "it did not quit".into());
        assert!(self.sinclair.0.wait().unwrap().success());
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_slow_loop_sees_every_short_tap_and_the_record_replays() {
    let folder = Folder::with(SLOW_LOOP);
    let desktop = Desktop::start(&folder, "run a.bas --printer a.txt --record a.script --screenshot live.png");
    desktop.tap("Left Right 8 5 8 8");
    desktop.expect_message("90 RETURN");
    desktop.quit();
    assert_eq!(folder.text("a.txt"), "2 4\n");
    folder.assert_replays();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_editor_takes_over_and_mends_a_line() {
    for machine in ["zx81", "ts2068"] {
        let folder = Folder::with("10 INPUT A$\n20 LPRINT A$;B\n");
        let desktop = Desktop::start(&folder, &format!("run a.bas --machine {machine} --printer a.txt"));
        desktop.enter("(1+1)*3=");
        desktop.expect_message("20 LPRINT A$;B");
        desktop.enter("30 return");
        desktop.tap("Up Tab");
        desktop.tap(&["Right"; 8].join(" "));
        desktop.tap("BackSpace 6 Return");
        desktop.enter("goto 20");
        desktop.expect_message("30 RETURN");
        desktop.quit();
        assert_eq!(folder.text("a.txt").lines().last(), Some("(1+1)*3=6"), "{machine}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_mouse_picks_a_card_in_concentration() {
    // The game is made to print its first pick and fail, so that the test can tell when it is made.
    let folder = Folder::with(include_str!("../../programs/concentration/concentration.bas"));
    folder.write("patch.bas", "2115 LPRINT ZD;\",\";ZC\n2116 PRINT 1/0\n");
    let desktop = Desktop::start(&folder, "run a.bas --patch patch.bas --scale 2 --speed max --printer a.txt");
    let [x, y] = [32 + 9 * 8 + 4, 24 + 5 * 8 + 4].map(|at| (2 * at).to_string());
    desktop.xdotool(&["mousemove", "--window", &desktop.window, &x, &y]);
    desktop.expect_message("6/2116");
    desktop.quit();
    assert_eq!(folder.text("a.txt"), "2,3\n");
}

/// Fails at 10 whenever R is down. From 20 it prints a key that stays down for 100 looks, and then fails again.
const HOLD: &str = "\
# machine: zx48
10 IF INKEY$<>\"r\" THEN GO TO 10
15 RETURN
20 LET k$=INKEY$: IF k$=\"\" OR k$=CHR$ 13 THEN GO TO 20
30 FOR i=1 TO 100: IF INKEY$<>k$ THEN LPRINT \"flicker\": RETURN
40 NEXT i: LPRINT k$: RETURN
";

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and weston"]
fn a_held_key_stays_down_on_x11_and_wayland_and_a_french_keyboard() {
    // 14 and 16 are the places of 5 and 7, where a French keyboard has `(` and `è`. Its `#` needs AltGr.
    let holds = [("us", "p", "p"), ("fr", "8", "8"), ("fr", "14", "5"), ("fr", "16", "7"), ("fr", "numbersign", "#")];
    for ((layout, key, seen), is_wayland) in holds.into_iter().flat_map(|hold| [(hold, false), (hold, true)]) {
        let folder = Folder::with(HOLD);
        let desktop = Desktop::start_with(&folder, "run a.bas --scale 1 --printer a.txt", layout, is_wayland);
        // Nothing else shows that weston has given it the keyboard.
        let is_ready = || {
            desktop.tap("r");
            folder.text("stderr").contains("15 RETURN")
        };
        wait_until(is_ready, || folder.text("stderr"));
        desktop.tap("Return");
        desktop.tap(&["BackSpace"; 100].join(" "));
        desktop.enter("goto 20");
        desktop.xdotool(&["keydown", key]);
        wait_until(|| folder.text("stderr").matches("RETURN without").count() == 2, || folder.text("stderr"));
        desktop.xdotool(&["keyup", key]);
        desktop.quit();
        assert_eq!(folder.text("a.txt"), format!("{seen}\n"), "{key} on {layout}, Wayland: {is_wayland}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_french_top_row_and_alt_gr_type_their_symbols_in_the_editor() {
    let folder = Folder::with("# machine: zx48\n10 INPUT LINE a$: LPRINT a$: RETURN\n");
    let desktop = Desktop::start_with(&folder, "run a.bas --scale 1 --printer a.txt", "fr", false);
    desktop.enter("(5-8)_#@");
    desktop.expect_message("RETURN without");
    desktop.quit();
    assert_eq!(folder.text("a.txt"), "(5-8)_#@\n");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn control_c_is_break_and_typed_lines_outlive_the_window() {
    let folder = Folder::with("# machine: zx48\n10 BEEP 2,0: GO TO 10\n");
    let mut desktop = Desktop::start(&folder, "run a.bas --mute");
    desktop.tap("ctrl+c");
    wait_until(
        || {
            desktop.enter("20 cls");
            folder.path("a.recovered.bas").exists()
        },
        || folder.text("stderr"),
    );
    desktop.xdotool(&["windowclose", &desktop.window]);
    wait_until(|| desktop.sinclair.0.try_wait().unwrap().is_some(), || "it did not quit".into());
    assert!(folder.text("stderr").contains("kept in a.recovered.bas"), "{}", folder.text("stderr"));
    assert!(folder.text("a.recovered.bas").ends_with("GO TO 10\n20 CLS\n"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_debuggers_window_takes_the_programs_keys() {
    let folder = Folder::with("# machine: zx48\n10 LET k$=INKEY$: IF k$=\"\" THEN GO TO 10\n20 STOP\n");
    let mut desktop = Desktop::start(&folder, "debug a.bas --window --scale 1");
    let mut commands = desktop.sinclair.0.stdin.take().unwrap();
    std::io::Write::write_all(&mut commands, b"break 20\ncontinue\nvars\n").unwrap();
    let is_seen = || {
        desktop.tap("p");
        folder.text("stdout").ends_with("k$ = \"p\"\n")
    };
    wait_until(is_seen, || folder.text("stdout") + &folder.text("stderr"));
    desktop.quit();
}

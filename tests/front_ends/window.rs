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
    _server: Running,
}

impl<'a> Desktop<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -noreset -screen 0 1024x768x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Running(xvfb.spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = folder.command(arguments);
        command.env("DISPLAY", &display).stderr(File::create(folder.path("stderr")).unwrap());
        let sinclair = Running(command.spawn().unwrap());
        let mut desktop = Self { folder, display, window: String::new(), sinclair, _server: server };
        let find = || desktop.xdotool(&["search", "--onlyvisible", "--name", "F1 for keys"]);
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

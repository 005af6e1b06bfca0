//! The front ends, used as a person would: from a shell, in a terminal and in a window.

// Some of what is here serves only the tests of terminals and windows.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod changes;
mod debugger;
mod editors;
mod goldens;
mod headless;
mod manual;
mod platforms;
mod programs;
#[cfg(unix)]
mod pty;
mod repl;
mod survey;
#[cfg(unix)]
mod terminal;
mod typed_lines;
#[cfg(target_os = "linux")]
mod window;
mod work;
mod writing;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SINCLAIR: &str = env!("CARGO_BIN_EXE_sinclair");

/// Counts the taps of 5 and 8 with a loop that takes about half a second, and fails at 90 after the sixth.
const SLOW_LOOP: &str = "\
# machine: zx48
10 LET l=0: LET r=0: PRINT \"READY\"
20 IF INKEY$=\"5\" THEN LET l=l+1
30 FOR i=1 TO 50: NEXT i
40 IF INKEY$=\"8\" THEN LET r=r+1
50 FOR i=1 TO 50: NEXT i
60 PRINT AT 2,0;l;\" LEFT \";r;\" RIGHT\"
70 IF l+r<6 THEN GO TO 20
80 LPRINT l;\" \";r
90 RETURN
";

/// A folder to run `sinclair` in.
struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// With `program` in `a.bas`.
    fn with(program: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.bas", program);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `sinclair`, with no display.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(SINCLAIR);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn sinclair(&self, arguments: &str, input: &str) -> Ran {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It may have ended without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The script `a.script` must bring `a.bas` to the screen that is in `live.png`.
    fn assert_replays(&self) {
        let replay = self.sinclair("run a.bas --script a.script --screenshot replay.png", "");
        assert!(self.read("live.png") == self.read("replay.png"), "{}{}", replay.stdout, self.text("a.script"));
    }
}

/// Waits for `is_done`, for longer than a busy machine needs. `state` describes a failure.
fn wait_until(mut is_done: impl FnMut() -> bool, state: impl FnOnce() -> String) {
    let start = Instant::now();
    while !is_done() {
        if start.elapsed() > Duration::from_secs(60) {
            panic!("waited in vain:\n{}", state());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

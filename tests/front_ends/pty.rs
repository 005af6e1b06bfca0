//! `sinclair` on a real pseudo-terminal, with a terminal emulator to read its screen.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{Folder, SINCLAIR, wait_until};

// These are what a terminal sends for the keys.
pub const ESCAPE: &str = "\x1b";
pub const CTRL_C: &str = "\x03";
pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const F5: &str = "\x1b[15~";
pub const F6: &str = "\x1b[17~";
pub const F8: &str = "\x1b[19~";
pub const F10: &str = "\x1b[21~";

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    emulator: Arc<Mutex<vt100::Parser>>,
    /// The terminal's modes before the program ran.
    first_modes: String,
}

impl Pty {
    /// With no display, on 80 columns by 24 rows.
    pub fn start(folder: &Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(SINCLAIR);
        command.args(arguments.split(' '));
        // A Mac's display cannot be taken away.
        if cfg!(target_os = "macos") && arguments.starts_with("run ") && !arguments.contains("--terminal") {
            command.arg("--terminal");
        }
        command.cwd(folder.0.path());
        ["DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR"].into_iter().for_each(|name| command.env_remove(name));
        [("TERM", "xterm-256color")].iter().chain(environment).for_each(|(name, value)| command.env(name, value));
        command.env("HOME", folder.0.path());
        let first_modes = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(24, 80, 0)));
        let (mut output, screen) = (pair.master.try_clone_reader().unwrap(), emulator.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                screen.lock().unwrap().process(&buffer[..length]);
            }
        });
        Self { child, keys: pair.master.take_writer().unwrap(), master: pair.master, emulator, first_modes }
    }

    pub fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    pub fn expect(&self, text: &str) {
        wait_until(|| self.screen().contents().contains(text), || format!("{text}\n{}", self.screen().contents()));
    }

    /// Waits for it to end and leave the terminal as it was found. Gives its exit status.
    pub fn finish(&mut self) -> u32 {
        wait_until(|| self.child.try_wait().unwrap().is_some(), || "it did not end".into());
        let is_restored = || !self.screen().alternate_screen() && !self.screen().hide_cursor();
        wait_until(is_restored, || "the screen was not restored".into());
        if cfg!(target_os = "linux") {
            assert_eq!(format!("{:?}", self.master.get_termios()), self.first_modes);
        }
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

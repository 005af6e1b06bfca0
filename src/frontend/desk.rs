//! The host that every front end shares: it answers for the disk, keeps messages for the user, and leaves the rest
//! to its operator.

use std::ops::ControlFlow;

use sinclair_interpreter::{Context, Deadline, Host, Polled, Prompt, Reply, Reported, Warning};

use super::disk::{Disk, Outcome};
use crate::output;

/// A program in a loop must not flood the terminal.
const MOST_MESSAGES: usize = 50;
const TAPE_EXTENSIONS: [&str; 4] = ["p", "81", "tap", "tzx"];

pub struct Desk<H> {
    pub operator: H,
    pub disk: Disk,
    /// The last file that the program asked for, if the disk lacks it.
    pub missing: Option<String>,
    /// Whether messages go to standard error as they come. They are kept either way.
    pub tells: bool,
    /// Whether the last save reached a file.
    pub is_written: bool,
    messages: Vec<String>,
    /// Whether a LOAD at the end of the tape may take one of its name from the disk.
    disk_holds_tapes: bool,
    /// A tape that lacks what it is named for is not put in again and again.
    last_tape: Option<String>,
}

impl<H> Desk<H> {
    pub fn new(operator: H, disk: Disk, disk_holds_tapes: bool) -> Self {
        Self {
            operator,
            disk,
            missing: None,
            tells: false,
            is_written: false,
            messages: Vec::new(),
            disk_holds_tapes,
            last_tape: None,
        }
    }

    /// Warnings, and what became of saves. Each is there once.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }

    /// The same, and any may then come again.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    fn say(&mut self, tell: fn(String), message: String) {
        if self.messages.len() < MOST_MESSAGES && !self.messages.contains(&message) {
            self.messages.push(message.clone());
            if self.tells {
                tell(message);
            }
        }
    }
}

impl<H: Host> Host for Desk<H> {
    fn deadline(&self, context: &Context) -> Deadline {
        self.operator.deadline(context)
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.operator.tick(context)
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        self.last_tape.take_if(|_| prompt != Prompt::AnyKey);
        self.operator.read(prompt, context)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        self.last_tape = None;
        self.operator.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.last_tape = None;
        self.operator.pause(endless, context)
    }

    fn print(&mut self, text: &str) {
        self.operator.print(text);
    }

    fn keeps_transcript(&self) -> bool {
        self.operator.keeps_transcript()
    }

    fn seed(&mut self) -> Option<u16> {
        self.operator.seed()
    }

    fn reported(&mut self, report: &Reported) -> ControlFlow<()> {
        self.last_tape = None;
        self.operator.reported(report)
    }

    fn load(&mut self, name: &str) -> Option<Vec<u8>> {
        let file = self.disk.load(name);
        self.missing = file.is_none().then(|| name.to_owned());
        file
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = name.trim_end();
        self.missing = Some(name.to_owned());
        if !self.disk_holds_tapes || name.is_empty() || self.last_tape.replace(name.into()).is_some_and(|it| it == name)
        {
            return self.operator.next_tape(name);
        }
        let tape = TAPE_EXTENSIONS.iter().find_map(|extension| self.disk.load(&format!("{name}.{extension}")));
        let tape = tape.or_else(|| self.operator.next_tape(name))?;
        self.missing = None;
        Some(tape)
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        self.operator.save(name, bytes);
        let outcome = self.disk.save(name, bytes);
        self.is_written = matches!(outcome, Ok(Outcome::Written(_) | Outcome::Diverted(_)));
        match outcome {
            Ok(Outcome::Written(path)) => self.say(output::note, format!("saved {}", path.display())),
            Ok(Outcome::Diverted(path)) => self.say(
                output::warning,
                format!("{name} exists, so it was saved as {}; --overwrite allows replacing it", path.display()),
            ),
            Ok(Outcome::NotWritten) => {
                self.say(output::note, format!("{name} was not written; --save-dir names a folder to save in"));
            }
            Err(error) => self.say(output::warning, format!("{name} was not saved: {error}")),
        }
    }

    fn catalogue(&mut self) -> Vec<String> {
        self.disk.catalogue()
    }

    fn warn(&mut self, warning: Warning) {
        self.say(output::warning, warning.to_string());
    }
}

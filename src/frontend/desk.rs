//! The host that every front end shares: it answers for the disk, keeps messages for the user, and leaves the rest
//! to its operator.

use std::ops::ControlFlow;

use sinclair_interpreter::{Context, Deadline, Host, Polled, Prompt, Reply, Report, Reported, Warning};
use sinclair_machine::Family;

use super::deck::Deck;
use super::disk::{Disk, Written};
use crate::output;

/// A program in a loop must not flood the terminal. Notes, warnings and errors each have this many.
const MOST_MESSAGES: usize = 50;

#[derive(Clone, Copy)]
enum Level {
    Note,
    Warning,
    Error,
}

pub struct Desk<H> {
    pub operator: H,
    pub disk: Disk,
    /// The last file that the program asked for, if the disk lacks it.
    pub missing: Option<String>,
    /// Whether messages go to standard error as they come. They are kept either way.
    pub tells: bool,
    /// Whether the last save reached a file.
    pub is_written: bool,
    /// Whether the next report is that of the LOAD that starts a tape.
    pub is_loading: bool,
    has_failed: bool,
    messages: Vec<String>,
    /// How many messages there are of each [`Level`].
    counts: [usize; 3],
    deck: Deck,
}

impl<H> Desk<H> {
    pub fn new(operator: H, disk: Disk, family: Family) -> Self {
        Self {
            operator,
            disk,
            missing: None,
            tells: false,
            is_written: false,
            is_loading: false,
            has_failed: false,
            messages: Vec::new(),
            counts: [0; 3],
            deck: Deck::new(family),
        }
    }

    /// Warnings, and what became of saves. Each is there once.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }

    /// The same, and any may then come again.
    pub fn take_messages(&mut self) -> Vec<String> {
        self.counts = [0; 3];
        std::mem::take(&mut self.messages)
    }

    /// The exit status that a failed save calls for, or 0.
    pub fn failure_status(&self) -> u8 {
        if self.has_failed { crate::FILE_OR_USAGE_ERROR } else { 0 }
    }

    fn say(&mut self, level: Level, message: String) {
        let count = &mut self.counts[level as usize];
        if *count > MOST_MESSAGES || self.messages.contains(&message) {
            return;
        }
        *count += 1;
        let message = if *count > MOST_MESSAGES { "more messages like these are left out".to_owned() } else { message };
        match level {
            _ if !self.tells => {}
            Level::Note => output::note(&message),
            Level::Warning => output::warning(&message),
            Level::Error => output::error(&message),
        }
        self.messages.push(message);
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
        if prompt != Prompt::AnyKey {
            self.deck.begin_search();
            self.disk.end_batch();
        }
        self.operator.read(prompt, context)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        self.deck.begin_search();
        self.operator.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.deck.begin_search();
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
        self.deck.begin_search();
        let flow = self.operator.reported(report);
        // RUN would follow, and its report would hide this one.
        let has_failed = report.line == 0 && matches!(report.report, Report::OutOfMemory | Report::TapeLoadingError);
        if std::mem::take(&mut self.is_loading) && has_failed {
            let cause = if report.report == Report::OutOfMemory { "does not fit in memory" } else { "did not load" };
            self.say(Level::Error, format!("the tape's program {cause}"));
            return ControlFlow::Break(());
        }
        flow
    }

    fn load(&mut self, name: &str) -> Option<Vec<u8>> {
        let file = self.disk.load(name);
        self.missing = file.is_none().then(|| name.to_owned());
        file
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = name.trim_end();
        let file = self.deck.next_file(name, &self.disk).or_else(|| self.operator.next_tape(name));
        self.missing = file.is_none().then(|| name.to_owned());
        file
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        self.operator.save(name, bytes);
        self.deck.forget(name);
        let written = self.disk.save(name, bytes);
        self.is_written = matches!(written, Ok(Some(_)));
        self.has_failed |= written.is_err();
        match written {
            Ok(Some(Written { path, backup })) => {
                let backup = backup.map_or(String::new(), |path| format!("; the earlier file is {}", path.display()));
                self.say(Level::Note, format!("saved {}{backup}", path.display()));
            }
            Ok(None) => self.say(Level::Note, format!("{name} was not written; --save-dir names a folder to save in")),
            Err(error) => self.say(Level::Error, format!("{name} was not saved: {error:#}")),
        }
    }

    fn catalogue(&mut self) -> Vec<String> {
        self.disk.catalogue()
    }

    fn warn(&mut self, warning: Warning) {
        self.say(Level::Warning, warning.to_string());
        self.operator.warn(warning);
    }
}

//! The host that every front end shares. It answers for the disk, words the messages, and leaves the rest to its user.

use std::ops::ControlFlow;

use sinclair_interpreter::{Context, Deadline, Event, Host, Polled, Prompt, Reply, Report, Reported, Script, Warning};
use sinclair_machine::{Family, Machine};

use crate::disk::{self, Deck, Disk, Written};
use crate::message::Message;
use crate::work::Work;

/// A program in a loop must not flood the user. Each command may give this many notes, warnings and errors each.
const MOST_MESSAGES: usize = 50;

/// Whoever works a machine that has a disk: a person, a script or a robot.
#[allow(unused_variables)]
pub trait User: Host {
    /// Passes a message on as it comes. [`DiskHost::messages`] keeps it either way.
    fn tell(&mut self, message: Message) {}

    /// Gives the history of typed lines, which has to know of each SAVE and LOAD.
    fn work(&mut self) -> Option<&mut Work> {
        None
    }
}

impl User for Script {}

/// A [`User`] with a disk.
pub struct DiskHost<U> {
    /// It supplies the keys and keeps the time.
    pub user: U,
    /// This is the last file that the program asked for, if the disk lacks it.
    pub missing: Option<String>,
    /// This says whether the next report is that of the LOAD that starts a tape.
    pub(crate) is_loading: bool,
    pub(crate) disk: Disk,
    deck: Deck,
    has_failed: bool,
    messages: Vec<String>,
    /// This is what has been said since the last command was asked for.
    recent: Vec<Message>,
}

impl<U: User> DiskHost<U> {
    pub(crate) fn new(user: U, disk: Disk, family: Family) -> Self {
        let (deck, messages, recent) = (Deck::new(family), Vec::new(), Vec::new());
        Self { user, missing: None, is_loading: false, disk, deck, has_failed: false, messages, recent }
    }

    /// Takes over from the host of a machine that has been reset, so that its saves can still be loaded.
    pub(crate) fn inherit(&mut self, old: &mut Self) {
        self.disk.inherit(&mut old.disk);
        self.has_failed = old.has_failed;
    }

    /// Gives the warnings, and what became of saves. Each is there once.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }

    /// Says whether any save has failed.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    fn say(&mut self, mut message: Message) {
        let count = self.recent.iter().filter(|earlier| earlier.level == message.level).count();
        if count > MOST_MESSAGES || self.recent.contains(&message) {
            return;
        }
        if count == MOST_MESSAGES {
            message.text = "more messages like these are left out".to_owned();
        }
        if !self.messages.contains(&message.text) {
            self.messages.push(message.text.clone());
        }
        self.recent.push(message.clone());
        self.user.tell(message);
    }
}

impl<U: User> Host for DiskHost<U> {
    fn deadline(&self, context: &Context) -> Deadline {
        self.user.deadline(context)
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.user.tick(context)
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        if prompt == Prompt::Command {
            self.recent.clear();
        }
        if prompt != Prompt::AnyKey {
            self.disk.end_batch();
        }
        self.user.read(prompt, context)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        self.user.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.user.pause(endless, context)
    }

    fn print(&mut self, text: &str) {
        self.user.print(text);
    }

    fn keeps_transcript(&self) -> bool {
        self.user.keeps_transcript()
    }

    fn steps_code(&self) -> bool {
        self.user.steps_code()
    }

    fn instruction(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.user.instruction(context)
    }

    fn notice(&mut self, event: Event, machine: &Machine) {
        self.user.notice(event, machine);
    }

    fn seed(&mut self) -> Option<u16> {
        self.user.seed()
    }

    fn reported(&mut self, report: &Reported) -> ControlFlow<()> {
        let flow = self.user.reported(report);
        // RUN would follow, and its report would hide this one.
        let has_failed = report.line == 0 && matches!(report.report, Report::OutOfMemory | Report::TapeLoadingError);
        if std::mem::take(&mut self.is_loading) && has_failed {
            let cause = if report.report == Report::OutOfMemory { "does not fit in memory" } else { "did not load" };
            self.say(Message::error(format!("the tape's program {cause}")));
            return ControlFlow::Break(());
        }
        flow
    }

    fn load(&mut self, name: &str) -> Option<Vec<u8>> {
        self.user.work().into_iter().for_each(Work::note_load);
        let file = self.disk.load(name);
        self.missing = file.is_none().then(|| name.to_owned());
        file
    }

    fn search_tape(&mut self) {
        self.deck.begin_search();
        self.user.work().into_iter().for_each(Work::note_load);
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = name.trim_end();
        let file = self.deck.next_file(name, &self.disk).or_else(|| self.user.next_tape(name));
        self.missing = file.is_none().then(|| name.to_owned());
        file
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        self.user.save(name, bytes);
        self.deck.forget(name);
        let written = self.disk.save(name, bytes);
        if matches!(written, Ok(Some(_))) && disk::holds_program(name, bytes) {
            self.user.work().into_iter().for_each(Work::note_save);
        }
        self.has_failed |= written.is_err();
        match written {
            Ok(Some(Written { path, backup })) => {
                let backup = backup.map_or(String::new(), |path| format!("; the earlier file is {path}"));
                self.say(Message::note(format!("saved {path}{backup}")));
            }
            Ok(None) => {
                self.say(Message::note(format!("{name} was not written; --save-dir names a folder to save in")))
            }
            Err(error) => self.say(Message::error(format!("{name} was not saved: {error:#}"))),
        }
    }

    fn catalogue(&mut self) -> Vec<String> {
        self.disk.catalogue()
    }

    fn warn(&mut self, warning: Warning) {
        self.say(Message::warning(&warning));
        self.user.warn(warning);
    }
}

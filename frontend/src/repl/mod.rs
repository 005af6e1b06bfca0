//! The line REPL: a machine whose editor is the console's, and whose screen is a transcript.
//!
//! A [`Session`] checks each line before the machine sees it, so nothing is ever left in the machine's edit line.
//! `host` is in charge while something runs, and `dot` and `files` have the commands that the machine lacked.

pub(crate) mod commands;
mod complete;
mod console;
pub(crate) mod dot;
mod files;
mod host;
pub(crate) mod monitor;
mod outcome;
pub(crate) mod show;

use std::fmt::Display;

use anyhow::{Result, anyhow};
use sinclair_interpreter::{Budget, End, Interpreter, Program, Prompt, TextError};
use sinclair_machine::Model;

pub use self::complete::Words;
pub use self::console::{Console, Entry, Request};
use self::files::Files;
use self::host::LineHost;
use crate::host::DiskHost;
use crate::message::{Message, count};
use crate::pace::Speed;
use crate::places::Places;
use crate::platform::Lent;
use crate::setup::{Setup, Start};
use crate::source::Source;
use crate::work::{Cause, Unsaved, Work};

/// How a session behaves.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// This is a speed to keep to always. Without one it is real only while the program pauses, sounds or reads keys.
    pub speed: Option<Speed>,
    /// This says whether RANDOMIZE takes the machine's own count of frames, and not a random number.
    pub is_repeatable: bool,
    /// This says whether files are replaced without a question.
    pub overwrites: bool,
}

/// A conversation with a machine.
pub struct Session {
    pub(crate) interpreter: Interpreter<DiskHost<LineHost>>,
    pub(crate) setup: Setup,
    /// These are the rows and labels of the text that was opened, or last saved.
    pub(crate) places: Places,
    options: Options,
    files: Files,
    words: Words,
    /// This is what the next prompt starts with, on each side of the cursor.
    draft: (String, String),
    is_over: bool,
    has_warned_of_hardware: bool,
    has_mentioned_screen: bool,
}

impl Session {
    /// Switches on. Nothing runs until a line is obeyed.
    pub fn new(setup: Setup, console: Box<dyn Console>, options: Options, start: Start) -> Result<Self> {
        let mut interpreter = setup.switch_on(LineHost::new(&setup, &options, start), start)?;
        interpreter.host_mut().user.transcript.console = Lent::new(console);
        let mut session = Self {
            interpreter,
            setup,
            options,
            places: Places::default(),
            files: Files::default(),
            words: Words::default(),
            draft: Default::default(),
            is_over: false,
            has_warned_of_hardware: false,
            has_mentioned_screen: false,
        };
        session.adopt_setup();
        Ok(session)
    }

    /// Puts another machine in this one's place. The user has agreed to lose what is unsaved.
    pub(crate) fn replace(&mut self, setup: Setup, start: Start) -> Result<()> {
        let mut interpreter = setup.switch_on(LineHost::new(&setup, &self.options, start), start)?;
        let (old, new) = (self.host(), &mut interpreter.host_mut().user);
        old.transcript.console.keep(Unsaved::Nothing);
        std::mem::swap(&mut old.transcript.console, &mut new.transcript.console);
        new.transcript.has_failed = old.transcript.has_failed;
        (new.suspends, new.monitor) = (old.suspends, std::mem::take(&mut old.monitor));
        (self.interpreter, self.setup) = (interpreter, setup);
        self.adopt_setup();
        Ok(())
    }

    /// Takes up the files, labels and words of a machine that has just been switched on.
    fn adopt_setup(&mut self) {
        self.files = Files::opened(self.setup.source.as_ref());
        self.places = Places::of(self.setup.source.as_ref());
        self.offer_commands(self.words.commands.clone());
        for message in self.setup.source.as_ref().map(Source::messages).unwrap_or_default() {
            self.tell(message);
        }
    }

    /// Lets Tab complete these words too at the start of a line.
    pub(crate) fn offer_commands(&mut self, commands: Vec<&'static str>) {
        let words = Words::new(self.model(), commands);
        self.console().complete_with(words.clone());
        self.words = words;
    }

    pub(crate) fn model(&self) -> Model {
        self.setup.settings.model
    }

    pub(crate) fn host(&mut self) -> &mut LineHost {
        &mut self.interpreter.host_mut().user
    }

    fn console(&mut self) -> &mut dyn Console {
        &mut **self.host().transcript.console
    }

    fn work(&mut self) -> &mut Work {
        &mut self.host().work
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.interpreter.host().user.transcript.console.is_interactive()
    }

    /// Prints whole lines.
    pub(crate) fn say(&mut self, text: impl AsRef<str>) {
        self.host().transcript.say(text.as_ref());
    }

    /// Says something that only a person needs to be told.
    pub(crate) fn hint(&mut self, text: &str) {
        self.host().transcript.hint(text);
    }

    fn tell(&mut self, message: Message) {
        self.host().transcript.tell(message);
    }

    fn fail(&mut self, message: impl Display) {
        self.tell(Message::error(message));
    }

    fn ask(&mut self, request: Request) -> Entry {
        let mut transcript = std::mem::take(&mut self.host().transcript);
        let entry = transcript.ask(request, self.interpreter.machine());
        self.host().transcript = transcript;
        entry
    }

    /// Obeys lines until the user leaves. Gives false if they came from a pipe, and any of them failed.
    pub fn converse(&mut self) -> Result<bool> {
        let lines = self.interpreter.program().lines().count();
        let loaded = if lines > 0 { format!(", with {}", count(lines, "line")) } else { String::new() };
        self.hint(&format!("Sinclair BASIC on a {}{loaded}. .help explains, and Ctrl-D leaves.", self.model()));
        self.converse_with("> ", Self::obey)
    }

    pub(crate) fn converse_with(
        &mut self,
        prompt: &str,
        mut obey: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<bool> {
        while !self.is_over {
            let draft = std::mem::take(&mut self.draft);
            let had_draft = draft != Default::default();
            match self.ask(Request { prompt: prompt.to_owned(), draft, is_remembered: true }) {
                Entry::Line(line) => {
                    obey(self, line.trim_start()).unwrap_or_else(|error| self.fail(format_args!("{error:#}")))
                }
                Entry::Cancelled if had_draft => {}
                Entry::Cancelled => self.hint("Ctrl-D or .quit leaves."),
                Entry::End if self.console().half_typed().is_empty() => self.leave(),
                // Ctrl-D ends only an empty line, so a terminal that ends in the middle of one has gone.
                Entry::End | Entry::Closed => {
                    self.keep_half_typed();
                    break;
                }
            }
        }
        self.console().finish()?;
        Ok(!self.host().transcript.has_failed || self.is_interactive())
    }

    /// Takes a line as the REPL does.
    pub(crate) fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(command) = line.strip_prefix('.') {
            return dot::obey(self, command);
        }
        if line.starts_with('#') || line.is_empty() {
            return Ok(());
        }
        if let Some(command) = dot::meant_by(self, line) {
            return dot::obey(self, command);
        }
        self.enter(&self.with_numbers(line), |session| session.interpreter.run(Budget::UNLIMITED))
    }

    /// Puts line numbers in the place of the labels in something typed.
    pub(crate) fn with_numbers(&self, text: &str) -> String {
        let has_labels = text.contains('@') && self.places.describe(&self.interpreter.program());
        if has_labels { self.places.with_numbers(text) } else { text.to_owned() }
    }

    /// Shows a line of the program, with its row and labels if it has them.
    pub(crate) fn show_line(&self, number: u16) -> Option<String> {
        let text = self.interpreter.program().line(number)?.text();
        Some(format!("{number:4} {}", self.places.show(number, &text)))
    }

    /// Types a line into the machine if it passes the syntax check, and lets `run` take it from there.
    pub(crate) fn enter(&mut self, line: &str, run: impl FnOnce(&mut Self) -> End) -> Result<()> {
        self.check(line)?;
        let (before, statements, number) =
            (self.interpreter.program(), self.interpreter.statements(), line_number(line));
        if self.interpreter.has_room_for(line) {
            self.interpreter.enter(line);
            self.supervise(run);
        } else if number.is_some() && line.trim().parse::<u16>().is_ok() {
            // A line can be deleted even when there is no room to type its number.
            self.interpreter.amend(line)?;
        } else {
            self.draft = (if number.is_some() { line } else { "" }.to_owned(), String::new());
            let what = number.map_or("that command".to_owned(), |number| format!("line {number}"));
            self.fail(format_args!("there is no room in memory for {what}"));
            self.make_room();
            return Ok(());
        }
        let cause = if self.interpreter.statements() > statements { Cause::Run } else { Cause::Command };
        self.note_change(before, if number.is_some() { Cause::Typing } else { cause });
        Ok(())
    }

    /// A line that fails comes back at the next prompt, with the cursor at the fault.
    pub(crate) fn check(&mut self, line: &str) -> Result<()> {
        self.interpreter.check(Prompt::Command, line).map_err(|error| {
            let at = line.char_indices().nth(error.column - 1).map_or(line.len(), |(at, _)| at);
            if line_number(line).is_some() {
                self.draft = (line[..at].to_owned(), line[at..].to_owned());
            }
            pointing(line, &error)
        })
    }

    /// Takes note of what has been done to the program since it was `before`.
    pub(crate) fn note_change(&mut self, before: Program, cause: Cause) {
        let now = self.interpreter.program();
        let lost = self.work().note(before, &now, cause);
        if lost > 0 {
            self.hint(&format!("{} gone; .undo brings the program back.", count(lost, "unsaved line")));
        }
        // Nobody has chosen to lose the lines that a crash or a program's own LOAD takes.
        if lost > 0 && (cause == Cause::Run || self.host().transcript.is_closed) {
            self.console().keep(Unsaved::Lost);
        }
        self.keep_unsaved();
    }

    fn keep_unsaved(&mut self) {
        let unsaved = self.interpreter.host().user.work.to_keep(self.interpreter.program());
        self.console().keep(unsaved);
    }

    /// Hands over the program together with a numbered line that was still being typed.
    fn keep_half_typed(&mut self) {
        let (line, program) = (self.console().half_typed(), self.interpreter.program());
        if line_number(line.trim_start()).is_some() {
            let mut draft = self.work().draft(program);
            draft.half_typed = line;
            self.console().keep(Unsaved::Draft(Box::new(draft)));
        }
    }

    /// A second Ctrl-D leaves too, since a terminal that has gone can give nothing else. That is no leave to lose work.
    fn leave(&mut self) {
        match self.may_lose_work("Leave") {
            Some(false) => return,
            Some(true) => self.console().keep(Unsaved::Nothing),
            None => {}
        }
        self.is_over = true;
    }

    /// A pipe means what it says.
    pub(crate) fn may_lose_work(&mut self, verb: &str) -> Option<bool> {
        match self.work().unsaved() {
            unsaved @ 1.. if self.is_interactive() => {
                self.confirm(&format!("{} not saved (.save FILE). {verb} anyway?", count(unsaved, "line")))
            }
            _ => Some(true),
        }
    }

    /// Asks a question. There is no answer if the input ends.
    fn confirm(&mut self, question: &str) -> Option<bool> {
        match self.ask(Request::question(format!("{question} [y/N] "))) {
            Entry::Line(answer) => Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")),
            Entry::Cancelled => Some(false),
            Entry::End | Entry::Closed => None,
        }
    }
}

pub(crate) fn line_number(line: &str) -> Option<u16> {
    line[..line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len())].parse().ok()
}

/// Gives the cause, and the text with a mark under the place.
pub(crate) fn pointing(text: &str, error: &TextError) -> anyhow::Error {
    anyhow!("{}\n  {}\n  {:>3$}", error.cause, text.replace(char::is_control, " "), "^", error.column.min(65_535))
}

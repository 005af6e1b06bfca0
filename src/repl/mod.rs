//! The line REPL: a machine whose editor is the terminal's, and whose screen is a transcript.
//!
//! A [`Session`] checks each line before the machine sees it, so nothing is ever left in the machine's edit line.
//! Its [`operator`] is the host while something runs, and [`dot`] has the commands that the machine lacked.

mod complete;
pub mod dot;
pub mod input;
mod keys;
pub mod operator;
pub mod show;
mod transcript;
mod work;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use sinclair_interpreter::{Budget, End, Interpreter, Program, Prompt, Report, TextError};
use sinclair_machine::Model;

use self::input::{Entry, Input};
use self::operator::Operator;
use self::work::Work;
use crate::frontend::desk::Desk;
use crate::frontend::explain;
use crate::frontend::live::LiveOptions;
use crate::frontend::setup::Setup;
use crate::output;

pub struct Session {
    pub interpreter: Interpreter<Desk<Operator>>,
    pub setup: Setup,
    work: Work,
    /// The file that `.save` last wrote.
    saved_as: Option<std::path::PathBuf>,
    /// What the next prompt starts with, on each side of the cursor.
    draft: (String, String),
    has_failed: bool,
    is_over: bool,
    has_warned_of_hardware: bool,
}

impl Session {
    /// Switches on with the setup's program stored, or with `starts` about to run.
    pub fn new(setup: Setup, live: &LiveOptions, starts: bool) -> Result<Self> {
        let operator = Operator::new(Input::open()?, live);
        let interpreter = if starts { setup.start(operator) } else { setup.load(operator) }?;
        let (work, draft) = (Work::default(), Default::default());
        let mut session = Self {
            interpreter,
            setup,
            work,
            saved_as: None,
            draft,
            has_failed: false,
            is_over: false,
            has_warned_of_hardware: false,
        };
        session.settle_in(starts);
        Ok(session)
    }

    /// Puts another machine in this one's place.
    fn replace(&mut self, setup: Setup) -> Result<()> {
        let mut interpreter = setup.load(Operator::default())?;
        std::mem::swap(&mut interpreter.host_mut().operator, self.operator());
        (self.interpreter, self.setup, self.work, self.saved_as) = (interpreter, setup, Work::default(), None);
        self.settle_in(false);
        Ok(())
    }

    fn settle_in(&mut self, has_tape_in: bool) {
        let (model, source) = (self.model(), self.setup.source.clone());
        self.operator().switch_to(model, source.as_ref().filter(|_| !has_tape_in));
        source.iter().for_each(crate::source::Source::tell);
    }

    pub fn model(&self) -> Model {
        self.setup.settings.model
    }

    pub fn operator(&mut self) -> &mut Operator {
        &mut self.interpreter.host_mut().operator
    }

    pub fn is_interactive(&self) -> bool {
        self.interpreter.host().operator.input.is_terminal()
    }

    /// Prints whole lines.
    pub fn say(&mut self, text: impl AsRef<str>) {
        self.operator().transcript.say(text.as_ref());
    }

    /// Hands each line to `obey` until the user leaves. From a pipe, the status tells whether any line failed.
    pub fn converse(&mut self, prompt: &str, mut obey: impl FnMut(&mut Self, &str) -> Result<()>) -> ExitCode {
        while !self.is_over && !self.operator().transcript.is_closed() {
            let (before, after) = std::mem::take(&mut self.draft);
            match self.operator().ask(prompt, (&before, &after)) {
                Entry::Line(line) => {
                    if let Err(error) = obey(self, line.trim_start()) {
                        self.fail(format_args!("{error:#}"));
                    }
                }
                Entry::Cancelled if before.is_empty() && after.is_empty() => self.hint("Ctrl-D or .quit leaves."),
                Entry::Cancelled => {}
                Entry::End => self.is_over = self.may_lose_work("Leave"),
            }
        }
        self.operator().settle();
        ExitCode::from(u8::from(self.has_failed && !self.is_interactive()))
    }

    fn fail(&mut self, message: impl std::fmt::Display) {
        self.operator().settle();
        self.has_failed = true;
        output::error(message);
    }

    /// Something that only a person at a terminal needs to be told.
    pub fn hint(&mut self, text: &str) {
        if self.is_interactive() {
            self.operator().transcript.aside(text);
        }
    }

    /// A line as the REPL takes it.
    pub fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(command) = line.strip_prefix('.') {
            return dot::obey(self, command);
        }
        if line.starts_with('#') || line.is_empty() {
            return Ok(());
        }
        if let Some(command) = dot::meant_by(self, line) {
            return dot::obey(self, command);
        }
        self.enter(line, |session| session.interpreter.run(Budget::UNLIMITED))
    }

    /// Types a line into the machine if it passes the syntax check, and lets `run` take it from there.
    pub fn enter(&mut self, line: &str, run: impl FnOnce(&mut Self) -> End) -> Result<()> {
        self.check(line)?;
        let before = self.interpreter.program();
        self.interpreter.enter(line);
        self.attend(run);
        self.note_change(before, line)
    }

    /// A line that fails comes back at the next prompt, with the cursor at the fault.
    pub fn check(&mut self, line: &str) -> Result<()> {
        self.interpreter.check(Prompt::Command, line).map_err(|error| {
            let at = line.char_indices().nth(error.column - 1).map_or(line.len(), |(at, _)| at);
            if line_number(line).is_some() {
                self.draft = (line[..at].to_owned(), line[at..].to_owned());
            }
            pointing(line, &error)
        })
    }

    /// Takes note of what `line` has done to the program.
    pub fn note_change(&mut self, before: Program, line: &str) -> Result<()> {
        let (now, number) = (self.interpreter.program(), line_number(line));
        let lost = self.work.note(before, &now, number);
        if lost > 0 {
            self.hint(&format!("{} gone; .undo brings the program back.", count(lost, "unsaved line")));
        }
        let is_stored = |number| now.lines().any(|stored| stored.number() == number);
        match number.filter(|_| line.trim().contains(|c: char| !c.is_ascii_digit())) {
            Some(number) if !is_stored(number) => Err(anyhow!("there is no room in memory for line {number}")),
            _ => Ok(()),
        }
    }

    /// Lets `run` work the machine, then shows how that ended. Only [`End::Limit`] leaves it in a run.
    pub fn attend(&mut self, run: impl FnOnce(&mut Self) -> End) {
        self.operator().begin();
        let end = run(self);
        self.interpreter.machine_mut().keyboard.hold(sinclair_machine::Keys::NONE);
        self.operator().settle();
        let desk = self.interpreter.host_mut();
        desk.take_messages().iter().for_each(output::note);
        if std::mem::take(&mut desk.operator.has_saved_program) && desk.is_written {
            self.work.mark_saved();
        }
        self.explain(end);
        if !matches!(end, End::Report | End::Limit) {
            self.interpreter.abandon();
        }
        self.show_report(end == End::Report);
        let warnings = explain::hardware_warnings(self.interpreter.machine());
        if !warnings.is_empty() && !std::mem::replace(&mut self.has_warned_of_hardware, true) {
            warnings.iter().for_each(output::warning);
        }
    }

    fn explain(&mut self, end: End) {
        let place = self.setup.disk.folder().map_or(String::new(), |folder| format!(" in {}", folder.display()));
        match (end, self.interpreter.host().missing.clone().filter(|name| !name.is_empty())) {
            (End::Tape, Some(name)) => self.fail(format_args!("there is no tape \"{name}\"{place}")),
            (End::Tape, None) => self.fail("there is nothing on the tape; give LOAD a name, or .load a file"),
            (End::Waiting, _) => self.fail("the program waits for input, and there is none"),
            (End::Interrupted, _) if self.operator().is_starved() => {
                self.fail("the program waits for a key, and there is none")
            }
            (End::Rom(_), _) => {
                explain::explain(&self.interpreter, &self.setup, end).into_iter().for_each(|it| self.fail(it))
            }
            _ => {}
        }
    }

    /// A terminal gets every report, and a pipe only the errors.
    fn show_report(&mut self, is_machines_own: bool) {
        let Some(given) = self.operator().report.take() else { return };
        if !is_machines_own || !given.report.is_error() || explain::is_break(&self.interpreter, End::Report) {
            return self.hint(&given.text);
        }
        let mut text = format!("{}: {}", given.text, given.report.meaning(self.model().family()));
        if given.report == Report::OutOfScreen && given.line == 0 {
            text += "\n.list shows a program of any length.";
        }
        let listed = show::line(&self.interpreter.program(), given.line).filter(|_| given.line > 0);
        let damage = self.setup.source.as_ref().and_then(|source| source.damage_hint(given.line));
        self.fail([Some(text), listed, damage].into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }

    fn may_lose_work(&mut self, verb: &str) -> bool {
        let unsaved = self.work.unsaved();
        unsaved == 0 || self.agrees(&format!("{} not saved (.save FILE). {verb} anyway?", count(unsaved, "line")))
    }

    /// A pipe means what it says. So does a second Ctrl-D, which is all that a terminal that has gone can give.
    fn agrees(&mut self, question: &str) -> bool {
        !self.is_interactive()
            || match self.operator().input.read(&format!("{question} [y/N] "), ("", ""), false) {
                Entry::Line(answer) => answer.trim().to_lowercase().starts_with('y'),
                Entry::Cancelled => false,
                Entry::End => true,
            }
    }
}

pub fn line_number(line: &str) -> Option<u16> {
    line[..line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len())].parse().ok()
}

/// The cause, and the text with a mark under the place.
pub fn pointing(text: &str, error: &TextError) -> anyhow::Error {
    anyhow!("{}\n  {}\n  {:>3$}", error.cause, text.replace(char::is_control, " "), "^", error.column.min(65_535))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

//! Running a command, and telling the user what came of it.

use sinclair_interpreter::{End, Report, SystemVariable};
use sinclair_machine::Keys;

use super::{Session, monitor};
use crate::explain;
use crate::message::Message;

/// Only a runaway program has more of them waiting.
const MANY_GO_SUBS: usize = 50;

impl Session {
    /// Lets `run` work the machine, then shows how that ended. Only [`End::Limit`] leaves it in a run.
    pub(crate) fn supervise(&mut self, run: impl FnOnce(&mut Self) -> End) {
        let (now, plotted) = (self.interpreter.machine().clock.now(), self.last_point());
        self.host().begin(now);
        let end = run(self);
        self.interpreter.machine_mut().keyboard.hold(Keys::NONE);
        self.host().transcript.end_row();
        for message in std::mem::take(&mut self.host().messages) {
            self.tell(message);
        }
        self.explain(end);
        if !matches!(end, End::Report | End::Limit) {
            self.interpreter.abandon();
        }
        self.show_report(end == End::Report);
        let warnings = explain::hardware_warnings(self.interpreter.machine());
        if !warnings.is_empty() && !std::mem::replace(&mut self.has_warned_of_hardware, true) {
            warnings.into_iter().for_each(|warning| self.tell(Message::warning(warning)));
        }
        if ![plotted, 0].contains(&self.last_point()) && !std::mem::replace(&mut self.has_mentioned_screen, true) {
            self.hint("Something has been drawn. .screen shows it, and .screen FILE.png saves the picture.");
        }
    }

    /// Reads where the last point was plotted.
    fn last_point(&self) -> u16 {
        SystemVariable::named(self.model(), "COORDS").map_or(0, |it| self.interpreter.machine().memory.word(it.address))
    }

    fn explain(&mut self, end: End) {
        let place = self.setup.disk.folder_name().map_or(String::new(), |folder| format!(" in {folder}"));
        match (end, self.interpreter.host().missing.clone().filter(|name| !name.is_empty())) {
            _ if self.host().transcript.is_closed => {}
            (End::Tape, Some(name)) => self.fail(format_args!("there is no tape \"{name}\"{place}")),
            (End::Tape, None) => self.fail("there is nothing on the tape; give LOAD a name, or .load a file"),
            (End::Waiting, _) => self.fail("the program waits for input, and there is none"),
            (End::Interrupted, _) if self.host().is_starved() => {
                self.fail("the program waits for a key, and there is none")
            }
            (End::Interrupted, _) if let Some(address) = self.host().stuck_at() => {
                let instruction = monitor::instruction(self.interpreter.machine(), address);
                self.hint(&format!("Stopped inside machine code, at\n{instruction}"));
            }
            (End::Rom(_) | End::Crash(_), _) => {
                explain::explain(&self.interpreter, &self.setup, end).into_iter().for_each(|it| self.tell(it))
            }
            _ => {}
        }
    }

    /// A person gets every report, and a pipe only the errors.
    fn show_report(&mut self, is_machines_own: bool) {
        let Some(given) = self.host().report.take() else { return };
        if !is_machines_own || !given.report.is_error() || explain::is_break(&self.interpreter, End::Report) {
            return self.hint(&given.text);
        }
        let mut text = format!("{}: {}", given.text, given.report.meaning(self.model().family()));
        if given.report == Report::OutOfScreen && given.line == 0 {
            text += "\n.list shows a program of any length.";
        }
        let listed = self.show_line(given.line).filter(|_| given.line > 0);
        let damage = self.setup.source.as_ref().and_then(|source| source.damage_hint(given.line));
        self.fail([Some(text), listed, damage].into_iter().flatten().collect::<Vec<_>>().join("\n"));
        if given.report == Report::OutOfMemory && given.line == 0 && self.interpreter.go_subs().count() > MANY_GO_SUBS {
            self.make_room();
        }
    }

    /// Not even a command has fitted, and the session must not be stuck there.
    pub(super) fn make_room(&mut self) {
        let has_dropped = self.interpreter.forget_go_subs();
        self.tell(Message::note(if has_dropped {
            "the GO SUBs that were waiting for RETURN have been dropped, to make room"
        } else {
            "CLEAR or deleting a line makes room, and .save needs none"
        }));
    }
}

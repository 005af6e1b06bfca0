//! Looking into a machine that has stopped, as a debugger does. Only `amend` changes it.

mod amend;
mod variables;

use std::ops::Range;

use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::layout::variable;
use sinclair_language::layout::variable::return_length;
use sinclair_language::listing::{self, TextError};
use sinclair_language::report::Report;

pub use self::variables::{Datum, Loop, Variable};
use crate::eval::{Next, Place};
use crate::host::{Host, Prompt};
use crate::interpreter::Interpreter;
use crate::stop::Result;
use crate::store::{END_OF_GO_SUBS, Store};

/// Why some typed text had no effect, or no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The syntax check fails.
    #[error("{}", .0.cause)]
    Syntax(#[from] TextError),
    /// The machine would give this report.
    #[error("{}", .0.message())]
    Report(Report),
    /// It waits, takes more than a minute of the machine's time, or calls a ROM routine that we lack.
    #[error("it does not finish")]
    Unfinished,
}

/// The statement of the program that is about to run.
pub struct Statement<'a> {
    store: &'a Store,
    place: Place,
}

impl Statement<'_> {
    /// Gives its line, and its number within that from 1. On a ZX81 the statement after THEN is number 1 too.
    pub fn position(&self) -> (u16, u8) {
        self.place.position()
    }

    /// Says whether it is the first of its line.
    pub fn starts_line(&self) -> bool {
        self.place.statement == 1 && self.store.byte(self.place.start.wrapping_sub(1)) != self.store.codes.then
    }

    /// Gives the whole line without its number, and where in that the statement lies.
    pub fn text(&self) -> (String, Range<usize>) {
        let (store, Place { start, next_line, .. }) = (self.store, self.place);
        let first = store.line_before(start).saturating_add(line::HEADER).min(start);
        let body = store.machine.memory.slice(first, usize::from(next_line.saturating_sub(first)));
        let from = usize::from(start - first).min(body.len());
        let is_remark = body.get(from + store.codes.skip_blanks(&body[from..])).copied()
            == sinclair_language::keyword::Keyword::Rem.code(store.model());
        let to = if is_remark { body.len() } else { from + store.codes.statement_length(&body[from..]) };
        let to = to + usize::from(body.get(to) == Some(&store.codes.then));
        let listed = listing::list(store.model(), body);
        let span = &listed.text[listed.offsets[from]..listed.offsets[to]];
        let start = listed.offsets[to] - span.trim_start().len();
        let span = start..start + span.trim().len();
        (listed.text, span)
    }
}

impl<H: Host> Interpreter<H> {
    /// Gives what the run would go on with. There is nothing after a report, or in a direct command.
    pub fn statement(&self) -> Option<Statement<'_>> {
        match self.basic.run.next {
            Next::Statement(place) if place.line != DIRECT_COMMAND => {
                Some(Statement { store: &self.basic.store, place })
            }
            _ => None,
        }
    }

    /// Gives the GO SUB statements that have yet to be returned from, the latest first, as line and statement. The line
    /// of a direct command is 0.
    pub fn go_subs(&self) -> impl Iterator<Item = (u16, u8)> {
        let store = &self.basic.store;
        let entries = store.bytes_from(store.stack.wrapping_add(2)).chunks_exact(return_length(store.family).into());
        entries.take_while(|entry| entry[1] != END_OF_GO_SUBS).map(move |entry| {
            let line =
                u16::from_le_bytes([entry[0], entry[1]]).wrapping_sub(variable::return_line_excess(store.family));
            (if line == DIRECT_COMMAND { 0 } else { line }, entry.get(2).map_or(1, |next| next.wrapping_sub(1)))
        })
    }

    /// Gives the variables, in the order that they lie in memory.
    pub fn variables(&self) -> Vec<Variable> {
        variables::all(&self.basic.store)
    }

    /// Gives the value of an expression. It is worked out on a copy of the machine, so even RND and USR change nothing.
    pub fn evaluate(&self, expression: &str) -> Result<Datum, Refusal> {
        let mut copy = self.basic.scratch_copy();
        let value = amend::evaluate(&mut copy, expression)?;
        Ok(Datum::of(&copy.store, value))
    }

    /// Says whether the machine would accept `text` at this prompt. The answer to a string INPUT is taken as it stands.
    pub fn check(&self, prompt: Prompt, text: &str) -> Result<(), TextError> {
        let model = self.basic.store.model();
        match prompt {
            Prompt::Command => amend::checked_line(&self.basic.store, text).map(drop),
            Prompt::Number if text.trim().eq_ignore_ascii_case("STOP") => Ok(()),
            Prompt::Number => amend::checked_value(&self.basic.store, text, true).map(drop),
            _ => listing::literal(model, text).map(drop),
        }
    }

    /// Says whether there is room to type the whole of a command or line, and to store it if it has a number. Without
    /// room the editor cuts it short, and a line that it was to replace is lost.
    pub fn has_room_for(&self, text: &str) -> bool {
        let Ok((number, body)) = amend::checked_line(&self.basic.store, text) else { return true };
        let mut copy = self.basic.store.clone();
        let address = copy.find_line(number);
        let replaced = if copy.line_number_at(address) == Some(number) {
            copy.line_after(address).saturating_sub(address)
        } else {
            0
        };
        let (digits, stored) = match number {
            0 => (0, 0),
            _ => (
                text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').len(),
                usize::from(line::HEADER) + body.len(),
            ),
        };
        copy.test_room(digits + body.len() - 1 + stored.saturating_sub(replaced.into()), 0).is_ok()
    }

    /// Gives how much of the machine's time, since it was switched on, was spent waiting for something to be typed.
    pub fn seconds_idle(&self) -> f64 {
        self.basic.schedule.idle as f64 / self.basic.store.model().hz() as f64
    }
}

#[cfg(test)]
mod tests;

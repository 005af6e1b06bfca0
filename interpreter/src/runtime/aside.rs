//! Text that is checked, evaluated or carried out while the program stands between two statements, without the editor.

use sinclair_language::listing::{self, TextError};
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Action, Expr, Place};
use sinclair_language::syntax::{self, Fault};

use super::walk::with_stack;
use super::{COMMAND_LINE, Core, LINE_HEADER, Next, Origin, Stop, Value};
use crate::host::Host;
use crate::inspect::Refusal;
use crate::interpreter::Interpreter;

const LAST_LINE: u32 = 9999;
/// How much of the machine's time an expression or assignment may take.
const MOST_SECONDS: u64 = 60;

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        if let Stop::Report(report) = stop { Self::Report(report) } else { Self::Unfinished }
    }
}

impl<H: Host> Interpreter<H> {
    /// Gives up a run that could go on, and goes back to the editor with report D, which no ON ERR traps. CONTINUE
    /// then repeats the statement. It is the way out after [`End::Rom`](crate::End::Rom) and its like.
    pub fn abandon(&mut self) {
        let core = &mut self.core;
        core.attendance.queued.clear();
        if core.next != Next::Prompt {
            core.set_budget(u64::MAX, u64::MAX);
            let _ = core.give(Report::BreakRepeats);
        }
    }

    /// Stores or deletes a numbered line, or carries out one LET or POKE, and leaves a run that stands between
    /// statements able to go on. If the line that it stands in is changed, it goes on from that line's start.
    pub fn amend(&mut self, text: &str) -> Result<(), Refusal> {
        let core = &mut self.core;
        match core.checked_line(text)? {
            (0, body) => core.assign_aside(text, &body),
            (number, body) => core.store_aside(number, &body),
        }
    }
}

impl Core {
    /// The line's number or 0, and the rest as it would be stored.
    pub fn checked_line(&self, text: &str) -> Result<(u16, Vec<u8>), TextError> {
        let (model, codes) = (self.model(), self.codes);
        let tokens = listing::tokenize(model, text)?;
        let spaces = tokens.iter().take_while(|&&code| code == codes.space).count();
        let start = spaces + tokens[spaces..].iter().take_while(|&&code| codes.is_digit(code)).count();
        let digits = listing::characters(model.family(), &tokens[spaces..start]);
        let number = match digits.parse() {
            Ok(number @ 1..=LAST_LINE) => number as u16,
            _ if digits.is_empty() => 0,
            _ => return Err(listing::typing_error(model, text, spaces, "a line number is from 1 to 9999")),
        };
        self.checked(text, &tokens, start, |body| syntax::check_line(model, body)).map(|body| (number, body))
    }

    /// An expression as it would be stored.
    pub fn checked_value(&mut self, text: &str, needs_number: bool) -> Result<Vec<u8>, TextError> {
        let (model, tokens) = (self.model(), listing::tokenize(self.model(), text)?);
        self.checked(text, &tokens, 0, |body| {
            let parsed = syntax::expression(model, &mut Default::default(), body, 0, &[]);
            match (parsed.fault, usize::from(parsed.end)) {
                (Some(fault), _) => Err(fault),
                (_, offset) if offset + 1 < body.len() => {
                    Err(Fault { offset, cause: "the expression should end here" })
                }
                _ if needs_number && matches!(parsed.expr, Expr::Str(_)) => {
                    Err(Fault { offset: 0, cause: "a number is needed here, not a string" })
                }
                _ => Ok(()),
            }
        })
    }

    /// The `tokens` of `text` from `start` on, with hidden numbers and a terminator, if `check` accepts them so.
    fn checked(
        &self,
        text: &str,
        tokens: &[u8],
        start: usize,
        check: impl FnOnce(&[u8]) -> Result<(), Fault>,
    ) -> Result<Vec<u8>, TextError> {
        let model = self.model();
        let error = |index, cause| listing::typing_error(model, text, start + index, cause);
        let mut body =
            listing::hide_numbers(model, &tokens[start..]).map_err(|big| error(big.offset, "the number is too big"))?;
        body.push(self.codes.newline);
        check(&body).map_err(|Fault { offset, cause }| {
            let offset = offset.min(body.len());
            let offset = offset + self.codes.skip_blanks(&body[offset..]);
            error(listing::strip_numbers(model, &body[..offset]).len(), cause)
        })?;
        Ok(body)
    }

    fn allow_a_while(&mut self) {
        self.set_budget(u64::MAX, MOST_SECONDS * self.model().hz());
    }

    /// For a scratch copy, since the work space is left as it is.
    pub fn evaluate_aside(&mut self, text: &str) -> Result<Value, Refusal> {
        let body = self.checked_value(text, false)?;
        self.allow_a_while();
        let copy = self.temporary(&body)?;
        Ok(with_stack(|| self.evaluate_at(copy.address))?.0)
    }

    fn assign_aside(&mut self, text: &str, body: &[u8]) -> Result<(), Refusal> {
        let model = self.model();
        let line = syntax::line(model, &mut self.names, body, Place { statement: 1, ..Place::default() });
        let is_simple = |action: &Action| {
            matches!(action, Action::LetNumber(..) | Action::LetElement(..) | Action::Let(_) | Action::Poke(_))
        };
        let statement = match &line.statements[..] {
            [only] if is_simple(&only.action) => only,
            _ => return Err(listing::typing_error(model, text, 0, "only one LET or POKE can be done here").into()),
        };
        self.allow_a_while();
        self.origin = Origin::Address(self.temporary(body)?.address);
        let outcome = with_stack(|| self.execute(&statement.action, statement.end));
        (self.origin, self.nesting) = (Origin::Address(0), 0);
        self.clear_work_space();
        self.publish_afresh();
        Ok(outcome.map(drop)?)
    }

    fn store_aside(&mut self, number: u16, body: &[u8]) -> Result<(), Refusal> {
        // The old line goes first, so it would be lost if there were no room for the new.
        self.scratch_copy().store_line(number, body)?;
        let program_end = self.word(self.layout.program_end);
        self.store_line(number, body)?;
        let growth = self.word(self.layout.program_end).wrapping_sub(program_end);
        if let Next::Statement(place) = self.next
            && place.line != COMMAND_LINE
        {
            let line = self.find_line(place.line);
            self.next = match number.cmp(&place.line) {
                std::cmp::Ordering::Equal => Next::Line(line),
                std::cmp::Ordering::Greater => self.next,
                std::cmp::Ordering::Less => {
                    let start = place.start.wrapping_add(growth).max(line.saturating_add(LINE_HEADER));
                    Next::Statement(Place { start, next_line: self.line_after(line), ..place })
                }
            };
        }
        Ok(())
    }
}

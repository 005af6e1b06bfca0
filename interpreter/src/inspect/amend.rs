//! Text that is checked, evaluated or carried out while the program stands between two statements, without the editor.

use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::listing::{self, TextError};
use sinclair_language::report::Report;
use sinclair_language::syntax::{self, Fault, tree};

use super::Refusal;
use crate::eval::{Evaluator, Next, Place, with_stack};
use crate::firmware::{Reentry, System};
use crate::host::Host;
use crate::interpreter::Interpreter;
use crate::stop::{Result, Stop};
use crate::store::{Store, Value};

/// This is how much of the machine's time an expression or assignment may take.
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
        let basic = &mut *self.basic;
        basic.schedule.queued.clear();
        if basic.run.next != Next::Prompt {
            basic.set_budget(u64::MAX, u64::MAX);
            let _ = basic.show_report(Report::BreakRepeats);
        }
    }

    /// Empties the GO SUB stack, which endless recursion leaves filling all of memory. Says whether it held anything.
    pub fn forget_go_subs(&mut self) -> bool {
        self.basic.store.forget_go_subs()
    }

    /// Stores or deletes a numbered line, or carries out one LET or POKE, and leaves a run that stands between
    /// statements able to go on. If the line that it stands in is changed, it goes on from that line's start.
    pub fn amend(&mut self, text: &str) -> Result<(), Refusal> {
        let basic = &mut *self.basic;
        match checked_line(&basic.store, text)? {
            (0, body) => assign(basic, text, &body),
            (number, body) => store_line(basic, number, &body),
        }
    }
}

/// Gives the line's number or 0, and the rest as it would be stored.
pub(super) fn checked_line(store: &Store, text: &str) -> Result<(u16, Vec<u8>), TextError> {
    let (model, codes) = (store.model(), store.codes);
    let tokens = listing::tokenize(model, text)?;
    let spaces = tokens.iter().take_while(|&&code| code == codes.space).count();
    let start = spaces + tokens[spaces..].iter().take_while(|&&code| codes.is_digit(code)).count();
    let digits = listing::characters(model.family(), &tokens[spaces..start]);
    let number = match digits.parse() {
        Ok(number @ 1..=line::HIGHEST_TYPED) => number,
        _ if digits.is_empty() => 0,
        _ => return Err(listing::typing_error(model, text, spaces, "a line number is from 1 to 9999")),
    };
    checked(store, text, &tokens, start, |body| syntax::check_line(model, body)).map(|body| (number, body))
}

/// Gives an expression as it would be stored.
pub(super) fn checked_value(store: &Store, text: &str, needs_number: bool) -> Result<Vec<u8>, TextError> {
    let (model, tokens) = (store.model(), listing::tokenize(store.model(), text)?);
    checked(store, text, &tokens, 0, |body| {
        let parsed = syntax::expression(model, &mut Default::default(), body, 0);
        match (parsed.fault, usize::from(parsed.end)) {
            (Some(fault), _) => Err(fault),
            (_, offset) if offset + 1 < body.len() => Err(Fault { offset, cause: "the expression should end here" }),
            _ if needs_number && matches!(parsed.expr, tree::Expr::Str(_)) => {
                Err(Fault { offset: 0, cause: "a number is needed here, not a string" })
            }
            _ => Ok(()),
        }
    })
}

/// Gives the `tokens` of `text` from `start` on, with hidden numbers and a terminator, if `check` accepts them so.
fn checked(
    store: &Store,
    text: &str,
    tokens: &[u8],
    start: usize,
    check: impl FnOnce(&[u8]) -> Result<(), Fault>,
) -> Result<Vec<u8>, TextError> {
    let model = store.model();
    let error = |index, cause| listing::typing_error(model, text, start + index, cause);
    let mut body =
        listing::hide_numbers(model, &tokens[start..]).map_err(|big| error(big.offset, "the number is too big"))?;
    body.push(store.codes.newline);
    check(&body).map_err(|Fault { offset, cause }| {
        let offset = offset.min(body.len());
        let offset = offset + store.codes.skip_blanks(&body[offset..]);
        error(listing::strip_numbers(model, &body[..offset]).len(), cause)
    })?;
    Ok(body)
}

fn allow_a_while(system: &mut System<impl Reentry>) {
    system.set_budget(u64::MAX, MOST_SECONDS * system.store.model().hz());
}

/// Evaluates an expression. It needs a scratch copy, since the work space is left as it is.
pub(super) fn evaluate(basic: &mut Evaluator, text: &str) -> Result<Value, Refusal> {
    let body = checked_value(&basic.store, text, false)?;
    allow_a_while(basic);
    let copy = basic.store.temporary(&body)?;
    Ok(with_stack(|| basic.evaluate_at(copy.address))?.0)
}

fn assign(basic: &mut Evaluator, text: &str, body: &[u8]) -> Result<(), Refusal> {
    allow_a_while(basic);
    if basic.execute_assignment(body)? {
        return Ok(());
    }
    Err(listing::typing_error(basic.store.model(), text, 0, "only one LET or POKE can be done here").into())
}

fn store_line(basic: &mut Evaluator, number: u16, body: &[u8]) -> Result<(), Refusal> {
    // The old line goes first, so it would be lost if there were no room for the new.
    basic.store.clone().store_line(number, body)?;
    let program_end = basic.store.get(basic.store.map.program_end);
    basic.store.store_line(number, body)?;
    let growth = basic.store.get(basic.store.map.program_end).wrapping_sub(program_end);
    if let Next::Statement(place) = basic.run.next
        && place.line != DIRECT_COMMAND
    {
        let line = basic.store.find_line(place.line);
        basic.run.next = match number.cmp(&place.line) {
            std::cmp::Ordering::Equal => Next::Line(line),
            std::cmp::Ordering::Greater => basic.run.next,
            std::cmp::Ordering::Less => {
                let start = place.start.wrapping_add(growth).max(line.saturating_add(line::HEADER));
                Next::Statement(Place { start, next_line: basic.store.line_after(line), ..place })
            }
        };
    }
    Ok(())
}

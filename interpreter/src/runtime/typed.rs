//! Text that meets the syntax check only at run time: what is typed, and what VAL is given.

use std::rc::Rc;

use sinclair_language::listing;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Expr, Str};
use sinclair_language::syntax::{self, Parameter};

use super::layout::DEFADD;
use super::{Core, Origin, Result, Value, cost};

/// What VAL has on the Z80's stack while it evaluates.
const VAL_DEPTH: u16 = 16;
/// A program that makes up ever new strings for VAL must not fill the host's memory with their trees.
const MOST_REMEMBERED: usize = 4096;

/// What some typed text has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    Line,
    Number,
    String,
}

/// An expression that has passed the syntax check.
pub(super) struct Checked {
    /// With hidden numbers and a terminator.
    bytes: Vec<u8>,
    expr: Expr,
    cost: u32,
}

impl Core {
    /// The text with its hidden numbers, or the index in `bytes` at which the syntax check fails.
    pub fn check_typed(&mut self, bytes: &[u8], typed: Typed) -> Result<Vec<u8>, usize> {
        let model = self.model();
        let hidden = listing::hide_numbers(model, bytes).map_err(|too_big| too_big.offset)?;
        let fault = match typed {
            Typed::Line => syntax::check_line(model, &hidden).err().map(|fault| fault.offset),
            _ => self.checked_expression(&hidden, &[]).map_or_else(Some, |(expr, end)| {
                (matches!(expr, Expr::Str(_)) != (typed == Typed::String)).then_some(end)
            }),
        };
        match fault {
            Some(offset) => Err(listing::strip_numbers(model, &hidden[..offset.min(hidden.len())]).len()),
            None => Ok(hidden),
        }
    }

    /// The tree of the expression that is all of the line in `bytes`, and its length; or the index of the fault.
    fn checked_expression(&mut self, bytes: &[u8], parameters: &[Parameter]) -> Result<(Expr, usize), usize> {
        let parsed = syntax::expression(self.model(), &mut self.names, bytes, 0, parameters);
        let end = usize::from(parsed.end);
        match parsed.fault {
            Some(fault) => Err(fault.offset),
            None if bytes.get(end).is_some_and(|&code| code != self.codes.newline) => Err(end),
            None => Ok((parsed.expr, end)),
        }
    }

    /// Evaluates the expression at `address`, which has its hidden numbers. Gives the address after it too.
    pub fn evaluate_at(&mut self, address: u16) -> Result<(Value, u16)> {
        let (model, parameters) = (self.model(), self.current_parameters());
        let bytes = self.machine.memory.slice(address, usize::MAX);
        let parsed = syntax::expression(model, &mut self.names, bytes, 0, &parameters);
        self.spend(cost::of_text(model, &self.bytes_from(address)[..usize::from(parsed.end)]));
        Ok((self.nested(address, VAL_DEPTH, &parsed.expr)?, address.wrapping_add(parsed.end)))
    }

    /// An answer to INPUT.
    pub fn evaluate_text(&mut self, address: u16, wants_string: bool) -> Result<Value> {
        let (value, _) = self.evaluate_at(address)?;
        if matches!(value, Value::String(_)) == wants_string { Ok(value) } else { Err(Report::Nonsense.into()) }
    }

    /// VAL or VAL$, with the result as five bytes.
    pub(super) fn val(&mut self, string: &Str, wants_string: bool) -> Result<Number> {
        let span = self.string(string)?;
        self.val_of(self.text(span).to_vec(), wants_string)
    }

    pub fn val_of(&mut self, text: Vec<u8>, wants_string: bool) -> Result<Number> {
        let key = (self.layout.statements.map_or(0, |_| self.word(DEFADD)), text);
        let checked = match self.program.values.get(&key) {
            Some(checked) => checked.clone(),
            None => self.check_for_val(key).inspect_err(|_| self.firmware.val_refused(self))?,
        };
        if matches!(checked.expr, Expr::Str(_)) != wants_string {
            self.firmware.val_refused(self);
            return Err(Report::Nonsense.into());
        }
        let copy = self.temporary(&checked.bytes)?;
        self.spend(checked.cost);
        let value = self.nested(copy.address, VAL_DEPTH, &checked.expr)?;
        if let (Expr::Str(string), Value::String(span)) = (&checked.expr, value) {
            let outer = std::mem::replace(&mut self.origin, Origin::Address(copy.address));
            self.val_leftover = self.leftover(string, span, self.codes.newline);
            self.origin = outer;
        }
        Ok(value.stacked())
    }

    fn check_for_val(&mut self, key: (u16, Vec<u8>)) -> Result<Rc<Checked>> {
        let model = self.model();
        let mut bytes = listing::hide_numbers(model, &key.1).map_err(|_| Report::NumberTooBig)?;
        bytes.push(self.codes.newline);
        let (expr, _) = self.checked_expression(&bytes, &self.current_parameters()).map_err(|_| Report::Nonsense)?;
        let checked =
            Rc::new(Checked { cost: cost::of_checking(model, &bytes) + cost::of_text(model, &bytes), bytes, expr });
        if self.program.values.len() == MOST_REMEMBERED {
            self.program.values.clear();
        }
        self.program.values.insert(key, checked.clone());
        Ok(checked)
    }

    /// Evaluates a tree from other text, whose offsets count from `origin`. Endless recursion ends in report 4,
    /// since each level takes `depth` bytes of the machine's stack.
    pub(super) fn nested(&mut self, origin: u16, depth: u16, expr: &Expr) -> Result<Value> {
        self.test_room(0, depth)?;
        self.attend()?;
        let outer = std::mem::replace(&mut self.origin, Origin::Address(origin));
        let value = self.deeper(depth, |core| super::walk::with_stack(|| core.value(expr)));
        self.origin = outer;
        value
    }
}

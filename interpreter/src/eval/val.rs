//! Text that is parsed only at run time: what VAL is given, an answer to INPUT, and what machine code points at.

use std::rc::Rc;

use sinclair_language::listing::pieces::HIDDEN_LENGTH;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::{charset, listing};

use super::lower::{self, Lowered, Text};
use super::nodes::{Expr, Str};
use super::position::Origin;
use super::{Evaluator, text_cost, with_stack};
use crate::depth::{self, Depth};
use crate::firmware;
use crate::stop::Result;
use crate::store::Value;

/// A program that makes up ever new strings for VAL must not fill the host's memory with their trees.
const MOST_REMEMBERED: usize = 4096;

/// An expression that has passed the syntax check.
pub(super) struct Checked {
    /// The text has its hidden numbers and a terminator.
    bytes: Vec<u8>,
    expr: Expr,
    cost: u32,
    /// The check wants this many bytes free.
    room: usize,
}

impl Evaluator {
    /// Evaluates the expression at `address`, which has its hidden numbers. Gives the address after it too.
    pub fn evaluate_at(&mut self, address: u16) -> Result<(Value, u16)> {
        let parsed = self.lower_at(address);
        Ok((
            self.nested(address, self.store.column.pick(depth::ANSWER), &parsed.expr)?,
            address.wrapping_add(parsed.end),
        ))
    }

    fn lower_at(&mut self, address: u16) -> Lowered {
        let parameters = self.current_parameters();
        let parsed = lower::expression(&mut self.store, Text::Memory(address), 0, &parameters);
        self.store.spend(parsed.cost);
        parsed
    }

    /// Evaluates an answer to INPUT.
    pub fn evaluate_text(&mut self, address: u16, wants_string: bool) -> Result<Value> {
        let parsed = self.lower_at(address);
        let room = self.room_to_read(self.store.bytes_from(address), &parsed.constant_levels, depth::READING_ANSWER);
        self.store.test_room(room, 0)?;
        let value = self.nested(address, self.store.column.pick(depth::ANSWER), &parsed.expr)?;
        if matches!(value, Value::String(_)) == wants_string { Ok(value) } else { Err(Report::Nonsense.into()) }
    }

    /// Carries out VAL or VAL$, with the result as five bytes.
    pub(super) fn val(&mut self, string: &Str, wants_string: bool, level: u16) -> Result<Number> {
        let span = self.string(string)?;
        self.deeper(level, |basic| basic.val_of(basic.store.text(span).to_vec(), wants_string))
    }

    pub fn val_of(&mut self, text: Vec<u8>, wants_string: bool) -> Result<Number> {
        let key = (self.store.parameters().unwrap_or(0), text);
        let checked = match self.trees().values.get(&key) {
            Some(checked) => checked.clone(),
            None => self.check_for_val(key).inspect_err(|_| firmware::val_refused(&mut self.store))?,
        };
        if matches!(checked.expr, Expr::Str(_)) != wants_string {
            firmware::val_refused(&mut self.store);
            return Err(Report::Nonsense.into());
        }
        let copy = self.store.temporary(&checked.bytes)?;
        self.store.test_room(checked.room, 0)?;
        self.store.spend(checked.cost);
        let value = self.nested(copy.address, self.store.column.pick(depth::VAL_TEXT), &checked.expr)?;
        if let (Expr::Str(string), Value::String(span)) = (&checked.expr, value) {
            let outer = std::mem::replace(&mut self.run.origin, Origin::Address(copy.address));
            self.run.val_descriptor_byte = self.descriptor_byte(string, span, self.store.codes.newline);
            self.run.origin = outer;
        }
        Ok(value.stacked())
    }

    fn check_for_val(&mut self, key: (u16, Vec<u8>)) -> Result<Rc<Checked>> {
        let model = self.store.model();
        let mut bytes = listing::hide_numbers(model, &key.1).map_err(|_| Report::NumberTooBig)?;
        bytes.push(self.store.codes.newline);
        let parameters = self.current_parameters();
        let Lowered { expr, end, fault, constant_levels, .. } =
            lower::expression(&mut self.store, Text::Bytes(&bytes), 0, &parameters);
        if fault.is_some() || bytes.get(usize::from(end)).is_some_and(|&code| code != self.store.codes.newline) {
            return Err(Report::Nonsense.into());
        }
        let checked = Rc::new(Checked {
            cost: text_cost::of_checking(model, &bytes) + text_cost::of_text(model, &bytes),
            room: self.room_to_read(&bytes, &constant_levels, depth::READING_IN_VAL),
            bytes,
            expr,
        });
        if self.trees().values.len() == MOST_REMEMBERED {
            self.trees().values.clear();
        }
        self.trees().values.insert(key, checked.clone());
        Ok(checked)
    }

    /// Gives what the syntax check wants free to read the numbers in `text`, now that they have all been hidden.
    fn room_to_read(&self, mut text: &[u8], levels: &[u32], peak: Depth) -> usize {
        let (codes, column) = (self.store.codes, self.store.column);
        let code = |character| charset::code(self.store.family, character);
        let (point, exponent) = ([code('.')], [code('E'), code('e')]);
        let mut most = 0;
        for (index, &level) in levels.iter().enumerate() {
            let Some(marker) = text.iter().position(|&code| code == codes.number_marker) else { break };
            let last_sign = text[..marker].iter().rev().find(|&&code| !codes.is_digit(code)).copied();
            let more = match last_sign {
                Some(_) if exponent.contains(&last_sign) => depth::READING_EXPONENT,
                Some(_) if point.contains(&last_sign) => depth::READING_FRACTION,
                _ => depth::NONE,
            };
            // The TS2068 keeps the Z80's stack elsewhere.
            let level = if self.store.map.stack_top.is_some() { 0 } else { level };
            // This number and those after it were not hidden yet.
            let unhidden = (levels.len() - index) * HIDDEN_LENGTH;
            most = most
                .max((level as usize + usize::from(column.pick(peak) + column.pick(more))).saturating_sub(unhidden));
            text = text.get(marker + HIDDEN_LENGTH..).unwrap_or_default();
        }
        most
    }

    /// Evaluates a tree from other text, whose offsets count from `origin`. Endless recursion ends in report 4,
    /// since each level takes `depth` bytes of the machine's stack.
    pub(super) fn nested(&mut self, origin: u16, depth: u16, expr: &Expr) -> Result<Value> {
        self.store.test_room(0, depth)?;
        self.check_alarm()?;
        let outer = (self.run.origin, self.run.is_nested);
        (self.run.origin, self.run.is_nested) = (Origin::Address(origin), true);
        let value = self.deeper(depth, |basic| with_stack(|| basic.value(expr)));
        (self.run.origin, self.run.is_nested) = outer;
        value
    }
}

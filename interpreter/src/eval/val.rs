//! Text that is parsed only at run time: what VAL is given, an answer to INPUT, and what machine code points at.

use std::rc::Rc;

use sinclair_language::listing::pieces::HIDDEN_LENGTH;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::{charset, listing};

use super::lower::{self, Lowered, Text};
use super::nodes::{Expr, Str};
use super::numeral::Numeral;
use super::position::Origin;
use super::{Evaluator, text_cost, with_stack};
use crate::depth::{self, Depth};
use crate::firmware;
use crate::stop::Result;
use crate::store::{Store, Value};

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

    /// Says whether the syntax check would have had room to read the numbers in the answer at `address`.
    pub fn had_room_to_check(&mut self, address: u16) -> bool {
        let levels = lower::expression(&mut self.store, Text::Memory(address), 0, &[]).constant_levels;
        let room = self.room_to_read(self.store.bytes_from(address), &levels, depth::READING_ANSWER);
        self.store.test_room(room, 0).is_ok()
    }

    /// Evaluates an answer to INPUT.
    pub fn evaluate_text(&mut self, address: u16, wants_string: bool) -> Result<Value> {
        let parsed = self.lower_at(address);
        let value = self.nested(address, self.store.column.pick(depth::ANSWER), &parsed.expr)?;
        if matches!(value, Value::String(_)) == wants_string { Ok(value) } else { Err(Report::Nonsense.into()) }
    }

    /// Carries out VAL or VAL$, with the result as five bytes.
    pub(super) fn val(&mut self, string: &Str, wants_string: bool, level: u16) -> Result<Number> {
        let span = self.string(string)?;
        self.deeper(level, |basic| match Numeral::read(&basic.store, basic.store.text(span)) {
            Some(numeral) if !wants_string => basic.val_of_numeral(span, &numeral),
            _ => basic.val_of(basic.store.text(span).to_vec(), wants_string),
        })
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
        let mut most = 0;
        for (index, &level) in levels.iter().enumerate() {
            let Some(marker) = text.iter().position(|&code| code == self.store.codes.number_marker) else { break };
            // This number and those after it were not hidden yet.
            let unhidden = (levels.len() - index) * HIDDEN_LENGTH;
            most = most.max(room_to_read_number(&self.store, &text[..marker], level, peak).saturating_sub(unhidden));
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

/// Gives what the syntax check wants free to read the number that `text` ends in, with `level` on the Z80's stack.
pub(super) fn room_to_read_number(store: &Store, text: &[u8], level: u32, peak: Depth) -> usize {
    let last_sign = text.iter().rev().find(|&&code| !store.codes.is_digit(code));
    let more = match last_sign.map(|&code| charset::ascii(store.family, code)) {
        Some(b'E' | b'e') => depth::READING_EXPONENT,
        Some(b'.') => depth::READING_FRACTION,
        _ => depth::NONE,
    };
    // The TS2068 keeps the Z80's stack elsewhere.
    let level = if store.map.stack_top.is_some() { 0 } else { level };
    level as usize + usize::from(store.column.pick(peak) + store.column.pick(more))
}

#[cfg(test)]
mod tests {
    use sinclair_machine::Model;

    use super::*;
    use crate::{Interpreter, Settings};

    /// Every text of up to four of these characters, and a few that are longer.
    fn texts() -> Vec<String> {
        let mut texts = vec![String::new()];
        for start in 0..(1 + 7 + 49 + 343) {
            texts.extend("09.E-+ ".chars().map(|character| format!("{}{character}", texts[start])).collect::<Vec<_>>());
        }
        texts.into_iter().chain(["65536", "-1234.56789E-12", "1E99", "3e2"].map(String::from)).collect()
    }

    #[test]
    fn a_numeral_takes_the_time_and_the_room_that_the_syntax_check_would() {
        for model in [Model::Zx81, Model::Zx48, Model::Ts2068] {
            let basic = &mut Interpreter::new(&Settings::new(model), ()).basic;
            let mut count = 0;
            for text in texts() {
                let codes: Vec<u8> =
                    text.chars().filter_map(|character| charset::code(model.family(), character)).collect();
                let Some(numeral) = Numeral::read(&basic.store, &codes) else { continue };
                let checked = basic.check_for_val((0, codes.clone())).unwrap();
                assert_eq!((numeral.cost, numeral.room), (checked.cost, checked.room), "{model} {text}");
                assert_eq!(Ok(Value::Number(numeral.value)), basic.value(&checked.expr), "{model} {text}");
                let span = basic.store.temporary(&codes).unwrap();
                basic.val_of_numeral(span, &numeral).unwrap();
                let copy = basic.store.bytes_from(span.address + span.length);
                assert!(copy.starts_with(&checked.bytes), "{model} {text}");
                basic.store.clear_work_space();
                count += 1;
            }
            assert!(count > 100, "{model} read only {count}");
        }
    }
}

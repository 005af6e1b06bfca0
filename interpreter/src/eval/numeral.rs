//! VAL of a text that is just a number. It needs no parser, and takes the room and the time that the syntax check would.

use sinclair_language::charset::ascii;
use sinclair_language::listing::pieces::{HIDDEN_LENGTH, Kind, Piece, pieces};
use sinclair_language::number::Number;

use super::nodes::LiteralNumeral;
use super::val::room_to_read_number;
use super::{Evaluator, text_cost};
use crate::depth;
use crate::stop::Result;
use crate::store::{Span, Store};

/// A longer text goes the ordinary way.
const LONGEST: usize = 16;

/// A number that has passed the syntax check.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numeral {
    pub value: Number,
    /// This is the value without its sign, which is what is hidden after the digits.
    hidden: Number,
    pub cost: u32,
    /// The check wants this many bytes free.
    pub room: usize,
}

impl Numeral {
    /// Reads a number that may have a minus sign, but has no blanks. Metered text takes no such short cut.
    pub fn read(store: &Store, text: &[u8]) -> Option<Self> {
        let mut spelling = [0; LONGEST];
        let spelling = spelling.get_mut(..text.len()).filter(|_| !store.is_metered)?;
        for (character, &code) in spelling.iter_mut().zip(text) {
            *character = Some(ascii(store.family, code)).filter(|character| b"0123456789.-+Ee".contains(character))?;
        }
        let is_negative = spelling.starts_with(b"-");
        let digits = &text[usize::from(is_negative)..];
        if pieces(store.model(), digits).next()? != (Piece { kind: Kind::Number, range: 0..digits.len() }) {
            return None;
        }
        let hidden = store.arithmetic.read(&spelling[usize::from(is_negative)..]).ok()?;
        let level = if is_negative { store.column.pick(depth::OPERATOR) } else { 0 };
        Some(Self {
            value: if is_negative { store.arithmetic.negate(hidden) } else { hidden },
            hidden,
            cost: text_cost::of_numeral(store.model(), digits, is_negative),
            room: room_to_read_number(store, digits, level.into(), depth::READING_IN_VAL).saturating_sub(HIDDEN_LENGTH),
        })
    }

    /// Gives the bytes of work space that a text of this length takes, with its hidden number and a terminator.
    pub fn work_space(length: u16) -> usize {
        usize::from(length) + HIDDEN_LENGTH + 1
    }

    /// Gives the most that it wants free, beyond its work space.
    pub fn peak(&self, store: &Store) -> usize {
        self.room.max(store.column.pick(depth::VAL_TEXT).into())
    }
}

impl Evaluator {
    pub(super) fn val_of_literal(&mut self, literal: &LiteralNumeral) -> Result<Number> {
        let text = Span { address: self.address_of(literal.text.0), length: literal.text.1 };
        self.deeper(literal.level, |basic| basic.val_of_numeral(text, &literal.checked))
    }

    pub(super) fn val_of_numeral(&mut self, text: Span, numeral: &Numeral) -> Result<Number> {
        let (copy, codes) = (self.store.reserve(Numeral::work_space(text.length))?, self.store.codes);
        self.store.machine.memory.copy(text.address, copy, text.length.into());
        let [a, b, c, d, e] = numeral.hidden.to_bytes();
        let ending = [codes.number_marker, a, b, c, d, e, codes.newline];
        self.store.machine.memory.set_array(copy.wrapping_add(text.length), ending);
        self.store.test_room(numeral.room, 0)?;
        self.store.spend(numeral.cost);
        self.store.test_room(0, self.store.column.pick(depth::VAL_TEXT))?;
        self.check_alarm().and(Ok(numeral.value))
    }
}

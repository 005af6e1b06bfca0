//! Values as memory holds them: strings, which are spans of RAM, and the five bytes on the calculator stack.

use std::cmp::Ordering;

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::number::{Number, Relation};
use sinclair_language::report::Report;

use super::room::MAKE_ROOM_DEPTH;
use super::{Events, Store};
use crate::cost::{self, Calculator};
use crate::stop::Result;

const STACKED: u16 = NUMBER_LENGTH as u16;

/// A string: bytes in emulated RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub address: u16,
    pub length: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(Number),
    String(Span),
}

impl Value {
    /// Gives it as five bytes on the calculator stack.
    pub fn stacked(self) -> Number {
        match self {
            Self::Number(number) => number,
            Self::String(span) => span.stacked(0),
        }
    }
}

impl Span {
    pub fn stacked(self, first_byte: u8) -> Number {
        let ([a, b], [c, d]) = (self.address.to_le_bytes(), self.length.to_le_bytes());
        Number::from_bytes([first_byte, a, b, c, d])
    }

    pub fn unstacked(five_bytes: Number) -> Self {
        let [_, a, b, c, d] = five_bytes.to_bytes();
        Self { address: u16::from_le_bytes([a, b]), length: u16::from_le_bytes([c, d]) }
    }

    /// Gives `a$(first TO last)`, if that lies within. A range that runs backwards is empty, even if it is out of bounds.
    #[inline(always)]
    pub fn slice(self, first: u16, last: u16) -> Option<Self> {
        let address = self.address.wrapping_add(first).wrapping_sub(1);
        match last.checked_sub(first) {
            None => Some(Self { address, length: 0 }),
            Some(_) if first == 0 || last > self.length => None,
            Some(difference) => Some(Self { address, length: difference + 1 }),
        }
    }

    /// Gives `a$ AND n`.
    pub fn only_if(self, condition: Number) -> Self {
        if condition.is_zero() { Self { length: 0, ..self } } else { self }
    }
}

impl Store {
    /// Puts a value on the calculator stack.
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.test_room(NUMBER_LENGTH, MAKE_ROOM_DEPTH)?;
        let top = self.get(self.map.stkend);
        self.set_number(top, value.stacked());
        self.set(self.map.stkend, top.wrapping_add(STACKED));
        self.events.raise(Events::WORK_SPACE_USED);
        Ok(())
    }

    /// Takes the five bytes on top of the calculator stack, whatever they stand for.
    pub fn pop(&mut self) -> Number {
        let top = self.get(self.map.stkend).wrapping_sub(STACKED);
        self.set(self.map.stkend, top);
        self.number_at(top)
    }

    /// Rounds a number, which has to be from 0 to 65535.
    #[inline(always)]
    #[expect(clippy::wrong_self_convention, reason = "rounding takes emulated time")]
    pub fn to_word(&mut self, number: Number) -> Result<u16> {
        Ok(self.rounded(number).ok_or(Report::IntegerOutOfRange)?)
    }

    /// Rounds a number, which has to be from 0 to 255.
    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "rounding takes emulated time")]
    pub fn to_byte(&mut self, number: Number) -> Result<u8> {
        u8::try_from(self.to_word(number)?).map_err(|_| Report::IntegerOutOfRange.into())
    }

    #[inline]
    pub fn text(&self, span: Span) -> &[u8] {
        self.machine.memory.slice(span.address, usize::from(span.length))
    }

    /// Gives CHR$.
    #[inline(always)]
    pub fn character(&mut self, code: u8) -> Result<Span> {
        let address = self.reserve(1)?;
        self.set_byte(address, code);
        Ok(Span { address, length: 1 })
    }

    #[inline(always)]
    pub fn join(&mut self, left: Span, right: Span) -> Result<Span> {
        let length = usize::from(left.length) + usize::from(right.length);
        let address = self.reserve(length)?;
        self.machine.memory.copy(left.address, address, usize::from(left.length));
        self.machine.memory.copy(right.address, address.wrapping_add(left.length), usize::from(right.length));
        self.spend(cost::MOVING_BYTE * length as u32);
        Ok(Span { address, length: length as u16 })
    }

    #[inline]
    pub fn relate_strings(&mut self, relation: Relation, left: Span, right: Span) -> bool {
        let (order, cost) = self.compare_strings(left, right);
        self.spend(cost);
        relation.accepts(order)
    }

    /// Gives the order of two strings, and the time that finding it takes.
    #[inline]
    pub fn compare_strings(&self, left: Span, right: Span) -> (Ordering, u32) {
        let (left, right) = (self.text(left), self.text(right));
        let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
        (left.get(shared).cmp(&right.get(shared)), cost::COMPARING_BYTE * shared as u32)
    }

    /// Gives CODE.
    #[inline]
    pub fn first_code(&self, span: Span) -> u16 {
        self.text(span).first().map_or(0, |&code| code.into())
    }
}

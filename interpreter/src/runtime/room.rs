//! Moving memory: the make-room and reclaim pair, the room check, the work space and the calculator stack.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::text::NUMBER_LENGTH;

use super::headroom::AMPLE;
use super::{Core, Result, Span, Value, cost};

pub(crate) const END_OF_VARIABLES: u8 = 0x80;
const MOST_POINTERS: usize = 16;
const STACKED: u16 = NUMBER_LENGTH as u16;

/// What the ROM's routines for making room, and for taking work space, have on the Z80's stack at the check.
pub(super) const MAKE_ROOM_DEPTH: u16 = 6;
const RESERVE_DEPTH: u16 = 12;

impl Core {
    /// Report 4 unless `length` more bytes fit. The ROM measures up to SP, so `depth` is how far below its level
    /// between statements the ROM's stack would be.
    #[inline]
    pub fn test_room(&mut self, length: usize, depth: u16) -> Result<()> {
        let limit = match self.layout.stack_top {
            Some(_) => self.word(self.layout.ramtop),
            None => self.stack.saturating_sub(depth),
        };
        let needed = usize::from(self.word(self.layout.stkend)) + length + usize::from(self.layout.spare);
        let needed = needed + usize::from(self.nesting);
        if needed + AMPLE < usize::from(limit) {
            return Ok(());
        }
        self.note_tight_memory();
        if needed < usize::from(limit) { Ok(()) } else { Err(Report::OutOfMemory.into()) }
    }

    /// Does `work` as if the ROM had `depth` more bytes on the Z80's stack.
    pub fn deeper<T>(&mut self, depth: u16, work: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting = self.nesting.wrapping_add(depth);
        let result = work(self);
        self.nesting = self.nesting.wrapping_sub(depth);
        result
    }

    /// Opens `length` bytes at `at`, before the byte that is there. Pointers to `at` itself stay.
    pub fn make_room(&mut self, at: u16, length: usize) -> Result<()> {
        self.test_room(length, MAKE_ROOM_DEPTH)?;
        self.open(at, length as u16);
        Ok(())
    }

    /// `make_room`, when the check has been made.
    pub fn open(&mut self, at: u16, length: u16) {
        self.shift(at, at, at.wrapping_add(length));
    }

    /// Closes up `length` bytes at `at`.
    pub fn reclaim(&mut self, at: u16, length: usize) {
        let end = at.wrapping_add(length as u16);
        self.variables.remove(at..end, cost::PASSING_VARIABLE);
        self.shift(at, end, at);
    }

    /// Moves all from `from` to STKEND so that it starts at `to`, and with it the pointers beyond `fixed`.
    pub(super) fn shift(&mut self, fixed: u16, from: u16, to: u16) {
        let distance = to.wrapping_sub(from);
        if fixed < self.word(self.layout.program_end) {
            self.forget_program();
        }
        let length = self.word(self.layout.stkend).checked_sub(from).map_or(0, |length| usize::from(length) + 1);
        self.machine.memory.copy(from, to, length);
        self.spend(self.costs.moving + cost::MOVING_BYTE * length as u32);
        // A fixed number of words, of which the last few are left alone, is one that the host can do all at once.
        let count = (self.layout.stkend - self.layout.first_pointer) / 2 + 1;
        if let Some(words) = self
            .machine
            .memory
            .slice_mut(self.layout.first_pointer, 2 * MOST_POINTERS)
            .as_chunks_mut()
            .0
            .first_chunk_mut::<MOST_POINTERS>()
        {
            for (position, word) in (0..).zip(words) {
                let address = u16::from_le_bytes(*word);
                *word = address
                    .wrapping_add(if (address > fixed) & (position < count) { distance } else { 0 })
                    .to_le_bytes();
            }
        }
        self.variables.shift(from, distance);
    }

    /// Takes `length` bytes of work space, which last until the statement ends, and gives their address.
    #[inline]
    pub fn reserve(&mut self, length: usize) -> Result<u16> {
        self.test_room(length, RESERVE_DEPTH)?;
        let (bottom, top) = (self.word(self.layout.stkbot), self.word(self.layout.stkend));
        let moved = bottom.wrapping_add(length as u16);
        if top > bottom {
            self.machine.memory.copy(bottom, moved, usize::from(top - bottom));
        }
        self.set_word(self.layout.stkbot, moved);
        self.set_word(self.layout.stkend, top.wrapping_add(length as u16));
        self.untidy = true;
        Ok(bottom)
    }

    /// A string in the work space.
    #[inline]
    pub fn temporary(&mut self, bytes: &[u8]) -> Result<Span> {
        let address = self.reserve(bytes.len())?;
        self.machine.memory.store(address, bytes);
        Ok(Span { address, length: bytes.len() as u16 })
    }

    /// Empties the calculator stack too.
    #[inline]
    pub fn clear_work_space(&mut self) {
        let start = self.word(self.layout.worksp);
        self.set_word(self.layout.stkbot, start);
        self.set_word(self.layout.stkend, start);
    }

    pub fn clear_variables(&mut self) {
        let start = self.word(self.layout.vars);
        self.reclaim(start, usize::from(self.word(self.layout.e_line).saturating_sub(start).saturating_sub(1)));
        self.set(start, END_OF_VARIABLES);
    }

    /// Puts a value on the calculator stack.
    pub fn push(&mut self, value: Value) -> Result<()> {
        self.test_room(NUMBER_LENGTH, MAKE_ROOM_DEPTH)?;
        let top = self.word(self.layout.stkend);
        self.set_number(top, value.stacked());
        self.set_word(self.layout.stkend, top.wrapping_add(STACKED));
        self.untidy = true;
        Ok(())
    }

    /// The five bytes on top of the calculator stack, whatever they stand for.
    pub fn pop(&mut self) -> Number {
        let top = self.word(self.layout.stkend).wrapping_sub(STACKED);
        self.set_word(self.layout.stkend, top);
        self.number_at(top)
    }
}

impl Value {
    /// As five bytes on the calculator stack.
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
}

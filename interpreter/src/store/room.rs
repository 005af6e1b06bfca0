//! Moving memory: the make-room and reclaim pair, the room check and the work space.

use sinclair_language::layout::variable;
use sinclair_language::report::Report;

use super::{Events, Span, Store};
use crate::cost;
use crate::depth::Depth;
use crate::stop::Result;

/// With more than this free, no ordinary statement can run out.
pub(crate) const AMPLE: usize = 256;
const MOST_POINTERS: usize = 16;

/// The ROM's routines for making room, and for taking work space, have at least this on the Z80's stack at the check.
pub(super) const MAKE_ROOM_DEPTH: u16 = 6;
const RESERVE_DEPTH: u16 = 2;
/// Endless recursion crashes a TS2068, whose stack has no room check. Here it ends at this depth, in report 4.
const TS2068_DEEPEST: u16 = 0x4000;

impl Store {
    /// Gives report 4 unless `length` more bytes fit. The ROM measures up to SP, so `depth` is how far below its level
    /// between statements the ROM's stack would be.
    #[inline]
    pub fn test_room(&mut self, length: usize, depth: u16) -> Result<()> {
        if self.has_ample_room(length, depth) {
            return Ok(());
        }
        if !self.is_metered {
            self.events.raise(Events::MEMORY_TIGHT);
        }
        if self.has_room(length, depth) { Ok(()) } else { Err(Report::OutOfMemory.into()) }
    }

    /// Says whether so many bytes would leave memory far from full.
    #[inline(always)]
    pub fn has_ample_room(&self, length: usize, depth: u16) -> bool {
        self.has_room(length + AMPLE, depth)
    }

    #[inline(always)]
    fn has_room(&self, length: usize, depth: u16) -> bool {
        let limit = match self.map.stack_top {
            Some(_) if self.nesting < TS2068_DEEPEST => self.get(self.map.ramtop),
            Some(_) => 0,
            None => self.stack.saturating_sub(depth).saturating_sub(self.nesting),
        };
        usize::from(self.get(self.map.stkend)) + length + usize::from(self.map.spare) < usize::from(limit)
    }

    /// Gives report 4 unless the ROM's two stacks can grow to `peak`.
    #[inline]
    pub fn test_peak(&mut self, peak: Depth) -> Result<()> {
        self.test_growth(0, peak)
    }

    /// Gives report 4 unless `length` more bytes fit while the two stacks hold `stacked`.
    #[inline]
    pub fn test_growth(&mut self, length: usize, stacked: Depth) -> Result<()> {
        self.test_room(length + usize::from(self.column.pick(stacked)), 0)
    }

    /// Notices if memory is nearly full, though nothing has asked for any.
    pub fn note_room(&mut self) {
        let _ = self.test_room(0, 0);
    }

    /// Opens `length` bytes at `at`, before the byte that is there. Pointers to `at` itself stay.
    pub fn make_room(&mut self, at: u16, length: usize) -> Result<()> {
        self.test_room(length, MAKE_ROOM_DEPTH)?;
        self.open(at, length as u16);
        Ok(())
    }

    /// Makes room when the check has already been made.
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
        if fixed < self.get(self.map.program_end) {
            self.invalidate_program();
        }
        let length = self.get(self.map.stkend).checked_sub(from).map_or(0, |length| usize::from(length) + 1);
        self.machine.memory.copy(from, to, length);
        self.spend(self.costs.moving + cost::MOVING_BYTE * length as u32);
        // A fixed number of words, of which the last few are left alone, is one that the host can do all at once.
        let count = (self.map.stkend.0 - self.map.first_pointer.0) / 2 + 1;
        if let Some(words) = self
            .machine
            .memory
            .slice_mut(self.map.first_pointer.0, 2 * MOST_POINTERS)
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
    #[inline(always)]
    pub fn reserve(&mut self, length: usize) -> Result<u16> {
        self.test_room(length, RESERVE_DEPTH)?;
        let (bottom, top) = (self.get(self.map.stkbot), self.get(self.map.stkend));
        let moved = bottom.wrapping_add(length as u16);
        if top > bottom {
            self.machine.memory.copy(bottom, moved, usize::from(top - bottom));
        }
        self.set(self.map.stkbot, moved);
        self.set(self.map.stkend, top.wrapping_add(length as u16));
        self.events.raise(Events::WORK_SPACE_USED);
        Ok(bottom)
    }

    /// Copies a string to the work space.
    #[inline]
    pub fn temporary(&mut self, bytes: &[u8]) -> Result<Span> {
        let address = self.reserve(bytes.len())?;
        self.machine.memory.store(address, bytes);
        Ok(Span { address, length: bytes.len() as u16 })
    }

    /// Empties the work space as a statement ends, if it was used.
    #[inline(always)]
    pub fn release_work_space(&mut self) {
        if self.events.has(Events::WORK_SPACE_USED) {
            self.events.clear(Events::WORK_SPACE_USED);
            self.clear_work_space();
        }
    }

    /// Empties the calculator stack too.
    #[inline]
    pub fn clear_work_space(&mut self) {
        let start = self.get(self.map.worksp);
        self.set(self.map.stkbot, start);
        self.set(self.map.stkend, start);
    }

    pub fn clear_variables(&mut self) {
        let start = self.get(self.map.vars);
        self.reclaim(start, usize::from(self.get(self.map.e_line).saturating_sub(start).saturating_sub(1)));
        self.set_byte(start, variable::END);
    }
}

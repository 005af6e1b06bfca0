//! The places that loops and subroutines go back to. Each is a line and, on the Spectrum, a statement. The ZX81 keeps one
//! more than the line's number.
//!
//! The family is a parameter here, so that a caller who knows it pays for no test.

use sinclair_language::layout::variable::{LIMIT, LOOP_LINE, STEP, return_length, return_line_excess};
use sinclair_language::number::Number;
use sinclair_machine::Family;

use super::Store;

/// The entry that ends the GO SUB stack has this high byte.
pub(crate) const END_OF_GO_SUBS: u8 = 0x3E;
/// This is how far the TS2068's stack may go below MSTBOT.
const TS2068_STACK: u16 = 240;

impl Store {
    /// Stores at `address` the place after the statement at `(line, statement)`.
    #[inline(always)]
    fn store_return(&mut self, family: Family, address: u16, (line, statement): (u16, u8)) {
        self.set_word(address, line.wrapping_add(return_line_excess(family)));
        match family {
            Family::Zx81 => {}
            Family::Spectrum => self.set_byte(address.wrapping_add(2), statement.wrapping_add(1)),
        }
    }

    /// Gives the line and the statement to jump to.
    #[inline(always)]
    pub fn stored_return(&self, family: Family, address: u16) -> (u16, u8) {
        match family {
            Family::Zx81 => (self.word(address), 0),
            Family::Spectrum => (self.word(address), self.byte(address.wrapping_add(2))),
        }
    }

    /// Gives the loop variable at `address` its limit, its step, and the place after its FOR.
    #[inline(always)]
    pub fn set_loop(&mut self, family: Family, address: u16, [limit, step]: [Number; 2], position: (u16, u8)) {
        self.set_field(address, LIMIT, limit);
        self.set_field(address, STEP, step);
        self.store_return(family, address.wrapping_add(LOOP_LINE), position);
    }

    /// Puts the place after a GO SUB on the stack.
    #[inline(always)]
    pub fn push_return(&mut self, family: Family, position: (u16, u8)) {
        self.move_error_address(self.stack.wrapping_sub(return_length(family)));
        self.store_return(family, self.stack.wrapping_add(2), position);
    }

    /// Gives the address of the top entry on the GO SUB stack, if there is any.
    #[inline(always)]
    pub fn latest_return(&self) -> Option<u16> {
        Some(self.stack.wrapping_add(2)).filter(|entry| self.byte(entry.wrapping_add(1)) != END_OF_GO_SUBS)
    }

    #[inline(always)]
    pub fn drop_return(&mut self, family: Family) {
        self.move_error_address(self.stack.wrapping_add(return_length(family)));
    }

    /// Takes every return address off the GO SUB stack. Says whether there was any.
    pub fn forget_go_subs(&mut self) -> bool {
        let (bottom, length) = (self.stack, return_length(self.family));
        let mut entries = self.bytes_from(bottom.wrapping_add(2)).chunks_exact(length.into());
        let count = entries.position(|entry| entry[1] == END_OF_GO_SUBS).unwrap_or(0) as u16;
        self.move_error_address(bottom.wrapping_add(count * length));
        count > 0
    }

    /// The error address stays on top of the stack, so an entry goes in beneath it.
    #[inline(always)]
    fn move_error_address(&mut self, to: u16) {
        let error_address = self.word(self.stack);
        self.stack = to;
        self.set_word(to, error_address);
        self.set(self.map.err_sp, to);
    }

    /// Says whether the TS2068's stack would overflow with `more` bytes on it. On the others it shares the free memory.
    #[inline(always)]
    pub fn overflows_own_stack(&self, more: u16) -> Option<bool> {
        let top = self.get(self.map.stack_top?);
        Some(top.wrapping_sub(TS2068_STACK) >= self.stack.wrapping_sub(more + 2))
    }

    /// Says whether a GO SUB would leave memory far from full.
    #[inline(always)]
    pub fn has_room_for_go_sub(&self) -> bool {
        const LONGEST_ENTRY: u16 = return_length(Family::Spectrum);
        match self.overflows_own_stack(LONGEST_ENTRY) {
            Some(overflows) => !overflows,
            None => self.has_ample_room(self.map.go_sub_room + usize::from(LONGEST_ENTRY), 0),
        }
    }
}

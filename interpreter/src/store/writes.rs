//! Noticing the writes that POKE, machine code and the host make, and dropping what depended on those bytes.

use super::Store;

/// What has happened in the store that the walker must see to when the statement ends.
///
/// They are the bits of one byte, so that an ordinary statement needs only one test.
#[derive(Clone, Copy, Default)]
pub(crate) struct Events(u8);

impl Events {
    /// The work space or the calculator stack has to be emptied.
    pub const WORK_SPACE_USED: Self = Self(1);
    /// The program, or a system variable that steers it, has changed. So RAM says where to go next, not the tree.
    pub const REDIRECTED: Self = Self(2);
    /// Memory is so nearly full that the short cuts must be given up before the next statement.
    pub const MEMORY_TIGHT: Self = Self(4);
    /// Either of the last two has happened.
    pub const UNUSUAL: Self = Self(Self::REDIRECTED.0 | Self::MEMORY_TIGHT.0);

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn has(self, event: Self) -> bool {
        self.0 & event.0 != 0
    }

    #[inline(always)]
    pub fn raise(&mut self, event: Self) {
        self.0 |= event.0;
    }

    #[inline(always)]
    pub fn clear(&mut self, event: Self) {
        self.0 &= !event.0;
    }
}

impl Store {
    /// Makes the end of this statement read from RAM where to go next.
    pub fn redirect(&mut self) {
        self.events.raise(Events::REDIRECTED);
        self.events.raise(Events::WORK_SPACE_USED);
    }

    #[inline]
    pub fn is_redirected(&self) -> bool {
        self.events.has(Events::REDIRECTED)
    }

    /// Drops every cache, after a change to memory that they may depend on.
    pub fn invalidate_caches(&mut self) {
        self.invalidate_program();
        self.variables.clear();
    }

    /// Says whether `note_writes` would do nothing about a write to `address`.
    #[inline(always)]
    pub fn is_unwatched(&self, address: u16) -> bool {
        !self.map.is_system_variable(address) && !self.is_in_variables(address) && !self.is_in_program(address)
    }

    #[inline(always)]
    fn is_in_variables(&self, address: u16) -> bool {
        (self.get(self.map.vars)..self.get(self.map.e_line)).contains(&address)
    }

    #[inline(always)]
    fn is_in_program(&self, address: u16) -> bool {
        (self.program_start()..=self.get(self.map.program_end)).contains(&address)
    }

    /// Drops what depends on the bytes that POKE, machine code or the host have written.
    pub fn note_writes(&mut self) {
        while let Some(address) = self.machine.memory.take_written() {
            if self.map.is_system_variable(address) {
                if self.map.places_memory(address) {
                    self.invalidate_caches();
                } else if self.map.steers_program(address) {
                    self.redirect();
                }
            } else if self.is_in_variables(address) {
                self.variables.clear();
            } else if self.is_in_program(address) {
                self.note_program_write(address);
            }
        }
    }
}

//! Reading and writing system variables. Each knows its size, so `store.get(DF_SZ)` is a byte.

use sinclair_language::layout::{Byte, Flag, Word};
use sinclair_machine::Memory;

use super::Store;

/// A byte, word or flag among the system variables.
pub(crate) trait Typed: Copy {
    type Value;
    fn read(self, memory: &Memory) -> Self::Value;
    fn write(self, memory: &mut Memory, value: Self::Value);
}

impl Typed for Byte {
    type Value = u8;

    #[inline(always)]
    fn read(self, memory: &Memory) -> u8 {
        self.get(memory)
    }

    #[inline(always)]
    fn write(self, memory: &mut Memory, value: u8) {
        self.set(memory, value);
    }
}

impl Typed for Word {
    type Value = u16;

    #[inline(always)]
    fn read(self, memory: &Memory) -> u16 {
        self.get(memory)
    }

    #[inline(always)]
    fn write(self, memory: &mut Memory, value: u16) {
        self.set(memory, value);
    }
}

impl Typed for Flag {
    type Value = bool;

    #[inline(always)]
    fn read(self, memory: &Memory) -> bool {
        self.get(memory)
    }

    #[inline(always)]
    fn write(self, memory: &mut Memory, value: bool) {
        self.set(memory, value);
    }
}

impl Store {
    #[inline(always)]
    pub fn get<V: Typed>(&self, variable: V) -> V::Value {
        variable.read(&self.machine.memory)
    }

    #[inline(always)]
    pub fn set<V: Typed>(&mut self, variable: V, value: V::Value) {
        variable.write(&mut self.machine.memory, value);
    }

    /// Changes just the bits of `mask`.
    #[inline(always)]
    pub fn set_bits(&mut self, variable: Byte, mask: u8, value: u8) {
        variable.set_bits(&mut self.machine.memory, mask, value);
    }
}

//! The instructions after CB: shifts, BIT, RES and SET.

use super::alu::{C, COPIED, H, logical};
use super::{AT_HL, Bus, Index, Z80};
use crate::Cpu;

impl<B: Bus> Z80<'_, B> {
    #[inline(always)]
    pub(super) fn bits(&mut self) {
        let opcode = self.opcode();
        self.cpu.flags_just_set = false;
        let z = opcode & 7;
        if z == AT_HL {
            self.bits_in_memory(opcode, self.cpu.hl);
        } else {
            let value = self.cpu.register(z, Index::Hl);
            if let Some(result) = self.cpu.work_on_bits(opcode, value, value) {
                self.cpu.set_register(z, Index::Hl, result);
            }
        }
    }

    /// The displacement comes before the opcode, and the result also goes to any register that the opcode names.
    #[inline(always)]
    pub(super) fn indexed_bits(&mut self, index: Index) {
        let (address, opcode) = (self.address(index, 0), self.byte());
        self.idle(2);
        if let Some(result) = self.bits_in_memory(opcode, address)
            && opcode & 7 != AT_HL
        {
            self.cpu.set_register(opcode & 7, Index::Hl, result);
        }
    }

    #[inline(always)]
    fn bits_in_memory(&mut self, opcode: u8, address: u16) -> Option<u8> {
        let value = self.read(address);
        self.idle(1);
        let result = self.cpu.work_on_bits(opcode, value, (self.cpu.memptr >> 8) as u8)?;
        self.write(address, result);
        Some(result)
    }
}

impl Cpu {
    /// Gives the new value, unless the instruction is BIT. That takes its copied flags from `shown`.
    #[inline(always)]
    fn work_on_bits(&mut self, opcode: u8, value: u8, shown: u8) -> Option<u8> {
        let y = opcode >> 3 & 7;
        match opcode {
            0x00..0x40 => Some(self.shift(y, value)),
            0x40..0x80 => {
                self.conclude(logical(value & 1 << y) & !COPIED | shown & COPIED | H | self.f() & C);
                None
            }
            0x80..0xC0 => Some(value & !(1 << y)),
            0xC0.. => Some(value | 1 << y),
        }
    }
}

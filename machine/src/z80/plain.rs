//! The instructions with no prefix, and the same with IX or IY in HL's place.

use std::mem::{swap, take};

use super::alu::{P, S, Z};
use super::{AT_HL, Bus, Index, Z80};

impl<B: Bus> Z80<'_, B> {
    #[inline(always)]
    pub(super) fn plain(&mut self, opcode: u8, index: Index) {
        let (y, z, pair) = (opcode >> 3 & 7, opcode & 7, opcode >> 4 & 3);
        let flags_were_set = take(&mut self.cpu.flags_just_set);
        match opcode {
            0x00 => {}
            0x08 => swap(&mut self.cpu.af, &mut self.cpu.af_alt),
            0x10 => {
                self.idle(1);
                self.cpu.bc = self.cpu.bc.wrapping_sub(0x100);
                self.branch(self.cpu.b() != 0);
            }
            0x18 => self.branch(true),
            0x20 | 0x28 | 0x30 | 0x38 => self.branch(self.cpu.meets(y - 4)),
            0x01 | 0x11 | 0x21 | 0x31 => *self.cpu.pair(pair, index) = self.word(),
            0x09 | 0x19 | 0x29 | 0x39 => {
                self.idle(7);
                let (a, b, kept) = (*self.cpu.index(index), *self.cpu.pair(pair, index), self.cpu.f() & (S | Z | P));
                *self.cpu.index(index) = self.cpu.long_sum(a, b, 0, false);
                self.cpu.conclude(self.cpu.f() & !(S | Z | P) | kept);
            }
            0x02 | 0x12 | 0x32 => {
                let address = if opcode == 0x32 { self.word() } else { *self.cpu.pair(pair, index) };
                self.write(address, self.cpu.a());
                self.cpu.memptr = u16::from_be_bytes([self.cpu.a(), address.wrapping_add(1) as u8]);
            }
            0x0A | 0x1A | 0x3A => {
                let address = if opcode == 0x3A { self.word() } else { *self.cpu.pair(pair, index) };
                let value = self.read(address);
                self.cpu.set_a(value);
                self.cpu.memptr = address.wrapping_add(1);
            }
            0x22 => {
                let value = *self.cpu.index(index);
                self.store_word(value);
            }
            0x2A => *self.cpu.index(index) = self.load_word(),
            0x03 | 0x13 | 0x23 | 0x33 | 0x0B | 0x1B | 0x2B | 0x3B => {
                self.idle(2);
                let pair = self.cpu.pair(pair, index);
                *pair = pair.wrapping_add_signed(if opcode & 8 == 0 { 1 } else { -1 });
            }
            0x04 | 0x0C | 0x14 | 0x1C | 0x24 | 0x2C | 0x34 | 0x3C => {
                self.modify(y, index, |cpu, value| cpu.count(value, false))
            }
            0x05 | 0x0D | 0x15 | 0x1D | 0x25 | 0x2D | 0x35 | 0x3D => {
                self.modify(y, index, |cpu, value| cpu.count(value, true))
            }
            0x06 | 0x0E | 0x16 | 0x1E | 0x26 | 0x2E | 0x3E => {
                let value = self.byte();
                self.cpu.set_register(y, index, value);
            }
            0x36 => {
                // The displacement is added while the value is read.
                let (address, value) = (self.address(index, 0), self.byte());
                self.idle(if index == Index::Hl { 0 } else { 2 });
                self.write(address, value);
            }
            0x07 | 0x0F | 0x17 | 0x1F | 0x27 | 0x2F | 0x37 | 0x3F => self.cpu.adjust(y, flags_were_set),
            0x76 => self.cpu.halted = true,
            0x70..=0x77 => {
                let (address, value) = (self.address(index, 5), self.cpu.register(z, Index::Hl));
                self.write(address, value);
            }
            0x40..=0x7F => {
                let value = self.operand(z, index);
                self.cpu.set_register(y, if z == AT_HL { Index::Hl } else { index }, value);
            }
            0x80..=0xBF => {
                let value = self.operand(z, index);
                self.cpu.accumulate(y, value);
            }
            0xC6 | 0xCE | 0xD6 | 0xDE | 0xE6 | 0xEE | 0xF6 | 0xFE => {
                let value = self.byte();
                self.cpu.accumulate(y, value);
            }
            0xC0 | 0xC8 | 0xD0 | 0xD8 | 0xE0 | 0xE8 | 0xF0 | 0xF8 => {
                self.idle(1);
                if self.cpu.meets(y) {
                    self.ret();
                }
            }
            0xC9 => self.ret(),
            0xC2 | 0xC3 | 0xCA | 0xD2 | 0xDA | 0xE2 | 0xEA | 0xF2 | 0xFA => {
                self.cpu.memptr = self.word();
                if opcode == 0xC3 || self.cpu.meets(y) {
                    self.pc = self.cpu.memptr;
                }
            }
            0xC4 | 0xCC | 0xCD | 0xD4 | 0xDC | 0xE4 | 0xEC | 0xF4 | 0xFC => {
                self.cpu.memptr = self.word();
                if opcode == 0xCD || self.cpu.meets(y) {
                    self.call(self.cpu.memptr);
                }
            }
            0xC7 | 0xCF | 0xD7 | 0xDF | 0xE7 | 0xEF | 0xF7 | 0xFF => self.call(u16::from(y) * 8),
            0xC1 | 0xD1 | 0xE1 | 0xF1 => *self.cpu.stacked_pair(pair, index) = self.pop(),
            0xC5 | 0xD5 | 0xE5 | 0xF5 => {
                let value = *self.cpu.stacked_pair(pair, index);
                self.push(value);
            }
            0xD3 => {
                let (low, a) = (self.byte(), self.cpu.a());
                self.output(u16::from_be_bytes([a, low]), a);
                self.cpu.memptr = u16::from_be_bytes([a, low.wrapping_add(1)]);
            }
            0xDB => {
                let port = u16::from_be_bytes([self.cpu.a(), self.byte()]);
                let value = self.input(port);
                self.cpu.set_a(value);
                self.cpu.memptr = port.wrapping_add(1);
            }
            0xD9 => {
                swap(&mut self.cpu.bc, &mut self.cpu.bc_alt);
                swap(&mut self.cpu.de, &mut self.cpu.de_alt);
                swap(&mut self.cpu.hl, &mut self.cpu.hl_alt);
            }
            0xE3 => {
                let mut value = self.pop();
                self.cpu.memptr = value;
                swap(self.cpu.index(index), &mut value);
                self.push(value);
                self.idle(2);
            }
            0xE9 => self.pc = *self.cpu.index(index),
            0xEB => swap(&mut self.cpu.de, &mut self.cpu.hl),
            0xF9 => {
                self.idle(2);
                self.cpu.sp = *self.cpu.index(index);
            }
            0xF3 => (self.cpu.iff1, self.cpu.iff2) = (false, false),
            0xFB => (self.cpu.iff1, self.cpu.iff2, self.cpu.defers_interrupt) = (true, true, true),
            0xCB => self.indexed_bits(index),
            // A prefix never gets here.
            0xDD | 0xED | 0xFD => {}
        }
    }

    /// Does JR or DJNZ.
    #[inline(always)]
    fn branch(&mut self, is_taken: bool) {
        let displacement = self.byte().cast_signed();
        if is_taken {
            self.idle(5);
            self.jump(self.pc.wrapping_add_signed(displacement.into()));
        }
    }

    #[inline(always)]
    fn call(&mut self, address: u16) {
        self.push(self.pc);
        self.jump(address);
    }
}

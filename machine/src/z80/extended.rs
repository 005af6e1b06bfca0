//! The instructions after ED. An opcode that has no meaning here does nothing.

use super::alu::{C, COPIED, H, N, P, S, Z, logical, parity, signed, when};
use super::{AT_HL, Bus, Index, Z80};

/// These are two of the operations on A, by their numbers in an opcode.
const SUB: u8 = 2;
const CP: u8 = 7;

impl<B: Bus> Z80<'_, B> {
    #[inline(always)]
    pub(super) fn extended(&mut self) {
        let opcode = self.opcode();
        self.cpu.flags_just_set = false;
        let (y, pair, carry) = (opcode >> 3 & 7, opcode >> 4 & 3, self.cpu.f() & C);
        match (opcode >> 6, opcode & 7) {
            (1, 0) => {
                let value = self.input(self.cpu.bc);
                self.cpu.memptr = self.cpu.bc.wrapping_add(1);
                self.cpu.conclude(logical(value) | carry);
                if y != AT_HL {
                    self.cpu.set_register(y, Index::Hl, value);
                }
            }
            (1, 1) => {
                let value = if y == AT_HL { 0 } else { self.cpu.register(y, Index::Hl) };
                self.output(self.cpu.bc, value);
                self.cpu.memptr = self.cpu.bc.wrapping_add(1);
            }
            (1, 2) => {
                self.idle(7);
                let other = *self.cpu.pair(pair, Index::Hl);
                self.cpu.hl = self.cpu.long_sum(self.cpu.hl, other, carry, y.is_multiple_of(2));
            }
            (1, 3) if y.is_multiple_of(2) => {
                let value = *self.cpu.pair(pair, Index::Hl);
                self.store_word(value);
            }
            (1, 3) => *self.cpu.pair(pair, Index::Hl) = self.load_word(),
            (1, 4) => {
                let value = self.cpu.a();
                self.cpu.set_a(0);
                self.cpu.accumulate(SUB, value);
            }
            (1, 5) => {
                self.cpu.iff1 = self.cpu.iff2;
                self.ret();
            }
            (1, 6) => self.cpu.im = (y % 4).saturating_sub(1),
            (1, 7) if y < 4 => self.move_i_or_r(y),
            (1, 7) if y < 6 => self.rotate_digits(y == 5),
            (2, kind @ 0..4) if y >= 4 => self.block(kind, if y.is_multiple_of(2) { 1 } else { -1 }, y >= 6),
            _ => {}
        }
    }

    #[inline(always)]
    fn move_i_or_r(&mut self, y: u8) {
        self.idle(1);
        match y {
            0 => self.cpu.i = self.cpu.a(),
            1 => self.cpu.r = self.cpu.a(),
            _ => {
                self.cpu.set_a(if y == 2 { self.cpu.i } else { self.cpu.r });
                self.cpu.conclude(signed(self.cpu.a()) | when(self.cpu.iff2, P) | self.cpu.f() & C);
            }
        }
    }

    /// Does RLD or RRD.
    #[inline(always)]
    fn rotate_digits(&mut self, is_left: bool) {
        let (a, value) = (self.cpu.a(), self.read(self.cpu.hl));
        let (result, digit) =
            if is_left { (value << 4 | a & 0x0F, value >> 4) } else { (a << 4 | value >> 4, value & 0x0F) };
        self.idle(4);
        self.write(self.cpu.hl, result);
        self.cpu.memptr = self.cpu.hl.wrapping_add(1);
        self.cpu.set_a(a & 0xF0 | digit);
        self.cpu.conclude(logical(self.cpu.a()) | self.cpu.f() & C);
    }

    /// Does LDI, CPI, INI or OUTI, or one of their relations. One that repeats is fetched again each time.
    #[inline(always)]
    fn block(&mut self, kind: u8, step: i16, repeats: bool) {
        let address = self.cpu.hl;
        self.cpu.hl = address.wrapping_add_signed(step);
        let goes_on = match kind {
            0 => self.copy(address, step),
            1 => self.search(address, step),
            _ => return self.transfer(kind == 2, address, step, repeats),
        };
        if repeats && goes_on {
            self.repeat();
            self.cpu.memptr = self.pc.wrapping_add(1);
        }
    }

    /// Going back leaves the copied flags as PC's high byte has them.
    #[inline(always)]
    fn repeat(&mut self) {
        self.idle(5);
        self.pc = self.pc.wrapping_sub(2);
        self.cpu.conclude(self.cpu.f() & !COPIED | (self.pc >> 8) as u8 & COPIED);
    }

    #[inline(always)]
    fn copy(&mut self, address: u16, step: i16) -> bool {
        let value = self.read(address);
        self.write(self.cpu.de, value);
        self.idle(2);
        self.cpu.de = self.cpu.de.wrapping_add_signed(step);
        self.count_down(self.cpu.f() & (S | Z | C), value.wrapping_add(self.cpu.a()))
    }

    #[inline(always)]
    fn search(&mut self, address: u16, step: i16) -> bool {
        let (value, carry) = (self.read(address), self.cpu.f() & C);
        self.idle(5);
        self.cpu.memptr = self.cpu.memptr.wrapping_add_signed(step);
        self.cpu.accumulate(CP, value);
        let flags = self.cpu.f() & (S | Z | H | N) | carry;
        let shown = self.cpu.a().wrapping_sub(value).wrapping_sub((flags & H != 0).into());
        self.count_down(flags, shown) && flags & Z == 0
    }

    /// Takes one from BC, and says whether any is left. The copied flags are bits 3 and 1 of `shown`.
    #[inline(always)]
    fn count_down(&mut self, flags: u8, shown: u8) -> bool {
        self.cpu.bc = self.cpu.bc.wrapping_sub(1);
        self.cpu.conclude(flags | when(self.cpu.bc != 0, P) | shown & 0x08 | shown << 4 & 0x20);
        self.cpu.bc != 0
    }

    #[inline(always)]
    fn transfer(&mut self, is_input: bool, address: u16, step: i16, repeats: bool) {
        self.idle(1);
        let before = self.cpu.bc;
        self.cpu.bc = before.wrapping_sub(0x100);
        self.cpu.memptr = if is_input { before } else { self.cpu.bc }.wrapping_add_signed(step);
        let (value, added) = if is_input {
            let value = self.input(before);
            self.write(address, value);
            (value, self.cpu.memptr as u8)
        } else {
            let value = self.read(address);
            self.output(self.cpu.bc, value);
            (value, self.cpu.l())
        };
        let (b, (sum, carries)) = (self.cpu.b(), value.overflowing_add(added));
        self.cpu.conclude(signed(b) | when(value & S != 0, N) | when(carries, H | C) | parity(sum & 7 ^ b));
        if repeats && b != 0 {
            self.repeat();
            // The ALU goes on to count B up or down by the carry, which shows in two flags.
            let counted = if value & S == 0 { b.wrapping_add(carries.into()) } else { b.wrapping_sub(carries.into()) };
            self.cpu.conclude((self.cpu.f() & !H | (b ^ counted) & H) ^ parity(counted & 7) ^ P);
        }
    }
}

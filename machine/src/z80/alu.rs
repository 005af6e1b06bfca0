//! Arithmetic and its flags. Bits 3 and 5 of F have no names, and as a rule copy those of the result.

use crate::Cpu;

pub(super) const C: u8 = Cpu::CARRY;
pub(super) const N: u8 = Cpu::SUBTRACT;
pub(super) const P: u8 = Cpu::PARITY;
pub(super) const H: u8 = Cpu::HALF_CARRY;
pub(super) const Z: u8 = Cpu::ZERO;
pub(super) const S: u8 = Cpu::SIGN;
pub(super) const COPIED: u8 = 0x28;

#[inline(always)]
pub(super) fn when(holds: bool, flag: u8) -> u8 {
    if holds { flag } else { 0 }
}

/// Gives the sign, zero and copied flags for a result.
#[inline(always)]
pub(super) fn signed(value: u8) -> u8 {
    value & (S | COPIED) | when(value == 0, Z)
}

#[inline(always)]
pub(super) fn parity(value: u8) -> u8 {
    when(value.count_ones().is_multiple_of(2), P)
}

#[inline(always)]
pub(super) fn logical(value: u8) -> u8 {
    signed(value) | parity(value)
}

/// Gives a sum or a difference, and its flags.
#[inline(always)]
fn sum(a: u8, b: u8, carry: u8, subtracts: bool) -> (u8, u8) {
    let (added, carried) = if subtracts { (!b, carry ^ 1) } else { (b, carry) };
    let [result, high] = (u16::from(a) + u16::from(added) + u16::from(carried)).to_le_bytes();
    let overflow = ((a ^ result) & (added ^ result)) >> 5 & P;
    (result, signed(result) | (a ^ b ^ result) & H | overflow | high ^ when(subtracts, N | C))
}

impl Cpu {
    /// Sets F as the result of an operation, which POP AF is not.
    #[inline(always)]
    pub(super) fn conclude(&mut self, flags: u8) {
        self.set_f(flags);
        self.flags_just_set = true;
    }

    /// Does ADD, ADC, SUB, SBC, AND, XOR, OR or CP.
    #[inline(always)]
    pub(super) fn accumulate(&mut self, operation: u8, value: u8) {
        let (a, carry) = (self.a(), self.f() & operation & C);
        let (result, flags) = match operation {
            0 | 1 => sum(a, value, carry, false),
            2 | 3 => sum(a, value, carry, true),
            4 => (a & value, logical(a & value) | H),
            5 => (a ^ value, logical(a ^ value)),
            6 => (a | value, logical(a | value)),
            _ => (a, sum(a, value, 0, true).1 & !COPIED | value & COPIED),
        };
        self.set_a(result);
        self.conclude(flags);
    }

    /// Does INC or DEC.
    #[inline(always)]
    pub(super) fn count(&mut self, value: u8, is_down: bool) -> u8 {
        let (result, flags) = sum(value, 1, 0, is_down);
        self.conclude(flags & !C | self.f() & C);
        result
    }

    /// Does ADC HL or SBC HL, a byte at a time. ADD HL does the same but for three flags.
    #[inline(always)]
    pub(super) fn long_sum(&mut self, a: u16, b: u16, carry: u8, subtracts: bool) -> u16 {
        let (low, flags) = sum(a as u8, b as u8, carry, subtracts);
        let (high, flags) = sum((a >> 8) as u8, (b >> 8) as u8, flags & C, subtracts);
        self.memptr = a.wrapping_add(1);
        self.conclude(flags & !when(low != 0, Z));
        u16::from_le_bytes([low, high])
    }

    /// Does RLC, RRC, RL, RR, SLA, SRA, the undocumented SLL, or SRL.
    #[inline(always)]
    pub(super) fn shift(&mut self, operation: u8, value: u8) -> u8 {
        let is_left = operation.is_multiple_of(2);
        let (top, bottom) = (value >> 7, value & 1);
        let incoming = [top, bottom, self.f() & C, self.f() & C, 0, top, 1, 0][usize::from(operation % 8)];
        let (result, carry) = if is_left { (value << 1 | incoming, top) } else { (value >> 1 | incoming << 7, bottom) };
        self.conclude(logical(result) | carry);
        result
    }

    /// Does RLCA, RRCA, RLA, RRA, DAA, CPL, SCF or CCF.
    #[inline(always)]
    pub(super) fn adjust(&mut self, operation: u8, flags_were_set: bool) {
        let (a, f) = (self.a(), self.f());
        let kept = f & (S | Z | P);
        // SCF and CCF also keep the copied flags, unless the instruction before has just set them.
        let copied = (a | when(!flags_were_set, f)) & COPIED;
        let (result, flags) = match operation {
            0..4 => (self.shift(operation, a), kept | self.f() & (COPIED | C)),
            4 => {
                let carries = f & C != 0 || a > 0x99;
                let (result, flags) =
                    sum(a, when(carries, 0x60) | when(f & H != 0 || a & 0x0F > 9, 0x06), 0, f & N != 0);
                (result, logical(result) | flags & (H | N) | when(carries, C))
            }
            5 => (!a, kept | f & C | !a & COPIED | H | N),
            6 => (a, kept | copied | C),
            _ => (a, kept | copied | if f & C == 0 { C } else { H }),
        };
        self.set_a(result);
        self.conclude(flags);
    }
}

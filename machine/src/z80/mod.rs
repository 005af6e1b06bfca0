//! The Z80's instructions, with their undocumented flags. This knows nothing of the computer around it.
//!
//! Each cycle goes to the bus in the processor's own order, since the Spectrum's ULA delays a cycle by when it falls.
//! The `rustzx-z80` crate does the same at about half the speed, and is what the tests compare with.
//!
//! The usual fields of an opcode are `y`, in bits 3 to 5, and `z`, in bits 0 to 2.

mod alu;
mod bits;
mod extended;
mod plain;
#[cfg(test)]
mod tests;

use crate::Cpu;

/// In an opcode's field for a register, this stands for the byte at HL.
const AT_HL: u8 = 6;

/// These cycles take so many T-states.
const FETCH: u64 = 4;
const MEMORY: u64 = 3;
const PORT: u64 = 4;

/// What the Z80 is wired to.
pub(crate) trait Bus {
    /// Gives the T-states by which a memory cycle that is due at `time` has to wait.
    fn delay(&mut self, address: u16, time: u64) -> u64;
    fn fetch(&mut self, address: u16) -> u8;
    fn read(&mut self, address: u16) -> u8;
    /// These three are told when their cycles end.
    fn write(&mut self, address: u16, value: u8, time: u64);
    fn input(&mut self, port: u16, time: u64) -> u8;
    fn output(&mut self, port: u16, value: u8, time: u64);
}

/// The register that an instruction has in HL's place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Index {
    Hl,
    Ix,
    Iy,
}

/// A processor at work. PC and the time change at every cycle, so they are kept where the host can have them in
/// registers, and the `Cpu`'s own PC is left to the caller.
pub(crate) struct Z80<'a, B> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut B,
    pub pc: u16,
    pub time: u64,
}

/// This does the rest of an instruction, and gives PC and the time after it.
type Instruction<B> = fn(&mut Cpu, &mut B, u16, u64) -> (u16, u64);

/// Makes a function for each opcode, in which the compiler has already taken that opcode's fields apart.
macro_rules! by_opcode {
    ($($digit:literal)*) => { by_opcode!(rows [$($digit)*] $($digit)*) };
    (rows $lows:tt $($high:literal)*) => { [$(by_opcode!(row $high $lows)),*] };
    (row $high:literal [$($low:literal)*]) => {
        [$(|cpu, bus, pc, time| {
            let mut z80 = Z80::<B> { cpu, bus, pc, time };
            z80.unprefixed($high << 4 | $low);
            (z80.pc, z80.time)
        }),*]
    };
}

impl<B: Bus> Z80<'_, B> {
    const UNPREFIXED: [[Instruction<B>; 16]; 16] = by_opcode!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

    /// Executes one instruction, or a prefix that is followed by another.
    #[inline(always)]
    pub fn step(&mut self) {
        let opcode = self.opcode();
        self.cpu.defers_interrupt = false;
        let instruction = Self::UNPREFIXED.as_flattened()[usize::from(opcode)];
        (self.pc, self.time) = instruction(self.cpu, self.bus, self.pc, self.time);
    }

    #[inline(always)]
    fn unprefixed(&mut self, opcode: u8) {
        match opcode {
            0xCB => self.bits(),
            0xDD => self.indexed(Index::Ix),
            0xED => self.extended(),
            0xFD => self.indexed(Index::Iy),
            _ => self.plain(opcode, Index::Hl),
        }
    }

    /// Does what follows DD or FD, unless that is another prefix.
    #[inline(always)]
    fn indexed(&mut self, index: Index) {
        if matches!(self.bus.fetch(self.pc), 0xDD | 0xED | 0xFD) {
            (self.cpu.defers_interrupt, self.cpu.flags_just_set) = (true, false);
        } else {
            let opcode = self.opcode();
            self.plain(opcode, index);
        }
    }

    #[inline(always)]
    fn idle(&mut self, t_states: u64) {
        self.time += t_states;
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.time += self.bus.delay(address, self.time) + MEMORY;
        self.bus.read(address)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.time += self.bus.delay(address, self.time) + MEMORY;
        self.bus.write(address, value, self.time);
    }

    #[inline(always)]
    fn input(&mut self, port: u16) -> u8 {
        self.time += PORT;
        self.bus.input(port, self.time)
    }

    #[inline(always)]
    fn output(&mut self, port: u16, value: u8) {
        self.time += PORT;
        self.bus.output(port, value, self.time);
    }

    #[inline(always)]
    fn advance(&mut self) -> u16 {
        let address = self.pc;
        self.pc = address.wrapping_add(1);
        address
    }

    #[inline(always)]
    fn opcode(&mut self) -> u8 {
        self.cpu.refresh(1);
        let address = self.advance();
        self.time += self.bus.delay(address, self.time) + FETCH;
        self.bus.fetch(address)
    }

    #[inline(always)]
    fn byte(&mut self) -> u8 {
        let address = self.advance();
        self.read(address)
    }

    #[inline(always)]
    fn word(&mut self) -> u16 {
        u16::from_le_bytes([self.byte(), self.byte()])
    }

    #[inline(always)]
    fn read_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    /// Gives the word at the address that follows the opcode.
    #[inline(always)]
    fn load_word(&mut self) -> u16 {
        let address = self.word();
        self.cpu.memptr = address.wrapping_add(1);
        self.read_word(address)
    }

    #[inline(always)]
    fn store_word(&mut self, value: u16) {
        let (address, [low, high]) = (self.word(), value.to_le_bytes());
        self.cpu.memptr = address.wrapping_add(1);
        self.write(address, low);
        self.write(self.cpu.memptr, high);
    }

    #[inline(always)]
    fn push(&mut self, value: u16) {
        self.idle(1);
        for byte in value.to_be_bytes() {
            self.cpu.sp = self.cpu.sp.wrapping_sub(1);
            self.write(self.cpu.sp, byte);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> u16 {
        let address = self.cpu.sp;
        self.cpu.sp = address.wrapping_add(2);
        self.read_word(address)
    }

    #[inline(always)]
    fn jump(&mut self, address: u16) {
        (self.pc, self.cpu.memptr) = (address, address);
    }

    #[inline(always)]
    fn ret(&mut self) {
        let address = self.pop();
        self.jump(address);
    }

    /// Gives HL, or reads a displacement and gives IX or IY with that added, which takes `t_states`.
    #[inline(always)]
    fn address(&mut self, index: Index, t_states: u64) -> u16 {
        if index == Index::Hl {
            return self.cpu.hl;
        }
        let displacement = self.byte().cast_signed();
        self.idle(t_states);
        self.cpu.memptr = self.cpu.index(index).wrapping_add_signed(displacement.into());
        self.cpu.memptr
    }

    /// Gives a register, or the byte in memory that takes its place.
    #[inline(always)]
    fn operand(&mut self, field: u8, index: Index) -> u8 {
        if field != AT_HL {
            return self.cpu.register(field, index);
        }
        let address = self.address(index, 5);
        self.read(address)
    }

    /// Changes a register, or the byte in memory that takes its place.
    #[inline(always)]
    fn modify(&mut self, field: u8, index: Index, change: impl Fn(&mut Cpu, u8) -> u8) {
        if field == AT_HL {
            let address = self.address(index, 5);
            let value = self.read(address);
            self.idle(1);
            let value = change(self.cpu, value);
            self.write(address, value);
        } else {
            let value = self.cpu.register(field, index);
            let value = change(self.cpu, value);
            self.cpu.set_register(field, index, value);
        }
    }
}

/// These find registers by the numbers that opcodes have for them.
impl Cpu {
    #[inline(always)]
    fn index(&mut self, index: Index) -> &mut u16 {
        match index {
            Index::Hl => &mut self.hl,
            Index::Ix => &mut self.ix,
            Index::Iy => &mut self.iy,
        }
    }

    /// Gives BC, DE, HL or SP.
    #[inline(always)]
    fn pair(&mut self, number: u8, index: Index) -> &mut u16 {
        if number == 3 { &mut self.sp } else { self.stacked_pair(number, index) }
    }

    /// Gives BC, DE, HL or AF.
    #[inline(always)]
    fn stacked_pair(&mut self, number: u8, index: Index) -> &mut u16 {
        match number {
            0 => &mut self.bc,
            1 => &mut self.de,
            2 => self.index(index),
            _ => &mut self.af,
        }
    }

    /// Gives B, C, D, E, H, L or A.
    #[inline(always)]
    fn register(&mut self, field: u8, index: Index) -> u8 {
        let [high, low] = self.stacked_pair(field / 2, index).to_be_bytes();
        if matches!(field, 1 | 3 | 5) { low } else { high }
    }

    #[inline(always)]
    fn set_register(&mut self, field: u8, index: Index, value: u8) {
        let pair = self.stacked_pair(field / 2, index);
        let [high, low] = pair.to_be_bytes();
        *pair = u16::from_be_bytes(if matches!(field, 1 | 3 | 5) { [high, value] } else { [value, low] });
    }

    /// Says whether NZ, Z, NC, C, PO, PE, P or M holds.
    #[inline(always)]
    fn meets(&self, condition: u8) -> bool {
        self.flag([Self::ZERO, Self::CARRY, Self::PARITY, Self::SIGN][usize::from(condition / 2 % 4)])
            == (condition % 2 == 1)
    }
}

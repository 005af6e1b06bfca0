//! Running machine code, until it needs the firmware or the clock's alarm rings.
//!
//! The Spectrum's ULA holds INT low for the first 32 T-states of each frame, and delays the Z80's memory cycles in
//! 16384-32767, and in the 128's odd banks, while it draws. Delays to other cycles are left out. A ZX81's interrupts
//! only make the picture, which the clock's stretch accounts for, so none is raised.

use std::num::NonZeroU32;

use rustzx_z80::Z80Bus;

use crate::memory::TOP_BANK;
use crate::{Cpu, Family, Machine};

const INTERRUPT_LENGTH: u64 = 32;
const IM_1_HANDLER: u16 = 0x0038;
const IDLE_BUS: u8 = 0xFF;
const NOP: u8 = 0x00;
const EI: u8 = 0xFB;
const CONTENDED: u16 = 0x4000;
/// Only an opcode fetch (M1) takes this long.
const FETCH_LENGTH: usize = 4;
const PORT_CYCLE_LENGTH: u32 = 4;

/// Why machine code has stopped running. It goes on from `cpu.pc` when run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The next instruction is at this address in the ROM. `cpu.pc` may be a ZX81's echo of it.
    Rom(u16),
    /// The next instruction is at this address in the TS2068's extension ROM, or the Spectrum 128's editor ROM.
    ExtensionRom(u16),
    /// The clock's alarm is ringing.
    Alarm,
    /// The next instruction reads the light pen, and `LightPen::announce_reads` is on.
    PenRead,
}

impl Machine {
    /// Runs from PC. A frame interrupt is taken only if its moment falls while code is running.
    pub fn run_code(&mut self) -> Pause {
        loop {
            let next_event = self.watch_interrupt_line();
            if self.clock.is_ringing() {
                return Pause::Alarm;
            }
            let until = next_event.min(self.clock.alarm());
            if self.cpu.halted {
                self.idle(until);
            } else if let Some(pause) = self.trap_at(self.cpu.pc) {
                return pause;
            } else if self.reads_watched_pen(self.cpu.pc, self.cpu.bc) && self.announce_pen_read() {
                return Pause::PenRead;
            } else {
                self.execute(until);
            }
        }
    }

    /// Executes the one instruction at PC, trapped or not.
    pub fn step(&mut self) {
        self.execute(0);
    }

    /// Takes an interrupt now, if they are enabled: PC is pushed, and set to the handler.
    pub fn interrupt(&mut self) -> bool {
        if !self.cpu.iff1 || self.timex.inhibits_interrupts() {
            return false;
        }
        (self.cpu.iff1, self.cpu.iff2, self.cpu.halted) = (false, false, false);
        self.cpu.refresh(1);
        self.push(self.cpu.pc);
        let (handler, t_states) = match self.cpu.im {
            2 => (self.peek_word(u16::from_be_bytes([self.cpu.i, IDLE_BUS])), 19),
            _ => (IM_1_HANDLER, 13),
        };
        self.cpu.pc = handler;
        self.clock.work(t_states);
        true
    }

    /// Puts a word on the Z80's stack.
    pub fn push(&mut self, value: u16) {
        for byte in value.to_be_bytes() {
            self.cpu.sp = self.cpu.sp.wrapping_sub(1);
            self.poke(self.cpu.sp, byte);
        }
    }

    /// Takes a word off the Z80's stack.
    pub fn pop(&mut self) -> u16 {
        let value = self.peek_word(self.cpu.sp);
        self.cpu.sp = self.cpu.sp.wrapping_add(2);
        value
    }

    /// Pops PC. Like `push` and `pop`, it takes no time.
    pub fn ret(&mut self) {
        self.cpu.pc = self.pop();
    }

    /// Reads a word as the Z80 would, the low byte first.
    pub fn peek_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Takes the frame interrupt if it is due, and says when to look again.
    fn watch_interrupt_line(&mut self) -> u64 {
        if self.model.family() == Family::Zx81 {
            return u64::MAX;
        }
        let now = self.clock.now();
        let phase = now % self.model.frame_length();
        let pending = phase < INTERRUPT_LENGTH && (self.cpu.defers_interrupt || !self.interrupt());
        if pending { now + 1 } else { now - phase + self.model.frame_length() }
    }

    fn idle(&mut self, until: u64) {
        if self.model.family() == Family::Zx81 {
            // The next NMI ends a HALT. With the generator off a real machine would hang.
            self.clock.work(self.model.line_length() / 2);
            self.cpu.halted = false;
        } else {
            let fetches = until.saturating_sub(self.clock.now()).div_ceil(4).max(1);
            self.clock.wait(fetches * 4);
            self.cpu.refresh(fetches as u8);
        }
    }

    /// Executes one instruction, and more until the time `until` or something that `run_code` must see to.
    fn execute(&mut self, until: u64) {
        let alarm = self.clock.alarm();
        self.clock.set_alarm(until);
        let (mut core, has_pen) = (self.cpu.to_core(), self.light_pen.is_some());
        let mut bus = Bus::new(self);
        loop {
            bus.opcodes = 0;
            core.emulate(&mut bus);
            let (pc, machine) = (core.regs.get_pc(), &*bus.machine);
            if machine.clock.is_ringing()
                || !bus.is_plain(pc) && machine.trap_at(pc).is_some()
                || has_pen && machine.reads_watched_pen(pc, core.regs.get_bc())
            {
                break;
            }
        }
        let opcodes = bus.opcodes;
        self.clock.set_alarm(alarm);
        self.cpu = Cpu::from_core(core);
        self.cpu.defers_interrupt = matches!(opcodes.to_be_bytes(), [0x00 | 0xDD | 0xFD, EI]);
        if is_prefix_after_prefix(opcodes) {
            self.cpu.pc = self.cpu.pc.wrapping_sub(1);
            self.cpu.refresh(u8::MAX);
            self.cpu.defers_interrupt = true;
        }
    }
}

#[inline]
fn is_prefix_after_prefix(opcodes: u16) -> bool {
    matches!(opcodes.to_be_bytes(), [0xDD | 0xFD, 0xDD | 0xED | 0xFD])
}

/// The machine as the Z80 core sees it.
struct Bus<'a> {
    machine: &'a mut Machine,
    /// When the ULA starts on this frame's first line of pixels. Never, on a ZX81.
    picture_start: Option<u64>,
    picture_length: u64,
    line_length: NonZeroU32,
    /// An address is contended if these of its lines make `CONTENDED`.
    contention_mask: u16,
    /// A bit for each 8K that is just RAM: no echo, no paging and no contention. It spares most cycles those checks.
    plain: u8,
    /// The last two opcode bytes of the current instruction.
    opcodes: u16,
}

impl<'a> Bus<'a> {
    fn new(machine: &'a mut Machine) -> Self {
        let (now, model) = (machine.clock.now(), machine.model);
        let picture_start = model.first_contended().map(|offset| now - now % model.frame_length() + offset);
        let plain = match model.family() {
            Family::Zx81 if machine.memory.decode(0x7FFF) == 0x7FFF => 0x0C,
            Family::Zx81 => 0,
            Family::Spectrum => 0xF0 & !machine.timex.bank_select,
        };
        let line_length = NonZeroU32::new(model.line_length()).expect("a line takes time");
        let (picture_length, contention_mask) = (192 * u64::from(line_length.get()), TOP_BANK);
        let mut bus = Self { machine, picture_start, picture_length, line_length, contention_mask, plain, opcodes: 0 };
        bus.follow_paging();
        bus
    }

    #[inline]
    fn follow_paging(&mut self) {
        if let Some(paging) = self.machine.paging() {
            let is_contended = paging.bank() % 2 == 1;
            self.contention_mask = if is_contended { CONTENDED } else { TOP_BANK };
            self.plain = if is_contended || self.machine.memory.decode(TOP_BANK) != TOP_BANK { 0x30 } else { 0xF0 };
        }
    }

    #[inline(always)]
    fn is_plain(&self, address: u16) -> bool {
        self.plain >> (address >> 13) & 1 != 0
    }

    fn contend(&mut self, picture_start: u64) {
        let time = self.machine.clock.now().wrapping_sub(picture_start);
        if time < self.picture_length
            && let along @ ..128 = time as u32 % self.line_length
        {
            self.machine.clock.work(6_u32.saturating_sub(along % 8));
        }
    }
}

impl Z80Bus for Bus<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16, t_states: usize) -> u8 {
        let is_plain = self.is_plain(address);
        let mut byte = if is_plain { self.machine.memory.byte(address) } else { self.machine.peek(address) };
        if t_states == FETCH_LENGTH {
            // Above 32K the ZX81's ULA takes a byte with bit 6 low for a character, and gives the Z80 a NOP.
            if !is_plain && self.picture_start.is_none() && address >= 0x8000 && byte & 0x40 == 0 {
                byte = NOP;
            }
            self.opcodes = self.opcodes << 8 | u16::from(byte);
            if is_prefix_after_prefix(self.opcodes) {
                // The core would keep the second where it can't be read back, so it is fetched again instead.
                self.machine.clock.set_alarm(0);
                return NOP;
            }
        }
        if is_plain {
            self.wait_internal(t_states)
        } else {
            self.wait_mreq(address, t_states)
        }
        byte
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, t_states: usize) {
        self.wait_mreq(address, t_states);
        self.machine.poke(address, value);
    }

    fn read_internal(&mut self, address: u16) -> u8 {
        self.machine.peek(address)
    }

    #[inline]
    fn write_internal(&mut self, address: u16, value: u8) {
        self.machine.poke(address, value);
    }

    #[inline(always)]
    fn wait_mreq(&mut self, address: u16, t_states: usize) {
        if address & self.contention_mask == CONTENDED
            && let Some(picture_start) = self.picture_start
        {
            self.contend(picture_start);
        }
        self.wait_internal(t_states);
    }

    #[inline]
    fn wait_no_mreq(&mut self, _: u16, t_states: usize) {
        self.wait_internal(t_states);
    }

    #[inline]
    fn wait_loop(&mut self, _: u16, t_states: usize) {
        self.wait_internal(t_states);
    }

    #[inline]
    fn wait_internal(&mut self, t_states: usize) {
        self.machine.clock.work(t_states as u32);
    }

    fn read_io(&mut self, port: u16) -> u8 {
        self.machine.clock.work(PORT_CYCLE_LENGTH);
        self.machine.input(port)
    }

    fn write_io(&mut self, port: u16, value: u8) {
        self.machine.clock.work(PORT_CYCLE_LENGTH);
        self.machine.output(port, value);
        self.plain &= !self.machine.timex.bank_select;
        self.follow_paging();
    }

    fn halt(&mut self, _: bool) {
        self.machine.clock.set_alarm(0);
    }

    fn read_interrupt(&mut self) -> u8 {
        IDLE_BUS
    }

    // Interrupts are taken between stretches of code, not by the core.
    #[inline]
    fn int_active(&self) -> bool {
        false
    }

    #[inline]
    fn nmi_active(&self) -> bool {
        false
    }

    fn reti(&mut self) {}

    #[inline]
    fn pc_callback(&mut self, _: u16) {}
}

//! Running machine code, until it needs the firmware or the clock's alarm rings.
//!
//! The Spectrum's ULA holds INT low for the first 32 T-states of each frame. A ZX81's interrupts only make the picture,
//! which the clock's stretch accounts for, so none is raised.

use crate::cycles::Cycles;
use crate::z80::Z80;
use crate::{Cpu, Family, Machine};

const INTERRUPT_LENGTH: u64 = 32;
const IM_1_HANDLER: u16 = 0x0038;
const IDLE_BUS: u8 = 0xFF;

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

/// This says whether code has to pause before its next instruction.
type Watch<'a> = &'a dyn Fn(&Machine, &Cpu) -> bool;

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
                let at_rom_or_pen = |machine: &Self, cpu: &Cpu| {
                    machine.trap_at(cpu.pc).is_some() || machine.reads_watched_pen(cpu.pc, cpu.bc)
                };
                self.execute(until, self.light_pen.is_some().then_some(&at_rom_or_pen));
            }
        }
    }

    /// Executes the one instruction at PC, trapped or not.
    pub fn step(&mut self) {
        self.execute(0, None);
    }

    /// Executes the user's ROM image from PC, with no interrupts. It stops on leaving the ROM, at a HALT, at the alarm or
    /// the end of the frame, and wherever `stops_at` says so of a place and SP.
    pub fn run_image(&mut self, stops_at: &dyn Fn(Pause, u16) -> bool) {
        let until = (self.clock.now() + 1).next_multiple_of(self.model.frame_length()).min(self.clock.alarm());
        self.execute(until, Some(&|machine, cpu| machine.trap_at(cpu.pc).is_none_or(|place| stops_at(place, cpu.sp))));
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

    /// Executes one instruction, and more until the time `until`, a HALT, or a pause. With no `watch`, that is at the ROM.
    fn execute(&mut self, until: u64, watch: Option<Watch>) {
        let (alarm, mut cpu) = (self.clock.alarm(), self.cpu.clone());
        self.clock.set_alarm(until);
        let (time, left) = (self.clock.work_done(), self.clock.work_until_alarm());
        self.clock.set_alarm(alarm);
        let mut z80 = Z80 { pc: cpu.pc, cpu: &mut cpu, bus: &mut Cycles::new(self), time };
        loop {
            z80.step();
            z80.cpu.pc = z80.pc;
            let pauses = match watch {
                Some(watch) => watch(z80.bus.machine, z80.cpu),
                None => !z80.bus.is_ram(z80.pc) && z80.bus.machine.trap_at(z80.pc).is_some(),
            };
            if pauses || z80.time >= time + left || z80.cpu.halted {
                break;
            }
        }
        z80.bus.catch_up(z80.time);
        self.cpu = cpu;
    }
}

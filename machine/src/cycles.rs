//! The machine as the Z80 sees it, one cycle at a time.
//!
//! While it draws a line of pixels, the Spectrum's ULA delays memory cycles in 16384-32767, and in the 128's odd banks.
//! Delays to other cycles are left out.

use crate::z80::Bus;
use crate::{Family, Machine};

const NOP: u8 = 0x00;
const PIXEL_LINES: u64 = 192;
/// The ULA reads the screen for this many T-states of each line.
const DRAWING: u64 = 128;

/// This lasts for one stretch of code, which never goes past the end of a Spectrum's frame. Its times are the clock's
/// count of work.
pub(crate) struct Cycles<'a> {
    pub machine: &'a mut Machine,
    /// For each 8K, these say whether it is RAM that has no echo and is not paged out, and whether it is contended.
    is_ram: [bool; 8],
    is_contended: [bool; 8],
    /// The ULA starts on the picture, and on the latest line that was looked at, at these times.
    picture_start: u64,
    line_start: u64,
    line_length: u64,
}

#[inline(always)]
fn page(address: u16) -> usize {
    usize::from(address >> 13)
}

impl<'a> Cycles<'a> {
    pub fn new(machine: &'a mut Machine) -> Self {
        let (clock, model) = (&machine.clock, machine.model);
        let frame_start = clock.work_done().wrapping_sub(clock.now() % model.frame_length());
        let picture_start = frame_start.wrapping_add(model.first_contended().unwrap_or(0));
        let (line_start, line_length) = (picture_start, model.line_length().into());
        let mut cycles =
            Self { machine, is_ram: [false; 8], is_contended: [false; 8], picture_start, line_start, line_length };
        cycles.follow_paging();
        cycles
    }

    fn follow_paging(&mut self) {
        let machine = &self.machine;
        self.is_ram = std::array::from_fn(|page| {
            let last = (page << 13 | 0x1FFF) as u16;
            machine.memory.decode(last) == last && machine.peek_ram(last).is_some()
        });
        let low = machine.model.first_contended().is_some();
        let top = machine.paging().is_some_and(|paging| paging.bank() % 2 == 1);
        self.is_contended = [false, false, low, low, false, false, top, top];
    }

    #[inline(always)]
    pub fn is_ram(&self, address: u16) -> bool {
        self.is_ram[page(address)]
    }

    /// Brings the clock up to date, which is needed only before a device can look at it.
    #[inline(always)]
    pub fn catch_up(&mut self, time: u64) {
        self.machine.clock.work_long(time - self.machine.clock.work_done());
    }

    /// Gives how far the ULA has got along a line other than the latest.
    #[cold]
    fn find_line(&mut self, time: u64) -> u64 {
        let along = time.wrapping_sub(self.picture_start) % self.line_length;
        self.line_start = time.wrapping_sub(along);
        along
    }

    #[cold]
    fn peek(&mut self, address: u16) -> u8 {
        self.machine.peek(address)
    }
}

impl Bus for Cycles<'_> {
    #[inline(always)]
    fn delay(&mut self, address: u16, time: u64) -> u64 {
        if !self.is_contended[page(address)] || time.wrapping_sub(self.picture_start) >= PIXEL_LINES * self.line_length
        {
            return 0;
        }
        let along = time.wrapping_sub(self.line_start);
        let along = if along < self.line_length { along } else { self.find_line(time) };
        if along < DRAWING { 6_u64.saturating_sub(along % 8) } else { 0 }
    }

    /// Above 32K the ZX81's ULA takes an opcode with bit 6 low for a character, and gives the Z80 a NOP.
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        match self.read(address) {
            byte if !self.is_ram(address)
                && self.machine.model.family() == Family::Zx81
                && address >= 0x8000
                && byte & 0x40 == 0 =>
            {
                NOP
            }
            byte => byte,
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        if self.is_ram(address) { self.machine.memory.byte(address) } else { self.peek(address) }
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8, time: u64) {
        self.catch_up(time);
        self.machine.poke(address, value);
    }

    fn input(&mut self, port: u16, time: u64) -> u8 {
        self.catch_up(time);
        self.machine.input(port)
    }

    fn output(&mut self, port: u16, value: u8, time: u64) {
        self.catch_up(time);
        self.machine.output(port, value);
        self.follow_paging();
    }
}

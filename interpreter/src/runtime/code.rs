//! Running machine code: the Z80 in RAM, and the table of entry points whenever it goes into the ROM.
//!
//! Code can call BASIC's routines, which can call code again, so these runs nest. Each ends when the Z80 returns to
//! the ROM address that its caller pushed.

use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Place;
use sinclair_machine::{Family, Pause};

use super::walk::with_stack;
use super::{Core, Result, Stop};
use crate::firmware::entries::{self, EXROM, Landmarks};
use crate::host::{End, Polled};

/// Runs within runs, beyond which the Z80's stack is taken to have overflowed.
const MOST_RUNS: u8 = 100;

#[derive(Default)]
pub(crate) struct Code {
    /// How many runs are in progress.
    runs: u8,
    /// The last frame whose interrupt has been seen to.
    pub(super) last_frame: u64,
    /// The statement in which a USR has moved CH_ADD.
    pub(super) has_read_on_in: Option<Place>,
    /// A header that has been saved, which is kept until its data comes, so that the two make one file.
    pub saved_header: Option<Vec<u8>>,
}

impl Core {
    pub fn is_running_code(&self) -> bool {
        self.code.runs > 0
    }

    pub(super) fn frame(&self) -> u64 {
        self.machine.clock.now() / self.model().frame_length()
    }

    /// Whether the ROM's own interrupt routine is running by itself, to count frames. A ZX81's always is.
    pub(super) fn rom_counts_frames(&self) -> bool {
        let cpu = &self.machine.cpu;
        self.model().family() == Family::Zx81 || cpu.im != 2 && (cpu.iff1 || !self.is_running_code())
    }

    /// When the next frame starts, if code is waiting for it: a ZX81's, which watches FRAMES, or an IM 2 handler.
    pub(super) fn frame_alarm(&self) -> u64 {
        let frame = match self.model().family() {
            Family::Zx81 if self.is_running_code() => self.frame(),
            Family::Spectrum if self.has_interrupt_handler() => self.code.last_frame,
            _ => return u64::MAX,
        };
        (frame + 1) * self.model().frame_length()
    }

    /// Whether BASIC is running, and a handler with it.
    pub(super) fn has_interrupt_handler(&self) -> bool {
        let cpu = &self.machine.cpu;
        cpu.im == 2 && cpu.iff1 && !self.is_running_code() && self.model().family() == Family::Spectrum
    }

    /// Runs from PC until it gets to `exit`.
    pub(super) fn run_code(&mut self, exit: Option<u16>) -> Result<()> {
        if self.code.runs == MOST_RUNS {
            return Err(Report::OutOfMemory.into());
        }
        if let Some(pen) = &mut self.machine.light_pen {
            pen.announce_reads = true;
        }
        self.catch_up();
        self.code.runs += 1;
        self.set_alarms();
        let result = with_stack(|| self.run_catching(exit));
        self.code.runs -= 1;
        self.code.last_frame = self.frame();
        self.set_alarms();
        result
    }

    /// A report goes to a handler that this code has set up. Any other is for the callers.
    fn run_catching(&mut self, exit: Option<u16>) -> Result<()> {
        let callers = exit.map(|_| self.word(self.layout.err_sp));
        loop {
            let result = self.run_to(exit);
            let slot = self.word(self.layout.err_sp);
            let is_caught = Some(slot) != callers && self.word(slot) != Landmarks::of(self.model()).report;
            match result {
                Err(Stop::Report(report)) if is_caught => self.unwind(report, slot),
                result => return result,
            }
        }
    }

    /// What RST 8 does: notes the report, and returns to the address at `slot`.
    pub fn unwind(&mut self, report: Report, slot: u16) {
        self.set(self.layout.err_nr, report.code().wrapping_sub(1));
        self.set_word(self.layout.stkend, self.word(self.layout.stkbot));
        self.spend(super::cost::REPORT);
        self.machine.cpu.sp = slot;
        self.machine.ret();
    }

    fn run_to(&mut self, exit: Option<u16>) -> Result<()> {
        let top = self.machine.cpu.sp;
        loop {
            let pause = self.machine.run_code();
            if self.model().family() == Family::Spectrum {
                // Those frames were counted if the code let their interrupts reach the ROM.
                self.attendance.frames_counted = self.frame();
            }
            self.note_writes();
            match pause {
                Pause::Alarm => self.attend()?,
                Pause::PenRead => self.poll(Polled::Pen),
                Pause::Rom(address) if Some(address) == exit => return Ok(()),
                Pause::Rom(address) => self.enter_rom(address, exit, top)?,
                Pause::ExtensionRom(address) => self.enter_rom(EXROM + address, exit, top)?,
            }
        }
    }

    fn enter_rom(&mut self, address: u16, exit: Option<u16>, top: u16) -> Result<()> {
        match entries::find(self.model(), address) {
            Some(entry) => entry.call(self)?,
            None if self.machine.has_byte_at_pc() => self.run_image(exit, top)?,
            None => return Err(End::Rom(address % EXROM).into()),
        }
        self.note_writes();
        self.catch_up();
        Ok(())
    }

    /// Runs the user's ROM image. Its routines rely on more of each other than the table promises, so it keeps control
    /// until it goes back to RAM or needs the world outside.
    fn run_image(&mut self, exit: Option<u16>, top: u16) -> Result<()> {
        loop {
            self.machine.step();
            self.attend()?;
            let address = match self.machine.trap_at(self.machine.cpu.pc) {
                Some(Pause::Rom(address)) => address,
                Some(Pause::ExtensionRom(address)) => EXROM + address,
                _ => return Ok(()),
            };
            // The image passes the exit in its own business too, with more on the stack.
            let has_returned = Some(address) == exit && self.machine.cpu.sp > top;
            if has_returned || self.machine.cpu.halted || entries::replaces_image(self.model(), address) {
                return Ok(());
            }
        }
    }
}

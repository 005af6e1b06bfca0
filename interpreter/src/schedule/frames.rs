//! Television frames. They are counted in batches, unless machine code is waiting for each one.

use sinclair_machine::{Family, Machine};

#[derive(Clone, Default)]
pub(crate) struct Frames {
    /// FRAMES has been brought up to date for this many.
    pub counted: u64,
    /// This is the last frame whose interrupt has been seen to.
    pub last_interrupt: u64,
    /// This many runs of machine code are in progress, one within another.
    pub code_depth: u8,
}

impl Frames {
    pub fn current(machine: &Machine) -> u64 {
        machine.clock.now() / machine.model().frame_length()
    }

    pub fn is_running_code(&self) -> bool {
        self.code_depth > 0
    }

    /// Gives the frames that the ROM would have counted since this was last asked.
    #[inline]
    pub fn take_elapsed(&mut self, machine: &Machine) -> Option<u64> {
        let frame = machine.model().frame_length();
        let elapsed = machine.clock.now() - self.counted * frame;
        if elapsed < frame {
            return None;
        }
        self.counted += elapsed / frame;
        self.rom_counts(machine).then_some(elapsed / frame)
    }

    /// Says whether the ROM's own interrupt routine is running by itself.
    pub fn rom_counts(&self, machine: &Machine) -> bool {
        match machine.model().family() {
            Family::Zx81 => true,
            Family::Spectrum => machine.cpu.im != 2 && (machine.cpu.iff1 || !self.is_running_code()),
        }
    }

    /// Says whether BASIC is running, and an IM 2 handler with it.
    pub fn has_interrupt_handler(&self, machine: &Machine) -> bool {
        match machine.model().family() {
            Family::Zx81 => false,
            Family::Spectrum => machine.cpu.im == 2 && machine.cpu.iff1 && !self.is_running_code(),
        }
    }

    /// Gives the start of the next frame if code awaits it: a ZX81's, which watches FRAMES, or an IM 2 handler.
    pub(super) fn alarm(&self, machine: &Machine) -> u64 {
        let frame = match machine.model().family() {
            Family::Zx81 => self.is_running_code().then(|| Self::current(machine)),
            Family::Spectrum => self.has_interrupt_handler(machine).then_some(self.last_interrupt),
        };
        frame.map_or(u64::MAX, |frame| (frame + 1) * machine.model().frame_length())
    }
}

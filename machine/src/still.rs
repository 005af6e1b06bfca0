//! What a test reads from the machine, to describe it at one moment.

use crate::timex::VideoMode;
use crate::{Clock, Family, Frame, Machine};

const BITMAP_LENGTH: usize = 0x1800;
const FLASH: u8 = 0x80;

impl Machine {
    /// Gives a Spectrum's dots, in the order that they lie in memory.
    pub fn bitmap(&self) -> &[u8] {
        &self.shown_screen()[..BITMAP_LENGTH]
    }

    /// Gives the colours of a Spectrum's 768 cells.
    pub fn attributes(&self) -> &[u8] {
        &self.shown_screen()[BITMAP_LENGTH..][..24 * 32]
    }

    /// Says whether the picture comes from anything but the usual display file and character set.
    pub fn has_special_display(&self) -> bool {
        match self.model.family() {
            Family::Zx81 => u16::from(self.cpu.i & 0xFE) << 8 != self.model.font_address(),
            Family::Spectrum => !matches!(self.timex.video_mode(), VideoMode::Normal),
        }
    }

    /// Gives [`Self::unblanked_frame`] with FLASH in its first phase, whatever the time is.
    pub fn still_frame(&self) -> Frame {
        let may_flash = self.has_special_display() || self.attributes().iter().any(|cell| cell & FLASH != 0);
        if self.model.family() == Family::Zx81 || !may_flash {
            return self.unblanked_frame();
        }
        let mut machine = Self { clock: Clock::new(), ..self.clone() };
        machine.settle_border();
        machine.frame()
    }

    /// Gives the sound chip's registers.
    pub fn sound_chip(&self) -> [u8; 16] {
        self.ay.registers
    }
}

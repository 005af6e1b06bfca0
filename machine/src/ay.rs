//! The registers of the AY-3-8912, and the TS2068's two joysticks on its I/O port. `sound.rs` makes its sound.

use crate::Joystick;

/// A Spectrum 128 selects a register, and reads it, at this port.
pub const AY_SELECT_128: u16 = 0xFFFD;
/// It writes to the register at this one.
pub const AY_DATA_128: u16 = 0xBFFD;
const IO_PORT: u8 = 14;
/// Each register has only these bits, and the others read as 0.
const WIDTHS: [u8; 16] = [8, 4, 8, 4, 8, 4, 5, 8, 5, 5, 5, 8, 8, 4, 8, 8];

#[derive(Clone, Debug, Default)]
pub(crate) struct Ay {
    selected: u8,
    pub(crate) registers: [u8; 16],
}

impl Ay {
    pub(crate) fn select(&mut self, register: u8) {
        self.selected = register & 15;
    }

    /// Returns the register that was written.
    pub(crate) fn write(&mut self, value: u8) -> u8 {
        let register = usize::from(self.selected);
        self.registers[register] = value & u8::MAX >> (8 - WIDTHS[register]);
        self.selected
    }

    /// A8 selects the first joystick and A9 the second. A closed switch reads low.
    pub(crate) fn read(&self, high_byte: u8, joysticks: [Joystick; 2]) -> u8 {
        if self.selected != IO_PORT {
            return self.registers[usize::from(self.selected)];
        }
        !(0..2).filter(|n| high_byte >> n & 1 != 0).fold(0, |closed, n| closed | joysticks[n].timex_bits())
    }
}

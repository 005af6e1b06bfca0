//! The registers of the TS2068's AY-3-8912, and the two joysticks on its I/O port. `sound.rs` makes its sound.

const IO_PORT: u8 = 14;

/// Which of a joystick's switches are closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Joystick {
    pub up: bool,
    pub down: bool,
    pub left: bool,
    pub right: bool,
    pub fire: bool,
}

impl Joystick {
    fn bits(self) -> u8 {
        [(self.up, 0), (self.down, 1), (self.left, 2), (self.right, 3), (self.fire, 7)]
            .iter()
            .fold(0, |bits, &(closed, bit)| bits | u8::from(closed) << bit)
    }
}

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
        self.registers[usize::from(self.selected)] = value;
        self.selected
    }

    /// A8 selects the first joystick and A9 the second. A closed switch reads low.
    pub(crate) fn read(&self, high_byte: u8, joysticks: [Joystick; 2]) -> u8 {
        if self.selected != IO_PORT {
            return self.registers[usize::from(self.selected)];
        }
        !(0..2).filter(|n| high_byte >> n & 1 != 0).fold(0, |closed, n| closed | joysticks[n].bits())
    }
}

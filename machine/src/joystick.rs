//! A joystick, and the two ways in which its switches reach a port.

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
    /// Gives the lines of the TS2068's sound chip that it pulls low.
    pub(crate) fn timex_bits(self) -> u8 {
        bits([(self.up, 0), (self.down, 1), (self.left, 2), (self.right, 3), (self.fire, 7)])
    }

    /// Gives what a Kempston interface reads, where a closed switch is high.
    pub(crate) fn kempston_bits(self) -> u8 {
        bits([(self.right, 0), (self.left, 1), (self.down, 2), (self.up, 3), (self.fire, 4)])
    }
}

fn bits(switches: [(bool, u8); 5]) -> u8 {
    switches.iter().fold(0, |bits, &(closed, bit)| bits | u8::from(closed) << bit)
}

//! An Aerco-style Centronics interface on the TS2068's port 127, with a printer that is always ready.
//!
//! A write sends a byte. A read gives the status, where bit 4 is BUSY.

use crate::Overflow;

/// An endless LPRINT must not fill the host's memory.
const CAPACITY: usize = 4 << 20;
const BUSY: u8 = 0x10;

/// The parallel printer port.
#[derive(Clone, Debug, Default)]
pub struct Centronics {
    bytes: Vec<u8>,
    /// This is what came after those.
    pub overflow: Overflow,
}

impl Centronics {
    /// Gives what has been sent, up to 4 MiB.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn status(&self) -> u8 {
        !BUSY
    }

    pub(crate) fn write(&mut self, byte: u8) {
        if self.bytes.len() < CAPACITY {
            self.bytes.push(byte);
        } else {
            self.overflow.add(&[byte]);
        }
    }
}

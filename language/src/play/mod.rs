//! The music of the Spectrum 128's PLAY: its strings, and the writes to the sound chip that they stand for.
//!
//! The ROM reads each string only as far as its next note, so a mistake stops a piece when it is reached. `voice` reads
//! one string in that way, and `sequencer` keeps the strings in time. Neither knows of a machine: a [`Stage`] holds the
//! text, and takes the writes and the waits.

mod pitch;
mod sequencer;
#[cfg(test)]
mod tests;
mod voice;

use std::ops::Range;

pub use self::sequencer::Piece;
use crate::report::Report;

/// PLAY takes this many strings. Those after the first three are for MIDI alone.
pub const MOST_VOICES: usize = 8;

/// Where a piece is played.
pub trait Stage {
    /// This ends a piece early.
    type Stop: From<Mistake>;

    /// Gives a byte of the memory that the strings lie in.
    fn byte(&self, address: u16) -> u8;

    /// Writes to a register of the sound chip.
    fn write(&mut self, register: u8, value: u8);

    /// Lets so many T-states pass.
    fn wait(&mut self, t_states: u64) -> Result<(), Self::Stop>;
}

/// Something in a string that the ROM gives a report for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The ROM gives this report.
    pub report: Report,
    /// The text at these addresses is at fault.
    pub place: Range<u16>,
    /// This says what would be right.
    pub rule: &'static str,
}

/// Finds the mistake, if any, that stops a string from being played to its end.
pub fn first_mistake(string: &[u8]) -> Option<Mistake> {
    // Four levels of brackets play a note 16 times. Whatever lasts much longer is repeating for ever.
    let mut rehearsal = Rehearsal { string, waits_left: 256 * (string.len() + 1) };
    let whole = 0..u16::try_from(string.len()).unwrap_or(u16::MAX);
    Piece::new([whole], 0).play(&mut rehearsal).err().flatten()
}

/// A silent stage, on which no time passes.
struct Rehearsal<'a> {
    string: &'a [u8],
    waits_left: usize,
}

impl Stage for Rehearsal<'_> {
    type Stop = Option<Mistake>;

    fn byte(&self, address: u16) -> u8 {
        self.string.get(usize::from(address)).copied().unwrap_or(b'"')
    }

    fn write(&mut self, _: u8, _: u8) {}

    fn wait(&mut self, _: u64) -> Result<(), Option<Mistake>> {
        self.waits_left = self.waits_left.checked_sub(1).ok_or(None)?;
        Ok(())
    }
}

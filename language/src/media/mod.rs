//! The forms in which programs survive: tape files, cassette recordings and snapshots.
//!
//! [`Format::of`] tells what a file is. Whatever holds a program is then read into a [`Tape`].

pub mod cassette;
mod format;
mod guess;
mod p;
mod plus3dos;
mod snapshot;
mod t81;
mod tap;
mod tape;
#[cfg(test)]
mod tests;
mod tzx;
mod zx80;

use std::fmt;
use std::time::Duration;

use sinclair_machine::Family;

use crate::listing::{self, Program};
pub use format::Format;
pub use snapshot::{Snapshot, SoundChip};
pub use tape::{Tape, TapeFile};

/// What a run starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// This is a program that is stored as if it had been typed.
    Listing(Program),
    /// This is a tape that is loaded with `LOAD ""`.
    Tape(Tape),
}

/// What is wrong with a tape file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", time.map_or_else(|| format!("offset {offset}"), |time| format!("at {}", Minutes(time))))]
#[non_exhaustive]
pub struct TapeError {
    /// This is the place in the file, in bytes. It is 0 in a recording.
    pub offset: usize,
    /// This is the place in a recording.
    pub time: Option<Duration>,
    /// This is what is wrong there.
    pub cause: String,
}

impl TapeError {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, time: None, cause: cause.into() }
    }

    /// Makes a fault at a place in a recording.
    #[doc(hidden)]
    pub fn timed(time: Duration, cause: impl Into<String>) -> Self {
        Self { offset: 0, time: Some(time), cause: cause.into() }
    }
}

/// Shows a place in a recording as minutes and seconds.
pub struct Minutes(pub Duration);

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{:02}", self.0.as_secs() / 60, self.0.as_secs() % 60))
    }
}

/// Gives the number in `length` bytes, lowest first.
fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..length)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    number(bytes, at, 2)
}

fn name_text(family: Family, codes: &[u8]) -> String {
    listing::characters(family, codes).trim_end().to_owned()
}

//! Sinclair BASIC as the ROMs ran it, without a ROM.

#![allow(dead_code)]

mod charset;
mod keyword;
mod listing;
mod media;
mod number;

pub use listing::{Line, Listing, Notation, Program, TextError, UnknownNotation};
pub use media::{Content, Tape, TapeError, TapeFile};

//! The codes that the firmware needs by name.

pub use sinclair_language::charset::INVERSE;

pub const SPACE: u8 = 0;
pub const QUOTE: u8 = 0x0B;
pub const DIGIT_0: u8 = 0x1C;
pub const NEWLINE: u8 = 0x76;
pub const CURSOR: u8 = 0x7F;

/// This is ERR_NR when all is well.
pub const NO_ERROR: u8 = 0xFF;

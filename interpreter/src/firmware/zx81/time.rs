//! The T-states that the ROM spends on the screen and printer, from its loops and from measured programs.

/// This is the time for putting one character in the display file.
pub const CHARACTER: u32 = 215;
/// This is the time for fetching it from a string.
pub const STRING_CHARACTER: u32 = 125;
pub const LISTED_CHARACTER: u32 = 260;
/// This is the time for finding a keyword's spelling, for each keyword before it.
pub const PASSED_KEYWORD: u32 = 105;
pub const LOCATING: u32 = 150;
/// A row is found by counting newlines back from the end of the display file.
pub const BYTE_BACK: u32 = 25;
pub const BYTE_ALONG: u32 = 21;
pub const CLEARED_CELL: u32 = 50;
pub const PRINTED_ROW: u32 = 1_200;

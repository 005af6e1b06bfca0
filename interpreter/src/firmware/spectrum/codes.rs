//! The control codes and marks of the character set.

pub(crate) const COMMA: u8 = 6;
pub(crate) const LEFT: u8 = 8;
pub(crate) const RIGHT: u8 = 9;
/// This is a keyword on the TS2068.
pub(crate) const DELETE: u8 = 12;
pub(crate) const ENTER: u8 = 13;
/// Stands before a number's five hidden bytes.
pub(crate) const NUMBER: u8 = 14;
pub(crate) const INK: u8 = 16;
pub(crate) const PAPER: u8 = 17;
pub(crate) const FLASH: u8 = 18;
pub(crate) const BRIGHT: u8 = 19;
pub(crate) const INVERSE: u8 = 20;
pub(crate) const OVER: u8 = 21;
pub(crate) const AT: u8 = 22;
pub(crate) const TAB: u8 = 23;
/// This is the first of the five characters that are keywords on the TS2068.
pub(crate) const ON_ERR: u8 = 123;
pub(crate) const STICK: u8 = 124;
pub(crate) const FREE: u8 = 126;
pub(crate) const RESET: u8 = 127;
/// SPECTRUM and PLAY, which are graphics on the other models.
pub(crate) const FIRST_TOKEN_OF_128: u8 = 163;
pub(crate) const FIRST_TOKEN: u8 = 165;
/// This is the last of the three functions that take no operand.
pub(crate) const PI: u8 = 167;
/// This is the first of the keywords that have a space before them.
pub(crate) const OR: u8 = 197;
pub(crate) const THEN: u8 = 203;
pub(crate) const STOP: u8 = 226;
/// Ends the channels, the variables and the edit line.
pub(crate) const END_MARK: u8 = 128;

//! The format of a stored line: its number with the high byte first, the length of the rest with the low byte first,
//! and then its text, which ends in a newline.

use super::Peek;

/// A line's number and length take this many bytes.
pub const HEADER: u16 = 4;
/// A line's length lies this far into it.
pub const LENGTH: u16 = 2;
/// A first byte from 0x40 up starts a variable, so a number from here up ends the program.
pub const NUMBER_LIMIT: u16 = 0x4000;
/// The editor takes no higher number.
pub const HIGHEST_TYPED: u16 = 9999;
/// A jump to this number or a higher one gives report B.
pub const JUMP_LIMIT: u16 = 0xF000;
/// PPC holds this while a direct command runs.
pub const DIRECT_COMMAND: u16 = 0xFFFE;

/// What stands before a line's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// This is the line's number.
    pub number: u16,
    /// The text takes this many bytes, with its newline. A protected program may lie about it.
    pub length: u16,
}

impl Header {
    /// Reads the header that starts `bytes`, unless they are too few or start a variable.
    #[inline]
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let &[high, low, length_low, length_high] = bytes.first_chunk()?;
        let (number, length) = (u16::from_be_bytes([high, low]), u16::from_le_bytes([length_low, length_high]));
        (number < NUMBER_LIMIT).then_some(Self { number, length })
    }

    /// Gives it as it is stored.
    pub fn to_bytes(self) -> [u8; HEADER as usize] {
        let ([high, low], [length_low, length_high]) = (self.number.to_be_bytes(), self.length.to_le_bytes());
        [high, low, length_low, length_high]
    }
}

/// Gives the number of the line at `address`.
#[inline(always)]
pub fn number(memory: &impl Peek, address: u16) -> u16 {
    memory.word(address).swap_bytes()
}

/// Gives the address after the line at `address`, going by its length.
#[inline(always)]
pub fn after(memory: &impl Peek, address: u16) -> u16 {
    address.wrapping_add(HEADER).wrapping_add(memory.word(address.wrapping_add(LENGTH)))
}

/// Gives a line as it is stored. `body` has its newline, and its length fits in a word.
pub fn stored(number: u16, body: &[u8]) -> Vec<u8> {
    [&Header { number, length: body.len() as u16 }.to_bytes(), body].concat()
}

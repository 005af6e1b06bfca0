//! The blocks that the Spectrum and the TS2068 save. Each is a flag, the bytes, and the XOR of all those. A file is a
//! block with a header and then a block of data.

use super::spectrum::{DISPLAY_FILE, SCREEN_LENGTH};

/// A header's block starts with this.
pub const HEADER_FLAG: u8 = 0;
/// A block of data starts with this.
pub const DATA_FLAG: u8 = 255;
/// This is the length of a header, without its block's flag and checksum.
pub const HEADER_LENGTH: usize = 17;
/// A name is padded to this many characters.
pub const NAME_LENGTH: usize = 10;
/// A starting line from here up means none.
pub const NO_AUTOSTART: u16 = 0x8000;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// It holds a program and its variables.
    Program,
    /// It holds an array of numbers.
    Numbers,
    /// It holds an array of characters.
    Characters,
    /// It holds CODE or a SCREEN$.
    Bytes,
}

impl FileType {
    /// Gives the type that a header's first byte stands for.
    pub fn from_code(code: u8) -> Option<Self> {
        [Self::Program, Self::Numbers, Self::Characters, Self::Bytes].get(usize::from(code)).copied()
    }
}

/// What the block before a file's data says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// This says what the file holds.
    pub file_type: FileType,
    /// This is its name, padded with spaces.
    pub name: [u8; NAME_LENGTH],
    /// Its data takes this many bytes.
    pub length: u16,
    /// This is a program's first line, or the address of bytes. For an array, its high byte is the name.
    pub start: u16,
    /// This is the length of a program without its variables.
    pub program_length: u16,
}

impl Header {
    /// Gives the header in a block, if it is one. The ROM reads no further than a header's length, and takes the byte
    /// after that for the checksum, so a longer block will do if that byte is right.
    pub fn in_block(block: &[u8]) -> Option<Self> {
        let (read, rest) = block.split_first_chunk::<{ HEADER_LENGTH + 2 }>()?;
        let [HEADER_FLAG, file_type, name @ .., a, b, c, d, e, f, _] = *read else { return None };
        let [length, start, program_length] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
        let header = Self { file_type: FileType::from_code(file_type)?, name, length, start, program_length };
        (rest.is_empty() || checksum(read) == 0).then_some(header)
    }

    /// Gives the length of the block of data that it announces, with that block's flag and checksum.
    pub fn block_length(self) -> usize {
        usize::from(self.length) + 2
    }

    /// Says whether it is a SCREEN$.
    pub fn is_screen(self) -> bool {
        (self.file_type, self.start, self.length) == (FileType::Bytes, DISPLAY_FILE, SCREEN_LENGTH)
    }

    /// Gives it as a block, with its flag and checksum.
    pub fn to_block(self) -> Vec<u8> {
        let words = [self.length, self.start, self.program_length].map(u16::to_le_bytes);
        block(HEADER_FLAG, &[&[self.file_type as u8], self.name.as_slice(), words.as_flattened()].concat())
    }
}

/// Gives a name cut or padded to a header's length.
pub fn padded_name(codes: &[u8]) -> [u8; NAME_LENGTH] {
    std::array::from_fn(|index| codes.get(index).copied().unwrap_or(b' '))
}

/// Gives the XOR of the bytes, which is 0 for a whole block.
pub fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

/// Gives `bytes` as a block, with a flag and a checksum.
pub fn block(flag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[flag], bytes, &[flag ^ checksum(bytes)]].concat()
}

/// Gives the bytes of a block, without its flag and checksum.
pub fn contents(block: &[u8]) -> &[u8] {
    block.get(1..block.len().saturating_sub(1)).unwrap_or_default()
}

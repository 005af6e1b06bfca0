//! A file from a +3's disk starts with 128 bytes that hold the fields of a tape header, apart from its name.

use sinclair_machine::Family;

use super::{Tape, TapeError};
use crate::layout::tape::{DATA_FLAG, FileType, Header, block, padded_name};

pub(super) const SIGNATURE: &[u8] = b"PLUS3DOS\x1A";
const HEADER_LENGTH: usize = 128;
const FIELDS: usize = 15;

pub(super) fn read(bytes: &[u8], name: &[u8]) -> Result<Tape, TapeError> {
    let cut_off = |what: &str| TapeError::new(bytes.len(), format!("the +3DOS {what} is cut off"));
    let (head, rest) = bytes.split_first_chunk::<HEADER_LENGTH>().ok_or_else(|| cut_off("header"))?;
    let file_type = FileType::from_code(head[FIELDS]);
    let file_type = file_type.ok_or_else(|| TapeError::new(FIELDS, "this +3DOS file was not saved by BASIC"))?;
    let [length, start, program_length] =
        [1, 3, 5].map(|at| u16::from_le_bytes([head[FIELDS + at], head[FIELDS + at + 1]]));
    let data = rest.get(..length.into()).ok_or_else(|| cut_off("file"))?;
    let header = Header { file_type, name: padded_name(name), length, start, program_length };
    let mut tape = Tape::new(Family::Spectrum, vec![header.to_block(), block(DATA_FLAG, data)]);
    if head[..HEADER_LENGTH - 1].iter().fold(0u8, |sum, byte| sum.wrapping_add(*byte)) != head[HEADER_LENGTH - 1] {
        tape.warnings.push(TapeError::new(HEADER_LENGTH - 1, "the +3DOS header has a bad checksum"));
    }
    Ok(tape)
}

//! A `.t81` file is the EightyOne emulator's old tape. After the signature, each entry has a label of 32 bytes, its
//! length in 16 bytes of decimal digits, and its data. Labels in angle brackets are not programs.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, p, zx80};
use crate::listing;

pub(super) const SIGNATURE: &[u8] = b"EO81";
const LABEL: usize = 32;
const DIGITS: usize = 16;
/// This entry's length is in milliseconds, and it has no data.
const SILENCE: &str = "<Silence>";

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    if !bytes.starts_with(SIGNATURE) {
        return Err(TapeError::new(0, "this is no .t81 file: it does not start with EO81"));
    }
    let (mut tape, mut at) = (Tape::new(Family::Zx81, Vec::new()), SIGNATURE.len());
    while at < bytes.len() {
        match read_entry(&mut tape, bytes, at) {
            Ok(end) => at = end,
            Err(fault) => return tape.survive(Some(fault)),
        }
    }
    tape.survive(None)
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}

/// Reads the entry at `at`, and gives its end.
fn read_entry(tape: &mut Tape, bytes: &[u8], at: usize) -> Result<usize, TapeError> {
    let cut_off = || TapeError::new(at, "an entry is cut off by the end of the file");
    let start = at + LABEL + DIGITS;
    let (label, digits) = bytes.get(at..start).ok_or_else(cut_off)?.split_at(LABEL);
    let length = text(digits).parse().map_err(|_| TapeError::new(at + LABEL, "an entry's length is no number"))?;
    let label = text(label);
    if label == SILENCE {
        return Ok(start);
    }
    let data = bytes[start..].get(..length).ok_or_else(cut_off)?;
    if label.starts_with('<') && label.ends_with('>') {
        tape.note_extra("descriptions");
        return Ok(start + length);
    }
    let (name, image) = match p::split_name(data) {
        Some(named) if !p::is_sound(data) && !zx80::is_image(data) && data[0] > 1 => named,
        _ => (p::name(&listing::known_characters(Model::Zx81, &label.to_uppercase())), data),
    };
    p::push(tape, name, image, start + length - image.len())?;
    Ok(start + length)
}

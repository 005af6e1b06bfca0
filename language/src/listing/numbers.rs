//! Hidden numbers. The ROM's syntax check leaves a mark and five bytes after each number that it reads, and a run
//! uses those and never the digits.

use sinclair_machine::{Family, Model};

use super::pieces::{HIDDEN_LENGTH, Kind, pieces, spelling};
use crate::charset::{self, ascii};
use crate::keyword::Keyword;
use crate::number::Arithmetic;
use crate::profile::{Firmware, Profile};

/// This ends the Spectrum's edit line, after its ENTER.
const END_MARKER: u8 = 0x80;

/// A number that five bytes cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberTooBig {
    /// The number starts this far into the bytes given.
    pub offset: usize,
}

/// Gives statements or a bare expression with hidden numbers where the syntax check puts them. One that is there already
/// is kept, and a terminator may be there or not.
pub fn hide_numbers(model: Model, bytes: &[u8]) -> Result<Vec<u8>, NumberTooBig> {
    let (hidden, too_big) = hide_what_fits(model, bytes);
    too_big.map_or(Ok(hidden), Err)
}

/// Does as [`hide_numbers`], but leaves a number that is too big bare, so that its line fails when it is reached.
pub(crate) fn hide_what_fits(model: Model, bytes: &[u8]) -> (Vec<u8>, Option<NumberTooBig>) {
    let (numbers, too_big) = missing_numbers(model, bytes);
    let (mut out, mut copied) = (Vec::with_capacity(bytes.len() + HIDDEN_LENGTH * numbers.len() + 1), 0);
    for (at, value) in numbers {
        out.extend(&bytes[copied..at]);
        out.push(charset::number_mark(model.family()));
        out.extend(value);
        copied = at;
    }
    out.extend(&bytes[copied..]);
    (out, too_big)
}

/// Gives each hidden number that `bytes` lack, with the offset where it belongs.
pub(super) fn missing_numbers(model: Model, bytes: &[u8]) -> (Vec<(usize, [u8; 5])>, Option<NumberTooBig>) {
    let mark = charset::number_mark(model.family());
    let (mut numbers, mut too_big, mut place) = (Vec::new(), None, Place::Expression);
    for piece in pieces(model, bytes) {
        let (start, end) = (piece.range.start, piece.range.end);
        place = place.after(model, piece.kind);
        let value = match (piece.kind, place) {
            _ if bytes.get(end) == Some(&mark) => continue,
            (_, Place::Unchecked) => continue,
            (Kind::Name, Place::Parameters) => Some(fresh_slot(bytes, end)),
            (Kind::Number, _) => value(model, &bytes[start..end]),
            _ => continue,
        };
        match value {
            Some(value) => numbers.push((end, value)),
            None => too_big = too_big.or(Some(NumberTooBig { offset: start })),
        }
    }
    (numbers, too_big)
}

/// Gives the same bytes without their hidden numbers.
pub fn strip_numbers(model: Model, bytes: &[u8]) -> Vec<u8> {
    let shown = pieces(model, bytes).filter(|piece| piece.kind != Kind::Hidden);
    shown.flat_map(|piece| &bytes[piece.range]).copied().collect()
}

/// Gives the five bytes for a number's characters.
pub fn value(model: Model, characters: &[u8]) -> Option<[u8; 5]> {
    let (arithmetic, digits) = (Arithmetic::of(model), spelling(model, characters));
    let is_binary = model.family() == Family::Spectrum && ascii(Family::Spectrum, *characters.first()?) == 0;
    let number = match is_binary {
        true => arithmetic.whole(u16::from_str_radix(&format!("0{digits}"), 2).ok()?),
        false => arithmetic.read(digits.as_bytes()).ok()?,
    };
    Some(number.to_bytes())
}

/// Gives the five bytes for a number as other programs write it, which may have a sign.
pub(super) fn from_decimal(model: Model, text: &str) -> Option<[u8; 5]> {
    let (arithmetic, digits) = (Arithmetic::of(model), text.strip_prefix('-').unwrap_or(text).to_ascii_uppercase());
    digits.parse::<f64>().ok().filter(|_| digits.starts_with(|first: char| first.is_ascii_digit() || first == '.'))?;
    let number = arithmetic.read(digits.as_bytes()).ok()?;
    Some(if text.starts_with('-') { arithmetic.negate(number) } else { number }.to_bytes())
}

/// The ROM makes room for a DEF FN argument and does not clear it: four bytes of the text that followed stay behind,
/// and then the last character of the name.
fn fresh_slot(bytes: &[u8], end_of_name: usize) -> [u8; 5] {
    let newline = charset::newline(Family::Spectrum);
    let line = bytes.strip_suffix(&[newline]).unwrap_or(bytes);
    let mut stale = line.iter().copied().chain([newline, END_MARKER]).skip(end_of_name + 1);
    let mut slot = [bytes[end_of_name - 1]; 5];
    slot[..4].fill_with(|| stale.next().unwrap_or(0));
    slot
}

/// The parts of a statement that the syntax check treats differently.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Expression,
    FunctionName,
    Parameters,
    /// This is just after a tape command of the TS2068, where a `*` makes it a device command.
    TapeCommand,
    /// This is in a device command of the TS2068, which is checked up to its first or second comma.
    Device {
        commas: u8,
        depth: u16,
    },
    Unchecked,
}

impl Place {
    fn after(self, model: Model, piece: Kind) -> Self {
        use Keyword::*;
        let timex = matches!(&Profile::of(model).firmware, Firmware::Spectrum(quirks) if quirks.has_timex_basic);
        match (self, piece) {
            (_, Kind::Symbol(b':')) => Self::Expression,
            (Self::Unchecked, _) | (_, Kind::Blank) => self,
            (_, Kind::Keyword(DefFn)) => Self::FunctionName,
            (Self::FunctionName, Kind::Symbol(b'(')) => Self::Parameters,
            (Self::Parameters, Kind::Symbol(b')')) => Self::Expression,
            // CAT and MOVE are left out: with a disk system to read them, their numbers are hidden like any others.
            (_, Kind::Keyword(Format | Erase)) if timex => Self::Device { commas: 1, depth: 0 },
            (_, Kind::Keyword(Open)) if timex => Self::Device { commas: 2, depth: 0 },
            (_, Kind::Keyword(Save | Load | Merge | Verify)) if timex => Self::TapeCommand,
            (Self::TapeCommand, Kind::Symbol(b'*')) => Self::Device { commas: 1, depth: 0 },
            (Self::TapeCommand, _) => Self::Expression,
            (Self::Device { commas, depth }, Kind::Symbol(symbol)) => match (symbol, commas, depth) {
                (b'(', ..) => Self::Device { commas, depth: depth.saturating_add(1) },
                (b')', ..) => Self::Device { commas, depth: depth.saturating_sub(1) },
                (b',', 1, 0) => Self::Unchecked,
                (b',', _, 0) => Self::Device { commas: commas - 1, depth },
                _ => self,
            },
            _ => self,
        }
    }
}

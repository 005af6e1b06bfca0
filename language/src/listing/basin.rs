//! BASin's `Var` lines, which hold the variables that were saved with a Spectrum program.

use sinclair_machine::Model;

use super::notation::Notation;
use super::{codes, glyphs, numbers};
use crate::layout::NUMBER_LENGTH;
use crate::layout::variable::{self, Kind};

/// Gives the bytes of a variable that is written like `b: NumArray(2) = 1, 2`.
pub(super) fn variable(model: Model, text: &str) -> Option<Vec<u8>> {
    let (name, rest) = text.split_once(':')?;
    let (kind, value) = rest.split_once('=')?;
    let (kind, dimensions) = kind.trim().trim_end_matches(')').split_once('(').unwrap_or((kind.trim(), ""));
    let name: Vec<u8> = name.to_ascii_lowercase().bytes().filter(u8::is_ascii_alphanumeric).collect();
    let letter = *name.first().filter(|first| first.is_ascii_alphabetic())?;
    let values: Vec<_> = value.split(',').map(str::trim).filter(|value| !value.is_empty()).collect();
    let numbers = |values: &[&str]| -> Option<Vec<u8>> {
        Some(values.iter().map(|value| numbers::from_decimal(model, value)).collect::<Option<Vec<_>>>()?.concat())
    };
    match (kind.to_ascii_lowercase().as_str(), &values[..]) {
        ("num", [_]) if name.len() == 1 => Some([vec![Kind::Number.first_byte(letter)], numbers(&values)?].concat()),
        ("num", [_]) => Some([variable::long_name(&name), numbers(&values)?].concat()),
        ("numfor", [state @ .., line, statement]) if state.len() == 3 => {
            let line = line.parse::<u16>().ok()?.to_le_bytes();
            Some([&[Kind::Loop.first_byte(letter)][..], &numbers(state)?, &line, &[statement.parse().ok()?]].concat())
        }
        ("str", _) => with_length(Kind::String.first_byte(letter), &string(model, value)?),
        ("numarray", _) => {
            array(Kind::NumberArray.first_byte(letter), dimensions, numbers(&values)?, &[0; NUMBER_LENGTH])
        }
        ("strarray", _) => array(Kind::StringArray.first_byte(letter), dimensions, string(model, value)?, b" "),
        _ => None,
    }
}

/// Gives the digits of the line that a loop goes back to, if `text` gave these `bytes` and they are a loop's.
pub(super) fn loop_line<'a>(text: &'a str, bytes: &[u8]) -> Option<&'a str> {
    let mut values = text.rsplit(',').map(str::trim).filter(|value| !value.is_empty());
    values.nth(1).filter(|_| Kind::of(bytes[0]) == Some(Kind::Loop))
}

fn string(model: Model, value: &str) -> Option<Vec<u8>> {
    let inside = value.trim().strip_prefix('"')?.strip_suffix('"')?;
    let glyphs = glyphs::read(model, Notation::Basin, inside);
    glyphs.iter().all(|glyph| glyph.is_known).then(|| codes(&glyphs))
}

fn with_length(first: u8, contents: &[u8]) -> Option<Vec<u8>> {
    Some([&[first][..], &u16::try_from(contents.len()).ok()?.to_le_bytes(), contents].concat())
}

/// Elements that are not given are `blank`, as after DIM.
fn array(first: u8, dimensions: &str, mut elements: Vec<u8>, blank: &[u8]) -> Option<Vec<u8>> {
    let sizes: Vec<u16> = dimensions.split(',').map(|size| size.trim().parse().ok()).collect::<Option<_>>()?;
    let length = sizes.iter().try_fold(blank.len() as u16, |length, &size| length.checked_mul(size))?;
    elements.extend(blank.iter().cycle().take(usize::from(length).checked_sub(elements.len())?));
    let header = variable::array_header(first, &sizes, length);
    let fits = sizes.len() <= u8::MAX.into() && header.len() + elements.len() <= u16::MAX.into();
    fits.then(|| [header, elements].concat())
}

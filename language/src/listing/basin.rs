//! BASin's `Var` lines, which hold the variables that were saved with a Spectrum program.

use sinclair_machine::Model;

use super::notation::Notation;
use super::{codes, glyphs, numbers};

// The top three bits of a variable's first byte.
const STRING: u8 = 0x40;
const NUMBER: u8 = 0x60;
const NUMBER_ARRAY: u8 = 0x80;
const LONG_NAME: u8 = 0xA0;
const STRING_ARRAY: u8 = 0xC0;
const LOOP: u8 = 0xE0;
const LAST_LETTER: u8 = 0x80;

/// The bytes of a variable that is written like `b: NumArray(2) = 1, 2`.
pub(super) fn variable(model: Model, text: &str) -> Option<Vec<u8>> {
    let (name, rest) = text.split_once(':')?;
    let (kind, value) = rest.split_once('=')?;
    let (kind, dimensions) = kind.trim().trim_end_matches(')').split_once('(').unwrap_or((kind.trim(), ""));
    let mut name: Vec<u8> = name.to_ascii_lowercase().bytes().filter(u8::is_ascii_alphanumeric).collect();
    let letter = name.first().filter(|first| first.is_ascii_alphabetic())? & 31;
    let values: Vec<_> = value.split(',').map(str::trim).filter(|value| !value.is_empty()).collect();
    let numbers = |values: &[&str]| -> Option<Vec<u8>> {
        Some(values.iter().map(|value| numbers::from_decimal(model, value)).collect::<Option<Vec<_>>>()?.concat())
    };
    match (kind.to_ascii_lowercase().as_str(), &values[..]) {
        ("num", [_]) => {
            name[0] = letter | if name.len() == 1 { NUMBER } else { LONG_NAME };
            if let [_, .., last] = &mut name[..] {
                *last |= LAST_LETTER;
            }
            Some([name, numbers(&values)?].concat())
        }
        ("numfor", [state @ .., line, statement]) if state.len() == 3 => {
            let line = line.parse::<u16>().ok()?.to_le_bytes();
            Some([&[letter | LOOP][..], &numbers(state)?, &line, &[statement.parse().ok()?]].concat())
        }
        ("str", _) => with_length(letter | STRING, &string(model, value)?),
        ("numarray", _) => array(letter | NUMBER_ARRAY, dimensions, numbers(&values)?, &[0; 5]),
        ("strarray", _) => array(letter | STRING_ARRAY, dimensions, string(model, value)?, b" "),
        _ => None,
    }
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
    let mut contents = vec![u8::try_from(sizes.len()).ok()?];
    contents.extend(sizes.iter().flat_map(|size| size.to_le_bytes()).chain(elements));
    with_length(first, &contents)
}

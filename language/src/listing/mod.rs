//! Text to stored lines and back.
//!
//! `reader` takes a whole text. `markdown`, `html` and `parts` find its listings, `wrap` and `outline` their lines, and
//! `guess` and `notation` say how those are meant. A line is read in three steps: `glyphs` turns characters and escapes
//! into codes, `tokens` finds the keywords, and `numbers` adds the hidden numbers. Every step keeps each character's
//! place in the text, for the [`SourceMap`]. `lister` and `writer` go the other way.

mod attempt;
mod basic128;
mod basin;
mod decode;
mod glyphs;
mod guess;
mod header;
mod html;
mod include;
mod labels;
mod lister;
mod markdown;
mod notation;
pub(crate) mod numbers;
mod outline;
mod parts;
pub mod pieces;
mod program;
mod protection;
mod reader;
mod row;
mod shape;
mod source_map;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
mod wrap;
mod writer;

use std::fmt::Display;
use std::ops::Range;

use sinclair_machine::Model;

pub use self::basic128::{needs_128, uses_last_graphics};
pub use self::decode::decode;
use self::glyphs::Glyph;
pub(crate) use self::guess::{clears_too_low_for_timex, needs_timex};
pub use self::include::Include;
pub use self::lister::{Listed, characters, line_text, list};
pub use self::notation::{Notation, UnknownNotation};
pub use self::numbers::{NumberTooBig, hide_numbers, strip_numbers, value as number_value};
pub use self::program::{GRAPHICS_LENGTH, Line, Program};
pub use self::reader::Listing;
use self::row::Row;
pub use self::source_map::{Label, Position, SourceLine, SourceMap};
use self::tokens::{Dialect, Freedom};
use crate::{charset, syntax};

/// Why a text cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", if *row == 0 { String::new() } else { format!("row {row}, column {column}: ") })]
#[non_exhaustive]
pub struct TextError {
    /// It is in this row of the text, from 1. The row is 0 for an error in the text as a whole.
    pub row: usize,
    /// It starts at this character of that row, from 1.
    pub column: usize,
    /// It covers these bytes of the text.
    pub range: Range<usize>,
    /// This says what is wrong there.
    pub cause: String,
}

impl TextError {
    fn new(Position { row, column }: Position, range: Range<usize>, cause: String) -> Self {
        Self { row, column, range, cause }
    }

    fn at(text: &str, range: Range<usize>, cause: String) -> Self {
        Self::new(source_map::Text::new(text).position(range.start), range, cause)
    }

    fn whole(cause: impl Into<String>) -> Self {
        Self { row: 0, column: 0, range: 0..0, cause: cause.into() }
    }
}

/// An error whose row and column have not been worked out yet.
struct Fault {
    range: Range<usize>,
    cause: String,
}

/// Gives such as "lines 10, 20", with no more than a few of the numbers.
fn series(noun: &str, numbers: &[impl Display]) -> String {
    const MOST: usize = 8;
    let shown: Vec<_> = numbers.iter().take(MOST).map(ToString::to_string).collect();
    let (plural, more) =
        (if numbers.len() > 1 { "s" } else { "" }, if numbers.len() > MOST { " and more" } else { "" });
    format!("{noun}{plural} {}{more}", shown.join(", "))
}

/// Gives the bytes that typing one line leaves in the edit line: tokens, but no hidden numbers and no terminator.
pub fn tokenize(model: Model, text: &str) -> Result<Vec<u8>, TextError> {
    let row = Row::new(text, 0);
    known_codes(model, text, &row, &typed_tokens(model, &glyphs::read(model, Notation::Plain, &row.text)))
}

/// Makes an error at the place in `text` that [`tokenize`] turned into the byte at `index`.
pub fn typing_error(model: Model, text: &str, index: usize, cause: &str) -> TextError {
    let row = Row::new(text, 0);
    let tokens = typed_tokens(model, &glyphs::read(model, Notation::Plain, &row.text));
    TextError::at(
        text,
        tokens.get(index).map_or(text.len()..text.len(), |glyph| row.origin(glyph.range())),
        cause.to_owned(),
    )
}

/// Gives the codes of `text`, with no word taken for a keyword.
pub fn literal(model: Model, text: &str) -> Result<Vec<u8>, TextError> {
    let row = Row::new(text, 0);
    known_codes(model, text, &row, &glyphs::read(model, Notation::Plain, &row.text))
}

/// Gives an edit line with tokens for the keywords that were typed into it letter by letter.
pub fn retokenize(model: Model, bytes: &[u8]) -> Vec<u8> {
    codes(&typed_tokens(model, &tokens::glyphs_of(model.family(), bytes)))
}

/// What is typed may be an answer to INPUT, so a name such as `RUNS` must not be taken apart.
fn typed_tokens(model: Model, glyphs: &[Glyph]) -> Vec<Glyph> {
    let is_valid = |tokens: &[Glyph]| {
        let number = tokens.iter().take_while(|glyph| glyph.key.is_ascii_digit() || glyph.key == b' ').count();
        is_valid(model, &tokens[number..])
    };
    Dialect::new(model, Notation::Plain).tokenize(glyphs, Freedom::Spelled, is_valid).0
}

fn codes(glyphs: &[Glyph]) -> Vec<u8> {
    glyphs.iter().map(|glyph| glyph.code).collect()
}

fn known_codes(model: Model, text: &str, row: &Row, glyphs: &[Glyph]) -> Result<Vec<u8>, TextError> {
    match glyphs.iter().find(|glyph| !glyph.is_known) {
        Some(glyph) => Err(TextError::at(text, row.origin(glyph.range()), lacks(model, &row.text[glyph.at..]))),
        None => Ok(codes(glyphs)),
    }
}

/// Says that the character that starts `text` cannot be stored.
fn lacks(model: Model, text: &str) -> String {
    match text.chars().next().unwrap_or(' ') {
        '[' if text.starts_with("[!include") => "a listing cannot include another file".to_owned(),
        '\\' | '%' | '[' if model.family() == sinclair_machine::Family::Zx81 => {
            format!("{} is no escape that is known for the {model}", text.chars().take(3).collect::<String>())
        }
        character => format!("the {model} has no character {character:?} (U+{:04X})", u32::from(character)),
    }
}

/// Gives tokens as they are stored: with their hidden numbers and a terminator.
fn stored_body(model: Model, tokens: &[u8]) -> Vec<u8> {
    let mut body = numbers::hide_what_fits(model, tokens).0;
    body.push(charset::newline(model.family()));
    body
}

fn is_valid(model: Model, tokens: &[Glyph]) -> bool {
    is_accepted(model, &stored_body(model, &codes(tokens)))
}

fn is_accepted(model: Model, body: &[u8]) -> bool {
    syntax::check_line(model, body).is_ok()
}

/// Gives the codes of those characters of `text` that the machine has.
pub fn known_characters(model: Model, text: &str) -> Vec<u8> {
    let glyphs = glyphs::read(model, Notation::Plain, text);
    glyphs.iter().filter(|glyph| glyph.is_known).map(|glyph| glyph.code).collect()
}

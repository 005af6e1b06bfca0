//! Text to stored lines and back.
//!
//! `reader` takes a whole text, with `page`, `layout` and `header` to find its lines, and `guess` and `notation` to say
//! how they are meant. A line is read in three steps: `glyphs` turns characters and escapes into codes, `tokens` finds
//! the keywords, and `numbers` adds the hidden numbers. `lister` and `writer` go the other way.

mod basin;
mod glyphs;
mod guess;
mod header;
pub mod jumps;
mod layout;
mod lister;
mod notation;
mod numbers;
mod page;
pub mod pieces;
pub mod program;
mod reader;
mod renumber;
mod row;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

use sinclair_machine::Model;

use glyphs::Glyph;
pub use guess::{clears_too_low_for_timex, needs_timex};
pub use lister::{characters, line_text, list};
pub use notation::{Notation, UnknownNotation};
pub use numbers::{hide_numbers, strip_numbers};
pub use program::{Line, Program};
pub use reader::Listing;
pub use renumber::{RenumberError, Renumbering};
use row::Row;
pub use tokens::is_command;
use tokens::{Dialect, Freedom};

use crate::{charset, syntax};

/// Why a text cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", if *row == 0 { String::new() } else { format!("row {row}, column {column}: ") })]
#[non_exhaustive]
pub struct TextError {
    /// The row of the text, from 1. It is 0 for an error in the text as a whole.
    pub row: usize,
    /// The character in that row, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl TextError {
    /// The error at byte `offset` of `text`.
    fn at(text: &str, offset: usize, cause: String) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|character| !matches!(character, '\n' | '\r')).count() + 1;
        let row = before.matches('\n').count().max(before.matches('\r').count()) + 1;
        Self { row, column, cause }
    }
}

/// The bytes that typing one line leaves in the edit line: tokens, but no hidden numbers and no terminator.
pub fn tokenize(model: Model, text: &str) -> Result<Vec<u8>, TextError> {
    let row = Row::new(text, 0);
    known_codes(model, text, &row, &typed_tokens(model, &glyphs::read(model, Notation::Plain, &row.text)))
}

/// An error at the place in `text` that [`tokenize`] turned into the byte at `index`.
pub fn typing_error(model: Model, text: &str, index: usize, cause: &str) -> TextError {
    let row = Row::new(text, 0);
    let tokens = typed_tokens(model, &glyphs::read(model, Notation::Plain, &row.text));
    TextError::at(text, tokens.get(index).map_or(text.len(), |glyph| row.origin(glyph.at)), cause.to_owned())
}

/// The codes of `text`, with no word taken for a keyword.
pub fn literal(model: Model, text: &str) -> Result<Vec<u8>, TextError> {
    let row = Row::new(text, 0);
    known_codes(model, text, &row, &glyphs::read(model, Notation::Plain, &row.text))
}

/// An edit line, with tokens for the keywords that were typed into it letter by letter.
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
        Some(glyph) => Err(TextError::at(text, row.origin(glyph.at), lacks(model, &row.text[glyph.at..]))),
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

/// Tokens as they are stored: with their hidden numbers and a terminator.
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

/// The codes of those characters of `text` that the machine has.
pub fn known_characters(model: Model, text: &str) -> Vec<u8> {
    let glyphs = glyphs::read(model, Notation::Plain, text);
    glyphs.iter().filter(|glyph| glyph.is_known).map(|glyph| glyph.code).collect()
}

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
mod error;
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
mod typed;
mod wrap;
mod writer;

use std::fmt::Display;

use sinclair_machine::Model;

pub use self::basic128::{needs_128, uses_last_graphics};
pub use self::decode::decode;
pub use self::error::TextError;
use self::error::{Fault, lacks};
use self::glyphs::{Glyph, codes};
pub(crate) use self::guess::{clears_too_low_for_timex, needs_timex};
pub use self::include::Include;
pub use self::lister::{Listed, characters, line_text, list};
pub use self::notation::{Notation, UnknownNotation};
pub use self::numbers::{NumberTooBig, hide_numbers, strip_numbers, value as number_value};
pub use self::program::{GRAPHICS_LENGTH, Line, Program};
pub use self::reader::Listing;

pub use self::source_map::{Label, Position, SourceLine, SourceMap};
pub use self::typed::{known_characters, literal, retokenize, tokenize, typing_error};
use crate::{charset, syntax};

/// Gives such as "lines 10, 20", with no more than a few of the numbers.
fn series(noun: &str, numbers: &[impl Display]) -> String {
    const MOST: usize = 8;
    let shown: Vec<_> = numbers.iter().take(MOST).map(ToString::to_string).collect();
    let (plural, more) =
        (if numbers.len() > 1 { "s" } else { "" }, if numbers.len() > MOST { " and more" } else { "" });
    format!("{noun}{plural} {}{more}", shown.join(", "))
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

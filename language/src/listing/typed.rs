//! One line as it is typed at a machine, in the plain form.

use sinclair_machine::Model;

use super::error::{TextError, lacks};
use super::glyphs::{self, Glyph, codes};
use super::is_valid;
use super::notation::Notation;
use super::row::Row;
use super::tokens::{self, Freedom, Tokenizer};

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

/// Gives the codes of those characters of `text` that the machine has.
pub fn known_characters(model: Model, text: &str) -> Vec<u8> {
    let glyphs = glyphs::read(model, Notation::Plain, text);
    glyphs.iter().filter(|glyph| glyph.is_known).map(|glyph| glyph.code).collect()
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
    Tokenizer::new(model, Notation::Plain).tokenize(glyphs, Freedom::Spelled, is_valid).0
}

fn known_codes(model: Model, text: &str, row: &Row, glyphs: &[Glyph]) -> Result<Vec<u8>, TextError> {
    match glyphs.iter().find(|glyph| !glyph.is_known) {
        Some(glyph) => Err(TextError::at(text, row.origin(glyph.range()), lacks(model, &row.text[glyph.at..]))),
        None => Ok(codes(glyphs)),
    }
}

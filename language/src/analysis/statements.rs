//! Cuts a stored line into statements, and reads the constants in them. It needs no grammar, so it serves any line.

use std::ops::Range;

use sinclair_machine::Model;

use crate::charset;
use crate::keyword::Keyword;
use crate::listing::numbers;
use crate::listing::pieces::{HIDDEN_LENGTH, Kind, Piece, pieces, unterminated, words};
use crate::number::{Arithmetic, Number};

/// Gives the words of each statement that has any. What follows THEN is a statement of its own.
pub(crate) fn statements(model: Model, body: &[u8]) -> Vec<Vec<Piece>> {
    let words: Vec<_> = words(model, unterminated(model, body)).collect();
    let statements = words.split(|word| matches!(word.kind, Kind::Symbol(b':') | Kind::Keyword(Keyword::Then)));
    statements.filter(|words| !words.is_empty()).map(<[_]>::to_vec).collect()
}

/// Parts some words at the commas that are outside all brackets.
pub(crate) fn operands(words: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    let mut depth = 0;
    words.split(move |word| {
        depth += i32::from(word.kind == Kind::Symbol(b'(')) - i32::from(word.kind == Kind::Symbol(b')'));
        depth == 0 && word.kind == Kind::Symbol(b',')
    })
}

pub(crate) fn has_keyword(model: Model, body: &[u8], keyword: Keyword) -> bool {
    words(model, body).any(|word| word.kind == Kind::Keyword(keyword))
}

/// Gives the bytes that some words cover.
pub(crate) fn extent(words: &[Piece]) -> Range<usize> {
    words.first().zip(words.last()).map_or(0..0, |(first, last)| first.range.start..last.range.end)
}

/// A whole number that is written as `100`, or as `VAL "100"`, which saves three bytes.
pub(crate) struct Constant {
    /// A run gets this value, which comes from the hidden number if there is one.
    pub value: u16,
    /// Its characters lie here.
    pub digits: Range<usize>,
    /// Its hidden number lies here, from the mark.
    pub hidden: Option<Range<usize>>,
    /// The digits say something else than the hidden number does.
    pub is_disguised: bool,
    /// It takes this many words.
    pub length: usize,
}

/// Reads the constant that starts `words`, if it is from 0 to 65535.
pub(crate) fn constant(model: Model, body: &[u8], words: &[Piece]) -> Option<Constant> {
    let (range, hidden, length) = match words {
        [Piece { kind: Kind::Number, range }, ..] => {
            let hidden = pieces(model, &body[range.end..]).next().filter(|piece| piece.kind == Kind::Hidden);
            (range.clone(), hidden.map(|_| range.end..range.end + HIDDEN_LENGTH), 1)
        }
        [Piece { kind: Kind::Keyword(Keyword::Val), .. }, Piece { kind: Kind::String, range }, ..] => {
            let inside = range.start + 1..range.end - 1;
            let whole = Piece { kind: Kind::Number, range: 0..inside.len() };
            ((pieces(model, body.get(inside.clone())?).next()? == whole).then_some(inside)?, None, 2)
        }
        _ => return None,
    };
    let characters = &body[range.clone()];
    let shown = numbers::value(model, characters);
    let stored = hidden.clone().map_or(shown, |hidden| body[hidden].last_chunk().copied())?;
    let last = characters.iter().rposition(|&code| charset::ascii(model.family(), code).is_ascii_graphic())?;
    Some(Constant {
        value: Arithmetic::of(model).round_unsigned(Number::from_bytes(stored))?,
        digits: range.start..range.start + last + 1,
        hidden,
        is_disguised: shown != Some(stored),
        length,
    })
}

//! Cuts the bytes of a line into keywords, names, numbers, strings and symbols, where the ROM's scanner would.
//!
//! It needs no grammar, so it also serves lines that would not pass the syntax check. The bytes may or may not hold
//! their hidden numbers yet.

use std::ops::Range;

use sinclair_machine::{Family, Model};

use crate::charset::{self, ascii};
use crate::keyword::Keyword;

/// A hidden number's mark and its five bytes.
pub const HIDDEN_LENGTH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Keyword(Keyword),
    /// A letter, the letters and digits after it, and a `$` if one follows.
    Name,
    /// A number's characters (from BIN, if it is binary), and the blanks after them.
    Number,
    /// A mark and five bytes.
    Hidden,
    /// A string with its quotes.
    String,
    /// What follows REM.
    Remark,
    /// What the ROM passes over: spaces and, on the Spectrum, control codes.
    Blank,
    /// Any other character, as ASCII or else 0.
    Symbol(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// The pieces of `bytes`, which together cover them.
pub fn pieces(model: Model, bytes: &[u8]) -> Pieces<'_> {
    Pieces { model, bytes, at: 0, in_remark: false }
}

/// The pieces that carry meaning: all but blanks and hidden numbers.
pub fn words(model: Model, bytes: &[u8]) -> impl Iterator<Item = Piece> {
    pieces(model, bytes).filter(|piece| !matches!(piece.kind, Kind::Blank | Kind::Hidden))
}

/// The characters of a name or number in ASCII capitals, without blanks.
pub fn spelling(model: Model, bytes: &[u8]) -> String {
    let (scanner, mut text) = (pieces(model, bytes), String::new());
    let mut at = scanner.skip_blanks(0);
    while at < bytes.len() {
        text.extend(Some(char::from(scanner.key(at).to_ascii_uppercase())).filter(|&key| key != '\0'));
        at = scanner.skip_blanks(at + 1);
    }
    text
}

pub struct Pieces<'a> {
    model: Model,
    bytes: &'a [u8],
    at: usize,
    in_remark: bool,
}

impl Pieces<'_> {
    fn key(&self, at: usize) -> u8 {
        self.bytes.get(at).map_or(0, |&code| ascii(self.model.family(), code))
    }

    fn skip_blanks(&self, mut at: usize) -> usize {
        while let Some(&code) = self.bytes.get(at) {
            at += match (self.model.family(), code) {
                (Family::Zx81, 0) => 1,
                (Family::Zx81, _) | (_, 13 | 14 | 33..) => break,
                (_, 12) if self.model == Model::Ts2068 => break,
                // A colour code takes one byte with it, AT and TAB two.
                (_, 16..=21) => 2,
                (_, 22 | 23) => 3,
                _ => 1,
            };
        }
        at.min(self.bytes.len())
    }

    /// Passes over the characters that `wanted` accepts, and the blanks after each.
    fn skip_spaced(&self, mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
        while wanted(self.key(at)) {
            at = self.skip_blanks(at + 1);
        }
        at
    }

    /// A space ends the whole part or exponent of a Spectrum number. The ZX81 reads on.
    fn skip_integer(&self, at: usize) -> usize {
        match self.model.family() {
            Family::Zx81 => self.skip_spaced(at, |key| key.is_ascii_digit()),
            Family::Spectrum => (at..).find(|&at| !self.key(at).is_ascii_digit()).unwrap_or(at),
        }
    }

    fn end_of_number(&self, start: usize) -> usize {
        let mut at = self.skip_integer(start);
        if self.key(at) == b'.' {
            at = self.skip_spaced(self.skip_blanks(at + 1), |key| key.is_ascii_digit());
        }
        if self.key(at).eq_ignore_ascii_case(&b'E') {
            let mut exponent = self.skip_blanks(at + 1);
            if matches!(self.key(exponent), b'+' | b'-') {
                exponent = self.skip_blanks(exponent + 1);
            }
            if self.has_digits_enough(exponent) {
                at = self.skip_integer(exponent);
            }
        }
        self.skip_blanks(at)
    }

    /// The Spectrum wants a digit after an E or a leading point. The ZX81 takes none for zero.
    fn has_digits_enough(&self, at: usize) -> bool {
        self.model.family() == Family::Zx81 || self.key(at).is_ascii_digit()
    }

    fn end_of_name(&self, start: usize) -> usize {
        let mut end = start + 1;
        loop {
            let next = self.skip_blanks(end);
            match self.key(next) {
                b'$' => return next + 1,
                key if key.is_ascii_alphanumeric() => end = next + 1,
                _ => return end,
            }
        }
    }

    fn end_of_string(&self, start: usize) -> usize {
        let mut at = start + 1;
        while at < self.bytes.len() {
            match self.key(at) {
                b'"' if self.model.family() == Family::Spectrum && self.key(at + 1) == b'"' => at += 2,
                b'"' => return at + 1,
                _ => at += 1,
            }
        }
        self.bytes.len()
    }

    fn piece_at(&self, start: usize, code: u8) -> (Kind, usize) {
        let after_blanks = self.skip_blanks(start);
        match self.key(start) {
            _ if self.in_remark => (Kind::Remark, self.bytes.len()),
            _ if after_blanks > start => (Kind::Blank, after_blanks),
            b'"' => (Kind::String, self.end_of_string(start)),
            b'0'..=b'9' => (Kind::Number, self.end_of_number(start)),
            b'.' if self.has_digits_enough(self.skip_blanks(start + 1)) => (Kind::Number, self.end_of_number(start)),
            b'A'..=b'Z' | b'a'..=b'z' => (Kind::Name, self.end_of_name(start)),
            key @ 1..=b'z' => (Kind::Symbol(key), start + 1),
            _ if code == charset::number_mark(self.model.family()) && start + HIDDEN_LENGTH <= self.bytes.len() => {
                (Kind::Hidden, start + HIDDEN_LENGTH)
            }
            key => match Keyword::from_code(self.model, code) {
                Some(Keyword::Bin) => {
                    (Kind::Number, self.skip_spaced(self.skip_blanks(start + 1), |key| matches!(key, b'0' | b'1')))
                }
                Some(keyword) => (Kind::Keyword(keyword), start + 1),
                None => (Kind::Symbol(key), start + 1),
            },
        }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let start = self.at;
        let (kind, end) = self.piece_at(start, *self.bytes.get(start)?);
        self.at = end;
        self.in_remark = kind == Kind::Keyword(Keyword::Rem);
        Some(Piece { kind, range: start..end })
    }
}

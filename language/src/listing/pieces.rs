//! Cuts the bytes of a line into keywords, names, numbers, strings and symbols, where the ROM's scanner would.
//!
//! It needs no grammar, so it also serves lines that would not pass the syntax check. The bytes may or may not hold
//! their hidden numbers yet.

use std::ops::Range;

use sinclair_machine::{Family, Model};

use crate::charset::{self, ascii};
use crate::keyword::Keyword;
use crate::layout::NUMBER_LENGTH;
use crate::profile::Codes;

/// A hidden number takes this many bytes, with its mark.
pub const HIDDEN_LENGTH: usize = 1 + NUMBER_LENGTH;
const ZX81_CURSOR: u8 = 0x7F;

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It is a keyword's token.
    Keyword(Keyword),
    /// It is a letter, the letters and digits after it, and a `$` if one follows.
    Name,
    /// It is a number's characters (from BIN, if it is binary), and the blanks after them.
    Number,
    /// It is a mark and five bytes.
    Hidden,
    /// It is a string with its quotes.
    String,
    /// It is what follows REM.
    Remark,
    /// It is what the ROM passes over: spaces and, on the Spectrum, control codes.
    Blank,
    /// It is any other character, given as ASCII or else as 0.
    Symbol(u8),
}

/// Some bytes of a line that belong together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// This says what they are.
    pub kind: Kind,
    /// They lie here in the line.
    pub range: Range<usize>,
}

/// Gives the pieces of `bytes`, which together cover them.
pub fn pieces(model: Model, bytes: &[u8]) -> Pieces<'_> {
    Pieces { model, bytes, at: 0, in_remark: false }
}

/// Gives the pieces that carry meaning: all but blanks and hidden numbers.
pub fn words(model: Model, bytes: &[u8]) -> impl Iterator<Item = Piece> {
    pieces(model, bytes).filter(|piece| !matches!(piece.kind, Kind::Blank | Kind::Hidden))
}

/// Gives a line's body without its terminator.
pub(crate) fn unterminated(model: Model, body: &[u8]) -> &[u8] {
    body.strip_suffix(&[charset::newline(model.family())]).unwrap_or(body)
}

/// Gives the words of a Spectrum's line up to its first ENTER, behind which machine code may hide.
pub(super) fn words_that_run(model: Model, bytes: &[u8]) -> impl Iterator<Item = Piece> {
    words(model, bytes).take_while(|word| bytes[word.range.start] != b'\r')
}

/// Gives the characters of a name or number in ASCII capitals, without blanks.
pub fn spelling(model: Model, bytes: &[u8]) -> String {
    let (scanner, mut text) = (pieces(model, bytes), String::new());
    let mut at = scanner.skip_blanks(0);
    while at < bytes.len() {
        text.extend(Some(char::from(scanner.key(at).to_ascii_uppercase())).filter(|&key| key != '\0'));
        at = scanner.skip_blanks(at + 1);
    }
    text
}

/// The iterator that [`pieces`] gives.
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

    fn skip_blanks(&self, at: usize) -> usize {
        let at = at.min(self.bytes.len());
        let (codes, rest) = (Codes::of(self.model), &self.bytes[at..]);
        let mut length = 0;
        // A run passes over a hidden number's mark and the ZX81's cursor too, but here they are pieces.
        while let Some(&code) = rest.get(length).filter(|&&code| code != codes.number_marker && code < ZX81_CURSOR)
            && let blank @ 1.. = codes.blank_length(code)
        {
            length += blank;
        }
        at + length.min(rest.len())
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

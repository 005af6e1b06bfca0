//! The codes that give stored text its shape, and the searches that the ROM makes through it without parsing.

use sinclair_machine::{Family, Model};

use super::{Profile, charset};
use crate::layout::NUMBER_LENGTH;

/// The character codes that the ROM's interpreter looks for.
#[derive(Clone, Copy, Debug)]
pub struct Codes {
    /// This ends a line.
    pub newline: u8,
    /// This stands before a number's five hidden bytes.
    pub number_marker: u8,
    /// This starts and ends a string.
    pub quote: u8,
    /// This is the space.
    pub space: u8,
    /// This parts statements. The ZX81 has one statement a line, and so no such code.
    pub colon: Option<u8>,
    /// This is the keyword THEN.
    pub then: u8,
    zero: u8,
    /// This is the first letter, in the case that variables' names are kept in.
    pub a: u8,
    /// This control code is a keyword, and so is not skipped.
    low_keyword: Option<u8>,
}

pub(super) const ZX81: Codes = Codes {
    newline: charset::newline(Family::Zx81),
    number_marker: charset::number_mark(Family::Zx81),
    quote: 0x0B,
    space: 0,
    colon: None,
    then: 0xDE,
    zero: 0x1C,
    a: 0x26,
    low_keyword: None,
};
pub(super) const SPECTRUM: Codes = Codes {
    newline: charset::newline(Family::Spectrum),
    number_marker: charset::number_mark(Family::Spectrum),
    quote: b'"',
    space: b' ',
    colon: Some(b':'),
    then: 0xCB,
    zero: b'0',
    a: b'a',
    low_keyword: None,
};
pub(super) const TS2068: Codes = Codes { low_keyword: Some(0x0C), ..SPECTRUM };

const ZX81_CURSOR: u8 = 0x7F;
const LOWER_CASE: u8 = 0x20;

impl Codes {
    /// Gives the codes of `model`.
    pub fn of(model: Model) -> &'static Self {
        &Profile::of(model).codes
    }

    fn is_ascii(&self) -> bool {
        self.space == b' '
    }

    /// Gives the letter that `code` is, from 0 for A.
    pub fn letter(&self, code: u8) -> Option<u8> {
        let code = if self.is_ascii() { code | LOWER_CASE } else { code };
        code.checked_sub(self.a).filter(|&letter| letter < 26)
    }

    /// Says whether `code` is one of the ten digits.
    pub fn is_digit(&self, code: u8) -> bool {
        code.wrapping_sub(self.zero) < 10
    }

    /// Gives a letter or digit as a variable's name holds it.
    pub fn name_character(&self, code: u8) -> Option<u8> {
        self.letter(code).map(|letter| self.a + letter).or(self.is_digit(code).then_some(code))
    }

    /// Says whether `code` is a colon or a newline. The end of the text counts too.
    pub fn ends_statement(&self, code: Option<u8>) -> bool {
        code.is_none_or(|code| code == self.newline) || code == self.colon
    }

    /// Says how many bytes the ROM passes over on meeting `code`: spaces, and control codes with their operands.
    pub fn blank_length(&self, code: u8) -> usize {
        match code {
            _ if !self.is_ascii() => usize::from(code == self.space || code == ZX81_CURSOR),
            _ if code > self.space || code == self.newline || Some(code) == self.low_keyword => 0,
            0x10..=0x15 => 2,
            0x16..=0x17 => 3,
            _ => 1,
        }
    }

    /// Gives the index of the first byte that means something.
    pub fn skip_blanks(&self, bytes: &[u8]) -> usize {
        let mut at = 0;
        while let Some(length @ 1..) = bytes.get(at).map(|&code| self.blank_length(code)) {
            at += length;
        }
        at.min(bytes.len())
    }

    /// Gives the index of the colon, THEN or end of line that ends the first statement. Like the ROM's, this search knows
    /// of quotes and hidden numbers but not of REM.
    pub fn statement_length(&self, bytes: &[u8]) -> usize {
        let (mut at, mut quoted) = (self.skip_blanks(bytes), false);
        loop {
            if bytes.get(at) == Some(&self.number_marker) {
                at += 1 + NUMBER_LENGTH;
            }
            let Some(&code) = bytes.get(at) else { return bytes.len() };
            quoted ^= code == self.quote;
            if code == self.newline || !quoted && (Some(code) == self.colon || code == self.then) {
                return at;
            }
            at += 1;
        }
    }

    /// Gives the index at which each statement of a line starts, by that search.
    pub fn statement_starts(&self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), move |&start| {
            let end = start + self.statement_length(&bytes[start..]);
            bytes.get(end).is_some_and(|&code| code != self.newline).then_some(end + 1)
        })
    }
}

//! Variables' names, each given a small number so that an address can be remembered for it.

use std::collections::HashMap;

const LETTERS: u32 = 26;

/// Which variables can share a name. Those of different kinds can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// This is a simple number or a FOR loop's variable.
    Number,
    /// This is an array of numbers.
    Array,
    /// This is a simple string or an array of characters: the two can't share a name.
    String,
}

/// One-letter names come first, 26 of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    /// This many names have one letter.
    pub const SHORT_NAMES: usize = 3 * LETTERS as usize;

    /// `letter` counts from 0 for A.
    pub fn short(kind: Kind, letter: u8) -> Self {
        Self(kind as u32 * LETTERS + u32::from(letter))
    }

    /// Gives its number, to index a table by.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Gives its kind. A long name is always a number's.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 / LETTERS {
            1 => Kind::Array,
            2 => Kind::String,
            _ => Kind::Number,
        }
    }

    /// Gives its letter, from 0 for A, unless the name is a long one.
    pub fn letter(self) -> Option<u8> {
        (self.index() < Self::SHORT_NAMES).then_some((self.0 % LETTERS) as u8)
    }
}

/// The long names met so far, in the machine's codes: with one space between words, and on the Spectrum in lower case.
#[derive(Clone, Debug, Default)]
pub struct Names {
    known: HashMap<Vec<u8>, Name>,
    spellings: Vec<Vec<u8>>,
}

impl Names {
    /// Gives the name that is spelt so, and adds it if it is new.
    pub fn long(&mut self, spelling: Vec<u8>) -> Name {
        *self.known.entry(spelling).or_insert_with_key(|spelling| {
            self.spellings.push(spelling.clone());
            Name((Name::SHORT_NAMES + self.spellings.len() - 1) as u32)
        })
    }

    /// Gives the codes of a long name.
    pub fn spelling(&self, long: Name) -> &[u8] {
        &self.spellings[long.index() - Name::SHORT_NAMES]
    }
}

//! What keeps a text from being read.

use std::ops::Range;

use sinclair_machine::{Family, Model};

use super::source_map::{Position, Text};

pub(super) const NO_LISTING_IN_PAGE: &str = "this page has no listing: it only describes a program";
pub(super) const NO_LISTING: &str = "this text has no listing: no row starts with a line number and a command. If it \
                                     is a web page, it only describes a program";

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
    /// Says whether the only fault of a text is that it has no listing.
    #[doc(hidden)]
    pub fn is_no_listing(&self) -> bool {
        [NO_LISTING_IN_PAGE, NO_LISTING].contains(&self.cause.as_str())
    }

    pub(super) fn new(Position { row, column }: Position, range: Range<usize>, cause: String) -> Self {
        Self { row, column, range, cause }
    }

    pub(super) fn at(text: &str, range: Range<usize>, cause: String) -> Self {
        Self::new(Text::new(text).position(range.start), range, cause)
    }

    pub(super) fn whole(cause: impl Into<String>) -> Self {
        Self { row: 0, column: 0, range: 0..0, cause: cause.into() }
    }
}

/// An error whose row and column have not been worked out yet.
pub(super) struct Fault {
    pub range: Range<usize>,
    pub cause: String,
}

/// Says that the character that starts `text` cannot be stored.
pub(super) fn lacks(model: Model, text: &str) -> String {
    match text.chars().next().unwrap_or(' ') {
        '[' if text.starts_with("[!include") => "a listing cannot include another file".to_owned(),
        '\\' | '%' | '[' if model.family() == Family::Zx81 => {
            format!("{} is no escape that is known for the {model}", text.chars().take(3).collect::<String>())
        }
        character => format!("the {model} has no character {character:?} (U+{:04X})", u32::from(character)),
    }
}

//! A text as an editor sees it. The language server and the web page put their questions to a [`Document`].
//!
//! Every place is a byte offset in the text. A text that is half typed still gets an answer for all that can be read.

mod complete;
mod highlight;
mod hover;
mod rename;
mod symbols;
#[cfg(test)]
mod tests;

use std::ops::Range;

use sinclair_machine::Model;

pub use self::complete::Completion;
pub use self::highlight::Class;
use self::highlight::Token;
pub use self::hover::Hover;
pub use self::rename::{Edit, EditError};
pub use self::symbols::Mention;
use super::Diagnostic;
use crate::listing::{Listing, Notation, TextError};

/// A text, with the listings in it and an index of their words.
pub struct Document {
    text: String,
    model: Option<Model>,
    notation: Option<Notation>,
    listings: Vec<Listing>,
    /// This says why there are no listings.
    error: Option<TextError>,
    /// These are in the order of the text, and do not overlap.
    tokens: Vec<Token>,
    mentions: Vec<Mention>,
}

impl Document {
    /// Reads `text`. The machine and the notation are told from it where they are not given.
    pub fn new(text: &str, model: Option<Model>, notation: Option<Notation>) -> Self {
        let (listings, error) = match Listing::read(text, model, notation) {
            Ok(listings) => (listings, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let mentions: Vec<_> = listings.iter().enumerate().flat_map(|(at, one)| symbols::index(at, one)).collect();
        let tokens = highlight::tokens(&listings, &mentions);
        Self { text: text.to_owned(), model, notation, listings, error, tokens, mentions }
    }

    /// Gives what `sinclair check` finds. A text that has nothing but comments yet is not at fault.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let is_begun = self.text.lines().map(str::trim).any(|row| !row.is_empty() && !row.starts_with('#'));
        let whole = self.error.clone().filter(|_| is_begun).map(Diagnostic::from);
        self.listings.iter().flat_map(Listing::diagnostics).chain(whole).collect()
    }

    /// Gives the machine that the text at `offset` is for.
    pub fn model_at(&self, offset: usize) -> Model {
        let listing = self.listings.get(self.listing_at(offset));
        listing.map(|listing| listing.program.model()).or(self.model).unwrap_or(Model::Zx48)
    }

    /// Gives the index of the last listing that has begun by `offset`, or else 0.
    fn listing_at(&self, offset: usize) -> usize {
        let has_begun =
            |listing: &Listing| listing.source_map.lines().first().is_some_and(|line| line.range.start <= offset);
        self.listings.iter().rposition(has_begun).unwrap_or(0)
    }
}

/// Finds the item under the cursor or, failing that, the one that ends at it.
fn under<T>(items: &[T], offset: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<&T> {
    let inside = items.iter().find(|item| range(item).contains(&offset));
    inside.or_else(|| items.iter().find(|item| range(item).end == offset))
}

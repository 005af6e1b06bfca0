//! Renaming and renumbering, as edits to the text. Each keeps what the program does, or is refused.

use std::collections::HashMap;
use std::ops::Range;

use super::symbols::{Mention, Symbol};
use super::{Class, Document};
use crate::analysis::{Renumbering, Severity};

/// One change to the text. The edits of a set are in order and do not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// These bytes go.
    pub range: Range<usize>,
    /// This takes their place.
    pub text: String,
}

/// Why a text cannot be changed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(String);

impl Document {
    /// Gives the name or line number at `offset`.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>, EditError> {
        Ok(self.named_at(offset)?.range.clone())
    }

    /// Gives a variable, function or label another name everywhere, or a line another number.
    pub fn rename(&self, offset: usize, new: &str) -> Result<Vec<Edit>, EditError> {
        let (Mention { listing, symbol, range, .. }, new) = (self.named_at(offset)?, new.trim());
        let old = &self.text[range.clone()];
        let new = match symbol {
            &Symbol::Line(line) => {
                let start = new.parse().map_err(|_| EditError(format!("{new} is no line number")))?;
                return self
                    .renumber_as(*listing, &Renumbering { start, lines: line..=line, ..Renumbering::default() });
            }
            Symbol::Variable(_) if !self.listings[*listing].program.variables().is_empty() => {
                return Err(EditError("the variables that are saved with this listing would keep their names".into()));
            }
            Symbol::Label(_) => new.trim_start_matches('@').to_owned(),
            _ if old.ends_with('$') => format!("{}$", new.trim_end_matches('$')),
            _ => new.to_owned(),
        };
        let mut edits: Vec<_> =
            self.mentions(offset).map(|mention| Edit { range: mention.range.clone(), text: new.clone() }).collect();
        edits.sort_by_key(|edit| edit.range.start);
        let mut text = self.text.clone();
        edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
        let after = Self::new(&text, self.model, self.notation);
        if after.outline() != self.outline() || after.errors() > self.errors() {
            Err(EditError(format!("{old} cannot be called {new} on the {}", self.model_at(offset))))
        } else if after.sharing() != self.sharing() {
            Err(EditError(format!("the name {new} is taken")))
        } else {
            Ok(edits)
        }
    }

    /// Renumbers the listing at `offset` from 10 in tens.
    pub fn renumber(&self, offset: usize) -> Result<Vec<Edit>, EditError> {
        self.renumber_as(self.listing_at(offset), &Renumbering::default())
    }

    fn renumber_as(&self, listing: usize, how: &Renumbering) -> Result<Vec<Edit>, EditError> {
        let Some(listing) = self.listings.get(listing) else { return Ok(Vec::new()) };
        if let Some(error) = listing.errors.first() {
            return Err(EditError(error.to_string()));
        }
        let (text, warnings) = listing.renumbered(&self.text, how).map_err(|error| EditError(error.to_string()))?;
        // An editor has no place for the warning that the command gives.
        if let Some(warning) = warnings.first().filter(|_| text != self.text) {
            let cause = format!("`{}` names a line by a sum, which cannot be followed", warning.text);
            return Err(EditError(format!("{cause}. `sinclair renumber` renumbers the rest")));
        }
        // Only digits change, so the rows match. An edit for each keeps the editor's cursor and marks in place.
        let mut start = 0;
        let rows = self.text.split_inclusive('\n').zip(text.split_inclusive('\n')).filter_map(|(old, new)| {
            let range = start..start + old.trim_end().len();
            start += old.len();
            (old != new).then(|| Edit { range, text: new.trim_end().to_owned() })
        });
        Ok(rows.collect())
    }

    fn named_at(&self, offset: usize) -> Result<&Mention, EditError> {
        let mention = self.mention_at(offset).filter(|mention| !mention.range.is_empty());
        mention.ok_or_else(|| EditError("there is no variable, function, label or line number here".into()))
    }

    /// A good name leaves the text with the same words, for the same machines.
    fn outline(&self) -> (Vec<Class>, Vec<sinclair_machine::Model>) {
        let models = self.listings.iter().map(|listing| listing.program.model());
        (self.tokens.iter().map(|token| token.class).collect(), models.collect())
    }

    fn errors(&self) -> usize {
        self.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    /// Gives, for each mention, the first that means the same thing. A free name leaves these as they were.
    fn sharing(&self) -> Vec<usize> {
        let mut firsts = HashMap::new();
        let mentions = self.mentions.iter().enumerate();
        mentions.map(|(index, mention)| *firsts.entry((mention.listing, &mention.symbol)).or_insert(index)).collect()
    }
}

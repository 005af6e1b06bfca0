//! Explains the word under the cursor.

use std::ops::Range;

use super::highlight::Topic;
use super::{Document, under};
use crate::analysis::Help;
use crate::layout::SystemVariable;
use crate::profile::Profile;

/// An explanation, in plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// It is about these bytes of the text.
    pub range: Range<usize>,
    /// This says what the word is, in a row.
    pub title: String,
    /// This says more.
    pub text: String,
}

impl Document {
    /// Explains a keyword, a system variable's address or a ROM routine's. For a jump or a name it shows the definition.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        self.definition_of(offset).or_else(|| self.help_on(offset))
    }

    fn definition_of(&self, offset: usize) -> Option<Hover> {
        let mention = self.mention_at(offset).filter(|mention| !mention.defines && mention.range.end > offset)?;
        let start = self.mentions(offset).find(|mention| mention.defines)?.range.start;
        let map = &self.listings[mention.listing].source_map;
        // A label may have a row to itself, above its line.
        let line = map.lines().iter().find(|line| line.range.end >= start)?;
        let title = format!("Line {}, at row {}", line.number, map.row(line.range.start));
        Some(Hover { range: mention.range.clone(), title, text: self.text[line.range.clone()].trim().to_owned() })
    }

    fn help_on(&self, offset: usize) -> Option<Hover> {
        let (token, model) = (under(&self.tokens, offset, |token| &token.range)?, self.model_at(offset));
        let (title, text) = match token.topic? {
            Topic::Keyword(keyword) => {
                let help = Help::named(model, keyword.spelling(model)?)?;
                let example = if help.example.is_empty() { String::new() } else { format!("\n\n{}", help.example) };
                (help.usage.to_owned(), format!("{}{example}", help.meaning))
            }
            Topic::Routine(address) => (format!("ROM routine at {address}"), Profile::of(model).rom.explain(address)?),
            Topic::Address(address) => {
                let SystemVariable { name, address: start, length, meaning, .. } = SystemVariable::at(model, address)?;
                let title = match length {
                    1 => format!("System variable {name}"),
                    _ => format!("System variable {name}, byte {} of {length}", address - start + 1),
                };
                (title, meaning.to_owned())
            }
        };
        Some(Hover { range: token.range.clone(), title, text })
    }
}

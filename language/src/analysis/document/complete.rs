//! Offers the words that can stand at the cursor.

use std::collections::BTreeMap;
use std::ops::Range;

use super::symbols::Symbol;
use super::{Class, Document};
use crate::analysis::Help;
use crate::keyword::keywords;

/// A word that can be put in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// This is the word.
    pub text: String,
    /// This says what kind of word it is.
    pub class: Class,
    /// A keyword has its help.
    pub help: Option<Help>,
}

impl Document {
    /// Gives the part of a word that lies before `offset`, and all that could take its place. The editor narrows them.
    ///
    /// A half-typed line is not read as it will be, so this goes by the characters of the row.
    pub fn complete(&self, offset: usize) -> (Range<usize>, Vec<Completion>) {
        let (offset, model) = (self.text.floor_char_boundary(offset), self.model_at(offset));
        let row = self.text[..offset].rsplit(['\n', '\r']).next().unwrap_or_default();
        let before =
            row.trim_end_matches(|character: char| character.is_ascii_alphanumeric() || "$_@".contains(character));
        let mut word = row[before.len()..].trim_start_matches(|digit: char| digit.is_ascii_digit());
        // The second half of GO TO is no word by itself.
        let halves = keywords(model).filter_map(|(.., spelling)| Some(&spelling[..=spelling.find(' ')?]));
        let capitals = before.to_ascii_uppercase();
        if let Some(half) = halves.into_iter().find(|half| ends_with_word(&capitals, half)) {
            word = &row[before.len() - half.len()..];
        }
        let (range, before) =
            (offset - word.len()..offset, row[..row.len() - word.len()].trim_end().to_ascii_uppercase());
        let is_remark = self
            .tokens
            .iter()
            .any(|token| token.class == Class::Comment && token.range.start < offset && offset <= token.range.end);
        if is_remark
            || before.trim_start().starts_with('#')
            || before.matches('"').count() % 2 == 1 && !word.starts_with('@')
        {
            return (range, Vec::new());
        }
        let starts_statement = before
            .trim_start_matches(|character: char| character.is_ascii_digit() || character.is_whitespace())
            .is_empty()
            || before.ends_with(':')
            || ends_with_word(&before, "THEN");
        let completions = if word.starts_with('@') {
            self.names(&range, |symbol| matches!(symbol, Symbol::Label(_)))
        } else if ends_with_word(&before, "FN") {
            self.names(&range, |symbol| matches!(symbol, Symbol::Function(_)))
        } else {
            // Colours are items of a PRINT as well as commands.
            let fits = |help: &Help, is_command| is_command == starts_statement || COLOURS.contains(&help.keyword);
            let all = keywords(model).zip(Help::all(model));
            let fitting = all.filter(|((_, keyword, _), help)| {
                Class::of(*keyword) != Class::Operator && fits(help, keyword.is_command())
            });
            let keywords = fitting.map(|((_, keyword, text), help)| Completion {
                text: text.to_owned(),
                class: Class::of(keyword),
                help: Some(help),
            });
            let mut names = self
                .names(&range, |symbol| !starts_statement && matches!(symbol, Symbol::Variable(_) | Symbol::Label(_)));
            names.extend(keywords);
            names
        };
        (range, completions)
    }

    /// Gives the listing's names as they are spelled where they are defined, less the one that is being typed.
    fn names(&self, typed: &Range<usize>, is_wanted: impl Fn(&Symbol) -> bool) -> Vec<Completion> {
        let listing = self.listing_at(typed.start);
        let definitions = self.mentions.iter().filter(|mention| {
            mention.defines
                && mention.listing == listing
                && mention.range.end != typed.end
                && is_wanted(&mention.symbol)
        });
        let names: BTreeMap<_, _> = definitions
            .map(|mention| match (&mention.symbol, &self.text[mention.range.clone()]) {
                (Symbol::Label(_), name) => (format!("@{name}"), Class::Line),
                (Symbol::Function(_), name) => (name.to_owned(), Class::Function),
                (_, name) => (name.to_owned(), Class::Variable),
            })
            .collect();
        names.into_iter().map(|(text, class)| Completion { text, class, help: None }).collect()
    }
}

const COLOURS: [&str; 6] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];

fn ends_with_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|rest| !rest.ends_with(|letter: char| letter.is_ascii_alphabetic()))
}

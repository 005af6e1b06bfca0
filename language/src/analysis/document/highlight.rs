//! Says what each word of a text is, as the machine will store it. So `TOTAL` is never coloured as `TO` and `TAL`.

use std::ops::Range;

use super::Document;
use super::symbols::{Mention, Symbol};
use crate::analysis::statements::constant;
use crate::keyword::Keyword;
use crate::listing::Listing;
use crate::listing::pieces::{Kind, unterminated, words};

/// What a word is, for choosing its colour or its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// It is a command, or a word such as THEN or AT.
    Keyword,
    /// It is a built-in function, or the name after FN.
    Function,
    /// It is a variable or a parameter.
    Variable,
    /// It is a number.
    Number,
    /// It is a string, with its quotes.
    String,
    /// It follows REM, or is a row that is no part of the program.
    Comment,
    /// It is a symbol.
    Operator,
    /// It is a line's number or a label, in its own place or in a jump.
    Line,
}

impl Class {
    pub(super) fn of(keyword: Keyword) -> Self {
        use Keyword::*;
        match keyword {
            At | Tab | Line | Then | To | Step | And | Or | Not => Self::Keyword,
            LessOrEqual | GreaterOrEqual | NotEqual | Power => Self::Operator,
            _ if keyword.is_command() => Self::Keyword,
            _ => Self::Function,
        }
    }
}

pub(super) struct Token {
    pub range: Range<usize>,
    pub class: Class,
    pub topic: Option<Topic>,
}

/// What there may be help on.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Keyword(Keyword),
    Address(u16),
    /// USR calls this address.
    Routine(u16),
}

impl Document {
    /// Gives the words in the order of the text. None overlaps another or leaves its row.
    pub fn highlights(&self) -> impl Iterator<Item = (Range<usize>, Class)> {
        self.tokens.iter().flat_map(|token| {
            let mut start = token.range.start;
            self.text[token.range.clone()].split(['\n', '\r']).filter_map(move |row| {
                let range = start..start + row.len();
                start = range.end + 1;
                (!row.is_empty()).then_some((range, token.class))
            })
        })
    }
}

pub(super) fn tokens(listings: &[Listing], mentions: &[Mention]) -> Vec<Token> {
    let plain = |range, class| Token { range, class, topic: None };
    let named = mentions.iter().filter_map(|Mention { range, symbol, .. }| match symbol {
        Symbol::Label(_) => Some(plain(range.start - 1..range.end, Class::Line)),
        Symbol::Line(_) => Some(plain(range.clone(), Class::Line)),
        Symbol::Function(_) => Some(plain(range.clone(), Class::Function)),
        Symbol::Variable(_) | Symbol::Parameter(..) => None,
    });
    let comments = listings.iter().flat_map(|listing| listing.source_map.comments());
    let comments = comments.map(|range| plain(range.clone(), Class::Comment));
    let mut tokens: Vec<_> = named.chain(comments).chain(listings.iter().flat_map(in_lines)).collect();
    tokens.retain(|token| !token.range.is_empty());
    // The sort is stable, so of two that start together the more particular one is kept.
    tokens.sort_by_key(|token| token.range.start);
    tokens.dedup_by(|next, kept| next.range.start < kept.range.end);
    tokens
}

fn in_lines(listing: &Listing) -> Vec<Token> {
    let (model, mut tokens) = (listing.program.model(), Vec::new());
    for line in listing.source_map.lines() {
        let words: Vec<_> = words(model, unterminated(model, &line.body)).collect();
        for (index, word) in words.iter().enumerate() {
            // The digits of `VAL "100"` count as a number.
            let start = index.saturating_sub(usize::from(word.kind == Kind::String));
            let address = constant(model, &line.body, &words[start..]).map(|constant| match &words[..start] {
                [.., before] if before.kind == Kind::Keyword(Keyword::Usr) => Topic::Routine(constant.value),
                _ => Topic::Address(constant.value),
            });
            let (class, topic) = match word.kind {
                Kind::Keyword(keyword) => (Class::of(keyword), Some(Topic::Keyword(keyword))),
                Kind::Name => (Class::Variable, None),
                Kind::Number => (Class::Number, address),
                Kind::String => (Class::String, address),
                Kind::Remark => (Class::Comment, None),
                Kind::Symbol(_) | Kind::Blank | Kind::Hidden => (Class::Operator, None),
            };
            tokens.push(Token { range: line.range_of(word.range.clone()), class, topic });
        }
    }
    tokens
}

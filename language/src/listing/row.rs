//! A row of a text file, cleaned of what word processors and scanners do to it. It remembers where each of its
//! characters stood in the file, for messages and for edits in place.

use std::ops::Range;

/// Cyrillic capitals that a scanner takes for the Latin ones below them.
const LOOK_ALIKES: [&str; 2] = ["АВЕКМНОРСТХаеорсх", "ABEKMHOPCTXaeopcx"];

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub text: String,
    /// For each byte of `text`, the offset in the file of the character that it came from.
    origins: Vec<usize>,
}

impl Row {
    /// `text` starts at offset `start` of its file.
    pub fn new(text: &str, start: usize) -> Self {
        let mut row = Self::default();
        let is_balanced = text.matches('"').count().is_multiple_of(2);
        let mut is_quoted = false;
        for (at, character) in text.char_indices() {
            let mut buffer = [0; 4];
            is_quoted ^= character == '"';
            let cleaned = match character {
                '“' | '”' | '„' | '″' if is_quoted && is_balanced => "\"\"",
                '“' | '”' | '„' | '″' => "\"",
                '‘' | '’' | '′' => "'",
                '‐'..='—' | '−' => "-",
                '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => " ",
                '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' | '\r' | '\u{c}' | '\u{1a}' => "",
                '…' => "...",
                '≤' => "<=",
                '≥' => ">=",
                '≠' => "<>",
                '‹' => "<",
                '›' => ">",
                '×' => "*",
                '÷' => "/",
                '↑' => "^",
                'Ѐ'..='ӿ' if let Some(index) = LOOK_ALIKES[0].chars().position(|other| other == character) => {
                    &LOOK_ALIKES[1][index..=index]
                }
                _ => character.encode_utf8(&mut buffer),
            };
            row.push(cleaned, start + at);
        }
        row
    }

    /// Adds text that stands for whatever is at `origin` in the file.
    pub fn push(&mut self, text: &str, origin: usize) {
        self.text += text;
        self.origins.resize(self.text.len(), origin);
    }

    pub fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.origins.extend(&other.origins);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].to_owned(), origins: self.origins[range].to_vec() }
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.origins.truncate(length);
    }

    /// The offset in the file of the byte `at`, or of the last one if the row is shorter.
    pub fn origin(&self, at: usize) -> usize {
        self.origins.get(at).or(self.origins.last()).copied().unwrap_or(0)
    }
}

//! A row of a text file, cleaned of what word processors and scanners do to it. It remembers where each of its
//! characters stood in the file, for messages and for edits in place.

use std::ops::Range;

/// A scanner takes these Cyrillic letters for the Latin ones after them.
const LOOK_ALIKES: [&str; 2] = ["АВЕКМНОРСТХаеорсх", "ABEKMHOPCTXaeopcx"];

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub text: String,
    /// A blank row stands above it.
    pub is_set_off: bool,
    /// Each byte of `text` came from the character, entity or label between these offsets of the file.
    origins: Vec<[u32; 2]>,
}

impl Row {
    /// Cleans `text`, which starts at offset `start` of its file.
    pub fn new(text: &str, start: usize) -> Self {
        let mut row = Self::default();
        for (at, character) in text.char_indices() {
            let origin = start + at..start + at + character.len_utf8();
            row.push(character.encode_utf8(&mut [0; 4]), origin);
        }
        row.cleaned()
    }

    /// Gives the rows in `range` of `file` that are not blank.
    pub fn all(file: &str, range: Range<usize>) -> Vec<Self> {
        let (mut rows, mut is_set_off) = (Vec::new(), false);
        for range in ranges(&file[range.clone()]).map(|row| range.start + row.start..range.start + row.end) {
            let row = Self { is_set_off, ..Self::new(&file[range.clone()], range.start) };
            is_set_off = row.is_blank();
            rows.extend((!is_set_off).then_some(row));
        }
        rows
    }

    pub fn cleaned(self) -> Self {
        if self.text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return self;
        }
        let mut row = Self { is_set_off: self.is_set_off, ..Self::default() };
        let is_balanced = self.text.matches('"').count().is_multiple_of(2);
        let mut is_quoted = false;
        for (at, character) in self.text.char_indices() {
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
            row.push(cleaned, self.origin(at..at + 1));
        }
        row
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Adds text that stands for whatever is at `origin` in the file.
    pub fn push(&mut self, text: &str, origin: Range<usize>) {
        self.text += text;
        self.origins.resize(self.text.len(), [origin.start as u32, origin.end as u32]);
    }

    pub fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.origins.extend(&other.origins);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].to_owned(), is_set_off: false, origins: self.origins[range].to_vec() }
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.origins.truncate(length);
    }

    /// Says where `part`, which must be borrowed from its text, stands in that text.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Says where some bytes of its text stand in the file.
    pub fn origin(&self, bytes: Range<usize>) -> Range<usize> {
        let end_of_row = self.origins.last().map_or(0, |last| last[1]);
        let start = self.origins.get(bytes.start).map_or(end_of_row, |first| first[0]);
        let end = self.origins.get(bytes).and_then(<[_]>::last).map_or(start, |last| last[1]);
        start as usize..end as usize
    }

    /// Says where `part`, which must be borrowed from its text, stands in the file.
    pub fn origin_of(&self, part: &str) -> Range<usize> {
        self.origin(self.range_of(part))
    }

    /// Says where it stands in the file, without the blanks at its ends.
    pub fn place(&self) -> Range<usize> {
        self.origin_of(self.text.trim())
    }
}

/// Gives each row of `text`, without the CR, LF or CRLF that ends it.
pub(super) fn ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let row_at = |start: usize| start..text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    std::iter::successors(Some(row_at(0)), move |last| {
        let next = last.end + if text[last.end..].starts_with("\r\n") { 2 } else { 1 };
        (next <= text.len()).then(|| row_at(next))
    })
}

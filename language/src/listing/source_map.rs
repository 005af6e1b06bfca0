//! Where each part of a program stands in the text that it was read from.
//!
//! Every range is in bytes of that text, whatever its notation: a keyword covers its letters, a graphic its escape, a
//! quote its `&quot;`, and a label's number the label. [`SourceMap::position`] turns an offset into a row and column.

use std::ops::Range;
use std::sync::Arc;

use super::row;

/// The places of one listing's lines, labels and comments in its text.
#[derive(Clone, Debug)]
pub struct SourceMap {
    pub(super) text: Arc<Text>,
    pub(super) lines: Vec<SourceLine>,
    pub(super) labels: Vec<Label>,
    pub(super) comments: Vec<Range<usize>>,
    /// The digits of the autostart line stand here.
    pub(crate) autostart: Option<Range<usize>>,
    pub(crate) saved: Vec<SavedField>,
}

/// A text and its rows. All the listings of one text share it.
#[derive(Debug)]
pub(super) struct Text {
    text: String,
    rows: Vec<Range<usize>>,
}

/// A place in a text, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Rows count from 1.
    pub row: usize,
    /// Columns count characters, from 1.
    pub column: usize,
}

/// One line as the text has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceLine {
    /// This is its number, whether written or automatic.
    pub number: u16,
    /// The digits of its number stand here. The range is empty if it was numbered automatically.
    pub digits: Range<usize>,
    /// All of it stands here, from its number or label to the end of its last row, without the line break.
    pub range: Range<usize>,
    /// It is stored as these bytes, after its number and length. A number alone, which deletes a line, has none.
    pub body: Vec<u8>,
    /// The program has it: it is no number alone, and no later line of the same number replaces it.
    pub is_stored: bool,
    /// Each byte of `body` stands between these offsets. They are equal for one that is not written.
    pub(super) places: Vec<[u32; 2]>,
}

/// A label, and the places that use it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// This is its name, without the `@`.
    pub name: String,
    /// It stands for this line.
    pub line: u16,
    /// Its name stands here, before a colon.
    pub definition: Range<usize>,
    /// Its name stands at each of these, in place of the line's number.
    pub uses: Vec<Range<usize>>,
}

/// A number in the text that gives some bytes of the saved variables, the low one first.
#[derive(Clone, Debug)]
pub(crate) struct SavedField {
    pub bytes: Range<usize>,
    pub digits: Range<usize>,
    pub is_hex: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), rows: row::ranges(text).collect() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn row(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let row = self.row(offset);
        let before = &self.text[self.rows[row - 1].start..self.text.floor_char_boundary(offset)];
        Position { row, column: before.trim_start_matches('\u{feff}').chars().count() + 1 }
    }
}

impl SourceMap {
    /// Gives the whole text, which may hold other listings too.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// Gives the row, from 1, that has the byte at `offset`.
    pub fn row(&self, offset: usize) -> usize {
        self.text.row(offset)
    }

    /// Gives the row and column of the byte at `offset`.
    pub fn position(&self, offset: usize) -> Position {
        self.text.position(offset)
    }

    /// Says where a row stands, without its line break. Rows count from 1.
    pub fn row_range(&self, row: usize) -> Option<Range<usize>> {
        self.text.rows.get(row.checked_sub(1)?).cloned()
    }

    /// Gives every line in the order of the text, even one that the program does not keep.
    pub fn lines(&self) -> &[SourceLine] {
        &self.lines
    }

    /// Finds the line that the program has under `number`.
    pub fn line(&self, number: u16) -> Option<&SourceLine> {
        self.lines.iter().find(|line| line.number == number && line.is_stored)
    }

    /// Finds the line that has the byte at `offset`, or ends just before it.
    pub fn line_at(&self, offset: usize) -> Option<&SourceLine> {
        let line = self.lines[..self.lines.partition_point(|line| line.range.start <= offset)].last()?;
        (offset <= line.range.end).then_some(line)
    }

    /// Gives every label, in the order of the text.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Finds a label by its name, with or without the `@`.
    pub fn label(&self, name: &str) -> Option<&Label> {
        self.labels.iter().find(|label| label.name == name.strip_prefix('@').unwrap_or(name))
    }

    /// Gives the places of the comments, directives and prose among its lines, in the order of the text.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }
}

impl SourceLine {
    /// Says where some bytes of its body are written. Hidden numbers and the terminator take no room, as a rule.
    pub fn range_of(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.places.get(bytes.start).map_or(self.range.end, |first| first[0] as usize);
        let last = self.places.get(bytes.start..bytes.end.min(self.places.len())).and_then(<[_]>::last);
        start..last.map_or(start, |last| start.max(last[1] as usize))
    }
}

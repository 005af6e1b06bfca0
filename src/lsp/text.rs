//! An open text, with the conversions between its byte offsets and the protocol's rows and UTF-16 columns.

use std::cell::OnceCell;
use std::ops::Range;

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{self as lsp, Position, Uri};
use sinclair_frontend::source::named_form;
use sinclair_language::analysis::Document;
use sinclair_machine::Model;

pub struct Text {
    pub uri: Uri,
    pub content: String,
    rows: LineIndex,
    /// The analysis waits until it is wanted, since the next key often replaces the text first.
    document: OnceCell<Document>,
    /// Telling the machine means reading the text once for each, so during typing it is taken to be as it was.
    assumed: Option<Model>,
}

impl Text {
    /// `before` is the same file as it was a moment ago.
    pub fn new(uri: Uri, content: String, before: Option<&Self>) -> Self {
        let assumed = before.and_then(|before| before.document.get().map(|it| it.model_at(0)).or(before.assumed));
        Self { uri, rows: LineIndex::new(&content), content, document: OnceCell::new(), assumed }
    }

    /// Drops what was assumed of its machine, and says whether anything was.
    pub fn settle(&mut self) -> bool {
        self.assumed.take().inspect(|_| self.document = OnceCell::new()).is_some()
    }

    pub fn document(&self) -> &Document {
        let (model, notation) = named_form(self.uri.as_ref());
        self.document.get_or_init(|| Document::new(&self.content, model.or(self.assumed), notation))
    }

    /// A position past the end of its row, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(row) = self.rows.line(position.line) else { return self.content.len() };
        let wide = WideLineCol { line: position.line, col: position.character.min(row.len().into()) };
        let column = self.rows.to_utf8(WideEncoding::Utf16, wide).map_or(0, |place| place.col as usize);
        usize::from(row.start()) + self.content[row].trim_end_matches(['\r', '\n']).floor_char_boundary(column)
    }

    pub fn position(&self, offset: usize) -> Position {
        let place = self.rows.line_col(TextSize::new(self.content.floor_char_boundary(offset) as u32));
        Position::new(place.line, self.rows.to_wide(WideEncoding::Utf16, place).map_or(place.col, |wide| wide.col))
    }

    pub fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn location(&self, range: &Range<usize>) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(range))
    }
}

//! Lays an HTML page out in rows, much as a browser would.

use std::ops::Range;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::listing::row::Row;
use crate::listing::shape::{self, line_number};

/// These elements keep their spaces and line breaks, and stand on rows of their own.
const PREFORMATTED: &str = "pre textarea xmp listing plaintext";
/// These stand within a row. Pages often style them to keep their line breaks.
const CODE: &str = "code tt samp";
/// Nothing in these is shown.
const HIDDEN: &str = "script style title noscript noembed iframe";
/// These end the row before them and the row within them.
const BLOCKS: &str = "address article aside blockquote body caption center dd details div dl dt fieldset figcaption \
                      figure footer form h1 h2 h3 h4 h5 h6 head header hr html li main nav ol p section summary table \
                      tbody tfoot thead tr ul";
const CELLS: &str = "td th";
/// These may stand inside a line of a listing, to style it.
const INLINE: &str = "a abbr b big br cite del em font i img ins kbd mark nobr o:p s small span strike strong sub sup u \
                      var wbr";
/// No entity is longer than this.
const LONGEST_ENTITY: usize = 34;
/// Text that was taken for a tag is read again, up to this many times the page's length in all.
const MOST_REREADING: usize = 16;

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

/// Says whether a text is HTML. It is if it starts with a tag, which no listing does.
pub fn is_html(text: &str) -> bool {
    let text = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
    let Some(rest) = text.strip_prefix('<') else { return false };
    let name = rest.split([' ', '>', '/', '\t', '\r', '\n']).next().unwrap_or_default().to_ascii_lowercase();
    name.starts_with(['!', '?'])
        || [PREFORMATTED, CODE, HIDDEN, BLOCKS, INLINE, "meta link"].iter().any(|names| is_among(names, &name))
}

/// The rows of one paragraph or one preformatted element.
pub struct Passage {
    pub rows: Vec<Row>,
    pub is_preformatted: bool,
}

pub fn render(page: &str) -> Vec<Passage> {
    let mut renderer = Renderer { page, ..Renderer::default() };
    let (mut start, mut rereading_left) = (0, MOST_REREADING * page.len());
    while let Some(false_tag) = renderer.read_from(start, rereading_left > 0) {
        start = false_tag.start + 1;
        renderer.text(false_tag.start..start);
        rereading_left = rereading_left.saturating_sub(false_tag.len());
    }
    renderer.end_passage();
    renderer.passages
}

#[derive(Default)]
struct Renderer<'a> {
    page: &'a str,
    passages: Vec<Passage>,
    rows: Vec<Row>,
    row: Row,
    preformatted: usize,
    code: usize,
    is_hidden: bool,
    /// A `br` has just ended a row, so a line break in the source ends no other.
    follows_break: bool,
}

impl Renderer<'_> {
    /// Renders the page from `start`. If `is_wary`, it stops at a bare `<` of BASIC, as in `IF a<b THEN`, and gives the
    /// text that a browser would lose there.
    fn read_from(&mut self, start: usize, is_wary: bool) -> Option<Range<usize>> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let mut end = start;
        for token in Tokenizer::new_with_emitter(&self.page[start..], emitter).flatten() {
            let (span, name) = match &token {
                Token::StartTag(tag) => (tag.span, String::from_utf8_lossy(&tag.name)),
                Token::EndTag(tag) => (tag.span, String::from_utf8_lossy(&tag.name)),
                Token::String(text) => (text.span, "".into()),
                Token::Comment(comment) => (comment.span, "".into()),
                _ => continue,
            };
            let range = start + span.start..start + span.end;
            let Some(written) = self.page.get(range.clone()) else { continue };
            match token {
                Token::StartTag(_) if is_wary && self.is_false_tag(&name, written) => return Some(range),
                Token::StartTag(_) => self.tag(&name, true, range.clone()),
                Token::EndTag(_) => self.tag(&name, false, range.clone()),
                Token::String(_) if !self.is_hidden => self.text(range.clone()),
                _ => {}
            }
            end = range.end;
        }
        // A tag that nothing closes gives no token at all.
        (is_wary && self.page[end..].starts_with('<') && self.is_in_line()).then_some(end..self.page.len())
    }

    fn is_in_line(&self) -> bool {
        let rows = self.rows.last().into_iter().chain([&self.row]);
        rows.into_iter().any(starts_as_line) || self.preformatted + self.code > 0
    }

    fn is_false_tag(&self, name: &str, written: &str) -> bool {
        let is_known = [PREFORMATTED, CODE, HIDDEN, BLOCKS, CELLS, INLINE].iter().any(|names| is_among(names, name));
        let is_operator = |word: &str| ["THEN", "AND", "OR"].iter().any(|operator| operator.eq_ignore_ascii_case(word));
        let unquoted = || written[1..].split(['"', '\'']).step_by(2);
        let is_basic = || unquoted().any(|part| part.contains('<') || part.split_whitespace().any(is_operator));
        !written.starts_with("<!") && self.is_in_line() && (!is_known && starts_as_line(&self.row) || is_basic())
    }

    fn tag(&mut self, name: &str, opens: bool, range: Range<usize>) {
        let count = |depth: usize| if opens { depth + 1 } else { depth.saturating_sub(1) };
        if name == "br" {
            self.end_row();
            self.follows_break = true;
        } else if is_among(HIDDEN, name) {
            self.is_hidden = opens;
        } else if is_among(CODE, name) {
            self.code = count(self.code);
        } else if is_among(CELLS, name) && !self.row.text.is_empty() && !self.row.text.ends_with(' ') {
            self.row.push(" ", range);
        } else if is_among(PREFORMATTED, name) {
            self.end_passage();
            self.preformatted = count(self.preformatted);
        } else if is_among(BLOCKS, name) && self.preformatted == 0 {
            self.end_passage();
        } else if is_among(BLOCKS, name) && !self.row.is_blank() {
            self.end_row();
            self.follows_break = true;
        }
    }

    fn text(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let rest = &self.page[at..range.end];
            let (text, length) = entity(rest).unwrap_or_else(|| {
                let length = if rest.starts_with("\r\n") { 2 } else { rest.ceil_char_boundary(1) };
                (rest[..length].to_owned(), length)
            });
            let keeps_layout = self.preformatted + self.code > 0;
            match text.as_str() {
                "\r\n" | "\r" | "\n" if keeps_layout && self.follows_break => {}
                "\r\n" | "\r" | "\n" if keeps_layout => self.end_row(),
                "\r\n" | "\r" | "\n" | " " | "\t" if !keeps_layout => {
                    if !self.row.text.is_empty() && !self.row.text.ends_with(' ') {
                        self.row.push(" ", at..at + length);
                    }
                }
                text => self.row.push(text, at..at + length),
            }
            (at, self.follows_break) = (at + length, false);
        }
    }

    fn end_row(&mut self) {
        let mut row = std::mem::take(&mut self.row);
        if self.preformatted + self.code == 0 {
            row.truncate(row.text.trim_end_matches(' ').len());
        }
        let row = row.cleaned();
        self.row.is_set_off = row.is_blank();
        self.rows.extend((!row.is_blank()).then_some(row));
    }

    fn end_passage(&mut self) {
        self.end_row();
        self.row.is_set_off = false;
        if !self.rows.is_empty() {
            self.passages
                .push(Passage { rows: std::mem::take(&mut self.rows), is_preformatted: self.preformatted > 0 });
        }
    }
}

/// Only the start is read, since this is asked at every tag of a row that may be very long.
fn starts_as_line(row: &Row) -> bool {
    line_number(&row.text[..row.text.floor_char_boundary(shape::LONGEST_START)]).is_some()
}

/// Gives the meaning and length of the entity that starts `text`. Each is decoded alone, so that its place is known.
fn entity(text: &str) -> Option<(String, usize)> {
    let name = text.strip_prefix('&')?.bytes().take(LONGEST_ENTITY);
    let end = 1 + name.take_while(|&key| key.is_ascii_alphanumeric() || key == b'#').count();
    let written = &text[..end + usize::from(text[end..].starts_with(';'))];
    let decoded = Tokenizer::new_with_emitter(written, DefaultEmitter::<usize>::new_with_span()).flatten();
    let bytes: Vec<u8> =
        decoded.flat_map(|token| if let Token::String(text) = token { text.value.0 } else { Vec::new() }).collect();
    Some((String::from_utf8(bytes).ok().filter(|decoded| decoded != written)?, written.len()))
}

//! A whole text becomes programs: its listings are found, and for each the machine and notation are chosen.

use std::sync::Arc;

use sinclair_machine::Model;

use super::attempt::Attempt;
use super::error::{NO_LISTING, NO_LISTING_IN_PAGE};
use super::header::Header;
use super::include::Include;
use super::notation::Notation;
use super::outline::{Outline, Setting};
use super::program::{MOST_BYTES, Program, too_long};
use super::row::Row;
use super::source_map::{SourceMap, Text};
use super::{Fault, TextError, guess, html, markdown, parts, series};

const MOST_TEXT: usize = 2 << 20;
const MOST_LISTINGS: usize = 1000;
const MOST_ERRORS: usize = 100;
const MOST_DOUBTS: usize = 8;

/// A program as a text has it, with what was learnt in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// This is the program. If there are errors, it is what could be read.
    pub program: Program,
    /// The text is written in this notation.
    pub notation: Notation,
    /// The machine was told from the program itself.
    pub model_is_guess: bool,
    /// The text is a web page, which may have lost parts of the listing.
    pub is_page: bool,
    /// That page is HTML, where an article's listings stand among scraps of BASIC.
    pub is_html: bool,
    /// The text has comments or prose, which are no part of the program.
    pub has_comments: bool,
    /// These devices are named in `# attach:` rows.
    pub attachments: Vec<String>,
    /// These files are named in `# include:` rows.
    pub includes: Vec<Include>,
    /// These say what was assumed, left out or replaced.
    pub notes: Vec<String>,
    /// These say what could not be read.
    pub errors: Vec<TextError>,
    /// These rows, from 1, were left out as prose although they touch the line above.
    pub dropped_rows: Vec<usize>,
    /// This says where each part of the program stands in the text.
    pub source_map: SourceMap,
}

impl Listing {
    /// Reads the listings in `text`, which may be a page or hold several programs. The machine and the notation are
    /// told from the text where they are not given.
    pub fn read(text: &str, model: Option<Model>, notation: Option<Notation>) -> Result<Vec<Self>, TextError> {
        if text.len() > MOST_TEXT {
            return Err(TextError::whole("the text is longer than 2 MiB, which is the limit"));
        }
        // Markdown may start with a tag too.
        let is_markdown = markdown::is_markdown(text);
        let is_html = !is_markdown && html::is_html(text);
        let is_page = is_markdown || is_html;
        let (mut named, title) =
            if is_markdown { (markdown::model(text), markdown::title(text)) } else { (None, None) };
        let (shared, mut listings) = (Arc::new(Text::new(text)), Vec::new());
        let blocks = match (is_markdown, is_html) {
            (true, _) => markdown::blocks(text),
            (_, true) => html::blocks(text).into_iter().map(Block::Rows).collect(),
            _ => vec![Block::Rows(Row::all(text, 0..text.len()))],
        };
        for mut outline in blocks.into_iter().flat_map(|block| block.outlines(is_page, notation)) {
            // A program with no lines can still be written out, and says which machine it is for.
            if outline.lines.is_empty() && outline.errors.is_empty() && (is_page || outline.header.model.is_none()) {
                continue;
            }
            if listings.len() == MOST_LISTINGS {
                return Err(TextError::whole(format!(
                    "the text has more than {MOST_LISTINGS} listings, which is the limit"
                )));
            }
            let header = &mut outline.header;
            header.model = header.model.or(named);
            header.name = header.name.take().or(title.map(str::to_owned));
            // A machine that is named at the top of a plain text holds for all its programs.
            named = if is_page { named } else { header.model };
            let listing = Self::from_outline(&shared, outline, model, notation);
            listings.push(Self { is_page, is_html, has_comments: is_page || listing.has_comments, ..listing });
        }
        let nothing = if is_page { NO_LISTING_IN_PAGE } else { NO_LISTING };
        if listings.is_empty() { Err(TextError::whole(nothing)) } else { Ok(listings) }
    }

    fn from_outline(text: &Arc<Text>, outline: Outline, model: Option<Model>, notation: Option<Notation>) -> Self {
        let (model, notation) = (model.or(outline.header.model), notation.or(outline.header.notation));
        let bodies: Vec<_> = outline.lines.iter().map(|line| line.body.text.as_str()).collect();
        let attempt = |model| Attempt::new(&outline, &bodies, model, notation);
        let Attempt { program, notation, mut notes, mut errors, lines, saved, .. } =
            model.map_or_else(|| guess::likeliest(attempt, &bodies), attempt);
        notes.extend(notes_on_rows(text, &outline));
        let Outline { header, labels, errors: more_errors, skipped, dropped, .. } = outline;
        errors.extend(more_errors);
        errors.sort_by_key(|fault| fault.range.start);
        let locate = |Fault { range, cause }| TextError::new(text.position(range.start), range, cause);
        let has_comments = header.has_comments || !skipped.is_empty();
        let mut comments = [header.rows, skipped].concat();
        comments.sort_by_key(|range| range.start);
        Self {
            program,
            notation,
            model_is_guess: model.is_none(),
            is_page: false,
            is_html: false,
            has_comments,
            attachments: header.attachments,
            includes: header.includes,
            notes,
            errors: errors.into_iter().take(MOST_ERRORS).map(locate).collect(),
            dropped_rows: dropped.into_iter().map(|offset| text.row(offset)).collect(),
            source_map: SourceMap {
                text: text.clone(),
                lines,
                labels,
                comments,
                autostart: header.autostart_digits,
                saved,
            },
        }
    }

    /// Gives the row of the text, from 1, where a line stands.
    pub fn row_of(&self, line: u16) -> Option<usize> {
        self.source_map.line(line).map(|line| self.source_map.row(line.range.start))
    }

    /// Reads a text that must hold one listing and no errors. Of a page, it takes the first listing.
    fn read_whole(text: &str, model: Option<Model>) -> Result<Self, TextError> {
        let mut listings = Self::read(text, model, None)?;
        if let Some(Self { source_map: second, is_page: false, .. }) = listings.get(1) {
            let range = second.lines.first().map_or(0..0, |line| line.digits.clone());
            return Err(TextError::new(second.position(range.start), range, "a second program starts here".to_owned()));
        }
        let mut listing = listings.swap_remove(0);
        if listing.errors.is_empty() { Ok(listing) } else { Err(listing.errors.swap_remove(0)) }
    }
}

/// A part of a text that may hold listings.
pub(super) enum Block {
    Rows(Vec<Row>),
    /// Its line breaks are gone.
    Collapsed(Row),
}

impl Block {
    fn outlines(self, is_page: bool, notation: Option<Notation>) -> impl Iterator<Item = Outline> {
        let setting = move |rows: &[Row]| {
            let is_exact = notation == Some(Notation::Exact) || rows.iter().any(Header::says_exact);
            Setting { is_page, is_exact }
        };
        let (collapsed, parts) = match self {
            Self::Collapsed(run) => (Some(Outline::read_collapsed(&run, setting(&[]))), Vec::new()),
            Self::Rows(rows) => {
                let is_exact = setting(&rows).is_exact;
                (None, parts::split(rows, is_exact))
            }
        };
        collapsed.into_iter().chain(parts.into_iter().map(move |rows| {
            let setting = setting(&rows);
            Outline::read(rows, setting)
        }))
    }
}

/// Says which rows were left out or joined.
fn notes_on_rows(text: &Text, outline: &Outline) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((first, more)) = outline.skipped.split_first() {
        let row = text.row(first.start);
        notes.push(match more.len() {
            0 => format!("row {row} is no line of BASIC, and was left out"),
            more => format!("row {row} and {more} more are no lines of BASIC, and were left out"),
        });
    }
    let joined: Vec<_> = outline.joins.iter().map(|&offset| text.row(offset)).collect();
    if !joined.is_empty() {
        notes.push(format!("a wrapped row was joined to the one above it: {}", series("row", &joined)));
    }
    for &(offset, has_space) in outline.doubts.iter().take(MOST_DOUBTS) {
        let (row, space) = (text.row(offset), if has_space { "a space" } else { "no space" });
        notes.push(format!(
            "row {row} goes on inside a string, and was joined with {space}. To be exact, end the row above with \\"
        ));
    }
    notes.extend(outline.header.unused.map(|directive| format!("the {directive} directive has no effect")));
    notes
}

impl Program {
    /// Reads a listing in any notation. Without `model`, the machine is told from the text.
    ///
    /// A line that the machine's syntax check would refuse is stored all the same, and fails when it is reached.
    pub fn from_text(text: &str, model: Option<Model>) -> Result<Self, TextError> {
        Ok(Listing::read_whole(text, model)?.program)
    }

    /// Enters the lines of `text` as if they were typed: each replaces the line of its number, and a number alone
    /// deletes it.
    pub fn patch(&mut self, text: &str) -> Result<(), TextError> {
        let (old, patch) = (self.unmasked(), Listing::read_whole(text, Some(self.model))?);
        let mut lines: Vec<_> = old.lines().collect();
        lines.retain(|line| patch.source_map.lines.iter().all(|written| written.number != line.number()));
        for line in patch.program.lines() {
            let place = lines.iter().position(|old| old.number() > line.number()).unwrap_or(lines.len());
            lines.insert(place, line);
        }
        let bytes = lines.iter().flat_map(|line| line.stored()).chain(old.tail().iter().copied()).collect();
        let patched = Self { bytes, ..old.into_owned() };
        if patched.size() > MOST_BYTES {
            return Err(TextError::whole(too_long()));
        }
        *self = patched;
        Ok(())
    }
}

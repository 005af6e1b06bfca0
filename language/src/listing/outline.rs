//! Finds the lines of one listing among its rows: comments and directives, a title, continued and wrapped rows, lines
//! run together, and automatic numbers. Nothing here depends on the machine.

use std::ops::Range;

use super::header::Header;
use super::labels::Labels;
use super::markdown::split_run;
use super::row::Row;
use super::shape::{self, Numbered, line_number, numbered};
use super::source_map::Label;
use super::tokens::leading_command;
use super::{Fault, wrap};
use crate::layout::line::NUMBER_LIMIT;

/// Lines with no numbers get them as zmakebas gives them.
const FIRST_AUTOMATIC_NUMBER: usize = 10;
const AUTOMATIC_STEP: usize = 2;
/// A text with more rows than this for each one that looks like a line is mostly prose.
const MOSTLY_PROSE: usize = 4;
const MOST_ROWS: usize = 20_000;

/// A line, still as text.
pub(super) struct Written {
    pub number: u16,
    /// The digits of its number stand here in the file. The range is empty if it was numbered automatically.
    pub digits: Range<usize>,
    /// All of it stands here in the file.
    pub range: Range<usize>,
    pub body: Row,
}

/// What is known of a listing's rows before they are read.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// They come from a page, where captions may stand among the lines.
    pub is_page: bool,
    /// They are in the exact notation, which allows no freedoms.
    pub is_exact: bool,
}

#[derive(Default)]
pub(super) struct Outline {
    pub header: Header,
    pub lines: Vec<Written>,
    pub labels: Vec<Label>,
    /// It has labels, automatic numbers or continued rows.
    pub is_free: bool,
    pub errors: Vec<Fault>,
    /// The rows of prose that were left out stand here.
    pub skipped: Vec<Range<usize>>,
    /// Those of them that touch the line above start at these offsets.
    pub dropped: Vec<usize>,
    /// Wrapped rows were joined at these offsets.
    pub joins: Vec<usize>,
    /// These joins lie in strings, and may be wrong by a space. The flag says whether one was put in.
    pub doubts: Vec<(usize, bool)>,
}

impl Outline {
    pub fn read(mut rows: Vec<Row>, setting: Setting) -> Self {
        let mut outline = Self::default();
        // Blanks at the end of most rows are padding. Those on a few rows are part of their lines.
        if rows.iter().filter(|row| row.text.ends_with([' ', '\t'])).count() > (rows.len() * 3 / 4).max(1) {
            rows.iter_mut().for_each(|row| row.truncate(row.text.trim_end().len()));
        }
        let has_labels = rows.iter().any(|row| shape::label(&row.text).is_some());
        if !setting.is_exact && !has_labels && rows.len() <= MOST_ROWS {
            wrap::Joined { rows, joins: outline.joins, doubts: outline.doubts } = wrap::join(&rows);
        }
        rows = outline.join_continued(rows);
        if let [run] = &rows[..]
            && !setting.is_exact
            && let lines @ [_, _, ..] = &split_run(run)[..]
        {
            rows = lines.to_vec();
        }
        outline.take_lines(&rows, setting);
        outline
    }

    /// Reads a listing that a page has run together on one row.
    pub fn read_collapsed(run: &Row, setting: Setting) -> Self {
        let mut outline = Self::default();
        outline.take_lines(&split_run(run), setting);
        outline
    }

    fn take_lines(&mut self, rows: &[Row], setting: Setting) {
        let commands = rows.iter().filter(|row| shape::is_statement(&row.text)).count();
        let has_numbers = rows.iter().any(|row| line_number(&row.text).is_some());
        if let Some(excess) = rows.get(MOST_ROWS) {
            self.refuse(excess.place(), format!("the listing has more than {MOST_ROWS} lines, which is the limit"));
        } else if rows.iter().any(|row| shape::label(&row.text).is_some()) || !has_numbers && 2 * commands > rows.len()
        {
            self.number_automatically(rows);
        } else {
            self.take_numbered(rows, setting);
        }
    }

    fn refuse(&mut self, range: Range<usize>, cause: impl Into<String>) {
        self.errors.push(Fault { range, cause: cause.into() });
    }

    /// Joins each row that ends in a backslash to the next, and hands comments and directives to the header.
    fn join_continued(&mut self, rows: Vec<Row>) -> Vec<Row> {
        let mut joined = Vec::<Row>::new();
        let (mut continues, mut follows_comment) = (false, false);
        for mut row in rows {
            let ends_in_backslash = shape::ends_in_backslash(&row.text);
            row.is_set_off |= std::mem::take(&mut follows_comment);
            match joined.last_mut() {
                // Before a new line, the backslash is a character, or a mosaic that has lost its blanks.
                Some(last) if continues && !row.text.starts_with('#') && line_number(&row.text).is_none() => {
                    last.truncate(last.text.len() - 1);
                    last.append(&row);
                    self.is_free = true;
                }
                // Some listers give each statement a row of its own.
                Some(last)
                    if has_open_end(last)
                        && row.text.starts_with([' ', '\t'])
                        && leading_command(&row.text, false).is_some() =>
                {
                    last.append(&row);
                }
                _ => match self.header.take(&row) {
                    Ok(false) => joined.push(row),
                    taken => {
                        taken.err().into_iter().for_each(|cause| self.refuse(row.place(), cause));
                        follows_comment = true;
                        continue;
                    }
                },
            }
            continues = ends_in_backslash;
        }
        joined
    }

    fn take_numbered(&mut self, rows: &[Row], Setting { is_page, is_exact }: Setting) {
        let Some(start) = first_line(rows, is_exact) else { return };
        let prose = paragraphs(rows, start);
        let is_numbered = |index: usize| !prose[index] && numbered(&rows[index].text).is_some();
        let last = (0..rows.len()).rfind(|&index| is_numbered(index)).unwrap_or(0);
        for (index, row) in rows.iter().enumerate() {
            let text = row.text.as_str();
            let is_afterword = index > last
                && !shape::could_be_basic(text)
                && leading_command(text, false).is_none()
                && !shape::has_spoilt_number(text);
            match (shape::mistyped_number(text).filter(|_| !is_exact), numbered(text)) {
                (Some(word), _) => {
                    let cause =
                        format!("{word} is no line number. Mend it or, if the row is a comment, start it with #");
                    self.refuse(row.origin_of(word), cause);
                }
                _ if index < start => self.skipped.push(row.place()),
                (_, Some(Numbered { number, digits, rest })) if !prose[index] => self.push(number, digits, row, rest),
                _ if shape::is_rule(text) || prose[index] && (is_page || is_afterword) => {
                    self.skipped.push(row.place())
                }
                _ if is_afterword => {
                    self.skipped.push(row.place());
                    self.dropped.push(row.place().start);
                }
                _ => self.refuse(
                    row.place(),
                    "this row has no line number. If it goes on from the row above, end that one with \\; \
                     if it is a comment, start it with #",
                ),
            }
        }
        // In a text that is mostly prose, a table such as "7 Move up" is no listing.
        let is_orderly = self.errors.is_empty() && self.lines.is_sorted_by_key(|line| line.number);
        if !is_orderly && rows.len() > MOSTLY_PROSE * self.lines.len().max(2) {
            (self.lines, self.errors) = (Vec::new(), Vec::new());
        }
    }

    /// Adds a line. `digits` and `rest` are parts of `row`.
    fn push(&mut self, number: usize, digits: &str, row: &Row, rest: &str) {
        match u16::try_from(number).ok().filter(|&number| number < NUMBER_LIMIT) {
            Some(number) => {
                let body = row.slice(row.range_of(rest.trim_start_matches([' ', '\t'])));
                let range = row.origin_of(row.text.trim_start());
                self.lines.push(Written { number, digits: row.origin_of(digits), range, body });
            }
            None => self.refuse(row.place(), format!("a line's number must be below {NUMBER_LIMIT}")),
        }
    }

    fn number_automatically(&mut self, rows: &[Row]) {
        self.is_free = true;
        let (mut next, mut step) = (FIRST_AUTOMATIC_NUMBER, AUTOMATIC_STEP);
        let mut labels = Labels::default();
        for row in rows {
            let (mut digits, mut rest) = row.text.trim_start().split_at(0);
            if let Some(written) = numbered(rest) {
                Numbered { number: next, digits, rest } = written;
                // `9000+5` sets the step too.
                if let Some(written) = rest.strip_prefix('+').and_then(numbered) {
                    (step, rest) = (written.number.max(1), written.rest);
                }
            }
            if let Some((name, after)) = shape::label(rest) {
                labels.define(name, row.origin_of(name), &mut self.errors);
                rest = after;
            }
            if !rest.trim().is_empty() {
                labels.attach(next);
                self.push(next, digits, row, rest);
                next = next.saturating_add(step);
            }
        }
        labels.attach(next);
        if let Some((name, range)) = self.header.autostart_label.clone() {
            self.header.autostart = labels.refer(&name, range, &mut self.errors);
        }
        for line in &mut self.lines {
            line.body = labels.replace(&line.body, &mut self.errors);
        }
        self.labels = labels.into_vec();
    }
}

/// Finds the row where the listing starts. "3D MAZE" and "1984 EDITION" are titles, but "5 PRNT" is a line.
fn first_line(rows: &[Row], is_exact: bool) -> Option<usize> {
    let first = rows.iter().position(|row| line_number(&row.text).is_some()).filter(|_| !is_exact);
    let first_number = first.and_then(|first| line_number(&rows[first].text));
    let is_line = |row: &Row| {
        numbered(&row.text).is_some_and(|Numbered { number, rest, .. }| {
            rest.trim().is_empty()
                || rest.starts_with(char::is_whitespace) && first_number.is_none_or(|first| number <= first)
        })
    };
    if first.is_none() && 2 * rows.iter().filter(|row| is_line(row)).count() < rows.len() {
        return None;
    }
    let is_title = |index: usize| first > Some(index) && is_heading(&rows[index], &rows[index + 1]);
    (0..rows.len()).find(|&at| first == Some(at) || is_line(&rows[at]) && !is_title(at))
}

/// Says for each row whether it is in a paragraph of prose below `start`. Such a row may start with a number by chance.
fn paragraphs(rows: &[Row], start: usize) -> Vec<bool> {
    let mut is_prose = false;
    let judge = |(index, row): (usize, &Row)| {
        if row.is_set_off || line_number(&row.text).is_some() {
            is_prose = index > start && numbered(&row.text).is_none() && !shape::is_statement(&row.text);
        }
        is_prose
    };
    rows.iter().enumerate().map(judge).collect()
}

/// Says whether a row is such as "3 BLIND MICE": just words after its number, and set off from what follows.
fn is_heading(row: &Row, next: &Row) -> bool {
    let words = numbered(&row.text).map_or("", |row| row.rest.trim());
    let is_set_off = next.is_set_off || numbered(&next.text).is_none();
    is_set_off && words.contains(' ') && words.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
}

fn has_open_end(row: &Row) -> bool {
    row.text.trim_end().ends_with(':') && line_number(&row.text).is_some()
}

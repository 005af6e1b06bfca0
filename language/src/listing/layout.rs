//! Finds the lines of a listing among the rows of a text: comments and directives, a title, continued rows, lines
//! run together, labels and automatic numbers. Nothing here depends on the machine.

use std::collections::HashMap;
use std::ops::Range;

use super::header::Header;
use super::notation::Notation;
use super::page::split_run;
use super::program::LINE_NUMBER_LIMIT;
use super::row::Row;
use super::tokens::leading_command;

/// As zmakebas numbers lines.
const FIRST_AUTOMATIC_NUMBER: usize = 10;
const AUTOMATIC_STEP: usize = 2;
/// Rows for each one that looks like a line.
const MOSTLY_PROSE: usize = 4;
const MOST_ROWS: usize = 20_000;
const LONGEST_LABEL: usize = 64;

/// A line, still as text.
pub(super) struct Written {
    pub number: u16,
    /// Where the digits of its number stand in the file. Empty if it was numbered automatically.
    pub digits: Range<usize>,
    pub body: Row,
}

#[derive(Default)]
pub(super) struct Layout {
    pub header: Header,
    pub lines: Vec<Written>,
    /// Whether it has labels, automatic numbers or continued rows.
    pub is_free: bool,
    /// Offsets in the file, and causes.
    pub errors: Vec<(usize, String)>,
    /// The offsets of the rows of prose above and below the listing.
    pub skipped: Vec<usize>,
}

impl Layout {
    /// Reads `range` of `file`.
    pub fn read(file: &str, range: Range<usize>, is_collapsed: bool) -> Self {
        let mut layout = Self::default();
        let mut rows = Vec::new();
        if is_collapsed {
            rows.push(Row::new(&file[range.clone()].replace('\n', " "), range.start));
        } else {
            let mut at = range.start;
            for text in file[range].split(['\r', '\n']) {
                rows.extend(Some(Row::new(text, at)).filter(|row| !row.text.trim().is_empty()));
                at += text.len() + 1;
            }
            // Blanks at the end of most rows are padding. Those on a few rows are part of their lines.
            if rows.iter().filter(|row| row.text.ends_with([' ', '\t'])).count() > (rows.len() * 3 / 4).max(1) {
                rows.iter_mut().for_each(|row| row.truncate(row.text.trim_end().len()));
            }
            rows = layout.join_continued(rows);
        }
        if let [run] = &rows[..]
            && layout.header.notation != Some(Notation::Exact)
            && let lines = split_run(run)
            && (lines.len() > 1 || is_collapsed)
        {
            rows = lines;
        }
        if let Some(excess) = rows.get(MOST_ROWS) {
            layout
                .errors
                .push((excess.origin(0), format!("the listing has more than {MOST_ROWS} lines, which is the limit")));
            return layout;
        }
        let commands = rows.iter().filter(|row| is_statement(&row.text)).count();
        let numbered = rows.iter().filter(|row| is_numbered_command(row)).count();
        if rows.iter().any(|row| label(&row.text).is_some()) || numbered == 0 && 2 * commands > rows.len() {
            layout.number_automatically(rows);
        } else {
            layout.take_numbered(file, &rows);
        }
        layout
    }

    /// Joins each row that ends in a backslash to the next, and hands comments and directives to the header.
    fn join_continued(&mut self, rows: Vec<Row>) -> Vec<Row> {
        let mut joined = Vec::<Row>::new();
        let mut continues = false;
        for row in rows {
            let ends_in_backslash = row.text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            let is_comment = row.text.starts_with('#');
            match joined.last_mut() {
                // Before a new line, the backslash is a character, or a mosaic that has lost its blanks.
                Some(last) if continues && !is_comment && !is_numbered_command(&row) => {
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
                    Ok(true) => continue,
                    Err(cause) => {
                        self.errors.push((row.origin(0), cause));
                        continue;
                    }
                },
            }
            continues = ends_in_backslash;
        }
        joined
    }

    fn take_numbered(&mut self, file: &str, rows: &[Row]) {
        let is_exact = self.header.notation == Some(Notation::Exact);
        let first = rows.iter().position(is_numbered_command).filter(|_| !is_exact);
        let first_number = first.and_then(|first| split_number(&rows[first].text)).map(|split| split.0);
        // "3D MAZE" and "1984 EDITION" are titles. "5 PRNT" is a line with a mistake.
        let is_line = |row: &Row| {
            split_number(&row.text).is_some_and(|(number, _, rest)| {
                rest.trim().is_empty()
                    || rest.starts_with(char::is_whitespace) && first_number.is_none_or(|first| number <= first)
            })
        };
        if first.is_none() && 2 * rows.iter().filter(|row| is_line(row)).count() < rows.len() {
            return;
        }
        let is_title = |index: usize| first > Some(index) && is_heading(file, &rows[index], &rows[index + 1]);
        let start =
            (0..rows.len()).find(|&at| first == Some(at) || is_line(&rows[at]) && !is_title(at)).unwrap_or(rows.len());
        let last = rows.iter().rposition(|row| split_number(&row.text).is_some()).unwrap_or(0);
        for (index, row) in rows.iter().enumerate() {
            let could_be_basic = || row.text.contains(['"', '=', ';']) && row.text.contains(char::is_alphanumeric);
            match split_number(&row.text) {
                _ if index < start => self.skipped.push(row.origin(0)),
                Some((number, digits, rest)) => self.push(number, Some(digits), row, rest),
                None if index > last && !could_be_basic() && leading_command(&row.text, false).is_none() => {
                    self.skipped.push(row.origin(0));
                }
                None => {
                    let cause = "this row has no line number. If it goes on from the row above, end that one with \\; \
                                 if it is a comment, start it with #";
                    self.errors.push((row.origin(0), cause.to_owned()));
                }
            }
        }
        // In a text that is mostly prose, a table such as "7 Move up" is no listing.
        let is_orderly = self.errors.is_empty() && self.lines.is_sorted_by_key(|line| line.number);
        if !is_orderly && rows.len() > MOSTLY_PROSE * self.lines.len().max(2) {
            (self.lines, self.errors) = (Vec::new(), Vec::new());
        }
    }

    fn push(&mut self, number: usize, digits: Option<Range<usize>>, row: &Row, rest: &str) {
        match u16::try_from(number).ok().filter(|&number| number < LINE_NUMBER_LIMIT) {
            Some(number) => {
                let (start, length) = digits.map_or((0, 0), |digits| (digits.start, digits.len()));
                let body = row.slice(row.text.len() - rest.trim_start_matches([' ', '\t']).len()..row.text.len());
                self.lines.push(Written { number, digits: row.origin(start)..row.origin(start) + length, body });
            }
            None => self.errors.push((row.origin(0), format!("a line's number must be below {LINE_NUMBER_LIMIT}"))),
        }
    }

    fn number_automatically(&mut self, rows: Vec<Row>) {
        self.is_free = true;
        let (mut next, mut step) = (FIRST_AUTOMATIC_NUMBER, AUTOMATIC_STEP);
        let (mut labels, mut waiting) = (HashMap::new(), Vec::new());
        for row in &rows {
            let (mut rest, mut digits) = (row.text.as_str(), None);
            if let Some((number, place, after)) = split_number(rest) {
                (next, digits, rest) = (number, Some(place), after);
                // `9000+5` sets the step too.
                if let Some((new_step, _, after)) = rest.strip_prefix('+').and_then(split_number) {
                    (step, rest) = (new_step.max(1), after);
                }
            }
            if let Some((name, after)) = label(rest) {
                if labels.insert(name, next).is_some() {
                    self.errors.push((row.origin(0), format!("the label @{name} is defined twice")));
                }
                waiting.push(name);
                rest = after;
            }
            if !rest.trim().is_empty() {
                labels.extend(waiting.drain(..).map(|name| (name, next)));
                self.push(next, digits, row, rest);
                next = next.saturating_add(step);
            }
        }
        if let Some(name) = &self.header.autostart_label {
            match labels.get(name.as_str()) {
                Some(&line) => self.header.autostart = line.try_into().ok(),
                None => self.errors.push((0, format!("the label @{name} is not defined"))),
            }
        }
        for line in &mut self.lines {
            line.body = replace_labels(&line.body, &labels, &mut self.errors);
        }
    }
}

/// The number that starts `text`, where its digits are, and what follows.
fn split_number(text: &str) -> Option<(usize, Range<usize>, &str)> {
    let start = text.len() - text.trim_start().len();
    let rest = text[start..].trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = start..text.len() - rest.len();
    (!digits.is_empty()).then(|| (text[digits.clone()].parse().unwrap_or(usize::MAX), digits, rest))
}

fn is_numbered_command(row: &Row) -> bool {
    split_number(&row.text).is_some_and(|split| leading_command(split.2, true).is_some())
}

/// Such as "3 BLIND MICE": just words after its number, and set off from what follows.
fn is_heading(file: &str, row: &Row, next: &Row) -> bool {
    let words = split_number(&row.text).map_or("", |split| split.2.trim());
    let is_set_off =
        file[row.origin(0)..next.origin(0)].matches('\n').count() > 1 || split_number(&next.text).is_none();
    is_set_off && words.contains(' ') && words.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
}

/// "Load the tape." starts with a command too, but it is a sentence.
fn is_statement(text: &str) -> bool {
    let is_in_one_case = |word: &str| word == word.to_ascii_uppercase() || word == word.to_ascii_lowercase();
    leading_command(text, false).is_some_and(is_in_one_case) && !text.trim_end().ends_with('.')
}

fn has_open_end(row: &Row) -> bool {
    row.text.trim_end().ends_with(':') && is_numbered_command(row)
}

/// The label that starts `text`, and what follows its colon.
fn label(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('@')?.split_once(':')?;
    (!name.is_empty() && name.len() <= LONGEST_LABEL && !name.contains(' ')).then_some((name, rest))
}

/// Labels are replaced in strings too, for the sake of `VAL "@name"`.
fn replace_labels(body: &Row, labels: &HashMap<&str, usize>, errors: &mut Vec<(usize, String)>) -> Row {
    let is_remark = leading_command(&body.text, false).is_some_and(|command| command.eq_ignore_ascii_case("REM"));
    let (mut replaced, mut copied, mut is_quoted) = (Row::default(), 0, false);
    for (at, mark) in body.text.match_indices(['@', '"']) {
        is_quoted ^= mark == "\"";
        if mark == "\"" || at < copied || body.text[..at].ends_with('\\') || body.text[..at].ends_with("\\@") {
            continue;
        }
        let rest = &body.text[at + 1..];
        let ends_word = |length: &usize| {
            rest.get(*length..).is_some_and(|after| !after.starts_with(|next: char| next.is_ascii_alphanumeric()))
        };
        let mut lengths = (1..=LONGEST_LABEL).rev().filter(ends_word);
        if let Some((length, number)) = lengths.find_map(|length| Some((length, labels.get(&rest[..length])?))) {
            replaced.append(&body.slice(copied..at));
            replaced.push(&number.to_string(), body.origin(at));
            copied = at + 1 + length;
        } else if !is_quoted && !is_remark {
            let name: String = rest.chars().take_while(|next| !" :".contains(*next)).take(LONGEST_LABEL).collect();
            errors.push((body.origin(at), format!("the label @{name} is not defined")));
        }
    }
    replaced.append(&body.slice(copied..body.text.len()));
    replaced
}

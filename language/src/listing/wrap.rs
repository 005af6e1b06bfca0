//! Joins the rows of lines that were wrapped, by the machine's own screen or by an editor.
//!
//! The rows' lengths show how the listing was wrapped, and the syntax check has the last word on each line. A row that
//! is not joined stays as it is, to be taken for a line, for prose or for an error.

use super::guess::Judge;
use super::header::Header;
use super::row::Row;
use super::shape::{self, before_remark, count_quotes, line_number, numbered};
use super::tokens::leading_command;

const SCREEN_WIDTH: usize = 32;
/// The screen gives a line's number this many columns.
const NUMBER_WIDTH: usize = 4;
/// Printers and terminals cut their rows at these widths.
const USUAL_WIDTHS: [usize; 5] = [40, 42, 64, 72, 80];
/// Nothing wraps a row that would have fitted in this many columns.
const NARROWEST: usize = 29;
/// With this many wrapped rows, their lengths leave no doubt how they were wrapped.
const ENOUGH_ROWS: usize = 4;
/// The syntax check may be given this many times the listing's length, so that the time stays in step with that.
const MOST_CHECKING: usize = 8;

/// The rows with wrapped lines made whole, and where that was done.
#[derive(Default)]
pub(super) struct Joined {
    pub rows: Vec<Row>,
    /// Each row that was joined to the one above starts at one of these offsets.
    pub joins: Vec<usize>,
    /// These were joined inside a string, where a space may have been meant or not. The flag says if one was put in.
    pub doubts: Vec<(usize, bool)>,
}

/// How a listing's rows were cut.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    /// Each was cut at a space, which was dropped.
    AtSpace,
    /// Each was cut at the width, even inside a word.
    AtWidth,
}

struct Wrapping<'a> {
    rows: &'a [Row],
    /// The first numbered command at or after each row has this number.
    next_numbers: Vec<Option<usize>>,
    cut: Cut,
    width: usize,
    /// The numbers took four columns when the rows were cut, and have lost their padding since.
    pads_numbers: bool,
    /// Every row that goes on from another is indented this far.
    indent: usize,
    is_certain: bool,
    judge: Judge,
    checking_left: usize,
}

pub(super) fn join(rows: &[Row]) -> Joined {
    let (mut wrapping, mut joined, mut at) = (Wrapping::measure(rows), Joined::default(), 0);
    while let Some(first) = rows.get(at) {
        let number = numbered(&first.text).filter(|_| shape::mistyped_number(&first.text).is_none());
        let (count, cut) = number.map_or((0, Cut::AtSpace), |line| wrapping.choose(at, line.number));
        let mut line = Growing::new(first);
        for (next, row) in (at + 1..).zip(&rows[at + 1..=at + count]) {
            let (start, was_quoted) = (row.place().start, line.is_quoted());
            let is_clean_cut = !line.row.text.ends_with(' ') && !row.text[wrapping.indent..].starts_with(' ');
            let has_space = wrapping.add(&mut line, next, cut);
            joined.joins.push(start);
            if was_quoted && is_clean_cut && !wrapping.is_certain {
                joined.doubts.push((start, has_space));
            }
        }
        joined.rows.push(line.row);
        at += 1 + count;
    }
    joined
}

/// A line as far as it has been joined.
struct Growing {
    row: Row,
    quotes: usize,
    is_remark: bool,
}

impl Growing {
    fn new(row: &Row) -> Self {
        let is_remark = before_remark(&row.text).len() < row.text.len();
        Self { row: row.clone(), quotes: count_quotes(&row.text), is_remark }
    }

    fn is_quoted(&self) -> bool {
        !self.is_remark && self.quotes % 2 == 1
    }
}

/// How likely a row is to go on from the one above it.
#[derive(PartialEq)]
enum Likelihood {
    Never,
    /// It does only if the line needs it to make sense.
    IfNeeded,
    /// It does unless the line makes sense only without it.
    Likely,
}

impl<'a> Wrapping<'a> {
    fn measure(rows: &'a [Row]) -> Self {
        let mut next_numbers: Vec<_> = rows.iter().map(|row| line_number(&row.text)).collect();
        let mut follows_line = false;
        let strays: Vec<_> = (0..rows.len())
            .filter(|&at| {
                let (text, is_line) = (&rows[at].text, next_numbers[at].is_some());
                follows_line = is_line || follows_line && !rows[at].is_set_off;
                let is_odd_line = numbered(text).is_some_and(|row| row.rest.starts_with(' ') || row.rest == ":");
                follows_line && !is_line && !is_odd_line && !text.starts_with('#') && !shape::is_rule(text)
            })
            .collect();
        for at in (1..rows.len()).rev() {
            next_numbers[at - 1] = next_numbers[at - 1].or(next_numbers[at]);
        }
        let widths = |pads_numbers| strays.iter().map(move |&at| width(&rows[at - 1], pads_numbers));
        let count_full = |pads_numbers, full: usize| {
            let nearly = widths(pads_numbers).filter(|&width| width == full || width + 1 == full).count();
            let exactly = widths(pads_numbers).filter(|&width| width == full).count();
            if 10 * nearly >= 7 * strays.len() { exactly } else { 0 }
        };
        let pads_numbers = count_full(true, SCREEN_WIDTH) > count_full(false, SCREEN_WIDTH);
        let widest = widths(false).max().unwrap_or(0);
        let (cut, width) = match count_full(false, widest) {
            _ if count_full(pads_numbers, SCREEN_WIDTH) > 0 => (Cut::AtWidth, SCREEN_WIDTH),
            1 if USUAL_WIDTHS.contains(&widest) => (Cut::AtWidth, widest),
            2.. if widest >= NARROWEST => (Cut::AtWidth, widest),
            _ => (Cut::AtSpace, widest),
        };
        let indent = strays.iter().map(|&at| indent(&rows[at])).min().filter(|&indent| indent > 1).unwrap_or(0);
        let checking_left = MOST_CHECKING * rows.iter().map(|row| row.text.len()).sum::<usize>();
        let (is_certain, judge) = (strays.len() >= ENOUGH_ROWS, Judge::default());
        Self { rows, next_numbers, cut, width, pads_numbers, indent, is_certain, judge, checking_left }
    }

    /// Says how many of the rows below `first` belong to its line, and how they were cut.
    fn choose(&mut self, first: usize, number: usize) -> (usize, Cut) {
        let (mut line, mut count, mut likely) = (Growing::new(&self.rows[first]), 0, 0);
        for next in first + 1..self.rows.len() {
            match self.likelihood(&line, number, next) {
                Likelihood::Never => break,
                Likelihood::IfNeeded if self.is_whole(&line) => break,
                Likelihood::IfNeeded => {}
                Likelihood::Likely => likely += usize::from(likely == count),
            }
            self.add(&mut line, next, self.cut);
            count += 1;
        }
        if count == 0 {
            return (0, self.cut);
        }
        let other = if self.cut == Cut::AtSpace { Cut::AtWidth } else { Cut::AtSpace };
        for (count, cut) in [(count, self.cut), (count, other), (count - 1, self.cut)] {
            let mut line = Growing::new(&self.rows[first]);
            (first + 1..=first + count).for_each(|next| _ = self.add(&mut line, next, cut));
            if count > 0 && self.is_accepted(&line) {
                return (count, cut);
            }
        }
        // The line has a mistake. A row that fills the width has plainly been cut all the same.
        let is_cut = self.is_full(first) || !self.is_whole(&Growing::new(&self.rows[first]));
        (if is_cut { likely } else { 0 }, self.cut)
    }

    fn likelihood(&self, line: &Growing, number: usize, at: usize) -> Likelihood {
        let (above, row) = (&self.rows[at - 1], &self.rows[at]);
        let text = row.text.as_str();
        let is_full = self.is_full(at - 1);
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let would_have_fitted = width(above, true) + 1 + first_word.chars().count() <= NARROWEST;
        let next_number = self.next_numbers.get(at + 1).copied().flatten();
        let is_in_order = |other: usize| number < other && next_number.is_none_or(|next| other < next);
        let is_text = line.is_quoted() || line.is_remark;
        if row.is_set_off || shape::ends_in_backslash(&above.text) || indent(row) < self.indent {
            return Likelihood::Never;
        }
        match numbered(text) {
            Some(other) if line_number(text).is_some() => {
                let is_in_string = line.is_quoted() && !would_have_fitted && !is_in_order(other.number);
                if is_in_string { Likelihood::IfNeeded } else { Likelihood::Never }
            }
            _ if shape::mistyped_number(text).is_some() && !line.is_quoted() => Likelihood::Never,
            Some(_) if would_have_fitted => Likelihood::Never,
            Some(other) if is_in_order(other.number) && (other.rest.starts_with(' ') || other.rest == ":") => {
                Likelihood::IfNeeded
            }
            Some(other) if !is_full && (other.rest.is_empty() || other.rest.starts_with(' ')) => Likelihood::IfNeeded,
            _ if text.starts_with('#') && text[1..].starts_with(|key: char| key.is_ascii_digit()) && is_full => {
                Likelihood::Likely
            }
            _ if Header::is_directive(row) || would_have_fitted => Likelihood::IfNeeded,
            _ if is_full => Likelihood::Likely,
            _ if shape::is_rule(text) && !line.is_quoted() => Likelihood::Never,
            // These may as well be lines that have lost their numbers.
            _ if line.is_remark && shape::has_spoilt_number(text) => Likelihood::Never,
            _ if line.is_remark && leading_command(text, false).is_some_and(shape::is_in_capitals) => Likelihood::Never,
            // Words after a name would be taken for more of the name.
            _ if !is_text && shape::is_wordy(text) && !starts_with_operator(first_word) => Likelihood::IfNeeded,
            _ => Likelihood::Likely,
        }
    }

    fn is_full(&self, at: usize) -> bool {
        self.cut == Cut::AtWidth && width(&self.rows[at], self.pads_numbers) == self.width
    }

    /// Joins the row `at` to `line`, and says whether that took any spaces.
    fn add(&self, line: &mut Growing, at: usize, cut: Cut) -> bool {
        let row = &self.rows[at];
        let lacking = self.width.saturating_sub(width(&self.rows[at - 1], self.pads_numbers));
        let (spaces, skipped) = match cut {
            Cut::AtWidth if line.is_quoted() || line.is_remark => (lacking.min(SCREEN_WIDTH), self.indent),
            Cut::AtWidth => (lacking.min(1), self.indent),
            Cut::AtSpace => (usize::from(!line.row.text.ends_with(' ')), indent(row)),
        };
        let start = row.origin(skipped..skipped);
        line.row.push(&" ".repeat(spaces), start);
        line.row.append(&row.slice(skipped..row.text.len()));
        line.is_remark |= !line.is_quoted() && before_remark(&row.text).len() < row.text.len();
        line.quotes += count_quotes(&row.text);
        spaces > 0
    }

    /// Says whether a line could end here. The Spectrum takes one that ends in THEN or a colon, but nobody writes it.
    fn is_whole(&mut self, line: &Growing) -> bool {
        let text = line.row.text.trim_end();
        let is_open = text.ends_with("THEN") || text.ends_with("then") || text.ends_with(':') && text.len() > NARROWEST;
        self.checking_left == 0 || (line.is_remark || !is_open) && self.is_accepted(line)
    }

    fn is_accepted(&mut self, line: &Growing) -> bool {
        self.checking_left = self.checking_left.saturating_sub(line.row.text.len());
        self.checking_left > 0 && numbered(&line.row.text).is_some_and(|line| self.judge.accepts(line.rest))
    }
}

fn width(row: &Row, pads_number: bool) -> usize {
    let number = numbered(&row.text).filter(|_| pads_number && line_number(&row.text).is_some());
    row.text.chars().count() + number.map_or(0, |line| NUMBER_WIDTH.saturating_sub(row.range_of(line.digits).end))
}

fn indent(row: &Row) -> usize {
    row.text.len() - row.text.trim_start_matches([' ', '\t']).len()
}

fn starts_with_operator(word: &str) -> bool {
    ["AND", "OR", "TO", "STEP", "THEN"].iter().any(|operator| operator.eq_ignore_ascii_case(word))
}

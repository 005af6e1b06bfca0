//! Changes the lines of a listing within its text, and leaves every other row alone.

use std::collections::BTreeMap;
use std::ops::Range;

use sinclair_interpreter::{Listing, Program};

use crate::places::with_labels;

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';
const AUTOSTART: &str = "# autostart: ";

/// Which rows show their numbers, in a text whose lines are numbered automatically.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// Only those that did before show them.
    Automatic,
    /// New lines do too.
    Typed,
    /// Besides, a row with just a number puts the count right again after a line has come or gone.
    Pinned,
    /// Every line does.
    All,
}

/// A text, and where each of its lines stands.
pub(super) struct Rows<'a> {
    has_mark: bool,
    rows: Vec<&'a str>,
    /// This ends each row.
    end: &'static str,
    /// Each label is here with its `@`, by the number of its line.
    labels: BTreeMap<u16, String>,
    /// Each line's stored bytes and its rows are here, by its number.
    lines: BTreeMap<u16, (&'a [u8], Range<usize>)>,
    autostart: Option<u16>,
}

/// The parts of the row that starts a line.
struct Start<'a> {
    indent: &'a str,
    digits: &'a str,
    /// This is whatever stands between the number and the first statement: a step, a label, spaces.
    lead: &'a str,
    label: Option<&'a str>,
    statements: &'a str,
}

impl<'a> Start<'a> {
    fn of(row: &'a str) -> Self {
        let without_digits = |text: &'a str| text.trim_start_matches(|c: char| c.is_ascii_digit());
        let without_blanks = |text: &'a str| text.trim_start_matches([' ', '\t']);
        let before = |text: &'a str, rest: &str| &text[..text.len() - rest.len()];
        let numbered = without_blanks(row);
        let led = without_digits(numbered);
        let labelled = without_blanks(led.strip_prefix('+').map_or(led, without_digits));
        let label = labelled.split_once(':').filter(|(name, _)| name.starts_with('@') && !name.contains(' '));
        let statements = label.map_or(labelled, |(_, rest)| without_blanks(rest));
        Self {
            indent: before(row, numbered),
            digits: before(numbered, led),
            lead: before(led, statements),
            label: label.map(|(name, _)| name),
            statements,
        }
    }

    /// Gives all that stands before the statements, with this number or none. Numbers stay aligned on the right.
    fn prefix(&self, number: Option<u16>, lead: &str) -> String {
        match number {
            None => format!("{}{}", self.indent, lead.trim_start()),
            Some(number) if self.digits.is_empty() => format!("{}{number} {}", self.indent, lead.trim_start()),
            Some(number) if self.indent.starts_with(' ') => {
                format!("{number:0$}{lead}", self.indent.len() + self.digits.len())
            }
            Some(number) => format!("{}{number}{lead}", self.indent),
        }
    }
}

impl<'a> Rows<'a> {
    /// There is nothing if two lines share a row, or if the rows are HTML.
    pub fn new(listing: &'a Listing) -> Option<Self> {
        let (map, text) = (&listing.source_map, listing.source_map.text());
        let ranges = (1..).map_while(|row| map.row_range(row)).filter(|range| range.start < text.len());
        let rows: Vec<_> = ranges.map(|range| text[range].trim_start_matches(BYTE_ORDER_MARK)).collect();
        let stored = map.lines().iter().filter(|line| line.is_stored);
        let lines: BTreeMap<_, _> = stored
            .map(|line| (line.number, (&line.body[..], map.row(line.range.start) - 1..map.row(line.range.end))))
            .collect();
        let are_apart = map.lines().is_sorted_by(|one, next| map.row(one.range.end) < map.row(next.range.start));
        let is_html = rows.iter().any(|row| row.trim_start().starts_with('<'));
        let end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        let labels = map.labels().iter().map(|label| (label.line, format!("@{}", label.name))).collect();
        let (has_mark, autostart) = (text.starts_with(BYTE_ORDER_MARK), listing.program.autostart());
        (are_apart && !is_html).then_some(Self { has_mark, rows, end, lines, labels, autostart })
    }

    pub fn is_numbered_automatically(&self) -> bool {
        self.lines.values().any(|(_, span)| Start::of(self.rows[span.start]).digits.is_empty())
    }

    /// Gives the text with the lines of `program`. `plain` is its listing, and `first_numbers` has the numbers that
    /// its lines had in the text, if it has been renumbered.
    pub fn edited(
        &self,
        program: &Program,
        plain: &str,
        first_numbers: Option<&BTreeMap<u16, u16>>,
        numbering: Numbering,
    ) -> String {
        let first_number = |number| first_numbers.map_or(Some(number), |first| first.get(&number).copied());
        let new_numbers: BTreeMap<_, _> =
            program.lines().filter_map(|line| Some((first_number(line.number())?, line.number()))).collect();
        let labels: BTreeMap<_, _> =
            self.labels.iter().filter_map(|(line, name)| Some((*new_numbers.get(line)?, name.as_str()))).collect();
        let end = self.end;
        let mut rows: Vec<_> = self.rows.iter().map(|row| format!("{row}{end}")).collect();
        // New rows go before the row of that index.
        let mut added = vec![String::new(); rows.len() + 1];
        for (_, span) in self.lines.iter().filter(|(old, _)| !new_numbers.contains_key(old)).map(|(_, line)| line) {
            let start = Start::of(self.rows[span.start]);
            rows[span.clone()].fill(String::new());
            rows[span.start].extend(start.label.map(|label| format!("{}{label}:{end}", start.indent)));
        }

        let mut old_lines = self.lines.iter().peekable();
        let mut neighbour = self.lines.values().next().map_or("0 ", |(_, span)| self.rows[span.start]);
        let (mut place, mut is_miscounted) = (self.top(), false);
        let spellings =
            plain.lines().filter(|row| !row.starts_with('#')).map(|row| row.split_once(' ').map_or("", |it| it.1));
        for (line, spelling) in program.lines().zip(spellings) {
            let (number, old) = (line.number(), first_number(line.number()));
            let statements = || with_labels(spelling, |line| labels.get(&line).copied()) + end;
            while old_lines.next_if(|(earlier, _)| Some(**earlier) < old).is_some() {
                is_miscounted = true;
            }
            let Some((_, (body, span))) = old_lines.next_if(|(same, _)| Some(**same) == old) else {
                let number = (numbering != Numbering::Automatic).then_some(number);
                added[place] += &(Start::of(neighbour).prefix(number, " ") + &statements());
                is_miscounted = true;
                continue;
            };
            (neighbour, place) = (self.rows[span.start], span.end);
            let start = Start::of(neighbour);
            if std::mem::take(&mut is_miscounted) && numbering == Numbering::Pinned && start.digits.is_empty() {
                added[span.start] += &format!("{}{number}{end}", start.indent);
            }
            let prefix =
                start.prefix((numbering == Numbering::All || !start.digits.is_empty()).then_some(number), start.lead);
            if *body != line.body {
                rows[span.clone()].fill(String::new());
                rows[span.start] = prefix + &statements();
            } else if old != Some(number) || numbering == Numbering::All {
                rows[span.start] = prefix + start.statements + end;
            }
        }

        if let Some(line) = program.autostart().filter(|&line| Some(line) != self.autostart) {
            rows.iter_mut()
                .filter(|row| row.starts_with(AUTOSTART))
                .for_each(|row| *row = format!("{AUTOSTART}{line}{end}"));
        }
        rows.push(String::new());
        let mark = self.has_mark.then(|| BYTE_ORDER_MARK.to_string());
        mark.into_iter().chain(added.into_iter().zip(rows).flat_map(<[String; 2]>::from)).collect()
    }

    /// Gives the place for a new first line, which is above the old one's labels.
    fn top(&self) -> usize {
        let first = self.lines.values().next().map_or(self.rows.len(), |(_, span)| span.start);
        (0..first).find(|&row| Start::of(self.rows[row]).label.is_some()).unwrap_or(first)
    }
}

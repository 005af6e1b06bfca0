//! Where a program's lines stand in the user's own text, so that messages can speak of its rows and labels.

use std::collections::BTreeMap;

use sinclair_interpreter::Program;

use crate::source::Source;

const JUMPS: [&str; 7] = ["GO TO ", "GO SUB ", "GOTO ", "GOSUB ", "RESTORE ", "RUN ", "LINE "];

/// The rows and labels of one text. It knows nothing of a program that came from a tape.
#[derive(Default)]
pub struct Places {
    file: String,
    lines: BTreeMap<u16, Place>,
    /// Each label has its `@`, and the line that it stands for.
    labels: Vec<(String, u16)>,
    /// This says whether the text has labels or automatic numbers, so that a number alone means little to its author.
    hides_numbers: bool,
}

struct Place {
    row: usize,
    last_row: usize,
    /// This is the line as the machine lists it. A line in memory that lists otherwise is not this one.
    listed: String,
}

impl Places {
    /// Finds the places in the text that a program was read from.
    pub fn of(source: Option<&Source>) -> Self {
        let Some((file, listing)) = source.and_then(|it| Some((&it.file, it.listing.as_ref()?))) else {
            return Self::default();
        };
        let map = &listing.source_map;
        let listed: BTreeMap<_, _> = listing.program.lines().map(|line| (line.number(), line.text())).collect();
        let lines = map.lines().iter().filter(|line| line.is_stored).filter_map(|line| {
            let (row, last_row) = (map.row(line.range.start), map.row(line.range.end));
            Some((line.number, Place { row, last_row, listed: listed.get(&line.number)?.trim().to_owned() }))
        });
        let labels: Vec<_> = map.labels().iter().map(|label| (format!("@{}", label.name), label.line)).collect();
        let hides_numbers = !labels.is_empty() || map.lines().iter().any(|line| line.digits.is_empty());
        Self { file: file.clone(), lines: lines.collect(), labels, hides_numbers }
    }

    fn place(&self, number: u16, listed: &str) -> Option<&Place> {
        self.lines.get(&number).filter(|place| place.listed == listed.trim())
    }

    /// Says whether `program` is still the text's, and has not been renumbered or replaced by another.
    pub fn describe(&self, program: &Program) -> bool {
        2 * program.lines().filter(|line| self.place(line.number(), &line.text()).is_some()).count() >= self.lines.len()
    }

    /// Gives the row of the line that has this number and lists so.
    pub fn row(&self, number: u16, listed: &str) -> Option<usize> {
        self.place(number, listed).map(|place| place.row)
    }

    /// Gives the label that a line has, or else the last one before it.
    pub fn label_over(&self, number: u16) -> Option<(&str, u16)> {
        let earlier = self.labels.iter().filter(|(_, line)| *line <= number);
        earlier.max_by_key(|(_, line)| line).map(|(name, line)| (name.as_str(), *line))
    }

    /// Gives words to put after a line, such as `  (game.bas:7 in @loop)`, if its number alone would mean little.
    pub fn note(&self, number: u16, listed: &str) -> String {
        let Some(place) = self.place(number, listed).filter(|_| self.hides_numbers) else { return String::new() };
        let label = self.label_over(number).map_or(String::new(), |(name, _)| format!(" in {name}"));
        format!("  ({}:{}{label})", self.file, place.row)
    }

    /// Spells the jumps in `part` of a line with their labels, as the text has them.
    pub fn spell(&self, number: u16, listed: &str, part: &str) -> String {
        let label = |line| self.label_over(line).filter(|&(_, own)| own == line).map(|(name, _)| name);
        with_labels(part, |line| self.place(number, listed).and(label(line)))
    }

    /// Gives a whole line with its labels, and its [`Self::note`].
    pub fn show(&self, number: u16, listed: &str) -> String {
        self.spell(number, listed, listed.trim_start()) + &self.note(number, listed)
    }

    /// Gives the line that a label stands for. The name has its `@`.
    pub fn line_of_label(&self, name: &str) -> Option<u16> {
        self.labels.iter().find(|(own, _)| own == name).map(|&(_, line)| line)
    }

    /// Gives the line that stands in a row, or else the next one.
    pub fn line_of_row(&self, row: usize) -> Option<u16> {
        let later = self.lines.iter().filter(|(_, place)| place.last_row >= row);
        later.min_by_key(|(_, place)| place.row).map(|(&number, _)| number)
    }

    /// Puts its line's number in the place of each label outside quotes.
    pub fn with_numbers(&self, text: &str) -> String {
        let mut parts = text.split('@');
        let mut spelled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest =
                |name: &str| part.strip_prefix(&name[1..]).filter(|rest| !rest.starts_with(char::is_alphanumeric));
            let fitting = self.labels.iter().filter_map(|(name, line)| Some((line, rest(name)?)));
            match fitting.min_by_key(|(_, rest)| rest.len()).filter(|_| !is_in_quotes(&spelled)) {
                Some((line, rest)) => spelled += &format!("{line}{rest}"),
                None => spelled.extend(["@", part]),
            }
        }
        spelled
    }
}

/// Says whether a string is open at the end of `before`.
pub(crate) fn is_in_quotes(before: &str) -> bool {
    before.matches('"').count() % 2 == 1
}

/// Spells each plain jump with the label that `label` gives for its line.
pub(crate) fn with_labels<'a>(statements: &str, label: impl Fn(u16) -> Option<&'a str>) -> String {
    let mut spelled = String::new();
    for statement in statements.split_inclusive(':') {
        let whole = statement.trim_end_matches([':', ' ']);
        let jump = whole.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_jump =
            JUMPS.iter().any(|keyword| jump.ends_with(keyword)) && is_in_quotes(&spelled) == is_in_quotes(jump);
        match whole[jump.len()..].parse().ok().filter(|_| is_jump).and_then(&label) {
            Some(label) => spelled.extend([jump, label, &statement[whole.len()..]]),
            None => spelled += statement,
        }
    }
    spelled
}

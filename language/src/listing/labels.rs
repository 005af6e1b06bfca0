//! Labels: `@name:` marks a line, and `@name` stands for its number.

use std::collections::HashMap;
use std::ops::Range;

use super::Fault;
use super::row::Row;
use super::shape::LONGEST_LABEL;
use super::source_map::Label;
use super::tokens::leading_command;

#[derive(Default)]
pub(super) struct Labels {
    all: Vec<Label>,
    by_name: HashMap<String, usize>,
    /// The labels from this index on have no line yet.
    waiting: usize,
}

impl Labels {
    pub fn define(&mut self, name: &str, definition: Range<usize>, errors: &mut Vec<Fault>) {
        if self.by_name.insert(name.to_owned(), self.all.len()).is_some() {
            errors.push(Fault { range: definition.clone(), cause: format!("the label @{name} is defined twice") });
        }
        self.all.push(Label { name: name.to_owned(), line: 0, definition, uses: Vec::new() });
    }

    /// Gives the labels that have been defined since the last line to the line `number`.
    pub fn attach(&mut self, number: usize) {
        self.all[self.waiting..].iter_mut().for_each(|label| label.line = number.try_into().unwrap_or(u16::MAX));
        self.waiting = self.all.len();
    }

    /// Notes that a label's name stands at `range`, and gives its line.
    pub fn refer(&mut self, name: &str, range: Range<usize>, errors: &mut Vec<Fault>) -> Option<u16> {
        let Some(&index) = self.by_name.get(name) else {
            // The message points at the @.
            let range = range.start.saturating_sub(1)..range.end;
            errors.push(Fault { range, cause: format!("the label @{name} is not defined") });
            return None;
        };
        self.all[index].uses.push(range);
        Some(self.all[index].line)
    }

    /// Gives `body` with numbers for its labels. They are replaced in strings too, for the sake of `VAL "@name"`.
    pub fn replace(&mut self, body: &Row, errors: &mut Vec<Fault>) -> Row {
        let is_remark = leading_command(&body.text, false).is_some_and(|command| command.eq_ignore_ascii_case("REM"));
        let (mut replaced, mut copied, mut is_quoted) = (Row::default(), 0, false);
        for (at, mark) in body.text.match_indices(['@', '"']) {
            is_quoted ^= mark == "\"";
            if mark == "\"" || at < copied || body.text[..at].ends_with('\\') || body.text[..at].ends_with("\\@") {
                continue;
            }
            let rest = &body.text[at + 1..];
            let splits = (1..=LONGEST_LABEL).rev().filter_map(|length| rest.split_at_checked(length));
            let mut words = splits.filter(|split| !split.1.starts_with(|next: char| next.is_ascii_alphanumeric()));
            let name = match words.find(|split| self.by_name.contains_key(split.0)) {
                Some((name, _)) => name,
                None if is_quoted || is_remark => continue,
                None => rest[..rest.floor_char_boundary(LONGEST_LABEL)].split([' ', ':']).next().unwrap_or(rest),
            };
            if let Some(number) = self.refer(name, body.origin_of(name), errors) {
                replaced.append(&body.slice(copied..at));
                copied = at + 1 + name.len();
                replaced.push(&number.to_string(), body.origin(at..copied));
            }
        }
        replaced.append(&body.slice(copied..body.text.len()));
        replaced
    }

    pub fn into_vec(self) -> Vec<Label> {
        self.all
    }
}

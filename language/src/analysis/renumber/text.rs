//! Renumbers a text in place. Only digits change, so it keeps its notation, comments and layout.

use std::ops::Range;

use super::numbers::Numbers;
use super::{Edit, RenumberError, Renumbering};
use crate::analysis::Finding;
use crate::listing::{Listing, Program, SourceLine, SourceMap};

/// These bytes of the text are to be replaced by this.
type Replacement = (Range<usize>, String);

impl Listing {
    /// Gives `text`, from which this listing was read, with new line numbers. The warnings and refusals are those of
    /// [`Program::renumbered`].
    pub fn renumbered(&self, text: &str, how: &Renumbering) -> Result<(String, Vec<Finding>), RenumberError> {
        let (map, model) = (&self.source_map, self.program.model());
        let refusal = |cause: &str| RenumberError(format!("{cause}; convert it first"));
        if map.lines().iter().any(|line| line.digits.is_empty()) {
            return Err(refusal("its lines are numbered automatically"));
        }
        if self.is_html && text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(refusal("the page has characters that are not UTF-8, which would be lost"));
        }
        let (wanted, warnings) = self.program.renumbered(how)?;
        let numbers = Numbers::new(&self.program, how)?;
        let mut replacements = line_numbers(text, map.lines(), &numbers);
        replacements.extend(map.autostart.clone().zip(wanted.autostart().map(|line| line.to_string())));
        replacements.extend(saved_loops(map, &self.program, &wanted));
        for line in map.lines() {
            for Edit { target, digits, hidden } in Edit::all(model, &line.body, &numbers) {
                let is_label =
                    |place: &Range<usize>| text.get(place.clone()).is_some_and(|written| written.starts_with('@'));
                let digits = digits.map(|digits| line.range_of(digits)).filter(|place| !is_label(place));
                let hidden = hidden.map(|hidden| line.range_of(hidden)).filter(|place| !place.is_empty());
                replacements.extend(digits.map(|place| (place, target.to_string())));
                replacements.extend(hidden.map(|place| (place, format!("\\{{NUMBER {target}}}"))));
            }
        }
        let changed = apply(text, replacements).filter(|changed| {
            let read = Self::read(changed, Some(model), Some(self.notation)).unwrap_or_default();
            read.iter().any(|read| read.program == wanted)
        });
        Ok((changed.ok_or_else(|| refusal("this text cannot be renumbered in place"))?, warnings))
    }
}

/// Replaces each line's own number. Numbers that were aligned on the right stay so.
fn line_numbers(text: &str, lines: &[SourceLine], numbers: &Numbers) -> Vec<Replacement> {
    let field = |line: &SourceLine| {
        let before = text.get(..line.digits.start)?.trim_end_matches(' ');
        (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(before.len()..line.digits.end)
    };
    let width = |line| field(line).map(|field| field.len());
    let first_width = lines.first().and_then(width);
    let is_right_aligned = lines.iter().all(|line| width(line) == first_width)
        && lines.iter().any(|line| first_width > Some(line.digits.len()));
    let replace = |line: &SourceLine| {
        let number = numbers.for_line(line.number);
        match field(line).filter(|_| is_right_aligned) {
            Some(field) => (field.clone(), format!("{number:0$}", field.len())),
            None => (line.digits.clone(), number.to_string()),
        }
    };
    lines.iter().map(replace).collect()
}

/// Replaces the numbers that give those bytes of the saved variables which have changed.
fn saved_loops(map: &SourceMap, old: &Program, new: &Program) -> impl Iterator<Item = Replacement> {
    map.saved.iter().filter_map(|field| {
        let bytes = new
            .variables()
            .get(field.bytes.clone())
            .filter(|&bytes| Some(bytes) != old.variables().get(field.bytes.clone()))?;
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        Some((field.digits.clone(), if field.is_hex { format!("{value:02X}") } else { value.to_string() }))
    })
}

fn apply(text: &str, mut replacements: Vec<Replacement>) -> Option<String> {
    replacements.sort_by_key(|replacement| replacement.0.start);
    let (mut changed, mut copied) = (String::new(), 0);
    for (range, replacement) in &replacements {
        changed.extend([text.get(copied..range.start)?, replacement]);
        copied = range.end;
    }
    Some(changed + text.get(copied..)?)
}

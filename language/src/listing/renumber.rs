//! Gives lines new numbers, and the statements that name them too. A text is changed in place, digits only, so it
//! keeps its notation, comments and layout.

use std::ops::Range;

use super::jumps::{Jump, jumps};
use super::pieces::HIDDEN_LENGTH;
use super::program::{HIGHEST_TYPED_LINE, Program, stored_line};
use super::{Listing, codes, known_characters, numbers};
use crate::charset::number_mark;
use crate::keyword::Keyword;
use crate::lint::{Finding, Rule};

/// A line can run no more.
const MOST_STATEMENTS: usize = 127;

/// Which lines get which numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renumbering {
    /// The first new number.
    pub start: u16,
    /// The gap between new numbers.
    pub step: u16,
    /// The old numbers of the lines to change.
    pub lines: std::ops::RangeInclusive<u16>,
}

impl Default for Renumbering {
    /// From 10 in tens. Line 0 stays, since nobody has one by accident.
    fn default() -> Self {
        Self { start: 10, step: 10, lines: 1..=u16::MAX }
    }
}

/// Why a program cannot be renumbered as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RenumberError(String);

/// Each line's old and new number, in rising order.
struct Numbers(Vec<(u16, u16)>);

impl Numbers {
    fn new(program: &Program, how: &Renumbering) -> Result<Self, RenumberError> {
        let mut next = (0..).map(|index| u64::from(how.start) + index * u64::from(how.step));
        let mut numbers = Vec::<(u16, u16)>::new();
        for old in program.lines().map(|line| line.number()) {
            let new = match how.lines.contains(&old).then(|| next.next()).flatten() {
                None => old,
                Some(new) if new <= HIGHEST_TYPED_LINE.into() => new as u16,
                Some(new) => {
                    return Err(RenumberError(format!("line {old} would become {new}, past {HIGHEST_TYPED_LINE}")));
                }
            };
            match numbers.last() {
                Some(last) if last.0 >= old => {
                    return Err(RenumberError(format!("line {old} is out of order: it follows line {}", last.0)));
                }
                Some(last) if last.1 >= new => {
                    return Err(RenumberError(format!("line {old} would be {new}, but the line before it {}", last.1)));
                }
                _ => numbers.push((old, new)),
            }
        }
        Ok(Self(numbers))
    }

    /// A jump to a missing line goes on to the next one, or off the end, and must still do so.
    fn follow(&self, target: u32) -> u32 {
        let next = self.0.partition_point(|line| u32::from(line.0) < target);
        let lowest = next.checked_sub(1).map_or(0, |before| u32::from(self.0[before].1) + 1);
        match self.0.get(next) {
            Some(&(old, new)) if target != 0 && old != new => new.into(),
            _ => target.max(lowest),
        }
    }

    fn changes(&self, jump: &Jump) -> Option<u32> {
        let target = jump.target.filter(|_| jump.keyword != Keyword::Delete)?;
        Some(self.follow(target)).filter(|&new| new != target)
    }
}

impl Program {
    /// The program with new line numbers, and a warning for each mention of a line that could not be followed.
    pub fn renumbered(&self, how: &Renumbering) -> Result<(Self, Vec<Finding>), RenumberError> {
        let (model, numbers) = (self.model, Numbers::new(self, how)?);
        let (mut bytes, mut warnings) = (Vec::new(), Vec::new());
        for (line, &(_, number)) in self.lines().zip(&numbers.0) {
            let mut body = line.body.to_vec();
            for jump in jumps(model, line.body).into_iter().rev() {
                let Some(target) = numbers.changes(&jump) else { continue };
                let digits = known_characters(model, &target.to_string());
                let number = super::pieces::pieces(model, &body[jump.range.start..]).next();
                let mark = jump.range.start + number.map_or(0, |number| number.range.end);
                if let Some([found, hidden @ ..]) = body.get_mut(mark..mark + HIDDEN_LENGTH)
                    && *found == number_mark(model.family())
                    && let Some(value) = numbers::value(model, &digits)
                {
                    hidden.copy_from_slice(&value);
                }
                body.splice(jump.range, digits);
            }
            if body.len() > u16::MAX.into() {
                return Err(RenumberError(format!("line {} would be too long", line.number())));
            }
            let is_lost = |jump: &Jump| jump.target.is_none() || jump.keyword == Keyword::Delete;
            for jump in jumps(model, &body).into_iter().filter(is_lost).take(MOST_STATEMENTS) {
                let message = format!("this cannot be followed, and is unchanged (the line was {})", line.number());
                warnings.push(Finding::new(Rule::ComputedJump, model, number, &body, jump.range, message));
            }
            bytes.extend(stored_line(number, &body));
        }
        bytes.extend(self.tail());
        let autostart = self.autostart.map(|line| numbers.follow(line.into()) as u16);
        Ok((Self { bytes, autostart, ..self.clone() }, warnings))
    }
}

impl Listing {
    /// `text`, from which this listing was read, with new line numbers; and the warnings of [`Program::renumbered`].
    pub fn renumbered(&self, text: &str, how: &Renumbering) -> Result<(String, Vec<Finding>), RenumberError> {
        if self.sources.iter().any(|line| line.digits.is_empty()) {
            return Err(RenumberError("its lines are numbered automatically; convert it first".to_owned()));
        }
        let (model, numbers) = (self.program.model, Numbers::new(&self.program, how)?);
        let (wanted, warnings) = self.program.renumbered(how)?;
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        edits.extend(self.autostart_digits.clone().zip(wanted.autostart.map(|line| line.to_string())));
        let row_start = |at: usize| text.get(..at).map(|before| before.trim_end_matches(' '));
        let indent = |digits: &Range<usize>| {
            let before = row_start(digits.start).filter(|before| before.is_empty() || before.ends_with(['\n', '\r']));
            before.map(|before| before.len()..digits.end)
        };
        let widths = self.sources.iter().map(|line| indent(&line.digits).map(|field| field.len()));
        let first_width = widths.clone().next().flatten();
        let is_right_aligned = widths.clone().all(|width| width == first_width)
            && self.sources.iter().any(|line| first_width > Some(line.digits.len()));
        for line in &self.sources {
            let number = numbers.follow(line.number.into());
            edits.push(match indent(&line.digits).filter(|_| is_right_aligned) {
                Some(field) => (field.clone(), format!("{number:0$}", field.len())),
                None => (line.digits.clone(), number.to_string()),
            });
            for jump in jumps(model, &codes(&line.tokens)) {
                let place = line.tokens[jump.range.start].at..line.tokens[jump.range.end - 1].at + 1;
                let is_label = text.get(place.start..).is_some_and(|written| written.starts_with('@'));
                edits.extend(numbers.changes(&jump).filter(|_| !is_label).map(|target| (place, target.to_string())));
            }
        }
        edits.sort_by_key(|edit| edit.0.start);
        let changed = apply(text, &edits).filter(|changed| {
            let read = Self::read(changed, Some(model), Some(self.notation)).unwrap_or_default();
            read.iter().any(|read| read.program == wanted)
        });
        let refusal = || RenumberError("this text cannot be renumbered in place; convert it first".to_owned());
        Ok((changed.ok_or_else(refusal)?, warnings))
    }
}

fn apply(text: &str, edits: &[(Range<usize>, String)]) -> Option<String> {
    let (mut changed, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        changed.extend([text.get(copied..range.start)?, replacement]);
        copied = range.end;
    }
    Some(changed + text.get(copied..)?)
}

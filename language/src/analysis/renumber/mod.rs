//! Gives lines new numbers, and changes all that names them to match. It keeps what the program does, or refuses.

mod hazards;
mod numbers;
mod tape;
#[cfg(test)]
mod tests;
mod text;

use std::ops::{Range, RangeInclusive};

use sinclair_machine::Model;

use self::numbers::Numbers;
use super::finding::{Finding, Found, Rule};
use super::jumps::jumps;
use crate::layout::{line, variable};
use crate::listing::{self, Program};

/// A line can run no more statements than this, so it needs no more warnings.
const MOST_STATEMENTS: usize = 127;

/// Which lines get which numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renumbering {
    /// This is the first new number.
    pub start: u16,
    /// New numbers are this far apart.
    pub step: u16,
    /// The lines with these old numbers are changed.
    pub lines: RangeInclusive<u16>,
    /// What may break the program gives a warning, and not a refusal.
    pub force: bool,
}

impl Default for Renumbering {
    /// Numbers from 10 in tens. Line 0 stays, since nobody has one by accident.
    fn default() -> Self {
        Self { start: 10, step: 10, lines: 1..=u16::MAX, force: false }
    }
}

/// Why a program cannot be renumbered as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RenumberError(String);

/// A change to one mention of a line.
struct Edit {
    target: u16,
    /// These digits change. Those that were only a disguise stay.
    digits: Option<Range<usize>>,
    /// This hidden number changes.
    hidden: Option<Range<usize>>,
}

impl Edit {
    /// Gives the changes that a line's body needs, in order.
    fn all(model: Model, body: &[u8], numbers: &Numbers) -> Vec<Self> {
        let edit = |jump: super::jumps::Jump| {
            let old = jump.target?;
            let target = if jump.ends_range { numbers.last_up_to(old.value) } else { numbers.first_from(old.value) };
            let digits = (!old.is_disguised).then_some(old.digits);
            (target != old.value).then_some(Self { target, digits, hidden: old.hidden })
        };
        jumps(model, body).into_iter().filter_map(edit).collect()
    }

    /// Makes the change, and says by how much the body grew.
    fn apply(&self, model: Model, body: &mut Vec<u8>) -> isize {
        let (digits, length) = (listing::known_characters(model, &self.target.to_string()), body.len());
        if let (Some(hidden), Some(value)) = (&self.hidden, listing::numbers::value(model, &digits)) {
            body[hidden.start + 1..hidden.end].copy_from_slice(&value);
        }
        if let Some(old) = self.digits.clone() {
            body.splice(old, digits);
        }
        body.len() as isize - length as isize
    }
}

impl Program {
    /// Gives the program with new line numbers, and a warning for each mention of a line that could not be followed.
    ///
    /// It refuses if the program would then do something else: if it MERGEs other lines, is protected, or has machine
    /// code or other bytes that would move from under their addresses.
    pub fn renumbered(&self, how: &Renumbering) -> Result<(Self, Vec<Finding>), RenumberError> {
        hazards::refuse_protected(self)?;
        let (model, numbers) = (self.model, Numbers::new(self, how)?);
        let (mut bytes, mut moves, mut warnings) = (Vec::new(), hazards::Moves::default(), Vec::new());
        for old in self.lines() {
            let (number, mut body) = (numbers.for_line(old.number()), old.body.to_vec());
            // The last edit is made first, so that the places of the others hold.
            let edits = Edit::all(model, old.body, &numbers);
            let growths: Vec<_> = edits.iter().rev().map(|edit| edit.apply(model, &mut body)).collect();
            for (edit, &growth) in edits.iter().zip(growths.iter().rev()) {
                edit.digits.iter().for_each(|digits| moves.add(old.body_offset() + digits.end, growth));
            }
            if body.len() > u16::MAX.into() {
                return Err(RenumberError(format!("line {} would be too long", old.number())));
            }
            let computed = jumps(model, &body).into_iter().filter(|jump| jump.target.is_none()).map(|jump| jump.range);
            for range in computed.chain(hazards::line_numbers_in_memory(model, &body)).take(MOST_STATEMENTS) {
                let message = format!("this cannot be followed, and is unchanged (the line was {})", old.number());
                warnings.push(Found::new(Rule::ComputedJump, range, message).in_line(model, number, &body));
            }
            bytes.extend(line::stored(number, &body));
        }
        bytes.extend(self.tail());
        for (old, found) in hazards::all(self, &numbers, &moves) {
            if !how.force {
                let (line, cause) = (old.number(), found.message);
                return Err(RenumberError(format!("line {line}: {cause}. --force renumbers it all the same")));
            }
            warnings.push(found.in_line(model, numbers.for_line(old.number()), old.body));
        }
        let autostart = self.autostart.map(|line| numbers.first_from(line));
        Ok((Self { bytes, autostart, variables: self.with_loops_moved(&numbers), ..self.clone() }, warnings))
    }

    /// Gives the variables with each saved loop going back to its line's new number.
    fn with_loops_moved(&self, numbers: &Numbers) -> Vec<u8> {
        let (family, mut variables) = (self.model.family(), self.variables.clone());
        let excess = variable::return_line_excess(family);
        for saved in variable::all(family, &self.variables) {
            let Some(old) = saved.control.map(|control| control.line).filter(|&old| old < line::NUMBER_LIMIT) else {
                continue;
            };
            let new = numbers.of_line(old).map_or_else(|| numbers.first_from(old + excess), |new| new + excess);
            variables[saved.offset + usize::from(variable::LOOP_LINE)..][..2].copy_from_slice(&new.to_le_bytes());
        }
        variables
    }
}

//! Each line's new number, and where a number that is no line's leads afterwards.

use super::{RenumberError, Renumbering};
use crate::layout::line::HIGHEST_TYPED;
use crate::listing::Program;

/// Each line's old and new number, in rising order.
pub(super) struct Numbers(Vec<(u16, u16)>);

impl Numbers {
    pub fn new(program: &Program, how: &Renumbering) -> Result<Self, RenumberError> {
        let mut next = (0..).map(|index| u64::from(how.start) + index * u64::from(how.step));
        let mut numbers = Vec::<(u16, u16)>::new();
        for old in program.lines().map(|line| line.number()) {
            let new = match how.lines.contains(&old).then(|| next.next()).flatten() {
                None => old,
                Some(new) if new <= HIGHEST_TYPED.into() => new as u16,
                Some(new) => return Err(RenumberError(format!("line {old} would become {new}, past {HIGHEST_TYPED}"))),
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

    pub fn changes_any(&self) -> bool {
        self.0.iter().any(|(old, new)| old != new)
    }

    /// Gives a line's new number, if there is such a line.
    pub fn of_line(&self, old: u16) -> Option<u16> {
        self.0.binary_search_by_key(&old, |line| line.0).ok().map(|index| self.0[index].1)
    }

    /// Gives the new number of a line, or what a number that is no line's becomes.
    pub fn for_line(&self, old: u16) -> u16 {
        self.of_line(old).unwrap_or_else(|| self.first_from(old))
    }

    /// Follows a jump. One to a missing line goes on to the next line, or off the end, and must still do so.
    pub fn first_from(&self, target: u16) -> u16 {
        let next = self.0.partition_point(|line| line.0 < target);
        let lowest = next.checked_sub(1).map_or(0, |before| self.0[before].1 + 1);
        match self.0.get(next) {
            Some(&(old, new)) if target != 0 && old != new => new,
            _ => target.max(lowest),
        }
    }

    /// Follows the end of a range, which must still take in the same lines.
    pub fn last_up_to(&self, target: u16) -> u16 {
        let next = self.0.partition_point(|line| line.0 <= target);
        let highest = self.0.get(next).map_or(u16::MAX, |after| after.1.saturating_sub(1));
        match next.checked_sub(1).map(|last| self.0[last]) {
            Some((old, new)) if old != new => new,
            _ => target.min(highest),
        }
    }
}

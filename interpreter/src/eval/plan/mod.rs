//! The statements that a walk has reached, in one row, and the short cuts for those that run often.
//!
//! A statement starts out as a step that the walker executes in full. Once it has run a few times, `bind` tries to give
//! it a short cut, in which variables are addresses, jumps are links and costs are one sum. `sprint` runs from one short
//! cut to the next. They are all dropped when a numeric variable moves.

mod bind;
mod nodes;
mod sprint;
mod strings;
mod tally;
#[cfg(test)]
mod tests;
mod trial;

use self::nodes::Shortcut;
use self::tally::Tally;
use super::Evaluator;
use super::nodes::Statement;
use super::trees::Lines;
use crate::cost;

/// A step's place in the plan.
pub(super) type Link = u32;

/// This stands for the end of the program.
pub(super) const END: Link = Link::MAX;
/// A statement is bound after this many runs, so a program that keeps moving its variables loses little by it.
const RUNS_BEFORE_BINDING: u8 = 8;
/// Two to this power of landings are remembered.
const SLOT_BITS: u32 = 8;

#[repr(align(64))]
pub(super) struct Step<'i> {
    pub statement: &'i Statement,
    shortcut: Shortcut,
    /// The short cut counts for this much, beside what depends on its values.
    tally: Tally,
    /// The short cut leads here, unless it says otherwise.
    next: Link,
    /// This is its line's place in the index.
    position: u16,
    ends_line: bool,
    runs: u8,
}

/// Where a jump leads, and what the ROM spends in finding the place.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    target: u32,
    pub link: Link,
    pub cost: u32,
}

impl Landing {
    const NOWHERE: Self = Self { target: u32::MAX, link: END, cost: 0 };

    #[inline(always)]
    fn of(self, line: u16, statement: u8) -> Option<Self> {
        Some(self).filter(|_| self.target == target_and_slot(line, statement).0)
    }
}

pub(super) struct Plan<'i> {
    lines: &'i Lines,
    steps: Vec<Step<'i>>,
    /// This has each line's first step, or `END` until the line is reached.
    starts: Vec<Link>,
    landings: [Landing; 1 << SLOT_BITS],
    /// These steps have short cuts, which hold for this layout of the variables.
    bound: Vec<Link>,
    layout: u64,
}

impl<'i> Plan<'i> {
    pub fn new(lines: &'i Lines) -> Self {
        let starts = vec![END; lines.trees.len()];
        Self { lines, steps: Vec::new(), starts, landings: [Landing::NOWHERE; _], bound: Vec::new(), layout: 0 }
    }

    #[inline(always)]
    pub fn step(&self, link: Link) -> Option<&Step<'i>> {
        self.steps.get(link as usize)
    }

    /// Gives the first step of the line at `position` in the index.
    #[inline]
    pub fn start_of(&mut self, basic: &mut Evaluator, position: usize) -> Link {
        match self.starts.get(position) {
            Some(&END) => self.add_line(basic, position),
            start => start.copied().unwrap_or(END),
        }
    }

    #[cold]
    fn add_line(&mut self, basic: &mut Evaluator, position: usize) -> Link {
        let statements = &basic.tree(self.lines, position).statements;
        self.starts[position] = self.steps.len() as Link;
        self.steps.extend((1..).zip(statements).map(|(count, statement)| Step {
            statement,
            shortcut: Shortcut::None,
            tally: Tally::ZERO,
            next: END,
            position: position as u16,
            ends_line: count == statements.len(),
            runs: 0,
        }));
        self.starts[position]
    }

    /// Gives the step that follows another.
    #[inline]
    pub fn after(&mut self, basic: &mut Evaluator, link: Link) -> Link {
        if self.steps[link as usize].ends_line { self.line_after(basic, link) } else { link + 1 }
    }

    /// Gives the first step of the line that follows another step's.
    #[inline]
    pub fn line_after(&mut self, basic: &mut Evaluator, link: Link) -> Link {
        self.start_of(basic, usize::from(self.steps[link as usize].position) + 1)
    }

    /// Gives where a jump lands, if it is an ordinary one.
    #[inline]
    pub fn landing(&mut self, basic: &mut Evaluator, line: u16, statement: u8) -> Option<Landing> {
        self.known_landing(line, statement).or_else(|| self.find_landing(basic, line, statement))
    }

    #[inline(always)]
    fn known_landing(&self, line: u16, statement: u8) -> Option<Landing> {
        self.landings[target_and_slot(line, statement).1].of(line, statement)
    }

    #[cold]
    fn find_landing(&mut self, basic: &mut Evaluator, line: u16, statement: u8) -> Option<Landing> {
        let position = self.lines.index.find(line);
        let (entry, mut cost) = (self.lines.index.lines.get(position)?, cost::PASSING_LINE * position as u32);
        let mut link = self.start_of(basic, position);
        if let Some(passed) = statement.checked_sub(1) {
            let tree = basic.tree(self.lines, position);
            let (before, rest) = tree.statements.split_at_checked(passed.into()).filter(|_| entry.number == line)?;
            cost += before.last().map_or(0, |last| last.passing_cost);
            link = match rest.first() {
                Some(found) if !found.follows_then => link + Link::from(passed),
                None if tree.complete && position + 1 < self.starts.len() => self.start_of(basic, position + 1),
                _ => return None,
            };
        }
        let (target, slot) = target_and_slot(line, statement);
        self.landings[slot] = Landing { target, link, cost };
        Some(self.landings[slot])
    }

    /// Notes that a step has been executed in full, and binds it if that has happened often enough. A step that
    /// can't be bound is tried again each time that its count comes round.
    #[inline(always)]
    pub fn count_run(&mut self, basic: &mut Evaluator, link: Link) {
        let step = &mut self.steps[link as usize];
        step.runs = step.runs.wrapping_add(1);
        if step.runs == RUNS_BEFORE_BINDING && matches!(step.shortcut, Shortcut::None) {
            self.follow_layout(basic);
            self.bind(basic, link);
        }
    }

    /// Drops the short cuts if the variables that they know of have moved.
    #[inline(always)]
    fn follow_layout(&mut self, basic: &Evaluator) {
        if self.layout != basic.store.variable_layout() {
            std::hint::cold_path();
            self.layout = basic.store.variable_layout();
            for link in self.bound.drain(..) {
                let step = &mut self.steps[link as usize];
                (step.shortcut, step.runs) = (Shortcut::None, 0);
            }
        }
    }
}

/// Multiplying by 2^32 over the golden ratio spreads even line numbers that go up in tens over the slots.
#[inline(always)]
fn target_and_slot(line: u16, statement: u8) -> (u32, usize) {
    let target = u32::from(statement) << 16 | u32::from(line);
    (target, (target.wrapping_mul(0x9E37_79B9) >> (u32::BITS - SLOT_BITS)) as usize)
}

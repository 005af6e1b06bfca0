//! Which lines are not saved, and what the program was before each change.

use std::collections::{BTreeSet, VecDeque};

use sinclair_interpreter::Program;

use super::show;

const MOST_UNDONE: usize = 200;

#[derive(Default)]
pub struct Work {
    /// The lines that were typed or deleted since the last save.
    unsaved: BTreeSet<u16>,
    earlier: VecDeque<(Program, BTreeSet<u16>)>,
}

impl Work {
    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
        for (program, unsaved) in &mut self.earlier {
            unsaved.extend(program.lines().map(|line| line.number()));
        }
    }

    /// All of the program is new, as after renumbering.
    pub fn mark_unsaved(&mut self, program: &Program) {
        self.unsaved = program.lines().map(|line| line.number()).collect();
    }

    /// The line `typed`, or else a command, has been entered. Gives how many unsaved lines a command has done away
    /// with. A program that POKEs its own lines keeps their numbers, and they stay unsaved.
    pub fn note(&mut self, before: Program, now: &Program, typed: Option<u16>) -> usize {
        let differs = |number| show::line(&before, number) != show::line(now, number);
        let is_changed = match typed {
            Some(number) => differs(number),
            None => !has_same_numbers(&before, now) || self.unsaved.iter().any(|&number| differs(number)),
        };
        if !is_changed {
            return 0;
        }
        let unsaved = self.unsaved.clone();
        match typed {
            Some(number) => drop(self.unsaved.insert(number)),
            None if has_same_numbers(&before, now) => {}
            None => self.unsaved.retain(|&number| show::line(now, number).is_some() && !differs(number)),
        }
        let lost = unsaved.len().saturating_sub(self.unsaved.len());
        self.earlier.push_back((before, unsaved));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
        lost
    }

    /// The program before the last change.
    pub fn undo(&mut self) -> Option<Program> {
        let program;
        (program, self.unsaved) = self.earlier.pop_back()?;
        Some(program)
    }
}

fn has_same_numbers(before: &Program, now: &Program) -> bool {
    before.lines().map(|line| line.number()).eq(now.lines().map(|line| line.number()))
}

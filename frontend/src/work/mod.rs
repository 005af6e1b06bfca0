//! The lines that the user has typed: which are not saved, what the program was before each change, and how to write
//! it back into the text that it came from.

mod draft;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use sinclair_interpreter::Program;

pub use self::draft::{Draft, Original};

const MOST_UNDONE: usize = 200;

/// What has become of the typed lines. A platform that keeps each draft, until it is told otherwise, loses nothing.
#[derive(Clone, Debug)]
pub enum Unsaved {
    /// This is now the program, and some of its lines are in no file. It replaces the last draft.
    Draft(Box<Draft>),
    /// The last draft is not needed: it has been saved, or the user has agreed to lose it.
    Nothing,
    /// The last draft is gone from the machine, and the user was not asked. It should be kept for good.
    Lost,
}

/// What has changed a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A line has been typed, or deleted by its number.
    Typing,
    /// A direct command has been carried out, and the program has not run.
    Command,
    /// The program has run.
    Run,
}

/// The history of the program in a machine.
#[derive(Default)]
pub struct Work {
    original: Option<Arc<Original>>,
    state: State,
    /// This says how many programs there have been after the first.
    replacements: u64,
    /// This says whether the command that is running has saved the program, and whether it has since begun to load
    /// anything.
    has_saved: bool,
    has_loaded: bool,
    earlier: VecDeque<(Program, State)>,
    later: Vec<(Program, State)>,
}

#[derive(Clone, Default)]
struct State {
    /// These are the lines that were typed or deleted since the last save.
    unsaved: BTreeSet<u16>,
    /// It is 0 for the program that was opened, and changes when NEW or LOAD puts another in its place.
    identity: u64,
    autostart: Option<u16>,
    /// After renumbering, this has the number that each line had in the original.
    first_numbers: Option<Arc<BTreeMap<u16, u16>>>,
}

impl Work {
    /// Starts with the program that was opened, if any was.
    pub fn new(original: Option<Original>) -> Self {
        let state = State { autostart: original.as_ref().and_then(|it| it.program.autostart()), ..State::default() };
        Self { original: original.map(Arc::new), state, ..Self::default() }
    }

    /// Counts the lines that were typed or deleted since the last save.
    pub fn unsaved(&self) -> usize {
        self.state.unsaved.len()
    }

    /// Tells one program from another. Editing keeps the number, and NEW or LOAD changes it.
    pub fn identity(&self) -> u64 {
        self.state.identity
    }

    /// Gives the machine's program with all that is needed to write it out.
    pub fn draft(&self, mut program: Program) -> Draft {
        program.set_autostart(self.state.autostart);
        let original = self.original.clone().filter(|_| self.state.identity == 0);
        let (first_numbers, identity) = (self.state.first_numbers.clone(), self.state.identity);
        Draft { program, original, first_numbers, identity, half_typed: String::new() }
    }

    /// Gives what a platform should keep, while `program` is in the machine.
    pub fn to_keep(&self, program: Program) -> Unsaved {
        if self.unsaved() == 0 { Unsaved::Nothing } else { Unsaved::Draft(Box::new(self.draft(program))) }
    }

    /// The program is safe in a file, so any other version of it is not.
    pub fn mark_saved(&mut self, saved: &Program) {
        self.state.unsaved.clear();
        for (program, state) in self.earlier.iter_mut().chain(&mut self.later) {
            state.unsaved = differences(program, saved);
        }
    }

    /// SAVE has written a program to a file. After a LOAD it may be another one.
    pub fn note_save(&mut self) {
        self.has_saved |= !self.has_loaded;
    }

    /// LOAD or MERGE is looking for a file.
    pub fn note_load(&mut self) {
        self.has_loaded = true;
    }

    /// The program may have changed from `before` to `now`. Gives how many unsaved lines that has done away with.
    pub fn note(&mut self, before: Program, now: &Program, cause: Cause) -> usize {
        let has_loaded = std::mem::take(&mut self.has_loaded);
        if std::mem::take(&mut self.has_saved) {
            self.mark_saved(&before);
        }
        let changed = if before.bytes() == now.bytes() { BTreeSet::new() } else { differences(&before, now) };
        // POKEs leave every line its number and its length.
        let is_poked = !has_loaded && before.bytes().len() == now.bytes().len() && outline(&before).eq(outline(now));
        if changed.is_empty() || is_poked && cause == Cause::Run && changed.is_disjoint(&self.state.unsaved) {
            return 0;
        }
        let (old, mut lost) = (self.state.clone(), 0);
        if cause == Cause::Typing && !has_loaded || is_poked {
            self.state.unsaved.extend(changed);
        } else {
            let replaced = before.lines().filter(|line| changed.contains(&line.number()));
            let replaced: Vec<_> = replaced.map(|line| line.number()).collect();
            lost = replaced.iter().filter(|number| self.state.unsaved.remove(number)).count();
            if 2 * replaced.len() >= before.lines().count() {
                self.replacements += 1;
                self.state.unsaved.retain(|&number| now.line(number).is_some());
                (self.state.identity, self.state.autostart, self.state.first_numbers) = (self.replacements, None, None);
            }
        }
        self.remember(before, old);
        lost
    }

    /// `now` is the program of [`Self::draft`] with other line numbers.
    pub fn note_renumbering(&mut self, before: Program, now: &Program) {
        let old = self.state.clone();
        let first = |number| old.first_numbers.as_ref().map_or(Some(number), |first| first.get(&number).copied());
        let pairs = now.lines().zip(before.lines()).filter_map(|(new, old)| Some((new.number(), first(old.number())?)));
        self.state.first_numbers = Some(Arc::new(pairs.collect()));
        (self.state.autostart, self.state.unsaved) = (now.autostart(), now.lines().map(|line| line.number()).collect());
        self.remember(before, old);
    }

    fn remember(&mut self, program: Program, state: State) {
        self.later.clear();
        self.earlier.push_back((program, state));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
    }

    /// Gives the program before the last change. [`Self::undo`] says that it is back in the machine.
    pub fn previous(&self) -> Option<&Program> {
        self.earlier.back().map(|(program, _)| program)
    }

    /// Gives the program before the last undo. [`Self::redo`] says that it is back in the machine.
    pub fn next(&self) -> Option<&Program> {
        self.later.last().map(|(program, _)| program)
    }

    /// [`Self::previous`] has taken the place of `current`.
    pub fn undo(&mut self, current: Program) {
        if let Some((_, state)) = self.earlier.pop_back() {
            self.later.push((current, std::mem::replace(&mut self.state, state)));
        }
    }

    /// [`Self::next`] has taken the place of `current`.
    pub fn redo(&mut self, current: Program) {
        if let Some((_, state)) = self.later.pop() {
            self.earlier.push_back((current, std::mem::replace(&mut self.state, state)));
        }
    }
}

/// Gives the numbers of the lines that two programs do not have alike.
pub fn differences(one: &Program, other: &Program) -> BTreeSet<u16> {
    let [one, other] = [one, other].map(|it| it.lines().map(|line| (line.number(), line.body)).collect::<Vec<_>>());
    // As a rule one line differs, so those before and after it are not worth sorting.
    let start = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let end =
        one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let [one, other] = [&one, &other].map(|lines| BTreeSet::from_iter(&lines[start..lines.len() - end]));
    one.symmetric_difference(&other).map(|&&(number, _)| number).collect()
}

fn outline(program: &Program) -> impl Iterator<Item = (u16, usize)> {
    program.lines().map(|line| (line.number(), line.body.len()))
}

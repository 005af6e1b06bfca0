//! The cache of lowered text: lines, DATA items, definitions and the strings that VAL is given.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::data::Found;
use super::functions::Definition;
use super::lower::{self, Lowered, Text};
use super::nodes::{Action, Line, Statement};
use super::val::Checked;
use crate::store::{Index, ProgramChange};

/// The program's lines, each lowered when it is first run.
pub(super) struct Lines {
    pub index: Rc<Index>,
    pub trees: Box<[OnceCell<Line>]>,
}

#[derive(Default)]
pub(super) struct Trees {
    lines: Option<Rc<Lines>>,
    /// This is the direct command.
    pub command: Option<Rc<Line>>,
    /// DATA items are kept by address.
    pub items: FxHashMap<u16, Rc<Lowered>>,
    /// This gives the next DATA statement after an address.
    pub data: FxHashMap<u16, Found>,
    /// Definitions are kept by letter, and by whether the function gives a string.
    pub definitions: FxHashMap<(u8, bool), Rc<Definition>>,
    /// VAL's strings are kept with what DEFADD held at the time.
    pub values: FxHashMap<(u16, Vec<u8>), Rc<Checked>>,
}

/// A copy of a run starts with nothing cached.
impl Clone for Trees {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Trees {
    #[cold]
    fn discard(&mut self, change: ProgramChange) {
        let ProgramChange::Written(bytes) = change else { return *self = Self::default() };
        self.data.clear();
        self.items.retain(|start, item| bytes.end() < start || item.end < *bytes.start());
        self.definitions.retain(|_, definition| !definition.depends_on(&bytes));
    }
}

impl Evaluator {
    /// Gives the cache, less whatever depended on bytes that have changed.
    #[inline]
    pub(super) fn trees(&mut self) -> &mut Trees {
        if let Some(change) = self.store.take_program_change() {
            self.run.trees.discard(change);
        }
        &mut self.run.trees
    }

    /// Gives the lines for a walk that is about to start. Only between walks can a line's tree be dropped.
    pub(super) fn lines(&mut self) -> Rc<Lines> {
        let (index, stale) = (self.store.line_index(), self.store.take_stale_lines());
        stale.iter().for_each(|&position| index.lines[position].parsed_to.set(0));
        let lines = self.trees().lines.get_or_insert_with(|| {
            Rc::new(Lines { trees: index.lines.iter().map(|_| OnceCell::new()).collect(), index })
        });
        let trees = &mut Rc::get_mut(lines).expect("the last walk has ended").trees;
        stale.into_iter().for_each(|position| drop(trees[position].take()));
        lines.clone()
    }

    #[inline(always)]
    pub(super) fn tree<'l>(&mut self, lines: &'l Lines, position: usize) -> &'l Line {
        lines.trees[position].get().unwrap_or_else(|| self.lower_line(lines, position))
    }

    #[cold]
    #[inline(never)]
    fn lower_line<'l>(&mut self, lines: &'l Lines, position: usize) -> &'l Line {
        lines.trees[position].get_or_init(|| {
            let entry = &lines.index.lines[position];
            let place = self.first_place(entry.address);
            let line = lower::line(&mut self.store, Text::Memory(place.start), place);
            entry.parsed_to.set(match line.statements.last() {
                Some(Statement { action: Action::Rem, end, .. }) => *end,
                _ => u16::MAX,
            });
            line
        })
    }
}

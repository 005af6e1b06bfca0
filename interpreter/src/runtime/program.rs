//! The program's lines in RAM, and the caches over them: where each lies, and its tree.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use sinclair_language::syntax::tree::{Action, Line, Place};
use sinclair_language::syntax::{self, Parsed};

use super::data::Found;
use super::functions::Definition;
use super::layout::ProgramStart;
use super::room::MAKE_ROOM_DEPTH;
use super::typed::Checked;
use super::{COMMAND_LINE, Core, Next, Result, cost};

/// A line's number, high byte first, and its length.
pub(crate) const LINE_HEADER: u16 = 4;
/// No line's first byte reaches this, and whatever follows the program starts with one that does.
pub(crate) const BEYOND_LINES: u8 = 0x40;

pub(super) struct Entry {
    pub address: u16,
    pub number: u16,
    pub tree: OnceCell<Line>,
}

/// The lines, in the order in which they lie.
pub(super) struct Index {
    pub lines: Vec<Entry>,
    /// For each line number up to the highest, the first line that is not below it.
    by_number: Vec<u16>,
    pub end: u16,
}

impl Index {
    /// One past the last line, if there is no such line.
    #[inline]
    pub fn find(&self, number: u16) -> usize {
        self.by_number.get(usize::from(number)).map_or(self.lines.len(), |&position| usize::from(position))
    }

    pub fn address(&self, position: usize) -> u16 {
        self.lines.get(position).map_or(self.end, |line| line.address)
    }

    pub fn containing(&self, address: u16) -> Option<usize> {
        self.lines.partition_point(|line| line.address <= address).checked_sub(1).filter(|_| address < self.end)
    }
}

#[derive(Default)]
pub(super) struct ProgramCache {
    index: Option<Rc<Index>>,
    /// Lines whose trees must go once the walker has let go of them.
    stale: Vec<usize>,
    /// The direct command.
    pub command: Option<Rc<Line>>,
    /// DATA items, by address.
    pub items: HashMap<u16, Rc<(Parsed, u32)>>,
    /// The next DATA statement after an address.
    pub data: HashMap<u16, Found>,
    /// By letter, and whether the function gives a string.
    pub definitions: HashMap<(u8, bool), Rc<Definition>>,
    /// Strings given to VAL, with DEFADD at the time.
    pub values: HashMap<(u16, Vec<u8>), Rc<Checked>>,
}

impl Core {
    pub fn program_start(&self) -> u16 {
        match self.layout.program_start {
            ProgramStart::Fixed(address) => address,
            ProgramStart::Pointer(prog) => self.word(prog),
        }
    }

    /// The number of the line at `address`, if a line is there.
    pub fn line_number_at(&self, address: u16) -> Option<u16> {
        (self.peek(address) < BEYOND_LINES).then(|| self.word(address).swap_bytes())
    }

    pub fn line_after(&self, address: u16) -> u16 {
        address.wrapping_add(LINE_HEADER).wrapping_add(self.word(address.wrapping_add(2)))
    }

    /// The address of that line, or of the first after it, or of the program's end.
    pub fn find_line(&mut self, number: u16) -> u16 {
        let index = self.known_lines();
        index.address(index.find(number))
    }

    /// Adds or replaces a line, or deletes it if `text` is just the terminator.
    pub fn store_line(&mut self, number: u16, text: &[u8]) -> Result<()> {
        let address = self.find_line(number);
        if self.line_number_at(address) == Some(number) {
            self.reclaim(address, usize::from(self.line_after(address).saturating_sub(address)));
        }
        if text.len() > 1 {
            self.insert_lines(address, &[&number.to_be_bytes(), &(text.len() as u16).to_le_bytes(), text].concat())?;
        }
        Ok(())
    }

    /// Puts whole lines in at `address`, so that whatever follows the program moves up.
    pub fn insert_lines(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        let start = self.program_start();
        self.make_room(address.wrapping_sub(1), bytes.len())?;
        if let ProgramStart::Pointer(prog) = self.layout.program_start {
            self.set_word(prog, start);
        }
        self.machine.memory.store(address, bytes);
        self.forget_program();
        Ok(())
    }

    /// Changes nothing if they don't fit.
    pub fn replace_program(&mut self, lines: &[u8], variables: &[u8]) -> Result<()> {
        let start = self.program_start();
        let old_lines = usize::from(self.word(self.layout.program_end).saturating_sub(start));
        let old_variables =
            usize::from(self.word(self.layout.e_line).saturating_sub(self.word(self.layout.vars)).saturating_sub(1));
        self.test_room((lines.len() + variables.len()).saturating_sub(old_lines + old_variables), MAKE_ROOM_DEPTH)?;
        self.clear_variables();
        self.reclaim(start, old_lines);
        self.insert_lines(start, lines)?;
        let address = self.append_variable(variables.len() as u16);
        self.machine.memory.store(address, variables);
        self.next = Next::Prompt;
        Ok(())
    }

    pub(super) fn forget_program(&mut self) {
        self.program = ProgramCache::default();
        self.disturb();
    }

    pub(super) fn known_lines(&mut self) -> Rc<Index> {
        if let Some(index) = &self.program.index {
            return index.clone();
        }
        let (mut lines, mut by_number, mut address) = (Vec::new(), Vec::new(), self.program_start());
        while let Some(number) = self.line_number_at(address)
            && address < self.word(self.layout.program_end)
            && lines.last().is_none_or(|last: &Entry| last.address < address)
        {
            by_number.resize(by_number.len().max(usize::from(number) + 1), lines.len() as u16);
            lines.push(Entry { address, number, tree: OnceCell::new() });
            address = self.line_after(address);
        }
        self.program.index.insert(Rc::new(Index { lines, by_number, end: address })).clone()
    }

    /// The index, for a walk that is about to start.
    pub(super) fn index(&mut self) -> Rc<Index> {
        if let Some(index) = self.program.index.as_mut().and_then(Rc::get_mut) {
            self.program.stale.drain(..).for_each(|position| drop(index.lines[position].tree.take()));
        }
        self.known_lines()
    }

    pub(super) fn first_place(&self, address: u16) -> Place {
        let (line, start) = (self.word(address).swap_bytes(), address.wrapping_add(LINE_HEADER));
        Place { line, statement: 1, start, next_line: self.line_after(address) }
    }

    /// Parses from `place` on. `address` is where that lies.
    #[cold]
    pub(super) fn parse_line(&mut self, place: Place, address: u16) -> Line {
        let (model, bytes) = (self.model(), self.machine.memory.slice(address, usize::MAX));
        let mut line = syntax::line(model, &mut self.names, bytes, place);
        let mut passing_cost = 0;
        for statement in &mut line.statements {
            let [start, end] =
                [statement.place.start, statement.end].map(|at| usize::from(at.wrapping_sub(place.start)));
            statement.cost = cost::of_statement(model, &bytes[start..end]);
            passing_cost += cost::of_passing(model, &bytes[start..end]);
            statement.passing_cost = passing_cost;
            statement.counted &= place.line != COMMAND_LINE;
        }
        line
    }

    /// Drops the tree of the line that `address` is in, unless the tree doesn't depend on that byte.
    pub(super) fn note_program_write(&mut self, address: u16) {
        if !(self.program_start()..=self.word(self.layout.program_end)).contains(&address) {
            return;
        }
        let index = self.known_lines();
        let position = index.containing(address).filter(|&position| address - index.address(position) >= LINE_HEADER);
        let Some(position) = position else { return self.forget_program() };
        let cache = &mut self.program;
        cache.data.clear();
        cache.items.retain(|&start, item| !(start..=item.0.end).contains(&address));
        cache.definitions.retain(|_, definition| !definition.depends_on(address));
        let last = index.lines[position].tree.get().and_then(|tree| tree.statements.last());
        if last.is_some_and(|last| !matches!(last.action, Action::Rem) || address < last.end) {
            cache.stale.push(position);
            self.disturb();
        }
    }
}

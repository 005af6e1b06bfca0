//! The program's lines in RAM, and an index of where each lies.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::DATADD;
use sinclair_language::profile::ProgramStart;

use super::Store;
use super::room::MAKE_ROOM_DEPTH;
use crate::cost;
use crate::stop::Result;

pub(crate) struct Entry {
    pub address: u16,
    pub number: u16,
    /// A tree has been made from the line's bytes below this address. It is 0 while there is none.
    pub parsed_to: Cell<u16>,
}

/// The lines, in the order in which they lie.
pub(crate) struct Index {
    pub lines: Vec<Entry>,
    /// For each line number up to the highest, this gives the first line that is not below it.
    by_number: Vec<u16>,
    pub end: u16,
}

impl Index {
    /// Gives the position of that line or the next, or one past the last line if there is none.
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

/// How the program has changed since whoever keeps trees of it last asked.
pub(crate) enum ProgramChange {
    /// Some of these bytes have been written, and every line is where it was.
    Written(RangeInclusive<u16>),
    Replaced,
}

#[derive(Default)]
pub(super) struct LineCache {
    index: Option<Rc<Index>>,
    change: Option<ProgramChange>,
    /// The trees of the lines at these positions no longer match their bytes.
    stale: Vec<usize>,
}

/// A copy of a run starts with nothing cached.
impl Clone for LineCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Store {
    #[inline]
    pub fn program_start(&self) -> u16 {
        self.map.program_start.get(&self.machine.memory)
    }

    /// Gives the number of the line at `address`, if a line is there.
    pub fn line_number_at(&self, address: u16) -> Option<u16> {
        Some(line::number(&self.machine.memory, address)).filter(|&number| number < line::NUMBER_LIMIT)
    }

    pub fn line_after(&self, address: u16) -> u16 {
        line::after(&self.machine.memory, address)
    }

    /// Gives the address of the last line that starts before `address`, or else of the first line.
    pub fn line_before(&self, address: u16) -> u16 {
        let next = |&line: &u16| Some(self.line_after(line)).filter(|&next| line < next && next < address);
        std::iter::successors(Some(self.program_start()), next).last().unwrap_or(address)
    }

    /// Gives the address of that line, or of the first after it, or of the program's end.
    pub fn find_line(&mut self, number: u16) -> u16 {
        let index = self.line_index();
        index.address(index.find(number))
    }

    /// Adds or replaces a line, or deletes it if `text` is just the terminator.
    pub fn store_line(&mut self, number: u16, text: &[u8]) -> Result<()> {
        let address = self.find_line(number);
        if self.line_number_at(address) == Some(number) {
            self.reclaim(address, usize::from(self.line_after(address).saturating_sub(address)));
        }
        if text.len() > 1 {
            self.insert_lines(address, &line::stored(number, text))?;
        }
        Ok(())
    }

    /// Puts whole lines in at `address`, so that whatever follows the program moves up.
    pub fn insert_lines(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        let start = self.program_start();
        self.make_room(address.wrapping_sub(1), bytes.len())?;
        if let ProgramStart::Pointer(prog) = self.map.program_start {
            self.set(prog, start);
        }
        self.machine.memory.store(address, bytes);
        self.invalidate_program();
        Ok(())
    }

    /// Changes nothing if they don't fit.
    pub fn replace_program(&mut self, lines: &[u8], variables: &[u8]) -> Result<()> {
        let start = self.program_start();
        let old_lines = usize::from(self.get(self.map.program_end).saturating_sub(start));
        let old_variables =
            usize::from(self.get(self.map.e_line).saturating_sub(self.get(self.map.vars)).saturating_sub(1));
        self.test_room((lines.len() + variables.len()).saturating_sub(old_lines + old_variables), MAKE_ROOM_DEPTH)?;
        self.clear_variables();
        self.reclaim(start, old_lines);
        self.insert_lines(start, lines)?;
        let address = self.append_variable(variables.len() as u16);
        self.machine.memory.store(address, variables);
        Ok(())
    }

    pub(super) fn invalidate_program(&mut self) {
        self.lines = LineCache { change: Some(ProgramChange::Replaced), ..LineCache::default() };
        self.redirect();
    }

    pub fn line_index(&mut self) -> Rc<Index> {
        if let Some(index) = &self.lines.index {
            return index.clone();
        }
        let (mut lines, mut by_number, mut address) = (Vec::new(), Vec::new(), self.program_start());
        while let Some(number) = self.line_number_at(address)
            && address < self.get(self.map.program_end)
            && lines.last().is_none_or(|last: &Entry| last.address < address)
        {
            by_number.resize(by_number.len().max(usize::from(number) + 1), lines.len() as u16);
            lines.push(Entry { address, number, parsed_to: Cell::new(0) });
            address = self.line_after(address);
        }
        self.lines.index.insert(Rc::new(Index { lines, by_number, end: address })).clone()
    }

    pub fn restore(&mut self, line: u16) {
        let index = self.line_index();
        let position = index.find(line);
        self.spend(cost::PASSING_LINE * position as u32);
        self.set(DATADD, index.address(position).wrapping_sub(1));
    }

    #[inline]
    pub fn take_program_change(&mut self) -> Option<ProgramChange> {
        self.lines.change.take()
    }

    pub fn take_stale_lines(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.lines.stale)
    }

    /// Notes a write in the program. One to the text of a REM, where code is kept, spoils no tree.
    pub(super) fn note_program_write(&mut self, address: u16) {
        let index = self.line_index();
        let position = index.containing(address).filter(|&position| address - index.address(position) >= line::HEADER);
        let Some(position) = position else { return self.invalidate_program() };
        self.lines.change = Some(match self.lines.change.take() {
            None => ProgramChange::Written(address..=address),
            Some(ProgramChange::Written(bytes)) => {
                ProgramChange::Written(address.min(*bytes.start())..=address.max(*bytes.end()))
            }
            Some(ProgramChange::Replaced) => ProgramChange::Replaced,
        });
        if address < index.lines[position].parsed_to.get() {
            if self.lines.stale.last() != Some(&position) {
                self.lines.stale.push(position);
            }
            self.redirect();
        }
    }
}

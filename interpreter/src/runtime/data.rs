//! READ and RESTORE, and the search through the program that they share with FN and FOR.

use std::rc::Rc;

use sinclair_language::keyword::Keyword;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Target;
use sinclair_language::syntax::{self, Parsed};

use super::layout::DATADD;
use super::program::LINE_HEADER;
use super::{Core, Result, cost};

/// How far a search for a kind of statement has come.
pub(super) struct Search {
    /// Of the colon, THEN or end of line before the next statement to look at.
    pub address: u16,
    pub line: u16,
    /// The number of the statement before that one.
    pub statement: u8,
    pub cost: u32,
}

impl Search {
    pub fn skip_statement(&mut self, core: &Core) {
        let bytes = core.bytes_from(self.address.wrapping_add(1));
        let length = core.codes.statement_length(bytes);
        self.address = self.address.saturating_add(length as u16).saturating_add(1);
        self.statement = self.statement.wrapping_add(1);
        self.cost += cost::of_passing(core.model(), &bytes[..length]);
    }
}

/// Where a search ended, and what it cost.
pub(super) type Found = (u16, u32);

impl Core {
    /// The address of the first byte after `address` that is not a blank.
    pub fn meaningful_after(&self, address: u16) -> u16 {
        let next = address.saturating_add(1);
        next.saturating_add(self.codes.skip_blanks(self.bytes_from(next)) as u16)
    }

    pub(super) fn search_from(&self, address: u16) -> Search {
        Search { address, line: self.here.line, statement: self.here.statement, cost: 0 }
    }

    /// The address of the keyword in the next statement that starts with it. Lines' lengths play no part.
    pub(super) fn look_for(&self, keyword: Keyword, search: &mut Search) -> Option<u16> {
        let wanted = keyword.code(self.model())?;
        loop {
            let separator = self.peek(search.address);
            if Some(separator) != self.codes.colon && separator != self.codes.then {
                search.line = self.line_number_at(search.address.checked_add(1)?)?;
                (search.address, search.statement) = (search.address.checked_add(LINE_HEADER)?, 0);
            }
            let first = self.meaningful_after(search.address);
            if self.peek(first) == wanted {
                return Some(first);
            }
            search.address.checked_add(1)?;
            search.skip_statement(self);
        }
    }

    pub fn restore(&mut self, line: u16) {
        let index = self.known_lines();
        let position = index.find(line);
        self.spend(cost::PASSING_LINE * position as u32);
        self.set_word(DATADD, index.address(position).wrapping_sub(1));
    }

    pub(super) fn read_data(&mut self, target: &Target) -> Result<()> {
        let destination = self.locate(target)?;
        let before = match self.word(DATADD) {
            comma if self.peek(comma) == b',' => comma,
            elsewhere => self.next_data(elsewhere)?,
        };
        let item = self.data_item(before.wrapping_add(1));
        self.spend(item.1);
        let value = self.nested(0, 0, &item.0.expr)?;
        self.assign(destination, value)?;
        self.set_word(DATADD, item.0.end);
        Ok(())
    }

    fn next_data(&mut self, after: u16) -> Result<u16> {
        let (address, cost) = match self.program.data.get(&after) {
            Some(&found) => found,
            None => {
                let mut search = self.search_from(after);
                let found = (self.look_for(Keyword::Data, &mut search).ok_or(Report::OutOfData)?, search.cost);
                *self.program.data.entry(after).or_insert(found)
            }
        };
        self.spend(cost);
        Ok(address)
    }

    fn data_item(&mut self, address: u16) -> Rc<(Parsed, u32)> {
        let (model, bytes) = (self.model(), self.machine.memory.slice(address, usize::MAX));
        let item = self.program.items.entry(address).or_insert_with(|| {
            let parsed = syntax::expression(model, &mut self.names, bytes, address, &[]);
            let cost = cost::of_text(model, &bytes[..usize::from(parsed.end.wrapping_sub(address))]);
            Rc::new((parsed, cost))
        });
        item.clone()
    }
}

//! READ, and the search through the program that it shares with FN and FOR.

use std::rc::Rc;

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::DATADD;
use sinclair_language::report::Report;

use super::lower::{self, Lowered, Text};
use super::nodes::Target;
use super::{Evaluator, text_cost};
use crate::depth;
use crate::stop::Result;
use crate::store::Store;

/// How far a search for a kind of statement has come.
pub(super) struct Search {
    /// The colon, THEN or end of line before the next statement to look at lies here.
    pub address: u16,
    pub line: u16,
    /// This is the number of the statement before that one.
    pub statement: u8,
    pub cost: u32,
}

impl Search {
    pub fn skip_statement(&mut self, store: &Store) {
        let bytes = store.bytes_from(self.address.wrapping_add(1));
        let length = store.codes.statement_length(bytes);
        self.address = self.address.saturating_add(length as u16).saturating_add(1);
        self.statement = self.statement.wrapping_add(1);
        self.cost += text_cost::of_passing(store.model(), &bytes[..length]);
    }
}

/// Where a search ended, and what it cost.
pub(super) type Found = (u16, u32);

impl Evaluator {
    pub(super) fn search_from(&self, address: u16) -> Search {
        Search { address, line: self.run.here.line, statement: self.run.here.statement, cost: 0 }
    }

    /// Gives the address of the keyword in the next statement that starts with it. Lines' lengths play no part.
    pub(super) fn look_for(&self, keyword: Keyword, search: &mut Search) -> Option<u16> {
        let wanted = keyword.code(self.store.model())?;
        loop {
            let separator = self.store.byte(search.address);
            if Some(separator) != self.store.codes.colon && separator != self.store.codes.then {
                search.line = self.store.line_number_at(search.address.checked_add(1)?)?;
                (search.address, search.statement) = (search.address.checked_add(line::HEADER)?, 0);
            }
            let first = self.store.meaningful_after(search.address);
            if self.store.byte(first) == wanted {
                return Some(first);
            }
            search.address.checked_add(1)?;
            search.skip_statement(&self.store);
        }
    }

    pub(super) fn read_data(&mut self, target: &Target) -> Result<()> {
        let destination = self.locate(target)?;
        let before = match self.store.get(DATADD) {
            comma if self.store.byte(comma) == b',' => comma,
            elsewhere => self.next_data(elsewhere)?,
        };
        let item = self.data_item(before.wrapping_add(1));
        self.store.spend(item.cost);
        let value = self.nested(0, self.store.column.pick(depth::ASSIGNED), &item.expr)?;
        self.store.assign(destination, value)?;
        self.store.set(DATADD, item.end);
        Ok(())
    }

    fn next_data(&mut self, after: u16) -> Result<u16> {
        let (address, cost) = match self.trees().data.get(&after) {
            Some(&found) => found,
            None => {
                let mut search = self.search_from(after);
                let found = (self.look_for(Keyword::Data, &mut search).ok_or(Report::OutOfData)?, search.cost);
                *self.trees().data.entry(after).or_insert(found)
            }
        };
        self.store.spend(cost);
        Ok(address)
    }

    fn data_item(&mut self, address: u16) -> Rc<Lowered> {
        if let Some(item) = self.trees().items.get(&address) {
            return item.clone();
        }
        let item = Rc::new(lower::expression(&mut self.store, Text::Memory(address), address, &[]));
        self.trees().items.insert(address, item.clone());
        item
    }
}

//! Commands that machine code borrows from the ROM, with operands that it has pointed CH_ADD at.

use sinclair_language::keyword::Keyword;

use super::Evaluator;
use super::lower::{self, Text};
use super::nodes::{Action, Place};
use crate::stop::Result;

impl Evaluator {
    /// Executes the text at CH_ADD as if `keyword` came before it, and leaves CH_ADD at its end.
    pub fn execute_from_ch_add(&mut self, keyword: Keyword) -> Result<()> {
        let address = self.store.get(self.store.map.ch_add);
        let code = keyword.code(self.store.model()).unwrap_or_default();
        let bytes = [&[code], self.store.bytes_from(address)].concat();
        let place = Place { start: address.wrapping_sub(1).wrapping_sub(self.address_of(0)), ..self.run.here };
        let line = lower::line(&mut self.store, Text::Bytes(&bytes), place);
        let Some(statement) = line.statements.first() else { return Ok(()) };
        let action = if let Action::Overlong(action) = &statement.action { action } else { &statement.action };
        let published = self.run.published;
        self.execute(action, statement.end)?;
        self.run.published = published;
        self.store.set(self.store.map.ch_add, self.address_of(statement.end));
        Ok(())
    }
}

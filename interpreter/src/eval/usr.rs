//! USR's effect on the statement that it is in, when the code reads on along the line.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::syntax::tree::Offset;

use super::Evaluator;
use super::lower::{self, Text};
use super::nodes::{Action, Command, Item, Place};
use crate::firmware::spectrum::basic128;
use crate::stop::{Result, Stop};

impl Evaluator {
    /// Gives BC, as a rule. `reached` is where CH_ADD has got to.
    pub(super) fn usr(&mut self, address: u16, reached: Offset) -> Result<Number> {
        if let Some((_, result)) = self.run.resumed_usr.take().filter(|resumed| resumed.0 == self.run.here) {
            return Ok(result);
        }
        let (ch_add, outer) = (self.store.map.ch_add, (self.store.get(self.store.map.ch_add), self.run.published));
        self.publish(reached);
        self.store.set(ch_add, self.address_of(reached));
        self.run.published = reached;
        let result = self.call_usr(address)?;
        basic128::restore_paging(&mut self.store);
        if self.run.is_nested {
            // VAL and FN go back to their own place in the line.
            self.store.set(ch_add, outer.0);
            self.run.published = outer.1;
        } else if self.store.get(ch_add) != self.address_of(reached) {
            self.run.has_read_on_in = Some(self.run.here);
            self.store.redirect();
        }
        Ok(result)
    }

    /// If a USR in this PRINT has read on along the line, prints what it left, and so ends the statement.
    #[inline]
    pub fn print_rest(&mut self, print: fn(&mut Self, &[Item]) -> Result<()>) -> Result<()> {
        if self.store.is_redirected() && self.run.has_read_on_in.take() == Some(self.run.here) {
            self.print_from_ch_add(print)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn print_from_ch_add(&mut self, print: fn(&mut Self, &[Item]) -> Result<()>) -> Result<()> {
        // The rest is parsed as a PRINT of its own, in which an empty string stands for the value just printed.
        let address = self.store.get(self.store.map.ch_add);
        let keyword = Keyword::Print.code(self.store.model()).unwrap_or_default();
        let start = [keyword, self.store.codes.quote, self.store.codes.quote];
        let bytes = [&start, self.store.bytes_from(address)].concat();
        let place =
            Place { start: address.wrapping_sub(start.len() as u16).wrapping_sub(self.address_of(0)), ..self.run.here };
        let line = lower::line(&mut self.store, Text::Bytes(&bytes), place);
        let Some(statement) = line.statements.first() else { return Ok(()) };
        let action = if let Action::Overlong(action) = &statement.action { action } else { &statement.action };
        if let Action::Command(command) = action
            && let Command::Print(_, items) = &**command
        {
            print(self, items)?;
        }
        self.store.set(self.store.map.ch_add, self.address_of(statement.end));
        Err(Stop::CutShort)
    }
}

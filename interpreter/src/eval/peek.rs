//! PEEK. It first writes whatever the short cuts have left out of a system variable, however its address was arrived at.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::number::Number;
use sinclair_language::syntax::tree::Offset;
use sinclair_machine::Family;

use super::Evaluator;
use super::lower::{self, Text};
use super::nodes::{Action, Num, Target};
use crate::stop::Result;

impl Evaluator {
    pub(super) fn peek_function(&mut self, address: &Num, reached: Offset, waiting: u16) -> Result<Number> {
        let address = self.whole_number(address)?;
        let byte = match self.store.machine.memory.decode(address) {
            variable if self.store.map.is_system_variable(variable) => {
                self.publish(reached);
                self.peek_system_variable(variable, waiting)?
            }
            _ => self.store.machine.peek(address),
        };
        Ok(self.store.arithmetic.whole(byte.into()))
    }

    #[inline(never)]
    fn peek_system_variable(&mut self, address: u16, waiting: u16) -> Result<u8> {
        let map = &self.store.map;
        if map.stkend.contains(address) {
            // The `waiting` values count, whether or not they have really been stacked.
            let least = self.store.get(map.stkbot).wrapping_add(waiting.wrapping_mul(NUMBER_LENGTH as u16));
            let top = self.store.get(map.stkend).max(if waiting > 0 { least } else { 0 });
            return Ok(top.to_le_bytes()[usize::from(address - map.stkend.0)]);
        }
        if address == map.breg.0 {
            // The calculator notes B as it starts on PEEK itself.
            return Ok(if self.store.family == Family::Zx81 { 64 } else { 43 });
        }
        if map.dest.contains(address) {
            self.publish_destination()?;
        }
        self.store.set(self.store.map.numeric_result, true);
        Ok(self.store.machine.peek(address))
    }

    /// Sets DEST, if the running statement is a LET that would otherwise leave that until it has the value.
    #[cold]
    fn publish_destination(&mut self) -> Result<()> {
        let text = Text::Memory(self.address_of(self.run.here.start));
        let line = (!self.run.is_nested).then(|| lower::line(&mut self.store, text, self.run.here));
        match line.as_ref().and_then(|line| line.statements.first()).map(|statement| &statement.action) {
            Some(Action::LetNumber(name, _)) => self.locate_assigned(&Target::Number(*name)).map(drop),
            _ => Ok(()),
        }
    }
}

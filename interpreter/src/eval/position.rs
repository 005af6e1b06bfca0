//! Where the running statement lies, and the system variables that show it.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::syntax::tree::Offset;

use super::Evaluator;
use super::nodes::Place;
use crate::store::Events;

/// What the offsets in the running tree count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The program's offsets count from 0.
    Address(u16),
    /// It moves as variables come and go.
    EditLine,
}

impl Default for Origin {
    fn default() -> Self {
        Self::Address(0)
    }
}

impl Evaluator {
    /// Gives where the running tree's `offset` lies now.
    #[inline]
    pub fn address_of(&self, offset: Offset) -> u16 {
        offset.wrapping_add(match self.run.origin {
            Origin::Address(address) => address,
            Origin::EditLine => self.store.get(self.store.map.e_line),
        })
    }

    /// Brings up to date the system variables that change too often to be written each time.
    pub fn publish(&mut self, reached: Offset) {
        let here = self.run.here;
        self.update_frames();
        if self.store.is_redirected() {
            return;
        }
        self.store.set(self.store.map.ppc, here.line);
        self.store.set(self.store.map.ch_add, self.address_of(reached));
        self.run.published = reached;
        if here.line != DIRECT_COMMAND {
            self.store.set(self.store.map.nxtlin, here.next_line);
        }
        if let Some(statements) = self.store.map.statements {
            self.store.set(statements.subppc, here.statement);
        }
    }

    /// Publishes the position of a statement that has yet to start.
    pub fn publish_afresh(&mut self) {
        self.store.events.clear(Events::REDIRECTED);
        self.publish(self.run.here.start);
    }

    pub(super) fn first_place(&self, address: u16) -> Place {
        let (line, start) = (line::number(&self.store.machine.memory, address), address.wrapping_add(line::HEADER));
        Place { line, statement: 1, start, next_line: self.store.line_after(address) }
    }

    /// Gives the running statement's first keyword.
    pub fn running_command(&self) -> Option<Keyword> {
        let before = self.address_of(self.run.here.start).wrapping_sub(1);
        Keyword::from_code(self.store.model(), self.store.byte(self.store.meaningful_after(before)))
    }
}

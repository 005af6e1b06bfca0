//! What may be due between two statements: BREAK, the end of the budget, the host's turn, and memory that is nearly full.

use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::report::Report;
use sinclair_machine::Family;

use super::nodes::Statement;
use super::{Evaluator, Next};
use crate::host::End;
use crate::stop::Result;
use crate::store::Events;

impl Evaluator {
    /// Sees to what is due before a statement. It gives false if the walk has to start afresh from `run.next`.
    #[cold]
    pub(super) fn before_statement(&mut self, statement: &Statement) -> Result<bool> {
        let is_fresh = self.run.next == Next::Statement(statement.place);
        self.run.next = Next::Statement(statement.place);
        if self.store.is_break_down() && !statement.follows_then && self.last_statement_ran() {
            return Err(self.break_before(statement).into());
        }
        if self.store.events.has(Events::MEMORY_TIGHT) || !self.settings.caches && !is_fresh {
            return Ok(false);
        }
        if statement.counted {
            if self.schedule.is_out_of_statements() {
                return Err(End::Limit.into());
            }
            self.start_budget();
            if self.schedule.statements >= self.schedule.host_deadline().statements {
                self.tick(true)?;
            }
        }
        self.check_alarm()?;
        Ok(!self.store.is_redirected())
    }

    /// A Spectrum looks for BREAK even after the program's last statement. A ZX81 has stopped by then.
    #[cold]
    pub(super) fn break_after_program(&self) -> Result<()> {
        match self.store.family {
            Family::Spectrum if self.store.is_break_down() => Err(Report::Break.into()),
            Family::Spectrum | Family::Zx81 => Ok(()),
        }
    }

    /// Starts to count the budget's time, unless that is under way.
    pub fn start_budget(&mut self) {
        if self.schedule.started.is_none() {
            self.schedule.start(&self.store.machine);
            self.refresh_deadline();
        }
    }

    /// BREAK is looked for only after a statement, so a direct command always starts.
    fn last_statement_ran(&self) -> bool {
        self.run.next != Next::Statement(self.run.here) || self.run.here.line != DIRECT_COMMAND
    }

    fn break_before(&mut self, statement: &Statement) -> Report {
        let Some(variables) = self.store.map.statements else {
            // The ZX81 has already moved on to the next line.
            self.run.here = statement.place;
            return Report::BreakRepeats;
        };
        self.store.set(variables.newppc, statement.place.line);
        self.store.set(variables.nsppc, statement.place.statement);
        Report::Break
    }
}

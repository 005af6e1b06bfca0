//! The fast path from one statement to the next.
//!
//! `walk` runs through the cached trees for as long as nothing unusual happens. When something does, it returns a
//! [`Next`], and `resume` works that out from RAM as the ROM would.

use std::ops::ControlFlow::{self, Break, Continue};

use sinclair_machine::Family;

use super::nodes::{Action, Statement};
use super::plan::{END, Link, Plan};
use super::trees::Lines;
use super::{Evaluator, Next};
use crate::stop::{Flow, Result, Stop};
use crate::store::Events;

/// Runs `work` with enough of the host's stack for the deepest tree, whatever thread it is on.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 19, 8 << 20, work)
}

impl Evaluator {
    /// Runs statements that are not in the index. Gives nothing if they run to the end of their line.
    pub(super) fn run_loose(&mut self, statements: &[Statement]) -> Result<Option<Next>> {
        for statement in statements {
            match self.run_in_full(statement)? {
                Continue(Flow::Next) => {}
                Continue(Flow::NextLine) => break,
                Continue(Flow::Jump { line, statement }) => return Ok(Some(Next::Jump { line, statement })),
                Break(next) => return Ok(Some(next)),
            }
        }
        Ok(None)
    }

    /// Runs the program from the `first` statement of the line at `position`.
    #[inline(never)]
    pub(super) fn walk(&mut self, lines: &Lines, position: usize, first: usize) -> Result<Next> {
        let mut plan = Plan::new(lines);
        let mut link = plan.start_of(self, position) + first as Link;
        loop {
            link = plan.sprint(self, link);
            let Some(statement) = plan.step(link).map(|step| step.statement) else {
                return Ok(Next::Line(lines.index.end));
            };
            let flow = match self.run_in_full(statement)? {
                Continue(flow) => flow,
                Break(next) => return Ok(next),
            };
            plan.count_run(self, link);
            link = match flow {
                Flow::Next => match plan.after(self, link) {
                    END => self.break_after_program().map(|()| END)?,
                    next => next,
                },
                Flow::NextLine => plan.line_after(self, link),
                Flow::Jump { line, statement } => {
                    let Some(landing) = plan.landing(self, line, statement) else {
                        return Ok(Next::Jump { line, statement });
                    };
                    self.note_jump(line);
                    self.store.spend(landing.cost);
                    landing.link
                }
            };
        }
    }

    /// Runs a statement with no short cut. It breaks off if only RAM can say where the program goes next.
    #[inline(always)]
    fn run_in_full(&mut self, statement: &Statement) -> Result<ControlFlow<Next, Flow>> {
        if self.schedule.is_due(&self.store.machine) && !self.before_statement(statement)? {
            return Ok(Break(self.run.next));
        }
        self.schedule.statements += u64::from(statement.counted);
        self.run.here = statement.place;
        self.store.spend(statement.cost);
        let flow = self.execute(&statement.action, statement.end).map_err(|stop| self.stop_within_statement(stop))?;
        if !self.store.events.any() {
            return Ok(Continue(flow));
        }
        Ok(self.finish_statement(statement, flow)?.map_or(Continue(flow), Break))
    }

    /// A run that ends within a statement starts it afresh if it is resumed.
    #[cold]
    fn stop_within_statement(&mut self, stop: Stop) -> Stop {
        self.run.next = Next::Statement(self.run.here);
        stop
    }

    /// Ends a statement that used the work space. If it was disturbed, says where RAM has the program going.
    #[inline(always)]
    pub(super) fn finish_statement(&mut self, statement: &Statement, flow: Flow) -> Result<Option<Next>> {
        let is_if = matches!(statement.action, Action::If(_));
        // The ZX81's work space is its edit line, and lasts to the end of the line.
        let is_kept = is_if && flow == Flow::Next && self.store.family == Family::Zx81;
        if !is_kept {
            self.store.release_work_space();
        }
        if self.store.events.has(Events::UNUSUAL) { self.finish_unusual(statement, flow) } else { Ok(None) }
    }

    #[cold]
    #[inline(never)]
    fn finish_unusual(&mut self, statement: &Statement, flow: Flow) -> Result<Option<Next>> {
        if self.store.events.has(Events::MEMORY_TIGHT) {
            self.schedule.make_due();
        }
        if self.store.is_redirected() { self.follow_ram(statement, flow) } else { Ok(None) }
    }

    /// NEWPPC keeps the latest jump's line.
    #[inline(always)]
    pub(super) fn note_jump(&mut self, line: u16) {
        if let Some(variables) = self.store.map.statements {
            self.store.set(variables.newppc, line);
        }
    }
}

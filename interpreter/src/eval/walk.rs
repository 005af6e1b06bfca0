//! The fast path from one statement to the next.
//!
//! `walk` runs through the cached trees for as long as nothing unusual happens. When something does, it returns a
//! [`Next`], and `resume` works that out from RAM as the ROM would.

use sinclair_machine::Family;

use super::nodes::{Action, Statement};
use super::trees::Lines;
use super::{Evaluator, Next};
use crate::cost;
use crate::stop::{Flow, Result, Stop};
use crate::store::Events;

/// The statements that a jump leads to, their line's place in the index, and what the ROM spends in finding them.
#[derive(Clone, Copy)]
struct Landing<'i> {
    target: (u16, u8),
    position: usize,
    statements: &'i [Statement],
    cost: u32,
}

/// Runs `work` with enough of the host's stack for the deepest tree, whatever thread it is on.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 19, 8 << 20, work)
}

impl Evaluator {
    /// Runs statements that are not in the index. Gives nothing if they run to the end of their line.
    pub(super) fn run_loose(&mut self, statements: &[Statement]) -> Result<Option<Next>> {
        self.run_statements(statements, None, 0)
    }

    #[inline(never)]
    pub(super) fn walk(&mut self, lines: &Lines, position: usize, first: usize) -> Result<Next> {
        let statements = &self.tree(lines, position).statements[first..];
        Ok(self.run_statements(statements, Some(lines), position)?.unwrap_or(Next::Line(lines.index.end)))
    }

    /// Gives where a jump lands, if it is an ordinary one.
    #[inline(always)]
    fn landing<'i>(&mut self, lines: &'i Lines, line: u16, statement: u8) -> Option<Landing<'i>> {
        let mut position = lines.index.find(line);
        let (entry, mut cost) = (lines.index.lines.get(position)?, cost::PASSING_LINE * position as u32);
        let tree = self.tree(lines, position);
        let mut statements = &*tree.statements;
        if let Some(passed) = statement.checked_sub(1) {
            let (before, rest) = statements.split_at_checked(passed.into()).filter(|_| entry.number == line)?;
            cost += before.last().map_or(0, |last| last.passing_cost);
            statements = match rest.first() {
                Some(found) if !found.follows_then => rest,
                None if tree.complete && position + 1 < lines.trees.len() => {
                    position += 1;
                    &self.tree(lines, position).statements
                }
                _ => return None,
            };
        }
        Some(Landing { target: (line, statement), position, statements, cost })
    }

    /// Runs `statements`, and goes on through `lines` if they are those at `position` there. Gives nothing at the end
    /// of the last line. It is one flat loop, since passing each jump back to a caller costs a tenth of the speed.
    #[inline(always)]
    fn run_statements<'i>(
        &mut self,
        mut statements: &'i [Statement],
        lines: Option<&'i Lines>,
        mut position: usize,
    ) -> Result<Option<Next>> {
        // A loop makes the same jump again and again.
        let mut latest: Option<Landing> = None;
        'line: loop {
            for statement in statements {
                if self.schedule.is_due(&self.store.machine) && !self.before_statement(statement)? {
                    return Ok(Some(self.run.next));
                }
                self.begin(statement);
                let flow =
                    self.execute(&statement.action, statement.end).map_err(|stop| self.stop_within_statement(stop))?;
                // Most statements end here, before their flow has to be taken apart.
                if matches!(flow, Flow::Next) && !self.store.events.any() {
                    continue;
                }
                if self.store.events.any()
                    && let Some(next) = self.finish_statement(statement, flow)?
                {
                    return Ok(Some(next));
                }
                match flow {
                    Flow::Next => {}
                    Flow::NextLine => break,
                    Flow::Jump { line, statement } => {
                        if let Some(lines) = lines
                            && latest.is_none_or(|landing| landing.target != (line, statement))
                        {
                            self.note_jump(line);
                            latest = self.landing(lines, line, statement);
                        }
                        let Some(landing) = latest else { return Ok(Some(Next::Jump { line, statement })) };
                        self.store.spend(landing.cost);
                        (position, statements) = (landing.position, landing.statements);
                        continue 'line;
                    }
                }
            }
            position += 1;
            let Some(lines) = lines.filter(|lines| position < lines.trees.len()) else { return Ok(None) };
            statements = &self.tree(lines, position).statements;
        }
    }

    #[inline(always)]
    fn begin(&mut self, statement: &Statement) {
        self.schedule.statements += u64::from(statement.counted);
        self.run.here = statement.place;
        self.store.spend(statement.cost);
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
        if self.store.events.has(Events::WORK_SPACE_USED) && !is_kept {
            self.store.events.clear(Events::WORK_SPACE_USED);
            self.store.clear_work_space();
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

    /// NEWPPC keeps the latest jump's line. A POKE to it ends the walk, so a jump that is repeated need not set it.
    #[inline(always)]
    pub(super) fn note_jump(&mut self, line: u16) {
        if let Some(variables) = self.store.map.statements {
            self.store.set(variables.newppc, line);
        }
    }
}

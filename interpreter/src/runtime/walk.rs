//! Getting from one statement to the next.
//!
//! `walk` runs through the cached trees for as long as nothing unusual happens. When something does, it returns a
//! [`Next`], and `step` works that out from RAM as the ROM would.

use std::ops::ControlFlow;
use std::rc::Rc;

use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Action, Line, Place, Statement};

use super::layout::NO_JUMP;
use super::program::Index;
use super::{COMMAND_LINE, Core, Flow, Origin, Result, Stop, cost};
use crate::host::{End, Reported};

/// A line number with its top bit set is the direct command's.
const COMMAND_LINES: u16 = 0x8000;

/// Where a run goes on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Prompt,
    /// The line at this address, or the end of the program.
    Line(u16),
    Jump {
        line: u16,
        statement: u8,
    },
    Statement(Place),
    /// Wherever the system variables say, as at the end of a statement.
    Abandoned,
}

/// How a run through one line's statements ended.
enum Exit {
    NextLine,
    Jump { line: u16, statement: u8 },
    Leave(Next),
}

/// The statements that a jump leads to, their line's place in the index, and what the ROM spends in finding them.
#[derive(Clone, Copy)]
struct Landing<'i> {
    target: (u16, u8),
    position: usize,
    statements: &'i [Statement],
    cost: u32,
}

/// Runs `work` with enough of the host's stack for the deepest tree, whatever thread it is on.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 19, 8 << 20, work)
}

impl Core {
    pub fn run(&mut self) -> End {
        with_stack(|| {
            loop {
                let outcome = self.step().or_else(|stop| self.recover(stop));
                self.nesting = 0;
                match outcome {
                    Ok(next) => self.next = next,
                    Err(end) => return end,
                }
            }
        })
    }

    fn recover(&mut self, stop: Stop) -> Result<Next, End> {
        let stop = match stop {
            Stop::Report(report) if self.next != Next::Prompt => {
                self.publish_afresh();
                self.offer_report(report)
            }
            stop => stop,
        };
        let report = match stop {
            Stop::Report(report) => report,
            Stop::Abandon => return Ok(Next::Abandoned),
            Stop::Restart => return Ok(Next::Prompt),
            Stop::End(end) => return Err(end),
        };
        // A handler that fails at once must not loop unseen.
        self.spend(cost::REPORT);
        if let Some(Flow::Jump { line, statement }) = self.firmware.trap(self, report) {
            self.clear_work_space();
            return Ok(Next::Jump { line, statement });
        }
        if self.give(report).is_break() { Err(End::Report) } else { Ok(Next::Prompt) }
    }

    /// Shows a report, goes back to the editor, and tells the host.
    pub(super) fn give(&mut self, report: Report) -> ControlFlow<()> {
        let line = Some(self.word(self.layout.ppc)).filter(|&line| line < COMMAND_LINES).unwrap_or(0);
        let statement = self.layout.statements.map_or(1, |variables| self.peek(variables.subppc));
        let text = self.firmware.report(self, report);
        self.next = Next::Prompt;
        self.host.reported(self.last_report.insert(Reported { report, line, statement, text }))
    }

    fn step(&mut self) -> Result<Next> {
        if !self.settings.caches {
            self.forget();
        }
        (self.disturbed, self.origin) = (false, Origin::Address(0));
        if self.next != Next::Prompt && self.is_out_of_time() {
            return Err(End::Timeout.into());
        }
        let index = self.index();
        match self.next {
            Next::Prompt => self.take_command(),
            Next::Abandoned => self.go_on_as_told(),
            Next::Line(address) if self.line_number_at(address).is_none() => Err(self.finish()),
            Next::Line(address) => Ok(Next::Statement(self.first_place(address))),
            Next::Jump { line, statement } => self.find_statement(&index, line, statement),
            Next::Statement(place) if place.line == COMMAND_LINE => self.run_command(place),
            Next::Statement(place) => {
                if let Some(position) = index.containing(place.start)
                    && let Some(first) =
                        self.tree(&index, position).statements.iter().position(|found| found.place == place)
                {
                    return self.walk(&index, position, first);
                }
                let line = self.parse_line(place, place.start);
                Ok(self.run_loose(&line.statements)?.unwrap_or(Next::Line(place.next_line)))
            }
        }
    }

    /// The end of the program gives whatever report ERR_NR holds.
    fn finish(&self) -> Stop {
        Report::from_code(self.peek(self.layout.err_nr).wrapping_add(1)).into()
    }

    fn take_command(&mut self) -> Result<Next> {
        self.firmware.await_command(self)?;
        (self.program.command, self.untidy) = (None, true);
        self.here = Place { line: COMMAND_LINE, statement: 1, start: 0, next_line: self.word(self.layout.program_end) };
        self.set_word(self.layout.nxtlin, self.here.next_line);
        Ok(Next::Statement(self.here))
    }

    fn run_command(&mut self, place: Place) -> Result<Next> {
        self.origin = Origin::EditLine;
        let known =
            self.program.command.clone().filter(|line| line.statements.iter().any(|found| found.place == place));
        let line = known.unwrap_or_else(|| Rc::new(self.parse_line(place, self.address_of(place.start))));
        self.program.command = Some(line.clone());
        let first = line.statements.iter().position(|found| found.place == place).unwrap_or(0);
        Ok(self.run_loose(&line.statements[first..])?.unwrap_or_else(|| self.after_command()))
    }

    /// The byte before the edit line is never a line's first, so going there ends the run.
    fn after_command(&self) -> Next {
        Next::Line(self.word(self.layout.e_line).wrapping_sub(1))
    }

    /// Runs statements that are not in the index. Gives nothing if they run to the end of their line.
    fn run_loose(&mut self, statements: &[Statement]) -> Result<Option<Next>> {
        Ok(match self.run_statements(statements)? {
            Exit::NextLine => None,
            Exit::Jump { line, statement } => Some(Next::Jump { line, statement }),
            Exit::Leave(next) => Some(next),
        })
    }

    #[inline]
    fn tree<'i>(&mut self, index: &'i Index, position: usize) -> &'i Line {
        let entry = &index.lines[position];
        entry.tree.get_or_init(|| {
            let place = self.first_place(entry.address);
            self.parse_line(place, place.start)
        })
    }

    #[inline(never)]
    fn walk(&mut self, index: &Index, mut position: usize, first: usize) -> Result<Next> {
        let mut statements = &self.tree(index, position).statements[first..];
        // A loop makes the same jump again and again.
        let mut latest: Option<Landing> = None;
        loop {
            (position, statements) = match self.run_statements(statements)? {
                Exit::NextLine if position + 1 == index.lines.len() => return Ok(Next::Line(index.end)),
                Exit::NextLine => (position + 1, &*self.tree(index, position + 1).statements),
                Exit::Leave(next) => return Ok(next),
                Exit::Jump { line, statement } => {
                    if latest.is_none_or(|landing| landing.target != (line, statement)) {
                        latest = self.landing(index, line, statement);
                    }
                    let Some(landing) = latest else { return Ok(Next::Jump { line, statement }) };
                    self.spend(landing.cost);
                    (landing.position, landing.statements)
                }
            };
        }
    }

    /// Where a jump lands, if it is an ordinary one.
    #[inline(always)]
    fn landing<'i>(&mut self, index: &'i Index, line: u16, statement: u8) -> Option<Landing<'i>> {
        let mut position = index.find(line);
        let (entry, mut cost) = (index.lines.get(position)?, cost::PASSING_LINE * position as u32);
        let tree = self.tree(index, position);
        let mut statements = &*tree.statements;
        if let Some(passed) = statement.checked_sub(1) {
            let (before, rest) = statements.split_at_checked(passed.into()).filter(|_| entry.number == line)?;
            cost += before.last().map_or(0, |last| last.passing_cost);
            statements = match rest.first() {
                Some(found) if !found.follows_then => rest,
                None if tree.complete && position + 1 < index.lines.len() => {
                    position += 1;
                    &self.tree(index, position).statements
                }
                _ => return None,
            };
        }
        Some(Landing { target: (line, statement), position, statements, cost })
    }

    #[inline(always)]
    fn run_statements(&mut self, statements: &[Statement]) -> Result<Exit> {
        for statement in statements {
            if self.needs_attention() && !self.attend_before(statement)? {
                return Ok(Exit::Leave(self.next));
            }
            self.begin(statement);
            let flow = self.execute(&statement.action, statement.end).map_err(|stop| self.abandon(stop))?;
            if self.untidy
                && let Some(next) = self.tidy_up(statement, flow)?
            {
                return Ok(Exit::Leave(next));
            }
            match flow {
                Flow::Next => {}
                Flow::NextLine => break,
                Flow::Jump { line, statement } => return Ok(Exit::Jump { line, statement }),
            }
        }
        Ok(Exit::NextLine)
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, statement: &Statement) {
        self.statements += u64::from(statement.counted);
        self.here = statement.place;
        self.spend(statement.cost);
    }

    /// A run that ends within a statement starts it afresh if it is resumed.
    #[cold]
    fn abandon(&mut self, stop: Stop) -> Stop {
        self.next = Next::Statement(self.here);
        stop
    }

    /// Ends a statement that used the work space. If it was disturbed, says where RAM has the program going.
    #[inline(always)]
    fn tidy_up(&mut self, statement: &Statement, flow: Flow) -> Result<Option<Next>> {
        let is_if = matches!(statement.action, Action::If(_));
        // The ZX81's work space is its edit line, and lasts to the end of the line.
        self.untidy = is_if && flow == Flow::Next && self.layout.statements.is_none();
        if !self.untidy {
            self.clear_work_space();
        }
        if self.disturbed { self.follow_ram(statement, flow) } else { Ok(None) }
    }

    #[cold]
    fn follow_ram(&mut self, statement: &Statement, flow: Flow) -> Result<Option<Next>> {
        let is_if = matches!(statement.action, Action::If(_));
        self.here.line = self.word(self.layout.ppc);
        let (ch_add, next_line) = (self.word(self.layout.ch_add), self.word(self.layout.nxtlin));
        let end = if ch_add == self.address_of(self.published) { self.address_of(statement.end) } else { ch_add };
        let after_line = if self.here.line == COMMAND_LINE && self.layout.statements.is_some() {
            self.after_command()
        } else {
            Next::Line(next_line)
        };
        if let Some(variables) = self.layout.statements {
            self.here.statement = self.peek(variables.subppc);
            let statement = self.peek(variables.nsppc);
            self.set(variables.nsppc, NO_JUMP);
            if flow == Flow::Next && statement < 0x80 {
                return Ok(Some(Next::Jump { line: self.word(variables.newppc), statement }));
            }
        } else if self.peek(self.layout.err_nr) < 0x80 {
            return Err(self.finish());
        }
        let end = self.meaningful_after(end.wrapping_sub(1));
        match flow {
            Flow::Jump { line, statement } => Ok(Some(Next::Jump { line, statement })),
            Flow::Next if is_if => Ok(Some(self.statement_after(end, next_line))),
            Flow::Next if self.layout.statements.is_some() => self.go_on_from(end, next_line, after_line).map(Some),
            _ => Ok(Some(after_line)),
        }
    }

    /// Ends a statement that machine code has cut short.
    fn go_on_as_told(&mut self) -> Result<Next> {
        let (place, end) = (self.here, self.published);
        let rest = Statement {
            action: Action::Nothing,
            place,
            end,
            cost: 0,
            passing_cost: 0,
            counted: false,
            follows_then: false,
        };
        self.disturb();
        Ok(self.tidy_up(&rest, Flow::Next)?.unwrap_or(Next::Prompt))
    }

    /// What follows the separator at `address`.
    fn go_on_from(&self, address: u16, next_line: u16, after_line: Next) -> Result<Next> {
        match self.peek(address) {
            code if code == self.codes.newline => Ok(after_line),
            code if Some(code) == self.codes.colon => Ok(self.statement_after(address, next_line)),
            _ => Err(Report::Nonsense.into()),
        }
    }

    fn statement_after(&self, separator: u16, next_line: u16) -> Next {
        let origin = if self.here.line == COMMAND_LINE { self.word(self.layout.e_line) } else { 0 };
        let statement = self.here.statement.wrapping_add(u8::from(self.layout.statements.is_some()));
        Next::Statement(Place {
            line: self.here.line,
            statement,
            start: separator.wrapping_add(1).wrapping_sub(origin),
            next_line,
        })
    }

    /// Any jump, by the ROM's own count of colons. So one to the statement after a THEN is nonsense.
    fn find_statement(&mut self, index: &Index, line: u16, statement: u8) -> Result<Next> {
        let (place, address, after_line) = if line >= COMMAND_LINES && self.layout.statements.is_some() {
            let place =
                Place { line: COMMAND_LINE, statement: 1, start: 0, next_line: self.word(self.layout.program_end) };
            (place, self.word(self.layout.e_line), self.after_command())
        } else {
            let position = index.find(line);
            let address = index.address(position);
            self.spend(cost::PASSING_LINE * position as u32);
            match self.line_number_at(address) {
                found if statement > 0 && found != Some(line) => return Err(Report::StatementLost.into()),
                None => return Err(Report::Ok.into()),
                Some(_) => {
                    let place = self.first_place(address);
                    (place, place.start, Next::Line(place.next_line))
                }
            }
        };
        let Some(passed @ 1..) = statement.checked_sub(1) else { return Ok(Next::Statement(place)) };
        self.here = Place { statement: passed, ..place };
        let bytes = self.bytes_from(address);
        let start = self.codes.statement_starts(bytes).nth(usize::from(passed - 1)).ok_or(Report::StatementLost)?;
        let end = start + self.codes.statement_length(&bytes[start..]);
        self.spend(cost::of_passing(self.model(), &bytes[..end]));
        self.go_on_from(address.wrapping_add(end as u16), place.next_line, after_line)
    }
}

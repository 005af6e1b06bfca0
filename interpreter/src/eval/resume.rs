//! The slow path from one statement to the next: reports, direct commands, and jumps that only RAM can settle.

use std::ops::ControlFlow;
use std::rc::Rc;

use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::layout::spectrum::NO_JUMP;
use sinclair_language::report::Report;
use sinclair_machine::Family;

use super::lower::{self, Text};
use super::nodes::{Action, Place, Statement};
use super::position::Origin;
use super::{Evaluator, text_cost, with_stack};
use crate::firmware::spectrum::basic128;
use crate::firmware::spectrum::commands::COMMAND_LINES;
use crate::firmware::spectrum::list::LINE_NUMBER_BITS;
use crate::firmware::spectrum::timex::Trap;
use crate::host::{End, Reported};
use crate::stop::{Flow, Result, Stop};
use crate::store::{Events, Index};
use crate::{cost, firmware};

/// Where a run goes on from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Next {
    #[default]
    Prompt,
    /// This is the line at this address, or the end of the program.
    Line(u16),
    Jump {
        line: u16,
        statement: u8,
    },
    Statement(Place),
    /// The system variables say where, as they do at the end of a statement.
    AfterCutShort,
    /// The run goes on from wherever the Z80 stands, as a snapshot left it.
    Snapshot,
}

impl Evaluator {
    pub fn run_to_end(&mut self) -> End {
        with_stack(|| {
            loop {
                let outcome = self.step().or_else(|stop| self.recover(stop));
                self.store.nesting = 0;
                match outcome {
                    Ok(next) => self.run.next = next,
                    Err(end) => return end,
                }
            }
        })
    }

    fn recover(&mut self, stop: Stop) -> Result<Next, End> {
        let stop = match stop {
            Stop::Report(report) if self.run.next != Next::Prompt => {
                self.publish_afresh();
                self.call_error_handler(report)
            }
            stop => stop,
        };
        let report = match stop {
            Stop::Report(report) => report,
            Stop::CutShort => return Ok(Next::AfterCutShort),
            Stop::Restart => return Ok(Next::Prompt),
            Stop::End(end) => return Err(end),
        };
        // A handler that fails at once must not loop unseen.
        self.store.spend(cost::REPORT);
        if let Some(trap) = firmware::trap(self, report) {
            self.store.clear_work_space();
            return Ok(match trap {
                Trap::Jump { line, statement } => Next::Jump { line, statement },
                Trap::Checked { line, statement } => {
                    (self.run.here.line, self.run.here.statement) = (line, statement);
                    Next::Jump { line: LINE_NUMBER_BITS + 1, statement: 0 }
                }
            });
        }
        if let Some(crash) = firmware::crash_at_report(&self.store) {
            return Err(End::Crash(crash));
        }
        if self.show_report(report).is_break() { Err(End::Report) } else { Ok(Next::Prompt) }
    }

    /// Shows a report, goes back to the editor, and tells the host.
    pub fn show_report(&mut self, report: Report) -> ControlFlow<()> {
        let line = Some(self.store.get(self.store.map.ppc)).filter(|&line| line < COMMAND_LINES).unwrap_or(0);
        let statement = self.store.map.statements.map_or(1, |variables| self.store.get(variables.subppc));
        let text = firmware::show_report(self, report);
        // A ZX81 that fails to show a report is left with that failure's.
        let report = if self.store.family == Family::Zx81 { self.stored_report() } else { report };
        self.run.next = Next::Prompt;
        self.host.reported(self.run.last_report.insert(Reported { report, line, statement, text }))
    }

    fn step(&mut self) -> Result<Next> {
        if !self.settings.caches {
            self.store.invalidate_caches();
        }
        self.store.events.clear(Events::REDIRECTED);
        self.run.origin = Origin::Address(0);
        self.meter_if_due();
        if self.run.next != Next::Prompt && self.schedule.is_out_of_time(&self.store.machine) {
            return Err(End::Timeout.into());
        }
        let lines = self.lines();
        match self.run.next {
            Next::Prompt => self.take_command(),
            Next::Snapshot => self.resume_snapshot(),
            Next::AfterCutShort => self.finish_cut_short(),
            Next::Line(address) if self.store.line_number_at(address).is_none() => Err(self.finish()),
            Next::Line(address) => Ok(Next::Statement(self.first_place(address))),
            Next::Jump { line, statement } => self.find_statement(&lines.index, line, statement),
            Next::Statement(place) if place.line == DIRECT_COMMAND => self.run_command(place),
            Next::Statement(place) => {
                if let Some(position) = lines.index.containing(place.start)
                    && let Some(first) =
                        self.tree(&lines, position).statements.iter().position(|found| found.place == place)
                {
                    return self.walk(&lines, position, first);
                }
                let line = lower::line(&mut self.store, Text::Memory(place.start), place);
                Ok(self.run_loose(&line.statements)?.unwrap_or(Next::Line(place.next_line)))
            }
        }
    }

    /// The end of the program gives whatever report ERR_NR holds.
    fn finish(&self) -> Stop {
        self.stored_report().into()
    }

    fn stored_report(&self) -> Report {
        Report::from_code(self.store.get(self.store.map.err_nr).wrapping_add(1))
    }

    fn take_command(&mut self) -> Result<Next> {
        self.set_metered(false);
        firmware::await_command(self)?;
        self.trees().command = None;
        self.store.events.raise(Events::WORK_SPACE_USED);
        self.run.here = Place {
            line: DIRECT_COMMAND,
            statement: 1,
            start: 0,
            next_line: self.store.get(self.store.map.program_end),
        };
        self.store.set(self.store.map.nxtlin, self.run.here.next_line);
        Ok(Next::Statement(self.run.here))
    }

    fn run_command(&mut self, place: Place) -> Result<Next> {
        self.run.origin = Origin::EditLine;
        let known =
            self.trees().command.clone().filter(|line| line.statements.iter().any(|found| found.place == place));
        let text = Text::Memory(self.address_of(place.start));
        let line = known.unwrap_or_else(|| Rc::new(lower::line(&mut self.store, text, place)));
        self.trees().command = Some(line.clone());
        let first = line.statements.iter().position(|found| found.place == place).unwrap_or(0);
        Ok(self.run_loose(&line.statements[first..])?.unwrap_or_else(|| self.after_command()))
    }

    /// The byte before the edit line is never a line's first, so going there ends the run.
    pub(super) fn after_command(&self) -> Next {
        Next::Line(self.store.get(self.store.map.e_line).wrapping_sub(1))
    }

    #[cold]
    pub(super) fn follow_ram(&mut self, statement: &Statement, flow: Flow) -> Result<Option<Next>> {
        basic128::restore_paging(&mut self.store);
        let is_if = matches!(statement.action, Action::If(_));
        self.run.here.line = self.store.get(self.store.map.ppc);
        let (ch_add, next_line) = (self.store.get(self.store.map.ch_add), self.store.get(self.store.map.nxtlin));
        let end = if ch_add == self.address_of(self.run.published) { self.address_of(statement.end) } else { ch_add };
        let after_line = if self.run.here.line == DIRECT_COMMAND && self.store.family == Family::Spectrum {
            self.after_command()
        } else {
            Next::Line(next_line)
        };
        if let Some(variables) = self.store.map.statements {
            self.run.here.statement = self.store.get(variables.subppc);
            let statement = self.store.get(variables.nsppc);
            self.store.set(variables.nsppc, NO_JUMP);
            if flow == Flow::Next && statement < 0x80 {
                return Ok(Some(Next::Jump { line: self.store.get(variables.newppc), statement }));
            }
        } else if self.store.get(self.store.map.err_nr) < 0x80 {
            return Err(self.finish());
        }
        let end = self.store.meaningful_after(end.wrapping_sub(1));
        match flow {
            Flow::Jump { line, statement } => Ok(Some(Next::Jump { line, statement })),
            Flow::Next if is_if => Ok(Some(self.statement_after(end, next_line))),
            Flow::Next if self.store.codes.colon.is_some() => self.go_on_from(end, next_line, after_line).map(Some),
            _ => Ok(Some(after_line)),
        }
    }

    /// Ends a statement that machine code has cut short.
    fn finish_cut_short(&mut self) -> Result<Next> {
        let (place, end) = (self.run.here, self.run.published);
        let rest = Statement {
            action: Action::Nothing,
            place,
            end,
            cost: 0,
            passing_cost: 0,
            counted: false,
            follows_then: false,
        };
        self.store.redirect();
        Ok(self.finish_statement(&rest, Flow::Next)?.unwrap_or(Next::Prompt))
    }

    /// Gives what follows the separator at `address`.
    fn go_on_from(&self, address: u16, next_line: u16, after_line: Next) -> Result<Next> {
        match self.store.byte(address) {
            code if code == self.store.codes.newline => Ok(after_line),
            code if Some(code) == self.store.codes.colon => Ok(self.statement_after(address, next_line)),
            _ => Err(Report::Nonsense.into()),
        }
    }

    fn statement_after(&self, separator: u16, next_line: u16) -> Next {
        let origin = if self.run.here.line == DIRECT_COMMAND { self.store.get(self.store.map.e_line) } else { 0 };
        let statement = self.run.here.statement.wrapping_add(u8::from(self.store.codes.colon.is_some()));
        Next::Statement(Place {
            line: self.run.here.line,
            statement,
            start: separator.wrapping_add(1).wrapping_sub(origin),
            next_line,
        })
    }

    /// Finds where any jump leads, by the ROM's own count of colons. So one to the statement after a THEN is nonsense.
    fn find_statement(&mut self, index: &Index, line: u16, statement: u8) -> Result<Next> {
        self.note_jump(line);
        let (place, address, after_line) = if line >= COMMAND_LINES && self.store.family == Family::Spectrum {
            let place = Place {
                line: DIRECT_COMMAND,
                statement: 1,
                start: 0,
                next_line: self.store.get(self.store.map.program_end),
            };
            (place, self.store.get(self.store.map.e_line), self.after_command())
        } else {
            let position = index.find(line);
            let address = index.address(position);
            self.store.spend(cost::PASSING_LINE * position as u32);
            match self.store.line_number_at(address) {
                found if statement > 0 && found != Some(line) => return Err(Report::StatementLost.into()),
                None => return Err(Report::Ok.into()),
                Some(_) => {
                    let place = self.first_place(address);
                    (place, place.start, Next::Line(place.next_line))
                }
            }
        };
        let Some(passed @ 1..) = statement.checked_sub(1) else { return Ok(Next::Statement(place)) };
        self.run.here = Place { statement: passed, ..place };
        let bytes = self.store.bytes_from(address);
        let start =
            self.store.codes.statement_starts(bytes).nth(usize::from(passed - 1)).ok_or(Report::StatementLost)?;
        let end = start + self.store.codes.statement_length(&bytes[start..]);
        self.store.spend(text_cost::of_passing(self.store.model(), &bytes[..end]));
        self.go_on_from(address.wrapping_add(end as u16), place.next_line, after_line)
    }
}

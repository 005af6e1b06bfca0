//! Going on from a snapshot that caught the ROM at work.
//!
//! None of the ROM's routines can be taken up in the middle, so the system variables and the Z80's stack are read for
//! what it was doing: editing, waiting in INPUT or PAUSE, passing from one statement to the next, or running one.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::variable::{STEP, VALUE};
use sinclair_language::rom::Control;

use super::lower::{self, Text};
use super::nodes::{Action, Command, Item, Place, Statement};
use super::position::Origin;
use super::spectrum::printing;
use super::{Evaluator, Next, Run};
use crate::firmware::Reentry;
use crate::firmware::spectrum::{commands, items, keyboard};
use crate::host::{End, Warning};
use crate::schedule::Queued;
use crate::stop::{Result, Stop};
use crate::store::{Events, Store};

/// The loop that takes commands and shows reports ends this far past the error address.
const MAIN_LOOP_REST: u16 = 0x8E;
/// STMT-NEXT is this long, and ends the code that finds the next statement.
const STATEMENT_NEXT_LENGTH: u16 = 12;
/// The editor and INPUT each put an error address of their own on the stack, this close to the last.
const MOST_BETWEEN_HANDLERS: u16 = 64;

impl Evaluator {
    pub(super) fn resume_snapshot(&mut self) -> Result<Next> {
        let (line, statement, ch_add) = (self.store.get(PPC), self.store.get(SUBPPC), self.store.get(CH_ADD));
        self.run.here = Place { line, statement, start: ch_add, next_line: self.store.get(NXTLIN) };
        self.run.published = ch_add;
        self.store.stack = outermost_handler(&self.store);
        let result = Run::resume_code(self)?;
        // The code may have moved anything.
        let (editors, slot) = (self.store.get(ERR_SP), outermost_handler(&self.store));
        self.store.stack = slot;
        self.store.set(ERR_SP, slot);
        self.store.set(MEM, MEMBOT.0);
        self.store.set(DEFADD, 0);
        if result.is_none() && is_at_prompt(&self.store) {
            return Ok(self.run_from_prompt());
        }
        if self.store.get(NSPPC) < 0x80 && result.is_none() {
            let jump = Next::Jump { line: self.store.get(NEWPPC), statement: self.store.get(NSPPC) };
            self.store.set(NSPPC, NO_JUMP);
            self.store.clear_work_space();
            return Ok(jump);
        }
        let (statements, after_line) = self.running_line().ok_or(End::Rom(self.store.cpu().pc))?;
        let number = self.store.get(SUBPPC);
        let Some(index) = statements.iter().position(|statement| statement.place.statement == number) else {
            return Ok(Next::Statement(statements[0].place));
        };
        let statement = &statements[index];
        self.run.here = statement.place;
        let (start, end) = (self.address_of(statement.place.start), self.address_of(statement.end));
        let (ch_add, sp) = (self.store.get(CH_ADD), self.store.cpu().sp);
        // This is where the ROM's outermost routine has got to.
        let outermost = if sp == slot { self.store.cpu().pc } else { self.store.word(slot.wrapping_sub(2)) };
        let statement_return = self.store.profile.addresses.statement_return;
        let is_running = sp != slot && Some(outermost) == statement_return;

        match self.running_command() {
            _ if let Some(result) = result => self.run.resumed_usr = Some((statement.place, result)),
            // INPUT keeps CH_ADD on the stack, above the two addresses for errors.
            Some(Keyword::Input) if editors != slot => {
                let asked = self.store.word(self.store.word(editors.wrapping_add(2)).wrapping_add(4));
                self.finish_input(statement, asked)?;
            }
            Some(Keyword::Pause) if is_running && ch_add >= end && sp == slot.wrapping_sub(2) => {
                self.finish_with(statement, |basic| keyboard::pause(basic, basic.store.cpu().bc))?;
            }
            _ if is_running && ch_add > start.wrapping_add(1) => self.undo(statement)?,
            _ if is_running || matches!(statement.action, Action::If(_)) && ch_add >= start => {}
            _ if ch_add < self.address_of(statements[0].place.start) && number > 1 => {
                return Ok(Next::Statement(statements[0].place));
            }
            _ if ch_add >= end || is_between_statements(&self.store, outermost) => {
                self.store.clear_work_space();
                return Ok(statements.get(index + 1).map_or(after_line, |next| Next::Statement(next.place)));
            }
            _ => {}
        }
        self.store.set(IN_INPUT, false);
        self.store.clear_work_space();
        Ok(Next::Statement(statement.place))
    }

    fn run_from_prompt(&mut self) -> Next {
        self.store.set_word(self.store.stack, self.store.profile.addresses.report);
        self.store.set(IN_INPUT, false);
        commands::empty_edit_line(&mut self.store);
        if self.store.line_number_at(self.store.get(PROG)).is_some() {
            self.schedule.queued.push_front(Queued::Text("RUN".to_owned()));
        }
        Next::Prompt
    }

    /// The statements of the line that PPC names, and what follows them.
    fn running_line(&mut self) -> Option<(Box<[Statement]>, Next)> {
        let number = self.store.get(PPC);
        let (first, after_line) = if number == DIRECT_COMMAND {
            self.run.origin = Origin::EditLine;
            let next_line = self.store.get(VARS);
            (Place { line: number, statement: 1, start: 0, next_line }, self.after_command())
        } else {
            let address = self.store.find_line(number);
            self.store.line_number_at(address).filter(|&found| found == number)?;
            (self.first_place(address), Next::Line(self.store.line_after(address)))
        };
        let text = Text::Memory(self.address_of(first.start));
        let statements = lower::line(&mut self.store, text, first).statements;
        (!statements.is_empty()).then_some((statements, after_line))
    }

    /// Goes on with an INPUT from the variable that ends at `asked`. Its prompt is on the screen already.
    fn finish_input(&mut self, statement: &Statement, asked: u16) -> Result<()> {
        fn items_of(statement: &Statement) -> Option<&[Item]> {
            let Action::Command(command) = &statement.action else { return None };
            if let Command::Input(items) = &**command { Some(items) } else { None }
        }
        let start = self.address_of(statement.place.start);
        let text = [self.store.machine.memory.slice(start, asked.saturating_sub(start).into()), b"\r"].concat();
        let so_far = lower::line(&mut self.store, Text::Bytes(&text), statement.place);
        let done = so_far.statements.first().and_then(items_of).and_then(|items| items.len().checked_sub(1));
        match done.and_then(|done| items_of(statement)?.get(done..)) {
            Some(rest) => self.finish_with(statement, |basic| {
                printing::perform(basic, rest)?;
                items::finish_input(&mut basic.store)
            }),
            None => self.undo(statement),
        }
    }

    /// Does the rest of a statement, and ends it.
    fn finish_with(&mut self, statement: &Statement, rest: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.start_budget();
        self.run.next = Next::Statement(statement.place);
        rest(self)?;
        self.store.events.clear(Events::REDIRECTED);
        self.publish(statement.end);
        Err(Stop::CutShort)
    }

    /// Makes ready to start a statement again, and says so. A NEXT that has added its step takes it off.
    fn undo(&mut self, statement: &Statement) -> Result<()> {
        let is_testing =
            Some(self.store.word(self.store.stack.wrapping_sub(4))) == self.store.profile.addresses.after_loop_test;
        if let (Action::Next(name), true) = (&statement.action, is_testing) {
            let address = self.store.variable(*name)?;
            let value =
                self.store.arithmetic.subtract(self.store.field(address, VALUE), self.store.field(address, STEP))?;
            self.store.set_field(address, VALUE, value);
        }
        let Place { line, statement, .. } = statement.place;
        self.host.warn(Warning::Repeated { line: if line == DIRECT_COMMAND { 0 } else { line }, statement });
        Ok(())
    }
}

fn is_in_main_loop(store: &Store, address: u16) -> bool {
    let start = Control::MainExec.at(store.profile.rom);
    (start..store.profile.addresses.report + MAIN_LOOP_REST).contains(&address)
}

fn is_between_statements(store: &Store, address: u16) -> bool {
    let [start, end] = [Control::StmtRet, Control::StmtNext].map(|routine| routine.at(store.profile.rom));
    (start..end + STATEMENT_NEXT_LENGTH).contains(&address)
}

/// Where the error address lies that every statement has beneath it on the stack.
fn outermost_handler(store: &Store) -> u16 {
    let outer = |&slot: &u16| {
        let (handler, saved) = (store.word(slot), store.word(slot.wrapping_add(2)));
        let is_inner = handler < DISPLAY_FILE && !is_in_main_loop(store, handler);
        (is_inner && saved > slot && saved - slot < MOST_BETWEEN_HANDLERS).then_some(saved)
    };
    std::iter::successors(Some(store.get(ERR_SP)), outer).last().unwrap_or(0)
}

/// When nothing is running, the main loop has taken the error address off the stack, or called over it.
fn is_at_prompt(store: &Store) -> bool {
    let (handler, cpu) = (store.word(store.stack), store.cpu());
    is_in_main_loop(store, cpu.pc)
        || is_in_main_loop(store, handler) && handler != store.profile.addresses.report
        || !store.get(RUNNING)
        || !(store.get(STKEND).min(store.stack.wrapping_sub(1000))..=store.stack).contains(&cpu.sp)
}

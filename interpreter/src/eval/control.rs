//! Loops and subroutines. Their state is in RAM, as a line and, on the Spectrum, a statement to go back to. The ZX81
//! keeps one more than the line's number.

use std::hint::cold_path;

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::layout::variable::{self, LIMIT, LOOP_LINE, STEP, TOP_BIT, VALUE};
use sinclair_language::number::{Fault, Number};
use sinclair_language::report::Report;
use sinclair_language::syntax::Name;
use sinclair_machine::Family;

use super::Evaluator;
use super::nodes::Num;
use crate::stop::{Flow, Result};
use crate::store::END_OF_GO_SUBS;
use crate::{cost, depth};

/// This is how far the TS2068's stack may go below MSTBOT.
const TS2068_STACK: u16 = 240;

impl Evaluator {
    #[inline]
    pub(super) fn jump(&self, line: u16) -> Result<Flow> {
        if line >= line::JUMP_LIMIT {
            cold_path();
            return Err(Report::IntegerOutOfRange.into());
        }
        Ok(Flow::Jump { line, statement: 0 })
    }

    #[inline]
    fn store_return(&mut self, address: u16) {
        match self.store.family {
            Family::Zx81 => self
                .store
                .set_word(address, self.run.here.line.wrapping_add(variable::return_line_excess(Family::Zx81))),
            Family::Spectrum => {
                self.store.set_word(address, self.run.here.line);
                self.store.set_byte(address.wrapping_add(2), self.run.here.statement.wrapping_add(1));
            }
        }
    }

    #[inline]
    fn stored_return(&self, address: u16) -> Result<Flow> {
        match self.store.family {
            Family::Spectrum => {
                Ok(Flow::Jump { line: self.store.word(address), statement: self.store.byte(address.wrapping_add(2)) })
            }
            Family::Zx81 => self.jump(self.store.word(address)),
        }
    }

    /// The error address stays on top of the stack, so the entry goes in beneath it.
    #[inline]
    fn move_error_address(&mut self, to: u16) {
        let error_address = self.store.word(self.store.stack);
        self.store.stack = to;
        self.store.set_word(to, error_address);
        self.store.set(self.store.map.err_sp, to);
    }

    #[inline(always)]
    pub(super) fn go_sub(&mut self, line: u16) -> Result<Flow> {
        self.move_error_address(self.store.stack.wrapping_sub(self.store.return_length()));
        self.store_return(self.store.stack.wrapping_add(2));
        let flow = self.jump(line)?;
        match self.store.map.stack_top {
            Some(top) if self.store.get(top).wrapping_sub(TS2068_STACK) >= self.store.stack.wrapping_sub(2) => {
                Err(Report::OutOfMemory.into())
            }
            Some(_) => Ok(flow),
            None => self.store.test_room(self.store.map.go_sub_room, 0).and(Ok(flow)),
        }
    }

    #[inline]
    pub(super) fn return_from_sub(&mut self) -> Result<Flow> {
        let entry = self.store.stack.wrapping_add(2);
        if self.store.byte(entry.wrapping_add(1)) == END_OF_GO_SUBS {
            return Err(Report::ReturnWithoutGoSub.into());
        }
        let flow = self.stored_return(entry);
        self.move_error_address(self.store.stack.wrapping_add(self.store.return_length()));
        flow
    }

    /// Takes every return address off the GO SUB stack. Says whether there was any.
    pub(crate) fn forget_go_subs(&mut self) -> bool {
        let (bottom, length) = (self.store.stack, self.store.return_length());
        let mut entries = self.store.bytes_from(bottom.wrapping_add(2)).chunks_exact(length.into());
        let count = entries.position(|entry| entry[1] == END_OF_GO_SUBS).unwrap_or(0) as u16;
        self.move_error_address(bottom.wrapping_add(count * length));
        count > 0
    }

    pub(super) fn continue_program(&self) -> Result<Flow> {
        let line = self.store.get(self.store.map.oldppc);
        match self.store.map.statements {
            Some(variables) => Ok(Flow::Jump { line, statement: self.store.get(variables.osppc) }),
            None => self.jump(line),
        }
    }

    #[inline(never)]
    pub(super) fn start_loop(&mut self, name: Name, [first, limit, step]: &[Num; 3], end: u16) -> Result<Flow> {
        let [first, limit, step] = self.numbers([first, limit, step])?;
        if self.store.is_metered {
            // A step of 1 is seldom written out.
            let has_step = step != self.store.arithmetic.truth(true);
            self.store.test_peak(if has_step { depth::FOR_WITH_STEP } else { depth::FOR })?;
        }
        let address = match self.store.find_variable(name) {
            Some(address) => {
                self.store.set(self.store.map.dest, address);
                address
            }
            None => self.store.add_number(name, first, depth::NEW_LOOP_VARIABLE)?,
        };
        self.store.set_field(address, VALUE, first);
        let marked = self.store.byte(address);
        if marked & TOP_BIT == 0 {
            self.store.set_byte(address, marked | TOP_BIT);
            self.store.test_growth(self.store.loop_growth().into(), depth::LOOP_GROWTH)?;
            self.store.open(address.wrapping_add(LIMIT.into()), self.store.loop_growth());
        }
        self.store.set_field(address, LIMIT, limit);
        self.store.set_field(address, STEP, step);
        self.store_return(address.wrapping_add(LOOP_LINE));
        if self.store.is_metered {
            self.store.test_peak(depth::TESTING_LIMIT)?;
        }
        match (self.store.arithmetic.loop_is_over(first, limit, step)?, self.store.family) {
            (false, _) => Ok(Flow::Next),
            (true, Family::Spectrum) => self.skip_to_statement(name, end),
            (true, Family::Zx81) => Ok(self.skip_to_line(name, end)),
        }
    }

    #[inline(always)]
    pub(super) fn repeat_loop(&mut self, name: Name) -> Result<Flow> {
        let address = self.store.variable(name)?;
        if self.store.byte(address) & TOP_BIT == 0 {
            return Err(Report::NextWithoutFor.into());
        }
        let (value, limit, step) =
            (self.store.field(address, VALUE), self.store.field(address, LIMIT), self.store.field(address, STEP));
        let is_over = match self.store.arithmetic.count_on(value, limit, step) {
            Some((next, is_over)) => {
                self.set_count(address, next);
                is_over
            }
            None => self.count_in_full(address)?,
        };
        if is_over { Ok(Flow::Next) } else { self.stored_return(address.wrapping_add(LOOP_LINE)) }
    }

    /// Adds the step to a loop's variable, and says whether the loop is over.
    #[inline(never)]
    fn count_in_full(&mut self, address: u16) -> Result<bool, Fault> {
        let [value, limit, step] = [VALUE, LIMIT, STEP].map(|part| self.store.field(address, part));
        let next = self.store.arithmetic.add(value, step)?;
        self.set_count(address, next);
        self.store.arithmetic.loop_is_over(next, limit, step)
    }

    #[inline(always)]
    fn set_count(&mut self, address: u16, value: Number) {
        if !value.is_small_integer() {
            self.store.spend(self.store.costs.floating_loop);
        }
        self.store.set_field(address, VALUE, value);
    }

    fn is_loop_letter(&self, name: Name, after: u16) -> bool {
        self.store.codes.letter(self.store.byte(self.store.meaningful_after(after))) == name.letter()
    }

    /// Jumps past the NEXT of a loop that runs no times.
    fn skip_to_statement(&mut self, name: Name, end: u16) -> Result<Flow> {
        let mut search = self.search_from(self.address_of(end));
        loop {
            let next = self.look_for(Keyword::Next, &mut search).ok_or(Report::ForWithoutNext)?;
            search.skip_statement(&self.store);
            if self.is_loop_letter(name, next) {
                self.store.spend(search.cost);
                return Ok(Flow::Jump { line: search.line, statement: search.statement.wrapping_add(1) });
            }
        }
    }

    /// The ZX81 looks only at the starts of lines, and with no NEXT just runs off the end.
    fn skip_to_line(&mut self, name: Name, end: u16) -> Flow {
        if self.run.here.line != DIRECT_COMMAND {
            let (mut line, wanted) = (self.run.here.next_line, Keyword::Next.code(self.store.model()));
            while self.store.line_number_at(line).is_some() && self.store.line_after(line) > line {
                let first = self.store.meaningful_after(line.wrapping_add(line::HEADER - 1));
                line = self.store.line_after(line);
                self.store.spend(cost::SKIPPING_LINE);
                if Some(self.store.byte(first)) == wanted && self.is_loop_letter(name, first) {
                    break;
                }
            }
            self.publish(end);
            self.store.set(self.store.map.nxtlin, line);
            self.store.redirect();
        }
        Flow::Next
    }
}

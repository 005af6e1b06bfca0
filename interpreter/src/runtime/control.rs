//! Loops and subroutines. Their state is in RAM, as a line and, on the Spectrum, a statement to go back to. The ZX81
//! keeps one more than the line's number.

use std::hint::cold_path;

use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Fault, Number};
use sinclair_language::report::Report;
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::Num;

use super::program::LINE_HEADER;
use super::variables::{TOP_BIT, VALUE};
use super::{COMMAND_LINE, Core, Flow, Result, cost};

/// The parts of a loop's variable, counted from its name.
const LIMIT: u8 = 6;
const STEP: u8 = 11;
const LOOP_START: u16 = 16;

/// The first line number that a jump refuses.
const BEYOND_JUMPS: u16 = 0xF000;
/// The high byte of the entry that ends the GO SUB stack.
pub(crate) const END_OF_GO_SUBS: u8 = 0x3E;
/// How far the TS2068's stack may go below MSTBOT.
const TS2068_STACK: u16 = 240;

impl Core {
    #[inline]
    pub(super) fn jump(&self, line: u16) -> Result<Flow> {
        if line >= BEYOND_JUMPS {
            cold_path();
            return Err(Report::IntegerOutOfRange.into());
        }
        Ok(Flow::Jump { line, statement: 0 })
    }

    /// The bytes that say where to go back to.
    #[inline]
    fn return_length(&self) -> u16 {
        2 + u16::from(self.layout.statements.is_some())
    }

    /// What FOR adds to a simple variable.
    pub(super) fn loop_length(&self) -> u16 {
        LOOP_START - u16::from(LIMIT) + self.return_length()
    }

    #[inline]
    fn store_return(&mut self, address: u16) {
        if self.layout.statements.is_some() {
            self.set_word(address, self.here.line);
            self.set(address.wrapping_add(2), self.here.statement.wrapping_add(1));
        } else {
            self.set_word(address, self.here.line.wrapping_add(1));
        }
    }

    #[inline]
    fn stored_return(&self, address: u16) -> Result<Flow> {
        match self.layout.statements {
            Some(_) => Ok(Flow::Jump { line: self.word(address), statement: self.peek(address.wrapping_add(2)) }),
            None => self.jump(self.word(address)),
        }
    }

    /// The error address stays on top of the stack, so the entry goes in beneath it.
    #[inline]
    fn move_error_address(&mut self, to: u16) {
        let error_address = self.word(self.stack);
        self.stack = to;
        self.set_word(to, error_address);
        self.set_word(self.layout.err_sp, to);
    }

    #[inline(always)]
    pub(super) fn go_sub(&mut self, line: u16) -> Result<Flow> {
        self.move_error_address(self.stack.wrapping_sub(self.return_length()));
        self.store_return(self.stack.wrapping_add(2));
        let flow = self.jump(line)?;
        match self.layout.stack_top {
            Some(top) if self.word(top).wrapping_sub(TS2068_STACK) >= self.stack.wrapping_sub(2) => {
                Err(Report::OutOfMemory.into())
            }
            Some(_) => Ok(flow),
            None => self.test_room(self.layout.go_sub_room, 0).and(Ok(flow)),
        }
    }

    #[inline]
    pub(super) fn go_back(&mut self) -> Result<Flow> {
        let entry = self.stack.wrapping_add(2);
        if self.peek(entry.wrapping_add(1)) == END_OF_GO_SUBS {
            return Err(Report::ReturnWithoutGoSub.into());
        }
        let flow = self.stored_return(entry);
        self.move_error_address(self.stack.wrapping_add(self.return_length()));
        flow
    }

    pub(super) fn carry_on(&self) -> Result<Flow> {
        let line = self.word(self.layout.oldppc);
        match self.layout.statements {
            Some(variables) => Ok(Flow::Jump { line, statement: self.peek(variables.osppc) }),
            None => self.jump(line),
        }
    }

    #[inline(never)]
    pub(super) fn start_loop(&mut self, name: Name, [first, limit, step]: &[Num; 3], end: u16) -> Result<Flow> {
        let [first, limit, step] = self.numbers([first, limit, step])?;
        let address = match self.find_variable(name) {
            Some(address) => address,
            None => self.add_number(name, first, 2)?,
        };
        self.set_field(address, VALUE, first);
        let marked = self.peek(address);
        if marked & TOP_BIT == 0 {
            self.make_room(address.wrapping_add(LIMIT.into()), usize::from(self.loop_length()))?;
            self.set(address, marked | TOP_BIT);
        }
        self.set_field(address, LIMIT, limit);
        self.set_field(address, STEP, step);
        self.store_return(address.wrapping_add(LOOP_START));
        match self.arithmetic.loop_is_over(first, limit, step)? {
            false => Ok(Flow::Next),
            true if self.layout.statements.is_some() => self.skip_to_statement(name, end),
            true => Ok(self.skip_to_line(name, end)),
        }
    }

    #[inline(always)]
    pub(super) fn repeat_loop(&mut self, name: Name) -> Result<Flow> {
        let address = self.variable(name)?;
        if self.peek(address) & TOP_BIT == 0 {
            return Err(Report::NextWithoutFor.into());
        }
        let (value, limit, step) = (self.field(address, VALUE), self.field(address, LIMIT), self.field(address, STEP));
        let is_over = match self.arithmetic.count_on(value, limit, step) {
            Some((next, is_over)) => {
                self.set_count(address, next);
                is_over
            }
            None => self.count_in_full(address)?,
        };
        if is_over { Ok(Flow::Next) } else { self.stored_return(address.wrapping_add(LOOP_START)) }
    }

    /// Adds the step to a loop's variable, and says whether the loop is over.
    #[inline(never)]
    fn count_in_full(&mut self, address: u16) -> Result<bool, Fault> {
        let [value, limit, step] = [VALUE, LIMIT, STEP].map(|part| self.field(address, part));
        let next = self.arithmetic.add(value, step)?;
        self.set_count(address, next);
        self.arithmetic.loop_is_over(next, limit, step)
    }

    #[inline(always)]
    fn set_count(&mut self, address: u16, value: Number) {
        if !value.is_small_integer() {
            self.spend(self.costs.floating_loop);
        }
        self.set_field(address, VALUE, value);
    }

    fn is_loop_letter(&self, name: Name, after: u16) -> bool {
        self.codes.letter(self.peek(self.meaningful_after(after))) == name.letter()
    }

    /// Past the NEXT of a loop that runs no times.
    fn skip_to_statement(&mut self, name: Name, end: u16) -> Result<Flow> {
        let mut search = self.search_from(self.address_of(end));
        loop {
            let next = self.look_for(Keyword::Next, &mut search).ok_or(Report::ForWithoutNext)?;
            search.skip_statement(self);
            if self.is_loop_letter(name, next) {
                self.spend(search.cost);
                return Ok(Flow::Jump { line: search.line, statement: search.statement.wrapping_add(1) });
            }
        }
    }

    /// The ZX81 looks only at the starts of lines, and with no NEXT just runs off the end.
    fn skip_to_line(&mut self, name: Name, end: u16) -> Flow {
        if self.here.line != COMMAND_LINE {
            let (mut line, wanted) = (self.here.next_line, Keyword::Next.code(self.model()));
            while self.line_number_at(line).is_some() && self.line_after(line) > line {
                let first = self.meaningful_after(line.wrapping_add(LINE_HEADER - 1));
                line = self.line_after(line);
                self.spend(cost::SKIPPING_LINE);
                if Some(self.peek(first)) == wanted && self.is_loop_letter(name, first) {
                    break;
                }
            }
            self.publish(end);
            self.set_word(self.layout.nxtlin, line);
            self.disturb();
        }
        Flow::Next
    }
}

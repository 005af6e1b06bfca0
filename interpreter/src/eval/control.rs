//! Loops and subroutines. All their state is in RAM.

use std::hint::cold_path;

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::layout::variable::{LIMIT, LOOP_LINE, STEP, TOP_BIT, VALUE};
use sinclair_language::report::Report;
use sinclair_language::syntax::Name;
use sinclair_machine::Family;

use super::Evaluator;
use super::nodes::Num;
use crate::stop::{Flow, Result};
use crate::{cost, depth};

impl Evaluator {
    #[inline]
    pub(super) fn jump(&self, line: u16) -> Result<Flow> {
        if line >= line::JUMP_LIMIT {
            cold_path();
            return Err(Report::IntegerOutOfRange.into());
        }
        Ok(Flow::Jump { line, statement: 0 })
    }

    /// Jumps to the place that is stored at `address`.
    fn go_back(&self, address: u16) -> Result<Flow> {
        let (line, statement) = self.store.stored_return(self.store.family, address);
        match self.store.family {
            Family::Zx81 => self.jump(line),
            Family::Spectrum => Ok(Flow::Jump { line, statement }),
        }
    }

    pub(super) fn go_sub(&mut self, line: u16) -> Result<Flow> {
        self.store.push_return(self.store.family, self.run.here.position());
        let flow = self.jump(line)?;
        match self.store.overflows_own_stack(0) {
            Some(true) => Err(Report::OutOfMemory.into()),
            Some(false) => Ok(flow),
            None => self.store.test_room(self.store.map.go_sub_room, 0).and(Ok(flow)),
        }
    }

    pub(super) fn return_from_sub(&mut self) -> Result<Flow> {
        let flow = self.go_back(self.store.latest_return().ok_or(Report::ReturnWithoutGoSub)?);
        self.store.drop_return(self.store.family);
        flow
    }

    pub(super) fn continue_program(&self) -> Result<Flow> {
        let line = self.store.get(self.store.map.oldppc);
        match self.store.map.statements {
            Some(variables) => Ok(Flow::Jump { line, statement: self.store.get(variables.osppc) }),
            None => self.jump(line),
        }
    }

    pub(super) fn start_loop(&mut self, name: Name, [first, limit, step]: &[Num; 3], end: u16) -> Result<Flow> {
        let [first, limit, step] = self.numbers([first, limit, step])?;
        if self.store.is_metered {
            // A step of 1 is seldom written out.
            let has_step = step != self.store.arithmetic.truth(true);
            self.store.test_peak(if has_step { depth::FOR_WITH_STEP } else { depth::FOR })?;
        }
        let address = match self.store.find_variable(name) {
            _ if self.store.is_metered
                && let Some(address) = self.parameter_as_variable(name)? =>
            {
                address
            }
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
        self.store.set_loop(self.store.family, address, [limit, step], self.run.here.position());
        if self.store.is_metered {
            self.store.test_peak(depth::TESTING_LIMIT)?;
        }
        match (self.store.arithmetic.loop_is_over(first, limit, step)?, self.store.family) {
            (false, _) => Ok(Flow::Next),
            (true, Family::Spectrum) => self.skip_to_statement(name, end),
            (true, Family::Zx81) => Ok(self.skip_to_line(name, end)),
        }
    }

    pub(super) fn repeat_loop(&mut self, name: Name) -> Result<Flow> {
        let address = self.store.variable(name)?;
        if self.store.byte(address) & TOP_BIT == 0 {
            return Err(Report::NextWithoutFor.into());
        }
        let [value, limit, step] = [VALUE, LIMIT, STEP].map(|part| self.store.field(address, part));
        let next = self.store.arithmetic.add(value, step)?;
        if !next.is_small_integer() {
            self.store.spend(self.store.costs.floating_loop);
        }
        self.store.set_field(address, VALUE, next);
        match self.store.arithmetic.loop_is_over(next, limit, step)? {
            true => Ok(Flow::Next),
            false => self.go_back(address.wrapping_add(LOOP_LINE)),
        }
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

//! USR, and the other ways in which BASIC hands the machine to code: a channel's routine, an interrupt handler and an
//! error handler. `code.rs` runs it.

use std::mem::swap;

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::text::NUMBER_LENGTH;
use sinclair_language::syntax::tree::{Action, Command, Item, Offset, Place};

use super::{Core, Result, Stop};
use crate::firmware::entries::Landmarks;

/// How far below its level between statements the ROM's stack may be when it calls a channel or is interrupted.
const BUSY_DEPTH: u16 = 24;
/// How far below SP `Landmarks::leftover` lies.
const LEFTOVER_DEPTH: u16 = 8;
/// A long statement is not followed by more interrupts than this.
const MOST_INTERRUPTS_OWED: u64 = 50;

impl Core {
    /// Gives BC, as a rule. `reached` is where CH_ADD has got to.
    pub(super) fn usr(&mut self, address: u16, reached: Offset) -> Result<Number> {
        let (ch_add, outer) = (self.layout.ch_add, (self.word(self.layout.ch_add), self.published));
        self.publish(reached);
        self.set_word(ch_add, self.address_of(reached));
        self.published = reached;
        let result = self.call_function(address)?;
        if self.nesting > 0 {
            // VAL and FN go back to their own place in the line.
            self.set_word(ch_add, outer.0);
            self.published = outer.1;
        } else if self.word(ch_add) != self.address_of(reached) {
            self.code.has_read_on_in = Some(self.here);
            self.disturb();
        }
        Ok(result)
    }

    /// The calculator's part of USR. The code returns by way of STACK-BC, unless it stacks a result of its own.
    pub fn call_function(&mut self, address: u16) -> Result<Number> {
        let rom = Landmarks::of(self.model());
        let (is_outermost, callers) = (!self.is_running_code(), self.machine.cpu.sp);
        let top = self.stack_for_code(self.usr_depth(rom));
        if is_outermost && let Some(statement_return) = rom.statement_return {
            self.set_word(self.stack.wrapping_sub(2), statement_return);
        }
        if is_outermost && let Some((t_addr, places)) = &rom.syntax_places {
            self.set_word(*t_addr, places.of(self.command()));
        }
        let stkend = self.word(self.layout.stkend);
        let cpu = &mut self.machine.cpu;
        (cpu.bc, cpu.de, cpu.hl, cpu.sp) = (address, stkend, rom.stack_bc, top);
        cpu.af = rom.af.unwrap_or(address << 8 | rom.flags);
        [cpu.bc_alt, cpu.de_alt, cpu.hl_alt] = rom.alternates;
        cpu.iy = rom.iy;
        if cpu.im != 2 {
            cpu.iff1 = true;
            cpu.iff2 = true;
        }
        self.machine.push(rom.after_usr);
        self.machine.push(rom.stack_bc);
        if let Some(leftover) = rom.leftover {
            self.set_word(self.machine.cpu.sp.wrapping_sub(LEFTOVER_DEPTH), leftover);
        }
        self.machine.cpu.pc = address;
        self.run_code(Some(rom.after_usr))?;
        let moved = self.stack.wrapping_add(self.machine.cpu.sp.wrapping_sub(top));
        if !is_outermost {
            self.machine.cpu.sp = callers;
        } else if moved == self.word(self.layout.err_sp) {
            self.stack = moved;
        }
        self.set_word(self.layout.stkend, self.machine.cpu.de);
        Ok(self.pop())
    }

    /// What the ROM has on the Z80's stack under the two return addresses. `PRINT 65536-USR 7962` can tell.
    fn usr_depth(&self, rom: &Landmarks) -> u16 {
        let operands = self.word(self.layout.stkend).saturating_sub(self.word(self.layout.stkbot));
        rom.usr_depths.of(self.command()) + operands / NUMBER_LENGTH as u16 * 2
    }

    /// The running statement's first keyword.
    fn command(&self) -> Option<Keyword> {
        let before = self.address_of(self.here.start).wrapping_sub(1);
        Keyword::from_code(self.model(), self.peek(self.meaningful_after(before)))
    }

    /// Where SP goes for code that is called now.
    fn stack_for_code(&self, depth: u16) -> u16 {
        let top = if self.is_running_code() { self.machine.cpu.sp } else { self.stack.wrapping_sub(self.nesting) };
        top.wrapping_sub(depth)
    }

    /// Calls a routine that a program has put in the channel at `channel`. It gets the alternate registers, so that
    /// code which prints keeps its own.
    pub fn call_channel(&mut self, routine: u16, channel: u16, a: u8) -> Result<()> {
        let (rom, sp) = (Landmarks::of(self.model()), self.machine.cpu.sp);
        self.machine.cpu.sp = self.stack_for_code(if self.is_running_code() { 2 } else { BUSY_DEPTH });
        self.exchange_registers();
        let cpu = &mut self.machine.cpu;
        let hl = cpu.hl;
        (cpu.hl, cpu.de, cpu.iy) = (routine, channel.wrapping_add(1), rom.iy);
        cpu.set_a(a);
        self.machine.push(rom.after_call);
        self.machine.cpu.pc = routine;
        self.run_code(Some(rom.after_call))?;
        (self.machine.cpu.hl, self.machine.cpu.sp) = (hl, sp);
        self.exchange_registers();
        Ok(())
    }

    fn exchange_registers(&mut self) {
        let cpu = &mut self.machine.cpu;
        swap(&mut cpu.bc, &mut cpu.bc_alt);
        swap(&mut cpu.de, &mut cpu.de_alt);
        swap(&mut cpu.hl, &mut cpu.hl_alt);
    }

    /// Runs the program's IM 2 handler once for each frame since it last ran.
    pub(super) fn interrupt_basic(&mut self) -> Result<()> {
        let rom = Landmarks::of(self.model());
        for _ in 0..self.frame().saturating_sub(self.code.last_frame).min(MOST_INTERRUPTS_OWED) {
            let sp = self.stack_for_code(BUSY_DEPTH);
            (self.machine.cpu.pc, self.machine.cpu.sp, self.machine.cpu.iy) = (rom.after_call, sp, rom.iy);
            if self.machine.cpu.im == 2 && self.machine.interrupt() {
                self.run_code(Some(rom.after_call))?;
            }
        }
        self.code.last_frame = self.frame();
        Ok(())
    }

    /// Gives a report to the program's own handler, if it has put one on the stack, and says what came of it.
    pub(super) fn offer_report(&mut self, report: Report) -> Stop {
        let rom = Landmarks::of(self.model());
        // The end of the program is a plain return.
        let slot = if report == Report::Ok { self.stack } else { self.word(self.layout.err_sp) };
        if let Some(statement_return) = rom.statement_return.filter(|_| slot == self.stack.wrapping_sub(2)) {
            // POKE 23613,PEEK 23730-5 makes a report lead to the next statement.
            self.set_word(slot, if report == Report::Break { rom.past_break_test } else { statement_return });
        }
        if self.word(slot) == rom.report {
            return report.into();
        }
        let start = self.word(self.layout.ch_add);
        self.set_word(
            self.layout.ch_add,
            start.wrapping_add(self.codes.statement_length(self.bytes_from(start)) as u16),
        );
        self.machine.cpu.iy = rom.iy;
        self.unwind(report, slot);
        self.run_code(None).err().unwrap_or(Stop::Abandon)
    }

    /// If a USR in this PRINT has read on along the line, prints what it left, and so ends the statement.
    #[inline]
    pub fn print_rest(&mut self, print: fn(&mut Core, &[Item]) -> Result<()>) -> Result<()> {
        if self.disturbed && self.code.has_read_on_in.take() == Some(self.here) {
            self.print_from_ch_add(print)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn print_from_ch_add(&mut self, print: fn(&mut Core, &[Item]) -> Result<()>) -> Result<()> {
        // The rest is parsed as a PRINT of its own, in which an empty string stands for the value just printed.
        let address = self.word(self.layout.ch_add);
        let keyword = Keyword::Print.code(self.model()).unwrap_or_default();
        let start = [keyword, self.codes.quote, self.codes.quote];
        let bytes = [&start, self.bytes_from(address)].concat();
        let place =
            Place { start: address.wrapping_sub(start.len() as u16).wrapping_sub(self.address_of(0)), ..self.here };
        let line = sinclair_language::syntax::line(self.model(), &mut self.names, &bytes, place);
        let Some(statement) = line.statements.first() else { return Ok(()) };
        let action = if let Action::Overlong(action) = &statement.action { action } else { &statement.action };
        if let Action::Command(command) = action
            && let Command::Print(_, items) = &**command
        {
            print(self, items)?;
        }
        self.set_word(self.layout.ch_add, self.address_of(statement.end));
        Err(Stop::Abandon)
    }
}

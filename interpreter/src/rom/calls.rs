//! USR, and the other ways in which BASIC hands the machine to code: a channel's routine, an interrupt handler and an
//! error handler. `run` runs it.

use std::mem::swap;

use sinclair_language::number::Number;
use sinclair_language::profile::Profile;
use sinclair_language::report::Report;

use super::run::{run_code, unwind};
use crate::depth;
use crate::eval::{Evaluator, Next, Run};
use crate::firmware::{Reentry, System};
use crate::schedule::Frames;
use crate::stop::{Result, Stop};
use crate::store::Store;

/// This is how far below its level between statements the ROM's stack may be when it calls a channel or is interrupted.
const BUSY_DEPTH: u16 = 24;
/// This is about what the ROM has on the stack when machine code has it carry out a USR.
const INNER_USR_DEPTH: u16 = 16;
/// This is how far below SP the ROM's stale return address lies.
const STALE_RETURN_DEPTH: u16 = 8;
/// A long statement is not followed by more interrupts than this.
const MOST_INTERRUPTS_OWED: u64 = 50;

impl Reentry for Run {
    fn position(&self) -> (u16, u8) {
        self.here.position()
    }

    fn call_usr(basic: &mut Evaluator, address: u16) -> Result<Number> {
        call_function(basic, address)
    }

    fn call_channel(basic: &mut Evaluator, routine: u16, channel: u16, a: u8) -> Result<()> {
        channel_routine(basic, routine, channel, a)
    }

    fn call_interrupt_handler(basic: &mut Evaluator) -> Result<()> {
        interrupt_basic(basic)
    }

    fn call_error_handler(basic: &mut Evaluator, report: Report) -> Stop {
        offer_report(basic, report)
    }

    fn resume_code(basic: &mut Evaluator) -> Result<Option<Number>> {
        super::snapshot::resume(basic)
    }
}

/// Does the calculator's part of USR. The code returns by way of STACK-BC, unless it stacks a result of its own.
fn call_function(basic: &mut Evaluator, address: u16) -> Result<Number> {
    let Profile { addresses: rom, usr, .. } = basic.store.profile;
    let (is_outermost, callers) = (!basic.schedule.frames.is_running_code(), basic.store.machine.cpu.sp);
    // `PRINT 65536-USR 7962` can tell where the stack is.
    let top = match is_outermost {
        true => stack_for_code(basic, 0).wrapping_add(basic.store.column.pick(depth::ABOVE_USR)),
        false => stack_for_code(basic, INNER_USR_DEPTH),
    };
    if is_outermost && let Some(statement_return) = rom.statement_return {
        basic.store.set_word(basic.store.stack.wrapping_sub(2), statement_return);
    }
    if is_outermost && let Some((t_addr, places)) = &usr.syntax_places {
        basic.store.set_word(t_addr.0, places.of(basic.running_command()));
    }
    let stkend = basic.store.get(basic.store.map.stkend);
    let cpu = &mut basic.store.machine.cpu;
    (cpu.bc, cpu.de, cpu.hl, cpu.sp) = (address, stkend, rom.stack_bc, top);
    cpu.af = usr.af.unwrap_or(address << 8 | usr.flags);
    [cpu.bc_alt, cpu.de_alt, cpu.hl_alt] = usr.alternates;
    cpu.iy = usr.iy;
    if cpu.im != 2 {
        cpu.iff1 = true;
        cpu.iff2 = true;
    }
    basic.store.machine.push(rom.after_usr);
    basic.store.machine.push(rom.stack_bc);
    if let Some(stale_return) = rom.stale_return {
        basic.store.set_word(basic.store.machine.cpu.sp.wrapping_sub(STALE_RETURN_DEPTH), stale_return);
    }
    basic.store.machine.cpu.pc = address;
    run_code(basic, Some(rom.after_usr))?;
    if is_outermost {
        basic.note_keys(true);
    }
    let moved = basic.store.stack.wrapping_add(basic.store.machine.cpu.sp.wrapping_sub(top));
    if !is_outermost {
        basic.store.machine.cpu.sp = callers;
    } else if moved == basic.store.get(basic.store.map.err_sp) {
        basic.store.stack = moved;
    }
    basic.store.set(basic.store.map.stkend, basic.store.machine.cpu.de);
    Ok(basic.store.pop())
}

/// Gives where SP goes for code that is called now.
fn stack_for_code(system: &System<impl Reentry>, depth: u16) -> u16 {
    let top = if system.schedule.frames.is_running_code() {
        system.store.machine.cpu.sp
    } else {
        system.store.stack.wrapping_sub(system.store.nesting)
    };
    top.wrapping_sub(depth)
}

/// Calls a routine that a program has put in the channel at `channel`. It gets the alternate registers, so that
/// code which prints keeps its own.
fn channel_routine(basic: &mut Evaluator, routine: u16, channel: u16, a: u8) -> Result<()> {
    let (Profile { addresses: rom, usr, .. }, sp) = (basic.store.profile, basic.store.machine.cpu.sp);
    basic.store.machine.cpu.sp =
        stack_for_code(basic, if basic.schedule.frames.is_running_code() { 2 } else { BUSY_DEPTH });
    exchange_registers(&mut basic.store);
    let cpu = &mut basic.store.machine.cpu;
    let hl = cpu.hl;
    (cpu.hl, cpu.de, cpu.iy) = (routine, channel.wrapping_add(1), usr.iy);
    cpu.set_a(a);
    basic.store.machine.push(rom.after_call);
    basic.store.machine.cpu.pc = routine;
    run_code(basic, Some(rom.after_call))?;
    (basic.store.machine.cpu.hl, basic.store.machine.cpu.sp) = (hl, sp);
    exchange_registers(&mut basic.store);
    Ok(())
}

pub(super) fn exchange_registers(store: &mut Store) {
    let cpu = &mut store.machine.cpu;
    swap(&mut cpu.bc, &mut cpu.bc_alt);
    swap(&mut cpu.de, &mut cpu.de_alt);
    swap(&mut cpu.hl, &mut cpu.hl_alt);
}

/// Runs the program's IM 2 handler once for each frame since it last ran.
fn interrupt_basic(basic: &mut Evaluator) -> Result<()> {
    let Profile { addresses: rom, usr, .. } = basic.store.profile;
    for _ in 0..Frames::current(&basic.store.machine)
        .saturating_sub(basic.schedule.frames.last_interrupt)
        .min(MOST_INTERRUPTS_OWED)
    {
        let sp = stack_for_code(basic, BUSY_DEPTH);
        (basic.store.machine.cpu.pc, basic.store.machine.cpu.sp, basic.store.machine.cpu.iy) =
            (rom.after_call, sp, usr.iy);
        if basic.store.machine.cpu.im == 2 && basic.store.machine.interrupt() {
            run_code(basic, Some(rom.after_call))?;
        }
    }
    basic.schedule.frames.last_interrupt = Frames::current(&basic.store.machine);
    Ok(())
}

/// Gives a report to the program's own handler, if it has put one on the stack, and says what came of it.
fn offer_report(basic: &mut Evaluator, report: Report) -> Stop {
    let Profile { addresses: rom, usr, .. } = basic.store.profile;
    // The end of the program is a plain return, whatever report ERR_NR has been left with.
    let is_end = report == Report::Ok || matches!(basic.run.next, Next::Line(_));
    let slot = if is_end { basic.store.stack } else { basic.store.get(basic.store.map.err_sp) };
    if let Some(statement_return) = rom.statement_return.filter(|_| slot == basic.store.stack.wrapping_sub(2)) {
        // POKE 23613,PEEK 23730-5 makes a report lead to the next statement.
        basic.store.set_word(slot, if report == Report::Break { rom.past_break_test } else { statement_return });
    }
    if basic.store.word(slot) == rom.report {
        return report.into();
    }
    let start = basic.store.get(basic.store.map.ch_add);
    basic.store.set(
        basic.store.map.ch_add,
        start.wrapping_add(basic.store.codes.statement_length(basic.store.bytes_from(start)) as u16),
    );
    basic.store.machine.cpu.iy = usr.iy;
    unwind(&mut basic.store, report, slot);
    run_code(basic, None).err().unwrap_or(Stop::CutShort)
}

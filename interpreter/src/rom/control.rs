//! Ways out of machine code other than a plain return: reports, jumps into the program, and restarts.

use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::layout::spectrum::NEWPPC;
use sinclair_language::layout::zx81::TO_PRINTER;
use sinclair_language::report::Report;
use sinclair_language::rom::Control;

use super::run::unwind;
use super::timex::BANK_SELECT_PORT;
use super::{is_zx81, jump, poke_word, stack};
use crate::eval::Evaluator;
use crate::firmware::spectrum::basic128;
use crate::firmware::{Reentry, System, spectrum, zx81};
use crate::host::Warning;
use crate::stop::{Result, Stop};
use crate::store::Store;

pub(super) fn call(basic: &mut Evaluator, routine: Control) -> Result<()> {
    let cpu = basic.store.machine.cpu.clone();
    match routine {
        Control::Start | Control::StartPlus1 => start(basic),
        Control::New => new(basic),
        Control::RamCheck => restart_zx81(basic, cpu.bc.saturating_add(1)),
        Control::StartNew => start_below(basic, cpu.de),
        Control::RamSet => spectrum::start::reset_screen(basic).and_then(|()| to_editor(basic)),
        Control::ClearAndEdit => zx81::clear(&mut basic.store).and_then(|()| to_editor(basic)),
        Control::Error1 => error(basic),
        Control::Error1InExrom => extension_error(basic),
        Control::Error3 => raise_report(basic, cpu.l()),
        Control::ReportC => Err(Report::Nonsense.into()),
        Control::Stop => Err(Report::Stop.into()),
        Control::ReportB => Err(Report::IntegerOutOfRange.into()),
        Control::Main4 | Control::Main4Plus1 | Control::Report => show_report(&mut basic.store),
        Control::MainExec | Control::Main1 | Control::Main2 => to_editor(basic),
        Control::LineEnd => end_line(&mut basic.store),
        Control::StmtRet => end_statement(&mut basic.store),
        Control::StmtR1 | Control::StmtNext => next_statement(&mut basic.store),
        Control::LineNew => new_line(&mut basic.store),
        Control::GoTo => stack::pop_whole(&mut basic.store).and_then(|line| go_to(&mut basic.store, line, 0)),
        Control::GoTo2 => go_to(&mut basic.store, cpu.hl, 0),
    }
}

/// With less than this there is no room for the system variables, the stack and the graphics.
const LEAST_RAM_END: u16 = 0x5E00;

/// A ZX81's ERR_NR holds no report while this bit is set.
const NO_REPORT: u8 = 0x80;

/// Tells the host that the program is about to be wiped.
fn warn_of_reset(basic: &mut Evaluator) {
    let line = Some(basic.run.here.line).filter(|&line| line != DIRECT_COMMAND).unwrap_or(0);
    basic.host.warn(Warning::Reset { line });
}

fn start(basic: &mut Evaluator) -> Result<()> {
    if is_zx81(&basic.store) {
        return restart_zx81(basic, u16::MAX);
    }
    start_below(basic, u16::MAX)
}

/// Restarts a Spectrum whose RAM ends at `last`.
fn start_below(basic: &mut Evaluator, last: u16) -> Result<()> {
    warn_of_reset(basic);
    basic.store.machine.output(BANK_SELECT_PORT | 0xFF00, 0);
    spectrum::start::start(basic, last.max(LEAST_RAM_END)).and(Err(Stop::Restart))
}

fn new(basic: &mut Evaluator) -> Result<()> {
    if is_zx81(&basic.store) {
        return restart_zx81(basic, basic.store.get(basic.store.map.ramtop));
    }
    warn_of_reset(basic);
    basic128::leave(&mut basic.store);
    spectrum::start::new(basic).and(Err(Stop::Restart))
}

fn restart_zx81(basic: &mut Evaluator, ramtop: u16) -> Result<()> {
    warn_of_reset(basic);
    zx81::restart(basic, ramtop);
    Err(Stop::Restart)
}

fn error(system: &mut System<impl Reentry>) -> Result<()> {
    let address = system.store.machine.pop();
    let err_nr = system.store.machine.peek(address);
    raise_report(system, err_nr)
}

fn extension_error(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.machine.output(BANK_SELECT_PORT, 0);
    error(system)
}

fn raise_report(system: &mut System<impl Reentry>, err_nr: u8) -> Result<()> {
    let report = Report::from_code(err_nr.wrapping_add(1));
    if !is_zx81(&system.store) {
        return Err(report.into());
    }
    zx81::restore_mode(system);
    if err_nr & NO_REPORT == 0 {
        return Err(report.into());
    }
    // A ZX81 gives up only the statement.
    let slot = system.store.get(system.store.map.err_sp);
    unwind(&mut system.store, report, slot);
    let handler = system.store.cpu().pc;
    jump(&mut system.store, handler)
}

/// Takes up the stack as the code has left it, if ERR_SP agrees, with the ROM's own error address on top.
fn reclaim_stack(store: &mut Store) {
    let top = store.cpu().sp.wrapping_sub(2);
    if top == store.get(store.map.err_sp) {
        store.stack = top;
    }
    store.set_word(store.stack, store.profile.addresses.report);
    store.set(store.map.err_sp, store.stack);
}

fn show_report(store: &mut Store) -> Result<()> {
    reclaim_stack(store);
    Err(Report::from_code(store.get(store.map.err_nr).wrapping_add(1)).into())
}

fn to_editor(system: &mut System<impl Reentry>) -> Result<()> {
    reclaim_stack(&mut system.store);
    if is_zx81(&system.store) {
        zx81::editor::start_afresh(system);
    } else {
        spectrum::commands::empty_edit_line(&mut system.store);
    }
    Err(Stop::Restart)
}

fn end_line(store: &mut Store) -> Result<()> {
    reclaim_stack(store);
    store.set(TO_PRINTER, false);
    Err(Stop::CutShort)
}

fn end_statement(store: &mut Store) -> Result<()> {
    if store.is_break_down() { Err(Report::Break.into()) } else { next_statement(store) }
}

fn next_statement(store: &mut Store) -> Result<()> {
    if store.cpu().sp == store.get(store.map.err_sp) {
        store.stack = store.cpu().sp;
    }
    Err(Stop::CutShort)
}

fn new_line(store: &mut Store) -> Result<()> {
    store.set(NEWPPC, store.cpu().hl);
    next_statement(store)
}

pub(super) fn go_to(store: &mut Store, line: u16, statement: u8) -> Result<()> {
    if line >= line::JUMP_LIMIT {
        return Err(Report::IntegerOutOfRange.into());
    }
    if let Some(variables) = store.map.statements {
        store.set(variables.newppc, line);
        store.machine.memory.write(variables.nsppc.0, statement);
    } else {
        let address = store.find_line(line);
        poke_word(store, store.map.nxtlin, address);
    }
    Ok(())
}

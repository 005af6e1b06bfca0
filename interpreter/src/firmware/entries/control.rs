//! Ways out of machine code other than a plain return: reports, jumps into the program, and restarts.

use sinclair_language::report::Report;

use super::landmarks::{TS2068, ZX48, ZX81};
use super::{EXROM, Landmarks, NONE, Section, cpu, entry, is_zx81, jump, poke_word, stack};
use crate::firmware::{spectrum, zx81};
use crate::runtime::{Core, Result, Stop};

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "Reports, jumps and restarts", replaces_image: true, entries: &[
    entry([0x0000, 0x0000, 0x0000], "START", 0, "Restarts the machine, as `USR 0` does.", start),
    entry([NONE, 0x0001, 0x0001], "START+1", 0, "The same.", start),
    entry([0x03C3, 0x11B7, 0x0D1D], "NEW", 0, "NEW.", new),
    entry([0x03CB, NONE, NONE], "RAM-CHECK", 0, "NEW, with BC as the last byte of RAM.",
        |core| restart_zx81(core, cpu(core).bc.saturating_add(1))),
    entry([0x0008, 0x0008, 0x0008], "ERROR-1", 190, "`RST 8`. Gives the report one above the byte that follows, by way of ERR_SP.",
        error),
    entry([NONE, NONE, EXROM + 0x0008], "ERROR-1", 190, "The same, and pages the extension ROM out.", extension_error),
    entry([0x0058, 0x0055, 0x0055], "ERROR-3", 130, "The same, with the byte in L.", |core| give_report(core, cpu(core).l())),
    entry([0x0D9A, 0x1C8A, 0x1BED], "REPORT-C", 190, "Gives report C.", |_| Err(Report::Nonsense.into())),
    entry([0x0CDC, 0x1CEE, 0x1C59], "STOP", 0, "Gives report 9.", |_| Err(Report::Stop.into())),
    entry([0x0EAD, 0x1E9F, 0x1F29], "REPORT-B", 190, "Gives report B.", |_| Err(Report::IntegerOutOfRange.into())),
    entry([NONE, ZX48.report, TS2068.report], "MAIN-4", 0, "Shows the report that ERR_NR holds.", show_report),
    entry([NONE, ZX48.report + 1, NONE], "MAIN-4+1", 0, "The same.", show_report),
    entry([0x0419, 0x12A2, 0x0E28], "MAIN-EXEC", 0, "Goes back to the editor with no report.", to_editor),
    entry([NONE, 0x12A9, 0x0E2F], "MAIN-1", 0, "The same.", to_editor),
    entry([NONE, 0x12AC, 0x0E32], "MAIN-2", 0, "The same.", to_editor),
    entry([ZX81.report, NONE, NONE], "LINE-END", 250, "Shows the report that ERR_NR holds, or goes on at NXTLIN.", end_line),
    entry([NONE, 0x1B76, 0x1AB9], "STMT-RET", 100, "Looks for BREAK, then goes on as STMT-R-1.", end_statement),
    entry([NONE, ZX48.past_break_test, TS2068.past_break_test], "STMT-R-1", 100,
        "Goes on at NEWPPC and NSPPC if a jump is due, or else after the statement that ends at CH_ADD.", next_statement),
    entry([NONE, 0x1BF4, 0x1B4A], "STMT-NEXT", 100, "The same.", next_statement),
    entry([NONE, 0x1B9E, 0x1AEC], "LINE-NEW", 100, "Goes on at line HL and statement NSPPC.", new_line),
    entry([0x0E81, 0x1E67, 0x1EF1], "GO-TO", 100, "Makes the line on the calculator stack the next to run.",
        |core| stack::pop_whole(core).and_then(|line| go_to(core, line))),
    entry([0x0E86, 0x1E6C, 0x1EF6], "GO-TO-2", 100, "Makes line HL the next to run.", |core| go_to(core, cpu(core).hl)),
]};

/// The first line number that a jump refuses.
const BEYOND_JUMPS: u16 = 0xF000;
const BANK_SELECT_PORT: u16 = 244;
/// A ZX81's ERR_NR holds no report while this bit is set.
const NO_REPORT: u8 = 0x80;

fn start(core: &mut Core) -> Result<()> {
    if is_zx81(core) {
        return restart_zx81(core, u16::MAX);
    }
    core.machine.output(BANK_SELECT_PORT | 0xFF00, 0);
    spectrum::start::power_on(core).and(Err(Stop::Restart))
}

fn new(core: &mut Core) -> Result<()> {
    if is_zx81(core) {
        return restart_zx81(core, core.word(core.layout.ramtop));
    }
    spectrum::start::new(core).and(Err(Stop::Restart))
}

fn restart_zx81(core: &mut Core, ramtop: u16) -> Result<()> {
    zx81::restart(core, ramtop);
    Err(Stop::Restart)
}

fn error(core: &mut Core) -> Result<()> {
    let address = core.machine.pop();
    let err_nr = core.machine.peek(address);
    give_report(core, err_nr)
}

fn extension_error(core: &mut Core) -> Result<()> {
    core.machine.output(BANK_SELECT_PORT, 0);
    error(core)
}

fn give_report(core: &mut Core, err_nr: u8) -> Result<()> {
    let report = Report::from_code(err_nr.wrapping_add(1));
    if !is_zx81(core) {
        return Err(report.into());
    }
    zx81::restore_mode(core);
    if err_nr & NO_REPORT == 0 {
        return Err(report.into());
    }
    // A ZX81 gives up only the statement.
    core.unwind(report, core.word(core.layout.err_sp));
    jump(core, cpu(core).pc)
}

/// Takes up the stack as the code has left it, if ERR_SP agrees, with the ROM's own error address on top.
fn reclaim_stack(core: &mut Core) {
    let top = cpu(core).sp.wrapping_sub(2);
    if top == core.word(core.layout.err_sp) {
        core.stack = top;
    }
    core.set_word(core.stack, Landmarks::of(core.model()).report);
    core.set_word(core.layout.err_sp, core.stack);
}

fn show_report(core: &mut Core) -> Result<()> {
    reclaim_stack(core);
    Err(Report::from_code(core.peek(core.layout.err_nr).wrapping_add(1)).into())
}

fn to_editor(core: &mut Core) -> Result<()> {
    reclaim_stack(core);
    if is_zx81(core) {
        zx81::editor::start_afresh(core);
    } else {
        spectrum::commands::empty_edit_line(core);
    }
    Err(Stop::Restart)
}

fn end_line(core: &mut Core) -> Result<()> {
    reclaim_stack(core);
    zx81::system::TO_PRINTER.set(core, false);
    Err(Stop::Abandon)
}

fn end_statement(core: &mut Core) -> Result<()> {
    if core.is_break_down() { Err(Report::Break.into()) } else { next_statement(core) }
}

fn next_statement(core: &mut Core) -> Result<()> {
    if cpu(core).sp == core.word(core.layout.err_sp) {
        core.stack = cpu(core).sp;
    }
    Err(Stop::Abandon)
}

fn new_line(core: &mut Core) -> Result<()> {
    spectrum::system::NEWPPC.set(core, cpu(core).hl);
    next_statement(core)
}

fn go_to(core: &mut Core, line: u16) -> Result<()> {
    if line >= BEYOND_JUMPS {
        return Err(Report::IntegerOutOfRange.into());
    }
    if let Some(variables) = core.layout.statements {
        core.set_word(variables.newppc, line);
        core.machine.memory.write(variables.nsppc, 0);
    } else {
        let address = core.find_line(line);
        poke_word(core, core.layout.nxtlin, address);
    }
    Ok(())
}

//! Laying out memory: at power-on, for NEW and for CLEAR.

use sinclair_language::report::Report;

use super::codes::END_MARK;
use super::display::{self, LOWER_ROWS};
use super::keyboard::{LEGENDS, NO_KEY};
use super::system::*;
use super::variant::variant;
use super::{ULA_PORT, channels, commands, printer, timex};
use crate::firmware::spellings;
use crate::runtime::{Core, END_OF_GO_SUBS, Result};

const UDG_BYTES: u16 = 21 * 8;
const BLACK_ON_WHITE: u8 = 0b0011_1000;
const WHITE: u8 = 7;
/// What CLEAR wants free between STKEND and the new RAMTOP.
const LEAST_ROOM: u16 = 50;

pub(crate) fn power_on(core: &mut Core) -> Result<()> {
    core.machine.provide(variant(core).key_table, LEGENDS);
    spellings::provide(core);
    let udg = u16::MAX - (UDG_BYTES - 1);
    let letters = core.model().font_address() + u16::from(b'A' - b' ') * 8;
    core.machine.memory.copy(letters, udg, UDG_BYTES.into());
    UDG.set(core, udg);
    P_RAMT.set(core, u16::MAX);
    RAMTOP.set(core, udg - 1);
    RASP.set(core, 64);
    PIP.set(core, 0);
    new(core)
}

/// NEW, which spares all above RAMTOP and five of the system variables.
pub(crate) fn new(core: &mut Core) -> Result<()> {
    let spared = [RAMTOP, P_RAMT, UDG, Word(RASP.0)].map(|variable| (variable, variable.get(core)));
    let length = usize::from(RAMTOP.get(core).max(PRINTER_BUFFER) - DISPLAY_FILE) + 1;
    core.catch_up();
    core.machine.memory.slice_mut(DISPLAY_FILE, length).fill(0);
    spared.into_iter().for_each(|(variable, value)| variable.set(core, value));
    core.machine.output(ULA_PORT, WHITE);
    (core.machine.cpu.im, core.machine.cpu.i) = (1, 0x3F);
    if variant(core).has_timex_basic {
        timex::start(core);
    }
    empty_stack(core);

    channels::create(core);
    let program = variant(core).prog;
    DATADD.set(core, program - 1);
    PROG.set(core, program);
    VARS.set(core, program);
    core.set(program, END_MARK);
    E_LINE.set(core, program + 1);
    commands::empty_edit_line(core);
    core.forget();

    CHARS.set(core, core.model().font_address() - u16::from(b' ') * 8);
    [ATTR_P, ATTR_T, BORDCR].into_iter().for_each(|colours| colours.set(core, BLACK_ON_WHITE));
    REPDEL.set(core, 35);
    REPPER.set(core, 5);
    [KSTATE, KSTATE + 4].into_iter().for_each(|set| core.set(set, NO_KEY));
    PRINTER_IN_USE.set(core, true);
    printer::clear_buffer(core);
    DF_SZ.set(core, LOWER_ROWS);
    display::clear(core)?;
    core.untranscribed(|core| channels::put_all(core, variant(core).copyright))?;
    CLEAR_AT_NEXT_KEY.set(core, true);
    Ok(())
}

/// Leaves just the mark that ends the GO SUB stack, and the error address.
fn empty_stack(core: &mut Core) {
    let top = if variant(core).fixed_stack.is_some() { MSTBOT.get(core).wrapping_sub(1) } else { RAMTOP.get(core) };
    core.set(top, END_OF_GO_SUBS);
    core.stack = top.wrapping_sub(3);
    core.set_word(core.stack, variant(core).routines.report);
    ERR_SP.set(core, core.stack);
}

/// CLEAR. The variables and the screen have gone before `ramtop` is checked, and 0 leaves it as it is.
pub(crate) fn clear(core: &mut Core, ramtop: u16) -> Result<()> {
    let ramtop = if ramtop == 0 { RAMTOP.get(core) } else { ramtop };
    core.clear_variables();
    display::clear(core)?;
    if variant(core).clear_restores {
        DATADD.set(core, PROG.get(core).wrapping_sub(1));
    }
    if ramtop <= STKEND.get(core).saturating_add(LEAST_ROOM) || ramtop > P_RAMT.get(core) {
        return Err(Report::RamtopNoGood.into());
    }
    // A program that has put its own error address on the stack keeps it.
    let error_address = core.word(core.stack);
    RAMTOP.set(core, ramtop);
    empty_stack(core);
    core.set_word(core.stack, error_address);
    Ok(())
}

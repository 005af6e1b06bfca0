//! Laying out memory: at power-on, for NEW and for CLEAR.

use sinclair_language::charset::UDG_COUNT;
use sinclair_language::layout::Word;
use sinclair_language::layout::spectrum::*;
use sinclair_language::report::Report;

use super::codes::END_MARK;
use super::colour::WHITE;
use super::display::{self, LOWER_ROWS};
use super::keyboard::{LEGENDS, NO_KEY};
use super::{ULA_PORT, basic128, channels, commands, printer, quirks, timex};
use crate::firmware::{Reentry, System, spellings};
use crate::stop::Result;
use crate::store::{END_OF_GO_SUBS, Store};

const UDG_BYTES: u16 = UDG_COUNT as u16 * 8;
const BLACK_ON_WHITE: u8 = 0b0011_1000;

/// This is what CLEAR wants free between STKEND and the new RAMTOP.
const LEAST_ROOM: u16 = 50;

pub(crate) fn power_on(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.machine.provide(quirks(&system.store).key_table, LEGENDS);
    spellings::provide(&mut system.store);
    start(system, u16::MAX)
}

/// Starts afresh with RAM that ends at `last`.
pub(crate) fn start(system: &mut System<impl Reentry>, last: u16) -> Result<()> {
    basic128::power_on(&mut system.store);
    let udg = last - (UDG_BYTES - 1);
    let letters = system.store.model().font_address() + u16::from(b'A' - b' ') * 8;
    system.store.machine.memory.copy(letters, udg, UDG_BYTES.into());
    system.store.set(UDG, udg);
    system.store.set(P_RAMT, last);
    system.store.set(RAMTOP, udg - 1);
    system.store.set(RASP, 64);
    system.store.set(PIP, 0);
    new(system)
}

/// Carries out NEW, which spares all above RAMTOP and five of the system variables.
pub(crate) fn new(system: &mut System<impl Reentry>) -> Result<()> {
    let spared = [RAMTOP, P_RAMT, UDG, Word(RASP.0)].map(|variable| (variable, system.store.get(variable)));
    basic128::return_to_editor(&mut system.store);
    let is_128 = basic128::is_active(&system.store);
    let first = if is_128 { KSTATE.0 } else { DISPLAY_FILE };
    let length = usize::from(system.store.get(RAMTOP).max(first).max(PRINTER_BUFFER) - first) + 1;
    system.update_frames();
    system.store.machine.memory.slice_mut(first, length).fill(0);
    spared.into_iter().for_each(|(variable, value)| system.store.set(variable, value));
    system.store.machine.output(ULA_PORT, WHITE);
    (system.store.machine.cpu.im, system.store.machine.cpu.i) = (1, if is_128 { 0 } else { 0x3F });
    if quirks(&system.store).has_timex_basic {
        timex::start(&mut system.store);
    }
    empty_stack(&mut system.store);

    channels::create(&mut system.store);
    if is_128 {
        basic128::new(&mut system.store);
    }
    let program = quirks(&system.store).prog;
    system.store.set(DATADD, program - 1);
    system.store.set(PROG, program);
    system.store.set(VARS, program);
    system.store.set_byte(program, END_MARK);
    system.store.set(E_LINE, program + 1);
    commands::empty_edit_line(&mut system.store);
    system.store.invalidate_caches();

    system.store.set(CHARS, system.store.model().font_address() - u16::from(b' ') * 8);
    reset_screen(system)
}

/// Does the part of NEW that spares the program: the colours, the keyboard's repeat, the screen and the copyright.
pub(crate) fn reset_screen(system: &mut System<impl Reentry>) -> Result<()> {
    [ATTR_P, ATTR_T, BORDCR].into_iter().for_each(|colours| system.store.set(colours, BLACK_ON_WHITE));
    system.store.set(REPDEL, 35);
    system.store.set(REPPER, if basic128::is_active(&system.store) { 2 } else { 5 });
    [KSTATE.byte(0), KSTATE.byte(4)].into_iter().for_each(|set| system.store.set(set, NO_KEY));
    system.store.set(PRINTER_IN_USE, true);
    printer::clear_buffer(&mut system.store);
    system.store.set(DF_SZ, LOWER_ROWS);
    display::clear(system)?;
    let copyright =
        if basic128::is_active(&system.store) { basic128::COPYRIGHT } else { quirks(&system.store).copyright };
    system.untranscribed(|system| channels::put_all(system, copyright))?;
    system.store.set(CLEAR_AT_NEXT_KEY, true);
    Ok(())
}

/// Leaves just the mark that ends the GO SUB stack, and the error address.
pub(super) fn empty_stack(store: &mut Store) {
    let top = if quirks(store).fixed_stack.is_some() { store.get(MSTBOT).wrapping_sub(1) } else { store.get(RAMTOP) };
    store.set_byte(top, END_OF_GO_SUBS);
    store.stack = top.wrapping_sub(3);
    store.set_word(store.stack, store.profile.addresses.report);
    store.set(ERR_SP, store.stack);
}

/// Carries out CLEAR. The variables and the screen have gone before `ramtop` is checked, and 0 leaves it as it is.
pub(crate) fn clear(system: &mut System<impl Reentry>, ramtop: u16) -> Result<()> {
    let ramtop = if ramtop == 0 { system.store.get(RAMTOP) } else { ramtop };
    system.store.clear_variables();
    display::clear(system)?;
    if quirks(&system.store).clear_restores {
        system.store.set(DATADD, system.store.get(PROG).wrapping_sub(1));
    }
    if ramtop <= system.store.get(STKEND).saturating_add(LEAST_ROOM) || ramtop > system.store.get(P_RAMT) {
        return Err(Report::RamtopNoGood.into());
    }
    // A program that has put its own error address on the stack keeps it.
    let error_address = system.store.word(system.store.stack);
    let above = system.store.word(system.store.stack.wrapping_add(2));
    system.store.set(RAMTOP, ramtop);
    empty_stack(&mut system.store);
    if basic128::is_active(&system.store) {
        // 128 BASIC takes the next word for the end mark, though within a GO SUB it is a line's number.
        system.store.set_word(system.store.stack.wrapping_add(2), above);
    }
    system.store.set_word(system.store.stack, error_address);
    Ok(())
}

//! What the Spectrum 128's editor ROM adds to the ROM of 48 BASIC: PLAY, the RAM disk and the serial printer.
//!
//! The real machine goes back and forth between its two ROMs several times in each statement, writing BANKM to the
//! paging port each time. Here the ROM of 48 BASIC stays in, and BANKM is written out whenever the two may differ.

pub(crate) mod play;
pub(crate) mod ram_disk;
pub(crate) mod serial;

use sinclair_language::layout::spectrum::*;
use sinclair_machine::{AY_DATA_128, AY_SELECT_128, Paging};

use super::{channels, printer, start};
use crate::store::Store;

pub(super) const COPYRIGHT: &[u8] = b"\x7F 1986 Sinclair Research Ltd";
/// RAMRST holds this instruction for as long as 128 BASIC has the printer's buffer.
const RST_8: u8 = 0xCF;
/// Changing ROMs adds about this many T-states to a statement.
const CHANGING_ROMS: u32 = 4_400;
const MIXER: u8 = 7;

/// Says whether this is a 128 that has not gone over to 48 BASIC.
#[inline]
pub(crate) fn is_active(store: &Store) -> bool {
    store.machine.paging().is_some_and(|paging| !paging.has(Paging::LOCK)) && store.get(RAMRST) == RST_8
}

/// Says whether codes 163 and 164 are printed as SPECTRUM and PLAY, and not as the last two graphics.
pub(super) fn prints_keywords(store: &Store) -> bool {
    store.machine.paging().is_some() && store.get(KEYWORDS_OF_128)
}

pub(crate) fn statement_overhead(store: &Store) -> u32 {
    if is_active(store) { CHANGING_ROMS } else { 0 }
}

/// A restart leads to 128 BASIC only with the editor's ROM in. So `USR 0` gives 48 BASIC, with the paging left open.
pub(super) fn power_on(store: &mut Store) {
    let Some(paging) = store.machine.paging() else { return };
    if paging.has(Paging::BASIC_ROM) {
        return leave(store);
    }
    store.machine.page(Paging(Paging::BASIC_ROM));
    store.machine.memory.slice_mut(PRINTER_BUFFER, (KSTATE.0 - PRINTER_BUFFER).into()).fill(0);
    store.set(BANKM, Paging::BASIC_ROM);
    store.set(RAMRST, RST_8);
    write_sound_chip(store, MIXER, 0xFF);
    ram_disk::format(store);
}

/// Gives up 128 BASIC, for a restart or a NEW that is made in the ROM of 48 BASIC.
pub(crate) fn leave(store: &mut Store) {
    store.set(RAMRST, 0);
}

/// Does its part of NEW, which leaves the RAM disk as it is.
pub(super) fn new(store: &mut Store) {
    store.set(KEYWORDS_OF_128, true);
    store.set(FLAGS3, 1);
    store.set(RNFIRST, 10);
    store.set(RNSTEP, 10);
    serial::start(store);
}

/// Makes the paging what BANKM says. So a POKE to BANKM pages, and an OUT alone does not last.
#[inline]
pub(crate) fn restore_paging(store: &mut Store) {
    if is_active(store) {
        store.machine.page(Paging(store.get(BANKM) | Paging::BASIC_ROM));
    }
}

/// After a report the editor pages in the usual bank and screen, and forgets every GO SUB.
pub(crate) fn return_to_editor(store: &mut Store) {
    if is_active(store) {
        page_out(store, Paging::SECOND_SCREEN);
        start::empty_stack(store);
    }
}

/// Puts bank 0 back, and clears any of the other `bits` of BANKM.
fn page_out(store: &mut Store, bits: u8) {
    store.set(BANKM, store.get(BANKM) & !(Paging::BANK | bits));
    restore_paging(store);
}

/// Carries out SPECTRUM, up to its report. The ROM leaves rubbish in the printer's buffer, which here is cleared.
pub(crate) fn switch_to_48_basic(store: &mut Store) {
    store.machine.page(Paging(Paging::BASIC_ROM | Paging::LOCK));
    store.set(KEYWORDS_OF_128, false);
    store.set(CAPS_LOCK, false);
    let rom = &super::quirks(store).routines;
    channels::set_printer_routines(store, rom.print, rom.no_input);
    store.set(PRINTER_IN_USE, true);
    printer::clear_buffer(store);
    store.invalidate_caches();
}

fn write_sound_chip(store: &mut Store, register: u8, value: u8) {
    store.machine.output(AY_SELECT_128, register);
    store.machine.output(AY_DATA_128, value);
}

//! The TS2068's second display file, its function dispatcher and its bank switching.

use sinclair_language::layout::spectrum::*;
use sinclair_language::rom::{EXROM, Rom, Timex, timex};

use super::run::run_code;
use super::{jump, return_a};
use crate::eval::Evaluator;
use crate::host::End;
use crate::stop::Result;
use crate::store::Store;

pub(super) const BANK_SELECT_PORT: u16 = 244;
const CONTROL_PORT: u16 = 255;
/// This bit of the control port chooses the extension ROM and not the dock.
const EXTENSION_CHOSEN: u8 = 0x80;
const DOCK_BANK: u8 = 0;
const EXTENSION_BANK: u8 = 254;
const HOME_BANK: u8 = 255;

/// The Z80's stack and the bank-switching code lie here, where the second display file goes.
const SECOND_DISPLAY: u16 = 0x6000;
const RESIDENT_LENGTH: u16 = 0x0840;
const RESIDENT_END: u16 = SECOND_DISPLAY + RESIDENT_LENGTH;
/// While the second display file is open they lie at the top of memory.
const MOVED_RESIDENT: u16 = RESIDENT_LENGTH.wrapping_neg();
/// The channels and the program move up by the rest of the display file's length.
const GROWTH: u16 = SCREEN_LENGTH - RESIDENT_LENGTH;
/// With this bit in its number, a service is jumped to, and has no counts of parameters.
const JUMP_TO_SERVICE: u16 = 0x8000;

pub(super) fn call(basic: &mut Evaluator, routine: Timex) -> Result<()> {
    let (cpu, store) = (basic.store.machine.cpu.clone(), &mut basic.store);
    match routine {
        Timex::ChangeVideo => change_video(store, cpu.a()),
        Timex::Dispatch => dispatch(basic),
        Timex::GetNumber => {
            // The ROM takes any 8K that is paged out for the dock's, even the extension's.
            let is_paged_out = store.machine.input(BANK_SELECT_PORT) >> (cpu.hl >> 13) & 1 != 0;
            return_a(store, if is_paged_out { DOCK_BANK } else { HOME_BANK })
        }
        Timex::BankEnable => {
            enable_bank(store, cpu.bc);
            Ok(())
        }
        Timex::GotoBank => {
            let [_, paging, address] = [(); 3].map(|()| store.machine.pop());
            enable_bank(store, paging);
            jump(store, address)
        }
        Timex::CallBank => {
            let [caller, _, _, paging, address] = [(); 5].map(|()| store.machine.pop());
            call_bank(basic, paging, address)?;
            jump(&mut basic.store, caller)
        }
    }
}

/// With too little room for a second display file, nothing changes.
fn change_video(store: &mut Store, mode: u8) -> Result<()> {
    match (store.get(VIDMOD), mode) {
        (0, 0) => return Ok(()),
        (0, _) if store.get(STKEND).saturating_add(SCREEN_LENGTH) >= store.get(RAMTOP) => return Ok(()),
        (0, _) => open_second_display(store),
        (_, 0) => close_second_display(store),
        _ => {}
    }
    let video = mode & !EXTENSION_CHOSEN;
    store.set(VIDMOD, if store.get(VIDMOD) == 0 { mode } else { video });
    let chosen = store.machine.input(CONTROL_PORT) & EXTENSION_CHOSEN;
    store.machine.output(CONTROL_PORT, chosen | video);
    Ok(())
}

fn open_second_display(store: &mut Store) {
    store.open(RESIDENT_END - 1, GROWTH);
    move_graphics(store, RESIDENT_LENGTH.wrapping_neg(), u16::MAX);
    move_resident(store, SECOND_DISPLAY, MOVED_RESIDENT);
    store.machine.memory.slice_mut(SECOND_DISPLAY, SCREEN_LENGTH.into()).fill(0);
}

fn close_second_display(store: &mut Store) {
    move_resident(store, MOVED_RESIDENT, SECOND_DISPLAY);
    move_graphics(store, RESIDENT_LENGTH, MOVED_RESIDENT - 1);
    store.reclaim(RESIDENT_END, GROWTH.into());
}

/// Moves everything from the user-defined graphics to `last`.
fn move_graphics(store: &mut Store, distance: u16, last: u16) {
    let (from, to) = (store.get(UDG), store.get(UDG).wrapping_add(distance));
    store.machine.memory.copy(from, to, usize::from(last.saturating_sub(from)) + 1);
    store.set(UDG, to);
}

fn move_resident(store: &mut Store, from: u16, to: u16) {
    let distance = to.wrapping_sub(from);
    store.machine.memory.copy(from, to, RESIDENT_LENGTH.into());
    for pointer in [ERR_SP, LIST_SP, MSTBOT] {
        store.set(pointer, store.get(pointer).wrapping_add(distance));
    }
    let cpu = &mut store.machine.cpu;
    (cpu.sp, cpu.iff1, cpu.iff2) = (cpu.sp.wrapping_add(distance), true, true);
    store.invalidate_caches();
}

fn dispatch(basic: &mut Evaluator) -> Result<()> {
    let [caller, number] = [(); 2].map(|()| basic.store.machine.pop());
    if number & JUMP_TO_SERVICE == 0 {
        basic.store.machine.cpu.sp = basic.store.cpu().sp.wrapping_add(4);
    }
    let address = timex::service(number & !JUMP_TO_SERVICE).ok_or(End::Rom(basic.store.cpu().pc))?;
    match address {
        EXROM.. => call_bank(basic, u16::from_be_bytes([EXTENSION_BANK, !1]), address - EXROM)?,
        _ => call_bank(basic, u16::from_be_bytes([HOME_BANK, 0]), address)?,
    }
    jump(&mut basic.store, caller)
}

fn call_bank(basic: &mut Evaluator, paging: u16, address: u16) -> Result<()> {
    let exit = Timex::CallBank.at(Rom::Ts2068) + 1;
    let machine = &mut basic.store.machine;
    let [selected, control] = [BANK_SELECT_PORT, CONTROL_PORT].map(|port| machine.input(port));
    machine.push(exit);
    machine.cpu.pc = address;
    enable_bank(&mut basic.store, paging);
    run_code(basic, Some(exit))?;
    basic.store.machine.output(BANK_SELECT_PORT, selected);
    choose_extension(&mut basic.store, control & EXTENSION_CHOSEN != 0);
    Ok(())
}

/// `paging` has the bank in its high byte, and a 0 in its low byte for each 8K that the bank is to have.
fn enable_bank(store: &mut Store, paging: u16) {
    let [bank, others] = paging.to_be_bytes();
    let (selected, has_first) = (store.machine.input(BANK_SELECT_PORT), others & 1 == 0);
    let (selected, extension) = match bank {
        DOCK_BANK => (!others, (others != u8::MAX).then_some(false)),
        EXTENSION_BANK => (selected & !1 | u8::from(has_first), Some(has_first)),
        _ => (selected & others, has_first.then_some(false)),
    };
    store.machine.output(BANK_SELECT_PORT, selected);
    extension.into_iter().for_each(|is_chosen| choose_extension(store, is_chosen));
}

fn choose_extension(store: &mut Store, is_chosen: bool) {
    let video = store.machine.input(CONTROL_PORT) & !EXTENSION_CHOSEN;
    store.machine.output(CONTROL_PORT, if is_chosen { video | EXTENSION_CHOSEN } else { video });
}

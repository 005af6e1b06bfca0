//! Makes a snapshot of 128 BASIC look as if the ROM of 48 BASIC had been doing the same work.

use std::ops::Range;

use sinclair_language::layout::spectrum::{DISPLAY_FILE, FLAGS3, RETADDR};
use sinclair_language::rom::Control;
use sinclair_machine::{Paging, Pause};

use crate::firmware::spectrum::basic128;
use crate::store::Store;

/// The routines that change ROMs lie here in RAM, and the next two addresses are among them.
const CHANGERS: Range<u16> = 0x5B00..0x5B58;
const BACK_TO_EDITOR_ROM: u16 = 0x5B14;
const ERROR_ADDRESS: u16 = 0x5B1D;
/// No path through them has more instructions than this.
const LONGEST_CHANGE: usize = 32;
/// The editor ROM's interrupt routine pushes HL and three addresses with the instructions here, and ends with a POP.
const INTERRUPT_PUSHES: [u16; 4] = [0x38, 0x3C, 0x40, 0x44];
const INTERRUPT_POP: u16 = 0x48;
/// The editor ROM's statements return to the start of this code, which finds the next one.
const BETWEEN_STATEMENTS: Range<u16> = 0x1821..0x18B5;
/// FLAGS3 has this bit clear in the menu and the editor.
const RUNNING_BASIC: u8 = 1;

/// Gets the Z80 out of a change of ROMs, and out of the editor ROM's interrupt routine.
pub(super) fn finish_change(store: &mut Store) {
    if !basic128::is_active(store) {
        return;
    }
    for _ in 0..LONGEST_CHANGE {
        if CHANGERS.contains(&store.cpu().pc) {
            store.machine.step();
        }
    }
    let pc = store.cpu().pc;
    if store.machine.trap_at(pc) == Some(Pause::ExtensionRom(pc)) && (0x39..=INTERRUPT_POP + 1).contains(&pc) {
        let pushed = match pc.checked_sub(INTERRUPT_POP) {
            None => INTERRUPT_PUSHES.iter().filter(|&&push| push < pc).count(),
            Some(popped) => 1 - usize::from(popped),
        };
        (0..pushed).for_each(|_| store.machine.cpu.hl = store.machine.pop());
        (store.machine.cpu.iff1, store.machine.cpu.iff2) = (true, true);
        store.machine.ret();
    }
}

/// Puts the 48K's addresses at the top of the stack, and the Z80 in its ROM if it was in the editor's.
pub(super) fn translate(store: &mut Store) {
    if !basic128::is_active(store) {
        return;
    }
    let (slot, rom, pc) = (store.stack, store.profile.rom, store.cpu().pc);
    let is_in_editor_rom = pc < DISPLAY_FILE && !store.machine.paging().is_some_and(|bits| bits.has(Paging::BASIC_ROM));
    if pc < DISPLAY_FILE && store.get(FLAGS3) & RUNNING_BASIC == 0 {
        basic128::return_to_editor(store);
        store.machine.cpu.pc = Control::MainExec.at(rom);
        return;
    }
    if ![ERROR_ADDRESS, store.profile.addresses.report].contains(&store.word(slot)) {
        return;
    }
    store.set_word(slot, store.profile.addresses.report);
    let (outermost, sp) = (slot.wrapping_sub(2), store.cpu().sp);
    if sp != slot && [BETWEEN_STATEMENTS.start, Control::StmtRet.at(rom)].contains(&store.word(outermost)) {
        store.set_word(outermost, Control::StmtRet.at(rom));
        if sp == slot.wrapping_sub(4) && store.word(sp) == BACK_TO_EDITOR_ROM {
            store.machine.cpu.sp = outermost;
        }
    } else if pc < DISPLAY_FILE && BETWEEN_STATEMENTS.contains(&if is_in_editor_rom { pc } else { store.get(RETADDR) })
    {
        (store.machine.cpu.sp, store.machine.cpu.pc) = (slot, Control::StmtR1.at(rom));
    }
    if is_in_editor_rom {
        basic128::restore_paging(store);
        if store.cpu().pc == pc {
            // Any address will do that is neither an entry point nor between statements.
            store.machine.cpu.pc = store.profile.addresses.spellings;
        }
    }
}

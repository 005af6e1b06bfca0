//! Going on from a snapshot that caught machine code at work, or in a call to the ROM.

use sinclair_language::layout::spectrum::DISPLAY_FILE;
use sinclair_language::number::Number;
use sinclair_language::rom::{Keyboard, Routine};

use super::calls::exchange_registers;
use super::run::run_code;
use super::snapshot128;
use crate::eval::Evaluator;
use crate::host::{End, Warning};
use crate::stop::{Result, Stop};
use crate::store::Store;

/// The ROM's interrupt routine pushes AF, HL, BC and DE with the instructions at these addresses, and pops them in turn
/// from the address after its call of KEYBOARD.
const PUSHES: [u16; 4] = [0x38, 0x39, 0x48, 0x49];
const AFTER_KEYBOARD: u16 = 0x4D;
const INTERRUPT_RETURN: u16 = 0x52;
/// The routines that scan the keyboard take this many bytes, and have up to three words on the stack.
const KEYBOARD_LENGTH: u16 = 0x140;
/// No routine of the ROM has more than this on the stack.
const DEEPEST: u16 = 96;

/// Runs the code that the snapshot stood in. It gives USR's result if that returns, and nothing once only the ROM is
/// at work.
pub(super) fn resume(basic: &mut Evaluator) -> Result<Option<Number>> {
    loop {
        snapshot128::finish_change(&mut basic.store);
        leave_interrupt(&mut basic.store);
        snapshot128::finish_change(&mut basic.store);
        snapshot128::translate(&mut basic.store);
        if basic.store.cpu().pc < DISPLAY_FILE && !leave_routine(basic) {
            return Ok(None);
        }
        basic.start_budget();
        let top = basic.store.cpu().sp;
        match run_code(basic, Some(basic.store.profile.addresses.after_usr)) {
            Ok(()) => {
                basic.store.set(basic.store.map.stkend, basic.store.cpu().de);
                return Ok(Some(basic.store.pop()));
            }
            // It was an interrupt handler or a channel's routine, and has gone back to the ROM.
            Err(Stop::End(End::Rom(address))) if has_returned(&basic.store, top, address) => {}
            Err(stop) => return Err(stop),
        }
    }
}

fn has_returned(store: &Store, top: u16, address: u16) -> bool {
    let sp = store.cpu().sp;
    (1..DEEPEST).contains(&sp.wrapping_sub(top)) && store.word(sp.wrapping_sub(2)) == address
}

/// Most emulators take their snapshots at the start of a frame, and so within the interrupt.
fn leave_interrupt(store: &mut Store) {
    let (pc, sp) = (store.cpu().pc, store.cpu().sp);
    let key_scan = Keyboard::KeyScan.at(store.profile.rom);
    let mut stack = (0..4).map(|words| sp.wrapping_add(2 * words));
    let pushed = match stack.find(|&slot| store.word(slot) == AFTER_KEYBOARD) {
        Some(slot) if pc.wrapping_sub(key_scan) < KEYBOARD_LENGTH => {
            store.machine.cpu.sp = slot.wrapping_add(2);
            PUSHES.len()
        }
        _ if (AFTER_KEYBOARD..=INTERRUPT_RETURN).contains(&pc) => {
            PUSHES.len().saturating_sub((pc - AFTER_KEYBOARD).into())
        }
        _ if (PUSHES[0]..AFTER_KEYBOARD).contains(&pc) => PUSHES.iter().filter(|&&push| push < pc).count(),
        _ => return,
    };
    for index in (0..pushed).rev() {
        let (value, cpu) = (store.machine.pop(), &mut store.machine.cpu);
        *[&mut cpu.af, &mut cpu.hl, &mut cpu.bc, &mut cpu.de][index] = value;
    }
    (store.machine.cpu.iff1, store.machine.cpu.iff2) = (true, true);
    store.machine.ret();
}

/// The ROM address that the instruction before `address` calls, if that lies in RAM and is a CALL or an RST.
fn called_before(store: &Store, address: u16) -> Option<u16> {
    let [opcode, low, high] = store.machine.memory.array(address.checked_sub(3).filter(|&at| at >= DISPLAY_FILE)?);
    let called = match (opcode == 0xCD || opcode & 0xC7 == 0xC4, high & 0xC7 == 0xC7) {
        (true, _) => u16::from_le_bytes([low, high]),
        // A byte of 255 is far more often data than RST 56.
        (_, true) if high != 0xFF => u16::from(high & 0x38),
        _ => return None,
    };
    store.profile.rom.find(called).filter(|_| called < DISPLAY_FILE).and(Some(called))
}

/// If it was machine code that called the ROM, gets the Z80 to where it can go on, and gives true.
fn leave_routine(basic: &mut Evaluator) -> bool {
    let (store, rom) = (&basic.store, &basic.store.profile.addresses);
    let (pc, sp) = (store.cpu().pc, store.cpu().sp);
    let depth = store.stack.wrapping_sub(sp);
    // BASIC's own stack has addresses of data, which can look like return addresses.
    let is_in_usr = depth < 1000 && (0..depth).any(|up| store.word(sp.wrapping_add(up)) == rom.after_usr);
    let slots = (0..DEEPEST).step_by(2).map(|up| sp.wrapping_add(up));
    let caller = slots.clone().find_map(|slot| Some((slot, called_before(store, store.word(slot))?)));
    if pc == rom.after_usr || is_in_usr && (store.profile.rom.find(pc).is_some() || store.machine.has_rom()) {
        return true;
    }
    let Some((slot, routine)) = caller.filter(|_| is_in_usr || depth >= 1000) else { return false };
    let channel = slots.take_while(|&below| below != slot).find(|&below| store.word(below) == rom.after_call);
    let reads_keys = store.profile.rom.find(routine).is_some_and(|entry| matches!(entry.routine, Routine::Keyboard(_)));
    let store = &mut basic.store;
    // A channel's routine runs with the alternate registers, and HL' on the stack.
    if let Some(below) = channel {
        store.machine.cpu.hl = store.word(below.wrapping_add(2));
        exchange_registers(store);
    }
    (store.machine.cpu.sp, store.machine.cpu.pc) = (slot, routine);
    if !reads_keys && pc != routine {
        // The beeper and the tape routines have interrupts off until they end.
        (store.machine.cpu.iff1, store.machine.cpu.iff2) = (true, true);
        store.machine.ret();
        basic.host.warn(Warning::Unfinished(routine));
    }
    true
}

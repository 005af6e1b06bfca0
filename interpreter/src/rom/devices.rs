//! The Spectrum's and TS2068's interrupt, keyboard, loudspeaker and printer.

use sinclair_language::layout::spectrum::{CAPS_LOCK, DISPLAY_FILE, IN_INPUT, LAST_K};
use sinclair_language::rom::{Device, Keyboard};
use sinclair_machine::Cpu;

use super::printing::return_input;
use super::{return_a, return_flags, return_hl, stack};
use crate::firmware::spectrum::display::LEFT_COLUMN;
use crate::firmware::spectrum::keyboard::{self, CAPS_SHIFT, Mode, NO_KEY, Scan};
use crate::firmware::spectrum::{self, beeper, colour, editor, printer, quirks};
use crate::firmware::{Reentry, System};
use crate::host::Prompt;
use crate::stop::Result;
use crate::store::Store;

pub(super) fn call_keyboard(store: &mut Store, routine: Keyboard) -> Result<()> {
    match routine {
        Keyboard::KeyScan => scan(store),
        Keyboard::KTest => test(store),
        Keyboard::KDecode => decode(store),
        Keyboard::KeyInput => keyboard::take_key(store).and_then(|code| return_input(store, code)),
        Keyboard::KeyInputPlus13 => {
            keyboard::accept_key(store, store.get(LAST_K)).and_then(|()| return_input(store, Some(store.get(LAST_K))))
        }
        Keyboard::CapsLock => {
            store.set(CAPS_LOCK, !store.get(CAPS_LOCK));
            return_input(store, None)
        }
        Keyboard::BreakKey => return_flags(store, !store.is_break_down(), false),
        Keyboard::BreakKeyPlus10 => {
            let is_shifted =
                keyboard::scan(store).is_some_and(|scan| scan.shift == CAPS_SHIFT || scan.key == CAPS_SHIFT);
            return_flags(store, !(store.cpu().flag(Cpu::ZERO) && is_shifted), store.cpu().flag(Cpu::ZERO))
        }
    }
}

pub(super) fn call_device(system: &mut System<impl Reentry>, routine: Device) -> Result<()> {
    let cpu = system.store.machine.cpu.clone();
    match routine {
        Device::MaskInt | Device::MaskIntInExrom => interrupt(system),
        Device::MaskIntPlus2 => interrupt_after_pushes(system),
        Device::Keyboard => {
            system.note_keys(true);
            Ok(())
        }
        Device::WaitKey | Device::WaitKey1 => wait_for_key(system),
        Device::Editor => editor::edit(system, if system.store.get(IN_INPUT) { Prompt::Text } else { Prompt::Command }),
        Device::ClearSp => editor::replace(&mut system.store, &[]),
        Device::Pause1 => pause(system),
        Device::Pause => stack::pop_whole(&mut system.store).and_then(|_| pause(system)),
        Device::Beeper => tone(system),
        Device::Beep => beep(system),
        Device::Copy => copy(&mut system.store, DISPLAY_FILE, 8 * printer::COPIED_ROWS),
        Device::CopyPlus3 => copy(&mut system.store, DISPLAY_FILE, cpu.b()),
        Device::Copy1 => copy(&mut system.store, cpu.hl, cpu.b()),
        Device::CopyLine => copy_line(&mut system.store),
        Device::CopyBuff => printer::print_buffer(&mut system.store),
        Device::ClearPrb => {
            printer::clear_buffer(&mut system.store);
            Ok(())
        }
    }
}

/// This is the bit of FLAGS that is set when a key gives a letter and not a keyword.
const LETTERS: u8 = 0x08;
/// The scan goes round the eight half rows and ends at the first again.
const LAST_KEYBOARD_PORT: u16 = 0xFEFE;
/// This is the bit of the border's port that keeps the tape output off.
const NO_MIC: u8 = 0x08;

fn scan(store: &mut Store) -> Result<()> {
    let found = keyboard::scan(store);
    let Scan { shift, key } = found.unwrap_or(Scan { shift: NO_KEY, key: NO_KEY });
    (store.machine.cpu.bc, store.machine.cpu.de) = (LAST_KEYBOARD_PORT, u16::from_be_bytes([shift, key]));
    return_flags(store, false, found.is_some())
}

fn test(store: &mut Store) -> Result<()> {
    let (shift, key) = (store.cpu().d(), store.cpu().e());
    let legend = keyboard::legend(Scan { shift, key });
    store.machine.cpu.set_b(shift);
    store.machine.cpu.set_d(0);
    if legend.is_some() {
        return_hl(store, quirks(store).key_table + u16::from(key))?;
    }
    return_a(store, legend.unwrap_or(key))?;
    return_flags(store, legend.is_some(), false)
}

fn decode(store: &mut Store) -> Result<()> {
    let cpu = store.cpu();
    let mode = match cpu.c() {
        keyboard::GRAPHICS_MODE => Mode::Graphics,
        0 if cpu.d() & LETTERS == 0 => Mode::Keywords,
        _ => Mode::Letters,
    };
    return_a(store, keyboard::decode(store, cpu.e(), cpu.b(), mode))
}

pub(super) fn enable_interrupts(system: &mut System<impl Reentry>) -> Result<()> {
    // The frames that went by while they were off are lost.
    system.update_frames();
    (system.store.machine.cpu.iff1, system.store.machine.cpu.iff2) = (true, true);
    Ok(())
}

fn interrupt(system: &mut System<impl Reentry>) -> Result<()> {
    spectrum::count_frames(&mut system.store, 1);
    system.note_keys(true);
    enable_interrupts(system)
}

fn interrupt_after_pushes(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.machine.cpu.hl = system.store.machine.pop();
    system.store.machine.cpu.af = system.store.machine.pop();
    interrupt(system)
}

fn wait_for_key(system: &mut System<impl Reentry>) -> Result<()> {
    system.schedule.is_asked_by_code = true;
    let code = keyboard::wait_for_key(system);
    system.schedule.is_asked_by_code = false;
    return_input(&mut system.store, Some(code?))
}

fn pause(system: &mut System<impl Reentry>) -> Result<()> {
    let frames = std::mem::take(&mut system.store.machine.cpu.bc);
    keyboard::pause(system, frames)
}

fn copy(store: &mut Store, start: u16, lines: u8) -> Result<()> {
    printer::copy_rows(store, start, lines.wrapping_sub(1) / 8 + 1)?;
    store.machine.cpu.bc = LEFT_COLUMN.into();
    Ok(())
}

fn copy_line(store: &mut Store) -> Result<()> {
    let start = store.cpu().hl;
    let dots = std::array::from_fn(|offset| store.machine.peek(start.wrapping_add(offset as u16)));
    store.machine.printer.print_line(dots);
    store.machine.cpu.bc = 0;
    return_hl(store, start.wrapping_add(dots.len() as u16))
}

fn tone(system: &mut System<impl Reentry>) -> Result<()> {
    beeper::tone(system, system.store.cpu().hl, system.store.cpu().de)?;
    (system.store.machine.cpu.bc, system.store.machine.cpu.de) =
        (system.store.cpu().hl & 0xFF00 | u16::from(colour::of_border(&system.store) | NO_MIC), 0);
    enable_interrupts(system)
}

fn beep(system: &mut System<impl Reentry>) -> Result<()> {
    let [pitch, seconds] = [(); 2].map(|()| system.store.pop());
    beeper::beep(system, seconds, pitch)?;
    enable_interrupts(system)
}

//! The ZX81's screen, keyboard, printer and tape.

use sinclair_language::layout::zx81::*;
use sinclair_language::rom::{Zx81Device, Zx81Screen};
use sinclair_machine::Cpu;

use super::{digits, return_a, return_flags, return_hl, stack};
use crate::eval::Evaluator;
use crate::firmware::zx81::codes::*;
use crate::firmware::zx81::display::{self, Position};
use crate::firmware::zx81::{self, keys, list, print, printer, tape};
use crate::firmware::{Reentry, System, spellings};
use crate::stop::Result;
use crate::store::{Span, Store, Value};

pub(super) fn call_screen(basic: &mut Evaluator, routine: Zx81Screen) -> Result<()> {
    let cpu = basic.store.machine.cpu.clone();
    match routine {
        Zx81Screen::PrintA | Zx81Screen::OutCh | Zx81Screen::PrintCh | Zx81Screen::PrintSp => print_a(basic),
        Zx81Screen::OutCode => print::code(basic, cpu.a().wrapping_add(DIGIT_0)),
        Zx81Screen::EnterCh => display::write(&mut basic.store, cpu.a()),
        Zx81Screen::Tokens => print::expanded(basic, cpu.a()),
        Zx81Screen::TokenAdd => find_spelling(&mut basic.store),
        Zx81Screen::PrStr4 => print_string(basic),
        Zx81Screen::PrintStk => print_value(basic),
        Zx81Screen::PrintFp => {
            let top = basic.store.pop();
            print::number(basic, top)
        }
        Zx81Screen::OutNum => digits::of_bc(basic, print::code),
        Zx81Screen::OutDigit => digits::one_place(basic, print::code),
        Zx81Screen::OutNo => digits::at_hl(basic, print::code),
        Zx81Screen::Thousand => digits::of_hl(basic, print::code),
        Zx81Screen::PrintAt => print_at(basic),
        Zx81Screen::LocAddr => locate(&mut basic.store),
        Zx81Screen::TestVal => {
            basic.store.machine.cpu.set_b((display::ROWS - 1).wrapping_sub(cpu.a()));
            print_at(basic)
        }
        Zx81Screen::PrintEnd => print::code(basic, NEWLINE),
        Zx81Screen::Field => print::comma(basic).and_then(|()| return_address(&mut basic.store)),
        Zx81Screen::LprintCh => printer::write(&mut basic.store, cpu.a()),
        Zx81Screen::OutLine => list_line(basic),
        Zx81Screen::ClsLower => display::clear_lower(&mut basic.store).and_then(|()| return_address(&mut basic.store)),
        Zx81Screen::Cls => clear(&mut basic.store, display::ROWS),
        Zx81Screen::BLines => clear(&mut basic.store, cpu.b().clamp(1, display::ROWS)),
        Zx81Screen::Scroll => scroll(basic),
        Zx81Screen::PlotBc => plot(&mut basic.store),
        Zx81Screen::Plot => stack::signed_pair(&mut basic.store).and_then(|()| plot(&mut basic.store)),
        Zx81Screen::Keyboard => scan(&mut basic.store),
        Zx81Screen::Decode => decode(&mut basic.store),
        Zx81Screen::Break1 => test_break(&mut basic.store),
        Zx81Screen::Debounce => forget_key(&mut basic.store),
    }
}

pub(super) fn call_device(system: &mut System<impl Reentry>, routine: Zx81Device) -> Result<()> {
    let cpu = system.store.machine.cpu.clone();
    match routine {
        Zx81Device::Fast => choose_mode(system, false),
        Zx81Device::Slow => choose_mode(system, true),
        Zx81Device::SetFast => {
            zx81::set_slow(system, false);
            Ok(())
        }
        Zx81Device::SlowFast => {
            zx81::restore_mode(system);
            Ok(())
        }
        Zx81Device::Display => Ok(()),
        Zx81Device::DisplayEnd => {
            let machine = &mut system.store.machine;
            [machine.cpu.hl, machine.cpu.de] = [(); 2].map(|()| machine.pop());
            call_device(system, Zx81Device::DisplayEnd2)
        }
        Zx81Device::DisplayEnd2 => {
            let machine = &mut system.store.machine;
            [machine.cpu.bc, machine.cpu.af] = [(); 2].map(|()| machine.pop());
            Ok(())
        }
        Zx81Device::PauseBc => pause(system),
        Zx81Device::Pause => stack::pop_whole(&mut system.store).and_then(|_| pause(system)),
        Zx81Device::Copy => printer::copy(&mut system.store).map(|()| system.store.machine.cpu.set_b(0)),
        Zx81Device::CopyD => printer::print_rows(&mut system.store, cpu.hl, cpu.d().into()),
        Zx81Device::CopyBuff => printer::flush(&mut system.store),
        Zx81Device::ClearPrb => {
            printer::clear_buffer(&mut system.store);
            Ok(())
        }
        Zx81Device::Load => tape::load_next(system, ""),
        Zx81Device::Save => {
            let before_last = system.store.bytes_from(cpu.de).iter().take_while(|&&code| code < INVERSE).count();
            tape::save(system, Span { address: cpu.de, length: (before_last as u16).saturating_add(1) })
        }
    }
}

const UNPLOT_SYNTAX: u8 = 0x9E;

fn print_a(system: &mut System<impl Reentry>) -> Result<()> {
    print::code(system, system.store.cpu().a())
}

fn find_spelling(store: &mut Store) -> Result<()> {
    // From ** up to the functions that have no operand.
    const SPACED: std::ops::Range<u8> = 24..64;
    let code = store.cpu().a();
    let place = if code < 0x80 { code } else { code & 0x3F };
    let address = spellings::address(store.model(), place);
    store.machine.cpu.bc = address;
    return_flags(store, SPACED.contains(&place) && store.byte(address) >= DIGIT_0, false)
}

fn print_string(system: &mut System<impl Reentry>) -> Result<()> {
    let Cpu { bc, de, .. } = *system.store.cpu();
    let codes: Vec<u8> = (0..bc).map(|offset| system.store.machine.peek(de.wrapping_add(offset))).collect();
    print::string(system, &codes)?;
    (system.store.machine.cpu.bc, system.store.machine.cpu.de) = (u16::MAX, de.wrapping_add(bc));
    Ok(())
}

fn print_value(system: &mut System<impl Reentry>) -> Result<()> {
    let top = system.store.pop();
    let is_number = system.store.get(NUMERIC_RESULT);
    print::value(system, if is_number { Value::Number(top) } else { Value::String(Span::unstacked(top)) })
}

fn list_line(system: &mut System<impl Reentry>) -> Result<()> {
    let at = system.store.cpu().hl;
    // At the end of the program the ROM returns to its caller's caller.
    let Some(number) = system.store.line_number_at(at) else {
        system.store.machine.cpu.bc = system.store.machine.pop();
        return Ok(());
    };
    let after = list::line(system, at, number)?;
    return_hl(&mut system.store, after)
}

fn print_at(system: &mut System<impl Reentry>) -> Result<()> {
    print::move_to(system, display::position_at(&system.store, system.store.cpu().b(), system.store.cpu().c())?)?;
    return_address(&mut system.store)
}

fn locate(store: &mut Store) -> Result<()> {
    display::locate(store, Position { row: store.cpu().b(), column: store.cpu().c() })?;
    return_address(store)
}

/// Puts the print position's address in HL. The search for it counts BC down to 0, which is what `USR 2602` gives.
fn return_address(store: &mut Store) -> Result<()> {
    store.machine.cpu.bc = 0;
    return_hl(store, store.get(DF_CC))
}

fn clear(store: &mut Store, rows: u8) -> Result<()> {
    display::clear(store, rows)?;
    return_address(store)
}

fn scroll(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.machine.cpu.bc = 0;
    display::scroll(system)
}

fn plot(store: &mut Store) -> Result<()> {
    let is_ink = (store.get(T_ADDR.low()).wrapping_sub(UNPLOT_SYNTAX) as i8) < 0;
    display::plot(store, store.cpu().c(), store.cpu().b(), is_ink)?;
    // The position of the cell, from before it was written.
    store.machine.cpu.bc = store.get(S_POSN).wrapping_add(1);
    Ok(())
}

fn scan(store: &mut Store) -> Result<()> {
    store.machine.cpu.bc = 0xFEFE;
    return_hl(store, keys::scan(store.machine.keyboard.down()))?;
    return_a(store, store.get(MARGIN))
}

fn decode(store: &mut Store) -> Result<()> {
    let Some(address) = keys::decode(store.cpu().bc) else { return return_flags(store, false, false) };
    let key = address - (keys::KEY_TABLE - 1);
    (store.machine.cpu.de, store.machine.cpu.hl) = (key, address);
    return_a(store, key as u8)?;
    return_flags(store, true, false)
}

fn test_break(store: &mut Store) -> Result<()> {
    forget_key(store)?;
    store.machine.cpu.set_flag(Cpu::CARRY, !store.is_break_down());
    Ok(())
}

fn forget_key(store: &mut Store) -> Result<()> {
    store.set(KEY_READY, false);
    store.set(DEBOUNCE, 0xFF);
    return_a(store, 0xFF)
}

fn pause(system: &mut System<impl Reentry>) -> Result<()> {
    let frames = std::mem::take(&mut system.store.machine.cpu.bc);
    zx81::pause(system, frames)
}

fn choose_mode(system: &mut System<impl Reentry>, slow: bool) -> Result<()> {
    if slow && !system.store.get(SLOW_NOW) {
        // The ROM counts down in B while it starts the picture.
        system.store.machine.cpu.set_b(0);
    }
    system.store.set(SLOW_WANTED, slow);
    zx81::restore_mode(system);
    Ok(())
}

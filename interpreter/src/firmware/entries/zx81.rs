//! The ZX81's screen, keyboard, printer and tape.

use sinclair_machine::Cpu;

use super::{NONE, Section, answer, cpu, digits, entry, give_a, give_hl, stack};
use crate::firmware::spellings;
use crate::firmware::zx81::display::{self, Position};
use crate::firmware::zx81::system::*;
use crate::firmware::zx81::{self, keys, print, printer, tape};
use crate::runtime::{Core, Result, Span, Value};

const fn at(address: u16) -> [u16; 3] {
    [address, NONE, NONE]
}

#[rustfmt::skip]
pub(super) const SCREEN: Section = Section { title: "The ZX81's screen", replaces_image: false, entries: &[
    entry(at(0x0010), "PRINT-A", 0, "`RST 16`. Prints the character or newline in A. BC, DE and HL are kept.", print_a),
    entry(at(0x07EE), "OUT-CH", 0, "The same.", print_a),
    entry(at(0x07F1), "PRINT-CH", 0, "The same.", print_a),
    entry(at(0x07F5), "PRINT-SP", 0, "The same.", print_a),
    entry(at(0x07EB), "OUT-CODE", 10, "Prints A as a digit, or above 9 as a letter.",
        |core| print::code(core, cpu(core).a().wrapping_add(DIGIT_0))),
    entry(at(0x0808), "ENTER-CH", 0, "Puts A on the screen, even within an LPRINT.", |core| display::write(core, cpu(core).a())),
    entry(at(0x094B), "TOKENS", 0, "Spells the keyword in A.", |core| print::expanded(core, cpu(core).a())),
    entry(at(0x0975), "TOKEN-ADD", 2500, "BC = the address of the spelling of the keyword in A. Carry if a space goes before it.",
        find_spelling),
    entry(at(0x0B6B), "PR-STR-4", 0, "Prints the BC characters at DE, spelling keywords. DE is after them.", print_string),
    entry(at(0x0B55), "PRINT-STK", 200, "Unstacks and prints the value that SCANNING left.", print_value),
    entry(at(0x15DB), "PRINT-FP", 0, "Unstacks and prints a number.", |core| { let top = core.pop(); print::number(core, top) }),
    entry(at(0x0A98), "OUT-NUM", 900, "Prints BC, up to 9999. DE and HL are kept.", |core| digits::of_bc(core, print::code)),
    entry(at(0x07E1), "OUT-DIGIT", 250, "Prints HL divided by minus BC, and leaves the rest in HL. For 0 it prints E, unless that is 255.",
        |core| digits::one_place(core, print::code)),
    entry(at(0x0AA5), "OUT-NO", 900, "Prints the line number at HL, in four places.", |core| digits::at_hl(core, print::code)),
    entry(at(0x0AAD), "THOUSAND", 850, "Prints HL, with E for each leading zero unless that is 255. Then it pops HL and DE.",
        |core| digits::of_hl(core, print::code)),
    entry(at(0x08F5), "PRINT-AT", 100, "Moves the print position to row B and column C.", print_at),
    entry(at(0x0918), "LOC-ADDR", 0, "The same, with B and C as S_POSN counts them.", locate),
    entry(at(0x0A2A), "CLS", 0, "CLS.", |core| clear(core, display::ROWS)),
    entry(at(0x0A2C), "B-LINES", 0, "Clears the bottom B rows.", |core| clear(core, cpu(core).b().clamp(1, display::ROWS))),
    entry(at(0x0C0E), "SCROLL", 0, "SCROLL.", scroll),
    entry(at(0x0BB2), "PLOT-BC", 400, "Plots x = C, y = B if the low byte of T_ADDR is from 30 to 157, and otherwise unplots.", plot),
    entry(at(0x0BAF), "PLOT", 2600, "The same, with x and y from the calculator stack.",
        |core| stack::signed_pair(core).and_then(|()| plot(core))),
    entry(at(0x02BB), "KEYBOARD", 760, "HL = the keys that are down, as LAST_K has them.", scan),
    entry(at(0x07BD), "DECODE", 300, "For such a value in BC: carry if it is one key, and HL = the address of its code.", decode),
    entry(at(0x0F46), "BREAK-1", 75, "No carry if BREAK is down.", test_break),
    entry(at(0x0F4B), "DEBOUNCE", 55, "Forgets that a key was pressed.", forget_key),
]};

#[rustfmt::skip]
pub(super) const DEVICES: Section = Section { title: "The ZX81's modes, printer and tape", replaces_image: true, entries: &[
    entry(at(0x0F23), "FAST", 150, "FAST.", |core| choose_mode(core, false)),
    entry(at(0x0F2B), "SLOW", 400, "SLOW.", |core| choose_mode(core, true)),
    entry(at(0x02E7), "SET-FAST", 100, "Stops the picture, but remembers the mode.", |core| { zx81::set_slow(core, false); Ok(()) }),
    entry(at(0x0207), "SLOW/FAST", 350, "Goes back to that mode.", |core| { zx81::restore_mode(core); Ok(()) }),
    entry(at(0x0F35), "PAUSE-BC", 300, "PAUSE BC.", pause),
    entry(at(0x0F32), "PAUSE", 1300, "The same, with the number from the calculator stack.",
        |core| stack::pop_whole(core).and_then(|_| pause(core))),
    entry(at(0x0869), "COPY", 0, "COPY.", |core| printer::copy(core).map(|()| core.machine.cpu.set_b(0))),
    entry(at(0x0876), "COPY-D", 0, "Copies the D rows at HL to the printer.",
        |core| printer::print_rows(core, cpu(core).hl, cpu(core).d().into())),
    entry(at(0x0871), "COPY-BUFF", 0, "Prints the printer's buffer.", printer::flush),
    entry(at(0x08E2), "CLEAR-PRB", 1000, "Empties the printer's buffer.", |core| { printer::clear_buffer(core); Ok(()) }),
    entry(at(0x0343), "LOAD", 0, "Loads the next program on the tape.", |core| tape::load_next(core, "")),
]};

/// Where the ROM keeps its place in the syntax tables, which is all that tells PLOT from UNPLOT.
pub(super) const T_ADDR: u16 = 16432;
const UNPLOT_SYNTAX: u8 = 0x9E;
const IS_NUMBER: u8 = 0x40;

fn print_a(core: &mut Core) -> Result<()> {
    print::code(core, cpu(core).a())
}

fn find_spelling(core: &mut Core) -> Result<()> {
    // From ** up to the functions that have no operand.
    const SPACED: std::ops::Range<u8> = 24..64;
    let code = cpu(core).a();
    let place = if code < 0x80 { code } else { code & 0x3F };
    let address = spellings::address(core.model(), place);
    core.machine.cpu.bc = address;
    answer(core, SPACED.contains(&place) && core.peek(address) >= DIGIT_0, false)
}

fn print_string(core: &mut Core) -> Result<()> {
    let Cpu { bc, de, .. } = *cpu(core);
    let codes: Vec<u8> = (0..bc).map(|offset| core.machine.peek(de.wrapping_add(offset))).collect();
    print::string(core, &codes)?;
    (core.machine.cpu.bc, core.machine.cpu.de) = (u16::MAX, de.wrapping_add(bc));
    Ok(())
}

fn print_value(core: &mut Core) -> Result<()> {
    let top = core.pop();
    let is_number = core.peek(FLAGS) & IS_NUMBER != 0;
    print::value(core, if is_number { Value::Number(top) } else { Value::String(Span::unstacked(top)) })
}

fn print_at(core: &mut Core) -> Result<()> {
    print::move_to(core, display::position_at(core, cpu(core).b(), cpu(core).c())?)?;
    give_address(core)
}

fn locate(core: &mut Core) -> Result<()> {
    display::locate(core, Position { row: cpu(core).b(), column: cpu(core).c() })?;
    give_address(core)
}

/// HL = the print position's address. The search for it counts BC down to 0, which is what `USR 2602` gives.
fn give_address(core: &mut Core) -> Result<()> {
    core.machine.cpu.bc = 0;
    give_hl(core, core.word(DF_CC))
}

fn clear(core: &mut Core, rows: u8) -> Result<()> {
    display::clear(core, rows)?;
    give_address(core)
}

fn scroll(core: &mut Core) -> Result<()> {
    core.machine.cpu.bc = 0;
    display::scroll(core)
}

fn plot(core: &mut Core) -> Result<()> {
    let is_ink = (core.peek(T_ADDR).wrapping_sub(UNPLOT_SYNTAX) as i8) < 0;
    display::plot(core, cpu(core).c(), cpu(core).b(), is_ink)?;
    // The position of the cell, from before it was written.
    core.machine.cpu.bc = core.word(S_POSN).wrapping_add(1);
    Ok(())
}

fn scan(core: &mut Core) -> Result<()> {
    core.machine.cpu.bc = 0xFEFE;
    give_hl(core, keys::scan(core.machine.keyboard.down()))?;
    give_a(core, core.peek(MARGIN))
}

fn decode(core: &mut Core) -> Result<()> {
    let Some(address) = keys::decode(cpu(core).bc) else { return answer(core, false, false) };
    let key = address - (keys::KEY_TABLE - 1);
    (core.machine.cpu.de, core.machine.cpu.hl) = (key, address);
    give_a(core, key as u8)?;
    answer(core, true, false)
}

fn test_break(core: &mut Core) -> Result<()> {
    forget_key(core)?;
    core.machine.cpu.set_flag(Cpu::CARRY, !core.is_break_down());
    Ok(())
}

fn forget_key(core: &mut Core) -> Result<()> {
    KEY_READY.set(core, false);
    core.set(DEBOUNCE, 0xFF);
    give_a(core, 0xFF)
}

fn pause(core: &mut Core) -> Result<()> {
    let frames = std::mem::take(&mut core.machine.cpu.bc);
    zx81::pause(core, frames)
}

fn choose_mode(core: &mut Core, slow: bool) -> Result<()> {
    if slow && !SLOW_NOW.is_set(core) {
        // The ROM counts down in B while it starts the picture.
        core.machine.cpu.set_b(0);
    }
    SLOW_WANTED.set(core, slow);
    zx81::restore_mode(core);
    Ok(())
}

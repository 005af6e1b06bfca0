//! The Spectrum's and TS2068's channels, printing and clearing.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::Cpu;

use super::{NONE, Routine, Section, answer, cpu, digits, entry, give_a, give_hl, stack};
use crate::firmware::spectrum::display::{self, LEFT_COLUMN, Position, TOP_LINE};
use crate::firmware::spectrum::system::*;
use crate::firmware::spectrum::{channels, codes, colour, editor, items, list, print};
use crate::runtime::{Core, Result, Value};

/// On the Spectrum and on the TS2068.
pub(super) const fn at(zx48: u16, ts2068: u16) -> [u16; 3] {
    [NONE, zx48, ts2068]
}

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "The Spectrum's printing", replaces_image: false, entries: &[
    entry(at(0x1601, 0x1230), "CHAN-OPEN", 0, "Makes stream A the current one: 2 is the screen, 3 the printer.",
        open_stream),
    entry(at(0x1615, 0x1248), "CHAN-FLAG", 350, "Makes the channel at HL the current one.",
        |core| { channels::select_channel(core, cpu(core).hl); Ok(()) }),
    entry(at(0x1634, 0x129A), "CHAN-K", 300, "Sets the flags for printing in the lower screen.", |core| flag_channel(core, b'K')),
    entry(at(0x1642, 0x12A8), "CHAN-S", 250, "The same for the upper screen.", |core| flag_channel(core, b'S')),
    entry(at(0x164D, 0x12B3), "CHAN-P", 35, "The same for the printer.", |core| flag_channel(core, b'P')),
    entry(at(0x0010, 0x0010), "PRINT-A", 0, "`RST 16`. Sends A to the current channel. BC, DE and HL are kept.", put_a),
    entry(at(0x15F2, 0x11ED), "PRINT-A-2", 0, "The same.", put_a),
    entry(at(0x0C3B, 0x0776), "PO-SAVE", 50, "The same, but BC is the print position.", |core| placed(core, put_a)),
    entry(at(0x15EF, 0x11EA), "OUT-CODE", 10, "Sends A as a digit.", |core| channels::put(core, cpu(core).a().wrapping_add(b'0'))),
    entry(at(0x1FF5, 0x2194), "PRINT-CR", 60, "Sends ENTER.", |core| channels::put(core, codes::ENTER)),
    entry(at(0x203C, 0x21DB), "PR-STRING", 0, "Sends the BC bytes at DE. DE is after them.", put_string),
    entry(at(0x0C0A, 0x073F), "PO-MSG", 150, "Sends message A from the table at DE. Each ends with bit 7 set, and so does a byte before them.",
        |core| placed(core, put_message)),
    entry(at(0x0C10, 0x0745), "PO-TOKENS", 0, "Spells the keyword whose code is A + 165.",
        |core| placed(core, |core| print::keyword(core, cpu(core).a().wrapping_add(codes::FIRST_TOKEN)))),
    entry(at(0x2DE3, 0x31A1), "PRINT-FP", 0, "Unstacks and sends a number.", put_number),
    entry(at(0x1A1B, 0x1788), "OUT-NUM-1", 900, "Sends BC, up to 9999. DE and HL are kept.", |core| digits::of_bc(core, channels::put)),
    entry(at(0x1A28, 0x1795), "OUT-NUM-2", 900, "Sends the line number at HL, in four places.", |core| digits::at_hl(core, channels::put)),
    entry(at(0x1A30, 0x179D), "OUT-NUM-3", 850, "Sends HL, with E for each leading zero unless that is 255. Then it pops HL and DE.",
        |core| digits::of_hl(core, channels::put)),
    entry(at(0x192A, 0x1676), "OUT-SP-NO", 250, "Sends HL divided by minus BC, and leaves the rest in HL. For 0 it sends E, unless that is 255.",
        |core| digits::one_place(core, channels::put)),
    entry(at(0x1855, 0x15A1), "OUT-LINE", 1200, "Lists the line at HL, without its ENTER. HL is after it.", list_line),
    entry(at(0x1795, 0x14E1), "AUTO-LIST", 0, "Makes the editor's automatic listing.", list::automatic),
    entry(at(0x09F4, 0x0500), "PRINT-OUT", 0, "The output routine of channels K, S and P, for the byte in A.",
        |core| placed(core, |core| print::print(core, cpu(core).a()))),
    entry(at(0x0A6D, 0x0584), "PO-TV-2", 70, "The same, for the first of a control code's two operands.",
        |core| print::take_first_operand(core, cpu(core).a())),
    entry(at(0x0A87, 0x059E), "PO-CONT", 150, "The same, for its last operand.", |core| print::take_last_operand(core, cpu(core).a())),
    entry(at(0x0A80, 0x0597), "PO-CHANGE", 50, "Makes DE the current channel's output routine.", change_output),
    entry(at(0x0A7D, 0x0594), "PO-TV-1", 60, "The same, and keeps the control code in A in TVDATA.",
        |core| { TVDATA.low().set(core, cpu(core).a()); change_output(core) }),
    entry(at(0x0A70, 0x0587), "PO-TV-3", 70, "The same, and keeps the operand in A in TVDATA.",
        |core| { TVDATA.high().set(core, cpu(core).a()); change_output(core) }),
    entry(at(0x0AD9, 0x05F0), "PO-ABLE", 0, "Prints the character in A at the print position.", print_character),
    entry(at(0x0B7F, 0x06B4), "PR-ALL", 0, "Draws the 8 bytes at DE at position BC and address HL, and moves those on.", draw_shape),
    entry(at(0x0B38, 0x066D), "PO-GR-1", 400, "Puts the shape of block graphic B at MEMBOT.", block_graphic),
    entry(at(0x0C55, 0x0790), "PO-SCR", 400, "CL-SET, after any scrolling that line B needs.",
        |core| display::enter_line(core, cpu(core).b(), cpu(core).c()).and_then(|at| give_position(core, at))),
    entry(at(0x0A4F, 0x0566), "PO-ENTER", 0, "Moves the print position to the next line.", |core| print::print(core, codes::ENTER)),
    entry(at(0x0A9B, 0x05B2), "PO-AT", 450, "Moves the print position to row B and column C.",
        |core| placed(core, |core| print::move_at(core, cpu(core).b(), cpu(core).c()))),
    entry(at(0x0F81, 0x0AE7), "ADD-CHAR", 100, "The output routine of channel R.", |core| editor::insert(core, &[cpu(core).a()])),
    entry(at(0x15C4, 0x11BF), "REPORT-J", 190, "Gives report J.", |_| Err(Report::InvalidDevice.into())),
    entry(at(0x0B03, 0x061A), "PO-FETCH", 95, "BC = the print position, as S_POSN counts it; HL = its address.",
        |core| give_position(core, display::position(core))),
    entry(at(0x0ADC, 0x05F3), "PO-STORE", 100, "Makes those the print position.", store_position),
    entry(at(0x0DD9, 0x0914), "CL-SET", 330, "Moves the print position to line B, from 24 down, and column C, from 33 down.", move_to),
    entry(at(0x0E9B, 0x09D6), "CL-ADDR", 70, "HL = the address of line B.", |core| give_hl(core, display::line_address(cpu(core).b()))),
    entry(at(0x0E9E, 0x09D9), "CL-ADDR+3", 60, "HL = the address of row A, counted from the top.",
        |core| give_hl(core, display::line_address(TOP_LINE.wrapping_sub(cpu(core).a())))),
    entry(at(0x0D6B, 0x08A6), "CLS", 0, "CLS. It leaves the lower screen as the current channel.", |core| clear(core, display::clear)),
    entry(at(0x0DAF, 0x08EA), "CL-ALL", 0, "Clears all 24 lines.", |core| clear(core, display::clear_all)),
    entry(at(0x0D6E, 0x08A9), "CLS-LOWER", 0, "Clears the lower screen.", |core| clear(core, display::clear_lower_screen)),
    entry(at(0x0E44, 0x097F), "CL-LINE", 0, "Clears the bottom B lines. B is kept.", clear_lines),
    entry(at(0x0DFE, 0x0939), "CL-SC-ALL", 0, "Scrolls the whole screen: `USR 3582`.", |core| scroll(core, TOP_LINE - 1)),
    entry(at(0x0DFF, 0x093A), "CL-SC-ALL+1", 0, "CL-SCROLL. `USR 3583` scrolls the bottom half.", |core| scroll(core, cpu(core).b())),
    entry(at(0x0E00, 0x093B), "CL-SCROLL", 0, "Scrolls the bottom B lines up by one.", |core| scroll(core, cpu(core).b())),
    entry(at(0x0CD2, 0x080D), "PO-SCR-3", 1500, "Scrolls as PRINT does, keeping the lower screen's colours.", scroll_upper_screen),
    entry(at(0x0CD0, 0x080B), "PO-SCR-3", 1500, "The same: `USR 3280`.", scroll_upper_screen),
    entry(at(0x0C76, NONE), "PO-SCR-3", 1500, "The same: `USR 3190`.", scroll_upper_screen),
    entry(at(0x0D4D, 0x0888), "TEMPS", 0, "Starts the temporary colours from the permanent ones.",
        |core| { colour::start_temporary(core); Ok(()) }),
    entry(at(0x1CAD, 0x1C18), "CO-PERM", 100, "Makes the temporary colours permanent.", |core| { colour::make_permanent(core); Ok(()) }),
    entry(at(0x2211, 0x23BB), "CO-TEMP-5", 300, "Obeys the colour control code in A, with the value in D.",
        |core| colour::change(core, cpu(core).a(), cpu(core).d())),
    entry(at(0x2207, 0x23B1), "CO-TEMP-4+11", 1200, "Sends the colour control code in A, and a value from the calculator stack.", put_colour),
    entry(at(0x0BDB, 0x0710), "PO-ATTR", 160, "Gives the temporary colours to the cell of the pixels at HL.", paint),
    entry(at(0x15E6, 0x11E1), "INPUT-AD", 150, "Carry, with the byte in A, if the current channel has one.",
        |core| channels::get(core).and_then(|code| give_input(core, code))),
]};

const END_OF_MESSAGE: u8 = 0x80;
/// Fetching a string's next byte.
const BYTE_TIME: u32 = 55;

pub(super) fn give_input(core: &mut Core, code: Option<u8>) -> Result<()> {
    give_a(core, code.unwrap_or(cpu(core).a()))?;
    answer(core, code.is_some(), code.is_none())
}

fn open_stream(core: &mut Core) -> Result<()> {
    channels::select(core, cpu(core).a() as i8)?;
    let letter = channels::letter(core, CURCHL.get(core));
    core.machine.cpu.set_c(letter);
    Ok(())
}

fn flag_channel(core: &mut Core, letter: u8) -> Result<()> {
    channels::set_flags(core, letter);
    Ok(())
}

/// For the routines that leave the print position in BC, where USR takes its result from.
fn placed(core: &mut Core, routine: Routine) -> Result<()> {
    routine(core)?;
    let Position { line, column, .. } = display::position(core);
    core.machine.cpu.bc = u16::from_be_bytes([line, column]);
    Ok(())
}

fn put_colour(core: &mut Core) -> Result<()> {
    let (control, value) = (cpu(core).a(), stack::pop_byte(core)?);
    channels::put_all(core, &[control, value])
}

fn draw_shape(core: &mut Core) -> Result<()> {
    let after = print::draw(core, given_position(core), cpu(core).de)?;
    give_position(core, after)
}

fn put_a(core: &mut Core) -> Result<()> {
    channels::put(core, cpu(core).a())
}

fn put_string(core: &mut Core) -> Result<()> {
    let Cpu { bc, de, .. } = *cpu(core);
    for offset in 0..bc {
        core.spend(BYTE_TIME);
        let code = core.machine.peek(de.wrapping_add(offset));
        channels::put(core, code)?;
    }
    (core.machine.cpu.bc, core.machine.cpu.de) = (u16::MAX, de.wrapping_add(bc));
    give_a(core, 0)
}

fn put_message(core: &mut Core) -> Result<()> {
    let number = cpu(core).a();
    let mut messages = core.bytes_from(cpu(core).de).split_inclusive(|code| code & END_OF_MESSAGE != 0);
    let message = messages.nth(usize::from(number) + 1).unwrap_or_default();
    // Keywords are found the same way, so a word that comes as late as they do gets their space before it.
    let is_spaced = number >= codes::OR - codes::FIRST_TOKEN && message.first() >= Some(&b'A');
    let space = (is_spaced && !NO_LEADING_SPACE.get(core)).then_some(b' ');
    let text: Vec<u8> = space.into_iter().chain(message.iter().map(|code| code & !END_OF_MESSAGE)).collect();
    channels::put_all(core, &text)
}

fn put_number(core: &mut Core) -> Result<()> {
    let number = core.pop();
    items::print_number(core, number)?;
    core.machine.cpu.bc = 0;
    if core.arithmetic.print_leaves_zero(number) { core.push(Value::Number(Number::ZERO)) } else { Ok(()) }
}

fn list_line(core: &mut Core) -> Result<()> {
    let at = cpu(core).hl;
    // At the end of the program the ROM returns to its caller's caller.
    let Some(number) = core.line_number_at(at) else { return give_hl(core, at).map(|()| core.machine.ret()) };
    let after = list::show_line(core, at, number)?;
    give_hl(core, after)
}

fn change_output(core: &mut Core) -> Result<()> {
    channels::set_output(core, cpu(core).de);
    give_hl(core, CURCHL.get(core).wrapping_add(1))
}

fn print_character(core: &mut Core) -> Result<()> {
    let code = cpu(core).a();
    if code < codes::FIRST_TOKEN { print::character(core, code) } else { print::keyword(core, code) }?;
    give_position(core, display::position(core))
}

fn block_graphic(core: &mut Core) -> Result<()> {
    let shape = print::block_graphic(cpu(core).b());
    core.machine.memory.set_array(MEMBOT, shape);
    give_hl(core, MEMBOT + shape.len() as u16)
}

fn given_position(core: &Core) -> Position {
    Position { line: cpu(core).b(), column: cpu(core).c(), address: cpu(core).hl }
}

fn give_position(core: &mut Core, at: Position) -> Result<()> {
    core.machine.cpu.bc = u16::from_be_bytes([at.line, at.column]);
    give_hl(core, at.address)
}

fn store_position(core: &mut Core) -> Result<()> {
    display::store_position(core, given_position(core));
    Ok(())
}

fn move_to(core: &mut Core) -> Result<()> {
    let at = display::move_to(core, cpu(core).b(), cpu(core).c());
    give_position(core, at)
}

fn clear(core: &mut Core, how: fn(&mut Core) -> Result<()>) -> Result<()> {
    how(core)?;
    give_position(core, display::position(core))
}

fn clear_lines(core: &mut Core) -> Result<()> {
    display::clear_lines(core, cpu(core).b());
    core.machine.cpu.set_c(LEFT_COLUMN);
    Ok(())
}

fn scroll(core: &mut Core, lines: u8) -> Result<()> {
    display::scroll(core, lines);
    core.machine.cpu.bc = u16::from_be_bytes([1, LEFT_COLUMN]);
    Ok(())
}

fn scroll_upper_screen(core: &mut Core) -> Result<()> {
    core.machine.cpu.bc = u16::from_be_bytes([display::scroll_upper_screen(core), LEFT_COLUMN]);
    Ok(())
}

fn paint(core: &mut Core) -> Result<()> {
    let pixels = cpu(core).hl;
    colour::paint(core, pixels);
    give_hl(core, colour::attribute_address(pixels))
}

//! The Spectrum's and TS2068's channels, printing and clearing.

use sinclair_language::charset::{FIRST_BLOCK, FIRST_UDG};
use sinclair_language::layout::Word;
use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::rom::Printing;
use sinclair_machine::Cpu;

use super::{digits, return_a, return_flags, return_hl, stack};
use crate::eval::Evaluator;
use crate::firmware::spectrum::display::{self, LEFT_COLUMN, PIXEL_LINE, Position, TOP_LINE, WIDTH};
use crate::firmware::spectrum::{channels, codes, colour, editor, items, list, print};
use crate::firmware::{Reentry, System};
use crate::stop::Result;
use crate::store::{Span, Store, Value};

pub(super) fn call(basic: &mut Evaluator, routine: Printing) -> Result<()> {
    let cpu = basic.store.machine.cpu.clone();
    match routine {
        Printing::ChanOpen => open_stream(&mut basic.store),
        Printing::ChanFlag => {
            channels::select_channel(&mut basic.store, cpu.hl);
            Ok(())
        }
        Printing::ChanK => flag_channel(&mut basic.store, b'K'),
        Printing::ChanS => flag_channel(&mut basic.store, b'S'),
        Printing::ChanP => flag_channel(&mut basic.store, b'P'),
        Printing::PrintA | Printing::PrintA2 | Printing::OutChar => put_a(basic),
        Printing::PoSave => placed(basic, put_a),
        Printing::OutCode => channels::put(basic, cpu.a().wrapping_add(b'0')),
        Printing::PrintCr => channels::put(basic, codes::ENTER),
        Printing::PrAt => stack::signed_pair(&mut basic.store)
            .and_then(|()| channels::put_all(basic, &[codes::AT, basic.store.cpu().c(), basic.store.cpu().b()])),
        Printing::PrString => put_string(basic),
        Printing::PoMsg => placed(basic, put_message),
        Printing::PoTokens => placed(basic, |basic| print::keyword(basic, cpu.a().wrapping_add(codes::FIRST_TOKEN))),
        Printing::PoSearch => {
            basic.store.machine.cpu.de = message(&basic.store).address;
            Ok(())
        }
        Printing::PrintFp => put_number(basic),
        Printing::OutNum1 => digits::of_bc(basic, channels::put),
        Printing::OutNum2 => digits::at_hl(basic, channels::put),
        Printing::OutNum3 => digits::of_hl(basic, channels::put),
        Printing::OutSpNo => digits::one_place(basic, channels::put),
        Printing::OutLine => list_line(basic),
        Printing::AutoList => list::automatic(basic),
        Printing::PrintOut => placed(basic, |basic| print::print(basic, cpu.a())),
        Printing::PrintOutPlus3 => store_position(&mut basic.store).and_then(|()| call(basic, Printing::PrintOut)),
        Printing::PoTv2 => print::take_first_operand(&mut basic.store, cpu.a()),
        Printing::PoCont => print::take_last_operand(basic, cpu.a()),
        Printing::PoChange => change_output(&mut basic.store),
        Printing::PoTv1 => {
            basic.store.set(TVDATA.low(), cpu.a());
            change_output(&mut basic.store)
        }
        Printing::PoTv3 => {
            basic.store.set(TVDATA.high(), cpu.a());
            change_output(&mut basic.store)
        }
        Printing::PoAble => print_character(basic),
        Printing::PoAny | Printing::PoTAndUdg if cpu.a() >= FIRST_BLOCK => draw_graphic(basic),
        Printing::PoAny | Printing::PoTAndUdg | Printing::PoChar => draw_from(basic, CHARS, cpu.a()),
        Printing::OutFlash => list::flash(basic, cpu.a()),
        Printing::PrAll => draw_shape(basic),
        Printing::PrAllPlus26 => draw_anywhere(basic),
        Printing::PrAllPlus25 => {
            basic.store.machine.cpu.de = basic.store.machine.pop();
            draw_anywhere(basic)
        }
        Printing::PoGr1 => block_graphic(&mut basic.store),
        Printing::PoScr => {
            display::enter_line(basic, cpu.b(), cpu.c()).and_then(|at| return_position(&mut basic.store, at))
        }
        Printing::PoEnter => print::print(basic, codes::ENTER),
        Printing::PoBack => {
            store_position(&mut basic.store).and_then(|()| placed(basic, |basic| print::print(basic, codes::LEFT)))
        }
        Printing::PoRight => placed(basic, |basic| print::print(basic, codes::RIGHT)),
        Printing::PoComma => placed(basic, |basic| print::print(basic, codes::COMMA)),
        Printing::PoFill => {
            basic.store.set(TVDATA, u16::from_le_bytes([codes::TAB, cpu.a()]));
            placed(basic, |basic| print::take_last_operand(basic, 0))
        }
        Printing::PoAt => placed(basic, |basic| print::move_at(basic, cpu.b(), cpu.c())),
        Printing::AddChar => editor::insert(&mut basic.store, &[cpu.a()]),
        Printing::ReportJ => Err(Report::InvalidDevice.into()),
        Printing::PoFetch => return_stored_position(&mut basic.store),
        Printing::PoStore => store_position(&mut basic.store),
        Printing::ClSet => move_to(&mut basic.store),
        Printing::ClSetPlus16 => {
            let line = cpu.a().wrapping_add(basic.store.get(DF_SZ)).wrapping_sub(TOP_LINE);
            basic.store.machine.cpu.hl = display::line_address(line);
            call(basic, Printing::ClSet2)
        }
        Printing::ClSet2 => {
            basic.store.machine.cpu.hl = cpu.hl.wrapping_add(LEFT_COLUMN.wrapping_sub(cpu.c()).into());
            store_position(&mut basic.store)
        }
        Printing::ClAddr => return_hl(&mut basic.store, display::line_address(cpu.b())),
        Printing::ClAddrPlus3 => return_hl(&mut basic.store, display::line_address(TOP_LINE.wrapping_sub(cpu.a()))),
        Printing::Cls => clear(basic, display::clear),
        Printing::ClAll => clear(basic, display::clear_all),
        Printing::ClsLower => clear(basic, |basic| display::clear_lower_screen(&mut basic.store)),
        Printing::ClLine => clear_lines(&mut basic.store),
        Printing::ClScAll => scroll(&mut basic.store, TOP_LINE - 1),
        Printing::ClScroll => scroll(&mut basic.store, cpu.b()),
        Printing::PoScr3 => scroll_upper_screen(&mut basic.store),
        Printing::PoScr2 => display::ask_to_scroll(basic, cpu.b()).and_then(|()| scroll_upper_screen(&mut basic.store)),
        Printing::PoScrAsk => {
            basic.store.set(SCR_CT, 1);
            call(basic, Printing::PoScr2)
        }
        Printing::PoScr4 => display::grow_lower_screen(&mut basic.store, cpu.a()),
        Printing::ClChan => clear(basic, |basic| display::home_lower_screen(&mut basic.store)),
        Printing::ClAttr => attributes_after(&mut basic.store),
        Printing::Temps => {
            colour::start_temporary(&mut basic.store);
            Ok(())
        }
        Printing::CoPerm => {
            colour::make_permanent(&mut basic.store);
            Ok(())
        }
        Printing::CoTemp5 => colour::change(&mut basic.store, cpu.a(), cpu.d()),
        Printing::CoTemp4Plus11 => put_colour(basic),
        Printing::PoAttr => paint(&mut basic.store),
        Printing::PoAttrPlus9 => {
            colour::paint(&mut basic.store, display::line_address(TOP_LINE) | (cpu.hl & 0x0300) << 3 | cpu.hl & 0xFF);
            Ok(())
        }
        Printing::InputAd => channels::get(basic).and_then(|code| return_input(&mut basic.store, code)),
    }
}

const END_OF_MESSAGE: u8 = 0x80;
/// This is the time for fetching a string's next byte.
const BYTE_TIME: u32 = 55;

pub(super) fn return_input(store: &mut Store, code: Option<u8>) -> Result<()> {
    return_a(store, code.unwrap_or(store.cpu().a()))?;
    return_flags(store, code.is_some(), code.is_none())
}

fn open_stream(store: &mut Store) -> Result<()> {
    channels::select(store, store.cpu().a() as i8)?;
    let letter = channels::letter(store, store.get(CURCHL));
    store.machine.cpu.set_c(letter);
    Ok(())
}

fn flag_channel(store: &mut Store, letter: u8) -> Result<()> {
    channels::set_flags(store, letter);
    Ok(())
}

/// Runs a routine that leaves the print position in BC, where USR takes its result from.
fn placed(basic: &mut Evaluator, routine: impl FnOnce(&mut Evaluator) -> Result<()>) -> Result<()> {
    routine(basic)?;
    let Position { line, column, .. } = display::position(&basic.store);
    basic.store.machine.cpu.bc = u16::from_be_bytes([line, column]);
    Ok(())
}

fn put_colour(system: &mut System<impl Reentry>) -> Result<()> {
    let (control, value) = (system.store.cpu().a(), stack::pop_byte(&mut system.store)?);
    channels::put_all(system, &[control, value])
}

fn draw_shape(system: &mut System<impl Reentry>) -> Result<()> {
    let after = print::draw(system, given_position(&system.store), system.store.cpu().de)?;
    return_position(&mut system.store, after)
}

fn draw_anywhere(system: &mut System<impl Reentry>) -> Result<()> {
    const MID_LINE: u8 = 16;
    let column = system.store.cpu().c();
    system.store.machine.cpu.set_c(MID_LINE);
    draw_shape(system)?;
    system.store.machine.cpu.set_c(column.wrapping_sub(1));
    Ok(())
}

/// Draws shape number `index` of the font that `font` points at.
fn draw_from(system: &mut System<impl Reentry>, font: Word, index: u8) -> Result<()> {
    system.store.set(NO_LEADING_SPACE, system.store.cpu().a() == b' ');
    system.store.machine.cpu.de = system.store.get(font).wrapping_add(u16::from(index) * 8);
    draw_shape(system)
}

fn draw_graphic(system: &mut System<impl Reentry>) -> Result<()> {
    match system.store.cpu().a() {
        codes::FIRST_TOKEN.. => print_character(system),
        code @ FIRST_UDG.. => draw_from(system, UDG, code - FIRST_UDG),
        code => {
            system.store.machine.memory.set_array(MEMBOT.0, print::block_graphic(code));
            system.store.machine.cpu.de = MEMBOT.0;
            return_stored_position(&mut system.store).and_then(|()| draw_shape(system))
        }
    }
}

fn attributes_after(store: &mut Store) -> Result<()> {
    let cpu = &mut store.machine.cpu;
    cpu.de = colour::attribute_address(cpu.hl.wrapping_sub(PIXEL_LINE));
    cpu.bc = cpu.bc.swap_bytes().wrapping_mul(WIDTH);
    cpu.hl = cpu.bc;
    Ok(())
}

fn put_a(system: &mut System<impl Reentry>) -> Result<()> {
    channels::put(system, system.store.cpu().a())
}

fn put_string(system: &mut System<impl Reentry>) -> Result<()> {
    let Cpu { bc, de, .. } = *system.store.cpu();
    for offset in 0..bc {
        system.store.spend(BYTE_TIME);
        let code = system.store.machine.peek(de.wrapping_add(offset));
        channels::put(system, code)?;
    }
    (system.store.machine.cpu.bc, system.store.machine.cpu.de) = (u16::MAX, de.wrapping_add(bc));
    return_a(&mut system.store, 0)
}

/// Finds message A in the table at DE.
fn message(store: &Store) -> Span {
    let (table, number) = (store.cpu().de, usize::from(store.cpu().a()));
    let mut lengths = store.bytes_from(table).split_inclusive(|code| code & END_OF_MESSAGE != 0).map(<[u8]>::len);
    let passed: usize = lengths.by_ref().take(number + 1).sum();
    Span { address: table.wrapping_add(passed as u16), length: lengths.next().unwrap_or(0) as u16 }
}

fn put_message(system: &mut System<impl Reentry>) -> Result<()> {
    let (number, message) = (system.store.cpu().a(), system.store.text(message(&system.store)));
    // Keywords are found the same way, so a word that comes as late as they do gets their space before it.
    let is_spaced = number >= codes::OR - codes::FIRST_TOKEN && message.first() >= Some(&b'A');
    let space = (is_spaced && !system.store.get(NO_LEADING_SPACE)).then_some(b' ');
    let text: Vec<u8> = space.into_iter().chain(message.iter().map(|code| code & !END_OF_MESSAGE)).collect();
    channels::put_all(system, &text)
}

fn put_number(system: &mut System<impl Reentry>) -> Result<()> {
    let number = system.store.pop();
    items::print_number(system, number)?;
    system.store.machine.cpu.bc = 0;
    if system.store.arithmetic.print_leaves_zero(number) {
        system.store.push(Value::Number(Number::ZERO))
    } else {
        Ok(())
    }
}

fn list_line(system: &mut System<impl Reentry>) -> Result<()> {
    let at = system.store.cpu().hl;
    // At the end of the program the ROM returns to its caller's caller.
    let Some(number) = system.store.line_number_at(at) else {
        return return_hl(&mut system.store, at).map(|()| system.store.machine.ret());
    };
    let after = list::show_line(system, at, number)?;
    return_hl(&mut system.store, after)
}

fn change_output(store: &mut Store) -> Result<()> {
    channels::set_output(store, store.cpu().de);
    return_hl(store, store.get(CURCHL).wrapping_add(1))
}

fn print_character(system: &mut System<impl Reentry>) -> Result<()> {
    let code = system.store.cpu().a();
    if code < codes::FIRST_TOKEN { print::character(system, code) } else { print::keyword(system, code) }?;
    return_stored_position(&mut system.store)
}

fn block_graphic(store: &mut Store) -> Result<()> {
    let shape = print::block_graphic(store.cpu().b());
    store.machine.memory.set_array(MEMBOT.0, shape);
    return_hl(store, MEMBOT.0 + shape.len() as u16)
}

fn given_position(store: &Store) -> Position {
    Position { line: store.cpu().b(), column: store.cpu().c(), address: store.cpu().hl }
}

fn return_position(store: &mut Store, at: Position) -> Result<()> {
    store.machine.cpu.bc = u16::from_be_bytes([at.line, at.column]);
    return_hl(store, at.address)
}

fn return_stored_position(store: &mut Store) -> Result<()> {
    return_position(store, display::position(store))
}

fn store_position(store: &mut Store) -> Result<()> {
    display::store_position(store, given_position(store));
    Ok(())
}

fn move_to(store: &mut Store) -> Result<()> {
    let at = display::move_to(store, store.cpu().b(), store.cpu().c());
    return_position(store, at)
}

fn clear(basic: &mut Evaluator, how: fn(&mut Evaluator) -> Result<()>) -> Result<()> {
    how(basic)?;
    return_stored_position(&mut basic.store)
}

fn clear_lines(store: &mut Store) -> Result<()> {
    display::clear_lines(store, store.cpu().b());
    store.machine.cpu.set_c(LEFT_COLUMN);
    Ok(())
}

fn scroll(store: &mut Store, lines: u8) -> Result<()> {
    display::scroll(store, lines);
    store.machine.cpu.bc = u16::from_be_bytes([1, LEFT_COLUMN]);
    Ok(())
}

fn scroll_upper_screen(store: &mut Store) -> Result<()> {
    store.machine.cpu.bc = u16::from_be_bytes([display::scroll_upper_screen(store), LEFT_COLUMN]);
    Ok(())
}

fn paint(store: &mut Store) -> Result<()> {
    let pixels = store.cpu().hl;
    colour::paint(store, pixels);
    return_hl(store, colour::attribute_address(pixels))
}

//! The routine behind channels K, S and P: characters, keywords and control codes.

use sinclair_language::charset::{FIRST_BLOCK, FIRST_UDG};
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::Byte;
use sinclair_language::layout::spectrum::{self, *};
use sinclair_language::report::Report;

use super::channels::{self, put, put_all};
use super::codes::*;
use super::display::{self, LEFT_COLUMN, PIXEL_LINE, Position, TOP_LINE, WIDTH};
use super::{basic128, colour, printer, quirks, times, transcript};
use crate::firmware::{Reentry, System};
use crate::stop::Result;
use crate::store::Store;

/// This is how far down AT can go. The lower screen can be that tall.
const LAST_AT_ROW: u8 = 22;

pub(crate) fn print(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    if is_keyword(&system.store, code) {
        return keyword(system, code);
    }
    if code >= b' ' {
        return character(system, code);
    }
    system.store.spend(times::CONTROL_CODE);
    let at = display::position(&system.store);
    match code {
        COMMA => fill_to(system, at.column.wrapping_sub(2) & 16),
        LEFT => {
            backspace(&mut system.store, at);
            Ok(())
        }
        RIGHT => cursor_right(system, at),
        ENTER => enter(system, at),
        INK..=TAB => {
            let rom = &quirks(&system.store).routines;
            system.store.set(TVDATA.low(), code);
            channels::set_output(
                &mut system.store,
                if code < AT { rom.last_operand } else { rom.first_of_two_operands },
            );
            Ok(())
        }
        _ => character(system, b'?'),
    }
}

#[inline]
fn is_keyword(store: &Store, code: u8) -> bool {
    match code {
        FIRST_TOKEN.. => true,
        FIRST_TOKEN_OF_128.. => basic128::prints_keywords(store),
        STICK | FREE => quirks(store).has_timex_basic,
        DELETE | ON_ERR..=RESET => quirks(store).has_timex_basic && !store.get(NO_TIMEX_KEYWORDS),
        _ => false,
    }
}

/// Spells a keyword through the current channel, with its spaces.
pub(crate) fn keyword(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    let keyword = Keyword::from_code(system.store.model(), code);
    let spelling = keyword.and_then(|keyword| keyword.spelling(system.store.model())).unwrap_or("?");
    // The keywords of the TS2068 and the 128 come after all the others.
    let rank = if code < FIRST_TOKEN { u8::MAX } else { code };
    system.store.spend(times::KEYWORD_PASSED * u32::from(rank - FIRST_TOKEN + 1));
    if rank >= OR && spelling.starts_with(char::is_alphabetic) && !system.store.get(NO_LEADING_SPACE) {
        put(system, b' ')?;
    }
    put_all(system, spelling.as_bytes())?;
    if rank > PI && spelling.ends_with(|last: char| last == '$' || last.is_alphabetic()) {
        put(system, b' ')?;
    }
    Ok(())
}

/// Prints any code but a keyword's as a shape, control codes included.
pub(crate) fn character(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    let shape = if (FIRST_BLOCK..FIRST_UDG).contains(&code) {
        system.store.spend(times::BLOCK_GRAPHIC);
        system.store.machine.memory.set_array(MEMBOT.0, block_graphic(code));
        MEMBOT.0
    } else {
        system.store.set(NO_LEADING_SPACE, code == b' ');
        let (font, index) = if code < FIRST_UDG { (CHARS, code) } else { (UDG, code - FIRST_UDG) };
        system.store.get(font).wrapping_add(u16::from(index) * 8)
    };
    let after = draw(system, display::position(&system.store), shape)?;
    transcript::character(system, code);
    display::store_position(&mut system.store, after);
    Ok(())
}

/// The low four bits are the quarters: top right, top left, bottom right, bottom left.
pub(crate) fn block_graphic(code: u8) -> [u8; 8] {
    std::array::from_fn(|line| [0x00, 0x0F, 0xF0, 0xFF][usize::from(code >> (line / 4 * 2) & 3)])
}

/// Draws the eight bytes at `shape`, on a new line if this one is full, and returns the position after them.
pub(crate) fn draw(system: &mut System<impl Reentry>, mut at: Position, shape: u16) -> Result<Position> {
    system.store.spend(times::CHARACTER);
    if at.column == 1 {
        at = new_line(system, at)?;
    } else if at.column == LEFT_COLUMN && !system.store.get(PRINTER_IN_USE) {
        at = display::enter_line(system, at.line, at.column)?;
    }
    let kept = if system.store.get(spectrum::OVER) { 0xFF } else { 0 };
    let inverted = if system.store.get(spectrum::INVERSE) { 0xFF } else { 0 };
    let on_printer = system.store.get(PRINTER_IN_USE);
    let mut address = at.address;
    for line in 0..8 {
        let pixels = system.store.machine.peek(shape.wrapping_add(line));
        let drawn = system.store.get(Byte(address)) & kept ^ pixels ^ inverted;
        write_through_pointer(&mut system.store, address, drawn);
        address = match on_printer {
            true => address & 0xFF00 | address.wrapping_add(WIDTH) & 0xFF,
            false => address.wrapping_add(PIXEL_LINE),
        };
    }
    if on_printer {
        system.store.set(PRINTER_BUFFER_USED, true);
    } else {
        colour::paint(&mut system.store, address.wrapping_sub(PIXEL_LINE));
    }
    Ok(Position { line: at.line, column: at.column.wrapping_sub(1), address: at.address.wrapping_add(1) })
}

/// Moves to the next line, and makes sure that it is on the screen.
fn new_line(system: &mut System<impl Reentry>, at: Position) -> Result<Position> {
    if system.store.get(PRINTER_IN_USE) {
        printer::print_buffer(&mut system.store)?;
        return Ok(display::position(&system.store));
    }
    let at = display::enter_line(system, at.line.wrapping_sub(1), LEFT_COLUMN)?;
    transcript::new_row(system);
    Ok(at)
}

/// Unlike a line that fills up, ENTER leaves any scrolling until there is something to print on the new line.
fn enter(system: &mut System<impl Reentry>, at: Position) -> Result<()> {
    if system.store.get(PRINTER_IN_USE) {
        return printer::print_buffer(&mut system.store);
    }
    let at = display::enter_line(system, at.line, LEFT_COLUMN)?;
    transcript::new_row(system);
    display::move_to(&mut system.store, at.line.wrapping_sub(1), LEFT_COLUMN);
    Ok(())
}

fn backspace(store: &mut Store, at: Position) {
    let (line, column) = if at.column != LEFT_COLUMN {
        (at.line, at.column.wrapping_add(1))
    } else if store.get(PRINTER_IN_USE) || at.line.wrapping_add(1) == quirks(store).backspace_barrier {
        (at.line, LEFT_COLUMN)
    } else {
        (at.line.wrapping_add(1), 2)
    };
    display::move_to(store, line, column);
}

/// Prints a space with OVER 1, which changes only the cell's colours.
fn cursor_right(system: &mut System<impl Reentry>, at: Position) -> Result<()> {
    let flags = system.store.get(P_FLAG);
    system.store.set(P_FLAG, 1);
    if quirks(&system.store).cursor_right_moves {
        character(system, b' ')?;
    } else {
        system.store.set(NO_LEADING_SPACE, true);
        draw(system, at, system.store.get(CHARS).wrapping_add(u16::from(b' ') * 8))?;
    }
    system.store.set(P_FLAG, flags);
    Ok(())
}

/// Prints spaces as far as a column, counted from 0 at the left.
fn fill_to(system: &mut System<impl Reentry>, column: u8) -> Result<()> {
    let count = column.wrapping_add(display::position(&system.store).column).wrapping_sub(1) % WIDTH as u8;
    (0..count).try_for_each(|_| put(system, b' '))
}

pub(crate) fn take_first_operand(store: &mut Store, operand: u8) -> Result<()> {
    store.set(TVDATA.high(), operand);
    channels::set_output(store, quirks(store).routines.last_operand);
    Ok(())
}

pub(crate) fn take_last_operand(system: &mut System<impl Reentry>, operand: u8) -> Result<()> {
    let print = quirks(&system.store).routines.print;
    channels::set_output(&mut system.store, print);
    match system.store.get(TVDATA).to_le_bytes() {
        [control @ ..AT, _] => colour::change(&mut system.store, control, operand),
        [AT, row] => move_at(system, row, operand),
        [_, column] => fill_to(system, column),
    }
}

/// Carries out AT. The printer takes no notice of the row.
pub(crate) fn move_at(system: &mut System<impl Reentry>, row: u8, column: u8) -> Result<()> {
    let on_printer = system.store.get(PRINTER_IN_USE);
    if u16::from(column) >= WIDTH || row > LAST_AT_ROW && !on_printer {
        return Err(Report::IntegerOutOfRange.into());
    }
    let (line, column) = (TOP_LINE.wrapping_sub(row), LEFT_COLUMN - column);
    if !on_printer && system.store.get(LOWER_SCREEN) {
        return display::enter_line(system, line, column).map(drop);
    }
    // The ROM makes this test before it has finished counting the line.
    if !on_printer && line - 1 < system.store.get(DF_SZ) {
        return Err(Report::OutOfScreen.into());
    }
    transcript::jump(system, line, column);
    display::move_to(&mut system.store, line, column);
    Ok(())
}

/// Writes where a pointer leads that a program may have changed: perhaps into the ROM, or into the program itself.
#[inline]
fn write_through_pointer(store: &mut Store, address: u16, value: u8) {
    if (DISPLAY_FILE..KSTATE.0).contains(&address) {
        store.machine.memory.set_byte(address, value);
    } else {
        store.machine.memory.write(address, value);
        store.note_writes();
    }
}

//! The routine behind channels K, S and P: characters, keywords and control codes.

use sinclair_language::charset::{FIRST_BLOCK, FIRST_UDG};
use sinclair_language::keyword::Keyword;
use sinclair_language::report::Report;

use super::channels::{self, put, put_all};
use super::codes::*;
use super::display::{self, LEFT_COLUMN, PIXEL_LINE, Position, TOP_LINE, WIDTH};
use super::system::{self, *};
use super::variant::variant;
use super::{colour, printer, times, transcript};
use crate::runtime::{Core, Result};

/// How far down AT can go. The lower screen can be that tall.
const LAST_AT_ROW: u8 = 22;

pub(crate) fn print(core: &mut Core, code: u8) -> Result<()> {
    if is_keyword(core, code) {
        return keyword(core, code);
    }
    if code >= b' ' {
        return character(core, code);
    }
    core.machine.clock.work(times::CONTROL_CODE);
    let at = display::position(core);
    match code {
        COMMA => fill_to(core, at.column.wrapping_sub(2) & 16),
        LEFT => {
            backspace(core, at);
            Ok(())
        }
        RIGHT => cursor_right(core, at),
        ENTER => enter(core, at),
        INK..=TAB => {
            let rom = &variant(core).routines;
            TVDATA.low().set(core, code);
            channels::set_output(core, if code < AT { rom.last_operand } else { rom.first_of_two_operands });
            Ok(())
        }
        _ => character(core, b'?'),
    }
}

#[inline]
fn is_keyword(core: &Core, code: u8) -> bool {
    match code {
        FIRST_TOKEN.. => true,
        STICK | FREE => variant(core).has_timex_basic,
        DELETE | ON_ERR..=RESET => variant(core).has_timex_basic && !NO_TIMEX_KEYWORDS.get(core),
        _ => false,
    }
}

/// Spells a keyword through the current channel, with its spaces.
pub(crate) fn keyword(core: &mut Core, code: u8) -> Result<()> {
    let keyword = Keyword::from_code(core.model(), code);
    let spelling = keyword.and_then(|keyword| keyword.spelling(core.model())).unwrap_or("?");
    // The TS2068's keywords come after all the others.
    let rank = if code < FIRST_TOKEN { u8::MAX } else { code };
    core.machine.clock.work(times::KEYWORD_PASSED * u32::from(rank - FIRST_TOKEN + 1));
    if rank >= OR && spelling.starts_with(char::is_alphabetic) && !NO_LEADING_SPACE.get(core) {
        put(core, b' ')?;
    }
    put_all(core, spelling.as_bytes())?;
    if rank > PI && spelling.ends_with(|last: char| last == '$' || last.is_alphabetic()) {
        put(core, b' ')?;
    }
    Ok(())
}

/// Prints any code but a keyword's as a shape, control codes included.
pub(crate) fn character(core: &mut Core, code: u8) -> Result<()> {
    let shape = if (FIRST_BLOCK..FIRST_UDG).contains(&code) {
        core.machine.clock.work(times::BLOCK_GRAPHIC);
        core.machine.memory.set_array(MEMBOT, block_graphic(code));
        MEMBOT
    } else {
        NO_LEADING_SPACE.set(core, code == b' ');
        let (font, index) = if code < FIRST_UDG { (CHARS, code) } else { (UDG, code - FIRST_UDG) };
        font.get(core).wrapping_add(u16::from(index) * 8)
    };
    let after = draw(core, display::position(core), shape)?;
    transcript::character(core, code);
    display::store_position(core, after);
    Ok(())
}

/// The low four bits are the quarters: top right, top left, bottom right, bottom left.
pub(crate) fn block_graphic(code: u8) -> [u8; 8] {
    std::array::from_fn(|line| [0x00, 0x0F, 0xF0, 0xFF][usize::from(code >> (line / 4 * 2) & 3)])
}

/// Draws the eight bytes at `shape`, on a new line if this one is full, and returns the position after them.
pub(crate) fn draw(core: &mut Core, mut at: Position, shape: u16) -> Result<Position> {
    core.machine.clock.work(times::CHARACTER);
    if at.column == 1 {
        at = new_line(core, at)?;
    } else if at.column == LEFT_COLUMN && !PRINTER_IN_USE.get(core) {
        at = display::enter_line(core, at.line, at.column)?;
    }
    let kept = if system::OVER.get(core) { 0xFF } else { 0 };
    let inverted = if system::INVERSE.get(core) { 0xFF } else { 0 };
    let on_printer = PRINTER_IN_USE.get(core);
    let mut address = at.address;
    for line in 0..8 {
        let pixels = core.machine.peek(shape.wrapping_add(line));
        write(core, address, Byte(address).get(core) & kept ^ pixels ^ inverted);
        address = match on_printer {
            true => address & 0xFF00 | address.wrapping_add(WIDTH) & 0xFF,
            false => address.wrapping_add(PIXEL_LINE),
        };
    }
    if on_printer {
        PRINTER_BUFFER_USED.set(core, true);
    } else {
        colour::paint(core, address.wrapping_sub(PIXEL_LINE));
    }
    Ok(Position { line: at.line, column: at.column.wrapping_sub(1), address: at.address.wrapping_add(1) })
}

/// Moves to the next line, and makes sure that it is on the screen.
fn new_line(core: &mut Core, at: Position) -> Result<Position> {
    if PRINTER_IN_USE.get(core) {
        printer::print_buffer(core)?;
        return Ok(display::position(core));
    }
    let at = display::enter_line(core, at.line.wrapping_sub(1), LEFT_COLUMN)?;
    transcript::new_row(core);
    Ok(at)
}

/// Unlike a line that fills up, ENTER leaves any scrolling until there is something to print on the new line.
fn enter(core: &mut Core, at: Position) -> Result<()> {
    if PRINTER_IN_USE.get(core) {
        return printer::print_buffer(core);
    }
    let at = display::enter_line(core, at.line, LEFT_COLUMN)?;
    transcript::new_row(core);
    display::move_to(core, at.line.wrapping_sub(1), LEFT_COLUMN);
    Ok(())
}

fn backspace(core: &mut Core, at: Position) {
    let (line, column) = if at.column != LEFT_COLUMN {
        (at.line, at.column.wrapping_add(1))
    } else if PRINTER_IN_USE.get(core) || at.line.wrapping_add(1) == variant(core).backspace_barrier {
        (at.line, LEFT_COLUMN)
    } else {
        (at.line.wrapping_add(1), 2)
    };
    display::move_to(core, line, column);
}

/// Prints a space with OVER 1, which changes only the cell's colours.
fn cursor_right(core: &mut Core, at: Position) -> Result<()> {
    let flags = P_FLAG.get(core);
    P_FLAG.set(core, 1);
    if variant(core).cursor_right_moves {
        character(core, b' ')?;
    } else {
        NO_LEADING_SPACE.set(core, true);
        draw(core, at, CHARS.get(core).wrapping_add(u16::from(b' ') * 8))?;
    }
    P_FLAG.set(core, flags);
    Ok(())
}

/// Prints spaces as far as a column, counted from 0 at the left.
fn fill_to(core: &mut Core, column: u8) -> Result<()> {
    let count = column.wrapping_add(display::position(core).column).wrapping_sub(1) % WIDTH as u8;
    (0..count).try_for_each(|_| put(core, b' '))
}

pub(crate) fn take_first_operand(core: &mut Core, operand: u8) -> Result<()> {
    TVDATA.high().set(core, operand);
    channels::set_output(core, variant(core).routines.last_operand);
    Ok(())
}

pub(crate) fn take_last_operand(core: &mut Core, operand: u8) -> Result<()> {
    channels::set_output(core, variant(core).routines.print);
    match TVDATA.get(core).to_le_bytes() {
        [control @ ..AT, _] => colour::change(core, control, operand),
        [AT, row] => move_at(core, row, operand),
        [_, column] => fill_to(core, column),
    }
}

/// AT. The printer takes no notice of the row.
pub(crate) fn move_at(core: &mut Core, row: u8, column: u8) -> Result<()> {
    let on_printer = PRINTER_IN_USE.get(core);
    if u16::from(column) >= WIDTH || row > LAST_AT_ROW && !on_printer {
        return Err(Report::IntegerOutOfRange.into());
    }
    let (line, column) = (TOP_LINE.wrapping_sub(row), LEFT_COLUMN - column);
    if !on_printer && LOWER_SCREEN.get(core) {
        return display::enter_line(core, line, column).map(drop);
    }
    // The ROM makes this test before it has finished counting the line.
    if !on_printer && line - 1 < DF_SZ.get(core) {
        return Err(Report::OutOfScreen.into());
    }
    transcript::jump(core, line, column);
    display::move_to(core, line, column);
    Ok(())
}

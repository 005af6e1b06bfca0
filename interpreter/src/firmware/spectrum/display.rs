//! The print position, and clearing and scrolling the two parts of the screen.
//!
//! Positions are the ROM's, which count down: lines from 24 at the top, and columns from 33 at the left. The lower
//! screen counts its lines from its own top, which moves up as it grows.

use sinclair_language::report::Report;

use super::channels::{self, KEYBOARD, SCREEN};
use super::colour::{self, Temporary};
use super::system::*;
use super::variant::variant;
use super::{codes, keyboard, times, transcript};
use crate::runtime::{Core, Result};

pub(crate) const TOP_LINE: u8 = 24;
pub(crate) const LEFT_COLUMN: u8 = 33;
pub(crate) const WIDTH: u16 = 32;
/// From one line of a cell's pixels to the next.
pub(crate) const PIXEL_LINE: u16 = 256;
/// The lower screen's usual height.
pub(super) const LOWER_ROWS: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: u8,
    pub column: u8,
    /// Of the cell's first byte.
    pub address: u16,
}

/// The position on the printer or the part of the screen that is in use.
#[inline]
pub(crate) fn position(core: &Core) -> Position {
    if PRINTER_IN_USE.get(core) {
        return Position { line: 0, column: P_POSN.get(core), address: PR_CC.get(core) };
    }
    let (place, cell) = if LOWER_SCREEN.get(core) { (S_POSNL, DF_CCL) } else { (S_POSN, DF_CC) };
    Position { line: place.high().get(core), column: place.low().get(core), address: cell.get(core) }
}

#[inline]
pub(crate) fn store_position(core: &mut Core, at: Position) {
    let place = u16::from_le_bytes([at.column, at.line]);
    if PRINTER_IN_USE.get(core) {
        P_POSN.set(core, at.column);
        PR_CC.set(core, at.address);
    } else if LOWER_SCREEN.get(core) {
        S_POSNL.set(core, place);
        ECHO_E.set(core, place);
        DF_CCL.set(core, at.address);
    } else {
        S_POSN.set(core, place);
        DF_CC.set(core, at.address);
    }
}

pub(crate) fn move_to(core: &mut Core, line: u8, column: u8) -> Position {
    let start = if PRINTER_IN_USE.get(core) {
        PRINTER_BUFFER
    } else if LOWER_SCREEN.get(core) {
        line_address(line.wrapping_add(DF_SZ.get(core)).wrapping_sub(TOP_LINE))
    } else {
        line_address(line)
    };
    let at = Position { line, column, address: start + u16::from(LEFT_COLUMN.wrapping_sub(column)) };
    store_position(core, at);
    at
}

/// Moves to a position as S_POSN or ECHO_E holds it.
pub(super) fn move_to_place(core: &mut Core, place: u16) {
    let [column, line] = place.to_le_bytes();
    move_to(core, line, column);
}

/// The first byte of a line. Those off the screen lie among the attributes.
pub(crate) fn line_address(line: u8) -> u16 {
    let row = u16::from(TOP_LINE.wrapping_sub(line));
    DISPLAY_FILE | (row & 0x18) << 8 | (row & 7) << 5
}

fn line_attributes(line: u8) -> u16 {
    ATTRIBUTES + u16::from(TOP_LINE - line) * WIDTH
}

/// Moves to a line that may lie just below the part in use, and then scrolls or grows that part.
pub(crate) fn enter_line(core: &mut Core, mut line: u8, column: u8) -> Result<Position> {
    core.attend()?;
    if PRINTER_IN_USE.get(core) {
        return Ok(position(core));
    }
    if LOWER_SCREEN.get(core) {
        grow_lower_screen(core, line)?;
    } else if line < DF_SZ.get(core) {
        return Err(Report::OutOfScreen.into());
    } else if line == DF_SZ.get(core) {
        ask_to_scroll(core, line)?;
        line = scroll_upper_screen(core);
        return Ok(move_to(core, line, LEFT_COLUMN));
    }
    Ok(move_to(core, line, column))
}

fn ask_to_scroll(core: &mut Core, line: u8) -> Result<()> {
    if AUTOMATIC_LISTING.get(core) {
        // It scrolls only until the current line has been shown, and is then abandoned.
        return if BREG.get(core) == 1 { Ok(()) } else { Err(Report::OutOfScreen.into()) };
    }
    SCR_CT.set(core, SCR_CT.get(core).wrapping_sub(1));
    if SCR_CT.get(core) != 0 {
        return Ok(());
    }
    SCR_CT.set(core, TOP_LINE.wrapping_sub(line));
    let colours = Temporary::save(core);
    channels::select(core, KEYBOARD)?;
    core.untranscribed(|core| channels::put_all(core, b"scroll?"))?;
    CLEAR_AT_NEXT_KEY.set(core, true);
    L_MODE.set(core, true);
    if matches!(keyboard::wait_for_key(core)?, b' ' | b'n' | b'N' | codes::STOP) {
        return Err(Report::BreakRepeats.into());
    }
    channels::select(core, SCREEN)?;
    colours.restore(core);
    Ok(())
}

/// Returns the line that has come free. The whole screen moves, so that line swaps colours with the bottom one.
pub(crate) fn scroll_upper_screen(core: &mut Core) -> u8 {
    scroll(core, TOP_LINE - 1);
    let line = DF_SZ.get(core).wrapping_add(1);
    let (freed, bottom) = (line_attributes(line.clamp(1, TOP_LINE)), line_attributes(1));
    let (of_freed, of_bottom) = (Byte(freed).get(core), Byte(bottom).get(core));
    core.machine.memory.slice_mut(bottom, WIDTH.into()).fill(of_freed);
    core.machine.memory.slice_mut(freed, WIDTH.into()).fill(of_bottom);
    line
}

fn grow_lower_screen(core: &mut Core, line: u8) -> Result<()> {
    if line < 2 {
        return Err(Report::OutOfScreen.into());
    }
    let lacking = (TOP_LINE + 1).saturating_sub(line.wrapping_add(DF_SZ.get(core)));
    if lacking == 0 {
        return Ok(());
    }
    let colours = Temporary::save(core);
    colour::start_temporary(core);
    for _ in 0..lacking {
        let (height, upper_line) = (DF_SZ.get(core), S_POSN.high().get(core));
        DF_SZ.set(core, height.wrapping_add(1));
        // Once it meets the upper screen's print position, it pushes that up too.
        if DF_SZ.get(core) >= upper_line {
            S_POSN.high().set(core, upper_line.wrapping_add(1));
            scroll(core, TOP_LINE);
        } else {
            scroll(core, height);
        }
    }
    colours.restore(core);
    LOWER_SCREEN.set(core, false);
    move_to_place(core, S_POSN.get(core));
    LOWER_SCREEN.set(core, true);
    Ok(())
}

/// Moves the bottom `lines` up by one, and clears the last.
pub(crate) fn scroll(core: &mut Core, lines: u8) {
    for line in (1..=lines.min(TOP_LINE - 1)).rev() {
        let (from, to) = (line_address(line), line_address(line + 1));
        for offset in (0..8).map(|n| n * PIXEL_LINE) {
            core.machine.memory.copy(from + offset, to + offset, WIDTH.into());
        }
        core.machine.memory.copy(line_attributes(line), line_attributes(line + 1), WIDTH.into());
        core.machine.clock.work(times::SCROLLED_ROW);
    }
    clear_lines(core, 1);
}

/// Clears the bottom `lines`, to the colours of the part in use.
pub(crate) fn clear_lines(core: &mut Core, lines: u8) {
    let attribute = if LOWER_SCREEN.get(core) { BORDCR } else { ATTR_P }.get(core);
    for line in 1..=lines.min(TOP_LINE) {
        for offset in (0..8).map(|n| n * PIXEL_LINE) {
            core.machine.memory.slice_mut(line_address(line) + offset, WIDTH.into()).fill(0);
        }
        core.machine.memory.slice_mut(line_attributes(line), WIDTH.into()).fill(attribute);
        core.machine.clock.work(times::CLEARED_ROW);
    }
}

/// CLS.
pub(crate) fn clear(core: &mut Core) -> Result<()> {
    clear_all(core)?;
    clear_lower_screen(core)
}

/// Clears all 24 lines to the upper screen's colours, and leaves that part in use.
pub(crate) fn clear_all(core: &mut Core) -> Result<()> {
    COORDS.set(core, 0);
    LISTING_SHOWN.set(core, false);
    home_lower_screen(core)?;
    channels::select(core, SCREEN)?;
    colour::start_temporary(core);
    transcript::end_row(core);
    clear_lines(core, TOP_LINE);
    channels::set_output(core, variant(core).routines.print);
    SCR_CT.set(core, 1);
    move_to(core, TOP_LINE, LEFT_COLUMN);
    Ok(())
}

/// Clears the lower screen, shrinks it to two lines, and leaves it in use.
pub(crate) fn clear_lower_screen(core: &mut Core) -> Result<()> {
    CLEAR_AT_NEXT_KEY.set(core, false);
    LOWER_SCREEN.set(core, true);
    colour::start_temporary(core);
    let height = DF_SZ.get(core);
    clear_lines(core, height);
    // With a height under 2 the count wraps round, and the colour is written all over the picture.
    let end = line_attributes(LOWER_ROWS);
    let start = end.saturating_sub(u16::from(height.wrapping_sub(LOWER_ROWS)) * WIDTH).max(DISPLAY_FILE);
    let attribute = ATTR_P.get(core);
    core.machine.memory.slice_mut(start, (end - start).into()).fill(attribute);
    DF_SZ.set(core, LOWER_ROWS);
    home_lower_screen(core)
}

fn home_lower_screen(core: &mut Core) -> Result<()> {
    channels::select(core, KEYBOARD)?;
    channels::set_output(core, variant(core).routines.print);
    channels::set_input(core, variant(core).routines.key_input);
    move_to(core, TOP_LINE - 1, LEFT_COLUMN);
    Ok(())
}

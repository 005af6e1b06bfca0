//! The print position, and clearing and scrolling the two parts of the screen.
//!
//! Positions are the ROM's, which count down: lines from 24 at the top, and columns from 33 at the left. The lower
//! screen counts its lines from its own top, which moves up as it grows.

use sinclair_language::layout::Byte;
use sinclair_language::layout::spectrum::*;
use sinclair_language::report::Report;

use super::channels::{self, KEYBOARD, SCREEN};
use super::colour::{self, Temporary};
use super::{codes, keyboard, quirks, times, transcript};
use crate::firmware::{Reentry, System};
use crate::host::Crash;
use crate::host::Event;
use crate::stop::Result;
use crate::store::Store;

pub(crate) const TOP_LINE: u8 = 24;
pub(crate) const LEFT_COLUMN: u8 = 33;
pub(crate) const WIDTH: u16 = 32;
/// One line of a cell's pixels lies this far from the next.
pub(crate) const PIXEL_LINE: u16 = 256;
/// This is the lower screen's usual height.
pub(crate) const LOWER_ROWS: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: u8,
    pub column: u8,
    /// The cell's first byte lies here.
    pub address: u16,
}

/// Gives the position on the printer or the part of the screen that is in use.
#[inline]
pub(crate) fn position(store: &Store) -> Position {
    if store.get(PRINTER_IN_USE) {
        return Position { line: 0, column: store.get(P_POSN), address: store.get(PR_CC) };
    }
    let (place, cell) = if store.get(LOWER_SCREEN) { (S_POSNL, DF_CCL) } else { (S_POSN, DF_CC) };
    Position { line: store.get(place.high()), column: store.get(place.low()), address: store.get(cell) }
}

#[inline]
pub(crate) fn store_position(store: &mut Store, at: Position) {
    let place = u16::from_le_bytes([at.column, at.line]);
    if store.get(PRINTER_IN_USE) {
        store.set(P_POSN, at.column);
        store.set(PR_CC, at.address);
    } else if store.get(LOWER_SCREEN) {
        store.set(S_POSNL, place);
        store.set(ECHO_E, place);
        store.set(DF_CCL, at.address);
    } else {
        store.set(S_POSN, place);
        store.set(DF_CC, at.address);
    }
}

pub(crate) fn move_to(store: &mut Store, line: u8, column: u8) -> Position {
    let start = if store.get(PRINTER_IN_USE) {
        PRINTER_BUFFER
    } else if store.get(LOWER_SCREEN) {
        line_address(line.wrapping_add(store.get(DF_SZ)).wrapping_sub(TOP_LINE))
    } else {
        line_address(line)
    };
    let at = Position { line, column, address: start + u16::from(LEFT_COLUMN.wrapping_sub(column)) };
    store_position(store, at);
    at
}

/// Moves to a position as S_POSN or ECHO_E holds it.
pub(crate) fn move_to_place(store: &mut Store, place: u16) {
    let [column, line] = place.to_le_bytes();
    move_to(store, line, column);
}

/// Gives the first byte of a line. Those off the screen lie among the attributes.
pub(crate) fn line_address(line: u8) -> u16 {
    let row = u16::from(TOP_LINE.wrapping_sub(line));
    DISPLAY_FILE | (row & 0x18) << 8 | (row & 7) << 5
}

fn line_attributes(line: u8) -> u16 {
    ATTRIBUTES + u16::from(TOP_LINE - line) * WIDTH
}

/// Moves to a line that may lie just below the part in use, and then scrolls or grows that part.
pub(crate) fn enter_line(system: &mut System<impl Reentry>, mut line: u8, column: u8) -> Result<Position> {
    system.check_alarm()?;
    if system.store.get(PRINTER_IN_USE) {
        return Ok(position(&system.store));
    }
    if system.store.get(LOWER_SCREEN) {
        grow_lower_screen(&mut system.store, line)?;
    } else if line < system.store.get(DF_SZ) {
        return Err(Report::OutOfScreen.into());
    } else if line == system.store.get(DF_SZ) {
        ask_to_scroll(system, line)?;
        if !system.store.get(AUTOMATIC_LISTING) {
            system.notice(Event::Scroll);
        }
        line = scroll_upper_screen(&mut system.store);
        return Ok(move_to(&mut system.store, line, LEFT_COLUMN));
    }
    Ok(move_to(&mut system.store, line, column))
}

/// Counts a scroll of the upper screen, and asks `scroll?` when the count runs out.
pub(crate) fn ask_to_scroll(system: &mut System<impl Reentry>, line: u8) -> Result<()> {
    if system.store.get(AUTOMATIC_LISTING) {
        // It scrolls only until the current line has been shown, and is then abandoned.
        return if system.store.get(BREG) == 1 { Ok(()) } else { Err(Report::OutOfScreen.into()) };
    }
    system.store.set(SCR_CT, system.store.get(SCR_CT).wrapping_sub(1));
    if system.store.get(SCR_CT) != 0 {
        return Ok(());
    }
    system.store.set(SCR_CT, TOP_LINE.wrapping_sub(line));
    let colours = Temporary::save(&system.store);
    channels::select(&mut system.store, KEYBOARD)?;
    system.untranscribed(|system| channels::put_all(system, b"scroll?"))?;
    system.store.set(CLEAR_AT_NEXT_KEY, true);
    system.store.set(L_MODE, true);
    if matches!(keyboard::wait_for_key(system)?, b' ' | b'n' | b'N' | codes::STOP) {
        return Err(Report::BreakRepeats.into());
    }
    channels::select(&mut system.store, SCREEN)?;
    colours.restore(&mut system.store);
    Ok(())
}

/// Returns the line that has come free. The whole screen moves, so that line swaps colours with the bottom one.
pub(crate) fn scroll_upper_screen(store: &mut Store) -> u8 {
    scroll(store, TOP_LINE - 1);
    let line = store.get(DF_SZ).wrapping_add(1);
    let (freed, bottom) = (line_attributes(line.clamp(1, TOP_LINE)), line_attributes(1));
    let (of_freed, of_bottom) = (store.get(Byte(freed)), store.get(Byte(bottom)));
    store.machine.memory.slice_mut(bottom, WIDTH.into()).fill(of_freed);
    store.machine.memory.slice_mut(freed, WIDTH.into()).fill(of_bottom);
    line
}

/// Makes the lower screen tall enough to have `line`.
pub(crate) fn grow_lower_screen(store: &mut Store, line: u8) -> Result<()> {
    if line < 2 {
        return Err(Report::OutOfScreen.into());
    }
    let lacking = (TOP_LINE + 1).saturating_sub(line.wrapping_add(store.get(DF_SZ)));
    if lacking == 0 {
        return Ok(());
    }
    let colours = Temporary::save(store);
    colour::start_temporary(store);
    for _ in 0..lacking {
        let (height, upper_line) = (store.get(DF_SZ), store.get(S_POSN.high()));
        store.set(DF_SZ, height.wrapping_add(1));
        // Once it meets the upper screen's print position, it pushes that up too.
        if store.get(DF_SZ) >= upper_line {
            store.set(S_POSN.high(), upper_line.wrapping_add(1));
            scroll(store, TOP_LINE);
        } else {
            scroll(store, height);
        }
    }
    colours.restore(store);
    store.set(LOWER_SCREEN, false);
    move_to_place(store, store.get(S_POSN));
    store.set(LOWER_SCREEN, true);
    Ok(())
}

/// Moves the bottom `lines` up by one, and clears the last.
pub(crate) fn scroll(store: &mut Store, lines: u8) {
    for line in (1..=lines.min(TOP_LINE - 1)).rev() {
        let (from, to) = (line_address(line), line_address(line + 1));
        for offset in (0..8).map(|n| n * PIXEL_LINE) {
            store.machine.memory.copy(from + offset, to + offset, WIDTH.into());
        }
        store.machine.memory.copy(line_attributes(line), line_attributes(line + 1), WIDTH.into());
        store.spend(times::SCROLLED_ROW);
    }
    clear_lines(store, 1);
}

/// Clears the bottom `lines`, to the colours of the part in use.
pub(crate) fn clear_lines(store: &mut Store, lines: u8) {
    let attribute = store.get(if store.get(LOWER_SCREEN) { BORDCR } else { ATTR_P });
    for line in 1..=lines.min(TOP_LINE) {
        for offset in (0..8).map(|n| n * PIXEL_LINE) {
            store.machine.memory.slice_mut(line_address(line) + offset, WIDTH.into()).fill(0);
        }
        store.machine.memory.slice_mut(line_attributes(line), WIDTH.into()).fill(attribute);
        store.spend(times::CLEARED_ROW);
    }
}

/// Carries out CLS.
pub(crate) fn clear(system: &mut System<impl Reentry>) -> Result<()> {
    clear_all(system)?;
    clear_lower_screen(&mut system.store)
}

/// Clears all 24 lines to the upper screen's colours, and leaves that part in use.
pub(crate) fn clear_all(system: &mut System<impl Reentry>) -> Result<()> {
    system.notice(Event::Clear);
    system.store.set(COORDS, 0);
    system.store.set(LISTING_SHOWN, false);
    home_lower_screen(&mut system.store)?;
    channels::select(&mut system.store, SCREEN)?;
    colour::start_temporary(&mut system.store);
    transcript::end_row(system);
    clear_lines(&mut system.store, TOP_LINE);
    let print = quirks(&system.store).routines.print;
    channels::set_output(&mut system.store, print);
    system.store.set(SCR_CT, 1);
    move_to(&mut system.store, TOP_LINE, LEFT_COLUMN);
    Ok(())
}

/// Clears the lower screen, shrinks it to two lines, and leaves it in use.
pub(crate) fn clear_lower_screen(store: &mut Store) -> Result<()> {
    store.set(CLEAR_AT_NEXT_KEY, false);
    store.set(LOWER_SCREEN, true);
    colour::start_temporary(store);
    let height = lower_height(store)?;
    clear_lines(store, height);
    // With a height under 2 the count wraps round, and the colour is written all over the picture.
    let end = line_attributes(LOWER_ROWS);
    let start = end.saturating_sub(u16::from(height.wrapping_sub(LOWER_ROWS)) * WIDTH).max(DISPLAY_FILE);
    let attribute = store.get(ATTR_P);
    store.machine.memory.slice_mut(start, (end - start).into()).fill(attribute);
    store.set(DF_SZ, LOWER_ROWS);
    home_lower_screen(store)
}

/// Makes the lower screen current, with its own routines, at its first place.
pub(crate) fn home_lower_screen(store: &mut Store) -> Result<()> {
    channels::select(store, KEYBOARD)?;
    channels::set_output(store, quirks(store).routines.print);
    channels::set_input(store, quirks(store).routines.key_input);
    move_to(store, TOP_LINE - 1, LEFT_COLUMN);
    Ok(())
}

/// Gives the height of the lower screen. With none, or with more than the whole screen, the ROM would clear memory
/// that is not the screen's.
pub(crate) fn lower_height(store: &Store) -> Result<u8, Crash> {
    let height = store.get(DF_SZ);
    if (1..=TOP_LINE).contains(&height) { Ok(height) } else { Err(Crash::LowerScreen(height)) }
}

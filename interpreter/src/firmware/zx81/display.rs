//! The display file: a newline, then 24 rows that each end in one. A row holds only what has been printed on it,
//! unless the machine has at least 3¼K and CLS has filled it out.

use sinclair_language::layout::zx81::*;
use sinclair_language::report::Report;

use super::codes::*;
use super::time;
use crate::firmware::{Reentry, System};
use crate::host::Event;
use crate::stop::Result;
use crate::store::Store;

pub const ROWS: u8 = 24;
/// This is S_POSN's column at the left edge. It is 1 just beyond the right edge.
pub const LEFT_EDGE: u8 = 33;
const FULL_DISPLAY_RAMTOP: u16 = 0x4D00;
/// This is what the ROM has on the Z80's stack when a character needs room, at the least.
const CHARACTER_DEPTH: u16 = 10;
/// CLS has this much more there as it fills out a short row.
const CLS_DEPTH: u16 = 2;

/// As S_POSN has it: both count down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub row: u8,
    pub column: u8,
}

impl Position {
    pub const fn start_of(row: u8) -> Self {
        Self { row, column: LEFT_EDGE }
    }

    pub fn current(store: &Store) -> Self {
        Self { row: store.get(S_POSN.high()), column: store.get(S_POSN.low()) }
    }

    fn make_current(self, store: &mut Store) {
        store.machine.memory.set_array(S_POSN.0, [self.column, self.row]);
    }
}

pub fn is_collapsed(store: &Store) -> bool {
    store.get(RAMTOP) < FULL_DISPLAY_RAMTOP
}

/// Puts a character at the print position. A newline moves on to the next row.
pub fn write(store: &mut Store, code: u8) -> Result<()> {
    store.spend(time::CHARACTER);
    let Position { mut row, mut column } = Position::current(store);
    let mut at = store.get(DF_CC);
    loop {
        if column == LEFT_EDGE && (row == store.get(DF_SZ) || row == 0) {
            return Err(Report::OutOfScreen.into());
        }
        if code == NEWLINE {
            store.set(NO_LEADING_SPACE, true);
            return locate(store, Position::start_of(row.wrapping_sub(1)));
        }
        if store.byte(at) != NEWLINE {
            break;
        }
        if column != 1 {
            store.test_room(1, CHARACTER_DEPTH)?;
            store.open(at, 1);
            break;
        }
        (at, row, column) = (at.wrapping_add(1), row.wrapping_sub(1), LEFT_EDGE);
        store.set(DF_CC, at);
        Position { row, column }.make_current(store);
    }
    if (store.get(D_FILE)..store.get(VARS)).contains(&at) {
        store.set_byte(at, code);
    } else {
        store.machine.poke(at, code);
        store.note_writes();
    }
    store.set(DF_CC, at.wrapping_add(1));
    store.set(S_POSN.low(), column.wrapping_sub(1));
    Ok(())
}

/// Moves the print position, and pads the row out to it if it is short.
pub fn locate(store: &mut Store, position: Position) -> Result<()> {
    position.make_current(store);
    let end = store.get(VARS);
    let before = store.machine.memory.slice(0, usize::from(end)).iter().enumerate().rev();
    let newline = before.filter(|&(_, &code)| code == NEWLINE).nth(usize::from(position.row)).map_or(0, |(at, _)| at);
    let (start, wanted) = (newline as u16 + 1, usize::from(LEFT_EDGE.wrapping_sub(position.column)));
    let present = store.machine.memory.slice(start, wanted).iter().take_while(|&&code| code != NEWLINE).count();
    store.spend(
        time::LOCATING + time::BYTE_BACK * u32::from(end.saturating_sub(start)) + time::BYTE_ALONG * present as u32,
    );
    let at = start.wrapping_add(present as u16);
    store.set(DF_CC, at);
    // Just beyond the right edge nothing can be printed, so the row is left short.
    if present < wanted && position.column != 1 {
        store.test_room(wanted - present, CHARACTER_DEPTH)?;
        store.open(at, (wanted - present) as u16);
        store.machine.memory.slice_mut(at, wanted - present).fill(SPACE);
        store.set(DF_CC, start.wrapping_add(wanted as u16));
    }
    Ok(())
}

/// Gives the position of PRINT AT's row and column.
pub fn position_at(store: &Store, row: u8, column: u8) -> Result<Position> {
    position_above(store, (ROWS - 1).checked_sub(row).ok_or(Report::IntegerOutOfRange)?, column)
}

/// Gives the position with `below` rows under it, which must clear the lower screen.
pub fn position_above(store: &Store, below: u8, column: u8) -> Result<Position> {
    match column {
        _ if below < store.get(DF_SZ) => Err(Report::OutOfScreen.into()),
        ..32 => Ok(Position { row: below.wrapping_add(1), column: LEFT_EDGE - column }),
        _ => Err(Report::IntegerOutOfRange.into()),
    }
}

/// Blanks the bottom `rows` rows, and leaves the print position at the first of them.
pub fn clear(store: &mut Store, rows: u8) -> Result<()> {
    store.set(TO_PRINTER, false);
    locate(store, Position::start_of(rows))?;
    if is_collapsed(store) {
        let start = store.get(DF_CC);
        store.machine.memory.slice_mut(start, usize::from(rows)).fill(NEWLINE);
        let kept = start.wrapping_add(rows.into());
        store.reclaim(kept, usize::from(store.get(VARS).saturating_sub(kept)));
        return Ok(());
    }
    // The ROM prints spaces, with the row's top bit set so that the screen is never found full. Asked for no
    // rows, as INPUT asks when DF_SZ is 1, it prints one over the variables.
    store.set(S_POSN.high(), rows | 0x80);
    for _ in 0..u16::from(rows.max(1)) * 32 {
        write(store, SPACE)?;
        store.spend(time::CLEARED_CELL);
    }
    locate(store, Position::start_of(rows))
}

/// Leaves the print position on the lower screen's second row, where the edit line goes.
pub fn clear_lower(store: &mut Store) -> Result<()> {
    let rows = store.get(DF_SZ);
    clear(store, rows)?;
    clear(store, rows.saturating_sub(1))
}

/// CLS.
pub fn clear_screen(system: &mut System<impl Reentry>) -> Result<()> {
    end_transcribed_row(system);
    system.notice(Event::Clear);
    system.deeper(CLS_DEPTH, |system| clear(&mut system.store, ROWS))
}

fn end_transcribed_row(system: &mut System<impl Reentry>) {
    if Position::current(&system.store).column != LEFT_EDGE {
        system.transcribe("\n");
    }
}

/// The new row is empty even in a full display file, which is why SCROLL makes CLS slow and POKEs to it unsafe.
pub fn scroll(system: &mut System<impl Reentry>) -> Result<()> {
    end_transcribed_row(system);
    system.notice(Event::Scroll);
    let lower = system.store.get(DF_SZ);
    locate(&mut system.store, Position::start_of(lower))?;
    let at = system.store.get(DF_CC);
    system.store.make_room(at, 1)?;
    system.store.set_byte(at, NEWLINE);
    if at >= system.store.get(VARS) {
        // With no lower screen, the new row's end lands among the variables.
        system.store.invalidate_caches();
    }
    system.store.set(S_POSN.high(), lower.wrapping_add(1));
    let top = system.store.get(D_FILE).wrapping_add(1);
    let length = system.store.bytes_from(top).iter().take_while(|&&code| code != NEWLINE).count();
    system.store.reclaim(top, length + 1);
    Ok(())
}

/// Carries out PLOT or UNPLOT. A cell that holds anything but a block graphic counts as blank.
pub fn plot(store: &mut Store, x: u8, y: u8, ink: bool) -> Result<()> {
    /// Patterns with the bottom right quarter inked are the inverses of the others.
    fn other_half(pattern: u8) -> u8 {
        pattern ^ (INVERSE | 0x0F)
    }
    store.machine.memory.set_array(COORDS.0, [x, y]);
    let down = 43u8.checked_sub(y).ok_or(Report::IntegerOutOfRange)?;
    locate(store, position_at(store, down / 2, x / 2)?)?;
    let old = match store.byte(store.get(DF_CC)) {
        code @ 0..8 => code,
        code @ 0x80..0x88 => other_half(code),
        _ => 0,
    };
    let quarter = 1 << (down % 2 * 2 + x % 2);
    let new = if ink { old | quarter } else { old & !quarter };
    if new != 0 {
        store.set(NO_LEADING_SPACE, false);
    }
    write(store, if new < 8 { new } else { other_half(new) })
}

//! The display file: a newline, then 24 rows that each end in one. A row holds only what has been printed on it,
//! unless the machine has at least 3¼K and CLS has filled it out.

use sinclair_language::report::Report;

use super::system::*;
use super::time;
use crate::runtime::{Core, Result};

pub const ROWS: u8 = 24;
/// S_POSN's column at the left edge. It is 1 just beyond the right edge.
pub const LEFT_EDGE: u8 = 33;
const FULL_DISPLAY_RAMTOP: u16 = 0x4D00;
/// What the ROM has on the Z80's stack when a character needs room, at the least.
const CHARACTER_DEPTH: u16 = 10;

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

    pub fn current(core: &Core) -> Self {
        Self { row: core.peek(S_POSN + 1), column: core.peek(S_POSN) }
    }

    fn store(self, core: &mut Core) {
        core.machine.memory.set_array(S_POSN, [self.column, self.row]);
    }
}

pub fn is_collapsed(core: &Core) -> bool {
    core.word(RAMTOP) < FULL_DISPLAY_RAMTOP
}

/// Puts a character at the print position. A newline moves on to the next row.
pub fn write(core: &mut Core, code: u8) -> Result<()> {
    core.spend(time::CHARACTER);
    let Position { mut row, mut column } = Position::current(core);
    let mut at = core.word(DF_CC);
    loop {
        if column == LEFT_EDGE && (row == core.peek(DF_SZ) || row == 0) {
            return Err(Report::OutOfScreen.into());
        }
        if code == NEWLINE {
            NO_LEADING_SPACE.set(core, true);
            return locate(core, Position::start_of(row.wrapping_sub(1)));
        }
        if core.peek(at) != NEWLINE {
            break;
        }
        if column != 1 {
            core.test_room(1, CHARACTER_DEPTH)?;
            core.open(at, 1);
            break;
        }
        (at, row, column) = (at.wrapping_add(1), row.wrapping_sub(1), LEFT_EDGE);
        core.set_word(DF_CC, at);
        Position { row, column }.store(core);
    }
    if (core.word(D_FILE)..core.word(VARS)).contains(&at) {
        core.set(at, code);
    } else {
        core.machine.poke(at, code);
        core.note_writes();
    }
    core.set_word(DF_CC, at.wrapping_add(1));
    core.set(S_POSN, column.wrapping_sub(1));
    Ok(())
}

/// Moves the print position, and pads the row out to it if it is short.
pub fn locate(core: &mut Core, position: Position) -> Result<()> {
    position.store(core);
    let end = core.word(VARS);
    let before = core.machine.memory.slice(0, usize::from(end)).iter().enumerate().rev();
    let newline = before.filter(|&(_, &code)| code == NEWLINE).nth(usize::from(position.row)).map_or(0, |(at, _)| at);
    let (start, wanted) = (newline as u16 + 1, usize::from(LEFT_EDGE.wrapping_sub(position.column)));
    let present = core.machine.memory.slice(start, wanted).iter().take_while(|&&code| code != NEWLINE).count();
    core.spend(
        time::LOCATING + time::BYTE_BACK * u32::from(end.saturating_sub(start)) + time::BYTE_ALONG * present as u32,
    );
    let at = start.wrapping_add(present as u16);
    core.set_word(DF_CC, at);
    // Just beyond the right edge nothing can be printed, so the row is left short.
    if present < wanted && position.column != 1 {
        core.test_room(wanted - present, CHARACTER_DEPTH)?;
        core.open(at, (wanted - present) as u16);
        core.machine.memory.slice_mut(at, wanted - present).fill(SPACE);
        core.set_word(DF_CC, start.wrapping_add(wanted as u16));
    }
    Ok(())
}

/// The position of PRINT AT's row and column.
pub fn position_at(core: &Core, row: u8, column: u8) -> Result<Position> {
    position_above(core, (ROWS - 1).checked_sub(row).ok_or(Report::IntegerOutOfRange)?, column)
}

/// The position with `below` rows under it, which must clear the lower screen.
pub fn position_above(core: &Core, below: u8, column: u8) -> Result<Position> {
    match column {
        _ if below < core.peek(DF_SZ) => Err(Report::OutOfScreen.into()),
        ..32 => Ok(Position { row: below.wrapping_add(1), column: LEFT_EDGE - column }),
        _ => Err(Report::IntegerOutOfRange.into()),
    }
}

/// Blanks the bottom `rows` rows, and leaves the print position at the first of them.
pub fn clear(core: &mut Core, rows: u8) -> Result<()> {
    TO_PRINTER.set(core, false);
    locate(core, Position::start_of(rows))?;
    if is_collapsed(core) {
        let start = core.word(DF_CC);
        core.machine.memory.slice_mut(start, usize::from(rows)).fill(NEWLINE);
        let kept = start.wrapping_add(rows.into());
        core.reclaim(kept, usize::from(core.word(VARS).saturating_sub(kept)));
        return Ok(());
    }
    // The ROM prints spaces, with the row's top bit set so that the screen is never found full.
    core.set(S_POSN + 1, rows | 0x80);
    for _ in 0..u16::from(rows) * 32 {
        write(core, SPACE)?;
        core.spend(time::CLEARED_CELL);
    }
    locate(core, Position::start_of(rows))
}

/// Leaves the print position on the lower screen's second row, where the edit line goes.
pub fn clear_lower(core: &mut Core) -> Result<()> {
    let rows = core.peek(DF_SZ);
    clear(core, rows)?;
    clear(core, rows.saturating_sub(1))
}

/// The new row is empty even in a full display file, which is why SCROLL makes CLS slow and POKEs to it unsafe.
pub fn scroll(core: &mut Core) -> Result<()> {
    if Position::current(core).column != LEFT_EDGE {
        core.transcribe("\n");
    }
    let lower = core.peek(DF_SZ);
    locate(core, Position::start_of(lower))?;
    let at = core.word(DF_CC);
    core.make_room(at, 1)?;
    core.set(at, NEWLINE);
    core.set(S_POSN + 1, lower.wrapping_add(1));
    let top = core.word(D_FILE).wrapping_add(1);
    let length = core.bytes_from(top).iter().take_while(|&&code| code != NEWLINE).count();
    core.reclaim(top, length + 1);
    Ok(())
}

/// PLOT or UNPLOT. A cell that holds anything but a block graphic counts as blank.
pub fn plot(core: &mut Core, x: u8, y: u8, ink: bool) -> Result<()> {
    /// Patterns with the bottom right quarter inked are the inverses of the others.
    fn other_half(pattern: u8) -> u8 {
        pattern ^ (INVERSE | 0x0F)
    }
    core.machine.memory.set_array(COORDS, [x, y]);
    let down = 43u8.checked_sub(y).ok_or(Report::IntegerOutOfRange)?;
    locate(core, position_at(core, down / 2, x / 2)?)?;
    let old = match core.peek(core.word(DF_CC)) {
        code @ 0..8 => code,
        code @ 0x80..0x88 => other_half(code),
        _ => 0,
    };
    let quarter = 1 << (down % 2 * 2 + x % 2);
    let new = if ink { old | quarter } else { old & !quarter };
    if new != 0 {
        NO_LEADING_SPACE.set(core, false);
    }
    write(core, if new < 8 { new } else { other_half(new) })
}

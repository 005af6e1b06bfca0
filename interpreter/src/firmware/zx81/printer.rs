//! The ZX Printer: PRBUFF holds one row, and PR_CC the low byte of the next place in it.

use sinclair_language::report::Report;

use super::display::LEFT_EDGE;
use super::system::*;
use super::time;
use crate::runtime::{Core, Result};
use crate::screen;

const WIDTH: usize = 32;
const START: u8 = PRBUFF as u8;
const END: u8 = START + WIDTH as u8;
/// Set in PR_CC while the buffer is untouched.
const UNUSED: u8 = 0x80;
const COPIED_ROWS: usize = 22;

pub fn write(core: &mut Core, code: u8) -> Result<()> {
    core.spend(time::CHARACTER);
    if code == NEWLINE || core.peek(PR_CC) & !UNUSED == END {
        flush(core)?;
    }
    if code != NEWLINE {
        let at = core.peek(PR_CC) & !UNUSED;
        core.machine.poke(PRBUFF & 0xFF00 | u16::from(at), code);
        core.note_writes();
        core.set(PR_CC, at + 1);
    }
    Ok(())
}

/// What PR_CC holds as the next character is stored.
pub fn next_place(core: &Core) -> u8 {
    Some(core.peek(PR_CC) & !UNUSED).filter(|&place| place != END).unwrap_or(START | UNUSED)
}

/// Counts down, as the screen's does.
pub fn column(core: &Core) -> u8 {
    (START + LEFT_EDGE).wrapping_sub(core.peek(PR_CC))
}

pub fn move_to(core: &mut Core, column: u8) {
    core.set(PR_CC, (START + LEFT_EDGE).wrapping_sub(column));
}

/// Prints the row if `column` has been passed. Gives what the ROM then goes on to treat as a column of the screen.
pub fn prepare_tab(core: &mut Core, column: u8) -> Result<u8> {
    match (column.wrapping_sub(core.peek(PR_CC)) | UNUSED).overflowing_add(START) {
        (ahead, true) => Ok(ahead),
        _ => flush(core).and(Ok(START | UNUSED)),
    }
}

pub fn flush(core: &mut Core) -> Result<()> {
    print_rows(core, PRBUFF, 1)
}

/// Before a report. BREAK can't add another.
pub fn flush_if_used(core: &mut Core) {
    if core.peek(PR_CC) & UNUSED == 0 {
        let _ = flush(core);
    }
}

pub fn copy(core: &mut Core) -> Result<()> {
    print_rows(core, core.word(D_FILE).wrapping_add(1), COPIED_ROWS)
}

/// Prints rows that each end in a newline, and empties the buffer.
pub fn print_rows(core: &mut Core, address: u16, count: usize) -> Result<()> {
    if core.is_break_down() {
        return Err(Report::BreakRepeats.into());
    }
    let rows: Vec<Vec<u8>> =
        core.bytes_from(address).split(|&code| code == NEWLINE).take(count).map(Vec::from).collect();
    for row in rows {
        let mut pixels = [0; 8 * WIDTH];
        for (column, &code) in row.iter().take(WIDTH).enumerate() {
            let glyph = core.machine.memory.array::<8>(core.model().font_address() + u16::from(code & 0x3F) * 8);
            for (line, bits) in glyph.into_iter().enumerate() {
                pixels[line * WIDTH + column] = if code & INVERSE == 0 { bits } else { !bits };
            }
        }
        core.machine.printer.print_row(screen::zx81_row(&row), pixels);
        core.spend(time::PRINTED_ROW);
    }
    clear_buffer(core);
    Ok(())
}

pub fn clear_buffer(core: &mut Core) {
    core.machine.memory.slice_mut(PRBUFF, WIDTH).fill(SPACE);
    core.set(PRBUFF + WIDTH as u16, NEWLINE);
    core.set(PR_CC, START | UNUSED);
}

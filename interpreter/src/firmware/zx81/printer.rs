//! The ZX Printer: PRBUFF holds one row, and PR_CC the low byte of the next place in it.

use sinclair_language::layout::zx81::*;
use sinclair_language::report::Report;

use super::codes::*;
use super::display::LEFT_EDGE;
use super::time;
use crate::screen;
use crate::stop::Result;
use crate::store::Store;

const WIDTH: usize = 32;
const START: u8 = PRBUFF.0 as u8;
const END: u8 = START + WIDTH as u8;
/// This is set in PR_CC while the buffer is untouched.
const UNUSED: u8 = 0x80;
const COPIED_ROWS: usize = 22;

pub fn write(store: &mut Store, code: u8) -> Result<()> {
    store.spend(time::CHARACTER);
    if code == NEWLINE || store.get(PR_CC) & !UNUSED == END {
        flush(store)?;
    }
    if code != NEWLINE {
        let at = store.get(PR_CC) & !UNUSED;
        store.machine.poke(PRBUFF.0 & 0xFF00 | u16::from(at), code);
        store.note_writes();
        store.set(PR_CC, at + 1);
    }
    Ok(())
}

/// Gives what PR_CC holds as the next character is stored.
pub fn next_place(store: &Store) -> u8 {
    Some(store.get(PR_CC) & !UNUSED).filter(|&place| place != END).unwrap_or(START | UNUSED)
}

/// Counts down, as the screen's does.
pub fn column(store: &Store) -> u8 {
    (START + LEFT_EDGE).wrapping_sub(store.get(PR_CC))
}

pub fn move_to(store: &mut Store, column: u8) {
    store.set(PR_CC, (START + LEFT_EDGE).wrapping_sub(column));
}

/// Prints the row if `column` has been passed. Gives what the ROM then goes on to treat as a column of the screen.
pub fn prepare_tab(store: &mut Store, column: u8) -> Result<u8> {
    match (column.wrapping_sub(store.get(PR_CC)) | UNUSED).overflowing_add(START) {
        (ahead, true) => Ok(ahead),
        _ => flush(store).and(Ok(START | UNUSED)),
    }
}

pub fn flush(store: &mut Store) -> Result<()> {
    print_rows(store, PRBUFF.0, 1)
}

/// Prints what is left before a report, to which BREAK can't add another.
pub fn flush_if_used(store: &mut Store) {
    if store.get(PR_CC) & UNUSED == 0 {
        let _ = flush(store);
    }
}

pub fn copy(store: &mut Store) -> Result<()> {
    print_rows(store, store.get(D_FILE).wrapping_add(1), COPIED_ROWS)
}

/// Prints rows that each end in a newline, and empties the buffer.
pub fn print_rows(store: &mut Store, address: u16, count: usize) -> Result<()> {
    if store.is_break_down() {
        return Err(Report::BreakRepeats.into());
    }
    let rows: Vec<Vec<u8>> =
        store.bytes_from(address).split(|&code| code == NEWLINE).take(count).map(Vec::from).collect();
    for row in rows {
        let mut pixels = [0; 8 * WIDTH];
        for (column, &code) in row.iter().take(WIDTH).enumerate() {
            let glyph = store.machine.memory.array::<8>(store.model().font_address() + u16::from(code & 0x3F) * 8);
            for (line, bits) in glyph.into_iter().enumerate() {
                pixels[line * WIDTH + column] = if code & INVERSE == 0 { bits } else { !bits };
            }
        }
        store.machine.printer.print_row(screen::zx81_row(&row), pixels);
        store.spend(time::PRINTED_ROW);
    }
    clear_buffer(store);
    Ok(())
}

pub fn clear_buffer(store: &mut Store) {
    store.machine.memory.slice_mut(PRBUFF.0, WIDTH).fill(SPACE);
    store.set_byte(PRBUFF.0 + WIDTH as u16, NEWLINE);
    store.set(PR_CC, START | UNUSED);
}

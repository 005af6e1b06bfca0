//! The ZX Printer or TS2040: its buffer of one row, and COPY.

use sinclair_language::layout::Byte;
use sinclair_language::layout::spectrum::*;
use sinclair_language::report::Report;

use super::display::{self, LEFT_COLUMN, PIXEL_LINE, WIDTH};
use super::{basic128, times};
use crate::screen::Glyphs;
use crate::stop::Result;
use crate::store::Store;

/// COPY leaves out the lower screen.
pub(crate) const COPIED_ROWS: u8 = 22;

pub(crate) fn print_buffer(store: &mut Store) -> Result<()> {
    let printed = print_row(store, PRINTER_BUFFER, WIDTH);
    clear_buffer(store);
    printed
}

pub(crate) fn copy(store: &mut Store) -> Result<()> {
    copy_rows(store, DISPLAY_FILE, COPIED_ROWS)
}

/// Prints rows of the display file from `start` on, and throws away whatever the buffer held.
pub(crate) fn copy_rows(store: &mut Store, start: u16, rows: u8) -> Result<()> {
    let printed = (0..u16::from(rows)).try_for_each(|row| {
        // Each eight rows fill a third of the screen.
        let across = (start & 0xFF) + row * WIDTH;
        print_row(store, (start & 0xFF00).wrapping_add((across >> 8) * 8 * PIXEL_LINE) | across & 0xFF, PIXEL_LINE)
    });
    clear_buffer(store);
    printed
}

/// Prints eight lines of dots, which lie `stride` bytes apart.
fn print_row(store: &mut Store, start: u16, stride: u16) -> Result<()> {
    if store.is_break_down() {
        return Err(Report::BreakRepeats.into());
    }
    store.spend(times::PRINTER_ROW);
    let dots: [u8; 256] =
        std::array::from_fn(|n| store.get(Byte(start.wrapping_add(n as u16 / WIDTH * stride + n as u16 % WIDTH))));
    let text = Glyphs::of(&store.machine).row(|line, column| dots[line * usize::from(WIDTH) + column]);
    store.machine.printer.print_row(text, dots);
    Ok(())
}

/// 128 BASIC has no buffer, but its own variables in that place.
pub(crate) fn clear_buffer(store: &mut Store) {
    if basic128::is_active(store) {
        return;
    }
    store.machine.memory.slice_mut(PRINTER_BUFFER, (WIDTH * 8).into()).fill(0);
    store.set(PR_CC.low(), 0);
    store.set(PRINTER_BUFFER_USED, false);
    // If the screen is in use, as after COPY, it is the screen's position that goes: to line 0, which is off it.
    display::move_to(store, 0, LEFT_COLUMN);
}

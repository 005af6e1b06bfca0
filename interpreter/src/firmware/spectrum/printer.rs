//! The ZX Printer or TS2040: its buffer of one row, and COPY.

use sinclair_language::report::Report;

use super::display::{self, LEFT_COLUMN, PIXEL_LINE, WIDTH};
use super::system::*;
use super::times;
use crate::runtime::{Core, Result};
use crate::screen::Glyphs;

/// COPY leaves out the lower screen.
pub(crate) const COPIED_ROWS: u8 = 22;

pub(crate) fn print_buffer(core: &mut Core) -> Result<()> {
    let printed = print_row(core, PRINTER_BUFFER, WIDTH);
    clear_buffer(core);
    printed
}

pub(crate) fn copy(core: &mut Core) -> Result<()> {
    copy_rows(core, DISPLAY_FILE, COPIED_ROWS)
}

/// Prints rows of the display file from `start` on, and throws away whatever the buffer held.
pub(crate) fn copy_rows(core: &mut Core, start: u16, rows: u8) -> Result<()> {
    let printed = (0..u16::from(rows)).try_for_each(|row| {
        // Each eight rows fill a third of the screen.
        let across = (start & 0xFF) + row * WIDTH;
        print_row(core, (start & 0xFF00).wrapping_add((across >> 8) * 8 * PIXEL_LINE) | across & 0xFF, PIXEL_LINE)
    });
    clear_buffer(core);
    printed
}

/// Prints eight lines of dots, which lie `stride` bytes apart.
fn print_row(core: &mut Core, start: u16, stride: u16) -> Result<()> {
    if core.is_break_down() {
        return Err(Report::BreakRepeats.into());
    }
    core.machine.clock.work(times::PRINTER_ROW);
    let dots: [u8; 256] =
        std::array::from_fn(|n| Byte(start.wrapping_add(n as u16 / WIDTH * stride + n as u16 % WIDTH)).get(core));
    let text = Glyphs::of(&core.machine).row(|line, column| dots[line * usize::from(WIDTH) + column]);
    core.machine.printer.print_row(text, dots);
    Ok(())
}

pub(crate) fn clear_buffer(core: &mut Core) {
    core.machine.memory.slice_mut(PRINTER_BUFFER, (WIDTH * 8).into()).fill(0);
    PR_CC.low().set(core, 0);
    PRINTER_BUFFER_USED.set(core, false);
    // If the screen is in use, as after COPY, it is the screen's position that goes: to line 0, which is off it.
    display::move_to(core, 0, LEFT_COLUMN);
}

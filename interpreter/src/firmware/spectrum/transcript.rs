//! Tells a host that keeps a transcript what the program prints on the upper screen.

use sinclair_machine::Family;

use super::display::LEFT_COLUMN;
use super::system::*;
use crate::charset;
use crate::runtime::Core;

#[inline]
fn is_wanted(core: &Core) -> bool {
    core.keeps_transcript() && !(PRINTER_IN_USE.get(core) || LOWER_SCREEN.get(core) || AUTOMATIC_LISTING.get(core))
}

#[inline]
pub(super) fn character(core: &mut Core, code: u8) {
    if is_wanted(core) {
        core.transcribe(charset::text(Family::Spectrum, code).unwrap_or(" "));
    }
}

pub(super) fn new_row(core: &mut Core) {
    if is_wanted(core) {
        core.transcribe("\n");
    }
}

/// Ends the row, if anything has been printed on it.
pub(super) fn end_row(core: &mut Core) {
    if S_POSN.low().get(core) != LEFT_COLUMN {
        new_row(core);
    }
}

/// AT is about to move the print position.
pub(super) fn jump(core: &mut Core, line: u8, column: u8) {
    if !is_wanted(core) {
        return;
    }
    let [mut from, from_line] = S_POSN.get(core).to_le_bytes();
    if line != from_line || column > from {
        end_row(core);
        from = LEFT_COLUMN;
    }
    core.transcribe(&" ".repeat((from - column).into()));
}

//! Tells a host that keeps a transcript what the program prints, in either part of the screen.

use sinclair_language::charset;
use sinclair_machine::Family;

use super::display::{LEFT_COLUMN, TOP_LINE};
use super::system::*;
use crate::runtime::Core;

#[inline]
fn is_wanted(core: &Core) -> bool {
    core.keeps_transcript() && !(PRINTER_IN_USE.get(core) || AUTOMATIC_LISTING.get(core))
}

#[inline]
pub(super) fn character(core: &mut Core, code: u8) {
    if is_wanted(core) {
        if LOWER_SCREEN.get(core) && place(core) == [LEFT_COLUMN, TOP_LINE - 1] && is_open(S_POSN.low().get(core)) {
            new_row(core);
        }
        core.transcribe(charset::text(Family::Spectrum, code).unwrap_or(" "));
    }
}

pub(super) fn new_row(core: &mut Core) {
    if is_wanted(core) {
        core.transcribe("\n");
    }
}

/// The column and line of the part in use.
fn place(core: &Core) -> [u8; 2] {
    if LOWER_SCREEN.get(core) { S_POSNL } else { S_POSN }.get(core).to_le_bytes()
}

/// The column is 0 only in memory that has just been wiped.
fn is_open(column: u8) -> bool {
    !matches!(column, 0 | LEFT_COLUMN)
}

/// Ends the row, if anything has been printed on it.
pub(super) fn end_row(core: &mut Core) {
    if is_open(place(core)[0]) {
        new_row(core);
    }
}

/// AT is about to move the print position.
pub(super) fn jump(core: &mut Core, line: u8, column: u8) {
    if !is_wanted(core) {
        return;
    }
    let [mut from, from_line] = place(core);
    if line != from_line || column > from {
        end_row(core);
        from = LEFT_COLUMN;
    }
    core.transcribe(&" ".repeat((from - column).into()));
}

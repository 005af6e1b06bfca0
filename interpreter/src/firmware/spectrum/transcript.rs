//! Tells a host that keeps a transcript what the program prints, in either part of the screen.

use sinclair_language::charset;
use sinclair_language::layout::spectrum::*;
use sinclair_machine::Family;

use super::display::{LEFT_COLUMN, TOP_LINE};
use crate::firmware::{Reentry, System};
use crate::store::Store;

#[inline]
fn is_wanted(system: &System<impl Reentry>) -> bool {
    system.schedule.keeps_transcript && !(system.store.get(PRINTER_IN_USE) || system.store.get(AUTOMATIC_LISTING))
}

#[inline]
pub(crate) fn character(system: &mut System<impl Reentry>, code: u8) {
    if is_wanted(system) {
        if system.store.get(LOWER_SCREEN)
            && place(&system.store) == [LEFT_COLUMN, TOP_LINE - 1]
            && is_open(system.store.get(S_POSN.low()))
        {
            new_row(system);
        }
        system.transcribe(charset::text(Family::Spectrum, code).unwrap_or(" "));
    }
}

pub(crate) fn new_row(system: &mut System<impl Reentry>) {
    if is_wanted(system) {
        system.transcribe("\n");
    }
}

/// Gives the column and line of the part in use.
fn place(store: &Store) -> [u8; 2] {
    store.get(if store.get(LOWER_SCREEN) { S_POSNL } else { S_POSN }).to_le_bytes()
}

/// The column is 0 only in memory that has just been wiped.
fn is_open(column: u8) -> bool {
    !matches!(column, 0 | LEFT_COLUMN)
}

/// Ends the row, if anything has been printed on it.
pub(crate) fn end_row(system: &mut System<impl Reentry>) {
    if is_open(place(&system.store)[0]) {
        new_row(system);
    }
}

/// AT is about to move the print position.
pub(crate) fn jump(system: &mut System<impl Reentry>, line: u8, column: u8) {
    if !is_wanted(system) {
        return;
    }
    let [mut from, from_line] = place(&system.store);
    if line != from_line || column > from {
        end_row(system);
        from = LEFT_COLUMN;
    }
    system.transcribe(&" ".repeat((from - column).into()));
}

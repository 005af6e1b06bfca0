//! Channel P of 128 BASIC, which is a printer on the RS232 port. Its rows join those of the ZX Printer.

use sinclair_language::charset::{self, COPYRIGHT};
use sinclair_language::layout::spectrum::*;
use sinclair_language::report::Report;
use sinclair_machine::Family;

use crate::firmware::spectrum::codes::{AT, COMMA, ENTER, FIRST_TOKEN_OF_128, INK, TAB};
use crate::firmware::spectrum::{channels, print};
use crate::firmware::{Reentry, System};
use crate::stop::Result;
use crate::store::Store;

/// The channel holds these addresses, at which the real machine has routines in RAM.
pub(crate) const INPUT: u16 = 0x5B2F;
pub(crate) const OUTPUT: u16 = 0x5B34;
/// Each rate that FORMAT can give has its value for BAUD, which is a bit's time in turns of a loop.
const RATES: [(u16, u16); 8] =
    [(50, 2725), (110, 1236), (300, 451), (600, 224), (1200, 110), (2400, 54), (4800, 25), (9600, 11)];
const FASTEST: u16 = RATES[RATES.len() - 1].1;
/// A character is sent as this many bits.
const BITS: u32 = 11;
const TURN: u32 = 26;
const BIT_OVERHEAD: u32 = 85;
const COMMA_STOPS: u8 = 8;

pub(super) fn start(store: &mut Store) {
    channels::set_printer_routines(store, OUTPUT, INPUT);
    store.set(BAUD, FASTEST);
    store.set(COL, 0);
    store.set(WIDTH, 80);
    store.set(TVPARS, 0);
}

/// Carries out `FORMAT "p";rate`, which takes the first rate that is as fast.
pub(crate) fn format(store: &mut Store, device: &[u8], rate: u16) -> Result<()> {
    match (device, rate) {
        (b"p" | b"P", 0) => return Err(Report::InvalidBaudRate.into()),
        (b"p" | b"P", _) => {
            store.set(BAUD, RATES.iter().find(|known| known.0 >= rate).map_or(FASTEST, |known| known.1))
        }
        ([_], _) => return Err(Report::Nonsense.into()),
        _ => return Err(Report::InvalidDeviceName.into()),
    }
    Ok(())
}

/// Prints a code. Keywords are spelt out, and graphics are question marks.
pub(crate) fn put(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    let store = &mut system.store;
    match store.get(TVPARS) {
        0 if code >= FIRST_TOKEN_OF_128 => print::keyword(system, code),
        0 => put_plain(store, code),
        operands => {
            store.set(TVPARS, operands - 1);
            match store.get(TVDATA).to_le_bytes() {
                _ if operands > 1 => store.set(TVDATA.high(), code),
                [AT, _] => move_to(store, code)?,
                [TAB, column] => move_to(store, column)?,
                _ => {}
            }
            Ok(())
        }
    }
}

fn put_plain(store: &mut Store, code: u8) -> Result<()> {
    store.set(NO_LEADING_SPACE, code == b' ');
    match code {
        ENTER => new_row(store),
        COMMA => {
            let to_edge = store.get(WIDTH).wrapping_sub(store.get(COL)).wrapping_sub(1).saturating_add(1);
            (0..to_edge.min(COMMA_STOPS - store.get(COL) % COMMA_STOPS)).try_for_each(|_| put_plain(store, b' '))
        }
        ..INK => Ok(()),
        INK..b' ' => {
            // The ROM waits for two operands after a colour too, and gives a false report for all of those but INK.
            store.set(TVDATA.low(), code);
            store.set(TVPARS, 2);
            if matches!(code, INK | AT | TAB) { Ok(()) } else { Err(Report::EndOfFile.into()) }
        }
        _ => {
            if store.get(COL).wrapping_add(1) > store.get(WIDTH) {
                new_row(store)?;
            }
            store.set(COL, store.get(COL).wrapping_add(1));
            send(store, charset::text(Family::Spectrum, code).filter(|_| code < COPYRIGHT).unwrap_or("?"))
        }
    }
}

/// Prints spaces as far as a column, on the next row if need be. Column 0 always starts a row.
fn move_to(store: &mut Store, column: u8) -> Result<()> {
    let column = column.checked_rem(store.get(WIDTH)).unwrap_or(0);
    if column == 0 {
        return new_row(store);
    }
    while store.get(COL) != column {
        put_plain(store, b' ')?;
    }
    Ok(())
}

/// The carriage return and the line feed each take their time.
fn new_row(store: &mut Store) -> Result<()> {
    store.set(COL, 0);
    send(store, "")?;
    send(store, "\n")
}

fn send(store: &mut Store, text: &str) -> Result<()> {
    if store.is_break_down() {
        return Err(Report::Break.into());
    }
    store.spend(BITS * (BIT_OVERHEAD + TURN * u32::from(store.get(BAUD))));
    store.machine.printer.type_text(text);
    Ok(())
}

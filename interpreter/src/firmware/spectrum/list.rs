//! LIST, the automatic listing, and the showing of a line with its cursor.

use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::*;
use sinclair_language::listing::pieces::HIDDEN_LENGTH;
use sinclair_language::report::Report;

use super::channels::{self, COMMANDS, put};
use super::codes::*;
use super::colour::{self, Temporary};
use super::keyboard::GRAPHICS_MODE;
use super::{display, print, quirks, times};
use crate::firmware::{Reentry, System};
use crate::stop::{Result, Stop};
use crate::store::Store;

/// A line number has 14 bits.
pub(crate) const LINE_NUMBER_BITS: u16 = 0x3FFF;
/// The automatic listing starts no further than this before the current line: a screenful, were it all text.
const SCREENFUL: u16 = 704;

/// Carries out LIST and LLIST, which also make `line` the current one.
pub(crate) fn list(system: &mut System<impl Reentry>, line: u16) -> Result<()> {
    system.store.set(E_PPC, line & LINE_NUMBER_BITS);
    let address = system.store.find_line(line & LINE_NUMBER_BITS);
    list_from(system, address)
}

/// Shows a part of the program that includes the current line.
pub(crate) fn automatic(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.set(TV_FLAG, 0);
    system.store.set(AUTOMATIC_LISTING, true);
    display::clear_all(system)?;
    system.store.set(LOWER_SCREEN, true);
    let height = system.store.get(DF_SZ);
    display::clear_lines(&mut system.store, height);
    system.store.set(LOWER_SCREEN, false);
    system.store.set(LISTING_SHOWN, true);
    let address = top_line(&mut system.store);
    let listed = list_from(system, address);
    system.store.set(AUTOMATIC_LISTING, false);
    match listed {
        Err(Stop::Report(Report::OutOfScreen)) => channels::select(&mut system.store, COMMANDS),
        other => other,
    }
}

/// Brings S_TOP within reach of the current line, and gives its address.
fn top_line(store: &mut Store) -> u16 {
    store.set(S_TOP, store.get(S_TOP).min(store.get(E_PPC)));
    let (mut address, current) = (store.find_line(store.get(S_TOP)), store.find_line(store.get(E_PPC)));
    while address < current.saturating_sub(SCREENFUL) {
        address = store.line_after(address);
        store.set(S_TOP, store.word(address).swap_bytes());
    }
    if store.line_number_at(address) == Some(store.get(S_TOP)) { address } else { store.line_before(address) }
}

/// Gives the number of the line after the given one, or of the last line.
pub(crate) fn number_after(store: &mut Store, line: u16) -> u16 {
    let address = store.find_line(line.wrapping_add(1));
    let address = if store.line_number_at(address).is_some() { address } else { store.line_before(address) };
    store.line_number_at(address).unwrap_or(0)
}

fn list_from(system: &mut System<impl Reentry>, mut address: u16) -> Result<()> {
    let mut may_scroll = true;
    while let Some(number) = system.store.line_number_at(address) {
        let is_current = number == system.store.get(E_PPC);
        if !is_current {
            may_scroll = number < system.store.get(E_PPC);
        }
        system.store.set(BREG, may_scroll.into());
        address = show_line(system, address, number)?;
        put(system, ENTER)?;
        if system.store.get(AUTOMATIC_LISTING) && system.store.get(S_POSN.high()) == system.store.get(DF_SZ) {
            if !may_scroll {
                break;
            }
            let old_top = system.store.get(S_TOP);
            let top = number_after(&mut system.store, old_top);
            system.store.set(S_TOP, top);
        }
    }
    Ok(())
}

/// Lists the line at `address`, less its ENTER, and gives the address after it.
pub(crate) fn show_line(system: &mut System<impl Reentry>, address: u16, number: u16) -> Result<u16> {
    let is_current = number == system.store.get(E_PPC);
    channels::put_all(system, &line_number(number, Some(b' ')))?;
    if is_current {
        put(system, b'>')?;
    }
    system.store.set(NO_LEADING_SPACE, is_current);
    show_text(system, address.wrapping_add(line::HEADER))
}

/// Gives four digits, with `padding` for leading zeros. Above 9999 the first is whatever follows `9` in the character
/// set.
pub(crate) fn line_number(number: u16, padding: Option<u8>) -> Vec<u8> {
    let digit = |place: u16| match place {
        2.. if number < place => padding,
        1000 => Some(b'0' + (number / place) as u8),
        _ => Some(b'0' + (number / place % 10) as u8),
    };
    [1000, 100, 10, 1].into_iter().filter_map(digit).collect()
}

/// Prints as far as an ENTER, with the cursor and the error mark if they lie there, and gives the address after it.
pub(crate) fn show_text(system: &mut System<impl Reentry>, mut address: u16) -> Result<u16> {
    system.store.set(IN_QUOTES, false);
    system.store.set(LISTING_LETTERS, system.store.get(IN_INPUT));
    loop {
        system.store.spend(times::LISTED_BYTE);
        system.check_alarm()?;
        if address == system.store.get(X_PTR) {
            flash(system, b'?')?;
        }
        if address == system.store.get(K_CUR) {
            show_cursor(system)?;
        }
        if system.store.byte(address) == NUMBER {
            address = address.wrapping_add(HIDDEN_LENGTH as u16);
        }
        let code = system.store.byte(address);
        address = address.wrapping_add(1);
        if code == ENTER {
            return Ok(address);
        }
        follow_mode(&mut system.store, code);
        put(system, code)?;
    }
}

/// Keeps track of whether a keyword could come next. The TS2068 prints its own as keywords only where one could.
fn follow_mode(store: &mut Store, code: u8) {
    let (is_timex, letters) = (quirks(store).has_timex_basic, store.get(LISTING_LETTERS));
    if is_timex {
        store.set(NO_TIMEX_KEYWORDS, letters);
    }
    if code == b'"' {
        store.set(IN_QUOTES, !store.get(IN_QUOTES));
    }
    let letters = match code {
        DELETE if is_timex => true,
        ..=b' ' | b'0'..=b'9' => letters,
        ON_ERR if is_timex => letters,
        THEN => false,
        b':' => store.get(IN_INPUT) || store.get(IN_QUOTES),
        _ => true,
    };
    store.set(LISTING_LETTERS, letters);
}

fn show_cursor(system: &mut System<impl Reentry>) -> Result<()> {
    let letter = match system.store.get(MODE) {
        0 => {
            system.store.set(L_MODE, system.store.get(LISTING_LETTERS));
            match (system.store.get(L_MODE), system.store.get(CAPS_LOCK)) {
                (false, _) => b'K',
                (true, false) => b'L',
                (true, true) => b'C',
            }
        }
        1 => b'E',
        GRAPHICS_MODE => b'G',
        // Programs POKE MODE to get other cursors.
        mode => mode.rotate_left(1).wrapping_add(b'C'),
    };
    flash(system, letter)
}

/// Prints a character that flashes, as the cursor does.
pub(crate) fn flash(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    let colours = Temporary::save(&system.store);
    colour::start_flashing(&mut system.store);
    print::print(system, code)?;
    colours.restore(&mut system.store);
    Ok(())
}

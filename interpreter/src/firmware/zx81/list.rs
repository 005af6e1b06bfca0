//! LIST, and the listing that the editor shows by itself.

use std::cmp::Ordering;

use sinclair_language::layout::zx81::*;
use sinclair_language::layout::{NUMBER_LENGTH, line};

use super::codes::*;
use super::{display, print, time};
use crate::firmware::{Reentry, System};
use crate::stop::Result;
use crate::store::Store;

const CURRENT_LINE: u8 = 0x12 | INVERSE;
const SYNTAX_MARKER: u8 = 0x38 | INVERSE;
const LETTER_CURSOR: u8 = 0x31 | INVERSE;
const KEYWORD_CURSOR: u8 = 0x30 | INVERSE;
const GRAPHICS_CURSOR: u8 = 0x2C | INVERSE;

pub fn program(system: &mut System<impl Reentry>, line: u16) -> Result<()> {
    let line = line & 0x3FFF;
    system.store.set(E_PPC, line);
    let address = system.store.find_line(line);
    lines(system, address, &mut false)
}

/// Lines are taken to end at their first newline, whatever their length says. `is_behind` is kept true until the
/// current line has been listed whole.
fn lines(system: &mut System<impl Reentry>, mut address: u16, is_behind: &mut bool) -> Result<()> {
    while let Some(number) = system.store.line_number_at(address) {
        let order = number.cmp(&system.store.get(E_PPC));
        if order != Ordering::Equal {
            *is_behind = order == Ordering::Less;
        }
        match line(system, address, number)? {
            next if next > address => address = next,
            _ => break,
        }
        system.check_alarm()?;
    }
    *is_behind = false;
    Ok(())
}

/// Lists the line at `address`, and gives the address after it.
pub fn line(system: &mut System<impl Reentry>, address: u16, number: u16) -> Result<u16> {
    line_number(system, number, true)?;
    print::code(system, if number == system.store.get(E_PPC) { CURRENT_LINE } else { SPACE })?;
    text(system, address.wrapping_add(line::HEADER))
}

/// Prints four digits, of which the first goes on into the letters above 9999.
pub fn line_number(system: &mut System<impl Reentry>, number: u16, padded: bool) -> Result<()> {
    for (power, digit) in [(1000, number / 1000), (100, number / 100 % 10), (10, number / 10 % 10), (0, number % 10)] {
        if number >= power {
            print::code(system, DIGIT_0.wrapping_add(digit as u8))?;
        } else if padded {
            print::code(system, SPACE)?;
        }
    }
    Ok(())
}

/// Lists up to a newline and gives the address after it. The place is kept in CH_ADD, since printing moves memory.
pub fn text(system: &mut System<impl Reentry>, address: u16) -> Result<u16> {
    system.store.set(CH_ADD, address);
    system.store.set(NO_LEADING_SPACE, true);
    for _ in 0..u16::MAX {
        if system.store.get(CH_ADD) == system.store.get(X_PTR) {
            print::code(system, SYNTAX_MARKER)?;
        }
        let at = system.store.get(CH_ADD);
        let code = system.store.byte(at);
        let hidden = if code == system.store.codes.number_marker { NUMBER_LENGTH as u16 } else { 0 };
        system.store.set(CH_ADD, at.wrapping_add(1 + hidden));
        system.store.spend(time::LISTED_CHARACTER);
        match code {
            NEWLINE => return print::code(system, NEWLINE).and(Ok(at.wrapping_add(1))),
            CURSOR => {
                let cursor = cursor(&system.store, at);
                display::write(&mut system.store, cursor)?
            }
            _ if hidden == 0 => print::expanded(system, code)?,
            _ => {}
        }
    }
    Ok(address)
}

/// The cursor is K where a keyword is due: after nothing but a line number, or after THEN.
fn cursor(store: &Store, at: u16) -> u8 {
    let start = store.get(E_LINE);
    let before = store.machine.memory.slice(start, usize::from(at.saturating_sub(start)));
    let last_word = before.iter().rfind(|&&code| code >= store.codes.a);
    match last_word.is_none_or(|&code| code == store.codes.then) && !store.get(IN_INPUT) {
        _ if store.get(MODE) != 0 => GRAPHICS_CURSOR,
        true => KEYWORD_CURSOR,
        false => LETTER_CURSOR,
    }
}

/// Gives the address of the line before `number`'s place, or of the first line.
pub fn line_before(store: &mut Store, number: u16) -> u16 {
    let place = store.find_line(number);
    store.line_before(place)
}

/// Gives the number of the first line from `number` on, or else of the last line.
pub fn nearest_line(store: &mut Store, number: u16) -> u16 {
    let (after, before) = (store.find_line(number), line_before(store, number));
    store.line_number_at(after).or(store.line_number_at(before)).unwrap_or(0)
}

/// Lists from S_TOP, which moves down until the current line is on the screen. A report here only ends the list.
pub fn automatic(system: &mut System<impl Reentry>) {
    loop {
        let _ = display::clear(&mut system.store, display::ROWS);
        let (current, top) = (system.store.get(E_PPC), system.store.get(S_TOP).min(system.store.get(E_PPC)));
        system.store.set(S_TOP, top);
        let exact =
            Some(system.store.find_line(top)).filter(|&address| system.store.line_number_at(address) == Some(top));
        let (first, mut is_behind) = (exact.unwrap_or_else(|| line_before(&mut system.store, top)), false);
        let _ = lines(system, first, &mut is_behind);
        let previous = line_before(&mut system.store, current);
        let lower = match system.store.get(CH_ADD) <= previous {
            true => system.store.line_number_at(previous).unwrap_or(0),
            false => nearest_line(&mut system.store, top.wrapping_add(1)),
        };
        if !is_behind || lower <= top || lower > current {
            return;
        }
        system.store.set(S_TOP, lower);
    }
}

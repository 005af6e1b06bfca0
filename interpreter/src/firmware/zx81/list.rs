//! LIST, and the listing that the editor shows by itself.

use std::cmp::Ordering;

use sinclair_language::syntax::text::NUMBER_LENGTH;

use super::system::*;
use super::{display, print, time};
use crate::runtime::{Core, LINE_HEADER, Result};

const CURRENT_LINE: u8 = 0x12 | INVERSE;
const SYNTAX_MARKER: u8 = 0x38 | INVERSE;
const LETTER_CURSOR: u8 = 0x31 | INVERSE;
const KEYWORD_CURSOR: u8 = 0x30 | INVERSE;
const GRAPHICS_CURSOR: u8 = 0x2C | INVERSE;

pub fn program(core: &mut Core, line: u16) -> Result<()> {
    let line = line & 0x3FFF;
    core.set_word(E_PPC, line);
    let address = core.find_line(line);
    lines(core, address, &mut false)
}

/// Lines are taken to end at their first newline, whatever their length says. `is_behind` is kept true until the
/// current line has been listed whole.
fn lines(core: &mut Core, mut address: u16, is_behind: &mut bool) -> Result<()> {
    while let Some(number) = core.line_number_at(address) {
        let order = number.cmp(&core.word(E_PPC));
        if order != Ordering::Equal {
            *is_behind = order == Ordering::Less;
        }
        line_number(core, number, true)?;
        print::code(core, if order == Ordering::Equal { CURRENT_LINE } else { SPACE })?;
        match text(core, address.wrapping_add(LINE_HEADER))? {
            next if next > address => address = next,
            _ => break,
        }
        core.attend()?;
    }
    *is_behind = false;
    Ok(())
}

/// Four digits, of which the first goes on into the letters above 9999.
pub fn line_number(core: &mut Core, number: u16, padded: bool) -> Result<()> {
    for (power, digit) in [(1000, number / 1000), (100, number / 100 % 10), (10, number / 10 % 10), (0, number % 10)] {
        if number >= power {
            print::code(core, DIGIT_0.wrapping_add(digit as u8))?;
        } else if padded {
            print::code(core, SPACE)?;
        }
    }
    Ok(())
}

/// Lists up to a newline and gives the address after it. The place is kept in CH_ADD, since printing moves memory.
pub fn text(core: &mut Core, address: u16) -> Result<u16> {
    core.set_word(CH_ADD, address);
    NO_LEADING_SPACE.set(core, true);
    for _ in 0..u16::MAX {
        if core.word(CH_ADD) == core.word(X_PTR) {
            print::code(core, SYNTAX_MARKER)?;
        }
        let at = core.word(CH_ADD);
        let code = core.peek(at);
        let hidden = if code == core.codes.number_marker { NUMBER_LENGTH as u16 } else { 0 };
        core.set_word(CH_ADD, at.wrapping_add(1 + hidden));
        core.spend(time::LISTED_CHARACTER);
        match code {
            NEWLINE => return print::code(core, NEWLINE).and(Ok(at.wrapping_add(1))),
            CURSOR => display::write(core, cursor(core, at))?,
            _ if hidden == 0 => print::expanded(core, code)?,
            _ => {}
        }
    }
    Ok(address)
}

/// K where a keyword is due: after nothing but a line number, or after THEN.
fn cursor(core: &Core, at: u16) -> u8 {
    let start = core.word(E_LINE);
    let before = core.machine.memory.slice(start, usize::from(at.saturating_sub(start)));
    let last_word = before.iter().rfind(|&&code| code >= core.codes.a);
    match last_word.is_none_or(|&code| code == core.codes.then) && !IN_INPUT.is_set(core) {
        _ if core.peek(MODE) != 0 => GRAPHICS_CURSOR,
        true => KEYWORD_CURSOR,
        false => LETTER_CURSOR,
    }
}

/// The address of the line before `number`'s place, or of the first line.
pub fn line_before(core: &mut Core, number: u16) -> u16 {
    let place = core.find_line(number);
    let starts = std::iter::successors(Some(PROGRAM), |&line| {
        Some(core.line_after(line)).filter(|&next| line < next && next < place)
    });
    starts.last().unwrap_or(PROGRAM)
}

/// The number of the first line from `number` on, or else of the last line.
pub fn nearest_line(core: &mut Core, number: u16) -> u16 {
    let (after, before) = (core.find_line(number), line_before(core, number));
    core.line_number_at(after).or(core.line_number_at(before)).unwrap_or(0)
}

/// Lists from S_TOP, which moves down until the current line is on the screen. A report here only ends the list.
pub fn automatic(core: &mut Core) {
    loop {
        let _ = display::clear(core, display::ROWS);
        let (current, top) = (core.word(E_PPC), core.word(S_TOP).min(core.word(E_PPC)));
        core.set_word(S_TOP, top);
        let exact = Some(core.find_line(top)).filter(|&address| core.line_number_at(address) == Some(top));
        let (first, mut is_behind) = (exact.unwrap_or_else(|| line_before(core, top)), false);
        let _ = lines(core, first, &mut is_behind);
        let previous = line_before(core, current);
        let lower = match core.word(CH_ADD) <= previous {
            true => core.line_number_at(previous).unwrap_or(0),
            false => nearest_line(core, top.wrapping_add(1)),
        };
        if !is_behind || lower <= top || lower > current {
            return;
        }
        core.set_word(S_TOP, lower);
    }
}

//! LIST, the automatic listing, and the showing of a line with its cursor.

use sinclair_language::report::Report;

use super::channels::{self, COMMANDS, put};
use super::codes::*;
use super::colour::{self, Temporary};
use super::keyboard::GRAPHICS_MODE;
use super::system::*;
use super::variant::variant;
use super::{display, print, times};
use crate::runtime::{Core, LINE_HEADER, Result, Stop};

/// A line number has 14 bits.
pub(super) const LINE_NUMBER_BITS: u16 = 0x3FFF;
/// The automatic listing starts no further than this before the current line: a screenful, were it all text.
const SCREENFUL: u16 = 704;
const HIDDEN_NUMBER: u16 = 6;

/// LIST and LLIST, which also make `line` the current one.
pub(crate) fn list(core: &mut Core, line: u16) -> Result<()> {
    E_PPC.set(core, line & LINE_NUMBER_BITS);
    let address = core.find_line(line & LINE_NUMBER_BITS);
    list_from(core, address)
}

/// Shows a part of the program that includes the current line.
pub(crate) fn automatic(core: &mut Core) -> Result<()> {
    TV_FLAG.set(core, 0);
    AUTOMATIC_LISTING.set(core, true);
    display::clear_all(core)?;
    LOWER_SCREEN.set(core, true);
    display::clear_lines(core, DF_SZ.get(core));
    LOWER_SCREEN.set(core, false);
    LISTING_SHOWN.set(core, true);
    let address = top_line(core);
    let listed = list_from(core, address);
    AUTOMATIC_LISTING.set(core, false);
    match listed {
        Err(Stop::Report(Report::OutOfScreen)) => channels::select(core, COMMANDS),
        other => other,
    }
}

/// Brings S_TOP within reach of the current line, and gives its address.
fn top_line(core: &mut Core) -> u16 {
    S_TOP.set(core, S_TOP.get(core).min(E_PPC.get(core)));
    let (mut address, current) = (core.find_line(S_TOP.get(core)), core.find_line(E_PPC.get(core)));
    while address < current.saturating_sub(SCREENFUL) {
        address = core.line_after(address);
        S_TOP.set(core, core.word(address).swap_bytes());
    }
    if core.line_number_at(address) == Some(S_TOP.get(core)) { address } else { line_before(core, address) }
}

/// The first line is its own predecessor.
pub(super) fn line_before(core: &Core, address: u16) -> u16 {
    let next = |&line: &u16| Some(core.line_after(line)).filter(|&next| line < next && next < address);
    std::iter::successors(Some(PROG.get(core)), next).last().unwrap_or(address)
}

/// The number of the line after the given one, or of the last line.
pub(super) fn number_after(core: &mut Core, line: u16) -> u16 {
    let address = core.find_line(line.wrapping_add(1));
    let address = if core.line_number_at(address).is_some() { address } else { line_before(core, address) };
    core.line_number_at(address).unwrap_or(0)
}

fn list_from(core: &mut Core, mut address: u16) -> Result<()> {
    let mut may_scroll = true;
    while let Some(number) = core.line_number_at(address) {
        let is_current = number == E_PPC.get(core);
        if !is_current {
            may_scroll = number < E_PPC.get(core);
        }
        BREG.set(core, may_scroll.into());
        address = show_line(core, address, number)?;
        put(core, ENTER)?;
        if AUTOMATIC_LISTING.get(core) && S_POSN.high().get(core) == DF_SZ.get(core) {
            if !may_scroll {
                break;
            }
            let top = number_after(core, S_TOP.get(core));
            S_TOP.set(core, top);
        }
    }
    Ok(())
}

/// Lists the line at `address`, less its ENTER, and gives the address after it.
pub(crate) fn show_line(core: &mut Core, address: u16, number: u16) -> Result<u16> {
    let is_current = number == E_PPC.get(core);
    channels::put_all(core, &line_number(number, Some(b' ')))?;
    if is_current {
        put(core, b'>')?;
    }
    NO_LEADING_SPACE.set(core, is_current);
    show_text(core, address.wrapping_add(LINE_HEADER))
}

/// Four digits, with `padding` for leading zeros. Above 9999 the first is whatever follows `9` in the character set.
pub(crate) fn line_number(number: u16, padding: Option<u8>) -> Vec<u8> {
    let digit = |place: u16| match place {
        2.. if number < place => padding,
        1000 => Some(b'0' + (number / place) as u8),
        _ => Some(b'0' + (number / place % 10) as u8),
    };
    [1000, 100, 10, 1].into_iter().filter_map(digit).collect()
}

/// Prints as far as an ENTER, with the cursor and the error mark if they lie there, and gives the address after it.
pub(crate) fn show_text(core: &mut Core, mut address: u16) -> Result<u16> {
    IN_QUOTES.set(core, false);
    LISTING_LETTERS.set(core, IN_INPUT.get(core));
    loop {
        core.machine.clock.work(times::LISTED_BYTE);
        core.attend()?;
        if address == X_PTR.get(core) {
            flash(core, b'?')?;
        }
        if address == K_CUR.get(core) {
            show_cursor(core)?;
        }
        if core.peek(address) == NUMBER {
            address = address.wrapping_add(HIDDEN_NUMBER);
        }
        let code = core.peek(address);
        address = address.wrapping_add(1);
        if code == ENTER {
            return Ok(address);
        }
        follow_mode(core, code);
        put(core, code)?;
    }
}

/// Keeps track of whether a keyword could come next. The TS2068 prints its own as keywords only where one could.
fn follow_mode(core: &mut Core, code: u8) {
    let (is_timex, letters) = (variant(core).has_timex_basic, LISTING_LETTERS.get(core));
    if is_timex {
        NO_TIMEX_KEYWORDS.set(core, letters);
    }
    if code == b'"' {
        IN_QUOTES.set(core, !IN_QUOTES.get(core));
    }
    let letters = match code {
        DELETE if is_timex => true,
        ..=b' ' | b'0'..=b'9' => letters,
        ON_ERR if is_timex => letters,
        THEN => false,
        b':' => IN_INPUT.get(core) || IN_QUOTES.get(core),
        _ => true,
    };
    LISTING_LETTERS.set(core, letters);
}

fn show_cursor(core: &mut Core) -> Result<()> {
    let letter = match MODE.get(core) {
        0 => {
            L_MODE.set(core, LISTING_LETTERS.get(core));
            match (L_MODE.get(core), CAPS_LOCK.get(core)) {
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
    flash(core, letter)
}

fn flash(core: &mut Core, code: u8) -> Result<()> {
    let colours = Temporary::save(core);
    colour::start_flashing(core);
    print::print(core, code)?;
    colours.restore(core);
    Ok(())
}

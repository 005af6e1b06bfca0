//! The steps of PRINT, LPRINT and INPUT, each given a value that has already been worked out.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;

use super::channels::{self, ANSWERS, put, put_all};
use super::display::{self, LEFT_COLUMN, TOP_LINE};
use super::{codes, colour, editor, quirks, times};
use crate::depth;
use crate::firmware::typing::Typed;
use crate::firmware::{Reentry, System, digits};
use crate::host::Prompt;
use crate::stop::Result;
use crate::store::{Span, Store};

/// Starts a PRINT or LPRINT.
pub(crate) fn start_print(store: &mut Store, stream: i8) -> Result<()> {
    channels::select(store, stream)?;
    if quirks(store).has_timex_basic {
        store.set(NO_TIMEX_KEYWORDS, true);
    }
    colour::start_temporary(store);
    Ok(())
}

pub(crate) fn start_input(store: &mut Store) -> Result<()> {
    channels::select(store, ANSWERS)?;
    display::clear_lower_screen(store)?;
    store.set(TV_FLAG, 1);
    Ok(())
}

pub(crate) fn finish_input(store: &mut Store) -> Result<()> {
    // The upper screen's position comes out from under the lower one, and `scroll?` waits for a whole new screenful.
    let [column, line] = store.get(S_POSN).to_le_bytes();
    let (line, column) = if store.get(DF_SZ) < line { (line, column) } else { (store.get(DF_SZ), LEFT_COLUMN) };
    store.set(S_POSN, u16::from_le_bytes([column, line]));
    store.set(SCR_CT, (TOP_LINE + 1).wrapping_sub(line));
    store.set(LOWER_SCREEN, false);
    display::move_to(store, line, column);
    display::clear_lower_screen(store)
}

pub(crate) fn print_number(system: &mut System<impl Reentry>, number: Number) -> Result<()> {
    let digits = digits::of_number(&mut system.store, number);
    put_all(system, &digits)
}

pub(crate) fn print_string(system: &mut System<impl Reentry>, span: Span) -> Result<()> {
    (0..span.length).try_for_each(|offset| put(system, system.store.byte(span.address.wrapping_add(offset))))
}

/// Even a colour statement works by sending control codes to whichever channel was last used.
pub(crate) fn put_colour(system: &mut System<impl Reentry>, keyword: Keyword, value: Number) -> Result<()> {
    let control = match keyword {
        Keyword::Ink => codes::INK,
        Keyword::Paper => codes::PAPER,
        Keyword::Flash => codes::FLASH,
        Keyword::Bright => codes::BRIGHT,
        Keyword::Inverse => codes::INVERSE,
        _ => codes::OVER,
    };
    let value = system.store.to_byte(value)?;
    put_all(system, &[control, value])
}

/// Takes an answer in the work space. Unless it is a LINE, it is an expression that has passed the syntax check.
/// One is refused unless `had_room` says that the check could have read its numbers.
pub(crate) fn ask<R: Reentry>(
    system: &mut System<R>,
    is_string: bool,
    is_line: bool,
    had_room: fn(&mut System<R>, u16) -> bool,
) -> Result<Span> {
    system.store.spend(times::ANSWER);
    system.store.clear_work_space();
    let is_quoted = is_string && !is_line;
    let blank: &[u8] = if is_quoted { b"\"\"\r" } else { b"\r" };
    system.store.test_growth(blank.len(), depth::STARTING_ANSWER)?;
    let start = system.store.temporary(blank)?.address;
    system.store.set(K_CUR, start.wrapping_add(is_quoted.into()));
    system.store.set(IN_INPUT, true);
    system.store.set(INPUT_LINE, is_line);
    system.store.set(NUMERIC_INPUT, !is_string);
    let (prompt, typed) = if is_string { (Prompt::Text, Typed::String) } else { (Prompt::Number, Typed::Number) };
    let is_stop = |store: &Store| !is_line && store.byte(store.meaningful_after(start.wrapping_sub(1))) == codes::STOP;
    loop {
        editor::edit(system, prompt)?;
        if is_line || is_stop(&system.store) {
            break;
        }
        let text = editor::text(&system.store);
        let report = match editor::check(&mut system.store, 0, typed)? {
            true if had_room(system, start) => break,
            true => editor::replace(&mut system.store, &text).map(|()| Report::OutOfMemory)?,
            false => Report::Nonsense,
        };
        if !system.store.get(K_CHANNEL) {
            return Err(report.into());
        }
        system.warn_of_refusal(&text);
    }
    // The answer stays on the screen, without its cursor.
    system.store.set(K_CUR.high(), 0);
    if system.store.get(K_CHANNEL) {
        editor::show(system)?;
        let end = system.store.get(ECHO_E);
        display::move_to_place(&mut system.store, end);
    }
    let length = editor::text(&system.store).len() as u16;
    system.store.set(IN_INPUT, false);
    system.store.set(INPUT_LINE, false);
    if is_stop(&system.store) { Err(Report::StopInInput.into()) } else { Ok(Span { address: start, length }) }
}

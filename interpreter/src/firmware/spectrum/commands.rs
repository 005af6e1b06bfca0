//! The main loop's two ends: taking a command or a program line, and giving a report.

use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::*;
use sinclair_language::listing;
use sinclair_language::report::Report;

use super::channels::{self, COMMANDS};
use super::codes::{END_MARK, ENTER};
use super::display::{self, LOWER_ROWS, TOP_LINE};
use super::{basic128, editor, list, printer, quirks, timex};
use crate::firmware::typing::Typed;
use crate::firmware::{Reentry, System};
use crate::host::Prompt;
use crate::stop::Result;
use crate::store::Store;

/// A line number with this bit set is a direct command's. A statement number with its top bit set is no statement's.
pub(crate) const COMMAND_LINES: u16 = 0x8000;
const NO_STATEMENT: u8 = 0x80;

pub(crate) fn await_command(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.set(IN_INPUT, false);
    loop {
        channels::select(&mut system.store, COMMANDS)?;
        editor::edit(system, Prompt::Command)?;
        system.store.set(ERR_NR, 0xFF);
        let text = editor::text(&system.store);
        let Some((number, body)) = split_number(&text) else {
            system.store.set(X_PTR, editor::start(&system.store));
            continue;
        };
        if !editor::check(&mut system.store, body, Typed::Line)? {
            continue;
        }
        if number > 0 {
            system.store.set(E_PPC, number);
            let line = [&editor::text(&system.store)[body..], &[ENTER]].concat();
            system.store.store_line(number, &line).map_err(|_| Report::NoRoomForLine)?;
        } else if text.iter().any(|&code| code != b' ') {
            return prepare_to_run(system);
        }
        system.store.set(DF_SZ, LOWER_ROWS);
        list::automatic(system)?;
        empty_edit_line(&mut system.store);
    }
}

/// Gives the line number, or 0 if there is none, and where the rest starts. It fails if the number is too big.
fn split_number(text: &[u8]) -> Option<(u16, usize)> {
    let spaces = text.iter().take_while(|&&code| code == b' ').count();
    let digits = text[spaces..].iter().take_while(|code| code.is_ascii_digit()).count();
    let add_digit = |number: u16, digit: &u8| number.checked_mul(10)?.checked_add((digit - b'0').into());
    let number =
        text[spaces..][..digits].iter().try_fold(0, add_digit).filter(|&number| number <= line::HIGHEST_TYPED)?;
    Some((number, if number > 0 { spaces + digits } else { 0 }))
}

fn prepare_to_run(system: &mut System<impl Reentry>) -> Result<()> {
    if system.store.get(LISTING_SHOWN) {
        display::clear_all(system)?;
    }
    display::clear_lower_screen(&mut system.store)?;
    system.store.set(SCR_CT, (TOP_LINE + 1).wrapping_sub(system.store.get(S_POSN.high())));
    system.store.set(RUNNING, true);
    system.store.set(NUMERIC_RESULT, true);
    system.store.set(NSPPC, NO_JUMP);
    if basic128::is_active(&system.store) {
        // The last thing that the 128's own editor printed was a space.
        system.store.set(NO_LEADING_SPACE, true);
    }
    if quirks(&system.store).has_timex_basic {
        // The ROM clears the wrong byte: ON ERR stays in force, but with part of its line number gone.
        system.store.set(ERRLN.low(), 0);
    }
    Ok(())
}

/// Empties the work space and the calculator stack too.
pub(crate) fn empty_edit_line(store: &mut Store) {
    let start = store.get(E_LINE);
    store.machine.memory.set_array(start, [ENTER, END_MARK]);
    store.set(K_CUR, start);
    store.set(WORKSP, start.wrapping_add(2));
    store.set(MEM, MEMBOT.0);
    store.clear_work_space();
}

pub(crate) fn report(system: &mut System<impl Reentry>, report: Report) -> String {
    let code = report.code();
    let report = if basic128::is_active(&system.store) { Report::from_128_code(code) } else { report };
    let sign = report.small_letter().unwrap_or(code.wrapping_add(if code < 10 { b'0' } else { b'A' - 10 }));
    let message = if report == Report::InvalidColour { quirks(&system.store).invalid_colour } else { report.message() };
    let line = Some(system.store.get(PPC)).filter(|&line| line < COMMAND_LINES).unwrap_or(0);
    let statement = system.store.get(SUBPPC);
    system.store.set(ERR_NR, code.wrapping_sub(1));
    let [line_digits, statement_digits] = [line, statement.into()].map(|number| list::line_number(number, None));
    let words = listing::known_characters(system.store.model(), message);
    let codes = [&[sign, b' '], &words[..], b", ", &line_digits, b":", &statement_digits].concat();
    // A report that can't be shown has still been given.
    let _ = system.untranscribed(|system| show_report(system, &codes));
    if report != Report::Ok {
        note_where_to_continue(&mut system.store, report);
    }
    system.store.set(NSPPC, NO_JUMP);
    system.store.set(L_MODE, false);
    format!("{} {message}, {line}:{statement}", char::from(sign & 0x7F))
}

fn show_report(system: &mut System<impl Reentry>, codes: &[u8]) -> Result<()> {
    if quirks(&system.store).has_timex_basic {
        timex::silence(&mut system.store);
    }
    basic128::return_to_editor(&mut system.store);
    system.store.set(NEW_KEY, false);
    if system.store.get(PRINTER_BUFFER_USED) {
        // BREAK may still be down, and then the row is lost.
        let _ = printer::print_buffer(&mut system.store);
    }
    system.store.set(FLAGX, 0);
    system.store.set(X_PTR.high(), 0);
    system.store.set(DEFADD, 0);
    channels::restore_commands(&mut system.store);
    empty_edit_line(&mut system.store);
    system.store.set(MODE, 0);
    display::clear_lower_screen(&mut system.store)?;
    system.store.set(CLEAR_AT_NEXT_KEY, true);
    channels::put_all(system, codes)
}

/// CONTINUE takes a jump that was due. Otherwise it repeats the statement, unless that was STOP or had finished.
fn note_where_to_continue(store: &mut Store, report: Report) {
    if matches!(report, Report::Stop | Report::Break) {
        store.set(SUBPPC, store.get(SUBPPC).wrapping_add(1));
    }
    let (line, statement) = if store.get(NSPPC) < NO_STATEMENT { (NEWPPC, NSPPC) } else { (PPC, SUBPPC) };
    store.set(OLDPPC, store.get(line));
    store.set(OSPPC, store.get(statement));
}

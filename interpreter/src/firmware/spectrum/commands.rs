//! The main loop's two ends: taking a command or a program line, and giving a report.

use sinclair_language::report::Report;

use super::channels::{self, COMMANDS};
use super::codes::{END_MARK, ENTER};
use super::display::{self, LOWER_ROWS, TOP_LINE};
use super::system::*;
use super::variant::variant;
use super::{editor, list, printer, timex};
use crate::host::Prompt;
use crate::runtime::layout::NO_JUMP;
use crate::runtime::{Core, Result, Typed};

const LAST_LINE: u16 = 9999;
/// A line number with this bit set is a direct command's. A statement number with its top bit set is no statement's.
const COMMAND_LINES: u16 = 0x8000;
const NO_STATEMENT: u8 = 0x80;

pub(super) fn await_command(core: &mut Core) -> Result<()> {
    IN_INPUT.set(core, false);
    loop {
        channels::select(core, COMMANDS)?;
        editor::edit(core, Prompt::Command)?;
        ERR_NR.set(core, 0xFF);
        let text = editor::text(core);
        let Some((number, body)) = split_number(&text) else {
            X_PTR.set(core, editor::start(core));
            continue;
        };
        if !editor::check(core, body, Typed::Line)? {
            continue;
        }
        if number > 0 {
            E_PPC.set(core, number);
            let line = [&editor::text(core)[body..], &[ENTER]].concat();
            core.store_line(number, &line).map_err(|_| Report::NoRoomForLine)?;
        } else if text.iter().any(|&code| code != b' ') {
            return prepare_to_run(core);
        }
        DF_SZ.set(core, LOWER_ROWS);
        list::automatic(core)?;
        empty_edit_line(core);
    }
}

/// The line number, or 0 if there is none, and where the rest starts. Nothing, if the number is too big.
fn split_number(text: &[u8]) -> Option<(u16, usize)> {
    let spaces = text.iter().take_while(|&&code| code == b' ').count();
    let digits = text[spaces..].iter().take_while(|code| code.is_ascii_digit()).count();
    let add_digit = |number: u16, digit: &u8| number.checked_mul(10)?.checked_add((digit - b'0').into());
    let number = text[spaces..][..digits].iter().try_fold(0, add_digit).filter(|&number| number <= LAST_LINE)?;
    Some((number, if number > 0 { spaces + digits } else { 0 }))
}

fn prepare_to_run(core: &mut Core) -> Result<()> {
    if LISTING_SHOWN.get(core) {
        display::clear_all(core)?;
    }
    display::clear_lower_screen(core)?;
    SCR_CT.set(core, (TOP_LINE + 1).wrapping_sub(S_POSN.high().get(core)));
    RUNNING.set(core, true);
    NUMERIC_RESULT.set(core, true);
    NSPPC.set(core, NO_JUMP);
    if variant(core).has_timex_basic {
        // The ROM clears the wrong byte: ON ERR stays in force, but with part of its line number gone.
        ERRLN.low().set(core, 0);
    }
    Ok(())
}

/// Empties the work space and the calculator stack too.
pub(crate) fn empty_edit_line(core: &mut Core) {
    let start = E_LINE.get(core);
    core.machine.memory.set_array(start, [ENTER, END_MARK]);
    K_CUR.set(core, start);
    WORKSP.set(core, start.wrapping_add(2));
    MEM.set(core, MEMBOT);
    core.clear_work_space();
}

pub(super) fn report(core: &mut Core, report: Report) -> String {
    let code = report.code();
    let sign = code.wrapping_add(if code < 10 { b'0' } else { b'A' - 10 });
    let message = if report == Report::InvalidColour { variant(core).invalid_colour } else { report.message() };
    let line = Some(PPC.get(core)).filter(|&line| line < COMMAND_LINES).unwrap_or(0);
    let statement = SUBPPC.get(core);
    ERR_NR.set(core, code.wrapping_sub(1));
    let [line_digits, statement_digits] = [line, statement.into()].map(|number| list::line_number(number, None));
    let codes = [&[sign, b' '], message.as_bytes(), b", ", &line_digits, b":", &statement_digits].concat();
    // A report that can't be shown has still been given.
    let _ = core.untranscribed(|core| show_report(core, &codes));
    if report != Report::Ok {
        note_where_to_continue(core, report);
    }
    NSPPC.set(core, NO_JUMP);
    L_MODE.set(core, false);
    format!("{} {message}, {line}:{statement}", char::from(sign & 0x7F))
}

fn show_report(core: &mut Core, codes: &[u8]) -> Result<()> {
    if variant(core).has_timex_basic {
        timex::silence(core);
    }
    NEW_KEY.set(core, false);
    if PRINTER_BUFFER_USED.get(core) {
        // BREAK may still be down, and then the row is lost.
        let _ = printer::print_buffer(core);
    }
    FLAGX.set(core, 0);
    X_PTR.high().set(core, 0);
    DEFADD.set(core, 0);
    channels::restore_commands(core);
    empty_edit_line(core);
    MODE.set(core, 0);
    display::clear_lower_screen(core)?;
    CLEAR_AT_NEXT_KEY.set(core, true);
    channels::put_all(core, codes)
}

/// CONTINUE takes a jump that was due. Otherwise it repeats the statement, unless that was STOP or had finished.
fn note_where_to_continue(core: &mut Core, report: Report) {
    if matches!(report, Report::Stop | Report::Break) {
        SUBPPC.set(core, SUBPPC.get(core).wrapping_add(1));
    }
    let (line, statement) = if NSPPC.get(core) < NO_STATEMENT { (NEWPPC, NSPPC) } else { (PPC, SUBPPC) };
    OLDPPC.set(core, line.get(core));
    OSPPC.set(core, statement.get(core));
}

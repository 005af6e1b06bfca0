//! The TS2068's own keywords: ON ERR, DELETE, RESET, SOUND, STICK and FREE.

use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::rom::Rom;
use sinclair_language::rom::timex::RESIDENT;

use super::graphics::unsigned;
use super::list::LINE_NUMBER_BITS;
use super::{channels, codes, quirks, times};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::Store;

const AY_ADDRESS_PORT: u16 = 245;
const AY_DATA_PORT: u16 = 246;
const VIDEO_PORT: u16 = 255;
const AY_MIXER: u8 = 7;
const AY_JOYSTICKS: u8 = 14;
/// The check lets 16 through, which the chip takes for 0.
const LAST_AY_REGISTER: u8 = 16;
/// The table of plugged-in cartridges would be here.
const CONFIGURATION_TABLE: u16 = 24298;
const JUMP: u8 = 0xC3;
const DIRECTIONS: u8 = 0b1111;

pub(crate) fn start(store: &mut Store) {
    store.machine.output(VIDEO_PORT, 0);
    store.set(SYSCON, CONFIGURATION_TABLE);
    store.set(MSTBOT, quirks(store).fixed_stack.unwrap_or_default());
    store.set(NO_TIMEX_KEYWORDS, true);
    for (address, routine) in RESIDENT {
        store.set_byte(address, JUMP);
        store.set_word(address + 1, routine.at(Rom::Ts2068));
    }
}

/// These keywords check neither the sign of an operand nor its range.
fn size(store: &Store, number: Number) -> u16 {
    store.arithmetic.round(number).map_or(u16::MAX, |(size, _)| size)
}

fn line_number(store: &Store, line: Number) -> u16 {
    size(store, line) & LINE_NUMBER_BITS
}

pub(crate) fn on_err_go_to(store: &mut Store, line: Number) {
    store.set(ERRLN, line_number(store, line));
    store.set(TRAPPING_ERRORS, true);
}

/// Goes back to the statement that failed.
pub(crate) fn on_err_continue(store: &mut Store) -> Flow {
    if !store.get(TRAPPING_ERRORS) {
        return Flow::Next;
    }
    store.set(ERROR_TRAPPED, false);
    Flow::Jump { line: store.get(ERRC), statement: store.get(ERRS) }
}

pub(crate) fn on_err_reset(store: &mut Store) {
    store.set(TRAPPING_ERRORS, false);
    store.set(ERROR_TRAPPED, false);
}

/// What ON ERR does with a report.
pub(crate) enum Trap {
    Jump {
        line: u16,
        statement: u8,
    },
    /// The handler's line was only checked, and the run ends at its last statement with report 0.
    Checked {
        line: u16,
        statement: u8,
    },
}

/// Gives a report to ON ERR, if that is in force. The jump is to statement 1, so the line has to exist.
pub(crate) fn trap(system: &mut System<impl Reentry>, report: Report) -> Option<Trap> {
    if !quirks(&system.store).has_timex_basic || !system.store.get(TRAPPING_ERRORS) || report == Report::Ok {
        return None;
    }
    // Until ON ERR CONTINUE or another ON ERR GO TO, the BREAK key does nothing.
    let ignores_break = report == Report::Break && system.store.get(ERROR_TRAPPED);
    let resumed = Trap::Jump { line: system.store.get(NEWPPC), statement: system.store.get(NSPPC) };
    system.store.set(NSPPC, NO_JUMP);
    if ignores_break {
        return Some(resumed);
    }
    super::finish_frame(system);
    system.store.set(ERROR_TRAPPED, true);
    system.store.set(ERRT, report.code());
    system.store.set(ERRC, system.store.get(PPC));
    system.store.set(ERRS, system.store.get(SUBPPC));
    system.store.set(ERR_NR, 0xFF);
    let line = system.store.get(ERRLN) & LINE_NUMBER_BITS;
    let was_checking = !system.store.get(RUNNING);
    system.store.set(RUNNING, true);
    if was_checking && let Some(statement) = check_handler(&mut system.store, line) {
        return Some(Trap::Checked { line, statement });
    }
    Some(Trap::Jump { line, statement: 1 })
}

/// After nonsense in a VAL the ROM is still checking syntax, so it checks the handler's line and ends with report 0.
/// A line with a number in it fails that check for ever. Here such a line runs, and this gives nothing.
fn check_handler(store: &mut Store, line: u16) -> Option<u8> {
    let address = store.find_line(line);
    let length = store.line_after(address).wrapping_sub(address).saturating_sub(line::HEADER);
    let text = store.machine.memory.slice(address.wrapping_add(line::HEADER), length.into());
    let passes = store.line_number_at(address) == Some(line) && !text.contains(&codes::NUMBER);
    passes.then(|| store.codes.statement_starts(text).count() as u8)
}

pub(crate) fn delete(store: &mut Store, first: Option<Number>, last: Option<Number>) -> Result<()> {
    let first = first.map_or(1, |line| line_number(store, line));
    let last = last.map_or(line::HIGHEST_TYPED, |line| line_number(store, line));
    let (start, end) = (store.find_line(first), store.find_line(last + 1));
    if end <= start {
        return Err(Report::Nonsense.into());
    }
    store.reclaim(start, (end - start).into());
    Ok(())
}

/// RESET is for devices that were never made, so all that it does is check its stream.
pub(crate) fn reset(store: &mut Store, number: Number) -> Result<()> {
    let stream = channels::stream(store, number)?;
    if channels::is_open(store, stream) { Ok(()) } else { Err(Report::InvalidStream.into()) }
}

/// Carries out one pair of a SOUND statement.
pub(crate) fn sound(store: &mut Store, register: Number, value: Number) -> Result<()> {
    let [register, value] = [register, value].map(|number| size(store, number) as u8);
    if register > LAST_AY_REGISTER {
        return Err(Report::Nonsense.into());
    }
    write_ay(store, register, value);
    Ok(())
}

fn write_ay(store: &mut Store, register: u8, value: u8) {
    store.machine.output(AY_ADDRESS_PORT, register);
    store.machine.output(AY_DATA_PORT, value);
}

/// Every report turns the tones and the noise off.
pub(crate) fn silence(store: &mut Store) {
    write_ay(store, AY_MIXER, 0xFF);
}

/// Device 1 is the stick, and 2 its button.
pub(crate) fn stick(store: &mut Store, device: Number, player: Number) -> Result<u8> {
    let (device @ (1 | 2), player @ (1 | 2)) = (unsigned(store, device)?, unsigned(store, player)?) else {
        return Err(Report::InvalidArgument.into());
    };
    store.spend(times::KEY_SCAN);
    store.machine.output(AY_ADDRESS_PORT, AY_JOYSTICKS);
    let pressed = !store.machine.input(u16::from(player) << 8 | AY_DATA_PORT);
    Ok(if device == 2 { pressed >> 7 } else { (pressed & DIRECTIONS) % DIRECTIONS })
}

pub(crate) fn free(store: &Store) -> u16 {
    store.get(RAMTOP).wrapping_sub(store.get(STKEND))
}

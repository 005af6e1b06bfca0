//! The TS2068's own keywords: ON ERR, DELETE, RESET, SOUND, STICK and FREE.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Expr, Num};

use super::graphics::unsigned;
use super::list::LINE_NUMBER_BITS;
use super::system::*;
use super::variant::variant;
use super::{channels, codes, times};
use crate::runtime::{Core, Flow, LINE_HEADER, Result};

const AY_ADDRESS_PORT: u16 = 245;
const AY_DATA_PORT: u16 = 246;
const VIDEO_PORT: u16 = 255;
const AY_MIXER: u8 = 7;
const AY_JOYSTICKS: u8 = 14;
/// The check lets 16 through, which the chip takes for 0.
const LAST_AY_REGISTER: u8 = 16;
/// Where the table of plugged-in cartridges would be.
const CONFIGURATION_TABLE: u16 = 24298;
const DIRECTIONS: u8 = 0b1111;

pub(super) fn start(core: &mut Core) {
    core.machine.output(VIDEO_PORT, 0);
    SYSCON.set(core, CONFIGURATION_TABLE);
    MSTBOT.set(core, variant(core).fixed_stack.unwrap_or_default());
    NO_TIMEX_KEYWORDS.set(core, true);
}

/// These keywords check neither the sign of an operand nor its range.
fn size(core: &Core, number: Number) -> u16 {
    core.arithmetic.round(number).map_or(u16::MAX, |(size, _)| size)
}

fn line_number(core: &mut Core, line: &Num) -> Result<u16> {
    let line = core.number(line)?;
    Ok(size(core, line) & LINE_NUMBER_BITS)
}

pub(super) fn on_err_go_to(core: &mut Core, line: &Num) -> Result<()> {
    let line = line_number(core, line)?;
    ERRLN.set(core, line);
    TRAPPING_ERRORS.set(core, true);
    Ok(())
}

/// Goes back to the statement that failed.
pub(super) fn on_err_continue(core: &mut Core) -> Flow {
    if !TRAPPING_ERRORS.get(core) {
        return Flow::Next;
    }
    ERROR_TRAPPED.set(core, false);
    Flow::Jump { line: ERRC.get(core), statement: ERRS.get(core) }
}

pub(super) fn on_err_reset(core: &mut Core) {
    TRAPPING_ERRORS.set(core, false);
    ERROR_TRAPPED.set(core, false);
}

/// The jump is to statement 1, so the line has to exist.
pub(super) fn trap(core: &mut Core, report: Report) -> Option<Flow> {
    if !variant(core).has_timex_basic || !TRAPPING_ERRORS.get(core) || report == Report::Ok {
        return None;
    }
    // Until ON ERR CONTINUE or another ON ERR GO TO, the BREAK key does nothing.
    let ignores_break = report == Report::Break && ERROR_TRAPPED.get(core);
    let resumed = Flow::Jump { line: NEWPPC.get(core), statement: NSPPC.get(core) };
    NSPPC.set(core, crate::runtime::layout::NO_JUMP);
    if ignores_break {
        return Some(resumed);
    }
    super::finish_frame(core);
    ERROR_TRAPPED.set(core, true);
    ERRT.set(core, report.code());
    ERRC.set(core, PPC.get(core));
    ERRS.set(core, SUBPPC.get(core));
    ERR_NR.set(core, 0xFF);
    let line = ERRLN.get(core) & LINE_NUMBER_BITS;
    let was_checking = !RUNNING.get(core);
    RUNNING.set(core, true);
    if was_checking && check_handler(core, line) {
        return Some(Flow::Jump { line: LINE_NUMBER_BITS + 1, statement: 0 });
    }
    Some(Flow::Jump { line, statement: 1 })
}

/// After nonsense in a VAL the ROM is still checking syntax, so it checks the handler's line and ends with report 0.
/// A line with a number in it fails that check for ever. Here such a line runs, and this gives false.
fn check_handler(core: &mut Core, line: u16) -> bool {
    let address = core.find_line(line);
    let length = core.line_after(address).wrapping_sub(address).saturating_sub(LINE_HEADER);
    let text = core.machine.memory.slice(address.wrapping_add(LINE_HEADER), length.into());
    let passes = core.line_number_at(address) == Some(line) && !text.contains(&codes::NUMBER);
    if passes {
        (core.here.line, core.here.statement) = (line, core.codes.statement_starts(text).count() as u8);
    }
    passes
}

pub(super) fn delete(core: &mut Core, first: Option<&Num>, last: Option<&Num>) -> Result<()> {
    let first = first.map_or(Ok(1), |line| line_number(core, line))?;
    let last = last.map_or(Ok(9999), |line| line_number(core, line))?;
    let (start, end) = (core.find_line(first), core.find_line(last + 1));
    if end <= start {
        return Err(Report::Nonsense.into());
    }
    core.reclaim(start, (end - start).into());
    Ok(())
}

/// RESET is for devices that were never made, so all that it does is check its stream.
pub(super) fn reset(core: &mut Core, stream: Option<&Num>) -> Result<()> {
    let Some(stream) = stream else { return Ok(()) };
    let number = core.number(stream)?;
    let stream = channels::stream(core, number)?;
    if channels::is_open(core, stream) { Ok(()) } else { Err(Report::InvalidStream.into()) }
}

pub(super) fn sound(core: &mut Core, operands: &[Expr]) -> Result<()> {
    for pair in operands.chunks(2) {
        let [Expr::Num(register), Expr::Num(value)] = pair else { return Err(Report::Nonsense.into()) };
        core.machine.clock.work(times::SOUND_PAIR);
        let [register, value] = core.numbers([register, value])?.map(|number| size(core, number) as u8);
        if register > LAST_AY_REGISTER {
            return Err(Report::Nonsense.into());
        }
        write_ay(core, register, value);
    }
    Ok(())
}

fn write_ay(core: &mut Core, register: u8, value: u8) {
    core.machine.output(AY_ADDRESS_PORT, register);
    core.machine.output(AY_DATA_PORT, value);
}

/// Every report turns the tones and the noise off.
pub(super) fn silence(core: &mut Core) {
    write_ay(core, AY_MIXER, 0xFF);
}

/// Device 1 is the stick, and 2 its button.
pub(super) fn stick(core: &mut Core, device: Number, player: Number) -> Result<u8> {
    let (device @ (1 | 2), player @ (1 | 2)) = (unsigned(core, device)?, unsigned(core, player)?) else {
        return Err(Report::InvalidArgument.into());
    };
    core.machine.clock.work(times::KEY_SCAN);
    core.machine.output(AY_ADDRESS_PORT, AY_JOYSTICKS);
    let pressed = !core.machine.input(u16::from(player) << 8 | AY_DATA_PORT);
    Ok(if device == 2 { pressed >> 7 } else { (pressed & DIRECTIONS) % DIRECTIONS })
}

pub(super) fn free(core: &Core) -> u16 {
    RAMTOP.get(core).wrapping_sub(STKEND.get(core))
}

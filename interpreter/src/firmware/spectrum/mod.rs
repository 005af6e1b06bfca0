//! The firmware of the ZX Spectrum 48 and the TS2068.
//!
//! This file sends each statement and function to its routine. The routines take plain values, so that machine code
//! can call them too. `variant` holds all that differs between the two ROMs, and `times` how long each routine took.

pub(crate) mod beeper;
pub(crate) mod channels;
pub(crate) mod codes;
pub(crate) mod colour;
pub(crate) mod commands;
pub(crate) mod curves;
mod disk;
pub(crate) mod display;
pub(crate) mod editor;
pub(crate) mod graphics;
pub(crate) mod items;
pub(crate) mod keyboard;
pub(crate) mod list;
pub(crate) mod loading;
pub(crate) mod print;
pub(crate) mod printer;
pub(crate) mod start;
pub(crate) mod system;
pub(crate) mod tape;
#[cfg(test)]
mod tests;
mod times;
mod timex;
mod transcript;
pub(crate) mod variant;

use sinclair_language::keyword::Keyword::{self, *};
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Command, Expr, Num};

use self::channels::{LPRINTED, PRINTED};
use self::curves::Point;
use self::graphics::{signed, unsigned};
use self::system::{CURCHL, FRAMES, LOWER_SCREEN, RUNNING, TV_FLAG};
use super::Firmware;
use crate::runtime::{Core, Flow, Result, Span, Stop};

/// The border, the loudspeaker and the keyboard.
const ULA_PORT: u16 = 254;

pub(super) struct Spectrum;

impl Firmware for Spectrum {
    fn power_on(&self, core: &mut Core) {
        // All that can go wrong is that the host ends the run, which it can do again.
        let _ = start::power_on(core);
    }

    fn await_command(&self, core: &mut Core) -> Result<()> {
        commands::await_command(core)
    }

    fn execute(&self, core: &mut Core, command: &Command) -> Result<Flow> {
        let stream_of = |keyword: &Keyword| if matches!(keyword, LPrint | LList) { LPRINTED } else { PRINTED };
        match command {
            Command::Plain(keyword @ (Cat | Erase | Format | Move | Save | Load | Merge | Verify), operands) => {
                return disk::execute(core, *keyword, operands);
            }
            Command::Plain(keyword, operands) => execute_plain(core, *keyword, operands)?,
            Command::Print(keyword, items) => items::print(core, stream_of(keyword), items)?,
            Command::Input(items) => items::input(core, items)?,
            Command::List { keyword, stream, line } => {
                TV_FLAG.set(core, 0);
                channels::select(core, stream_of(keyword))?;
                stream.iter().try_for_each(|stream| items::select_stream(core, stream))?;
                let line = core.whole_number(line)?;
                list::list(core, line)?;
            }
            Command::Graphic { keyword, colours, operands } => draw(core, *keyword, colours, operands)?,
            Command::Tape { keyword, name, part } => return tape::execute(core, *keyword, name, part),
            Command::OnErrGoTo(line) => timex::on_err_go_to(core, line)?,
            Command::OnErrContinue => return Ok(timex::on_err_continue(core)),
            Command::OnErrReset => timex::on_err_reset(core),
            Command::Delete { first, last } => timex::delete(core, first.as_ref(), last.as_ref())?,
            Command::Reset(stream) => timex::reset(core, stream.as_ref())?,
        }
        Ok(Flow::Next)
    }

    fn clear(&self, core: &mut Core) -> Result<()> {
        core.restore(0);
        start::clear(core, 0)
    }

    fn number(&self, core: &mut Core, function: Keyword, arguments: &[Number]) -> Result<Number> {
        let value = match (function, arguments) {
            (Keyword::Point, &[x, y]) => graphics::point(core, unsigned(core, x)?, unsigned(core, y)?)?.into(),
            (Attr, &[row, column]) => graphics::attribute(core, unsigned(core, row)?, unsigned(core, column)?).into(),
            (In, &[port]) => core.whole(port).map(|port| core.machine.input(port))?.into(),
            (Stick, &[device, player]) => timex::stick(core, device, player)?.into(),
            (Free, []) => timex::free(core),
            _ => return Err(Report::Nonsense.into()),
        };
        Ok(core.arithmetic.whole(value))
    }

    fn string(&self, core: &mut Core, function: Keyword, arguments: &[Number]) -> Result<Span> {
        let code = match (function, arguments) {
            (Inkey, []) => keyboard::inkey(core),
            (Inkey, &[stream]) => channels::read_stream(core, stream)?,
            (Screen, &[row, column]) => graphics::recognize(core, unsigned(core, row)?, unsigned(core, column)?),
            _ => return Err(Report::Nonsense.into()),
        };
        // With no key, the address is what the scan left in DE.
        let nothing = Span { address: if function == Inkey && arguments.is_empty() { 0xFF } else { 0 }, length: 0 };
        code.map_or(Ok(nothing), |code| core.temporary(&[code]))
    }

    /// STR$ prints through a channel of its own. Going back to the old one ends any temporary colours.
    fn digits(&self, core: &mut Core, number: Number) -> Result<Span> {
        let span = core.digits_string(number)?;
        channels::select_channel(core, CURCHL.get(core));
        Ok(span)
    }

    fn val_refused(&self, core: &mut Core) {
        RUNNING.set(core, false);
    }

    fn trap(&self, core: &mut Core, report: Report) -> Option<Flow> {
        timex::trap(core, report)
    }

    fn report(&self, core: &mut Core, report: Report) -> String {
        finish_frame(core);
        commands::report(core, report)
    }

    fn count_frames(&self, core: &mut Core, frames: u64) {
        let [low, middle, high] = core.machine.memory.array(FRAMES);
        let [low, middle, high, _] =
            u32::from_le_bytes([low, middle, high, 0]).wrapping_add(frames as u32).to_le_bytes();
        core.machine.memory.set_array(FRAMES, [low, middle, high]);
        keyboard::count_frames(core, frames);
    }

    fn scan_keyboard(&self, core: &mut Core, pressed: bool, typed: bool) {
        keyboard::note_keys(core, pressed, typed);
    }
}

/// The ROM halts for an interrupt before it looks at a report.
fn finish_frame(core: &mut Core) {
    let frame = core.model().frame_length();
    core.machine.clock.wait(frame - core.machine.clock.now() % frame);
    core.catch_up();
}

fn execute_plain(core: &mut Core, keyword: Keyword, operands: &[Expr]) -> Result<()> {
    match (keyword, operands) {
        (Cls, _) => display::clear(core),
        (Copy, _) => printer::copy(core),
        (New, _) => start::new(core).and(Err(Stop::Restart)),
        (Sound, _) => timex::sound(core, operands),
        (Clear, [Expr::Num(ramtop)]) => core.whole_number(ramtop).and_then(|ramtop| start::clear(core, ramtop)),
        (Pause, [Expr::Num(frames)]) => core.whole_number(frames).and_then(|frames| keyboard::pause(core, frames)),
        (Border, [Expr::Num(colour)]) => {
            let colour = core.number(colour)?;
            core.byte(colour).and_then(|colour| colour::border(core, colour))
        }
        (Ink | Paper | Flash | Bright | Inverse | Over, [Expr::Num(value)]) => {
            LOWER_SCREEN.set(core, false);
            colour::start_temporary(core);
            items::change_colour(core, keyword, value)?;
            colour::make_permanent(core);
            Ok(())
        }
        (Beep, [Expr::Num(seconds), Expr::Num(pitch)]) => {
            let [seconds, pitch] = core.numbers([seconds, pitch])?;
            beeper::beep(core, seconds, pitch)
        }
        (Out, [Expr::Num(port), Expr::Num(value)]) => {
            let [port, value] = core.numbers([port, value])?;
            let (value, port) = (signed(core, value)? as u8, core.whole(port)?);
            core.machine.output(port, value);
            Ok(())
        }
        (Open, [Expr::Num(stream), Expr::Str(name), extras @ ..]) => {
            let (stream, name) = (core.number(stream)?, core.string(name)?);
            let name = core.text(name).to_vec();
            channels::open(core, stream, &name)?;
            // The TS2068's syntax check lets more operands through, and then nothing reads them.
            if extras.is_empty() { Ok(()) } else { Err(Report::Nonsense.into()) }
        }
        (Close, [Expr::Num(stream)]) => {
            let number = core.number(stream)?;
            channels::stream(core, number).map(|stream| channels::close(core, stream))
        }
        _ => Err(core.nonsense(operands)),
    }
}

fn draw(core: &mut Core, keyword: Keyword, colours: &[(Keyword, Num)], operands: &[Num]) -> Result<()> {
    colour::start_drawing(core);
    colours.iter().try_for_each(|(keyword, value)| items::change_colour(core, *keyword, value))?;
    match operands {
        [x, y] => {
            let [x, y] = core.numbers([x, y])?;
            if keyword == Plot { curves::plot(core, Point { x, y }) } else { curves::line(core, Point { x, y }) }
        }
        [x, y, third] => {
            let [x, y, third] = core.numbers([x, y, third])?;
            let curve = if keyword == Circle { curves::circle } else { curves::arc };
            curve(core, Point { x, y }, third)
        }
        _ => Err(Report::Nonsense.into()),
    }?;
    colour::start_temporary(core);
    Ok(())
}

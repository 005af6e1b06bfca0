//! The commands and functions of the Spectrum family: each evaluates its operands and calls the firmware.

mod basic128;
mod files;
pub(super) mod printing;

use sinclair_language::keyword::Keyword::{self, *};
use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;

use super::Evaluator;
use super::nodes::{Command, Expr, Num};
use crate::depth;
use crate::firmware::spectrum::basic128::restore_paging;
use crate::firmware::spectrum::channels::{self, LPRINTED, PRINTED};
use crate::firmware::spectrum::curves::{self, Point};
use crate::firmware::spectrum::graphics::{self, signed, unsigned};
use crate::firmware::spectrum::{beeper, colour, display, keyboard, list, printer, quirks, start, times, timex};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result, Stop};
use crate::store::{Span, Store, Value};

pub(crate) fn execute(basic: &mut Evaluator, command: &Command) -> Result<Flow> {
    let stream_of = |keyword: &Keyword| if matches!(keyword, LPrint | LList) { LPRINTED } else { PRINTED };
    match command {
        Command::Plain(keyword @ (Play | Spectrum | Cat | Erase | Format | Move), operands)
            if quirks(&basic.store).has_128_basic =>
        {
            basic128::execute(basic, *keyword, operands)?
        }
        Command::Plain(keyword @ (Cat | Erase | Format | Move | Save | Load | Merge | Verify), operands) => {
            return files::disk_command(basic, *keyword, operands);
        }
        Command::Plain(keyword, operands) => execute_plain(basic, *keyword, operands)?,
        Command::Print(keyword, items) => printing::print(basic, stream_of(keyword), items)?,
        Command::Input(items) => printing::input(basic, items)?,
        Command::List { keyword, stream, line } => {
            basic.store.set(TV_FLAG, 0);
            channels::select(&mut basic.store, stream_of(keyword))?;
            stream.iter().try_for_each(|stream| printing::select_stream(basic, stream))?;
            let line = basic.whole_number(line)?;
            list::list(basic, line)?;
        }
        Command::Graphic { keyword, colours, operands } => draw(basic, *keyword, colours, operands)?,
        Command::Tape { keyword, name, part, on_ram_disk } => {
            return files::tape_command(basic, *keyword, name, part, *on_ram_disk);
        }
        Command::OnErrGoTo(line) => {
            let line = basic.number(line)?;
            timex::on_err_go_to(&mut basic.store, line)
        }
        Command::OnErrContinue => return Ok(timex::on_err_continue(&mut basic.store)),
        Command::OnErrReset => timex::on_err_reset(&mut basic.store),
        Command::Delete { first, last } => {
            let (first, last) = (optional(basic, first)?, optional(basic, last)?);
            timex::delete(&mut basic.store, first, last)?
        }
        Command::Reset(stream) => {
            optional(basic, stream)?.map_or(Ok(()), |stream| timex::reset(&mut basic.store, stream))?
        }
    }
    Ok(Flow::Next)
}

pub(crate) fn number(store: &mut Store, function: Keyword, arguments: &[Number]) -> Result<Number> {
    let value = match (function, arguments) {
        (Keyword::Point, &[x, y]) => graphics::point(store, unsigned(store, x)?, unsigned(store, y)?)?.into(),
        (Attr, &[row, column]) => graphics::attribute(store, unsigned(store, row)?, unsigned(store, column)?).into(),
        (In, &[port]) => store.to_word(port).map(|port| store.machine.input(port))?.into(),
        (Stick, &[device, player]) => timex::stick(store, device, player)?.into(),
        (Free, []) => timex::free(store),
        _ => return Err(Report::Nonsense.into()),
    };
    Ok(store.arithmetic.whole(value))
}

pub(crate) fn string(system: &mut System<impl Reentry>, function: Keyword, arguments: &[Number]) -> Result<Span> {
    let code = match (function, arguments) {
        (Inkey, []) => keyboard::inkey(system),
        (Inkey, &[stream]) => channels::read_stream(system, stream)?,
        (Screen, &[row, column]) => {
            let (row, column) = (unsigned(&system.store, row)?, unsigned(&system.store, column)?);
            graphics::recognize(&mut system.store, row, column)
        }
        _ => return Err(Report::Nonsense.into()),
    };
    // With no key, the address is what the scan left in DE.
    let nothing = Span { address: if function == Inkey && arguments.is_empty() { 0xFF } else { 0 }, length: 0 };
    let span = code.map_or(Ok(nothing), |code| system.store.temporary(&[code]))?;
    if function == Screen && quirks(&system.store).screen_stacks_twice {
        // The Spectrum stacks this result twice, the first time with its code as the first byte.
        system.store.push(Value::Number(span.stacked(code.unwrap_or(0))))?;
    }
    Ok(span)
}

fn execute_plain(basic: &mut Evaluator, keyword: Keyword, operands: &[Expr]) -> Result<()> {
    match (keyword, operands) {
        (Cls, _) => display::clear(basic),
        (Copy, _) => printer::copy(&mut basic.store),
        (New, _) => start::new(basic).and(Err(Stop::Restart)),
        (Sound, _) => sound(basic, operands),
        (Clear, [Expr::Num(ramtop)]) => {
            basic.whole_number(ramtop).and_then(|ramtop| start::clear(basic, ramtop)).map(|()| basic.store.note_room())
        }
        (Pause, [Expr::Num(frames)]) => basic.whole_number(frames).and_then(|frames| keyboard::pause(basic, frames)),
        (Border, [Expr::Num(colour)]) => {
            let colour = basic.number(colour)?;
            basic.store.to_byte(colour).and_then(|colour| colour::border(&mut basic.store, colour))
        }
        (Ink | Paper | Flash | Bright | Inverse | Over, [Expr::Num(value)]) => {
            basic.store.set(LOWER_SCREEN, false);
            colour::start_temporary(&mut basic.store);
            printing::change_colour(basic, keyword, value)?;
            colour::make_permanent(&mut basic.store);
            Ok(())
        }
        (Beep, [Expr::Num(seconds), Expr::Num(pitch)]) => {
            let [seconds, pitch] = basic.numbers([seconds, pitch])?;
            basic.store.test_peak(depth::of_beep(pitch))?;
            beeper::beep(basic, seconds, pitch)
        }
        (Out, [Expr::Num(port), Expr::Num(value)]) => {
            let [port, value] = basic.numbers([port, value])?;
            let (value, port) = (signed(&basic.store, value)? as u8, basic.store.to_word(port)?);
            basic.store.machine.output(port, value);
            restore_paging(&mut basic.store);
            Ok(())
        }
        (Open, [Expr::Num(stream), Expr::Str(name), extras @ ..]) => {
            let (stream, name) = (basic.number(stream)?, basic.string(name)?);
            let name = basic.store.text(name).to_vec();
            channels::open(&mut basic.store, stream, &name)?;
            // The TS2068's syntax check lets more operands through, and then nothing reads them.
            if extras.is_empty() { Ok(()) } else { Err(Report::Nonsense.into()) }
        }
        (Close, [Expr::Num(stream)]) => {
            let number = basic.number(stream)?;
            channels::stream(&mut basic.store, number).and_then(|stream| channels::close(&mut basic.store, stream))
        }
        _ => Err(basic.nonsense(operands)),
    }
}

fn draw(basic: &mut Evaluator, keyword: Keyword, colours: &[(Keyword, Num)], operands: &[Num]) -> Result<()> {
    colour::start_drawing(&mut basic.store);
    colours.iter().try_for_each(|(keyword, value)| printing::change_colour(basic, *keyword, value))?;
    match operands {
        [x, y] => {
            let [x, y] = basic.numbers([x, y])?;
            if keyword == Plot {
                curves::plot(&mut basic.store, Point { x, y })
            } else {
                curves::line(&mut basic.store, Point { x, y })
            }
        }
        [x, y, third] => {
            let [x, y, third] = basic.numbers([x, y, third])?;
            basic.store.test_peak(depth::of_curve(keyword, third))?;
            let curve = if keyword == Circle { curves::circle } else { curves::arc };
            curve(basic, Point { x, y }, third)
        }
        _ => Err(Report::Nonsense.into()),
    }?;
    colour::start_temporary(&mut basic.store);
    Ok(())
}

fn optional(basic: &mut Evaluator, operand: &Option<Num>) -> Result<Option<Number>> {
    operand.as_ref().map(|operand| basic.number(operand)).transpose()
}

fn sound(basic: &mut Evaluator, operands: &[Expr]) -> Result<()> {
    for pair in operands.chunks(2) {
        let [Expr::Num(register), Expr::Num(value)] = pair else { return Err(Report::Nonsense.into()) };
        basic.store.spend(times::SOUND_PAIR);
        let [register, value] = basic.numbers([register, value])?;
        timex::sound(&mut basic.store, register, value)?;
    }
    Ok(())
}

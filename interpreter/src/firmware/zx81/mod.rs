//! The ZX81 and TS1000.

pub(super) mod display;
pub(super) mod editor;
pub(super) mod keys;
pub(super) mod list;
pub(super) mod print;
pub(super) mod printer;
pub(super) mod system;
pub(super) mod tape;
mod time;

use sinclair_language::charset;
use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Command, Expr, Item};
use sinclair_machine::Model;

use self::system::*;
use super::Firmware;
use crate::runtime::{Core, END_OF_GO_SUBS, END_OF_VARIABLES, Flow, Result, Span, Stop};

const RAM_START: u16 = 16384;
/// With less than this there is no room for the system variables, a screen and a stack.
const LOWEST_RAMTOP: u16 = 16640;
/// What the ROM has on the Z80's stack while it prints a report's line, beyond what it has for the code.
const LINE_NUMBER_DEPTH: u16 = 6;
/// FRAMES counts down in its other bits.
const NOT_PAUSING: u16 = 0x8000;

pub(crate) struct Zx81;

impl Firmware for Zx81 {
    fn power_on(&self, core: &mut Core) {
        keys::provide_tables(core);
        restart(core, u16::MAX);
        core.set_word(FRAMES, !core.settings.frames | NOT_PAUSING);
    }

    fn await_command(&self, core: &mut Core) -> Result<()> {
        editor::await_command(core)
    }

    fn execute(&self, core: &mut Core, command: &Command) -> Result<Flow> {
        let done = match command {
            Command::Print(keyword, items) => {
                TO_PRINTER.set(core, *keyword == Keyword::LPrint);
                print::items(core, items)
            }
            Command::Input(items) if let [Item::Answer(target)] = &items[..] => editor::input(core, target),
            Command::Plain(keyword, operands) => plain(core, *keyword, operands),
            _ => Err(Report::Nonsense.into()),
        };
        TO_PRINTER.set(core, false);
        done.and(Ok(Flow::Next))
    }

    fn clear(&self, core: &mut Core) -> Result<()> {
        core.clear_variables();
        core.clear_work_space();
        Ok(())
    }

    fn number(&self, _: &mut Core, _: Keyword, _: &[Number]) -> Result<Number> {
        Err(Report::Nonsense.into())
    }

    fn string(&self, core: &mut Core, _: Keyword, _: &[Number]) -> Result<Span> {
        Ok(keys::inkey(core))
    }

    /// STR$ is PRINT sent elsewhere, so within an LPRINT the digits go to the printer and the string is empty.
    fn digits(&self, core: &mut Core, number: Number) -> Result<Span> {
        if TO_PRINTER.is_set(core) {
            return print::number(core, number).and(Ok(Span::default()));
        }
        NO_LEADING_SPACE.set(core, false);
        core.digits_string(number)
    }

    fn report(&self, core: &mut Core, report: Report) -> String {
        let (code, line) = (report.code(), core.word(PPC));
        core.set(ERR_NR, code.wrapping_sub(1));
        core.clear_work_space();
        TO_PRINTER.set(core, false);
        IN_INPUT.set(core, false);
        if report != Report::Ok {
            core.set_word(OLDPPC, line.wrapping_add(u16::from(report == Report::Stop)));
        }
        printer::flush_if_used(core);
        let (symbol, line) = (code.wrapping_add(DIGIT_0), if line < 0x8000 { line } else { 0 });
        // A machine with no room left for its report shows what it can.
        let _ = display::locate(core, display::Position::start_of(1))
            .and_then(|()| print::code(core, symbol))
            .and_then(|()| print::ascii(core, "/"))
            .and_then(|()| core.deeper(LINE_NUMBER_DEPTH, |core| list::line_number(core, line, false)));
        editor::empty_line(core);
        format!("{}/{line}", crate::screen::zx81_row(&[symbol]))
    }

    fn count_frames(&self, core: &mut Core, frames: u64) {
        if SLOW_NOW.is_set(core) {
            let count = core.word(FRAMES);
            let flag = if count == 0 { NOT_PAUSING } else { count & NOT_PAUSING };
            core.set_word(FRAMES, count.wrapping_sub(frames as u16) & !NOT_PAUSING | flag);
            if core.is_running_code() {
                keys::debounce(core);
            }
        }
    }

    fn scan_keyboard(&self, core: &mut Core, _: bool, _: bool) {
        core.set_word(LAST_K, keys::scan(core.machine.keyboard.down()));
    }
}

fn plain(core: &mut Core, keyword: Keyword, operands: &[Expr]) -> Result<()> {
    match (keyword, operands) {
        (Keyword::Cls, []) => display::clear(core, display::ROWS),
        (Keyword::Clear, []) => Zx81.clear(core),
        (Keyword::Copy, []) => printer::copy(core),
        (Keyword::Scroll, []) => display::scroll(core),
        (Keyword::Fast | Keyword::Slow, []) => {
            SLOW_WANTED.set(core, keyword == Keyword::Slow);
            set_slow(core, keyword == Keyword::Slow);
            Ok(())
        }
        (Keyword::New, []) => {
            restart(core, core.word(RAMTOP));
            Err(Stop::Restart)
        }
        (Keyword::List | Keyword::LList, [Expr::Num(line)]) => {
            let line = core.whole_number(line)?;
            TO_PRINTER.set(core, keyword == Keyword::LList);
            list::program(core, line)
        }
        (Keyword::Pause, [Expr::Num(frames)]) => core.whole_number(frames).and_then(|frames| pause(core, frames)),
        (Keyword::Plot | Keyword::Unplot, [Expr::Num(x), Expr::Num(y)]) => {
            let [x, y] = core.numbers([x, y])?;
            let (x, y) = (print::magnitude(core, x)?, print::magnitude(core, y)?);
            core.deeper(2, |core| display::plot(core, x, y, keyword == Keyword::Plot))
        }
        (Keyword::Save, [Expr::Str(name)]) => core.string(name).and_then(|name| tape::save(core, name)),
        (Keyword::Load, [Expr::Str(name)]) => core.string(name).and_then(|name| tape::load(core, name)),
        _ => Err(core.nonsense(operands)),
    }
}

/// NEW: wipes memory below `ramtop`, or all that there is.
pub(super) fn restart(core: &mut Core, ramtop: u16) {
    let ramtop = ramtop.clamp(LOWEST_RAMTOP, RAM_START + core.settings.ram_k * 1024);
    core.catch_up();
    core.machine.memory.slice_mut(RAM_START, usize::from(ramtop - RAM_START)).fill(0);
    core.forget();
    core.set_word(RAMTOP, ramtop);
    core.set(ramtop - 1, END_OF_GO_SUBS);
    core.stack = ramtop - 4;
    core.set_word(ERR_SP, core.stack);
    let variables = PROGRAM + u16::from(display::ROWS) + 1;
    core.machine.memory.slice_mut(PROGRAM, usize::from(variables - PROGRAM)).fill(NEWLINE);
    core.set(variables, END_OF_VARIABLES);
    for (variable, value) in
        [(D_FILE, PROGRAM), (VARS, variables), (E_LINE, variables + 1), (MEM, MEMBOT), (LAST_K, u16::MAX)]
    {
        core.set_word(variable, value);
    }
    core.set(MARGIN, if core.model() == Model::Ts1000 { 31 } else { 55 });
    SLOW_WANTED.set(core, true);
    set_slow(core, true);
    editor::start_afresh(core);
}

/// Starts or stops the picture.
pub(super) fn set_slow(core: &mut Core, slow: bool) {
    core.catch_up();
    SLOW_NOW.set(core, slow);
    let stretch = if core.model() == Model::Ts1000 { time::SLOW_AT_60_HZ } else { time::SLOW_AT_50_HZ };
    core.machine.clock.set_stretch(if slow { stretch } else { 0 });
    (core.machine.nmi_generator, core.machine.blanked) = (slow, !slow);
}

/// Goes back to the mode that FAST or SLOW last chose.
pub(super) fn restore_mode(core: &mut Core) {
    set_slow(core, SLOW_WANTED.is_set(core));
}

/// Even FAST mode shows the picture while it waits.
fn showing_picture<T>(core: &mut Core, wait: impl FnOnce(&mut Core) -> Result<T>) -> Result<T> {
    core.machine.blanked = false;
    let result = wait(core)?;
    core.machine.blanked = !SLOW_NOW.is_set(core);
    Ok(result)
}

/// PAUSE counts down in FRAMES, and then sets its high byte.
pub(super) fn pause(core: &mut Core, frames: u16) -> Result<()> {
    let passed = showing_picture(core, |core| core.pause((frames < NOT_PAUSING).then_some(frames.into())))?;
    core.set_word(FRAMES, frames.wrapping_sub(passed as u16) | 0xFF00);
    Ok(())
}

/// The code of a character that the ZX81 is known to have.
fn code_of(character: char) -> u8 {
    charset::code(sinclair_machine::Family::Zx81, character).unwrap_or(SPACE)
}

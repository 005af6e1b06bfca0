//! The ZX81 and TS1000.

pub(crate) mod codes;
pub(crate) mod display;
pub(crate) mod editor;
pub(crate) mod keys;
pub(crate) mod list;
pub(crate) mod print;
pub(crate) mod printer;
pub(crate) mod tape;
mod time;

use sinclair_language::charset;
use sinclair_language::layout::variable;
use sinclair_language::layout::zx81::*;
use sinclair_language::number::Number;
use sinclair_language::profile::{Firmware, Zx81Quirks};
use sinclair_language::report::Report;

use self::codes::*;
use super::{Reentry, System, digits};
use crate::screen;
use crate::stop::{Result, Stop};
use crate::store::{END_OF_GO_SUBS, Span, Store};

const RAM_START: u16 = 16384;
/// With less than this there is no room for the system variables, a screen and a stack.
const LOWEST_RAMTOP: u16 = 16640;
/// This is what the ROM has on the Z80's stack while it prints a report's line, beyond what it has for the code.
const LINE_NUMBER_DEPTH: u16 = 6;
/// FRAMES counts down in its other bits.
const NOT_PAUSING: u16 = 0x8000;

pub(crate) fn power_on(system: &mut System<impl Reentry>) {
    keys::provide_tables(&mut system.store);
    restart(system, u16::MAX);
    system.store.set(FRAMES, !system.settings.frames | NOT_PAUSING);
}

pub(crate) fn clear(store: &mut Store) -> Result<()> {
    store.clear_variables();
    store.clear_work_space();
    Ok(())
}

/// STR$ is PRINT sent elsewhere, so within an LPRINT the digits go to the printer and the string is empty.
pub(crate) fn str_function(system: &mut System<impl Reentry>, number: Number) -> Result<Span> {
    if system.store.get(TO_PRINTER) {
        return print::number(system, number).and(Ok(Span::default()));
    }
    system.store.set(NO_LEADING_SPACE, false);
    digits::in_work_space(&mut system.store, number)
}

pub(crate) fn show_report(system: &mut System<impl Reentry>, report: Report) -> String {
    let (code, line) = (report.code(), system.store.get(PPC));
    system.store.set(ERR_NR, code.wrapping_sub(1));
    system.store.clear_work_space();
    system.store.set(TO_PRINTER, false);
    system.store.set(IN_INPUT, false);
    if report != Report::Ok {
        system.store.set(OLDPPC, line.wrapping_add(u16::from(report == Report::Stop)));
    }
    printer::flush_if_used(&mut system.store);
    let line = if line < 0x8000 { line } else { 0 };
    // A machine with no room left for its report shows what it can, and notes that failure in place of the report.
    let shown = display::locate(&mut system.store, display::Position::start_of(1))
        .and_then(|()| print::code(system, code.wrapping_add(DIGIT_0)))
        .and_then(|()| print::ascii(system, "/"))
        .and_then(|()| system.deeper(LINE_NUMBER_DEPTH, |system| list::line_number(system, line, false)));
    let code = if let Err(Stop::Report(failure)) = shown { failure.code() } else { code };
    system.store.set(ERR_NR, code.wrapping_sub(1));
    editor::empty_line(&mut system.store);
    format!("{}/{line}", screen::zx81_row(&[code.wrapping_add(DIGIT_0)]))
}

pub(crate) fn count_frames(store: &mut Store, frames: u64, is_running_code: bool) {
    if store.get(SLOW_NOW) {
        let count = store.get(FRAMES);
        let flag = if count == 0 { NOT_PAUSING } else { count & NOT_PAUSING };
        store.set(FRAMES, count.wrapping_sub(frames as u16) & !NOT_PAUSING | flag);
        if is_running_code {
            keys::debounce(store);
        }
    }
}

pub(crate) fn scan_keyboard(store: &mut Store) {
    store.set(LAST_K, keys::scan(store.machine.keyboard.down()));
}

/// Carries out NEW, which wipes memory below `ramtop`, or all that there is.
pub(crate) fn restart(system: &mut System<impl Reentry>, ramtop: u16) {
    let ramtop = ramtop.clamp(LOWEST_RAMTOP, RAM_START + system.settings.ram_k * 1024);
    system.update_frames();
    system.store.machine.memory.slice_mut(RAM_START, usize::from(ramtop - RAM_START)).fill(0);
    system.store.invalidate_caches();
    system.store.set(RAMTOP, ramtop);
    system.store.set_byte(ramtop - 1, END_OF_GO_SUBS);
    system.store.stack = ramtop - 4;
    system.store.set(ERR_SP, system.store.stack);
    let variables = PROGRAM + u16::from(display::ROWS) + 1;
    system.store.machine.memory.slice_mut(PROGRAM, usize::from(variables - PROGRAM)).fill(NEWLINE);
    system.store.set_byte(variables, variable::END);
    for (variable, value) in
        [(D_FILE, PROGRAM), (VARS, variables), (E_LINE, variables + 1), (MEM, MEMBOT.0), (LAST_K, u16::MAX)]
    {
        system.store.set(variable, value);
    }
    system.store.set(MARGIN, quirks(&system.store).margin);
    system.store.set(SLOW_WANTED, true);
    set_slow(system, true);
    editor::start_afresh(system);
}

/// Starts or stops the picture.
pub(crate) fn set_slow(system: &mut System<impl Reentry>, slow: bool) {
    system.update_frames();
    system.store.set(SLOW_NOW, slow);
    let stretch = quirks(&system.store).slow_stretch;
    system.store.machine.clock.set_stretch(if slow { stretch } else { 0 });
    (system.store.machine.nmi_generator, system.store.machine.blanked) = (slow, !slow);
}

/// Goes back to the mode that FAST or SLOW last chose.
pub(crate) fn restore_mode(system: &mut System<impl Reentry>) {
    set_slow(system, system.store.get(SLOW_WANTED));
}

/// Even FAST mode shows the picture while it waits.
fn showing_picture<R, T>(system: &mut System<R>, wait: impl FnOnce(&mut System<R>) -> Result<T>) -> Result<T> {
    system.store.machine.blanked = false;
    let result = wait(system)?;
    system.store.machine.blanked = !system.store.get(SLOW_NOW);
    Ok(result)
}

/// PAUSE counts down in FRAMES, and then sets its high byte.
pub(crate) fn pause(system: &mut System<impl Reentry>, frames: u16) -> Result<()> {
    let passed = showing_picture(system, |system| system.pause((frames < NOT_PAUSING).then_some(frames.into())))?;
    system.store.set(FRAMES, frames.wrapping_sub(passed as u16) | 0xFF00);
    Ok(())
}

/// Gives the code of a character that the ZX81 is known to have.
fn code_of(character: char) -> u8 {
    charset::code(sinclair_machine::Family::Zx81, character).unwrap_or(SPACE)
}

fn quirks(store: &Store) -> &'static Zx81Quirks {
    match &store.profile.firmware {
        Firmware::Zx81(quirks) => quirks,
        Firmware::Spectrum(_) => unreachable!("a Spectrum never runs this firmware"),
    }
}

//! What the ROMs did around the language: the screen, the editor, tapes and the other devices.
//!
//! The firmware has no state of its own, since all that it knows is in emulated RAM. Its routines take plain values and
//! evaluate nothing, so BASIC and machine code can both call them. This file sends the services that both families have
//! to the right one.

pub(crate) mod digits;
pub(crate) mod rom_bytes;
pub(crate) mod spectrum;
pub(crate) mod spellings;
mod system;
mod typing;
mod waiting;
pub(crate) mod zx81;

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::Family;

pub(crate) use self::system::{Reentry, System};
use crate::host::Crash;
use crate::stop::Result;
use crate::store::{Span, Store};

/// Sets up RAM and the stack as the ROM has them when it first waits for a command.
pub(crate) fn power_on(system: &mut System<impl Reentry>) {
    rom_bytes::provide(&mut system.store);
    match system.store.family {
        Family::Zx81 => zx81::power_on(system),
        Family::Spectrum => drop(spectrum::start::power_on(system)),
    }
}

/// Runs the editor, which stores numbered lines, until the edit line holds a direct command that is ready to run.
pub(crate) fn await_command(system: &mut System<impl Reentry>) -> Result<()> {
    match system.store.family {
        Family::Zx81 => zx81::editor::await_command(system),
        Family::Spectrum => spectrum::commands::await_command(system),
    }
}

/// Does what RUN does before it jumps: CLEAR, with all that goes with it.
pub(crate) fn clear_for_run(system: &mut System<impl Reentry>) -> Result<()> {
    match system.store.family {
        Family::Zx81 => zx81::clear(&mut system.store),
        Family::Spectrum => {
            system.store.restore(0);
            spectrum::start::clear(system, 0)
        }
    }
}

/// Carries out STR$.
pub(crate) fn str_function(system: &mut System<impl Reentry>, number: Number) -> Result<Span> {
    match system.store.family {
        Family::Zx81 => zx81::str_function(system, number),
        Family::Spectrum => spectrum::str_function(&mut system.store, number),
    }
}

/// Notes that VAL's string has failed the syntax check, which leaves a Spectrum checking and not running.
pub(crate) fn val_refused(store: &mut Store) {
    match store.family {
        Family::Zx81 => {}
        Family::Spectrum => spectrum::stop_running(store),
    }
}

/// Says how showing a report would crash the machine, if it would.
pub(crate) fn crash_at_report(store: &Store) -> Option<Crash> {
    match store.family {
        Family::Zx81 => None,
        Family::Spectrum => spectrum::display::lower_height(store).err(),
    }
}

/// Shows a report, notes where CONTINUE goes, and gives the report's words. For BREAK between statements, NEWPPC and
/// NSPPC name the statement that was next.
pub(crate) fn show_report(system: &mut System<impl Reentry>, report: Report) -> String {
    match system.store.family {
        Family::Zx81 => zx81::show_report(system, report),
        Family::Spectrum => spectrum::show_report(system, report),
    }
}

/// Adds `frames` to FRAMES. They are counted in batches, just before anything can see them.
fn count_frames(store: &mut Store, frames: u64, is_running_code: bool) {
    match store.family {
        Family::Zx81 => zx81::count_frames(store, frames, is_running_code),
        Family::Spectrum => spectrum::count_frames(store, frames),
    }
}

/// Updates LAST_K and its companions, when the keys have changed or a frame has passed with one held.
///
/// `pressed` says that a key has gone down. A key that a script gives to INKEY$ is not `typed`: it shows in LAST_K,
/// but no PAUSE or INPUT is woken by it.
fn scan_keyboard(store: &mut Store, pressed: bool, typed: bool) {
    match store.family {
        Family::Zx81 => zx81::scan_keyboard(store),
        Family::Spectrum => spectrum::keyboard::note_keys(store, pressed, typed),
    }
}

/// Carries out RANDOMIZE.
pub(crate) fn set_seed(system: &mut System<impl Reentry>, seed: u16) {
    let seed = match (seed, system.settings.seed) {
        (0, Some(chosen)) => chosen,
        (0, None) => {
            system.update_frames();
            let seed = system.host.seed().unwrap_or_else(|| system.store.get(system.store.map.frames));
            system.host.notice(crate::host::Event::Randomize(seed), &system.store.machine);
            seed
        }
        (given, _) => given,
    };
    system.store.set(system.store.map.seed, seed);
}

/// Gives a report to ON ERR, on a machine that has it.
pub(crate) fn trap(system: &mut System<impl Reentry>, report: Report) -> Option<spectrum::timex::Trap> {
    match system.store.family {
        Family::Zx81 => None,
        Family::Spectrum => spectrum::timex::trap(system, report),
    }
}

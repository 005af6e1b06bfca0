//! What the ROMs did around the language: the screen, the editor, tapes and the other devices.
//!
//! A firmware has no state of its own. All that it knows is in emulated RAM, where the ROM kept it.

pub(crate) mod entries;
pub(crate) mod spectrum;
mod spellings;
mod zx81;

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Command;
use sinclair_machine::{Family, Model};

use crate::runtime::{Core, Flow, Result, Span};

pub(crate) trait Firmware: Sync {
    /// Sets up RAM, and `core.stack`, as the ROM has them when it first waits for a command.
    fn power_on(&self, core: &mut Core);

    /// The editor: stores numbered lines, and returns when the edit line holds a direct command that has passed the
    /// syntax check and has its hidden numbers, with all made ready to run it.
    fn await_command(&self, core: &mut Core) -> Result<()>;

    /// PPC and its companions are up to date on entry.
    fn execute(&self, core: &mut Core, command: &Command) -> Result<Flow>;

    /// What RUN does before it jumps: CLEAR, with all that goes with it.
    fn clear(&self, core: &mut Core) -> Result<()>;

    /// POINT, ATTR, IN, STICK or FREE.
    fn number(&self, core: &mut Core, function: Keyword, arguments: &[Number]) -> Result<Number>;

    /// INKEY$ or SCREEN$.
    fn string(&self, core: &mut Core, function: Keyword, arguments: &[Number]) -> Result<Span>;

    /// STR$.
    fn digits(&self, core: &mut Core, number: Number) -> Result<Span>;

    /// VAL's string has failed the syntax check, which leaves the ROM checking and not running.
    fn val_refused(&self, _core: &mut Core) {}

    /// Where ON ERR sends this report, if it does.
    fn trap(&self, _core: &mut Core, _report: Report) -> Option<Flow> {
        None
    }

    /// Shows a report, notes where CONTINUE goes, and returns the report's words. For BREAK between statements,
    /// NEWPPC and NSPPC name the statement that was next.
    fn report(&self, core: &mut Core, report: Report) -> String;

    /// Counts `frames` in FRAMES. Frames are counted in batches, just before anything can see them.
    fn count_frames(&self, core: &mut Core, frames: u64);

    /// The keys that are down have changed, or a frame has passed with one held: updates LAST_K and its companions.
    /// `pressed` says that a key has gone down. A key that a script gives to INKEY$ is not `typed`: it shows in
    /// LAST_K, but no PAUSE or INPUT is woken by it.
    fn scan_keyboard(&self, core: &mut Core, pressed: bool, typed: bool);

    /// POKE or machine code has changed this system variable.
    fn poked(&self, _core: &mut Core, _address: u16) {}
}

pub(crate) fn of(model: Model) -> &'static dyn Firmware {
    match model.family() {
        Family::Zx81 => &zx81::Zx81,
        Family::Spectrum => &spectrum::Spectrum,
    }
}

//! Turns a session's record into a script that replays it.

use sha1_smol::Digest;
use sinclair_interpreter::{Budget, Host, Interpreter, Program, Prompt, Script};
use sinclair_machine::ScanLine;

use super::Session;
use crate::golden::{Format, Scenario, Screen};
use crate::header::Header;
use crate::platform::Platform;
use crate::setup::Setup;

/// A script of what the user has done since the machine was switched on.
pub struct Recording {
    /// These are its settings and steps.
    pub text: String,
    /// This says whether its steps have times, because counting the program's reads of the keyboard did not replay it.
    pub is_timed: bool,
    /// This says whether it stops at an INPUT that has not been answered.
    pub is_unanswered: bool,
}

impl<P: Platform> Session<P> {
    /// Gives the recording, if one was asked for. `header` has the settings that the front end knows of.
    pub fn recording(&self, header: Header) -> Option<Recording> {
        let (live, host) = (&self.interpreter, self.interpreter.host());
        let record = host.user.record.as_ref()?;
        let setup = Setup { disk: self.setup.disk.without_saving(), ..self.setup.clone() };
        // An edit may make the program slower, and the replay must not be taken for one that never ends.
        let seconds = 2 * live.seconds() as u64 + 60;
        let header = Header {
            machine: Some(setup.settings.model),
            clock: Some(setup.settings.frames),
            start: self.options.start,
            files: host.disk.loads_unlike(&setup.disk),
            max_seconds: (seconds > Scenario::MAX_SECONDS).then_some(seconds),
            ..header
        };
        let counted = record.counted(setup.settings.model.family());
        let replay = Script::parse(&counted).ok().and_then(|script| header.switch_on(setup, script).ok());
        let is_timed = !replay.is_some_and(|mut replay| {
            replay.run(Budget { statements: Some(live.statements() + 1), seconds: Some(seconds as f64) });
            replay.host().user.next_line().is_none() && outcome(&replay) == outcome(live)
        });
        let is_unanswered = matches!(host.user.awaited, Some(Prompt::Number | Prompt::Text));
        let remark = if is_unanswered { "# It stops at an INPUT that was not answered.\n" } else { "" };
        let text = format!("{header}{}{remark}", if is_timed { record.timed() } else { &counted });
        Some(Recording { text, is_timed, is_unanswered })
    }
}

fn outcome<H: Host>(interpreter: &Interpreter<H>) -> (u64, Program, Digest, Vec<ScanLine>) {
    let machine = interpreter.machine();
    let screen = Screen::of(machine, Format::LATEST).hash().digest();
    (interpreter.statements(), interpreter.program(), screen, machine.printer.paper().to_vec())
}

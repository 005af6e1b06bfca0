//! Plays one scenario to its end.

use anyhow::{Result, bail};
use sinclair_interpreter::{Budget, End, Interpreter, Script};

use super::coverage::Coverage;
use super::format::{Format, Golden};
use super::screen::numbered;
use super::sounds::SoundLog;
use super::witness::Witness;
use crate::explain::explain;
use crate::header::{self, Header};
use crate::host::{DiskHost, User};
use crate::setup::Setup;

/// A script to play a program by.
pub struct Scenario {
    /// This is the script's settings. The caller opens the program and fits the machine as they say.
    pub header: Header,
    /// A run fails if it takes longer than this, unless the script has a limit of its own.
    pub max_seconds: u64,
    file: String,
    text: String,
    script: Script,
}

impl Scenario {
    /// This is the usual value of [`Self::max_seconds`].
    pub const MAX_SECONDS: u64 = 600;

    /// Reads a script, which may be empty. `file` names it in messages.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let (header, script) = header::parse_script(file, text)?;
        Ok(Self { header, max_seconds: Self::MAX_SECONDS, file: file.to_owned(), text: text.to_owned(), script })
    }

    /// Gives all that the program did. It is an error if any of the program or the script was passed over.
    pub fn play(&self, setup: Setup, format: Format) -> Result<Golden> {
        if let Some(source) = &setup.source
            && let Some(row) = source.listing.as_ref().and_then(|listing| listing.dropped_rows.first())
        {
            let advice = "Mend it, start it with # or put a blank row above it.";
            bail!("{}:{row}: this row is no line of BASIC, so it would go untested\n{advice}", source.file);
        }
        let model = setup.settings.model;
        let mut interpreter = self.start(&setup, Witness::new(self.script.clone(), model))?;
        let machine = interpreter.machine_mut();
        machine.attach(SoundLog::new(model, machine.sound_chip()));
        if format == Format::First {
            machine.use_first_font();
        }
        let end = interpreter.run(self.budget());

        let ending = match (end, interpreter.report()) {
            (End::Report, Some(report)) => format!("report {}", report.text),
            (End::Interrupted, _) => "the script's end step".to_owned(),
            _ => end.name().to_owned(),
        };
        let witness = &interpreter.host().user;
        let untaken = witness.script.next_line().map(|line| {
            let step = header::rows(&self.text).nth(line - 1).unwrap_or_default().trim();
            format!("{}:{line}: the step `{step}` was never taken", self.file)
        });
        let explanation = || explain(&interpreter, &setup, end).map_or(ending.clone(), |message| message.text);
        let fault = match (end, untaken) {
            _ if let Some(warning) = &witness.untypeable => format!("{}: {warning}", self.file),
            (End::Rom(_) | End::Crash(_) | End::Tape, _) => explanation(),
            (End::Timeout, untaken) => format!(
                "still running at the limit of {} emulated seconds\n{}",
                self.seconds(),
                untaken.unwrap_or("Finish the script with `wait TEXT` and `end`, or raise --max-seconds.".to_owned())
            ),
            (End::Report, Some(untaken)) => format!("{untaken}\n{}", explanation()),
            (_, Some(untaken)) => format!("{untaken}\nend: {ending}"),
            (_, None) if interpreter.host().has_failed() => {
                interpreter.host().messages().last().cloned().unwrap_or_default()
            }
            (_, None) => {
                let machine = interpreter.machine().clone();
                return Golden::new(format, ending, &machine, &mut interpreter.host_mut().user);
            }
        };
        bail!("{fault}\n{}", numbered(&interpreter.screen()))
    }

    /// Plays it again a statement at a time, to find which lines and branches it reaches.
    pub fn cover(&self, setup: Setup) -> Result<Coverage> {
        let Some(source) = &setup.source else { return Ok(Coverage::default()) };
        let mut coverage = Coverage::of(source)?;
        coverage.run(&mut self.start(&setup, self.script.clone().without_snapshots())?, self.budget());
        Ok(coverage)
    }

    fn start<U: User>(&self, setup: &Setup, user: U) -> Result<Interpreter<DiskHost<U>>> {
        let mut setup = setup.clone();
        // A recording has its clock. Anything else gets random numbers that don't depend on how long it took to ask.
        let has_seeds = self.header.clock.is_some() || self.script.has_seeds();
        setup.settings.seed = setup.settings.seed.or((!has_seeds).then_some(1));
        self.header.switch_on(setup, user)
    }

    fn seconds(&self) -> u64 {
        self.header.max_seconds.unwrap_or(self.max_seconds)
    }

    fn budget(&self) -> Budget {
        Budget { statements: self.header.max_statements, seconds: Some(self.seconds() as f64) }
    }
}

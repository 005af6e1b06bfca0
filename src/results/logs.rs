//! `--trace` and `--profile`. Without either, a run goes straight through.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use sinclair_frontend::observer::Observer;
use sinclair_frontend::places::Places;
use sinclair_frontend::setup::Setup;
use sinclair_interpreter::{Budget, End, Host, Interpreter, Program};

use crate::write::kind::Kind;
use crate::write::{Output, Outputs};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Debugging")]
pub struct LogOptions {
    /// Write each statement as it starts, to standard error or a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    trace: Option<Option<PathBuf>>,

    /// Write where the real machine's time went, line by line, and which lines never ran
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    profile: Option<Option<PathBuf>>,
}

impl LogOptions {
    pub fn open(&self, outputs: &mut Outputs, setup: &Setup) -> Result<Logs> {
        let mut open = |wanted: &Option<Option<PathBuf>>, kind| -> Result<Option<Log>> {
            Ok(match wanted {
                Some(Some(path)) => Some(Log::File(BufWriter::new(outputs.claim(path, kind)?))),
                Some(None) => Some(Log::StandardError),
                None => None,
            })
        };
        let (trace, profile) = (open(&self.trace, Kind::Trace)?, open(&self.profile, Kind::Profile)?);
        Ok(Logs { trace, profile, observer: Observer::new(Places::of(setup.source.as_ref())), failure: None })
    }
}

enum Log {
    StandardError,
    File(BufWriter<Output>),
}

impl Log {
    fn add(&mut self, text: &str) -> io::Result<()> {
        match self {
            Self::StandardError => io::stderr().write_all(text.as_bytes()),
            Self::File(file) => file.write_all(text.as_bytes()),
        }
    }

    /// Adds the last of the text, and gives the file if it is one.
    fn finish(mut self, text: &str) -> io::Result<Option<Output>> {
        self.add(text)?;
        Ok(if let Self::File(file) = self { Some(file.into_inner()?) } else { None })
    }
}

#[derive(Default)]
pub struct Logs {
    observer: Observer,
    trace: Option<Log>,
    profile: Option<Log>,
    failure: Option<io::Error>,
}

impl Logs {
    /// Does as [`Interpreter::run`] does.
    pub fn run<H: Host>(&mut self, interpreter: &mut Interpreter<H>, budget: Budget) -> End {
        if self.trace.is_none() && self.profile.is_none() {
            return interpreter.run(budget);
        }
        let trace = self.trace.as_mut().map(|log| {
            |row: &str| {
                self.failure = log.add(row).err();
                if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
        });
        self.observer.run(interpreter, budget, trace)
    }

    /// Writes the profile, and gives the files to commit.
    pub fn finish(&mut self, program: &Program) -> Vec<Result<Output>> {
        let trace = self.failure.take().map(Err).or(self.trace.take().map(|trace| trace.finish("")));
        let profile = self.profile.take().map(|profile| profile.finish(&self.observer.profile(program)));
        let logs = [(trace, "cannot write the trace"), (profile, "cannot write the profile")];
        logs.into_iter().filter_map(|(log, failure)| log?.context(failure).transpose()).collect()
    }
}

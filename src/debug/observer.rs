//! `run --trace` and `run --profile`. Without either, a run goes straight through.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use sinclair_interpreter::{Budget, End, Host, Interpreter, Program};
use sinclair_machine::Family;

use crate::frontend::kind::Kind;
use crate::repl::show;
use crate::write::{Output, Outputs};

const LONGEST_LINE: usize = 48;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Debugging")]
pub struct ObserverOptions {
    /// Write each statement as it starts, to standard error or a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    trace: Option<Option<PathBuf>>,

    /// Write where the real machine's time went, line by line, and which lines never ran
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    profile: Option<Option<PathBuf>>,
}

impl ObserverOptions {
    pub fn open(&self, outputs: &mut Outputs) -> Result<Observer> {
        let mut open = |wanted: &Option<Option<PathBuf>>, kind| -> Result<Option<Log>> {
            Ok(match wanted {
                Some(Some(path)) => Some(Log::File(BufWriter::new(outputs.claim(path, kind)?))),
                Some(None) => Some(Log::StandardError),
                None => None,
            })
        };
        let (trace, profile) = (open(&self.trace, Kind::Trace)?, open(&self.profile, Kind::Profile)?);
        Ok(Observer { trace, profile, ..Observer::default() })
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
pub struct Observer {
    trace: Option<Log>,
    profile: Option<Log>,
    lines: BTreeMap<u16, Use>,
    failure: Option<io::Error>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// How often it was entered at its start.
    runs: u64,
    seconds: f64,
}

impl Observer {
    /// As [`Interpreter::run`].
    pub fn run<H: Host>(&mut self, interpreter: &mut Interpreter<H>, budget: Budget) -> End {
        if self.trace.is_none() && self.profile.is_none() {
            return interpreter.run(budget);
        }
        let (first, started) = (interpreter.statements(), interpreter.seconds());
        let working = |interpreter: &Interpreter<H>| interpreter.seconds() - interpreter.seconds_idle();
        let mut end = interpreter.run(Budget { statements: Some(0), ..budget });
        while end == End::Limit
            && budget.statements.is_none_or(|most| interpreter.statements() - first < most)
            && let Some(statement) = interpreter.statement()
        {
            let ((line, number), starts_line, before) =
                (statement.position(), statement.starts_line(), working(interpreter));
            if let Some(trace) = &mut self.trace {
                let (text, span) = statement.text();
                let has_numbers = interpreter.machine().model().family() == Family::Spectrum;
                let place = if has_numbers { format!("{line}:{number}") } else { line.to_string() };
                if let Err(error) = trace.add(&format!("{place} {}\n", &text[span])) {
                    (self.trace, self.failure) = (None, Some(error));
                    return End::Interrupted;
                }
            }
            let seconds = budget.seconds.map(|most| most - (interpreter.seconds() - started));
            end = interpreter.run(Budget { statements: Some(1), seconds });
            let used = self.lines.entry(line).or_default();
            used.runs += u64::from(starts_line);
            used.seconds += (working(interpreter) - before).max(0.0);
        }
        end
    }

    /// Writes the profile, and gives the files to commit.
    pub fn finish(&mut self, program: &Program) -> Vec<Result<Output>> {
        let trace = self.failure.take().map(Err).or(self.trace.take().map(|trace| trace.finish("")));
        let profile = self.profile.take().map(|profile| profile.finish(&self.table(program)));
        let logs = [(trace, "cannot write the trace"), (profile, "cannot write the profile")];
        logs.into_iter().filter_map(|(log, failure)| log?.context(failure).transpose()).collect()
    }

    fn table(&self, program: &Program) -> String {
        let (texts, total): (BTreeMap<_, _>, f64) =
            (show::lines(program, 0..=u16::MAX).collect(), self.lines.values().map(|used| used.seconds).sum());
        let mut busiest: Vec<_> = self.lines.iter().collect();
        busiest.sort_by(|one, other| other.1.seconds.total_cmp(&one.1.seconds));
        let mut table = "  seconds  share      runs  line\n".to_owned();
        for (number, Use { runs, seconds }) in busiest {
            let text = texts.get(number).cloned().unwrap_or_else(|| format!("{number:4}"));
            let text =
                text.char_indices().nth(LONGEST_LINE).map_or(text.clone(), |(cut, _)| format!("{}...", &text[..cut]));
            table +=
                &format!("{seconds:9.3} {:5.1}% {runs:9}  {text}\n", 100.0 * seconds / total.max(f64::MIN_POSITIVE));
        }
        let is_passive =
            |text: String| ["REM", "DATA", "DEF FN"].iter().any(|word| text.trim_start().starts_with(word));
        let unrun = program.lines().filter(|line| !self.lines.contains_key(&line.number()) && !is_passive(line.text()));
        let unrun: Vec<_> = unrun.map(|line| line.number().to_string()).collect();
        let unrun =
            if unrun.is_empty() { "Every line ran.".to_owned() } else { format!("Never ran: {}", unrun.join(" ")) };
        table + &format!("{total:9.3} in all, on a real {}\n{unrun}\n", program.model())
    }
}

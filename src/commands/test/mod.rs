//! `sinclair test`: runs programs with their scripts, and compares what they leave with their goldens.

mod difference;
mod discover;
mod golden;
mod junit;
mod play;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use self::discover::Scenario;
use self::golden::Golden;
use crate::output;
use crate::write::kind::Kind;
use crate::write::{self, Output, Outputs};

const EXAMPLES: &str = "\
game.bas is run with game.script and compared with game.golden. More scenarios are game.NAME.script and
game.NAME.golden. A script's lines such as `# machine: zx81` or `# seed: 7` stand for those flags of `run`.

Examples:
  sinclair test --update game.bas     record its goldens
  sinclair test                       run every test under this folder
  sinclair test game.win.script       run one scenario
  sinclair test --junit results.xml   and write a report for CI";

/// Compare what programs do with their golden files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders, programs, scripts or goldens
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Record the goldens, also for programs that have none yet
    #[arg(long)]
    update: bool,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Let --junit and --update replace any file
    #[arg(long)]
    overwrite: bool,

    /// Fail a run that goes on for longer, in emulated time, unless its script has its own `# max-seconds:`
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    max_seconds: u32,
}

enum Verdict {
    Passed,
    /// With how the run ended.
    Recorded(String),
    Failed(String),
}

struct Outcome {
    name: String,
    verdict: Verdict,
    time: Duration,
}

impl Outcome {
    fn has_failed(&self) -> bool {
        matches!(self.verdict, Verdict::Failed(_))
    }
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let junit = args.junit.as_deref().map(|path| claim_report(path, &args)).transpose()?;
    let scenarios = discover::scenarios(&args.paths, args.update)?;
    let paths = args.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    ensure!(!scenarios.is_empty(), "no tests found in {paths}; `sinclair test --update FILE` records one");
    let outcome = |scenario: &Scenario| {
        let start = Instant::now();
        let verdict = judge(scenario, &args).unwrap_or_else(|error| Verdict::Failed(format!("{error:#}")));
        Outcome { name: scenario.name(), verdict, time: start.elapsed() }
    };
    let outcomes: Vec<Outcome> = scenarios.par_iter().map(outcome).collect();
    let printed = output::print_styled(&summary(&outcomes, args.update));
    write::commit_finished(junit.map(|file| file.with(junit::report(&outcomes))))?;
    printed?;
    Ok(if outcomes.iter().any(Outcome::has_failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn claim_report(path: &Path, args: &Args) -> Result<Output> {
    fs::create_dir_all(path.with_file_name("")).with_context(|| write::cannot_write(path))?;
    Outputs::new(args.overwrite, &args.paths).claim(path, Kind::Junit)
}

fn judge(scenario: &Scenario, args: &Args) -> Result<Verdict> {
    let (end, actual) = play::play(scenario, args.max_seconds, true)?;
    let path = scenario.file("golden");
    let expected = path.exists().then(|| fs::read_to_string(&path)).transpose();
    let expected = expected.with_context(|| format!("cannot read {}", path.display()))?;
    let differences = match &expected {
        Some(expected) => compare(scenario, expected, &actual)?,
        None => format!("there is no {}; --update records it", path.display()),
    };
    if differences.is_empty() {
        Ok(Verdict::Passed)
    } else if args.update {
        record(scenario, expected.as_deref().unwrap_or(""), &actual, Outputs::new(args.overwrite, &scenario.program))?;
        Ok(Verdict::Recorded(end))
    } else {
        Ok(Verdict::Failed(differences))
    }
}

/// A picture that differs is left beside its golden, until it no longer does.
fn compare(scenario: &Scenario, expected: &str, actual: &Golden) -> Result<String> {
    let mut differences = difference::rows(expected, &actual.text);
    for (extension, png) in &actual.pictures {
        let (golden, beside) = (scenario.file(extension), actual_picture(scenario, extension));
        let difference = fs::read(&golden).map_err(Into::into).and_then(|golden| difference::pixels(&golden, png));
        match difference.unwrap_or_else(|error| Some(format!("cannot read it: {error}"))) {
            Some(difference) => {
                let hint = write::replace(&beside, png).map(|()| format!("; see {}", beside.display()));
                differences += &format!("{}: {difference}{}\n", golden.display(), hint.unwrap_or_default());
            }
            None => remove(beside)?,
        }
    }
    Ok(differences)
}

fn record(scenario: &Scenario, old: &str, new: &Golden, mut outputs: Outputs) -> Result<()> {
    let mut files = vec![outputs.claim(&scenario.file("golden"), Kind::Golden)?.with(&new.text)?];
    for (extension, png) in &new.pictures {
        files.push(outputs.claim(&scenario.file(extension), Kind::Png)?.with(png)?);
    }
    write::commit(files)?;
    new.pictures.iter().try_for_each(|(extension, _)| remove(actual_picture(scenario, extension)))?;
    let mut stale = golden::pictures_named(old).filter(|old| new.pictures.iter().all(|(kept, _)| kept != old));
    stale.try_for_each(|extension| remove(scenario.file(extension)).and(remove(actual_picture(scenario, extension))))
}

fn actual_picture(scenario: &Scenario, extension: &str) -> PathBuf {
    scenario.file(extension).with_extension("actual.png")
}

fn remove(path: PathBuf) -> Result<()> {
    if path.exists() {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    } else {
        Ok(())
    }
}

fn summary(outcomes: &[Outcome], update: bool) -> String {
    let is_coloured = output::is_coloured(&io::stdout());
    let label = |word: &str, colour: u8| match is_coloured {
        true => format!("\x1b[1;{colour}m{word:8}\x1b[0m"),
        false => format!("{word:8}"),
    };
    let (mut text, mut passed, mut recorded, mut failed) = (String::new(), 0, 0, 0);
    for Outcome { name, verdict, .. } in outcomes {
        let name = output::printable(name);
        let (count, lines) = match verdict {
            Verdict::Passed => (&mut passed, format!("{} {name}\n", label("ok", 32))),
            Verdict::Recorded(end) => (&mut recorded, format!("{} {name} ({end})\n", label("recorded", 33))),
            Verdict::Failed(why) => {
                let why: String = output::printable(why).lines().map(|line| format!("    {line}\n")).collect();
                (&mut failed, format!("{} {name}\n{why}", label("FAILED", 31)))
            }
        };
        *count += 1;
        text += &lines;
    }
    let recorded = if update { format!("{recorded} recorded, ") } else { String::new() };
    format!("{text}\n{passed} passed, {recorded}{failed} failed\n")
}

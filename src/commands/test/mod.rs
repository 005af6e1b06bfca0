//! `sinclair test`: runs programs with their scripts, and compares what they leave with their goldens.

mod discover;
mod judge;
mod junit;
mod rerun;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sinclair_frontend::golden::{self, Coverage};

use self::discover::Scenario;
use self::judge::Verdict;
use crate::write::kind::Kind;
use crate::write::{self, Outputs};
use crate::{folder, output};

const EXAMPLES: &str = "\
game.bas is run with game.script and compared with game.golden. More scenarios are game.NAME.script and
game.NAME.golden. A script's lines such as `# machine: zx81` or `# seed: 7` stand for those flags of `run`.

Examples:
  sinclair test --update game.bas     record its goldens
  sinclair test                       run every test under this folder
  sinclair test game.win.script       run one scenario
  sinclair test --coverage            and list what no scenario reached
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

    /// Run the tests again whenever a file beside them is saved
    #[arg(long, conflicts_with_all = ["junit", "lcov"])]
    watch: bool,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// List the lines and IF branches that no scenario reached
    #[arg(long)]
    coverage: bool,

    /// Write the coverage of each listing as an LCOV tracefile
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,

    /// Let --junit, --lcov and --update replace any file
    #[arg(long)]
    overwrite: bool,

    /// Fail a run that goes on for longer, in emulated time, unless its script has its own `# max-seconds:`
    #[arg(long, value_name = "N", default_value_t = golden::Scenario::MAX_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_seconds: u64,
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
    if args.watch { rerun::for_ever(&args) } else { run(&args) }
}

fn run(args: &Args) -> Result<ExitCode> {
    let mut outputs = Outputs::new(args.overwrite, &args.paths);
    let mut claim = |path: &Path, kind| {
        fs::create_dir_all(path.with_file_name("")).with_context(|| write::cannot_write(path))?;
        outputs.claim(path, kind)
    };
    let junit = args.junit.as_deref().map(|path| claim(path, Kind::Junit)).transpose()?;
    let lcov = args.lcov.as_deref().map(|path| claim(path, Kind::Lcov)).transpose()?;
    let mut scenarios = discover::scenarios(&args.paths, args.update)?;
    scenarios.retain(|scenario| !judge::is_data(scenario));
    let paths = args.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    ensure!(!scenarios.is_empty(), "no tests found in {paths}; `sinclair test --update FILE` records one");

    let outcome = |scenario: &Scenario| {
        let start = Instant::now();
        let verdict = judge::judge(scenario, args).unwrap_or_else(|error| Verdict::Failed(format!("{error:#}")));
        Outcome { name: scenario.name(), verdict, time: start.elapsed() }
    };
    let outcomes: Vec<Outcome> = scenarios.par_iter().map(outcome).collect();
    let coverage = if args.coverage || lcov.is_some() { coverage(&scenarios, args) } else { BTreeMap::new() };
    let mut text = summary(&outcomes, args.update);
    for (file, coverage) in coverage.iter().filter(|_| args.coverage) {
        text += &format!("\n{}", output::printable(&coverage.report(file)));
    }
    let printed = output::print_styled(&text);
    let records: String = coverage.iter().map(|(file, coverage)| coverage.lcov(file)).collect();
    let files = [junit.map(|file| file.with(junit::report(&outcomes))), lcov.map(|file| file.with(records))];
    write::commit_finished(files.into_iter().flatten())?;
    printed?;
    if !args.update {
        let bare =
            discover::scenarios(&args.paths, true)?.into_iter().filter(|it| it.is_bare() && judge::holds_program(it));
        bare.for_each(|scenario| output::note(format_args!("{} has no golden, so it was not run", scenario.name())));
    }
    Ok(if outcomes.iter().any(Outcome::has_failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Gives each program's coverage by its file's name. A scenario that can't be played has failed already.
fn coverage(scenarios: &[Scenario], args: &Args) -> BTreeMap<String, Coverage> {
    let cover = |scenario: &Scenario| {
        let (play, setup) = judge::open(scenario, args).ok()?;
        Some((folder::shown(scenario.program.as_ref()?), play.cover(setup).ok()?))
    };
    let mut files = BTreeMap::<_, Coverage>::new();
    for (file, coverage) in scenarios.par_iter().filter_map(cover).collect::<Vec<_>>() {
        files.entry(file).or_default().add(coverage);
    }
    files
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
            Verdict::Recorded(end) => {
                let remark = if end == "waiting" { ": it stops at an unanswered INPUT or PAUSE" } else { "" };
                (&mut recorded, format!("{} {name} ({}{remark})\n", label("recorded", 33), output::printable(end)))
            }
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

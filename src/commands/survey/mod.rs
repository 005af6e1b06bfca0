//! `sinclair survey`: runs every program under a folder with made-up input, and reports what became of each.

mod album;
mod examine;
mod hardware;
mod monkey;
mod page;
mod walk;

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use sinclair_frontend::source::PassedOver;

use self::album::Album;
use self::examine::{Outcome, Record};
use crate::output;
use crate::write::kind::Kind;
use crate::write::{self, Output, Outputs};

const EXAMPLES: &str = "\
Examples:
  sinclair survey archive --out report                      then open report/index.html
  sinclair survey archive --out report --max-seconds 300    give slow programs longer";

/// Run every program under a folder, and write a report with screenshots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of listings, pages, tapes, recordings, snapshots and zips
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Where to write results.json and index.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Replace those two files, whatever they hold
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    trial: Trial,
}

/// What each program is given.
#[derive(clap::Args, Serialize)]
struct Trial {
    /// Seeds the made-up input, and RANDOMIZE
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u16,

    /// Emulated time for each program
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    max_seconds: u32,

    /// Statements for each program
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_statements: u64,
}

#[derive(Serialize)]
struct Results<'a> {
    #[serde(flatten)]
    trial: &'a Trial,
    programs: &'a [Record],
    passed_over: &'a [PassedOver],
}

pub fn execute(Args { folder, out, overwrite, trial }: Args) -> Result<ExitCode> {
    folder.read_dir().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let (index, results) = (out.join("index.html"), out.join("results.json"));
    let mut files = walk::files(&folder);
    files.retain(|file| ![&index, &results].iter().any(|own| walk::is_same(&file.path, own)));
    ensure!(!files.is_empty(), "{} holds no files", folder.display());
    fs::create_dir_all(&out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let mut outputs = Outputs::new(overwrite, [&folder]);
    let (mut page, mut json) =
        (outputs.claim(&index, Kind::SurveyPage)?, outputs.claim(&results, Kind::SurveyResults)?);
    let album = Album::new()?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    let survey = |file| {
        let found = examine::file(&folder, file, &trial, &album);
        progress.inc(1);
        found
    };
    let (records, passed_over): (Vec<_>, Vec<_>) = files.par_iter().with_max_len(1).map(survey).unzip();
    progress.finish_and_clear();
    let mut programs: Vec<Record> = records.into_iter().flatten().collect();
    mark_copies(&mut programs);

    let report = Results { trial: &trial, programs: &programs, passed_over: &passed_over.concat() };
    let summary = summary(files.len(), &report);
    let title = folder.canonicalize()?;
    let title = title.file_name().unwrap_or_default().to_string_lossy();
    fill(&mut json, |file| serde_json::to_writer_pretty(&mut *file, &report).map_err(Into::into).and(writeln!(file)))?;
    fill(&mut page, |file| page::write(file, &title, &summary, &report, &album))?;
    write::commit([json, page])?;
    output::print(format!("{summary}\nThe report is {}\n", index.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn fill(output: &mut Output, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let context = write::cannot_write(output.path());
    let mut file = BufWriter::new(output);
    write(&mut file).and_then(|()| file.flush()).context(context)
}

/// Points each program at the first that has the same bytes and came to the same end.
fn mark_copies(programs: &mut [Record]) {
    let mut firsts = HashMap::new();
    for (index, record) in programs.iter_mut().enumerate() {
        let Some(fingerprint) = record.fingerprint else { continue };
        let first = *firsts.entry((fingerprint, record.machine, record.outcome.name())).or_insert(index);
        record.same_as = (first != index).then_some(first);
    }
}

fn summary(files: usize, Results { programs, passed_over, .. }: &Results) -> String {
    let count = |outcome: Outcome| {
        format!("{} {}", outcome.label(), programs.iter().filter(|record| record.outcome == outcome).count())
    };
    let outcomes = Outcome::ALL.map(count).join(", ");
    format!("Files {files}, programs {}: {outcomes}. Passed over {}.", programs.len(), passed_over.len())
}

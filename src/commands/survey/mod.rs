//! `sinclair survey`: runs every program under a folder with made-up input, and reports what became of each.

mod examine;
mod hardware;
mod monkey;
mod page;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use self::examine::{Outcome, Record};
use crate::output;
use crate::write::kind::Kind;
use crate::write::{self, Outputs};

const EXAMPLES: &str = "\
Examples:
  sinclair survey archive --out report                      then open report/index.html
  sinclair survey archive --out report --max-seconds 300    give slow programs longer";

/// Run every program under a folder, and write a report with screenshots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of listings, pages, tapes and zips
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
}

pub fn execute(Args { folder, out, overwrite, trial }: Args) -> Result<ExitCode> {
    folder.read_dir().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let mut files: Vec<_> = WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_visible).collect();
    files.retain(|file| file.as_ref().map_or(true, may_hold_programs));
    ensure!(!files.is_empty(), "{} holds no listing, page, tape or zip", folder.display());
    fs::create_dir_all(&out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let (mut outputs, index) = (Outputs::new(overwrite, [&folder]), out.join("index.html"));
    let page = outputs.claim(&index, Kind::SurveyPage)?;
    let json = outputs.claim(&out.join("results.json"), Kind::SurveyResults)?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    let survey = |file: &walkdir::Result<DirEntry>| {
        let records = examine::file(&folder, file, &trial);
        progress.inc(1);
        records
    };
    let records: Vec<Record> = files.par_iter().with_max_len(1).flat_map_iter(survey).collect();
    progress.finish_and_clear();

    let summary = summary(files.len(), &records);
    let results = serde_json::to_string_pretty(&Results { trial: &trial, programs: &records })? + "\n";
    let method = format!("Each had up to {} emulated seconds, with made-up input.", trial.max_seconds);
    let title = folder.canonicalize()?;
    let title = title.file_name().unwrap_or_default().to_string_lossy();
    write::commit([json.with(results)?, page.with(page::page(&title, &format!("{summary} {method}"), &records))?])?;
    output::print(format!("{summary}\nThe report is {}\n", index.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A broken link is kept, to be reported. A pipe is not, as reading it would wait for ever.
fn may_hold_programs(entry: &DirEntry) -> bool {
    sinclair_frontend::source::may_hold_programs(&entry.file_name().to_string_lossy())
        && entry.path().metadata().map_or(true, |metadata| metadata.is_file())
}

fn summary(files: usize, records: &[Record]) -> String {
    let count = |outcome: Outcome| {
        format!("{} {}", outcome.label(), records.iter().filter(|record| record.outcome == outcome).count())
    };
    format!("Files {files}, programs {}: {}.", records.len(), Outcome::ALL.map(count).join(", "))
}

//! `sinclair list`: a program as text, or what a tape or zip holds.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::message::count;
use sinclair_frontend::source::Entry;
use sinclair_interpreter::Content;
use sinclair_language::media::Minutes;

use crate::output;
use crate::source::{self, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  sinclair list game.p                      the program, as text that loses nothing
  sinclair list library.tzx --blocks        everything on the tape
  sinclair list library.tzx --program 3     the third program";

/// Print a program as text, or the contents of a tape, recording or zip
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, tape, recording, snapshot or zip
    file: PathBuf,

    /// Show each program and block in the file, with the numbers that --program takes
    #[arg(long, conflicts_with_all = ["program", "patch"])]
    blocks: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    if args.blocks {
        let contents = args.source.scan(&args.file)?;
        let others: String =
            contents.passed_over.iter().map(|it| format!("{}\n      {}\n", it.file, it.reason)).collect();
        output::print(table(&contents.programs(&args.file.display().to_string())?)? + &others)?;
    } else {
        let source = args.source.open(&args.file)?;
        source::tell(&source);
        output::print(source.to_text()?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn table(entries: &[Entry]) -> Result<String> {
    let (mut table, mut first_number, mut file) = (String::new(), 1, "");
    for entries in entries.chunk_by(Entry::is_beside) {
        let (entry, mut numbers) = (&entries[0], first_number..);
        first_number += entries.len();
        if std::mem::replace(&mut file, &entry.file) != entry.file {
            writeln!(table, "{file}")?;
        }
        let mut row = |is_program: bool, name: &str, what: &str| {
            let number = is_program.then(|| numbers.next()).flatten().map_or(String::new(), |it| it.to_string());
            writeln!(table, "{number:>4}  {name:12}  {what}")
        };
        match entry.found.as_deref().map(|source| (source, &source.content)) {
            Err(error) => row(true, &entry.name, &format!("cannot be read: {error:#}"))?,
            Ok((source, Content::Listing(program))) => {
                let lines = count(program.lines().count(), "line");
                row(true, &entry.name, &format!("{} listing, {lines}", source.model))?;
            }
            Ok((source, _)) if source.is_snapshot() => {
                let lines = count(source.program().map_or(0, |program| program.lines().count()), "line");
                row(true, &entry.name, &format!("{} snapshot, {lines} of BASIC", source.model))?;
            }
            Ok((source, Content::Tape(tape))) => {
                source::tell(source);
                for file in tape.files(source.model) {
                    let is_program = file.program.is_some();
                    let name = file.name.as_deref().unwrap_or(if is_program { &entry.name } else { "" });
                    let place = file.place.map_or(String::new(), |place| format!(", at {}", Minutes(place)));
                    row(is_program, name, &format!("{}, {} bytes{place}", file.description, file.length))?;
                }
            }
        }
    }
    Ok(table)
}

//! `sinclair list`: a program as text, or what a tape or zip holds.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::source::Entry;
use sinclair_interpreter::Content;

use crate::output;
use crate::source::{self, SourceArgs};

const EXAMPLES: &str = "\
Examples:
  sinclair list game.p                      the program, as text that loses nothing
  sinclair list library.tzx --blocks        everything on the tape
  sinclair list library.tzx --program 3     the third program";

/// Print a program as text, or the contents of a tape or zip
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, .p, .tap, .tzx or .zip
    file: PathBuf,

    /// Show each program and block in the file, with the numbers that --program takes
    #[arg(long, conflicts_with_all = ["program", "patch"])]
    blocks: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    if args.blocks {
        output::print(contents(&args.source.programs(&args.file)?)?)?;
    } else {
        let source = args.source.open(&args.file)?;
        source::tell(&source);
        output::print(source.to_text()?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn contents(entries: &[Entry]) -> Result<String> {
    let (mut table, mut first_number) = (String::new(), 1);
    for entries in entries.chunk_by(|one, next| one.file == next.file) {
        let mut numbers = first_number..;
        first_number += entries.len();
        writeln!(table, "{}", entries[0].file)?;
        let mut row = |is_program: bool, name: &str, what: &str| {
            let number = is_program.then(|| numbers.next()).flatten().map_or(String::new(), |it| it.to_string());
            writeln!(table, "{number:>4}  {name:12}  {what}")
        };
        for entry in entries {
            match entry.found.as_deref().map(|source| (source, &source.content)) {
                Err(error) => row(true, &entry.name, &format!("cannot be read: {error:#}"))?,
                Ok((source, Content::Listing(program))) => {
                    row(true, &entry.name, &format!("{} listing, {} lines", source.model, program.lines().count()))?;
                }
                Ok((source, Content::Tape(tape))) => {
                    source::tell(&source);
                    for file in tape.files(source.model) {
                        let is_program = file.program.is_some();
                        let name = file.name.as_deref().unwrap_or(if is_program { &entry.name } else { "" });
                        row(is_program, name, &format!("{}, {} bytes", file.description, file.length))?;
                    }
                    break;
                }
            }
        }
    }
    Ok(table)
}

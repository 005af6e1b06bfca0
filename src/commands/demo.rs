//! `sinclair demo`: the programs that are built into the binary.

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use super::run::{self, RunOptions};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  sinclair demo                                   list them
  sinclair demo graveyard                         play one; any flag of `run` may follow
  sinclair demo harbour --listing > mine.bas      take a copy to change";

macro_rules! demos {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../programs/", $name, "/", $name, ".bas")))),*] };
}

/// Each name and listing. A listing opens with `# Title: what it is.`
const DEMOS: [(&str, &str); 7] =
    demos!("graveyard" "harbour" "word-search" "geiger-counter" "hampsons-plane" "concentration" "light-pen-test");

/// List or run the programs that come with sinclair
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The one to run
    #[arg(value_parser = PossibleValuesParser::new(DEMOS.map(|(name, _)| name)), ignore_case = true)]
    name: Option<String>,

    /// Print its listing instead
    #[arg(long, requires = "name")]
    listing: bool,

    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    match DEMOS.iter().find(|(name, _)| args.name.as_ref().is_some_and(|wanted| wanted.eq_ignore_ascii_case(name))) {
        None => output::print(menu()?)?,
        Some((_, listing)) if args.listing => output::print(listing)?,
        Some((name, listing)) => {
            return run::run(args.options, None, |machine| {
                machine.with_source(machine.source.options()?.open(&format!("{name}.bas"), listing.as_bytes())?, None)
            });
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn menu() -> Result<String> {
    let row = |(name, listing): (&str, &str)| {
        let machine = listing.lines().find_map(|line| line.strip_prefix("# machine: "))?;
        let (_, about) = listing.lines().next()?.split_once(": ")?;
        Some(format!("{name:16}{machine:8}{}\n", about.trim_end_matches('.')))
    };
    let rows: Option<String> = DEMOS.into_iter().map(row).collect();
    Ok(rows.context("a bundled listing lacks its heading")? + "\n`sinclair demo NAME` runs one.\n")
}

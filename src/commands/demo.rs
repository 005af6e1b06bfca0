//! `sinclair demo`: the programs that are built into the binary.

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use sinclair_programs::{DEMOS, Demo};

use super::run::{self, RunOptions};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  sinclair demo                                   list them
  sinclair demo graveyard                         play one; any flag of `run` may follow
  sinclair demo harbour --listing > mine.bas      take a copy to change";

/// List or run the programs that come with sinclair
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The one to run
    #[arg(value_parser = PossibleValuesParser::new(DEMOS.iter().map(|demo| demo.name)), ignore_case = true)]
    name: Option<String>,

    /// Print its listing instead
    #[arg(long, requires = "name")]
    listing: bool,

    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    match DEMOS.iter().find(|demo| args.name.as_ref().is_some_and(|wanted| wanted.eq_ignore_ascii_case(demo.name))) {
        None => output::print(menu())?,
        Some(demo) if args.listing => output::print(demo.listing)?,
        Some(demo) => {
            return run::run(args.options, None, |machine| {
                machine.with_source(machine.source.options()?.open(&demo.file(), demo.listing.as_bytes())?, None)
            });
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn menu() -> String {
    let row = |demo: &Demo| format!("{:16}{:8}{}\n", demo.name, demo.machine(), demo.heading().1);
    DEMOS.iter().map(row).collect::<String>() + "\n`sinclair demo NAME` runs one.\n"
}

//! `sinclair debug`: the line REPL, with a program that can be stopped and looked into.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::debug::Debugger;
use sinclair_frontend::repl::Session;
use sinclair_frontend::setup::Start;

use crate::desktop::{LiveOptions, Prompt};
use crate::setup::MachineOptions;
use crate::signals;

const EXAMPLES: &str = "\
Examples:
  sinclair debug game.bas                                     it stops before the first statement; type help
  printf 'break 200\\ncontinue\\nvars\\n' | sinclair debug game.p   the variables as line 200 is first reached";

/// Step through a program, with breakpoints and watches
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, a web page, a .p, .tap or .tzx tape, or a .zip of one
    file: PathBuf,

    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let setup = args.machine.attended(args.machine.open(&args.file)?);
    let live = LiveOptions { mute: true, ..LiveOptions::default() };
    let prompt = Box::new(Prompt::open(&setup, &live, false)?);
    let mut session = Session::new(setup, prompt, super::repl::options(&args.machine, &live), Start::Running)?;
    Ok(signals::exit_code((!Debugger::converse(&mut session)?).into()))
}

//! `sinclair debug`: the line REPL, with a program that can be stopped and looked into.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::debug::Debugger;
use crate::frontend::live::LiveOptions;
use crate::frontend::setup::MachineOptions;
use crate::repl::Session;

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
    let setup = args.machine.open(&args.file)?.attended();
    let mut session = Session::new(setup, &LiveOptions { mute: true, ..LiveOptions::default() }, true)?;
    let mut debugger = Debugger::start(&mut session);
    Ok(session.converse("debug> ", |session, line| debugger.obey(session, line)))
}

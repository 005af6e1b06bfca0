//! `sinclair repl`, which is also `sinclair` alone.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use sinclair_interpreter::Budget;
use sinclair_machine::Model;

use crate::frontend::live::{self, LiveOptions, Start};
use crate::frontend::setup::MachineOptions;
use crate::repl::Session;

const EXAMPLES: &str = "\
Examples:
  sinclair                                a Spectrum, a line at a time; .help lists the commands
  sinclair repl --machine zx81 game.bas   with a program in it, not yet run
  sinclair repl --window                  the machine's own editor; F1 lists the keys
  echo 'PRINT 2^10' | sinclair            from a pipe, only the output is printed

Without --window or --terminal it runs at full speed, but in real time while a program pauses, sounds or reads keys.
From a pipe, the exit status is 1 if any line was refused or gave an error report.";

/// Type BASIC at a machine: a line at a time, or in its own editor
#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A program to start with; without one, the machine is a zx48 unless --machine says otherwise
    file: Option<PathBuf>,

    /// Use the machine's own screen and editor, in a window
    #[arg(long, conflicts_with = "terminal")]
    window: bool,

    #[command(flatten)]
    machine: MachineOptions,

    #[command(flatten)]
    live: LiveOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let setup = match &args.file {
        Some(file) => args.machine.open(file)?,
        None => args.machine.with_model(args.machine.source.machine.unwrap_or(Model::Zx48), Some(Path::new(".")))?,
    };
    if args.window || args.live.terminal {
        setup.source.iter().for_each(crate::source::Source::tell);
        let (files, mut observer) = Default::default();
        return live::play(
            setup,
            &args.live,
            args.machine.outputs(&args.file),
            files,
            Budget::UNLIMITED,
            Start::Editing,
            &mut observer,
        )
        .map(ExitCode::from);
    }
    anyhow::ensure!(args.live.record.is_none() && args.live.scale.is_none(), "--record and --scale need --window");
    let mut session = Session::new(setup.attended(), &args.live, false)?;
    let lines = session.interpreter.program().lines().count();
    let loaded = if lines > 0 { format!(", with {}", crate::repl::count(lines, "line")) } else { String::new() };
    session.hint(&format!("Sinclair BASIC on a {}{loaded}. .help explains, and Ctrl-D leaves.", session.model()));
    Ok(session.converse("> ", Session::obey))
}

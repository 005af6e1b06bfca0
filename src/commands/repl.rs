//! `sinclair repl`, which is also `sinclair` alone.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::repl::{Options, Session};
use sinclair_frontend::setup::Start;
use sinclair_machine::Model;

use crate::desktop::{self, LiveOptions, PlayRequest, Prompt};
use crate::setup::MachineOptions;
use crate::{signals, source};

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
        setup.source.iter().for_each(source::tell);
        let request =
            PlayRequest { start: Start::Editing, outputs: args.machine.outputs(&args.file), ..PlayRequest::default() };
        return desktop::play(setup, &args.machine, &args.live, request).map(signals::exit_code);
    }
    anyhow::ensure!(args.live.record.is_none() && args.live.scale.is_none(), "--record and --scale need --window");
    let prompt = Box::new(Prompt::open(&setup, &args.live, false)?);
    let options = options(&args.machine, &args.live);
    let is_sound = Session::new(args.machine.for_live_use(setup), prompt, options, Start::Editing)?.converse()?;
    Ok(signals::exit_code((!is_sound).into()))
}

pub fn options(machine: &MachineOptions, live: &LiveOptions) -> Options {
    Options { speed: live.speed, is_repeatable: machine.clock.is_some(), overwrites: machine.overwrite }
}

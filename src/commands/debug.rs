//! `sinclair debug`: the line REPL, with a program that can be stopped and looked into.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::debug::Debugger;
use sinclair_frontend::pace::Speed;
use sinclair_frontend::repl::Session;
use sinclair_frontend::setup::Start;

use crate::desktop::{LiveOptions, Prompt};
use crate::setup::MachineOptions;
use crate::signals;

const EXAMPLES: &str = "\
Examples:
  sinclair debug game.bas                    it stops before the first statement; type help
  sinclair debug game.bas --window           with the picture beside the prompt
  sinclair debug game.p < commands.txt       with commands from a file, one to a line";

/// Step through a program, with breakpoints and watches
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, tape, recording, snapshot or zip
    file: PathBuf,

    /// Show the live screen in a window, which also takes the program's keys
    #[arg(long)]
    window: bool,

    /// A multiple of the real machine's speed, or max [default: 1 with --window]
    #[arg(long, value_name = "N|max")]
    speed: Option<Speed>,

    /// The window's size, in multiples of 320 by 240 [default: 3]
    #[arg(long, value_name = "N", requires = "window", value_parser = clap::value_parser!(u8).range(1..=12))]
    scale: Option<u8>,

    /// Play no sound
    #[arg(long)]
    mute: bool,

    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let open = || args.machine.open(&args.file).map(|setup| args.machine.for_live_use(setup));
    // A game can be played in the window only at the real machine's pace.
    let speed = args.speed.or(args.window.then_some(Speed::REAL));
    let live = LiveOptions { speed, scale: args.scale, mute: args.mute || !args.window, ..LiveOptions::default() };
    let setup = open()?;
    let prompt = Box::new(Prompt::open(&setup, &live, args.window)?);
    let mut session = Session::new(setup, prompt, super::repl::options(&args.machine, &live), Start::Running)?;
    Ok(signals::exit_code((!Debugger::converse(&mut session, open)?).into()))
}

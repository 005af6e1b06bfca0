//! The command line. Each subcommand's file has its `Args`, and an `execute` whose error gives exit status 2.

mod check;
mod completions;
mod convert;
mod debug;
mod demo;
mod list;
mod lsp;
mod man;
mod renumber;
mod repl;
mod run;
mod survey;
mod test;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  sinclair                            type BASIC at a Spectrum
  sinclair game.bas                   play it, in a window or in the terminal
  sinclair run game.p --headless      print its final screen
  sinclair help run                   everything about one command";

#[derive(Parser)]
#[command(name = "sinclair", bin_name = "sinclair", version, about, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Repl(Box<repl::Args>),
    Debug(Box<debug::Args>),
    Check(check::Args),
    List(list::Args),
    Convert(convert::Args),
    Renumber(renumber::Args),
    Test(test::Args),
    Survey(survey::Args),
    Demo(Box<demo::Args>),
    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Cli {
    /// Reads the command line. A file's name in the place of a subcommand means `run`.
    pub fn from_arguments() -> Result<Self, clap::Error> {
        // Windows's shells leave `*.bas` for the program to expand.
        let mut words: Vec<_> = wild::args_os().collect();
        // No subcommand has an extension, so a misspelt one still gets clap's suggestion.
        let is_file =
            |word: &OsString| !word.as_encoded_bytes().starts_with(b"-") && Path::new(word).extension().is_some();
        if words.get(1).is_some_and(is_file) {
            words.insert(1, "run".into());
        }
        Self::try_parse_from(words)
    }

    pub fn execute(self) -> Result<ExitCode> {
        match self.command {
            Some(Command::Run(args)) => run::execute(*args),
            Some(Command::Check(args)) => check::execute(args),
            Some(Command::List(args)) => list::execute(args),
            Some(Command::Convert(args)) => convert::execute(args),
            Some(Command::Renumber(args)) => renumber::execute(args),
            Some(Command::Test(args)) => test::execute(args),
            Some(Command::Survey(args)) => survey::execute(args),
            Some(Command::Demo(args)) => demo::execute(*args),
            Some(Command::Lsp(_)) => lsp::execute(),
            Some(Command::Completions(args)) => completions::execute(args),
            Some(Command::Man(_)) => man::execute(),
            Some(Command::Debug(args)) => debug::execute(*args),
            Some(Command::Repl(args)) => repl::execute(*args),
            None => repl::execute(Default::default()),
        }
    }
}

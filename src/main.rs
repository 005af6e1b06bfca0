//! The `sinclair` command. Each subcommand is a file in `commands/`.

mod commands;
mod debug;
mod frontend;
mod markup;
mod output;
mod repl;
mod source;
#[allow(dead_code)]
mod write;

use std::process::ExitCode;

use clap::Parser;

/// The exit status for a file or usage error. clap uses it too.
const FILE_OR_USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    commands::Cli::parse().execute().unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::error(format_args!("{error:#}"));
        ExitCode::from(FILE_OR_USAGE_ERROR)
    })
}

//! The `sinclair` command. Each subcommand is a file in `commands/`.

mod commands;
mod desktop;
mod folder;
mod headless;
mod lsp;
mod output;
mod results;
mod setup;
mod signals;
mod source;
mod watch;
mod write;

use std::process::ExitCode;

/// The exit status for a file or usage error. clap uses it too.
const FILE_OR_USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    commands::Cli::from_arguments().map_or_else(usage, commands::Cli::execute).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::error(format_args!("{error:#}"));
        ExitCode::from(FILE_OR_USAGE_ERROR)
    })
}

/// Prints help, or what is wrong with the command line.
fn usage(message: clap::Error) -> anyhow::Result<ExitCode> {
    // The message may quote a file's name, and its plain text has no escape codes.
    let text = message.to_string();
    if message.use_stderr() {
        anyhow::bail!("{}", text.trim_start_matches("error: ").trim_end());
    }
    let is_coloured = output::is_coloured(&std::io::stdout());
    output::print_styled(&if is_coloured { message.render().ansi().to_string() } else { text })?;
    Ok(ExitCode::SUCCESS)
}

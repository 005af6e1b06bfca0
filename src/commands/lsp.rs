//! `sinclair lsp`: the language server.

use std::process::ExitCode;

use anyhow::Result;

/// Serve an editor with the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Some editors always pass this.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn execute() -> Result<ExitCode> {
    crate::lsp::serve().map(|()| ExitCode::SUCCESS)
}

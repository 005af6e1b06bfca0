//! `sinclair man`: the help of every command, as one manual page.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use crate::output;

const EXAMPLES: &str = "\
Examples:
  sinclair man > ~/.local/share/man/man1/sinclair.1";

/// Print the manual page, for `man`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn execute() -> Result<ExitCode> {
    let mut sinclair = super::Cli::command().disable_help_subcommand(true);
    sinclair.build();
    let (man, mut start) = (Man::new(sinclair.clone()), Vec::new());
    man.render_title(&mut start)?;
    man.render_name_section(&mut start)?;
    man.render_synopsis_section(&mut start)?;
    man.render_options_section(&mut start)?;
    let mut page = String::from_utf8(start)? + &examples(&sinclair);
    for command in sinclair.get_subcommands() {
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page += &format!(".SH SINCLAIR {}\n", command.get_name().to_uppercase());
        page += &String::from_utf8(sections)?.replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        page += &examples(command);
    }
    output::print(page)?;
    Ok(ExitCode::SUCCESS)
}

/// The text that ends a command's help has columns, so it is not filled.
fn examples(command: &clap::Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = clap_mangen::roff::Roff::new();
    roff.control("PP", []).control("nf", []).text([clap_mangen::roff::roman(text)]).control("fi", []).to_roff()
}

//! Tables of commands, as the debugger and its monitor have them.

use anyhow::{Context, Result};

/// A command's form, its short name, and its purpose.
pub type Usage = (&'static str, &'static str, &'static str);

pub fn name(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or_default()
}

/// Gives a line's first word in lower case, and the rest.
pub fn split(line: &str) -> (String, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word.to_lowercase(), rest.trim())
}

/// Gives the full name of the command that `word` names.
pub fn find(commands: &[Usage], word: &str) -> Option<&'static str> {
    let word = if word == "cont" { "continue" } else { word };
    let known = commands.iter().find(|(usage, short, _)| !word.is_empty() && [name(usage), short].contains(&word));
    known.map(|&(usage, ..)| name(usage))
}

pub fn table<'a>(commands: impl Iterator<Item = &'a Usage>) -> String {
    commands.map(|(usage, short, purpose)| format!("  {usage:26}{short:4}{purpose}\n")).collect()
}

/// Reads how many steps to take.
pub fn times(text: &str) -> Result<u64> {
    let count = if text.is_empty() { Some(1) } else { text.parse().ok().filter(|&count| count > 0) };
    count.context("give a number of steps, as in step 5")
}

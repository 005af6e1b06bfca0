//! The program, the variables and the help, as text.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use sinclair_interpreter::{Help, Program, SystemVariable, Variable, screen_rows};
use sinclair_machine::{Machine, Model};

use crate::message::wrap;

const WIDTH: usize = 78;
/// It keeps the two words of a keyword on one row.
const NO_BREAK: &str = "_";
/// When all the variables are shown, so many elements of an array are.
const MOST_ELEMENTS: usize = 8;

pub fn line(program: &Program, number: u16) -> Option<String> {
    lines(program, number..=number).next().map(|(_, text)| text)
}

pub fn lines(program: &Program, range: RangeInclusive<u16>) -> impl Iterator<Item = (u16, String)> {
    let lines = program.lines().filter(move |line| range.contains(&line.number()));
    lines.map(|line| (line.number(), format!("{:4} {}", line.number(), line.text().trim_start())))
}

/// Reads `20`, `20-50`, `20-`, `-50`, or nothing for all.
pub fn range(text: &str) -> Result<RangeInclusive<u16>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str, absent| if text.trim().is_empty() { Some(absent) } else { text.trim().parse().ok() };
    let ends = number(first, 0).zip(number(last, u16::MAX));
    ends.map(|(first, last)| first..=last).context("give a line, or a range such as 20-50")
}

/// Shows a variable on one row.
pub fn variable(variable: &Variable) -> String {
    let Variable { name, values, dimensions, .. } = variable;
    let mut shown: Vec<_> = values.iter().take(MOST_ELEMENTS).map(ToString::to_string).collect();
    shown.extend((values.len() > MOST_ELEMENTS).then(|| "...".to_owned()));
    let control =
        variable.control.as_ref().map(|it| format!("  (TO {} STEP {}, from line {})", it.limit, it.step, it.line));
    format!("{name}{} = {}{}", subscripts(dimensions), shown.join(", "), control.unwrap_or_default())
}

/// Gives each element's name and value.
pub fn elements(variable: &Variable) -> impl Iterator<Item = (String, String)> {
    // A string array's last dimension is the length of its strings.
    let sizes = &variable.dimensions[..variable.dimensions.len().saturating_sub(variable.name.ends_with('$').into())];
    variable.values.iter().enumerate().map(move |(mut index, value)| {
        let mut place = vec![0; sizes.len()];
        for (subscript, &size) in place.iter_mut().zip(sizes).rev() {
            let size = usize::from(size.max(1));
            (*subscript, index) = ((index % size + 1) as u16, index / size);
        }
        (format!("{}{}", variable.name, subscripts(&place)), value.to_string())
    })
}

fn subscripts(numbers: &[u16]) -> String {
    let numbers: Vec<_> = numbers.iter().map(ToString::to_string).collect();
    if numbers.is_empty() { String::new() } else { format!("({})", numbers.join(",")) }
}

/// Shows it as a number if it is short enough to be one, and otherwise by the first of its bytes.
pub fn system_variable(machine: &Machine, variable: SystemVariable) -> String {
    let SystemVariable { name, address, length, meaning, .. } = variable;
    let bytes = (address..address + u16::from(length)).map(|address| machine.memory.read(address));
    let value = match length {
        ..=3 => bytes.rev().fold(0, |value, byte| value << 8 | u32::from(byte)).to_string(),
        _ => bytes.take(3).map(|byte| format!("{byte:02X}")).collect::<String>() + "..",
    };
    format!("{address} {name:8} {value:>8}  {meaning}")
}

pub fn keyword(help: Help) -> String {
    let example = if help.example.is_empty() { String::new() } else { format!("\n  Example: {}", help.example) };
    format!("{}\n{}{example}", help.usage, indented(help.meaning))
}

pub fn keywords(model: Model) -> String {
    let mut keywords: Vec<_> = Help::all(model).map(|help| help.keyword.replace(' ', NO_BREAK)).collect();
    keywords.sort();
    indented(&keywords.join("  ")).replace(NO_BREAK, " ")
}

fn indented(text: &str) -> String {
    wrap(text, WIDTH - 2).iter().map(|row| format!("  {row}")).collect::<Vec<_>>().join("\n")
}

/// Shows each command's form, with its purpose beside it.
pub fn commands<'a>(prefix: &str, commands: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    commands.map(|(usage, purpose)| format!("  {:25}{purpose}\n", format!("{prefix}{usage}"))).collect()
}

pub fn screen(machine: &Machine) -> String {
    let rows = screen_rows(machine);
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0).max(32);
    let (edge, rows) = ("─".repeat(width), rows.iter().map(|row| format!("│{row:width$}│\n")));
    format!("┌{edge}┐\n{}└{edge}┘", rows.collect::<String>())
}

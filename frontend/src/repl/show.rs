//! The program, the variables and the help, as text.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use sinclair_interpreter::{Help, Program, Report, SystemVariable, Variable, screen_rows};
use sinclair_machine::{Family, Machine, Model};

use crate::cells::cells;
use crate::message::wrap;

const WIDTH: usize = 78;
/// It keeps the two words of a keyword on one row.
const NO_BREAK: &str = "_";
/// When all the variables are shown, so many elements of an array are.
const MOST_ELEMENTS: usize = 8;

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

/// Explains the report that `word` names, by its code or as the machine shows it, or all of them for `reports`.
pub fn reports(model: Model, word: &str) -> Option<String> {
    let (family, word) = (model.family(), word.to_lowercase());
    let is_given = |report: &Report| report.meaning(family) != Report::Forced(0).meaning(family);
    let wanted = word.strip_prefix("report ").unwrap_or(&word);
    let explained = (0..36).map(Report::from_code).filter(is_given).filter_map(|report| {
        let (code, message) = (char::from_digit(report.code().into(), 36)?, report.message());
        let is_named = wanted.split([' ', '/']).next()?.chars().eq([code]) || wanted.eq_ignore_ascii_case(message);
        let wording = if family == Family::Spectrum { format!(" {message}") } else { String::new() };
        let text = format!("{}{wording}: {}", code.to_ascii_uppercase(), report.meaning(family));
        (is_named || matches!(wanted, "report" | "reports")).then(|| wrap(&text, WIDTH - 2).join("\n  ") + "\n")
    });
    let place = match family {
        Family::Zx81 => "After the code comes the line: 2/30 is report 2 at line 30.",
        Family::Spectrum => "After the words come the line and its statement: 30:2 is line 30's second.",
    };
    Some(explained.collect::<String>()).filter(|text| !text.is_empty()).map(|text| text + place)
}

fn indented(text: &str) -> String {
    wrap(text, WIDTH - 2).iter().map(|row| format!("  {row}")).collect::<Vec<_>>().join("\n")
}

/// Shows each command's form, with its purpose beside it.
pub fn commands<'a>(prefix: &str, commands: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    commands.map(|(usage, purpose)| format!("  {:25}{purpose}\n", format!("{prefix}{usage}"))).collect()
}

/// Pixels that are no character become braille.
pub fn screen(machine: &Machine) -> String {
    let mut rows = screen_rows(machine);
    if rows.iter().any(|row| row.contains('░')) {
        let cells = cells(machine, &machine.unblanked_frame());
        rows = cells.iter().map(|row| row.iter().map(|cell| cell.character).collect()).collect();
    }
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0).max(32);
    let (edge, rows) = ("─".repeat(width), rows.iter().map(|row| format!("│{row:width$}│\n")));
    format!("┌{edge}┐\n{}└{edge}┘", rows.collect::<String>())
}

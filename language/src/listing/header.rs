//! The rows of a listing that are not BASIC but say something: `# machine: zx81` and our other comment lines, and
//! the directives of BASin and bastop.

use std::ops::Range;

use sinclair_machine::Model;

use super::notation::Notation;
use super::program::{GRAPHICS_LENGTH, LINE_NUMBER_LIMIT};
use super::row::Row;

pub(super) const MACHINE: &str = "machine";
pub(super) const NOTATION: &str = "notation";
pub(super) const NAME: &str = "name";
pub(super) const AUTOSTART: &str = "autostart";
pub(super) const VARIABLES: &str = "saved-variables";
pub(super) const GRAPHICS: &str = "saved-graphics";
pub(super) const TAIL: &str = "after-lines";
const ATTACH: &str = "attach";

/// Two spaces read as a number: what BASin writes for a program that does not start by itself.
const BASIN_NO_AUTOSTART: u16 = 8224;
/// Directives of bastop and zx81-decompile that set up memory which a program does not carry.
const UNUSED: [&str; 6] = ["#!dfile", "#!system-vars", "#SYSVARS=", "#D_FILE=", "#WORKSPACE=", "#VARS"];

#[derive(Default)]
pub(super) struct Header {
    pub model: Option<Model>,
    pub notation: Option<Notation>,
    pub name: Option<String>,
    pub autostart: Option<u16>,
    /// Where its digits stand in the file.
    pub autostart_digits: Option<Range<usize>>,
    pub autostart_label: Option<String>,
    pub has_comments: bool,
    pub attachments: Vec<String>,
    pub variables: Vec<u8>,
    pub graphics: Vec<u8>,
    pub tail: Vec<u8>,
    /// What follows `Var` in each of BASin's lines.
    pub basin_variables: Vec<Row>,
    pub is_basin: bool,
    pub unused: Option<&'static str>,
}

impl Header {
    /// Takes a comment or a directive. False if the row is neither.
    pub fn take(&mut self, row: &Row) -> Result<bool, String> {
        let autostart = self.autostart;
        let is_taken = self.interpret(row)?;
        if self.autostart != autostart {
            let text = row.text.trim_end();
            let start = text.trim_end_matches(|digit: char| digit.is_ascii_digit()).len();
            self.autostart_digits = Some(row.origin(start)..row.origin(start) + text.len() - start);
        }
        Ok(is_taken)
    }

    fn interpret(&mut self, row: &Row) -> Result<bool, String> {
        let text = row.text.trim();
        if let Some(comment) = text.strip_prefix('#') {
            self.unused = self.unused.or(UNUSED.into_iter().find(|directive| text.starts_with(directive)));
            let (key, value) = comment.split_once([':', '=']).unwrap_or_default();
            self.set(&key.trim().to_ascii_lowercase(), value.trim())?;
            return Ok(true);
        }
        let (word, rest) = text.split_once(' ').unwrap_or_default();
        match word.to_ascii_lowercase().as_str() {
            "auto" if let Ok(line) = rest.trim().parse() => {
                self.autostart = Some(line).filter(|&line| line != BASIN_NO_AUTOSTART && line < LINE_NUMBER_LIMIT);
            }
            "auto" if rest.starts_with('@') => self.autostart_label = Some(rest[1..].to_owned()),
            "check" if u32::from_str_radix(rest, 16).is_ok() => {}
            "var" if rest.contains(':') && rest.contains('=') => {
                let end = row.text.trim_end().len();
                self.basin_variables.push(row.slice(end - rest.len()..end));
            }
            _ => return Ok(false),
        }
        // Listings for zmakebas have `auto` too.
        self.is_basin |= word != "auto";
        Ok(true)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let wanted = |what: &str| format!("# {key}: needs {what}, not \"{value}\"");
        match key {
            MACHINE => self.model = Some(model_named(value).ok_or_else(|| wanted("zx81, ts1000, zx48 or ts2068"))?),
            NOTATION => self.notation = Some(value.parse().map_err(|error| format!("{error}"))?),
            NAME => self.name = Some(value.to_owned()),
            AUTOSTART | "!basic-start" => self.autostart = Some(value.parse().map_err(|_| wanted("a line number"))?),
            ATTACH => self.attachments.extend(value.split([',', ' ']).filter(|name| !name.is_empty()).map(Into::into)),
            VARIABLES => self.variables.extend(from_hex(value).ok_or_else(|| wanted("pairs of hex digits"))?),
            GRAPHICS => {
                let fits = |bytes: &Vec<u8>| self.graphics.len() + bytes.len() <= GRAPHICS_LENGTH;
                let bytes = from_hex(value).filter(fits);
                self.graphics.extend(bytes.ok_or_else(|| wanted("pairs of hex digits, 168 at most in all"))?);
            }
            TAIL => self.tail.extend(from_hex(value).ok_or_else(|| wanted("pairs of hex digits"))?),
            "!basic-vars" => {
                let bytes = value.trim_matches(['[', ']']).split(',').map(str::trim).filter(|byte| !byte.is_empty());
                let bytes: Result<Vec<u8>, _> = bytes.map(str::parse).collect();
                self.variables.extend(bytes.map_err(|_| wanted("a list of bytes"))?);
            }
            _ => self.has_comments = true,
        }
        Ok(())
    }
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
}

/// The machine that a name such as `zx48`, `ZX Spectrum` or `Timex/Sinclair 1000` means.
pub(super) fn model_named(name: &str) -> Option<Model> {
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
    let clues = [
        ("2068", Model::Ts2068),
        ("1000", Model::Ts1000),
        ("1500", Model::Ts1000),
        ("zx81", Model::Zx81),
        ("zx48", Model::Zx48),
        ("spectrum", Model::Zx48),
    ];
    clues.into_iter().find(|clue| name.contains(clue.0)).map(|clue| clue.1)
}

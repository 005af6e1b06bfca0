//! The rows of a listing that are not BASIC but say something: `# machine: zx81` and our other comment lines, and
//! the directives of BASin and bastop.

use std::ops::Range;

use sinclair_machine::Model;

use super::include::Include;
use super::notation::Notation;
use super::program::{GRAPHICS_LENGTH, MOST_BYTES};
use super::row::Row;
use super::source_map::SavedField;
use crate::layout::line::NUMBER_LIMIT;
use crate::profile::Profile;

pub(super) const MACHINE: &str = "machine";
pub(super) const NOTATION: &str = "notation";
pub(super) const NAME: &str = "name";
pub(super) const AUTOSTART: &str = "autostart";
pub(super) const VARIABLES: &str = "saved-variables";
pub(super) const GRAPHICS: &str = "saved-graphics";
pub(super) const VARIABLES_START: &str = "variables-start";
pub(super) const TAIL: &str = "after-lines";
pub(super) const ATTACH: &str = "attach";
const INCLUDE: &str = "include";

/// This is two spaces read as a number, which BASin writes for a program that does not start by itself.
const BASIN_NO_AUTOSTART: u16 = 8224;
/// These directives of bastop and zx81-decompile set up memory which a program does not carry.
const UNUSED: [&str; 6] = ["#!dfile", "#!system-vars", "#SYSVARS=", "#D_FILE=", "#WORKSPACE=", "#VARS"];

#[derive(Default)]
pub(super) struct Header {
    pub model: Option<Model>,
    pub notation: Option<Notation>,
    pub name: Option<String>,
    pub autostart: Option<u16>,
    /// Its digits stand here in the file.
    pub autostart_digits: Option<Range<usize>>,
    /// The autostart line is given by this label, which stands here in the file.
    pub autostart_label: Option<(String, Range<usize>)>,
    /// Each comment and directive stands here in the file.
    pub rows: Vec<Range<usize>>,
    pub has_comments: bool,
    pub attachments: Vec<String>,
    pub includes: Vec<Include>,
    pub variables: Vec<u8>,
    pub saved: Vec<SavedField>,
    /// The variables are said to start this far into the lines, by the digits that stand here in the file.
    pub variables_start: Option<(usize, Range<usize>)>,
    pub graphics: Vec<u8>,
    pub tail: Vec<u8>,
    /// These follow `Var` in each of BASin's lines.
    pub basin_variables: Vec<Row>,
    pub is_basin: bool,
    pub unused: Option<&'static str>,
}

impl Header {
    /// Says whether a row is a comment or a directive.
    pub fn is_directive(row: &Row) -> bool {
        Self::default().take(row) != Ok(false)
    }

    pub fn names_machine(row: &Row) -> bool {
        setting(row).is_some_and(|(key, _)| key == MACHINE)
    }

    pub fn says_exact(row: &Row) -> bool {
        setting(row).is_some_and(|(key, value)| key == NOTATION && value.parse() == Ok(Notation::Exact))
    }

    /// Takes a comment or a directive, and says whether the row was one.
    pub fn take(&mut self, row: &Row) -> Result<bool, String> {
        let autostart = self.autostart;
        let is_taken = self.interpret(row)?;
        if self.autostart != autostart {
            let text = row.text.trim_end();
            let start = text.trim_end_matches(|digit: char| digit.is_ascii_digit()).len();
            self.autostart_digits = Some(row.origin(start..text.len()));
        }
        self.rows.extend(is_taken.then(|| row.place()));
        Ok(is_taken)
    }

    fn interpret(&mut self, row: &Row) -> Result<bool, String> {
        let text = row.text.trim();
        if text.starts_with('#') {
            self.unused = self.unused.or(UNUSED.into_iter().find(|directive| text.starts_with(directive)));
            let (key, value) = setting(row).unwrap_or_default();
            self.set(&key, value, row)?;
            return Ok(true);
        }
        let (word, rest) = text.split_once(' ').unwrap_or_default();
        match word.to_ascii_lowercase().as_str() {
            "auto" if let Ok(line) = rest.trim().parse() => {
                self.autostart = Some(line).filter(|&line| line != BASIN_NO_AUTOSTART && line < NUMBER_LIMIT);
            }
            "auto" if rest.starts_with('@') => {
                self.autostart_label = Some((rest[1..].to_owned(), row.origin_of(&rest[1..])))
            }
            "check" if u32::from_str_radix(rest, 16).is_ok() => {}
            "var" if rest.contains(':') && rest.contains('=') => {
                self.basin_variables.push(row.slice(row.range_of(rest)))
            }
            _ => return Ok(false),
        }
        // Listings for zmakebas have `auto` too.
        self.is_basin |= word != "auto";
        Ok(true)
    }

    fn set(&mut self, key: &str, value: &str, row: &Row) -> Result<(), String> {
        let wanted = |what: &str| format!("# {key}: needs {what}, not \"{value}\"");
        match key {
            MACHINE => self.model = Some(model_named(value).ok_or_else(|| wanted(&model_names()))?),
            NOTATION => self.notation = Some(value.parse().map_err(|error| format!("{error}"))?),
            NAME => self.name = Some(value.to_owned()),
            AUTOSTART | "!basic-start" => self.autostart = Some(value.parse().map_err(|_| wanted("a line number"))?),
            ATTACH => self.attachments.extend(value.split([',', ' ']).filter(|name| !name.is_empty()).map(Into::into)),
            INCLUDE if let Some(include) = Include::read(value, row.place().start)? => self.includes.push(include),
            VARIABLES => {
                for (index, byte) in
                    from_hex(value).ok_or_else(|| wanted("pairs of hex digits"))?.into_iter().enumerate()
                {
                    self.add_to_variables(byte, row.origin_of(&value[2 * index..][..2]), true);
                }
            }
            VARIABLES_START => {
                self.variables_start =
                    Some((value.parse().map_err(|_| wanted("a number of bytes"))?, row.origin_of(value)));
            }
            GRAPHICS => {
                let fits = |bytes: &Vec<u8>| self.graphics.len() + bytes.len() <= GRAPHICS_LENGTH;
                let bytes = from_hex(value).filter(fits);
                self.graphics.extend(bytes.ok_or_else(|| wanted("pairs of hex digits, 168 at most in all"))?);
            }
            TAIL => self.tail.extend(from_hex(value).ok_or_else(|| wanted("pairs of hex digits"))?),
            "!basic-vars" => {
                let bytes = value.trim_matches(['[', ']']).split(',').map(str::trim).filter(|byte| !byte.is_empty());
                for digits in bytes {
                    self.add_to_variables(
                        digits.parse().map_err(|_| wanted("a list of bytes"))?,
                        row.origin_of(digits),
                        false,
                    );
                }
            }
            _ => self.has_comments = true,
        }
        Ok(())
    }

    fn add_to_variables(&mut self, byte: u8, digits: Range<usize>, is_hex: bool) {
        let at = self.variables.len();
        self.saved.extend((at < MOST_BYTES).then_some(SavedField { bytes: at..at + 1, digits, is_hex }));
        self.variables.push(byte);
    }
}

/// Gives the key, in lower case, and the value of a row such as `# machine: zx81`.
fn setting(row: &Row) -> Option<(String, &str)> {
    let (key, value) = row.text.trim().strip_prefix('#')?.split_once([':', '='])?;
    Some((key.trim().to_ascii_lowercase(), value.trim()))
}

fn model_names() -> String {
    format!("one of {}", Model::ALL.iter().map(|model| model.name()).collect::<Vec<_>>().join(", "))
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
}

/// Gives the machine that a name such as `zx48`, `ZX Spectrum` or `Timex/Sinclair 1000` means.
pub(super) fn model_named(name: &str) -> Option<Model> {
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
    // A later model is often named after an earlier one too, as in "Spectrum 2068".
    Model::ALL.iter().rev().copied().find(|&model| Profile::of(model).aliases.iter().any(|alias| name.contains(alias)))
}

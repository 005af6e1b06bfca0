//! A script's settings: its comment lines of the form `# NAME: VALUE`.

use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sinclair_interpreter::{Interpreter, Notation, Script};
use sinclair_machine::{Attachment, Model};

use crate::host::{DiskHost, User};
use crate::setup::{Setup, Start};

const NAMES: [&str; 15] = [
    "machine",
    "notation",
    "program",
    "patch",
    "ram",
    "seed",
    "clock",
    "rom",
    "disk",
    "attach",
    "stand-in-driver",
    "start",
    "file",
    "max-seconds",
    "max-statements",
];
/// These start a remark, however short it is.
const REMARKS: [&str; 9] = ["author", "by", "date", "fixme", "name", "note", "see", "title", "todo"];

/// What a script says of the machine that it is for. Paths start from the script's folder.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each field stands for the flag of its name")]
pub struct Header {
    pub machine: Option<Model>,
    pub notation: Option<Notation>,
    pub program: Option<String>,
    pub patch: Option<String>,
    pub ram: Option<Ram>,
    pub seed: Option<u16>,
    pub clock: Option<u16>,
    pub rom: Option<String>,
    pub disk: Option<String>,
    pub attach: Vec<Attachment>,
    pub stand_in_driver: bool,
    pub start: Start,
    /// These are the files that a recording found on the disk, where they have changed since. `None` is a file that was
    /// absent.
    pub files: Vec<(String, Option<Vec<u8>>)>,
    pub max_seconds: Option<u64>,
    pub max_statements: Option<u64>,
}

/// A ZX81's RAM, in K.
#[derive(Clone, Copy, Debug)]
pub struct Ram(pub u16);

impl FromStr for Ram {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let size = text.trim_end_matches(['k', 'K']).parse().ok().filter(|size| [1, 2, 16].contains(size));
        size.map(Self).ok_or("the sizes are 1, 2 and 16")
    }
}

/// Reads a script's settings and its steps. `file` names it in messages.
pub fn parse_script(file: &str, text: &str) -> Result<(Header, Script)> {
    let mut header = Header::default();
    for (row, text) in (1..).zip(rows(text)) {
        if let Some((name, value)) = text.trim().strip_prefix('#').and_then(|comment| comment.split_once(':')) {
            header.set(name.trim(), value.trim()).with_context(|| format!("{file}:{row}: {}", name.trim()))?;
        }
    }
    Ok((header, Script::parse(text).map_err(|error| anyhow!("{file}:{}: {}", error.line, error.cause))?))
}

/// Splits a script at any kind of line end.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

impl Header {
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T> {
            value.parse().map_err(|error| anyhow!("\"{value}\": {error}"))
        }
        fn fill<T: FromStr<Err: Display>>(option: &mut Option<T>, value: &str) -> Result<()> {
            option.get_or_insert(parse(value)?);
            Ok(())
        }
        match name {
            "machine" => fill(&mut self.machine, value)?,
            "notation" => fill(&mut self.notation, value)?,
            "program" => fill(&mut self.program, value)?,
            "patch" => fill(&mut self.patch, value)?,
            "ram" => fill(&mut self.ram, value)?,
            "seed" => fill(&mut self.seed, value)?,
            "clock" => fill(&mut self.clock, value)?,
            "rom" => fill(&mut self.rom, value)?,
            "disk" => fill(&mut self.disk, value)?,
            "max-seconds" => fill(&mut self.max_seconds, value)?,
            "max-statements" => fill(&mut self.max_statements, value)?,
            "attach" => self.attach.push(parse(value)?),
            "stand-in-driver" => self.stand_in_driver |= parse::<bool>(value)?,
            "start" if value == "editing" => self.start = Start::Editing,
            "file" if let Some((file, contents)) = value.rsplit_once(" = ") => {
                let bytes = contents.strip_prefix("base64,").map(|text| BASE64_STANDARD.decode(text)).transpose();
                self.files.push((file.to_owned(), bytes.map_err(|error| anyhow!("{error}"))?));
            }
            "start" | "file" => {}
            _ => refuse_unknown(name, value)?,
        }
        Ok(())
    }

    /// Switches on, in the state that the script starts from.
    pub fn switch_on<U: User>(&self, mut setup: Setup, user: U) -> Result<Interpreter<DiskHost<U>>> {
        self.files.iter().for_each(|(name, bytes)| setup.disk.pin(name, bytes.clone()));
        setup.switch_on(user, self.start)
    }
}

/// A comment passes for a setting if its name is nearly one's, or if its name and value are each one plain word.
fn refuse_unknown(name: &str, value: &str) -> Result<()> {
    let (lower, is_short) = (name.to_lowercase(), !value.is_empty() && !value.contains(' '));
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'));
    let is_near = |known: &&&str| strsim::osa_distance(known, &lower) <= known.len() / 4;
    match NAMES.iter().find(is_near) {
        _ if REMARKS.contains(&&*lower) || value.starts_with("//") || !is_short => Ok(()),
        Some(known) if !["start", "file"].contains(known) => bail!("there is no such setting; did you mean {known}?"),
        _ if is_word => bail!("there is no such setting; start a remark with a capital letter, or with ##"),
        _ => Ok(()),
    }
}

/// Writes the lines that [`parse_script`] reads.
impl Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn text<T: ToString>(value: &Option<T>) -> Option<String> {
            value.as_ref().map(T::to_string)
        }
        let settings = [
            ("machine", text(&self.machine)),
            ("clock", text(&self.clock)),
            ("ram", self.ram.map(|ram| ram.0.to_string())),
            ("seed", text(&self.seed)),
            ("notation", text(&self.notation)),
            ("program", text(&self.program)),
            ("patch", text(&self.patch)),
            ("rom", text(&self.rom)),
            ("disk", text(&self.disk)),
            ("stand-in-driver", self.stand_in_driver.then(|| true.to_string())),
            ("start", (self.start == Start::Editing).then(|| "editing".to_owned())),
            ("max-seconds", text(&self.max_seconds)),
            ("max-statements", text(&self.max_statements)),
        ];
        let attachments = self.attach.iter().map(|attachment| ("attach", Some(attachment.to_string())));
        let files = self.files.iter().map(|(name, bytes)| {
            let contents = bytes.as_ref().map(|bytes| format!("base64,{}", BASE64_STANDARD.encode(bytes)));
            ("file", Some(format!("{name} = {}", contents.as_deref().unwrap_or("absent"))))
        });
        let mut lines = settings.into_iter().chain(attachments).chain(files);
        lines.try_for_each(|(name, value)| value.map_or(Ok(()), |value| writeln!(f, "# {name}: {value}")))
    }
}

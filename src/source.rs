//! The options that choose a program, and the reading of its file.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sinclair_frontend::source::{Contents, Entry, MOST_FILE, OpenOptions, Patch, Source, decode};
use sinclair_interpreter::Notation;
use sinclair_machine::Model;

use crate::output;

/// A file longer than this takes long enough to read for its progress to be shown.
const LONG_FILE: u64 = 4 << 20;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SourceArgs {
    /// zx81, ts1000, zx48, zx128 or ts2068 [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub machine: Option<Model>,

    /// How a listing is written: plain, exact, p2txt, zxtext2p, eightyone, zxtoken, basically, zmakebas, listbasic,
    /// basin or bas2tap [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub notation: Option<Notation>,

    /// Merge the lines of this listing over the program; a number alone deletes a line. The patches `zombies` and
    /// `hiddenword` are built in
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,

    /// Which program of a tape, recording, zip or page, as `sinclair list --blocks` shows them
    #[arg(long, value_name = "N|NAME")]
    pub program: Option<String>,
}

impl SourceArgs {
    /// Gives the options, with the patch read from its file.
    pub fn options(&self) -> Result<OpenOptions> {
        let patch = |path: &PathBuf| -> Result<_> {
            let file = path.display().to_string();
            if let Some(patch) = Patch::built_in(&file).filter(|_| !path.is_file()) {
                return Ok(patch);
            }
            Ok(Patch { file, text: read_text(path)? })
        };
        let patch = self.patch.as_ref().map(patch).transpose()?;
        Ok(OpenOptions { machine: self.machine, notation: self.notation, program: self.program.clone(), patch })
    }

    /// Opens the program that the options choose. It is for the caller to [`tell`] the user about it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        self.choose(path)?.without_errors()
    }

    /// Does as [`Self::open`] does, but rows of a text that cannot be read are left in its listing's `errors`.
    pub fn choose(&self, path: &Path) -> Result<Source> {
        self.options()?.choose_among(&path.display().to_string(), self.programs(path)?)
    }

    /// Lists every program in a file. An error is one of the whole file.
    fn programs(&self, path: &Path) -> Result<Vec<Entry>> {
        self.scan(path)?.programs(&path.display().to_string())
    }

    /// Finds everything in a file, and shows its progress through a long one.
    pub fn scan(&self, path: &Path) -> Result<Contents> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        let progress = if length > LONG_FILE { ProgressBar::new(length) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {percent}% read, {eta} left")?;
        let progress = progress.with_style(style).with_finish(ProgressFinish::AndClear);
        self.options()?.scan(&path.display().to_string(), progress.wrap_read(BufReader::new(file)))
    }
}

/// Writes a program's notes and warnings to standard error.
pub fn tell(source: &Source) {
    source.messages().into_iter().for_each(output::tell);
}

/// Reads a whole file, if it is within the limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_all(&path.display().to_string(), File::open(path))
}

/// Does the same for a file of text.
pub fn read_text(path: &Path) -> Result<String> {
    decode(&path.display().to_string(), &read(path)?)
}

/// Does the same for standard input.
pub fn read_piped() -> Result<Vec<u8>> {
    read_all("standard input", Ok(io::stdin()))
}

fn read_all(name: &str, opened: io::Result<impl Read>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = opened.and_then(|reader| reader.take(MOST_FILE + 1).read_to_end(&mut bytes));
    let length = result.with_context(|| format!("cannot read {name}"))?;
    ensure!(length as u64 <= MOST_FILE, "{name} is larger than {} MiB, which is the limit", MOST_FILE >> 20);
    Ok(bytes)
}

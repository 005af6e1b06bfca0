//! The options that choose a program, and the reading of its file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinclair_frontend::source::{Entry, OpenOptions, Patch, Source};
use sinclair_interpreter::Notation;
use sinclair_machine::Model;

use crate::output;

const MIB: u64 = 1 << 20;
const MOST_FILE: u64 = 32 * MIB;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SourceArgs {
    /// zx81, ts1000, zx48 or ts2068 [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub machine: Option<Model>,

    /// How a listing is written: plain, exact, p2txt, zxtext2p, eightyone, zxtoken, basically, zmakebas, listbasic,
    /// basin or bas2tap [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub notation: Option<Notation>,

    /// Merge the lines of this listing over the program; a number alone deletes a line
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,

    /// Which program of a tape, zip or page, as `sinclair list --blocks` shows them
    #[arg(long, value_name = "N|NAME")]
    pub program: Option<String>,
}

impl SourceArgs {
    /// Gives the options, with the patch read from its file.
    pub fn options(&self) -> Result<OpenOptions> {
        let patch = |path: &PathBuf| -> Result<_> {
            let text = String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8", path.display()))?;
            Ok(Patch { file: path.display().to_string(), text })
        };
        let patch = self.patch.as_ref().map(patch).transpose()?;
        Ok(OpenOptions { machine: self.machine, notation: self.notation, program: self.program.clone(), patch })
    }

    /// Opens the program that the options choose. It is for the caller to [`tell`] the user about it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        self.options()?.open(&path.display().to_string(), &read(path)?)
    }

    /// Lists every program in a file. An error is one of the whole file.
    pub fn programs(&self, path: &Path) -> Result<Vec<Entry>> {
        self.options()?.entries(&path.display().to_string(), &read(path)?)
    }
}

/// Writes a program's notes and warnings to standard error.
pub fn tell(source: &Source) {
    source.messages().into_iter().for_each(output::tell);
}

/// Reads a whole file, if it is within the limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = File::open(path).and_then(|file| file.take(MOST_FILE + 1).read_to_end(&mut bytes));
    let length = result.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= MOST_FILE,
        "{} is larger than {} MiB, which is the limit",
        path.display(),
        MOST_FILE / MIB
    );
    Ok(bytes)
}

//! Tapes, and the files that hold them: `.p`, `.tap` and `.tzx`.

mod p;
mod tap;
#[cfg(test)]
mod tests;
mod tzx;

use sinclair_machine::{Family, Model};

use crate::listing::{self, Program};
use crate::rom::Rom;

const MOST_BLOCKS: usize = 10_000;
/// How many calls to the ROM a picture or other data may seem to hold.
const CHANCE_CALLS: usize = 1;

/// What a run starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A program that is stored as if it had been typed.
    Listing(Program),
    /// A tape that is loaded with `LOAD ""`.
    Tape(Tape),
}

/// What is wrong with a tape file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("offset {offset}: {cause}")]
#[non_exhaustive]
pub struct TapeError {
    /// The place in the file, in bytes.
    pub offset: usize,
    /// What is wrong there.
    pub cause: String,
}

impl TapeError {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}

/// The blocks of a tape, in the order that they play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    family: Family,
    /// On the Spectrum each runs from its flag to its checksum. On the ZX81 each is memory from 16393 on.
    pub blocks: Vec<Vec<u8>>,
    /// The names of a ZX81's blocks, where the file has them.
    names: Vec<String>,
    warnings: Vec<TapeError>,
    extras: Vec<&'static str>,
}

/// One thing that was saved on a tape: a header with its data, or a block alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TapeFile {
    /// The index of its first block.
    pub block: usize,
    /// Its name in the plain form, if it has one.
    pub name: Option<String>,
    /// What it holds, such as `program LINE 10` or `CODE 16384,6912`.
    pub description: String,
    /// The length of its data.
    pub length: usize,
    /// The program, if it is one.
    pub program: Option<Program>,
}

impl Tape {
    /// A tape of the given blocks.
    pub fn new(family: Family, blocks: Vec<Vec<u8>>) -> Self {
        Self { family, blocks, names: Vec::new(), warnings: Vec::new(), extras: Vec::new() }
    }

    /// The tape that saving `program` would make.
    pub fn from_program(program: &Program) -> Self {
        match program.model().family() {
            Family::Zx81 => {
                let names = program.name().map(str::to_owned).into_iter().collect();
                Self { names, ..Self::new(Family::Zx81, vec![p::image(program)]) }
            }
            Family::Spectrum => Self::new(Family::Spectrum, tap::blocks(program)),
        }
    }

    /// Reads a `.p` or `.81` file.
    pub fn from_p(bytes: &[u8]) -> Result<Self, TapeError> {
        p::read(bytes)
    }

    /// Reads a `.tap` file.
    pub fn from_tap(bytes: &[u8]) -> Result<Self, TapeError> {
        tap::read(bytes)
    }

    /// Reads a `.tzx` file of either family.
    pub fn from_tzx(bytes: &[u8]) -> Result<Self, TapeError> {
        tzx::read(bytes)
    }

    /// A `.p` file of the first program, if this is a ZX81's tape.
    pub fn to_p(&self) -> Option<Vec<u8>> {
        self.blocks.first().filter(|_| self.family == Family::Zx81).cloned()
    }

    /// A `.tap` file, if this is a Spectrum's tape and no block is longer than 65,535 bytes.
    pub fn to_tap(&self) -> Option<Vec<u8>> {
        tap::write(&self.blocks).filter(|_| self.family == Family::Spectrum)
    }

    /// A `.tzx` file. A ZX81 program that has no name, as in a `.p` file, is recorded as `name`.
    pub fn to_tzx(&self, name: &str) -> Vec<u8> {
        tzx::write(self, name)
    }

    /// The machines that can load it.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The machine that it is most likely for: the TS2068 if a program on it needs one, or its code calls that ROM.
    pub fn likely_model(&self) -> Model {
        let needs_timex = |file: &TapeFile| file.program.as_ref().is_some_and(listing::needs_timex);
        let calls = |rom: Rom| self.blocks.iter().map(|block| rom.count_calls(block)).sum::<usize>();
        match self.family {
            Family::Zx81 => Model::Zx81,
            Family::Spectrum if calls(Rom::Ts2068) > 2 * calls(Rom::Zx48) + CHANCE_CALLS => Model::Ts2068,
            Family::Spectrum if self.files(Model::Zx48).iter().any(needs_timex) => Model::Ts2068,
            Family::Spectrum => Model::Zx48,
        }
    }

    /// Faults in its file that did not keep it from being read, such as a bad checksum.
    pub fn warnings(&self) -> &[TapeError] {
        &self.warnings
    }

    /// The kinds of thing that its file held beside these blocks, such as descriptions and pure tones.
    pub fn extras(&self) -> &[&'static str] {
        &self.extras
    }

    /// What was saved on it. Programs are taken to be for `model`.
    pub fn files(&self, model: Model) -> Vec<TapeFile> {
        match self.family {
            Family::Zx81 => {
                let file = |(index, image): (usize, &Vec<u8>)| p::file(model, index, self.names.get(index), image);
                self.blocks.iter().enumerate().map(file).collect()
            }
            Family::Spectrum => tap::files(model, &self.blocks),
        }
    }

    /// Winds on to a block, so that it plays first.
    pub fn wind_to(&mut self, block: usize) {
        self.blocks.drain(..block.min(self.blocks.len()));
        self.names.drain(..block.min(self.names.len()));
    }

    /// Puts `program` in the place of the one that starts at `block`.
    pub fn replace_program(&mut self, block: usize, program: &Program) {
        let Self { mut blocks, names, .. } = Self::from_program(program);
        if let (Family::Zx81, Some(old)) = (self.family, self.blocks.get(block)) {
            blocks = vec![p::with_program(old, program)];
            self.names.resize(self.names.len().max(block + names.len()), String::new());
            self.names.iter_mut().skip(block).zip(names).for_each(|(old, new)| *old = new);
        }
        self.blocks.iter_mut().skip(block).zip(blocks).for_each(|(old, new)| *old = new);
    }

    /// A fault after a whole program costs only the rest of the tape.
    fn survive(mut self, fault: Option<TapeError>) -> Result<Self, TapeError> {
        let model = if self.family == Family::Zx81 { Model::Zx81 } else { Model::Zx48 };
        match fault {
            Some(fault) if self.files(model).iter().all(|file| file.program.is_none()) => return Err(fault),
            None if self.blocks.is_empty() => return Err(TapeError::new(0, "the tape has no blocks of data")),
            _ => self.warnings.extend(fault),
        }
        Ok(self)
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(usize::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)))
}

fn name_text(family: Family, codes: &[u8]) -> String {
    listing::characters(family, codes).trim_end().to_owned()
}

fn check_room(tape: &Tape, offset: usize) -> Result<(), TapeError> {
    match tape.blocks.len() < MOST_BLOCKS {
        true => Ok(()),
        false => {
            Err(TapeError::new(offset, format!("the tape has more than {MOST_BLOCKS} blocks, which is the limit")))
        }
    }
}

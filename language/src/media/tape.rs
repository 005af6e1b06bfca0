//! A tape as the blocks that were saved on it, whatever kind of file they came from.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use sinclair_machine::{Family, Model};

use super::{Snapshot, TapeError, guess, p, tap, tzx};
use crate::layout::tape::{FileType, Header};
use crate::listing::Program;

const MOST_BLOCKS: usize = 10_000;

/// The blocks of a tape, in the order that they play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    pub(super) family: Family,
    /// On the Spectrum each runs from its flag to its checksum. On the ZX81 each is memory from 16393 on.
    pub blocks: Vec<Vec<u8>>,
    /// These are the names of a ZX81's blocks, where the file has them.
    pub(super) names: Vec<String>,
    /// Each block starts at one of these times, if the tape was heard in a recording.
    pub(super) places: Vec<Duration>,
    pub(super) warnings: Vec<TapeError>,
    pub(super) extras: Vec<&'static str>,
    /// This is the snapshot that the blocks were taken from, if any.
    pub(super) snapshot: Option<Arc<Snapshot>>,
}

/// One thing that was saved on a tape: a header with its data, or a block alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TapeFile {
    /// This is the index of its first block.
    pub block: usize,
    /// This is its name in the plain form, if it has one.
    pub name: Option<String>,
    /// This is what it holds, such as `program LINE 10` or `CODE 16384,6912`.
    pub description: String,
    /// This is the length of its data.
    pub length: usize,
    /// This is the program, if it is one.
    pub program: Option<Program>,
    /// This says how far into a recording it starts.
    pub place: Option<Duration>,
}

impl Tape {
    /// Makes a tape of the given blocks.
    pub fn new(family: Family, blocks: Vec<Vec<u8>>) -> Self {
        let (names, places, warnings, extras) = Default::default();
        Self { family, blocks, names, places, warnings, extras, snapshot: None }
    }

    /// Makes the tape that saving `program` would make.
    pub fn from_program(program: &Program) -> Self {
        match program.model().family() {
            Family::Zx81 => {
                let names = program.name().map(str::to_owned).into_iter().collect();
                Self { names, ..Self::new(Family::Zx81, vec![p::image(program)]) }
            }
            Family::Spectrum => Self::new(Family::Spectrum, tap::blocks(program)),
        }
    }

    /// Reads a `.p`, `.81` or `.p81` file.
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

    /// Gives a `.p` file of the first program, if this is a ZX81's tape.
    pub fn to_p(&self) -> Option<Vec<u8>> {
        self.blocks.first().filter(|_| self.family == Family::Zx81).cloned()
    }

    /// Gives a `.tap` file, if this is a Spectrum's tape and no block is longer than 65,535 bytes.
    pub fn to_tap(&self) -> Option<Vec<u8>> {
        tap::write(&self.blocks).filter(|_| self.family == Family::Spectrum)
    }

    /// Gives a `.tzx` file. A ZX81 program that has no name, as in a `.p` file, is recorded as `name`.
    pub fn to_tzx(&self, name: &str) -> Vec<u8> {
        tzx::write(self, name)
    }

    /// Gives the machines that can load it.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Gives the machine that it is most likely for: the TS2068 if a program on it needs one, or its code calls that
    /// ROM.
    pub fn likely_model(&self) -> Model {
        self.snapshot().map_or_else(|| guess::likely_model(self), Snapshot::model)
    }

    /// Gives the faults in its file that did not keep it from being read, such as a bad checksum.
    pub fn warnings(&self) -> &[TapeError] {
        &self.warnings
    }

    /// Gives the kinds of thing that its file held beside these blocks, such as descriptions and pure tones.
    pub fn extras(&self) -> &[&'static str] {
        &self.extras
    }

    /// Gives the snapshot that its program was taken from. A run goes on from that, and loads nothing.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_deref()
    }

    /// Gives what was saved on it. Programs are taken to be for `model`.
    pub fn files(&self, model: Model) -> Vec<TapeFile> {
        let mut files = match self.family {
            Family::Zx81 => {
                let file = |(index, image): (usize, &Vec<u8>)| p::file(model, index, self.names.get(index), image);
                self.blocks.iter().enumerate().map(file).collect()
            }
            Family::Spectrum => tap::files(model, &self.blocks),
        };
        files.iter_mut().for_each(|file| file.place = self.places.get(file.block).copied());
        files
    }

    /// Gives the block to load with `LOAD ""CODE`, if its first program was saved as CODE.
    #[doc(hidden)]
    pub fn program_saved_as_code(&self) -> Option<usize> {
        let first = self.files(Model::Zx48).into_iter().find(|file| file.program.is_some())?;
        let header = Header::in_block(&self.blocks[first.block]).filter(|_| self.family == Family::Spectrum)?;
        (header.file_type == FileType::Bytes).then_some(first.block)
    }

    /// Winds on to a block, so that it plays first.
    pub fn wind_to(&mut self, block: usize) {
        self.blocks.drain(..block.min(self.blocks.len()));
        self.names.drain(..block.min(self.names.len()));
        self.places.drain(..block.min(self.places.len()));
    }

    /// Gives the blocks in `range` by themselves. Of a recording's warnings it keeps those up to the block `next`.
    #[doc(hidden)]
    pub fn excerpt(&self, range: Range<usize>, next: usize) -> Self {
        fn part<T: Clone>(all: &[T], range: &Range<usize>) -> Vec<T> {
            all[range.start.min(all.len())..range.end.min(all.len())].to_vec()
        }
        let (from, to) = (self.places.get(range.start).filter(|_| range.start > 0), self.places.get(next));
        let is_near = |time: Duration| from.is_none_or(|&from| from <= time) && to.is_none_or(|&to| time < to);
        let warnings =
            self.warnings.iter().filter(|it| it.time.is_none_or(is_near)).take(range.len()).cloned().collect();
        let (blocks, names, places) =
            (part(&self.blocks, &range), part(&self.names, &range), part(&self.places, &range));
        let (extras, snapshot) = (self.extras.clone(), self.snapshot.clone());
        Self { family: self.family, blocks, names, places, warnings, extras, snapshot }
    }

    /// Puts `program` in the place of the one that starts at `block`.
    pub fn replace_program(&mut self, block: usize, program: &Program) {
        self.snapshot = None;
        match (self.family, self.blocks.get(block)) {
            (_, None) => {}
            (Family::Zx81, Some(old)) => {
                self.blocks[block] = p::with_program(old, program);
                if let Some(name) = program.name() {
                    self.names.resize(self.names.len().max(block + 1), String::new());
                    self.names[block] = name.to_owned();
                }
            }
            (Family::Spectrum, Some(_)) => {
                let old = block..self.blocks.len().min(block + tap::count_blocks(&self.blocks, block));
                self.blocks.splice(old, tap::blocks(program));
            }
        }
    }

    pub(super) fn name_of(&self, block: usize) -> Option<&str> {
        self.names.get(block).map(String::as_str)
    }

    pub(super) fn note_extra(&mut self, what: &'static str) {
        if !self.extras.contains(&what) {
            self.extras.push(what);
        }
    }

    /// Adds a block, which has a name if it is a ZX81's. The error says why the tape cannot take it.
    pub(super) fn push(&mut self, block: Vec<u8>, name: Option<String>) -> Result<(), String> {
        let family = if name.is_some() { Family::Zx81 } else { Family::Spectrum };
        if family != self.family && !self.blocks.is_empty() {
            return Err("the tape goes on with a block for another kind of machine".to_owned());
        }
        if self.blocks.len() >= MOST_BLOCKS {
            return Err(format!("the tape has more than {MOST_BLOCKS} blocks, which is the limit"));
        }
        self.family = family;
        self.blocks.push(block);
        self.names.extend(name);
        Ok(())
    }

    /// A fault after a whole program costs only the rest of the tape.
    pub(super) fn survive(mut self, fault: Option<TapeError>) -> Result<Self, TapeError> {
        let model = self.family.usual_model();
        match fault {
            Some(fault) if self.files(model).iter().all(|file| file.program.is_none()) => return Err(fault),
            None if self.blocks.is_empty() => return Err(TapeError::new(0, "the tape has no blocks of data")),
            _ => self.warnings.extend(fault),
        }
        Ok(self)
    }
}

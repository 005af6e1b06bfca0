//! SAVE, LOAD, VERIFY and MERGE. A file is a header block and a data block, and the tape takes no time.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::variable::{self, SIZED_HEADER};
use sinclair_language::listing;
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};
use sinclair_machine::Family;

use super::channels::{self, KEYBOARD, SCREEN};
use super::codes::ENTER;
use super::{keyboard, loading, quirks};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::{Span, Store};

pub(crate) const HEADER_FLAG: u8 = 0;
pub(crate) const DATA_FLAG: u8 = 255;
const HEADER_LENGTH: usize = 17;
const NAME_LENGTH: usize = 10;
/// As a name's first byte, it matches any name.
const ANY_NAME: u8 = 255;
pub(crate) const NO_AUTOSTART: u16 = 0x8000;
pub(crate) const SCREEN_BYTES: Span = Span { address: DISPLAY_FILE, length: PRINTER_BUFFER - DISPLAY_FILE };
/// This many frames pass between a header and its data.
const GAP: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    Program,
    Numbers,
    Characters,
    Bytes,
}

impl FileType {
    const ALL: [Self; 4] = [Self::Program, Self::Numbers, Self::Characters, Self::Bytes];

    fn label(self) -> &'static [u8] {
        match self {
            Self::Program => b"\rProgram: ",
            Self::Numbers => b"\rNumber array: ",
            Self::Characters => b"\rCharacter array: ",
            Self::Bytes => b"\rBytes: ",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub file_type: FileType,
    pub name: [u8; NAME_LENGTH],
    pub length: u16,
    /// This is a program's first line, the address of bytes, or in its high byte an array's name.
    pub start: u16,
    /// A program takes this many bytes without its variables.
    pub program_length: u16,
}

impl Header {
    fn from_bytes(bytes: &[u8; HEADER_LENGTH]) -> Option<Self> {
        let [file_type, name @ .., a, b, c, d, e, f] = *bytes;
        let [length, start, program_length] = [[a, b], [c, d], [e, f]].map(u16::from_le_bytes);
        Some(Self { file_type: *FileType::ALL.get(usize::from(file_type))?, name, length, start, program_length })
    }

    fn to_bytes(self) -> Vec<u8> {
        let words = [self.length, self.start, self.program_length].map(u16::to_le_bytes);
        [&[self.file_type as u8], self.name.as_slice(), words.as_flattened()].concat()
    }
}

/// What a statement names: a header, and where in memory the data is. That is 0 if it is not known.
#[derive(Clone, Copy)]
pub(crate) struct File {
    pub header: Header,
    pub address: u16,
}

impl File {
    fn new(file_type: FileType, data: Span, start: u16) -> Self {
        let header = Header { file_type, name: [b' '; NAME_LENGTH], length: data.length, start, program_length: 0 };
        Self { header, address: data.address }
    }

    pub fn bytes(data: Span) -> Self {
        Self::new(FileType::Bytes, data, data.address)
    }

    pub fn program(store: &Store, autostart: u16) -> Self {
        let address = store.get(PROG);
        let length = store.get(E_LINE).wrapping_sub(address).wrapping_sub(1);
        let mut file = Self::new(FileType::Program, Span { address, length }, autostart);
        file.header.program_length = store.get(VARS).wrapping_sub(address);
        file
    }

    /// A simple string passes for an array of characters, though it is useless when loaded.
    pub fn array(store: &mut Store, name: Name, may_be_new: bool) -> Result<Self> {
        let data = match store.find_variable(name) {
            Some(letter) => {
                Span { address: letter.wrapping_add(SIZED_HEADER), length: store.word(letter.wrapping_add(1)) }
            }
            None if may_be_new => Span::default(),
            None => return Err(Report::VariableNotFound.into()),
        };
        let (file_type, tag) = match name.kind() {
            Kind::String => (FileType::Characters, variable::Kind::StringArray),
            _ => (FileType::Numbers, variable::Kind::NumberArray),
        };
        Ok(Self::new(file_type, data, u16::from_le_bytes([0, tag.first_byte(name.letter().unwrap_or(0) + 1)])))
    }

    pub fn named(mut self, name: &[u8]) -> Self {
        self.header
            .name
            .iter_mut()
            .zip(if name.is_empty() { &[ANY_NAME] } else { name })
            .for_each(|(to, from)| *to = *from);
        self
    }

    /// Gives it as a `.tap` file.
    pub fn to_tap(self, store: &Store) -> Vec<u8> {
        let data = read_memory(store, Span { address: self.address, length: self.header.length });
        let blocks = vec![block(HEADER_FLAG, &self.header.to_bytes()), block(DATA_FLAG, &data)];
        Tape::new(Family::Spectrum, blocks).to_tap().unwrap_or_default()
    }
}

pub(crate) fn read_memory(store: &Store, span: Span) -> Vec<u8> {
    (0..span.length).map(|offset| store.byte(span.address.wrapping_add(offset))).collect()
}

/// Gives the flag, the bytes, and the XOR of them all.
pub(crate) fn block(flag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[flag], bytes, &[bytes.iter().fold(flag, |sum, byte| sum ^ byte)]].concat()
}

fn save(system: &mut System<impl Reentry>, file: File, name: &str) -> Result<()> {
    channels::select(&mut system.store, KEYBOARD)?;
    system.untranscribed(|system| channels::put_all(system, b"Start tape, then press any key."))?;
    system.store.set(CLEAR_AT_NEXT_KEY, true);
    let last_key = system.store.get(LAST_K);
    keyboard::wait_for_key(system)?;
    if !quirks(&system.store).tape_prompt_takes_key {
        system.store.set(LAST_K, last_key);
    }
    system.wait(GAP * system.store.model().frame_length())?;
    let tap = file.to_tap(&system.store);
    system.host.save(&format!("{}.tap", name.trim_end()), &tap);
    Ok(())
}

/// Gives the header in a block, if it is one.
pub(crate) fn header_in(block: &[u8]) -> Option<Header> {
    let [HEADER_FLAG, bytes @ .., _] = block else { return None };
    Header::from_bytes(bytes.try_into().ok()?)
}

/// Reads on to the header that is wanted, and shows each that goes by.
fn search(system: &mut System<impl Reentry>, wanted: &Header, name: &str) -> Result<Header> {
    loop {
        system.check_alarm()?;
        let Some(found) = header_in(&system.next_block(name)?) else { continue };
        channels::select(&mut system.store, SCREEN)?;
        system.store.set(SCR_CT, 3);
        channels::put_all(system, found.file_type.label())?;
        channels::put_all(system, &found.name)?;
        if found.file_type == wanted.file_type && (wanted.name[0] == ANY_NAME || wanted.name == found.name) {
            channels::put(system, ENTER)?;
            return Ok(found);
        }
    }
}

/// Takes room for the headers and checks the name, as the ROM does before it looks at the other operands.
pub(crate) fn start(store: &mut Store, keyword: Keyword, name: &[u8]) -> Result<()> {
    store.reserve(if keyword == Keyword::Save { HEADER_LENGTH } else { 2 * HEADER_LENGTH })?;
    if keyword == Keyword::Save && !(1..=NAME_LENGTH).contains(&name.len()) {
        return Err(Report::InvalidFileName.into());
    }
    Ok(())
}

/// Carries out SAVE, LOAD, VERIFY or MERGE.
pub(crate) fn carry_out(system: &mut System<impl Reentry>, keyword: Keyword, file: File, name: &[u8]) -> Result<Flow> {
    let (file, name) = (file.named(name), listing::characters(Family::Spectrum, name));
    if keyword == Keyword::Save {
        return save(system, file, &name).map(|()| Flow::Next);
    }
    system.host.search_tape();
    let found = search(system, &file.header, &name)?;
    let block = system.next_block(&name)?;
    match (keyword, found.file_type) {
        (Keyword::Verify, _) | (_, FileType::Bytes) => {
            loading::bytes(system, file, found, &block, keyword == Keyword::Load)?
        }
        (Keyword::Merge, _) => loading::merge(system, found, &block)?,
        (_, FileType::Program) => return loading::program(system, found, &block),
        _ => loading::array(system, file, found, &block)?,
    }
    Ok(Flow::Next)
}

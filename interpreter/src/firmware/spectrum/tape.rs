//! SAVE, LOAD, VERIFY and MERGE. A file is a header block and a data block, and the tape takes no time.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::tape::{DATA_FLAG, FileType, HEADER_LENGTH, Header, NAME_LENGTH, block};
use sinclair_language::layout::variable::{self, SIZED_HEADER};
use sinclair_language::listing;
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};
use sinclair_machine::Family;

use super::channels::{self, KEYBOARD, SCREEN};
use super::codes::ENTER;
use super::{basic128, keyboard, loading, quirks};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::{Span, Store};

/// As a name's first byte, it matches any name.
pub(crate) const ANY_NAME: u8 = 255;
pub(crate) const SCREEN_BYTES: Span = Span { address: DISPLAY_FILE, length: SCREEN_LENGTH };
/// This many frames pass between a header and its data.
const GAP: u64 = 50;

fn label(file_type: FileType) -> &'static [u8] {
    match file_type {
        FileType::Program => b"\rProgram: ",
        FileType::Numbers => b"\rNumber array: ",
        FileType::Characters => b"\rCharacter array: ",
        FileType::Bytes => b"\rBytes: ",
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
        let is_array =
            data.address != 0 && store.byte(data.address.wrapping_sub(SIZED_HEADER)) & variable::TOP_BIT != 0;
        let (file_type, tag) = match name.kind() {
            // 128 BASIC loads an array of characters as a simple string, unless DIM has made the array first.
            Kind::String if basic128::is_active(store) && !is_array => (FileType::Characters, variable::Kind::String),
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
        let blocks = vec![self.header.to_block(), block(DATA_FLAG, &data)];
        Tape::new(Family::Spectrum, blocks).to_tap().unwrap_or_default()
    }
}

pub(crate) fn read_memory(store: &Store, span: Span) -> Vec<u8> {
    (0..span.length).map(|offset| store.machine.memory.read(span.address.wrapping_add(offset))).collect()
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

/// Reads on to the header that is wanted, and shows each that goes by.
fn search(system: &mut System<impl Reentry>, wanted: &Header, name: &str) -> Result<Header> {
    loop {
        system.check_alarm()?;
        let Some(found) = Header::in_block(&system.next_block(name)?) else { continue };
        channels::select(&mut system.store, SCREEN)?;
        system.store.set(SCR_CT, 3);
        channels::put_all(system, label(found.file_type))?;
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

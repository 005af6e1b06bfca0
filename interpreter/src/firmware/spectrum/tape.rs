//! SAVE, LOAD, VERIFY and MERGE. A file is a header block and a data block, and the tape takes no time.

use sinclair_language::keyword::Keyword;
use sinclair_language::listing;
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Num, Str, TapePart};
use sinclair_language::syntax::{Kind, Name};
use sinclair_machine::Family;

use super::channels::{self, KEYBOARD, SCREEN};
use super::codes::ENTER;
use super::system::*;
use super::variant::variant;
use super::{keyboard, loading};
use crate::runtime::{Core, Flow, Result, Span};

pub(crate) const HEADER_FLAG: u8 = 0;
pub(crate) const DATA_FLAG: u8 = 255;
const HEADER_LENGTH: usize = 17;
const NAME_LENGTH: usize = 10;
/// As a name's first byte, it matches any name.
const ANY_NAME: u8 = 255;
pub(super) const NO_AUTOSTART: u16 = 0x8000;
pub(super) const SCREEN_BYTES: Span = Span { address: DISPLAY_FILE, length: PRINTER_BUFFER - DISPLAY_FILE };
/// The frames between a header and its data.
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
    /// A program's first line, the address of bytes, or in its high byte an array's name.
    pub start: u16,
    /// Of a program without its variables.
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
pub(super) struct File {
    pub header: Header,
    pub address: u16,
}

impl File {
    fn new(file_type: FileType, data: Span, start: u16) -> Self {
        let header = Header { file_type, name: [b' '; NAME_LENGTH], length: data.length, start, program_length: 0 };
        Self { header, address: data.address }
    }

    fn bytes(data: Span) -> Self {
        Self::new(FileType::Bytes, data, data.address)
    }

    pub fn program(core: &Core, autostart: u16) -> Self {
        let address = PROG.get(core);
        let length = E_LINE.get(core).wrapping_sub(address).wrapping_sub(1);
        let mut file = Self::new(FileType::Program, Span { address, length }, autostart);
        file.header.program_length = VARS.get(core).wrapping_sub(address);
        file
    }

    /// A simple string passes for an array of characters, though it is useless when loaded.
    fn array(core: &mut Core, name: Name, may_be_new: bool) -> Result<Self> {
        let data = match core.find_variable(name) {
            Some(letter) => Span { address: letter.wrapping_add(3), length: core.word(letter.wrapping_add(1)) },
            None if may_be_new => Span::default(),
            None => return Err(Report::VariableNotFound.into()),
        };
        let (file_type, tag) = match name.kind() {
            Kind::String => (FileType::Characters, 0b1100_0000),
            _ => (FileType::Numbers, 0b1000_0000),
        };
        Ok(Self::new(file_type, data, u16::from_le_bytes([0, tag | (name.letter().unwrap_or(0) + 1)])))
    }

    pub fn named(mut self, name: &[u8]) -> Self {
        self.header
            .name
            .iter_mut()
            .zip(if name.is_empty() { &[ANY_NAME] } else { name })
            .for_each(|(to, from)| *to = *from);
        self
    }

    /// As a `.tap` file.
    pub fn to_tap(self, core: &Core) -> Vec<u8> {
        let data = read_memory(core, Span { address: self.address, length: self.header.length });
        let blocks = vec![block(HEADER_FLAG, &self.header.to_bytes()), block(DATA_FLAG, &data)];
        Tape::new(Family::Spectrum, blocks).to_tap().unwrap_or_default()
    }
}

pub(crate) fn read_memory(core: &Core, span: Span) -> Vec<u8> {
    (0..span.length).map(|offset| core.peek(span.address.wrapping_add(offset))).collect()
}

/// The flag, the bytes, and the XOR of them all.
pub(crate) fn block(flag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[flag], bytes, &[bytes.iter().fold(flag, |sum, byte| sum ^ byte)]].concat()
}

pub(super) fn execute(core: &mut Core, keyword: Keyword, name: &Str, part: &TapePart) -> Result<Flow> {
    let name = core.string(name)?;
    let name = core.text(name).to_vec();
    core.reserve(if keyword == Keyword::Save { HEADER_LENGTH } else { 2 * HEADER_LENGTH })?;
    if keyword == Keyword::Save && !(1..=NAME_LENGTH).contains(&name.len()) {
        return Err(Report::InvalidFileName.into());
    }
    let mut operand = |number: &Option<Num>, default| number.as_ref().map_or(Ok(default), |n| core.whole_number(n));
    let file = match part {
        TapePart::Program { autostart } => {
            let autostart = operand(autostart, NO_AUTOSTART)?;
            File::program(core, autostart)
        }
        TapePart::Code { start, length } => {
            File::bytes(Span { address: operand(start, 0)?, length: operand(length, 0)? })
        }
        TapePart::Screen => File::bytes(SCREEN_BYTES),
        TapePart::Data(array) => File::array(core, *array, keyword == Keyword::Load)?,
        TapePart::Nonsense => return Err(Report::Nonsense.into()),
    };
    let (file, name) = (file.named(&name), listing::characters(Family::Spectrum, &name));
    if keyword == Keyword::Save {
        return save(core, file, &name).map(|()| Flow::Next);
    }
    let found = search(core, &file.header, &name)?;
    let block = core.next_block(&name)?;
    match (keyword, found.file_type) {
        (Keyword::Verify, _) | (_, FileType::Bytes) => {
            loading::bytes(core, file, found, &block, keyword == Keyword::Load)?
        }
        (Keyword::Merge, _) => loading::merge(core, found, &block)?,
        (_, FileType::Program) => return loading::program(core, found, &block),
        _ => loading::array(core, file, found, &block)?,
    }
    Ok(Flow::Next)
}

fn save(core: &mut Core, file: File, name: &str) -> Result<()> {
    channels::select(core, KEYBOARD)?;
    core.untranscribed(|core| channels::put_all(core, b"Start tape, then press any key."))?;
    CLEAR_AT_NEXT_KEY.set(core, true);
    let last_key = LAST_K.get(core);
    keyboard::wait_for_key(core)?;
    if !variant(core).tape_prompt_takes_key {
        LAST_K.set(core, last_key);
    }
    core.wait(GAP * core.model().frame_length())?;
    let tap = file.to_tap(core);
    core.host.save(&format!("{}.tap", name.trim_end()), &tap);
    Ok(())
}

/// The header in a block, if it is one.
pub(crate) fn header_in(block: &[u8]) -> Option<Header> {
    let [HEADER_FLAG, bytes @ .., _] = block else { return None };
    Header::from_bytes(bytes.try_into().ok()?)
}

/// Reads on to the header that is wanted, and shows each that goes by.
fn search(core: &mut Core, wanted: &Header, name: &str) -> Result<Header> {
    loop {
        core.attend()?;
        let Some(found) = header_in(&core.next_block(name)?) else { continue };
        channels::select(core, SCREEN)?;
        SCR_CT.set(core, 3);
        channels::put_all(core, found.file_type.label())?;
        channels::put_all(core, &found.name)?;
        if found.file_type == wanted.file_type && (wanted.name[0] == ANY_NAME || wanted.name == found.name) {
            channels::put(core, ENTER)?;
            return Ok(found);
        }
    }
}

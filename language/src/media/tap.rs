//! The Spectrum saves a header and then a block of data. Each block is a flag, the bytes, and the XOR of all those.
//! A `.tap` file is the blocks, each after its length.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, TapeFile, name_text, word};
use crate::listing::{self, Program};

const HEADER_FLAG: u8 = 0;
const DATA_FLAG: u8 = 255;
const HEADER_LENGTH: usize = 19;
const NAME_LENGTH: usize = 10;
/// A starting line from here up means none.
const NO_AUTOSTART: usize = 0x8000;
const SCREEN: (usize, usize) = (16384, 6912);

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    let (mut tape, mut at) = (Tape::new(Family::Spectrum, Vec::new()), 0);
    let mut fault = None;
    while at < bytes.len() && fault.is_none() {
        let (length, rest) = (word(bytes, at).unwrap_or(1), bytes.get(at + 2..).unwrap_or_default());
        match rest.get(..length) {
            Some(block) => fault = push(&mut tape, block, at + 2).err(),
            None => {
                let (number, present) = (tape.blocks.len() + 1, rest.len());
                let cause = format!("block {number} is cut off: it has {present} of its {length} bytes");
                fault = Some(TapeError::new(at, cause));
            }
        }
        at += 2 + length;
    }
    let lacks_data = tape.blocks.last().is_some_and(|block| is_header(block));
    tape.survive(fault.or(lacks_data.then(|| TapeError::new(bytes.len(), "the tape is cut off after a header"))))
}

/// Adds the block that lies at `offset` of a file.
pub(super) fn push(tape: &mut Tape, block: &[u8], offset: usize) -> Result<(), TapeError> {
    super::check_room(tape, offset)?;
    tape.blocks.push(block.to_vec());
    if checksum(block) != 0 {
        tape.warnings.push(TapeError::new(offset, format!("block {} has a bad checksum", tape.blocks.len())));
    }
    Ok(())
}

pub(super) fn write(blocks: &[Vec<u8>]) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    for block in blocks {
        file.extend(u16::try_from(block.len()).ok()?.to_le_bytes().iter().chain(block));
    }
    Some(file)
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum ^ byte)
}

fn is_header(block: &[u8]) -> bool {
    block.len() == HEADER_LENGTH && block[0] == HEADER_FLAG && block[1] <= 3
}

fn contents(block: &[u8]) -> &[u8] {
    block.get(1..block.len().saturating_sub(1)).unwrap_or_default()
}

pub(super) fn files(model: Model, blocks: &[Vec<u8>]) -> Vec<TapeFile> {
    let (mut files, mut block) = (Vec::new(), 0);
    while let Some(first) = blocks.get(block) {
        let data = blocks.get(block + 1).filter(|data| is_header(first) && !is_header(data));
        files.push(match data {
            Some(data) => file(model, block, first, contents(data)),
            None => {
                let description = if is_header(first) { "header with no data" } else { "data with no header" }.into();
                TapeFile { block, name: None, description, length: contents(first).len(), program: None }
            }
        });
        block += 1 + usize::from(data.is_some());
    }
    files
}

fn file(model: Model, block: usize, header: &[u8], data: &[u8]) -> TapeFile {
    let name = name_text(Family::Spectrum, &header[2..][..NAME_LENGTH]);
    let [length, start, program_length] = [12, 14, 16].map(|at| word(header, at).unwrap_or(0));
    let letter = char::from(b'`' | header[15] & 31);
    let description = match header[1] {
        0 if start < NO_AUTOSTART => format!("program LINE {start}"),
        0 => "program".to_owned(),
        1 => format!("DATA {letter}()"),
        2 => format!("DATA {letter}$()"),
        _ if (start, length) == SCREEN => "SCREEN$".to_owned(),
        _ => format!("CODE {start},{length}"),
    };
    let program = (header[1] == 0).then(|| {
        let data = &data[..length.min(data.len())];
        let (lines, variables) = data.split_at(program_length.min(data.len()));
        let autostart = (start < NO_AUTOSTART).then_some(start as u16);
        Program { autostart, name: Some(name.clone()), ..Program::from_memory(model, lines, variables) }
    });
    TapeFile { block, name: Some(name), description, length: data.len(), program }
}

/// The header and data that saving `program` makes.
pub(super) fn blocks(program: &Program) -> Vec<Vec<u8>> {
    let data = [program.bytes(), program.variables()].concat();
    let mut header = listing::known_characters(program.model(), program.name().unwrap_or("program"));
    header.resize(NAME_LENGTH, b' ');
    header.insert(0, 0);
    let start = program.autostart().map_or(NO_AUTOSTART, usize::from);
    header.extend([data.len(), start, program.bytes().len()].iter().flat_map(|&value| (value as u16).to_le_bytes()));
    let block = |flag: u8, bytes: &[u8]| [&[flag], bytes, &[flag ^ checksum(bytes)]].concat();
    vec![block(HEADER_FLAG, &header), block(DATA_FLAG, &data)]
}

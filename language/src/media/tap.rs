//! A `.tap` file is a Spectrum's blocks, each after its length.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, TapeFile, name_text, word};
use crate::layout::spectrum::{E_LINE, P_RAMT, PROG, VARS};
use crate::layout::tape::{DATA_FLAG, FileType, Header, NO_AUTOSTART, block, checksum, contents, padded_name};
use crate::layout::{Word, variable};
use crate::listing::GRAPHICS_LENGTH;
use crate::listing::{self, Program};

/// This is `1 LOAD ""CODE USR "a": LOAD ""`.
const GRAPHICS_LOADER: &[u8] = b"\0\x01\x0D\0\xEF\"\"\xAF\xC0\"a\":\xEF\"\"\r";
const GRAPHICS_NAME: [u8; 10] = *b"saved UDGs";
const USUAL_GRAPHICS: u16 = 65368;
const BLOCKS_WITH_GRAPHICS: usize = 6;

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
    let lacks_data = tape.blocks.last().is_some_and(|block| Header::in_block(block).is_some());
    tape.survive(fault.or(lacks_data.then(|| TapeError::new(bytes.len(), "the tape is cut off after a header"))))
}

/// Says whether a file starts with a whole header, or is whole blocks from end to end.
pub(super) fn is_one(bytes: &[u8]) -> bool {
    fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (block, rest) = bytes.get(2..)?.split_at_checked(word(bytes, 0)?)?;
        (block.len() > 2 && checksum(block) == 0).then_some((block, rest))
    }
    let blocks = || std::iter::successors(split(bytes), |(_, rest)| split(rest));
    blocks().next().is_some_and(|(first, _)| first.len() < 32 && Header::in_block(first).is_some())
        || blocks().last().is_some_and(|(_, rest)| rest.is_empty())
}

/// Adds the block that lies at `offset` of a file.
pub(super) fn push(tape: &mut Tape, block: &[u8], offset: usize) -> Result<(), TapeError> {
    let header = tape.blocks.last().and_then(|last| Header::in_block(last));
    // LOAD stops at the length that the header gave, and takes the next byte for the checksum.
    let loaded = header.and_then(|header| block.get(..header.block_length())).unwrap_or(block);
    tape.push(block.to_vec(), None).map_err(|cause| TapeError::new(offset, cause))?;
    if checksum(block) != 0 && checksum(loaded) != 0 && !(block.len() > 19 && Header::in_block(block).is_some()) {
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

/// Gives the header at a block, and the data that follows it.
fn saved_at(blocks: &[Vec<u8>], block: usize) -> Option<(Header, &[u8])> {
    let data = blocks.get(block + 1).filter(|data| Header::in_block(data).is_none())?;
    Some((Header::in_block(blocks.get(block)?)?, contents(data)))
}

pub(super) fn files(model: Model, blocks: &[Vec<u8>]) -> Vec<TapeFile> {
    let (mut files, mut block, mut has_program) = (Vec::<TapeFile>::new(), 0, false);
    while let Some(first) = blocks.get(block) {
        has_program |= files.last().is_some_and(|file| file.program.is_some());
        if let Some(file) = file_with_graphics(model, blocks, block) {
            files.push(file);
            block += BLOCKS_WITH_GRAPHICS;
            continue;
        }
        let saved = saved_at(blocks, block);
        files.push(match saved {
            // After a program, such a block is that program's to load.
            Some((header, data)) if !has_program && let Some(program) = saved_as_code(model, header, data) => {
                let file = file(model, block, header, data);
                let program = Some(Program { name: file.name.clone(), ..program });
                TapeFile { program, description: format!("program saved as {}", file.description), ..file }
            }
            Some((header, data)) => file(model, block, header, data),
            None => {
                let is_header = Header::in_block(first).is_some();
                let description = if is_header { "header with no data" } else { "data with no header" }.into();
                TapeFile { block, name: None, description, length: contents(first).len(), program: None, place: None }
            }
        });
        block += 1 + usize::from(saved.is_some());
    }
    files
}

fn file(model: Model, block: usize, header: Header, data: &[u8]) -> TapeFile {
    let Header { file_type, length, start, .. } = header;
    let name = name_text(Family::Spectrum, &header.name);
    let letter = char::from(b'`' | start.to_be_bytes()[0] & 31);
    let description = match file_type {
        FileType::Program if start < NO_AUTOSTART => format!("program LINE {start}"),
        FileType::Program => "program".to_owned(),
        FileType::Numbers => format!("DATA {letter}()"),
        FileType::Characters => format!("DATA {letter}$()"),
        FileType::Bytes if header.is_screen() => "SCREEN$".to_owned(),
        FileType::Bytes => format!("CODE {start},{length}"),
    };
    let program = (file_type == FileType::Program).then(|| {
        let data = &data[..data.len().min(length.into())];
        let (lines, variables) = data.split_at(data.len().min(header.program_length.into()));
        let autostart = (start < NO_AUTOSTART).then_some(start);
        Program { autostart, name: Some(name.clone()), ..Program::from_memory(model, lines, variables) }
    });
    TapeFile { block, name: Some(name), description, length: data.len(), program, place: None }
}

/// Gives the program in a block of CODE that takes in the system variables. Loading it goes on from after the SAVE.
fn saved_as_code(model: Model, header: Header, data: &[u8]) -> Option<Program> {
    let loaded =
        |from: usize, to: usize| data.get(from.checked_sub(header.start.into())?..to.checked_sub(header.start.into())?);
    let pointer = |variable: Word| word(loaded(variable.0.into(), usize::from(variable.0) + 2)?, 0);
    let (start, variables, end) = (pointer(PROG)?, pointer(VARS)?, pointer(E_LINE)?);
    let [variables_area @ .., variable::END] = loaded(variables, end)? else { return None };
    let program = Program::from_memory(model, loaded(start, variables)?, variables_area);
    let is_basic = header.file_type == FileType::Bytes && start > P_RAMT.0.into() && program.lines().next().is_some();
    is_basic.then_some(program)
}

/// Gives the program that [`blocks`] saved with its graphics, if one starts at `block`.
fn file_with_graphics(model: Model, blocks: &[Vec<u8>], block: usize) -> Option<TapeFile> {
    saved_at(blocks, block).filter(|loader| loader.1 == GRAPHICS_LOADER)?;
    let is_graphics = |(header, data): &(Header, &[u8])| {
        header.file_type == FileType::Bytes
            && header.name == GRAPHICS_NAME
            && (1..=GRAPHICS_LENGTH).contains(&data.len())
    };
    let graphics = saved_at(blocks, block + 2).filter(is_graphics)?.1;
    let (mut header, data) = saved_at(blocks, block + 4)?;
    if header.start == 0 {
        header.start = NO_AUTOSTART;
    }
    let mut file = file(model, block, header, data);
    file.program.as_mut()?.graphics = graphics.to_vec();
    file.description += " with graphics";
    Some(file)
}

/// Says how many blocks the program that starts at `block` has.
pub(super) fn count_blocks(blocks: &[Vec<u8>], block: usize) -> usize {
    file_with_graphics(Model::Zx48, blocks, block).map_or(2, |_| BLOCKS_WITH_GRAPHICS)
}

/// Gives the blocks that put `program` in memory at `LOAD ""`. Its graphics need a loader and a file of their own
/// before it.
pub(super) fn blocks(program: &Program) -> Vec<Vec<u8>> {
    let (file_type, length) = (FileType::Bytes, program.graphics.len() as u16);
    if length == 0 {
        return saved(program);
    }
    let loader = Program::from_memory(program.model(), GRAPHICS_LOADER, &[]);
    let loader = Program { autostart: Some(1), name: program.name.clone(), ..loader };
    let header = Header { file_type, name: GRAPHICS_NAME, length, start: USUAL_GRAPHICS, program_length: NO_AUTOSTART };
    // Unless the program starts by itself, the ROM would go on with the loader's line, which is gone.
    let program = Program { autostart: program.autostart.or(Some(0)), ..program.clone() };
    [saved(&loader), vec![header.to_block(), block(DATA_FLAG, &program.graphics)], saved(&program)].concat()
}

/// Gives the header and data that SAVE makes.
fn saved(program: &Program) -> Vec<Vec<u8>> {
    let data = [program.bytes(), program.variables()].concat();
    let header = Header {
        file_type: FileType::Program,
        name: padded_name(&listing::known_characters(program.model(), program.name().unwrap_or("program"))),
        length: data.len() as u16,
        start: program.autostart().unwrap_or(NO_AUTOSTART),
        program_length: program.bytes().len() as u16,
    };
    vec![header.to_block(), block(DATA_FLAG, &data)]
}

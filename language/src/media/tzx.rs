//! A `.tzx` file describes a tape's signal. Blocks that hold bytes are read in the order written: standard (0x10),
//! turbo (0x11) and pure data (0x14) for the Spectrum, and generalized data (0x19) for either family. Timings, loops
//! and jumps are passed over.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, check_room, p, tap};
use crate::charset::INVERSE;
use crate::listing;

const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 20];
const PAUSE_MS: u16 = 1000;

const STANDARD: u8 = 0x10;
const TURBO: u8 = 0x11;
const PURE_DATA: u8 = 0x14;
const GENERALIZED: u8 = 0x19;

/// The ZX81 writes a 0 as four waves and a 1 as nine, with a silence after the last. In T-states of 3.5 MHz.
const ZX81_WAVES: [usize; 2] = [4, 9];
const ZX81_PULSES: (u16, u16, u16) = (530, 520, 4689);
const ZX81_MOST_PULSES: u8 = 18;

/// How a kind of block gives its length.
struct Shape {
    /// The bytes before its count.
    before: usize,
    /// The bytes of the count.
    count: usize,
    /// The bytes of each thing counted.
    each: usize,
    /// What is lost by passing it over, if anything.
    what: Option<&'static str>,
}

fn shape(id: u8) -> Option<Shape> {
    let (signal, control, text) = (Some("tones and sampled sound"), Some("loops and jumps"), Some("descriptions"));
    let (before, count, each, what) = match id {
        STANDARD => (2, 2, 1, None),
        TURBO => (15, 3, 1, Some("turbo timings")),
        PURE_DATA => (7, 3, 1, Some("turbo timings")),
        GENERALIZED => (0, 4, 1, None),
        0x12 => (4, 0, 0, signal),
        0x13 => (0, 1, 2, signal),
        0x15 => (5, 3, 1, signal),
        0x16..=0x18 | 0x2B | 0x4B => (0, 4, 1, signal),
        0x20 => (2, 0, 0, None),
        0x21 | 0x30 => (0, 1, 1, text),
        0x22 | 0x25 | 0x27 => (0, 0, 0, None),
        0x23 | 0x24 => (2, 0, 0, control),
        0x26 => (0, 2, 2, control),
        0x28 => (0, 2, 1, control),
        0x2A => (0, 4, 1, None),
        0x31 => (1, 1, 1, text),
        0x32 => (0, 2, 1, text),
        0x33 => (0, 1, 3, text),
        0x34 => (8, 0, 0, text),
        0x35 => (16, 4, 1, text),
        0x40 => (1, 3, 1, Some("snapshots")),
        // The signature of a second file, joined on.
        b'Z' => (9, 0, 0, None),
        _ => return None,
    };
    Some(Shape { before, count, each, what })
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..length)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    if !bytes.starts_with(SIGNATURE) {
        return Err(TapeError::new(0, "this is no .tzx file: it does not start with ZXTape!"));
    }
    let mut tape = Tape::new(Family::Spectrum, Vec::new());
    let (mut at, mut fault) = (SIGNATURE.len() + VERSION.len(), None);
    while at < bytes.len() && fault.is_none() {
        match read_block(&mut tape, bytes, at) {
            Ok(end) => at = end,
            Err(error) => fault = Some(error),
        }
    }
    tape.survive(fault)
}

/// Reads the block at `at`, and gives its end.
fn read_block(tape: &mut Tape, bytes: &[u8], at: usize) -> Result<usize, TapeError> {
    let id = bytes[at];
    let shape = shape(id).ok_or_else(|| TapeError::new(at, format!("no kind of block has the ID 0x{id:02X}")))?;
    let start = at + 1 + shape.before + shape.count;
    let data = number(bytes, at + 1 + shape.before, shape.count)
        .and_then(|count| bytes[start..].get(..count * shape.each))
        .ok_or_else(|| TapeError::new(at, format!("a block of kind 0x{id:02X} is cut off by the end of the file")))?;
    if let Some(what) = shape.what.filter(|what| !tape.extras.contains(what)) {
        tape.extras.push(what);
    }
    let recorded = match id {
        STANDARD | TURBO | PURE_DATA => Some((Family::Spectrum, data)),
        GENERALIZED => generalized(data).ok_or_else(|| TapeError::new(at, "a block of kind 0x19 is corrupt"))?,
        _ => None,
    };
    let end = start + data.len();
    match recorded {
        Some((family, _)) if family != tape.family && !tape.blocks.is_empty() => {
            return Err(TapeError::new(at, "the tape goes on with a block for another kind of machine"));
        }
        Some((Family::Spectrum, block)) => tap::push(tape, block, start)?,
        Some((Family::Zx81, recording)) => {
            check_room(tape, at)?;
            let named = p::split_name(recording);
            let (name, image) = named.ok_or_else(|| TapeError::new(at, "a ZX81 program has no name before it"))?;
            p::check(image, end - image.len())?;
            tape.family = Family::Zx81;
            tape.names.push(name);
            tape.blocks.push(image.to_vec());
        }
        None => {}
    }
    Ok(end)
}

/// The bytes in a generalized block, if it has one symbol for 0 and one for 1. The outer `None` is a corrupt block.
fn generalized(block: &[u8]) -> Option<Option<(Family, &[u8])>> {
    // After the pause, each of the two parts gives its count of symbols, most pulses in one, and kinds of symbol.
    let part = |at| Some((number(block, at, 4)?, number(block, at + 4, 1)?, number(block, at + 5, 1)?));
    let ((pilots, pilot_pulses, pilot_kinds), (bits, pulses, kinds)) = (part(2)?, part(8)?);
    if bits == 0 || kinds != 2 {
        return Some(None);
    }
    let table = |pulses: usize, kinds: usize| (1 + 2 * pulses) * if kinds == 0 { 256 } else { kinds };
    let pilot = if pilots == 0 { 0 } else { table(pilot_pulses, pilot_kinds).checked_add(pilots.checked_mul(3)?)? };
    let data = block.get(pilot..)?.get(14 + table(pulses, kinds)..)?.get(..bits / 8)?;
    Some(Some((if pulses > 4 { Family::Zx81 } else { Family::Spectrum }, data)))
}

pub(super) fn write(tape: &Tape, name: &str) -> Vec<u8> {
    let mut file = [SIGNATURE, &VERSION].concat();
    for (index, block) in tape.blocks.iter().enumerate() {
        file.extend(match (tape.family, u16::try_from(block.len())) {
            (Family::Zx81, _) => zx81_block(tape.names.get(index).map_or(name, String::as_str), block),
            (Family::Spectrum, Ok(length)) => {
                [&[STANDARD][..], &PAUSE_MS.to_le_bytes(), &length.to_le_bytes(), block].concat()
            }
            (Family::Spectrum, Err(_)) => long_block(block),
        });
    }
    file
}

/// Only a turbo block has room for this length. It gets the ROM's timings.
fn long_block(block: &[u8]) -> Vec<u8> {
    let timings = [2168u16, 667, 735, 855, 1710, 3223].map(u16::to_le_bytes).concat();
    [&[TURBO][..], &timings, &[8], &PAUSE_MS.to_le_bytes(), &block.len().to_le_bytes()[..3], block].concat()
}

fn zx81_block(name: &str, image: &[u8]) -> Vec<u8> {
    let mut recording = listing::known_characters(Model::Zx81, name);
    recording.retain(|&code| code < INVERSE);
    recording.truncate(p::LONGEST_NAME);
    let last = recording.pop().unwrap_or(0);
    recording.push(last | INVERSE);
    recording.extend(image);

    let mut block = [&PAUSE_MS.to_le_bytes()[..], &[0; 6], &(recording.len() as u32 * 8).to_le_bytes()].concat();
    block.extend([ZX81_MOST_PULSES, 2]);
    let (high, low, silence) = ZX81_PULSES;
    for waves in ZX81_WAVES {
        let mut pulses = [high, low].repeat(waves);
        pulses[2 * waves - 1] = silence;
        pulses.resize(ZX81_MOST_PULSES.into(), 0);
        // 3: each symbol starts with the level high.
        block.push(3);
        block.extend(pulses.iter().flat_map(|pulse| pulse.to_le_bytes()));
    }
    block.extend(recording);
    [&[GENERALIZED][..], &(block.len() as u32).to_le_bytes(), &block].concat()
}

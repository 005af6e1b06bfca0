//! The kinds of block, how long each is, and the bytes of those that hold any.

use sinclair_machine::Family;

use crate::media::{TapeError, number};

pub const STANDARD: u8 = 0x10;
pub const TURBO: u8 = 0x11;
pub const TONE: u8 = 0x12;
pub const PULSES: u8 = 0x13;
pub const PURE_DATA: u8 = 0x14;
pub const DIRECT: u8 = 0x15;
pub const CSW: u8 = 0x18;
pub const GENERALIZED: u8 = 0x19;
pub const PAUSE: u8 = 0x20;
pub const JUMP: u8 = 0x23;
pub const LOOP_START: u8 = 0x24;
pub const LOOP_END: u8 = 0x25;
pub const CALL: u8 = 0x26;
pub const RETURN: u8 = 0x27;
pub const SELECT: u8 = 0x28;

const MOST_BLOCKS: usize = 200_000;

pub struct Block<'a> {
    /// This is the offset of its ID in the file.
    pub at: usize,
    pub id: u8,
    /// This is all that follows the ID.
    pub body: &'a [u8],
    /// This is the part of the body that its count measures.
    pub data: &'a [u8],
}

/// Says how a kind of block gives its length: the bytes before its count, those of the count, and those of each thing
/// counted.
fn shape(id: u8) -> (usize, usize, usize) {
    match id {
        STANDARD => (2, 2, 1),
        TURBO => (15, 3, 1),
        TONE => (4, 0, 0),
        PULSES => (0, 1, 2),
        PURE_DATA => (7, 3, 1),
        DIRECT => (5, 3, 1),
        PAUSE | JUMP | LOOP_START => (2, 0, 0),
        0x21 | 0x30 => (0, 1, 1),
        0x22 | LOOP_END | RETURN => (0, 0, 0),
        CALL => (0, 2, 2),
        SELECT | 0x32 => (0, 2, 1),
        0x31 => (1, 1, 1),
        0x33 => (0, 1, 3),
        0x34 => (8, 0, 0),
        0x35 => (16, 4, 1),
        0x40 => (1, 3, 1),
        // This is the signature of a second file, joined on.
        b'Z' => (9, 0, 0),
        // Every kind since version 1.10 starts with its length, so that it can be skipped.
        _ => (0, 4, 1),
    }
}

/// Gives the blocks from `at` on, and the fault that ends them if there is one.
pub fn split(bytes: &[u8], mut at: usize) -> (Vec<Block<'_>>, Option<TapeError>) {
    let mut blocks = Vec::new();
    while let Some((&id, rest)) = bytes.get(at..).and_then(<[u8]>::split_first) {
        let (before, count, each) = shape(id);
        let Some(data) = number(rest, before, count).and_then(|many| rest[before + count..].get(..many * each)) else {
            let cause = format!("a block of kind 0x{id:02X} is cut off by the end of the file");
            return (blocks, Some(TapeError::new(at, cause)));
        };
        if blocks.len() == MOST_BLOCKS {
            let cause = format!("the file has more than {MOST_BLOCKS} blocks, which is the limit");
            return (blocks, Some(TapeError::new(at, cause)));
        }
        let block = Block { at, id, body: &rest[..before + count + data.len()], data };
        at = block.end();
        blocks.push(block);
    }
    (blocks, None)
}

impl<'a> Block<'a> {
    pub fn end(&self) -> usize {
        self.at + 1 + self.body.len()
    }

    pub fn fault(&self, cause: impl Into<String>) -> TapeError {
        TapeError::new(self.at, cause)
    }

    pub fn corrupt(&self) -> TapeError {
        self.fault(format!("a block of kind 0x{:02X} is corrupt", self.id))
    }

    /// Gives what a tape loses by keeping only this block's bytes, if anything.
    pub fn extra(&self) -> Option<&'static str> {
        match self.id {
            STANDARD | GENERALIZED | PAUSE | 0x22 | LOOP_END | RETURN | 0x2A | b'Z' => None,
            TURBO | PURE_DATA => Some("turbo timings"),
            TONE | PULSES | DIRECT..=CSW | 0x2B | 0x4B => Some("tones and sampled sound"),
            JUMP | LOOP_START | CALL | SELECT => Some("loops and jumps"),
            0x21 | 0x30..=0x35 => Some("descriptions"),
            0x40 => Some("snapshots"),
            _ => Some("blocks of unknown kinds"),
        }
    }

    /// Gives its bytes and the family that saved them, if it holds bytes.
    pub fn bytes(&self) -> Result<Option<(Family, &'a [u8])>, TapeError> {
        match (self.id, draft_generalized(self.data)) {
            (STANDARD | TURBO | PURE_DATA, _) => Ok(Some((Family::Spectrum, self.data))),
            (GENERALIZED, Some(recording)) => Ok(Some((Family::Zx81, recording))),
            (GENERALIZED, None) => {
                let [_, data] = generalized(self.data).ok_or_else(|| self.corrupt())?;
                let family = if data.pulses > 4 { Family::Zx81 } else { Family::Spectrum };
                Ok((data.count > 0 && data.kinds == 2).then(|| (family, &data.stream[..data.count / 8])))
            }
            _ => Ok(None),
        }
    }
}

/// The leader or the data of a generalized block.
pub struct Part<'a> {
    /// Its stream has this many entries.
    pub count: usize,
    /// A symbol may have this many pulses.
    pub pulses: usize,
    /// The table defines this many symbols.
    pub kinds: usize,
    pub table: &'a [u8],
    pub stream: &'a [u8],
}

impl Part<'_> {
    /// Gives the bits that name a symbol in a stream of data.
    pub fn symbol_bits(&self) -> usize {
        self.kinds.next_power_of_two().ilog2() as usize
    }
}

/// After the pause, each part gives its counts. Then each that has any entries gives its table and its stream.
pub fn generalized(data: &[u8]) -> Option<[Part<'_>; 2]> {
    let mut rest = data.get(14..)?;
    let mut part = |at: usize, is_leader: bool| {
        let (count, pulses) = (number(data, at, 4)?, number(data, at + 4, 1)?);
        let kinds = Some(number(data, at + 5, 1)?).filter(|&kinds| kinds != 0).unwrap_or(256);
        let mut part = Part { count, pulses, kinds, table: &[], stream: &[] };
        if count > 0 {
            let bits = count.checked_mul(if is_leader { 24 } else { part.symbol_bits() })?;
            part.table = rest.split_off(..kinds * (1 + 2 * pulses))?;
            part.stream = rest.split_off(..bits.div_ceil(8))?;
        }
        Some(part)
    };
    Some([part(2, true)?, part(8, false)?])
}

/// Early versions of the EightyOne emulator followed a draft of the generalized block: a flag, five zeros for no
/// leader, the size of a table of two symbols, the table, three bytes for the last bits and the pause, and the data.
fn draft_generalized(data: &[u8]) -> Option<&[u8]> {
    let [0 | 1, 0, 0, 0, 0, 0, pulses @ 1..=255, 2, rest @ ..] = data else { return None };
    rest.get(4 * usize::from(*pulses) + 3..)
}

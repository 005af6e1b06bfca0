//! The signal of the blocks that hold no bytes.

use std::borrow::Cow;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::block::{Block, CSW, DIRECT, GENERALIZED, PAUSE, PULSES, Part, TONE, generalized};
use crate::media::cassette::timing::CLOCK;
use crate::media::{TapeError, number, word};

const MOST_INFLATED: usize = 32 << 20;

/// What the level does as a pulse starts.
#[derive(Clone, Copy)]
pub enum Edge {
    Flip,
    Keep,
    Low,
    High,
    Rest,
}

impl Edge {
    pub fn after(self, level: f64) -> f64 {
        match self {
            Self::Flip if level > 0.0 => -1.0,
            Self::Flip | Self::High => 1.0,
            Self::Keep => level,
            Self::Low => -1.0,
            Self::Rest => 0.0,
        }
    }
}

/// Takes each pulse, with its length in T-states.
type Listener<'a> = dyn FnMut(Edge, f64) -> Result<(), TapeError> + 'a;

/// A pause is heard only if it `follows_pulses`.
pub fn play(block: &Block, follows_pulses: bool, hear: &mut Listener) -> Result<(), TapeError> {
    let field = |bytes, at| word(bytes, at).unwrap_or(0);
    let pause = match block.id {
        TONE => return (0..field(block.body, 2)).try_for_each(|_| hear(Edge::Flip, field(block.body, 0) as f64)),
        PULSES => return words(block.data).try_for_each(|length| hear(Edge::Flip, length)),
        PAUSE if follows_pulses => field(block.body, 0),
        DIRECT => direct(block, hear).map(|()| field(block.body, 2))?,
        CSW => csw(block, hear).map(|()| field(block.data, 0))?,
        GENERALIZED => symbols(block, hear).map(|()| field(block.data, 0))?,
        _ => 0,
    };
    if pause > 0 {
        // An edge ends the last pulse. More than a second of silence would tell the decoder no more.
        hear(Edge::Flip, CLOCK / 4000.0)?;
        hear(Edge::Rest, CLOCK * pause.min(1000) as f64 / 1000.0)?;
    }
    Ok(())
}

fn words(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into())
}

fn bit(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] & 0x80 >> (index % 8) != 0
}

/// Each bit is a sample of the level.
fn direct(block: &Block, hear: &mut Listener) -> Result<(), TapeError> {
    let (each, unused_bits) = (word(block.body, 0).unwrap_or(0), 8 - usize::from(block.body[4].clamp(1, 8)));
    let (mut start, count) = (0, (8 * block.data.len()).saturating_sub(unused_bits));
    for end in (1..=count).filter(|&end| end == count || bit(block.data, end) != bit(block.data, end - 1)) {
        hear(if bit(block.data, start) { Edge::High } else { Edge::Low }, (end - start) as f64 * each as f64)?;
        start = end;
    }
    Ok(())
}

/// Each byte is a pulse's length in samples, or 0 before a length of four bytes. They may be deflated.
fn csw(block: &Block, hear: &mut Listener) -> Result<(), TapeError> {
    let rate = number(block.data, 2, 3).filter(|&rate| rate > 0).ok_or_else(|| block.corrupt())?;
    let lengths = match (block.data.get(5), block.data.get(10..)) {
        (Some(1), Some(plain)) => Some(Cow::Borrowed(plain)),
        (Some(2), Some(deflated)) => decompress_to_vec_zlib_with_limit(deflated, MOST_INFLATED).ok().map(Cow::Owned),
        _ => None,
    };
    let mut rest = lengths.as_deref().ok_or_else(|| block.corrupt())?;
    while let Some(&short) = rest.split_off_first() {
        let length = if short > 0 { Some(short.into()) } else { rest.split_off(..4).and_then(|it| number(it, 0, 4)) };
        hear(Edge::Flip, length.ok_or_else(|| block.corrupt())? as f64 * CLOCK / rate as f64)?;
    }
    Ok(())
}

/// The leader is runs of symbols, and the data is symbols packed into bits.
fn symbols(block: &Block, hear: &mut Listener) -> Result<(), TapeError> {
    let [leader, data] = generalized(block.data).ok_or_else(|| block.corrupt())?;
    let mut play = |part: &Part, symbol: usize| {
        let definition = part.table.chunks(1 + 2 * part.pulses).nth(symbol).ok_or_else(|| block.corrupt())?;
        let mut lengths = words(&definition[1..]).take_while(|&length| length > 0.0);
        let edge = [Edge::Flip, Edge::Keep, Edge::Low, Edge::High][usize::from(definition[0] & 3)];
        hear(edge, lengths.next().unwrap_or(0.0))?;
        lengths.try_for_each(|length| hear(Edge::Flip, length))
    };
    for &[symbol, low, high] in leader.stream.as_chunks().0 {
        (0..u16::from_le_bytes([low, high])).try_for_each(|_| play(&leader, symbol.into()))?;
    }
    let width = data.symbol_bits();
    let symbol = |first| (first..first + width).fold(0, |value, at| value << 1 | usize::from(bit(data.stream, at)));
    (0..data.count).try_for_each(|index| play(&data, symbol(index * width)))
}

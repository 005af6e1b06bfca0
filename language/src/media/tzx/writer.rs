//! Writes a tape with the ROMs' own timings.

use sinclair_machine::Family;

use super::block::{GENERALIZED, STANDARD, TURBO};
use super::{SIGNATURE, VERSION};
use crate::media::cassette::timing::*;
use crate::media::{Tape, p};

const PAUSE_MS: u16 = 1000;
const ZX81_MOST_PULSES: u8 = 18;
/// This flag of a symbol starts it with the level high.
const STARTS_HIGH: u8 = 3;

pub fn write(tape: &Tape, name: &str) -> Vec<u8> {
    let mut file = [SIGNATURE, &VERSION].concat();
    for (index, block) in tape.blocks.iter().enumerate() {
        file.extend(match (tape.family, u16::try_from(block.len())) {
            (Family::Zx81, _) => zx81_block(&p::recording(tape.name_of(index).unwrap_or(name), block)),
            (Family::Spectrum, Ok(length)) => {
                [&[STANDARD][..], &PAUSE_MS.to_le_bytes(), &length.to_le_bytes(), block].concat()
            }
            (Family::Spectrum, Err(_)) => long_block(block),
        });
    }
    file
}

/// Only a turbo block has room for this length.
fn long_block(block: &[u8]) -> Vec<u8> {
    let timings = [LEADER_PULSE, SYNC_PULSES[0], SYNC_PULSES[1], ZERO_PULSE, 2 * ZERO_PULSE, LEADER_PULSES[1]];
    let timings = timings.map(u16::to_le_bytes).concat();
    [&[TURBO][..], &timings, &[8], &PAUSE_MS.to_le_bytes(), &block.len().to_le_bytes()[..3], block].concat()
}

fn zx81_block(recording: &[u8]) -> Vec<u8> {
    let mut block = [&PAUSE_MS.to_le_bytes()[..], &[0; 6], &(recording.len() as u32 * 8).to_le_bytes()].concat();
    block.extend([ZX81_MOST_PULSES, 2]);
    for waves in ZX81_WAVES {
        let mut pulses = [ZX81_HIGH, ZX81_LOW].repeat(waves);
        pulses[2 * waves - 1] = ZX81_LAST_LOW;
        pulses.resize(ZX81_MOST_PULSES.into(), 0);
        block.push(STARTS_HIGH);
        block.extend(pulses.iter().flat_map(|pulse| pulse.to_le_bytes()));
    }
    block.extend(recording);
    [&[GENERALIZED][..], &(block.len() as u32).to_le_bytes(), &block].concat()
}

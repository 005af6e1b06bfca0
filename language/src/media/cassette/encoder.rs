//! Makes the sound that the ROMs' SAVE makes.

use std::iter::{once, repeat_n};

use sinclair_machine::Family;

use super::signal::Sampler;
use super::timing::*;
use crate::media::{Tape, p};

const SECOND: u32 = CLOCK as u32;
/// This is a little under full scale, which leaves room for a player's filter to overshoot.
const VOLUME: f64 = 28_000.0;
/// An edge after the last bit lets the ROM measure it.
const LAST_PULSE: u16 = 945;

/// A level of 1, 0 or -1, and its length in T-states.
type Pulse = (i8, u32);

fn bits(bytes: Vec<u8>) -> impl Iterator<Item = bool> {
    bytes.into_iter().flat_map(|byte| (0..8).rev().map(move |shift| byte >> shift & 1 == 1))
}

fn spectrum_pulses(block: Vec<u8>) -> impl Iterator<Item = Pulse> {
    let is_data = block.first().is_some_and(|&flag| flag >= 128);
    let leader = repeat_n(LEADER_PULSE, LEADER_PULSES[usize::from(is_data)].into());
    let data = bits(block).flat_map(|bit| [ZERO_PULSE << u8::from(bit); 2]);
    let lengths = leader.chain(SYNC_PULSES).chain(data).chain([LAST_PULSE]);
    [1, -1].into_iter().cycle().zip(lengths.map(u32::from)).chain([(0, SECOND)])
}

/// The gaps are at rest, since a sound card cannot hold a level. The ROM needs a silence to know where a name starts.
fn zx81_pulses(recording: Vec<u8>) -> impl Iterator<Item = Pulse> {
    let bit = |bit: bool| {
        let waves = repeat_n([(1, ZX81_HIGH.into()), (-1, ZX81_LOW.into())], ZX81_WAVES[usize::from(bit)]);
        waves.flatten().chain([(0, (ZX81_LAST_LOW - ZX81_LOW).into())])
    };
    once((0, 3 * SECOND)).chain(bits(recording).flat_map(bit)).chain([(0, SECOND)])
}

impl Tape {
    fn pulses(&self, name: &str) -> impl Iterator<Item = Pulse> {
        let block = move |(index, block): (usize, &Vec<u8>)| -> Box<dyn Iterator<Item = Pulse>> {
            match self.family() {
                Family::Spectrum => Box::new(spectrum_pulses(block.clone())),
                Family::Zx81 => Box::new(zx81_pulses(p::recording(self.name_of(index).unwrap_or(name), block))),
            }
        };
        once((0, SECOND / 2)).chain(self.blocks.iter().enumerate().flat_map(block))
    }

    /// Gives its sound, at `rate` samples a second, or nothing if that would last longer than a recording may.
    /// A ZX81 program that has no name is recorded as `name`.
    #[doc(hidden)]
    pub fn to_samples(&self, name: &str, rate: u32) -> Option<impl Iterator<Item = i16>> {
        let longest = super::LONGEST_RECORDING.as_secs() * u64::from(SECOND);
        self.pulses(name).try_fold(longest, |left, pulse| left.checked_sub(pulse.1.into()))?;
        let mut sampler = Sampler::default();
        Some(self.pulses(name).flat_map(move |(level, length)| {
            let (mut samples, length) = (Vec::new(), f64::from(length) * f64::from(rate) / CLOCK);
            sampler.hold(f64::from(level) * VOLUME, length, |sample| samples.push(sample as i16));
            samples
        }))
    }
}

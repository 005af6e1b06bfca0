//! Tapes as sound. The [`Decoder`] listens for both families at once, on each channel by itself, and keeps only the
//! bytes that it has heard. Where two channels carry the same block, the better reading is kept.

mod encoder;
mod signal;
mod spectrum;
#[cfg(test)]
mod tests;
pub(super) mod timing;
mod zx81;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use sinclair_machine::Family;

use super::{Minutes, Tape, TapeError, p};
use crate::layout::tape::Header;
use signal::{RATE, REACH, Sampler, Signal};

/// No more sound than this is read or written.
pub const LONGEST_RECORDING: Duration = Duration::from_secs(3 * 60 * 60);
/// The readers take the signal in batches of this many samples.
const BATCH: usize = 4096;

/// One stretch of signal, and what was made of it. Its times are in samples.
struct Burst {
    /// This is where to wind the tape to.
    place: f64,
    /// Its bits lie here.
    span: Range<f64>,
    /// This says whether it passed every check that its format allows.
    is_whole: bool,
    /// The signal first failed here, if it did.
    doubt: Option<f64>,
    contents: Contents,
}

enum Contents {
    Spectrum(Vec<u8>),
    Zx81 { name: String, image: Vec<u8> },
    Unreadable(&'static str),
}

struct Channel {
    sampler: Sampler,
    batch: Vec<f64>,
    signal: Signal,
    spectrum: spectrum::Reader,
    zx81: zx81::Reader,
    bursts: Vec<Burst>,
}

impl Channel {
    fn new() -> Self {
        Self {
            sampler: Sampler::default(),
            batch: Vec::new(),
            signal: Signal::new(),
            spectrum: spectrum::Reader::new(),
            zx81: zx81::Reader::new(),
            bursts: Vec::new(),
        }
    }

    #[inline]
    fn hold(&mut self, level: f64, seconds: f64) {
        self.sampler.hold(level, seconds * RATE, |sample| self.batch.push(sample));
        if self.batch.len() >= BATCH {
            self.read();
        }
    }

    fn read(&mut self) {
        self.signal.forget();
        self.signal.extend(self.batch.drain(..));
        self.spectrum.read(&self.signal, &mut self.bursts);
        self.zx81.read(&self.signal, &mut self.bursts);
    }

    fn finish(mut self) -> Vec<Burst> {
        self.batch.extend([0.0; 4 * REACH]);
        self.read();
        self.spectrum.finish(&mut self.bursts);
        self.zx81.finish(&mut self.bursts);
        self.bursts
    }
}

/// Turns the sound of a cassette into tapes, as it is played.
pub struct Decoder {
    channels: [Channel; 2],
    seconds: f64,
}

impl Default for Decoder {
    fn default() -> Self {
        Self { channels: [Channel::new(), Channel::new()], seconds: 0.0 }
    }
}

impl Decoder {
    /// Plays interleaved samples from -1 to 1, at `rate` frames a second. Only the first two channels are heard.
    pub fn play(&mut self, samples: &[f32], channels: usize, rate: u32) {
        let (channels, seconds) = (channels.max(1), 1.0 / f64::from(rate.max(1)));
        self.seconds += seconds * (samples.len() / channels) as f64;
        for (index, channel) in self.channels.iter_mut().enumerate().take(channels) {
            for frame in samples.chunks_exact(channels) {
                channel.hold(if frame[index].is_nan() { 0.0 } else { frame[index].clamp(-8.0, 8.0).into() }, seconds);
            }
        }
    }

    /// Plays one level, for a second at most.
    pub(super) fn hold(&mut self, level: f64, seconds: f64) {
        self.channels[0].hold(level, seconds.min(1.0));
    }

    /// Says how much has been played.
    pub fn played(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    /// Gives what was heard: a tape for each family, in the order that they first came. Damage is among its warnings,
    /// and so is any `fault` that ended the sound early.
    pub fn finish(self, fault: Option<TapeError>) -> Result<Vec<Tape>, TapeError> {
        let end = self.played();
        let (mut tapes, mut faults) = self.into_tapes(0)?;
        faults.extend(fault);
        // No file holds both families, so whoever takes one tape must hear of the other.
        if let [one, other] = &mut tapes[..] {
            let mention = |tape: &Tape| {
                let family = if tape.family == Family::Zx81 { "ZX81" } else { "Spectrum" };
                TapeError::timed(tape.places[0], format!("blocks for the {family} start here, and make another tape"))
            };
            one.warnings.push(mention(other));
            other.warnings.push(mention(one));
        }
        let Some(first) = tapes.first_mut() else {
            let nothing = || TapeError::timed(end, "the recording ends, with no signal of a ZX81 or a Spectrum in it");
            return Err(faults.into_iter().next().unwrap_or_else(nothing));
        };
        first.warnings.extend(faults);
        first.warnings.sort_by_key(|warning| warning.time);
        Ok(tapes)
    }

    /// Gives the tapes, and the signals that gave no block. Warnings count blocks on from those `earlier`.
    pub(super) fn into_tapes(self, earlier: usize) -> Result<(Vec<Tape>, Vec<TapeError>), TapeError> {
        let (mut tapes, mut faults) = (Vec::<Tape>::new(), Vec::new());
        for burst in best_readings(self.channels.into_iter().flat_map(Channel::finish).collect()) {
            let family = match burst.contents {
                Contents::Spectrum(_) => Family::Spectrum,
                Contents::Zx81 { .. } => Family::Zx81,
                Contents::Unreadable(cause) => {
                    faults.push(TapeError::timed(time(burst.place), cause));
                    continue;
                }
            };
            let index = tapes.iter().position(|tape| tape.family == family).unwrap_or_else(|| {
                tapes.push(Tape::new(family, Vec::new()));
                tapes.len() - 1
            });
            add(&mut tapes[index], burst, earlier)?;
        }
        Ok((tapes, faults))
    }
}

fn time(samples: f64) -> Duration {
    Duration::from_secs_f64((samples - REACH as f64).max(0.0) / RATE)
}

/// Of bursts that overlap, the whole one is kept, or else the one that went furthest without doubt.
fn best_readings(mut bursts: Vec<Burst>) -> impl Iterator<Item = Burst> {
    bursts.sort_by_key(|burst| {
        let clear = burst.doubt.filter(|_| !burst.is_whole).unwrap_or(burst.span.end) - burst.span.start;
        (!burst.is_whole, matches!(burst.contents, Contents::Unreadable(_)), -clear as i64)
    });
    let mut kept = BTreeMap::<u64, Burst>::new();
    for burst in bursts {
        let before = kept.range(..=burst.span.end as u64 + REACH as u64 / 8).next_back();
        if before.is_none_or(|(_, other)| other.span.end + ((REACH / 8) as f64) < burst.span.start) {
            kept.insert(burst.span.start as u64, burst);
        }
    }
    kept.into_values()
}

fn add(tape: &mut Tape, burst: Burst, earlier: usize) -> Result<(), TapeError> {
    let (place, number) = (time(burst.place), earlier + tape.blocks.len() + 1);
    let damage = match burst.contents {
        Contents::Spectrum(block) => {
            let wanted = tape.blocks.last().and_then(|last| Header::in_block(last)).map(Header::block_length);
            let is_short = wanted.is_some_and(|wanted| block.len() < wanted);
            let doubt = burst.doubt.or(is_short.then_some(burst.span.end));
            tape.push(block, None).map_err(|cause| TapeError::timed(place, cause))?;
            (doubt, if is_short { "is cut short" } else { "has a bad checksum" })
        }
        Contents::Zx81 { name, mut image } => {
            let is_short = p::fill_out(&mut image);
            tape.push(image, Some(name)).map_err(|cause| TapeError::timed(place, cause))?;
            (burst.doubt, if is_short { "is cut short" } else { "may have wrong bytes" })
        }
        Contents::Unreadable(_) => return Ok(()),
    };
    tape.places.push(place);
    tape.warnings.extend((!burst.is_whole).then(|| match damage {
        (Some(doubt), harm) => {
            let cause = format!("the signal fails, and block {number}, which starts at {}, {harm}", Minutes(place));
            TapeError::timed(time(doubt), cause)
        }
        (None, harm) => TapeError::timed(place, format!("block {number} {harm}")),
    }));
    Ok(())
}

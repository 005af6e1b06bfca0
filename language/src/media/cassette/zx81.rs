//! Reads the ZX81's signal: for each bit a burst of waves, four for a 0 and nine for a 1, and then a gap.
//!
//! Only the loudness at the waves' pitch is used. Each bit is measured against its own first four waves and the gap
//! before them, so volume and polarity don't matter. There is neither a leader nor a checksum, so the program is found
//! among the bits, and checked, by its system variables.

use super::signal::{RATE, REACH, Signal, best};
use super::{Burst, Contents};
use crate::media::{p, zx80};

const MS: f64 = RATE / 1000.0;
const PULSE: usize = 5;
/// Below this, loudness is only rounding.
const SILENCE: f64 = 1e-4;
/// So many clear bits in a row are no accident of noise.
const SURE_BITS: usize = 16;
/// After such bits fainter ones are believed for a while, and later ones belong to the same program for longer.
const TRUST: f64 = 100.0 * MS;
const LONGEST_DROPOUT: f64 = 400.0 * MS;
const MOST_BITS: usize = 8 << 17;
/// Fewer bits than this are not reported if they make no program.
const LEAST_BITS: usize = 1000;

pub(super) struct Reader {
    loudness: Signal,
    /// This is the earliest that the next bit can start.
    now: f64,
    /// This says how many of the last bits were clear and followed each other closely.
    streak: usize,
    bits: Vec<Bit>,
    /// This says how many of the bits come before the end of the last long streak.
    sure: usize,
}

#[derive(Clone, Copy)]
struct Bit {
    value: bool,
    start: f64,
    is_clear: bool,
}

impl Reader {
    pub fn new() -> Self {
        Self { loudness: Signal::new(), now: REACH as f64, streak: 0, bits: Vec::new(), sure: 0 }
    }

    pub fn read(&mut self, signal: &Signal, bursts: &mut Vec<Burst>) {
        // One pulse against its two neighbours passes the waves, and stops the thump with which each burst starts.
        let pitch = |sums: &[f64]| (sums[0] - 3.0 * (sums[PULSE] - sums[2 * PULSE]) - sums[3 * PULSE]).abs();
        self.loudness.forget();
        self.loudness.extend(signal.sums_from(self.loudness.end() - 3 * PULSE).windows(3 * PULSE + 1).map(pitch));
        while self.now + (REACH as f64) < self.loudness.end() as f64 {
            let quiet = self.sure.checked_sub(1).map(|last| self.now - self.bits[last].start);
            if quiet.is_some_and(|quiet| quiet > LONGEST_DROPOUT) || self.bits.len() >= MOST_BITS {
                self.finish(bursts);
            }
            self.read_bit(quiet.is_some_and(|quiet| quiet < TRUST));
        }
    }

    fn read_bit(&mut self, trusts: bool) {
        let last = self.now + 1.75 * MS;
        let candidates = (1..=14).map(|eighths| self.now + f64::from(eighths) * MS / 8.0);
        let start = best(self.now, candidates, |time| self.loudness.rise(time, 0.85 * MS));
        let mean = |from: f64, to: f64| self.loudness.mean(start + from * MS, start + to * MS);
        let (gap, burst) = (mean(-0.85, -0.2) + SILENCE, mean(0.1, 1.1));
        let is_loud = burst > 2.0 * gap && mean(1.0, 4.5) < 2.0 * burst;
        if start == last || !(is_loud || trusts && burst > 1.25 * gap) {
            // A rise at the very end may go on, so the next search takes it in.
            self.now = last - MS / 8.0;
            if start != last {
                self.streak = 0;
                self.bits.truncate(if self.sure == 0 { 0 } else { self.bits.len() });
            }
            return;
        }
        // A 1 is still sounding while a 0 rests, and rests while the bit after a 0 sounds.
        let half = (gap + burst) / 2.0;
        let evidence = (mean(1.5, 2.05) - half + (half - mean(2.95, 3.35)) / 4.0) / (burst - gap);
        let (value, follows) = (evidence > 0.0, self.streak > 0 || self.bits.last().is_none_or(|bit| !bit.is_clear));
        let is_clear = evidence.abs() > 0.15 && follows;
        self.streak = if is_loud && is_clear { self.streak + 1 } else { usize::from(trusts) };
        self.bits.push(Bit { value, start, is_clear });
        if self.streak >= SURE_BITS {
            self.sure = self.bits.len();
        }
        self.now = start + if value { 3.1 } else { 1.65 } * MS;
    }

    pub fn finish(&mut self, bursts: &mut Vec<Burst>) {
        let (bits, sure) = (std::mem::take(&mut self.bits), std::mem::take(&mut self.sure));
        bursts.extend(find_program(&bits, sure));
        self.streak = 0;
    }
}

fn bytes(bits: &[Bit]) -> impl Iterator<Item = u8> {
    bits.chunks_exact(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | u8::from(bit.value)))
}

/// Finds where the system variables start. The name before them may have lost or gained bits.
fn find_image(bits: &[Bit]) -> Option<usize> {
    let looks_right = |&at: &usize| p::starts_as_saved(&bytes(&bits[at..]).take(32).collect::<Vec<_>>());
    let after_name = |skipped: usize| {
        let recording: Vec<u8> = bytes(bits.get(skipped..)?).collect();
        let image = p::split_name(&recording).map(|named| named.1).filter(|image| p::is_sound(image))?;
        Some(skipped + 8 * (recording.len() - image.len()))
    };
    (0..bits.len().min(8 * (p::LONGEST_NAME + 2))).find(looks_right).or_else(|| (0..8).find_map(after_name))
}

fn find_program(bits: &[Bit], sure: usize) -> Option<Burst> {
    let span = bits.first()?.start..bits[sure.checked_sub(1)?].start;
    let burst = |contents, is_whole, doubt| Burst { place: span.start, span: span.clone(), is_whole, doubt, contents };
    let Some(at) = find_image(bits) else {
        let is_zx80 = (0..8).any(|skipped| zx80::is_image(&bytes(&bits[skipped..]).collect::<Vec<_>>()));
        let is_signal = sure >= LEAST_BITS && bits[..sure].iter().filter(|bit| !bit.is_clear).count() < sure / 10;
        let cause = if is_zx80 { zx80::NOT_RUN } else { "a ZX81 program has lost its start, and cannot be read" };
        return (is_zx80 || is_signal).then(|| burst(Contents::Unreadable(cause), false, None));
    };
    let mut image: Vec<u8> = bytes(&bits[at..]).collect();
    let length = p::length(&image)?;
    image.truncate(length.max(sure.saturating_sub(at) / 8));
    let unclear = bits[at..][..8 * image.len().min(length)].iter().find(|bit| !bit.is_clear).map(|bit| bit.start);
    let is_cut = p::check(&image, 0).is_err();
    let is_whole = !is_cut && unclear.is_none() && p::has_end_marker(&image);
    let name = p::name(&bytes(&bits[at % 8..at]).collect::<Vec<_>>());
    Some(burst(Contents::Zx81 { name, image }, is_whole, unclear.or(is_cut.then_some(span.end))))
}

//! Reads the Spectrum's and the TS2068's signal: a leader, two short sync pulses, and then one wave for each bit, twice
//! as long for a 1 as for a 0.
//!
//! Two units after a bit starts, a 0 rises into the next bit and a 1 falls into its second half. That one sign decides
//! the bit, so there is no threshold for volume, fading or hum to upset. The leader gives the speed, and the sync pulses
//! the polarity.

use super::signal::{RATE, REACH, Signal, best};
use super::timing::{CLOCK, LEADER_PULSE, SYNC_PULSES, ZERO_PULSE};
use super::{Burst, Contents};
use crate::layout::tape::{DATA_FLAG, Header};

/// A wave of the leader lasts this long at the right speed.
const LEADER_WAVE: f64 = 2.0 * LEADER_PULSE as f64 / CLOCK * RATE;
const SPEEDS: std::ops::Range<f64> = 0.8..1.22;
/// This many even pulses make a leader. Fewer will do if a click has only just broken one.
const LEAST_PULSES: usize = 128;
const LEAST_PULSES_AFTER_CLICK: usize = 8;
/// A leader this long is reported even if nothing follows it.
const SURE_PULSES: usize = 1000;
/// Below this, a change of level is only rounding.
const SILENCE: f64 = 1e-4;
/// A byte with less than this share of the usual strength may be no signal at all. So many in a row end the block.
const FAINT: f64 = 0.25;
const MOST_FAINT_BYTES: usize = 64;
/// A byte with less than this share is where to look for the cause of a bad checksum.
const DOUBTFUL: f64 = 0.55;
const LONGEST_BLOCK: usize = 1 << 17;

pub(super) struct Reader {
    /// This is the next sample to look at.
    now: usize,
    /// The signal as it was last, with all but the leader's pitch filtered out.
    swing: f64,
    /// This is when that last crossed zero, and the time before.
    crossings: [f64; 2],
    leader: Leader,
    block: Option<Block>,
    /// The last block was a header, which gave this length for the next.
    announced: Option<usize>,
}

/// A run of even waves.
#[derive(Clone, Copy, Default)]
struct Leader {
    start: f64,
    wave: f64,
    pulses: usize,
}

impl Reader {
    pub fn new() -> Self {
        Self { now: REACH, swing: 0.0, crossings: [0.0; 2], leader: Leader::default(), block: None, announced: None }
    }

    pub fn read(&mut self, signal: &Signal, bursts: &mut Vec<Burst>) {
        const WIDTH: usize = LEADER_WAVE as usize / 2;
        let end = signal.end().saturating_sub(REACH).max(self.now);
        for (now, sums) in (self.now..end).zip(signal.sums_from(self.now - WIDTH).windows(2 * WIDTH + 1)) {
            let swing = sums[0] - 2.0 * sums[WIDTH] + sums[2 * WIDTH];
            if swing.abs() > SILENCE {
                if swing * self.swing < 0.0 {
                    self.cross(now as f64 - swing / (swing - self.swing), signal, bursts);
                }
                self.swing = swing;
            }
        }
        self.now = end;
        self.read_block(end as f64, signal, bursts);
    }

    pub fn finish(&mut self, bursts: &mut Vec<Burst>) {
        let Some(burst) = self.block.take().and_then(|block| block.finish(self.announced)) else { return };
        self.announced = match &burst.contents {
            Contents::Spectrum(block) if burst.is_whole => Header::in_block(block).map(Header::block_length),
            _ => None,
        };
        bursts.push(burst);
    }

    fn cross(&mut self, now: f64, signal: &Signal, bursts: &mut Vec<Burst>) {
        let wave = now - self.crossings[1];
        if (wave - self.leader.wave).abs() < 0.15 * self.leader.wave {
            self.leader.pulses += 1;
            self.leader.wave += (wave - self.leader.wave) / self.leader.pulses.min(32) as f64;
        } else {
            if self.leader.pulses >= LEAST_PULSES_AFTER_CLICK && SPEEDS.contains(&(LEADER_WAVE / self.leader.wave)) {
                self.read_block(now, signal, bursts);
                self.end_leader(signal, bursts);
            }
            self.leader = Leader { start: now, wave, pulses: 0 };
        }
        self.crossings = [now, self.crossings[0]];
    }

    fn end_leader(&mut self, signal: &Signal, bursts: &mut Vec<Burst>) {
        let mut leader = self.leader;
        match &mut self.block {
            // Some runs of bits are as even as a leader, but at another pitch.
            Some(block) if (leader.wave / block.leader.wave - 1.0).abs() > 0.08 => return,
            Some(block) if leader.start < block.start + 12.0 * leader.wave => {
                leader = Leader { start: block.leader.start, pulses: block.leader.pulses + leader.pulses, ..leader };
            }
            _ if leader.pulses < LEAST_PULSES => return,
            Some(block) => {
                block.bytes.retain(|byte| byte.middle < leader.start);
                self.finish(bursts);
            }
            None => {}
        }
        self.block = Some(Block::after(leader, self.crossings[0], signal));
    }

    fn read_block(&mut self, until: f64, signal: &Signal, bursts: &mut Vec<Burst>) {
        while let Some(block) = self.block.as_mut().filter(|block| block.now + 32.0 * block.unit < until) {
            block.read_byte(signal);
            // What a click in a leader starts is no block, and gives way when that leader ends.
            let in_leader = self.leader.start < block.start + 12.0 * block.leader.wave;
            if block.faint_bytes > MOST_FAINT_BYTES && !(in_leader && self.crossings[0] > block.now)
                || block.bytes.len() >= LONGEST_BLOCK
            {
                self.finish(bursts);
            }
        }
    }
}

struct Byte {
    value: u8,
    middle: f64,
    /// This is its edges' size, as a share of the usual one.
    strength: f64,
}

struct Block {
    leader: Leader,
    start: f64,
    /// This is where the next bit starts.
    now: f64,
    /// This is the length of a 0's pulse, which follows the tape's speed.
    unit: f64,
    /// This is 1 if bits start with a rise, and -1 if with a fall.
    polarity: f64,
    usual_edge: f64,
    faint_bytes: usize,
    bytes: Vec<Byte>,
}

impl Block {
    /// Gives the block whose sync pulses best fit the signal near the end of a leader.
    fn after(leader: Leader, end: f64, signal: &Signal) -> Self {
        let pulse = leader.wave / 2.0;
        let [first, second, unit] = [SYNC_PULSES[0], SYNC_PULSES[1], ZERO_PULSE]
            .map(|length| pulse * f64::from(length) / f64::from(LEADER_PULSE));
        let edges =
            [-4.0 * pulse, -3.0 * pulse, -2.0 * pulse, -pulse, 0.0, first, first + second, first + second + unit];
        let level = |sync: f64| signal.mean(sync - 4.0 * pulse, sync);
        let fit = |sync: f64| {
            let pulses = edges.array_windows().zip([1.0, -1.0].iter().cycle());
            pulses
                .map(|([from, to], sign)| sign * (to - from) * (signal.mean(sync + from, sync + to) - level(sync)))
                .sum()
        };
        let candidates = (-6 * pulse as i32..6 * pulse as i32).map(|step| end + f64::from(step) / 2.0);
        let sync = best(end, candidates, |sync| f64::abs(fit(sync)));
        let start = sync + first + second;
        Self {
            leader,
            start,
            now: start,
            unit,
            polarity: f64::signum(fit(sync)),
            usual_edge: (1..=4).map(|back| signal.rise(sync - f64::from(back) * pulse, unit).abs() / 4.0).sum(),
            faint_bytes: 0,
            bytes: Vec::new(),
        }
    }

    fn read_byte(&mut self, signal: &Signal) {
        let (start, unit) = (self.now, self.unit);
        let (mut value, mut size) = (0, 0.0);
        for _ in 0..8 {
            let rise = |time| self.polarity * signal.rise(time, self.unit);
            let is_one = rise(self.now + 2.0 * self.unit) < 0.0;
            let pulse = if is_one { 2.0 * self.unit } else { self.unit };
            let (middle, end) = (self.now + pulse, self.now + 2.0 * pulse);
            // The edge that did not decide the bit averages nothing in noise.
            size += if is_one { rise(end) } else { -rise(middle) } / 8.0;
            let shifts = (-4..=4).map(|eighths| f64::from(eighths) * self.unit / 8.0);
            let late = best(0.0, shifts, |shift| rise(end + shift) - rise(middle + shift));
            self.now = end + late / 2.0;
            self.unit += late / 256.0;
            value = value << 1 | u8::from(is_one);
        }
        let strength = size / (self.usual_edge + SILENCE);
        if strength < FAINT {
            (self.faint_bytes, self.unit) = (self.faint_bytes + 1, unit);
        } else {
            self.faint_bytes = self.faint_bytes.saturating_sub(4);
            self.usual_edge += (size - self.usual_edge) / 16.0;
        }
        let first_unit = self.leader.wave / 2.0 * f64::from(ZERO_PULSE) / f64::from(LEADER_PULSE);
        self.unit = self.unit.clamp(0.85 * first_unit, 1.15 * first_unit);
        self.bytes.push(Byte { value, middle: (start + self.now) / 2.0, strength });
    }

    fn finish(mut self, announced: Option<usize>) -> Option<Burst> {
        // The block ends where the bytes after it are, taken together, the most clearly faint.
        let (mut lack, mut most, mut length) = (0.0, 0.0, self.bytes.len());
        for (index, byte) in self.bytes.iter().enumerate().rev().take(8 * MOST_FAINT_BYTES) {
            lack += FAINT - byte.strength.min(2.0 * FAINT);
            if lack > most {
                (most, length) = (lack, index);
            }
        }
        let sum = |bytes: &[Byte]| bytes.iter().fold(0, |sum, byte| sum ^ byte.value);
        let is_heard = |bytes: &[Byte]| bytes.iter().all(|byte| byte.strength > FAINT / 8.0) && sum(bytes) == 0;
        let announced = announced.filter(|_| self.bytes.first().is_some_and(|flag| flag.value == DATA_FLAG));
        match (announced, &self.bytes[..length]) {
            // It may end in a dropout.
            (Some(wanted), _) if wanted >= length && self.bytes.get(..wanted).is_some_and(is_heard) => length = wanted,
            // The last edge and its ringing can pass for one more byte.
            (_, [rest @ .., last]) if last.strength < DOUBTFUL && sum(rest) == 0 => length -= 1,
            _ => {}
        }
        self.bytes.truncate(length);
        let is_whole = length >= announced.unwrap_or(2) && sum(&self.bytes) == 0;
        if self.leader.pulses < SURE_PULSES && !(is_whole && self.bytes.len() > 2) && self.bytes.len() < 16 {
            return None;
        }
        Some(Burst {
            place: self.leader.start,
            span: self.start..self.bytes.last().map_or(self.start, |byte| byte.middle),
            is_whole,
            doubt: self.bytes.iter().find(|byte| byte.strength < DOUBTFUL).map(|byte| byte.middle),
            contents: match self.bytes.len() {
                0 | 1 => Contents::Unreadable("a leader is followed by nothing that the Spectrum's ROM could load"),
                _ => Contents::Spectrum(self.bytes.iter().map(|byte| byte.value).collect()),
            },
        })
    }
}

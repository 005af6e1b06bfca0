//! What a run sounded like, as notes and lengths.

use sinclair_machine::{Device, Model, SoundEvent};

use super::log::{Log, ROUGHLY};

const MOST_LINES: usize = 500;
const MIDDLE_C: f64 = 261.625_565;
const NOTES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
/// The speaker's pitch is the median of this many half cycles, so that an interrupt or a rest does not change it.
const EDGES: usize = 8;
/// Anything slower is heard as clicks, and its pace is that of BASIC.
const LOWEST_HZ: f64 = 100.0;
/// Writes to the chip that follow each other within this many seconds make one change.
const CHORD_TIME: f64 = 0.02;
const MIXER: usize = 7;
const ENVELOPE_SHAPE: u8 = 13;

/// A device that writes down each sound.
#[derive(Clone)]
pub struct SoundLog {
    hz: f64,
    chip_hz: f64,
    log: Log,
    /// The last line and how often it has come in a row.
    repeated: Option<(String, u64)>,
    is_high: bool,
    /// The speaker has moved at these times, since its pitch was last judged.
    edges: Vec<u64>,
    /// This is the speaker's note, or `None` for clicks, and how many half cycles it has lasted.
    note: Option<(Option<i32>, usize)>,
    registers: [u8; 16],
    /// This is the latest change to the chip: its writes, and when the last was.
    change: Option<(Vec<(u8, u8)>, u64)>,
}

impl SoundLog {
    pub fn new(model: Model, registers: [u8; 16]) -> Self {
        Self {
            hz: model.hz() as f64,
            // The chip's clock is half the Z80's, and a tone's period counts 16 of its cycles.
            chip_hz: model.hz() as f64 / 32.0,
            log: Log::new(MOST_LINES),
            repeated: None,
            is_high: false,
            edges: Vec::new(),
            note: None,
            registers,
            change: None,
        }
    }

    pub fn lines(mut self, now: u64) -> Vec<String> {
        self.end_speaker();
        self.end_change(now);
        self.end_repeat();
        self.log.lines()
    }

    fn add(&mut self, line: String) {
        match &mut self.repeated {
            Some((last, count)) if *last == line && !line.contains(ROUGHLY) => *count += 1,
            _ => {
                self.end_repeat();
                self.repeated = Some((line, 1));
            }
        }
    }

    fn end_repeat(&mut self) {
        if let Some((line, count)) = self.repeated.take() {
            self.log.push(if count > 1 { format!("{line}, {count} times") } else { line });
        }
    }

    fn judge_edges(&mut self) {
        let mut gaps: Vec<_> = self.edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        let hertz = gaps.get(gaps.len() / 2).map(|&gap| self.hz / 2.0 / gap.max(1) as f64);
        let pitch = hertz.filter(|&hertz| hertz >= LOWEST_HZ).map(|hertz| semitones(hertz).round() as i32);
        let count = std::mem::take(&mut self.edges).len();
        match &mut self.note {
            Some((last, total)) if *last == pitch || count < EDGES => *total += count,
            _ if count == 0 => {}
            _ => {
                self.end_note();
                self.note = Some((pitch, count));
            }
        }
    }

    fn end_note(&mut self) {
        match self.note.take() {
            Some((Some(pitch), edges)) => {
                let seconds = edges as f64 / 2.0 / (MIDDLE_C * (f64::from(pitch) / 12.0).exp2());
                self.add(format!("speaker {} for {seconds:.3} s", note(pitch.into())));
            }
            Some((None, edges)) => self.add(format!("speaker clicks: {edges}")),
            None => {}
        }
    }

    fn end_speaker(&mut self) {
        self.judge_edges();
        self.end_note();
    }

    fn write_chip(&mut self, register: u8, value: u8, now: u64) {
        // Writing the shape starts the envelope again.
        if register > ENVELOPE_SHAPE || register != ENVELOPE_SHAPE && self.registers[usize::from(register)] == value {
            return;
        }
        let goes_on = |(writes, last): &(Vec<(u8, u8)>, u64)| {
            (now.saturating_sub(*last) as f64) < CHORD_TIME * self.hz && writes.iter().all(|write| write.0 != register)
        };
        if !self.change.as_ref().is_some_and(goes_on) {
            self.end_change(now);
        }
        let (writes, last) = self.change.get_or_insert_default();
        writes.push((register, value));
        (*last, self.registers[usize::from(register)]) = (now, value);
    }

    fn end_change(&mut self, now: u64) {
        let Some((mut writes, since)) = self.change.take() else { return };
        writes.sort_unstable();
        let writes: Vec<_> = writes.iter().map(|(register, value)| format!("{register}={value}")).collect();
        let voices: Vec<_> = (0..3).filter_map(|channel| self.voice(channel)).collect();
        let (writes, seconds) = (writes.join(" "), now.saturating_sub(since) as f64 / self.hz);
        self.add(match voices.is_empty() {
            true => format!("chip silent ({writes})"),
            false => format!("chip {} ({writes}){ROUGHLY}{seconds:.2} s", voices.join(", ")),
        });
    }

    fn voice(&self, channel: usize) -> Option<String> {
        let registers = &self.registers;
        let period = u16::from_le_bytes([registers[2 * channel], registers[2 * channel + 1] & 15]).max(1);
        let is_on = |bit: usize| registers[MIXER] >> (channel + bit) & 1 == 0;
        let tone = is_on(0).then(|| note(semitones(self.chip_hz / f64::from(period)).round()));
        let parts: Vec<_> = tone.into_iter().chain(is_on(3).then(|| "noise".to_owned())).collect();
        (registers[8 + channel] & 31 != 0 && !parts.is_empty()).then(|| parts.join(" and "))
    }
}

impl Device for SoundLog {
    fn hear(&mut self, sound: SoundEvent, now: u64) {
        match sound {
            SoundEvent::Speaker(is_high) => {
                if std::mem::replace(&mut self.is_high, is_high) != is_high {
                    self.edges.push(now);
                }
                if self.edges.len() == EDGES {
                    self.judge_edges();
                }
            }
            SoundEvent::Tone { duration: 0, .. } => {}
            SoundEvent::Tone { half_period, duration } => {
                self.end_speaker();
                let pitch = semitones(self.hz / 2.0 / f64::from(half_period));
                self.add(format!("beep {} for {:.3} s", note(pitch), duration as f64 / self.hz));
            }
            SoundEvent::Chip { register, value } => self.write_chip(register, value, now),
            SoundEvent::Port(value) => self.add(format!("port 9000: {value}")),
        }
    }
}

/// Gives the pitch above middle C, as BEEP takes it.
fn semitones(hertz: f64) -> f64 {
    12.0 * (hertz / MIDDLE_C).log2()
}

/// Middle C is `C4`, and a fifth of a semitone above it is `C4+20`.
fn note(semitones: f64) -> String {
    let nearest = semitones.round() as i32;
    let name = format!("{}{}", NOTES[nearest.rem_euclid(12) as usize], 4 + nearest.div_euclid(12));
    match 10 * (10.0 * (semitones - f64::from(nearest))).round() as i32 {
        0 => name,
        cents => format!("{name}{cents:+}"),
    }
}

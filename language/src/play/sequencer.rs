//! Keeping the voices in time, and telling the sound chip.
//!
//! Time is counted in ticks, of which a crotchet has 24. Each round waits for the shortest note, less one tick. Then the
//! voices whose notes are over fall silent and read their next ones, which sound after the last tick.

use std::ops::Range;

use super::voice::{REST, Step, Voice};
use super::{MOST_VOICES, Stage, pitch};

/// These are the sound chip's registers. Each of its three channels has two for its tone, from 0, and one for its
/// volume.
const NOISE_PERIOD: u8 = 6;
const MIXER: u8 = 7;
const VOLUME: u8 = 8;
const ENVELOPE_PERIOD: u8 = 11;
const ENVELOPE_SHAPE: u8 = 13;
const CHANNELS: u8 = 3;
/// The mixer's bits are set for what is off.
const TONES_ONLY: u8 = 0xF8;
const ALL_OFF: u8 = 0xFF;
const LOUDEST: u8 = 15;
/// As a volume, this hands the channel over to the envelope.
const ENVELOPED: u8 = 0x1F;

/// These are the T-states of the ROM's work between its waits.
mod times {
    pub const START: u64 = 7_000;
    pub const START_OF_VOICE: u64 = 3_200;
    pub const ROUND: u64 = 5_200;
    pub const ROUND_OF_VOICE: u64 = 700;
    pub const STEP: u64 = 1_100;
    pub const NOTE: u64 = 2_200;
    pub const TEMPO: u64 = 33_500;
    pub const MIDI_BYTE: u64 = 1_250;
}

/// One string, and how it sounds.
struct Part {
    voice: Voice,
    volume: u8,
    uses_midi: bool,
}

/// The strings of one PLAY statement, as they are played.
pub struct Piece {
    /// W sets this shape of the envelope, which each note of a voice that has said U starts afresh.
    pub envelope_shape: u8,
    parts: Vec<Part>,
    /// This has a bit set for each string that has ended, or was never there.
    ended: u8,
    /// A tick lasts this many T-states.
    tick: u64,
}

impl Piece {
    /// Takes the addresses of up to eight strings. The ROM gives `envelope_shape` no first value.
    pub fn new(strings: impl IntoIterator<Item = Range<u16>>, envelope_shape: u8) -> Self {
        let part = |string| Part { voice: Voice::new(string), volume: LOUDEST, uses_midi: false };
        let parts: Vec<Part> = strings.into_iter().take(MOST_VOICES).map(part).collect();
        Self { envelope_shape, ended: (u16::MAX << parts.len()) as u8, parts, tick: tick_at(120) }
    }

    /// Plays to the end of the longest string, or to an H. However it ends, the chip is left silent.
    pub fn play<S: Stage>(&mut self, stage: &mut S) -> Result<(), S::Stop> {
        let played = self.play_rounds(stage);
        stage.write(MIXER, ALL_OFF);
        (0..CHANNELS).for_each(|channel| stage.write(VOLUME + channel, 0));
        played
    }

    fn play_rounds<S: Stage>(&mut self, stage: &mut S) -> Result<(), S::Stop> {
        stage.wait(times::START + times::START_OF_VOICE * self.parts.len() as u64)?;
        stage.write(MIXER, TONES_ONLY);
        write_period(stage, ENVELOPE_PERIOD, u16::MAX);
        self.playing().try_for_each(|channel| self.read_to_note(stage, channel))?;
        let mut shortest = self.shortest();
        for channel in self.playing() {
            // For a first note that is missing, the ROM plays what it has in hand: its bits for the ended strings.
            let semitones = self.read_note(stage, channel)?.unwrap_or(self.ended);
            if self.tune(stage, channel, semitones)? {
                self.sound(stage, channel)?;
            }
        }
        while self.ended != u8::MAX {
            // The ROM's count wraps round, so a round of one tick lasts 65,537 of them.
            stage.wait(times::ROUND + self.tick * (u64::from(shortest.wrapping_sub(2)) + 1))?;
            let mut tuned = Vec::new();
            for channel in self.playing() {
                if self.advance(stage, channel, shortest)? {
                    tuned.push(channel);
                }
            }
            stage.wait(self.tick)?;
            tuned.into_iter().try_for_each(|channel| self.sound(stage, channel))?;
            shortest = self.shortest();
        }
        Ok(())
    }

    /// Gives the strings that have not ended by now.
    fn playing(&self) -> impl Iterator<Item = u8> + use<> {
        let ended = self.ended;
        (0..MOST_VOICES as u8).filter(move |channel| ended >> channel & 1 == 0)
    }

    fn has_ended(&self, channel: u8) -> bool {
        self.ended >> channel & 1 != 0
    }

    fn part(&mut self, channel: u8) -> &mut Part {
        &mut self.parts[usize::from(channel)]
    }

    fn shortest(&self) -> u16 {
        let lengths = self.playing().filter_map(|channel| self.parts[usize::from(channel)].voice.lengths.front());
        lengths.copied().min().unwrap_or(0)
    }

    /// Takes `ticks` off a voice's note. Says whether that was all of it, and the next is ready to sound.
    fn advance<S: Stage>(&mut self, stage: &mut S, channel: u8, ticks: u16) -> Result<bool, S::Stop> {
        stage.wait(times::ROUND_OF_VOICE)?;
        let lengths = &mut self.part(channel).voice.lengths;
        if let Some(left @ 1..) = lengths.pop_front().map(|length| length.wrapping_sub(ticks)) {
            lengths.push_front(left);
            return Ok(false);
        }
        self.set_volume(stage, channel, 0)?;
        if self.part(channel).voice.lengths.is_empty() {
            self.read_to_note(stage, channel)?;
            if self.has_ended(channel) {
                return Ok(false);
            }
        }
        match self.read_note(stage, channel)? {
            Some(semitones) if !self.has_ended(channel) => self.tune(stage, channel, semitones),
            _ => Ok(false),
        }
    }

    /// Obeys a string's commands, up to its next note.
    fn read_to_note<S: Stage>(&mut self, stage: &mut S, channel: u8) -> Result<(), S::Stop> {
        loop {
            stage.wait(times::STEP)?;
            match self.part(channel).voice.step(stage)? {
                Step::Done => {}
                Step::Note => return Ok(()),
                Step::End => {
                    self.ended |= 1 << channel;
                    return Ok(());
                }
                Step::Halt => self.ended = u8::MAX,
                Step::Tempo(tempo) if channel == 0 => {
                    self.tick = tick_at(tempo);
                    stage.wait(times::TEMPO)?;
                }
                Step::Tempo(_) => {}
                Step::Mixer(sources) => stage.write(MIXER, !sources),
                Step::Volume(volume) => {
                    self.part(channel).volume = volume;
                    // The ROM does this for a MIDI string too, and so upsets the envelope's registers.
                    stage.write(VOLUME + channel, volume);
                }
                Step::UseEnvelope => self.part(channel).volume = ENVELOPED,
                Step::EnvelopeShape(shape) => self.envelope_shape = shape,
                Step::EnvelopePeriod(period) => write_period(stage, ENVELOPE_PERIOD, period),
                Step::MidiChannel => self.part(channel).uses_midi = true,
                Step::MidiByte => stage.wait(times::MIDI_BYTE)?,
            }
        }
    }

    fn read_note<S: Stage>(&mut self, stage: &mut S, channel: u8) -> Result<Option<u8>, S::Stop> {
        stage.wait(times::NOTE)?;
        let semitones = self.part(channel).voice.semitones(stage)?;
        self.ended |= u8::from(semitones.is_none()) << channel;
        Ok(semitones)
    }

    /// Sets a channel's pitch, and says whether it is a note and not a rest.
    fn tune<S: Stage>(&mut self, stage: &mut S, channel: u8, semitones: u8) -> Result<bool, S::Stop> {
        if semitones == REST {
            return Ok(false);
        }
        let note = self.part(channel).voice.note(semitones)?;
        if channel == 0 {
            stage.write(NOISE_PERIOD, pitch::noise_period(note));
        }
        if channel < CHANNELS {
            write_period(stage, 2 * channel, pitch::tone_period(note));
            if self.part(channel).volume == ENVELOPED {
                stage.write(ENVELOPE_SHAPE, self.envelope_shape);
            }
        }
        Ok(true)
    }

    fn sound<S: Stage>(&mut self, stage: &mut S, channel: u8) -> Result<(), S::Stop> {
        let volume = self.part(channel).volume;
        self.set_volume(stage, channel, volume)
    }

    /// Starts or stops a note. Nothing is sent to MIDI, but the message's three bytes take their time.
    fn set_volume<S: Stage>(&mut self, stage: &mut S, channel: u8, volume: u8) -> Result<(), S::Stop> {
        if channel < CHANNELS {
            stage.write(VOLUME + channel, volume);
        }
        if self.part(channel).uses_midi { stage.wait(3 * times::MIDI_BYTE) } else { Ok(()) }
    }
}

fn write_period(stage: &mut impl Stage, register: u8, period: u16) {
    let [low, high] = period.to_le_bytes();
    stage.write(register, low);
    stage.write(register + 1, high);
}

/// The ROM reckons that a turn of its loop takes 7.33 microseconds, and leaves out 100 turns a tick for its other work.
fn tick_at(crotchets_a_minute: u8) -> u64 {
    let turns = (60.0 / 24.0 / f64::from(crotchets_a_minute) / 7.33e-6).round() as u64;
    130 + 26 * (turns - 100)
}

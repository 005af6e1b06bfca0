//! Sound: the speaker, BEEP, the AY and the port at 9000, mixed to mono samples.
//!
//! Until the host switches it on, nothing is computed. After that, each change first renders the time since the
//! last one. A sample is the mean level over its stretch of time, which keeps pitch exact between samples.

use aym::{AyMode, AymBackend, AymPrecise, SoundChip};

use crate::{Machine, SoundEvent};

const SPEAKER_LEVEL: f32 = 0.4;
const AY_LEVEL: f32 = 0.3;
/// A steady level fades this fast, per second, through the coupling capacitor.
const FADE_RATE: f32 = 120.0;
const MIDDLE_C: f64 = 261.625_565;
const MAJOR_SCALE: [u8; 7] = [0, 2, 4, 5, 7, 9, 11];

#[derive(Default)]
pub(crate) struct Sound(Option<Box<Mixer>>);

/// A copy of a machine is silent, as no host is draining it.
impl Clone for Sound {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// Times are in T-states multiplied by the sample rate, so that a sample lasts exactly `hz` of them.
struct Mixer {
    hz: u128,
    sample_rate: u32,
    time: u128,
    /// The speaker has been high for this much of the current sample.
    high_time: u128,
    speaker: bool,
    tone: Option<Tone>,
    /// This is made at the first write to it, since it costs more than all the rest.
    ay: Option<AymPrecise>,
    steady_level: f32,
    samples: Vec<f32>,
}

/// A square wave on the speaker.
struct Tone {
    half_period: u128,
    next_edge: u128,
    end: u128,
}

impl Mixer {
    fn scaled(&self, t_states: u64) -> u128 {
        u128::from(t_states) * u128::from(self.sample_rate)
    }

    fn render_until(&mut self, now: u64) {
        let target = self.scaled(now);
        while self.time < target {
            let sample_end = (self.time / self.hz + 1) * self.hz;
            let next = target.min(sample_end).min(self.tone.as_ref().map_or(u128::MAX, |tone| tone.next_edge));
            self.high_time += u128::from(self.speaker) * (next - self.time);
            self.time = next;
            if let Some(tone) = self.tone.as_mut().filter(|tone| tone.next_edge == next) {
                self.speaker = !self.speaker && next < tone.end;
                tone.next_edge = tone.end.min(next + tone.half_period);
                self.tone.take_if(|tone| next == tone.end);
            }
            if next == sample_end {
                self.finish_sample();
            }
        }
    }

    fn finish_sample(&mut self) {
        let speaker = std::mem::take(&mut self.high_time) as f32 / self.hz as f32;
        let ay = self.ay.as_mut().map_or(0.0, |ay| ay.next_sample().left as f32);
        let level = speaker * SPEAKER_LEVEL + ay * AY_LEVEL - self.steady_level;
        // Once it is inaudible the fade stops, before it reaches slow denormal numbers.
        let level = if level.abs() < 1e-4 { 0.0 } else { level };
        self.steady_level += level * (FADE_RATE / self.sample_rate as f32).min(1.0);
        self.samples.push(level.clamp(-1.0, 1.0));
    }

    fn play(&mut self, half_period: u32, duration: u64) {
        self.speaker = false;
        self.tone = (half_period > 0 && duration > 0).then(|| Tone {
            half_period: self.scaled(half_period.into()),
            next_edge: self.time,
            end: self.time + self.scaled(duration),
        });
    }
}

impl Sound {
    fn at(&mut self, now: u64) -> Option<&mut Mixer> {
        let mixer = self.0.as_deref_mut()?;
        mixer.render_until(now);
        Some(mixer)
    }

    fn move_speaker(&mut self, now: u64, high: bool) {
        if let Some(mixer) = self.at(now) {
            mixer.speaker = high;
        }
    }

    fn set_ay_register(&mut self, now: u64, register: u8, value: u8) {
        if let Some(mixer) = self.at(now) {
            // The chip runs at half the Z80's speed.
            let new =
                || AymBackend::new(SoundChip::AY, AyMode::Mono, mixer.hz as usize / 2, mixer.sample_rate as usize);
            mixer.ay.get_or_insert_with(new).write_register(register, value);
        }
    }

    /// Plays a note at the port at 9000. Its real pitches are unknown: here 1 to 16 climb the scale from middle C,
    /// higher values go round again, and 0 is silence.
    fn play_note(&mut self, now: u64, note: u8) {
        if let Some(mixer) = self.at(now) {
            let degree = note.wrapping_sub(1) % 16;
            let semitones = degree / 7 * 12 + MAJOR_SCALE[usize::from(degree % 7)];
            let frequency = MIDDLE_C * (f64::from(semitones) / 12.0).exp2();
            mixer.play((mixer.hz as f64 / frequency / 2.0) as u32, if note == 0 { 0 } else { u64::MAX });
        }
    }
}

impl Machine {
    /// Starts making samples, at 8,000 a second or more. They pile up until taken. A clone starts with sound off.
    pub fn switch_sound_on(&mut self, sample_rate: u32) {
        let (now, sample_rate) = (self.clock.now(), sample_rate.max(8000));
        self.sound.0 = Some(Box::new(Mixer {
            hz: self.model.hz().into(),
            sample_rate,
            time: u128::from(now) * u128::from(sample_rate),
            high_time: 0,
            speaker: false,
            tone: None,
            ay: None,
            steady_level: 0.0,
            samples: Vec::new(),
        }));
        if self.ay.registers != [0; 16] {
            (0..).zip(self.ay.registers).for_each(|(register, value)| self.sound.set_ay_register(now, register, value));
        }
    }

    /// Stops making samples.
    pub fn switch_sound_off(&mut self) {
        self.sound.0 = None;
    }

    /// Gives the mono samples, from -1 to 1, between the last call and now.
    pub fn take_samples(&mut self) -> Vec<f32> {
        self.sound.at(self.clock.now()).map_or_else(Vec::new, |mixer| std::mem::take(&mut mixer.samples))
    }

    /// Starts a square wave, with both figures in T-states. The caller lets the time pass. A duration of 0 stops it.
    pub fn beep(&mut self, half_period: u32, duration: u64) {
        self.make_sound(SoundEvent::Tone { half_period, duration });
    }

    /// Does the same for the editor's own noises, which are not the program's, and so are kept from devices.
    pub fn click(&mut self, half_period: u32, duration: u64) {
        if let Some(mixer) = self.sound.at(self.clock.now()) {
            mixer.play(half_period, duration);
        }
    }

    /// Every sound of a program's comes this way, so that devices hear it too.
    pub(crate) fn make_sound(&mut self, sound: SoundEvent) {
        let now = self.clock.now();
        self.devices.hear(sound, now);
        match sound {
            SoundEvent::Tone { half_period, duration } => self.click(half_period, duration),
            SoundEvent::Speaker(is_high) => self.sound.move_speaker(now, is_high),
            SoundEvent::Chip { register, value } => self.sound.set_ay_register(now, register, value),
            SoundEvent::Port(note) => self.sound.play_note(now, note),
        }
    }
}

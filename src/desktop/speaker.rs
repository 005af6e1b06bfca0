//! The host's loudspeaker, through rodio. It is opened at the first sound, so a silent program needs none.

use std::num::NonZero;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::time::Duration;

use sinclair_frontend::platform::SAMPLE_RATE;
use sinclair_machine::Machine;

use crate::output;

/// Frames of sound that may wait to be played. Any more are dropped, so the sound never lags far.
const BACKLOG: usize = 8;
/// Played when the machine falls behind, so that it gets some way ahead again.
const SLACK: usize = SAMPLE_RATE as usize / 25;
const RATE: NonZero<u32> = NonZero::new(SAMPLE_RATE).unwrap();
const MONO: NonZero<u16> = NonZero::<u16>::MIN;

pub enum Speaker {
    Unopened,
    Open { sender: SyncSender<Vec<f32>>, _device: Device },
    Silent,
}

impl Speaker {
    pub fn new(is_muted: bool) -> Self {
        if is_muted { Self::Silent } else { Self::Unopened }
    }

    /// Has the machine make samples only while they can be heard. `is_on` says whether it has been making them.
    pub fn switch(&self, machine: &mut Machine, is_on: bool, is_real_time: bool) {
        match (is_on, is_real_time && !matches!(self, Self::Silent)) {
            (false, true) => machine.switch_sound_on(SAMPLE_RATE),
            (true, false) => machine.switch_sound_off(),
            _ => {}
        }
    }

    pub fn play(&mut self, samples: Vec<f32>) {
        if matches!(self, Self::Unopened) && samples.iter().any(|&sample| sample != 0.0) {
            let (sender, receiver) = sync_channel(BACKLOG);
            *self = match open(Feed { receiver, playing: vec![0.0; SLACK].into_iter() }) {
                Ok(_device) => Self::Open { sender, _device },
                Err(error) => {
                    output::warning(format_args!("no sound: {error}"));
                    Self::Silent
                }
            };
        }
        if let Self::Open { sender, .. } = self {
            let _ = sender.try_send(samples);
        }
    }
}

#[cfg(target_os = "linux")]
type Device = std::thread::JoinHandle<()>;

#[cfg(target_os = "linux")]
fn open(feed: Feed) -> anyhow::Result<Device> {
    let (mixer, mixed) = rodio::mixer::mixer(MONO, RATE);
    mixer.add(feed);
    super::alsa::play(mixed, SAMPLE_RATE)
}

#[cfg(not(target_os = "linux"))]
type Device = rodio::MixerDeviceSink;

#[cfg(not(target_os = "linux"))]
fn open(feed: Feed) -> anyhow::Result<Device> {
    let mut device = rodio::DeviceSinkBuilder::open_default_sink()?;
    device.log_on_drop(false);
    device.mixer().add(feed);
    Ok(device)
}

/// The machine's samples as they come, with silence when they don't.
struct Feed {
    receiver: Receiver<Vec<f32>>,
    playing: std::vec::IntoIter<f32>,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        while self.playing.len() == 0 {
            self.playing = match self.receiver.try_recv() {
                Ok(samples) => samples.into_iter(),
                Err(TryRecvError::Empty) => vec![0.0; SLACK].into_iter(),
                Err(TryRecvError::Disconnected) => return None,
            };
        }
        self.playing.next()
    }
}

impl rodio::Source for Feed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        MONO
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

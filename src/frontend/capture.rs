//! `--wav` and `--gif`: recordings in the machine's own time, so they come out the same at any speed.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinclair_interpreter::Deadline;
use sinclair_machine::{Frame, Machine};

pub const FIRST_STATEMENT: Deadline = Deadline { time: u64::MAX, statements: 0 };
pub const SAMPLE_RATE: u32 = 44_100;
/// A WAV file's length must fit in 32 bits.
const MOST_SAMPLES: u32 = 2_000_000_000;
/// Viewers slow down a GIF that is much faster.
const GIF_FRAMES_A_SECOND: u64 = 25;
/// How long the last picture stays, in hundredths of a second.
const GIF_LAST_DELAY: u64 = 200;

/// The recordings that were asked for.
#[derive(Default)]
pub struct Capture {
    wav: Option<Wav>,
    gif: Option<Gif>,
    /// When to look at the picture next, once the recording has begun.
    next: Option<u64>,
    failure: Option<anyhow::Error>,
}

impl Capture {
    pub fn create(wav: Option<&Path>, gif: Option<&Path>) -> Result<Self> {
        Ok(Self { wav: wav.map(Wav::create).transpose()?, gif: gif.map(Gif::create).transpose()?, ..Self::default() })
    }

    pub fn has_sound(&self) -> bool {
        self.wav.is_some()
    }

    /// Begins, unless it has. Hosts call it at the first statement or prompt, to leave out the typing of RUN.
    pub fn begin(&mut self, machine: &mut Machine) {
        if self.next.is_some() {
            return;
        }
        self.next = Some(machine.clock.now());
        if let Some(gif) = &mut self.gif {
            gif.clock = machine.clock.now();
        }
        if self.has_sound() {
            machine.switch_sound_on(SAMPLE_RATE);
        }
    }

    /// Waits to begin again on another machine, as after a reset.
    pub fn suspend(&mut self) {
        self.next = None;
    }

    pub fn deadline(&self) -> Deadline {
        match self.next {
            _ if self.wav.is_none() && self.gif.is_none() => Deadline::NEVER,
            Some(time) => Deadline::at(time),
            None => FIRST_STATEMENT,
        }
    }

    /// Records what has happened since the last call, and returns its sound.
    pub fn tick(&mut self, machine: &mut Machine) -> Vec<f32> {
        let samples = machine.take_samples();
        let mut result = self.wav.as_mut().map_or(Ok(()), |wav| wav.add(&samples));
        if self.next.is_some_and(|next| machine.clock.now() >= next) {
            self.next = Some(machine.clock.now() + machine.model().hz() / GIF_FRAMES_A_SECOND);
            result = result.and(self.gif.as_mut().map_or(Ok(()), |gif| gif.add(machine, machine.frame())));
        }
        if let Err(error) = result {
            *self = Self { failure: Some(error), ..Self::default() };
        }
        samples
    }

    pub fn finish(mut self, machine: &mut Machine) -> Result<()> {
        self.tick(machine);
        self.wav.map_or(Ok(()), Wav::finish)?;
        self.gif.map_or(Ok(()), |gif| gif.finish(machine))?;
        self.failure.map_or(Ok(()), Err)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

struct Wav {
    path: PathBuf,
    writer: hound::WavWriter<BufWriter<File>>,
}

impl Wav {
    fn create(path: &Path) -> Result<Self> {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        Ok(Self { path: path.into(), writer: hound::WavWriter::create(path, format).context(cannot_write(path))? })
    }

    fn add(&mut self, samples: &[f32]) -> Result<()> {
        ensure!(self.writer.len() < MOST_SAMPLES, "{} is as long as a WAV file can be", self.path.display());
        let mut levels = samples.iter().map(|sample| (sample * f32::from(i16::MAX)) as i16);
        levels.try_for_each(|level| self.writer.write_sample(level)).with_context(|| cannot_write(&self.path))
    }

    fn finish(self) -> Result<()> {
        self.writer.finalize().context(cannot_write(&self.path))
    }
}

/// It is as large as a 64-column picture. A picture is written once the next shows how long it stayed.
struct Gif {
    path: PathBuf,
    encoder: gif::Encoder<BufWriter<File>>,
    written: Vec<u8>,
    pending: Option<Frame>,
    /// The clock's reading when `pending` appeared, less what the delays so far have rounded off.
    clock: u64,
}

impl Gif {
    const WIDTH: usize = 2 * Frame::WIDTH;
    const HEIGHT: usize = 2 * Frame::HEIGHT;

    fn create(path: &Path) -> Result<Self> {
        let file = BufWriter::new(File::create(path).context(cannot_write(path))?);
        let mut encoder =
            gif::Encoder::new(file, Self::WIDTH as u16, Self::HEIGHT as u16, Frame::PALETTE.as_flattened())
                .context(cannot_write(path))?;
        encoder.set_repeat(gif::Repeat::Infinite).context(cannot_write(path))?;
        Ok(Self { path: path.into(), encoder, written: Vec::new(), pending: None, clock: 0 })
    }

    fn add(&mut self, machine: &Machine, frame: Frame) -> Result<()> {
        if self.pending.as_ref() == Some(&frame) {
            return Ok(());
        }
        let hundredth = machine.model().hz() / 100;
        let delay = machine.clock.now().saturating_sub(self.clock) / hundredth;
        self.clock += delay * hundredth;
        self.pending.replace(frame).filter(|_| delay > 0).map_or(Ok(()), |shown| self.write(&shown, delay))
    }

    /// Writes the band of lines that has changed.
    fn write(&mut self, frame: &Frame, delay: u64) -> Result<()> {
        let pixels = super::picture::enlarged(frame, 2, |colour| colour);
        let line = |y: usize| y * Self::WIDTH..(y + 1) * Self::WIDTH;
        let mut changed = (0..Self::HEIGHT).filter(|&y| self.written.get(line(y)) != pixels.get(line(y)));
        let top = changed.next().unwrap_or(0);
        let bottom = changed.next_back().unwrap_or(top);
        let band = gif::Frame {
            delay: delay.try_into().unwrap_or(u16::MAX),
            top: top as u16,
            width: Self::WIDTH as u16,
            height: (bottom + 1 - top) as u16,
            buffer: Cow::Borrowed(&pixels[line(top).start..line(bottom).end]),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&band).with_context(|| cannot_write(&self.path))?;
        self.written = pixels;
        Ok(())
    }

    fn finish(mut self, machine: &Machine) -> Result<()> {
        let last = machine.unblanked_frame();
        self.add(machine, last.clone())?;
        let stayed = machine.clock.now().saturating_sub(self.clock) * 100 / machine.model().hz();
        self.write(&last, stayed.max(GIF_LAST_DELAY))?;
        let mut file = self.encoder.into_inner().context(cannot_write(&self.path))?;
        file.flush().context(cannot_write(&self.path))
    }
}

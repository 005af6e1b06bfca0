//! `--wav` and `--gif`: recordings in the machine's own time, so they come out the same at any speed.

use std::borrow::Cow;
use std::io::{BufWriter, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sinclair_frontend::pace::FIRST_STATEMENT;
use sinclair_frontend::picture;
use sinclair_frontend::platform::SAMPLE_RATE;
use sinclair_interpreter::Deadline;
use sinclair_machine::{Frame, Machine};

use crate::write::{Output, cannot_write};

/// A WAV file's length must fit in 32 bits.
const MOST_SAMPLES: u32 = 2_000_000_000;
/// Viewers slow down a GIF that is much faster.
const GIF_FRAMES_A_SECOND: u64 = 25;
/// The last picture stays this long, in hundredths of a second.
const GIF_LAST_DELAY: u64 = 200;

/// The recordings that were asked for.
#[derive(Default)]
pub struct Capture {
    wav: Option<Wav>,
    gif: Option<Gif>,
    /// This is when to look at the picture next, once the recording has begun.
    next: Option<u64>,
    failure: Option<anyhow::Error>,
}

impl Capture {
    pub fn create(wav: Option<Output>, gif: Option<Output>) -> Result<Self> {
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

    /// Gives the finished files, or why there are none.
    pub fn finish(mut self, machine: &mut Machine) -> Vec<Result<Output>> {
        self.tick(machine);
        let files = [self.wav.map(Wav::finish), self.gif.map(|gif| gif.finish(machine)), self.failure.map(Err)];
        files.into_iter().flatten().collect()
    }
}

struct Wav {
    file: BufWriter<Output>,
    samples: u32,
}

impl Wav {
    fn create(output: Output) -> Result<Self> {
        Ok(Self { file: BufWriter::new(output.seekable()?.with(Self::header(0))?), samples: 0 })
    }

    /// Gives the RIFF header of 16-bit mono sound, whose lengths are known only at the end.
    fn header(samples: u32) -> Vec<u8> {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let mut header = format.into_header_for_infinite_file();
        let length = header.len();
        header[4..8].copy_from_slice(&(2 * samples + length as u32 - 8).to_le_bytes());
        header[length - 4..].copy_from_slice(&(2 * samples).to_le_bytes());
        header
    }

    fn add(&mut self, samples: &[f32]) -> Result<()> {
        let path = self.file.get_ref().path().to_owned();
        ensure!(self.samples < MOST_SAMPLES, "{} is longer than a WAV file can be", path.display());
        self.samples += samples.len() as u32;
        let mut levels = samples.iter().map(|sample| (sample * f32::from(i16::MAX)) as i16);
        levels.try_for_each(|level| self.file.write_all(&level.to_le_bytes())).with_context(|| cannot_write(&path))
    }

    fn finish(mut self) -> Result<Output> {
        self.file.rewind().with_context(|| cannot_write(self.file.get_ref().path()))?;
        self.file.into_parts().0.with(Self::header(self.samples))
    }
}

/// It is as large as a 64-column picture. A picture is written once the next shows how long it stayed.
struct Gif {
    path: PathBuf,
    encoder: gif::Encoder<BufWriter<Output>>,
    written: Vec<u8>,
    pending: Option<Frame>,
    /// This is the clock's reading when `pending` appeared, less what the delays so far have rounded off.
    clock: u64,
}

impl Gif {
    const WIDTH: usize = 2 * Frame::WIDTH;
    const HEIGHT: usize = 2 * Frame::HEIGHT;

    fn create(output: Output) -> Result<Self> {
        let (path, file) = (&output.path().to_owned(), BufWriter::new(output));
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
        let pixels = picture::enlarged(frame, 2, |colour| colour);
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

    fn finish(mut self, machine: &Machine) -> Result<Output> {
        let last = machine.unblanked_frame();
        self.add(machine, last.clone())?;
        let stayed = machine.clock.now().saturating_sub(self.clock) * 100 / machine.model().hz();
        self.write(&last, stayed.max(GIF_LAST_DELAY))?;
        let mut file = self.encoder.into_inner().context(cannot_write(&self.path))?;
        file.flush().context(cannot_write(&self.path))?;
        Ok(file.into_parts().0)
    }
}

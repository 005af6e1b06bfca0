//! Cassette recordings as sound files. They are read as they come, so memory does not grow with their length.

use std::io::{Cursor, ErrorKind, Read};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use sinclair_interpreter::{Tape, TapeError};
use sinclair_language::media::cassette::{Decoder, LONGEST_RECORDING};
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::meta::MetadataOptions;

const RATES: std::ops::RangeInclusive<u32> = 6_000..=384_000;
const MOST_CHANNELS: usize = 8;
/// Phones and sound cards play this rate as it is.
const WRITTEN_RATE: u32 = 48_000;

/// Reads the recordings of one file, which together may last only so long.
pub(super) struct Player {
    left: Duration,
}

impl Player {
    pub fn new() -> Self {
        Self { left: LONGEST_RECORDING }
    }

    /// Gives a tape for each family that is heard. `length` is the file's, or 0 if that is not known.
    pub fn read(&mut self, sound: impl Read + Send + Sync, length: u64) -> Result<Vec<Tape>> {
        let stream = MediaSourceStream::new(Box::new(ReadOnlySource::new(sound)), Default::default());
        let no_tags =
            MetadataOptions::default().limit_tag_bytes(Limit::Maximum(0)).limit_visual_bytes(Limit::Maximum(0));
        let probed = symphonia::default::get_probe().probe(&Hint::new(), stream, FormatOptions::default(), no_tags);
        let mut format = probed.context("offset 0: this cannot be read as WAV, FLAC or MP3")?;
        let track = format.default_track(TrackType::Audio).context("it has no sound")?;
        let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).context("it has no sound")?;
        let rate = parameters.sample_rate.unwrap_or(0);
        check_shape(rate, parameters.channels.as_ref().map_or(1, |channels| channels.count()))?;
        // A WAV file that was written to a pipe claims the greatest length that it can.
        let frames = track.num_frames.filter(|&frames| parameters.bits_per_coded_sample.is_none() || frames <= length);
        ensure!(frames.unwrap_or(0) / u64::from(rate) <= self.left.as_secs(), too_long());
        let codec = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        let mut codec = codec.context("its sound is encoded in a way that cannot be read; save it as PCM")?;

        let (mut decoder, mut samples, mut fault) = (Decoder::default(), Vec::<f32>::new(), None);
        while fault.is_none() {
            let packet = match format.next_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => {
                    fault = Some(TapeError::timed(decoder.played(), format!("the rest cannot be read: {error}")));
                    continue;
                }
            };
            let before = decoder.played();
            match codec.decode(&packet) {
                Ok(sound) => {
                    let (rate, channels) = (sound.spec().rate(), sound.num_planes());
                    check_shape(rate, channels)?;
                    sound.copy_to_vec_interleaved(&mut samples);
                    decoder.play(&samples, channels, rate);
                }
                // Silence keeps the places of what follows, and the decoder reports any block that it spoils.
                Err(_) => decoder.play(&vec![0.0; packet.dur.get().min(u16::MAX.into()) as usize], 1, rate),
            }
            self.left = self.left.checked_sub(decoder.played() - before).ok_or_else(|| anyhow!(too_long()))?;
        }
        Ok(decoder.finish(fault)?)
    }
}

fn check_shape(rate: u32, channels: usize) -> Result<()> {
    let (least, most) = (RATES.start(), RATES.end());
    ensure!(RATES.contains(&rate), "it has {rate} samples a second, and the limits are {least} and {most}");
    ensure!(channels <= MOST_CHANNELS, "it has more than {MOST_CHANNELS} channels, which is the limit");
    Ok(())
}

fn too_long() -> String {
    format!("there are more than {} hours of sound, which is the limit", LONGEST_RECORDING.as_secs() / 3600)
}

/// Gives a WAV file that the real machine can load.
pub(super) fn to_wav(tape: &Tape, name: &str) -> Result<Vec<u8>> {
    let samples = tape.to_samples(name, WRITTEN_RATE).with_context(too_long)?;
    let sample_format = hound::SampleFormat::Int;
    let format = hound::WavSpec { channels: 1, sample_rate: WRITTEN_RATE, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut wav = hound::WavWriter::new(&mut file, format)?;
    samples.into_iter().try_for_each(|sample| wav.write_sample(sample))?;
    wav.finalize()?;
    Ok(file.into_inner())
}

use std::f32::consts::TAU;

use sinclair_machine::Model;

use super::*;
use crate::listing::Program;

const SAMPLE_RATE: u32 = 22_050;

fn tape(model: Model, name: &str) -> Tape {
    let text = format!("# name: {name}\n# saved-variables: {}\n10 PRINT \"{name}\";1/3", "61FFFFFF5555".repeat(30));
    Tape::from_program(&Program::from_text(&text, Some(model)).unwrap())
}

fn sound(tape: &Tape, rate: u32) -> Vec<f32> {
    tape.to_samples("", rate).unwrap().map(|sample| f32::from(sample) / 65536.0).collect()
}

fn decode(samples: &[f32], channels: usize) -> Result<Vec<Tape>, TapeError> {
    let mut decoder = Decoder::default();
    samples.chunks(1000).for_each(|samples| decoder.play(samples, channels, SAMPLE_RATE));
    decoder.finish(None)
}

fn hiss(seed: u32) -> impl Iterator<Item = f32> {
    let states =
        std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.map(|state| state as i32 as f32 / i32::MAX as f32)
}

/// Upside down, dull and thin, fading, with hum and hiss.
fn wear(samples: &[f32], seed: u32) -> Vec<f32> {
    let (mut low, mut drift) = (0.0, 0.0);
    let worn = samples.iter().zip(hiss(seed)).enumerate().map(|(index, (sample, hiss))| {
        let seconds = index as f32 / SAMPLE_RATE as f32;
        low += (sample - low) * 0.6;
        drift += (low - drift) * 0.1;
        (drift - low) * (0.6 + 0.35 * (seconds * 4.0).sin()) + 0.015 * hiss + 0.2 * (seconds * 50.0 * TAU).sin() + 0.1
    });
    worn.collect()
}

#[test]
fn a_worn_tape_is_read_at_any_usual_speed() {
    for model in [Model::Zx81, Model::Zx48] {
        let tape = tape(model, "WORN");
        for (seed, percent) in [(1, 90), (2, 100), (3, 110)] {
            let heard = decode(&wear(&sound(&tape, SAMPLE_RATE * 100 / percent), seed), 1).unwrap();
            assert_eq!((heard.len(), heard[0].warnings()), (1, &[][..]), "{model} at {percent}%");
            assert_eq!((&heard[0].blocks, &heard[0].names), (&tape.blocks, &tape.names), "{model} at {percent}%");
        }
    }
}

#[test]
fn a_side_gives_each_program_of_each_family_with_its_place() {
    let sounds = [(Model::Zx48, "ONE"), (Model::Zx81, "TWO"), (Model::Zx48, "THREE")].map(|(model, name)| {
        let mut sound = sound(&tape(model, name), SAMPLE_RATE);
        sound.resize(40 * SAMPLE_RATE as usize, 0.0);
        sound
    });
    let heard = decode(&wear(&sounds.concat(), 4), 1).unwrap();
    let files = heard.iter().flat_map(|tape| tape.files(tape.likely_model()));
    let files: Vec<_> = files.map(|file| format!("{} {}", file.name.unwrap(), Minutes(file.place.unwrap()))).collect();
    assert_eq!(files, ["ONE 0:00", "THREE 1:20", "TWO 0:43"]);
    assert_eq!(heard[0].warnings()[0].to_string(), "at 0:43: blocks for the ZX81 start here, and make another tape");
}

#[test]
fn damage_is_reported_by_place_and_the_rest_is_kept() {
    for (model, second, wanted) in [
        (Model::Zx48, 9.2, "at 0:09: the signal fails, and block 2, which starts at 0:06, is cut short"),
        (Model::Zx81, 9.5, "at 0:09: the signal fails, and block 1, which starts at 0:03, is cut short"),
    ] {
        let (first, next) = (tape(model, "LOST"), tape(model, "KEPT"));
        let mut samples = [sound(&first, SAMPLE_RATE), sound(&next, SAMPLE_RATE)].concat();
        samples[(second * SAMPLE_RATE as f32) as usize..][..SAMPLE_RATE as usize / 2].fill(0.0);
        let heard = decode(&wear(&samples, 5), 1).unwrap().remove(0);
        assert_eq!(heard.warnings()[0].to_string(), wanted);
        assert!(heard.blocks.ends_with(&next.blocks));
        assert_eq!(heard.files(model)[0].program.as_ref().unwrap().lines().count(), 1);
    }
}

#[test]
fn each_block_comes_from_the_channel_that_has_it_whole() {
    let tape = tape(Model::Zx48, "STEREO");
    let mut channels = [sound(&tape, SAMPLE_RATE), sound(&tape, SAMPLE_RATE).iter().map(|sample| -sample).collect()];
    for (channel, second) in channels.iter_mut().zip([5.53, 9.2]) {
        channel[(second * SAMPLE_RATE as f32) as usize..][..500].fill(0.0);
        assert_eq!(decode(channel, 1).unwrap()[0].warnings().len(), 1);
    }
    let frames: Vec<f32> = channels[0].iter().zip(&channels[1]).flat_map(|(&left, &right)| [left, right]).collect();
    let heard = decode(&frames, 2).unwrap().remove(0);
    assert_eq!((&heard.blocks, heard.warnings()), (&tape.blocks, &[][..]));
}

#[test]
fn a_click_in_the_leader_does_no_harm() {
    let tape = tape(Model::Zx48, "CLICK");
    for second in [2.0, 5.47] {
        let mut samples = sound(&tape, SAMPLE_RATE);
        samples[(second * SAMPLE_RATE as f32) as usize..][..40].fill(1.0);
        let heard = decode(&samples, 1).unwrap().remove(0);
        assert_eq!((&heard.blocks, heard.warnings()), (&tape.blocks, &[][..]));
    }
}

#[test]
fn noise_holds_nothing_and_a_recording_has_a_limit() {
    let noise: Vec<f32> = hiss(6).take(61 * SAMPLE_RATE as usize).collect();
    let error = decode(&noise, 1).unwrap_err().to_string();
    assert_eq!(error, "at 1:01: the recording ends, with no signal of a ZX81 or a Spectrum in it");
    assert!(Tape::new(Family::Spectrum, vec![vec![255; 65_000]; 30]).to_samples("", SAMPLE_RATE).is_none());
}

//! Tells whether a file is plainly an earlier output, which a new one may replace without being asked to.

use sinclair_frontend::picture::PNG_SIGNATURE;
use sinclair_frontend::platform::SAMPLE_RATE;
use sinclair_interpreter::Tape;
use sinclair_machine::Family;

/// The first line of a script that `--record` wrote.
pub const RECORDED: &str = "# Recorded by sinclair. Delete this line to keep --record from replacing the file.";

/// Where a `.p` file has FRAMES.
const P_FRAMES: std::ops::Range<usize> = 43..45;

/// What an output holds.
#[derive(Clone, Debug)]
pub enum Kind {
    Png,
    Gif,
    Wav,
    Memory,
    Recording,
    Trace,
    Profile,
    Golden,
    Junit,
    Lcov,
    SurveyPage,
    SurveyResults,
    Page,
    /// A tape file with these contents.
    Tape(Tape),
    /// A listing, a printout or other bytes that bear no mark of ours.
    Unmarked,
}

impl Kind {
    /// Whether `old`, which may be only the start of a long file, is an earlier output of this kind.
    pub fn recognises(&self, old: &[u8]) -> bool {
        let text = || String::from_utf8_lossy(old);
        match self {
            Self::Png => old.starts_with(PNG_SIGNATURE),
            Self::Gif => old.starts_with(b"GIF89a"),
            Self::Wav => is_our_sound(old),
            Self::Memory => old.len() == 1 << 16 && old.contains(&0),
            Self::Recording => is_recording(&text()),
            Self::Trace => text().lines().take(100).all(is_traced_statement),
            Self::Profile => old.starts_with(b"  seconds  share      runs  line\n"),
            Self::Golden => text().contains("machine: ") && text().contains("\n== "),
            Self::Junit => old.starts_with(b"<?xml") && text().contains("<testsuite name=\"sinclair\""),
            Self::Lcov => old.starts_with(b"TN:") && text().contains("\nend_of_record"),
            Self::SurveyPage => old.starts_with(b"<!DOCTYPE") && text().contains("<title>Sinclair survey</title>"),
            Self::SurveyResults => old.starts_with(b"{\n  \"seed\": ") && text().contains("\n  \"programs\": ["),
            Self::Page => old.starts_with(b"<!doctype") && text().contains(r#"name="generator" content="sinclair""#),
            Self::Tape(new) => holds_the_same_files(old, new),
            Self::Unmarked => false,
        }
    }

    /// Whether an earlier output may be known only by being equal to the new one.
    pub fn may_lack_a_mark(&self) -> bool {
        // A ZX81's trace reads like a listing.
        matches!(self, Self::Unmarked | Self::Trace | Self::Tape(_))
    }

    /// Why a file that it does not recognise is kept.
    pub fn objection(&self) -> &'static str {
        match self {
            Self::Png => "is not a PNG",
            Self::Gif => "is not a GIF",
            Self::Wav => "is not the sound of an earlier run",
            Self::Memory => "is not a dump of memory",
            Self::Recording => "is not a recorded script",
            Self::Profile => "is not a profile",
            Self::Golden => "is not a golden",
            Self::Lcov => "is not an LCOV tracefile",
            Self::Junit => "is not an earlier test report",
            Self::SurveyPage | Self::SurveyResults => "is not from an earlier survey",
            Self::Page => "is not an exported program",
            Self::Tape(_) => "is not a tape of the same files",
            Self::Trace | Self::Unmarked => "holds something else",
        }
    }
}

/// A run's sound starts in perfect silence, which tells it from a cassette recorded in the same format.
fn is_our_sound(old: &[u8]) -> bool {
    hound::WavReader::new(old).is_ok_and(|mut wav| {
        let format = wav.spec();
        (format.channels, format.sample_rate, format.bits_per_sample) == (1, SAMPLE_RATE, 16)
            && wav.samples::<i16>().take(16).all(|sample| sample.is_ok_and(|level| level == 0))
    })
}

/// A recording with no first line of its own is known by its settings, and by times to seven decimal places.
fn is_recording(text: &str) -> bool {
    let is_exact = |time: &str| time.split_once('.').is_some_and(|(_, places)| places.len() == 7);
    let is_timed = |row: &str| row.strip_prefix("at ").and_then(|rest| rest.split(' ').next()).is_some_and(is_exact);
    let mut steps = text.lines().skip_while(|row| row.starts_with("# ") && row.contains(": "));
    text.starts_with(RECORDED) || text.starts_with("# machine: ") && text.contains("\n# clock: ") && steps.all(is_timed)
}

fn is_traced_statement(row: &str) -> bool {
    let place = row.split(' ').next().and_then(|place| place.split_once(':'));
    place.is_some_and(|(line, statement)| line.parse::<u16>().is_ok() && statement.parse::<u8>().is_ok())
}

/// The files must have the same names and sorts, and the old tape nothing that could not be read or rebuilt.
fn holds_the_same_files(old: &[u8], new: &Tape) -> bool {
    let read = match new.family() {
        Family::Zx81 => Tape::from_p,
        Family::Spectrum => Tape::from_tap,
    };
    let model = new.family().usual_model();
    let Ok(old) = (if old.starts_with(b"ZXTape!") { Tape::from_tzx(old) } else { read(old) }) else { return false };
    let (old_files, new_files) = (old.files(model), new.files(model));
    let is_whole = old.warnings().is_empty() && old.extras().is_empty() && old.family() == new.family();
    // A `.p` file has no name. One that was saved on a machine, or at another time, has another count of frames.
    let frames = |tape: &Tape| tape.to_p().and_then(|image| image.get(P_FRAMES).map(Vec::from));
    is_whole
        && frames(&old) == frames(new)
        && old_files.len() == new_files.len()
        && old_files.iter().zip(&new_files).all(|(old, new)| {
            let is_named_alike = old.name == new.name || model.family() == Family::Zx81 && old.name.is_none();
            is_named_alike && old.program.is_some() == new.program.is_some()
        })
}

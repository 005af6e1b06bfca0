//! Tells which machine a program is for, when nothing says.

use sinclair_machine::{Family, Model};

use super::notation::Notation;
use super::pieces::{Kind, spelling, words};
use super::program::Program;
use super::reader::Attempt;
use crate::keyword::Keyword;
use crate::profile::{Firmware, Profile};

/// A listing this long that needs nothing of the Spectrum's was most likely written without one.
const LONG_ENOUGH: usize = 8;

/// The likeliest of a text's readings for the ZX81, the Spectrum and the TS2068.
pub(super) fn likeliest([zx81, spectrum, timex]: [Attempt; 3], bodies: &[&str]) -> Attempt {
    let is_timex = timex.faults < spectrum.faults || timex.faults == spectrum.faults && needs_timex(&timex.program);
    let spectrum = if is_timex { timex } else { spectrum };
    let has = |wanted: &[&str]| i32::from(bodies.iter().any(|body| wanted.iter().any(|text| body.contains(text))));
    let mentions = |program: &Program, addresses: &[std::ops::Range<u32>]| {
        i32::from(numbers(program).any(|number| addresses.iter().any(|range| range.contains(&number.1))))
    };
    let has_inverse = bodies.iter().filter(|body| body.contains(['%', '['])).any(|body| {
        let starts_inverse = |pair: &[u8]| pair[0] == b'%' && pair[2] == b'%' || pair[0] == b'[' && pair[2] == b']';
        body.as_bytes().windows(3).any(starts_inverse)
    });
    let has_lower_case = bodies.iter().any(|body| body.contains(|letter: char| letter.is_ascii_lowercase()));
    // Each family's system variables; on the ZX81 also the first REM, and on the Spectrum the attributes.
    let for_zx81 = 4 * mentions(&zx81.program, &[16385..16390, 16396..16445, 16509..16520])
        + 4 * has(&["\\##", "\\@@", "\\!:", "\\|:", "\\,,", "\\~~", "▒"])
        + 3 * i32::from(has_inverse)
        + 2 * has(&["GOTO", "GOSUB", "RAND "])
        + i32::from(bodies.len() >= LONG_ENOUGH);
    let for_spectrum = 4 * mentions(&spectrum.program, &[22528..22529, 23552..23761])
        + 9 * i32::from(spectrum.notation == Notation::Basin)
        + 3 * has(&["GO TO", "GO SUB", "RANDOMIZE", "^"])
        + 3 * i32::from(has_lower_case);
    // A line that only one family accepts outweighs any of those.
    let is_zx81 = (spectrum.faults, for_zx81) > (zx81.faults, for_spectrum);
    if is_zx81 { zx81 } else { spectrum }
}

/// Each whole number in a program, with the keyword before it.
fn numbers(program: &Program) -> impl Iterator<Item = (Option<Keyword>, u32)> {
    let model = program.model();
    program.lines().flat_map(move |line| {
        let mut keyword = None;
        words(model, line.body).filter_map(move |word| {
            let before =
                std::mem::replace(&mut keyword, if let Kind::Keyword(it) = word.kind { Some(it) } else { None });
            let digits = (word.kind == Kind::Number).then(|| spelling(model, &line.body[word.range]))?;
            Some((before, digits.parse().ok()?))
        })
    })
}

/// Whether a program of the Spectrum family uses the TS2068's keywords, ports or addresses.
pub fn needs_timex(program: &Program) -> bool {
    let timex = Program { model: Model::Ts2068, ..program.clone() };
    let is_own = |kind| matches!(kind, Kind::Keyword(keyword) if keyword.code(Model::Zx48).is_none());
    // Machine code that strays outside a REM holds those codes by chance, so the line must make sense.
    let has_keyword = timex.lines().any(|line| {
        words(Model::Ts2068, line.body).any(|word| is_own(word.kind)) && super::is_accepted(Model::Ts2068, line.body)
    });
    // The video and sound ports, and machine code in a first REM.
    let has_address = numbers(&timex).any(|number| {
        matches!(number, (Some(Keyword::Out), 244..=246 | 255) | (Some(Keyword::Usr | Keyword::Poke), 26710..=26720))
    });
    program.model().family() == Family::Spectrum && (has_keyword || has_address) && !clears_too_low_for_timex(program)
}

/// Whether a program has a CLEAR that only the Spectrum can obey, because the TS2068 keeps its programs higher up.
/// One that first asks which machine it is on may have a CLEAR for each.
pub fn clears_too_low_for_timex(program: &Program) -> bool {
    let end_on = |model| match &Profile::of(model).firmware {
        Firmware::Spectrum(quirks) => u32::from(quirks.prog) + program.bytes.len() as u32,
        Firmware::Zx81(_) => 0,
    };
    let clears = numbers(program).filter_map(|(keyword, number)| (keyword == Some(Keyword::Clear)).then_some(number));
    clears.max().is_some_and(|highest| (end_on(Model::Zx48)..end_on(Model::Ts2068)).contains(&highest))
}

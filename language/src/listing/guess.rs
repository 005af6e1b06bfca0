//! Tells which machine a program is for, when nothing says.

use std::cell::OnceCell;

use sinclair_machine::{Family, Model, PerModel};

use super::attempt::Attempt;
use super::basic128::needs_128;
use super::notation::Notation;
use super::pieces::{Kind, spelling, words, words_that_run};
use super::program::Program;
use super::tokens::{Freedom, Tokenizer};
use super::{glyphs, is_valid, shape};
use crate::keyword::Keyword;
use crate::profile::{Firmware, Profile};

/// A listing this long that needs nothing of the Spectrum's was most likely written without one.
const LONG_ENOUGH: usize = 8;

/// When a model is the guess for a text of its family.
#[derive(Clone, Copy)]
enum Candidacy {
    /// It is the guess unless another does better.
    Usual,
    /// It is the guess if it accepts more of the lines, or as many and this says that the program needs it.
    IfNeeded(fn(&Program) -> bool),
    /// It is the guess if it accepts as many of the lines, and this says that the program needs it.
    OnlyIfNeeded(fn(&Program) -> bool),
    /// Nothing in a text can show that it is meant.
    Never,
}

const CANDIDACIES: PerModel<Candidacy> = PerModel {
    zx81: Candidacy::Usual,
    ts1000: Candidacy::Never,
    zx48: Candidacy::Usual,
    zx128: Candidacy::OnlyIfNeeded(needs_128),
    ts2068: Candidacy::IfNeeded(needs_timex),
};

fn candidates() -> impl Iterator<Item = Model> {
    Model::ALL.iter().copied().filter(|&model| !matches!(CANDIDACIES.of(model), Candidacy::Never))
}

/// Says whether a line makes sense, before the machine is known.
#[derive(Default)]
pub(super) struct Judge(OnceCell<Vec<Tokenizer>>);

impl Judge {
    /// Says whether any machine would accept `body`.
    pub fn accepts(&self, body: &str) -> bool {
        let tokenizers =
            self.0.get_or_init(|| candidates().map(|model| Tokenizer::new(model, Notation::Plain)).collect());
        tokenizers.iter().rev().any(|tokenizer| {
            let glyphs = glyphs::read(tokenizer.model, tokenizer.notation, body.trim_start());
            tokenizer.tokenize(&glyphs, Freedom::Joined, |tokens| is_valid(tokenizer.model, tokens)).1
        })
    }
}

/// Gives the likeliest of a text's readings for the models of one family. The usual one comes first among them.
fn likeliest_in(family: Family, attempt: impl Fn(Model) -> Attempt) -> Attempt {
    let mut models = candidates().filter(|model| model.family() == family);
    let usual = attempt(models.next().expect("each family has a usual model"));
    models.fold(usual, |best, model| {
        let candidacy = CANDIDACIES.of(model);
        if matches!(candidacy, Candidacy::OnlyIfNeeded(needs) if best.faults == 0 && !needs(&best.program)) {
            return best;
        }
        let other = attempt(model);
        let is_better = match candidacy {
            Candidacy::IfNeeded(needs) if other.faults == best.faults => needs(&other.program),
            Candidacy::OnlyIfNeeded(needs) => other.faults <= best.faults && needs(&other.program),
            _ => other.faults < best.faults,
        };
        if is_better { other } else { best }
    })
}

/// Gives the likeliest reading of a text whose lines are `bodies`.
pub(super) fn likeliest(attempt: impl Fn(Model) -> Attempt, bodies: &[&str]) -> Attempt {
    let [zx81, spectrum] = [Family::Zx81, Family::Spectrum].map(|family| likeliest_in(family, &attempt));
    // What a REM says is no clue, but the escapes that it is written in are.
    let statements: Vec<_> = bodies.iter().map(|body| shape::before_remark(body)).collect();
    let has =
        |texts: &[&str], wanted: &[&str]| i32::from(texts.iter().any(|text| wanted.iter().any(|it| text.contains(it))));
    let mentions = |program: &Program, addresses: &[std::ops::Range<u32>]| {
        i32::from(numbers(program).any(|number| addresses.iter().any(|range| range.contains(&number.1))))
    };
    let has_inverse = bodies.iter().filter(|body| body.contains(['%', '['])).any(|body| {
        let starts_inverse = |pair: &[u8]| pair[0] == b'%' && pair[2] == b'%' || pair[0] == b'[' && pair[2] == b']';
        body.as_bytes().windows(3).any(starts_inverse)
    });
    let has_lower_case = !statements.iter().all(|text| shape::is_in_capitals(text));
    // Each family's system variables; on the ZX81 also the first REM, and on the Spectrum the attributes.
    let for_zx81 = 4 * mentions(&zx81.program, &[16385..16390, 16396..16445, 16509..16520])
        + 4 * has(bodies, &["\\##", "\\@@", "\\!:", "\\|:", "\\,,", "\\~~", "▒"])
        + 3 * i32::from(has_inverse)
        + 2 * has(&statements, &["GOTO", "GOSUB", "RAND "])
        + i32::from(bodies.len() >= LONG_ENOUGH);
    let for_spectrum = 4 * mentions(&spectrum.program, &[22528..22529, 23552..23761])
        + 9 * i32::from(spectrum.notation == Notation::Basin)
        + 3 * has(&statements, &["GO TO", "GO SUB", "RANDOMIZE", "^"])
        + 3 * i32::from(has_lower_case);
    // A line that only one family accepts outweighs any of those.
    let is_zx81 = (spectrum.faults, for_zx81) > (zx81.faults, for_spectrum);
    if is_zx81 { zx81 } else { spectrum }
}

/// Gives each whole number in a program, with the keyword before it.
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

/// Says whether a program of the Spectrum family uses the TS2068's keywords, ports or addresses.
pub fn needs_timex(program: &Program) -> bool {
    let timex = Program { model: Model::Ts2068, ..program.unmasked().into_owned() };
    // Machine code that strays outside a REM holds those codes by chance, so the line must make sense.
    let has_keyword =
        timex.lines().any(|line| has_timex_word(line.body) && super::is_accepted(Model::Ts2068, line.body));
    // The video and sound ports, and machine code in a first REM.
    let has_address = numbers(&timex).any(|number| {
        matches!(number, (Some(Keyword::Out), 244..=246 | 255) | (Some(Keyword::Usr | Keyword::Poke), 26710..=26720))
    });
    program.model().family() == Family::Spectrum && (has_keyword || has_address) && !clears_too_low_for_timex(program)
}

/// Says whether a line has one of the TS2068's own keywords.
fn has_timex_word(body: &[u8]) -> bool {
    let mut before = Kind::Symbol(b':');
    words_that_run(Model::Ts2068, body).any(|word| {
        match (std::mem::replace(&mut before, word.kind), word.kind) {
            // This is the Spectrum's ©, with which a line of credits may start.
            (_, Kind::Keyword(Keyword::Reset)) => false,
            // Within a statement, this is a control code.
            (before, Kind::Keyword(Keyword::Delete)) => {
                matches!(before, Kind::Symbol(b':') | Kind::Keyword(Keyword::Then))
            }
            (_, kind) => matches!(kind, Kind::Keyword(keyword) if keyword.code(Model::Zx48).is_none()),
        }
    })
}

/// Says whether a program has a CLEAR that only the Spectrum can obey, because the TS2068 keeps its programs higher up.
/// One that first asks which machine it is on may have a CLEAR for each.
pub fn clears_too_low_for_timex(program: &Program) -> bool {
    let end_on = |model| match &Profile::of(model).firmware {
        Firmware::Spectrum(quirks) => u32::from(quirks.prog) + program.bytes.len() as u32,
        Firmware::Zx81(_) => 0,
    };
    let clears = numbers(program).filter_map(|(keyword, number)| (keyword == Some(Keyword::Clear)).then_some(number));
    clears.max().is_some_and(|highest| (end_on(Model::Zx48)..end_on(Model::Ts2068)).contains(&highest))
}

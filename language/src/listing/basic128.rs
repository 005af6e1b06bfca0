//! Tells whether a program of the Spectrum family needs the 128.

use sinclair_machine::{AY_DATA_128, AY_SELECT_128, Family, Model, Paging};

use super::pieces::{Kind, Piece, spelling, words, words_that_run};
use super::program::Program;
use crate::keyword::Keyword::{self, *};
use crate::layout::spectrum::BANKM;

const MODEL: Model = Model::Zx128;

/// Says whether a program has one of the 128's commands, or uses its hardware and can do without the last two graphics.
pub fn needs_128(program: &Program) -> bool {
    let program = program.unmasked();
    let bodies = || program.lines().map(|line| line.body);
    program.model().family() == Family::Spectrum
        && (bodies().any(has_command) || bodies().any(uses_hardware) && !uses_last_graphics(&program))
}

/// Says whether a program prints or defines the graphics whose codes are keywords on the 128.
pub fn uses_last_graphics(program: &Program) -> bool {
    let is_keyword = |code: u8| matches!(Keyword::from_code(MODEL, code), Some(Spectrum | Play));
    program.lines().any(|line| {
        has_pair(line.body, |before, word| match (before, word.kind, &line.body[word.range.clone()]) {
            (Kind::Keyword(Usr), Kind::String, [_, b't' | b'u' | b'T' | b'U', _]) => true,
            (Kind::Keyword(Chr), Kind::Number, digits) => spelling(MODEL, digits).parse().is_ok_and(is_keyword),
            (_, Kind::String, codes) => codes.iter().any(|&code| code > b'~' && is_keyword(code)),
            _ => false,
        })
    })
}

/// Machine code that strays outside a REM holds these codes by chance, so the line must make sense or start like a PLAY.
fn has_command(body: &[u8]) -> bool {
    let mut kinds = words(MODEL, body).map(|word| word.kind);
    let has_own_word = has_pair(body, |before, word| match word.kind {
        Kind::Symbol(b'!') => matches!(before, Kind::Keyword(Save | Load | Merge | Verify | Cat | Erase)),
        kind => matches!(kind, Kind::Keyword(Play | Spectrum)),
    });
    has_own_word
        && (super::is_accepted(MODEL, body)
            || (kinds.next(), kinds.next()) == (Some(Kind::Keyword(Play)), Some(Kind::String)))
}

fn uses_hardware(body: &[u8]) -> bool {
    let mut keyword = Kind::Blank;
    has_pair(body, |before, word| {
        // A number may be written as VAL "32765".
        keyword = if before == Kind::Keyword(Val) { keyword } else { before };
        let addresses: &[u16] = match keyword {
            Kind::Keyword(Out) => &[Paging::PORT, AY_SELECT_128, AY_DATA_128],
            Kind::Keyword(In) => &[AY_SELECT_128],
            Kind::Keyword(Poke) => &[BANKM.0],
            _ => return false,
        };
        spelling(MODEL, &body[word.range.clone()]).trim_matches('"').parse().is_ok_and(|it| addresses.contains(&it))
    })
}

/// Says whether any word of a line is wanted, given the kind of the word before it.
fn has_pair(body: &[u8], mut is_wanted: impl FnMut(Kind, &Piece) -> bool) -> bool {
    let mut before = Kind::Blank;
    words_that_run(MODEL, body).any(|word| is_wanted(std::mem::replace(&mut before, word.kind), &word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::Tape;

    fn guess(line: &str) -> Model {
        let program = Program::from_text(&format!("10 BORDER 1\n20 {line}\n"), None).unwrap();
        assert_eq!(Tape::from_program(&program).likely_model(), program.model(), "{line} on tape");
        program.model()
    }

    #[test]
    fn its_commands_and_ports_choose_the_128() {
        for line in [
            "PLAY a$",
            "play \"c\"",
            "\\u\"c\"",
            "PLAY \"c\";\"d\"",
            "IF 1 THEN SPECTRUM",
            "LOAD !\"a\"",
            "CAT !",
            "OUT 65533,7",
            "OUT VAL \"32765\",16",
            "POKE 23388,17",
            "PRINT \"\\t\": PLAY \"c\"",
        ] {
            assert_eq!(guess(line), Model::Zx128, "{line}");
        }
    }

    #[test]
    fn the_last_graphics_and_look_alikes_stay_on_the_48k() {
        for line in [
            "PRINT \"\\u\"",
            "OUT 65533,7: PRINT \"\\t\"",
            "OUT 65533,7: PRINT CHR$ 164",
            "OUT 65533,7: POKE USR \"u\",1",
            "LET play=1: PRINT play",
            "LET PLAY=1: LET SPECTRUM=PLAY",
            "REM PLAY \"c\"",
            "PRINT 32765",
            "FORMAT \"b\";9600",
        ] {
            assert_eq!(guess(line), Model::Zx48, "{line}");
        }
    }
}

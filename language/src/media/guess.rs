//! Tells which machine a tape is for. The Spectrums and the TS2068 save alike, so only what was saved can show it.

use sinclair_machine::{Family, Model};

use super::Tape;
use crate::listing::{self, Program};
use crate::profile::Codes;
use crate::profile::keyword::Keyword;
use crate::rom::Rom;

/// In more bytes than this, a picture or other data may seem to call the ROM once.
const TOO_SHORT_FOR_CHANCE: usize = 1000;

pub(super) fn likely_model(tape: &Tape) -> Model {
    if tape.family == Family::Zx81 {
        return Model::Zx81;
    }
    let files = tape.files(Model::Zx48);
    let ends = files.iter().skip(1).map(|next| next.block).chain([tape.blocks.len()]);
    let code = files.iter().zip(ends).flat_map(|(file, end)| match &file.program {
        Some(program) => places_for_code(program),
        None => vec![&tape.blocks[end - 1][..]],
    });
    let programs: Vec<&Program> = files.iter().filter_map(|file| file.program.as_ref()).collect();
    let data: Vec<u8> = programs.iter().copied().flat_map(bytes_in_data).collect();
    let code: Vec<&[u8]> = code.chain([&data[..]]).collect();
    let beyond_chance =
        |bytes: &&[u8]| Rom::Ts2068.count_calls(bytes).saturating_sub((bytes.len() > TOO_SHORT_FOR_CHANCE).into());
    let calls_spectrum: usize = code.iter().map(|bytes| Rom::Zx48.count_calls(bytes)).sum();
    let calls_timex = code.iter().map(beyond_chance).sum::<usize>() > 2 * calls_spectrum;
    // A later program's needs count unless the 128 would spoil another's graphics.
    let sinclair = match programs.iter().position(|program| listing::needs_128(program)) {
        Some(0) => Model::Zx128,
        Some(_) if !programs.iter().any(|program| listing::uses_last_graphics(program)) => Model::Zx128,
        _ => Model::Zx48,
    };
    match programs.first() {
        Some(first) if listing::clears_too_low_for_timex(first) => sinclair,
        _ if calls_timex || programs.iter().any(|program| listing::needs_timex(program)) => Model::Ts2068,
        _ => sinclair,
    }
}

/// Other lines are left out, because STEP has the code of CALL.
fn places_for_code(program: &Program) -> Vec<&[u8]> {
    let bodies = program.lines().map(|line| line.body);
    let remarks = bodies.filter(|body| body.first().copied() == Keyword::Rem.code(program.model()));
    remarks.chain([program.tail(), program.variables()]).collect()
}

/// Gives the numbers of a program's DATA lines, from which it may POKE its code.
fn bytes_in_data(program: &Program) -> impl Iterator<Item = u8> {
    let (data, marker) = (Keyword::Data.code(program.model()), Codes::of(program.model()).number_marker);
    let bodies = program.lines().map(|line| line.body).filter(move |body| body.first().copied() == data);
    bodies.flat_map(<[u8]>::array_windows).filter_map(move |&window| match window {
        [first, 0, 0, byte, 0, 0] if first == marker => Some(byte),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::line::stored;
    use crate::layout::tape::block;

    fn tape(body: &[u8], variables: &[u8]) -> Tape {
        Tape::from_program(&Program::from_memory(Model::Zx48, &stored(10, body), variables))
    }

    #[test]
    fn codes_that_only_look_like_the_timex_keywords_do_not_count() {
        // These are a line of credits, CLS before a control code, and CLS before machine code that holds FREE and PLAY.
        for body in [&b"\x7Fme\r"[..], b"\xFB\x0C\r", b"\xFB\r\x7E\xA4\r"] {
            assert_eq!(tape(body, &[]).likely_model(), Model::Zx48, "{body:?}");
        }
        assert_eq!(tape(b"\xF5\x7E\r", &[]).likely_model(), Model::Ts2068);
    }

    #[test]
    fn one_call_in_a_short_block_counts_beside_a_long_array() {
        // This is CALL CHAN-OPEN, at the TS2068's address.
        let call = [0xCD, 0x30, 0x12];
        let mut tape = tape(b"\xFB\r", &[&b"A\xD3\x07"[..], &[b' '; 2000], &call].concat());
        assert_eq!(tape.likely_model(), Model::Zx48);
        tape.blocks.push(block(255, &call));
        assert_eq!(tape.likely_model(), Model::Ts2068);
    }
}

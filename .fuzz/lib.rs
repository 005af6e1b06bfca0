//! What the fuzz targets ask of anything that a reader accepts: no panic, and nothing lost on the way out and back.

use sinclair_interpreter::{Listing, Program, Renumbering, Tape, TapeError};
use sinclair_language::listing::decode;
use sinclair_language::media::Format;
use sinclair_language::media::cassette::Decoder;

pub fn text(bytes: &[u8]) {
    let text = decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    for listing in Listing::read(&text, None, None).unwrap_or_default() {
        let _ = listing.renumbered(&text, &Renumbering::default());
        let map = &listing.source_map;
        let bytes = map.lines().iter().flat_map(|line| (0..=line.body.len()).map(|at| line.range_of(at..at + 1)));
        let lines = map.lines().iter().flat_map(|line| [line.range.clone(), line.digits.clone()]);
        let diagnostics = listing.diagnostics().into_iter().filter_map(|diagnostic| diagnostic.range);
        for range in bytes.chain(lines).chain(diagnostics) {
            assert!(text.get(range.clone()).is_some(), "{range:?} is no part of the text");
        }
        listing.program.foreign();
        comes_back_from_text(&listing.program);
        Tape::from_program(&listing.program).to_tzx("");
    }
}

pub fn tape(read: Result<Tape, TapeError>) {
    let Ok(mut tape) = read else { return };
    // A snapshot may hold no program, and then its tape is empty.
    if !tape.blocks.is_empty() {
        let again = Tape::from_tzx(&tape.to_tzx("")).expect("our own .tzx can be read");
        assert_eq!(again.blocks, tape.blocks);
    }
    for file in tape.files(tape.likely_model()) {
        let Some(program) = file.program else { continue };
        program.check();
        comes_back_from_text(&program);
        if let Ok((renumbered, _)) = program.renumbered(&Renumbering::default()) {
            tape.replace_program(file.block, &renumbered);
        }
    }
}

/// Tells what the bytes are, and gives them to each of the small readers whatever they are.
pub fn file(bytes: &[u8]) {
    Format::of(bytes, "");
    [Format::P, Format::T81, Format::Plus3Dos].iter().filter_map(|format| format.read(bytes, "A")).for_each(tape);
}

/// A `.sna` file has a fixed length, so the bytes are also repeated to fill one.
pub fn snapshot(bytes: &[u8]) {
    let length = [49_179, 131_103, 147_487][bytes.len() % 3];
    let filled: Vec<u8> = bytes.repeat(length / bytes.len().max(1) + 1).into_iter().take(length).collect();
    for (format, bytes) in [(Format::Z80, bytes), (Format::Szx, bytes), (Format::Sna, &filled)] {
        if let Some(Ok(tape)) = format.read(bytes, "A") {
            tape.files(tape.likely_model());
        }
    }
}

/// Each pair of bytes is a pulse's length and how many such pulses there are, so that short inputs make real signals.
pub fn cassette(bytes: &[u8]) {
    let mut decoder = Decoder::default();
    let lengths = bytes.chunks_exact(2).flat_map(|pair| std::iter::repeat_n(usize::from(pair[0] % 64), pair[1].into()));
    let pulses = lengths.zip([0.5, -0.5].into_iter().cycle());
    let samples: Vec<f32> =
        pulses.flat_map(|(length, level)| std::iter::repeat_n(level, length)).take(1 << 18).collect();
    decoder.play(&samples, 1, 22_050);
    decoder.finish(None).into_iter().flatten().map(Ok).for_each(tape);
}

fn comes_back_from_text(program: &Program) {
    let text = program.to_text();
    let mut read = Program::from_text(&text, None).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    // A name comes back in the plain form, however it was first written.
    program.name().iter().for_each(|name| read.set_name(name));
    assert_eq!(&read, program, "{text}");
}

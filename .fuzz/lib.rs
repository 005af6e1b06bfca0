//! What the fuzz targets ask of anything that a reader accepts: no panic, and nothing lost on the way out and back.

use sinclair_interpreter::{Listing, Program, Renumbering, Tape, TapeError};

pub fn text(text: &str) {
    for listing in Listing::read(text, None, None).unwrap_or_default() {
        let _ = listing.renumbered(text, &Renumbering::default());
        listing.program.check_page();
        comes_back_from_text(&listing.program);
        Tape::from_program(&listing.program).to_tzx("");
    }
}

pub fn tape(read: Result<Tape, TapeError>) {
    let Ok(mut tape) = read else { return };
    let again = Tape::from_tzx(&tape.to_tzx("")).expect("our own .tzx can be read");
    assert_eq!(again.blocks, tape.blocks);
    for file in tape.files(tape.likely_model()) {
        let Some(program) = file.program else { continue };
        program.check();
        comes_back_from_text(&program);
        if let Ok((renumbered, _)) = program.renumbered(&Renumbering::default()) {
            tape.replace_program(file.block, &renumbered);
        }
    }
}

fn comes_back_from_text(program: &Program) {
    let text = program.to_text();
    let mut read = Program::from_text(&text, None).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    // A name comes back in the plain form, however it was first written.
    program.name().iter().for_each(|name| read.set_name(name));
    assert_eq!(&read, program, "{text}");
}

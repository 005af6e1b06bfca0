//! The ZX81 saves its memory from VERSN up to E_LINE: system variables, program, display file and variables. A `.p`
//! file is that image. On tape a name comes first, with its last character inverted. So it does in a `.p81` file, which
//! may hold several programs.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, TapeFile, name_text, word, zx80};
use crate::charset::{self, INVERSE};
use crate::layout::zx81::{
    self, CDFLAG, CH_ADD, D_FILE, DF_CC, DF_SZ, E_LINE, FRAMES, LAST_K, MARGIN, MEM, MEMBOT, NXTLIN, PR_CC, PRBUFF,
    S_POSN, STKBOT, STKEND, T_ADDR, VARS, VERSN,
};
use crate::layout::{Byte, Word, variable};
use crate::listing::{self, Line, Program};
use crate::profile::{Firmware, Profile};

/// An image starts at this address.
const START: usize = VERSN.0 as usize;
const PROGRAM: usize = zx81::PROGRAM as usize;
const RAMTOP_2K: usize = 18432;
const NEWLINE: u8 = charset::newline(Family::Zx81);

pub(super) const LONGEST_NAME: usize = 127;

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    // A name can pass for system variables, so it counts unless the image is sound without it.
    let named = split_name(bytes).filter(|&(_, image)| match is_sound(image) {
        true => !is_sound(bytes),
        false => check(bytes, 0).is_err() && check(image, 0).is_ok() && !zx80::is_image(bytes),
    });
    let Some((mut name, mut rest)) = named else {
        return check(bytes, 0).map(|()| Tape::new(Family::Zx81, vec![bytes.to_vec()]));
    };
    let mut tape = Tape::new(Family::Zx81, Vec::new());
    loop {
        let at = bytes.len() - rest.len();
        let (image, after) = length(rest).and_then(|length| rest.split_at_checked(length)).unwrap_or((rest, &[]));
        let next = split_name(after).filter(|next| is_sound(next.1));
        let fault = push(&mut tape, name, if next.is_some() { image } else { rest }, at).err();
        match next {
            Some(next) if fault.is_none() => (name, rest) = next,
            _ => return tape.survive(fault),
        }
    }
}

/// Adds the image that lies at `offset` of a file.
pub(super) fn push(tape: &mut Tape, name: String, image: &[u8], offset: usize) -> Result<(), TapeError> {
    check(image, offset)?;
    tape.push(image.to_vec(), Some(name)).map_err(|cause| TapeError::new(offset, cause))
}

/// Gives the name that starts a recording, and the image after it.
pub(super) fn split_name(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (codes, image) = bytes.split_at(bytes.iter().take(LONGEST_NAME).position(|&code| code >= INVERSE)? + 1);
    Some((name(codes), image))
}

pub(super) fn name(codes: &[u8]) -> String {
    name_text(Family::Zx81, &codes.iter().map(|code| code & !INVERSE).collect::<Vec<_>>())
}

/// Gives an image with its name before it, as it goes to tape.
pub(super) fn recording(name: &str, image: &[u8]) -> Vec<u8> {
    let mut codes = listing::known_characters(Model::Zx81, name);
    codes.retain(|&code| code < INVERSE);
    codes.truncate(LONGEST_NAME);
    let last = codes.pop().unwrap_or(0);
    [&codes[..], &[last | INVERSE], image].concat()
}

/// Gives the length that an image says it has.
pub(super) fn length(image: &[u8]) -> Option<usize> {
    pointer(image, E_LINE).filter(|&end| end >= PROGRAM).map(|end| end - START)
}

fn has_areas_in_order(image: &[u8]) -> bool {
    [Some(PROGRAM), pointer(image, D_FILE), pointer(image, VARS), pointer(image, E_LINE)].is_sorted()
}

/// Says whether the first 32 bytes of an image are as the ROM leaves them, which other bytes hardly ever are.
pub(super) fn starts_as_saved(image: &[u8]) -> bool {
    has_areas_in_order(image) && pointer(image, MEM) == Some(MEMBOT.0.into())
}

/// Says whether the system variables describe the image, though it may be cut off.
pub(super) fn is_sound(image: &[u8]) -> bool {
    let has_screen = || pointer(image, D_FILE).and_then(|screen| image.get(screen - START)) == Some(&NEWLINE);
    starts_as_saved(image) || has_areas_in_order(image) && has_screen() && check(image, 0).is_ok()
}

pub(super) fn has_end_marker(image: &[u8]) -> bool {
    length(image).is_some_and(|length| image.get(length - 1).is_none_or(|&last| last == variable::END))
}

/// Brings a cut-off image to its length with end markers, so that the lines before the cut can be read. Gives whether
/// it was cut off.
pub(super) fn fill_out(image: &mut Vec<u8>) -> bool {
    let whole = length(image).filter(|_| check(image, 0).is_err());
    whole.inspect(|&length| image.resize(length, variable::END)).is_some()
}

fn pointer(image: &[u8], variable: Word) -> Option<usize> {
    word(image, usize::from(variable.0) - START)
}

/// Says whether an image that lies at `start` in its file is whole.
pub(super) fn check(image: &[u8], start: usize) -> Result<(), TapeError> {
    if zx80::is_image(image) && !starts_as_saved(image) {
        return Err(TapeError::new(start, zx80::NOT_RUN));
    }
    let cut_off = |length: usize| {
        let cause = format!("the program is cut off: it has {} of its {length} bytes", image.len());
        TapeError::new(start + image.len(), cause)
    };
    let end = pointer(image, E_LINE).ok_or_else(|| cut_off(PROGRAM - START))?;
    if end < PROGRAM {
        let cause = format!("this is no ZX81 program: E_LINE is {end}, below the start of the program area");
        return Err(TapeError::new(start + usize::from(E_LINE.0) - START, cause));
    }
    // Some tools leave the end marker of the variables out.
    if image.len() + 1 < end - START { Err(cut_off(end - START)) } else { Ok(()) }
}

pub(super) fn file(model: Model, block: usize, name: Option<&String>, image: &[u8]) -> TapeFile {
    let program = program(model, image).map(|program| Program { name: name.cloned(), ..program });
    let description = match program.as_ref().map(Program::autostart) {
        Some(Some(line)) => format!("program LINE {line}"),
        Some(None) => "program".to_owned(),
        None => "memory with no program area".to_owned(),
    };
    TapeFile { block, name: name.cloned(), description, length: image.len(), program, place: None }
}

fn area(image: &[u8], start: usize, end: usize) -> Option<&[u8]> {
    image.get(start.checked_sub(START)?..end.checked_sub(START)?)
}

fn program(model: Model, image: &[u8]) -> Option<Program> {
    let variables = area(image, pointer(image, VARS)?, pointer(image, E_LINE)?.saturating_sub(1)).unwrap_or_default();
    let mut program = Program::from_memory(model, area(image, PROGRAM, pointer(image, D_FILE)?)?, variables);
    // A program that saved itself goes on from the line after the SAVE.
    let next = pointer(image, NXTLIN)?;
    let autostart = program.lines().find(|line| PROGRAM + line.offset == next).map(|line| line.number());
    program.autostart = autostart;
    Some(program)
}

/// Gives what a machine in SLOW mode would save, with a clear screen.
///
/// A program that may fit in 2K gets the collapsed display file of a small machine, which a 16K one expands when a
/// command is entered. One that starts by itself keeps the full file if it may reach into it.
pub(super) fn image(program: &Program) -> Vec<u8> {
    let mut system = [0; PROGRAM - START];
    // T_ADDR is where the ROM's table of command syntax stands after a SAVE.
    set_words(
        &mut system,
        &[(MEM, MEMBOT.0.into()), (LAST_K, 0xFFFF), (T_ADDR, 3213), (FRAMES, 0xFFFF), (S_POSN, 24 << 8 | 33)],
    );
    let margin = match &Profile::of(program.model()).firmware {
        Firmware::Zx81(quirks) => quirks.margin,
        Firmware::Spectrum(_) => 0,
    };
    for (Byte(address), value) in [(DF_SZ, 2), (MARGIN, margin), (PR_CC, 188), (CDFLAG, 64), (PRBUFF.byte(32), NEWLINE)]
    {
        system[usize::from(address) - START] = value;
    }
    let reaches_in = |line: Line| ["PEEK", "POKE", "USR"].iter().any(|keyword| line.text().contains(keyword));
    let is_small = PROGRAM + program.bytes().len() + program.variables().len() < RAMTOP_2K;
    let is_collapsed = is_small && !(program.autostart().is_some() && program.lines().any(reaches_in));
    let row = [vec![0; if is_collapsed { 0 } else { 32 }], vec![NEWLINE]].concat();
    let screen = [vec![NEWLINE], row.repeat(24)].concat();
    assemble(&system, program, &screen, 1)
}

/// Gives `old` with another program, and its own screen and system variables.
pub(super) fn with_program(old: &[u8], program: &Program) -> Vec<u8> {
    let parts = || {
        let (d_file, vars) = (pointer(old, D_FILE)?, pointer(old, VARS)?);
        Some((area(old, START, PROGRAM)?, area(old, d_file, vars)?, pointer(old, DF_CC)?.saturating_sub(d_file)))
    };
    parts().map_or_else(|| image(program), |(system, screen, cursor)| assemble(system, program, screen, cursor))
}

/// `cursor` is the print position's distance into `screen`.
fn assemble(system: &[u8], program: &Program, screen: &[u8], cursor: usize) -> Vec<u8> {
    let mut image = [system, program.bytes(), screen, program.variables(), &[variable::END]].concat();
    let (d_file, e_line) = (PROGRAM + program.bytes().len(), START + image.len());
    let first = program.autostart().and_then(|start| program.lines().find(|line| line.number() >= start));
    let next = first.map_or(d_file, |line| PROGRAM + line.offset);
    set_words(&mut image, &[(D_FILE, d_file), (DF_CC, d_file + cursor), (VARS, d_file + screen.len())]);
    set_words(&mut image, &[(E_LINE, e_line), (STKBOT, e_line + 5), (STKEND, e_line + 5)]);
    set_words(&mut image, &[(CH_ADD, next - 1), (NXTLIN, next)]);
    image
}

fn set_words(image: &mut [u8], words: &[(Word, usize)]) {
    for &(Word(address), value) in words {
        image[usize::from(address) - START..][..2].copy_from_slice(&(value as u16).to_le_bytes());
    }
}

//! The ZX81 saves its memory from VERSN up to E_LINE: system variables, program, display file and variables. A `.p`
//! file is that image. On tape, and in some `.81` files, a name comes first, with its last character inverted.

use sinclair_machine::{Family, Model};

use super::{Tape, TapeError, TapeFile, name_text, word};
use crate::charset::{self, INVERSE};
use crate::listing::{Line, Program};

const VERSN: usize = 16393;
const D_FILE: usize = 16396;
const DF_CC: usize = 16398;
const VARS: usize = 16400;
const E_LINE: usize = 16404;
const CH_ADD: usize = 16406;
const STKBOT: usize = 16410;
const STKEND: usize = 16412;
const MEM: usize = 16415;
const DF_SZ: usize = 16418;
const LAST_K: usize = 16421;
const MARGIN: usize = 16424;
const NXTLIN: usize = 16425;
const T_ADDR: usize = 16432;
const FRAMES: usize = 16436;
const PR_CC: usize = 16440;
const S_POSN: usize = 16441;
const CDFLAG: usize = 16443;
const PRBUFF: usize = 16444;
const MEMBOT: usize = 16477;
const PROGRAM: usize = 16509;
const RAMTOP_2K: usize = 18432;

const NEWLINE: u8 = charset::newline(Family::Zx81);
const END_MARKER: u8 = 0x80;
pub(super) const LONGEST_NAME: usize = 127;

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    let (name, image) = match (check(bytes, 0), split_name(bytes)) {
        (Ok(()), _) => (None, bytes),
        (Err(_), Some((name, image))) if check(image, 0).is_ok() => (Some(name), image),
        (Err(fault), _) => return Err(fault),
    };
    Ok(Tape { names: name.into_iter().collect(), ..Tape::new(Family::Zx81, vec![image.to_vec()]) })
}

/// The name that starts a recording, and the image after it.
pub(super) fn split_name(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (name, image) = bytes.split_at(bytes.iter().take(LONGEST_NAME).position(|&code| code >= INVERSE)? + 1);
    let plain: Vec<u8> = name.iter().map(|code| code & !INVERSE).collect();
    Some((name_text(Family::Zx81, &plain), image))
}

fn pointer(image: &[u8], address: usize) -> Option<usize> {
    word(image, address - VERSN)
}

/// Whether an image that lies at `start` in its file is whole.
pub(super) fn check(image: &[u8], start: usize) -> Result<(), TapeError> {
    let cut_off = |length: usize| {
        let cause = format!("the program is cut off: it has {} of its {length} bytes", image.len());
        TapeError::new(start + image.len(), cause)
    };
    let end = pointer(image, E_LINE).ok_or_else(|| cut_off(PROGRAM - VERSN))?;
    if end < PROGRAM {
        let cause = format!("this is no ZX81 program: E_LINE is {end}, below the start of the program area");
        return Err(TapeError::new(start + E_LINE - VERSN, cause));
    }
    // Some tools leave the end marker of the variables out.
    if image.len() + 1 < end - VERSN { Err(cut_off(end - VERSN)) } else { Ok(()) }
}

pub(super) fn file(model: Model, block: usize, name: Option<&String>, image: &[u8]) -> TapeFile {
    let program = program(model, image).map(|program| Program { name: name.cloned(), ..program });
    let description = match program.as_ref().map(Program::autostart) {
        Some(Some(line)) => format!("program LINE {line}"),
        Some(None) => "program".to_owned(),
        None => "memory with no program area".to_owned(),
    };
    TapeFile { block, name: name.cloned(), description, length: image.len(), program }
}

fn area(image: &[u8], start: usize, end: usize) -> Option<&[u8]> {
    image.get(start.checked_sub(VERSN)?..end.checked_sub(VERSN)?)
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

/// What a machine in SLOW mode would save, with a clear screen.
///
/// A program that may fit in 2K gets the collapsed display file of a small machine, which a 16K one expands when a
/// command is entered. One that starts by itself keeps the full file if it may reach into it.
pub(super) fn image(program: &Program) -> Vec<u8> {
    let mut system = [0; PROGRAM - VERSN];
    // T_ADDR is where the ROM's table of command syntax stands after a SAVE.
    set_words(
        &mut system,
        &[(MEM, MEMBOT), (LAST_K, 0xFFFF), (T_ADDR, 3213), (FRAMES, 0xFFFF), (S_POSN, 24 << 8 | 33)],
    );
    let margin = if program.model() == Model::Ts1000 { 31 } else { 55 };
    for (address, value) in [(DF_SZ, 2), (MARGIN, margin), (PR_CC, 188), (CDFLAG, 64), (PRBUFF + 32, NEWLINE)] {
        system[address - VERSN] = value;
    }
    let reaches_in = |line: Line| ["PEEK", "POKE", "USR"].iter().any(|keyword| line.text().contains(keyword));
    let is_small = PROGRAM + program.bytes().len() + program.variables().len() < RAMTOP_2K;
    let is_collapsed = is_small && !(program.autostart().is_some() && program.lines().any(reaches_in));
    let row = [vec![0; if is_collapsed { 0 } else { 32 }], vec![NEWLINE]].concat();
    let screen = [vec![NEWLINE], row.repeat(24)].concat();
    assemble(&system, program, &screen, 1)
}

/// `old` with another program, and its own screen and system variables.
pub(super) fn with_program(old: &[u8], program: &Program) -> Vec<u8> {
    let parts = || {
        let (d_file, vars) = (pointer(old, D_FILE)?, pointer(old, VARS)?);
        Some((area(old, VERSN, PROGRAM)?, area(old, d_file, vars)?, pointer(old, DF_CC)?.saturating_sub(d_file)))
    };
    parts().map_or_else(|| image(program), |(system, screen, cursor)| assemble(system, program, screen, cursor))
}

/// `cursor` is the print position's distance into `screen`.
fn assemble(system: &[u8], program: &Program, screen: &[u8], cursor: usize) -> Vec<u8> {
    let mut image = [system, program.bytes(), screen, program.variables(), &[END_MARKER]].concat();
    let (d_file, e_line) = (PROGRAM + program.bytes().len(), VERSN + image.len());
    let first = program.autostart().and_then(|start| program.lines().find(|line| line.number() >= start));
    let next = first.map_or(d_file, |line| PROGRAM + line.offset);
    set_words(&mut image, &[(D_FILE, d_file), (DF_CC, d_file + cursor), (VARS, d_file + screen.len())]);
    set_words(&mut image, &[(E_LINE, e_line), (STKBOT, e_line + 5), (STKEND, e_line + 5)]);
    set_words(&mut image, &[(CH_ADD, next - 1), (NXTLIN, next)]);
    image
}

fn set_words(image: &mut [u8], words: &[(usize, usize)]) {
    for &(address, value) in words {
        image[address - VERSN..][..2].copy_from_slice(&(value as u16).to_le_bytes());
    }
}

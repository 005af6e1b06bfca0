//! SAVE and LOAD. A file is all of memory from VERSN to E_LINE, so a program that saved itself goes on when loaded.

use sinclair_language::report::Report;

use super::system::*;
use super::{restore_mode, set_slow};
use crate::runtime::{Core, Result, Span};
use crate::screen;

/// Gives the name as text, if there is one. The ROM marks its end by inverting the last character where it lies,
/// even in the program.
fn take_name(core: &mut Core, name: Span) -> Option<String> {
    let last = (name.length as u8).checked_sub(1).filter(|&last| last < 0x80)?;
    let text = screen::zx81_row(&core.text(name).iter().map(|code| code & !INVERSE).collect::<Vec<_>>());
    let address = name.address.wrapping_add(name.length & 0xFF00 | u16::from(last));
    core.machine.poke(address, core.peek(address) | INVERSE);
    core.note_writes();
    Some(text)
}

pub fn save(core: &mut Core, name: Span) -> Result<()> {
    let name = take_name(core, name).ok_or(Report::InvalidFileName)?;
    set_slow(core, false);
    let image = core.machine.memory.slice(VERSN, usize::from(core.word(E_LINE).saturating_sub(VERSN)));
    core.host.save(&format!("{name}.p"), image);
    restore_mode(core);
    Ok(())
}

pub fn load(core: &mut Core, name: Span) -> Result<()> {
    let name = take_name(core, name).unwrap_or_default();
    load_next(core, &name)
}

pub fn load_next(core: &mut Core, name: &str) -> Result<()> {
    let image = core.next_block(name)?;
    let e_line = usize::from(E_LINE - VERSN);
    let end = image.get(e_line..e_line + 2).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]));
    if !(PROGRAM..core.stack).contains(&end) {
        return Err(Report::OutOfMemory.into());
    }
    core.catch_up();
    core.machine.memory.store(VERSN, &image[..image.len().min(usize::from(end - VERSN))]);
    core.set_word(FRAMES, core.word(FRAMES) ^ core.settings.frames & 0x7FFF);
    core.set_word(MEM, MEMBOT);
    IN_INPUT.set(core, false);
    core.forget();
    restore_mode(core);
    Ok(())
}

//! SAVE and LOAD. A file is all of memory from VERSN to E_LINE, so a program that saved itself goes on when loaded.

use sinclair_language::layout::zx81::*;
use sinclair_language::report::Report;

use super::codes::*;
use super::{restore_mode, set_slow};
use crate::firmware::{Reentry, System};
use crate::screen;
use crate::stop::Result;
use crate::store::{Span, Store};

/// Gives the name as text, if there is one. The ROM marks its end by inverting the last character where it lies,
/// even in the program.
fn take_name(store: &mut Store, name: Span) -> Option<String> {
    let last = (name.length as u8).checked_sub(1).filter(|&last| last < 0x80)?;
    let text = screen::zx81_row(&store.text(name).iter().map(|code| code & !INVERSE).collect::<Vec<_>>());
    let address = name.address.wrapping_add(name.length & 0xFF00 | u16::from(last));
    store.machine.poke(address, store.byte(address) | INVERSE);
    store.note_writes();
    Some(text)
}

pub fn save(system: &mut System<impl Reentry>, name: Span) -> Result<()> {
    let name = take_name(&mut system.store, name).ok_or(Report::InvalidFileName)?;
    set_slow(system, false);
    let image =
        system.store.machine.memory.slice(VERSN.0, usize::from(system.store.get(E_LINE).saturating_sub(VERSN.0)));
    system.host.save(&format!("{name}.p"), image);
    restore_mode(system);
    Ok(())
}

pub fn load(system: &mut System<impl Reentry>, name: Span) -> Result<()> {
    let name = take_name(&mut system.store, name).unwrap_or_default();
    load_next(system, &name)
}

/// Fits 32K if a file that ends at `end` needs it, and moves RAMTOP and the stack up as its owner would have.
fn grow_ram_for(system: &mut System<impl Reentry>, end: u16) {
    const MORE: u16 = 16 * 1024;
    let (settings, store) = (&mut system.settings, &mut system.store);
    let may_grow = settings.ram_may_grow && settings.ram_k == 16 && !system.schedule.frames.is_running_code();
    if may_grow && store.stack < 2 * MORE && (store.stack..store.stack + MORE).contains(&end) {
        settings.ram_k = 32;
        store.machine.memory.fit_32k();
        store.machine.memory.copy(store.stack, store.stack + MORE, usize::from(2 * MORE - store.stack));
        store.stack += MORE;
        [RAMTOP, ERR_SP].into_iter().for_each(|pointer| store.set(pointer, store.get(pointer).wrapping_add(MORE)));
    }
}

pub fn load_next(system: &mut System<impl Reentry>, name: &str) -> Result<()> {
    system.host.search_tape();
    let image = system.next_block(name)?;
    let e_line = usize::from(E_LINE.0 - VERSN.0);
    let end = image.get(e_line..e_line + 2).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]));
    grow_ram_for(system, end);
    if !(PROGRAM..system.store.stack).contains(&end) {
        return Err(Report::OutOfMemory.into());
    }
    system.update_frames();
    system.store.machine.memory.store(VERSN.0, &image[..image.len().min(usize::from(end - VERSN.0))]);
    system.store.set(FRAMES, system.store.get(FRAMES) ^ system.settings.frames & 0x7FFF);
    system.store.set(MEM, MEMBOT.0);
    system.store.set(IN_INPUT, false);
    system.store.invalidate_caches();
    restore_mode(system);
    Ok(())
}

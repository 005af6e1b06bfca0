//! Making and reclaiming room, finding lines, and the scraps of ROM that programs borrow as instructions.

use sinclair_language::layout::Word;
use sinclair_language::report::Report;
use sinclair_language::rom::Memory;
use sinclair_machine::Cpu;

use super::{is_zx81, jump, poke_word, return_flags, return_hl, stack};
use crate::cost;
use crate::firmware::spectrum::list::LINE_NUMBER_BITS;
use crate::firmware::{self, Reentry, System, spectrum};
use crate::stop::Result;
use crate::store::Store;

pub(super) fn call(system: &mut System<impl Reentry>, routine: Memory) -> Result<()> {
    let (cpu, store) = (system.store.machine.cpu.clone(), &mut system.store);
    match routine {
        Memory::MakeRoom => make_room(store, cpu.bc),
        Memory::OneSpace => make_room(store, 1),
        Memory::Reclaim2 => reclaim(store, cpu.hl, cpu.bc),
        Memory::Reclaim1 => reclaim(store, cpu.de, cpu.hl.wrapping_sub(cpu.de)),
        Memory::BcSpaces => take_work_space(store),
        Memory::SetWork => empty_work_space(store),
        Memory::SetMin => empty_edit_line(store),
        Memory::Clear => firmware::clear_for_run(system),
        Memory::TestRoom => test_room(store, store.get(store.map.stkend), cpu.bc, cpu.sp),
        Memory::TestRoomPlus3 => test_room(store, cpu.hl, cpu.bc, cpu.sp),
        Memory::FreeMem => free_memory(store),
        Memory::LineAddr => find_line(store),
        Memory::NextOne => next_item(store),
        Memory::Differ => difference(store),
        Memory::Multiply => multiply(store),
        Memory::Randomize => {
            firmware::set_seed(system, cpu.bc);
            Ok(())
        }
        Memory::CpLines => {
            let number = store.word(cpu.hl).swap_bytes();
            return_flags(store, number < cpu.bc, number == cpu.bc)
        }
        Memory::LineNo => line_number(store),
        Memory::Pointers => move_pointers(store),
        Memory::Indexer => index(store),
        Memory::Ret => Ok(()),
        Memory::CallJump => jump(store, cpu.hl),
    }
}

fn make_room(store: &mut Store, length: u16) -> Result<()> {
    let at = store.cpu().hl;
    store.make_room(at, length.into())?;
    // The room may be inside a variable, whose length the code is about to change.
    store.invalidate_caches();
    (store.machine.cpu.bc, store.machine.cpu.de) = (0, at.wrapping_add(length).wrapping_sub(1));
    return_hl(store, at.wrapping_sub(1))
}

fn reclaim(store: &mut Store, at: u16, length: u16) -> Result<()> {
    store.invalidate_caches();
    store.reclaim(at, length.into());
    (store.machine.cpu.bc, store.machine.cpu.de) = (0, store.get(store.map.stkend).wrapping_add(1));
    return_hl(store, at)
}

fn take_work_space(store: &mut Store) -> Result<()> {
    let length = store.cpu().bc;
    let start = store.reserve(length.into())?;
    store.machine.cpu.de = start;
    return_hl(store, start.wrapping_add(length).wrapping_sub(1))
}

fn empty_work_space(store: &mut Store) -> Result<()> {
    store.clear_work_space();
    if is_zx81(store) { return_hl(store, store.get(store.map.stkend)) } else { stack::empty(store) }
}

fn empty_edit_line(store: &mut Store) -> Result<()> {
    spectrum::commands::empty_edit_line(store);
    stack::empty(store)
}

fn test_room(store: &mut Store, start: u16, length: u16, sp: u16) -> Result<()> {
    let limit = if store.map.stack_top.is_some() { store.get(store.map.ramtop) } else { sp };
    let end = start.checked_add(length).ok_or(Report::OutOfMemory)?;
    let needed = end.checked_add(store.map.spare).filter(|&needed| needed < limit).ok_or(Report::OutOfMemory)?;
    store.machine.cpu.de = end;
    return_hl(store, needed.wrapping_sub(limit))?;
    return_flags(store, true, false)
}

fn free_memory(store: &mut Store) -> Result<()> {
    test_room(store, store.get(store.map.stkend), 0, store.cpu().sp.wrapping_sub(2))?;
    store.machine.cpu.bc = store.cpu().hl;
    Ok(())
}

fn find_line(store: &mut Store) -> Result<()> {
    let wanted = store.cpu().hl;
    let (mut before, mut at) = (store.program_start(), store.program_start());
    while store.line_number_at(at).is_some_and(|number| number < wanted) && store.line_after(at) > at {
        (before, at) = (at, store.line_after(at));
        store.spend(cost::PASSING_LINE);
    }
    let cpu = &mut store.machine.cpu;
    (cpu.bc, cpu.de, cpu.hl) = (wanted, before, at);
    return_flags(store, false, store.line_number_at(at) == Some(wanted))
}

fn line_number(store: &mut Store) -> Result<()> {
    let Cpu { de, hl, .. } = *store.cpu();
    let found = [hl, de].into_iter().find(|&at| store.byte(at) & !(LINE_NUMBER_BITS >> 8) as u8 == 0);
    store.machine.cpu.de = found.map_or(0, |at| store.word(at).swap_bytes());
    return_hl(store, found.unwrap_or(hl).wrapping_add(1))
}

fn move_pointers(store: &mut Store) -> Result<()> {
    let (Cpu { bc, hl, .. }, stkend) = (store.machine.cpu.clone(), store.get(store.map.stkend));
    for pointer in (store.map.first_pointer.0..=store.map.stkend.0).step_by(2).map(Word) {
        if store.get(pointer) > hl {
            poke_word(store, pointer, store.get(pointer).wrapping_add(bc));
        }
    }
    (store.machine.cpu.bc, store.machine.cpu.de) = (stkend.wrapping_sub(hl).wrapping_add(1), stkend);
    Ok(())
}

fn index(store: &mut Store) -> Result<()> {
    let (table, wanted) = (store.cpu().hl, store.cpu().c());
    let mut keys = (0..=u16::MAX).step_by(2).map(|offset| table.wrapping_add(offset));
    let at = keys.find(|&at| [0, wanted].contains(&store.machine.peek(at))).unwrap_or(table);
    let key = store.machine.peek(at);
    store.machine.cpu.set_a(key);
    return_hl(store, at.wrapping_add((key != 0).into()))?;
    return_flags(store, key != 0, true)
}

fn next_item(store: &mut Store) -> Result<()> {
    let at = store.cpu().hl;
    (store.machine.cpu.hl, store.machine.cpu.de) = (store.next_item(at), at);
    difference(store)
}

fn difference(store: &mut Store) -> Result<()> {
    let cpu = &mut store.machine.cpu;
    (cpu.bc, cpu.de, cpu.hl) = (cpu.hl.wrapping_sub(cpu.de), cpu.hl, cpu.de);
    Ok(())
}

fn multiply(store: &mut Store) -> Result<()> {
    let (product, is_too_big) = store.cpu().hl.overflowing_mul(store.cpu().de);
    return_hl(store, product)?;
    return_flags(store, is_too_big, false)
}

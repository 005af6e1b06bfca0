//! Making and reclaiming room, finding lines, and the scraps of ROM that programs borrow as instructions.

use sinclair_language::report::Report;

use super::{NONE, Section, answer, cpu, entry, give_hl, is_zx81, jump, stack};
use crate::firmware::spectrum;
use crate::runtime::{Core, Result};

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "Memory", replaces_image: false, entries: &[
    entry([0x099E, 0x1655, 0x12BB], "MAKE-ROOM", 0, "Opens BC bytes at HL. HL is before them; DE is the last of them.",
        |core| make_room(core, cpu(core).bc)),
    entry([0x099B, 0x1652, 0x12B8], "ONE-SPACE", 10, "The same for one byte.", |core| make_room(core, 1)),
    entry([0x0A60, 0x19E8, 0x1750], "RECLAIM-2", 0, "Closes up BC bytes at HL, which stays.",
        |core| reclaim(core, cpu(core).hl, cpu(core).bc)),
    entry([0x0A5D, 0x19E5, 0x174D], "RECLAIM-1", 70, "Closes up the bytes from DE to just before HL. HL = the old DE.",
        |core| reclaim(core, cpu(core).de, cpu(core).hl.wrapping_sub(cpu(core).de))),
    entry([0x0030, 0x0030, 0x0030], "BC-SPACES", 2000, "`RST 48`. Takes BC bytes of work space. DE is the first of them; HL the last.",
        take_work_space),
    entry([0x14A3, 0x16BF, 0x134E], "SET-WORK", 120, "Empties the work space and the calculator stack.", empty_work_space),
    entry([NONE, 0x16B0, 0x133F], "SET-MIN", 200, "The same, and the edit line.", empty_edit_line),
    entry([0x149A, NONE, NONE], "CLEAR", 100, "CLEAR.", |core| core.firmware.clear(core)),
    entry([0x0EC5, 0x1F05, 0x1FBB], "TEST-ROOM", 80, "Report 4 unless BC more bytes fit. HL = minus what would be left.",
        |core| test_room(core, core.word(core.layout.stkend), cpu(core).bc, cpu(core).sp)),
    entry([0x0EC8, NONE, NONE], "TEST-ROOM+3", 65, "The same, above HL and not STKEND.",
        |core| test_room(core, cpu(core).hl, cpu(core).bc, cpu(core).sp)),
    entry([NONE, 0x1F1A, NONE], "FREE-MEM", 130, "BC = 65536 less the free memory: `PRINT 65536-USR 7962`.", free_memory),
    entry([0x09D8, 0x196E, 0x16D6], "LINE-ADDR", 100,
        "HL = the address of line HL, with zero, or of the first line after it. DE = that of the line before.", find_line),
    entry([0x09F2, 0x19B8, 0x1720], "NEXT-ONE", 190, "DE = the address after the line or variable at HL; BC = its length.", next_item),
    entry([0x0A17, 0x19DD, 0x1745], "DIFFER", 55, "BC = HL - DE, and those two change places.", difference),
    entry([NONE, 0x30A9, 0x3468], "HL=HL*DE", 900, "HL = HL * DE. Carry if that is too big.", multiply),
    entry([0x0E6F, 0x1E52, 0x1ED7], "RANDOMIZE", 60, "RANDOMIZE BC.", |core| { core.set_seed(cpu(core).bc); Ok(()) }),
    entry([NONE, 0x0052, 0x0052], "RET", 10, "Returns at once, so that code can find its own address.", |_| Ok(())),
    entry([NONE, 0x007C, 0x007C], "RET", 10, "The same.", |_| Ok(())),
    entry([NONE, 0x096F, NONE], "RET", 10, "The same. `POKE 23739,111` sends the screen's output here, to hide LOAD's messages.", |_| Ok(())),
    entry([NONE, 0x0A4E, 0x0565], "RET", 10, "The same.", |_| Ok(())),
    entry([NONE, 0x1FFB, NONE], "RET", 10, "The same.", |_| Ok(())),
    entry([0x0044, 0x162C, 0x1264], "CALL-JUMP", 4, "Jumps to HL.", |core| jump(core, cpu(core).hl)),
    entry([NONE, 0x006F, 0x006F], "CALL-JUMP", 4, "The same.", |core| jump(core, cpu(core).hl)),
]};

fn make_room(core: &mut Core, length: u16) -> Result<()> {
    let at = cpu(core).hl;
    core.make_room(at, length.into())?;
    // The room may be inside a variable, whose length the code is about to change.
    core.forget();
    (core.machine.cpu.bc, core.machine.cpu.de) = (0, at.wrapping_add(length).wrapping_sub(1));
    give_hl(core, at.wrapping_sub(1))
}

fn reclaim(core: &mut Core, at: u16, length: u16) -> Result<()> {
    core.forget();
    core.reclaim(at, length.into());
    (core.machine.cpu.bc, core.machine.cpu.de) = (0, core.word(core.layout.stkend).wrapping_add(1));
    give_hl(core, at)
}

fn take_work_space(core: &mut Core) -> Result<()> {
    let length = cpu(core).bc;
    let start = core.reserve(length.into())?;
    core.machine.cpu.de = start;
    give_hl(core, start.wrapping_add(length).wrapping_sub(1))
}

fn empty_work_space(core: &mut Core) -> Result<()> {
    core.clear_work_space();
    if is_zx81(core) { give_hl(core, core.word(core.layout.stkend)) } else { stack::empty(core) }
}

fn empty_edit_line(core: &mut Core) -> Result<()> {
    spectrum::commands::empty_edit_line(core);
    stack::empty(core)
}

fn test_room(core: &mut Core, start: u16, length: u16, sp: u16) -> Result<()> {
    let limit = if core.layout.stack_top.is_some() { core.word(core.layout.ramtop) } else { sp };
    let end = start.checked_add(length).ok_or(Report::OutOfMemory)?;
    let needed = end.checked_add(core.layout.spare).filter(|&needed| needed < limit).ok_or(Report::OutOfMemory)?;
    core.machine.cpu.de = end;
    give_hl(core, needed.wrapping_sub(limit))?;
    answer(core, true, false)
}

fn free_memory(core: &mut Core) -> Result<()> {
    test_room(core, core.word(core.layout.stkend), 0, cpu(core).sp.wrapping_sub(2))?;
    core.machine.cpu.bc = cpu(core).hl;
    Ok(())
}

fn find_line(core: &mut Core) -> Result<()> {
    let wanted = cpu(core).hl;
    let (mut before, mut at) = (core.program_start(), core.program_start());
    while core.line_number_at(at).is_some_and(|number| number < wanted) && core.line_after(at) > at {
        (before, at) = (at, core.line_after(at));
        core.spend(crate::runtime::cost::PASSING_LINE);
    }
    let cpu = &mut core.machine.cpu;
    (cpu.bc, cpu.de, cpu.hl) = (wanted, before, at);
    answer(core, false, core.line_number_at(at) == Some(wanted))
}

fn next_item(core: &mut Core) -> Result<()> {
    let at = cpu(core).hl;
    (core.machine.cpu.hl, core.machine.cpu.de) = (core.next_item(at), at);
    difference(core)
}

fn difference(core: &mut Core) -> Result<()> {
    let cpu = &mut core.machine.cpu;
    (cpu.bc, cpu.de, cpu.hl) = (cpu.hl.wrapping_sub(cpu.de), cpu.hl, cpu.de);
    Ok(())
}

fn multiply(core: &mut Core) -> Result<()> {
    let (product, is_too_big) = cpu(core).hl.overflowing_mul(cpu(core).de);
    give_hl(core, product)?;
    answer(core, is_too_big, false)
}

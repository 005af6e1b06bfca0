//! Between the registers and the calculator stack.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::text::NUMBER_LENGTH;
use sinclair_machine::Cpu;

use super::landmarks::{TS2068, ZX48, ZX81};
use super::{Landmarks, NONE, Section, answer, cpu, entry, give_hl, line};
use crate::runtime::{Core, Result, Value};

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "The calculator stack", replaces_image: false, entries: &[
    entry([0x151D, 0x2D28, 0x30E6], "STACK-A", 700, "Stacks A. HL points at it; DE = STKEND.", |core| stack_whole(core, cpu(core).a().into())),
    entry([ZX81.stack_bc, ZX48.stack_bc, TS2068.stack_bc], "STACK-BC", 700, "The same for BC.", |core| stack_whole(core, cpu(core).bc)),
    entry([NONE, 0x2AB6, 0x2E74], "STK-STORE", 310, "Stacks the five bytes A, E, D, C and B. HL = STKEND.", store),
    entry([0x12C3, 0x2AB2, 0x2E70], "STK-STO-$", 330, "The same, for the string of BC characters at DE.", store_string),
    entry([NONE, 0x2AB1, 0x2E6F], "STK-ST-0", 330, "The same, with 0 in A.", |core| { core.machine.cpu.set_a(0); store_string(core) }),
    entry([NONE, 0x33B4, 0x3773], "STACK-NUM", 400, "Stacks the five bytes at HL. HL is after them; DE = STKEND.", stack_from_memory),
    entry([0x19F6, 0x33C0, 0x377F], "MOVE-FP", 280, "Copies five bytes from HL to DE, and leaves both after them.", copy),
    entry([0x13F8, 0x2BF1, 0x2FAF], "STK-FETCH", 110, "Unstacks five bytes to A, E, D, C and B. HL = STKEND.", fetch),
    entry([0x158A, 0x2DA2, 0x3160], "FP-TO-BC", 1000,
        "Unstacks a number's rounded size to BC, with A = C. Carry if it is too big; zero unless it is negative.",
        |core| unstack(core, u16::MAX)),
    entry([0x15CD, 0x2DD5, 0x3193], "FP-TO-A", 1050, "The same, with carry above 255.", |core| unstack(core, 0xFF)),
    entry([0x0EA7, 0x1E99, 0x1F23], "FIND-INT2", 1050, "Unstacks a number to BC, with report B unless it is 0 to 65535.",
        |core| pop_whole(core).map(drop)),
    entry([NONE, 0x1E94, 0x1F1E], "FIND-INT1", 1100, "Unstacks a number to A, with report B unless it is 0 to 255.",
        |core| pop_byte(core).map(drop)),
    entry([0x0C02, 0x2314, 0x266D], "STK-TO-A", 1100, "Unstacks a number from -255 to 255: its size to A, its sign to C as 1 or 255.",
        signed_byte),
    entry([0x0BF5, 0x2307, 0x2660], "STK-TO-BC", 2250, "Unstacks two such numbers: the top one to B and D, the other to C and E.",
        signed_pair),
    entry([NONE, 0x1E85, 0x1F0F], "TWO-PARAM", 2200, "Unstacks POKE's operands: the byte to A, the address to BC.", two_parameters),
    entry([NONE, 0x1E80, 0x1F0A], "POKE", 2230, "POKE, with those operands.",
        |core| two_parameters(core).map(|()| core.machine.poke(cpu(core).bc, cpu(core).a()))),
    entry([0x1B85, 0x35BF, 0x39DA], "STK-PNTRS", 70, "HL points at the top value; DE = STKEND.", point_at_top),
    entry([0x14BC, 0x16C5, 0x1354], "SET-STK", 90, "Empties the stack, and puts MEM back at MEMBOT.", empty),
]};

pub(super) fn point_at_top(core: &mut Core) -> Result<()> {
    let stkend = core.word(core.layout.stkend);
    core.machine.cpu.de = stkend;
    give_hl(core, stkend.wrapping_sub(NUMBER_LENGTH as u16))
}

pub(super) fn stack_whole(core: &mut Core, value: u16) -> Result<()> {
    core.machine.cpu.iy = Landmarks::of(core.model()).iy;
    core.push(Value::Number(core.arithmetic.whole(value)))?;
    core.machine.cpu.set_flag(Cpu::CARRY, false);
    point_at_top(core)
}

fn store(core: &mut Core) -> Result<()> {
    let cpu = cpu(core);
    core.push(Value::Number(Number::from_bytes([cpu.a(), cpu.e(), cpu.d(), cpu.c(), cpu.b()])))?;
    give_hl(core, core.word(core.layout.stkend))
}

fn store_string(core: &mut Core) -> Result<()> {
    line::note_type(core, false);
    store(core)
}

fn stack_from_memory(core: &mut Core) -> Result<()> {
    let from = cpu(core).hl;
    let bytes = std::array::from_fn(|index| core.machine.peek(from.wrapping_add(index as u16)));
    core.push(Value::Number(Number::from_bytes(bytes)))?;
    (core.machine.cpu.bc, core.machine.cpu.de) = (0, core.word(core.layout.stkend));
    give_hl(core, from.wrapping_add(NUMBER_LENGTH as u16))
}

fn copy(core: &mut Core) -> Result<()> {
    for _ in 0..NUMBER_LENGTH {
        let Cpu { de, hl, .. } = *cpu(core);
        let byte = core.machine.peek(hl);
        core.machine.poke(de, byte);
        (core.machine.cpu.de, core.machine.cpu.hl) = (de.wrapping_add(1), hl.wrapping_add(1));
    }
    core.machine.cpu.bc = 0;
    Ok(())
}

fn fetch(core: &mut Core) -> Result<()> {
    let [a, e, d, c, b] = core.pop().to_bytes();
    let cpu = &mut core.machine.cpu;
    (cpu.de, cpu.bc) = (u16::from_le_bytes([e, d]), u16::from_le_bytes([c, b]));
    cpu.set_a(a);
    give_hl(core, core.word(core.layout.stkend))
}

fn unstack(core: &mut Core, most: u16) -> Result<()> {
    let number = core.pop();
    let rounded = core.arithmetic.round(number);
    let (size, is_negative) = rounded.unwrap_or((0, number.is_negative()));
    core.machine.cpu.bc = size;
    core.machine.cpu.set_a(size as u8);
    point_at_top(core)?;
    answer(core, rounded.is_none() || size > most, !is_negative)
}

fn unstack_within(core: &mut Core, most: u16, may_be_negative: bool) -> Result<u16> {
    unstack(core, most)?;
    let is_in_range = !cpu(core).flag(Cpu::CARRY) && (may_be_negative || cpu(core).flag(Cpu::ZERO));
    if is_in_range { Ok(cpu(core).bc) } else { Err(Report::IntegerOutOfRange.into()) }
}

pub(super) fn pop_whole(core: &mut Core) -> Result<u16> {
    unstack_within(core, u16::MAX, false)
}

pub(super) fn pop_byte(core: &mut Core) -> Result<u8> {
    unstack_within(core, 0xFF, false).map(|byte| byte as u8)
}

fn signed_byte(core: &mut Core) -> Result<()> {
    unstack_within(core, 0xFF, true)?;
    let cpu = &mut core.machine.cpu;
    cpu.set_c(if cpu.flag(Cpu::ZERO) { 1 } else { 0xFF });
    Ok(())
}

pub(super) fn signed_pair(core: &mut Core) -> Result<()> {
    signed_byte(core)?;
    let (b, d) = (cpu(core).a(), cpu(core).c());
    signed_byte(core)?;
    let cpu = &mut core.machine.cpu;
    (cpu.de, cpu.bc) = (u16::from_be_bytes([d, cpu.c()]), u16::from_be_bytes([b, cpu.a()]));
    Ok(())
}

fn two_parameters(core: &mut Core) -> Result<()> {
    signed_byte(core)?;
    let byte = cpu(core).a().wrapping_mul(cpu(core).c());
    pop_whole(core)?;
    core.machine.cpu.set_a(byte);
    Ok(())
}

pub(super) fn empty(core: &mut Core) -> Result<()> {
    let (rom, bottom) = (Landmarks::of(core.model()), core.word(core.layout.stkbot));
    core.set_word(rom.mem, rom.membot);
    core.set_word(core.layout.stkend, bottom);
    give_hl(core, bottom)
}

//! Between the registers and the calculator stack.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::rom::Stack;
use sinclair_machine::Cpu;

use super::{line, numbers, return_flags, return_hl};
use crate::stop::Result;
use crate::store::{Store, Value};

pub(super) fn call(store: &mut Store, routine: Stack) -> Result<()> {
    match routine {
        Stack::StackA => stack_whole(store, store.cpu().a().into()),
        Stack::StackBc => stack_whole(store, store.cpu().bc),
        Stack::StkStore => stack_registers(store),
        Stack::StkStoString => store_string(store),
        Stack::StkSt0 => {
            store.machine.cpu.set_a(0);
            store_string(store)
        }
        Stack::StackNum => stack_from_memory(store),
        Stack::MoveFp => copy(store),
        Stack::StkFetch => fetch(store),
        Stack::FpToBc => unstack(store, u16::MAX),
        Stack::FpToA => unstack(store, 0xFF),
        Stack::FindInt2 => pop_whole(store).map(drop),
        Stack::FindInt1 => pop_byte(store).map(drop),
        Stack::StkToA => signed_byte(store),
        Stack::StkToBc => signed_pair(store),
        Stack::TwoParam => two_parameters(store),
        Stack::Poke => two_parameters(store).map(|()| store.machine.poke(store.cpu().bc, store.cpu().a())),
        Stack::StkPntrs => point_at_top(store),
        Stack::SetStk => empty(store),
    }
}

pub(super) fn point_at_top(store: &mut Store) -> Result<()> {
    let stkend = store.get(store.map.stkend);
    store.machine.cpu.de = stkend;
    return_hl(store, stkend.wrapping_sub(NUMBER_LENGTH as u16))
}

pub(super) fn stack_whole(store: &mut Store, value: u16) -> Result<()> {
    store.machine.cpu.iy = store.profile.usr.iy;
    store.push(Value::Number(store.arithmetic.whole(value)))?;
    store.machine.cpu.set_flag(Cpu::CARRY, false);
    point_at_top(store)
}

fn stack_registers(store: &mut Store) -> Result<()> {
    let cpu = store.cpu();
    store.push(Value::Number(Number::from_bytes([cpu.a(), cpu.e(), cpu.d(), cpu.c(), cpu.b()])))?;
    return_hl(store, store.get(store.map.stkend))
}

fn store_string(store: &mut Store) -> Result<()> {
    line::note_type(store, false);
    stack_registers(store)
}

fn stack_from_memory(store: &mut Store) -> Result<()> {
    let from = store.cpu().hl;
    let number = numbers::read(store, from);
    store.push(Value::Number(number))?;
    (store.machine.cpu.bc, store.machine.cpu.de) = (0, store.get(store.map.stkend));
    return_hl(store, from.wrapping_add(NUMBER_LENGTH as u16))
}

fn copy(store: &mut Store) -> Result<()> {
    for _ in 0..NUMBER_LENGTH {
        let Cpu { de, hl, .. } = *store.cpu();
        let byte = store.machine.peek(hl);
        store.machine.poke(de, byte);
        (store.machine.cpu.de, store.machine.cpu.hl) = (de.wrapping_add(1), hl.wrapping_add(1));
    }
    store.machine.cpu.bc = 0;
    Ok(())
}

fn fetch(store: &mut Store) -> Result<()> {
    let [a, e, d, c, b] = store.pop().to_bytes();
    let cpu = &mut store.machine.cpu;
    (cpu.de, cpu.bc) = (u16::from_le_bytes([e, d]), u16::from_le_bytes([c, b]));
    cpu.set_a(a);
    return_hl(store, store.get(store.map.stkend))
}

fn unstack(store: &mut Store, most: u16) -> Result<()> {
    let number = store.pop();
    let rounded = store.arithmetic.round(number);
    let (size, is_negative) = rounded.unwrap_or((0, number.is_negative()));
    store.machine.cpu.bc = size;
    store.machine.cpu.set_a(size as u8);
    point_at_top(store)?;
    return_flags(store, rounded.is_none() || size > most, !is_negative)
}

fn unstack_within(store: &mut Store, most: u16, may_be_negative: bool) -> Result<u16> {
    unstack(store, most)?;
    let is_in_range = !store.cpu().flag(Cpu::CARRY) && (may_be_negative || store.cpu().flag(Cpu::ZERO));
    if is_in_range { Ok(store.cpu().bc) } else { Err(Report::IntegerOutOfRange.into()) }
}

pub(super) fn pop_whole(store: &mut Store) -> Result<u16> {
    unstack_within(store, u16::MAX, false)
}

pub(super) fn pop_byte(store: &mut Store) -> Result<u8> {
    unstack_within(store, 0xFF, false).map(|byte| byte as u8)
}

fn signed_byte(store: &mut Store) -> Result<()> {
    unstack_within(store, 0xFF, true)?;
    let cpu = &mut store.machine.cpu;
    cpu.set_c(if cpu.flag(Cpu::ZERO) { 1 } else { 0xFF });
    Ok(())
}

pub(super) fn signed_pair(store: &mut Store) -> Result<()> {
    signed_byte(store)?;
    let (b, d) = (store.cpu().a(), store.cpu().c());
    signed_byte(store)?;
    let cpu = &mut store.machine.cpu;
    (cpu.de, cpu.bc) = (u16::from_be_bytes([d, cpu.c()]), u16::from_be_bytes([b, cpu.a()]));
    Ok(())
}

pub(super) fn two_parameters(store: &mut Store) -> Result<()> {
    signed_byte(store)?;
    let byte = store.cpu().a().wrapping_mul(store.cpu().c());
    pop_whole(store)?;
    store.machine.cpu.set_a(byte);
    Ok(())
}

pub(super) fn empty(store: &mut Store) -> Result<()> {
    let bottom = store.get(store.map.stkbot);
    store.set(store.map.mem, store.map.membot);
    store.set(store.map.stkend, bottom);
    return_hl(store, bottom)
}

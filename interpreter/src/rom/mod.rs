//! The ROM as machine code sees it: USR, and a native routine behind each entry point in the language's table.
//!
//! A routine works on the Z80's registers and on the same firmware that BASIC uses. When it has finished, the Z80
//! returns to the address on top of its stack.

mod assignment;
mod calculator;
mod calls;
mod commands;
mod control;
mod devices;
mod digits;
mod drawing;
mod line;
#[cfg(test)]
mod manual;
mod memory;
mod numbers;
mod printing;
mod run;
mod snapshot;
mod snapshot128;
mod stack;
mod tape;
#[cfg(test)]
mod tests;
mod timex;
mod zx81;

use sinclair_language::layout::Word;
use sinclair_language::rom::{Alias, Entry, Register, Routine};
use sinclair_machine::{Cpu, Family};

use crate::eval::Evaluator;
use crate::stop::Result;
use crate::store::Store;

/// Runs an entry point's native routine, and returns from it.
fn call_entry(basic: &mut Evaluator, entry: &Entry) -> Result<()> {
    basic.store.spend(entry.time);
    match entry.routine {
        Routine::Control(routine) => control::call(basic, routine),
        Routine::Command(routine) => commands::call(basic, routine),
        Routine::Assignment(routine) => assignment::call(&mut basic.store, routine),
        Routine::Scanning(routine) => line::call(basic, routine),
        Routine::Calculator(routine) => calculator::call(basic, routine),
        Routine::Stack(routine) => stack::call(&mut basic.store, routine),
        Routine::InPlace(routine) => numbers::call_in_place(&mut basic.store, routine),
        Routine::Numbers(routine) => numbers::call(&mut basic.store, routine),
        Routine::Memory(routine) => memory::call(basic, routine),
        Routine::Zx81Screen(routine) => zx81::call_screen(basic, routine),
        Routine::Zx81Device(routine) => zx81::call_device(basic, routine),
        Routine::Printing(routine) => printing::call(basic, routine),
        Routine::Drawing(routine) => drawing::call(basic, routine),
        Routine::Keyboard(routine) => devices::call_keyboard(&mut basic.store, routine),
        Routine::Device(routine) => devices::call_device(basic, routine),
        Routine::Tape(routine) => tape::call(basic, routine),
        Routine::Timex(routine) => timex::call(basic, routine),
    }?;
    basic.store.machine.ret();
    Ok(())
}

/// Runs the routine that an alias leads to.
fn call_alias(basic: &mut Evaluator, alias: &Alias) -> Result<()> {
    let cpu = &mut basic.store.machine.cpu;
    for &(register, value) in &alias.loads {
        match register {
            Register::A => cpu.set_a(value),
            Register::B => cpu.set_b(value),
            Register::C => cpu.set_c(value),
            Register::D => cpu.set_d(value),
            Register::E => cpu.set_e(value),
            Register::H => cpu.set_h(value),
            Register::L => cpu.set_l(value),
            Register::Carry => cpu.set_flag(Cpu::CARRY, value != 0),
            Register::Zero => cpu.set_flag(Cpu::ZERO, value != 0),
            Register::Interrupts => (cpu.iff1, cpu.iff2) = (value != 0, value != 0),
        }
    }
    call_entry(basic, alias.entry)
}

fn is_zx81(store: &Store) -> bool {
    store.family == Family::Zx81
}

/// Sets the two flags in which routines give their verdicts.
fn return_flags(store: &mut Store, carry: bool, zero: bool) -> Result<()> {
    store.machine.cpu.set_flag(Cpu::CARRY, carry);
    store.machine.cpu.set_flag(Cpu::ZERO, zero);
    Ok(())
}

/// Ends a routine with its result in A.
fn return_a(store: &mut Store, a: u8) -> Result<()> {
    store.machine.cpu.set_a(a);
    Ok(())
}

/// Ends a routine with its result in HL.
fn return_hl(store: &mut Store, hl: u16) -> Result<()> {
    store.machine.cpu.hl = hl;
    Ok(())
}

/// Ends a routine by going to `address`.
fn jump(store: &mut Store, address: u16) -> Result<()> {
    store.machine.push(address);
    Ok(())
}

/// Writes a system variable as machine code would, so that the interpreter takes notice.
fn poke_word(store: &mut Store, variable: Word, value: u16) {
    let [low, high] = value.to_le_bytes();
    store.machine.memory.write(variable.low().0, low);
    store.machine.memory.write(variable.high().0, high);
}

//! The ROM's entry points: one table of the addresses that machine code calls, with a native routine behind each.
//!
//! A routine works on the Z80's registers and on the same firmware that BASIC uses. When it has finished, the Z80
//! returns to the address on top of its stack. `docs/rom-calls.md` is made from this table.

mod calculator;
mod control;
mod devices;
mod digits;
mod drawing;
mod landmarks;
mod line;
#[cfg(test)]
mod manual;
mod memory;
mod printing;
mod stack;
#[cfg(test)]
mod tests;
mod zx81;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use sinclair_machine::{Cpu, Family, Model};

pub(crate) use self::landmarks::Landmarks;
use crate::runtime::{Core, Result};

/// Added to an address in the TS2068's extension ROM.
pub(crate) const EXROM: u16 = 0x4000;
/// In place of an address, for a ROM that has no such routine.
const NONE: u16 = u16::MAX;

#[cfg_attr(not(test), expect(dead_code, reason = "the words are for the manual"))]
pub(crate) struct Entry {
    /// On the ZX81, the Spectrum and the TS2068.
    addresses: [u16; 3],
    name: &'static str,
    /// The T-states that it takes, besides what the firmware counts.
    time: u32,
    contract: &'static str,
    routine: Routine,
}

type Routine = fn(&mut Core) -> Result<()>;

const fn entry(addresses: [u16; 3], name: &'static str, time: u32, contract: &'static str, routine: Routine) -> Entry {
    Entry { addresses, name, time, contract, routine }
}

#[cfg_attr(not(test), expect(dead_code, reason = "the words are for the manual"))]
struct Section {
    title: &'static str,
    /// These lead to the interpreter or the host, so not even a ROM image can do without them.
    replaces_image: bool,
    entries: &'static [Entry],
}

const TABLE: [Section; 11] = [
    control::SECTION,
    line::SECTION,
    calculator::SECTION,
    stack::SECTION,
    memory::SECTION,
    zx81::SCREEN,
    zx81::DEVICES,
    printing::SECTION,
    drawing::SECTION,
    devices::KEYBOARD,
    devices::OUTSIDE,
];

/// Which of an entry's addresses is this model's.
fn column(model: Model) -> usize {
    match model.family() {
        Family::Zx81 => 0,
        Family::Spectrum => 1 + usize::from(model == Model::Ts2068),
    }
}

fn look_up(model: Model, address: u16) -> Option<(&'static Section, &'static Entry)> {
    type Index = BTreeMap<u16, (&'static Section, &'static Entry)>;
    static INDICES: LazyLock<[Index; 3]> = LazyLock::new(|| {
        let rows = || TABLE.iter().flat_map(|section| section.entries.iter().map(move |entry| (section, entry)));
        std::array::from_fn(|column| rows().map(|row| (row.1.addresses[column], row)).collect())
    });
    INDICES[column(model)].get(&address).copied()
}

pub(crate) fn find(model: Model, address: u16) -> Option<&'static Entry> {
    look_up(model, address).map(|(_, entry)| entry)
}

pub(crate) fn replaces_image(model: Model, address: u16) -> bool {
    look_up(model, address).is_some_and(|(section, _)| section.replaces_image)
}

impl Entry {
    pub fn call(&self, core: &mut Core) -> Result<()> {
        core.spend(self.time);
        (self.routine)(core)?;
        core.machine.ret();
        Ok(())
    }
}

fn is_zx81(core: &Core) -> bool {
    core.model().family() == Family::Zx81
}

/// The registers, to read.
fn cpu(core: &Core) -> &Cpu {
    &core.machine.cpu
}

/// Sets the two flags in which routines give their verdicts.
fn answer(core: &mut Core, carry: bool, zero: bool) -> Result<()> {
    core.machine.cpu.set_flag(Cpu::CARRY, carry);
    core.machine.cpu.set_flag(Cpu::ZERO, zero);
    Ok(())
}

/// Ends a routine with its result in A.
fn give_a(core: &mut Core, a: u8) -> Result<()> {
    core.machine.cpu.set_a(a);
    Ok(())
}

/// Ends a routine with its result in HL.
fn give_hl(core: &mut Core, hl: u16) -> Result<()> {
    core.machine.cpu.hl = hl;
    Ok(())
}

/// Ends a routine by going to `address`.
fn jump(core: &mut Core, address: u16) -> Result<()> {
    core.machine.push(address);
    Ok(())
}

/// Writes a system variable as machine code would, so that the interpreter takes notice.
fn poke_word(core: &mut Core, address: u16, value: u16) {
    let [low, high] = value.to_le_bytes();
    core.machine.memory.write(address, low);
    core.machine.memory.write(address.wrapping_add(1), high);
}

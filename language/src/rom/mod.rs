//! The ROM routines that machine code may call: the address, name, contract and duration of each.
//!
//! These are facts only. The interpreter binds a native routine to each [`Routine`], and `docs/rom-calls.md` is written
//! from [`SECTIONS`].

mod aliases;
mod commands;
mod control;
mod devices;
mod language;
mod numbers;
mod spectrum;
pub mod timex;
mod zx81;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

pub use self::aliases::{Alias, Register};
pub use self::commands::{Assignment, Command};
pub use self::control::{Control, Memory};
pub use self::devices::{Device, Keyboard, Tape};
pub use self::language::{Calculator, Scanning, Stack};
pub use self::numbers::{InPlace, Numbers};
pub use self::spectrum::{Drawing, Printing};
pub use self::timex::Timex;
pub use self::zx81::{Zx81Device, Zx81Screen};

/// This is added to an address in the TS2068's extension ROM.
pub const EXROM: u16 = 0x4000;

/// A ROM with entry points of its own. Several models may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rom {
    /// The ZX81 and the TS1000 have this ROM.
    Zx81,
    /// The Spectrum has this ROM.
    Zx48,
    /// The TS2068 has this ROM, with its extension.
    Ts2068,
}

/// One entry point, by the section of the table that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is named after the type that it holds")]
pub enum Routine {
    Control(Control),
    Command(Command),
    Assignment(Assignment),
    Scanning(Scanning),
    Calculator(Calculator),
    InPlace(InPlace),
    Stack(Stack),
    Numbers(Numbers),
    Memory(Memory),
    Zx81Screen(Zx81Screen),
    Zx81Device(Zx81Device),
    Printing(Printing),
    Drawing(Drawing),
    Keyboard(Keyboard),
    Device(Device),
    Tape(Tape),
    Timex(Timex),
}

/// The whole table, in the manual's order.
pub const SECTIONS: [Section; 17] = [
    Control::SECTION,
    Command::SECTION,
    Assignment::SECTION,
    Scanning::SECTION,
    Calculator::SECTION,
    InPlace::SECTION,
    Stack::SECTION,
    Numbers::SECTION,
    Memory::SECTION,
    Zx81Screen::SECTION,
    Zx81Device::SECTION,
    Printing::SECTION,
    Drawing::SECTION,
    Keyboard::SECTION,
    Device::SECTION,
    Tape::SECTION,
    Timex::SECTION,
];

/// A group of entry points that the manual lists together.
#[derive(Debug)]
pub struct Section {
    /// The manual heads the group with this.
    pub title: &'static str,
    /// These are its rows.
    pub entries: &'static [Entry],
}

/// One row of the table.
#[derive(Debug)]
pub struct Entry {
    /// This says which routine it is.
    pub routine: Routine,
    /// Programmers know it by this name.
    pub name: &'static str,
    /// It takes this many T-states, besides what the firmware counts.
    pub time: u32,
    /// This says what it does with the registers. It may refer to the row above, as in "The same".
    pub contract: &'static str,
    /// It leads to the interpreter or the host, so not even a ROM image can do without the native routine.
    pub replaces_image: bool,
    addresses: Addresses,
}

#[derive(Debug)]
struct Addresses {
    zx81: Option<u16>,
    zx48: Option<u16>,
    ts2068: Option<u16>,
}

impl Addresses {
    const NONE: Self = Self { zx81: None, zx48: None, ts2068: None };
}

impl Entry {
    /// Gives its address in `rom`, if that has such a routine.
    pub const fn address(&self, rom: Rom) -> Option<u16> {
        match rom {
            Rom::Zx81 => self.addresses.zx81,
            Rom::Zx48 => self.addresses.zx48,
            Rom::Ts2068 => self.addresses.ts2068,
        }
    }
}

impl Rom {
    /// Every ROM is here, in the order of the manual's columns.
    pub const ALL: [Self; 3] = [Self::Zx81, Self::Zx48, Self::Ts2068];

    /// Gives the heading of its column in the manual.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Zx81 => "ZX81",
            Self::Zx48 => "Spectrum",
            Self::Ts2068 => "TS2068",
        }
    }

    /// Gives the addresses and values of the bytes that programs PEEK to tell one ROM from another.
    pub const fn marks(self) -> &'static [(u16, u8)] {
        match self {
            Self::Zx81 => &[(0, 211), (54, 136)],
            Self::Zx48 => &[(0, 243), (19, 255), (75, 191), (2899, 165)],
            Self::Ts2068 => &[(0, 243), (19, 255), (75, 225)],
        }
    }

    /// Gives the stretch that holds nothing but 255s. Tables for IM 2 point into it.
    pub const fn unused(self) -> Range<u16> {
        match self {
            Self::Zx81 => 0..0,
            Self::Zx48 => 0x386E..0x3D00,
            Self::Ts2068 => 0x3CDC..0x3D00,
        }
    }

    /// Whether `address` is in a table, a message, the font or the unused stretch, where running would be a crash.
    pub fn has_data_at(self, address: u16) -> bool {
        let stretches: &[Range<u16>] = match self {
            Self::Zx81 => &[0x007E..0x01FC, 0x0C29..0x0CBA, 0x1915..0x199D, 0x1E00..0x2000],
            Self::Zx48 => &[0x0095..0x028E, 0x1391..0x1555, 0x1A48..0x1B17, 0x32C5..0x335B, 0x386E..0x4000],
            Self::Ts2068 => &[0x0098..0x02B0, 0x0F65..0x1150, 0x3684..0x371A, 0x3CDC..0x4000],
        };
        stretches.iter().any(|stretch| stretch.contains(&address))
    }

    /// Gives each of its entry points with its address.
    pub fn entries(self) -> impl Iterator<Item = (u16, &'static Entry)> {
        let all = SECTIONS.into_iter().flat_map(|section| section.entries);
        all.filter_map(move |entry| Some((entry.address(self)?, entry)))
    }

    /// Finds the routine that starts at `address`.
    pub fn find(self, address: u16) -> Option<&'static Entry> {
        static INDICES: [OnceLock<BTreeMap<u16, &Entry>>; Rom::ALL.len()] = [const { OnceLock::new() }; _];
        INDICES[self as usize].get_or_init(|| self.entries().collect()).get(&address).copied()
    }

    /// Explains the routine at `address` by itself, a row to a line, starting with any rows that its contract builds on.
    pub fn explain(self, address: u16) -> Option<String> {
        let routine = self.find(address)?.routine;
        let rows = SECTIONS.into_iter().find_map(|section| {
            section.entries.iter().position(|entry| entry.routine == routine).map(|at| &section.entries[..=at])
        })?;
        let first = rows.iter().rposition(|entry| !entry.contract.starts_with("The same"))?;
        let rows = rows[first..].iter().filter(|entry| entry.routine == routine || entry.contract != "The same.");
        Some(rows.map(|entry| format!("{}: {}", entry.name, entry.contract)).collect::<Vec<_>>().join("\n"))
    }

    /// Counts the CALLs in `bytes` that go to one of its subroutines. Data can look like a few.
    pub fn count_calls(self, bytes: &[u8]) -> usize {
        const CALL: u8 = 0xCD;
        let comes_back = |entry: &Entry| !matches!(entry.routine, Routine::Control(_));
        let is_entry = |address| address < EXROM && self.find(address).is_some_and(comes_back);
        bytes
            .array_windows()
            .filter(|&&[opcode, low, high]| opcode == CALL && is_entry(u16::from_le_bytes([low, high])))
            .count()
    }
}

/// Declares one section of the table, and an enum with a variant for each of its rows.
macro_rules! routines {
    (
        $section:ident, $title:literal, replaces_image: $replaces_image:literal;
        $($routine:ident $name:literal { $($rom:ident: $address:expr),+ } time: $time:literal, $contract:literal;)+
    ) => {
        #[doc = concat!("The manual lists these routines under \"", $title, "\".")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $section {
            $(#[doc = concat!("`", $name, "`: ", $contract)] $routine,)+
        }

        impl $section {
            #[allow(clippy::needless_update, reason = "only some rows leave a ROM out")]
            pub(super) const SECTION: super::Section = super::Section {
                title: $title,
                entries: &[$(super::Entry {
                    routine: super::Routine::$section(Self::$routine),
                    name: $name,
                    time: $time,
                    contract: $contract,
                    replaces_image: $replaces_image,
                    addresses: super::Addresses { $($rom: Some($address),)+ ..super::Addresses::NONE },
                },)+],
            };

            /// Gives the name that programmers know it by.
            pub const fn name(self) -> &'static str {
                Self::SECTION.entries[self as usize].name
            }

            /// Gives its address in `rom`. This is meant for constants, where a ROM that lacks it stops the build.
            pub const fn at(self, rom: super::Rom) -> u16 {
                Self::SECTION.entries[self as usize].address(rom).expect("the ROM has this routine")
            }
        }
    };
}
use routines;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_has_two_routines() {
        for rom in Rom::ALL {
            for (address, entry) in rom.entries() {
                assert_eq!(rom.find(address).unwrap().routine, entry.routine, "{rom:?} {address:04X}");
            }
        }
    }

    #[test]
    fn an_explanation_stands_by_itself() {
        assert_eq!(Rom::Zx48.explain(1).unwrap(), "START: Restarts the machine, as `USR 0` does.\nSTART+1: The same.");
        assert_eq!(Rom::Zx48.explain(0x1234), None);
        for rom in Rom::ALL {
            assert!(rom.entries().all(|(address, _)| rom.explain(address).is_some()));
        }
    }

    #[test]
    fn calls_are_counted_for_the_rom_that_they_fit() {
        // CALL CHAN-OPEN / CALL PR-STRING, at the Spectrum's addresses.
        let code = [0xCD, 0x01, 0x16, 0xCD, 0x3C, 0x20];
        assert_eq!(Rom::ALL.map(|rom| rom.count_calls(&code)), [0, 2, 0]);
    }
}

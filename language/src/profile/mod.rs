//! One description a model: its keywords, character set, addresses and quirks.
//!
//! [`Profile::of`] is the only place that chooses by model. A profile names every field, so adding a model, or a fact
//! in which models differ, makes the compiler point at each decision.

pub mod charset;
mod codes;
pub mod keyword;
mod memory_map;
mod models;
mod quirks;
mod rom_addresses;

use sinclair_machine::{Model, PerModel};

pub use self::codes::Codes;
pub use self::memory_map::{MemoryMap, ProgramStart, StatementVariables};
pub use self::quirks::{ChannelRoutines, Firmware, SpectrumQuirks, Zx81Quirks};
pub use self::rom_addresses::{ByStatement, RomAddresses, UsrEntry};
use crate::layout::SystemVariable;
use crate::number::Arithmetic;
use crate::rom::Rom;

/// All that sets one model's BASIC apart.
#[derive(Debug)]
pub struct Profile {
    /// A listing's header names the model if it holds one of these words, which are in lower case.
    pub aliases: &'static [&'static str],
    /// These tables hold its keywords: the family's first, and then its own.
    pub keywords: &'static [&'static [keyword::Entry]],
    /// These codes give its stored text its shape.
    pub codes: Codes,
    /// Its calculator works in this way.
    pub arithmetic: Arithmetic,
    /// These tables hold its system variables, in order of address.
    pub system_variables: &'static [&'static [SystemVariable]],
    /// This says where it keeps what the language needs.
    pub memory: MemoryMap,
    /// Its machine code calls the entry points of this ROM.
    pub rom: Rom,
    /// Programs can see these addresses of that ROM.
    pub addresses: RomAddresses,
    /// Machine code finds the Z80 in this state when USR calls it.
    pub usr: UsrEntry,
    /// This says which family's firmware it has, and how that differs on this model.
    pub firmware: Firmware,
}

impl Profile {
    /// Gives the profile of `model`.
    #[inline]
    pub const fn of(model: Model) -> &'static Self {
        use self::models::{TS1000, TS2068, ZX48, ZX81, ZX128};
        PerModel { zx81: &ZX81, ts1000: &TS1000, zx48: &ZX48, zx128: &ZX128, ts2068: &TS2068 }.of(model)
    }
}

impl Arithmetic {
    /// Gives the calculator of `model`.
    pub const fn of(model: Model) -> Self {
        Profile::of(model).arithmetic
    }
}

impl SystemVariable {
    /// Gives those of `model`, in order of address.
    pub fn all(model: Model) -> impl Iterator<Item = Self> {
        Profile::of(model).system_variables.iter().copied().flatten().copied()
    }

    /// Finds the one of that name, in either case and with or without its `_`.
    pub fn named(model: Model, name: &str) -> Option<Self> {
        let bare = |name: &str| name.replace(['_', '-', ' '], "").to_ascii_uppercase();
        Self::all(model).find(|variable| bare(variable.name) == bare(name))
    }

    /// Finds the one that has a byte at `address`.
    pub fn at(model: Model, address: u16) -> Option<Self> {
        Self::all(model).find(|variable| address.wrapping_sub(variable.address) < variable.length.into())
    }
}

#[cfg(test)]
mod tests {
    use sinclair_machine::Family;

    use super::keyword::Keyword;
    use super::*;

    #[test]
    fn system_variables_are_in_order_and_do_not_overlap() {
        for &model in Model::ALL {
            let all: Vec<_> = SystemVariable::all(model).collect();
            for [one, next] in all.array_windows() {
                assert!(one.address + u16::from(one.length) <= next.address, "{model}: {}", one.name);
            }
            assert!(all.iter().all(|variable| Profile::of(model).memory.is_system_variable(variable.address)));
        }
        assert_eq!(SystemVariable::at(Model::Zx48, 23674).unwrap().name, "FRAMES");
        assert_eq!(SystemVariable::at(Model::Zx48, 23734), None);
    }

    #[test]
    fn a_profile_agrees_with_its_family_and_its_keywords() {
        for &model in Model::ALL {
            let profile = Profile::of(model);
            assert_eq!(matches!(profile.firmware, Firmware::Zx81(_)), model.family() == Family::Zx81);
            assert_eq!(Keyword::Then.code(model), Some(profile.codes.then));
            assert!(
                keyword::keywords(model).all(|(code, keyword, _)| Keyword::from_code(model, code) == Some(keyword))
            );
            assert_eq!(charset::code(model.family(), '"'), Some(profile.codes.quote));
        }
    }
}

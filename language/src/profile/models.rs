//! The profile of each model.

use super::{Firmware, Profile, Zx81Quirks, codes, keyword, memory_map, quirks, rom_addresses};
use crate::layout::{spectrum, zx81};
use crate::number::Arithmetic;
use crate::rom::Rom;

pub(super) const ZX81: Profile = Profile {
    aliases: &["zx81"],
    keywords: &[keyword::ZX81],
    codes: codes::ZX81,
    arithmetic: Arithmetic::Zx81,
    system_variables: &[zx81::SYSTEM_VARIABLES],
    memory: memory_map::ZX81,
    rom: Rom::Zx81,
    addresses: rom_addresses::ZX81,
    usr: rom_addresses::ZX81_USR,
    firmware: Firmware::Zx81(Zx81Quirks { margin: 55, slow_stretch: 1_018 }),
};

/// The TS1000 has the ZX81's ROM, and a shorter frame.
pub(super) const TS1000: Profile = Profile {
    aliases: &["1000", "1500"],
    firmware: Firmware::Zx81(Zx81Quirks { margin: 31, slow_stretch: 1_570 }),
    ..ZX81
};

pub(super) const ZX48: Profile = Profile {
    aliases: &["zx48", "spectrum"],
    keywords: &[keyword::SPECTRUM],
    codes: codes::SPECTRUM,
    arithmetic: Arithmetic::Zx48,
    system_variables: &[spectrum::SYSTEM_VARIABLES],
    memory: memory_map::SPECTRUM,
    rom: Rom::Zx48,
    addresses: rom_addresses::ZX48,
    usr: rom_addresses::ZX48_USR,
    firmware: Firmware::Spectrum(quirks::ZX48),
};

/// The 128 has the 48K's ROM, with a few bytes changed, and a second ROM that adds to it.
pub(super) const ZX128: Profile = Profile {
    aliases: &["128"],
    keywords: &[keyword::SPECTRUM, keyword::BASIC_128],
    system_variables: &[spectrum::VARIABLES_OF_128, spectrum::SYSTEM_VARIABLES],
    memory: memory_map::ZX128,
    firmware: Firmware::Spectrum(quirks::ZX128),
    ..ZX48
};

pub(super) const TS2068: Profile = Profile {
    aliases: &["2068"],
    keywords: &[keyword::SPECTRUM, keyword::TIMEX],
    codes: codes::TS2068,
    arithmetic: Arithmetic::Ts2068,
    system_variables: &[spectrum::SYSTEM_VARIABLES, spectrum::TIMEX_VARIABLES],
    memory: memory_map::TS2068,
    rom: Rom::Ts2068,
    addresses: rom_addresses::TS2068,
    usr: rom_addresses::TS2068_USR,
    firmware: Firmware::Spectrum(quirks::TS2068),
};

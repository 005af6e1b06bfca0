//! The five computers, as data.

use std::fmt;
use std::str::FromStr;

/// One of the computers that can be emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// This is the ZX81, at 50 Hz.
    Zx81,
    /// This is the Timex Sinclair 1000: a ZX81 at 60 Hz.
    Ts1000,
    /// This is the ZX Spectrum 48.
    Zx48,
    /// This is the Timex Sinclair 2068.
    Ts2068,
    /// This is the ZX Spectrum 128.
    Zx128,
}

/// The models of one family share a character set, a display and a layout of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// These are the ZX81 and TS1000.
    Zx81,
    /// These are the ZX Spectrum 48 and 128, and the TS2068.
    Spectrum,
}

impl Family {
    /// Gives the model that a tape of this family is taken to be for, unless it shows otherwise.
    #[doc(hidden)]
    pub const fn usual_model(self) -> Model {
        match self {
            Self::Zx81 => Model::Zx81,
            Self::Spectrum => Model::Zx48,
        }
    }
}

impl Model {
    /// These are all the models.
    pub const ALL: &[Self] = &[Self::Zx81, Self::Ts1000, Self::Zx48, Self::Ts2068, Self::Zx128];

    /// Gives the name that the command line and the JSON result use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Zx81 => "zx81",
            Self::Ts1000 => "ts1000",
            Self::Zx48 => "zx48",
            Self::Ts2068 => "ts2068",
            Self::Zx128 => "zx128",
        }
    }

    /// Gives the name that people call it by.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Zx81 => "ZX81",
            Self::Ts1000 => "TS1000",
            Self::Zx48 => "ZX Spectrum 48",
            Self::Ts2068 => "TS2068",
            Self::Zx128 => "ZX Spectrum 128",
        }
    }

    /// Gives the family that it belongs to.
    pub const fn family(self) -> Family {
        match self {
            Self::Zx81 | Self::Ts1000 => Family::Zx81,
            Self::Zx48 | Self::Ts2068 | Self::Zx128 => Family::Spectrum,
        }
    }

    /// Gives the T-states in a second.
    pub const fn hz(self) -> u64 {
        match self {
            Self::Zx81 | Self::Ts1000 => 3_250_000,
            Self::Zx48 => 3_500_000,
            Self::Ts2068 => 3_528_000,
            Self::Zx128 => 3_546_900,
        }
    }

    /// Gives the T-states in one television frame.
    pub const fn frame_length(self) -> u64 {
        match self {
            Self::Zx81 => 64_170,
            Self::Ts1000 => 54_234,
            Self::Zx48 => 69_888,
            Self::Ts2068 => 58_688,
            Self::Zx128 => 70_908,
        }
    }

    /// Gives the address of the glyph of the space, with the rest of the font after it.
    pub const fn font_address(self) -> u16 {
        match self.family() {
            Family::Zx81 => 7680,
            Family::Spectrum => 15616,
        }
    }

    /// Says whether it has the eight banks of RAM, and the latch that pages them.
    pub(crate) const fn has_paging(self) -> bool {
        match self {
            Self::Zx81 | Self::Ts1000 | Self::Zx48 | Self::Ts2068 => false,
            Self::Zx128 => true,
        }
    }

    /// Says whether it has joystick ports of its own.
    pub(crate) const fn has_joystick_ports(self) -> bool {
        match self {
            Self::Zx81 | Self::Ts1000 | Self::Zx48 | Self::Zx128 => false,
            Self::Ts2068 => true,
        }
    }

    pub(crate) const fn rom_length(self) -> usize {
        match self {
            Self::Zx81 | Self::Ts1000 => 0x2000,
            Self::Zx48 => 0x4000,
            Self::Ts2068 => 0x6000,
            Self::Zx128 => 0x8000,
        }
    }

    /// Gives D5 to D7 of the keyboard port. A ZX81's D6 is low for 60 Hz.
    pub(crate) const fn idle_ula_bits(self) -> u8 {
        match self {
            Self::Zx81 => 0x60,
            Self::Ts1000 => 0x20,
            Self::Zx48 | Self::Zx128 => 0xA0,
            Self::Ts2068 => 0x00,
        }
    }

    /// Says how long after the frame interrupt the ULA starts to hold up the Z80.
    pub(crate) const fn first_contended(self) -> Option<u64> {
        match self {
            Self::Zx81 | Self::Ts1000 => None,
            Self::Zx48 => Some(14_335),
            Self::Ts2068 => Some(9_168),
            Self::Zx128 => Some(14_361),
        }
    }

    /// Gives the T-states in one line of the picture.
    pub(crate) const fn line_length(self) -> u32 {
        match self {
            Self::Zx81 | Self::Ts1000 => 207,
            Self::Zx48 | Self::Ts2068 => 224,
            Self::Zx128 => 228,
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no model's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no machine is called \"{0}\"; the machines are zx81, ts1000, zx48, zx128 and ts2068")]
pub struct UnknownModel(String);

impl FromStr for Model {
    type Err = UnknownModel;

    fn from_str(name: &str) -> Result<Self, UnknownModel> {
        let found = Self::ALL.iter().find(|model| model.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownModel(name.to_owned()))
    }
}

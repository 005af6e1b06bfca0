//! The ZX Spectrum 48 and TS2068.

pub(super) use super::zx81::Zx81 as Spectrum;

//! A way for other crates to choose by model with no wildcard arm.

use crate::Model;

/// One value for each model.
///
/// [`Model`] is `#[non_exhaustive]`, so a `match` in another crate needs a wildcard arm, which would take a new model
/// for an old one in silence. This gains a field with each new model instead, so that the compiler points at every
/// table that must be filled in. For that reason it is no part of the stable interface.
#[derive(Clone, Copy, Debug)]
pub struct PerModel<T> {
    /// The ZX81 takes this value.
    pub zx81: T,
    /// The TS1000 takes this value.
    pub ts1000: T,
    /// The Spectrum 48 takes this value.
    pub zx48: T,
    /// The Spectrum 128 takes this value.
    pub zx128: T,
    /// The TS2068 takes this value.
    pub ts2068: T,
}

impl<T: Copy> PerModel<T> {
    /// Gives the value for `model`.
    #[inline]
    pub const fn of(&self, model: Model) -> T {
        match model {
            Model::Zx81 => self.zx81,
            Model::Ts1000 => self.ts1000,
            Model::Zx48 => self.zx48,
            Model::Zx128 => self.zx128,
            Model::Ts2068 => self.ts2068,
        }
    }
}

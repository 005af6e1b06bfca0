//! The choices that are made when a machine is switched on.

use sinclair_machine::Model;

/// What kind of machine to switch on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// This says which computer it is.
    pub model: Model,
    /// A ZX81 has this much RAM: 1, 2 or 16. Other sizes are rounded up to one of those.
    pub ram_k: u16,
    /// Whether a ZX81 with 16K gets 32K when it loads a file that needs it, in place of giving report 4.
    pub ram_may_grow: bool,
    /// This is what RANDOMIZE 0 takes in place of the frame counter.
    pub seed: Option<u16>,
    /// This is how many frames the machine has already been on for.
    pub frames: u16,
    /// Whether a ZX81 whose screen is full clears it and goes on, in place of giving report 5.
    #[doc(hidden)]
    pub clears_full_screen: bool,
    /// With this off, each statement is parsed, and each variable found, afresh. Only the speed should differ.
    #[doc(hidden)]
    pub caches: bool,
}

impl Settings {
    /// Gives the usual machine of that model.
    pub fn new(model: Model) -> Self {
        Self { model, ram_k: 16, ram_may_grow: true, seed: None, frames: 0, clears_full_screen: false, caches: true }
    }
}

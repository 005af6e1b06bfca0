//! The hardware of the ZX81, TS1000, ZX Spectrum 48 and TS2068. It knows no BASIC.

mod clock;
mod keyboard;
mod memory;
mod model;

pub use clock::Clock;
pub use keyboard::{Keyboard, Keys};
pub use memory::Memory;
pub use model::{Family, Model, UnknownModel};

/// A whole computer, less its ROM.
#[derive(Clone)]
pub struct Machine {
    model: Model,
    /// What the Z80 addresses.
    pub memory: Memory,
    /// Emulated time.
    pub clock: Clock,
    /// The key matrix.
    pub keyboard: Keyboard,
}

impl Machine {
    /// A machine that has just been switched on. `ram_k` is a ZX81's RAM: 1, 2 or 16.
    pub fn new(model: Model, ram_k: u16) -> Self {
        Self { model, memory: Memory::new(model, ram_k), clock: Clock::new(), keyboard: Keyboard::default() }
    }

    /// Which computer this is.
    #[inline]
    pub fn model(&self) -> Model {
        self.model
    }
}

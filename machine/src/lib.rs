//! The hardware of the ZX81, TS1000, ZX Spectrum 48 and 128, and TS2068. It knows no BASIC.
//!
//! A [`Machine`] is plain data. Code runs on it until a [`Pause`], such as a call into the ROM, which its owner answers.
//! A [`Device`] adds hardware of your own.

#![warn(missing_docs)]

mod attachment;
mod ay;
mod border;
mod bus;
mod centronics;
mod clock;
mod cpu;
mod cycles;
mod device;
mod execution;
mod font;
mod joystick;
mod keyboard;
mod light_pen;
mod memory;
mod model;
mod overflow;
mod paging;
mod per_model;
mod printer;
mod rom;
mod sound;
mod still;
mod timex;
mod video;
mod z80;

pub use attachment::{Attachment, AttachmentError};
pub use ay::{AY_DATA_128, AY_SELECT_128};
pub use centronics::Centronics;
pub use clock::Clock;
pub use cpu::Cpu;
pub use device::{Device, SoundEvent};
pub use execution::Pause;
pub use joystick::Joystick;
pub use keyboard::{Keyboard, Keys};
pub use light_pen::LightPen;
pub use memory::Memory;
pub use model::{Family, Model, UnknownModel};
pub use overflow::Overflow;
pub use paging::Paging;
pub use per_model::PerModel;
pub use printer::{Printer, ScanLine};
pub use rom::WrongRomSize;
pub use video::Frame;

/// A whole computer, less its ROM.
#[derive(Clone)]
pub struct Machine {
    model: Model,
    /// This is what the Z80 addresses.
    pub memory: Memory,
    /// This keeps emulated time.
    pub clock: Clock,
    /// These are the Z80's registers.
    pub cpu: Cpu,
    /// This is the key matrix.
    pub keyboard: Keyboard,
    /// These are the TS2068's joysticks. A Kempston interface reads the first.
    pub joysticks: [Joystick; 2],
    /// This is the ZX Printer or TS2040.
    pub printer: Printer,
    /// This is the TS2068's parallel port.
    pub centronics: Centronics,
    /// This is the light pen, if it has been fitted.
    pub light_pen: Option<LightPen>,
    /// This is the Spectrum's border colour, 0 to 7.
    pub border: u8,
    /// This says whether the ZX81's NMI generator is on, as it is in SLOW mode.
    pub nmi_generator: bool,
    /// This says whether the ZX81 is making no picture, as when it computes in FAST mode.
    pub blanked: bool,
    border_changes: border::BorderChanges,
    speaker_is_high: bool,
    has_kempston: bool,
    rom: rom::Rom,
    timex: timex::Timex,
    banks: Option<paging::Banks>,
    ay: ay::Ay,
    sound: sound::Sound,
    devices: device::Devices,
}

impl Machine {
    /// Makes a machine that has just been switched on, with I and the interrupt mode as its ROM sets them. `ram_k` is a
    /// ZX81's RAM: 1, 2 or 16.
    pub fn new(model: Model, ram_k: u16) -> Self {
        let mut machine = Self {
            model,
            memory: Memory::new(model, ram_k),
            clock: Clock::new(),
            cpu: Cpu::default(),
            keyboard: Keyboard::default(),
            joysticks: Default::default(),
            printer: Printer::default(),
            centronics: Centronics::default(),
            light_pen: None,
            border: 7,
            nmi_generator: false,
            blanked: false,
            border_changes: Default::default(),
            speaker_is_high: false,
            has_kempston: false,
            rom: rom::Rom::new(),
            timex: Default::default(),
            banks: model.has_paging().then(paging::Banks::new),
            ay: Default::default(),
            sound: Default::default(),
            devices: Default::default(),
        };
        machine.provide(model.font_address(), font::bytes(model.family()));
        machine.cpu.im = 1;
        machine.cpu.i = match model.family() {
            Family::Zx81 => 0x1E,
            Family::Spectrum => 0x3F,
        };
        machine
    }

    /// Says which computer this is.
    #[inline]
    pub fn model(&self) -> Model {
        self.model
    }
}

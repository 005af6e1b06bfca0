//! Add-ons: those that we know by name, and an embedder's own.

use std::any::Any;
use std::fmt;
use std::str::FromStr;

use crate::{Family, LightPen, Machine, Model};

/// Hardware on the expansion port. `now` is the clock, in T-states.
#[allow(unused_variables)]
pub trait Device: Any + Send {
    /// Answers a read of a port, or leaves it to the rest of the machine.
    fn input(&mut self, port: u16, now: u64) -> Option<u8> {
        None
    }

    /// Sees every write to a port.
    fn output(&mut self, port: u16, value: u8, now: u64) {}

    /// Sees every write to memory by POKE or machine code, the ROM area included.
    fn write(&mut self, address: u16, value: u8, now: u64) {}

    /// Hears everything that makes a sound, apart from the editor's clicks.
    fn hear(&mut self, sound: SoundEvent, now: u64) {}
}

/// Something that makes a sound.
#[derive(Clone, Copy, Debug)]
pub enum SoundEvent {
    /// The firmware starts a square wave.
    Tone {
        /// The speaker stays high, and then low, for this many T-states.
        half_period: u32,
        /// The tone lasts this many T-states.
        duration: u64,
    },
    /// A write to the ULA sets the speaker high or low.
    Speaker(bool),
    /// The sound chip is written to.
    Chip {
        /// This register is written.
        register: u8,
        /// It is given this.
        value: u8,
    },
    /// The port at 9000 is written to.
    Port(u8),
}

trait ClonableDevice: Device {
    fn boxed_clone(&self) -> Box<dyn ClonableDevice>;
}

impl<D: Device + Clone> ClonableDevice for D {
    fn boxed_clone(&self) -> Box<dyn ClonableDevice> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(crate) struct Devices(Vec<Box<dyn ClonableDevice>>);

impl Clone for Devices {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|device| device.boxed_clone()).collect())
    }
}

impl Devices {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn input(&mut self, port: u16, now: u64) -> Option<u8> {
        self.0.iter_mut().find_map(|device| device.input(port, now))
    }

    pub(crate) fn output(&mut self, port: u16, value: u8, now: u64) {
        self.0.iter_mut().for_each(|device| device.output(port, value, now));
    }

    pub(crate) fn hear(&mut self, sound: SoundEvent, now: u64) {
        self.0.iter_mut().for_each(|device| device.hear(sound, now));
    }

    pub(crate) fn write(&mut self, address: u16, value: u8, now: u64) {
        self.0.iter_mut().for_each(|device| device.write(address, value, now));
    }
}

/// An add-on that is built in, but not fitted unless asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attachment {
    /// These are the Zebra light pen and the sound port at 9000, for the ZX81 and TS1000.
    LightPen,
    /// This is the Kempston joystick interface on port 31, for the Spectrum and TS2068.
    Kempston,
}

/// Why an add-on cannot be fitted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AttachmentError {
    /// No add-on has this name.
    #[error("no add-on is called \"{0}\"; the add-ons are kempston and light-pen")]
    Unknown(String),
    /// It was made for another machine.
    #[error("the {0} add-on does not fit a {1}")]
    WrongModel(Attachment, Model),
}

impl Attachment {
    /// Gives the name that the command line and `# attach:` use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LightPen => "light-pen",
            Self::Kempston => "kempston",
        }
    }
}

impl fmt::Display for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Attachment {
    type Err = AttachmentError;

    fn from_str(name: &str) -> Result<Self, AttachmentError> {
        let all = [Self::LightPen, Self::Kempston];
        let found = all.into_iter().find(|attachment| attachment.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| AttachmentError::Unknown(name.to_owned()))
    }
}

impl Machine {
    /// Fits a built-in add-on.
    pub fn fit(&mut self, attachment: Attachment) -> Result<(), AttachmentError> {
        match (attachment, self.model.family()) {
            (Attachment::LightPen, Family::Zx81) => self.light_pen = Some(LightPen::default()),
            (Attachment::Kempston, Family::Spectrum) => self.has_kempston = true,
            _ => return Err(AttachmentError::WrongModel(attachment, self.model)),
        }
        Ok(())
    }

    /// Says whether any port reads the [`joysticks`](Self::joysticks).
    pub fn has_joystick(&self) -> bool {
        self.has_kempston || self.model == Model::Ts2068
    }

    /// Attaches a device of your own. It answers ports ahead of the machine's hardware.
    pub fn attach(&mut self, device: impl Device + Clone) {
        self.devices.0.push(Box::new(device));
    }

    /// Gives the first attached device of type `D`.
    pub fn device<D: Device>(&self) -> Option<&D> {
        self.devices.0.iter().find_map(|device| (&**device as &dyn Any).downcast_ref())
    }

    /// Gives the first attached device of type `D`, to change.
    pub fn device_mut<D: Device>(&mut self) -> Option<&mut D> {
        self.devices.0.iter_mut().find_map(|device| (&mut **device as &mut dyn Any).downcast_mut())
    }
}

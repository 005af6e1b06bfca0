//! An embedder's own hardware on the expansion port.

use std::any::Any;

use crate::Machine;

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

impl Machine {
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

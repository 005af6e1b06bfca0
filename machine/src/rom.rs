//! What stands in the ROM's place: the font, tables that the firmware provides, or the user's own image.
//!
//! Other bytes read as 0, and the first such read is noted. Every address is a trap that hands control to the
//! firmware, which may `step` through the user's image.

use crate::{Family, Machine, Model, Pause};

pub(crate) const ROM_END: u16 = 0x4000;
const EXTENSION_SIZE: usize = 0x2000;
const SHARED_RESTARTS: [u16; 5] = [0x00, 0x10, 0x18, 0x20, 0x38];

#[derive(Clone)]
pub(crate) struct Rom {
    known: Box<[bool; ROM_END as usize]>,
    mapped: bool,
    extension: Vec<u8>,
    first_missing_read: Option<u16>,
}

/// An image that cannot be this model's ROM.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {model} ROM has {} bytes, but this image has {length}", .model.rom_length())]
pub struct WrongRomSize {
    model: Model,
    length: usize,
}

impl Rom {
    pub(crate) fn new() -> Self {
        let known = Box::new([false; ROM_END as usize]);
        Self { known, mapped: false, extension: Vec::new(), first_missing_read: None }
    }

    pub(crate) fn note_read(&mut self, address: u16) {
        if !self.known[usize::from(address)] {
            self.first_missing_read.get_or_insert(address);
        }
    }

    /// The Spectrum 128's editor ROM is kept as the extension.
    pub(crate) fn editor_byte(&self, address: u16) -> Option<u8> {
        self.extension.get(usize::from(address)).copied()
    }

    pub(crate) fn extension_byte(&self, address: u16) -> Option<u8> {
        self.extension.get(usize::from(address) % EXTENSION_SIZE).copied()
    }
}

impl Machine {
    /// Puts the user's own image in the ROM's place. A TS2068's is the home ROM, with or without the extension
    /// ROM after it. A Spectrum 128's is the ROM of 48 BASIC, with or without the editor's before it.
    pub fn map_rom(&mut self, image: &[u8]) -> Result<(), WrongRomSize> {
        let (first, second) = image.split_at(image.len().min(ROM_END.into()));
        let (home, extension) = if second.len() == first.len() { (second, first) } else { (first, second) };
        let home_alone = self.model.family() == Family::Spectrum && image.len() == usize::from(ROM_END);
        if image.len() != self.model.rom_length() && !home_alone {
            return Err(WrongRomSize { model: self.model, length: image.len() });
        }
        self.memory.store(0, home);
        self.rom.known.fill(true);
        (self.rom.mapped, self.rom.extension) = (true, extension.to_vec());
        Ok(())
    }

    /// Says whether an image has been mapped.
    pub fn has_rom(&self) -> bool {
        self.rom.mapped
    }

    /// Gives the first ROM address that was read without our having its byte.
    pub fn missing_rom_read(&self) -> Option<u16> {
        self.rom.first_missing_read
    }
}

impl Machine {
    /// Puts a table in the ROM area, unless the user's image is there.
    pub fn provide(&mut self, address: u16, bytes: &[u8]) {
        if !self.rom.mapped {
            self.memory.store(address, bytes);
            self.rom.known.iter_mut().skip(address.into()).take(bytes.len()).for_each(|known| *known = true);
        }
    }

    /// Says whether the user's image has the instruction at PC.
    pub fn has_byte_at_pc(&self) -> bool {
        if self.shows_other_rom(self.cpu.pc) { !self.rom.extension.is_empty() } else { self.rom.mapped }
    }

    /// Says why `run_code` would pause at `pc`, if that is in a ROM.
    #[inline]
    pub fn trap_at(&self, pc: u16) -> Option<Pause> {
        match self.memory.decode(pc) {
            ROM_END.. => None,
            address if self.shows_other_rom(address) => Some(Pause::ExtensionRom(address)),
            address => Some(Pause::Rom(address)),
        }
    }

    /// The editor ROM's restarts do what those of 48 BASIC do, so they count as the same.
    fn shows_other_rom(&self, address: u16) -> bool {
        self.timex.shows_extension_rom(address) || self.shows_editor_rom() && !SHARED_RESTARTS.contains(&address)
    }
}

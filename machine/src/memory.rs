//! The 64K that the Z80 addresses.
//!
//! `read` and `write` are the bus: they follow any echoes, leave the ROM alone, and keep a journal of the
//! addresses written. The other methods are for the firmware, which knows where its own data lies.

use crate::{Family, Model};

const SIZE: usize = 0x1_0000;
/// Room past the top, so that a few bytes can be fetched from any address without a range check.
const OVERHANG: usize = 256 + 8;
const RAM_START: u16 = 0x4000;
pub(crate) const TOP_BANK: u16 = 0xC000;
const ZX81_ROM_MASK: u16 = 0x1FFF;

/// RAM, and whatever stands in the ROM's place.
#[derive(Clone)]
pub struct Memory {
    bytes: [u8; SIZE + OVERHANG],
    echoes: Echoes,
    journal: Vec<u16>,
    journalled: Box<[u64; SIZE / 64]>,
}

/// Which addresses are only other names for lower ones.
#[derive(Clone, Copy)]
enum Echoes {
    None,
    /// A ZX81 decodes only A14, and these lines that its RAM needs.
    Zx81(u16),
    /// A ZX81 with 32K still has the echo of its first 16K at the top, which its picture needs.
    LargeZx81,
    /// A Spectrum 128 has paged in at the top the bank that also lies at this address.
    Top(u16),
}

impl Memory {
    pub(crate) fn new(model: Model, ram_k: u16) -> Self {
        Self {
            bytes: [0; SIZE + OVERHANG],
            echoes: if model.family() == Family::Zx81 { Echoes::Zx81(ram_k * 1024 - 1) } else { Echoes::None },
            journal: Vec::new(),
            journalled: Box::new([0; SIZE / 64]),
        }
    }

    /// Gives a ZX81 a 32K pack, which has RAM up to 49151.
    pub fn fit_32k(&mut self) {
        self.echoes = Echoes::LargeZx81;
    }

    pub(crate) fn echo_at_top(&mut self, original: Option<u16>) {
        self.echoes = original.map_or(Echoes::None, Echoes::Top);
    }

    /// The address that `address` is an echo of.
    #[inline]
    pub fn decode(&self, address: u16) -> u16 {
        match self.echoes {
            Echoes::None => address,
            Echoes::Zx81(mask) if address & RAM_START != 0 => RAM_START | address & mask,
            Echoes::LargeZx81 if address >= TOP_BANK => address - (TOP_BANK - RAM_START),
            Echoes::LargeZx81 if address >= RAM_START => address,
            Echoes::Zx81(_) | Echoes::LargeZx81 => address & ZX81_ROM_MASK,
            Echoes::Top(original) => address.checked_sub(TOP_BANK).map_or(address, |offset| original + offset),
        }
    }

    /// Reads as the Z80 does.
    #[inline]
    pub fn read(&self, address: u16) -> u8 {
        self.byte(self.decode(address))
    }

    /// Writes as the Z80 does.
    #[inline]
    pub fn write(&mut self, address: u16, value: u8) {
        let address = self.decode(address);
        if address < RAM_START || self.byte(address) == value {
            return;
        }
        self.set_byte(address, value);
        let (word, bit) = (&mut self.journalled[usize::from(address / 64)], 1 << (address % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.journal.push(address);
        }
    }

    /// Takes from the journal one address that `write` has changed.
    #[inline]
    pub fn take_written(&mut self) -> Option<u16> {
        let address = self.journal.pop()?;
        self.journalled[usize::from(address / 64)] &= !(1 << (address % 64));
        Some(address)
    }
}

/// These go straight to the bytes, as BASIC's own routines do. They know no echoes, do not protect the ROM area, and leave
/// no mark in the journal. To write to a machine that is running a program, use [`Machine::poke`](crate::Machine::poke).
impl Memory {
    /// Reads a byte of RAM.
    #[inline]
    pub fn byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    /// Writes a byte of RAM.
    #[inline]
    pub fn set_byte(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
    }

    /// Reads a word, the low byte first.
    #[inline]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes(self.array(address))
    }

    /// Writes a word, the low byte first.
    #[inline]
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.set_array(address, value.to_le_bytes());
    }

    /// Reads a few bytes.
    #[inline]
    pub fn array<const N: usize>(&self, address: u16) -> [u8; N] {
        *self.field(address, 0)
    }

    /// Writes a few bytes.
    #[inline]
    pub fn set_array<const N: usize>(&mut self, address: u16, array: [u8; N]) {
        *self.field_mut(address, 0) = array;
    }

    /// A few bytes, so far on from `address`.
    #[inline(always)]
    pub fn field<const N: usize>(&self, address: u16, offset: u8) -> &[u8; N] {
        self.bytes[usize::from(address) + usize::from(offset)..].first_chunk().expect("the overhang holds a field")
    }

    /// Does as [`Self::field`], for writing.
    #[inline(always)]
    pub fn field_mut<const N: usize>(&mut self, address: u16, offset: u8) -> &mut [u8; N] {
        self.bytes[usize::from(address) + usize::from(offset)..].first_chunk_mut().expect("the overhang holds a field")
    }

    /// Cut short at the top of memory, like every other run of bytes here.
    #[inline]
    pub fn slice(&self, address: u16, length: usize) -> &[u8] {
        let start = usize::from(address);
        &self.bytes[start..start + length.min(SIZE - start)]
    }

    /// Does as [`Self::slice`], for writing.
    #[inline]
    pub fn slice_mut(&mut self, address: u16, length: usize) -> &mut [u8] {
        let start = usize::from(address);
        &mut self.bytes[start..start + length.min(SIZE - start)]
    }

    /// Writes as many of the bytes as fit below the top of memory.
    pub fn store(&mut self, address: u16, bytes: &[u8]) {
        let place = self.slice_mut(address, bytes.len());
        place.copy_from_slice(&bytes[..place.len()]);
    }

    /// The two ranges may overlap.
    #[inline]
    pub fn copy(&mut self, from: u16, to: u16, length: usize) {
        let (from, to) = (usize::from(from), usize::from(to));
        self.bytes.copy_within(from..from + length.min(SIZE - from.max(to)), to);
    }
}

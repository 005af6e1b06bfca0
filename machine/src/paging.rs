//! The Spectrum 128's eight banks of RAM, and the latch at port 32765 that pages them.
//!
//! | Bits | Choose |
//! |---|---|
//! | 0-2 | the bank at 49152. Banks 5 and 2 are always at 16384 and 32768 too. |
//! | 3 | the screen in bank 7, and not the one in bank 5 |
//! | 4 | the ROM of 48 BASIC, and not the editor's |
//! | 5 | to ignore all later writes |
//!
//! A bank is copied in and out, so that the other models, and this one between writes, have a flat 64K.

use crate::Machine;
use crate::memory::TOP_BANK;

const BANK_SIZE: usize = 0x4000;
const SCREEN_BANK: u8 = 5;
const SECOND_SCREEN_BANK: u8 = 7;

/// What port 32765 holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging(pub u8);

impl Paging {
    /// The latch answers any port that has A15 and A1 low, as this has.
    pub const PORT: u16 = 0x7FFD;
    /// These bits choose the bank at 49152.
    pub const BANK: u8 = 7;
    /// This bit shows the screen in bank 7.
    pub const SECOND_SCREEN: u8 = 8;
    /// This bit chooses the ROM of 48 BASIC.
    pub const BASIC_ROM: u8 = 16;
    /// This bit holds the latch as it is until the machine is switched off.
    pub const LOCK: u8 = 32;

    /// Gives the bank at 49152.
    pub fn bank(self) -> u8 {
        self.0 & Self::BANK
    }

    /// Says whether one of the bits is set.
    pub fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }
}

#[derive(Clone)]
pub(crate) struct Banks {
    latch: Paging,
    /// Those that the Z80 can see are out of date here.
    stored: Vec<[u8; BANK_SIZE]>,
}

impl Banks {
    pub(crate) fn new() -> Self {
        Self { latch: Paging(0), stored: vec![[0; BANK_SIZE]; 8] }
    }
}

/// Gives the address at which a bank always lies, if it has one.
fn fixed_address(bank: u8) -> Option<u16> {
    match bank {
        SCREEN_BANK => Some(0x4000),
        2 => Some(0x8000),
        _ => None,
    }
}

impl Machine {
    /// Gives the state of a Spectrum 128's paging. No other model has any.
    #[inline]
    pub fn paging(&self) -> Option<Paging> {
        self.banks.as_ref().map(|banks| banks.latch)
    }

    /// Gives one of a Spectrum 128's banks, 0 to 7, whether it is paged in or not.
    pub fn bank(&self, bank: u8) -> Option<&[u8]> {
        let stored = self.banks.as_ref()?.stored.get(usize::from(bank))?;
        Some(self.address_of_bank(bank).map_or(stored, |address| self.memory.slice(address, BANK_SIZE)))
    }

    /// Does the same, for the firmware to write to.
    pub fn bank_mut(&mut self, bank: u8) -> Option<&mut [u8]> {
        let address = self.address_of_bank(bank);
        let stored = self.banks.as_mut()?.stored.get_mut(usize::from(bank))?;
        Some(address.map_or(stored, |address| self.memory.slice_mut(address, BANK_SIZE)))
    }

    /// Gives the bitmap and the attributes that a Spectrum is showing, and the rest of their bank.
    pub fn shown_screen(&self) -> &[u8] {
        let second = self.paging().filter(|latch| latch.has(Paging::SECOND_SCREEN));
        second.and_then(|_| self.bank(SECOND_SCREEN_BANK)).unwrap_or(self.memory.slice(0x4000, BANK_SIZE))
    }

    /// Writes to the latch, if there is one.
    pub fn page(&mut self, latch: Paging) {
        let Some(banks) = self.banks.as_mut().filter(|banks| !banks.latch.has(Paging::LOCK)) else { return };
        let (old, new) = (std::mem::replace(&mut banks.latch, latch).bank(), latch.bank());
        if old == new {
            return;
        }
        if fixed_address(old).is_none() {
            banks.stored[usize::from(old)].copy_from_slice(self.memory.slice(TOP_BANK, BANK_SIZE));
        }
        match fixed_address(new) {
            Some(address) => self.memory.copy(address, TOP_BANK, BANK_SIZE),
            None => self.memory.store(TOP_BANK, &banks.stored[usize::from(new)]),
        }
        self.memory.echo_at_top(fixed_address(new));
    }

    pub(crate) fn shows_editor_rom(&self) -> bool {
        self.paging().is_some_and(|latch| !latch.has(Paging::BASIC_ROM))
    }

    fn address_of_bank(&self, bank: u8) -> Option<u16> {
        fixed_address(bank).or((self.paging()?.bank() == bank).then_some(TOP_BANK))
    }
}

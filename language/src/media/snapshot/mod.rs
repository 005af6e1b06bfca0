//! Snapshots of a Spectrum or a TS2068: all of its RAM and registers at one moment.

mod letters;
pub(super) mod sna;
pub(super) mod szx;
#[cfg(test)]
mod tests;
pub(super) mod z80;

use std::fmt;
use std::sync::Arc;

use sinclair_machine::{Cpu, Family, Model};

use super::{Tape, TapeError};
use crate::layout::spectrum::{CHANS, DISPLAY_FILE, E_LINE, P_RAMT, PROG, UDG, VARS};
use crate::layout::{Peek, variable};
use crate::listing::GRAPHICS_LENGTH;
use crate::listing::Program;
use crate::profile::{Firmware, Profile};

const BANK: usize = 16384;

/// A machine at one moment.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// These are the Z80's registers.
    pub cpu: Cpu,
    /// This is the border's colour.
    pub border: u8,
    /// These are the eight banks of a 128K machine. Any other has only 5, 2 and 0, in that order from 16384.
    pub banks: Vec<[u8; BANK]>,
    /// A 128K machine last wrote this to port 0x7FFD.
    pub paging: Option<u8>,
    /// A Timex last wrote these to ports 0xF4 and 0xFF.
    pub timex_ports: Option<[u8; 2]>,
    /// This is the sound chip, if the machine has one.
    pub sound_chip: Option<SoundChip>,
}

/// The state of an AY-3-8912.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundChip {
    /// This register was selected last.
    pub selected: u8,
    /// The registers hold these values.
    pub registers: [u8; 16],
}

impl SoundChip {
    fn read(bytes: &[u8]) -> Option<Self> {
        let &[selected, registers @ ..] = bytes.first_chunk::<17>()?;
        Some(Self { selected, registers })
    }
}

impl Snapshot {
    fn new() -> Self {
        let banks = vec![[0; BANK]; 8];
        Self { cpu: Cpu::default(), border: 0, banks, paging: None, timex_ports: None, sound_chip: None }
    }

    /// Checks that a file which ends at `end` has stored every bank of its machine.
    fn with_banks(self, stored: [bool; 8], is_16k: bool, end: usize) -> Result<Self, TapeError> {
        let is_needed =
            |bank: usize| self.paging.is_some() || bank == 5 || !is_16k && self.seen_banks().contains(&bank);
        match (0..8).find(|&bank| is_needed(bank) && !stored[bank]) {
            Some(bank) => Err(TapeError::new(end, format!("the snapshot ends without bank {bank} of its memory"))),
            None => Ok(self),
        }
    }

    /// Gives the banks that the Z80 sees, from 16384 up.
    pub fn seen_banks(&self) -> [usize; 3] {
        [5, 2, usize::from(self.paging.unwrap_or(0) & 7)]
    }

    /// Gives the machine that it was taken on. Files don't tell a TS2068 from a Timex with the Spectrum's ROM, and a
    /// `.sna` names no machine at all, so the place of the channels decides.
    pub fn model(&self) -> Model {
        let has_channels_of = |model| match &Profile::of(model).firmware {
            Firmware::Spectrum(quirks) => quirks.chans == CHANS.get(self),
            Firmware::Zx81(_) => false,
        };
        match self.timex_ports {
            _ if self.paging.is_some() => Model::Zx128,
            _ if has_channels_of(Model::Ts2068) => Model::Ts2068,
            Some(_) if !has_channels_of(Model::Zx48) => Model::Ts2068,
            _ => Model::Zx48,
        }
    }

    fn bytes(&self, addresses: impl Iterator<Item = u16>) -> Vec<u8> {
        addresses.map(|address| self.byte(address)).collect()
    }

    /// Says whether the system variables describe a program area and variables, which machine code may have
    /// overwritten.
    pub fn has_basic(&self) -> bool {
        let areas = [P_RAMT.0, PROG.get(self), VARS.get(self), E_LINE.get(self).saturating_sub(1)];
        areas.is_sorted() && self.byte(areas[3]) == variable::END
    }

    /// Gives the BASIC program, with its variables and any graphics that were defined.
    pub fn program(&self) -> Option<Program> {
        let (start, variables) = (PROG.get(self), VARS.get(self));
        if !self.has_basic() || start == variables {
            return None;
        }
        let graphics = self.bytes((UDG.get(self)..=u16::MAX).take(GRAPHICS_LENGTH));
        let is_defined = UDG.get(self) >= DISPLAY_FILE && !letters::are_unchanged(&graphics);
        let (lines, variables) = (self.bytes(start..variables), self.bytes(variables..E_LINE.get(self) - 1));
        let program = Program::from_memory(self.model(), &lines, &variables);
        Some(Program { graphics: if is_defined { graphics } else { Vec::new() }, ..program })
    }

    /// Gives the tape that saving its program would make, which still runs as the snapshot.
    pub(super) fn into_tape(self, name: &str) -> Tape {
        let saved = self.program().map(|program| Tape::from_program(&Program { name: Some(name.into()), ..program }));
        let tape = saved.unwrap_or_else(|| Tape::new(Family::Spectrum, Vec::new()));
        Tape { snapshot: Some(Arc::new(self)), ..tape }
    }
}

/// The ROM is in no snapshot, and reads as 0.
impl Peek for Snapshot {
    fn byte(&self, address: u16) -> u8 {
        let offset = address.checked_sub(DISPLAY_FILE).map(usize::from);
        offset.map_or(0, |offset| self.banks[self.seen_banks()[offset / BANK]][offset % BANK])
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("cpu", &self.cpu).field("paging", &self.paging).finish_non_exhaustive()
    }
}

fn pair(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

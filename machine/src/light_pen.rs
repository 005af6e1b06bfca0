//! The Zebra light pen, for the ZX81.
//!
//! Light shows on the keyboard port as bit 3 low and bit 7 (EAR) high: its one known description names both. The
//! pen sees light when more than half of the cell under it is white. The firmware reads the key matrix directly,
//! so the pen never disturbs INKEY$ or INPUT.

use crate::{Machine, video};

const DARK: u8 = 0x08;
const EAR: u8 = 0x80;

/// The light pen.
#[derive(Clone, Debug, Default)]
pub struct LightPen {
    /// These are the row and column of the cell that it points at, if any.
    pub position: Option<(u8, u8)>,
    /// This makes `run_code` pause before each read.
    pub announce_reads: bool,
    announced: bool,
    reads: u64,
}

impl LightPen {
    /// Says how often its port has been read.
    pub fn reads(&self) -> u64 {
        self.reads
    }
}

impl Machine {
    pub(crate) fn with_pen_signal(&mut self, keyboard_port: u8) -> u8 {
        let Some(pen) = &mut self.light_pen else { return keyboard_port };
        (pen.reads, pen.announced) = (pen.reads + 1, false);
        let lit = pen.position.is_some_and(|(row, column)| video::zx81_cell_is_bright(self, row, column));
        if lit { keyboard_port & !DARK | EAR } else { keyboard_port }
    }

    /// Says whether the instruction at `pc` is an IN from the pen's port, and such reads are to be announced.
    #[inline]
    pub(crate) fn reads_watched_pen(&self, pc: u16, bc: u16) -> bool {
        self.light_pen.as_ref().is_some_and(|pen| pen.announce_reads)
            && match [pc, pc.wrapping_add(1)].map(|address| self.memory.read(address)) {
                [0xDB, port] => port & 1 == 0,
                [0xED, opcode] => (opcode & 0xC7 == 0x40 || opcode & 0xE7 == 0xA2) && bc & 1 == 0,
                _ => false,
            }
    }

    /// Says whether the coming read had yet to be announced.
    pub(crate) fn announce_pen_read(&mut self) -> bool {
        self.light_pen.as_mut().is_some_and(|pen| !std::mem::replace(&mut pen.announced, true))
    }
}

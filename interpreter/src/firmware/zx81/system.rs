//! The system variables that only the ZX81's firmware uses, and the codes that it needs by name.

use crate::runtime::Core;
use crate::runtime::layout::ZX81;

pub const ERR_NR: u16 = ZX81.err_nr;
pub const FLAGS: u16 = 16385;
pub const ERR_SP: u16 = ZX81.err_sp;
pub const RAMTOP: u16 = ZX81.ramtop;
pub const MODE: u16 = 16390;
pub const PPC: u16 = ZX81.ppc;
/// The first byte that SAVE saves.
pub const VERSN: u16 = 16393;
pub const E_PPC: u16 = 16394;
pub const D_FILE: u16 = ZX81.program_end;
pub const DF_CC: u16 = 16398;
pub const VARS: u16 = ZX81.vars;
pub const E_LINE: u16 = ZX81.e_line;
pub const CH_ADD: u16 = ZX81.ch_add;
pub const X_PTR: u16 = 16408;
pub const STKBOT: u16 = ZX81.stkbot;
pub const MEM: u16 = 16415;
pub const DF_SZ: u16 = 16418;
pub const S_TOP: u16 = 16419;
pub const LAST_K: u16 = 16421;
pub const DEBOUNCE: u16 = 16423;
pub const MARGIN: u16 = 16424;
pub const OLDPPC: u16 = ZX81.oldppc;
pub const FLAGX: u16 = 16429;
pub const FRAMES: u16 = ZX81.frames;
pub const COORDS: u16 = 16438;
pub const PR_CC: u16 = 16440;
/// The column, from 33 down, and then the row, from 24 down.
pub const S_POSN: u16 = 16441;
pub const CDFLAG: u16 = 16443;
pub const PRBUFF: u16 = 16444;
pub const MEMBOT: u16 = 16477;
pub const PROGRAM: u16 = 16509;

pub const SPACE: u8 = 0;
pub const QUOTE: u8 = 0x0B;
pub const DIGIT_0: u8 = 0x1C;
pub const NEWLINE: u8 = 0x76;
pub const CURSOR: u8 = 0x7F;
pub const INVERSE: u8 = 0x80;
/// ERR_NR when all is well.
pub const NO_ERROR: u8 = 0xFF;

/// One bit of a system variable.
#[derive(Clone, Copy)]
pub struct Flag(u16, u8);

pub const NO_LEADING_SPACE: Flag = Flag(FLAGS, 0x01);
pub const TO_PRINTER: Flag = Flag(FLAGS, 0x02);
pub const RUNNING: Flag = Flag(FLAGS, 0x80);
pub const IN_INPUT: Flag = Flag(FLAGX, 0x20);
pub const KEY_READY: Flag = Flag(CDFLAG, 0x01);
pub const SLOW_WANTED: Flag = Flag(CDFLAG, 0x40);
pub const SLOW_NOW: Flag = Flag(CDFLAG, 0x80);

impl Flag {
    pub fn is_set(self, core: &Core) -> bool {
        core.peek(self.0) & self.1 != 0
    }

    pub fn set(self, core: &mut Core, on: bool) {
        core.set(self.0, core.peek(self.0) & !self.1 | if on { self.1 } else { 0 });
    }
}

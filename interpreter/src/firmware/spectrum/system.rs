//! The system variables, by the names in the manual. Each knows its size, so `DF_SZ.get(core)` is a byte.

use crate::runtime::Core;

#[derive(Clone, Copy)]
pub(crate) struct Byte(pub u16);

#[derive(Clone, Copy)]
pub(crate) struct Word(pub u16);

/// One bit of a variable.
#[derive(Clone, Copy)]
pub(crate) struct Flag(Byte, u8);

impl Byte {
    #[inline]
    pub fn get(self, core: &Core) -> u8 {
        core.machine.memory.byte(self.0)
    }

    #[inline]
    pub fn set(self, core: &mut Core, value: u8) {
        core.machine.memory.set_byte(self.0, value);
    }

    /// Changes just the bits of `mask`.
    #[inline]
    pub fn set_bits(self, core: &mut Core, mask: u8, value: u8) {
        self.set(core, self.get(core) & !mask | value & mask);
    }
}

impl Word {
    #[inline]
    pub fn get(self, core: &Core) -> u16 {
        core.machine.memory.word(self.0)
    }

    #[inline]
    pub fn set(self, core: &mut Core, value: u16) {
        core.machine.memory.set_word(self.0, value);
    }

    pub const fn low(self) -> Byte {
        Byte(self.0)
    }

    pub const fn high(self) -> Byte {
        Byte(self.0.wrapping_add(1))
    }
}

impl Flag {
    #[inline]
    pub fn get(self, core: &Core) -> bool {
        self.0.get(core) >> self.1 & 1 != 0
    }

    #[inline]
    pub fn set(self, core: &mut Core, on: bool) {
        self.0.set_bits(core, 1 << self.1, u8::from(on) << self.1);
    }
}

pub(crate) const DISPLAY_FILE: u16 = 16384;
pub(crate) const ATTRIBUTES: u16 = 22528;
pub(crate) const PRINTER_BUFFER: u16 = 23296;

/// Two sets of four bytes, each for one key that is down.
pub(crate) const KSTATE: u16 = 23552;
pub(crate) const LAST_K: Byte = Byte(23560);
pub(crate) const REPDEL: Byte = Byte(23561);
pub(crate) const REPPER: Byte = Byte(23562);
pub(crate) const DEFADD: Word = Word(23563);
/// A control code that awaits its operands, and the first of them.
pub(crate) const TVDATA: Word = Word(23566);
/// A word for each stream, from -3.
pub(crate) const STRMS: u16 = 23568;
pub(crate) const CHARS: Word = Word(23606);
pub(crate) const RASP: Byte = Byte(23608);
pub(crate) const PIP: Byte = Byte(23609);
pub(crate) const ERR_NR: Byte = Byte(23610);
pub(crate) const FLAGS: Byte = Byte(23611);
pub(crate) const TV_FLAG: Byte = Byte(23612);
pub(crate) const ERR_SP: Word = Word(23613);
pub(crate) const MODE: Byte = Byte(23617);
pub(crate) const NEWPPC: Word = Word(23618);
pub(crate) const NSPPC: Byte = Byte(23620);
pub(crate) const PPC: Word = Word(23621);
pub(crate) const SUBPPC: Byte = Byte(23623);
pub(crate) const BORDCR: Byte = Byte(23624);
pub(crate) const E_PPC: Word = Word(23625);
pub(crate) const VARS: Word = Word(23627);
pub(crate) const CHANS: Word = Word(23631);
pub(crate) const CURCHL: Word = Word(23633);
pub(crate) const PROG: Word = Word(23635);
pub(crate) const DATADD: Word = Word(23639);
pub(crate) const E_LINE: Word = Word(23641);
pub(crate) const K_CUR: Word = Word(23643);
pub(crate) const X_PTR: Word = Word(23647);
pub(crate) const WORKSP: Word = Word(23649);
pub(crate) const STKBOT: Word = Word(23651);
pub(crate) const STKEND: Word = Word(23653);
pub(crate) const BREG: Byte = Byte(23655);
pub(crate) const MEM: Word = Word(23656);
pub(crate) const FLAGS2: Byte = Byte(23658);
pub(crate) const DF_SZ: Byte = Byte(23659);
pub(crate) const S_TOP: Word = Word(23660);
pub(crate) const OLDPPC: Word = Word(23662);
pub(crate) const OSPPC: Byte = Byte(23664);
pub(crate) const FLAGX: Byte = Byte(23665);
/// Three bytes.
pub(crate) const FRAMES: u16 = 23672;
pub(crate) const UDG: Word = Word(23675);
pub(crate) const COORDS: Word = Word(23677);
pub(crate) const P_POSN: Byte = Byte(23679);
pub(crate) const PR_CC: Word = Word(23680);
pub(crate) const ECHO_E: Word = Word(23682);
pub(crate) const DF_CC: Word = Word(23684);
pub(crate) const DF_CCL: Word = Word(23686);
pub(crate) const S_POSN: Word = Word(23688);
pub(crate) const S_POSNL: Word = Word(23690);
pub(crate) const SCR_CT: Byte = Byte(23692);
pub(crate) const ATTR_P: Byte = Byte(23693);
pub(crate) const MASK_P: Byte = Byte(23694);
pub(crate) const ATTR_T: Byte = Byte(23695);
pub(crate) const MASK_T: Byte = Byte(23696);
/// OVER, INVERSE, INK 9 and PAPER 9: temporary in the even bits and permanent in the odd.
pub(crate) const P_FLAG: Byte = Byte(23697);
pub(crate) const MEMBOT: u16 = 23698;
pub(crate) const RAMTOP: Word = Word(23730);
pub(crate) const P_RAMT: Word = Word(23732);

pub(crate) const NO_LEADING_SPACE: Flag = Flag(FLAGS, 0);
pub(crate) const PRINTER_IN_USE: Flag = Flag(FLAGS, 1);
/// While a line is listed: no keyword could come next.
pub(crate) const LISTING_LETTERS: Flag = Flag(FLAGS, 2);
pub(crate) const L_MODE: Flag = Flag(FLAGS, 3);
/// TS2068: codes 12, 123, 125 and 127 print as characters and not as keywords.
pub(crate) const NO_TIMEX_KEYWORDS: Flag = Flag(FLAGS, 4);
pub(crate) const NEW_KEY: Flag = Flag(FLAGS, 5);
/// The last expression was a number, as it always is when PEEK looks.
pub(crate) const NUMERIC_RESULT: Flag = Flag(FLAGS, 6);
pub(crate) const RUNNING: Flag = Flag(FLAGS, 7);
pub(crate) const LOWER_SCREEN: Flag = Flag(TV_FLAG, 0);
pub(crate) const AUTOMATIC_LISTING: Flag = Flag(TV_FLAG, 4);
pub(crate) const CLEAR_AT_NEXT_KEY: Flag = Flag(TV_FLAG, 5);
pub(crate) const EXTENDED_MODE: Flag = Flag(MODE, 0);
pub(crate) const LISTING_SHOWN: Flag = Flag(FLAGS2, 0);
pub(crate) const PRINTER_BUFFER_USED: Flag = Flag(FLAGS2, 1);
pub(crate) const IN_QUOTES: Flag = Flag(FLAGS2, 2);
pub(crate) const CAPS_LOCK: Flag = Flag(FLAGS2, 3);
pub(crate) const K_CHANNEL: Flag = Flag(FLAGS2, 4);
pub(crate) const IN_INPUT: Flag = Flag(FLAGX, 5);
pub(crate) const NUMERIC_INPUT: Flag = Flag(FLAGX, 6);
pub(crate) const INPUT_LINE: Flag = Flag(FLAGX, 7);
pub(crate) const OVER: Flag = Flag(P_FLAG, 0);
pub(crate) const INVERSE: Flag = Flag(P_FLAG, 2);
pub(crate) const CONTRASTING_INK: Flag = Flag(P_FLAG, 4);
pub(crate) const CONTRASTING_PAPER: Flag = Flag(P_FLAG, 6);

/// The TS2068's own: the line that ON ERR goes to, and the line, statement and code of the last error that it trapped.
pub(crate) const ERRLN: Word = Word(23734);
pub(crate) const ERRC: Word = Word(23736);
pub(crate) const ERRS: Byte = Byte(23738);
pub(crate) const ERRT: Byte = Byte(23739);
pub(crate) const SYSCON: Word = Word(23740);
/// TS2068: the address above the machine stack.
pub(crate) const MSTBOT: Word = Word(23744);
pub(crate) const ERROR_TRAPPED: Flag = Flag(ERRLN.high(), 6);
pub(crate) const TRAPPING_ERRORS: Flag = Flag(ERRLN.high(), 7);

/// Writes where a pointer leads that a program may have changed: perhaps into the ROM, or into the program itself.
#[inline]
pub(crate) fn write(core: &mut Core, address: u16, value: u8) {
    if (DISPLAY_FILE..KSTATE).contains(&address) {
        core.machine.memory.set_byte(address, value);
    } else {
        core.machine.memory.write(address, value);
        core.note_writes();
    }
}

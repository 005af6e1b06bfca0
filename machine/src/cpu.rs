//! The Z80's registers, as plain data. `z80` runs them.

/// The Z80's registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the registers have their usual names")]
pub struct Cpu {
    pub af: u16,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub af_alt: u16,
    pub bc_alt: u16,
    pub de_alt: u16,
    pub hl_alt: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    pub i: u8,
    pub r: u8,
    /// The interrupt mode: 0, 1 or 2.
    pub im: u8,
    /// Whether interrupts are enabled.
    pub iff1: bool,
    pub iff2: bool,
    /// Waiting for an interrupt, with PC past the HALT.
    pub halted: bool,
    /// No interrupt is taken straight after EI or a lone prefix.
    pub(crate) defers_interrupt: bool,
    /// Two inner latches, which show in the undocumented flags.
    pub(crate) memptr: u16,
    pub(crate) flags_just_set: bool,
}

macro_rules! halves {
    ($($pair:ident: $high:ident $set_high:ident, $low:ident $set_low:ident;)*) => {$(
        pub fn $high(&self) -> u8 {
            (self.$pair >> 8) as u8
        }

        pub fn $low(&self) -> u8 {
            self.$pair as u8
        }

        pub fn $set_high(&mut self, value: u8) {
            self.$pair = u16::from_be_bytes([value, self.$low()]);
        }

        pub fn $set_low(&mut self, value: u8) {
            self.$pair = u16::from_be_bytes([self.$high(), value]);
        }
    )*};
}

#[allow(missing_docs, reason = "the registers and flags have their usual names")]
impl Cpu {
    pub const CARRY: u8 = 0x01;
    pub const SUBTRACT: u8 = 0x02;
    pub const PARITY: u8 = 0x04;
    pub const HALF_CARRY: u8 = 0x10;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;

    halves! {
        af: a set_a, f set_f;
        bc: b set_b, c set_c;
        de: d set_d, e set_e;
        hl: h set_h, l set_l;
    }

    /// Whether a flag such as [`Cpu::CARRY`] is set.
    pub fn flag(&self, flag: u8) -> bool {
        self.f() & flag != 0
    }

    /// Sets or resets a flag such as [`Cpu::CARRY`].
    pub fn set_flag(&mut self, flag: u8, set: bool) {
        self.set_f(if set { self.f() | flag } else { self.f() & !flag });
    }
}

impl Cpu {
    /// Counts opcode fetches in the low seven bits of R.
    #[inline(always)]
    pub(crate) fn refresh(&mut self, fetches: u8) {
        self.r = self.r & 0x80 | self.r.wrapping_add(fetches) & 0x7F;
    }
}

//! What machine code finds in the registers and on the stack when BASIC calls it.

use sinclair_language::keyword::Keyword;
use sinclair_machine::Model;

use super::zx81::T_ADDR;

pub(crate) struct Landmarks {
    /// USR's code returns to STACK-BC, and that returns to `after_usr`.
    pub stack_bc: u16,
    pub after_usr: u16,
    /// Where a channel's routine returns to. An interrupt handler's does too.
    pub after_call: u16,
    /// The address that ERR_SP points at.
    pub report: u16,
    /// The Spectrum's statements return here, to look for BREAK.
    pub statement_return: Option<u16>,
    pub past_break_test: u16,
    /// An old return address below the stack. Its low byte is a RET, which brings back a USR into empty memory.
    pub leftover: Option<u16>,
    pub iy: u16,
    /// Unless `af` is given, A is the low byte of the code's address.
    pub af: Option<u16>,
    pub flags: u16,
    /// BC', DE' and HL'.
    pub alternates: [u16; 3],
    /// The bytes on the Z80's stack under USR's two return addresses.
    pub usr_depths: ByStatement,
    /// The ZX81's T_ADDR, and what it holds. The PLOT routine looks at it, and unplots unless it is like these.
    pub syntax_places: Option<(u16, ByStatement)>,
    /// System variables.
    pub(super) basic_flags: u16,
    pub(super) breg: u16,
    pub(super) mem: u16,
    pub(super) membot: u16,
}

/// A figure that depends on the kind of statement that USR is in.
pub(crate) struct ByStatement {
    randomize: u16,
    assignment: u16,
    print: u16,
    other: u16,
}

impl ByStatement {
    pub fn of(&self, command: Option<Keyword>) -> u16 {
        match command {
            Some(Keyword::Randomize) => self.randomize,
            Some(Keyword::Let) => self.assignment,
            Some(Keyword::Print | Keyword::LPrint) => self.print,
            _ => self.other,
        }
    }
}

pub(super) const ZX81: Landmarks = Landmarks {
    stack_bc: 0x1520,
    after_usr: 0x19A7,
    after_call: 0x0805,
    report: 0x0676,
    statement_return: None,
    past_break_test: 0x06A5,
    leftover: Some(0x15C9),
    iy: 0x4000,
    af: None,
    flags: 0x7C,
    alternates: [0x8102, 0x002B, 0x10D2],
    usr_depths: ByStatement { randomize: 14, assignment: 12, print: 10, other: 12 },
    syntax_places: Some((T_ADDR, ByStatement { randomize: 0x0C87, assignment: 0x0C4B, print: 0x0C6B, other: 0x0C83 })),
    basic_flags: 16385,
    breg: 16414,
    mem: 16415,
    membot: 16477,
};

pub(super) const ZX48: Landmarks = Landmarks {
    stack_bc: 0x2D2B,
    after_usr: 0x3365,
    after_call: 0x15FE,
    report: 0x1303,
    statement_return: Some(0x1B76),
    past_break_test: 0x1B7D,
    leftover: None,
    iy: 0x5C3A,
    af: None,
    flags: 0x54,
    alternates: [0x1721, 0x369B, 0x2758],
    usr_depths: ByStatement { randomize: 16, assignment: 16, print: 16, other: 14 },
    syntax_places: None,
    basic_flags: 23611,
    breg: 23655,
    mem: 23656,
    membot: 23698,
};

pub(super) const TS2068: Landmarks = Landmarks {
    stack_bc: 0x30E9,
    after_usr: 0x3882,
    after_call: 0x1202,
    report: 0x0E8D,
    statement_return: Some(0x1AB9),
    past_break_test: 0x1AC0,
    af: Some(0xFF93),
    alternates: [0x1721, 0x3AB6, 0x2B16],
    usr_depths: ByStatement { randomize: 20, assignment: 20, print: 20, other: 18 },
    ..ZX48
};

impl Landmarks {
    pub fn of(model: Model) -> &'static Self {
        [&ZX81, &ZX48, &TS2068][super::column(model)]
    }
}

//! What a program can see of the ROM: return addresses, tables, and the registers that USR hands over.

use super::keyword::Keyword;
use crate::layout::{Word, spectrum, zx81};
use crate::rom::{Control, Rom, Stack};

/// The addresses in the ROM that programs find on the stack or look up.
#[derive(Debug)]
pub struct RomAddresses {
    /// USR's code returns to STACK-BC, which is here.
    pub stack_bc: u16,
    /// STACK-BC then returns here.
    pub after_usr: u16,
    /// A channel's routine returns here, and so does an interrupt handler.
    pub after_call: u16,
    /// A Spectrum's NEXT has this on the stack while it tests the limit, having added the step.
    pub after_loop_test: Option<u16>,
    /// ERR_SP points at this address, where the report is shown.
    pub report: u16,
    /// A Spectrum's statements return here, to look for BREAK.
    pub statement_return: Option<u16>,
    /// The next statement is started here, after the look for BREAK.
    pub past_break_test: u16,
    /// This old return address lies below the stack. Its low byte is a RET, which brings back a USR into empty memory.
    pub stale_return: Option<u16>,
    /// The keywords' spellings start here.
    pub spellings: u16,
}

/// The state of the Z80 when USR hands over to machine code.
#[derive(Debug)]
pub struct UsrEntry {
    /// IY points at ERR_NR.
    pub iy: u16,
    /// AF holds this, if it is given. Otherwise A is the low byte of the code's address, and F is `flags`.
    pub af: Option<u16>,
    /// F holds this, unless `af` is given.
    pub flags: u16,
    /// BC', DE' and HL' hold these.
    pub alternates: [u16; 3],
    /// This is the ZX81's T_ADDR, and what it holds. The PLOT routine unplots unless it finds a value like these.
    pub syntax_places: Option<(Word, ByStatement)>,
}

/// A figure that depends on the kind of statement that USR is in.
#[derive(Debug)]
pub struct ByStatement {
    randomize: u16,
    assignment: u16,
    print: u16,
    other: u16,
}

impl ByStatement {
    /// Gives the figure for a statement that starts with `command`.
    pub fn of(&self, command: Option<Keyword>) -> u16 {
        match command {
            Some(Keyword::Randomize) => self.randomize,
            Some(Keyword::Let) => self.assignment,
            Some(Keyword::Print | Keyword::LPrint) => self.print,
            _ => self.other,
        }
    }
}

pub(super) const ZX81: RomAddresses = RomAddresses {
    stack_bc: Stack::StackBc.at(Rom::Zx81),
    after_usr: 0x19A7,
    after_call: 0x0805,
    after_loop_test: None,
    report: Control::LineEnd.at(Rom::Zx81),
    statement_return: None,
    past_break_test: 0x06A5,
    stale_return: Some(0x15C9),
    spellings: 0x0111,
};

pub(super) const ZX48: RomAddresses = RomAddresses {
    stack_bc: Stack::StackBc.at(Rom::Zx48),
    after_usr: 0x3365,
    after_call: 0x15FE,
    after_loop_test: Some(0x1DC7),
    report: Control::Main4.at(Rom::Zx48),
    statement_return: Some(Control::StmtRet.at(Rom::Zx48)),
    past_break_test: Control::StmtR1.at(Rom::Zx48),
    stale_return: None,
    spellings: 0x0095,
};

pub(super) const TS2068: RomAddresses = RomAddresses {
    stack_bc: Stack::StackBc.at(Rom::Ts2068),
    after_usr: 0x3882,
    after_call: 0x1202,
    after_loop_test: Some(0x1D71),
    report: Control::Main4.at(Rom::Ts2068),
    statement_return: Some(Control::StmtRet.at(Rom::Ts2068)),
    past_break_test: Control::StmtR1.at(Rom::Ts2068),
    stale_return: None,
    spellings: 0x0098,
};

pub(super) const ZX81_USR: UsrEntry = UsrEntry {
    iy: zx81::ERR_NR.0,
    af: None,
    flags: 0x7C,
    alternates: [0x8102, 0x002B, 0x10D2],
    syntax_places: Some((
        zx81::T_ADDR,
        ByStatement { randomize: 0x0C87, assignment: 0x0C4B, print: 0x0C6B, other: 0x0C83 },
    )),
};

pub(super) const ZX48_USR: UsrEntry = UsrEntry {
    iy: spectrum::ERR_NR.0,
    af: None,
    flags: 0x54,
    alternates: [0x1721, 0x369B, 0x2758],
    syntax_places: None,
};

pub(super) const TS2068_USR: UsrEntry = UsrEntry { af: Some(0xFF93), alternates: [0x1721, 0x3AB6, 0x2B16], ..ZX48_USR };

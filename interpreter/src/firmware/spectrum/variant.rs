//! How the ROMs of the Spectrum and the TS2068 differ.

use sinclair_language::report::Report;
use sinclair_machine::Model;

use crate::runtime::Core;

pub(crate) struct Variant {
    pub routines: Routines,
    /// Where the channels and the program start.
    pub chans: u16,
    pub prog: u16,
    /// Where the ROM lists the legends of the keys, which machine code looks up.
    pub key_table: u16,
    /// The address above the machine stack, if that is not under RAMTOP.
    pub fixed_stack: Option<u16>,
    pub copyright: &'static [u8],
    pub invalid_colour: &'static str,
    /// ON ERR, the other five keywords, and the system variables that go with them.
    pub has_timex_basic: bool,
    /// The line, counted up from the bottom, that a backspace can't climb to. The Spectrum's is out by one: it bars
    /// the top row, but not the one above it.
    pub backspace_barrier: u8,
    /// The Spectrum forgets to store the new position after CHR$ 9.
    pub cursor_right_moves: bool,
    pub clear_restores: bool,
    pub pause_forgets_key: bool,
    /// Whether `Start tape` takes its key from the interrupt, which leaves it in LAST_K.
    pub tape_prompt_takes_key: bool,
    /// For OPEN # with a name that is no channel's.
    pub no_such_channel: Report,
    /// For CAT, ERASE, FORMAT and MOVE with nothing to carry them out.
    pub no_disk: Report,
}

/// The ROM addresses that are kept in RAM, where programs can see and change them.
pub(crate) struct Routines {
    /// The output of channels K, S and P.
    pub print: u16,
    /// Stands in for that while a control code lacks two operands.
    pub first_of_two_operands: u16,
    /// And while it lacks one.
    pub last_operand: u16,
    /// The output of channel R, which goes into the edit line.
    pub add_character: u16,
    pub key_input: u16,
    /// Gives report J.
    pub no_input: u16,
    /// Gives the report. It is the address that ERR_SP points at.
    pub report: u16,
}

const SPECTRUM: Variant = Variant {
    routines: Routines {
        print: 0x09F4,
        first_of_two_operands: 0x0A6D,
        last_operand: 0x0A87,
        add_character: 0x0F81,
        key_input: 0x10A8,
        no_input: 0x15C4,
        report: 0x1303,
    },
    chans: 23734,
    prog: 23755,
    key_table: 0x0205,
    fixed_stack: None,
    copyright: b"\x7F 1982 Sinclair Research Ltd",
    invalid_colour: "Invalid colour",
    has_timex_basic: false,
    backspace_barrier: 24,
    cursor_right_moves: false,
    clear_restores: false,
    pause_forgets_key: false,
    tape_prompt_takes_key: true,
    no_such_channel: Report::InvalidFileName,
    no_disk: Report::InvalidStream,
};

const TIMEX: Variant = Variant {
    routines: Routines {
        print: 0x0500,
        first_of_two_operands: 0x0584,
        last_operand: 0x059E,
        add_character: 0x0AE7,
        key_input: 0x0C0E,
        no_input: 0x11BF,
        report: 0x0E8D,
    },
    chans: 26688,
    prog: 26710,
    key_table: 0x0227,
    fixed_stack: Some(25088),
    copyright: b"\x7F 1982 Sinclair Research Ltd\r\r\x7F 1983 Timex Computer Corp",
    invalid_colour: "Invalid color",
    has_timex_basic: true,
    backspace_barrier: 25,
    cursor_right_moves: true,
    clear_restores: true,
    pause_forgets_key: true,
    tape_prompt_takes_key: false,
    no_such_channel: Report::InvalidDevice,
    no_disk: Report::InvalidDevice,
};

#[inline]
pub(crate) fn variant(core: &Core) -> &'static Variant {
    if core.model() == Model::Ts2068 { &TIMEX } else { &SPECTRUM }
}

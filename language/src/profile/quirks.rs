//! How the firmware differs between the models of one family.

use crate::report::Report;
use crate::rom::{Keyboard, Printing, Rom};

/// A family's firmware, with the facts that only it needs.
#[derive(Debug)]
pub enum Firmware {
    /// The screen, editor and tape are the ZX81's.
    Zx81(Zx81Quirks),
    /// The screen, editor and tape are the Spectrum's.
    Spectrum(SpectrumQuirks),
}

/// How the ZX81 and the TS1000 differ.
#[derive(Debug)]
pub struct Zx81Quirks {
    /// MARGIN holds this many blank scan lines. BASIC runs only during those in SLOW mode.
    pub margin: u8,
    /// So 256 T-states of work take this many in SLOW mode.
    pub slow_stretch: u16,
}

/// How the ROMs of the two Spectrums and the TS2068 differ.
#[derive(Debug)]
pub struct SpectrumQuirks {
    /// The channels hold these addresses.
    pub routines: ChannelRoutines,
    /// The channels start at this address.
    pub chans: u16,
    /// The program starts at this address.
    pub prog: u16,
    /// The ROM lists the legends of the keys here, where machine code looks them up.
    pub key_table: u16,
    /// The machine stack lies below this address, if it is not under RAMTOP.
    pub fixed_stack: Option<u16>,
    /// This is shown at the start.
    pub copyright: &'static [u8],
    /// Report K is spelt in this way.
    pub invalid_colour: &'static str,
    /// It has ON ERR, the other five keywords, and the system variables that go with them.
    pub has_timex_basic: bool,
    /// It has PLAY, SPECTRUM, the RAM disk and the serial printer.
    pub has_128_basic: bool,
    /// A backspace can't climb to this line, counted up from the bottom. The Spectrum's is out by one: it bars the top
    /// row, but not the one above it.
    pub backspace_barrier: u8,
    /// CHR$ 9 moves the print position. The Spectrum forgets to store the new one.
    pub cursor_right_moves: bool,
    /// CLEAR does a RESTORE too.
    pub clear_restores: bool,
    /// PAUSE ignores a key that was pressed before it.
    pub pause_forgets_key: bool,
    /// `Start tape` takes its key from the interrupt, which leaves it in LAST_K.
    pub tape_prompt_takes_key: bool,
    /// SCREEN$ puts its result on the calculator stack twice.
    pub screen_stacks_twice: bool,
    /// OPEN # gives this for a name that is no channel's.
    pub no_such_channel: Report,
    /// CAT, ERASE, FORMAT and MOVE give this when nothing can carry them out.
    pub no_disk: Report,
}

/// The ROM addresses that are kept in the channels, where programs can see and change them.
#[derive(Debug)]
pub struct ChannelRoutines {
    /// This is the output of channels K, S and P.
    pub print: u16,
    /// This stands in for that while a control code lacks two operands.
    pub first_of_two_operands: u16,
    /// This stands in while it lacks one.
    pub last_operand: u16,
    /// This is the output of channel R, which goes into the edit line.
    pub add_character: u16,
    /// This is the input of channel K.
    pub key_input: u16,
    /// This is the input of the other channels, and gives report J.
    pub no_input: u16,
}

impl ChannelRoutines {
    const fn of(rom: Rom) -> Self {
        Self {
            print: Printing::PrintOut.at(rom),
            first_of_two_operands: Printing::PoTv2.at(rom),
            last_operand: Printing::PoCont.at(rom),
            add_character: Printing::AddChar.at(rom),
            key_input: Keyboard::KeyInput.at(rom),
            no_input: Printing::ReportJ.at(rom),
        }
    }
}

pub(super) const ZX48: SpectrumQuirks = SpectrumQuirks {
    routines: ChannelRoutines::of(Rom::Zx48),
    chans: 23734,
    prog: 23755,
    key_table: 0x0205,
    fixed_stack: None,
    copyright: b"\x7F 1982 Sinclair Research Ltd",
    invalid_colour: "Invalid colour",
    has_timex_basic: false,
    has_128_basic: false,
    backspace_barrier: 24,
    cursor_right_moves: false,
    clear_restores: false,
    pause_forgets_key: false,
    tape_prompt_takes_key: true,
    screen_stacks_twice: true,
    no_such_channel: Report::InvalidFileName,
    no_disk: Report::InvalidStream,
};

pub(super) const ZX128: SpectrumQuirks = SpectrumQuirks { has_128_basic: true, ..ZX48 };

pub(super) const TS2068: SpectrumQuirks = SpectrumQuirks {
    routines: ChannelRoutines::of(Rom::Ts2068),
    chans: 26688,
    prog: 26710,
    key_table: 0x0227,
    fixed_stack: Some(25088),
    copyright: b"\x7F 1982 Sinclair Research Ltd\r\r\x7F 1983 Timex Computer Corp",
    invalid_colour: "Invalid color",
    has_timex_basic: true,
    has_128_basic: false,
    backspace_barrier: 25,
    cursor_right_moves: true,
    clear_restores: true,
    pause_forgets_key: true,
    tape_prompt_takes_key: false,
    screen_stacks_twice: false,
    no_such_channel: Report::InvalidDevice,
    no_disk: Report::InvalidDevice,
};

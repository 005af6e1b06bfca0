//! Colours: the permanent ones, the temporary ones that printing and drawing use, and the border.

use sinclair_language::report::Report;

use super::system::{self, *};
use super::{codes, times};
use crate::runtime::{Core, Result};

const INK: u8 = 0b0000_0111;
const PAPER: u8 = 0b0011_1000;
const BRIGHT: u8 = 0b0100_0000;
const FLASH: u8 = 0b1000_0000;
/// The bits of P_FLAG that are temporary.
const TEMPORARY: u8 = 0b0101_0101;
/// The bit that green, cyan, yellow and white have.
const LIGHT: u8 = 4;
const WHITE: u8 = 7;
const TRANSPARENT: u8 = 8;
const CONTRAST: u8 = 9;

/// The temporary colours, put by while something else is printed.
#[derive(Clone, Copy)]
pub(super) struct Temporary([u8; 3]);

impl Temporary {
    pub fn save(core: &Core) -> Self {
        Self(core.machine.memory.array(ATTR_T.0))
    }

    pub fn restore(self, core: &mut Core) {
        core.machine.memory.set_array(ATTR_T.0, self.0);
    }
}

/// Starts the temporary colours from the permanent ones, or in the lower screen from the border's.
pub(crate) fn start_temporary(core: &mut Core) {
    core.machine.clock.work(times::TEMPORARY_COLOURS);
    let (attribute, mask, flags) = match LOWER_SCREEN.get(core) {
        true => (BORDCR.get(core), 0, 0),
        false => (ATTR_P.get(core), MASK_P.get(core), P_FLAG.get(core) >> 1),
    };
    ATTR_T.set(core, attribute);
    MASK_T.set(core, mask);
    P_FLAG.set_bits(core, TEMPORARY, flags);
}

/// Drawing changes only the ink, unless its statement asks for more.
pub(super) fn start_drawing(core: &mut Core) {
    LOWER_SCREEN.set(core, false);
    start_temporary(core);
    MASK_T.set_bits(core, !INK, !INK);
    CONTRASTING_PAPER.set(core, false);
}

/// The cursor flashes, and is never inverse or printed over.
pub(super) fn start_flashing(core: &mut Core) {
    ATTR_T.set_bits(core, FLASH, FLASH);
    MASK_T.set_bits(core, FLASH, 0);
    P_FLAG.set(core, 0);
}

pub(crate) fn make_permanent(core: &mut Core) {
    ATTR_P.set(core, ATTR_T.get(core));
    MASK_P.set(core, MASK_T.get(core));
    P_FLAG.set_bits(core, !TEMPORARY, P_FLAG.get(core) << 1);
}

/// Obeys one of the six colour codes.
pub(crate) fn change(core: &mut Core, control: u8, value: u8) -> Result<()> {
    match (control, value) {
        (codes::INK, ..=CONTRAST) => set_colour(core, INK, CONTRASTING_INK, value),
        (codes::PAPER, ..=CONTRAST) => set_colour(core, PAPER, CONTRASTING_PAPER, value),
        (codes::FLASH, 0 | 1 | TRANSPARENT) => set_field(core, FLASH, value & 1, value == TRANSPARENT),
        (codes::BRIGHT, 0 | 1 | TRANSPARENT) => set_field(core, BRIGHT, value & 1, value == TRANSPARENT),
        (codes::INVERSE, 0 | 1) => system::INVERSE.set(core, value == 1),
        // Any code below INK that has been left in TVDATA counts as OVER.
        (..codes::INK | codes::OVER, 0 | 1) => system::OVER.set(core, value == 1),
        _ => return Err(Report::InvalidColour.into()),
    }
    Ok(())
}

fn set_colour(core: &mut Core, field: u8, contrasting: Flag, value: u8) {
    let attribute = ATTR_T.get(core);
    let colour = match value {
        TRANSPARENT => read_field(attribute, field),
        CONTRAST => contrast(read_field(attribute, field ^ (INK | PAPER))),
        _ => value,
    };
    set_field(core, field, colour, value >= TRANSPARENT);
    contrasting.set(core, value == CONTRAST);
}

fn read_field(attribute: u8, field: u8) -> u8 {
    (attribute & field) >> field.trailing_zeros()
}

fn set_field(core: &mut Core, field: u8, value: u8, transparent: bool) {
    ATTR_T.set_bits(core, field, value << field.trailing_zeros());
    MASK_T.set_bits(core, field, if transparent { field } else { 0 });
}

fn contrast(colour: u8) -> u8 {
    if colour & LIGHT == 0 { WHITE } else { 0 }
}

/// Of the cell that holds this byte of the display file.
#[inline]
pub(crate) fn attribute_address(pixels: u16) -> u16 {
    ATTRIBUTES | pixels >> 3 & 0x300 | pixels & 0xFF
}

/// Gives the temporary colours to the cell that holds this byte of the display file.
#[inline]
pub(crate) fn paint(core: &mut Core, pixels: u16) {
    let address = attribute_address(pixels);
    let mask = MASK_T.get(core);
    let mut attribute = Byte(address).get(core) & mask | ATTR_T.get(core) & !mask;
    if CONTRASTING_PAPER.get(core) {
        attribute = attribute & !PAPER | contrast(attribute) << 3;
    }
    if CONTRASTING_INK.get(core) {
        attribute = attribute & !INK | contrast(attribute >> 3);
    }
    Byte(address).set(core, attribute);
}

pub(crate) fn border(core: &mut Core, colour: u8) -> Result<()> {
    if colour > WHITE {
        return Err(Report::InvalidColour.into());
    }
    core.machine.output(super::ULA_PORT, colour);
    BORDCR.set(core, colour << 3 | contrast(colour));
    Ok(())
}

/// The colour that BORDER last gave.
pub(crate) fn of_border(core: &Core) -> u8 {
    read_field(BORDCR.get(core), PAPER)
}

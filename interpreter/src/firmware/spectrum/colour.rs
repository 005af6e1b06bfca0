//! Colours: the permanent ones, the temporary ones that printing and drawing use, and the border.

use sinclair_language::layout::spectrum::{self, *};
use sinclair_language::layout::{Byte, Flag};
use sinclair_language::report::Report;

use super::{codes, times};
use crate::stop::Result;
use crate::store::Store;

const INK: u8 = 0b0000_0111;
const PAPER: u8 = 0b0011_1000;
const BRIGHT: u8 = 0b0100_0000;
const FLASH: u8 = 0b1000_0000;
/// These are the bits of P_FLAG that are temporary.
const TEMPORARY: u8 = 0b0101_0101;
/// This is the bit that green, cyan, yellow and white have.
const LIGHT: u8 = 4;
pub(super) const WHITE: u8 = 7;
const TRANSPARENT: u8 = 8;
const CONTRAST: u8 = 9;

/// The temporary colours, put by while something else is printed.
#[derive(Clone, Copy)]
pub(crate) struct Temporary([u8; 3]);

impl Temporary {
    pub fn save(store: &Store) -> Self {
        Self(store.machine.memory.array(ATTR_T.0))
    }

    pub fn restore(self, store: &mut Store) {
        store.machine.memory.set_array(ATTR_T.0, self.0);
    }
}

/// Starts the temporary colours from the permanent ones, or in the lower screen from the border's.
pub(crate) fn start_temporary(store: &mut Store) {
    store.spend(times::TEMPORARY_COLOURS);
    let (attribute, mask, flags) = match store.get(LOWER_SCREEN) {
        true => (store.get(BORDCR), 0, 0),
        false => (store.get(ATTR_P), store.get(MASK_P), store.get(P_FLAG) >> 1),
    };
    store.set(ATTR_T, attribute);
    store.set(MASK_T, mask);
    store.set_bits(P_FLAG, TEMPORARY, flags);
}

/// Drawing changes only the ink, unless its statement asks for more.
pub(crate) fn start_drawing(store: &mut Store) {
    store.set(LOWER_SCREEN, false);
    start_temporary(store);
    store.set_bits(MASK_T, !INK, !INK);
    store.set(CONTRASTING_PAPER, false);
}

/// The cursor flashes, and is never inverse or printed over.
pub(crate) fn start_flashing(store: &mut Store) {
    store.set_bits(ATTR_T, FLASH, FLASH);
    store.set_bits(MASK_T, FLASH, 0);
    store.set(P_FLAG, 0);
}

pub(crate) fn make_permanent(store: &mut Store) {
    store.set(ATTR_P, store.get(ATTR_T));
    store.set(MASK_P, store.get(MASK_T));
    store.set_bits(P_FLAG, !TEMPORARY, store.get(P_FLAG) << 1);
}

/// Obeys one of the six colour codes.
pub(crate) fn change(store: &mut Store, control: u8, value: u8) -> Result<()> {
    match (control, value) {
        (codes::INK, ..=CONTRAST) => set_colour(store, INK, CONTRASTING_INK, value),
        (codes::PAPER, ..=CONTRAST) => set_colour(store, PAPER, CONTRASTING_PAPER, value),
        (codes::FLASH, 0 | 1 | TRANSPARENT) => set_field(store, FLASH, value & 1, value == TRANSPARENT),
        (codes::BRIGHT, 0 | 1 | TRANSPARENT) => set_field(store, BRIGHT, value & 1, value == TRANSPARENT),
        (codes::INVERSE, 0 | 1) => store.set(spectrum::INVERSE, value == 1),
        // Any code below INK that has been left in TVDATA counts as OVER.
        (..codes::INK | codes::OVER, 0 | 1) => store.set(spectrum::OVER, value == 1),
        _ => return Err(Report::InvalidColour.into()),
    }
    Ok(())
}

fn set_colour(store: &mut Store, field: u8, contrasting: Flag, value: u8) {
    let attribute = store.get(ATTR_T);
    let colour = match value {
        TRANSPARENT => read_field(attribute, field),
        CONTRAST => contrast(read_field(attribute, field ^ (INK | PAPER))),
        _ => value,
    };
    set_field(store, field, colour, value >= TRANSPARENT);
    store.set(contrasting, value == CONTRAST);
}

fn read_field(attribute: u8, field: u8) -> u8 {
    (attribute & field) >> field.trailing_zeros()
}

fn set_field(store: &mut Store, field: u8, value: u8, transparent: bool) {
    store.set_bits(ATTR_T, field, value << field.trailing_zeros());
    store.set_bits(MASK_T, field, if transparent { field } else { 0 });
}

fn contrast(colour: u8) -> u8 {
    if colour & LIGHT == 0 { WHITE } else { 0 }
}

/// Gives the address of the attribute for this byte of the display file.
#[inline]
pub(crate) fn attribute_address(pixels: u16) -> u16 {
    ATTRIBUTES | pixels >> 3 & 0x300 | pixels & 0xFF
}

/// Gives the temporary colours to the cell that holds this byte of the display file.
#[inline]
pub(crate) fn paint(store: &mut Store, pixels: u16) {
    let address = attribute_address(pixels);
    let mask = store.get(MASK_T);
    let mut attribute = store.get(Byte(address)) & mask | store.get(ATTR_T) & !mask;
    if store.get(CONTRASTING_PAPER) {
        attribute = attribute & !PAPER | contrast(attribute) << 3;
    }
    if store.get(CONTRASTING_INK) {
        attribute = attribute & !INK | contrast(attribute >> 3);
    }
    store.set(Byte(address), attribute);
}

pub(crate) fn border(store: &mut Store, colour: u8) -> Result<()> {
    if colour > WHITE {
        return Err(Report::InvalidColour.into());
    }
    store.machine.output(super::ULA_PORT, colour);
    store.set(BORDCR, colour << 3 | contrast(colour));
    Ok(())
}

/// Gives the colour that BORDER last gave.
pub(crate) fn of_border(store: &Store) -> u8 {
    read_field(store.get(BORDCR), PAPER)
}

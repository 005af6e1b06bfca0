//! The T-states that the ROM's routines take, fitted to timings of the originals. Evaluating operands is not included.

/// This is the time for sending any byte to a channel.
pub(crate) const CHANNEL_OUTPUT: u32 = 480;
/// This is the time for drawing a character and its attribute.
pub(crate) const CHARACTER: u32 = 1120;
pub(crate) const BLOCK_GRAPHIC: u32 = 420;
pub(crate) const CONTROL_CODE: u32 = 250;
/// This is the time for passing over one keyword in the search for another's spelling.
pub(crate) const KEYWORD_PASSED: u32 = 145;
pub(crate) const OPEN_STREAM: u32 = 450;
pub(crate) const TEMPORARY_COLOURS: u32 = 150;
pub(crate) const PRINT_ITEM: u32 = 350;
pub(crate) const SEPARATOR: u32 = 350;
pub(crate) const COLOUR_ITEM: u32 = 50;
/// This is the time for listing a byte, beyond printing it.
pub(crate) const LISTED_BYTE: u32 = 600;
pub(crate) const CLEARED_ROW: u32 = 6900;
pub(crate) const SCROLLED_ROW: u32 = 7300;
pub(crate) const PRINTER_ROW: u32 = 8500;
pub(crate) const PIXEL: u32 = 670;
pub(crate) const LINE: u32 = 200;
/// This is the time for working out the chords of a circle, or of an arc.
pub(crate) const CIRCLE: u32 = 630_000;
pub(crate) const ARC: u32 = 1_000_000;
/// This is the time for finding out whether an arc bends at all.
pub(crate) const ARC_TEST: u32 = 170_000;
pub(crate) const CHORD: u32 = 79_000;
pub(crate) const BEEP: u32 = 32_000;
pub(crate) const KEY_SCAN: u32 = 600;
pub(crate) const SCREEN_LOOKUP: u32 = 400;
/// This is the time for comparing a cell with one character of the font.
pub(crate) const GLYPH_TRIED: u32 = 165;
/// This is the time for showing the edit line and checking it, for an INPUT.
pub(crate) const ANSWER: u32 = 15_000;
pub(crate) const SOUND_PAIR: u32 = 300;

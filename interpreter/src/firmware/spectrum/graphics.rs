//! Points and straight lines, and the functions that read the screen. The origin is at the bottom left of row 21.

use sinclair_language::layout::Byte;
use sinclair_language::layout::spectrum::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;

use super::display::{self, PIXEL_LINE, TOP_LINE};
use super::{colour, times};
use crate::stop::Result;
use crate::store::Store;

pub(crate) const TOP_Y: u8 = 175;

/// Gives the nearest whole number, from -255 to 255.
pub(crate) fn signed(store: &Store, number: Number) -> Result<i16> {
    match store.arithmetic.round(number) {
        Some((size @ ..=255, negative)) => Ok(if negative { -(size as i16) } else { size as i16 }),
        _ => Err(Report::IntegerOutOfRange.into()),
    }
}

/// Coordinates, and the operands of AT, ATTR and SCREEN$, lose their signs.
pub(crate) fn unsigned(store: &Store, number: Number) -> Result<u8> {
    signed(store, number).map(|value| value.unsigned_abs() as u8)
}

/// Gives the byte that holds a pixel. The pixel is bit `7 - x % 8`.
#[inline]
pub(crate) fn pixel_address(x: u8, y: u8) -> Result<u16> {
    let down = TOP_Y.checked_sub(y).ok_or(Report::IntegerOutOfRange)?;
    Ok(display::line_address(TOP_LINE - down / 8) + u16::from(down % 8) * PIXEL_LINE + u16::from(x / 8))
}

#[inline]
pub(crate) fn plot(store: &mut Store, x: u8, y: u8) -> Result<()> {
    store.spend(times::PIXEL);
    store.set(COORDS, u16::from_le_bytes([x, y]));
    let (byte, pixel) = (Byte(pixel_address(x, y)?), 0x80 >> (x % 8));
    let was_set = store.get(OVER) && store.get(byte) & pixel != 0;
    store.set_bits(byte, pixel, if was_set == store.get(INVERSE) { pixel } else { 0 });
    colour::paint(store, byte.0);
    Ok(())
}

/// Draws from the last point plotted, which is left out.
pub(crate) fn line(store: &mut Store, dx: i16, dy: i16) -> Result<()> {
    store.spend(times::LINE);
    let diagonal = (dx.signum(), dy.signum());
    let (long, short, straight) = match dx.abs() >= dy.abs() {
        true => (dx.abs(), dy.abs(), (diagonal.0, 0)),
        false => (dy.abs(), dx.abs(), (0, diagonal.1)),
    };
    let mut error = long / 2;
    for _ in 0..long {
        error += short;
        let (across, up) = if error >= long { diagonal } else { straight };
        error %= long;
        let [x, y] = store.get(COORDS).to_le_bytes();
        let x = x.checked_add_signed(across as i8).ok_or(Report::IntegerOutOfRange)?;
        plot(store, x, y.wrapping_add_signed(up as i8))?;
    }
    Ok(())
}

/// Carries out POINT.
pub(crate) fn point(store: &mut Store, x: u8, y: u8) -> Result<u8> {
    store.spend(times::SCREEN_LOOKUP);
    Ok(store.get(Byte(pixel_address(x, y)?)) >> (7 - x % 8) & 1)
}

/// Gives the low byte of a cell's addresses. Nothing is checked, so a column over 31 lands on another row.
fn cell_offset(row: u8, column: u8) -> u16 {
    (row << 5 ^ column).into()
}

/// Carries out ATTR.
pub(crate) fn attribute(store: &mut Store, row: u8, column: u8) -> u8 {
    store.spend(times::SCREEN_LOOKUP);
    store.get(Byte(ATTRIBUTES | u16::from(row >> 3 & 3) << 8 | cell_offset(row, column)))
}

/// Carries out SCREEN$, which gives the first character of the font that the cell shows, plain or inverse.
pub(crate) fn recognize(store: &mut Store, row: u8, column: u8) -> Option<u8> {
    let start = DISPLAY_FILE | u16::from(row & 0x18) << 8 | cell_offset(row, column);
    let cell = u64::from_le_bytes(std::array::from_fn(|line| store.get(Byte(start + line as u16 * PIXEL_LINE))));
    let shape =
        |code: u8| u64::from_le_bytes(store.machine.memory.array(store.get(CHARS).wrapping_add(u16::from(code) * 8)));
    let found = (b' '..0x80).find(|&code| shape(code) == cell || shape(code) == !cell);
    let tried = u32::from(found.unwrap_or(0x80) - b' ');
    store.spend(times::SCREEN_LOOKUP + tried * times::GLYPH_TRIED);
    found
}

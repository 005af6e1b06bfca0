//! The small integers of the Spectrum and TS2068: a zero, a sign byte (0 or 255), a 16-bit two's complement word with
//! its low byte first, and a zero.
//!
//! Addition and truncation can also give a negative sign with a zero word. They mean -65536 by it, but whatever asks
//! for the magnitude gets zero.

use super::{Number, float};

pub(super) const MINUS_65536: Number = Number(0x00_FF00_0000);

#[inline]
fn sign_byte(n: Number) -> u8 {
    (n.0 >> 24) as u8
}

#[inline]
pub(super) fn word(n: Number) -> u16 {
    ((n.0 as u32).swap_bytes() >> 8) as u16
}

#[inline]
fn pack(sign_byte: u8, word: u16) -> Number {
    Number((u32::from(word) << 8 | u32::from(sign_byte)).swap_bytes().into())
}

/// Negates the word under a sign byte of 255, keeps it under 0, and garbles it under any other.
#[inline]
fn apply_sign(sign_byte: u8, word: u16) -> u16 {
    if sign_byte == 0 {
        return word;
    }
    let [low, high] = word.to_le_bytes();
    let (low, borrow) = (low ^ sign_byte).overflowing_sub(sign_byte);
    u16::from_le_bytes([low, high.wrapping_add(sign_byte).wrapping_add(borrow.into()) ^ sign_byte])
}

#[inline]
fn with_sign_byte(sign_byte: u8, magnitude: u16) -> Number {
    pack(sign_byte, apply_sign(sign_byte, magnitude))
}

#[inline]
pub(super) fn new(magnitude: u16, negative: bool) -> Number {
    if negative { pack(0xFF, magnitude.wrapping_neg()) } else { pack(0, magnitude) }
}

#[inline]
pub(super) fn natural(value: u16) -> Number {
    pack(0, value)
}

#[inline]
pub(super) fn magnitude(n: Number) -> u16 {
    apply_sign(sign_byte(n), word(n))
}

/// Gives the sign byte and the word, as one signed number.
#[inline]
fn value(n: Number) -> i32 {
    i32::from(sign_byte(n) as i8) << 16 | i32::from(word(n))
}

#[inline]
pub(super) fn negate(n: Number) -> Number {
    if n.is_zero() { n } else { with_sign_byte(!sign_byte(n), magnitude(n)) }
}

/// Gives the sum, if it fits. It is written over `a`, whose last byte stays.
#[inline]
pub(super) fn add(a: Number, b: Number) -> Option<Number> {
    let sum = value(a) + value(b);
    let sign_byte = (sum >> 16) as u8;
    matches!(sign_byte, 0 | 0xFF).then(|| Number(pack(sign_byte, sum as u16).0 | a.0 & 0xFF))
}

/// Gives the product, if it fits.
#[inline]
pub(super) fn multiply(a: Number, b: Number) -> Option<Number> {
    let product = magnitude(a).checked_mul(magnitude(b))?;
    Some(if product == 0 { Number::ZERO } else { with_sign_byte(sign_byte(a) ^ sign_byte(b), product) })
}

#[inline]
pub(super) fn to_float(n: Number) -> Number {
    // Here alone, the sign is the sign byte's lowest bit.
    float::from_whole(magnitude(n), sign_byte(n) & 1 != 0)
}

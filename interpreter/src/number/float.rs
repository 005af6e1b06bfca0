//! The floating form: an exponent byte and a 32-bit mantissa between a half and one, whose top bit, being always set,
//! is replaced by the sign. An exponent of zero means zero.

use super::{Fault, Number, SIGN};

/// The exponent of the numbers from a half up to one.
pub(super) const BIAS: u8 = 0x80;

/// The exponent at which the mantissa's last bit is worth one.
pub(super) const ALL_WHOLE: u8 = BIAS + 32;

#[inline]
pub(super) fn mantissa(n: Number) -> u64 {
    n.0 & 0xFFFF_FFFF | SIGN
}

#[inline]
fn pack(negative: bool, exponent: u8, mantissa: u64) -> Number {
    Number(u64::from(exponent) << 32 | u64::from(negative) << 31 | mantissa & (SIGN - 1))
}

#[inline]
pub(super) fn from_whole(magnitude: u16, negative: bool) -> Number {
    if magnitude == 0 {
        return Number::ZERO;
    }
    let top_bit = magnitude.ilog2();
    pack(negative, BIAS + 1 + top_bit as u8, u64::from(magnitude) << (31 - top_bit))
}

#[inline]
pub(super) fn negate(n: Number) -> Number {
    if n.exponent() == 0 { n } else { Number(n.0 ^ SIGN) }
}

/// Divides by a power of two. A half rounds up, even below zero, so `a-b` is not always the opposite of `b-a`.
#[inline]
pub(super) fn shift_right(value: i64, places: u8) -> i64 {
    (((value << 1) >> places.min(63)) + 1) >> 1
}

#[inline]
fn signed_mantissa(n: Number) -> i64 {
    let signed = if n.is_negative() { -(mantissa(n) as i64) } else { mantissa(n) as i64 };
    // Whatever follows a zero exponent is added in as it stands.
    if n.exponent() == 0 { n.0 as i64 } else { signed }
}

/// The sum of the mantissas at the greater exponent, and that exponent. There are no guard bits.
#[inline]
pub(super) fn aligned_sum(a: Number, b: Number) -> (i64, u8) {
    let (greater, lesser) = (Number(a.0.max(b.0)), Number(a.0.min(b.0)));
    let gap = greater.exponent() - lesser.exponent();
    (signed_mantissa(greater) + shift_right(signed_mantissa(lesser), gap), greater.exponent())
}

#[inline]
pub(super) fn add(a: Number, b: Number) -> Result<Number, Fault> {
    let (sum, aligned_at) = aligned_sum(a, b);
    if sum == 0 {
        return Ok(Number::ZERO);
    }
    let carry = i64::from(!(-1 << 32..1 << 32).contains(&sum));
    let magnitude = ((sum + carry) >> carry).unsigned_abs();
    let zeros = magnitude.leading_zeros();
    let exponent = i32::from(aligned_at) + carry as i32 + 32 - zeros as i32;
    // Between two of a ZX81's POKEd zeros the exponent wraps round.
    if (1..=255).contains(&exponent) || aligned_at == 0 {
        Ok(pack(sum < 0, exponent as u8, magnitude << zeros >> 32))
    } else {
        out_of_range(sum < 0, exponent)
    }
}

#[inline]
pub(super) fn multiply(a: Number, b: Number) -> Result<Number, Fault> {
    if a.exponent() == 0 {
        return Ok(a);
    }
    if b.exponent() == 0 {
        return Ok(Number::ZERO);
    }
    let exponent = i32::from(a.exponent()) + i32::from(b.exponent()) - i32::from(BIAS);
    round_off(a.is_negative() != b.is_negative(), exponent, (mantissa(a) * mantissa(b)) >> 30)
}

/// Only the TS2068 works out a quotient's 34th bit. The others take it for zero, so that 1/2 is not equal to .5.
#[inline]
pub(super) fn divide(a: Number, b: Number, finds_last_bit: bool) -> Result<Number, Fault> {
    if b.exponent() == 0 {
        return Err(Fault::TooBig);
    }
    if a.exponent() == 0 {
        return Ok(a);
    }
    let (dividend, divisor) = (mantissa(a) << 32, mantissa(b));
    let last_bit = finds_last_bit && dividend % divisor * 2 >= divisor;
    let exponent = i32::from(a.exponent()) - i32::from(b.exponent()) + i32::from(BIAS) + 1;
    round_off(a.is_negative() != b.is_negative(), exponent, (dividend / divisor) << 1 | u64::from(last_bit))
}

/// Rounds the first 34 bits of a product or quotient, of which the first may be zero, to a mantissa.
#[inline]
fn round_off(negative: bool, exponent: i32, bits: u64) -> Result<Number, Fault> {
    let first_bit = bits >> 33;
    let exponent = exponent - 1 + first_bit as i32;
    let mantissa = ((bits >> first_bit) + 1) >> 1;
    let rounded_exponent = exponent + (mantissa >> 32) as i32;
    if exponent < 1 {
        out_of_range(negative, exponent)
    } else if rounded_exponent > 255 {
        out_of_range(negative, rounded_exponent)
    } else {
        Ok(pack(negative, rounded_exponent as u8, mantissa))
    }
}

/// A result that misses the range by one binary place becomes the smallest number, 2^-128.
#[cold]
fn out_of_range(negative: bool, exponent: i32) -> Result<Number, Fault> {
    match exponent {
        ..0 => Ok(Number::ZERO),
        0 => Ok(pack(negative, 1, 0)),
        1.. => Err(Fault::TooBig),
    }
}

//! The floating form: an exponent byte and a 32-bit mantissa between a half and one, whose top bit, being always set,
//! is replaced by the sign. An exponent of zero means zero.

use std::hint::{cold_path, select_unpredictable};

use super::{Fault, Number, SIGN};

/// This is the exponent of the numbers from a half up to one.
pub(super) const BIAS: u8 = 0x80;

/// This is the exponent at which the mantissa's last bit is worth one.
pub(super) const ALL_WHOLE: u8 = BIAS + 32;

#[inline]
pub(super) fn mantissa(n: Number) -> u64 {
    n.0 & 0xFFFF_FFFF | SIGN
}

#[inline]
pub(super) fn pack(negative: bool, exponent: u8, mantissa: u64) -> Number {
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
pub(super) fn shift_right(value: i64, places: u32) -> i64 {
    (((value << 1) >> places.min(63)) + 1) >> 1
}

/// A number taken apart, with no limit on its exponent.
#[derive(Clone, Copy)]
struct Unpacked {
    /// The mantissa carries the sign.
    mantissa: i64,
    exponent: i32,
}

impl Unpacked {
    const ZERO: Self = Self { mantissa: 0, exponent: 0 };

    #[inline]
    fn new(n: Number) -> Self {
        // Whatever follows a zero exponent is added in as it stands.
        let mantissa = if n.exponent() == 0 { n.0 as i64 } else { signed(mantissa(n), n.is_negative()) };
        Self { mantissa, exponent: n.exponent().into() }
    }

    #[inline]
    fn pack(self) -> Number {
        pack(self.mantissa < 0, self.exponent as u8, self.mantissa.unsigned_abs())
    }

    #[inline]
    fn negated(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }

    /// There are no guard bits: the lesser number is rounded before it is added.
    #[inline]
    fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |n: Self| shift_right(n.mantissa, (exponent - n.exponent) as u32);
        let sum = aligned(self) + aligned(other);
        if sum == 0 {
            cold_path();
            return Self::ZERO;
        }
        // Widening every sum to 33 bits lets one rounding serve for those that carried.
        let top_bit = sum.unsigned_abs().ilog2();
        Self { mantissa: shift_right(sum << (32 - top_bit), 1), exponent: exponent + top_bit as i32 - 31 }
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        if self.mantissa == 0 {
            return Self::ZERO;
        }
        let product = self.mantissa.unsigned_abs() * other.mantissa.unsigned_abs();
        let (magnitude, exponent) = round_off(product >> 30, self.exponent + other.exponent - i32::from(BIAS));
        let carry = magnitude >> 32;
        let mantissa = signed(magnitude >> carry, (self.mantissa ^ other.mantissa) < 0);
        Self { mantissa, exponent: exponent + carry as i32 }
    }
}

#[inline]
fn signed(magnitude: u64, negative: bool) -> i64 {
    select_unpredictable(negative, -(magnitude as i64), magnitude as i64)
}

#[inline(always)]
pub(super) fn add(a: Number, b: Number) -> Result<Number, Fault> {
    let sum = Unpacked::new(a).plus(Unpacked::new(b));
    // Between two of a ZX81's POKEd zeros the exponent wraps round.
    if (1..=255).contains(&sum.exponent) || sum.mantissa == 0 || (a.exponent(), b.exponent()) == (0, 0) {
        Ok(sum.pack())
    } else {
        out_of_range(sum.mantissa < 0, sum.exponent)
    }
}

/// Gives a Chebyshev series summed with no checks of range, for the functions' own coefficients and an `x` for which
/// none can fail.
#[inline]
pub(super) fn series(x: Number, coefficients: &[Number]) -> Option<Number> {
    if !(BIAS - 32..=BIAS + 1).contains(&x.exponent()) {
        return None;
    }
    let twice_x = Unpacked::new(x.with_exponent(x.exponent() + 1));
    let (&first, rest) = coefficients.split_first()?;
    let [mut latest, mut previous, mut oldest] = [Unpacked::new(first), Unpacked::ZERO, Unpacked::ZERO];
    for &coefficient in rest {
        let next = latest.times(twice_x).plus(previous.negated()).plus(Unpacked::new(coefficient));
        [latest, previous, oldest] = [next, latest, previous];
    }
    Some(latest.plus(oldest.negated()).pack())
}

#[inline(always)]
pub(super) fn multiply(a: Number, b: Number) -> Result<Number, Fault> {
    if a.exponent() == 0 {
        return Ok(a);
    }
    if b.exponent() == 0 {
        return Ok(Number::ZERO);
    }
    let exponent = i32::from(a.exponent()) + i32::from(b.exponent()) - i32::from(BIAS);
    finish(a.is_negative() != b.is_negative(), exponent, (mantissa(a) * mantissa(b)) >> 30)
}

/// Only the TS2068 works out a quotient's 34th bit. The others take it for zero, so that 1/2 is not equal to .5.
#[inline(always)]
pub(super) fn divide(a: Number, b: Number, finds_last_bit: bool) -> Result<Number, Fault> {
    if b.exponent() == 0 {
        return Err(Fault::TooBig);
    }
    if a.exponent() == 0 {
        return Ok(a);
    }
    let (dividend, divisor) = (mantissa(a) << 32, mantissa(b));
    // The host's division is slow, and a power of two needs none.
    let quotient = if divisor == SIGN { dividend >> 31 } else { dividend / divisor };
    let last_bit = finds_last_bit && (dividend - quotient * divisor) * 2 >= divisor;
    let exponent = i32::from(a.exponent()) - i32::from(b.exponent()) + i32::from(BIAS) + 1;
    finish(a.is_negative() != b.is_negative(), exponent, quotient << 1 | u64::from(last_bit))
}

/// Rounds the first 34 bits of a product or quotient, of which the first may be zero. The mantissa may carry to 2^32.
#[inline]
fn round_off(bits: u64, exponent: i32) -> (u64, i32) {
    let first_bit = bits >> 33;
    (((bits >> first_bit) + 1) >> 1, exponent - 1 + first_bit as i32)
}

#[inline(always)]
fn finish(negative: bool, exponent: i32, bits: u64) -> Result<Number, Fault> {
    let (mantissa, exponent) = round_off(bits, exponent);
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

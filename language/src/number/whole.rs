//! Whole numbers: making them, rounding to them, and RND, which is worked in them.

use std::hint::cold_path;

use super::float::{self, ALL_WHOLE, BIAS};
use super::{Arithmetic, Fault, Number, small};

/// These are the exponents of the numbers from 1 up to 65536.
const ONE_BIT: u8 = BIAS + 1;
const SIXTEEN_BITS: u8 = BIAS + 16;

const FLOATING_MINUS_65536: Number = Number(0x91_8000_0000);

impl Arithmetic {
    /// Gives what the ROM stacks for a register pair.
    #[inline]
    pub fn whole(self, value: u16) -> Number {
        if self.has_small_integers() { small::natural(value) } else { float::from_whole(value, false) }
    }

    /// Gives 1 or 0, as a comparison does.
    #[inline]
    pub fn truth(self, holds: bool) -> Number {
        if holds { self.whole(1) } else { Number::ZERO }
    }

    /// Rounds towards zero.
    #[inline]
    pub fn truncate(self, n: Number) -> Number {
        match n.exponent() {
            0 if self.has_small_integers() => n,
            ..ONE_BIT => Number::ZERO,
            exponent @ ..=SIXTEEN_BITS if self.has_small_integers() => {
                small::new((float::mantissa(n) >> (ALL_WHOLE - exponent)) as u16, n.is_negative())
            }
            exponent => match Number(n.0 & u64::MAX << ALL_WHOLE.saturating_sub(exponent)) {
                // This is why INT -65536 is -1.
                FLOATING_MINUS_65536 if self.has_small_integers() => small::MINUS_65536,
                whole => whole,
            },
        }
    }

    /// Rounds down.
    #[inline]
    pub fn int(self, n: Number) -> Result<Number, Fault> {
        if n.is_negative() { self.int_of_negative(n) } else { Ok(self.truncate(n)) }
    }

    #[inline(never)]
    fn int_of_negative(self, n: Number) -> Result<Number, Fault> {
        let whole = self.truncate(n);
        if self.is_zero(self.subtract(n, whole)?) { Ok(whole) } else { self.subtract(whole, self.whole(1)) }
    }

    /// Gives the magnitude of the nearest whole number and whether it is negative, if it fits a register pair.
    #[inline]
    pub fn round(self, n: Number) -> Option<(u16, bool)> {
        self.round_positive(n).map(|magnitude| (magnitude, false)).or_else(|| self.round_in_full(n))
    }

    /// Gives the nearest whole number, if that is from 0 to 65535.
    #[inline(always)]
    pub fn round_unsigned(self, n: Number) -> Option<u16> {
        self.round_positive(n).or_else(|| {
            cold_path();
            self.round_in_full(n).and_then(|(whole, is_negative)| (!is_negative).then_some(whole))
        })
    }

    #[inline(never)]
    pub(super) fn round_in_full(self, n: Number) -> Option<(u16, bool)> {
        if !self.has_small_integers() {
            return if n.exponent() == 0 { Some((0, false)) } else { round_magnitude(n) };
        }
        let whole =
            if n.is_small_integer() { n } else { self.add(n, Number::HALF).and_then(|sum| self.int(sum)).ok()? };
        whole.is_small_integer().then(|| (small::magnitude(whole), whole.is_negative()))
    }

    /// Gives the remainder and the quotient.
    pub fn modulus(self, n: Number, m: Number) -> Result<(Number, Number), Fault> {
        let ratio = self.divide(n, m)?;
        let quotient = self.int(ratio)?;
        // INT of a negative number overwrites the calculator memory that holds the divisor.
        let m = if ratio.is_negative() { self.truncate(ratio) } else { m };
        Ok((self.subtract(n, self.multiply(m, quotient)?)?, quotient))
    }

    /// Gives the next SEED, and the value of RND, which is that over 65536.
    #[inline]
    pub fn random(self, seed: u16) -> (u16, Number) {
        let seed = ((u32::from(seed) + 1) * 75 % 65537 - 1) as u16;
        let whole = float::from_whole(seed, false);
        (seed, whole.with_exponent(whole.exponent().saturating_sub(16)))
    }
}

/// Rounds as the ZX81 does. It keeps the sign, so -0.1 gives a negative zero, which is out of range as an argument.
#[inline]
fn round_magnitude(n: Number) -> Option<(u16, bool)> {
    let magnitude = float::shift_right(float::mantissa(n) as i64, ALL_WHOLE.saturating_sub(n.exponent()).into());
    Some((u16::try_from(magnitude).ok()?, n.is_negative()))
}

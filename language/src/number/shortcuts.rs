//! The operators as the interpreter calls them: a few instructions in line for the everyday operands, and a call to
//! the full operator for the rest. A short cut gives the same five bytes as the full operator, or declines.

use std::cmp::Ordering;
use std::hint::{cold_path, select_unpredictable};
use std::ops::Range;

use super::float::{self, mantissa, shift_right};
use super::{Arithmetic, Fault, Number, Relation, SIGN, small};

/// With the greater number's exponent in this range, no sum or difference is too big or too small to hold. It starts at
/// a single bit, so one test serves for two numbers.
const SAFE: Range<u8> = 64..255;
/// These bits are clear in a natural: a well-formed small integer that is not negative.
const NOT_NATURAL: u64 = 0xFF_FF00_00FF;
/// This is the sign byte of a negative small integer.
const MINUS: u64 = 0xFF00_0000;

impl Arithmetic {
    /// Gives `a+b`.
    #[inline(always)]
    pub fn add(self, a: Number, b: Number) -> Result<Number, Fault> {
        if let Some(sum) = self.naturals([a, b]).and_then(|[a, b]| a.checked_add(b)) {
            return Ok(small::natural(sum));
        }
        let sum = match self.floating(a, b) {
            Some((a, b)) if Number(a.0 | b.0).is_negative() => sum(a, b),
            Some((a, b)) => sum_of_positives(Number(a.0.max(b.0)), Number(a.0.min(b.0))),
            None => None,
        };
        sum.map_or_else(|| self.add_in_full(a, b), Ok)
    }

    /// Gives `a-b`.
    #[inline(always)]
    pub fn subtract(self, a: Number, b: Number) -> Result<Number, Fault> {
        if let Some([a, b]) = self.naturals([a, b]) {
            return Ok(small::new(a.abs_diff(b), a < b));
        }
        let difference = if let Some((a, b)) = self.floating(a, b) { sum(a, Number(b.0 ^ SIGN)) } else { None };
        difference.map_or_else(|| self.subtract_in_full(a, b), Ok)
    }

    /// Gives `a*b`.
    #[inline(always)]
    pub fn multiply(self, a: Number, b: Number) -> Result<Number, Fault> {
        if let Some(product) = self.naturals([a, b]).and_then(|[a, b]| a.checked_mul(b)) {
            return Ok(small::natural(product));
        }
        match self.floating(a, b) {
            Some((a, b)) => float::multiply(a, b),
            None => self.multiply_in_full(a, b),
        }
    }

    /// Gives `a/b`.
    #[inline(always)]
    pub fn divide(self, a: Number, b: Number) -> Result<Number, Fault> {
        match self.floating(a, b) {
            Some((a, b)) => float::divide(a, b, self == Self::Ts2068),
            None => self.divide_in_full(a, b),
        }
    }

    /// Says whether `relation` holds from `a` to `b`.
    #[inline(always)]
    pub fn relate(self, relation: Relation, a: Number, b: Number) -> Result<bool, Fault> {
        if let Some([a, b]) = self.naturals([a, b]) {
            return Ok(relation.accepts(a.cmp(&b)));
        }
        match self.floating(a, b).and_then(compare_positive) {
            Some(order) => Ok(relation.accepts(order)),
            None => self.relate_in_full(relation, a, b),
        }
    }

    /// Makes the test that FOR and NEXT make.
    #[inline(always)]
    pub fn loop_is_over(self, value: Number, limit: Number, step: Number) -> Result<bool, Fault> {
        if step.is_negative() {
            self.relate(Relation::Less, value, limit)
        } else {
            self.relate(Relation::Greater, value, limit)
        }
    }

    /// Gives a loop's next value, and whether that is over the limit.
    #[inline(always)]
    pub fn count(self, value: Number, limit: Number, step: Number) -> Result<(Number, bool), Fault> {
        self.count_plainly(value, limit, step).map_or_else(|| self.count_in_full(value, limit, step), Ok)
    }

    #[inline(never)]
    fn count_in_full(self, value: Number, limit: Number, step: Number) -> Result<(Number, bool), Fault> {
        let next = self.add(value, step)?;
        Ok((next, self.loop_is_over(next, limit, step)?))
    }

    /// Does the same for a loop that counts in naturals, or up in floating numbers.
    #[inline(always)]
    pub(super) fn count_plainly(self, value: Number, limit: Number, step: Number) -> Option<(Number, bool)> {
        if let Some([value, limit, step]) = self.naturals([value, limit, step]) {
            return value.checked_add(step).map(|next| (small::natural(next), next > limit));
        }
        if let Some([value, limit, step @ 1..=u16::MAX]) = self.naturals([value, limit, Number(step.0 ^ MINUS)]) {
            return value.checked_sub(step.wrapping_neg()).map(|next| (small::natural(next), next < limit));
        }
        if Number(value.0 | limit.0 | step.0).is_negative() || value.0 < step.0 || self.is_small(step) {
            return None;
        }
        let next = sum_of_positives(value, step)?;
        if next.0 <= limit.0 {
            return Some((next, false));
        }
        (!limit.is_small_integer() && is_plain(limit)).then_some((next, true))
    }

    /// Gives the value of a natural, or of a ZX81's whole number up to 65535. Sums of those are exact, and rounding one
    /// takes no time.
    #[inline(always)]
    pub fn exactly_whole(self, n: Number) -> Option<u32> {
        if self.has_small_integers() {
            return self.naturals([n]).map(|[value]| value.into());
        }
        let whole_bits = u32::from(n.exponent()).wrapping_sub(float::BIAS.into());
        if !(1..=16).contains(&whole_bits) {
            cold_path();
            return (n == Number::ZERO).then_some(0);
        }
        // Flipping the sign gives the mantissa, and leaves a negative number with a bit that no whole number has.
        let scaled = (u64::from(n.0 as u32) ^ SIGN | (n.0 & SIGN) >> 31) << whole_bits;
        (scaled as u32 == 0).then_some((scaled >> 32) as u32)
    }

    /// Gives the nearest whole number, if `n` is a natural or lies from 1 to 65535. The two ways of rounding agree
    /// there.
    #[inline(always)]
    pub(super) fn round_positive(self, n: Number) -> Option<u16> {
        if self.naturals([n]).is_some() || n == Number::ZERO {
            return Some(small::word(n));
        }
        let places = float::ALL_WHOLE.wrapping_sub(n.exponent());
        if !(16..32).contains(&places) || n.is_negative() {
            return None;
        }
        shift_right(mantissa(n) as i64, places.into()).try_into().ok()
    }

    /// Gives their values, if all are naturals.
    #[inline(always)]
    fn naturals<const N: usize>(self, numbers: [Number; N]) -> Option<[u16; N]> {
        let bits = numbers.iter().fold(0, |bits, n| bits | n.0);
        (self.has_small_integers() && bits & NOT_NATURAL == 0).then(|| numbers.map(small::word))
    }

    /// Gives both in the floating form, if each is in that form or is a natural.
    #[inline(always)]
    fn floating(self, a: Number, b: Number) -> Option<(Number, Number)> {
        Some((self.float_natural(a)?, self.float_natural(b)?))
    }

    #[inline(always)]
    fn float_natural(self, n: Number) -> Option<Number> {
        if self.is_small(n) { self.naturals([n]).map(|[value]| float::from_whole(value, false)) } else { Some(n) }
    }
}

/// A sum of two positive numbers moves by one place at most.
#[inline(always)]
fn sum_of_positives(greater: Number, lesser: Number) -> Option<Number> {
    let exponent = greater.0 >> 32;
    if !SAFE.contains(&(exponent as u8)) {
        cold_path();
        return None;
    }
    let aligned = (((mantissa(lesser) * 2) >> (exponent - (lesser.0 >> 32)).min(63)) + 1) >> 1;
    Some(Number(match mantissa(greater) + aligned {
        ..0x1_0000_0000 => greater.0 + aligned,
        carried => ((exponent + 1) << 32) + ((carried + 1) >> 1) - SIGN,
    }))
}

/// Adds two floating numbers, with no branch on their signs or sizes. A zero is shifted out like any tiny number.
#[inline(always)]
fn sum(a: Number, b: Number) -> Option<Number> {
    let (greater, lesser) = select_unpredictable(a.0 | SIGN < b.0 | SIGN, (b, a), (a, b));
    let exponent = greater.0 >> 32;
    if !SAFE.contains(&(exponent as u8)) {
        cold_path();
        return None;
    }
    // A half rounds up, so below zero a magnitude is taken to be a little less than it is.
    let minus = |n: Number| u64::from(n.is_negative());
    let gap = (exponent - (lesser.0 >> 32)).min(63);
    let aligned = (((mantissa(lesser) * 2 - minus(lesser)) >> gap) + 1) >> 1;
    let magnitude = mantissa(greater).wrapping_add(select_unpredictable(
        Number(a.0 ^ b.0).is_negative(),
        aligned.wrapping_neg(),
        aligned,
    ));
    let Some(top_bit) = magnitude.checked_ilog2() else { return Some(Number::ZERO) };
    // Widening every sum to 33 bits lets one rounding serve for those that carried.
    let rounded = ((magnitude << (32 - top_bit)) + 1 - minus(greater)) >> 1;
    Some(Number(((exponent + u64::from(top_bit) - 31) << 32) + (rounded - SIGN) + (greater.0 & SIGN)))
}

/// Says whether a number is positive, with a mantissa that can't be rounded up to the next power of two.
#[inline(always)]
fn is_plain(n: Number) -> bool {
    u64::from(n.0 as u32) < SIGN - 1
}

/// Positive floating numbers lie in the order of their bytes.
#[inline(always)]
fn compare_positive((a, b): (Number, Number)) -> Option<Ordering> {
    let is_exact = a == b || Number(a.0 | b.0).exponent() >= SAFE.start;
    (is_plain(a) && is_plain(b) && is_exact).then(|| a.0.cmp(&b.0))
}

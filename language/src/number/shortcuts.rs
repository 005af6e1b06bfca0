//! The operators as the interpreter calls them: a few instructions in line for the everyday operands, and a call to
//! the full operator for the rest. A short cut gives the same five bytes as the full operator, or declines.

use std::cmp::Ordering;

use super::float::{self, mantissa, shift_right};
use super::{Arithmetic, Fault, Number, Relation, SIGN, small};

/// From this exponent up, no difference is too small to hold. It is a single bit, so one test serves for two numbers.
const NO_UNDERFLOW: u8 = 64;

impl Arithmetic {
    /// Gives `a+b`.
    #[inline(always)]
    pub fn add(self, a: Number, b: Number) -> Result<Number, Fault> {
        if let Some(sum) = self.naturals([a, b]).and_then(|[a, b]| a.checked_add(b)) {
            return Ok(small::natural(sum));
        }
        self.floating(a, b).and_then(add_positive).map_or_else(|| self.add_in_full(a, b), Ok)
    }

    /// Gives `a-b`.
    #[inline(always)]
    pub fn subtract(self, a: Number, b: Number) -> Result<Number, Fault> {
        if let Some([a, b]) = self.naturals([a, b]) {
            return Ok(small::new(a.abs_diff(b), a < b));
        }
        self.floating(a, b).and_then(subtract_lesser).map_or_else(|| self.subtract_in_full(a, b), Ok)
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

    /// Gives a loop's next value, and whether that is over the limit, if it counts up in naturals or in floating
    /// numbers.
    #[inline(always)]
    pub fn count_on(self, value: Number, limit: Number, step: Number) -> Option<(Number, bool)> {
        if let Some([value, limit, step]) = self.naturals([value, limit, step]) {
            return value.checked_add(step).map(|next| (small::natural(next), next > limit));
        }
        let next = add_positive((value, step)).filter(|_| !limit.is_small_integer())?;
        Some((next, compare_positive((next, limit))?.is_gt()))
    }

    /// Gives the nearest whole number, if `n` is a natural or lies from 1 to 65535. The two ways of rounding agree
    /// there.
    #[inline(always)]
    pub(super) fn round_positive(self, n: Number) -> Option<u16> {
        if let Some([value]) = self.naturals([n]) {
            return Some(value);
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
        (numbers.iter().fold(0, |bits, n| bits | n.0) & self as u64 == 0).then(|| numbers.map(small::word))
    }

    /// Gives both in the floating form, if each is in that form or is a natural.
    #[inline(always)]
    fn floating(self, a: Number, b: Number) -> Option<(Number, Number)> {
        Some((self.float_natural(a)?, self.float_natural(b)?))
    }

    #[inline(always)]
    fn float_natural(self, n: Number) -> Option<Number> {
        if n.is_small_integer() { self.naturals([n]).map(|[value]| float::from_whole(value, false)) } else { Some(n) }
    }
}

/// A sum of two positive numbers moves by one place at most.
#[inline(always)]
fn add_positive((a, b): (Number, Number)) -> Option<Number> {
    let (greater, lesser) = (Number(a.0.max(b.0)), Number(a.0.min(b.0)));
    if Number(a.0 | b.0).is_negative() || lesser.is_small_integer() {
        return None;
    }
    let gap = greater.exponent() - lesser.exponent();
    let aligned = shift_right(mantissa(lesser) as i64, gap.into()) as u64;
    let sum = mantissa(greater) + aligned;
    if sum >> 32 == 0 {
        return Some(Number(greater.0 + aligned));
    }
    Some(float::pack(false, greater.exponent().checked_add(1)?, (sum + 1) >> 1))
}

/// Taking a positive number from a greater one neither carries nor gives zero.
#[inline(always)]
fn subtract_lesser((a, b): (Number, Number)) -> Option<Number> {
    if Number(a.0 | b.0).is_negative() || a.0 <= b.0 || b.exponent() < NO_UNDERFLOW {
        return None;
    }
    let gap = a.exponent() - b.exponent();
    let difference = (mantissa(a) as i64 + shift_right(-(mantissa(b) as i64), gap.into())) as u32;
    let zeros = difference.leading_zeros();
    Some(float::pack(false, a.exponent() - zeros as u8, u64::from(difference) << zeros))
}

/// Positive floating numbers lie in the order of their bytes.
#[inline(always)]
fn compare_positive((a, b): (Number, Number)) -> Option<Ordering> {
    // A mantissa of all ones can be rounded up to the next power of two.
    let is_plain = |n: Number| u64::from(n.0 as u32) < SIGN - 1;
    (is_plain(a) && is_plain(b) && Number(a.0 | b.0).exponent() >= NO_UNDERFLOW).then(|| a.0.cmp(&b.0))
}

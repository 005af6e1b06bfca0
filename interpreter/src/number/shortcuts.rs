//! The operators as the interpreter calls them: a few instructions in line for the everyday operands, and a call to
//! the full operator for the rest. A short cut gives the same five bytes as the full operator, or declines.

use std::cmp::Ordering;

use super::float::{self, mantissa, shift_right};
use super::{Arithmetic, Fault, Number, Relation, SIGN, small};

/// From this exponent up, no difference is too small to hold.
const NO_UNDERFLOW: u8 = 33;

impl Arithmetic {
    #[inline(always)]
    pub(crate) fn add(self, a: Number, b: Number) -> Result<Number, Fault> {
        let sum = match self.naturals(a, b) {
            Some((a, b)) => a.checked_add(b).map(small::natural),
            None => add_positive(a, b),
        };
        sum.map_or_else(|| self.mixed(a, b, add_positive, Self::add_in_full), Ok)
    }

    #[inline(always)]
    pub(crate) fn subtract(self, a: Number, b: Number) -> Result<Number, Fault> {
        let difference = match self.naturals(a, b) {
            Some((a, b)) => Some(small::new(a.abs_diff(b), a < b)),
            None => subtract_lesser(a, b),
        };
        difference.map_or_else(|| self.mixed(a, b, subtract_lesser, Self::subtract_in_full), Ok)
    }

    #[inline(always)]
    pub(crate) fn multiply(self, a: Number, b: Number) -> Result<Number, Fault> {
        if both_floating(a, b) {
            return float::multiply(a, b);
        }
        let product = self.naturals(a, b).and_then(|(a, b)| a.checked_mul(b));
        product.map_or_else(|| self.multiply_in_full(a, b), |product| Ok(small::natural(product)))
    }

    #[inline(always)]
    pub(crate) fn relate(self, relation: Relation, a: Number, b: Number) -> Result<bool, Fault> {
        let order = match self.naturals(a, b) {
            Some((a, b)) => Some(a.cmp(&b)),
            None if !self.has_small_integers() || both_floating(a, b) => compare_positive(a, b),
            None => None,
        };
        match order {
            Some(order) => Ok(relation.accepts(order)),
            None => self.mixed(
                a,
                b,
                |a, b| compare_positive(a, b).map(|order| relation.accepts(order)),
                |rom, a, b| rom.relate_in_full(relation, a, b),
            ),
        }
    }

    /// The test that FOR and NEXT make.
    #[inline(always)]
    pub(crate) fn loop_is_over(self, value: Number, limit: Number, step: Number) -> Result<bool, Fault> {
        if step.is_negative() {
            self.relate(Relation::Less, value, limit)
        } else {
            self.relate(Relation::Greater, value, limit)
        }
    }

    /// Tries the floating short cut on a small integer beside a floating number, as in `x+1`.
    #[inline(never)]
    fn mixed<T>(
        self,
        a: Number,
        b: Number,
        short_cut: impl FnOnce(Number, Number) -> Option<T>,
        in_full: impl FnOnce(Self, Number, Number) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let floating = |n| match small::as_natural(n) {
            Some(value) => Some(float::from_whole(value, false)),
            None => (!n.is_small_integer()).then_some(n),
        };
        let operands = floating(a).zip(floating(b)).filter(|_| self.has_small_integers());
        operands.and_then(|(a, b)| short_cut(a, b)).map_or_else(|| in_full(self, a, b), Ok)
    }

    /// The values of two small integers, if neither is negative.
    #[inline(always)]
    fn naturals(self, a: Number, b: Number) -> Option<(u16, u16)> {
        let both = self.has_small_integers() && small::as_natural(Number(a.0 | b.0)).is_some();
        both.then(|| (small::word(a), small::word(b)))
    }
}

#[inline(always)]
fn both_floating(a: Number, b: Number) -> bool {
    !a.is_small_integer() && !b.is_small_integer()
}

/// A sum of two positive numbers moves by one place at most.
#[inline(always)]
fn add_positive(a: Number, b: Number) -> Option<Number> {
    let (greater, lesser) = (Number(a.0.max(b.0)), Number(a.0.min(b.0)));
    if Number(a.0 | b.0).is_negative() || lesser.is_small_integer() || greater.exponent() == u8::MAX {
        return None;
    }
    let gap = greater.exponent() - lesser.exponent();
    let sum = mantissa(greater) + shift_right(mantissa(lesser) as i64, gap.into()) as u64;
    let carry = sum >> 32;
    Some(float::pack(false, greater.exponent() + carry as u8, (sum + carry) >> carry))
}

/// Taking a positive number from a greater one neither carries nor gives zero.
#[inline(always)]
fn subtract_lesser(a: Number, b: Number) -> Option<Number> {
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
fn compare_positive(a: Number, b: Number) -> Option<Ordering> {
    // The number just below a power of two can be rounded up to it.
    const ACROSS_A_POWER_OF_TWO: u64 = SIGN + 1;
    let either = Number(a.0 | b.0);
    let in_range = Number(a.0.max(b.0)).exponent() >= NO_UNDERFLOW || either == Number::ZERO;
    (in_range && !either.is_negative() && a.0.abs_diff(b.0) != ACROSS_A_POWER_OF_TWO).then(|| a.0.cmp(&b.0))
}

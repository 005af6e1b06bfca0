//! The four operations and the signs, for any operands. Two small integers give a small integer where that fits; all
//! else is done in the floating form.

use std::cmp::Ordering;

use super::{Arithmetic, Fault, Number, Relation, SIGN, float, small};

impl Arithmetic {
    /// Gives the same number in the floating form.
    #[inline]
    pub fn restack(self, n: Number) -> Number {
        if self.is_small(n) { small::to_float(n) } else { n }
    }

    #[inline(never)]
    pub(super) fn add_in_full(self, a: Number, b: Number) -> Result<Number, Fault> {
        if self.both_small(a, b)
            && let Some(sum) = small::add(a, b)
        {
            return Ok(sum);
        }
        float::add(self.restack(a), self.restack(b))
    }

    #[inline(never)]
    pub(super) fn subtract_in_full(self, a: Number, b: Number) -> Result<Number, Fault> {
        // Taking away zero leaves even a POKEd zero of the ZX81's as it is.
        if self == Self::Zx81 && b.exponent() == 0 {
            return Ok(a);
        }
        self.add_in_full(a, self.negate(b))
    }

    #[inline(never)]
    pub(super) fn multiply_in_full(self, a: Number, b: Number) -> Result<Number, Fault> {
        if self.both_small(a, b)
            && let Some(product) = small::multiply(a, b)
        {
            return Ok(product);
        }
        float::multiply(self.restack(a), self.restack(b))
    }

    #[inline(never)]
    pub(super) fn divide_in_full(self, a: Number, b: Number) -> Result<Number, Fault> {
        float::divide(self.restack(a), self.restack(b), self == Self::Ts2068)
    }

    /// Changes the sign.
    #[inline]
    pub fn negate(self, n: Number) -> Number {
        if self.is_small(n) { small::negate(n) } else { float::negate(n) }
    }

    /// Gives ABS.
    #[inline]
    pub fn abs(self, n: Number) -> Number {
        if self.is_small(n) { small::new(small::magnitude(n), false) } else { Number(n.0 & !SIGN) }
    }

    /// Gives SGN.
    pub fn sgn(self, n: Number) -> Number {
        if !self.is_zero(n) {
            return if n.is_negative() { self.negate(self.whole(1)) } else { self.whole(1) };
        }
        // A ZX81 shifts the sign into the second byte of a zero too, which shows if that was POKEd.
        let mut bytes = n.to_bytes();
        bytes[1] = (bytes[1] as i8 >> 1) as u8;
        Number::from_bytes(bytes)
    }

    /// Compares by subtraction, which can overflow, and can round a difference away in one order but not the other.
    #[inline(never)]
    pub(super) fn relate_in_full(self, relation: Relation, a: Number, b: Number) -> Result<bool, Fault> {
        Ok(relation.accepts(match relation {
            Relation::Less | Relation::GreaterOrEqual => self.sign_of_difference(b, a)?.reverse(),
            _ => self.sign_of_difference(a, b)?,
        }))
    }

    fn sign_of_difference(self, a: Number, b: Number) -> Result<Ordering, Fault> {
        Ok(match self.subtract(a, b)? {
            difference if self.is_zero(difference) => Ordering::Equal,
            difference if difference.is_negative() => Ordering::Less,
            _ => Ordering::Greater,
        })
    }
}

//! The four operations, signs and comparisons. Two small integers give a small integer where that fits; all else is
//! done in the floating form.

use std::cmp::Ordering;

use super::{Arithmetic, Fault, Number, Relation, SIGN, float, small};

impl Arithmetic {
    /// The same number in the floating form.
    #[inline]
    pub(crate) fn restack(self, n: Number) -> Number {
        if self.is_small(n) { small::to_float(n) } else { n }
    }

    #[inline]
    pub(crate) fn add(self, a: Number, b: Number) -> Result<Number, Fault> {
        if self.both_small(a, b)
            && let Some(sum) = small::add(a, b)
        {
            return Ok(sum);
        }
        float::add(self.restack(a), self.restack(b))
    }

    #[inline]
    pub(crate) fn subtract(self, a: Number, b: Number) -> Result<Number, Fault> {
        // Taking away zero leaves even a POKEd zero of the ZX81's as it is.
        if self == Self::Zx81 && b.exponent() == 0 {
            return Ok(a);
        }
        self.add(a, self.negate(b))
    }

    #[inline]
    pub(crate) fn multiply(self, a: Number, b: Number) -> Result<Number, Fault> {
        if self.both_small(a, b)
            && let Some(product) = small::multiply(a, b)
        {
            return Ok(product);
        }
        float::multiply(self.restack(a), self.restack(b))
    }

    #[inline]
    pub(crate) fn divide(self, a: Number, b: Number) -> Result<Number, Fault> {
        float::divide(self.restack(a), self.restack(b), self == Self::Ts2068)
    }

    #[inline]
    pub(crate) fn negate(self, n: Number) -> Number {
        if self.is_small(n) { small::negate(n) } else { float::negate(n) }
    }

    #[inline]
    pub(crate) fn abs(self, n: Number) -> Number {
        if self.is_small(n) { small::new(small::magnitude(n), false) } else { Number(n.0 & !SIGN) }
    }

    pub(crate) fn sgn(self, n: Number) -> Number {
        if !self.is_zero(n) {
            return if n.is_negative() { self.negate(self.whole(1)) } else { self.whole(1) };
        }
        // A ZX81 shifts the sign into the second byte of a zero too, which shows if that was POKEd.
        let mut bytes = n.to_bytes();
        bytes[1] = (bytes[1] as i8 >> 1) as u8;
        Number::from_bytes(bytes)
    }

    /// Compares by subtraction, which can overflow, and can round a difference away in one order but not the other.
    #[inline]
    pub(crate) fn relate(self, relation: Relation, a: Number, b: Number) -> Result<bool, Fault> {
        let (a, b) = if matches!(relation, Relation::Less | Relation::GreaterOrEqual) { (b, a) } else { (a, b) };
        let sign = self.sign_of_difference(a, b)?;
        Ok(match relation {
            Relation::Equal => sign.is_eq(),
            Relation::NotEqual => sign.is_ne(),
            Relation::Greater | Relation::Less => sign.is_gt(),
            Relation::LessOrEqual | Relation::GreaterOrEqual => sign.is_le(),
        })
    }

    /// The test that FOR and NEXT make.
    #[inline]
    pub(crate) fn loop_is_over(self, value: Number, limit: Number, step: Number) -> Result<bool, Fault> {
        let (a, b) = if step.is_negative() { (limit, value) } else { (value, limit) };
        Ok(self.sign_of_difference(a, b)?.is_gt())
    }

    /// The sign of `a-b`, mostly without finishing the subtraction.
    #[inline]
    fn sign_of_difference(self, a: Number, b: Number) -> Result<Ordering, Fault> {
        if self.both_small(a, b) {
            if let (Some(a), Some(b)) = (small::sound_value(a), small::sound_value(b)) {
                return Ok(a.cmp(&b));
            }
        } else {
            let (difference, exponent) = float::aligned_sum(self.restack(a), self.restack(self.negate(b)));
            // At these exponents the difference can neither overflow nor vanish.
            if (33..255).contains(&exponent) || difference == 0 {
                return Ok(difference.cmp(&0));
            }
        }
        self.sign_by_subtraction(a, b)
    }

    #[cold]
    fn sign_by_subtraction(self, a: Number, b: Number) -> Result<Ordering, Fault> {
        Ok(match self.subtract(a, b)? {
            difference if self.is_zero(difference) => Ordering::Equal,
            difference if difference.is_negative() => Ordering::Less,
            _ => Ordering::Greater,
        })
    }
}

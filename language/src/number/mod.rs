//! The ROMs' five-byte numbers and their arithmetic, bit for bit.
//!
//! A [`Number`] is the five bytes as they lie in memory. An [`Arithmetic`] is one ROM's way of working with them:
//!
//! | | ZX81 | Spectrum | TS2068 |
//! |---|---|---|---|
//! | Small integers, with their faults at -65536 | no | yes | yes |
//! | A quotient's 34th bit, needed for rounding | lost | lost | found |
//! | A half, in rounding to a whole number | away from zero | up | up |
//! | Scaling by a power of ten | by 1E7, then by 10 | by squares of 10 | by squares of 10 |
//! | Whole digits printed without an exponent | 13 | 8 | 8 |
//! | Printing a fraction leaves a zero on the stack | no | yes | no |
//!
//! Every step of a function is rounded, so the order of the steps is part of the result. Any five bytes are accepted,
//! since a program can POKE a variable. The one departure is a ZX81 zero with its sign bit POKEd: that prints as -0
//! here, where the ROM prints whatever lies in the calculator's memory.

mod float;
mod functions;
mod operators;
mod print;
mod read;
mod shortcuts;
mod small;
#[cfg(test)]
mod tests;
mod whole;

use std::cmp::Ordering;
use std::fmt;

/// Five bytes: the exponent in bits 32 to 39, and the others below it in their order in memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Number(u64);

/// This is the top bit of the second byte, in both the floating and the small-integer form.
const SIGN: u64 = 1 << 31;

impl Number {
    /// This is 0, which has the same bytes in both forms.
    pub const ZERO: Self = Self(0);
    /// This is exactly 0.5.
    pub const HALF: Self = Self(0x80_0000_0000);
    /// This is PI/2, as the ROMs have it.
    pub const HALF_PI: Self = Self(0x81_490F_DAA2);

    /// Makes a number from its bytes, in their order in memory.
    #[inline]
    pub const fn from_bytes([exponent, a, b, c, d]: [u8; 5]) -> Self {
        Self((exponent as u64) << 32 | u32::from_be_bytes([a, b, c, d]) as u64)
    }

    /// Gives its bytes, in their order in memory.
    #[inline]
    pub const fn to_bytes(self) -> [u8; 5] {
        let [a, b, c, d] = (self.0 as u32).to_be_bytes();
        [self.exponent(), a, b, c, d]
    }

    /// Reads a number from memory. The host moves one byte and four faster than five at once.
    #[inline(always)]
    pub const fn load([exponent, rest @ ..]: &[u8; 5]) -> Self {
        Self((*exponent as u64) << 32 | u32::from_be_bytes(*rest) as u64)
    }

    /// Writes it to memory.
    #[inline(always)]
    pub const fn store(self, [exponent, rest @ ..]: &mut [u8; 5]) {
        (*exponent, *rest) = (self.exponent(), (self.0 as u32).to_be_bytes());
    }

    /// Says whether the first four bytes are zero. [`Arithmetic::is_zero`] also knows a ZX81's POKEd zeros.
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.0 >> 8 == 0
    }

    /// Says whether its sign bit is set.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.0 & SIGN != 0
    }

    /// Says whether the exponent byte is zero, which on a ZX81 holds for zero alone.
    #[inline]
    pub const fn is_small_integer(self) -> bool {
        self.0 >> 32 == 0
    }

    #[inline]
    const fn exponent(self) -> u8 {
        (self.0 >> 32) as u8
    }

    #[inline]
    const fn with_exponent(self, exponent: u8) -> Self {
        Self((exponent as u64) << 32 | self.0 & 0xFFFF_FFFF)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Number({:02X}_{:08X})", self.exponent(), self.0 as u32)
    }
}

/// Why a calculation has no result. It is as wide as a number, so that a result comes back from a call in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Fault {
    /// The result is too big, which gives report 6.
    TooBig,
    /// The function cannot take that argument, which gives report A.
    InvalidArgument,
}

/// One of the six comparisons. Its bits say whether it holds for greater, equal and less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// This is `=`.
    Equal = 0b010,
    /// This is `<>`.
    NotEqual = 0b101,
    /// This is `<`.
    Less = 0b001,
    /// This is `>`.
    Greater = 0b100,
    /// This is `<=`.
    LessOrEqual = 0b011,
    /// This is `>=`.
    GreaterOrEqual = 0b110,
}

impl Relation {
    /// Says whether it holds for two values in this order.
    #[inline(always)]
    pub const fn accepts(self, order: Ordering) -> bool {
        self as u8 >> (order as i8 + 1) & 1 != 0
    }
}

/// Whose calculator to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// This is the ZX81's, which has no small integers.
    Zx81,
    /// This is the Spectrum's.
    Zx48,
    /// This is the TS2068's, which finds one more bit of a quotient.
    Ts2068,
}

impl Arithmetic {
    /// Makes the test behind IF, NOT, AND and OR. A ZX81 looks at the exponent alone.
    #[inline]
    pub fn is_zero(self, n: Number) -> bool {
        if self.has_small_integers() { n.is_zero() } else { n.exponent() == 0 }
    }

    /// Says whether a number is above zero.
    #[inline]
    pub fn is_positive(self, n: Number) -> bool {
        !self.is_zero(n) && !n.is_negative()
    }

    #[inline]
    fn has_small_integers(self) -> bool {
        self != Self::Zx81
    }

    #[inline]
    fn is_small(self, n: Number) -> bool {
        n.is_small_integer() && self.has_small_integers()
    }

    #[inline]
    fn both_small(self, a: Number, b: Number) -> bool {
        self.is_small(Number(a.0 | b.0))
    }
}

//! The T-states that the ROM would have spent on work that depends on data.
//!
//! Most of a statement's time follows from its text, and `eval::text_cost` sums that part when a line is lowered. The
//! figures here are added as the work happens. The firmware's routines have theirs beside them.
//!
//! # Measuring a figure
//!
//! Every figure can be checked on a real machine, or on an emulator that has the ROM, with BASIC alone:
//!
//! 1. Time `FOR i=1 TO n`, a statement and `NEXT i`, with `n` large enough for a thousand frames. A Spectrum counts
//!    them in FRAMES. A ZX81 must be in FAST mode, so use a clock or the emulator's count of T-states.
//! 2. Time it again with one thing changed: one more line before a jump's target, one more variable before the one
//!    that is read, or a fraction in place of an integer.
//! 3. The figure is the difference in T-states, divided by `n`.
//!
//! `sinclair run --json` gives our `seconds` for the same two programs. Change a figure until the two differences
//! agree, since some of what the change costs may already be counted elsewhere.
//!
//! The figures are rounded averages, and the ROM's own time varies with the digits of its operands. The timings that
//! they were first fitted to were not kept, so that fit can't be repeated, only checked in this way.

use sinclair_language::number::{Arithmetic, Number};
use sinclair_machine::Family;

/// This is the time for giving a report, or taking an ON ERR.
pub(crate) const REPORT: u32 = 2_000;
/// This is the time for passing one line in the search for another.
pub(crate) const PASSING_LINE: u32 = 252;
/// This is the time for looking at a line's first keyword, too.
pub(crate) const SKIPPING_LINE: u32 = 420;
/// This is the time for passing one variable in the search for another.
pub(crate) const PASSING_VARIABLE: u32 = 283;
/// A long name takes this much more to pass, and more again if it starts with the letter wanted.
pub(crate) const LONG_NAME: u32 = 65;
pub(crate) const SIMILAR_NAME: u32 = 230;
pub(crate) const MOVING_BYTE: u32 = 22;
/// Each character that two compared strings share at their start takes this long.
pub(crate) const COMPARING_BYTE: u32 = 125;
/// This is the time for normalising the zero that is left when equal floating numbers are compared.
pub(crate) const EQUAL_FLOATS: u32 = 3_000;
/// INT is four times dearer below zero.
pub(crate) const NEGATIVE_INT: u32 = 8_000;

/// What differs between the families. On a ZX81 every number but zero is floating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    family: Family,
    /// This is the time for adjusting the pointers when memory moves.
    pub moving: u32,
    /// These take this much longer than for small integers.
    pub floating_sum: u32,
    pub floating_product: u32,
    pub floating_comparison: u32,
    pub floating_loop: u32,
    pub rounding: u32,
    /// This is the time for the LN and EXP within a power or a root, which a base of zero goes without.
    pub raising: u32,
}

impl Costs {
    pub const fn of(family: Family) -> Self {
        match family {
            Family::Zx81 => Self {
                family,
                moving: 1_300,
                floating_sum: 0,
                floating_product: 4_200,
                floating_comparison: 0,
                floating_loop: 0,
                rounding: 0,
                raising: 343_000,
            },
            Family::Spectrum => Self {
                family,
                moving: 2_000,
                floating_sum: 1_450,
                floating_product: 3_700,
                floating_comparison: 1_500,
                floating_loop: 3_300,
                rounding: 7_000,
                raising: 382_000,
            },
        }
    }

    /// Gives the time for turning a number into digits, which is mostly scaling it.
    pub fn of_printing(&self, number: Number) -> u32 {
        let decimal_exponent = (i32::from(number.to_bytes()[0]) * 2 - 257) * 30_103 / 200_000;
        match self.family {
            _ if number.is_zero() => 3_000,
            Family::Zx81 => {
                let places = (8 - decimal_exponent).unsigned_abs();
                290_000 + 19_500 * (places / 7 + places % 7)
            }
            Family::Spectrum if number.is_small_integer() => 25_000,
            Family::Spectrum => match number.to_bytes()[0] {
                0x81..=0x9B => 29_000,
                0x7D..=0x80 => 48_000,
                _ => 58_000 + 1_500 * decimal_exponent.unsigned_abs(),
            },
        }
    }
}

/// Whatever does one ROM's arithmetic and counts the time that it takes.
pub(crate) trait Calculator {
    fn arithmetic(&self) -> Arithmetic;
    fn costs(&self) -> Costs;
    fn spend(&mut self, t_states: u32);

    /// Rounds a number, if it is from 0 to 65535.
    #[inline(always)]
    fn rounded(&mut self, number: Number) -> Option<u16> {
        if !number.is_small_integer() {
            self.spend(self.costs().rounding);
        }
        self.arithmetic().round_unsigned(number)
    }
}

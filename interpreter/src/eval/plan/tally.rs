//! One counter for both deadlines.

use std::num::NonZeroU64;
use std::ops::AddAssign;

/// Each part starts short of its own bit by what is allowed, so one test says whether either has run out. No statement
/// adds enough to carry past the bit above.
const T_STATES_DUE: u64 = 1 << 38;
const STATEMENTS_DUE: u64 = 1 << 22;
const STATEMENTS_SHIFT: u32 = 40;

/// A count of statements in the high bits, and of T-states below them.
#[derive(Clone, Copy)]
pub(super) struct Tally(u64);

impl Tally {
    pub const ZERO: Self = Self(0);

    #[inline(always)]
    pub fn new(statements: u64, t_states: u64) -> Self {
        Self(statements << STATEMENTS_SHIFT | t_states)
    }

    /// Makes one that is due after so many statements or T-states, or sooner if those are very many.
    #[inline(always)]
    pub fn allowing(statements: u64, t_states: u64) -> Self {
        Self::new(STATEMENTS_DUE.saturating_sub(statements), T_STATES_DUE.saturating_sub(t_states))
    }

    /// Gives itself, unless it has reached a deadline.
    #[inline(always)]
    pub fn allowed(self) -> Option<Self> {
        if self.0 & Self::new(STATEMENTS_DUE, T_STATES_DUE).0 != 0 {
            std::hint::cold_path();
            return None;
        }
        Some(self)
    }

    /// Gives the statements and the T-states that have been counted since `start`.
    #[inline(always)]
    pub fn since(self, start: Self) -> (u64, u64) {
        let counted = self.0 - start.0;
        (counted >> STATEMENTS_SHIFT, counted & ((1 << STATEMENTS_SHIFT) - 1))
    }

    /// Every statement takes some time, so zero is free to stand for no tally at all.
    #[inline(always)]
    pub fn non_zero(self) -> Option<NonZeroU64> {
        NonZeroU64::new(self.0)
    }
}

impl From<NonZeroU64> for Tally {
    #[inline(always)]
    fn from(bits: NonZeroU64) -> Self {
        Self(bits.get())
    }
}

impl AddAssign for Tally {
    #[inline(always)]
    fn add_assign(&mut self, more: Self) {
        self.0 += more.0;
    }
}

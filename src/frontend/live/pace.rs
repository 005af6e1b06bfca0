//! Keeping the machine's time to the wall clock's.

use std::str::FromStr;
use std::time::{Duration, Instant};

/// Time lost beyond this, as when the host was busy, is not made up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(200);

/// A multiple of the real machine's speed.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

impl Speed {
    pub const REAL: Self = Self(1.0);
    pub const MAX: Self = Self(f64::INFINITY);
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let multiple = text.parse().ok().filter(|&multiple| multiple >= 0.05).map(Self);
        multiple.or((text == "max").then_some(Self::MAX)).ok_or("give a multiple of the real speed, from 0.05, or max")
    }
}

pub struct Pace {
    /// When the machine should reach where it now is.
    due: Instant,
    is_behind: bool,
}

impl Pace {
    pub fn new() -> Self {
        Self { due: Instant::now(), is_behind: false }
    }

    /// Waits as long as `seconds` more of the machine's time take at `speed`.
    pub fn keep(&mut self, seconds: f64, speed: Speed) {
        let now = Instant::now();
        self.due += Duration::from_secs_f64(seconds / speed.0);
        if speed == Speed::MAX || now.saturating_duration_since(self.due) > LONGEST_CATCH_UP {
            self.due = now;
        }
        self.is_behind = self.due <= now;
        std::thread::sleep(self.due.saturating_duration_since(now));
    }

    /// Whether the last `keep` had no time to wait.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }
}

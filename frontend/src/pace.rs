//! Keeping the machine's time to the wall clock's.

use std::str::FromStr;
use std::time::Duration;

use sinclair_interpreter::Deadline;
use sinclair_machine::Machine;

use crate::platform::{Event, Platform, Status};

/// This is the deadline that is due as a program's first statement starts.
pub const FIRST_STATEMENT: Deadline = Deadline { time: u64::MAX, statements: 0 };
/// Time lost beyond this, as when the host was busy, is not made up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(200);
/// A machine that is in a hurry is not shown more often than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(10);

/// A multiple of the real machine's speed.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

impl Speed {
    /// This is the real machine's speed.
    pub const REAL: Self = Self(1.0);
    /// This is as fast as the host can go.
    pub const MAX: Self = Self(f64::INFINITY);
}

impl Default for Speed {
    fn default() -> Self {
        Self::REAL
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let multiple = text.parse().ok().filter(|&multiple| multiple >= 0.05).map(Self);
        multiple.or((text == "max").then_some(Self::MAX)).ok_or("give a multiple of the real speed, from 0.05, or max")
    }
}

/// Holds a machine back to a speed, and decides which of its frames are shown.
#[derive(Default)]
pub(crate) struct Pace {
    /// This is the machine's clock at the last frame.
    last_frame: u64,
    /// This is when the machine should reach that frame. After a [`Pace::restart`] it is on time, whenever that is.
    due: Option<Duration>,
    /// A machine that is in a hurry is not shown until then, so that a slow display does not hold it back.
    next_exchange: Duration,
}

impl Pace {
    /// Forgets any time that has been lost or gained before this reading of the machine's clock.
    pub fn restart(&mut self, clock: u64) {
        (self.last_frame, self.due) = (clock, None);
    }

    /// Gives the start of the next frame. It is counted from the last one, so that nothing can put it off.
    pub fn deadline(&self, machine: &Machine) -> Deadline {
        let frame = machine.model().frame_length();
        Deadline::at(self.last_frame - self.last_frame % frame + frame)
    }

    /// Waits until the machine's time is due at `speed`, shows it if there is time, and gives what the user has done.
    pub fn keep(
        &mut self,
        platform: &mut (impl Platform + ?Sized),
        machine: &Machine,
        speed: Speed,
        status: &Status,
    ) -> Vec<Event> {
        let elapsed = machine.clock.now() - std::mem::replace(&mut self.last_frame, machine.clock.now());
        let now = platform.now();
        let due =
            self.due.unwrap_or(now) + Duration::from_secs_f64(elapsed as f64 / machine.model().hz() as f64 / speed.0);
        let due = if speed == Speed::MAX || now.saturating_sub(due) > LONGEST_CATCH_UP { now } else { due };
        self.due = Some(due);
        let is_shown = speed <= Speed::REAL && due > now || due.max(now) >= self.next_exchange;
        if !is_shown {
            return Vec::new();
        }
        platform.sleep(due.saturating_sub(now));
        let start = platform.now();
        let events = platform.exchange(machine, status);
        let end = platform.now();
        self.next_exchange = end + SHORTEST_FRAME.max(end.saturating_sub(start));
        events
    }
}

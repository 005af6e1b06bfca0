//! Emulated time, in T-states.
//!
//! A ZX81 in SLOW mode spends most of each frame on the picture, so the time that passes is more than the work that
//! the program gets done. Work is what is counted, because adding to it is the commonest thing that a run does.

/// Fixed-point 1, for the stretch.
const UNSTRETCHED: u64 = 256;

/// The machine's clock.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Done since `base`.
    work: u64,
    base: u64,
    stretch: u64,
    alarm: u64,
    work_at_alarm: u64,
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self { work: 0, base: 0, stretch: UNSTRETCHED, alarm: u64::MAX, work_at_alarm: u64::MAX }
    }

    /// T-states since power-on.
    #[inline]
    pub fn now(&self) -> u64 {
        self.base + self.work * self.stretch / UNSTRETCHED
    }
}

impl Clock {
    /// Counts T-states of the processor's own.
    #[inline]
    pub fn work(&mut self, t_states: u32) {
        self.work_long(t_states.into());
    }

    /// Counts the sum of many pieces of work.
    #[inline]
    pub fn work_long(&mut self, t_states: u64) {
        self.work += t_states;
    }

    /// Gives the work that has been counted since the stretch was last set.
    #[inline]
    pub fn work_done(&self) -> u64 {
        self.work
    }

    /// Lets time pass that the picture does not stretch.
    pub fn wait(&mut self, t_states: u64) {
        self.base += t_states;
        self.set_alarm(self.alarm);
    }

    /// From now on, 256 T-states of work take `stretch` T-states.
    pub fn set_stretch(&mut self, stretch: u16) {
        (self.base, self.work, self.stretch) = (self.now(), 0, u64::from(stretch).max(UNSTRETCHED));
        self.set_alarm(self.alarm);
    }

    /// Sets the moment, in T-states from switching on, at which running code has to pause.
    pub fn set_alarm(&mut self, time: u64) {
        self.alarm = time;
        self.work_at_alarm = time.saturating_sub(self.base).saturating_mul(UNSTRETCHED).div_ceil(self.stretch);
    }

    /// Gives the moment that the alarm is set for.
    pub fn alarm(&self) -> u64 {
        self.alarm
    }

    /// Gives the T-states of work that can be done before that moment.
    #[inline]
    pub fn work_until_alarm(&self) -> u64 {
        self.work_at_alarm.saturating_sub(self.work)
    }

    /// Says whether that moment has come.
    #[inline]
    pub fn is_ringing(&self) -> bool {
        self.work >= self.work_at_alarm
    }
}

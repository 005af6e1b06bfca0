//! When the host is next due a call, when a run must end, and what is waiting to be typed or loaded.
//!
//! This is book-keeping over the machine's clock. It knows nothing of what lies in RAM.

mod frames;
mod tape;

use std::collections::VecDeque;

use sinclair_machine::{Keys, Machine};

pub(crate) use self::frames::Frames;
use self::tape::TapeDeck;
use crate::host::{Context, Deadline, Host};

/// This is the longest that getting a program started may take.
const LEAD_IN_SECONDS: u64 = 60;

/// Something to enter before the host is asked.
#[derive(Clone)]
pub(crate) enum Queued {
    Text(String),
    /// This is RUN, unless the tape's program started by itself.
    RunIfIdle,
}

#[derive(Clone)]
pub(crate) struct Scheduler {
    /// This many statements have started.
    pub statements: u64,
    /// The clock read this as the first of them did.
    pub started: Option<u64>,
    /// This many T-states were spent waiting for typing.
    pub idle: u64,
    pub frames: Frames,
    pub tape: TapeDeck,
    pub queued: VecDeque<Queued>,
    pub keeps_transcript: bool,
    /// Whether machine code is waiting for a key.
    pub is_asked_by_code: bool,
    /// The walker has to stop between statements once this many have started.
    due: u64,
    host: Deadline,
    budget: Deadline,
    allowed_time: u64,
    /// The keyboard was like this after the last call to the host.
    keys: Keys,
    presses: u64,
}

impl Scheduler {
    pub fn new(keeps_transcript: bool) -> Self {
        Self {
            statements: 0,
            started: None,
            idle: 0,
            frames: Frames::default(),
            tape: TapeDeck::default(),
            queued: VecDeque::new(),
            keeps_transcript,
            is_asked_by_code: false,
            due: 0,
            host: Deadline::NEVER,
            budget: Deadline::NEVER,
            allowed_time: u64::MAX,
            keys: Keys::NONE,
            presses: 0,
        }
    }

    /// Allows so many more statements and T-states. Loading and typing before the first statement come on top.
    pub fn set_budget(&mut self, machine: &Machine, statements: u64, t_states: u64) {
        let lead_in = if self.started.is_none() { LEAD_IN_SECONDS * machine.model().hz() } else { 0 };
        let time = machine.clock.now().saturating_add(t_states).saturating_add(lead_in);
        self.budget = Deadline { time, statements: self.statements.saturating_add(statements) };
        self.allowed_time = t_states;
    }

    /// Notes that the first statement starts, and with it the budget's time.
    pub fn start(&mut self, machine: &Machine) {
        let now = machine.clock.now();
        (self.started, self.budget.time) = (Some(now), now.saturating_add(self.allowed_time));
    }

    /// Calls the host, and then asks when it next wants a call.
    pub fn call_host<T>(
        &mut self,
        host: &mut dyn Host,
        machine: &mut Machine,
        position: (u16, u8),
        call: impl FnOnce(&mut dyn Host, &mut Context) -> T,
    ) -> T {
        let (statements, started) = (self.statements, self.started);
        let mut context = Context {
            machine,
            statements,
            started,
            position,
            is_between_statements: false,
            is_asked_by_code: self.is_asked_by_code,
        };
        let answer = call(host, &mut context);
        self.host = host.deadline(&context);
        answer
    }

    /// Says whether a key has gone down since this was last asked. It gives nothing if none is down and none was.
    pub fn take_key_change(&mut self, machine: &Machine) -> Option<bool> {
        let (keys, presses) = (machine.keyboard.down(), machine.keyboard.presses());
        if keys == Keys::NONE && self.keys == Keys::NONE {
            return None;
        }
        self.keys = keys;
        Some(std::mem::replace(&mut self.presses, presses) != presses)
    }

    /// Sets the clock's alarm, and the count of statements, for whatever is due first.
    pub fn set_alarms(&mut self, machine: &mut Machine) {
        let deadline = self.host.or(self.budget);
        self.due = if self.started.is_none() { 0 } else { deadline.statements };
        machine.clock.set_alarm(deadline.time.min(self.frames.alarm(machine)));
    }

    /// Makes the walker stop before the next statement, whatever the deadlines are.
    pub fn make_due(&mut self) {
        self.due = 0;
    }

    #[inline(always)]
    pub fn is_due(&self, machine: &Machine) -> bool {
        self.statements >= self.due || machine.clock.is_ringing()
    }

    #[inline(always)]
    pub fn statements_until_due(&self) -> u64 {
        self.due.saturating_sub(self.statements)
    }

    pub fn is_out_of_statements(&self) -> bool {
        self.statements >= self.budget.statements
    }

    pub fn is_out_of_time(&self, machine: &Machine) -> bool {
        machine.clock.now() >= self.budget.time
    }

    pub fn host_deadline(&self) -> Deadline {
        self.host
    }

    /// Says whether any time is set for the host or the budget, without which an endless wait would never end.
    pub fn has_deadline(&self) -> bool {
        self.host.or(self.budget).time < u64::MAX
    }
}

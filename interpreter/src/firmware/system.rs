//! What a firmware routine that can wait is given, and its one way back up to machine code.

use sinclair_language::number::Number;
use sinclair_language::report::Report;

use crate::host::{End, Event, Host};
use crate::schedule::Scheduler;
use crate::settings::Settings;
use crate::stop::{Result, Stop};
use crate::store::Store;

/// The parts of a running computer. A routine that only reads and writes memory takes just the [`Store`].
///
/// `R` is the state of whatever runs on top. The firmware is generic over it, so it can neither look into that state
/// nor evaluate anything: all that it can do is in [`Reentry`].
pub(crate) struct System<R> {
    pub store: Store,
    pub schedule: Scheduler,
    pub host: Box<dyn Host>,
    pub settings: Settings,
    pub run: R,
}

/// The ways in which BASIC hands the machine to a program's machine code, which can then call BASIC again.
///
/// `rom` implements it. These are the only calls that go upwards through the crate.
pub(crate) trait Reentry: Sized {
    /// Gives the line and statement that are running, for the host to see.
    fn position(&self) -> (u16, u8);

    /// Calls the code at `address` as USR does, and gives its result.
    fn call_usr(system: &mut System<Self>, address: u16) -> Result<Number>;

    /// Calls a routine that a program has put in the channel at `channel`, with `a` in A.
    fn call_channel(system: &mut System<Self>, routine: u16, channel: u16, a: u8) -> Result<()>;

    /// Runs the program's IM 2 handler once for each frame since it last ran.
    fn call_interrupt_handler(system: &mut System<Self>) -> Result<()>;

    /// Offers a report to the program's own handler, if it has put one on the stack, and says what came of it.
    fn call_error_handler(system: &mut System<Self>, report: Report) -> Stop;

    /// Runs any machine code that a snapshot stood in, and gives USR's result if the code returns one.
    fn resume_code(system: &mut System<Self>) -> Result<Option<Number>>;
}

impl<R: Reentry> System<R> {
    pub fn call_usr(&mut self, address: u16) -> Result<Number> {
        R::call_usr(self, address)
    }

    pub fn call_error_handler(&mut self, report: Report) -> Stop {
        R::call_error_handler(self, report)
    }

    pub fn call_channel(&mut self, routine: u16, channel: u16, a: u8) -> Result<()> {
        R::call_channel(self, routine, channel, a)
    }

    /// Does `work` as if the ROM had `depth` more bytes on the Z80's stack.
    pub fn deeper<T>(&mut self, depth: u16, work: impl FnOnce(&mut Self) -> T) -> T {
        self.store.nesting = self.store.nesting.wrapping_add(depth);
        let result = work(self);
        self.store.nesting = self.store.nesting.wrapping_sub(depth);
        result
    }

    #[inline]
    pub fn transcribe(&mut self, text: &str) {
        if self.schedule.keeps_transcript {
            self.host.print(text);
        }
    }

    /// Tells the host, unless the program has yet to start.
    pub fn notice(&mut self, event: Event) {
        if self.schedule.started.is_some() {
            self.host.notice(event, &self.store.machine);
        }
    }

    /// Runs `print`, whose output is the machine's own and not the program's.
    pub fn untranscribed<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        let keeps_transcript = std::mem::take(&mut self.schedule.keeps_transcript);
        let outcome = print(self);
        self.schedule.keeps_transcript = keeps_transcript;
        outcome
    }

    /// Gives the next block on the tape, for a LOAD of `name`.
    pub fn next_block(&mut self, name: &str) -> Result<Vec<u8>> {
        let family = self.store.family;
        self.schedule.tape.next_block(&mut *self.host, family, name).ok_or(End::Tape.into())
    }
}

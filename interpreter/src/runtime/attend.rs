//! Calls to the host: deadlines, keys, typing and waiting.

use std::collections::VecDeque;

use sinclair_language::listing;
use sinclair_language::media::Tape;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Statement;
use sinclair_machine::{Family, Keys};

use super::{Core, Next, Result};
use crate::host::{Context, Deadline, End, Host, Keystroke, Polled, Prompt, Reply, Warning};

/// The longest that getting a program started may take.
const LEAD_IN_SECONDS: u64 = 60;

/// What the editor is given.
pub(crate) enum Typing {
    /// These codes go in at the cursor, and then ENTER is pressed.
    Bytes(Vec<u8>),
    Stroke(Keystroke),
}

/// Something to enter before the host is asked.
pub(crate) enum Queued {
    Text(String),
    /// RUN, unless the tape's program started by itself.
    RunIfIdle,
}

pub(crate) struct Attendance {
    /// The count of statements at which `attend_before` is next needed.
    due: u64,
    host: Deadline,
    budget: Deadline,
    allowed_time: u64,
    pub started: Option<u64>,
    pub frames_counted: u64,
    /// The T-states spent waiting for typing.
    pub idle: u64,
    keys: Keys,
    presses: u64,
    pub queued: VecDeque<Queued>,
    keeps_transcript: bool,
    is_memory_tight: bool,
}

impl Attendance {
    pub fn new(keeps_transcript: bool) -> Self {
        Self {
            due: 0,
            host: Deadline::NEVER,
            budget: Deadline::NEVER,
            allowed_time: u64::MAX,
            started: None,
            frames_counted: 0,
            idle: 0,
            keys: Keys::NONE,
            presses: 0,
            queued: VecDeque::new(),
            keeps_transcript,
            is_memory_tight: false,
        }
    }
}

impl Core {
    /// Allows so many more statements and T-states. Loading and typing before the first statement come on top.
    pub fn set_budget(&mut self, statements: u64, t_states: u64) {
        let lead_in = if self.attendance.started.is_none() { LEAD_IN_SECONDS * self.model().hz() } else { 0 };
        let time = self.machine.clock.now().saturating_add(t_states).saturating_add(lead_in);
        self.attendance.budget = Deadline { time, statements: self.statements.saturating_add(statements) };
        self.attendance.allowed_time = t_states;
        self.call_host(true, |_, _| ());
    }

    /// Calls the host, then takes in what it did to the machine and when it next wants a call.
    fn call_host<T>(&mut self, typed: bool, call: impl FnOnce(&mut dyn Host, &mut Context) -> T) -> T {
        self.catch_up();
        let mut context = Context {
            machine: &mut self.machine,
            statements: self.statements,
            started: self.attendance.started,
            position: (self.here.line, self.here.statement),
            is_between_statements: false,
        };
        let answer = call(&mut *self.host, &mut context);
        self.attendance.host = self.host.deadline(&context);
        let (keys, presses) = (self.machine.keyboard.down(), self.machine.keyboard.presses());
        if keys != Keys::NONE || self.attendance.keys != Keys::NONE {
            let pressed = presses != self.attendance.presses;
            (self.attendance.keys, self.attendance.presses) = (keys, presses);
            self.firmware.scan_keyboard(self, pressed, typed);
        }
        self.note_writes();
        self.set_alarms();
        answer
    }

    pub(super) fn set_alarms(&mut self) {
        let deadline = self.attendance.host.or(self.attendance.budget);
        let is_urgent = self.attendance.started.is_none()
            || self.is_break_down()
            || !self.settings.caches
            || self.attendance.is_memory_tight;
        self.attendance.due = if is_urgent { 0 } else { deadline.statements };
        self.machine.clock.set_alarm(deadline.time.min(self.frame_alarm()));
    }

    #[inline(always)]
    pub(super) fn needs_attention(&self) -> bool {
        self.statements >= self.attendance.due || self.machine.clock.is_ringing()
    }

    /// What may be due between statements. Gives false if the walk has to start afresh from `self.next`.
    #[cold]
    pub(super) fn attend_before(&mut self, statement: &Statement) -> Result<bool> {
        let is_fresh = self.next == Next::Statement(statement.place);
        self.next = Next::Statement(statement.place);
        if self.is_break_down() && !statement.follows_then && self.last_statement_ran() {
            return Err(self.break_before(statement).into());
        }
        if !self.settings.caches && !is_fresh {
            return Ok(false);
        }
        if statement.counted {
            if self.statements >= self.attendance.budget.statements {
                return Err(End::Limit.into());
            }
            if self.attendance.started.is_none() {
                let now = self.machine.clock.now();
                (self.attendance.started, self.attendance.budget.time) =
                    (Some(now), now.saturating_add(self.attendance.allowed_time));
                self.call_host(true, |_, _| ());
            }
            if self.statements >= self.attendance.host.statements {
                self.tick(true)?;
            }
        }
        self.attend()?;
        if std::mem::take(&mut self.attendance.is_memory_tight) {
            self.set_alarms();
            self.test_headroom(&statement.action).inspect_err(|_| self.begin(statement))?;
        }
        Ok(!self.disturbed)
    }

    #[cold]
    pub(super) fn note_tight_memory(&mut self) {
        (self.attendance.is_memory_tight, self.attendance.due) = (true, 0);
    }

    /// BREAK is looked for only after a statement, so a direct command always starts.
    fn last_statement_ran(&self) -> bool {
        self.next != Next::Statement(self.here) || self.here.line != super::COMMAND_LINE
    }

    fn break_before(&mut self, statement: &Statement) -> Report {
        let Some(variables) = self.layout.statements else {
            // The ZX81 has already moved on to the next line.
            self.here = statement.place;
            return Report::BreakRepeats;
        };
        self.set_word(variables.newppc, statement.place.line);
        self.set(variables.nsppc, statement.place.statement);
        Report::Break
    }

    pub fn is_break_down(&self) -> bool {
        self.machine.keyboard.down().contains(Keys::breaking(self.model().family()))
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.machine.clock.now() >= self.attendance.budget.time
    }

    /// Gives the host its turn if that is due. Anything that can take long calls this.
    #[inline]
    pub fn attend(&mut self) -> Result<()> {
        if self.machine.clock.is_ringing() { self.answer_alarm() } else { Ok(()) }
    }

    #[cold]
    fn answer_alarm(&mut self) -> Result<()> {
        if self.is_out_of_time() {
            return Err(End::Timeout.into());
        }
        self.catch_up();
        if self.has_interrupt_handler() {
            self.interrupt_basic()?;
        }
        self.set_alarms();
        if self.machine.clock.now() >= self.attendance.host.time { self.tick(false) } else { Ok(()) }
    }

    #[cold]
    fn tick(&mut self, is_between_statements: bool) -> Result<()> {
        let flow = self.call_host(true, |host, context| {
            context.is_between_statements = is_between_statements;
            host.tick(context)
        });
        if flow.is_break() { Err(End::Interrupted.into()) } else { Ok(()) }
    }

    /// Counts the frames that have gone by since FRAMES was last brought up to date.
    pub fn catch_up(&mut self) {
        let frame = self.model().frame_length();
        let elapsed = self.machine.clock.now() - self.attendance.frames_counted * frame;
        if elapsed >= frame {
            self.attendance.frames_counted += elapsed / frame;
            if self.rom_counts_frames() {
                self.firmware.count_frames(self, elapsed / frame);
            }
        }
    }

    pub fn wait(&mut self, t_states: u64) -> Result<()> {
        self.wait_until(self.machine.clock.now().saturating_add(t_states), |_| false)
    }

    fn wait_until(&mut self, time: u64, is_over: impl Fn(&Self) -> bool) -> Result<()> {
        while self.machine.clock.now() < time && !is_over(self) {
            if time.min(self.attendance.host.or(self.attendance.budget).time) == u64::MAX {
                return Err(End::Waiting.into());
            }
            let until = time.min(self.machine.clock.alarm());
            self.machine.clock.wait(until.saturating_sub(self.machine.clock.now()).max(1));
            self.attend()?;
        }
        Ok(())
    }

    /// Waits so many frames, or for good, unless a key goes down. Gives the frames that passed.
    pub fn pause(&mut self, frames: Option<u64>) -> Result<u64> {
        let (frame, presses) = (self.model().frame_length(), self.machine.keyboard.presses());
        let first = self.machine.clock.now() / frame;
        let key_may_come = self.call_host(false, |host, context| host.pause(frames.is_none(), context));
        let is_pressed = move |core: &Self| core.machine.keyboard.presses() != presses;
        if frames.is_none() && !key_may_come && !is_pressed(self) {
            return Err(End::Waiting.into());
        }
        self.wait_until(frames.map_or(u64::MAX, |frames| (first + frames) * frame), is_pressed)?;
        self.catch_up();
        Ok(self.machine.clock.now() / frame - first)
    }

    pub fn poll(&mut self, device: Polled) {
        self.call_host(false, |host, context| host.poll(device, context));
    }

    /// Waits for something to be typed.
    pub fn read(&mut self, prompt: Prompt) -> Result<Typing> {
        loop {
            match self.try_read(prompt)? {
                Some(typing) => return Ok(typing),
                None => self.attendance.idle += self.model().frame_length(),
            }
            self.wait(self.model().frame_length())?;
        }
    }

    /// What has been typed, if anything has yet.
    pub fn try_read(&mut self, prompt: Prompt) -> Result<Option<Typing>> {
        self.attend()?;
        let queued = if prompt == Prompt::Command { self.attendance.queued.pop_front() } else { None };
        let reply = match queued {
            Some(Queued::Text(text)) => Reply::Line(text),
            Some(Queued::RunIfIdle) if self.statements == 0 => Reply::Line("RUN".into()),
            Some(Queued::RunIfIdle) => return self.try_read(prompt),
            None => self.call_host(false, |host, context| host.read(prompt, context)),
        };
        match reply {
            Reply::Stroke(keystroke) => Ok(Some(Typing::Stroke(keystroke))),
            Reply::Later => Ok(None),
            Reply::Never => Err(if prompt == Prompt::Command { End::Report } else { End::Waiting }.into()),
            Reply::Line(text) => {
                let encode = if prompt == Prompt::Text { listing::literal } else { listing::tokenize };
                let typed = encode(self.model(), &text)
                    .map_err(|why| self.host.warn(Warning::Untypeable(text, why.to_string())));
                Ok(typed.ok().map(Typing::Bytes))
            }
        }
    }

    pub fn keeps_transcript(&self) -> bool {
        self.attendance.keeps_transcript
    }

    #[inline]
    pub fn transcribe(&mut self, text: &str) {
        if self.attendance.keeps_transcript {
            self.host.print(text);
        }
    }

    /// Runs `print`, whose output is the machine's own and not the program's.
    pub fn untranscribed<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        let keeps_transcript = std::mem::take(&mut self.attendance.keeps_transcript);
        let outcome = print(self);
        self.attendance.keeps_transcript = keeps_transcript;
        outcome
    }

    /// The next block for a LOAD of `name`. The tape never rewinds.
    pub fn next_block(&mut self, name: &str) -> Result<Vec<u8>> {
        if self.tape.is_empty()
            && let Some(file) = self.host.next_tape(name)
        {
            let read = if self.model().family() == Family::Zx81 { Tape::from_p } else { Tape::from_tap };
            self.tape.extend(read(&file).map(|tape| tape.blocks).unwrap_or_default());
        }
        self.tape.pop_front().ok_or(End::Tape.into())
    }
}

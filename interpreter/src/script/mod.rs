//! A host that takes its input from a script, one step at a time and strictly in order.

mod step;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use sinclair_machine::{Keys, Machine};

pub use self::step::ScriptError;
use self::step::{Step, Timed};
use crate::host::{Context, Deadline, Host, Keystroke, Polled, Prompt, Reply};
use crate::screen::{ExactText, screen_rows};

const UNTIL_NEXT_READ: u64 = u64::MAX;

/// Input for a run, written out beforehand: see the manual's page on testing for the steps.
#[derive(Clone, Default)]
pub struct Script {
    /// Each step is kept with its line in the script.
    steps: VecDeque<(usize, Step)>,
    /// A `key` step holds these down until this many statements have started.
    tapped: Option<(Keys, u64)>,
    /// This is the first statement in which INKEY$ takes another step.
    next_key: u64,
    /// These are held down by `at` steps.
    held: Keys,
    /// This is when the last `pen` step runs out.
    pen_until: Option<u64>,
    has_ended: bool,
    is_quitting: bool,
    /// The machine has asked for input since a line was last entered.
    is_asked: bool,
    snapshots: Vec<(String, Machine)>,
    drops_snapshots: bool,
    seeds: VecDeque<u16>,
    /// This is what the last `at T down` step typed, until the program next looks at the keyboard.
    typed: Option<Keystroke>,
}

impl Script {
    /// A tapped key stays down for this many statements, and then up, unless its step says otherwise.
    pub const TAP_STATEMENTS: u64 = 8;

    /// Reads a script: one step a line, with `#` starting a comment line.
    pub fn parse(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        for (line, step) in step::parse(text)? {
            match step {
                Step::Seed(seed) => script.seeds.push_back(seed),
                _ => script.steps.push_back((line, step)),
            }
        }
        Ok(script)
    }

    /// Gives the line in the script of the first step that has not been taken.
    pub fn next_line(&self) -> Option<usize> {
        self.steps.front().map(|&(line, _)| line)
    }

    /// Gives the machine as each `snapshot` step found it.
    pub fn snapshots(&self) -> &[(String, Machine)] {
        &self.snapshots
    }

    /// Makes `snapshot` steps keep nothing, since each would cost a whole machine.
    #[doc(hidden)]
    pub fn without_snapshots(self) -> Self {
        Self { drops_snapshots: true, ..self }
    }

    /// Says whether it has `seed` steps.
    #[doc(hidden)]
    pub fn has_seeds(&self) -> bool {
        !self.seeds.is_empty()
    }

    fn next(&self) -> Option<&Step> {
        self.steps.front().map(|(_, step)| step)
    }

    fn take(&mut self) {
        // A pen that is held for good gives way to another once something else has happened.
        if !matches!(self.steps.pop_front(), Some((_, Step::Pen { .. }))) {
            self.pen_until = self.pen_until.filter(|&until| until < u64::MAX);
        }
    }

    fn press_keys(&self, machine: &mut Machine) {
        machine.keyboard.hold(self.held.with(self.tapped.map_or(Keys::NONE, |(keys, _)| keys)));
    }

    fn release(&mut self, context: &mut Context) {
        if self.tapped.take().is_some() {
            self.press_keys(context.machine);
        }
    }

    /// The program reads the keyboard, by INKEY$ or PAUSE.
    fn take_key(&mut self, context: &mut Context) {
        if let Some((_, Step::Read { count, keys })) = self.steps.front_mut() {
            let model = context.machine.model();
            self.tapped = Some((keys.iter().fold(Keys::NONE, |down, key| down.with(key.on(model))), UNTIL_NEXT_READ));
            *count -= 1;
            if *count == 0 {
                self.take();
            }
            self.press_keys(context.machine);
        } else if let Some(&Step::Key { key, hold }) = self.next() {
            self.release(context);
            let until = context.statements.saturating_add(hold);
            self.tapped = Some((key.on(context.machine.model()), until));
            self.next_key = until.saturating_add(hold).saturating_add(1);
            self.press_keys(context.machine);
            self.take();
        } else if self.tapped.is_some_and(|(_, until)| until == UNTIL_NEXT_READ) {
            self.release(context);
        }
    }

    /// Takes the steps that need nothing from the program. `is_settled` says that it has acted on those before.
    fn advance(&mut self, context: &mut Context, mut is_settled: bool) {
        loop {
            match self.next() {
                Some(&Step::At(seconds, action)) if context.machine.clock.now() >= self.time_of(seconds, context) => {
                    match action {
                        Timed::Stroke(_) => return,
                        _ => self.act(action, context.machine),
                    }
                }
                Some(Step::Wait(text)) if shows(context.machine, text) => {}
                Some(Step::Snapshot(_)) if is_settled && self.drops_snapshots => {}
                Some(Step::Snapshot(name)) if is_settled => {
                    self.snapshots.push((name.clone(), context.machine.clone()))
                }
                Some(Step::End) if is_settled => self.has_ended = true,
                Some(Step::Quit) if is_settled => (self.has_ended, self.is_quitting) = (true, true),
                _ => return,
            }
            self.take();
            is_settled = true;
        }
    }

    fn act(&mut self, action: Timed, machine: &mut Machine) {
        match action {
            Timed::Down(key) => (self.held, self.typed) = (self.held.with(key.on(machine.model())), key.stroke()),
            Timed::Up(key) => self.held = self.held.without(key.on(machine.model())),
            Timed::Pen(position) => point_pen(machine, position),
            Timed::Stick(player, joystick) => machine.joysticks[player] = joystick,
            Timed::End => self.has_ended = true,
            Timed::Stroke(_) => {}
        }
        self.press_keys(machine);
    }

    /// Times count from the first statement. A recording of the editor has some before that, from power-on, but none
    /// while the machine is on its way from RUN to that statement.
    fn time_of(&self, seconds: f64, context: &Context) -> u64 {
        let origin = context.started.unwrap_or(if self.is_asked { 0 } else { u64::MAX });
        origin.saturating_add((seconds * context.machine.model().hz() as f64).round() as u64)
    }

    fn awaits_time(&self) -> bool {
        matches!(self.next(), Some(Step::At(..))) && !self.has_ended
    }
}

/// The text may be spelled as in a golden, or as in the screen's plain rows.
fn shows(machine: &Machine, text: &str) -> bool {
    let is_in = |rows: Vec<String>| rows.iter().any(|row| row.contains(text));
    is_in(screen_rows(machine)) || text.contains('\\') && is_in(ExactText::of_screen(machine).rows)
}

fn point_pen(machine: &mut Machine, position: Option<(u8, u8)>) {
    if let Some(pen) = &mut machine.light_pen {
        pen.position = position;
    }
}

impl Host for Script {
    fn deadline(&self, context: &Context) -> Deadline {
        let time = match self.next() {
            _ if self.has_ended => 0,
            Some(Step::At(_, Timed::Stroke(_))) => u64::MAX,
            Some(&Step::At(seconds, _)) => self.time_of(seconds, context),
            Some(Step::Wait(_)) => context.machine.clock.now() + context.machine.model().frame_length(),
            _ => u64::MAX,
        };
        let statements = self.tapped.map(|(_, until)| until).into_iter().chain(self.pen_until).min();
        Deadline { time, statements: statements.unwrap_or(u64::MAX) }
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        if context.is_between_statements {
            if self.tapped.is_some_and(|(_, until)| context.statements >= until) {
                self.release(context);
            }
            if self.pen_until.take_if(|until| context.statements >= *until).is_some() {
                point_pen(context.machine, None);
            }
        }
        self.advance(context, false);
        if std::mem::take(&mut self.has_ended) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        let has_strokes = || self.steps.iter().any(|(_, step)| matches!(step, Step::At(_, Timed::Stroke(_))));
        // The ROM's own questions are answered for a script that has no strokes to answer them with.
        let is_question = prompt == Prompt::AnyKey && !context.is_asked_by_code;
        let has_strokes = prompt == Prompt::AnyKey && has_strokes();
        if is_question && !has_strokes && !matches!(self.next(), Some(Step::Stroke(_) | Step::Quit)) {
            return Reply::Stroke(Keystroke::Enter);
        }
        self.is_asked = true;
        self.release(context);
        // The editor shows its line only when it has been kept waiting.
        if matches!(self.next(), Some(Step::Quit)) && !std::mem::replace(&mut self.is_quitting, true) {
            return Reply::Later;
        }
        self.advance(context, true);
        if let Some(stroke) = self.typed.take().filter(|_| context.is_asked_by_code && !has_strokes) {
            return Reply::Stroke(stroke);
        }
        let reply = match (self.next(), prompt) {
            _ if self.has_ended && self.is_quitting => return Reply::Later,
            _ if self.has_ended => Reply::Never,
            (Some(&Step::At(seconds, Timed::Stroke(stroke))), _)
                if context.machine.clock.now() >= self.time_of(seconds, context) =>
            {
                Reply::Stroke(stroke)
            }
            (Some(Step::At(..)), _) => return Reply::Later,
            (Some(Step::Command(text)), Prompt::Command) | (Some(Step::Type(text)), Prompt::Number | Prompt::Text) => {
                Reply::Line(text.clone())
            }
            (Some(&Step::Stroke(stroke)), _) => Reply::Stroke(stroke),
            (Some(Step::Key { key, .. }), _) if context.is_asked_by_code => {
                key.stroke().map_or(Reply::Never, Reply::Stroke)
            }
            _ if is_question => return Reply::Stroke(Keystroke::Enter),
            _ => Reply::Never,
        };
        match reply {
            Reply::Never => self.has_ended = false,
            _ => self.take(),
        }
        self.is_asked = !matches!(reply, Reply::Line(_) | Reply::Stroke(Keystroke::Enter));
        reply
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        let is_ready = match device {
            Polled::Inkey => context.statements >= self.next_key,
            Polled::Pen => self.pen_until.is_none(),
        };
        self.is_asked = true;
        self.advance(context, is_ready);
        self.typed = None;
        match (device, self.next()) {
            _ if !is_ready || self.has_ended => {}
            (Polled::Inkey, _) => self.take_key(context),
            (Polled::Pen, Some(&Step::Pen { position, hold })) => {
                point_pen(context.machine, Some(position));
                self.pen_until = Some(hold.map_or(u64::MAX, |hold| context.statements.saturating_add(hold)));
                self.take();
            }
            _ => {}
        }
    }

    fn pause(&mut self, _: bool, context: &mut Context) -> bool {
        self.is_asked = true;
        self.release(context);
        self.advance(context, true);
        if !self.has_ended {
            self.take_key(context);
        }
        self.awaits_time() || self.has_ended && self.is_quitting
    }

    fn seed(&mut self) -> Option<u16> {
        self.seeds.pop_front()
    }
}

//! The host in live play. Once a frame it keeps pace, has the picture shown, and takes the keys.

use std::ops::ControlFlow;
use std::time::Duration;

use sinclair_interpreter::{
    Context, Deadline, Host, Keystroke, Polled, Program, Prompt, Reply, Report, Reported, stored_program,
};
use sinclair_machine::Machine;

use super::Options;
use crate::host::User;
use crate::keys::Controls;
use crate::message::Message;
use crate::pace::{FIRST_STATEMENT, Pace, Speed};
use crate::platform::{Control, Event, Lent, Platform, Status};
use crate::record::Record;
use crate::setup::Setup;
use crate::work::{self, Cause, Unsaved, Work};

const PAUSED_FRAME: Duration = Duration::from_millis(30);
/// A picture that has been blank for this many seconds needs explaining.
const LONG_BLANK: u64 = 3;

/// The host of a live [`Session`](super::Session).
pub struct Player<P> {
    pub(super) platform: Lent<P>,
    pub(super) status: Status,
    /// This is a reset, an interrupt or a quit. It waits for the editor to take what was typed before it.
    pub(super) request: Option<Control>,
    pub(super) record: Option<Record>,
    /// This says whether anything has been typed at the command line.
    pub(super) has_edited: bool,
    /// This is what the editor is waiting for, if it is.
    pub(super) awaited: Option<Prompt>,
    speed: Speed,
    pace: Pace,
    controls: Controls,
    activity: Activity,
    /// This is what the editor asked for last.
    prompt: Option<Prompt>,
    work: Work,
    entered: Option<Entered>,
    /// This is the machine's clock when it last made a picture.
    last_picture: u64,
}

/// What the machine is doing, as far as its pace goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    /// It loads the program and enters RUN, which nobody needs to watch.
    Starting,
    Running,
    /// It waits for a key, with this count of statements. There is no hurry, even in turbo.
    Idle(u64),
    /// It takes typing, with this count of statements. A ZX81 does that more slowly than people type.
    Editing(u64),
}

/// A command or line that has been entered, and is not over yet.
struct Entered {
    before: Program,
    statements: u64,
    cause: Cause,
}

impl<P: Platform> Player<P> {
    pub(super) fn new(setup: &Setup, options: Options) -> Self {
        let original = setup.original();
        let entered =
            original.as_ref().map(|it| Entered { before: it.program.clone(), statements: 0, cause: Cause::Run });
        Self {
            platform: Lent::default(),
            status: Status { title: setup.title(), ..Status::default() },
            request: None,
            record: options.records.then(Record::default),
            has_edited: false,
            awaited: None,
            speed: options.speed,
            pace: Pace::default(),
            controls: Controls::new(setup.settings.model.family()),
            activity: Activity::Starting,
            prompt: None,
            work: Work::new(original),
            entered,
            last_picture: 0,
        }
    }

    fn speed(&self, statements: u64) -> Speed {
        match self.activity {
            _ if self.request.is_some() => Speed::MAX,
            Activity::Idle(count) if count == statements => Speed::REAL,
            Activity::Editing(count) if count == statements => Speed::MAX,
            Activity::Starting => Speed::MAX,
            _ if self.status.turbo => Speed::MAX,
            _ => self.speed,
        }
    }

    fn show_frame(&mut self, machine: &mut Machine, speed: Speed) {
        if self.activity != Activity::Starting {
            self.platform.frame(machine, speed == Speed::REAL);
        }
        if !machine.blanked {
            self.last_picture = machine.clock.now();
        }
        self.status.computing = machine.clock.now() > self.last_picture + LONG_BLANK * machine.model().hz();
        let mut events = self.pace.keep(&mut *self.platform, machine, speed, &self.status);
        loop {
            events.into_iter().for_each(|event| self.obey(event, machine));
            if self.request.is_some() || !(self.status.paused || self.is_help_in_the_way()) {
                return;
            }
            self.platform.sleep(PAUSED_FRAME);
            events = self.platform.exchange(machine, &self.status);
        }
    }

    fn is_help_in_the_way(&self) -> bool {
        self.status.help && self.platform.help_hides_picture()
    }

    fn obey(&mut self, event: Event, machine: &Machine) {
        match event {
            Event::Press(_) if self.is_help_in_the_way() => self.status.help = false,
            Event::Press(_) | Event::Repeat(_) if self.status.paused || self.request.is_some() => {}
            Event::Control(Control::Help) => self.status.help ^= true,
            Event::Control(Control::Pause) => self.status.paused ^= true,
            Event::Control(Control::Turbo) => self.status.turbo ^= true,
            Event::Control(request @ (Control::Reset | Control::Interrupt | Control::Quit)) => {
                self.request = self.request.filter(|&earlier| earlier == Control::Quit).or(Some(request));
            }
            Event::Press(Keystroke::Break) if self.expects_read(machine) => self.request = Some(Control::Interrupt),
            _ => self.controls.take(event, machine),
        }
    }

    /// Says whether the editor has yet to deal with something that has been typed.
    fn is_behind_typing(&self, context: &Context) -> bool {
        let is_entering = self.prompt == Some(Prompt::Command)
            && self.entered.as_ref().is_some_and(|entered| entered.statements == context.statements);
        self.controls.expects_typing(context.machine) && (is_entering || self.controls.has_queued())
    }

    /// Takes in what the last command or line has done to the program, and has the platform keep what is unsaved.
    pub(super) fn note_changes(&mut self, now: Program) {
        let Some(Entered { before, cause, .. }) = self.entered.take() else { return };
        // NEW gives no report either, but it does more than a line can.
        let is_one_line = || work::differences(&before, &now).len() == 1 && now.lines().next().is_some();
        let cause = if cause == Cause::Typing && !is_one_line() { Cause::Command } else { cause };
        if self.work.note(before, &now, cause) > 0 {
            self.platform.keep(Unsaved::Lost);
        }
        self.platform.keep(self.work.to_keep(now));
    }

    fn expects_read(&self, machine: &Machine) -> bool {
        self.record.as_ref().is_some_and(|record| record.expects_read(machine))
    }

    fn break_in(&mut self, machine: &Machine) {
        (self.request, self.status.paused) = (None, false);
        self.controls.tap(Keystroke::Break, machine);
    }

    fn record_changes(&mut self, context: &Context) {
        if let Some(record) = self.record.as_mut().filter(|_| self.activity != Activity::Starting) {
            record.changes(context);
        }
    }
}

impl<P: Platform> Host for Player<P> {
    fn deadline(&self, context: &Context) -> Deadline {
        if self.record.as_ref().is_some_and(|record| record.is_ending) {
            return Deadline::at(0);
        }
        let next_frame = self.pace.deadline(context.machine);
        if self.activity == Activity::Starting { next_frame.or(FIRST_STATEMENT) } else { next_frame }
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        if self.activity == Activity::Starting && context.started.is_some() {
            self.activity = Activity::Running;
            self.pace.restart(context.machine.clock.now());
            self.controls.start_program(context.machine);
        }
        self.show_frame(context.machine, self.speed(context.statements));
        if self.request.is_some() && !self.is_behind_typing(context) && !self.expects_read(context.machine) {
            let awaits_command = self.prompt == Some(Prompt::Command) && self.entered.is_none();
            if self.request != Some(Control::Interrupt) || awaits_command {
                self.record.iter_mut().for_each(|record| record.end(context));
                return ControlFlow::Break(());
            }
            self.break_in(context.machine);
        }
        self.controls.tick(context);
        self.record_changes(context);
        ControlFlow::Continue(())
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        let (stroke, is_command) = (self.controls.read(prompt, context), prompt == Prompt::Command);
        self.record_changes(context);
        if is_command && self.entered.is_some() {
            self.note_changes(stored_program(context.machine));
        }
        if is_command && stroke == Some(Keystroke::Enter) {
            let (before, statements) = (stored_program(context.machine), context.statements);
            self.entered = Some(Entered { before, statements, cause: Cause::Typing });
        }
        // The lines of a paste don't wait for the listing that follows each.
        let is_pasting = is_command && self.controls.has_queued();
        self.activity = match stroke {
            None => Activity::Idle(context.statements),
            Some(stroke) if stroke == Keystroke::Enter && !is_pasting || prompt == Prompt::AnyKey => Activity::Running,
            Some(_) => Activity::Editing(context.statements),
        };
        (self.prompt, self.has_edited) = (Some(prompt), self.has_edited || is_command && stroke.is_some());
        self.awaited = (!matches!(stroke, Some(Keystroke::Enter | Keystroke::Break))).then_some(prompt);
        self.record.iter_mut().for_each(|record| record.stroke(context, prompt, stroke));
        stroke.map_or(Reply::Later, Reply::Stroke)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        if device == Polled::Inkey {
            self.activity = Activity::Running;
            match (self.request, &mut self.record) {
                (Some(Control::Interrupt), Some(_)) => self.break_in(context.machine),
                (Some(_), Some(record)) => return record.end_at_read(context),
                _ => {}
            }
            self.controls.poll(context);
            self.record_changes(context);
            self.record.iter_mut().for_each(|record| record.read(context.machine));
        }
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.activity = if endless { Activity::Idle(context.statements) } else { Activity::Running };
        self.record.iter_mut().for_each(|record| record.pause(context));
        self.controls.pause(endless, context);
        self.record_changes(context);
        true
    }

    fn notice(&mut self, event: sinclair_interpreter::Event, machine: &Machine) {
        self.record.iter_mut().for_each(|record| record.notice(event, machine));
    }

    /// After an error the run returns, so that the report can be explained, and is then resumed.
    fn reported(&mut self, reported: &Reported) -> ControlFlow<()> {
        self.platform.reported(reported);
        if let Some(entered) = self.entered.as_mut().filter(|entered| entered.cause == Cause::Typing) {
            entered.cause = if reported.line == 0 { Cause::Command } else { Cause::Run };
        }
        // That is how a ZX81's LIST ends when there is more than a screenful.
        let is_routine = reported.line == 0 && reported.report == Report::OutOfScreen;
        if reported.report.is_error() && !is_routine { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl<P: Platform> User for Player<P> {
    fn tell(&mut self, message: Message) {
        self.platform.tell(message);
    }

    fn work(&mut self) -> Option<&mut Work> {
        Some(&mut self.work)
    }
}

//! The operator in live play. Once a frame it plays the sound, keeps pace, shows the picture and takes the keys.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use sinclair_interpreter::{Context, Deadline, Host, Keystroke, Polled, Prompt, Reply, Report, Reported};
use sinclair_machine::{Device, Machine, Model};

use super::console::{Console, Control, Event, Status};
use super::fingers::Fingers;
use super::pace::{Pace, Speed};
use super::record::Record;
use super::speaker::Speaker;
use crate::frontend::capture::{Capture, FIRST_STATEMENT, SAMPLE_RATE};
use crate::frontend::{picture, signals};
use crate::output;

/// The console is not attended to more often than this, however fast the machine runs.
const SHORTEST_FRAME: Duration = Duration::from_millis(10);
const PAUSED_FRAME: Duration = Duration::from_millis(30);

/// What lasts through a reset.
pub struct Seat {
    pub console: Box<dyn Console>,
    pub status: Status,
    pub speed: Speed,
    pub speaker: Speaker,
    pub capture: Capture,
}

/// Why the player ended a run.
pub enum Request {
    Reset,
    Quit,
    Failure(anyhow::Error),
}

pub struct Player {
    pub seat: Option<Seat>,
    pub request: Option<Request>,
    pub record: Option<Record>,
    /// Whether anything has been typed at the command line.
    pub has_edited: bool,
    fingers: Fingers,
    pen: Option<(u8, u8)>,
    pace: Pace,
    last_tick: u64,
    /// A machine that is in a hurry skips the console until then, so that a slow display does not hold it back.
    next_exchange: Instant,
    has_sound: bool,
    activity: Activity,
}

/// What the machine is doing, as far as its pace goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    /// Loading the program and entering RUN, which nobody needs to watch.
    Starting,
    Running,
    /// Waiting for a key, with this count of statements. There is no hurry, even in turbo.
    Idle(u64),
    /// Putting a key into the edit line, which a ZX81 does more slowly than people type.
    Editing,
}

/// Notes which half-rows of the keyboard a program reads through the port.
#[derive(Clone, Default)]
pub struct KeyboardWatch(u8);

impl Device for KeyboardWatch {
    fn input(&mut self, port: u16, _: u64) -> Option<u8> {
        match port.to_be_bytes() {
            [half_rows, 0xFE] => self.0 |= !half_rows,
            // A joystick, the TS2068's or a Kempston, stands for keys too.
            [_, 0xF6 | 0x1F | 0xDF] => self.0 = u8::MAX,
            _ => {}
        }
        None
    }
}

fn seconds(machine: &Machine) -> f64 {
    machine.clock.now() as f64 / machine.model().hz() as f64
}

impl Player {
    pub fn new(model: Model, records: bool) -> Self {
        Self {
            seat: None,
            request: None,
            record: records.then(Record::default),
            has_edited: false,
            fingers: Fingers::new(model.family()),
            pen: None,
            pace: Pace::new(),
            last_tick: 0,
            next_exchange: Instant::now(),
            has_sound: false,
            activity: Activity::Starting,
        }
    }

    fn attend(&mut self, seat: &mut Seat, context: &mut Context) {
        let machine = &mut *context.machine;
        let speed = match self.activity {
            Activity::Idle(statements) if statements == context.statements => Speed::REAL,
            Activity::Starting | Activity::Editing => Speed::MAX,
            _ if seat.status.turbo => Speed::MAX,
            _ => seat.speed,
        };
        if self.activity != Activity::Starting {
            seat.capture.begin(machine);
        }
        let samples = seat.capture.tick(machine);
        let is_heard = speed == Speed::REAL && !seat.speaker.is_silent();
        if is_heard {
            seat.speaker.play(samples);
        }
        if !seat.capture.has_sound() && std::mem::replace(&mut self.has_sound, is_heard) != is_heard {
            if is_heard { machine.switch_sound_on(SAMPLE_RATE) } else { machine.switch_sound_off() }
        }
        let elapsed = machine.clock.now() - std::mem::replace(&mut self.last_tick, machine.clock.now());
        self.pace.keep(elapsed as f64 / machine.model().hz() as f64, speed);
        if speed <= Speed::REAL && !self.pace.is_behind() || Instant::now() >= self.next_exchange {
            self.exchange(seat, machine);
        }
        while self.request.is_none() && (seat.status.paused || seat.status.help && seat.console.help_hides_picture()) {
            std::thread::sleep(PAUSED_FRAME);
            self.exchange(seat, machine);
        }
    }

    fn exchange(&mut self, seat: &mut Seat, machine: &Machine) {
        let start = Instant::now();
        match seat.console.exchange(machine, &seat.status) {
            Ok(events) => events.into_iter().for_each(|event| self.obey(event, seat, machine)),
            Err(error) => self.request = Some(Request::Failure(error)),
        }
        self.next_exchange = Instant::now() + SHORTEST_FRAME.max(start.elapsed());
        if signals::is_raised() {
            self.request = Some(Request::Quit);
        }
    }

    fn obey(&mut self, event: Event, seat: &mut Seat, machine: &Machine) {
        let status = &mut seat.status;
        match event {
            Event::Press(_) if status.help && seat.console.help_hides_picture() => status.help = false,
            Event::Press(_) | Event::Repeat(_) if status.paused => {}
            Event::Press(stroke) => self.fingers.press(stroke, seconds(machine)),
            Event::Repeat(stroke) => self.fingers.repeat(stroke, seconds(machine)),
            Event::Release(stroke) => self.fingers.release(stroke),
            Event::Shifts { caps, symbol } => self.fingers.hold_shifts(caps, symbol),
            Event::Point(cell) => self.pen = cell,
            Event::Control(Control::Help) => status.help ^= true,
            Event::Control(Control::Pause) => status.paused ^= true,
            Event::Control(Control::Turbo) => status.turbo ^= true,
            Event::Control(Control::Screenshot) => take_screenshot(machine),
            Event::Control(Control::Reset) => self.request = Some(Request::Reset),
            Event::Control(Control::Quit) => self.request = Some(Request::Quit),
        }
    }

    /// Makes the machine's keys and joystick what the fingers say.
    fn touch(&mut self, context: &mut Context) {
        let machine = &mut *context.machine;
        machine.keyboard.hold(self.fingers.keys(seconds(machine)));
        if machine.has_joystick() {
            machine.joysticks[0] = self.fingers.joystick();
        }
        if let Some(record) = self.record.as_mut().filter(|_| self.activity != Activity::Starting) {
            record.changes(context);
        }
    }
}

impl Host for Player {
    fn deadline(&self, context: &Context) -> Deadline {
        let frame = context.machine.model().frame_length();
        let next_frame = Deadline::at(self.last_tick - self.last_tick % frame + frame);
        if self.activity == Activity::Starting { next_frame.or(FIRST_STATEMENT) } else { next_frame }
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        if self.activity == Activity::Starting && context.started.is_some() {
            (self.activity, self.last_tick) = (Activity::Running, context.machine.clock.now());
            self.fingers.expect_typing(false, seconds(context.machine));
        }
        let Some(mut seat) = self.seat.take() else { return ControlFlow::Break(()) };
        self.attend(&mut seat, context);
        self.seat = Some(seat);
        if self.request.is_some() {
            self.record.iter_mut().for_each(|record| record.step(context, "end"));
            return ControlFlow::Break(());
        }
        let half_rows = context.machine.device_mut::<KeyboardWatch>().map_or(0, |watch| std::mem::take(&mut watch.0));
        self.fingers.tick(half_rows, context.statements, seconds(context.machine));
        if let Some(pen) = &mut context.machine.light_pen {
            pen.position = self.pen;
        }
        self.touch(context);
        ControlFlow::Continue(())
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        let stroke = self.fingers.next_stroke(seconds(context.machine));
        self.fingers.expect_typing(prompt == Prompt::Command, seconds(context.machine));
        self.touch(context);
        self.activity = match stroke {
            None => Activity::Idle(context.statements),
            Some(stroke) if stroke == Keystroke::Enter || prompt == Prompt::AnyKey => Activity::Running,
            Some(_) => Activity::Editing,
        };
        self.has_edited |= prompt == Prompt::Command && stroke.is_some();
        if let Some((record, stroke)) = self.record.as_mut().zip(stroke) {
            record.step(context, format_args!("stroke {stroke}"));
        }
        stroke.map_or(Reply::Later, Reply::Stroke)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        if device == Polled::Inkey {
            self.activity = Activity::Running;
            self.fingers.look(context.position, context.statements, seconds(context.machine));
            self.touch(context);
        }
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.activity = if endless { Activity::Idle(context.statements) } else { Activity::Running };
        self.fingers.pause(context.position, context.statements, endless, seconds(context.machine));
        self.touch(context);
        true
    }

    /// After an error the run returns, so that the report can be explained, and is then resumed.
    fn reported(&mut self, reported: &Reported) -> ControlFlow<()> {
        // That is how a ZX81's LIST ends when there is more than a screenful.
        let is_routine = reported.line == 0 && reported.report == Report::OutOfScreen;
        if reported.report.is_error() && !is_routine { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn take_screenshot(machine: &Machine) {
    match crate::write::beside(Path::new("."), "screenshot.png", &picture::screenshot(&machine.unblanked_frame())) {
        Ok(path) => output::note(format_args!("saved {}", path.display())),
        Err(error) => output::warning(format_args!("the screenshot was not saved: {error}")),
    }
}

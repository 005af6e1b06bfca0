//! From the user's keys and pointer to the machine's keyboard, joystick and light pen.
//!
//! A platform turns what its keyboard reports into [`Event`]s with [`HeldKeys`], or with [`AutoRepeat`] if it reports
//! no releases. `Controls` takes those events to the machine.

mod held;
mod queue;
mod repeat;

use sinclair_interpreter::{Context, Keystroke, Prompt};
use sinclair_machine::{Device, Family, Machine};

pub use self::held::HeldKeys;
use self::queue::{KeyQueue, Seconds};
pub use self::repeat::AutoRepeat;
use crate::platform::Event;

/// The user's hands on a machine. A host passes its calls on to the methods of the same names.
pub(crate) struct Controls {
    keys: KeyQueue,
    pen: Option<(u8, u8)>,
}

/// Notes which half-rows of the keyboard a program reads through the port.
#[derive(Clone, Default)]
struct PortWatch(u8);

impl Device for PortWatch {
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

fn seconds(machine: &Machine) -> Seconds {
    machine.clock.now() as f64 / machine.model().hz() as f64
}

impl Controls {
    /// Starts with no key down. Keys are kept for the editor until [`Self::start_program`].
    pub fn new(family: Family) -> Self {
        Self { keys: KeyQueue::new(family), pen: None }
    }

    /// A program has started, so keys are soon its own.
    pub fn start_program(&mut self, machine: &Machine) {
        self.keys.expect_typing(false, seconds(machine));
    }

    /// Forgets every key. No editor will ask for those to come, so they are all the program's.
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    /// Does the same, and lifts the machine's keys at once.
    pub fn release_all(&mut self, machine: &mut Machine) {
        self.clear();
        self.touch(machine);
    }

    /// Takes in a key or the pointer.
    pub fn take(&mut self, event: Event, machine: &Machine) {
        match event {
            Event::Press(stroke) => self.keys.press(stroke, seconds(machine)),
            Event::Repeat(stroke) => self.keys.repeat(stroke, seconds(machine)),
            Event::Release(stroke) => self.keys.release(stroke),
            Event::StandsFor { stroke, key } => self.keys.stand_for(stroke, key),
            Event::Shifts { caps, symbol } => self.keys.hold_shifts(caps, symbol),
            Event::Point(cell) => self.pen = cell,
            Event::Control(_) => {}
        }
    }

    /// Taps a key.
    pub fn tap(&mut self, stroke: Keystroke, machine: &Machine) {
        Event::tap(stroke).into_iter().for_each(|event| self.take(event, machine));
    }

    /// Says whether any key has yet to reach the machine.
    pub fn has_queued(&self) -> bool {
        self.keys.has_queued()
    }

    /// Says whether no key is down or on its way.
    pub fn is_idle(&self) -> bool {
        self.keys.is_idle()
    }

    /// Says whether the editor has asked for a key of late, and is likely to ask again.
    pub fn expects_typing(&self, machine: &Machine) -> bool {
        self.keys.expects_typing(seconds(machine))
    }

    /// A frame has passed.
    pub fn tick(&mut self, context: &mut Context) {
        let machine = &mut *context.machine;
        let half_rows = machine.device_mut::<PortWatch>().map(|watch| std::mem::take(&mut watch.0));
        if half_rows.is_none() {
            machine.attach(PortWatch::default());
        }
        self.keys.tick(half_rows.unwrap_or(0), context.statements, seconds(machine));
        if let Some(pen) = &mut machine.light_pen {
            pen.position = self.pen;
        }
        self.touch(machine);
    }

    /// The editor wants a key.
    pub fn read(&mut self, prompt: Prompt, context: &mut Context) -> Option<Keystroke> {
        let stroke = self.keys.next_stroke(seconds(context.machine));
        self.keys.expect_typing(prompt == Prompt::Command, seconds(context.machine));
        self.touch(context.machine);
        stroke
    }

    /// INKEY$ is about to look.
    pub fn poll(&mut self, context: &mut Context) {
        self.keys.look(context.position, context.statements, seconds(context.machine));
        self.touch(context.machine);
    }

    /// A PAUSE begins.
    pub fn pause(&mut self, endless: bool, context: &mut Context) {
        self.keys.pause(context.position, context.statements, endless, seconds(context.machine));
        self.touch(context.machine);
    }

    fn touch(&self, machine: &mut Machine) {
        machine.keyboard.hold(self.keys.keys(seconds(machine)));
        if machine.has_joystick() {
            machine.joysticks[0] = self.keys.joystick();
        }
    }
}

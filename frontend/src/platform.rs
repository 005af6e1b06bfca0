//! What a front end supplies: a clock, a screen, keys, and somewhere to put sound and messages.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use sinclair_interpreter::{Keystroke, Reported};
use sinclair_machine::Machine;

use crate::message::Message;
use crate::work::Unsaved;

/// The desktop plays and records this many samples of sound a second.
pub const SAMPLE_RATE: u32 = 44_100;

/// The desktop or the browser, as live play and the REPL see it. Four calls are enough to play.
#[allow(unused_variables)]
pub trait Platform: 'static {
    /// Reads a clock that never goes back. It may count from any moment.
    fn now(&self) -> Duration;

    /// Waits. It is called before each [`Self::exchange`], with no time at all when the machine is in a hurry.
    fn sleep(&mut self, time: Duration);

    /// Shows the machine's picture, and returns what the user has done since the last call.
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Vec<Event>;

    /// Shows a message.
    fn tell(&mut self, message: Message);

    /// One more frame of the machine's time has gone by, whether or not it will be shown. This is the place to switch
    /// the machine's sound on and take its samples, which are worth playing only if the machine `is_real_time`.
    fn frame(&mut self, machine: &mut Machine, is_real_time: bool) {}

    /// The machine has given a report.
    fn reported(&mut self, report: &Reported) {}

    /// Keeps typed lines safe. It is called whenever they change.
    fn keep(&mut self, unsaved: Unsaved) {}

    /// Says whether the list of keys covers the picture, in which case the machine waits while it is shown.
    fn help_hides_picture(&self) -> bool {
        false
    }
}

/// A platform, in a host that has it only from just after its machine is switched on until the next one is.
pub(crate) struct Lent<P>(Option<P>);

impl<P> Lent<P> {
    pub fn new(platform: P) -> Self {
        Self(Some(platform))
    }
}

impl<P> Default for Lent<P> {
    fn default() -> Self {
        Self(None)
    }
}

impl<P> Deref for Lent<P> {
    type Target = P;

    fn deref(&self) -> &P {
        self.0.as_ref().expect("a host has its platform before it runs")
    }
}

impl<P> DerefMut for Lent<P> {
    fn deref_mut(&mut self) -> &mut P {
        self.0.as_mut().expect("a host has its platform before it runs")
    }
}

/// What is shown beside the picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// This is the program's name and the machine's.
    pub title: String,
    /// The machine stands still.
    pub paused: bool,
    /// The machine runs as fast as it can.
    pub turbo: bool,
    /// The user has asked for the list of keys.
    pub help: bool,
    /// A ZX81 has made no picture for a while, because it computes in FAST mode.
    pub computing: bool,
    /// These words are shown over the bottom of the picture. They may come from a file.
    pub notice: Option<String>,
}

impl Status {
    /// Gives the words to show over the bottom of the picture, if there are any.
    pub fn banner(&self) -> Option<&str> {
        let is_waiting = self.computing && !self.turbo && !self.paused;
        self.notice.as_deref().or(is_waiting.then_some("Computing in FAST mode, which has no picture. F7 is turbo."))
    }

    /// Says in a few words what is unusual, if anything is.
    pub fn mode(&self) -> Option<&'static str> {
        let modes = [(self.paused, "paused"), (self.turbo, "turbo"), (self.computing, "computing")];
        modes.into_iter().find_map(|(applies, mode)| applies.then_some(mode))
    }
}

/// Something that the user has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A key goes down, and stays so until its `Release`.
    Press(Keystroke),
    /// The platform's auto-repeat strikes a key that is down.
    Repeat(Keystroke),
    /// A key comes up.
    Release(Keystroke),
    /// The key that has just gone down has two meanings.
    StandsFor {
        /// It types this, in the editor.
        stroke: Keystroke,
        /// A program that reads the keyboard finds this down.
        key: Keystroke,
    },
    /// The two shift keys are now like this.
    Shifts {
        /// SHIFT, or CAPS SHIFT, is down.
        caps: bool,
        /// SYMBOL SHIFT is down.
        symbol: bool,
    },
    /// The pointer is over the cell in this row and column, or off the picture.
    Point(Option<(u8, u8)>),
    /// A key has been struck that is for the emulator and not the machine.
    Control(Control),
}

/// A request to the emulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// This shows or hides the list of keys.
    Help,
    /// This pauses, or goes on.
    Pause,
    /// This switches turbo on or off.
    Turbo,
    /// This saves the picture. That is up to the platform, and the machine ignores it.
    Screenshot,
    /// This starts again.
    Reset,
    /// This is a terminal's Ctrl-C, which is BREAK unless the machine waits for a command. Then it quits.
    Interrupt,
    /// This leaves.
    Quit,
}

impl Event {
    /// Gives the events of a key that is down for no time at all.
    pub fn tap(stroke: Keystroke) -> Vec<Self> {
        vec![Self::Press(stroke), Self::Release(stroke)]
    }

    /// Gives the events of a tap on a function key.
    pub fn function_key(number: u8) -> Vec<Self> {
        let control = match number {
            1 => Control::Help,
            2 => return Self::tap(Keystroke::Graphics),
            5 => Control::Reset,
            6 => Control::Pause,
            7 => Control::Turbo,
            8 => Control::Screenshot,
            10 => Control::Quit,
            _ => return Vec::new(),
        };
        vec![Self::Control(control)]
    }
}

/// These are the keys and their effects, as the front ends list them.
pub const KEYS: [(&str, &str); 13] = [
    ("Esc", "BREAK"),
    ("Ctrl-C", "BREAK"),
    ("Arrows", "5 6 7 8, or cursor"),
    ("Bksp", "DELETE"),
    ("Tab", "EDIT"),
    ("", ""),
    ("F1", "show these keys"),
    ("F2", "graphics mode"),
    ("F5", "reset, run again"),
    ("F6", "pause"),
    ("F7", "turbo"),
    ("F8", "screenshot"),
    ("F10", "quit"),
];

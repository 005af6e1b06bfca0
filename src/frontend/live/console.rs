//! What a window and a terminal have in common.

use anyhow::Result;
use sinclair_interpreter::Keystroke;
use sinclair_machine::Machine;

/// The keys, as both of them list them.
pub const HELP: [(&str, &str); 12] = [
    ("Esc", "BREAK"),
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

/// Something with a screen and a keyboard.
pub trait Console {
    /// Shows the machine's picture, and returns what the user has done since the last call.
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Result<Vec<Event>>;

    /// If so, the machine waits while the keys are listed.
    fn help_hides_picture(&self) -> bool {
        false
    }
}

/// What is shown beside the picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub title: String,
    pub paused: bool,
    pub turbo: bool,
    pub help: bool,
}

impl Status {
    pub fn mode(&self) -> Option<&'static str> {
        self.paused.then_some("paused").or(self.turbo.then_some("turbo"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A key goes down and stays so until its `Release`.
    Press(Keystroke),
    /// The host's auto-repeat.
    Repeat(Keystroke),
    Release(Keystroke),
    /// Which of the two shift keys are now down.
    Shifts {
        caps: bool,
        symbol: bool,
    },
    /// The row and column of the cell that the mouse is over.
    Point(Option<(u8, u8)>),
    Control(Control),
}

/// A key that is for the emulator and not the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Help,
    Reset,
    Pause,
    Turbo,
    Screenshot,
    Quit,
}

impl Event {
    /// The tap of a function key.
    pub fn of_function_key(number: u8) -> Vec<Self> {
        let control = match number {
            1 => Control::Help,
            2 => return vec![Self::Press(Keystroke::Graphics), Self::Release(Keystroke::Graphics)],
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

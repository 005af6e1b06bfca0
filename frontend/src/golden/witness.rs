//! The host of a test. It plays the script, and writes down what a watcher would see go by.

use std::ops::ControlFlow;

use sha1_smol::Sha1;
use sinclair_interpreter::{Context, Deadline, Event, Host, Polled, Prompt, Reply, Script, Warning};
use sinclair_machine::{Machine, Model};

use super::format::Format;
use super::log::{Log, digest};
use super::saves;
use super::screen::{self, Screen};
use crate::host::User;

const MOST_PRINTED: usize = 1000;
const MOST_LISTED: usize = 200;
/// Printing that never ends its row is cut into lines of this many bytes.
const LONGEST_LINE: usize = 1000;
/// Only this many bytes are held back to see whether they repeat the last lap of a loop.
const LONGEST_LAP: usize = 1 << 14;
/// A loop that waits may pause for up to this many frames on each lap, and its laps are not counted.
const SHORT_PAUSE: u64 = 10;

pub struct Witness {
    pub script: Script,
    pub printed: Log,
    /// This has the digest of each screen that went by, and what the program did with it.
    pub views: Log,
    /// These are the first of those, each with its rows.
    pub first_views: Vec<(String, Vec<String>)>,
    pub saved: Log,
    pub warnings: Log,
    /// An answer that could not be typed ends the run, since the next would go to the wrong question.
    pub untypeable: Option<Warning>,
    model: Model,
    /// This is the row that is being printed.
    row: String,
    /// This is what has been printed since the keyboard or the pen was last read, and what was printed in the lap
    /// before.
    lap: String,
    last_lap: String,
    last_view: String,
    /// This is the memory that the last view was read from, which is far quicker to compare.
    last_display: Vec<u8>,
    /// These are the screens that have scrolled since the last view.
    scrolled: Option<Sha1>,
    /// This is the count of statements when the machine last asked for typing.
    asked_at: Option<u64>,
    last_pause: Option<Option<u64>>,
}

impl Witness {
    pub fn new(script: Script, model: Model) -> Self {
        Self {
            script,
            printed: Log::new(MOST_PRINTED),
            views: Log::new(MOST_LISTED),
            first_views: Vec::new(),
            saved: Log::new(MOST_LISTED),
            warnings: Log::new(MOST_LISTED),
            untypeable: None,
            model,
            row: String::new(),
            lap: String::new(),
            last_lap: String::new(),
            last_view: String::new(),
            last_display: Vec::new(),
            scrolled: None,
            asked_at: None,
            last_pause: None,
        }
    }

    /// Writes down what is still held back.
    pub fn finish(&mut self) {
        self.end_lap();
        if !self.row.trim().is_empty() {
            self.end_row();
        }
        if let Some(scrolled) = self.scrolled.take() {
            self.views.push(format!("{} scrolled", digest(&scrolled)));
        }
    }

    fn end_row(&mut self) {
        self.printed.push(format!("  |{}", self.row));
        self.row.clear();
    }

    fn end_lap(&mut self) {
        let lap = std::mem::take(&mut self.lap);
        for character in lap.chars() {
            if character == '\n' || self.row.len() >= LONGEST_LINE {
                self.end_row();
            }
            self.row.extend((character != '\n').then_some(character));
        }
        self.last_lap = lap;
    }

    /// Notes the screen if it has changed, or if `always`. Says whether it had.
    fn view(&mut self, machine: &Machine, occasion: &str, always: bool) -> bool {
        let display = screen::display_bytes(machine).unwrap_or_default();
        if !always && self.scrolled.is_none() && !display.is_empty() && display == self.last_display {
            return false;
        }
        self.last_display = display;
        let screen = Screen::of(machine, Format::LATEST);
        let mut hash = screen.hash();
        let has_changed =
            std::mem::replace(&mut self.last_view, digest(&hash)) != self.last_view || self.scrolled.is_some();
        self.scrolled.take().iter().for_each(|scrolled| hash.update(&scrolled.digest().bytes()));
        if has_changed || always {
            let view = format!("{} {occasion}", digest(&hash));
            if !self.views.is_full() {
                self.first_views.push((view.clone(), screen.text.rows));
            }
            self.views.push(view);
        }
        has_changed
    }
}

impl User for Witness {}

impl Host for Witness {
    fn deadline(&self, context: &Context) -> Deadline {
        self.script.deadline(context)
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.script.tick(context)
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        let reply = if self.untypeable.is_some() { Reply::Never } else { self.script.read(prompt, context) };
        let is_answered = matches!(reply, Reply::Line(_) | Reply::Stroke(_));
        if is_answered && self.asked_at.replace(context.statements) != Some(context.statements) {
            self.view(context.machine, if prompt == Prompt::Command { "report" } else { "input" }, false);
        }
        reply
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        let has_changed = self.view(context.machine, if device == Polled::Pen { "pen" } else { "keys" }, false);
        // A loop that waits may print the same thing for any number of laps, and nobody sees it.
        if !has_changed && (self.lap == self.last_lap || self.lap.is_empty()) {
            self.lap.clear();
        } else {
            self.end_lap();
        }
        self.script.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.script.pause(endless, context)
    }

    fn print(&mut self, text: &str) {
        self.lap += text;
        if self.lap.len() > LONGEST_LAP {
            self.end_lap();
        }
    }

    fn keeps_transcript(&self) -> bool {
        true
    }

    fn notice(&mut self, event: Event, machine: &Machine) {
        match event {
            Event::Clear => drop(self.view(machine, "cleared", false)),
            Event::Beep => drop(self.view(machine, "beep", false)),
            Event::Pause(frames) => {
                let is_repeated = self.last_pause.replace(frames) == Some(frames);
                let occasion = frames.map_or("pause for a key".to_owned(), |frames| format!("pause {frames}"));
                self.view(machine, &occasion, !is_repeated || frames.is_none_or(|frames| frames > SHORT_PAUSE));
            }
            Event::Scroll => {
                let screen = Screen::of(machine, Format::LATEST).hash().digest().bytes();
                self.scrolled.get_or_insert_default().update(&screen);
            }
            Event::Randomize(_) => {}
        }
    }

    fn seed(&mut self) -> Option<u16> {
        self.script.seed()
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        self.saved.push(saves::describe(self.model, name, bytes));
    }

    fn warn(&mut self, warning: Warning) {
        match warning {
            Warning::Untypeable(..) => self.untypeable = Some(warning),
            _ => self.warnings.push(warning.to_string()),
        }
    }
}

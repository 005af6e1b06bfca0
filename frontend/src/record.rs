//! Records what the user does to the machine, as a script.
//!
//! Two scripts are made together. One has `at` steps, which are exact to the T-state, so it always replays but breaks
//! when the program is edited. The other counts the program's reads of the keyboard, and is used if it replays too.

use std::fmt::{Display, Write};

use sinclair_interpreter::{Context, Event, Keystroke, Prompt};
use sinclair_language::layout::spectrum::NEW_KEY;
use sinclair_machine::{Family, Joystick, Keys, Machine};

/// A program that has read the keyboard within this many seconds is expected to read it again within as many.
const PATIENCE: u64 = 3;

/// A script that is being recorded.
#[derive(Default)]
pub struct Record {
    timed: String,
    steps: Vec<Step>,
    seeds: Vec<u16>,
    keys: Keys,
    /// These are the keys that went down last, and how often any have.
    pressed: (Keys, u64),
    joystick: Joystick,
    pen: Option<(u8, u8)>,
    /// This is the clock at the last INKEY$, unless the machine has waited for something else since.
    last_read: Option<u64>,
    /// This is the count of statements during a PAUSE that no key has ended.
    pausing: Option<u64>,
    /// This says whether the PAUSE that is about to start is ended by a key from some time before.
    has_old_key: bool,
    /// This says whether the script's last step has been pinned to a read.
    pub is_ending: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Read(Keys, u64),
    Stroke(Prompt, Keystroke),
    Quit,
}

impl Record {
    fn at(&mut self, context: &Context, step: impl Display) {
        let time = context.machine.clock.now() - context.started.unwrap_or(0);
        let _ = writeln!(self.timed, "at {:.7} {step}", time as f64 / context.machine.model().hz() as f64);
    }

    /// Notes how the keys, the joystick and the pen have changed.
    pub fn changes(&mut self, context: &Context) {
        let machine = &*context.machine;
        let (now, before) = (machine.keyboard.down(), std::mem::replace(&mut self.keys, machine.keyboard.down()));
        for (verb, keys) in [("up", before.without(now)), ("down", now.without(before))] {
            for name in names(machine.model().family(), keys) {
                self.at(context, format_args!("{verb} {name}"));
            }
        }
        if machine.keyboard.presses() != self.pressed.1 && now != Keys::NONE {
            self.pressed = (now, machine.keyboard.presses());
            if self.pausing.take() == Some(context.statements) {
                self.steps.pop();
                self.steps.push(Step::Read(now, 1));
            }
        }
        let joystick @ Joystick { up, down, left, right, fire } = machine.joysticks[0];
        if std::mem::replace(&mut self.joystick, joystick) != joystick {
            let switches = [(up, " up"), (down, " down"), (left, " left"), (right, " right"), (fire, " fire")];
            let closed: String = switches.into_iter().filter_map(|(closed, name)| closed.then_some(name)).collect();
            self.at(context, format_args!("stick 1{closed}"));
        }
        let pen = machine.light_pen.as_ref().and_then(|pen| pen.position);
        if std::mem::replace(&mut self.pen, pen) != pen {
            self.at(context, pen.map_or("pen off".into(), |(row, column)| format!("pen {row} {column}")));
        }
    }

    /// INKEY$ finds the keys that are down.
    pub fn read(&mut self, machine: &Machine) {
        (self.last_read, self.pausing) = (Some(machine.clock.now()), None);
        match self.steps.last_mut() {
            Some(Step::Read(keys, count)) if *keys == machine.keyboard.down() => *count += 1,
            _ => self.steps.push(Step::Read(machine.keyboard.down(), 1)),
        }
    }

    /// A PAUSE starts. It counts as one read, which finds the key that ends it.
    pub fn pause(&mut self, context: &Context) {
        let has_old_key = std::mem::take(&mut self.has_old_key);
        self.steps.push(Step::Read(if has_old_key { self.pressed.0 } else { Keys::NONE }, 1));
        (self.last_read, self.pausing) = (None, (!has_old_key).then_some(context.statements));
    }

    /// The editor has asked for a key, and may have got one.
    pub fn stroke(&mut self, context: &Context, prompt: Prompt, stroke: Option<Keystroke>) {
        (self.last_read, self.pausing) = (None, None);
        if let Some(stroke) = stroke {
            self.at(context, format_args!("stroke {stroke}"));
            self.steps.push(Step::Stroke(prompt, stroke));
        }
    }

    pub fn notice(&mut self, event: Event, machine: &Machine) {
        match event {
            Event::Randomize(seed) => self.seeds.push(seed),
            Event::Pause(frames) => {
                let is_spectrum = machine.model().family() == Family::Spectrum;
                self.has_old_key = is_spectrum && frames == Some(1) && NEW_KEY.get(&machine.memory);
            }
            _ => {}
        }
    }

    /// Says whether a BREAK or the end should wait for the next INKEY$, where a replay can find its place by counting.
    pub fn expects_read(&self, machine: &Machine) -> bool {
        !self.is_ending
            && self.last_read.is_some_and(|time| machine.clock.now() < time + PATIENCE * machine.model().hz())
    }

    /// The run is to end at this INKEY$. As in a replay, it finds what the last one did.
    pub fn end_at_read(&mut self, context: &mut Context) {
        if let Some(&Step::Read(keys, _)) = self.steps.last() {
            context.machine.keyboard.hold(keys);
        }
        self.changes(context);
        self.is_ending = true;
    }

    /// The user has quit.
    pub fn end(&mut self, context: &Context) {
        self.at(context, "end");
        if self.pausing.take() == Some(context.statements) {
            self.steps.pop();
        }
        self.steps.push(Step::Quit);
    }

    /// Gives the steps with their times.
    pub fn timed(&self) -> &str {
        &self.timed
    }

    /// Gives the steps that don't depend on timing.
    pub fn counted(&self, family: Family) -> String {
        let mut script: String = self.seeds.iter().map(|seed| format!("seed {seed}\n")).collect();
        let belong_together = |one: &Step, next: &Step| match (one, next) {
            (Step::Read(one, _), Step::Read(next, _)) => one == next,
            (&Step::Stroke(prompt, stroke), &Step::Stroke(next, _)) => {
                prompt == next && prompt != Prompt::AnyKey && stroke != Keystroke::Enter
            }
            _ => false,
        };
        for steps in self.steps.chunk_by(belong_together) {
            let count = |step: &Step| if let Step::Read(_, count) = step { *count } else { 0 };
            let stroke = |step: &Step| if let Step::Stroke(_, stroke) = step { Some(*stroke) } else { None };
            script += &match steps[0] {
                Step::Read(keys, _) => {
                    let names: String = names(family, keys).iter().flat_map(|name| [" ", name]).collect();
                    format!("read {}{names}\n", steps.iter().map(count).sum::<u64>())
                }
                Step::Stroke(prompt, _) => typing(prompt, &steps.iter().filter_map(stroke).collect::<Vec<_>>()),
                Step::Quit => "quit\n".to_owned(),
            };
        }
        script
    }
}

/// A line of plain characters is one step. Anything else, such as graphics or a move of the cursor, is a step a key.
fn typing(prompt: Prompt, strokes: &[Keystroke]) -> String {
    let line = || {
        let mut text = String::new();
        for stroke in strokes.strip_suffix(&[Keystroke::Enter]).filter(|_| prompt != Prompt::AnyKey)? {
            match *stroke {
                Keystroke::Character(character) if character != '\\' && !character.is_control() => text.push(character),
                Keystroke::Delete => drop(text.pop()?),
                _ => return None,
            }
        }
        let verb = if prompt == Prompt::Command { "command" } else { "type" };
        (!text.ends_with(' ')).then(|| format!("{verb} {text}").trim_end().to_owned() + "\n")
    };
    line().unwrap_or_else(|| strokes.iter().map(|stroke| format!("stroke {stroke}\n")).collect())
}

fn names(family: Family, keys: Keys) -> Vec<String> {
    if keys == Keys::NONE {
        return Vec::new();
    }
    let symbol = if family == Family::Zx81 { "." } else { "SYMBOL" };
    let named = [(Keys::SHIFT, "SHIFT"), (Keys::SYMBOL_SHIFT, symbol), (Keys::ENTER, "ENTER"), (Keys::SPACE, "SPACE")];
    let marked = ('a'..='z').chain('0'..='9').filter_map(|mark| Some((Keys::typing(family, mark)?, mark.to_string())));
    let all = named.into_iter().map(|(key, name)| (key, name.to_owned())).chain(marked);
    all.filter(|&(key, _)| keys.contains(key)).map(|(_, name)| name).collect()
}

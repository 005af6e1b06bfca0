//! Records what the user does to the machine, as a script of `at` steps. Times are exact to the T-state.

use std::fmt::{Display, Write};

use sinclair_interpreter::Context;
use sinclair_machine::{Family, Joystick, Keys};

/// A script that is being recorded.
#[derive(Default)]
pub struct Record {
    /// The steps so far, one a line.
    pub steps: String,
    keys: Keys,
    joystick: Joystick,
    pen: Option<(u8, u8)>,
}

impl Record {
    /// Adds a step at the present time.
    pub fn step(&mut self, context: &Context, step: impl Display) {
        let time = context.machine.clock.now() - context.started.unwrap_or(0);
        let _ = writeln!(self.steps, "at {:.7} {step}", time as f64 / context.machine.model().hz() as f64);
    }

    /// Notes how the keys, the joystick and the pen have changed.
    pub fn changes(&mut self, context: &Context) {
        let machine = &*context.machine;
        let (now, before) = (machine.keyboard.down(), std::mem::replace(&mut self.keys, machine.keyboard.down()));
        for (verb, keys) in [("up", before.without(now)), ("down", now.without(before))] {
            for name in names(machine.model().family(), keys) {
                self.step(context, format_args!("{verb} {name}"));
            }
        }
        let joystick @ Joystick { up, down, left, right, fire } = machine.joysticks[0];
        if std::mem::replace(&mut self.joystick, joystick) != joystick {
            let switches = [(up, " up"), (down, " down"), (left, " left"), (right, " right"), (fire, " fire")];
            let closed: String = switches.into_iter().filter_map(|(closed, name)| closed.then_some(name)).collect();
            self.step(context, format_args!("stick 1{closed}"));
        }
        let pen = machine.light_pen.as_ref().and_then(|pen| pen.position);
        if std::mem::replace(&mut self.pen, pen) != pen {
            self.step(context, pen.map_or("pen off".into(), |(row, column)| format!("pen {row} {column}")));
        }
    }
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

//! Made-up input. Keys go down and up by the clock, so they reach INKEY$, IN, LAST_K and machine code alike.

use std::ops::ControlFlow;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use sinclair_frontend::host::User;
use sinclair_interpreter::{Context, Deadline, Host, Keystroke, Program, Prompt, Reply};
use sinclair_machine::{Joystick, Keys, Machine};

/// Menus, cursor keys, the usual game keys, yes and ENTER.
const KEYS: &str = "11234556677880qaopzmsyy\n\n";
const NUMBERS: [&str; 8] = ["1", "1", "2", "2", "3", "4", "5", "10"];
const TEXTS: [&str; 8] = ["Y", "y", "N", "1", "2", "A", "B2", "HELLO"];
/// A program that asks for ever would otherwise use up no time to speak of.
const MOST_ANSWERS: u32 = 200;
const CHANGES_A_SECOND: u64 = 5;

pub struct Monkey {
    random: StdRng,
    keys: Vec<Keys>,
    next_change: u64,
    answers: u32,
    /// This is what an INPUT was last given, which may be why the program then failed.
    pub last_answer: Option<&'static str>,
}

impl Monkey {
    /// It also presses the keys that the program names, as in `INKEY$="k"`, but never BREAK.
    pub fn new(seed: u16, program: &Program) -> Self {
        let family = program.model().family();
        let mut characters: Vec<char> = Vec::new();
        for line in program.lines() {
            characters.extend(
                line.text().split("=\"").skip(1).filter_map(|rest| rest.split('"').next()?.parse::<char>().ok()),
            );
        }
        characters.sort_unstable();
        characters.dedup();
        let keys = KEYS.chars().chain([' ']).chain(characters).filter_map(|character| Keys::typing(family, character));
        let keys = keys.filter(|keys| !keys.contains(Keys::breaking(family))).collect();
        Self { random: StdRng::seed_from_u64(seed.into()), keys, next_change: 0, answers: 0, last_answer: None }
    }

    fn change(&mut self, machine: &mut Machine) {
        let key = self.keys.choose(&mut self.random).filter(|_| machine.keyboard.down() == Keys::NONE);
        machine.keyboard.hold(key.copied().unwrap_or_default());
        let mut joystick = Joystick::default();
        let switches =
            [&mut joystick.up, &mut joystick.down, &mut joystick.left, &mut joystick.right, &mut joystick.fire];
        *switches[self.random.random_range(0..switches.len())] = key.is_some();
        machine.joysticks = [joystick; 2];
        if let Some(pen) = machine.light_pen.as_mut().filter(|_| self.random.random_ratio(1, 10)) {
            pen.position = Some((self.random.random_range(0..22), self.random.random_range(0..32)));
        }
    }
}

impl User for Monkey {}

impl Host for Monkey {
    fn deadline(&self, _: &Context) -> Deadline {
        Deadline::at(self.next_change)
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        let now = context.machine.clock.now();
        if now >= self.next_change {
            // The first change only starts the rhythm, so no key is down as the program loads.
            if self.next_change > 0 {
                self.change(context.machine);
            }
            self.next_change = now + context.machine.model().hz() / CHANGES_A_SECOND;
        }
        ControlFlow::Continue(())
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        context.machine.keyboard.hold(Keys::NONE);
        let answers = match prompt {
            Prompt::AnyKey => return Reply::Stroke(Keystroke::Enter),
            Prompt::Number if self.answers < MOST_ANSWERS => &NUMBERS,
            Prompt::Text if self.answers < MOST_ANSWERS => &TEXTS,
            _ => return Reply::Never,
        };
        self.answers += 1;
        self.last_answer = answers.choose(&mut self.random).copied();
        Reply::Line(self.last_answer.unwrap_or_default().to_owned())
    }

    fn pause(&mut self, _: bool, context: &mut Context) -> bool {
        context.machine.keyboard.hold(Keys::NONE);
        true
    }
}

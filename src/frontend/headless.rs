//! The operator with no screen: a script, or lines of standard input that answer INPUT.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use sinclair_interpreter::{Context, Deadline, Host, Polled, Prompt, Reply, Script, screen_rows};
use sinclair_machine::{Keys, Machine};

use super::capture::Capture;
use super::signals;
use crate::output;

/// Emulated seconds, of which even machine code gets through more than a hundred in a real one.
const SECONDS_BETWEEN_LOOKS: u64 = 20;

pub struct Headless {
    pub script: Script,
    pub capture: Capture,
    reads_stdin: bool,
    /// The count of statements when an endless PAUSE last began.
    endless_pause: Option<u64>,
    /// When to look next for a signal.
    next_look: u64,
}

impl Headless {
    pub fn new(script: Option<Script>) -> Self {
        let (reads_stdin, capture) = (script.is_none(), Capture::default());
        Self { script: script.unwrap_or_default(), capture, reads_stdin, endless_pause: None, next_look: 0 }
    }
}

impl Host for Headless {
    fn deadline(&self, context: &Context) -> Deadline {
        let script = self.script.deadline(context);
        // Any deadline would keep an endless PAUSE going, and one while a key is down would make it repeat.
        if self.endless_pause == Some(context.statements) && script.time == u64::MAX {
            script
        } else if context.machine.keyboard.down() != Keys::NONE {
            script.or(self.capture.deadline())
        } else {
            script.or(self.capture.deadline()).or(Deadline::at(self.next_look))
        }
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        if context.started.is_some() {
            self.capture.begin(context.machine);
        }
        self.capture.tick(context.machine);
        self.next_look = context.machine.clock.now() + SECONDS_BETWEEN_LOOKS * context.machine.model().hz();
        if signals::is_raised() { ControlFlow::Break(()) } else { self.script.tick(context) }
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        self.endless_pause = None;
        self.capture.begin(context.machine);
        if self.reads_stdin && matches!(prompt, Prompt::Number | Prompt::Text) {
            return answer(context.machine).map_or(Reply::Never, Reply::Line);
        }
        self.script.read(prompt, context)
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        self.script.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.endless_pause = endless.then_some(context.statements);
        self.script.pause(endless, context)
    }
}

/// The next line of standard input. Someone who is typing it is first shown the question.
fn answer(machine: &Machine) -> Option<String> {
    if io::stdin().is_terminal() {
        let rows: Vec<_> = screen_rows(machine).into_iter().filter(|row| !row.is_empty()).collect();
        let _ = write!(io::stderr(), "{}\n? ", rows.join("\n"));
    }
    let line = signals::uncaught(|| io::stdin().lines().next())?;
    let line = line.inspect_err(|error| output::warning(format_args!("cannot read standard input: {error}"))).ok()?;
    Some(line.trim_start_matches('\u{feff}').to_owned())
}

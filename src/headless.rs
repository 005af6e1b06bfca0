//! The user with no screen: a script, or lines of standard input that answer INPUT.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use sinclair_frontend::host::User;
use sinclair_frontend::message::Message;
use sinclair_interpreter::{
    Context, Deadline, Event, Host, Keystroke, Polled, Prompt, Reply, Script, Warning, screen_rows,
};
use sinclair_machine::{Family, Keys, Machine};

use crate::results::capture::Capture;
use crate::{output, signals};

/// Even machine code gets through more than a hundred of these emulated seconds in a real one.
const SECONDS_BETWEEN_LOOKS: u64 = 20;

/// No machine has room for a longer line.
const LONGEST_ANSWER: u64 = 1 << 18;
const LONGEST_HELD: usize = 1 << 10;
const SIGNAL_LATENCY: Duration = Duration::from_millis(50);

pub struct Headless {
    pub script: Script,
    pub capture: Capture,
    /// This says whether the run was stopped because something could not be typed, or was refused.
    pub is_stuck: bool,
    pub transcript: Option<Transcript>,
    /// This says whether any text has gone off the top of the screen.
    pub has_scrolled: bool,
    reads_stdin: bool,
    /// This says whether a refused answer is still in the edit line.
    is_refused: bool,
    /// This is the count of statements when an endless PAUSE last began.
    endless_pause: Option<u64>,
    /// This is when to look next for a signal.
    next_look: u64,
}

impl Headless {
    pub fn new(script: Option<Script>, keeps_transcript: bool) -> Self {
        Self {
            reads_stdin: script.is_none(),
            script: script.unwrap_or_default().without_snapshots(),
            capture: Capture::default(),
            is_stuck: false,
            transcript: keeps_transcript.then(Transcript::default),
            has_scrolled: false,
            is_refused: false,
            endless_pause: None,
            next_look: 0,
        }
    }
}

/// The program's output, on its way to standard output a row at a time.
#[derive(Default)]
pub struct Transcript {
    row: String,
    /// This says whether some of the row has been written already.
    is_open: bool,
    failure: Option<io::Error>,
}

impl Transcript {
    fn flush(&mut self) {
        if !self.row.is_empty() && self.failure.is_none() {
            self.is_open = !self.row.ends_with('\n');
            self.failure = output::write(&self.row).err();
        }
        self.row.clear();
    }

    /// Ends the last row. A reader that has gone away is no error.
    pub fn finish(mut self) -> io::Result<()> {
        let end = if self.is_open || !self.row.is_empty() { "\n" } else { "" };
        let failure = self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or_else(|| output::print(self.row + end), Err)
    }
}

impl User for Headless {
    fn tell(&mut self, message: Message) {
        output::tell(message);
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
        let is_unread = self.transcript.as_ref().is_some_and(|transcript| transcript.failure.is_some());
        if signals::is_raised() || is_unread { ControlFlow::Break(()) } else { self.script.tick(context) }
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        self.endless_pause = None;
        self.capture.begin(context.machine);
        if self.is_stuck {
            return Reply::Never;
        }
        if !self.reads_stdin || !matches!(prompt, Prompt::Number | Prompt::Text) {
            return self.script.read(prompt, context);
        }
        if std::mem::take(&mut self.is_refused) {
            return Reply::Stroke(Keystroke::Edit);
        }
        self.transcript.iter_mut().for_each(Transcript::flush);
        match answer(context.machine, self.transcript.is_none()) {
            // The Spectrum has a backslash of its own, so there it starts no escape.
            Some(line) if context.machine.model().family() == Family::Spectrum => {
                Reply::Line(line.replace('\\', r"\{92}"))
            }
            Some(line) => Reply::Line(line),
            None if signals::is_raised() => {
                self.next_look = 0;
                Reply::Later
            }
            None => Reply::Never,
        }
    }

    fn print(&mut self, text: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.row += text;
            if text.contains('\n') || transcript.row.len() > LONGEST_HELD {
                transcript.flush();
            }
        }
    }

    fn keeps_transcript(&self) -> bool {
        self.transcript.is_some()
    }

    fn notice(&mut self, event: Event, machine: &Machine) {
        if event == Event::Scroll && !self.has_scrolled {
            self.has_scrolled = screen_rows(machine).first().is_some_and(|row| !row.is_empty());
        }
    }

    fn seed(&mut self) -> Option<u16> {
        self.script.seed()
    }

    fn warn(&mut self, warning: Warning) {
        let is_refused = matches!(warning, Warning::Refused(_));
        if self.reads_stdin && io::stdin().is_terminal() {
            self.is_refused |= is_refused;
        } else {
            // A script may mean to mend a refused answer with its next step.
            self.is_stuck |= matches!(warning, Warning::Untypeable(..)) || is_refused && self.reads_stdin;
        }
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        self.script.poll(device, context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.endless_pause = endless.then_some(context.statements);
        self.script.pause(endless, context)
    }
}

/// Gives the next line of standard input. Someone who is typing it may first be shown the screen.
fn answer(machine: &Machine, shows_screen: bool) -> Option<String> {
    if shows_screen && io::stdin().is_terminal() {
        let rows: Vec<_> = screen_rows(machine).into_iter().filter(|row| !row.is_empty()).collect();
        let _ = write!(io::stderr(), "{}\n? ", rows.join("\n"));
    }
    thread_local! {
        static LINES: Receiver<io::Result<String>> = read_ahead();
    }
    while !signals::is_raised() {
        match LINES.with(|lines| lines.recv_timeout(SIGNAL_LATENCY)) {
            Ok(Ok(line)) => return Some(line),
            Ok(Err(error)) => output::warning(format_args!("cannot read standard input: {error}")),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    None
}

/// Gives the lines of standard input, from a thread of their own, so that a signal can end the wait for one.
fn read_ahead() -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        loop {
            let mut line = String::new();
            let read = io::stdin().lock().take(LONGEST_ANSWER).read_line(&mut line);
            let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned();
            let is_last = read.is_err();
            if matches!(read, Ok(0)) || sender.send(read.map(|_| line)).is_err() || is_last {
                return;
            }
        }
    });
    lines
}

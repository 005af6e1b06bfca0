//! The console of the line REPL and the debugger: standard input and output, and perhaps a window beside them.
//!
//! A terminal's keys are left unread until the program asks for one or has run for a while, so that lines typed ahead
//! of a short command reach the next prompt. Until then Ctrl-C arrives as a signal, and afterwards as a key.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::{event, terminal};
use sinclair_frontend::keys::AutoRepeat;
use sinclair_frontend::message::Message;
use sinclair_frontend::platform::{Control, Event, Platform, Status};
use sinclair_frontend::repl::{Console, Entry, Request, Words};
use sinclair_frontend::setup::Setup;
use sinclair_frontend::work::Unsaved;
use sinclair_machine::Machine;

use super::line_editor::LineEditor;
use super::recovery::Recovery;
use super::speaker::Speaker;
use super::window::Window;
use super::{LiveOptions, Screen, USUAL_SCALE, live, now, terminal_keys};
use crate::{output, signals, source, write};

const TYPE_AHEAD: Duration = Duration::from_millis(500);
/// While a line is awaited, the window, the signals and the recovery file are seen to this often.
const IDLE_FRAME: Duration = Duration::from_millis(30);
/// crossterm looks for no key if it is given no time at all.
const GLANCE: Duration = Duration::from_micros(200);

pub struct Prompt {
    editor: LineEditor,
    /// The rest of a paste, or a line of the pipe that has been looked at.
    waiting: VecDeque<String>,
    is_terminal: bool,
    /// Whether the terminal's keys are going to the program.
    is_raw: bool,
    /// When the last line was read.
    last_line: Duration,
    repeat: AutoRepeat,
    unwritten: String,
    failure: Option<io::Error>,
    window: Option<Window>,
    speaker: Speaker,
    is_sounding: bool,
    /// A pipe's lines are safe where they came from, so it has none.
    recovery: Option<Recovery>,
}

impl Prompt {
    pub fn open(setup: &Setup, options: &LiveOptions, has_window: bool) -> Result<Self> {
        let is_terminal = io::stdin().is_terminal();
        // The editor takes Ctrl-C's signal over when it is opened, so that comes first.
        let editor = LineEditor::open()?;
        if is_terminal {
            signals::catch_all_but_break()?;
        }
        let open_window = || Window::open(options.scale.unwrap_or(USUAL_SCALE)).context("cannot open a window");
        Ok(Self {
            editor,
            waiting: VecDeque::new(),
            is_terminal,
            is_raw: false,
            last_line: now(),
            repeat: AutoRepeat::default(),
            unwritten: String::new(),
            failure: None,
            window: has_window.then(open_window).transpose()?,
            speaker: Speaker::new(options.mute || !is_terminal && !has_window),
            is_sounding: false,
            recovery: is_terminal.then(|| Recovery::new(setup)).inspect(|recovery| recovery.offer(".load")),
        })
    }

    fn flush(&mut self) {
        let mut text = std::mem::take(&mut self.unwritten);
        if self.is_raw && io::stdout().is_terminal() {
            text = text.replace('\n', "\r\n");
        }
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.failure = Some(error);
        }
    }

    fn take_keys(&mut self) {
        self.is_raw = self.is_raw || self.is_terminal && terminal::enable_raw_mode().is_ok();
    }

    /// Leaves the terminal as usual, for something else to use.
    fn hand_over(&mut self) {
        self.flush();
        if std::mem::take(&mut self.is_raw) {
            let _ = terminal::disable_raw_mode();
        }
    }

    fn is_closed(&self) -> bool {
        self.failure.is_some() || signals::is_raised()
    }

    /// Gives the keys that have been struck. Those after a BREAK are left for the next prompt.
    fn terminal_events(&mut self) -> io::Result<Vec<Event>> {
        let mut events = Vec::from_iter(signals::take_break().then_some(Event::Control(Control::Interrupt)));
        while self.is_raw && !events.contains(&Event::Control(Control::Interrupt)) && event::poll(GLANCE)? {
            if let event::Event::Key(key) = event::read()? {
                events.extend(terminal_keys::translate(key, now(), &mut self.repeat));
            }
        }
        events.retain(|event| *event != Event::Control(Control::Quit));
        events.extend(self.repeat.expire(now()));
        Ok(events)
    }

    fn window_events(&mut self, machine: &Machine, status: &Status) -> Vec<Event> {
        let events = self.window.as_mut().map_or(Ok(Vec::new()), |window| window.exchange(machine, status));
        let events = events.unwrap_or_else(|_| vec![Event::Control(Control::Quit)]);
        if events.contains(&Event::Control(Control::Screenshot)) {
            live::save_screenshot(machine);
        }
        events
    }

    /// Waits for a line or a paste. `is_quit` is asked now and then meanwhile.
    fn fill(&mut self, request: &Request, mut is_quit: impl FnMut(&mut Self) -> bool) -> Result<(), Entry> {
        self.hand_over();
        // The window shows where the machine has stopped, however soon the line comes.
        if is_quit(self) {
            return Err(Entry::Closed);
        }
        while self.waiting.is_empty() && !self.is_closed() {
            match self.editor.read(request, IDLE_FRAME) {
                Some(Entry::Line(text)) => {
                    self.waiting.extend(text.trim_end_matches(['\r', '\n']).split(['\r', '\n']).map(str::to_owned));
                }
                Some(entry) => return Err(entry),
                None if is_quit(self) => return Err(Entry::Closed),
                None => self.recovery.iter_mut().for_each(Recovery::write),
            }
        }
        if self.is_closed() { Err(Entry::Closed) } else { Ok(()) }
    }
}

impl Platform for Prompt {
    fn now(&self) -> Duration {
        now()
    }

    fn sleep(&mut self, time: Duration) {
        self.flush();
        std::thread::sleep(time);
    }

    fn exchange(&mut self, machine: &Machine, status: &Status) -> Vec<Event> {
        if now() > self.last_line + TYPE_AHEAD {
            self.take_keys();
            self.recovery.iter_mut().for_each(Recovery::write);
        }
        let mut events = self.terminal_events().unwrap_or_else(|_| vec![Event::Control(Control::Quit)]);
        events.extend(self.window_events(machine, status));
        events.extend(self.is_closed().then_some(Event::Control(Control::Quit)));
        events
    }

    fn tell(&mut self, message: Message) {
        self.hand_over();
        output::tell(message);
    }

    fn frame(&mut self, machine: &mut Machine, is_real_time: bool) {
        let samples = machine.take_samples();
        self.speaker.switch(machine, !samples.is_empty(), is_real_time);
        // The editor's click does not count.
        self.is_sounding = samples.iter().filter(|sample| sample.abs() > 0.02).count() > samples.len() / 2;
        if self.is_sounding {
            if matches!(self.speaker, Speaker::Unopened) {
                self.hand_over();
            }
            self.speaker.play(samples);
        }
    }

    fn keep(&mut self, unsaved: Unsaved) {
        if matches!(unsaved, Unsaved::Lost) {
            self.hand_over();
        }
        if let Some(recovery) = &mut self.recovery {
            recovery.keep(unsaved);
        }
    }
}

impl Console for Prompt {
    fn is_interactive(&self) -> bool {
        self.is_terminal
    }

    fn has_keyboard(&self) -> bool {
        self.is_terminal || self.window.is_some()
    }

    fn read_line(&mut self, request: Request, machine: &Machine, status: &Status) -> Entry {
        let is_quit =
            |prompt: &mut Self| prompt.window_events(machine, status).contains(&Event::Control(Control::Quit));
        let filled = self.fill(&request, is_quit);
        signals::take_break();
        self.last_line = now();
        filled.map_or_else(|entry| entry, |()| Entry::Line(self.waiting.pop_front().unwrap_or_default()))
    }

    fn half_typed(&self) -> String {
        self.editor.half_typed()
    }

    fn ask_for_key(&mut self) -> Option<char> {
        if self.has_keyboard() {
            self.take_keys();
            return None;
        }
        if self.waiting.is_empty() {
            self.fill(&Request::default(), |_| false).ok()?;
        }
        self.waiting.pop_front_if(|line| line.chars().count() <= 1)?.chars().next().or(Some('\n'))
    }

    fn print(&mut self, text: &str) {
        self.unwritten += &output::printable(text);
    }

    fn hint(&mut self, lines: &str) {
        let (faint, normal) = if output::is_coloured(&io::stdout()) { ("\x1b[2m", "\x1b[0m") } else { ("", "") };
        self.unwritten.extend([faint, &output::printable(lines), normal, "\n"]);
    }

    fn complete_with(&mut self, words: Words) {
        self.editor.words = words;
    }

    fn is_sounding(&self) -> bool {
        self.is_sounding
    }

    fn random(&mut self) -> u16 {
        rand::random()
    }

    fn read_file(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        Some(path(name)).filter(|path| path.is_file()).map(|path| source::read(&path)).transpose()
    }

    fn write_file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        write::replace(&path(name), bytes)
    }

    /// A reader that has gone away is no error.
    fn finish(&mut self) -> Result<()> {
        self.hand_over();
        let failure = self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err).context("cannot write to standard output")
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        self.hand_over();
        self.editor.abandon();
    }
}

/// No shell has seen the name, so `~/` is still in it.
fn path(name: &str) -> PathBuf {
    let in_home = name.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator));
    in_home.and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| name.into())
}

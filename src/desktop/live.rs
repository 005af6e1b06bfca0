//! Live play on the desktop: in a window, or in the terminal.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use sinclair_frontend::live::{Exit, Options, Session};
use sinclair_frontend::message::{Level, Message};
use sinclair_frontend::platform::{Control, Event, Platform, Status};
use sinclair_frontend::setup::{Setup, Start};
use sinclair_frontend::work::Unsaved;
use sinclair_frontend::{explain, picture};
use sinclair_interpreter::Budget;
use sinclair_machine::Machine;

use super::recovery::Recovery;
use super::reload::Reloader;
use super::speaker::Speaker;
use super::terminal::Terminal;
use super::window::Window;
use super::{LiveOptions, Screen, USUAL_SCALE};
use crate::results::capture::Capture;
use crate::results::logs::Logs;
use crate::results::{self, Results};
use crate::setup::MachineOptions;
use crate::write::kind::{Kind, RECORDED};
use crate::write::{self, Outputs};
use crate::{output, signals};

/// What a command asks of live play, besides its program and options.
#[derive(Default)]
pub struct PlayRequest {
    pub start: Start,
    pub budget: Budget,
    pub outputs: Outputs,
    pub files: Results,
    pub logs: Logs,
    pub reloader: Option<Reloader>,
}

/// Plays until the user quits or the budget is spent, and gives the exit status.
pub fn play(setup: Setup, machine: &MachineOptions, options: &LiveOptions, request: PlayRequest) -> Result<u8> {
    let PlayRequest { start, budget, mut outputs, mut files, mut logs, reloader } = request;
    let record = options.record.as_ref().map(|path| outputs.claim(path, Kind::Recording)).transpose()?;
    signals::catch()?;
    let (recovery, capture) = (Recovery::new(&setup), files.capture()?);
    let desktop =
        Desktop { screen: None, speaker: Speaker::new(options.mute), capture, recovery, reloader, failure: None };
    let how = Options { start, speed: options.speed.unwrap_or_default(), records: record.is_some() };
    let mut session = Session::new(machine.for_live_use(setup), desktop, how)?;
    session.platform().screen = Some(open_screen(options)?);
    session.platform().recovery.offer("sinclair repl --window");
    let end = loop {
        let exit = session.play_with(|interpreter| {
            let statements = budget.statements.map(|most| most.saturating_sub(interpreter.statements()));
            let seconds = budget.seconds.map(|most| most - interpreter.seconds());
            logs.run(interpreter, Budget { statements, seconds })
        });
        let Exit::Ended(end) = exit else {
            // While a watched file has a mistake, the last program that could run goes on.
            let reloaded = session.platform().reloader.as_mut().map(Reloader::open);
            if let Some(setup) = reloaded.map_or(Some(session.setup.clone()), |it| Some(machine.for_live_use(it?))) {
                session.restart(setup)?;
                session.platform().capture.suspend();
            }
            continue;
        };
        break end;
    };

    let desktop = session.platform();
    desktop.screen = None;
    desktop.recovery.keep(Unsaved::Lost);
    let (capture, failure) = (std::mem::take(&mut desktop.capture), desktop.failure.take());
    explain::hardware_warnings(session.interpreter.machine()).iter().for_each(output::warning);
    explain::explain(&session.interpreter, &session.setup, end).into_iter().for_each(output::tell);
    let recording = record.as_ref().and_then(|file| session.recording(machine.header(file.path())));
    if recording.as_ref().is_some_and(|recording| recording.is_unanswered) {
        output::note("the recording stops at an INPUT that was not answered");
    }
    if recording.as_ref().is_some_and(|recording| recording.is_timed) {
        output::note("this play depends on timing, so its recording has `at` steps, which an edit may upset");
    }
    let recorded = record.zip(recording).map(|(file, recording)| file.with(format!("{RECORDED}\n{}", recording.text)));
    let logged = logs.finish(&session.interpreter.program());
    write::commit_finished(files.finish(&mut session.interpreter, capture).into_iter().chain(recorded).chain(logged))?;
    failure.map_or(Ok(results::exit_status(end, None, session.interpreter.host().has_failed())), Err)
}

fn open_screen(options: &LiveOptions) -> Result<Box<dyn Screen>> {
    if options.terminal {
        return Ok(Box::new(Terminal::open()?));
    }
    match Window::open(options.scale.unwrap_or(USUAL_SCALE)) {
        Ok(window) => Ok(Box::new(window)),
        Err(_) if Terminal::is_available() => Ok(Box::new(Terminal::open()?)),
        Err(error) => Err(error.context("there is no display and no terminal to play in; --headless needs neither")),
    }
}

struct Desktop {
    /// It is open only during play, so that what is said before and afterwards stays on the terminal.
    screen: Option<Box<dyn Screen>>,
    speaker: Speaker,
    capture: Capture,
    recovery: Recovery,
    reloader: Option<Reloader>,
    failure: Option<anyhow::Error>,
}

impl Platform for Desktop {
    fn now(&self) -> Duration {
        super::now()
    }

    fn sleep(&mut self, time: Duration) {
        std::thread::sleep(time);
    }

    fn exchange(&mut self, machine: &Machine, status: &Status) -> Vec<Event> {
        self.recovery.write();
        let status = &Status { notice: self.reloader.as_ref().and_then(|it| it.notice.clone()), ..status.clone() };
        let events = self.screen.as_mut().map_or(Ok(Vec::new()), |screen| screen.exchange(machine, status));
        let mut events = events.map_err(|error| self.failure = Some(error)).unwrap_or_default();
        events.extend((self.failure.is_some() || signals::is_raised()).then_some(Event::Control(Control::Quit)));
        if let Some(reloader) = &mut self.reloader {
            reloader.notice.take_if(|_| events.iter().any(|event| matches!(event, Event::Press(_))));
            events.extend(reloader.watcher.has_changed().then_some(Event::Control(Control::Reset)));
        }
        if events.contains(&Event::Control(Control::Screenshot)) {
            save_screenshot(machine);
        }
        events
    }

    fn tell(&mut self, message: Message) {
        if let Some(reloader) = self.reloader.as_mut().filter(|_| message.level == Level::Error) {
            reloader.notice = Some(message.text.clone());
        }
        output::tell(message);
    }

    fn frame(&mut self, machine: &mut Machine, is_real_time: bool) {
        self.capture.begin(machine);
        let samples = self.capture.tick(machine);
        if !self.capture.has_sound() {
            self.speaker.switch(machine, !samples.is_empty(), is_real_time);
        }
        if is_real_time {
            self.speaker.play(samples);
        }
    }

    fn keep(&mut self, unsaved: Unsaved) {
        self.recovery.keep(unsaved);
    }

    fn help_hides_picture(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.help_hides_picture())
    }
}

pub(super) fn save_screenshot(machine: &Machine) {
    match write::beside(Path::new("."), "screenshot.png", &picture::screenshot(&machine.unblanked_frame())) {
        Ok(path) => output::note(format_args!("saved {}", path.display())),
        Err(error) => output::warning(format_args!("the screenshot was not saved: {error}")),
    }
}

//! Live play, with the browser as its platform.

mod input;
mod picture;
mod printers;

use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use sinclair_frontend::live::{Exit, Options, Session};
use sinclair_frontend::message::Message;
use sinclair_frontend::platform::{Event, Platform, SAMPLE_RATE, Status};
use sinclair_frontend::project::{NamedFile, Project};
use sinclair_frontend::setup::Start;
use sinclair_frontend::work::Unsaved;
use sinclair_frontend::{explain, message};
use sinclair_interpreter::{Reported, stored_program};
use sinclair_machine::Machine;

use self::input::Inputs;
use self::picture::Picture;
use self::printers::Printers;
use crate::editor::StoredLine;
use crate::{catalogue, page, wording};

/// Plays until the page drops this instance. `chance`, from 0 to 1, says how long the machine has been on for.
pub fn play(project: &Project, chance: f64) -> Result<()> {
    let mut setup = project.setup(|file: &NamedFile| page::notify(&json!({"type": "saved", "file": file})))?;
    setup.settings.frames = (chance * f64::from(u16::MAX)) as u16;
    let is_empty = project.medium.is_none() && project.listing()?.program()?.bytes().is_empty();
    let start = if is_empty { Start::Editing } else { Start::Running };
    let mut session = Session::new(setup, Browser::default(), Options { start, ..Options::default() })?;
    let machine = session.interpreter.machine();
    let (description, has_pen) = (catalogue::machine(machine.model()), machine.light_pen.is_some());
    page::notify(&json!({"type": "started", "machine": description, "hasPen": has_pen}));
    // A page has nothing to go back to, so whatever ends a run leads to the machine's prompt.
    while let Exit::Ended(end) = session.play() {
        if let Some(message) = explain::explain(&session.interpreter, &session.setup, end) {
            session.platform().tell(message);
        }
        session.interpreter.abandon();
    }
    Ok(())
}

#[derive(Default)]
struct Browser {
    inputs: Inputs,
    picture: Picture,
    printers: Printers,
    has_sound: bool,
    is_computing: bool,
    /// This is an error that the page has yet to be told of.
    report: Option<Reported>,
    /// This is the last text that typing led to, and the identity of its program.
    typed: (String, u64),
}

impl Platform for Browser {
    fn now(&self) -> Duration {
        page::now()
    }

    fn sleep(&mut self, time: Duration) {
        page::sleep(time);
    }

    fn exchange(&mut self, machine: &Machine, status: &Status) -> Vec<Event> {
        self.picture.show(machine);
        self.printers.show(machine);
        if std::mem::replace(&mut self.is_computing, status.computing) != status.computing {
            page::notify(&json!({"type": "status", "computing": status.computing}));
        }
        if let Some(Reported { line, text, report, .. }) = self.report.take() {
            let program = stored_program(machine);
            let line = program.line(line).filter(|_| line > 0).map(StoredLine::of);
            let text = format!("{text}: {}", report.meaning(machine.model().family()));
            page::notify(&json!({"type": "report", "text": text, "line": line}));
        }
        self.inputs.take(status)
    }

    fn tell(&mut self, message: Message) {
        // The only notes say where a save went, which the page says in its own way.
        if message.level != message::Level::Note || !message.text.starts_with("saved ") {
            page::notify(&json!({"type": "message", "message": wording::message(&message)}));
        }
    }

    fn frame(&mut self, machine: &mut Machine, is_real_time: bool) {
        match (std::mem::replace(&mut self.has_sound, is_real_time), is_real_time) {
            (true, true) => page::play(&machine.take_samples(), SAMPLE_RATE),
            (false, true) => machine.switch_sound_on(SAMPLE_RATE),
            (true, false) => machine.switch_sound_off(),
            (false, false) => {}
        }
    }

    fn reported(&mut self, reported: &Reported) {
        if reported.report.is_error() && !explain::is_by_user(reported.report) {
            self.report = Some(reported.clone());
        }
    }

    fn keep(&mut self, unsaved: Unsaved) {
        let Unsaved::Draft(draft) = unsaved else { return };
        let typed = (draft.text(), draft.identity());
        if typed != self.typed {
            page::notify(&json!({"type": "typed", "text": typed.0, "isAnother": typed.1 != self.typed.1}));
            self.typed = typed;
        }
    }
}

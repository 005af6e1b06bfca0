//! From a program and settings to a machine that is ready to run, as often as wanted.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use sinclair_interpreter::{Content, Interpreter, Script, Settings};
use sinclair_machine::{Attachment, Machine, Model};

use crate::disk::Disk;
use crate::host::{DiskHost, User};
use crate::source::Source;
use crate::work::Original;

/// This is the name of the lost printer driver that some TS2068 programs load.
pub const DRIVER_NAME: &str = "DRIVER.BIN";

/// Everything that a run starts from.
#[derive(Clone)]
pub struct Setup {
    /// This is the program, if there is one.
    pub source: Option<Source>,
    /// This is the kind of machine.
    pub settings: Settings,
    /// This is where the program loads from and saves to.
    pub disk: Disk,
    /// These are the add-ons to fit, besides those that the program asks for.
    pub attachments: Vec<Attachment>,
    /// This is the user's own ROM image, with its file's name.
    pub rom: Option<(String, Rc<[u8]>)>,
    /// This says how the user of this front end gets the stand-in driver, for a message that says it is missing.
    pub driver_advice: String,
}

/// What the machine does when it has been switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// It runs the listing, or loads the tape.
    #[default]
    Running,
    /// It has the program stored, and waits for a command.
    Editing,
}

impl Setup {
    /// Sets up the usual machine of that model, with no program and an empty disk.
    pub fn new(model: Model) -> Self {
        let (settings, disk) = (Settings::new(model), Disk::default());
        Self { source: None, settings, disk, attachments: Vec::new(), rom: None, driver_advice: String::new() }
    }

    /// Sets up the usual machine for a program.
    pub fn with_source(source: Source) -> Self {
        Self::new(source.model).with_other_source(source)
    }

    /// Gives the same setup for another model, with no program.
    pub fn with_other_model(&self, model: Model) -> Self {
        let mut setup = Self { source: None, ..self.clone() };
        setup.rom.take_if(|_| model != self.settings.model);
        if model.family() != self.settings.model.family() {
            setup.settings.ram_k = Settings::new(model).ram_k;
        }
        setup.settings.model = model;
        setup
    }

    /// Gives the same setup for another program.
    pub fn with_other_source(&self, source: Source) -> Self {
        let setup = self.with_other_model(source.model);
        Self { source: Some(source), ..setup }
    }

    /// Names the program and the machine.
    pub fn title(&self) -> String {
        format!("{} on the {}", self.source.as_ref().map_or("BASIC", |source| &source.name), self.settings.model)
    }

    pub(crate) fn original(&self) -> Option<Original> {
        let source = self.source.as_ref()?;
        let program = source.with_includes(&self.disk).ok()?.program().ok()?;
        Some(Original { program, listing: source.listing.clone() })
    }

    /// Fails as switching on would, if the program does not fit or a file that it needs is amiss.
    pub fn check(&self) -> Result<()> {
        self.start(Script::default()).map(drop)
    }

    /// Switches on, with the program about to run.
    pub fn start<U: User>(&self, user: U) -> Result<Interpreter<DiskHost<U>>> {
        self.switch_on(user, Start::Running)
    }

    /// Switches on, with the program in the machine.
    pub fn switch_on<U: User>(&self, user: U, start: Start) -> Result<Interpreter<DiskHost<U>>> {
        let model = self.settings.model;
        let host = DiskHost::new(user, self.disk.clone(), model.family());
        let mut interpreter = match &self.rom {
            Some((file, image)) => Interpreter::with_rom(&self.settings, host, image).with_context(|| file.clone())?,
            None => Interpreter::new(&self.settings, host),
        };
        self.fit(interpreter.machine_mut())?;
        let Some(source) = &self.source else { return Ok(interpreter) };
        let source = source.with_includes(&self.disk)?;
        interpreter.insert_tape(&source.following());
        interpreter.host_mut().is_loading =
            start == Start::Running && matches!(source.content, Content::Tape(_)) && !source.is_snapshot();
        let stored = match start {
            Start::Running => interpreter.start(&source.content),
            Start::Editing => interpreter.insert(&source.program()?),
        };
        stored.map_err(|_| anyhow!("{}: the program does not fit in this {model}'s memory", source.file))?;
        Ok(interpreter)
    }

    fn fit(&self, machine: &mut Machine) -> Result<()> {
        if let Some(source) = &self.source {
            for name in source.attachments() {
                machine.fit(name.parse().with_context(|| source.file.clone())?)?;
            }
        }
        Ok(self.attachments.iter().try_for_each(|&attachment| machine.fit(attachment))?)
    }
}

//! What a program that embeds the interpreter holds.

use std::any::Any;
use std::marker::PhantomData;

use sinclair_language::listing::Program;
use sinclair_language::media::Content;
use sinclair_language::report::Report;
use sinclair_machine::{Machine, Model};

use crate::host::{End, Host, Reported};
use crate::runtime::layout::{Layout, ProgramStart};
use crate::runtime::{COMMAND_LINE, Core, Next, Queued};
use crate::screen::screen_rows;

/// What kind of machine to switch on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Which computer.
    pub model: Model,
    /// A ZX81's RAM: 1, 2 or 16. Other sizes are rounded up to one of those.
    pub ram_k: u16,
    /// What RANDOMIZE 0 takes in place of the frame counter.
    pub seed: Option<u16>,
    /// How many frames the machine has already been on for.
    pub frames: u16,
    /// Off, each statement is parsed, and each variable found, afresh. Only the speed should differ.
    #[doc(hidden)]
    pub caches: bool,
}

impl Settings {
    /// The usual machine of that model.
    pub fn new(model: Model) -> Self {
        Self { model, ram_k: 16, seed: None, frames: 0, caches: true }
    }
}

/// How far one call of [`Interpreter::run`] may go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The run ends just before one more than this would start.
    pub statements: Option<u64>,
    /// Emulated time, from the first statement on. Unlike the count, it can end a run within a statement, which starts afresh if the run is resumed.
    pub seconds: Option<f64>,
}

impl Budget {
    /// Until the machine waits for something that the host doesn't have.
    pub const UNLIMITED: Self = Self { statements: None, seconds: None };
}

/// A machine with BASIC in it, and the host around it.
pub struct Interpreter<H> {
    pub(crate) core: Box<Core>,
    host: PhantomData<H>,
}

impl<H: Host> Interpreter<H> {
    /// Switches a machine on.
    pub fn new(settings: &Settings, host: H) -> Self {
        let ram_k = if settings.ram_k > 2 { 16 } else { settings.ram_k.max(1) };
        let machine = Machine::new(settings.model, ram_k);
        let mut core = Box::new(Core::new(machine, Settings { ram_k, ..settings.clone() }, Box::new(host)));
        core.firmware.power_on(&mut core);
        Self { core, host: PhantomData }
    }

    /// Stores a listing and enters RUN, or puts in a tape and enters `LOAD ""`. Nothing happens until [`Self::run`].
    /// The error is [`Report::OutOfMemory`], for a listing that doesn't fit.
    pub fn start(&mut self, content: &Content) -> Result<(), Report> {
        match content {
            Content::Listing(program) => {
                self.insert(program)?;
                let go_to = sinclair_language::keyword::Keyword::GoTo.spelling(self.core.model()).unwrap_or_default();
                // RUN would clear the variables that were saved with it.
                let line = program.autostart().or((!program.variables().is_empty()).then_some(0));
                self.enter(&line.map_or("RUN".to_owned(), |line| format!("{go_to} {line}")));
            }
            Content::Tape(tape) => {
                self.core.tape = tape.blocks.iter().cloned().collect();
                self.enter("LOAD \"\"");
                self.core.attendance.queued.push_back(Queued::RunIfIdle);
            }
        }
        Ok(())
    }

    /// Replaces the program and its variables. The error is [`Report::OutOfMemory`], and then both are as they were.
    pub fn insert(&mut self, program: &Program) -> Result<(), Report> {
        self.core.replace_program(program.bytes(), program.variables()).map_err(|_| Report::OutOfMemory)
    }

    /// Types a command or a program line when the machine next waits for one.
    pub fn enter(&mut self, text: &str) {
        self.core.attendance.queued.push_back(Queued::Text(text.to_owned()));
    }

    /// Runs until the budget is spent or the machine can't go on. It can be called again.
    pub fn run(&mut self, budget: Budget) -> End {
        let core = &mut self.core;
        let t_states = budget.seconds.map_or(u64::MAX, |seconds| (seconds * core.model().hz() as f64) as u64);
        core.set_budget(budget.statements.unwrap_or(u64::MAX), t_states);
        let end = core.run();
        core.catch_up();
        if let Next::Statement(place) = core.next {
            core.here = place;
            core.publish_afresh();
        }
        end
    }

    /// The last report that was given.
    pub fn report(&self) -> Option<&Reported> {
        self.core.last_report.as_ref()
    }

    /// The line, and the statement within it, that the run would go on from. There is none in a direct command.
    pub fn position(&self) -> Option<(u16, u8)> {
        match self.core.next {
            Next::Statement(place) if place.line != COMMAND_LINE => Some((place.line, place.statement)),
            _ => None,
        }
    }

    /// How many statements of the program have started.
    pub fn statements(&self) -> u64 {
        self.core.statements
    }

    /// How long the real machine would have taken, from the first statement on.
    pub fn seconds(&self) -> f64 {
        let now = self.core.machine.clock.now();
        (now - self.core.attendance.started.unwrap_or(now)) as f64 / self.core.model().hz() as f64
    }

    /// The screen, as [`screen_rows`] gives it.
    pub fn screen(&self) -> Vec<String> {
        screen_rows(&self.core.machine)
    }

    /// The program and its variables, as they are now.
    pub fn program(&self) -> Program {
        stored_program(&self.core.machine)
    }

    /// The 65,536 bytes that the Z80 sees.
    pub fn dump_memory(&self) -> Vec<u8> {
        (0..=u16::MAX).map(|address| self.core.machine.memory.read(address)).collect()
    }

    /// The hardware.
    pub fn machine(&self) -> &Machine {
        &self.core.machine
    }

    /// The hardware, to attach devices to, press keys on or write to.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.core.machine
    }

    /// The host.
    pub fn host(&self) -> &H {
        (&*self.core.host as &dyn Any).downcast_ref().expect("the host is the one that was given")
    }

    /// The host.
    pub fn host_mut(&mut self) -> &mut H {
        (&mut *self.core.host as &mut dyn Any).downcast_mut().expect("the host is the one that was given")
    }
}

/// The program and variables that lie in a machine's memory. A [`Host`] can call it during a run.
pub fn stored_program(machine: &Machine) -> Program {
    let (memory, layout) = (&machine.memory, Layout::of(machine.model()));
    let between = |start: u16, end: u16| memory.slice(start, usize::from(end.saturating_sub(start)));
    let start = match layout.program_start {
        ProgramStart::Fixed(address) => address,
        ProgramStart::Pointer(prog) => memory.word(prog),
    };
    let variables = between(memory.word(layout.vars), memory.word(layout.e_line).saturating_sub(1));
    Program::from_memory(machine.model(), between(start, memory.word(layout.program_end)), variables)
}

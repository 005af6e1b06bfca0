//! What a program that embeds the interpreter holds.

use std::any::Any;
use std::marker::PhantomData;

use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::layout::spectrum::UDG;
use sinclair_language::listing::Program;
use sinclair_language::media::{Content, Tape};
use sinclair_language::profile::Profile;
use sinclair_language::report::Report;
use sinclair_machine::{Family, Machine, WrongRomSize};

use crate::eval::{Evaluator, Next};
use crate::firmware;
use crate::host::{End, Host, Reported};
use crate::schedule::Queued;
use crate::screen::screen_rows;
use crate::settings::Settings;
use crate::stop::Result;

/// How far one call of [`Interpreter::run`] may go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The run ends just before one more than this would start.
    pub statements: Option<u64>,
    /// This is emulated time, from the first statement on. Unlike the count, it can end a run within a statement, which
    /// starts afresh if the run is resumed.
    pub seconds: Option<f64>,
}

impl Budget {
    /// The run goes on until the machine waits for something that the host doesn't have.
    pub const UNLIMITED: Self = Self { statements: None, seconds: None };
}

/// A machine with BASIC in it, and the host around it.
pub struct Interpreter<H> {
    pub(crate) basic: Box<Evaluator>,
    host: PhantomData<H>,
}

impl<H: Host> Interpreter<H> {
    /// Switches a machine on.
    pub fn new(settings: &Settings, host: H) -> Self {
        let mut interpreter = Self::switched_off(settings, host);
        firmware::power_on(&mut interpreter.basic);
        interpreter
    }

    /// Switches on a machine that has the user's own image of its ROM, whose letters then become the first graphics.
    pub fn with_rom(settings: &Settings, host: H, image: &[u8]) -> Result<Self, WrongRomSize> {
        let mut interpreter = Self::switched_off(settings, host);
        interpreter.machine_mut().map_rom(image)?;
        firmware::power_on(&mut interpreter.basic);
        Ok(interpreter)
    }

    fn switched_off(settings: &Settings, host: H) -> Self {
        let ram_k = if settings.ram_k > 2 { 16 } else { settings.ram_k.max(1) };
        let machine = Machine::new(settings.model, ram_k);
        let basic = Box::new(Evaluator::new(machine, Settings { ram_k, ..settings.clone() }, Box::new(host)));
        Self { basic, host: PhantomData }
    }

    /// Stores a listing and enters RUN, or puts in a tape and enters `LOAD ""`. Nothing happens until [`Self::run`].
    /// The error is [`Report::OutOfMemory`], for a listing that doesn't fit.
    pub fn start(&mut self, content: &Content) -> Result<(), Report> {
        match content {
            Content::Listing(program) => {
                self.insert(program)?;
                let go_to =
                    sinclair_language::keyword::Keyword::GoTo.spelling(self.basic.store.model()).unwrap_or_default();
                // RUN would clear the variables that were saved with it.
                let line = program.autostart().or((!program.variables().is_empty()).then_some(0));
                self.enter(&line.map_or("RUN".to_owned(), |line| format!("{go_to} {line}")));
            }
            Content::Tape(tape)
                if let Some(snapshot) = tape.snapshot().filter(|it| it.model() == self.machine().model()) =>
            {
                self.basic.update_frames();
                self.basic.store.load_snapshot(snapshot);
                self.basic.run.next = Next::Snapshot;
            }
            Content::Tape(tape) => {
                let as_code = tape.program_saved_as_code();
                self.basic.schedule.tape.blocks = tape.blocks[as_code.unwrap_or(0)..].iter().cloned().collect();
                self.enter(if as_code.is_some() { "LOAD \"\"CODE" } else { "LOAD \"\"" });
                self.basic.schedule.queued.push_back(Queued::RunIfIdle);
            }
        }
        Ok(())
    }

    /// Replaces the program and its variables. The error is [`Report::OutOfMemory`], and then both are as they were.
    pub fn insert(&mut self, program: &Program) -> Result<(), Report> {
        self.basic.store.replace_program(program.bytes(), program.variables()).map_err(|_| Report::OutOfMemory)?;
        if self.basic.store.family == Family::Spectrum && !program.graphics.is_empty() {
            let graphics = self.basic.store.get(UDG);
            firmware::spectrum::loading::write_bytes(&mut self.basic, graphics, &program.graphics);
        }
        self.basic.run.next = Next::Prompt;
        Ok(())
    }

    /// Puts in a tape for the program to LOAD from, in place of any other. Starting a listing leaves it there.
    pub fn insert_tape(&mut self, tape: &Tape) {
        self.basic.schedule.tape.blocks = tape.blocks.iter().cloned().collect();
    }

    /// Types a command or a program line when the machine next waits for one.
    pub fn enter(&mut self, text: &str) {
        self.basic.schedule.queued.push_back(Queued::Text(text.to_owned()));
    }

    /// Runs until the budget is spent or the machine can't go on. It can be called again.
    pub fn run(&mut self, budget: Budget) -> End {
        let basic = &mut self.basic;
        let t_states = budget.seconds.map_or(u64::MAX, |seconds| (seconds * basic.store.model().hz() as f64) as u64);
        basic.set_budget(budget.statements.unwrap_or(u64::MAX), t_states);
        let end = basic.run_to_end();
        basic.update_frames();
        if matches!(end, End::Report | End::Waiting) {
            basic.store.machine.settle_border();
        }
        if let Next::Statement(place) = basic.run.next {
            basic.run.here = place;
            basic.publish_afresh();
        }
        end
    }

    /// Gives the last report that was given.
    pub fn report(&self) -> Option<&Reported> {
        self.basic.run.last_report.as_ref()
    }

    /// Gives the line, and the statement within it, that the run would go on from. There is none in a direct command.
    pub fn position(&self) -> Option<(u16, u8)> {
        match self.basic.run.next {
            Next::Statement(place) if place.line != DIRECT_COMMAND => Some(place.position()),
            _ => None,
        }
    }

    /// Gives how many statements of the program have started.
    pub fn statements(&self) -> u64 {
        self.basic.schedule.statements
    }

    /// Gives how long the real machine would have taken, from the first statement on.
    pub fn seconds(&self) -> f64 {
        let now = self.basic.store.machine.clock.now();
        (now - self.basic.schedule.started.unwrap_or(now)) as f64 / self.basic.store.model().hz() as f64
    }

    /// Gives the screen, as [`screen_rows`] gives it.
    pub fn screen(&self) -> Vec<String> {
        screen_rows(&self.basic.store.machine)
    }

    /// Gives the program and its variables, as they are now.
    pub fn program(&self) -> Program {
        stored_program(&self.basic.store.machine)
    }

    /// Gives the 65,536 bytes that the Z80 sees.
    pub fn dump_memory(&self) -> Vec<u8> {
        (0..=u16::MAX).map(|address| self.basic.store.machine.memory.read(address)).collect()
    }

    /// Gives the hardware.
    pub fn machine(&self) -> &Machine {
        &self.basic.store.machine
    }

    /// Gives the hardware, to attach devices to, press keys on or write to.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.basic.store.machine
    }

    /// Gives the host.
    pub fn host(&self) -> &H {
        (&*self.basic.host as &dyn Any).downcast_ref().expect("the host is the one that was given")
    }

    /// Gives the host.
    pub fn host_mut(&mut self) -> &mut H {
        (&mut *self.basic.host as &mut dyn Any).downcast_mut().expect("the host is the one that was given")
    }
}

/// Gives the program and variables that lie in a machine's memory. A [`Host`] can call it during a run.
pub fn stored_program(machine: &Machine) -> Program {
    let (memory, map) = (&machine.memory, &Profile::of(machine.model()).memory);
    let between = |start: u16, end: u16| memory.slice(start, usize::from(end.saturating_sub(start)));
    let variables = between(map.vars.get(memory), map.e_line.get(memory).saturating_sub(1));
    Program::from_memory(
        machine.model(),
        between(map.program_start.get(memory), map.program_end.get(memory)),
        variables,
    )
}

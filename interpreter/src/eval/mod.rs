//! The tree walker: it evaluates expressions, executes statements, and gets from each statement to the next.
//!
//! `lower` turns the syntax tree into `nodes`, `trees` keeps those, and `walk` runs through them. `plan` has the short
//! cuts for statements that run often. `zx81` and `spectrum` evaluate the operands of the commands that the firmware carries out.

mod arrays;
mod between;
mod borrowed;
mod control;
mod data;
mod descriptor;
mod evaluate;
mod execute;
mod functions;
mod lower;
mod metered;
mod nodes;
mod numeral;
pub(crate) mod operators;
mod peek;
mod plan;
mod position;
mod resume;
mod snapshot;
pub(crate) mod spectrum;
mod strings;
mod text_cost;
mod trees;
mod usr;
mod val;
mod walk;
mod zx81;

use sinclair_language::number::Number;
use sinclair_language::syntax::tree::Offset;
use sinclair_machine::Machine;

pub(crate) use self::nodes::Place;
use self::position::Origin;
pub(crate) use self::resume::Next;
use self::trees::Trees;
pub(crate) use self::walk::with_stack;
use crate::firmware::System;
use crate::host::{Host, Reported};
use crate::schedule::Scheduler;
use crate::settings::Settings;
use crate::store::Store;

/// A computer that is running BASIC. Only what has to evaluate, or to call machine code, is given this much.
pub(crate) type Evaluator = System<Run>;

/// The walker's own state. All the rest of a run is in RAM or the schedule.
#[derive(Clone, Default)]
pub(crate) struct Run {
    /// This statement is running. `publish` puts it in PPC and its companions when something may look.
    pub here: Place,
    /// A run that is not going goes on from here.
    pub next: Next,
    pub last_report: Option<Reported>,
    origin: Origin,
    /// FN, VAL or READ is evaluating text that is not the statement's own.
    is_nested: bool,
    /// `publish` put this in CH_ADD.
    published: Offset,
    /// A USR has moved CH_ADD in this statement.
    has_read_on_in: Option<Place>,
    /// This is the first of the five bytes that the latest VAL$ gave.
    val_descriptor_byte: u8,
    /// A USR that was under way in a snapshot has returned this, for its statement to take.
    resumed_usr: Option<(Place, Number)>,
    trees: Trees,
}

impl Evaluator {
    pub fn new(machine: Machine, settings: Settings, host: Box<dyn Host>) -> Self {
        let schedule = Scheduler::new(host.keeps_transcript());
        Self { store: Store::new(machine), schedule, host, settings, run: Run::default() }
    }

    /// Gives the same computer with nobody at it, on which things can be tried without harm.
    pub fn scratch_copy(&self) -> Self {
        let (store, schedule, settings) = (self.store.clone(), self.schedule.clone(), self.settings.clone());
        Self { store, schedule, host: Box::new(()), settings, run: self.run.clone() }
    }
}

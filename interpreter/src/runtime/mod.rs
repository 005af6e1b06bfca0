//! The tree walker. Emulated RAM is the only truth: trees and variables' addresses are caches over it.

mod arrays;
mod aside;
mod attend;
mod code;
mod control;
pub(crate) mod cost;
mod data;
mod evaluate;
mod execute;
mod functions;
mod headroom;
pub(crate) mod layout;
mod leftover;
mod program;
mod room;
mod strings;
mod typed;
mod usr;
mod variables;
mod walk;

use std::collections::VecDeque;

use sinclair_language::number::{Arithmetic, Fault, Number};
use sinclair_language::report::Report;
use sinclair_language::syntax::Names;
use sinclair_language::syntax::text::Codes;
use sinclair_language::syntax::tree::{Offset, Place};
use sinclair_machine::{Machine, Model};

use self::attend::Attendance;
pub(crate) use self::attend::{Queued, Typing};
use self::code::Code;
pub(crate) use self::control::END_OF_GO_SUBS;
use self::cost::Costs;
use self::layout::Layout;
pub(crate) use self::program::LINE_HEADER;
use self::program::ProgramCache;
pub(crate) use self::room::END_OF_VARIABLES;
pub(crate) use self::typed::Typed;
use self::variables::VariableCache;
pub(crate) use self::walk::Next;
use crate::firmware::{self, Firmware};
use crate::host::{End, Host, Reported};
use crate::interpreter::Settings;

/// What PPC holds during a direct command.
pub(crate) const COMMAND_LINE: u16 = 0xFFFE;

/// Why a statement did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Report(Report),
    End(End),
    /// Back to the editor with no report, as after NEW.
    Restart,
    /// Machine code has cut the statement short, and the system variables say what comes next.
    Abandon,
}

pub(crate) type Result<T, E = Stop> = std::result::Result<T, E>;

impl From<Report> for Stop {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Report(fault.into())
    }
}

impl From<End> for Stop {
    fn from(end: End) -> Self {
        Self::End(end)
    }
}

/// Where a finished statement leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    NextLine,
    /// Statement 0 is the start of that line or of the next that exists.
    Jump {
        line: u16,
        statement: u8,
    },
}

/// A string: bytes in emulated RAM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub address: u16,
    pub length: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(Number),
    String(Span),
}

/// What the offsets in the running tree count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// 0 for the program.
    Address(u16),
    /// It moves as variables come and go.
    EditLine,
}

/// A machine with BASIC in it.
pub(crate) struct Core {
    pub machine: Machine,
    pub host: Box<dyn Host>,
    pub firmware: &'static dyn Firmware,
    pub layout: Layout,
    pub codes: &'static Codes,
    pub costs: Costs,
    pub arithmetic: Arithmetic,
    pub settings: Settings,
    /// The blocks that are still to come.
    pub tape: VecDeque<Vec<u8>>,
    /// SP between statements. It points at the error address, with the GO SUB stack above.
    pub stack: u16,
    /// The bytes that FN and VAL, now in progress, would have put on the Z80's stack.
    nesting: u16,
    /// The first of the five bytes that the latest VAL$ gave.
    val_leftover: u8,
    pub statements: u64,
    pub last_report: Option<Reported>,
    /// The running statement. It goes into PPC and its companions when something may look: see `publish`.
    pub here: Place,
    /// Where the run goes on from, when it is not going.
    pub next: Next,
    origin: Origin,
    /// What `publish` put in CH_ADD.
    published: Offset,
    /// The end of this statement has more to do than usual.
    untidy: bool,
    /// The program, or the system variables that steer it, changed under the running statement.
    disturbed: bool,
    pub attendance: Attendance,
    pub code: Code,
    names: Names,
    program: ProgramCache,
    variables: VariableCache,
}

impl Core {
    pub fn new(machine: Machine, settings: Settings, host: Box<dyn Host>) -> Self {
        let model = machine.model();
        Self {
            attendance: Attendance::new(host.keeps_transcript()),
            machine,
            host,
            firmware: firmware::of(model),
            layout: Layout::of(model),
            codes: Codes::of(model),
            costs: Costs::of(model),
            arithmetic: Arithmetic::of(model),
            settings,
            tape: VecDeque::new(),
            stack: 0,
            nesting: 0,
            val_leftover: 0,
            statements: 0,
            last_report: None,
            here: Place::default(),
            next: Next::Prompt,
            origin: Origin::Address(0),
            published: 0,
            untidy: false,
            disturbed: false,
            code: Code::default(),
            names: Names::default(),
            program: ProgramCache::default(),
            variables: VariableCache::default(),
        }
    }

    /// The same machine with nobody at it, on which things can be tried without harm.
    pub fn scratch_copy(&self) -> Self {
        let mut copy = Self::new(self.machine.clone(), self.settings.clone(), Box::new(()));
        (copy.stack, copy.here) = (self.stack, self.here);
        copy.attendance.frames_counted = self.attendance.frames_counted;
        copy
    }

    #[inline]
    pub fn model(&self) -> Model {
        self.machine.model()
    }

    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.machine.memory.byte(address)
    }

    #[inline]
    pub fn set(&mut self, address: u16, value: u8) {
        self.machine.memory.set_byte(address, value);
    }

    #[inline]
    pub fn word(&self, address: u16) -> u16 {
        self.machine.memory.word(address)
    }

    #[inline]
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.machine.memory.set_word(address, value);
    }

    #[inline]
    pub fn number_at(&self, address: u16) -> Number {
        self.field(address, 0)
    }

    /// The number so many bytes on from `address`, such as a variable's value.
    #[inline(always)]
    pub fn field(&self, address: u16, offset: u8) -> Number {
        Number::load(self.machine.memory.field(address, offset))
    }

    #[inline(always)]
    pub fn set_field(&mut self, address: u16, offset: u8, number: Number) {
        number.store(self.machine.memory.field_mut(address, offset));
    }

    #[inline]
    pub fn set_number(&mut self, address: u16, number: Number) {
        self.set_field(address, 0, number);
    }

    /// All of memory from `address` up.
    pub fn bytes_from(&self, address: u16) -> &[u8] {
        self.machine.memory.slice(address, usize::MAX)
    }

    #[inline]
    pub fn spend(&mut self, t_states: u32) {
        self.machine.clock.work(t_states);
    }

    /// Where the running tree's `offset` lies now.
    #[inline]
    pub fn address_of(&self, offset: Offset) -> u16 {
        offset.wrapping_add(match self.origin {
            Origin::Address(address) => address,
            Origin::EditLine => self.word(self.layout.e_line),
        })
    }

    /// Brings up to date the system variables that change too often to be written each time.
    pub fn publish(&mut self, reached: Offset) {
        let (layout, here) = (self.layout, self.here);
        self.catch_up();
        if self.disturbed {
            return;
        }
        self.set_word(layout.ppc, here.line);
        self.set_word(layout.ch_add, self.address_of(reached));
        self.published = reached;
        if here.line != COMMAND_LINE {
            self.set_word(layout.nxtlin, here.next_line);
        }
        if let Some(statements) = layout.statements {
            self.set(statements.subppc, here.statement);
        }
    }

    /// `publish`, for a statement that has yet to start.
    pub fn publish_afresh(&mut self) {
        self.disturbed = false;
        self.publish(self.here.start);
    }

    /// Makes the end of this statement read from RAM where to go next.
    pub fn disturb(&mut self) {
        (self.disturbed, self.untidy) = (true, true);
    }

    /// Drops every cache, after a change to memory that they may depend on.
    pub fn forget(&mut self) {
        self.forget_program();
        self.variables.clear();
    }

    /// Drops what depends on the bytes that POKE, machine code or the host have written.
    pub fn note_writes(&mut self) {
        while let Some(address) = self.machine.memory.take_written() {
            if self.layout.is_system_variable(address) {
                if self.layout.places_memory(address) {
                    self.forget();
                } else if self.layout.steers_program(address) {
                    self.disturb();
                }
                self.firmware.poked(self, address);
            } else if (self.word(self.layout.vars)..self.word(self.layout.e_line)).contains(&address) {
                self.variables.clear();
            } else {
                self.note_program_write(address);
            }
        }
    }
}

//! RAM as BASIC sees it: room, the program, the variables and the calculator stack.
//!
//! Emulated RAM is the only truth. The store remembers where lines and variables lie, and drops that knowledge when
//! something writes over them. Nothing here waits, calls the host or evaluates.

mod arguments;
mod assign;
mod program;
mod returns;
mod room;
mod snapshot;
mod system_variables;
mod values;
mod variable_cache;
mod variables;
mod writes;

use sinclair_language::number::{Arithmetic, Number};
use sinclair_language::profile::{Codes, MemoryMap, Profile};
use sinclair_language::syntax::Names;
use sinclair_machine::{Family, Keys, Machine, Model};

pub(crate) use self::assign::Destination;
use self::program::LineCache;
pub(crate) use self::program::{Index, ProgramChange};
pub(crate) use self::returns::END_OF_GO_SUBS;
pub(crate) use self::room::AMPLE;
pub(crate) use self::values::{Span, Value};
use self::variable_cache::VariableCache;
pub(crate) use self::writes::Events;
use crate::cost::{Calculator, Costs};
use crate::depth::Column;

/// The machine, with what BASIC needs to find its way about in memory.
#[derive(Clone)]
pub(crate) struct Store {
    pub machine: Machine,
    pub profile: &'static Profile,
    /// These are copied from the model and its profile, since nearly every statement reads them.
    pub family: Family,
    pub map: MemoryMap,
    pub codes: &'static Codes,
    pub arithmetic: Arithmetic,
    pub costs: Costs,
    pub column: Column,
    /// This is SP between statements. It points at the error address, with the GO SUB stack above.
    pub stack: u16,
    /// The routines in progress, such as FN and VAL, would have put this many bytes on the Z80's stack.
    pub nesting: u16,
    /// Expressions are evaluated with no short cuts: see `eval::metered`.
    pub is_metered: bool,
    pub events: Events,
    pub names: Names,
    lines: LineCache,
    variables: VariableCache,
}

impl Store {
    pub fn new(machine: Machine) -> Self {
        let (model, profile) = (machine.model(), Profile::of(machine.model()));
        Self {
            machine,
            profile,
            family: model.family(),
            map: profile.memory,
            codes: &profile.codes,
            costs: Costs::of(model.family()),
            arithmetic: profile.arithmetic,
            column: Column::of(&profile.memory),
            is_metered: false,
            stack: 0,
            nesting: 0,
            events: Events::default(),
            names: Names::default(),
            lines: LineCache::default(),
            variables: VariableCache::default(),
        }
    }

    #[inline]
    pub fn model(&self) -> Model {
        self.machine.model()
    }

    #[inline]
    pub fn byte(&self, address: u16) -> u8 {
        self.machine.memory.byte(address)
    }

    #[inline]
    pub fn set_byte(&mut self, address: u16, value: u8) {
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

    /// Gives the number so many bytes on from `address`, such as a variable's value.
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

    /// Gives the Z80's registers, to read.
    #[inline]
    pub fn cpu(&self) -> &sinclair_machine::Cpu {
        &self.machine.cpu
    }

    /// Gives all of memory from `address` up.
    pub fn bytes_from(&self, address: u16) -> &[u8] {
        self.machine.memory.slice(address, usize::MAX)
    }

    #[inline]
    pub fn spend(&mut self, t_states: u32) {
        self.machine.clock.work(t_states);
    }

    /// Gives the address of the first byte after `address` that is not a blank.
    pub fn meaningful_after(&self, address: u16) -> u16 {
        let next = address.saturating_add(1);
        next.saturating_add(self.codes.skip_blanks(self.bytes_from(next)) as u16)
    }

    pub fn is_break_down(&self) -> bool {
        self.machine.keyboard.down().contains(Keys::breaking(self.family))
    }
}

impl Calculator for Store {
    #[inline(always)]
    fn arithmetic(&self) -> Arithmetic {
        self.arithmetic
    }

    #[inline(always)]
    fn costs(&self) -> Costs {
        self.costs
    }

    #[inline(always)]
    fn spend(&mut self, t_states: u32) {
        Store::spend(self, t_states);
    }
}

//! Evaluating with no short cuts, for when a program could tell.
//!
//! As a rule an operand is not stacked, so its room check is missing, and a name is never looked for among the parameters
//! that DEFADD points at. Once memory is nearly full, or DEFADD has been set by anything but FN, the program is lowered
//! again with each node wrapped in a [`Metered`], which does both. It stays so until the next command.

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::Name;

use super::nodes::{Metered, Num, Str, Target};
use super::trees::Trees;
use super::{Evaluator, operators, with_stack};
use crate::host::Crash;
use crate::stop::{Flow, Result};
use crate::store::{Destination, Events, Span};
use crate::{depth, firmware};

impl Evaluator {
    /// Gives up the short cuts if the time has come. This can be done only between walks.
    pub(super) fn meter_if_due(&mut self) {
        self.store.note_room();
        if self.store.events.has(Events::MEMORY_TIGHT) || self.store.parameters().is_some() {
            self.set_metered(true);
        }
    }

    pub(super) fn set_metered(&mut self, is_metered: bool) {
        self.store.events.clear(Events::MEMORY_TIGHT);
        self.set_alarms();
        if std::mem::replace(&mut self.store.is_metered, is_metered) != is_metered {
            self.run.trees = Trees::default();
        }
    }

    fn meter<N: Default, T>(&mut self, metered: &Metered<N>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deeper(metered.level, |basic| {
            basic.store.test_room(0, 0)?;
            let value = with_stack(|| work(basic))?;
            basic.store.test_room(metered.peak.into(), 0).and(Ok(value))
        })
    }

    #[inline(never)]
    pub(super) fn metered_number(&mut self, metered: &Metered<Num>) -> Result<Number> {
        self.meter(metered, |basic| match &metered.node {
            Num::Variable(name) if let Some(slot) = basic.store.find_argument(*name) => Ok(basic.store.number_at(slot)),
            Num::Function(function, operand) => {
                let operand = basic.number(operand)?;
                basic.store.test_peak(depth::of_function(basic.store.arithmetic, *function, operand))?;
                Ok(operators::function(&mut basic.store, *function, operand)?)
            }
            // The seed is changed only if there has been room to work it out.
            Num::Random => basic.store.test_peak(depth::RND).and_then(|()| basic.number(&Num::Random)),
            Num::Rounded(operand, peak) => {
                let number = basic.number(operand)?;
                basic.store.test_room(if number.is_small_integer() { 0 } else { usize::from(*peak) }, 0).and(Ok(number))
            }
            node => basic.number(node),
        })
    }

    #[inline(never)]
    pub(super) fn metered_string(&mut self, metered: &Metered<Str>) -> Result<Span> {
        self.meter(metered, |basic| match &metered.node {
            Str::Variable(name) if let Some(slot) = basic.store.find_argument(*name) => {
                basic.string(&Str::Argument(slot))
            }
            Str::Subscripted(name, subscripts) if let Some(slot) = basic.store.find_argument(*name) => {
                basic.sliced_by(Span::unstacked(basic.store.number_at(slot)), subscripts)
            }
            Str::Digits(operand) => {
                let number = basic.number(operand)?;
                basic.store.test_peak(depth::of_digits(number))?;
                firmware::str_function(basic, number)
            }
            node => basic.string(node),
        })
    }

    /// Finds a target whose name may be a parameter's. The ROM takes no slice of such a one.
    #[inline(never)]
    pub(super) fn locate_hidden(&mut self, name: Name, target: &Target) -> Result<Destination> {
        match (self.store.find_argument(name), target) {
            (None, _) => self.locate(target),
            (Some(_), Target::String(Str::Subscripted(..))) => Err(Report::Nonsense.into()),
            (Some(slot), _) => Ok(self.store.locate_argument(name, slot)),
        }
    }

    /// Gives the address that FOR takes for a variable's, if the name is a parameter's. FOR then makes room after it.
    #[cold]
    pub(super) fn parameter_as_variable(&mut self, name: Name) -> Result<Option<u16>> {
        match self.store.find_argument(name) {
            Some(slot) if slot > self.store.get(self.store.map.stkend) => Err(Crash::LoopOnParameter.into()),
            slot => Ok(slot.map(|slot| slot - 1)),
        }
    }

    /// Carries out NEXT. A parameter is never a loop's variable.
    pub(super) fn metered_next(&mut self, name: Name) -> Result<Flow> {
        if self.store.find_argument(name).is_some() {
            return Err(Report::NextWithoutFor.into());
        }
        self.store.test_peak(depth::ADDING_STEP)?;
        let flow = self.repeat_loop(name)?;
        self.store.test_peak(depth::TESTING_LIMIT).and(Ok(flow))
    }
}

//! Statements.

use sinclair_language::layout::variable::TOP_BIT;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Offset;
use sinclair_machine::Family;

use super::lower::{self, Text};
use super::nodes::{Action, Expr, Num, Place, Statement, Str, Target};
use super::position::Origin;
use super::{Evaluator, operators, spectrum, with_stack, zx81};
use crate::stop::{Flow, Result};
use crate::store::Destination;
use crate::{depth, firmware};

impl Evaluator {
    /// Carries out a statement, whose text ends at `end`.
    #[inline(never)]
    pub(super) fn execute(&mut self, action: &Action, end: Offset) -> Result<Flow> {
        match action {
            Action::Nothing => {}
            Action::Rem => return Ok(Flow::NextLine),
            Action::LetNumber(name, value) => {
                let value = self.number(value)?;
                match self.store.find_variable(*name) {
                    Some(address) => self.store.store_number(address, value),
                    None => drop(self.store.add_number(*name, value, depth::NEW_NUMBER)?),
                }
            }
            Action::LetElement(element, value) => {
                let (address, value) = (self.element(element)?, self.number(value)?);
                self.store.store_number(address.wrapping_sub(1), value);
            }
            Action::Let(assignment) => self.assignment(assignment)?,
            Action::If(condition) => {
                let condition = self.number(condition)?;
                return Ok(if self.store.arithmetic.is_zero(condition) { Flow::NextLine } else { Flow::Next });
            }
            Action::For(name, numbers) => return self.start_loop(*name, numbers, end),
            Action::Next(name) => return self.repeat_loop(*name),
            Action::GoToLine(line) => return self.jump(*line),
            Action::GoSubLine(line) => return self.go_sub(*line),
            Action::Return => return self.return_from_sub(),
            Action::Dim(element) => self.dimension(element)?,
            Action::GoTo(line) => return self.whole_number(line).and_then(|line| self.jump(line)),
            Action::GoSub(line) => return self.whole_number(line).and_then(|line| self.go_sub(line)),
            Action::Run(line) => {
                let flow = self.whole_number(line).and_then(|line| self.jump(line))?;
                self.publish(end);
                return firmware::clear_for_run(self).and(Ok(flow));
            }
            Action::MeteredNext(name) => return self.metered_next(*name),
            Action::Continue => return self.continue_program(),
            Action::Stop => return Err(Report::Stop.into()),
            Action::Read(targets) => targets.iter().try_for_each(|target| self.read_data(target))?,
            Action::Restore(line) => self.whole_number(line).map(|line| self.store.restore(line))?,
            Action::Poke(operands) => self.poke(operands, end)?,
            Action::Randomize(seed) => self.randomize(seed)?,
            Action::Command(command) => {
                self.publish(end);
                return match self.store.family {
                    Family::Zx81 => zx81::execute(self, command),
                    Family::Spectrum => spectrum::execute(self, command),
                };
            }
            Action::Overlong(action) => {
                // What the extra text does is settled as the statement ends, since machine code may have read it.
                let flow = self.execute(action, end)?;
                self.publish(end);
                self.store.redirect();
                return Ok(flow);
            }
            Action::Nonsense(before) => return Err(self.nonsense(before)),
        }
        Ok(Flow::Next)
    }

    fn assignment(&mut self, (target, value): &(Target, Expr)) -> Result<()> {
        let destination = self.locate_assigned(target)?;
        if let Destination::StringArgument(argument) = destination {
            std::hint::cold_path();
            return self.five_bytes(value, b':').and_then(|value| self.store.assign_string_argument(argument, value));
        }
        let value = self.value(value)?;
        self.store.assign(destination, value)
    }

    fn poke(&mut self, [address, value]: &[Num; 2], end: Offset) -> Result<()> {
        let [address, value] = self.numbers([address, value])?;
        let value = operators::poked_byte(self.store.arithmetic, value).ok_or(Report::IntegerOutOfRange)?;
        let address = self.store.to_word(address)?;
        self.publish(end);
        self.store.machine.poke(address, value);
        self.store.note_writes();
        Ok(())
    }

    fn randomize(&mut self, seed: &Num) -> Result<()> {
        self.whole_number(seed).map(|seed| firmware::set_seed(self, seed))
    }

    /// Finds LET's target. For a variable that is new, DEST points at its name in the line.
    #[inline(always)]
    pub(super) fn locate_assigned(&mut self, target: &Target) -> Result<Destination> {
        let destination = self.locate(target)?;
        if matches!(destination, Destination::NewNumber(_) | Destination::String { exists: false, .. }) {
            std::hint::cold_path();
            let keyword = self.store.meaningful_after(self.address_of(self.run.here.start).wrapping_sub(1));
            self.store.set(self.store.map.dest, self.store.meaningful_after(keyword));
        }
        Ok(destination)
    }

    /// Finds what `target` stands for, as the ROM does before it looks at the value.
    #[inline(always)]
    pub fn locate(&mut self, target: &Target) -> Result<Destination> {
        let address = match target {
            Target::Number(name) => match self.store.find_variable(*name) {
                Some(address) => address,
                None => return Ok(Destination::NewNumber(*name)),
            },
            Target::Element(element) => self.element(element)?.wrapping_sub(1),
            Target::String(Str::Variable(name)) => {
                return match self.store.find_variable(*name) {
                    None => Ok(Destination::String { name: *name, exists: false }),
                    Some(start) if self.store.byte(start) & TOP_BIT == 0 => Ok(self.store.locate_string(*name, start)),
                    Some(start) => self.subscripted_at(start, &[]).map(|span| self.store.locate_slice(span)),
                };
            }
            Target::String(part) => return self.string(part).map(|span| self.store.locate_slice(span)),
            Target::Hideable(name, target) => return self.locate_hidden(*name, target),
            Target::Nonsense(before) => return Err(self.nonsense(before)),
        };
        // Machine code finds an array by DEST, after an element is assigned to itself.
        self.store.set(self.store.map.dest, address);
        Ok(Destination::Number)
    }

    /// Carries out text that is one LET or POKE, between two statements of a run. It gives false for any other text.
    pub fn execute_assignment(&mut self, text: &[u8]) -> Result<bool> {
        let line = lower::line(&mut self.store, Text::Bytes(text), Place { statement: 1, ..Place::default() });
        let [Statement { action, end, .. }] = &line.statements[..] else { return Ok(false) };
        if !matches!(action, Action::LetNumber(..) | Action::LetElement(..) | Action::Let(_) | Action::Poke(_)) {
            return Ok(false);
        }
        self.run.origin = Origin::Address(self.store.temporary(text)?.address);
        let parameters =
            self.store.map.statements.map(|variables| (variables.defadd, self.store.get(variables.defadd)));
        let outcome = with_stack(|| self.execute(action, *end));
        if let (Err(_), Some((defadd, address))) = (outcome, parameters) {
            self.store.set(defadd, address);
        }
        (self.run.origin, self.store.nesting) = (Origin::Address(0), 0);
        self.store.clear_work_space();
        self.publish_afresh();
        outcome.and(Ok(true))
    }
}

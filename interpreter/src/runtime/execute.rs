//! Statements.

use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Action, Expr, Num, Offset, Target};

use super::{Core, Flow, Result};

impl Core {
    /// The statements that programs spend their time in, kept apart from the rest so that they stay small. `end` is
    /// where the statement's text ends.
    #[inline(always)]
    pub(super) fn execute(&mut self, action: &Action, end: Offset) -> Result<Flow> {
        match action {
            Action::LetNumber(name, value) => {
                let value = self.assigned_number(value)?;
                match self.find_variable(*name) {
                    Some(address) => self.store_number(address, value),
                    None => drop(self.add_number(*name, value, 0)?),
                }
                Ok(Flow::Next)
            }
            Action::LetElement(element, value) => {
                let (address, value) = (self.element(element)?, self.number(value)?);
                self.store_number(address.wrapping_sub(1), value);
                Ok(Flow::Next)
            }
            Action::Let(assignment) => self.assignment(assignment).and(Ok(Flow::Next)),
            Action::If(condition) => self.branch(condition),
            Action::Next(name) => self.repeat_loop(*name),
            Action::For(name, numbers) => self.start_loop(*name, numbers, end),
            Action::GoToLine(line) => self.jump(*line),
            Action::GoSubLine(line) => self.go_sub(*line),
            Action::Return => self.go_back(),
            Action::Nothing => Ok(Flow::Next),
            Action::Rem => Ok(Flow::NextLine),
            _ => self.execute_rarer(action, end),
        }
    }

    #[inline(never)]
    fn execute_rarer(&mut self, action: &Action, end: Offset) -> Result<Flow> {
        match action {
            Action::Dim(element) => self.dimension(element)?,
            Action::GoTo(line) => return self.whole_number(line).and_then(|line| self.jump(line)),
            Action::GoSub(line) => return self.whole_number(line).and_then(|line| self.go_sub(line)),
            Action::Run(line) => {
                let flow = self.whole_number(line).and_then(|line| self.jump(line))?;
                self.publish(end);
                return self.firmware.clear(self).and(Ok(flow));
            }
            Action::Continue => return self.carry_on(),
            Action::Stop => return Err(Report::Stop.into()),
            Action::Read(targets) => targets.iter().try_for_each(|target| self.read_data(target))?,
            Action::Restore(line) => self.whole_number(line).map(|line| self.restore(line))?,
            Action::Poke(operands) => self.poke(operands, end)?,
            Action::Randomize(seed) => self.randomize(seed)?,
            Action::Command(command) => {
                self.publish(end);
                return self.firmware.execute(self, command);
            }
            Action::Overlong(action) => {
                // What the extra text does is settled as the statement ends, since machine code may have read it.
                let flow = self.execute(action, end)?;
                self.publish(end);
                self.disturb();
                return Ok(flow);
            }
            Action::Nonsense(before) => return Err(self.nonsense(before)),
            _ => return self.execute(action, end),
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn assignment(&mut self, (target, value): &(Target, Expr)) -> Result<()> {
        let (destination, value) = (self.locate(target)?, self.value(value)?);
        self.assign(destination, value)
    }

    /// A negative value counts down from 256.
    fn poke(&mut self, [address, value]: &[Num; 2], end: Offset) -> Result<()> {
        let [address, value] = self.numbers([address, value])?;
        let value = match self.arithmetic.round(value) {
            Some((magnitude @ ..=0xFF, is_negative)) => {
                if is_negative {
                    (magnitude as u8).wrapping_neg()
                } else {
                    magnitude as u8
                }
            }
            _ => return Err(Report::IntegerOutOfRange.into()),
        };
        let address = self.whole(address)?;
        self.publish(end);
        self.machine.poke(address, value);
        self.note_writes();
        Ok(())
    }

    fn randomize(&mut self, seed: &Num) -> Result<()> {
        self.whole_number(seed).map(|seed| self.set_seed(seed))
    }

    /// RANDOMIZE.
    pub fn set_seed(&mut self, seed: u16) {
        let seed = match (seed, self.settings.seed) {
            (0, Some(chosen)) => chosen,
            (0, None) if let Some(chosen) = self.host.seed() => chosen,
            (0, None) => {
                self.catch_up();
                self.word(self.layout.frames)
            }
            (given, _) => given,
        };
        self.set_word(self.layout.seed, seed);
    }
}

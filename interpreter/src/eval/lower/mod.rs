//! Turns the syntax tree into the form that the walker runs. Every short cut that is chosen by shape is chosen here.

mod commands;
mod expressions;
mod levels;

use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::syntax::tree::{self, Offset};
use sinclair_language::syntax::{self, Fault, Name};

use self::levels::Levels;
use super::nodes::{Action, Element, Expr, Line, Num, Place, Statement, Target};
use super::text_cost;
use crate::depth;
use crate::firmware::spectrum::basic128;
use crate::store::Store;

/// A DEF FN's parameter, which hides the variable of the same name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parameter {
    pub name: Name,
    /// The argument's five bytes lie here.
    pub address: u16,
}

/// An expression that stands by itself: a DATA item, the body of a DEF FN, or text given to VAL or INPUT.
pub(super) struct Lowered {
    pub expr: Expr,
    pub end: Offset,
    /// Its text accounts for this many T-states.
    pub cost: u32,
    pub fault: Option<Fault>,
    /// For each number in its text, this has the bytes that it adds to the Z80's stack by then.
    pub constant_levels: Vec<u32>,
}

/// Where some text is to be read from.
#[derive(Clone, Copy)]
pub(super) enum Text<'a> {
    Memory(u16),
    Bytes(&'a [u8]),
}

impl<'a> Text<'a> {
    fn bytes(self, machine: &'a sinclair_machine::Machine) -> &'a [u8] {
        match self {
            Self::Memory(address) => machine.memory.slice(address, usize::MAX),
            Self::Bytes(bytes) => bytes,
        }
    }
}

/// Parses and lowers the expression at the start of `text`. The offsets in it count on from `offset`.
pub(super) fn expression(store: &mut Store, text: Text, offset: Offset, parameters: &[Parameter]) -> Lowered {
    let (model, bytes) = (store.model(), text.bytes(&store.machine));
    let parsed = syntax::expression(model, &mut store.names, bytes, offset);
    let cost = text_cost::of_text(model, &bytes[..usize::from(parsed.end.wrapping_sub(offset))]);
    let mut lowering = Lowering::new(store, (bytes, offset), parameters);
    let expr = lowering.value(&parsed.expr);
    Lowered { expr, end: parsed.end, cost, fault: parsed.fault, constant_levels: lowering.constant_levels }
}

/// Parses and lowers the statements at the start of `text`, the first of which lies at `first`.
#[cold]
pub(super) fn line(store: &mut Store, text: Text, first: Place) -> Line {
    let (model, bytes) = (store.model(), text.bytes(&store.machine));
    let overhead = basic128::statement_overhead(store);
    let parsed = syntax::line(model, &mut store.names, bytes, first.start, first.statement);
    let mut lowering = Lowering { is_statement: true, ..Lowering::new(store, (bytes, first.start), &[]) };
    let mut passing_cost = 0;
    let statements = parsed.statements.iter().map(|statement| {
        let [start, end] = [statement.start, statement.end].map(|at| usize::from(at.wrapping_sub(first.start)));
        passing_cost += text_cost::of_passing(model, &bytes[start..end]);
        lowering.may_have_printed = false;
        Statement {
            action: lowering.action(&statement.action),
            place: Place { statement: statement.number, start: statement.start, ..first },
            end: statement.end,
            cost: overhead + text_cost::of_statement(model, &bytes[start..end]),
            passing_cost,
            counted: !statement.is_empty && first.line != DIRECT_COMMAND,
            follows_then: statement.follows_then,
        }
    });
    Line { statements: statements.collect(), complete: parsed.complete }
}

struct Lowering<'a> {
    store: &'a Store,
    /// These are the bytes that were parsed, and the offset of the first.
    text: (&'a [u8], Offset),
    parameters: &'a [Parameter],
    /// This counts the functions met so far that can see, or upset, the calculator stack and DEST.
    observers: u32,
    levels: Levels,
    is_statement: bool,
    /// Turning a number into digits can leave a stray zero on the calculator stack, until the statement ends.
    may_have_printed: bool,
    constant_levels: Vec<u32>,
}

impl<'a> Lowering<'a> {
    fn new(store: &'a Store, text: (&'a [u8], Offset), parameters: &'a [Parameter]) -> Self {
        Self {
            store,
            text,
            parameters,
            observers: 0,
            levels: Levels::default(),
            is_statement: false,
            may_have_printed: false,
            constant_levels: Vec::new(),
        }
    }

    fn action(&mut self, action: &tree::Action) -> Action {
        match action {
            tree::Action::Nothing => Action::Nothing,
            tree::Action::Rem => Action::Rem,
            tree::Action::Let(target, value) => self.assignment(target, value),
            tree::Action::Dim(element) => Action::Dim(Box::new(self.sizes(element))),
            tree::Action::If(condition) => {
                Action::If(self.within(depth::OPERAND, 0, |lowering| lowering.number(condition)))
            }
            tree::Action::For(name, numbers) => {
                let operand =
                    |index| self.within(depth::OPERAND, index as u16, |lowering| lowering.number(&numbers[index]));
                Action::For(*name, Box::new(std::array::from_fn(operand)))
            }
            tree::Action::Next(name) if self.store.is_metered => Action::MeteredNext(*name),
            tree::Action::Next(name) => Action::Next(*name),
            tree::Action::GoTo(line) => self.jump(line, Action::GoToLine, Action::GoTo),
            tree::Action::GoSub(line) => self.jump(line, Action::GoSubLine, Action::GoSub),
            tree::Action::Return => Action::Return,
            tree::Action::Run(line) => Action::Run(self.optional_operand(line)),
            tree::Action::Continue => Action::Continue,
            tree::Action::Stop => Action::Stop,
            tree::Action::Read(targets) => Action::Read(targets.iter().map(|target| self.target(target)).collect()),
            tree::Action::Restore(line) => Action::Restore(self.optional_operand(line)),
            tree::Action::Poke(operands) => Action::Poke(Box::new(
                [0, 1].map(|index| self.nth_operand(index, depth::ROUNDING_TO_BYTE, &operands[index])),
            )),
            tree::Action::Randomize(seed) => Action::Randomize(self.optional_operand(seed)),
            tree::Action::Command(command) => Action::Command(Box::new(self.command(command))),
            tree::Action::Overlong(action) => Action::Overlong(Box::new(self.action(action))),
            tree::Action::Nonsense(before) => Action::Nonsense(self.values(before)),
        }
    }

    /// A constant line is rounded once, here.
    fn jump(&mut self, line: &tree::Num, fixed: fn(u16) -> Action, computed: fn(Num) -> Action) -> Action {
        match self.whole(depth::OPERAND, line) {
            Num::Constant(number) if let Some(line) = self.store.arithmetic.round_unsigned(number) => fixed(line),
            line => computed(line),
        }
    }

    /// A number is assigned without first setting DEST, unless something could tell.
    fn assignment(&mut self, target: &tree::Target, value: &tree::Expr) -> Action {
        let (sides, is_observed) = self.observed(|lowering| {
            (lowering.target(target), lowering.within(depth::ASSIGNED, 0, |lowering| lowering.value(value)))
        });
        match sides {
            _ if is_observed => Action::Let(Box::new(sides)),
            // LET a=a is how a program shows machine code where a variable is, by way of DEST.
            (Target::Number(name), Expr::Num(Num::Variable(same))) if name == same => Action::Let(Box::new(sides)),
            (Target::Number(name), Expr::Num(value)) => Action::LetNumber(name, value),
            (Target::Element(element), Expr::Num(value)) => Action::LetElement(Box::new(element), value),
            _ => Action::Let(Box::new(sides)),
        }
    }

    /// DIM keeps each size on the Z80's stack while it works out the rest.
    fn sizes(&mut self, element: &tree::Element) -> Element {
        let sizes = (0..).zip(&element.subscripts).map(|(index, size): (u16, _)| {
            let earlier = depth::LATER_SIZE.map(|bytes| bytes.saturating_mul(index.min(u8::MAX.into())));
            self.within(earlier, 0, |lowering| lowering.whole(depth::FIRST_SIZE, size))
        });
        Element { array: element.array, subscripts: sizes.collect() }
    }

    fn target(&mut self, target: &tree::Target) -> Target {
        let lowered = self.within(depth::TARGET, 0, |lowering| lowering.bare_target(target));
        match target {
            tree::Target::Number(name)
            | tree::Target::String(tree::Str::Variable(name) | tree::Str::Subscripted(name, _))
                if self.store.is_metered =>
            {
                Target::Hideable(*name, Box::new(lowered))
            }
            _ => lowered,
        }
    }

    fn bare_target(&mut self, target: &tree::Target) -> Target {
        match target {
            tree::Target::Number(name) => Target::Number(*name),
            tree::Target::Element(element) => Target::Element(self.element(element)),
            tree::Target::String(string) => Target::String(self.bare_string(string)),
            tree::Target::Nonsense(before) => Target::Nonsense(self.values(before)),
        }
    }

    /// Lowers something, and says whether it holds a function that can see the interpreter's own state.
    fn observed<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.observers;
        (lower(self), self.observers > before)
    }
}

//! Report 4 from evaluating alone.
//!
//! The ROM checks for room each time that it stacks an operand. Operands here are not stacked, so when memory is
//! nearly full each statement is first measured for the most that the ROM would have wanted.

use sinclair_language::layout::NUMBER_LENGTH;

use super::Evaluator;
use super::nodes::{Action, Command, Element, Expr, Item, Num, Str};
use crate::stop::Result;

/// An operator waits on the Z80's stack, and its left side on the calculator's.
const OPERATOR: usize = 2;
const LEFT_SIDE: usize = NUMBER_LENGTH;
/// This is what the ROM's search of an array has on the Z80's stack.
const SUBSCRIPT: usize = 20;

impl Evaluator {
    pub(super) fn test_headroom(&mut self, action: &Action) -> Result<()> {
        let depth = self.store.map.operand_depth;
        let (most, depth) = match action {
            Action::LetNumber(_, value) => (number(value), self.store.map.assigned_depth),
            Action::LetElement(target, value) => (element(target).max(number(value)), self.store.map.assigned_depth),
            Action::Let(assignment) => (value(&assignment.1), self.store.map.assigned_depth),
            Action::If(operand) | Action::GoTo(operand) | Action::GoSub(operand) => (number(operand), depth),
            Action::GoToLine(_) | Action::GoSubLine(_) => (NUMBER_LENGTH, depth),
            Action::For(_, operands) => (in_a_row(&operands[..]), depth),
            Action::Poke(operands) => (in_a_row(&operands[..]), depth),
            Action::Command(command) => match &**command {
                Command::Print(_, items) if let Some(Item::Value(first)) = items.first() => {
                    (value(first), self.store.map.printed_depth)
                }
                _ => (0, 0),
            },
            _ => (0, 0),
        };
        self.store.test_room(most, depth).or_else(|stop| if most == 0 { Ok(()) } else { Err(stop) })
    }
}

fn value(expr: &Expr) -> usize {
    match expr {
        Expr::Num(expr) => number(expr),
        Expr::Str(expr) => string(expr),
    }
}

fn binary(left: usize, right: usize) -> usize {
    left.max(LEFT_SIDE + OPERATOR + right)
}

fn in_a_row(operands: &[Num]) -> usize {
    operands.iter().enumerate().map(|(before, operand)| before * LEFT_SIDE + number(operand)).max().unwrap_or(0)
}

fn element(element: &Element) -> usize {
    SUBSCRIPT + element.subscripts.iter().map(number).max().unwrap_or(0)
}

fn number(expr: &Num) -> usize {
    use Num::*;
    match expr {
        Add(sides)
        | Subtract(sides)
        | Multiply(sides)
        | Divide(sides)
        | Power(sides)
        | And(sides)
        | Or(sides)
        | Compare(_, sides) => binary(number(&sides[0]), number(&sides[1])),
        CompareStrings(_, sides) => binary(string(&sides[0]), string(&sides[1])),
        Stacked(_, sides) => binary(value(&sides[0]), value(&sides[1])),
        Negate(operand) | Function(_, operand) | Peek(operand, _) | Usr(operand, _) => OPERATOR + number(operand),
        Code(operand) | Len(operand) | Val(operand) => OPERATOR + string(operand),
        Element(subscripted) => element(subscripted),
        _ => NUMBER_LENGTH,
    }
}

fn string(expr: &Str) -> usize {
    match expr {
        Str::Join(sides) => binary(string(&sides[0]), string(&sides[1])),
        Str::Chr(operand) | Str::Digits(operand) => OPERATOR + number(operand),
        _ => NUMBER_LENGTH,
    }
}

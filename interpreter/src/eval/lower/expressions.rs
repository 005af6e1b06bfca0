//! Lowers expressions.

use std::ops::Range;

use sinclair_language::keyword::Keyword;
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::{self, Operator};

use super::Lowering;
use crate::eval::nodes::{Call, Element, Expr, Num, Str, Subscript};

/// The system variables of both families lie in this range.
const SYSTEM_VARIABLES: Range<u16> = 16384..23755;

/// A tree can be a thousand nodes deep, which a small thread's stack would not hold.
fn with_room<T>(lower: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 16, 1 << 20, lower)
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expr: &tree::Expr) -> Expr {
        match expr {
            tree::Expr::Num(number) => Expr::Num(self.number(number)),
            tree::Expr::Str(string) => Expr::Str(self.string(string)),
        }
    }

    pub(super) fn values(&mut self, exprs: &[tree::Expr]) -> Box<[Expr]> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn numbers(&mut self, exprs: &[tree::Num]) -> Box<[Num]> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    pub(super) fn several<const N: usize>(&mut self, exprs: &[tree::Num; N]) -> Box<[Num; N]> {
        Box::new(exprs.each_ref().map(|expr| self.number(expr)))
    }

    pub(super) fn optional(&mut self, expr: &Option<tree::Num>) -> Option<Num> {
        expr.as_ref().map(|expr| self.number(expr))
    }

    pub(super) fn number(&mut self, expr: &tree::Num) -> Num {
        self.observers += u32::from(self.is_observer(expr));
        with_room(|| match expr {
            tree::Num::Constant(number) => Num::Constant(*number),
            tree::Num::Variable(name) => self.argument(*name).map_or(Num::Variable(*name), Num::Argument),
            tree::Num::Element(element) => Num::Element(Box::new(self.element(element))),
            tree::Num::Binary(operator, sides) => {
                let left = self.number(&sides[0]);
                match self.observed(|lowering| lowering.number(&sides[1])) {
                    (right, true) => Num::Stacked(*operator, Box::new([left, right].map(Expr::Num))),
                    (right, false) => binary(*operator, Box::new([left, right])),
                }
            }
            tree::Num::CompareStrings(relation, sides) => match self.strings(sides) {
                (sides, true) => Num::Stacked(Operator::Compare(*relation), Box::new(sides.map(Expr::Str))),
                (sides, false) => Num::CompareStrings(*relation, Box::new(sides)),
            },
            tree::Num::Negate(operand) => Num::Negate(self.number(operand).into()),
            tree::Num::Function(function, operand) => Num::Function(*function, self.number(operand).into()),
            tree::Num::Code(operand) => Num::Code(self.string(operand).into()),
            tree::Num::Len(operand) => Num::Len(self.string(operand).into()),
            tree::Num::Val(operand) => Num::Val(self.string(operand).into()),
            tree::Num::Random => Num::Random,
            tree::Num::Peek(address, end) => Num::Peek(self.number(address).into(), *end),
            tree::Num::Usr(address, end) => Num::Usr(self.number(address).into(), *end),
            tree::Num::Udg(operand) => Num::Udg(self.string(operand).into()),
            tree::Num::Call(call) => Num::Call(self.call(call)),
            tree::Num::Firmware(function, arguments) => Num::Firmware(*function, self.numbers(arguments)),
            tree::Num::Nonsense(before) => Num::Nonsense(self.values(before)),
        })
    }

    pub(super) fn string(&mut self, expr: &tree::Str) -> Str {
        use tree::Str::{Call, Digits, Firmware, Val};
        self.observers += u32::from(matches!(expr, Digits(_) | Val(_) | Call(_) | Firmware(Keyword::Screen, _)));
        with_room(|| match expr {
            tree::Str::Literal(offset, length) => Str::Literal(*offset, *length),
            tree::Str::Unquoted(bytes) => Str::Unquoted(bytes.clone()),
            tree::Str::Variable(name) => self.argument(*name).map_or(Str::Variable(*name), Str::Argument),
            tree::Str::Subscripted(name, subscripts) => {
                match (self.argument(*name).map(Str::Argument), &subscripts[..]) {
                    (None, _) => Str::Subscripted(*name, subscripts.iter().map(|each| self.subscript(each)).collect()),
                    (Some(argument), [slice]) => Str::Slice(argument.into(), self.subscript(slice).into()),
                    // An argument is never an array.
                    (Some(argument), _) => Str::Nonsense(Box::new([Expr::Str(argument)])),
                }
            }
            tree::Str::Slice(string, slice) => Str::Slice(self.string(string).into(), self.subscript(slice).into()),
            tree::Str::Join(sides) => match self.strings(sides) {
                (sides, true) => Str::Stacked(Operator::Add, Box::new(sides.map(Expr::Str))),
                (sides, false) => Str::Join(Box::new(sides)),
            },
            tree::Str::And(string, condition) => {
                let left = self.string(string);
                match self.observed(|lowering| lowering.number(condition)) {
                    (right, true) => Str::Stacked(Operator::And, Box::new([Expr::Str(left), Expr::Num(right)])),
                    (right, false) => Str::And(left.into(), right.into()),
                }
            }
            tree::Str::Chr(code) => Str::Chr(self.number(code).into()),
            tree::Str::Digits(number) => Str::Digits(self.number(number).into()),
            tree::Str::Val(operand) => Str::Val(self.string(operand).into()),
            tree::Str::Call(call) => Str::Call(self.call(call)),
            tree::Str::Firmware(function, arguments) => Str::Firmware(*function, self.numbers(arguments)),
            tree::Str::Nonsense(before) => Str::Nonsense(self.values(before)),
        })
    }

    /// Lowers an operator's two strings, and says whether the right one can see the left one waiting.
    fn strings(&mut self, [left, right]: &[tree::Str; 2]) -> ([Str; 2], bool) {
        let left = self.string(left);
        let (right, is_observed) = self.observed(|lowering| lowering.string(right));
        ([left, right], is_observed)
    }

    pub(super) fn element(&mut self, element: &tree::Element) -> Element {
        Element { array: element.array, subscripts: self.numbers(&element.subscripts) }
    }

    fn subscript(&mut self, subscript: &tree::Subscript) -> Subscript {
        match subscript {
            tree::Subscript::Index(index) => Subscript::Index(self.number(index)),
            tree::Subscript::Range(first, last) => Subscript::Range(self.optional(first), self.optional(last)),
        }
    }

    fn call(&mut self, call: &tree::Call) -> Box<Call> {
        Box::new(Call { letter: call.letter, gives_string: call.gives_string, arguments: self.values(&call.arguments) })
    }

    fn argument(&self, name: Name) -> Option<u16> {
        self.parameters.iter().find(|parameter| parameter.name == name).map(|parameter| parameter.address)
    }

    fn is_observer(&self, expr: &tree::Num) -> bool {
        match expr {
            tree::Num::Peek(address, _) if let tree::Num::Constant(address) = **address => {
                self.arithmetic.round(address).is_some_and(|(address, _)| SYSTEM_VARIABLES.contains(&address))
            }
            _ => matches!(expr, tree::Num::Usr(..) | tree::Num::Val(_) | tree::Num::Call(_)),
        }
    }
}

/// Each operator has a node of its own, so that running it takes one branch and not two.
fn binary(operator: Operator, operands: Box<[Num; 2]>) -> Num {
    match operator {
        Operator::Add => Num::Add(operands),
        Operator::Subtract => Num::Subtract(operands),
        Operator::Multiply => Num::Multiply(operands),
        Operator::Divide => Num::Divide(operands),
        Operator::Power => Num::Power(operands),
        Operator::And => Num::And(operands),
        Operator::Or => Num::Or(operands),
        Operator::Compare(relation) => Num::Compare(relation, operands),
    }
}

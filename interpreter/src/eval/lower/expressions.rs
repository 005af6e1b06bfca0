//! Lowers expressions.

use std::ops::Range;

use sinclair_language::keyword::Keyword;
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::{self, Operator};

use super::Lowering;
use crate::depth::{self, Depth};
use crate::eval::nodes::{Call, Element, Expr, LiteralNumeral, Num, Str, Subscript};
use crate::eval::numeral::Numeral;

/// The system variables of both families lie in this range.
const SYSTEM_VARIABLES: Range<u16> = 16384..23755;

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

    pub(super) fn optional(&mut self, level: Depth, expr: &Option<tree::Num>) -> Option<Num> {
        expr.as_ref().map(|expr| self.whole(level, expr))
    }

    pub(super) fn number(&mut self, expr: &tree::Num) -> Num {
        let node = self.node(peak_of_number(expr), Num::Metered, |lowering| lowering.bare_number(expr));
        self.observers += u32::from(self.is_observer(expr) && !matches!(node, Num::Numeral(_)));
        node
    }

    /// Reads VAL's operand once and for all, if it is a literal that is just a number.
    fn numeral(&mut self, operand: &tree::Str) -> Option<Num> {
        let &tree::Str::Literal(offset, length) = operand else { return None };
        let text = self.text.0.get(offset.wrapping_sub(self.text.1).into()..)?.get(..length.into())?;
        let (checked, level) = (Numeral::read(self.store, text)?, self.levels.uncounted());
        Some(Num::Numeral(Box::new(LiteralNumeral { text: (offset, length), checked, level })))
    }

    fn bare_number(&mut self, expr: &tree::Num) -> Num {
        let levels = self.levels;
        match expr {
            tree::Num::Constant(number) => {
                self.constant_levels.extend((!self.is_statement).then_some(levels.level));
                Num::Constant(*number)
            }
            tree::Num::Pi => Num::Constant(self.store.arithmetic.pi()),
            tree::Num::Bracketed(inner) => self.within(depth::BRACKETS, 0, |lowering| lowering.number(inner)),
            tree::Num::Variable(name) => self.argument(*name).map_or(Num::Variable(*name), Num::Argument),
            tree::Num::Element(element) => Num::Element(Box::new(self.element(element))),
            tree::Num::Binary(operator, sides) => {
                let left = self.number(&sides[0]);
                match self.right_side(|lowering| lowering.number(&sides[1])) {
                    (right, true) => Num::Stacked(*operator, Box::new([left, right].map(Expr::Num))),
                    (right, false) => binary(*operator, Box::new([left, right])),
                }
            }
            tree::Num::CompareStrings(relation, sides) => match self.strings(sides) {
                (sides, true) => Num::Stacked(Operator::Compare(*relation), Box::new(sides.map(Expr::Str))),
                (sides, false) => Num::CompareStrings(*relation, Box::new(sides)),
            },
            tree::Num::Negate(operand) => Num::Negate(self.number_operand(operand)),
            tree::Num::Function(function, operand) => Num::Function(*function, self.number_operand(operand)),
            tree::Num::Code(operand) => Num::Code(self.string_operand(operand)),
            tree::Num::Len(operand) => Num::Len(self.string_operand(operand)),
            tree::Num::Val(operand) if let Some(numeral) = self.numeral(operand) => numeral,
            tree::Num::Val(operand) => Num::Val(self.string_operand(operand), levels.uncounted()),
            tree::Num::Random => Num::Random,
            tree::Num::Peek(address, end) => Num::Peek(self.whole_operand(address).into(), *end, levels.waiting),
            tree::Num::Usr(address, end) => Num::Usr(self.whole_operand(address).into(), *end, levels.uncounted()),
            tree::Num::Udg(operand) => Num::Udg(self.string_operand(operand)),
            tree::Num::Call(call) => Num::Call(self.call(call)),
            tree::Num::Firmware(function, arguments) => Num::Firmware(*function, self.arguments(arguments)),
            tree::Num::Nonsense(before) => Num::Nonsense(self.values(before)),
        }
    }

    pub(super) fn string(&mut self, expr: &tree::Str) -> Str {
        use tree::Str::{Call, Digits, Firmware, Val};
        self.observers += u32::from(matches!(expr, Digits(_) | Val(_) | Call(_) | Firmware(Keyword::Screen, _)));
        self.node(peak_of_string(expr), Str::Metered, |lowering| lowering.bare_string(expr))
    }

    pub(super) fn bare_string(&mut self, expr: &tree::Str) -> Str {
        match expr {
            tree::Str::Literal(offset, length) => Str::Literal(*offset, *length),
            tree::Str::Bracketed(inner) => self.within(depth::BRACKETS, 0, |lowering| lowering.string(inner)),
            tree::Str::Unquoted(bytes) => Str::Unquoted(bytes.clone()),
            tree::Str::Variable(name) => self.argument(*name).map_or(Str::Variable(*name), Str::Argument),
            tree::Str::Subscripted(name, subscripts) => {
                let subscripts = subscripts.iter().map(|each| self.subscript(depth::SUBSCRIPT, each)).collect();
                match self.argument(*name) {
                    None => Str::Subscripted(*name, subscripts),
                    Some(slot) => Str::Slice(Str::Argument(slot).into(), subscripts),
                }
            }
            tree::Str::Slice(string, slice) => {
                Str::Slice(self.string(string).into(), Box::new([self.subscript(depth::SLICE, slice)]))
            }
            tree::Str::Join(sides) => match self.strings(sides) {
                (sides, true) => Str::Stacked(Operator::Add, Box::new(sides.map(Expr::Str))),
                (sides, false) => Str::Join(Box::new(sides)),
            },
            tree::Str::And(string, condition) => {
                let left = self.string(string);
                match self.right_side(|lowering| lowering.number(condition)) {
                    (right, true) => Str::Stacked(Operator::And, Box::new([Expr::Str(left), Expr::Num(right)])),
                    (right, false) => Str::And(left.into(), right.into()),
                }
            }
            tree::Str::Chr(code) => Str::Chr(self.whole_operand(code).into()),
            tree::Str::Digits(number) => {
                self.may_have_printed = true;
                Str::Digits(self.number_operand(number))
            }
            tree::Str::Val(operand) => Str::Val(self.string_operand(operand), self.levels.uncounted()),
            tree::Str::Call(call) => Str::Call(self.call(call)),
            tree::Str::Firmware(function, arguments) => Str::Firmware(*function, self.arguments(arguments)),
            tree::Str::Nonsense(before) => Str::Nonsense(self.values(before)),
        }
    }

    fn number_operand(&mut self, expr: &tree::Num) -> Box<Num> {
        self.within(depth::OPERATOR, 0, |lowering| lowering.number(expr)).into()
    }

    fn whole_operand(&mut self, expr: &tree::Num) -> Num {
        self.rounded(depth::OPERATOR, 0, depth::ROUNDING_IN_FUNCTION, expr)
    }

    fn string_operand(&mut self, expr: &tree::Str) -> Box<Str> {
        self.within(depth::OPERATOR, 0, |lowering| lowering.string(expr)).into()
    }

    /// Lowers an operator's right side, and says whether it can see the left one waiting.
    fn right_side<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        self.observed(|lowering| lowering.within(depth::OPERATOR, 1, lower))
    }

    fn strings(&mut self, [left, right]: &[tree::Str; 2]) -> ([Str; 2], bool) {
        let left = self.string(left);
        let (right, is_observed) = self.right_side(|lowering| lowering.string(right));
        ([left, right], is_observed)
    }

    fn arguments(&mut self, arguments: &[tree::Num]) -> Box<[Num]> {
        match arguments {
            [first, second] => Box::new([
                self.rounded(depth::FIRST_ARGUMENT, 0, depth::ROUNDING_PLACE, first),
                self.rounded(depth::SECOND_ARGUMENT, 1, depth::ROUNDING_PLACE, second),
            ]),
            _ => arguments.iter().map(|operand| self.whole_operand(operand)).collect(),
        }
    }

    pub(super) fn element(&mut self, element: &tree::Element) -> Element {
        let subscripts = element.subscripts.iter().map(|subscript| self.whole(depth::SUBSCRIPT, subscript));
        Element { array: element.array, subscripts: subscripts.collect() }
    }

    fn subscript(&mut self, level: Depth, subscript: &tree::Subscript) -> Subscript {
        match subscript {
            tree::Subscript::Index(index) => Subscript::Index(self.whole(level, index)),
            tree::Subscript::Range(first, last) => {
                Subscript::Range(self.optional(level, first), self.optional(level, last))
            }
        }
    }

    fn call(&mut self, call: &tree::Call) -> Box<Call> {
        let arguments = self.within(depth::FIRST_ARGUMENT, 0, |lowering| lowering.values(&call.arguments));
        Box::new(Call {
            letter: call.letter,
            gives_string: call.gives_string,
            arguments,
            level: self.levels.uncounted(),
        })
    }

    fn argument(&self, name: Name) -> Option<u16> {
        self.parameters.iter().find(|parameter| parameter.name == name).map(|parameter| parameter.address)
    }

    fn is_observer(&self, expr: &tree::Num) -> bool {
        match expr {
            tree::Num::Peek(address, _) if let tree::Num::Constant(address) = **address => {
                self.store.arithmetic.round(address).is_some_and(|(address, _)| SYSTEM_VARIABLES.contains(&address))
            }
            // Only in a statement's own text is it known how many values wait.
            tree::Num::Peek(..) => !self.is_statement || self.may_have_printed,
            tree::Num::Firmware(function, _) => *function == Keyword::Free,
            _ => matches!(expr, tree::Num::Usr(..) | tree::Num::Val(_) | tree::Num::Call(_)),
        }
    }
}

/// Gives the peak that does not depend on the operands' values.
fn peak_of_number(expr: &tree::Num) -> Depth {
    use tree::Num::*;
    match expr {
        Pi => depth::PI,
        CompareStrings(..) => depth::STRING_COMPARISON,
        Code(_) | Len(_) | Peek(..) | Usr(..) | Udg(_) | Firmware(Keyword::In, _) => depth::WHOLE_RESULT,
        Firmware(..) => depth::PLACE_RESULT,
        _ => depth::NUMBER,
    }
}

fn peak_of_string(expr: &tree::Str) -> Depth {
    use tree::Str::*;
    match expr {
        Variable(_) | Subscripted(..) => depth::STRING_VARIABLE,
        Join(_) => depth::JOIN,
        Chr(_) | Digits(_) => depth::STRING_RESULT,
        _ => depth::LITERAL,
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

//! Builds the node for an operator or function, by the types of its operands.

use super::grammar::Grammar;
use super::tree::{Expr, Num, Operator, Str};
use crate::keyword::Keyword;

const NUMBER_NEEDED: &str = "a number is needed here, not a string";
const STRING_NEEDED: &str = "a string is needed here, not a number";

#[derive(Clone, Copy)]
pub(super) enum Prefix {
    Plus,
    Minus,
    Function(Keyword),
}

impl Grammar<'_> {
    /// `end` is the index after the expression.
    pub(super) fn as_number(&self, expr: Expr, end: usize) -> Num {
        match expr {
            Expr::Num(number) => number,
            string => Num::Nonsense(self.nonsense(end, NUMBER_NEEDED, [string])),
        }
    }

    pub(super) fn as_string(&self, expr: Expr, end: usize) -> Str {
        match expr {
            Expr::Str(string) => string,
            number => Str::Nonsense(self.nonsense(end, STRING_NEEDED, [number])),
        }
    }

    pub(super) fn unary(&self, prefix: Prefix, operand: Expr, end: usize) -> Expr {
        let number = |operand| Box::new(self.as_number(operand, end));
        let string = |operand| Box::new(self.as_string(operand, end));
        let keyword = match prefix {
            Prefix::Plus => return operand,
            Prefix::Minus => return Expr::Num(Num::Negate(number(operand))),
            Prefix::Function(keyword) => keyword,
        };
        match keyword {
            Keyword::Code => Expr::Num(Num::Code(string(operand))),
            Keyword::Len => Expr::Num(Num::Len(string(operand))),
            Keyword::Val => Expr::Num(Num::Val(string(operand))),
            Keyword::Peek => Expr::Num(Num::Peek(number(operand), self.offset(end))),
            Keyword::Usr if self.is_spectrum() && matches!(operand, Expr::Str(_)) => {
                Expr::Num(Num::Udg(string(operand)))
            }
            Keyword::Usr => Expr::Num(Num::Usr(number(operand), self.offset(end))),
            Keyword::In => Expr::Num(Num::Firmware(keyword, Box::new([*number(operand)]))),
            Keyword::Inkey => Expr::Str(Str::Firmware(keyword, Box::new([*number(operand)]))),
            Keyword::ValString => Expr::Str(Str::Val(string(operand))),
            Keyword::Str => Expr::Str(Str::Digits(number(operand))),
            Keyword::Chr => Expr::Str(Str::Chr(number(operand))),
            _ => Expr::Num(Num::Function(keyword, number(operand))),
        }
    }

    /// `at` is the operator's index, and `end` the index after its right side.
    pub(super) fn binary(&self, left: Expr, (operator, at): (Operator, usize), right: Expr, end: usize) -> Expr {
        use Operator::*;
        let right = match (&left, operator) {
            (Expr::Num(_), _) | (_, And) => Expr::Num(self.as_number(right, end)),
            (_, Add | Compare(_)) => Expr::Str(self.as_string(right, end)),
            _ => return Expr::Num(Num::Nonsense(self.nonsense(at, "this operator doesn't work on strings", [left]))),
        };
        match (left, right) {
            (Expr::Num(left), Expr::Num(right)) => Expr::Num(Num::Binary(operator, Box::new([left, right]))),
            (Expr::Str(left), Expr::Num(right)) => Expr::Str(Str::And(Box::new(left), Box::new(right))),
            (left, right) => {
                let operands = Box::new([self.as_string(left, at), self.as_string(right, end)]);
                match operator {
                    Compare(relation) => Expr::Num(Num::CompareStrings(relation, operands)),
                    _ => Expr::Str(Str::Join(operands)),
                }
            }
        }
    }
}

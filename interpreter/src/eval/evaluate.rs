//! Numeric expressions. Both sides of every operator are evaluated, left first.

use sinclair_language::layout::variable::VALUE;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Operator;

use super::nodes::{Expr, Num};
use super::{Evaluator, operators, spectrum};
use crate::depth;
use crate::stop::{Result, Stop};
use crate::store::{Span, Value};

impl Evaluator {
    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Num(number) => self.number(number).map(Value::Number),
            Expr::Str(string) => self.string(string).map(Value::String),
        }
    }

    /// Most operands are constants or simple variables, so those need no call.
    #[inline(always)]
    pub fn number(&mut self, expr: &Num) -> Result<Number> {
        match expr {
            Num::Constant(number) => Ok(*number),
            Num::Variable(name) => self.store.variable(*name).map(|address| self.store.field(address, VALUE)),
            _ => self.operation(expr),
        }
    }

    /// Evaluates a command's operands. They wait on the calculator stack, where a fault in SCREEN$ or STR$ can displace
    /// them.
    #[inline(always)]
    pub fn numbers<const N: usize>(&mut self, exprs: [&Num; N]) -> Result<[Number; N]> {
        let is_stacked = exprs[1..].iter().any(|later| !matches!(later, Num::Constant(_) | Num::Variable(_)));
        let mut numbers = [Number::ZERO; N];
        // Unlike a zip of the two arrays, this loop is unrolled.
        for index in 0..N {
            numbers[index] = self.number(exprs[index])?;
            if is_stacked {
                self.store.push(Value::Number(numbers[index]))?;
            }
        }
        if is_stacked {
            numbers.iter_mut().rev().for_each(|number| *number = self.store.pop());
        }
        Ok(numbers)
    }

    #[inline(always)]
    pub fn whole_number(&mut self, expr: &Num) -> Result<u16> {
        let number = self.number(expr)?;
        self.store.to_word(number)
    }

    /// Evaluates the operations that programs spend their time in. The rest are kept apart, so that this stays small.
    fn operation(&mut self, expr: &Num) -> Result<Number> {
        match expr {
            Num::Add(operands) => self.apply_to(Operator::Add, operands),
            Num::Subtract(operands) => self.apply_to(Operator::Subtract, operands),
            Num::Multiply(operands) => self.apply_to(Operator::Multiply, operands),
            Num::Divide(operands) => self.apply_to(Operator::Divide, operands),
            Num::Compare(relation, operands) => self.apply_to(Operator::Compare(*relation), operands),
            Num::Element(element) => self.element(element).map(|address| self.store.number_at(address)),
            _ => self.rarer_operation(expr),
        }
    }

    #[inline(never)]
    fn rarer_operation(&mut self, expr: &Num) -> Result<Number> {
        let arithmetic = self.store.arithmetic;
        match expr {
            Num::Argument(address) => Ok(self.store.number_at(*address)),
            Num::Power(operands) => self.apply_to(Operator::Power, operands),
            Num::And(operands) => self.apply_to(Operator::And, operands),
            Num::Or(operands) => self.apply_to(Operator::Or, operands),
            Num::CompareStrings(relation, operands) => Ok(arithmetic.truth(self.compare_strings(*relation, operands)?)),
            Num::Stacked(operator, operands) => self.stacked(*operator, operands),
            Num::Negate(operand) => Ok(arithmetic.negate(self.number(operand)?)),
            Num::Function(function, operand) => {
                let operand = self.number(operand)?;
                Ok(operators::function(&mut self.store, *function, operand)?)
            }
            Num::Code(string) => self.string(string).map(|span| arithmetic.whole(self.store.first_code(span))),
            Num::Len(string) => self.string(string).map(|span| arithmetic.whole(span.length)),
            Num::Val(string, level) => self.val(string, false, *level),
            Num::Numeral(numeral) => self.val_of_literal(numeral),
            Num::Random => Ok(self.random()),
            Num::Peek(address, reached, waiting) => self.peek_function(address, *reached, *waiting),
            Num::Usr(address, reached, level) => {
                let address = self.whole_number(address)?;
                self.deeper(*level, |basic| basic.usr(address, *reached))
            }
            Num::Udg(string) => self.string(string).and_then(|span| operators::udg_address(&mut self.store, span)),
            Num::Call(call) => self.call(call),
            Num::Firmware(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                spectrum::number(&mut self.store, *function, &arguments)
            }
            Num::Metered(metered) => self.metered_number(metered),
            Num::Rounded(operand, _) => self.number(operand),
            Num::Nonsense(before) => Err(self.nonsense(before)),
            _ => self.number(expr),
        }
    }

    #[inline(always)]
    fn apply_to(&mut self, operator: Operator, [left, right]: &[Num; 2]) -> Result<Number> {
        let (left, right) = (self.number(left)?, self.number(right)?);
        Ok(operators::apply(&mut self.store, operator, left, right)?)
    }

    /// Gives the result as five bytes, whatever its type.
    pub(super) fn stacked(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<Number> {
        let first = self.five_bytes(left, b'+')?;
        self.store.push(Value::Number(first))?;
        let second = self.value(right)?.stacked();
        let first = self.store.pop();
        if operator == Operator::Power {
            self.store.test_peak(depth::of_power(first))?;
        }
        let Expr::Str(_) = left else { return Ok(operators::apply(&mut self.store, operator, first, second)?) };
        let (left, right) = (Span::unstacked(first), Span::unstacked(second));
        Ok(match operator {
            Operator::Compare(relation) => {
                self.store.arithmetic.truth(self.store.relate_strings(relation, left, right))
            }
            Operator::And => left.only_if(second).stacked(0),
            _ => self.store.join(left, right)?.stacked(0),
        })
    }

    pub(super) fn arguments(&mut self, arguments: &[Num]) -> Result<Vec<Number>> {
        match arguments {
            [first, second] => self.numbers([first, second]).map(Vec::from),
            _ => arguments.iter().map(|argument| self.number(argument)).collect(),
        }
    }

    /// Evaluates what came before a fault, which may itself fail first.
    #[cold]
    pub fn nonsense(&mut self, before: &[Expr]) -> Stop {
        before.iter().find_map(|expr| self.value(expr).err()).unwrap_or(Report::Nonsense.into())
    }

    fn random(&mut self) -> Number {
        let (seed, number) = self.store.arithmetic.random(self.store.get(self.store.map.seed));
        self.store.set(self.store.map.seed, seed);
        number
    }
}

//! Numeric expressions. Both sides of every operator are evaluated, left first.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Fault, Number, Relation};
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Expr, Num, Offset, Operator};

use super::variables::VALUE;
use super::{Core, Flow, Result, Span, Stop, Value, cost};

/// User-defined graphics: the pointer to them, how many there are, and the first one's code.
const UDG: u16 = 23675;
const UDG_COUNT: u8 = 21;
const FIRST_UDG: u8 = 144;

impl Core {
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
            Num::Variable(name) => self.variable(*name).map(|address| self.field(address, VALUE)),
            _ => self.operation(expr),
        }
    }

    /// A command's operands. They wait on the calculator stack, where a fault in SCREEN$ or STR$ can displace them.
    #[inline(always)]
    pub fn numbers<const N: usize>(&mut self, exprs: [&Num; N]) -> Result<[Number; N]> {
        let is_stacked = exprs[1..].iter().any(|later| !matches!(later, Num::Constant(_) | Num::Variable(_)));
        let mut numbers = [Number::ZERO; N];
        for (number, expr) in numbers.iter_mut().zip(exprs) {
            *number = self.number(expr)?;
            if is_stacked {
                self.push(Value::Number(*number))?;
            }
        }
        if is_stacked {
            numbers.iter_mut().rev().for_each(|number| *number = self.pop());
        }
        Ok(numbers)
    }

    /// A LET often ends in a sum or a difference, so those need no call either.
    #[inline(always)]
    pub(super) fn assigned_number(&mut self, expr: &Num) -> Result<Number> {
        match expr {
            Num::Add(operands) => self.apply_to(Operator::Add, operands),
            Num::Subtract(operands) => self.apply_to(Operator::Subtract, operands),
            _ => self.number(expr),
        }
    }

    #[inline(always)]
    fn operands(&mut self, [left, right]: &[Num; 2]) -> Result<(Number, Number)> {
        Ok((self.number(left)?, self.number(right)?))
    }

    /// Rounded, and from 0 to 65535.
    #[inline(always)]
    pub fn whole(&mut self, number: Number) -> Result<u16> {
        Ok(self.rounded(number).ok_or(Report::IntegerOutOfRange)?)
    }

    #[inline(always)]
    pub(super) fn rounded(&mut self, number: Number) -> Option<u16> {
        if !number.is_small_integer() {
            self.spend(self.costs.rounding);
        }
        self.arithmetic.round_unsigned(number)
    }

    /// Rounded, and from 0 to 255.
    #[inline]
    pub fn byte(&mut self, number: Number) -> Result<u8> {
        u8::try_from(self.whole(number)?).map_err(|_| Report::IntegerOutOfRange.into())
    }

    #[inline(always)]
    pub fn whole_number(&mut self, expr: &Num) -> Result<u16> {
        let number = self.number(expr)?;
        self.whole(number)
    }

    /// IF.
    #[inline(always)]
    pub(super) fn branch(&mut self, condition: &Num) -> Result<Flow> {
        let holds = match condition {
            Num::Compare(relation, operands) => {
                let (left, right) = self.operands(operands)?;
                self.relate(*relation, left, right)?
            }
            Num::CompareStrings(relation, operands) => self.compare_strings(*relation, operands)?,
            _ => self.operation(condition).map(|number| !self.arithmetic.is_zero(number))?,
        };
        Ok(if holds { Flow::Next } else { Flow::NextLine })
    }

    #[inline(always)]
    fn relate(&mut self, relation: Relation, left: Number, right: Number) -> Result<bool, Fault> {
        if !(left.is_small_integer() && right.is_small_integer()) {
            self.spend(self.costs.floating_comparison + if left == right { cost::EQUAL_FLOATS } else { 0 });
        }
        self.arithmetic.relate(relation, left, right)
    }

    /// The operations that programs spend their time in, kept apart from the rest so that they stay small.
    fn operation(&mut self, expr: &Num) -> Result<Number> {
        match expr {
            Num::Add(operands) => self.apply_to(Operator::Add, operands),
            Num::Subtract(operands) => self.apply_to(Operator::Subtract, operands),
            Num::Multiply(operands) => self.apply_to(Operator::Multiply, operands),
            Num::Divide(operands) => self.apply_to(Operator::Divide, operands),
            Num::Compare(relation, operands) => self.apply_to(Operator::Compare(*relation), operands),
            Num::Element(element) => self.element(element).map(|address| self.number_at(address)),
            _ => self.rarer_operation(expr),
        }
    }

    #[inline(never)]
    fn rarer_operation(&mut self, expr: &Num) -> Result<Number> {
        let arithmetic = self.arithmetic;
        match expr {
            Num::Argument(address) => Ok(self.number_at(*address)),
            Num::Power(operands) => self.apply_to(Operator::Power, operands),
            Num::And(operands) => self.apply_to(Operator::And, operands),
            Num::Or(operands) => self.apply_to(Operator::Or, operands),
            Num::CompareStrings(relation, operands) => Ok(arithmetic.truth(self.compare_strings(*relation, operands)?)),
            Num::Stacked(operator, operands) => self.stacked(*operator, operands),
            Num::Negate(operand) => Ok(arithmetic.negate(self.number(operand)?)),
            Num::Function(function, operand) => {
                self.number(operand).and_then(|operand| self.function(*function, operand))
            }
            Num::Code(string) => {
                self.string(string).map(|span| arithmetic.whole(self.text(span).first().map_or(0, |&code| code.into())))
            }
            Num::Len(string) => self.string(string).map(|span| arithmetic.whole(span.length)),
            Num::Val(string) => self.val(string, false),
            Num::Random => Ok(self.random()),
            Num::Peek(address, reached) => self.peek_function(address, *reached),
            Num::Usr(address, reached) => self.whole_number(address).and_then(|address| self.usr(address, *reached)),
            Num::Udg(string) => self.string(string).and_then(|span| self.udg_address(span)),
            Num::Call(call) => self.call(call),
            Num::Firmware(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                self.firmware.number(self, *function, &arguments)
            }
            Num::Nonsense(before) => Err(self.nonsense(before)),
            _ => self.number(expr),
        }
    }

    #[inline(always)]
    fn apply_to(&mut self, operator: Operator, operands: &[Num; 2]) -> Result<Number> {
        let (left, right) = self.operands(operands)?;
        self.apply(operator, left, right)
    }

    #[inline(always)]
    pub fn apply(&mut self, operator: Operator, left: Number, right: Number) -> Result<Number> {
        let arithmetic = self.arithmetic;
        let (result, floating_cost) = match operator {
            Operator::Add => (arithmetic.add(left, right)?, self.costs.floating_sum),
            Operator::Subtract => (arithmetic.subtract(left, right)?, self.costs.floating_sum),
            Operator::Multiply => (arithmetic.multiply(left, right)?, self.costs.floating_product),
            Operator::Divide => return Ok(arithmetic.divide(left, right)?),
            Operator::Power => {
                self.spend_raising(left);
                return Ok(arithmetic.power(left, right)?);
            }
            Operator::And => return Ok(if arithmetic.is_zero(right) { arithmetic.truth(false) } else { left }),
            Operator::Or => return Ok(if arithmetic.is_zero(right) { left } else { arithmetic.truth(true) }),
            Operator::Compare(relation) => return Ok(arithmetic.truth(self.relate(relation, left, right)?)),
        };
        if !result.is_small_integer() {
            self.spend(floating_cost);
        }
        Ok(result)
    }

    /// Gives the result as five bytes, whatever its type.
    pub(super) fn stacked(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<Number> {
        let first = self.five_bytes(left, b'+')?;
        self.push(Value::Number(first))?;
        let second = self.value(right)?.stacked();
        let first = self.pop();
        let Expr::Str(_) = left else { return self.apply(operator, first, second) };
        let (left, right) = (Span::unstacked(first), Span::unstacked(second));
        Ok(match operator {
            Operator::Compare(relation) => self.arithmetic.truth(self.relate_strings(relation, left, right)),
            Operator::And => left.only_if(second).stacked(0),
            _ => self.join(left, right)?.stacked(0),
        })
    }

    pub fn function(&mut self, function: Keyword, operand: Number) -> Result<Number> {
        let arithmetic = self.arithmetic;
        match function {
            Keyword::Sqr => self.spend_raising(operand),
            // These take the root of one less the operand's square.
            Keyword::Asn | Keyword::Acs => {
                self.spend_raising(arithmetic.subtract(arithmetic.abs(operand), arithmetic.truth(true))?)
            }
            Keyword::Int if operand.is_negative() => self.spend(cost::NEGATIVE_INT),
            _ => {}
        }
        Ok(match function {
            Keyword::Sin => arithmetic.sin(operand)?,
            Keyword::Cos => arithmetic.cos(operand)?,
            Keyword::Tan => arithmetic.tan(operand)?,
            Keyword::Asn => arithmetic.asn(operand)?,
            Keyword::Acs => arithmetic.acs(operand)?,
            Keyword::Atn => arithmetic.atn(operand)?,
            Keyword::Ln => arithmetic.ln(operand)?,
            Keyword::Exp => arithmetic.exp(operand)?,
            Keyword::Int => arithmetic.int(operand)?,
            Keyword::Sqr => arithmetic.sqr(operand)?,
            Keyword::Sgn => arithmetic.sgn(operand),
            Keyword::Abs => arithmetic.abs(operand),
            _ => arithmetic.truth(arithmetic.is_zero(operand)),
        })
    }

    fn spend_raising(&mut self, base: Number) {
        self.spend(if base.is_zero() { 0 } else { self.costs.raising });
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
        let (seed, number) = self.arithmetic.random(self.word(self.layout.seed));
        self.set_word(self.layout.seed, seed);
        number
    }

    fn peek_function(&mut self, address: &Num, reached: Offset) -> Result<Number> {
        let address = self.whole_number(address)?;
        if self.layout.is_system_variable(self.machine.memory.decode(address)) {
            self.publish(reached);
        }
        let byte = self.machine.peek(address);
        Ok(self.arithmetic.whole(byte.into()))
    }

    pub fn udg_address(&mut self, span: Span) -> Result<Number> {
        let &[code] = self.text(span) else { return Err(Report::InvalidArgument.into()) };
        let graphic = self.codes.letter(code).or(code.checked_sub(FIRST_UDG)).filter(|&graphic| graphic < UDG_COUNT);
        let offset = u16::from(graphic.ok_or(Report::InvalidArgument)?) * 8;
        Ok(self.arithmetic.whole(self.word(UDG).wrapping_add(offset)))
    }
}

//! String expressions. A result is a span of RAM: in the program, in a variable or in the work space.

use std::cmp::Ordering;

use super::{Core, Result, Span, Value};
use crate::charset;
use crate::keyword::Keyword;
use crate::number::{Number, Relation};
use crate::syntax::tree::Str;

impl Span {
    /// `a$ AND n`.
    pub fn only_if(self, condition: Number) -> Self {
        if condition.is_zero() { Self { length: 0, ..self } } else { self }
    }
}

impl Core {
    #[inline]
    pub fn text(&self, span: Span) -> &[u8] {
        self.machine.memory.slice(span.address, usize::from(span.length))
    }

    pub fn string(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Literal(offset, length) => Ok(Span { address: self.address_of(*offset), length: *length }),
            Str::Unquoted(bytes) => {
                // The ROM takes a byte more than it needs.
                let span = self.temporary(bytes)?;
                self.reserve(1).and(Ok(span))
            }
            Str::Variable(name) => self.subscripted(*name, &[]),
            Str::Argument(address) => Ok(Span::unstacked(self.number_at(*address))),
            Str::Subscripted(name, subscripts) => self.subscripted(*name, subscripts),
            Str::Slice(string, slice) => self.string(string).and_then(|whole| self.slice(whole, slice)),
            Str::Join(operands) => {
                let (left, right) = (self.string(&operands[0])?, self.string(&operands[1])?);
                self.join(left, right)
            }
            Str::And(string, condition) => Ok(self.string(string)?.only_if(self.number(condition)?)),
            Str::Stacked(operator, operands) => self.stacked(*operator, operands).map(Span::unstacked),
            Str::Chr(code) => {
                let code = self.number(code).and_then(|code| self.byte(code))?;
                self.temporary(&[code])
            }
            Str::Digits(number) => self.number(number).and_then(|number| self.firmware.digits(self, number)),
            Str::Val(string) => self.val(string, true).map(Span::unstacked),
            Str::Call(call) => self.call(call).map(Span::unstacked),
            Str::Firmware(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                let span = self.firmware.string(self, *function, &arguments)?;
                if *function == Keyword::Screen {
                    // The ROM stacks this result twice.
                    self.push(Value::String(span))?;
                }
                Ok(span)
            }
            Str::Nonsense(before) => Err(self.nonsense(before)),
        }
    }

    #[inline]
    pub fn join(&mut self, left: Span, right: Span) -> Result<Span> {
        let length = usize::from(left.length) + usize::from(right.length);
        let address = self.reserve(length)?;
        self.machine.memory.copy(left.address, address, usize::from(left.length));
        self.machine.memory.copy(right.address, address.wrapping_add(left.length), usize::from(right.length));
        self.spend(self.costs.moving_byte * length as u32);
        Ok(Span { address, length: length as u16 })
    }

    pub fn relate_strings(&self, relation: Relation, left: Span, right: Span) -> bool {
        let (left, right) = (self.text(left), self.text(right));
        match relation {
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::Less => left.cmp(right) == Ordering::Less,
            Relation::Greater => left.cmp(right) == Ordering::Greater,
            Relation::LessOrEqual => left <= right,
            Relation::GreaterOrEqual => left >= right,
        }
    }

    /// A number as PRINT shows it, in the machine's codes.
    pub fn digits(&mut self, number: Number) -> Vec<u8> {
        let text = self.arithmetic.print(number);
        self.spend(self.costs.of_printing(number, &text));
        text.chars().filter_map(|character| charset::code(self.model().family(), character)).collect()
    }

    /// STR$.
    pub fn digits_string(&mut self, number: Number) -> Result<Span> {
        let digits = self.digits(number);
        let span = self.temporary(&digits)?;
        // The ROM starts by taking one byte, which ends up after the digits.
        self.reserve(1)?;
        if self.arithmetic.print_leaves_zero(number) {
            self.push(Value::Number(Number::ZERO))?;
        }
        Ok(span)
    }
}

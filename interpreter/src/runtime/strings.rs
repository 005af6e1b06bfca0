//! String expressions. A result is a span of RAM: in the program, in a variable or in the work space.

use sinclair_language::charset;
use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Number, Relation};
use sinclair_language::syntax::tree::Str;

use super::{Core, Result, Span, Value, cost};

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

    /// Most operands are literals or simple variables, so those need no call.
    #[inline(always)]
    pub fn string(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Literal(offset, length) => Ok(Span { address: self.address_of(*offset), length: *length }),
            Str::Variable(name) => self.string_variable(*name),
            _ => self.string_operation(expr),
        }
    }

    /// The operations that programs spend their time in, kept apart from the rest so that they stay small.
    fn string_operation(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Join(operands) => {
                let (left, right) = (self.string(&operands[0])?, self.string(&operands[1])?);
                self.join(left, right)
            }
            Str::Chr(code) => {
                let code = self.number(code).and_then(|code| self.byte(code))?;
                let address = self.reserve(1)?;
                self.set(address, code);
                Ok(Span { address, length: 1 })
            }
            _ => self.rarer_string_operation(expr),
        }
    }

    #[inline(never)]
    fn rarer_string_operation(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Unquoted(bytes) => {
                // The ROM takes a byte more than it needs.
                let span = self.temporary(bytes)?;
                self.reserve(1).and(Ok(span))
            }
            Str::Argument(address) => Ok(Span::unstacked(self.number_at(*address))),
            Str::Subscripted(name, subscripts) => {
                self.variable(*name).and_then(|start| self.subscripted_at(start, subscripts))
            }
            Str::Slice(string, slice) => self.string(string).and_then(|whole| self.slice(whole, slice)),
            Str::And(string, condition) => Ok(self.string(string)?.only_if(self.number(condition)?)),
            Str::Stacked(operator, operands) => self.stacked(*operator, operands).map(Span::unstacked),
            Str::Digits(number) => self.number(number).and_then(|number| self.firmware.digits(self, number)),
            Str::Val(string) => self.val(string, true).map(Span::unstacked),
            Str::Call(call) => self.call(call).map(Span::unstacked),
            Str::Firmware(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                let span = self.firmware.string(self, *function, &arguments)?;
                if *function == Keyword::Screen && self.model() == sinclair_machine::Model::Zx48 {
                    // The Spectrum stacks this result twice.
                    self.push(Value::String(span))?;
                }
                Ok(span)
            }
            Str::Nonsense(before) => Err(self.nonsense(before)),
            Str::Literal(..) | Str::Variable(_) | Str::Join(_) | Str::Chr(_) => self.string(expr),
        }
    }

    #[inline]
    pub fn join(&mut self, left: Span, right: Span) -> Result<Span> {
        let length = usize::from(left.length) + usize::from(right.length);
        let address = self.reserve(length)?;
        self.machine.memory.copy(left.address, address, usize::from(left.length));
        self.machine.memory.copy(right.address, address.wrapping_add(left.length), usize::from(right.length));
        self.spend(cost::MOVING_BYTE * length as u32);
        Ok(Span { address, length: length as u16 })
    }

    pub(super) fn compare_strings(&mut self, relation: Relation, [left, right]: &[Str; 2]) -> Result<bool> {
        let (left, right) = (self.string(left)?, self.string(right)?);
        Ok(self.relate_strings(relation, left, right))
    }

    #[inline]
    pub fn relate_strings(&mut self, relation: Relation, left: Span, right: Span) -> bool {
        let (left, right) = (self.text(left), self.text(right));
        let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
        let order = left.get(shared).cmp(&right.get(shared));
        self.spend(cost::COMPARING_BYTE * shared as u32);
        relation.accepts(order)
    }

    /// A number as PRINT shows it, in the machine's codes.
    pub fn digits(&mut self, number: Number) -> Vec<u8> {
        let text = self.arithmetic.print(number);
        self.spend(self.costs.of_printing(number));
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

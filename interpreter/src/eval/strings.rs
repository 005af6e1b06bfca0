//! String expressions. A result is a span of RAM: in the program, in a variable or in the work space.

use sinclair_language::number::Relation;
use sinclair_machine::Family;

use super::nodes::Str;
use super::{Evaluator, spectrum};
use crate::firmware;
use crate::firmware::zx81::keys;
use crate::stop::Result;
use crate::store::Span;

impl Evaluator {
    /// Most operands are literals or simple variables, so those need no call.
    #[inline(always)]
    pub fn string(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Literal(offset, length) => Ok(Span { address: self.address_of(*offset), length: *length }),
            Str::Variable(name) => self.string_variable(*name),
            _ => self.string_operation(expr),
        }
    }

    /// Evaluates the operations that programs spend their time in. The rest are kept apart, so that this stays small.
    fn string_operation(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Join(operands) => {
                let (left, right) = (self.string(&operands[0])?, self.string(&operands[1])?);
                self.store.join(left, right)
            }
            Str::Chr(code) => {
                let code = self.number(code).and_then(|code| self.store.to_byte(code))?;
                self.store.character(code)
            }
            _ => self.rarer_string_operation(expr),
        }
    }

    #[inline(never)]
    fn rarer_string_operation(&mut self, expr: &Str) -> Result<Span> {
        match expr {
            Str::Unquoted(bytes) => {
                // The ROM takes a byte more than it needs.
                let span = self.store.temporary(bytes)?;
                self.store.reserve(1).and(Ok(span))
            }
            Str::Argument(address) => Ok(Span::unstacked(self.store.number_at(*address))),
            Str::Subscripted(name, subscripts) => {
                self.store.variable(*name).and_then(|start| self.subscripted_at(start, subscripts))
            }
            Str::Slice(string, slice) => self.string(string).and_then(|whole| self.sliced_by(whole, slice)),
            Str::And(string, condition) => Ok(self.string(string)?.only_if(self.number(condition)?)),
            Str::Stacked(operator, operands) => self.stacked(*operator, operands).map(Span::unstacked),
            Str::Digits(number) => self.number(number).and_then(|number| firmware::str_function(self, number)),
            Str::Val(string, level) => self.val(string, true, *level).map(Span::unstacked),
            Str::Call(call) => self.call(call).map(Span::unstacked),
            Str::Firmware(function, arguments) => {
                let arguments = self.arguments(arguments)?;
                match self.store.family {
                    Family::Zx81 => Ok(keys::inkey(self)),
                    Family::Spectrum => spectrum::string(self, *function, &arguments),
                }
            }
            Str::Metered(metered) => self.metered_string(metered),
            Str::Nonsense(before) => Err(self.nonsense(before)),
            Str::Literal(..) | Str::Variable(_) | Str::Join(_) | Str::Chr(_) => self.string(expr),
        }
    }

    pub(super) fn compare_strings(&mut self, relation: Relation, [left, right]: &[Str; 2]) -> Result<bool> {
        let (left, right) = (self.string(left)?, self.string(right)?);
        Ok(self.store.relate_strings(relation, left, right))
    }
}

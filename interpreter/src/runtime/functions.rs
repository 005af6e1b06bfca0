//! FN. Arguments are stored in the DEF FN itself, so a call within a call overwrites them.

use std::rc::Rc;

use sinclair_machine::Keys;

use super::layout::DEFADD;
use super::variables::TOP_BIT;
use super::{Core, Result, Span, Value, cost};
use crate::keyword::Keyword;
use crate::number::Number;
use crate::report::Report;
use crate::syntax::text::NUMBER_LENGTH;
use crate::syntax::tree::{Call, Expr, Str};
use crate::syntax::{self, Kind, Name, Parameter, Parsed};

/// What FN has on the Z80's stack while its expression is evaluated.
const CALL_DEPTH: u16 = 8;

const P_FLAG: u16 = 23697;

pub(super) struct Definition {
    /// Of the keyword.
    start: u16,
    /// What DEFADD holds during a call.
    first_parameter: u16,
    parameters: Vec<Parameter>,
    body: Parsed,
    /// Of the search and the expression.
    cost: u32,
}

impl Definition {
    pub fn depends_on(&self, address: u16) -> bool {
        let is_argument = |parameter: &Parameter| usize::from(address.wrapping_sub(parameter.address)) < NUMBER_LENGTH;
        (self.start..=self.body.end).contains(&address) && !self.parameters.iter().any(is_argument)
    }
}

impl Core {
    /// Gives the result as five bytes, whatever its type.
    pub(super) fn call(&mut self, call: &Call) -> Result<Number> {
        let definition = match self.program.definitions.get(&(call.letter, call.gives_string)) {
            Some(definition) => definition.clone(),
            None => self.find_definition(call)?,
        };
        self.spend(definition.cost);
        for (count, (parameter, argument)) in (1..).zip(definition.parameters.iter().zip(&call.arguments)) {
            let next = if count < call.arguments.len() { b',' } else { b')' };
            let bytes = match (parameter.name.kind(), argument, self.value(argument)?) {
                (Kind::Number, _, Value::Number(number)) => number,
                (Kind::String, Expr::Str(string), Value::String(span)) => {
                    span.stacked(self.leftover(string, span, next))
                }
                _ => return Err(Report::ParameterError.into()),
            };
            self.set_number(parameter.address, bytes);
        }
        if definition.parameters.len() != call.arguments.len() {
            return Err(Report::ParameterError.into());
        }
        let outer = self.word(DEFADD);
        self.set_word(DEFADD, definition.first_parameter);
        let value = self.nested(0, CALL_DEPTH, &definition.body.expr);
        self.set_word(DEFADD, outer);
        value.map(Value::stacked)
    }

    /// A string's first byte on the calculator stack is whatever the ROM had in A, and it stays in the DEF FN. `value`
    /// starts with the string, and `next` is the code that follows its text.
    fn leftover(&mut self, string: &Str, value: Span, next: u8) -> u8 {
        let first = self.text(value).first().copied();
        match string {
            Str::Literal(offset, length) => self.peek(self.address_of(*offset).wrapping_add(*length).wrapping_add(1)),
            Str::Firmware(Keyword::Inkey, _) => {
                first.filter(|_| self.machine.keyboard.down() != Keys::NONE).unwrap_or(0xFF)
            }
            Str::Unquoted(_) | Str::Firmware(..) => next,
            Str::Argument(slot) => self.peek(*slot),
            Str::Chr(_) => first.unwrap_or_default(),
            Str::Digits(_) => self.peek(P_FLAG),
            Str::Variable(name) => {
                self.find_variable(*name).map_or(0, |start| u8::from(self.peek(start) & TOP_BIT == 0))
            }
            Str::Join(sides) => self.leftover(&sides[0], value, b'+'),
            Str::And(left, _) => self.leftover(left, value, next),
            Str::Stacked(_, sides) if let Expr::Str(left) = &sides[0] => self.leftover(left, value, b'+'),
            Str::Call(call) => match self.program.definitions.remove(&(call.letter, true)) {
                // It is out of the cache meanwhile, so that one which names itself is not followed for ever.
                Some(definition) => {
                    let leftover =
                        if let Expr::Str(body) = &definition.body.expr { self.leftover(body, value, next) } else { 0 };
                    self.program.definitions.insert((call.letter, true), definition);
                    leftover
                }
                None => 0,
            },
            _ => 0,
        }
    }

    #[cold]
    fn find_definition(&mut self, call: &Call) -> Result<Rc<Definition>> {
        let mut search = self.search_from(self.program_start().wrapping_sub(1));
        let (start, bracket) = loop {
            let start = self.look_for(Keyword::DefFn, &mut search).ok_or(Report::FnWithoutDef)?;
            let letter = self.meaningful_after(start);
            let after = self.meaningful_after(letter);
            let gives_string = self.peek(after) == b'$';
            if self.codes.name_character(self.peek(letter)) == Some(call.letter) && gives_string == call.gives_string {
                break (start, if gives_string { self.meaningful_after(after) } else { after });
            }
            search.skip_statement(self);
        };
        let first_parameter = self.meaningful_after(bracket);
        let (parameters, closing_bracket) = self.parameters_at(first_parameter);
        let text = self.meaningful_after(closing_bracket).wrapping_add(1);
        let (model, bytes) = (self.model(), self.machine.memory.slice(text, usize::MAX));
        let body = syntax::expression(model, &mut self.names, bytes, text, &parameters);
        let cost = search.cost + cost::of_text(model, &bytes[..usize::from(body.end.wrapping_sub(text))]);
        let definition = Rc::new(Definition { start, first_parameter, parameters, body, cost });
        self.program.definitions.insert((call.letter, call.gives_string), definition.clone());
        Ok(definition)
    }

    /// Those of the FN that is being evaluated, if any is.
    pub(super) fn current_parameters(&self) -> Vec<Parameter> {
        let address = self.layout.statements.map(|_| self.word(DEFADD)).filter(|&address| address > 0xFF);
        address.map(|address| self.parameters_at(address).0).unwrap_or_default()
    }

    /// Gives the address of the bracket after them too.
    fn parameters_at(&self, mut at: u16) -> (Vec<Parameter>, u16) {
        let mut parameters = Vec::new();
        while let Some(letter) = self.codes.letter(self.peek(at)) {
            let text = self.bytes_from(at);
            let Some(length) = text.iter().position(|&code| code == self.codes.number_marker) else { break };
            let kind = if text[..length].contains(&b'$') { Kind::String } else { Kind::Number };
            let Some(after) = at.checked_add((length + NUMBER_LENGTH) as u16) else { break };
            parameters.push(Parameter { name: Name::short(kind, letter), address: after - (NUMBER_LENGTH as u16 - 1) });
            at = self.meaningful_after(after);
            if self.peek(at) == b',' {
                at = self.meaningful_after(at);
            }
        }
        (parameters, at)
    }
}

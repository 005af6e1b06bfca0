//! FN. Arguments are stored in the DEF FN itself, so a call within a call overwrites them.

use std::rc::Rc;

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::text::NUMBER_LENGTH;
use sinclair_language::syntax::tree::{Call, Expr};
use sinclair_language::syntax::{self, Kind, Name, Parameter, Parsed};

use super::layout::DEFADD;
use super::{Core, Result, Value, cost};

/// What FN has on the Z80's stack while its expression is evaluated.
const CALL_DEPTH: u16 = 8;

pub(super) struct Definition {
    /// Of the keyword.
    start: u16,
    /// What DEFADD holds during a call.
    first_parameter: u16,
    parameters: Vec<Parameter>,
    pub body: Parsed,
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
            let bytes = self.five_bytes(argument, next)?;
            if matches!(argument, Expr::Str(_)) != (parameter.name.kind() == Kind::String) {
                return Err(Report::ParameterError.into());
            }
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

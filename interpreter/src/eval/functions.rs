//! FN. Arguments are stored in the DEF FN itself, so a call within a call overwrites them.

use std::ops::RangeInclusive;
use std::rc::Rc;

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::spectrum::DEFADD;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};

use super::Evaluator;
use super::lower::{self, Lowered, Parameter, Text};
use super::nodes::{Call, Expr};
use crate::depth;
use crate::stop::{Result, Stop};
use crate::store::Value;

pub(super) struct Definition {
    /// The keyword DEF FN lies at this address.
    start: u16,
    /// This is what DEFADD holds during a call.
    first_parameter: u16,
    parameters: Vec<Parameter>,
    pub body: Lowered,
    /// The search and the expression take this many T-states.
    cost: u32,
}

impl Definition {
    /// Says whether a write to these bytes could change it. One that only sets an argument can't.
    pub fn depends_on(&self, bytes: &RangeInclusive<u16>) -> bool {
        let holds =
            |parameter: &Parameter, address: u16| usize::from(address.wrapping_sub(parameter.address)) < NUMBER_LENGTH;
        let is_argument = |parameter: &Parameter| holds(parameter, *bytes.start()) && holds(parameter, *bytes.end());
        self.start <= *bytes.end() && *bytes.start() <= self.body.end && !self.parameters.iter().any(is_argument)
    }
}

impl Evaluator {
    /// Gives the result as five bytes, whatever its type.
    pub(super) fn call(&mut self, call: &Call) -> Result<Number> {
        let definition = match self.trees().definitions.get(&(call.letter, call.gives_string)) {
            Some(definition) => definition.clone(),
            None => self.find_definition(call)?,
        };
        self.store.spend(definition.cost);
        for (count, (parameter, argument)) in (1..).zip(definition.parameters.iter().zip(&call.arguments)) {
            let next = if count < call.arguments.len() { b',' } else { b')' };
            let bytes = self.five_bytes(argument, next)?;
            if matches!(argument, Expr::Str(_)) != (parameter.name.kind() == Kind::String) {
                return Err(Report::ParameterError.into());
            }
            self.store.set_number(parameter.address, bytes);
        }
        if definition.parameters.len() != call.arguments.len() {
            return Err(Report::ParameterError.into());
        }
        let outer = self.store.get(DEFADD);
        self.store.set(DEFADD, definition.first_parameter);
        let value = self.nested(0, call.level + self.store.column.pick(depth::FN_BODY), &definition.body.expr);
        // After a report the parameters go on hiding variables, unless the report is shown.
        if !matches!(value, Err(Stop::Report(_))) {
            self.store.set(DEFADD, outer);
        }
        value.map(Value::stacked)
    }

    #[cold]
    fn find_definition(&mut self, call: &Call) -> Result<Rc<Definition>> {
        let mut search = self.search_from(self.store.program_start().wrapping_sub(1));
        let (start, bracket) = loop {
            let start = self.look_for(Keyword::DefFn, &mut search).ok_or(Report::FnWithoutDef)?;
            let letter = self.store.meaningful_after(start);
            let after = self.store.meaningful_after(letter);
            let gives_string = self.store.byte(after) == b'$';
            if self.store.codes.name_character(self.store.byte(letter)) == Some(call.letter)
                && gives_string == call.gives_string
            {
                break (start, if gives_string { self.store.meaningful_after(after) } else { after });
            }
            search.skip_statement(&self.store);
        };
        let first_parameter = self.store.meaningful_after(bracket);
        let (parameters, closing_bracket) = self.parameters_at(first_parameter);
        let text = self.store.meaningful_after(closing_bracket).wrapping_add(1);
        let body = lower::expression(&mut self.store, Text::Memory(text), text, &parameters);
        let cost = search.cost + body.cost;
        let definition = Rc::new(Definition { start, first_parameter, parameters, body, cost });
        self.trees().definitions.insert((call.letter, call.gives_string), definition.clone());
        Ok(definition)
    }

    /// Gives those of the FN that is being evaluated, if any is. Metered text looks for them as it is evaluated.
    pub(super) fn current_parameters(&self) -> Vec<Parameter> {
        let address = self.store.parameters().filter(|_| !self.store.is_metered);
        address.map(|address| self.parameters_at(address).0).unwrap_or_default()
    }

    /// Gives the address of the bracket after them too.
    fn parameters_at(&self, mut at: u16) -> (Vec<Parameter>, u16) {
        let mut parameters = Vec::new();
        while let Some(letter) = self.store.codes.letter(self.store.byte(at)) {
            let text = self.store.bytes_from(at);
            let Some(length) = text.iter().position(|&code| code == self.store.codes.number_marker) else { break };
            let kind = if text[..length].contains(&b'$') { Kind::String } else { Kind::Number };
            let Some(after) = at.checked_add((length + NUMBER_LENGTH) as u16) else { break };
            parameters.push(Parameter { name: Name::short(kind, letter), address: after - (NUMBER_LENGTH as u16 - 1) });
            at = self.store.meaningful_after(after);
            if self.store.byte(at) == b',' {
                at = self.store.meaningful_after(at);
            }
        }
        (parameters, at)
    }
}

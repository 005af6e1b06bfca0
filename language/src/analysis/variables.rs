//! Which variables a program sets, and where it mentions them.
//!
//! A name is kept in capitals, with `$` for a string or string array and `(` for a numeric array.

use std::collections::BTreeSet;
use std::ops::Range;

use sinclair_machine::Model;

use super::statements::statements;
use crate::keyword::Keyword;
use crate::layout::variable;
use crate::listing::Program;
use crate::listing::pieces::{Kind, spelling};

/// What a statement does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It uses the variable's value, or assigns to a part of it.
    Read,
    /// It makes the variable or gives it a value.
    Set,
    /// It starts a loop with the variable.
    For,
    /// It ends a loop of the variable.
    Next,
    /// It defines the function.
    Define,
    /// It calls the function.
    Call,
    /// It declares or uses a parameter of the function that it defines.
    Parameter,
}

/// A name in a line.
pub(crate) struct Mention {
    pub name: String,
    pub role: Role,
    pub range: Range<usize>,
}

#[derive(Default)]
pub(super) struct Variables {
    set: BTreeSet<String>,
    counters: BTreeSet<String>,
    functions: BTreeSet<String>,
}

impl Variables {
    pub fn of(program: &Program) -> Self {
        let mut variables = Self::default();
        for saved in variable::all(program.model().family(), program.variables()) {
            let suffix = match saved.kind {
                variable::Kind::String | variable::Kind::StringArray => "$",
                variable::Kind::NumberArray => "(",
                variable::Kind::Number | variable::Kind::LongNumber | variable::Kind::Loop => "",
            };
            let role = if saved.control.is_some() { Role::For } else { Role::Set };
            variables.add(spelling(program.model(), &saved.name) + suffix, role);
        }
        for mention in program.lines().flat_map(|line| mentions(program.model(), line.body)) {
            variables.add(mention.name, mention.role);
        }
        variables
    }

    fn add(&mut self, name: String, role: Role) {
        match role {
            Role::For => _ = (self.counters.insert(name.clone()), self.set.insert(name)),
            Role::Set => _ = self.set.insert(name),
            Role::Define => _ = self.functions.insert(name),
            Role::Read | Role::Next | Role::Call | Role::Parameter => {}
        }
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.set.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.set.iter()
    }

    /// Says whether the program has what a mention needs.
    pub fn allows(&self, mention: &Mention) -> bool {
        match mention.role {
            Role::Read => self.is_set(&mention.name),
            Role::Next => self.counters.contains(&mention.name),
            Role::Call => self.functions.contains(&mention.name),
            Role::Set | Role::For | Role::Define | Role::Parameter => true,
        }
    }
}

/// Gives the names in a line.
pub(crate) fn mentions(model: Model, body: &[u8]) -> Vec<Mention> {
    use Keyword::*;
    let mut mentions = Vec::new();
    for words in statements(model, body) {
        let Kind::Keyword(command) = words[0].kind else { continue };
        let (mut depth, mut parameters, mut is_past_equals) = (0, Vec::new(), false);
        // In INPUT, what follows AT is two values.
        let mut coordinates = 0;
        for (index, word) in words.iter().enumerate().skip(1) {
            let (before, after) = (words[index - 1].kind, words.get(index + 1).map(|word| word.kind));
            match word.kind {
                Kind::Symbol(b'(') => depth += 1,
                Kind::Symbol(b')') => depth -= 1,
                Kind::Symbol(b'=') => is_past_equals = true,
                Kind::Keyword(At) => coordinates = 2,
                Kind::Symbol(b',' | b';') if depth == 0 => coordinates -= 1,
                _ => {}
            }
            if word.kind != Kind::Name {
                continue;
            }
            let mut name = spelling(model, &body[word.range.clone()]);
            let has_brackets = after == Some(Kind::Symbol(b'('));
            if has_brackets && !name.ends_with('$') && !matches!(before, Kind::Keyword(Fn | DefFn)) {
                name.push('(');
            }
            let starts_item = index == 1 || matches!(before, Kind::Symbol(b',' | b';' | b'\'') | Kind::Keyword(Line));
            let role = match command {
                _ if before == Kind::Keyword(Fn) => Role::Call,
                _ if before == Kind::Keyword(DefFn) => Role::Define,
                DefFn if !is_past_equals => {
                    parameters.push(name.clone());
                    Role::Parameter
                }
                DefFn if parameters.contains(&name) => Role::Parameter,
                For if index == 1 => Role::For,
                Next if index == 1 => Role::Next,
                Dim if index == 1 => Role::Set,
                Load if before == Kind::Keyword(Data) => Role::Set,
                Let if index == 1 && !has_brackets => Role::Set,
                Input | Read if starts_item && depth == 0 && coordinates <= 0 && !has_brackets => Role::Set,
                _ => Role::Read,
            };
            mentions.push(Mention { name, role, range: word.range.clone() });
        }
    }
    mentions
}

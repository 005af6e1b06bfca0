//! Which variables a program sets, and where it mentions them.
//!
//! A name is kept in capitals, with `$` for a string or string array and `(` for a numeric array.

use std::collections::BTreeSet;
use std::ops::Range;

use sinclair_machine::{Family, Model};

use crate::charset::ascii;
use crate::keyword::Keyword;
use crate::listing::Program;
use crate::listing::jumps::statements;
use crate::listing::pieces::{Kind, spelling};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Read,
    Set,
    For,
    Next,
}

pub(super) struct Mention {
    pub name: String,
    pub role: Role,
    pub range: Range<usize>,
}

#[derive(Default)]
pub(super) struct Variables {
    set: BTreeSet<String>,
    counters: BTreeSet<String>,
}

impl Variables {
    pub fn of(program: &Program) -> Self {
        let mut variables = Self::default();
        let mut saved = program.variables();
        while let Some((name, role, length)) = first_saved(program.model().family(), saved) {
            variables.add(name, role);
            saved = saved.get(length..).unwrap_or_default();
        }
        for mention in program.lines().flat_map(|line| mentions(program.model(), line.body)) {
            variables.add(mention.name, mention.role);
        }
        variables
    }

    fn add(&mut self, name: String, role: Role) {
        if role == Role::For {
            self.counters.insert(name.clone());
        }
        if matches!(role, Role::Set | Role::For) {
            self.set.insert(name);
        }
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.set.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.set.iter()
    }

    pub fn allows(&self, mention: &Mention) -> bool {
        if mention.role == Role::Next { self.counters.contains(&mention.name) } else { self.is_set(&mention.name) }
    }
}

/// The name, role and length of the variable that starts `area`. Its kind is in the top three bits.
fn first_saved(family: Family, area: &[u8]) -> Option<(String, Role, usize)> {
    let letter = char::from(match family {
        Family::Zx81 => ascii(family, area.first()? & 31 | 32),
        Family::Spectrum => area.first()? & 31 | 64,
    });
    let counted = || Some(3 + usize::from(u16::from_le_bytes(*area.get(1..)?.first_chunk()?)));
    Some(match area[0] >> 5 {
        2 | 6 => (format!("{letter}$"), Role::Set, counted()?),
        3 => (letter.into(), Role::Set, 6),
        4 => (format!("{letter}("), Role::Set, counted()?),
        5 => {
            let rest = &area[1..=area[1..].iter().position(|&code| code >= 128)? + 1];
            let rest = rest.iter().map(|code| char::from(ascii(family, code & 127).to_ascii_uppercase()));
            let name: String = [letter].into_iter().chain(rest).collect();
            let length = name.len() + 5;
            (name, Role::Set, length)
        }
        7 => (letter.into(), Role::For, if family == Family::Zx81 { 18 } else { 19 }),
        _ => return None,
    })
}

/// The variables in a line. A function's name and its parameters are none.
pub(super) fn mentions(model: Model, body: &[u8]) -> Vec<Mention> {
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
            if word.kind != Kind::Name || matches!(before, Kind::Keyword(Fn | DefFn)) {
                continue;
            }
            let mut name = spelling(model, &body[word.range.clone()]);
            let has_brackets = after == Some(Kind::Symbol(b'('));
            if has_brackets && !name.ends_with('$') {
                name.push('(');
            }
            let starts_item = index == 1 || matches!(before, Kind::Symbol(b',' | b';' | b'\'') | Kind::Keyword(Line));
            let role = match command {
                DefFn if !is_past_equals => {
                    parameters.push(name);
                    continue;
                }
                DefFn if parameters.contains(&name) => continue,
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

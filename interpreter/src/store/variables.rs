//! The variables area: finding a variable in it, as the ROM does.

use sinclair_language::layout::variable::{self, LIMIT, SIZED_HEADER, TOP_BIT};
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};

use super::variable_cache::Known;
use super::{Span, Store};
use crate::cost;
use crate::stop::Result;

/// Gives what the ROM spends in passing a variable that starts with this byte.
pub(super) fn passing_cost(first: u8) -> u32 {
    cost::PASSING_VARIABLE
        + if variable::Kind::of(first | TOP_BIT) == Some(variable::Kind::LongNumber) { cost::LONG_NAME } else { 0 }
}

impl Store {
    /// Gives the address of the last byte of the variable's name, which its value follows.
    #[inline(always)]
    pub fn find_variable(&mut self, name: Name) -> Option<u16> {
        self.variable(name).ok()
    }

    /// Finds a variable that has to exist. The search fails on its own branch, so a known name needs no second test.
    #[inline(always)]
    pub fn variable(&mut self, name: Name) -> Result<u16> {
        match self.variables.get(name) {
            Some(Known { address, cost }) => {
                self.spend(cost);
                Ok(address)
            }
            None => match self.search_variables(name) {
                Some(address) => Ok(address),
                None => {
                    std::hint::cold_path();
                    Err(Report::VariableNotFound.into())
                }
            },
        }
    }

    /// Gives where a variable was last found, and the time that the search takes, unless it has to be looked for.
    #[inline(always)]
    pub fn known_variable(&self, name: Name) -> Option<(u16, u32)> {
        self.variables.get(name).map(|known| (known.address, known.cost))
    }

    /// Gives a number that changes whenever what `known_variable` gave for a number or a numeric array stops being true.
    #[inline(always)]
    pub fn variable_layout(&self) -> u64 {
        self.variables.layout
    }

    /// Says whether replacing the string at `start` would change neither that layout nor the program.
    #[inline(always)]
    pub fn is_among_last_strings(&self, start: u16) -> bool {
        start >= self.get(self.map.program_end) && self.variables.has_only_strings_after(start)
    }

    #[cold]
    fn search_variables(&mut self, name: Name) -> Option<u16> {
        let wanted = self.stored_name(name);
        let shortened = self.shortened_names(name);
        let (mut at, mut cost) = (self.get(self.map.vars), 0);
        let found = loop {
            let first = self.byte(at) & !TOP_BIT;
            let is_here = |name: &&Vec<u8>| self.bytes_from(at)[1..].starts_with(&name[1..]);
            if first == wanted[0] & !TOP_BIT
                && let Some(name) = shortened.iter().chain([&wanted]).find(is_here)
            {
                break Some(at + (name.len() as u16 - 1));
            }
            match self.next_item(at) {
                next if first == 0 || next <= at => break None,
                next => {
                    let similar_name = if first == wanted[0] & !TOP_BIT { cost::SIMILAR_NAME } else { 0 };
                    (at, cost) = (next, cost + passing_cost(first) + similar_name);
                }
            }
        };
        self.spend(cost);
        found.filter(|&address| address != 0).inspect(|&address| self.variables.insert(name, Known { address, cost }))
    }

    /// Gives a simple variable's name as the variables area holds it.
    pub fn stored_name(&self, name: Name) -> Vec<u8> {
        match name.letter() {
            Some(letter) => vec![self.first_byte(name.kind(), letter)],
            None => self.stored_long_name(self.names.spelling(name)),
        }
    }

    fn stored_long_name(&self, spelling: &[u8]) -> Vec<u8> {
        variable::long_name(&spelling.iter().copied().filter(|&code| code != self.codes.space).collect::<Vec<_>>())
    }

    /// The ROM takes a space for the end of a name that has matched so far, so `top score` also finds `top`.
    fn shortened_names(&self, name: Name) -> Vec<Vec<u8>> {
        let spelling = if name.letter().is_none() { self.names.spelling(name) } else { &[] };
        let ends = (0..spelling.len()).filter(|&end| spelling[end] == self.codes.space);
        ends.map(|end| self.stored_long_name(&spelling[..end])).collect()
    }

    pub(super) fn first_byte(&self, kind: Kind, letter: u8) -> u8 {
        let stored = match kind {
            Kind::Number => variable::Kind::Number,
            Kind::Array => variable::Kind::NumberArray,
            Kind::String => variable::Kind::String,
        };
        stored.first_byte(self.codes.a + letter)
    }

    /// Gives the address after the line or variable at `address`.
    pub fn next_item(&self, address: u16) -> u16 {
        match variable::length(self.family, self.bytes_from(address)) {
            Some(length) => address.wrapping_add(length as u16),
            None => self.line_after(address),
        }
    }

    #[inline(always)]
    pub fn simple_string(&self, start: u16) -> Span {
        Span { address: start.wrapping_add(SIZED_HEADER), length: self.word(start.wrapping_add(1)) }
    }

    /// Gives a simple string, or an array of characters that has only one dimension.
    #[inline(always)]
    pub fn whole_string(&self, start: u16) -> Option<Span> {
        if self.byte(start) & TOP_BIT == 0 {
            return Some(self.simple_string(start));
        }
        let count = start.wrapping_add(SIZED_HEADER);
        (self.byte(count) == 1)
            .then(|| Span { address: count.wrapping_add(3), length: self.word(count.wrapping_add(1)) })
    }

    /// Gives a row, counted from 1, of an array of characters that has two dimensions.
    #[inline(always)]
    pub fn string_row(&self, start: u16, row: u16) -> Option<Span> {
        let count = start.wrapping_add(SIZED_HEADER);
        let [rows, length] = [1, 3].map(|offset| self.word(count.wrapping_add(offset)));
        let before = row
            .checked_sub(1)
            .filter(|&before| before < rows && self.byte(start) & TOP_BIT != 0 && self.byte(count) == 2)?;
        Some(Span { address: count.wrapping_add(5).wrapping_add(before.wrapping_mul(length)), length })
    }

    /// FOR adds this many bytes to a simple variable.
    pub fn loop_growth(&self) -> u16 {
        variable::loop_length(self.family) - u16::from(LIMIT)
    }
}

//! The T-states that the ROM would have spent.
//!
//! Most of a statement's time follows from its text, since every part of it is evaluated once. That part is summed
//! when it is parsed. The rest depends on data, and is added as it happens.

use sinclair_machine::{Family, Model};

use crate::keyword::Keyword;
use crate::number::Number;
use crate::syntax::text::{Codes, NUMBER_LENGTH};

/// The costs that depend on data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    pub statement: u32,
    pub passing_variable: u32,
    pub passing_line: u32,
    pub passing_statement: u32,
    pub passing_byte: u32,
    pub moving: u32,
    pub moving_byte: u32,
    pub floating_sum: u32,
    pub floating_product: u32,
    printing: u32,
}

impl Costs {
    pub fn of(model: Model) -> Self {
        let common = Self {
            statement: 900,
            passing_variable: 250,
            passing_line: 270,
            passing_statement: 400,
            passing_byte: 110,
            moving: 1800,
            moving_byte: 21,
            floating_sum: 0,
            floating_product: 0,
            printing: 350_000,
        };
        match model.family() {
            Family::Zx81 => common,
            Family::Spectrum => Self { floating_sum: 1300, floating_product: 3500, printing: 26_000, ..common },
        }
    }

    #[inline]
    pub fn of_jump(&self, lines_passed: usize, statement: u8) -> u32 {
        self.passing_line * lines_passed as u32 + self.passing_statement * 4 * u32::from(statement.saturating_sub(1))
    }

    pub fn of_printing(&self, number: Number, _text: &str) -> u32 {
        if number.is_zero() { 3000 } else { self.printing }
    }
}

pub(crate) fn of_statement(model: Model, bytes: &[u8]) -> u32 {
    Costs::of(model).statement + of_text(model, bytes)
}

/// Of the syntax check of a string given to VAL.
pub(crate) fn of_checking(_model: Model, bytes: &[u8]) -> u32 {
    3000 * bytes.len() as u32
}

pub(crate) fn of_text(model: Model, mut bytes: &[u8]) -> u32 {
    let mut total = 0u32;
    while let [code, rest @ ..] = bytes {
        let hidden = if *code == Codes::of(model).number_marker { NUMBER_LENGTH } else { 0 };
        total = total.saturating_add(match Keyword::from_code(model, *code) {
            Some(Keyword::Sin | Keyword::Cos | Keyword::Exp) => 135_000,
            Some(Keyword::Tan | Keyword::Ln | Keyword::Atn) => 230_000,
            Some(Keyword::Sqr | Keyword::Power | Keyword::Asn | Keyword::Acs) => 380_000,
            Some(_) => 1200,
            None => 700,
        });
        bytes = rest.get(hidden..).unwrap_or_default();
    }
    total
}

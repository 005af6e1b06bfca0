//! The time that a statement's text accounts for.
//!
//! Each figure is a pair, for the ZX81 and for the Spectrum and TS2068. They are a least-squares fit to the times of
//! some hundreds of single statements on the ROMs, less what is added as the statement runs.

use sinclair_machine::{Family, Model};

use crate::keyword::Keyword;
use crate::listing::pieces::{HIDDEN_LENGTH, Kind, pieces};
use crate::syntax::text::Codes;

type Cost = [u32; 2];

const STATEMENT: Cost = [0, 0];
const NUMBER: Cost = [0, 0];
const DIGIT: Cost = [0, 0];
const VARIABLE: Cost = [0, 0];
const STRING_VARIABLE: Cost = [0, 0];
const NAME_CHARACTER: Cost = [0, 0];
const LITERAL: Cost = [0, 0];
const QUOTED_CHARACTER: Cost = [0, 0];
const BRACKETS: Cost = [0, 0];
const SUBSCRIPT: Cost = [0, 0];
const SLICE: Cost = [0, 0];
const SEPARATOR: Cost = [0, 0];
const SUM: Cost = [0, 0];
const JOIN: Cost = [0, 0];
const DIFFERENCE: Cost = [0, 0];
const NEGATION: Cost = [0, 0];
const PRODUCT: Cost = [0, 0];
const QUOTIENT: Cost = [0, 0];
const POWER: Cost = [0, 0];
const COMPARISON: Cost = [0, 0];
const STRING_COMPARISON: Cost = [0, 0];
const OTHER_KEYWORD: Cost = [300, 300];

/// Searching through a statement for its end.
const PASSING: u32 = 140;
/// The syntax check's reading of a number.
const FIRST_DIGIT: u32 = 11_000;
const WHOLE_DIGIT: Cost = [12_800, 7_700];
const DECIMAL_DIGIT: u32 = 21_000;

#[rustfmt::skip]
const KEYWORDS: &[(Keyword, Cost)] = {
    use Keyword::*;
    &[
    ]
};

fn on(model: Model, [zx81, spectrum]: Cost) -> u32 {
    if model.family() == Family::Zx81 { zx81 } else { spectrum }
}

pub(crate) fn of_statement(model: Model, bytes: &[u8]) -> u32 {
    let first = pieces(model, bytes).find(|piece| piece.kind != Kind::Blank);
    on(model, STATEMENT)
        + match first.map(|piece| piece.kind) {
            Some(Kind::Keyword(Keyword::Data | Keyword::DefFn)) => of_passing(model, bytes),
            _ => of_text(model, bytes),
        }
}

pub(crate) fn of_passing(model: Model, bytes: &[u8]) -> u32 {
    let hidden = bytes.iter().filter(|&&code| code == Codes::of(model).number_marker).count() * HIDDEN_LENGTH;
    PASSING * (bytes.len().saturating_sub(hidden) as u32 + 2)
}

/// The syntax check of a string given to VAL, which is mostly working out its numbers.
pub(crate) fn of_checking(model: Model, bytes: &[u8]) -> u32 {
    let point = crate::charset::code(model.family(), '.');
    let costs = pieces(model, bytes).map(|piece| match (piece.kind, &bytes[piece.range]) {
        (Kind::Number, digits) => {
            let whole = digits.iter().take_while(|&&code| Some(code) != point).count() as u32;
            FIRST_DIGIT
                + on(model, WHOLE_DIGIT) * whole.saturating_sub(1)
                + DECIMAL_DIGIT * (digits.len() as u32 - whole).saturating_sub(1)
        }
        _ => on(model, BRACKETS),
    });
    costs.fold(0, u32::saturating_add)
}

/// What a piece of text leaves behind it, which settles the meaning of the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    Name,
    Number,
    String,
}

pub(crate) fn of_text(model: Model, bytes: &[u8]) -> u32 {
    let (mut total, mut after, mut is_assignment) = (0u32, After::Nothing, false);
    // What each open bracket will leave when it closes.
    let mut open = Vec::new();
    for piece in pieces(model, bytes) {
        let (length, before) = (piece.range.len() as u32, std::mem::replace(&mut after, After::Nothing));
        let is_string = before == After::String;
        let mut sized = |cost: Cost, each: Cost, leaves: After| {
            after = leaves;
            [0, 1].map(|family| cost[family] + each[family] * length)
        };
        let cost = match piece.kind {
            Kind::Blank => sized([0, 0], DIGIT, before),
            Kind::Hidden | Kind::Remark => sized([0, 0], [0, 0], before),
            Kind::Number => sized(NUMBER, DIGIT, After::Number),
            Kind::String => sized(LITERAL, QUOTED_CHARACTER, After::String),
            Kind::Name if crate::charset::ascii(model.family(), bytes[piece.range.end - 1]) == b'$' => {
                sized(STRING_VARIABLE, [0, 0], After::String)
            }
            Kind::Name => sized(VARIABLE, NAME_CHARACTER, After::Name),
            Kind::Symbol(b'(') => {
                open.push(before);
                match before {
                    After::Name => SUBSCRIPT,
                    After::String => SLICE,
                    _ => BRACKETS,
                }
            }
            Kind::Symbol(b')') => {
                sized([0, 0], [0, 0], if open.pop() == Some(After::String) { After::String } else { After::Number })
            }
            Kind::Symbol(b',') if open.last().is_some_and(|&outside| outside != After::Nothing) => SUBSCRIPT,
            Kind::Symbol(b'=') if open.is_empty() && std::mem::take(&mut is_assignment) => [0, 0],
            Kind::Symbol(b'=' | b'<' | b'>')
            | Kind::Keyword(Keyword::NotEqual | Keyword::LessOrEqual | Keyword::GreaterOrEqual) => {
                if is_string {
                    STRING_COMPARISON
                } else {
                    COMPARISON
                }
            }
            Kind::Symbol(b'+') => {
                if is_string {
                    JOIN
                } else {
                    SUM
                }
            }
            Kind::Symbol(b'-') => {
                if before == After::Nothing {
                    NEGATION
                } else {
                    DIFFERENCE
                }
            }
            Kind::Symbol(b'*') => PRODUCT,
            Kind::Symbol(b'/') => QUOTIENT,
            Kind::Symbol(b'^') | Kind::Keyword(Keyword::Power) => POWER,
            Kind::Symbol(_) => SEPARATOR,
            Kind::Keyword(keyword) => {
                is_assignment |= matches!(keyword, Keyword::Let | Keyword::For);
                let leaves = match keyword {
                    Keyword::Rnd | Keyword::Pi | Keyword::Free => After::Number,
                    Keyword::Inkey => After::String,
                    _ => After::Nothing,
                };
                sized(
                    KEYWORDS.iter().find(|entry| entry.0 == keyword).map_or(OTHER_KEYWORD, |entry| entry.1),
                    [0, 0],
                    leaves,
                )
            }
        };
        total = total.saturating_add(on(model, cost));
    }
    total
}

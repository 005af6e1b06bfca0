//! Finds the statements of a line, and those among them that name another line.

use std::ops::Range;

use sinclair_machine::Model;

use super::numbers;
use super::pieces::{HIDDEN_LENGTH, Kind, Piece, pieces, spelling, words};
use crate::charset::{ascii, number_mark};
use crate::keyword::Keyword;

/// A statement's mention of a line.
pub struct Jump {
    /// GO TO, GO SUB, RUN, RESTORE, LIST, LLIST, DELETE, or LINE in a SAVE.
    pub keyword: Keyword,
    /// Its digits if it is a constant, or else the whole expression.
    pub range: Range<usize>,
    /// The line, unless it is computed.
    pub target: Option<u32>,
}

/// The words of each statement. What follows THEN is a statement of its own.
pub fn statements(model: Model, body: &[u8]) -> Vec<Vec<Piece>> {
    let line = body.strip_suffix(&[crate::charset::newline(model.family())]).unwrap_or(body);
    let words: Vec<_> = words(model, line).collect();
    let statements = words.split(|word| matches!(word.kind, Kind::Symbol(b':') | Kind::Keyword(Keyword::Then)));
    statements.filter(|words| !words.is_empty()).map(<[_]>::to_vec).collect()
}

pub fn jumps(model: Model, body: &[u8]) -> Vec<Jump> {
    use Keyword::*;
    let mut jumps = Vec::new();
    for statement in statements(model, body) {
        let after = |wanted: &[Kind]| {
            statement.iter().position(|word| wanted.contains(&word.kind)).map_or(&[][..], |at| &statement[at + 1..])
        };
        let (keyword, operand) = match (statement[0].kind, statement.get(1).map(|word| word.kind)) {
            (Kind::Keyword(keyword @ (List | LList)), Some(Kind::Symbol(b'#'))) => {
                (keyword, after(&[Kind::Symbol(b';'), Kind::Symbol(b',')]))
            }
            (Kind::Keyword(keyword @ (GoTo | GoSub | Run | Restore | List | LList | Delete)), _) => {
                (keyword, &statement[1..])
            }
            (Kind::Keyword(OnErr), Some(Kind::Keyword(GoTo))) => (GoTo, &statement[2..]),
            (Kind::Keyword(Save), _) => (Line, after(&[Kind::Keyword(Line)])),
            _ => continue,
        };
        if let (Some(first), Some(last)) = (operand.first(), operand.last()) {
            let (range, target) = constant(model, body, operand).unzip();
            jumps.push(Jump { keyword, range: range.unwrap_or(first.range.start..last.range.end), target });
        }
    }
    jumps
}

/// The digits and value of `100` or of `VAL "100"`, which saves three bytes.
fn constant(model: Model, body: &[u8], operand: &[Piece]) -> Option<(Range<usize>, u32)> {
    let range = match operand {
        [Piece { kind: Kind::Number, range }] => range.clone(),
        [Piece { kind: Kind::Keyword(Keyword::Val), .. }, Piece { kind: Kind::String, range }] => {
            let inside = range.start + 1..range.end - 1;
            let whole = Piece { kind: Kind::Number, range: 0..inside.len() };
            (pieces(model, body.get(inside.clone())?).next()? == whole).then_some(inside)?
        }
        _ => return None,
    };
    let digits = &body[range.clone()];
    let is_disguised = body.get(range.end..range.end + HIDDEN_LENGTH).is_some_and(|hidden| {
        hidden[0] == number_mark(model.family()) && numbers::value(model, digits).is_none_or(|own| own != hidden[1..])
    });
    if is_disguised || ascii(model.family(), digits[0]) == 0 {
        return None;
    }
    let length = digits.iter().rposition(|&code| ascii(model.family(), code).is_ascii_graphic())? + 1;
    Some((range.start..range.start + length, spelling(model, digits).parse::<f64>().ok()?.round() as u32))
}

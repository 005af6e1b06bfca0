//! Finds the statements that name a line.

use std::ops::Range;

use sinclair_machine::Model;

use super::statements::{Constant, constant, extent, operands, statements};
use crate::keyword::Keyword;
use crate::listing::pieces::{Kind, Piece};

/// A statement's mention of a line.
pub(crate) struct Jump {
    /// This is GO TO, GO SUB, RUN, RESTORE, LIST, LLIST, DELETE, or LINE in a SAVE.
    pub keyword: Keyword,
    /// Its digits lie here if it is a constant, and otherwise the whole expression does.
    pub range: Range<usize>,
    /// This names the line, unless that is computed.
    pub target: Option<Constant>,
    /// It ends DELETE's range, so it means the last line up to its number and not the first from it.
    pub ends_range: bool,
}

pub(crate) fn jumps(model: Model, body: &[u8]) -> Vec<Jump> {
    use Keyword::*;
    let mut jumps = Vec::new();
    let mut add = |keyword, operand: &[Piece], ends_range| {
        let target = constant(model, body, operand).filter(|constant| constant.length == operand.len());
        let range = target.as_ref().map_or(extent(operand), |target| target.digits.clone());
        jumps.extend((!operand.is_empty()).then_some(Jump { keyword, range, target, ends_range }));
    };
    for statement in statements(model, body) {
        let after = |wanted: &[Kind]| {
            statement.iter().position(|word| wanted.contains(&word.kind)).map_or(&[][..], |at| &statement[at + 1..])
        };
        match (statement[0].kind, statement.get(1).map(|word| word.kind)) {
            (Kind::Keyword(keyword @ (List | LList)), Some(Kind::Symbol(b'#'))) => {
                add(keyword, after(&[Kind::Symbol(b';'), Kind::Symbol(b',')]), false);
            }
            (Kind::Keyword(keyword @ (GoTo | GoSub | Run | Restore | List | LList)), _) => {
                add(keyword, &statement[1..], false);
            }
            (Kind::Keyword(Delete), _) => {
                for (index, operand) in operands(&statement[1..]).take(2).enumerate() {
                    add(Delete, operand, index == 1);
                }
            }
            (Kind::Keyword(OnErr), Some(Kind::Keyword(GoTo))) => add(GoTo, &statement[2..], false),
            (Kind::Keyword(Save), _) => add(Line, after(&[Kind::Keyword(Line)]), false),
            _ => {}
        }
    }
    jumps
}

//! Finds the mistakes in PLAY's strings, by playing each in silence.

use sinclair_machine::Model;

use crate::analysis::finding::{Found, Rule};
use crate::analysis::statements::{operands, statements};
use crate::keyword::Keyword;
use crate::listing::pieces::{Kind, Piece};
use crate::play;

/// Gives the first mistake of each string that is written out in a PLAY statement.
pub(super) fn mistakes(model: Model, body: &[u8]) -> Vec<Found> {
    let statements = statements(model, body);
    let plays = statements.iter().filter(|words| words[0].kind == Kind::Keyword(Keyword::Play));
    plays.flat_map(|words| operands(&words[1..])).filter_map(|operand| in_operand(body, operand)).collect()
}

fn in_operand(body: &[u8], operand: &[Piece]) -> Option<Found> {
    let (range, goes_on) = match operand {
        [Piece { kind: Kind::String, range }] => (range, false),
        [Piece { kind: Kind::String, range }, Piece { kind: Kind::Symbol(b'+'), .. }, ..] => (range, true),
        _ => return None,
    };
    let (start, string) = (range.start + 1, body.get(range.start + 1..range.end - 1)?);
    // What is added to a string may finish its last number.
    let mistake = play::first_mistake(string).filter(|it| !goes_on || usize::from(it.place.end) < string.len())?;
    let place = start + usize::from(mistake.place.start)..start + usize::from(mistake.place.end);
    let message = format!("PLAY will stop here, with the report {}", mistake.report);
    Some(Found { help: Some(mistake.rule), ..Found::new(Rule::PlayString, place, message) })
}

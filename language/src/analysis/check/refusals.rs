//! The syntax check's verdict on each statement of a line.
//!
//! The machine stops at a line's first fault. Statements are independent, so this goes on with the next one.

use std::ops::Range;

use sinclair_machine::Model;

use super::{MOST_IN_A_LINE, habits};
use crate::analysis::dialect;
use crate::analysis::finding::{Found, Rule};

use crate::keyword::Keyword;
use crate::listing::numbers::{hide_what_fits, value};
use crate::listing::pieces::{Kind, Piece, pieces, unterminated, words};
use crate::listing::strip_numbers;
use crate::profile::Codes;
use crate::syntax;

/// Gives each fault, with the bytes of the statement that it is in. The line is judged as it would be typed, whatever
/// its hidden numbers have been made to say.
pub(super) fn all(model: Model, body: &[u8]) -> Vec<(Found, Range<usize>)> {
    let (line, codes) = (unterminated(model, body), Codes::of(model));
    let mut typed = hide_what_fits(model, &strip_numbers(model, line)).0;
    typed.push(codes.newline);
    let (mut refusals, mut start) = (Vec::new(), 0);
    while refusals.len() < MOST_IN_A_LINE
        && let Err(fault) = syntax::check_line(model, &typed[start..])
    {
        let stored = offsets_in(model, line, &typed);
        let in_body = |range: Range<usize>| stored[range.start.min(typed.len())]..stored[range.end.min(typed.len())];
        let (words, at): (Vec<_>, _) = (words(model, &typed[..typed.len() - 1]).collect(), start + fault.offset);
        let is_colon = |word: &Piece| word.kind == Kind::Symbol(b':') && codes.colon.is_some();
        let parts = |word: &Piece| word.kind == Kind::Keyword(Keyword::Then) || is_colon(word);
        let faulty = words.partition_point(|word| word.range.end <= at);
        let first = words[..faulty].iter().rposition(parts).map_or(0, |before| before + 1);
        let end = words[faulty..].iter().position(parts).map_or(words.len(), |length| faulty + length);

        let word = words.get(faulty);
        let is_too_big = |word: &Piece| word.kind == Kind::Number && value(model, &typed[word.range.clone()]).is_none();
        let cause = if word.is_some_and(is_too_big) { "this number is too big" } else { fault.cause };
        let bytes = word.map_or(at..at, |word| word.range.start.max(at)..word.range.end);
        let help = dialect::of_line(model, body).map(dialect::Dialect::help);
        let help = help.or_else(|| habits::in_statement(model, &typed, &words[first..end]));
        let statement_start = words.get(first).map_or(at, |word| word.range.start);
        let statement_end = words.get(end).map_or(typed.len(), |word| word.range.start);
        refusals.push((
            Found { help, ..Found::new(Rule::Syntax, in_body(bytes), cause) },
            in_body(statement_start..statement_end),
        ));
        match words.get(end) {
            Some(separator) => start = separator.range.end,
            None => break,
        }
    }
    refusals
}

/// Gives the offset in `line` of each byte of `typed`, and of its end. The two differ only in their hidden numbers.
fn offsets_in(model: Model, line: &[u8], typed: &[u8]) -> Vec<usize> {
    let mut shown =
        pieces(model, line).filter(|piece| piece.kind != Kind::Hidden).flat_map(|piece| piece.range).peekable();
    let mut offsets = Vec::with_capacity(typed.len() + 1);
    for piece in pieces(model, typed) {
        let mut next = || if piece.kind == Kind::Hidden { shown.peek().copied() } else { shown.next() };
        offsets.extend(piece.range.clone().map(|_| next().unwrap_or(line.len())));
    }
    offsets.push(line.len());
    offsets
}

//! Stored line bytes to trees.
//!
//! Parsing never fails: what the ROM would choke on becomes a `Nonsense` node at that point, so a damaged statement
//! runs up to the damage. The first such place is also kept as a [`Fault`], which is the syntax check's verdict.

mod basic128;
mod command;
mod expression;
mod grammar;
mod names;
mod operation;
mod statement;
pub mod tree;

use sinclair_machine::Model;

use self::grammar::Grammar;
pub use self::names::{Kind, Name, Names};
use self::tree::{Action, Expr, Line, Offset, Statement};
use crate::profile::Codes;

/// SUBPPC is tested as a signed byte.
const MOST_STATEMENTS: u8 = 127;

/// Where and why the ROM's syntax check refuses some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The fault lies this far into the bytes given.
    pub offset: usize,
    /// This says what is wrong.
    pub cause: &'static str,
}

/// An expression, and where it ends.
#[derive(Debug)]
pub struct Parsed {
    /// This is the expression, as far as it makes sense.
    pub expr: Expr,
    /// Its text ends here.
    pub end: Offset,
    /// This is the first fault in it.
    pub fault: Option<Fault>,
}

/// Parses the expression at the start of `bytes`, which lie at `offset`.
pub fn expression(model: Model, names: &mut Names, bytes: &[u8], offset: Offset) -> Parsed {
    let grammar = Grammar::new(model, names, offset);
    let (expr, length) = grammar.parse(grammar.expression(), bytes);
    Parsed { expr, end: grammar.offset(length), fault: grammar.first_fault() }
}

/// Parses the statements at the start of `bytes`, which lie at `offset`. The first of them has that `number`.
pub fn line(model: Model, names: &mut Names, bytes: &[u8], offset: Offset, number: u8) -> Line {
    statements(model, names, bytes, offset, number).0
}

/// Gives the verdict of the ROM's syntax check on a stored line, less its number and length.
pub fn check_line(model: Model, bytes: &[u8]) -> Result<(), Fault> {
    statements(model, &mut Names::default(), bytes, 0, 1).1.map_or(Ok(()), Err)
}

fn statements(
    model: Model,
    names: &mut Names,
    mut bytes: &[u8],
    mut start: Offset,
    mut number: u8,
) -> (Line, Option<Fault>) {
    let codes = Codes::of(model);
    let (mut statements, mut first_fault, mut follows_then) = (Vec::new(), None, false);
    let complete = loop {
        let grammar = Grammar::new(model, names, start);
        let is_empty = codes.ends_statement(bytes.get(codes.skip_blanks(bytes)).copied());
        let (mut action, mut length) = match number {
            ..=MOST_STATEMENTS => grammar.statement(bytes),
            _ => (Action::Nonsense(grammar.nonsense(0, "a line can have only 127 statements", [])), 0),
        };
        if !matches!(action, Action::Rem | Action::If(_)) && !codes.ends_statement(bytes.get(length).copied()) {
            grammar.fault(length, "the statement should end here");
            match action {
                // DATA and DEF FN are passed over unread.
                Action::Nothing => length = codes.statement_length(bytes),
                _ => action = Action::Overlong(Box::new(action)),
            }
        } else if matches!(action, Action::Nothing) {
            length = codes.statement_length(bytes);
        }
        first_fault = first_fault.or(grammar.first_fault());
        let is_if = matches!(action, Action::If(_));
        let breaks_off = matches!(action, Action::Rem | Action::Overlong(_) | Action::Nonsense(_));
        statements.push(Statement { action, number, start, end: grammar.offset(length), is_empty, follows_then });
        let next = bytes.get(length).copied();
        if breaks_off || !(next.is_some() && (next == codes.colon || is_if && next == Some(codes.then))) {
            break !breaks_off && next == Some(codes.newline);
        }
        bytes = &bytes[length + 1..];
        (start, number) = (grammar.offset(length + 1), number + u8::from(codes.colon.is_some()));
        follows_then = is_if;
    };
    (Line { statements: statements.into(), complete }, first_fault)
}

//! Stored line bytes to trees.
//!
//! Parsing never fails: what the ROM would choke on becomes a `Nonsense` node at that point, so a damaged statement
//! runs up to the damage. The first such place is also kept as a [`Fault`], which is the syntax check's verdict.

mod command;
mod expression;
mod grammar;
mod names;
mod operation;
mod statement;
pub mod text;
pub mod tree;

use sinclair_machine::Model;

use self::grammar::Grammar;
pub use self::names::{Kind, Name, Names};
use self::text::Codes;
use self::tree::{Action, Expr, Line, Offset, Place, Statement};

/// SUBPPC is tested as a signed byte.
const MOST_STATEMENTS: u8 = 127;

/// Where and why the ROM's syntax check refuses some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub offset: usize,
    pub cause: &'static str,
}

/// A DEF FN's parameter, which hides the variable of the same name.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Name,
    /// Of its five bytes.
    pub address: u16,
}

/// An expression, and where it ends.
#[derive(Debug)]
pub struct Parsed {
    pub expr: Expr,
    pub end: Offset,
    pub fault: Option<Fault>,
}

/// Parses the expression at the start of `bytes`, which lie at `offset`.
pub fn expression(model: Model, names: &mut Names, bytes: &[u8], offset: Offset, parameters: &[Parameter]) -> Parsed {
    let grammar = Grammar::new(model, names, offset, parameters);
    let (expr, length) = grammar.parse(grammar.expression(), bytes);
    Parsed { expr, end: grammar.offset(length), fault: grammar.first_fault() }
}

/// Parses the statements at the start of `bytes`, the first of which lies at `place`.
pub fn line(model: Model, names: &mut Names, bytes: &[u8], place: Place) -> Line {
    statements(model, names, bytes, place).0
}

/// The verdict of the ROM's syntax check on a stored line, less its number and length.
pub fn check_line(model: Model, bytes: &[u8]) -> Result<(), Fault> {
    let place = Place { statement: 1, ..Place::default() };
    statements(model, &mut Names::default(), bytes, place).1.map_or(Ok(()), Err)
}

fn statements(model: Model, names: &mut Names, mut bytes: &[u8], mut place: Place) -> (Line, Option<Fault>) {
    let codes = Codes::of(model);
    let (mut statements, mut first_fault, mut follows_then) = (Vec::new(), None, false);
    let complete = loop {
        let grammar = Grammar::new(model, names, place.start, &[]);
        let counted = !codes.ends_statement(bytes.get(codes.skip_blanks(bytes)).copied());
        let (mut action, mut length) = match place.statement {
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
        statements.push(Statement {
            action,
            place,
            end: grammar.offset(length),
            cost: 0,
            passing_cost: 0,
            counted,
            follows_then,
        });
        let next = bytes.get(length).copied();
        if breaks_off || !(next.is_some() && (next == codes.colon || is_if && next == Some(codes.then))) {
            break !breaks_off && next == Some(codes.newline);
        }
        bytes = &bytes[length + 1..];
        place = Place {
            statement: place.statement + u8::from(codes.colon.is_some()),
            start: grammar.offset(length + 1),
            ..place
        };
        follows_then = is_if;
    };
    (Line { statements: statements.into(), complete }, first_fault)
}

//! The syntax tree: what a line says, with nothing about how it is run. Nodes hold only data.
//!
//! Every expression's type is known from its text, so numbers and strings have a tree each. A node that has an
//! `Offset` can say where in memory its text lies. Text that the ROM would choke on ends in a `Nonsense` node.

#![expect(missing_docs, reason = "a node with no comment is the piece of BASIC that it is named after")]

mod commands;

pub use self::commands::{Command, Item, Operands, TapePart, Written};
use super::Name;
use crate::keyword::Keyword;
use crate::number::{Number, Relation};

/// An address in the program, or a distance from the start of any other text.
pub type Offset = u16;

#[derive(Debug)]
pub enum Expr {
    Num(Num),
    Str(Str),
}

/// A numeric expression.
#[derive(Debug)]
pub enum Num {
    Constant(Number),
    Pi,
    /// Brackets are kept, since each pair takes room on the Z80's stack.
    Bracketed(Box<Num>),
    Variable(Name),
    Element(Box<Element>),
    Binary(Operator, Box<[Num; 2]>),
    CompareStrings(Relation, Box<[Str; 2]>),
    Negate(Box<Num>),
    /// This is SIN, INT, NOT and the other functions from a number to a number.
    Function(Keyword, Box<Num>),
    Code(Box<Str>),
    Len(Box<Str>),
    Val(Box<Str>),
    Random,
    /// PEEK and USR keep the offset at which their operand ends.
    Peek(Box<Num>, Offset),
    Usr(Box<Num>, Offset),
    /// This is USR "a".
    Udg(Box<Str>),
    Call(Box<Call>),
    /// This is POINT, ATTR, IN, STICK and FREE.
    Firmware(Keyword, Box<[Num]>),
    /// This is report C, after evaluating what came before the fault.
    Nonsense(Box<[Expr]>),
}

/// A string expression.
#[derive(Debug)]
pub enum Str {
    Literal(Offset, u16),
    Bracketed(Box<Str>),
    /// This is a Spectrum literal with doubled quotes, which is copied without them.
    Unquoted(Box<[u8]>),
    Variable(Name),
    /// Whether these are subscripts or a slice depends on the variable.
    Subscripted(Name, Box<[Subscript]>),
    Slice(Box<Str>, Box<Subscript>),
    Join(Box<[Str; 2]>),
    And(Box<Str>, Box<Num>),
    Chr(Box<Num>),
    Digits(Box<Num>),
    Val(Box<Str>),
    Call(Box<Call>),
    /// This is INKEY$, with its stream if it has one, and SCREEN$.
    Firmware(Keyword, Box<[Num]>),
    Nonsense(Box<[Expr]>),
}

impl Drop for Num {
    fn drop(&mut self) {
        drop_with_room(self, Self::Pi);
    }
}

impl Drop for Str {
    fn drop(&mut self) {
        drop_with_room(self, Self::Literal(0, 0));
    }
}

/// A tree can be as deep as its text is long. So when the host's stack runs low, a node is dropped on a new one.
fn drop_with_room<T>(node: &mut T, leaf: T) {
    if stacker::remaining_stack().is_some_and(|left| left < 1 << 15) {
        stacker::grow(1 << 20, || drop(std::mem::replace(node, leaf)));
    } else {
        // Dropping the leaf would come back here.
        std::mem::forget(leaf);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    And,
    Or,
    Compare(Relation),
}

#[derive(Debug)]
pub struct Element {
    pub array: Name,
    pub subscripts: Box<[Num]>,
}

#[derive(Debug)]
pub enum Subscript {
    Index(Num),
    /// This is `a TO b`. Empty brackets are a range too.
    Range(Option<Num>, Option<Num>),
}

#[derive(Debug)]
pub struct Call {
    /// The letter is in lower case.
    pub letter: u8,
    pub gives_string: bool,
    pub arguments: Box<[Expr]>,
}

/// What LET, READ and INPUT assign to.
#[derive(Debug)]
pub enum Target {
    Number(Name),
    Element(Element),
    /// This is a string variable, whole or in part.
    String(Str),
    Nonsense(Box<[Expr]>),
}

/// A statement, and where it lies in its line.
#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    /// Statements count from 1. On the ZX81 the one after THEN has the number of its IF.
    pub number: u8,
    pub start: Offset,
    /// The text that was understood ends here: at a colon, THEN or the end of the line, if all is well.
    pub end: Offset,
    /// There is nothing but blanks before the next separator.
    pub is_empty: bool,
    pub follows_then: bool,
}

/// The statements that run on from one place, up to a REM, a fault or the end of the line.
#[derive(Debug)]
pub struct Line {
    pub statements: Box<[Statement]>,
    /// They reach the end of the line.
    pub complete: bool,
}

#[derive(Debug)]
pub enum Action {
    /// This is an empty statement, DATA or DEF FN.
    Nothing,
    Rem,
    Let(Target, Expr),
    Dim(Box<Element>),
    If(Num),
    /// These are the first value, the limit and the step.
    For(Name, Box<[Num; 3]>),
    Next(Name),
    GoTo(Num),
    GoSub(Num),
    Return,
    Run(Num),
    Continue,
    Stop,
    Read(Box<[Target]>),
    Restore(Num),
    Poke(Box<[Num; 2]>),
    Randomize(Num),
    Command(Box<Command>),
    /// This is a whole statement with more text after it.
    Overlong(Box<Action>),
    Nonsense(Box<[Expr]>),
}

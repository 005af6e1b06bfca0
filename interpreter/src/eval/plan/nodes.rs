//! The short cuts' own trees. They have only what can be worked out without writing to memory. Every `u16` in them
//! is an address, unless it is named otherwise.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Number, Relation};
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::Operator;

use super::{Landing, Link};
use crate::store::Span;

#[repr(u8)]
pub(super) enum Shortcut {
    None,
    /// This is a REM, or a statement that does nothing.
    Pass,
    Let(u16, Term),
    LetSum(u16, Box<[Term; 2]>),
    LetDifference(u16, Box<[Term; 2]>),
    LetItem(Item<1>, Term),
    LetElement(Box<Element>, Term),
    LetString(Box<Joined>),
    Poke(Box<(Whole, Term)>),
    /// An IF keeps the link for a condition that fails.
    If(Link, Term),
    IfRelated(Link, Relation, Box<[Term; 2]>),
    IfStrings(Link, Relation, Box<[Text; 2]>),
    For(u16, Box<[Term; 3]>),
    /// NEXT keeps where it went back to when it was bound.
    Next(u16, Landing),
    /// GO TO and GO SUB keep the line's number, for NEWPPC.
    GoTo {
        line: u16,
    },
    GoSub {
        line: u16,
    },
    Return,
}

/// A numeric expression.
#[repr(u8)]
pub(super) enum Term {
    Variable(u16),
    Constant(Number),
    Item(Item<1>),
    Cell(Item<2>),
    Chain(Box<Chain>),
    Other(Box<Other>),
}

/// Operators that each take the result so far as their left side, such as those of `a/2*3+4`.
pub(super) struct Chain {
    pub first: Term,
    pub rest: Vec<(Operator, Term)>,
}

#[repr(u8)]
pub(super) enum Other {
    Element(Element),
    Negate(Term),
    Function(Keyword, Term),
    Peek(Whole),
    Code(Text),
    Len(Text),
    CompareStrings(Relation, [Text; 2]),
}

/// A sum such as `i` or `i+1`, whose variable holds a whole number.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub variable: u16,
    pub added: i16,
}

/// An element of an array that has `N` dimensions, each of which has a size and is chosen by a counter.
#[derive(Clone, Copy)]
pub(super) struct Item<const N: usize> {
    pub first: u16,
    pub subscripts: [(u16, Counter); N],
}

/// Any other element.
pub(super) struct Element {
    pub first: u16,
    /// Each subscript comes with the size of its dimension.
    pub subscripts: Box<[(u16, Whole)]>,
}

/// A number that is rounded, to serve as a subscript, an address or a character's code.
#[repr(u8)]
pub(super) enum Whole {
    Counter(Counter),
    Known(u16),
    Rounded(Term),
}

/// A string that needs no work space.
pub(super) enum Text {
    Literal(Span),
    Part(Part),
}

/// A string variable or a row of one, or a slice of either. Strings move all the time, so they keep their names.
pub(super) struct Part {
    pub name: Name,
    pub row: Option<Whole>,
    pub slice: Slice,
}

#[repr(u8)]
pub(super) enum Slice {
    All,
    Character(Whole),
    Range([Whole; 2]),
}

/// A string's new value may be joined from this many pieces.
pub(super) const MOST_PIECES: usize = 4;

/// What is assigned to, and the pieces that are joined from the left to give its new value.
pub(super) struct Joined {
    pub target: Part,
    pub pieces: Box<[Piece]>,
}

pub(super) enum Piece {
    Text(Text),
    Chr(Whole),
}

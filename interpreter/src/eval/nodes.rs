//! The form of a line that the walker runs, which `lower` makes from the syntax tree.
//!
//! It follows that tree, but whatever can be settled before running has been: costs, constant jumps, the addresses of
//! FN's arguments, and which operands must really be stacked. What depends on where the variables lie is left to `plan`.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Number, Relation};
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::{self, Offset, Operator};

use super::numeral::Numeral;

#[derive(Debug)]
pub(crate) enum Expr {
    Num(Num),
    Str(Str),
}

/// A node that is evaluated with no short cuts.
#[derive(Debug)]
pub(crate) struct Metered<N: Default> {
    /// The ROM has this many more bytes on the Z80's stack here than at the metered node above.
    pub level: u16,
    /// It wants this many free to work out the node's value and stack it.
    pub peak: u16,
    pub node: N,
}

/// Any tall tree has these nodes in it, so this is where dropping one gets more of the host's stack.
impl<N: Default> Drop for Metered<N> {
    fn drop(&mut self) {
        stacker::maybe_grow(1 << 17, 1 << 20, || drop(std::mem::take(&mut self.node)));
    }
}

/// A numeric expression.
#[derive(Debug, Default)]
pub(crate) enum Num {
    Constant(Number),
    Variable(Name),
    /// This is the address of an argument's five bytes in a DEF FN.
    Argument(u16),
    Element(Box<Element>),
    Add(Box<[Num; 2]>),
    Subtract(Box<[Num; 2]>),
    Multiply(Box<[Num; 2]>),
    Divide(Box<[Num; 2]>),
    Power(Box<[Num; 2]>),
    And(Box<[Num; 2]>),
    Or(Box<[Num; 2]>),
    Compare(Relation, Box<[Num; 2]>),
    CompareStrings(Relation, Box<[Str; 2]>),
    /// This is an operation whose right side can see the calculator stack, so the left side has to be on it.
    Stacked(Operator, Box<[Expr; 2]>),
    Negate(Box<Num>),
    /// This is SIN, INT, NOT and the other functions from a number to a number.
    Function(Keyword, Box<Num>),
    Code(Box<Str>),
    Len(Box<Str>),
    /// VAL keeps the bytes that the ROM has on the Z80's stack by then, less those that a metered node has counted.
    Val(Box<Str>, u16),
    /// This is VAL of a literal that is just a number, which is how old programs save memory.
    Numeral(Box<LiteralNumeral>),
    #[default]
    Random,
    /// PEEK keeps the place that CH_ADD has reached by then, and how many values wait on the calculator stack.
    Peek(Box<Num>, Offset, u16),
    /// USR keeps that place too, and the same count of bytes as VAL.
    Usr(Box<Num>, Offset, u16),
    /// This is USR "a".
    Udg(Box<Str>),
    Call(Box<Call>),
    /// This is POINT, ATTR, IN, STICK and FREE.
    Firmware(Keyword, Box<[Num]>),
    Metered(Box<Metered<Num>>),
    /// This lies within a metered node. The ROM wants so many bytes free to round the number.
    Rounded(Box<Num>, u16),
    /// This is report C, after evaluating what came before the fault.
    Nonsense(Box<[Expr]>),
}

/// A string expression.
#[derive(Debug)]
pub(crate) enum Str {
    Literal(Offset, u16),
    /// This is a Spectrum literal with doubled quotes, which is copied without them.
    Unquoted(Box<[u8]>),
    Variable(Name),
    Argument(u16),
    /// Whether these are subscripts or a slice depends on the variable.
    Subscripted(Name, Box<[Subscript]>),
    /// More than one subscript here is nonsense.
    Slice(Box<Str>, Box<[Subscript]>),
    Join(Box<[Str; 2]>),
    And(Box<Str>, Box<Num>),
    Stacked(Operator, Box<[Expr; 2]>),
    Chr(Box<Num>),
    Digits(Box<Num>),
    Val(Box<Str>, u16),
    Call(Box<Call>),
    /// This is INKEY$, with its stream if it has one, and SCREEN$.
    Firmware(Keyword, Box<[Num]>),
    Metered(Box<Metered<Str>>),
    Nonsense(Box<[Expr]>),
}

impl Default for Str {
    fn default() -> Self {
        Self::Literal(0, 0)
    }
}

#[derive(Debug)]
pub(crate) struct LiteralNumeral {
    pub text: (Offset, u16),
    pub checked: Numeral,
    /// This is the same count of bytes that VAL keeps.
    pub level: u16,
}

#[derive(Debug)]
pub(crate) struct Element {
    pub array: Name,
    pub subscripts: Box<[Num]>,
}

#[derive(Debug)]
pub(crate) enum Subscript {
    Index(Num),
    /// This is `a TO b`. Empty brackets are a range too.
    Range(Option<Num>, Option<Num>),
}

#[derive(Debug)]
pub(crate) struct Call {
    /// The letter is in lower case.
    pub letter: u8,
    pub gives_string: bool,
    pub arguments: Box<[Expr]>,
    /// This is the same count of bytes that VAL keeps.
    pub level: u16,
}

/// What LET, READ and INPUT assign to.
#[derive(Debug)]
pub(crate) enum Target {
    Number(Name),
    Element(Element),
    /// This is a string variable, whole or in part.
    String(Str),
    /// A parameter of this name may hide the variable.
    Hideable(Name, Box<Target>),
    Nonsense(Box<[Expr]>),
}

impl Target {
    pub fn is_string(&self) -> bool {
        if let Self::Hideable(_, target) = self { target.is_string() } else { matches!(self, Self::String(_)) }
    }
}

/// Where a statement lies: what PPC, SUBPPC, CH_ADD and NXTLIN hold as it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: u16,
    pub statement: u8,
    pub start: Offset,
    pub next_line: u16,
}

impl Place {
    #[inline(always)]
    pub fn position(self) -> (u16, u8) {
        (self.line, self.statement)
    }
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub action: Action,
    pub place: Place,
    /// This is where the text that was understood ends: at a colon, THEN or the end of the line, if all is well.
    pub end: Offset,
    /// These are the T-states that its text alone accounts for.
    pub cost: u32,
    /// These are the T-states of a search from the start of the line to its end.
    pub passing_cost: u32,
    /// Empty statements and direct commands are not counted.
    pub counted: bool,
    pub follows_then: bool,
}

/// The statements that run on from one place, up to a REM, a fault or the end of the line.
#[derive(Debug)]
pub(crate) struct Line {
    pub statements: Box<[Statement]>,
    /// They reach the end of the line.
    pub complete: bool,
}

#[derive(Debug)]
pub(crate) enum Action {
    /// This is an empty statement, DATA or DEF FN.
    Nothing,
    Rem,
    LetNumber(Name, Num),
    LetElement(Box<Element>, Num),
    Let(Box<(Target, Expr)>),
    Dim(Box<Element>),
    If(Num),
    /// These are the first value, the limit and the step.
    For(Name, Box<[Num; 3]>),
    Next(Name),
    MeteredNext(Name),
    GoTo(Num),
    /// This is GO TO a constant, which has been rounded.
    GoToLine(u16),
    GoSub(Num),
    GoSubLine(u16),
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

/// A command's operands are the nodes of this file.
#[derive(Debug)]
pub(crate) struct Runnable;

impl tree::Operands for Runnable {
    type Expr = Expr;
    type Num = Num;
    type Str = Str;
    type Target = Target;
}

pub(crate) type Command = tree::Command<Runnable>;
pub(crate) type Item = tree::Item<Runnable>;
pub(crate) type TapePart = tree::TapePart<Runnable>;

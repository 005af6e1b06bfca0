//! The commands that the firmware carries out. They keep their shape when a tree is lowered, and only their operands change.

use std::fmt::Debug;

use super::{Expr, Keyword, Name, Num, Str, Target};

/// The kinds of node that a command's operands are.
pub trait Operands: Debug {
    type Expr: Debug;
    type Num: Debug;
    type Str: Debug;
    type Target: Debug;
}

/// The operands are those of the syntax tree.
#[derive(Debug)]
pub struct Written;

impl Operands for Written {
    type Expr = Expr;
    type Num = Num;
    type Str = Str;
    type Target = Target;
}

/// The statements that the firmware carries out.
#[derive(Debug)]
pub enum Command<O: Operands = Written> {
    /// This is a keyword and its operands, such as CLS, `BEEP a,b`, `OPEN #a,b$`, `CAT a$,b`, the ZX81's `PLOT a,b` and
    /// `SAVE a$`, or SOUND's pairs in a row. CLEAR and the ZX81's LIST get 0 for a number left out.
    Plain(Keyword, Box<[O::Expr]>),
    /// This is PRINT or LPRINT.
    Print(Keyword, Box<[Item<O>]>),
    /// This is the Spectrum's INPUT. The ZX81's has just one `Item::Answer`.
    Input(Box<[Item<O>]>),
    /// This is the Spectrum's LIST or LLIST.
    List {
        keyword: Keyword,
        stream: Option<O::Num>,
        line: O::Num,
    },
    /// This is the Spectrum's PLOT, DRAW or CIRCLE: colour items, then two or three numbers.
    Graphic {
        keyword: Keyword,
        colours: Box<[(Keyword, O::Num)]>,
        operands: Box<[O::Num]>,
    },
    /// This is the Spectrum's SAVE, LOAD, MERGE or VERIFY.
    Tape {
        keyword: Keyword,
        name: O::Str,
        part: TapePart<O>,
        /// The 128's `!` follows the keyword.
        on_ram_disk: bool,
    },
    OnErrGoTo(O::Num),
    OnErrContinue,
    OnErrReset,
    Delete {
        first: Option<O::Num>,
        last: Option<O::Num>,
    },
    /// This is RESET, `RESET #n` or `RESET *`.
    Reset(Option<O::Num>),
}

/// One part of a PRINT or INPUT statement. A PRINT ends its row unless its last item `is_separator`.
#[derive(Debug)]
pub enum Item<O: Operands = Written> {
    Value(O::Expr),
    At(O::Num, O::Num),
    Tab(O::Num),
    /// This is INK, PAPER, FLASH, BRIGHT, INVERSE or OVER.
    Colour(Keyword, O::Num),
    Stream(O::Num),
    Semicolon,
    Comma,
    Apostrophe,
    /// This is a variable to INPUT.
    Answer(O::Target),
    /// This is INPUT LINE.
    LineAnswer(O::Target),
    /// Brackets in an INPUT, which hold what a PRINT can.
    Bracketed(Box<[Item<O>]>),
}

impl<O: Operands> Item<O> {
    pub fn is_separator(&self) -> bool {
        matches!(self, Self::Semicolon | Self::Comma | Self::Apostrophe)
    }
}

#[derive(Debug)]
pub enum TapePart<O: Operands = Written> {
    Program {
        autostart: Option<O::Num>,
    },
    Code {
        start: Option<O::Num>,
        length: Option<O::Num>,
    },
    Screen,
    /// This is a numeric array or a string.
    Data(Name),
    Nonsense,
}

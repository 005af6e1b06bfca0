//! One keyword table a dialect. The tokenizer, the parser, LIST, help and completion all read these.

use sinclair_machine::Model;

use super::Profile;

/// A keyword of any dialect, whatever its code and spelling there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
#[expect(missing_docs, reason = "each is its own keyword, which `Help` explains")]
pub enum Keyword {
    Rnd, Inkey, Pi, Fn, Point, Screen, Attr, At, Tab, ValString, Code, Val, Len, Sin, Cos, Tan, Asn, Acs, Atn, Ln, Exp,
    Int, Sqr, Sgn, Abs, Peek, In, Usr, Str, Chr, Not, Bin, Or, And, LessOrEqual, GreaterOrEqual, NotEqual, Line, Then,
    To, Step, DefFn, Cat, Format, Move, Erase, Open, Close, Merge, Verify, Beep, Circle, Ink, Paper, Flash, Bright,
    Inverse, Over, Out, LPrint, LList, Stop, Read, Data, Restore, New, Border, Continue, Dim, Rem, For, GoTo, GoSub,
    Input, Load, List, Let, Pause, Next, Poke, Print, Plot, Run, Save, Randomize, If, Cls, Draw, Clear, Return, Copy,
    Delete, OnErr, Stick, Sound, Free, Reset, Power, Slow, Fast, Scroll, Unplot, Spectrum, Play,
}

use Keyword::*;

/// An entry holds a code, its keyword and its spelling. Each table is in order of code.
pub type Entry = (u8, Keyword, &'static str);

#[rustfmt::skip]
pub(super) const ZX81: &[Entry] = &[
    (64, Rnd, "RND"), (65, Inkey, "INKEY$"), (66, Pi, "PI"), (193, At, "AT"),
    (194, Tab, "TAB"), (196, Code, "CODE"), (197, Val, "VAL"), (198, Len, "LEN"),
    (199, Sin, "SIN"), (200, Cos, "COS"), (201, Tan, "TAN"), (202, Asn, "ASN"),
    (203, Acs, "ACS"), (204, Atn, "ATN"), (205, Ln, "LN"), (206, Exp, "EXP"),
    (207, Int, "INT"), (208, Sqr, "SQR"), (209, Sgn, "SGN"), (210, Abs, "ABS"),
    (211, Peek, "PEEK"), (212, Usr, "USR"), (213, Str, "STR$"), (214, Chr, "CHR$"),
    (215, Not, "NOT"), (216, Power, "**"), (217, Or, "OR"), (218, And, "AND"),
    (219, LessOrEqual, "<="), (220, GreaterOrEqual, ">="), (221, NotEqual, "<>"), (222, Then, "THEN"),
    (223, To, "TO"), (224, Step, "STEP"), (225, LPrint, "LPRINT"), (226, LList, "LLIST"),
    (227, Stop, "STOP"), (228, Slow, "SLOW"), (229, Fast, "FAST"), (230, New, "NEW"),
    (231, Scroll, "SCROLL"), (232, Continue, "CONT"), (233, Dim, "DIM"), (234, Rem, "REM"),
    (235, For, "FOR"), (236, GoTo, "GOTO"), (237, GoSub, "GOSUB"), (238, Input, "INPUT"),
    (239, Load, "LOAD"), (240, List, "LIST"), (241, Let, "LET"), (242, Pause, "PAUSE"),
    (243, Next, "NEXT"), (244, Poke, "POKE"), (245, Print, "PRINT"), (246, Plot, "PLOT"),
    (247, Run, "RUN"), (248, Save, "SAVE"), (249, Randomize, "RAND"), (250, If, "IF"),
    (251, Cls, "CLS"), (252, Unplot, "UNPLOT"), (253, Clear, "CLEAR"), (254, Return, "RETURN"),
    (255, Copy, "COPY"),
];

#[rustfmt::skip]
pub(super) const SPECTRUM: &[Entry] = &[
    (165, Rnd, "RND"), (166, Inkey, "INKEY$"), (167, Pi, "PI"), (168, Fn, "FN"),
    (169, Point, "POINT"), (170, Screen, "SCREEN$"), (171, Attr, "ATTR"), (172, At, "AT"),
    (173, Tab, "TAB"), (174, ValString, "VAL$"), (175, Code, "CODE"), (176, Val, "VAL"),
    (177, Len, "LEN"), (178, Sin, "SIN"), (179, Cos, "COS"), (180, Tan, "TAN"),
    (181, Asn, "ASN"), (182, Acs, "ACS"), (183, Atn, "ATN"), (184, Ln, "LN"),
    (185, Exp, "EXP"), (186, Int, "INT"), (187, Sqr, "SQR"), (188, Sgn, "SGN"),
    (189, Abs, "ABS"), (190, Peek, "PEEK"), (191, In, "IN"), (192, Usr, "USR"),
    (193, Str, "STR$"), (194, Chr, "CHR$"), (195, Not, "NOT"), (196, Bin, "BIN"),
    (197, Or, "OR"), (198, And, "AND"), (199, LessOrEqual, "<="), (200, GreaterOrEqual, ">="),
    (201, NotEqual, "<>"), (202, Line, "LINE"), (203, Then, "THEN"), (204, To, "TO"),
    (205, Step, "STEP"), (206, DefFn, "DEF FN"), (207, Cat, "CAT"), (208, Format, "FORMAT"),
    (209, Move, "MOVE"), (210, Erase, "ERASE"), (211, Open, "OPEN #"), (212, Close, "CLOSE #"),
    (213, Merge, "MERGE"), (214, Verify, "VERIFY"), (215, Beep, "BEEP"), (216, Circle, "CIRCLE"),
    (217, Ink, "INK"), (218, Paper, "PAPER"), (219, Flash, "FLASH"), (220, Bright, "BRIGHT"),
    (221, Inverse, "INVERSE"), (222, Over, "OVER"), (223, Out, "OUT"), (224, LPrint, "LPRINT"),
    (225, LList, "LLIST"), (226, Stop, "STOP"), (227, Read, "READ"), (228, Data, "DATA"),
    (229, Restore, "RESTORE"), (230, New, "NEW"), (231, Border, "BORDER"), (232, Continue, "CONTINUE"),
    (233, Dim, "DIM"), (234, Rem, "REM"), (235, For, "FOR"), (236, GoTo, "GO TO"),
    (237, GoSub, "GO SUB"), (238, Input, "INPUT"), (239, Load, "LOAD"), (240, List, "LIST"),
    (241, Let, "LET"), (242, Pause, "PAUSE"), (243, Next, "NEXT"), (244, Poke, "POKE"),
    (245, Print, "PRINT"), (246, Plot, "PLOT"), (247, Run, "RUN"), (248, Save, "SAVE"),
    (249, Randomize, "RANDOMIZE"), (250, If, "IF"), (251, Cls, "CLS"), (252, Draw, "DRAW"),
    (253, Clear, "CLEAR"), (254, Return, "RETURN"), (255, Copy, "COPY"),
];

/// The TS2068's own keywords share their codes with a control code and five characters.
#[rustfmt::skip]
pub(super) const TIMEX: &[Entry] = &[
    (12, Delete, "DELETE"), (123, OnErr, "ON ERR"), (124, Stick, "STICK"), (125, Sound, "SOUND"),
    (126, Free, "FREE"), (127, Reset, "RESET"),
];

/// The keywords of 128 BASIC take the codes of the last two user-defined graphics.
pub(super) const BASIC_128: &[Entry] = &[(163, Spectrum, "SPECTRUM"), (164, Play, "PLAY")];

/// Gives every keyword of `model`.
pub fn keywords(model: Model) -> impl Iterator<Item = Entry> {
    Profile::of(model).keywords.iter().copied().flatten().copied()
}

impl Keyword {
    /// Says whether it can start a statement.
    #[rustfmt::skip]
    pub const fn is_command(self) -> bool {
        match self {
            Rnd | Inkey | Pi | Fn | Point | Screen | Attr | At | Tab | ValString | Code | Val | Len | Sin | Cos | Tan | Asn
            | Acs | Atn | Ln | Exp | Int | Sqr | Sgn | Abs | Peek | In | Usr | Str | Chr | Not | Bin | Or | And
            | LessOrEqual | GreaterOrEqual | NotEqual | Line | Then | To | Step | Stick | Free | Power => false,
            DefFn | Cat | Format | Move | Erase | Open | Close | Merge | Verify | Beep | Circle | Ink | Paper | Flash
            | Bright | Inverse | Over | Out | LPrint | LList | Stop | Read | Data | Restore | New | Border | Continue | Dim
            | Rem | For | GoTo | GoSub | Input | Load | List | Let | Pause | Next | Poke | Print | Plot | Run | Save
            | Randomize | If | Cls | Draw | Clear | Return | Copy | Delete | OnErr | Sound | Reset | Slow | Fast | Scroll
            | Unplot | Spectrum | Play => true,
        }
    }

    /// Gives the keyword that `code` stands for on `model`.
    pub fn from_code(model: Model, code: u8) -> Option<Self> {
        let find = |table: &&[Entry]| table.binary_search_by_key(&code, |entry| entry.0).ok().map(|at| table[at].1);
        Profile::of(model).keywords.iter().find_map(find)
    }

    /// Gives its code, if `model` has it.
    pub fn code(self, model: Model) -> Option<u8> {
        keywords(model).find(|entry| entry.1 == self).map(|entry| entry.0)
    }

    /// Gives it as `model` lists it, if `model` has it.
    pub fn spelling(self, model: Model) -> Option<&'static str> {
        keywords(model).find(|entry| entry.1 == self).map(|entry| entry.2)
    }
}

//! Knows the BASICs that extend the Spectrum's, so that a program in one is named for what it is.

use std::fmt;

use sinclair_machine::{Family, Model};

use super::check::terms;
use super::statements::{constant, statements};
use crate::keyword::Keyword;
use crate::listing::pieces::{Kind, Piece};
use crate::listing::{Line, Program};
use crate::syntax;

/// TR-DOS takes over when the Z80 reaches these addresses: for its own prompt, and for the command after a REM.
const TR_DOS_ENTRIES: [u16; 2] = [15616, 15619];

/// An extension of Spectrum BASIC that is not run here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Dialect {
    /// Interface 1 adds forms of the tape and stream commands, for Microdrives and its network.
    Interface1,
    /// The Beta Disk's commands hide in a REM after a USR.
    TrDos,
    /// The Spectrum Next keeps its keywords in the codes of the graphics.
    NextBasic,
    /// Beta BASIC keeps other keywords in the same codes.
    BetaBasic,
}

impl Dialect {
    /// Gives the name that it is known by.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Interface1 => "Interface 1 BASIC",
            Self::TrDos => "TR-DOS",
            Self::NextBasic => "NextBASIC",
            Self::BetaBasic => "Beta BASIC",
        }
    }

    /// Gives a finding's help for a line in it.
    pub(super) const fn help(self) -> &'static str {
        match self {
            Self::Interface1 => "this is Interface 1 BASIC, for Microdrives and the network, which is not supported",
            Self::TrDos => "this is a command for TR-DOS, which is not supported",
            Self::NextBasic => "this is NextBASIC, for the Spectrum Next, which is not supported",
            Self::BetaBasic => "this is Beta BASIC, which is not supported",
        }
    }
}

/// A program's use of another dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Foreign {
    /// It uses this dialect.
    pub dialect: Dialect,
    /// This is the first line that does.
    pub line: u16,
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, line) = (self.dialect.name(), self.line);
        write!(f, "the program uses {name}, first in line {line}. That is not supported, so such lines will fail")
    }
}

impl Program {
    /// Says which other dialect the program uses, if any. Where its lines disagree, most of them decide.
    pub fn foreign(&self) -> Option<Foreign> {
        let program = self.unmasked();
        let uses = |line: Line| Some(Foreign { dialect: of_line(self.model(), line.body)?, line: line.number() });
        let mut all: Vec<_> = program.lines().filter_map(uses).collect();
        // Both extended BASICs have the commands of the disks too.
        let has_keywords = all.iter().any(|foreign| foreign.dialect >= Dialect::NextBasic);
        all.retain(|foreign| !has_keywords || foreign.dialect >= Dialect::NextBasic);
        all.sort_by_key(|foreign| foreign.dialect);
        let most = all.chunk_by(|one, next| one.dialect == next.dialect).max_by_key(|uses| uses.len())?;
        Some(most[0])
    }
}

pub(super) fn of_line(model: Model, body: &[u8]) -> Option<Dialect> {
    if model.family() == Family::Zx81 {
        return None;
    }
    let statements = statements(model, body);
    // Machine code that strays outside a REM has every code by chance.
    let is_stray = |word: &Piece| word.kind == Kind::Symbol(0) && !(128..165).contains(&body[word.range.start]);
    if statements.iter().flatten().any(is_stray) {
        return None;
    }
    let dialect = statements.iter().find_map(|words| of_statement(model, body, words))?;
    (dialect == Dialect::TrDos || syntax::check_line(model, body).is_err()).then_some(dialect)
}

fn of_statement(model: Model, body: &[u8], words: &[Piece]) -> Option<Dialect> {
    use Dialect::*;
    use Keyword::*;
    let calls_tr_dos = |at: usize| {
        words[at].kind == Kind::Keyword(Usr)
            && constant(model, body, &words[at + 1..]).is_some_and(|address| TR_DOS_ENTRIES.contains(&address.value))
    };
    let kinds: Vec<_> = words.iter().map(|word| word.kind).collect();
    let has = |kind| kinds.contains(&kind);
    match kinds[..] {
        _ if (0..words.len()).any(calls_tr_dos) => Some(TrDos),
        [Kind::Symbol(0), ..] => of_token(body[words[0].range.start], &kinds[1..]),
        [Kind::Keyword(Save | Load | Merge | Verify), Kind::Symbol(b'*'), ..]
        | [Kind::Keyword(Open | Format | Erase | Move), ..]
            if has(Kind::Symbol(b';')) || has(Kind::Keyword(To)) =>
        {
            Some(Interface1)
        }
        [Kind::Keyword(Cat), Kind::Number | Kind::Symbol(b'#'), ..]
        | [Kind::Keyword(Cls | Clear), Kind::Symbol(b'#')] => Some(Interface1),
        // These are its integer variables, and its choice of speed.
        [Kind::Keyword(Let | For | If), Kind::Symbol(b'%'), ..] | [Kind::Keyword(Run), Kind::Keyword(At), ..] => {
            Some(NextBasic)
        }
        // A text spells the keywords out.
        [Kind::Name, ..] => match &terms(model, body, words).iter().map(|term| term.0.as_str()).collect::<Vec<_>>()[..]
        {
            ["DEF" | "END", "PROC", ..] | ["CSIZE" | "KEYIN" | "ALTER" | "ROLL", "0" | "\"", ..] => Some(BetaBasic),
            ["DEFPROC", ..] | ["LAYER" | "SPRITE" | "BANK" | "TILE", "0", ..] => Some(NextBasic),
            _ => None,
        },
        _ => None,
    }
}

/// Tells the two dialects apart by a statement's first code and what follows it, since they give the codes other meanings.
fn of_token(code: u8, operands: &[Kind]) -> Option<Dialect> {
    Some(match (code, operands) {
        // These are DEFPROC, PROC and ENDPROC, where Beta BASIC has a function, DO and CLOCK.
        (145, [Kind::Name, ..]) | (147, [Kind::Name, ..]) | (146, [] | [Kind::Symbol(b'='), ..]) => Dialect::NextBasic,
        // These are REPEAT, and then BANK, TILE, LAYER, PALETTE and SPRITE, which take numbers.
        (151, [] | [Kind::Symbol(0), ..]) | (154..=157, [Kind::Number, Kind::Symbol(b',') | Kind::Keyword(_), ..]) => {
            Dialect::NextBasic
        }
        (156, [Kind::Number | Kind::Keyword(_), ..]) | (158, [Kind::Number, Kind::Symbol(b','), ..]) => {
            Dialect::NextBasic
        }
        (128..=162, _) => Dialect::BetaBasic,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn foreign(text: &str) -> Option<(Dialect, u16)> {
        Program::from_text(text, Some(Model::Zx48)).unwrap().foreign().map(|foreign| (foreign.dialect, foreign.line))
    }

    #[test]
    fn each_dialect_is_named_with_its_first_line() {
        for (text, dialect) in [
            ("20 \\{131}greet\n30 \\{129}greet\n40 \\{130}", Dialect::BetaBasic),
            ("20 DEF PROC greet\n30 LOAD *\"m\";1;\"a\"\n40 CAT 1", Dialect::BetaBasic),
            ("20 \\{147}greet()\n30 \\{145}greet()\n40 \\{146}", Dialect::NextBasic),
            ("20 \\{156}2,1", Dialect::NextBasic),
            ("20 LET %a=1", Dialect::NextBasic),
            ("20 RANDOMIZE USR VAL \"15619\": REM : LOAD \"a\"", Dialect::TrDos),
            ("20 CLS : SAVE *\"m\";1;\"a\" LINE 10", Dialect::Interface1),
            ("20 OPEN #4;\"m\";1;\"a\"", Dialect::Interface1),
        ] {
            assert_eq!(foreign(&format!("10 CLS\n{text}")), Some((dialect, 20)), "{text}");
        }
    }

    #[test]
    fn graphics_machine_code_and_plain_mistakes_are_no_dialect() {
        let text =
            "1 PRINT \"\\{131}\": REM \\{131}\n2 \\{131}\\{1}\\{13}\\{201}\n3 PRNT 1\n4 OPEN #4,\"s\"\n5 LET bank=1";
        assert_eq!(foreign(text), None);
    }
}

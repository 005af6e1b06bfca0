//! The conventions in which listings are written as text, and how a file shows which one it follows.

use std::fmt;
use std::str::FromStr;

use sinclair_machine::Family;

use super::glyphs::{Lexeme, lexemes};

/// A way of writing a listing as text. Escapes that cannot be mistaken are read in every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// This has Unicode blocks, `[A]` for inverse, `\a` for a user-defined graphic and `\{n}` for any byte.
    Plain,
    /// This is the plain form taken to the letter: no other spellings, and lines stay in the order written.
    Exact,
    /// This is for the ZX81, with `[A]` for inverse and `#` for a byte that was lost.
    P2txt,
    /// This is for the ZX81, with `%A` for inverse, `#` for the pound sign and `\C9` for any byte.
    Zxtext2p,
    /// This is like zxtext2p, and on the Spectrum `\_A` for a user-defined graphic and `\C9` for any byte.
    EightyOne,
    /// This is EightyOne's other mode for the ZX81. It has `@C9` and `[HEX:C9]`, and lower case in a string is inverse.
    ZxToken,
    /// This is like zxtext2p, with `\!!` and `\||` for the greys.
    Basically,
    /// This has backslash escapes and labels. On the ZX81, lower case in a string is inverse.
    Zmakebas,
    /// This is for the Spectrum, and has the escapes of zmakebas with every space kept.
    Listbasic,
    /// This is for the Spectrum, with `Auto` and `Var` lines, `\#065` and `\{i2vi}`.
    Basin,
    /// This is for the Spectrum, with `{A}` and `{INK 2}`.
    Bas2tap,
}

use Notation::*;

impl Notation {
    /// These are all the notations.
    pub const ALL: &[Self] =
        &[Plain, Exact, P2txt, Zxtext2p, EightyOne, ZxToken, Basically, Zmakebas, Listbasic, Basin, Bas2tap];

    /// Gives the name that the command line and a `# notation:` line use.
    pub const fn name(self) -> &'static str {
        match self {
            Plain => "plain",
            Exact => "exact",
            P2txt => "p2txt",
            Zxtext2p => "zxtext2p",
            EightyOne => "eightyone",
            ZxToken => "zxtoken",
            Basically => "basically",
            Zmakebas => "zmakebas",
            Listbasic => "listbasic",
            Basin => "basin",
            Bas2tap => "bas2tap",
        }
    }

    /// These converters treat spaces outside strings and REM as habits.
    pub(super) fn drops_spaces(self) -> bool {
        matches!(self, Zxtext2p | Basically | Zmakebas)
    }

    /// This holds only on the ZX81, in strings and REM.
    pub(super) fn inverts_lower_case(self) -> bool {
        matches!(self, P2txt | ZxToken | Zmakebas)
    }

    /// In the others, a backslash on the Spectrum is mostly just itself.
    pub(super) fn has_backslash_escapes(self) -> bool {
        !matches!(self, Plain | Exact | Bas2tap)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no notation's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no notation is called \"{0}\"; the notations are {names}", names = names())]
pub struct UnknownNotation(String);

fn names() -> String {
    Notation::ALL.iter().map(|notation| notation.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Notation {
    type Err = UnknownNotation;

    fn from_str(name: &str) -> Result<Self, UnknownNotation> {
        let found = Self::ALL.iter().find(|notation| notation.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownNotation(name.to_owned()))
    }
}

/// What the layout of a file shows, apart from its escapes.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    /// Labels, continued rows or keywords in lower case show that it was written by hand for a converter.
    pub is_free: bool,
    pub has_basin_header: bool,
}

/// Gives the notation that `bodies` are written in, and what had to be assumed if they don't settle it.
pub(super) fn detect(family: Family, bodies: &[&str], habits: Habits) -> (Notation, Option<&'static str>) {
    let escapes: Vec<_> = bodies.iter().flat_map(|body| lexemes(body)).collect();
    match family {
        Family::Zx81 => detect_zx81(&escapes, habits, bodies.iter().any(|body| has_lower_case_text(body))),
        Family::Spectrum => detect_spectrum(&escapes, habits),
    }
}

type Escape<'a> = (Lexeme, &'a str);

fn detect_zx81(escapes: &[Escape], habits: Habits, lower_case: bool) -> (Notation, Option<&'static str>) {
    let has = |wanted: &[&str]| escapes.iter().any(|escape| wanted.contains(&escape.1));
    let has_a = |wanted: Lexeme| escapes.iter().any(|escape| escape.0 == wanted);
    let hex = escapes.iter().any(|escape| escape.0 == Lexeme::Hex);
    if has(&["\\||"]) || has(&["\\!!"]) && has(&["\\!.", "\\!'", "▒"]) {
        (Basically, None)
    } else if has_a(Lexeme::At) || has_a(Lexeme::Values) {
        (ZxToken, None)
    } else if has_a(Lexeme::Percent) || has(&["\\##", "\\@@", "\\;;", "\\!!"]) {
        (Zxtext2p, None)
    } else if has(&["\\!:", "\\!.", "\\!'", "\\|:", "\\|.", "\\|'", "`", "\\\\"]) {
        (Zmakebas, None)
    } else if has_a(Lexeme::Bracketed) || has(&["▒"]) {
        (if has(&["#"]) && !lower_case { P2txt } else { Plain }, None)
    } else if has_a(Lexeme::Braced) && (lower_case || habits.is_free || has_a(Lexeme::Escaped)) {
        (Zmakebas, None)
    } else if lower_case {
        (Zxtext2p, Some("lower case in strings was read as plain letters; --notation zmakebas reads it as inverse"))
    } else if hex || has(&["\\~~", "\\,,"]) {
        (Zxtext2p, None)
    } else if has(&["\\\""]) {
        (Zxtext2p, Some("\\\" was read as the quote image; --notation zmakebas reads it as an inverse quote"))
    } else if has(&["#"]) {
        (Zxtext2p, Some("# was read as the pound sign; --notation p2txt reads it as a lost byte"))
    } else {
        (if habits.is_free { Zxtext2p } else { Plain }, None)
    }
}

fn detect_spectrum(escapes: &[Escape], habits: Habits) -> (Notation, Option<&'static str>) {
    let any = |wanted: &dyn Fn(Lexeme, &str) -> bool| escapes.iter().any(|escape| wanted(escape.0, escape.1));
    let basin_controls = |text: &str| text[2..].starts_with(|first: char| first.is_ascii_lowercase());
    let known_to_bas2tap = |text: &str| super::glyphs::bas2tap(&text[1..text.len() - 1]).is_some();
    let backslashes = if habits.is_free { Zmakebas } else { Listbasic };
    if habits.has_basin_header
        || any(&|lexeme, text| lexeme == Lexeme::Decimal || lexeme == Lexeme::Braced && basin_controls(text))
    {
        (Basin, None)
    } else if any(&|lexeme, text| {
        lexeme == Lexeme::Underscored || lexeme == Lexeme::Hex && text.as_bytes()[1].is_ascii_digit()
    }) && !any(&|lexeme, _| matches!(lexeme, Lexeme::Braced | Lexeme::Code))
    {
        (EightyOne, None)
    } else if any(&|lexeme, text| {
        lexeme == Lexeme::Pair && !text.ends_with("  ") && text[1..].chars().all(|dot| "'.: ".contains(dot))
            || lexeme == Lexeme::Code
            || ["\\*", "`"].contains(&text)
    }) {
        (backslashes, None)
    } else if any(&|lexeme, text| lexeme == Lexeme::Curly && text.len() > 4 && known_to_bas2tap(text)) {
        (Bas2tap, None)
    } else if any(&|_, text| text == "\\\\") {
        (backslashes, Some("\\\\ was read as one backslash; --notation plain reads it as two"))
    } else if any(&|lexeme, text| lexeme == Lexeme::Curly && known_to_bas2tap(text)) {
        (Bas2tap, Some("braces such as {A} were read as bas2tap escapes; --notation plain keeps them as text"))
    } else if any(&|lexeme, text| {
        lexeme == Lexeme::Escaped && matches!(text.as_bytes()[1], b'A'..=b'U') || lexeme == Lexeme::Hex && text < "\\G"
    }) {
        (backslashes, Some("escapes such as \\A were read as graphics; --notation plain keeps them as text"))
    } else {
        (if habits.is_free { Zmakebas } else { Plain }, None)
    }
}

fn has_lower_case_text(body: &str) -> bool {
    body.split('"').skip(1).step_by(2).any(|text| text.contains(|letter: char| letter.is_ascii_lowercase()))
}

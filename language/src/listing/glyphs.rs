//! The first step of reading a line: its text becomes character codes. Every notation's escapes end here.
//!
//! The lexer finds the shape of an escape. What it means, if anything, depends on the machine and the notation; one
//! that means nothing is read again as a shorter one, or as a character.

use std::ops::Range;

use logos::Logos;
use sinclair_machine::{Family, Model};

use super::notation::Notation;
use super::numbers;
use crate::charset::{self, COPYRIGHT, FIRST_BLOCK, FIRST_UDG, INVERSE, POUND, QUOTE_IMAGE};
use crate::keyword::{Keyword, keywords};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lexeme {
    /// This is such as `\{201}`, `\{INK 2}`, `\{i2vi}`.
    #[regex(r"\\\{[0-9A-Za-z ,.+-]*\}")]
    Braced,
    /// This is such as `\#065`.
    #[regex(r"\\#[0-9]{3}")]
    Decimal,
    /// This is such as `\156`.
    #[regex(r"\\1[2-6][0-9]")]
    Code,
    /// This is such as `\C9`.
    #[regex(r"\\[0-9A-Fa-f]{2}")]
    Hex,
    /// This is such as `\_A`.
    #[regex(r"\\_[A-Ua-u]")]
    Underscored,
    /// This is a mosaic such as `\:'`, or one of the ZX81's greys.
    #[regex(r"\\(['.: ]{2}|[!|][:.']|##|,,|~~|@@|;;|!!|\|\|)")]
    Pair,
    /// This is such as `\a`, `\*`, `\\`.
    #[regex(r"\\[ -~]")]
    Escaped,
    /// This is such as `%A`.
    #[regex(r"%[ -~£]")]
    Percent,
    /// This is such as `[A]`, `[,,]`, `[201]`, `[PRINT]`.
    #[regex(r"\[([ -~£▒]|,,|~~|[0-9A-Za-z$<>=*]{2,7})\]")]
    Bracketed,
    /// This is such as `[HEX:2A,0C]`, `[DEC:..]`, `[BIN:..]`.
    #[regex(r"\[(HEX|DEC|BIN):[0-9A-Fa-f ,;:/-]*\]")]
    Values,
    /// This is such as `[!block=20]`.
    #[regex(r"\[!block *= *[0-9]{1,4}\]")]
    Block,
    /// This is such as `@C9`.
    #[regex(r"@[0-9A-Fa-f]{2}")]
    At,
    /// This is the grey that bastop's lister writes without its backslash.
    #[token("@@")]
    BareGrey,
    /// This is such as `{A}`, `{AT 2,3}`.
    #[regex(r"\{[0-9A-Za-z ,()+-]{1,12}\}")]
    Curly,
    Character,
}

/// One character code, and where it came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub code: u8,
    /// This is the ASCII character that was typed for it. Escapes and graphics have 0, so they never spell a keyword.
    pub key: u8,
    /// It is written from this offset of the text.
    pub at: usize,
    /// It is written up to this offset.
    pub end: usize,
    /// This is false for a character that the machine lacks. Its code is then a question mark's.
    pub is_known: bool,
}

impl Glyph {
    pub fn range(&self) -> Range<usize> {
        self.at..self.end
    }
}

pub(super) fn codes(glyphs: &[Glyph]) -> Vec<u8> {
    glyphs.iter().map(|glyph| glyph.code).collect()
}

/// Gives `text` cut into escapes and characters, going by shape alone.
pub(super) fn lexemes(mut text: &str) -> impl Iterator<Item = (Lexeme, &str)> {
    std::iter::from_fn(move || {
        let found = lexeme(text)?;
        text = &text[found.1.len()..];
        Some(found)
    })
}

fn lexeme(text: &str) -> Option<(Lexeme, &str)> {
    let mut lexer = Lexeme::lexer(text);
    match lexer.next()? {
        Ok(lexeme) => Some((lexeme, lexer.slice())),
        Err(()) => Some((Lexeme::Character, &text[..text.ceil_char_boundary(1)])),
    }
}

pub(super) fn read(model: Model, notation: Notation, text: &str) -> Vec<Glyph> {
    let (mut glyphs, mut at) = (Vec::with_capacity(text.len()), 0);
    // Blocks can make a short text very long. No line can use more than this.
    while let Some(character) = text[at..].chars().next().filter(|_| glyphs.len() <= text.len().max(u16::MAX.into())) {
        if "\\%[{@".contains(character)
            && let Some((codes, length)) = escape(model, notation, &text[at..])
        {
            glyphs.extend(codes.into_iter().map(|code| Glyph { code, key: 0, at, end: at + length, is_known: true }));
            at += length;
        } else {
            let code = typed(model.family(), notation, character);
            let key = if character.is_ascii() { character as u8 } else { 0 };
            let stand_in = || charset::code(model.family(), '?');
            let end = at + character.len_utf8();
            glyphs.push(Glyph { code: code.or_else(stand_in).unwrap_or(0), key, at, end, is_known: code.is_some() });
            at = end;
        }
    }
    glyphs
}

fn typed(family: Family, notation: Notation, character: char) -> Option<u8> {
    match (family, character) {
        (_, '\t') => charset::code(family, ' '),
        (Family::Spectrum, '`') => Some(POUND),
        (Family::Zx81, '`') => Some(QUOTE_IMAGE),
        (Family::Zx81, '#') if notation == Notation::P2txt => charset::code(family, '?'),
        (Family::Zx81, '#') => charset::code(family, '£'),
        _ => charset::code(family, character),
    }
}

/// Gives the codes of the escape that starts `text`, and its length.
fn escape(model: Model, notation: Notation, text: &str) -> Option<(Vec<u8>, usize)> {
    let meaning = |lexeme, text: &str| {
        let codes = match (lexeme, model.family()) {
            (Lexeme::Braced, _) => braced(model, notation, &text[2..text.len() - 1]),
            (Lexeme::Values, Family::Zx81) => values(&text[1..4], &text[5..text.len() - 1]),
            (Lexeme::Block, Family::Zx81) => {
                text.trim_matches(|digit: char| !digit.is_ascii_digit()).parse().ok().map(|length| vec![0; length])
            }
            (_, Family::Zx81) => zx81_escape(model, notation, lexeme, text).map(|code| vec![code]),
            (Lexeme::Curly, _) if notation == Notation::Bas2tap => bas2tap(&text[1..text.len() - 1]),
            _ => spectrum_escape(notation, lexeme, text).map(|code| vec![code]),
        };
        codes.map(|codes| (codes, text.len()))
    };
    // An editor that trims the ends of rows takes the blanks off a mosaic there.
    let is_trimmed = matches!(text, "\\" | "\\'") || matches!(text, "\\." | "\\:") && notation != Notation::Zmakebas;
    if is_trimmed && let Some((codes, _)) = meaning(Lexeme::Pair, &format!("{text:<3}")) {
        return Some((codes, text.len()));
    }
    let (shape, longest) = lexeme(text)?;
    meaning(shape, longest).or_else(|| match shape {
        Lexeme::Code => meaning(Lexeme::Hex, &text[..3]).or_else(|| meaning(Lexeme::Escaped, &text[..2])),
        _ if shape != Lexeme::Character && text.starts_with('\\') => meaning(Lexeme::Escaped, &text[..2]),
        _ => None,
    })
}

/// Gives a block graphic from its left and right columns: `'` top, `.` bottom, `:` both.
fn mosaic(family: Family, columns: &[u8]) -> Option<u8> {
    let column = |index: usize| b" '.:".iter().position(|dots| Some(dots) == columns.get(index)).map(|bits| bits as u8);
    let (left, right) = (column(0)?, column(1)?);
    let spread = |bits: u8| bits & 1 | (bits & 2) << 1;
    Some(match family {
        Family::Spectrum => FIRST_BLOCK + (spread(left) << 1 | spread(right)),
        // The ZX81 has no bit for the bottom right quarter: it inverts the other three.
        Family::Zx81 => match spread(left) | spread(right) << 1 {
            quarters @ 0..8 => quarters,
            quarters => INVERSE + (quarters ^ 15),
        },
    })
}

fn zx81_escape(model: Model, notation: Notation, lexeme: Lexeme, text: &str) -> Option<u8> {
    let zmakebas = notation == Notation::Zmakebas;
    let inverse = |text: &str| match text {
        "#" => Some(INVERSE + 12),
        _ => Some(INVERSE | charset::code(Family::Zx81, text.parse().ok()?)?),
    };
    match (lexeme, text.get(1..)?) {
        (Lexeme::Pair, ",," | ";;" | "@@") if zmakebas => None,
        (Lexeme::Pair, "!!") if notation == Notation::Basically => Some(8),
        (Lexeme::Pair, "##" | "!:") => Some(8),
        (Lexeme::Pair, ",," | "!.") => Some(9),
        (Lexeme::Pair, "~~" | "!'") => Some(10),
        (Lexeme::Pair, "@@" | "|:" | "||") => Some(INVERSE + 8),
        (Lexeme::Pair, ";;" | "|.") | (Lexeme::Bracketed, ",,]") => Some(INVERSE + 9),
        (Lexeme::Pair, "!!" | "|'") | (Lexeme::Bracketed, "~~]") => Some(INVERSE + 10),
        (Lexeme::Pair, columns) => mosaic(Family::Zx81, columns.as_bytes()),
        (Lexeme::Hex, digits) if !zmakebas => u8::from_str_radix(digits, 16).ok(),
        (Lexeme::At, digits) => u8::from_str_radix(digits, 16).ok(),
        (Lexeme::BareGrey, _) => Some(INVERSE + 8),
        (Lexeme::Escaped, "\"") if !zmakebas => Some(QUOTE_IMAGE),
        (Lexeme::Escaped, "\\") => Some(12),
        (Lexeme::Escaped, "@") => Some(INVERSE + 12),
        (Lexeme::Escaped | Lexeme::Percent, character) => inverse(character),
        (Lexeme::Bracketed, rest) => {
            let inside = &rest[..rest.len() - 1];
            let token = || keywords(model).find(|entry| entry.2.eq_ignore_ascii_case(inside));
            inverse(inside).or_else(|| inside.parse().ok()).or_else(|| token().map(|entry| entry.0))
        }
        _ => None,
    }
}

fn values(base: &str, list: &str) -> Option<Vec<u8>> {
    let radix = match base {
        "HEX" => 16,
        "BIN" => 2,
        _ => 10,
    };
    let values = list.split([' ', ',', ';', '-', ':', '/']).filter(|value| !value.is_empty());
    values.map(|value| u8::from_str_radix(value, radix).ok()).collect()
}

fn spectrum_escape(notation: Notation, lexeme: Lexeme, text: &str) -> Option<u8> {
    match (lexeme, text.as_bytes().get(1..)?) {
        (Lexeme::Escaped, &[letter @ b'a'..=b'u']) if notation != Notation::Bas2tap => udg(letter),
        _ if !notation.has_backslash_escapes() => None,
        (Lexeme::Pair, columns) => mosaic(Family::Spectrum, columns),
        (Lexeme::Decimal, _) => text[2..].parse().ok(),
        (Lexeme::Code, _) if notation != Notation::EightyOne => text[1..].parse().ok(),
        (Lexeme::Hex, _) if notation == Notation::EightyOne => u8::from_str_radix(&text[1..], 16).ok(),
        (Lexeme::Underscored, &[_, letter]) => udg(letter),
        (Lexeme::Escaped, b"*") => Some(COPYRIGHT),
        (Lexeme::Escaped, b"`") => Some(POUND),
        (Lexeme::Escaped, &[itself @ (b'\\' | b'@')]) => Some(itself),
        (Lexeme::Escaped, &[letter]) => udg(letter),
        _ => None,
    }
}

fn udg(letter: u8) -> Option<u8> {
    let letter = letter.to_ascii_uppercase();
    (b'A'..=b'U').contains(&letter).then(|| FIRST_UDG + (letter - b'A'))
}

/// Reads what stands between `\{` and `}`.
fn braced(model: Model, notation: Notation, inside: &str) -> Option<Vec<u8>> {
    let family = model.family();
    let byte = |digits, radix| u8::from_str_radix(digits, radix).ok().map(|code| vec![code]);
    if let Some(value) = inside.strip_prefix("NUMBER ") {
        return Some([&[charset::number_mark(family)][..], &hidden_number(model, value)?].concat());
    }
    match inside.as_bytes() {
        b"ENTER" | b"NEWLINE" => Some(vec![charset::newline(family)]),
        [b'0', b'x' | b'X', ..] => byte(&inside[2..], 16),
        [b'0', ..] if notation == Notation::Zmakebas => byte(inside, 8),
        [b'0'..=b'9', ..] => byte(inside, 10),
        _ if family == Family::Zx81 => None,
        [b'A'..=b'Z', ..] => control(inside),
        _ => basin_controls(inside),
    }
}

/// Reads `0x` and the five bytes, or a number in decimal.
fn hidden_number(model: Model, text: &str) -> Option<[u8; 5]> {
    match text.strip_prefix("0x") {
        Some(digits) if digits.len() == 10 => u64::from_str_radix(digits, 16).ok()?.to_be_bytes()[3..].try_into().ok(),
        Some(_) => None,
        None => numbers::from_decimal(model, text),
    }
}

const CONTROLS: [&str; 8] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB"];
const INK_CONTROL: u8 = 16;

/// Reads such as `INK 2` or `AT 3,4`.
fn control(text: &str) -> Option<Vec<u8>> {
    let (name, operands) = text.split_once(' ')?;
    let index = CONTROLS.iter().position(|control| control.eq_ignore_ascii_case(name))?;
    let operands = operands.split(',').map(|operand| operand.trim().parse().ok());
    let codes: Vec<u8> = [Some(INK_CONTROL + index as u8)].into_iter().chain(operands).collect::<Option<_>>()?;
    (codes.len() == if index < 6 { 2 } else { 3 }).then_some(codes)
}

/// Reads controls that run together, such as `i2vi` or `a3,4`. Each has one letter, in the order of [`CONTROLS`].
fn basin_controls(text: &str) -> Option<Vec<u8>> {
    let text = text.replace("vi", "v1").replace("vn", "v0");
    let letters = text.matches(|letter: char| letter.is_ascii_alphabetic());
    let mut operands = text.split(|letter: char| letter.is_ascii_alphabetic());
    let mut codes = Vec::new();
    operands.next().filter(|before| before.is_empty())?;
    for (letter, operands) in letters.zip(operands) {
        codes.push(INK_CONTROL + "ipfbvoat".find(letter)? as u8);
        for operand in operands.split(',') {
            codes.push(operand.parse().ok()?);
        }
    }
    Some(codes)
}

/// Reads what stands between bas2tap's `{` and `}`.
pub(super) fn bas2tap(inside: &str) -> Option<Vec<u8>> {
    let code = match inside.to_ascii_uppercase().as_bytes() {
        b"(C)" => Some(COPYRIGHT),
        b"CODE" => Keyword::Code.code(Model::Zx48),
        b"CAT" => Keyword::Cat.code(Model::Zx48),
        &[letter] => udg(letter),
        &[b'-', key @ b'1'..=b'8'] => Some(FIRST_BLOCK + key % 8),
        &[b'+', key @ b'1'..=b'8'] => Some(FIRST_BLOCK + 8 + ((key % 8) ^ 7)),
        [high, _] if high.is_ascii_hexdigit() => u8::from_str_radix(inside, 16).ok(),
        _ => return control(inside),
    };
    code.map(|code| vec![code])
}

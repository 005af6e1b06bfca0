//! Stored bytes to text in the plain form, spaced as the machine lists them.

use sinclair_machine::{Family, Model};

use super::pieces::{Kind, pieces, unterminated};
use crate::charset::{self, QUOTE_IMAGE};
use crate::keyword::Keyword;

/// A line as text.
pub struct Listed {
    /// This is the line, without its number.
    pub text: String,
    /// Each byte of the line, and then its end, is shown at one of these offsets in `text`.
    pub offsets: Vec<usize>,
}

/// Gives a stored line, without its number, as people read it: no hidden numbers and no terminator.
pub fn line_text(model: Model, body: &[u8]) -> String {
    list(model, body).text
}

/// Does as [`line_text`], with the place of each byte.
pub fn list(model: Model, body: &[u8]) -> Listed {
    let line = unterminated(model, body);
    let mut listed = write(model, line, &vec![false; line.len()], false);
    listed.offsets.resize(body.len() + 1, listed.text.len());
    listed
}

/// Writes the bytes marked in `escaped` as `\{n}`, and hidden numbers if `shows_hidden`.
pub(super) fn write(model: Model, line: &[u8], escaped: &[bool], shows_hidden: bool) -> Listed {
    let family = model.family();
    let (mut text, mut offsets) = (String::new(), Vec::with_capacity(line.len() + 1));
    let mut wants_space = false;
    for piece in pieces(model, line) {
        if piece.kind == Kind::Hidden {
            offsets.resize(piece.range.end, text.len());
            if shows_hidden {
                text += &format!("\\{{NUMBER 0x{}}}", hex(&line[piece.range][1..]));
            }
            continue;
        }
        let is_text = matches!(piece.kind, Kind::String | Kind::Remark);
        let mut operands = 0;
        for at in piece.range.clone() {
            let code = line[at];
            let is_token = at == piece.range.start && matches!(piece.kind, Kind::Keyword(_) | Kind::Number);
            let keyword = Keyword::from_code(model, code).filter(|_| is_token && !escaped[at]);
            let (space_before, space_after) = keyword.map_or((false, false), |keyword| spacing(model, keyword));
            if wants_space || space_before && !text.is_empty() && !text.ends_with(' ') {
                text.push(' ');
            }
            wants_space = space_after;
            offsets.push(text.len());
            let shown = match code {
                _ if escaped[at] || operands > 0 => None,
                QUOTE_IMAGE if family == Family::Zx81 && piece.kind == Kind::String => Some("\"\""),
                _ if !is_text && keyword.is_some() => keyword.and_then(|keyword| keyword.spelling(model)),
                _ => charset::text(family, code),
            };
            match shown {
                Some(shown) => text += shown,
                None => text += &format!("\\{{{code}}}"),
            }
            operands = match (family, code, operands) {
                (_, _, 1..) => operands - 1,
                (Family::Spectrum, 16..=21, _) => 1,
                (Family::Spectrum, 22 | 23, _) => 2,
                _ => 0,
            };
        }
    }
    offsets.push(text.len());
    Listed { text, offsets }
}

/// Says whether a space goes before a keyword, and after it.
fn spacing(model: Model, keyword: Keyword) -> (bool, bool) {
    use Keyword::*;
    match keyword {
        LessOrEqual | GreaterOrEqual | NotEqual | Power | Rnd | Pi | Inkey | Free => (false, false),
        Open | Close => (true, false),
        _ => (keyword.is_command() || keyword.code(model) >= Or.code(model), true),
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

/// Gives codes as characters of the plain form, with no token spelled out.
pub fn characters(family: Family, codes: &[u8]) -> String {
    let shown = |&code: &u8| match charset::text(family, code) {
        Some(text) if text != "\\" => text.to_owned(),
        _ => format!("\\{{{code}}}"),
    };
    codes.iter().map(shown).collect()
}

//! A program becomes text that reads back as the same bytes.
//!
//! Each line is written as the machine lists it, and read again. Only what does not come back is written as an escape.

use std::fmt::Write;

use sinclair_machine::Model;

use super::attempt::{LENGTH, RAW};
use super::header::{AUTOSTART, GRAPHICS, MACHINE, NAME, NOTATION, TAIL, VARIABLES, VARIABLES_START};
use super::lister::{self, hex};
use super::notation::Notation;
use super::pieces::{Kind, pieces, unterminated};
use super::program::Program;
use super::row::Row;
use super::tokens::{Freedom, Tokenizer};
use super::{codes, glyphs, numbers, stored_body};
use crate::charset;

const BYTES_IN_A_ROW: usize = 48;
/// After this many escapes, a line is machine code and is better written all in escapes.
const MOST_REPAIRS: usize = 40;

impl Program {
    /// Gives the program in the plain form, with nothing lost: [`Program::from_text`] gives it back byte for byte.
    pub fn to_text(&self) -> String {
        let tokenizer = Tokenizer::new(self.model, Notation::Exact);
        let mut rest = String::new();
        let mut comment = |key: &str, value: &str| writeln!(rest, "# {key}: {value}").unwrap_or(());
        self.name.iter().for_each(|name| comment(NAME, &escape_blank_ends(self.model, name)));
        self.autostart.iter().for_each(|line| comment(AUTOSTART, &line.to_string()));
        let unmasked = self.unmasked();
        if unmasked.bytes.len() != self.bytes.len() {
            comment(VARIABLES_START, &self.bytes.len().to_string());
        }
        for line in unmasked.lines() {
            let length = line.false_length().map_or(String::new(), |length| format!("{LENGTH}{length}}}"));
            rest += &format!("{} {length}{}\n", line.number(), exact_text(&tokenizer, line.body));
        }
        for (key, bytes) in [(TAIL, unmasked.tail()), (VARIABLES, unmasked.variables()), (GRAPHICS, &self.graphics)] {
            rest.extend(bytes.chunks(BYTES_IN_A_ROW).map(|bytes| format!("# {key}: {}\n", hex(bytes))));
        }
        // An ordinary program needs no more said, and can then be edited as freely as any listing.
        let text = format!("# {MACHINE}: {}\n{rest}", self.model);
        match super::Listing::read(&text, None, None).as_deref() {
            Ok([read])
                if (&read.program.bytes, &read.program.variables) == (&self.bytes, &self.variables)
                    && read.errors.is_empty()
                    && read.notes.is_empty() =>
            {
                text
            }
            _ => format!("# {MACHINE}: {}\n# {NOTATION}: {}\n{rest}", self.model, Notation::Exact),
        }
    }
}

fn escape_blank_ends(model: Model, name: &str) -> String {
    let name = name.replace(['\r', '\n'], " ");
    match (name.strip_prefix(' '), charset::code(model.family(), ' ')) {
        (Some(rest), Some(space)) => format!("\\{{{space}}}{rest}"),
        _ => name,
    }
}

fn exact_text(tokenizer: &Tokenizer, body: &[u8]) -> String {
    let model = tokenizer.model;
    let shown = without_ordinary_numbers(model, unterminated(model, body));
    match !shown.is_empty() && stored_body(model, &shown) == body {
        true => spell(tokenizer, &shown),
        false => format!("{RAW}{}", spell(tokenizer, body)),
    }
}

/// Keeps only the hidden numbers that typing the line would not give.
fn without_ordinary_numbers(model: Model, line: &[u8]) -> Vec<u8> {
    let typed = numbers::hide_what_fits(model, &numbers::strip_numbers(model, line)).0;
    let is_ordinary = |range: std::ops::Range<usize>| typed.len() == line.len() && typed[range.clone()] == line[range];
    let kept = pieces(model, line).filter(|piece| piece.kind != Kind::Hidden || !is_ordinary(piece.range.clone()));
    kept.flat_map(|piece| &line[piece.range]).copied().collect()
}

/// Gives text whose tokens are exactly `bytes`.
fn spell(tokenizer: &Tokenizer, bytes: &[u8]) -> String {
    let model = tokenizer.model;
    let mut escaped: Vec<_> = bytes.iter().map(|&code| charset::ascii(model.family(), code) == b'\\').collect();
    // Editors trim the ends of rows, and the reader the start of a line.
    for at in [0, bytes.len().saturating_sub(1)] {
        if let Some(&code) = bytes.get(at) {
            escaped[at] |= charset::ascii(model.family(), code) == b' ';
        }
    }
    for _ in 0..MOST_REPAIRS {
        let text = lister::write(model, bytes, &escaped, true).text;
        let glyphs = glyphs::read(model, Notation::Exact, &Row::new(&text, 0).text);
        let read = codes(&tokenizer.tokenize(&glyphs, Freedom::Listed, |_| true).0);
        if read == bytes {
            return text;
        }
        let first_wrong = read.iter().zip(bytes).take_while(|(read, wanted)| read == wanted).count();
        match escaped[first_wrong.min(bytes.len() - 1)..].iter_mut().find(|escaped| !**escaped) {
            Some(next) => *next = true,
            None => break,
        }
    }
    bytes.iter().map(|code| format!("\\{{{code}}}")).collect()
}

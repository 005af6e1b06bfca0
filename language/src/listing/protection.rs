//! Sees through the false line lengths with which programs defeat MERGE and LIST.
//!
//! The ROM runs a line's statements up to its newline whatever length it claims, so the text shows where it ends. Machine
//! code in a REM holds newlines by chance, so a length is doubted only when the bytes make more sense without it.

use sinclair_machine::Model;

use crate::keyword::Keyword;
use crate::layout::NUMBER_LENGTH;
use crate::layout::line::{HEADER, Header};
use crate::profile::Codes;

/// A line that claims too few bytes is searched this far past them, so that the time stays in step with the size.
const MOST_HIDDEN: usize = 1024;

/// Gives the length of the line whose text starts `rest`, and whose header claims `stated`.
pub(super) fn true_length(model: Model, stated: usize, rest: &[u8]) -> usize {
    let searched = &rest[..rest.len().min(stated + MOST_HIDDEN)];
    let Some(length) = text_length(model, searched).filter(|&length| length != stated) else { return stated };
    let after = &rest[length..];
    let next = Header::read(after).map(|header| (usize::from(header.length), &after[HEADER.into()..]));
    let next_length = next.and_then(|(_, text)| text_length(model, &text[..text.len().min(MOST_HIDDEN)]));
    let is_false = match rest.get(..stated) {
        None => true,
        // The line may have swallowed those after it.
        Some(claimed) if claimed.last() == Some(&Codes::of(model).newline) => {
            length < stated && next.is_some_and(|(stated, _)| Some(stated) == next_length)
        }
        Some(_) if is_whole_line(&rest[stated..]) => false,
        Some(_) => next_length.is_some() || after.is_empty() || next.is_none() && !is_remark(model, rest),
    };
    if is_false { length } else { stated }
}

/// Says whether a line starts with a command and ends in a newline.
pub(super) fn is_basic(model: Model, body: &[u8]) -> bool {
    command(model, body).is_some() && body.last() == Some(&Codes::of(model).newline)
}

fn is_whole_line(bytes: &[u8]) -> bool {
    Header::read(bytes).is_some_and(|header| usize::from(HEADER) + usize::from(header.length) <= bytes.len())
}

fn is_remark(model: Model, text: &[u8]) -> bool {
    command(model, text) == Some(Keyword::Rem)
}

fn command(model: Model, text: &[u8]) -> Option<Keyword> {
    let start = &text[..text.len().min(MOST_HIDDEN)];
    let code = *text.get(Codes::of(model).skip_blanks(start))?;
    Keyword::from_code(model, code).filter(|keyword| keyword.is_command())
}

/// Counts the bytes up to and including the newline, if `text` starts with a command and has one.
fn text_length(model: Model, text: &[u8]) -> Option<usize> {
    command(model, text)?;
    let (codes, mut at) = (Codes::of(model), 0);
    loop {
        at += match *text.get(at)? {
            code if code == codes.newline => return Some(at + 1),
            code if code == codes.number_marker => 1 + NUMBER_LENGTH,
            code => codes.blank_length(code).max(1),
        };
    }
}

//! What a row looks like: a line, a label, a rule or prose. Nothing here depends on the machine.

use super::tokens::leading_command;

pub(super) const LONGEST_LABEL: usize = 64;
/// A line's number has no more characters than this.
const LONGEST_NUMBER: usize = 5;
/// A line's number and command lie within this many bytes of its start, indent and all.
pub(super) const LONGEST_START: usize = 128;

/// The start of a row that has a number there.
pub(super) struct Numbered<'a> {
    pub number: usize,
    pub digits: &'a str,
    pub rest: &'a str,
}

pub(super) fn numbered(text: &str) -> Option<Numbered<'_>> {
    let text = text.trim_start();
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| Numbered { number: digits.parse().unwrap_or(usize::MAX), digits, rest })
}

/// Gives the number of a row that starts with a number and a command.
pub(super) fn line_number(text: &str) -> Option<usize> {
    numbered(text).filter(|row| leading_command(row.rest, true).is_some()).map(|row| row.number)
}

/// Says whether a row starts with a number and a command in a way that a sentence such as "3 Print it out." does not.
pub(super) fn is_surely_a_line(text: &str) -> bool {
    numbered(text).is_some_and(|row| {
        leading_command(row.rest, true).is_some_and(is_in_capitals) || is_statement(row.rest) && could_be_basic(text)
    })
}

/// Says whether a row starts with a number and a command, and is no sentence.
pub(super) fn may_be_a_line(text: &str) -> bool {
    is_surely_a_line(text) || numbered(text).is_some_and(|row| is_statement(row.rest))
}

/// Says whether a row starts with a command. "Load the tape." does too, but it is a sentence.
pub(super) fn is_statement(text: &str) -> bool {
    let is_in_one_case = |word: &str| is_in_capitals(word) || word == word.to_ascii_lowercase();
    leading_command(text, false).is_some_and(is_in_one_case) && !text.trim_end().ends_with('.')
}

pub(super) fn is_in_capitals(text: &str) -> bool {
    !text.contains(|letter: char| letter.is_ascii_lowercase())
}

pub(super) fn could_be_basic(text: &str) -> bool {
    text.contains(['"', '=', ';']) && text.contains(char::is_alphanumeric)
}

/// Says whether a row is only words and the punctuation of a sentence.
pub(super) fn is_wordy(text: &str) -> bool {
    !text.contains(['"', '=', ';', ':', '$', '<', '>', '+', '*', '/', '^', '(', ')'])
        && text.trim_start().starts_with(char::is_alphabetic)
}

/// Says whether a row only parts two others, as `--------` and `. . .` do.
pub(super) fn is_rule(text: &str) -> bool {
    text.chars().all(|mark| mark.is_whitespace() || "-=*_.~".contains(mark))
}

/// Gives the start of a row such as `l00 PRINT`, which is meant as a line's number and is not one.
pub(super) fn mistyped_number(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let mut splits = (2..=LONGEST_NUMBER).filter_map(|length| text.split_at_checked(length));
    let found = splits.find(|(word, rest)| {
        let is_made_of = |others: &str| word.chars().all(|key| key.is_ascii_digit() || others.contains(key));
        let has_digit = word.contains(|key: char| key.is_ascii_digit());
        match leading_command(rest, false) {
            _ if is_made_of("") => false,
            Some(command) if has_digit => {
                is_made_of("lIiOoSB|!>.,'`") && (is_in_capitals(command) || is_made_of("lIO"))
            }
            Some(command) => is_made_of("lIO") && is_in_capitals(command),
            None => has_digit && is_made_of("lIO") && rest.starts_with(' '),
        }
    });
    found.filter(|_| line_number(text).is_none()).map(|split| split.0)
}

/// Says whether a row has a command after a number with any one wrong character, such as `x00`. That is too weak a
/// sign above a listing, where "3D PLOT" is a title.
pub(super) fn has_spoilt_number(text: &str) -> bool {
    let (word, rest) = text.trim_start().split_once(' ').unwrap_or_default();
    (2..=LONGEST_NUMBER).contains(&word.len())
        && word.chars().filter(|key| !key.is_ascii_digit()).count() == 1
        && is_statement(rest)
}

/// Gives the label that starts `text`, and what follows its colon.
pub(super) fn label(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('@')?.split_once(':')?;
    (!name.is_empty() && name.len() <= LONGEST_LABEL && !name.contains(' ')).then_some((name, rest))
}

/// Says whether a row ends in a backslash that is not itself escaped.
pub(super) fn ends_in_backslash(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Counts the quotes that open or close a string. Inverse quotes and escaped ones do neither.
pub(super) fn count_quotes(text: &str) -> usize {
    text.matches('"').count() - text.matches("[\"]").count() - text.matches("%\"").count()
}

/// Gives a line's text up to its REM, if it has one.
pub(super) fn before_remark(text: &str) -> &str {
    let (bytes, mut is_quoted) = (text.as_bytes(), false);
    let remark = (0..bytes.len()).find(|&at| {
        is_quoted ^= bytes[at] == b'"';
        let is_rem = bytes.get(at..at + 3).is_some_and(|word| word.eq_ignore_ascii_case(b"REM"));
        is_rem && !is_quoted && {
            let before = text[..at].trim_end();
            let is_then = |start| before.get(start..).is_some_and(|word: &str| word.eq_ignore_ascii_case("THEN"));
            before.ends_with(':')
                || before.len().checked_sub(4).is_some_and(is_then)
                || before.bytes().rev().take(LONGEST_START).all(|key| key.is_ascii_digit() || key.is_ascii_whitespace())
        }
    });
    &text[..remark.unwrap_or(text.len())]
}

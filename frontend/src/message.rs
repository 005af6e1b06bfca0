//! Things to tell the user, and help with their wording.

use std::fmt::{self, Display};

/// Something to tell the user. The text may hold parts of a file, so it must be shown as plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// This says how much it matters.
    pub level: Level,
    /// This has one or more lines.
    pub text: String,
}

/// How much a [`Message`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Nothing is wrong.
    Note,
    /// The result may not be what the user expects.
    Warning,
    /// Something has failed.
    Error,
}

impl Message {
    /// Makes a message that says nothing is wrong.
    pub fn note(text: impl Display) -> Self {
        Self { level: Level::Note, text: text.to_string() }
    }

    /// Makes a message about a result that may not be what the user expects.
    pub fn warning(text: impl Display) -> Self {
        Self { level: Level::Warning, text: text.to_string() }
    }

    /// Makes a message about a failure.
    pub fn error(text: impl Display) -> Self {
        Self { level: Level::Error, text: text.to_string() }
    }
}

impl Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Gives a number with its noun, as in "1 line" and "2 lines".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Breaks text between words into rows of at most `width` characters.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

/// Cuts text that has more than `most` characters, and marks the cut with three dots.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}...", &text[..cut]))
}

/// Quotes a word, if the user's shell needs that.
pub fn shell_word(word: &str) -> String {
    let is_plain = |key: char| key.is_alphanumeric() || "-_./=:,+@".contains(key) || cfg!(windows) && key == '\\';
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false if cfg!(windows) => format!("\"{word}\""),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

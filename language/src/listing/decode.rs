//! Bytes to text.

use std::borrow::Cow;

use super::{TextError, html};

/// Decodes a file as UTF-8, or as UTF-16 if its byte-order mark says so.
///
/// A byte that is neither is an error that names its row. In an HTML page it becomes U+FFFD instead, so that an accent
/// in the prose does no harm, and is an error only within a line.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_errors && !html::is_html(&text)) {
        Some(at) => Err(TextError::at(&text, at..at + char::REPLACEMENT_CHARACTER.len_utf8(), NOT_UTF8.to_owned())),
        None => Ok(text),
    }
}

pub(super) const NOT_UTF8: &str = "this character is not UTF-8; save the file as UTF-8";

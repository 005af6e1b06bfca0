//! What a file's name says about it.

use std::path::Path;

use sinclair_interpreter::{Model, Notation};

const TAPE_EXTENSIONS: [&str; 6] = ["p", "81", "p81", "t81", "tap", "tzx"];
const TEXT_EXTENSIONS: [&str; 6] = ["bas", "txt", "md", "b81", "b82", "zxb"];

/// Says whether a file is named as a listing or a tape file. Such a one comes before any other form of its program.
pub(super) fn has_usual_extension(file: &str) -> bool {
    let extension = extension(file);
    TAPE_EXTENSIONS.contains(&&*extension) || TEXT_EXTENSIONS.contains(&&*extension)
}

/// Says whether a file's extension is a tape's, be it as blocks or as sound.
pub fn is_tape(file: &str) -> bool {
    let extension = extension(file);
    TAPE_EXTENSIONS.contains(&&*extension) || ["wav", "flac", "mp3"].contains(&&*extension)
}

/// Gives the machine and the notation of a listing, where its file's extension names them.
pub fn named_form(file: &str) -> (Option<Model>, Option<Notation>) {
    match extension(file).as_str() {
        "b81" => (Some(Model::Zx81), Some(Notation::EightyOne)),
        "b82" => (Some(Model::Zx48), Some(Notation::EightyOne)),
        _ => (None, None),
    }
}

/// Gives a file's extension in lower case, or nothing.
pub fn extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Gives a file's name without its folder and extension.
pub fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

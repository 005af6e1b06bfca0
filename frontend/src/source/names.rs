//! What a file's name says about it.

use std::path::Path;

const TAPE_EXTENSIONS: [&str; 5] = ["p", "81", "p81", "tap", "tzx"];
const TEXT_EXTENSIONS: [&str; 6] = ["bas", "txt", "md", "b81", "b82", "zxb"];

/// Says whether a file's extension is one that programs come in.
pub fn may_hold_programs(file: &str) -> bool {
    let extension = extension(file);
    extension == "zip" || TAPE_EXTENSIONS.contains(&&*extension) || TEXT_EXTENSIONS.contains(&&*extension)
}

/// Says whether a file's extension is a tape's.
pub fn is_tape(file: &str) -> bool {
    TAPE_EXTENSIONS.contains(&&*extension(file))
}

/// Gives a file's extension in lower case, or nothing.
pub fn extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Gives a file's name without its folder and extension.
pub fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

//! Whole files and zip members, read within the limits and written all at once.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MIB: u64 = 1 << 20;
const MOST_FILE: u64 = 32 * MIB;
const MOST_UNZIPPED: u64 = 64 * MIB;
const MOST_MEMBERS: usize = 10_000;

const TAPE_EXTENSIONS: [&str; 5] = ["p", "81", "p81", "tap", "tzx"];
const TEXT_EXTENSIONS: [&str; 6] = ["bas", "txt", "md", "b81", "b82", "zxb"];

/// Whether a file's extension is one that programs come in.
pub fn may_hold_programs(file: &str) -> bool {
    let extension = extension(file);
    extension == "zip" || TAPE_EXTENSIONS.contains(&&*extension) || TEXT_EXTENSIONS.contains(&&*extension)
}

/// A whole file, if it is within the limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = File::open(path).and_then(|file| file.take(MOST_FILE + 1).read_to_end(&mut bytes));
    let length = result.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= MOST_FILE,
        "{} is larger than {} MiB, which is the limit",
        path.display(),
        MOST_FILE / MIB
    );
    Ok(bytes)
}

pub fn is_tape(file: &str) -> bool {
    TAPE_EXTENSIONS.contains(&&*extension(file))
}

/// The members that may hold programs. A zip inside is not opened.
pub(super) fn unzip(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    ensure!(archive.len() <= MOST_MEMBERS, "it has more than {MOST_MEMBERS} members, which is the limit");
    let (mut members, mut room) = (Vec::new(), MOST_UNZIPPED);
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).unwrap_or_default().replace(char::is_control, "?");
        // macOS adds a member of its own for each file.
        if may_hold_programs(&name) && extension(&name) != "zip" && !name.starts_with("__MACOSX/") {
            let mut bytes = Vec::new();
            let member = archive.by_index(index).with_context(|| name.clone())?;
            let length = member.take(room + 1).read_to_end(&mut bytes).with_context(|| name.clone())?;
            let too_large = || format!("it unzips to more than {} MiB, which is the limit", MOST_UNZIPPED / MIB);
            room = room.checked_sub(length as u64).with_context(too_large)?;
            members.push((name, bytes));
        }
    }
    Ok(members)
}

pub fn extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

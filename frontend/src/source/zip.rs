//! The members of a zip, read within limits.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};

use super::{extension, may_hold_programs};

const MIB: u64 = 1 << 20;
const MOST_UNZIPPED: u64 = 64 * MIB;
const MOST_MEMBERS: usize = 10_000;

/// Gives the members that may hold programs. A zip inside is not opened.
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

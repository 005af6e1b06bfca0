//! The members of a zip, read within limits.

use std::io::{Read, Seek};

use anyhow::{Result, ensure};
use sinclair_language::media::Format;

use super::recording::Player;
use super::scan::{self, Member};

const MIB: u64 = 1 << 20;
const MOST_MEMBERS: usize = 10_000;
const MOST_UNZIPPED: u64 = 64 * MIB;
/// Text is slow to read, and real text shrinks to about a third. So a zip may hold only this much of it for each of its
/// own bytes, beyond the longest single text.
const MOST_TEXT_A_BYTE: u64 = 20;
const LONGEST_TEXT: u64 = 2 * MIB;

/// Gives each member by name. One that cannot be read costs only itself.
pub(super) fn read(
    zip: impl Read + Seek + Send + Sync,
    length: u64,
    player: &mut Player,
) -> Result<Vec<(String, Result<Member>)>> {
    let mut archive = zip::ZipArchive::new(zip)?;
    ensure!(archive.len() <= MOST_MEMBERS, "it has more than {MOST_MEMBERS} members, which is the limit");
    let (mut members, mut unzipped, mut text) = (Vec::new(), 0, 0);
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).unwrap_or_default().replace(char::is_control, "?");
        let member = match archive.by_index(index) {
            _ if name.ends_with('/') => continue,
            _ if name.starts_with("__MACOSX/") => {
                Ok(Member::Whole(Format::Other("a note that macOS adds"), Vec::new()))
            }
            Err(error) => Err(error.into()),
            Ok(member) => {
                let size = member.size();
                // The size may be false, so it also bounds what is read.
                let mut member = member.take(size.saturating_add(1));
                let read = scan::read(&name, &mut member, size, player);
                let taken = size.saturating_add(1) - member.limit();
                match &read {
                    Ok(Member::Whole(Format::Text, _)) => (text, unzipped) = (text + taken, unzipped + taken),
                    Ok(Member::Heard(_)) => {}
                    _ => unzipped += taken.min(scan::MOST_FILE),
                }
                read
            }
        };
        ensure!(unzipped <= MOST_UNZIPPED, "it unzips to more than {} MiB, which is the limit", MOST_UNZIPPED / MIB);
        ensure!(
            text <= LONGEST_TEXT + MOST_TEXT_A_BYTE * length,
            "its texts unzip to more than {MOST_TEXT_A_BYTE} times its own size, which is the limit"
        );
        members.push((name, member));
    }
    Ok(members)
}

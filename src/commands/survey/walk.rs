//! Everything under a folder, in order of path, with the reason for each thing that is not to be opened.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::write;

pub struct Found {
    pub path: PathBuf,
    /// This says why it is passed over unread, if it is.
    pub objection: Option<&'static str>,
}

/// A folder that cannot be listed and a broken link are kept, so that opening them reports the cause.
pub fn files(folder: &Path) -> Vec<Found> {
    let (mut walk, mut files) = (WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter(), Vec::new());
    while let Some(entry) = walk.next() {
        let (path, objection) = match entry {
            Ok(entry) => match (entry.file_type().is_dir(), objection(&entry)) {
                (true, None) => continue,
                (is_folder, objection) => {
                    if is_folder {
                        walk.skip_current_dir();
                    }
                    (entry.into_path(), objection)
                }
            },
            Err(error) => (error.path().unwrap_or(folder).to_owned(), None),
        };
        files.push(Found { path, objection });
    }
    files
}

fn objection(entry: &DirEntry) -> Option<&'static str> {
    match entry.path().metadata() {
        _ if entry.file_name().as_encoded_bytes().starts_with(b".") => Some("this is hidden"),
        Ok(target) if target.is_dir() => entry.path_is_symlink().then_some("this is a link to a folder"),
        Ok(target) if !target.is_file() => Some("this is a pipe or a device, and reading it might never end"),
        _ => None,
    }
}

/// The names are compared first, which spares nearly every file a look at the disk.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name() && write::is_same_file(one, other)
}

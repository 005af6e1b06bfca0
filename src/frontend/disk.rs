//! The host folder that stands for a disk, and the folder that saves go to.
//!
//! A program is untrusted. To read, its name is only compared with the folder's own entries, never made into a path.
//! To save, it is reduced to harmless characters, and whatever the save would lose is first kept as a backup.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::saves;
use crate::write;

/// The longest file that is read, and the most that a run's saves and backups may hold together.
const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 1000;
/// After this many backups of one file, a run reuses the last of them.
const MOST_BACKUPS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Disk {
    folder: Option<PathBuf>,
    save_folder: Option<PathBuf>,
    overwrite: bool,
    /// Files that ship with `sinclair`. They come after the folder's own.
    bundled: Vec<(&'static str, &'static [u8])>,
    /// What this run has saved, by its file's name in lower case. It can be loaded even if it was not written.
    saved: BTreeMap<String, Saved>,
    /// The headers that have been saved since the last [`Self::end_batch`].
    batch: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, Default)]
struct Saved {
    name: String,
    bytes: Vec<u8>,
    is_written: bool,
    /// The path and length of each backup that this run has made.
    backups: Vec<(PathBuf, usize)>,
}

/// Where a save went.
#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    pub path: PathBuf,
    pub backup: Option<PathBuf>,
}

impl Disk {
    /// A disk that reads from `folder`, and writes nothing.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn save_in(&mut self, folder: PathBuf, overwrite: bool) {
        (self.save_folder, self.overwrite) = (Some(folder), overwrite);
    }

    pub fn bundle(&mut self, name: &'static str, bytes: &'static [u8]) {
        self.bundled.push((name, bytes));
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub fn catalogue(&self) -> Vec<String> {
        let bundled = self.bundled.iter().map(|(name, _)| name.to_string());
        let in_folder = self.folder().into_iter().flat_map(files_in).map(|(name, _)| name);
        let mut names: Vec<_> =
            in_folder.chain(self.saved.values().map(|saved| saved.name.clone())).chain(bundled).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup_by_key(|name| name.to_lowercase());
        names
    }

    /// What was last saved under the name, or else the file that has it, in any letter case.
    pub fn load(&self, name: &str) -> Option<Vec<u8>> {
        let bundled = || self.bundled.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|file| file.1.into());
        let names = [saves::distinct(name), name.to_owned(), saves::harmless(name)];
        names.iter().find_map(|name| self.find(name)).map(|(_, bytes)| bytes).or_else(bundled)
    }

    /// A file's own spelling of `name`, and its bytes.
    fn find(&self, name: &str) -> Option<(String, Vec<u8>)> {
        let unwritten = self.saved.get(&name.to_lowercase()).filter(|saved| !saved.is_written);
        unwritten.map(|saved| (saved.name.clone(), saved.bytes.clone())).or_else(|| {
            let path = [&self.save_folder, &self.folder].into_iter().flatten().find_map(|folder| find(folder, name))?;
            Some((path.file_name()?.to_str()?.to_owned(), read(&path).ok()?))
        })
    }

    /// Says that the saves so far are not part of a sequence with those to come.
    pub fn end_batch(&mut self) {
        self.batch.clear();
    }

    /// Gives `None` if there is no folder to save in.
    pub fn save(&mut self, name: &str, bytes: &[u8]) -> Result<Option<Written>> {
        let (file, old) = self.file_for(name, bytes);
        let merged = old.filter(|_| saves::is_tap(name)).and_then(|old| saves::merged(&old, bytes, &self.batch));
        self.batch.extend(saves::first_header(bytes).filter(|header| !self.batch.contains(header)));
        let (key, bytes) = (file.to_lowercase(), merged.unwrap_or_else(|| bytes.to_vec()));
        let size = |(own, saved): (&String, &Saved)| {
            saved.backups.iter().map(|backup| backup.1).sum::<usize>() + if *own == key { 0 } else { saved.bytes.len() }
        };
        let has_room = self.saved.iter().map(size).sum::<usize>() + bytes.len() <= MOST_BYTES;
        let has_place = self.saved.len() < MOST_FILES || self.saved.contains_key(&key);
        ensure!(has_room && has_place, "a run may save {MOST_FILES} files or {} MiB", MOST_BYTES >> 20);

        let mut saved = Saved { name: file, bytes, ..self.saved.get(&key).cloned().unwrap_or_default() };
        let written = self.save_folder.as_ref().map(|folder| saved.write(folder, self.overwrite)).transpose()?;
        self.saved.insert(key, Saved { is_written: written.is_some(), ..saved });
        Ok(written)
    }

    /// The file that a save belongs in, and what that holds now.
    fn file_for(&self, name: &str, bytes: &[u8]) -> (String, Option<Vec<u8>>) {
        let distinct = saves::distinct(name);
        match (self.find(&distinct), saves::harmless(name) == name) {
            (Some((file, old)), _) => (file, Some(old)),
            (None, true) => match self.find(name) {
                Some((file, old)) if saves::belongs_in(name, bytes, &file, &old) => (file, Some(old)),
                Some(_) => (distinct, None),
                None => (name.to_owned(), None),
            },
            (None, false) => (distinct, None),
        }
    }
}

impl Saved {
    fn write(&mut self, folder: &Path, overwrite: bool) -> Result<Written> {
        let path = folder.join(&self.name);
        fs::create_dir_all(folder).with_context(|| write::cannot_write(&path))?;
        let Ok(old) = path.symlink_metadata() else {
            return write::replace(&path, &self.bytes).map(|()| Written { path, backup: None });
        };
        ensure!(old.is_file() || find(folder, &self.name).is_some(), "{} is not a file of this folder", path.display());
        ensure!(!write::is_read_only(&path), "{} is read-only", path.display());
        let old = read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_lost = old != self.bytes && !(saves::is_tap(&self.name) && saves::keeps_all(&old, &self.bytes));
        let backup = (is_lost && !overwrite).then(|| self.back_up(folder, &old)).transpose()?;
        write::replace(&path, &self.bytes).map(|()| Written { path, backup })
    }

    fn back_up(&mut self, folder: &Path, old: &[u8]) -> Result<PathBuf> {
        let path = if self.backups.len() < MOST_BACKUPS {
            let mut paths = (1..).map(|number| folder.join(saves::backup(&self.name, number)));
            paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
        } else {
            self.backups.pop().unwrap_or_default().0
        };
        self.backups.push((path.clone(), old.len()));
        write::replace(&path, old).map(|()| path)
    }
}

/// The folder's files in order of name, without hidden ones and links that lead out of it.
fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let Ok(inside) = folder.canonicalize() else { return Vec::new() };
    let file = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let is_inside = || entry.path().canonicalize().is_ok_and(|to| to.starts_with(&inside) && to.is_file());
        (entry.file_type().ok()?.is_file() || is_inside()).then(|| (name, entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(file).collect();
    files.sort();
    files
}

/// Among names that differ only in case, the exact one wins.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let matching = files_in(folder).into_iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
    matching.min_by_key(|(own, _)| own != name).map(|(_, path)| path)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `disk/` with `Game.BIN` in it, and `outside.bin` beside it.
    fn folders(overwrite: bool) -> (tempfile::TempDir, PathBuf, Disk) {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("disk");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("Game.BIN"), "old").unwrap();
        fs::write(root.path().join("outside.bin"), "outside").unwrap();
        let mut disk = Disk::new(Some(folder.clone()));
        disk.save_in(folder.clone(), overwrite);
        (root, folder, disk)
    }

    #[test]
    fn no_name_leaves_the_folder() {
        let (root, folder, mut disk) = folders(true);
        let outside = root.path().join("outside.bin");
        fs::write(folder.join(".hidden.bin"), "hidden").unwrap();
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
            assert_eq!(disk.load("link.bin"), None);
            assert!(disk.save("link.bin", b"new").is_err());
        }
        assert_eq!(disk.catalogue(), ["Game.BIN"]);
        for name in ["../outside.bin", outside.to_str().unwrap(), "..\\x.bin", ".hidden.bin", "..", ""] {
            assert_eq!(disk.load(name), None, "{name}");
            assert_eq!(disk.save(name, b"new").unwrap().unwrap().path.parent(), Some(&*folder), "{name}");
        }
        assert_eq!(fs::read(outside).unwrap(), b"outside");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
    }

    #[test]
    fn an_older_file_outlives_any_number_of_saves() {
        let (_root, folder, mut disk) = folders(false);
        assert_eq!(disk.load("GAME.bin").unwrap(), b"old");
        (0..30).for_each(|version| drop(disk.save("game.bin", &[version]).unwrap()));
        assert_eq!(Disk::new(Some(folder.clone())).load("game.bin").unwrap(), [29]);
        assert_eq!(fs::read(folder.join("Game~1.BIN")).unwrap(), b"old");
        assert_eq!(fs::read(folder.join("Game~10.BIN")).unwrap(), [28]);
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1 + MOST_BACKUPS);
    }

    #[test]
    fn overwrite_keeps_no_backup() {
        let (_root, folder, mut disk) = folders(true);
        disk.save("game.bin", b"new").unwrap();
        assert_eq!(fs::read(folder.join("Game.BIN")).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    }

    #[test]
    fn without_a_folder_saves_stay_in_bounded_memory() {
        let mut disk = Disk::default();
        (0..MOST_FILES).for_each(|n| assert_eq!(disk.save(&format!("{n}.bin"), b"x").unwrap(), None));
        assert!(disk.save("more.bin", b"x").is_err());
        assert_eq!(disk.load("7.BIN").unwrap(), b"x");
    }
}

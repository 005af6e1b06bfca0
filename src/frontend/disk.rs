//! The host folder that stands for a disk, and the folder that saves go to.
//!
//! A program is untrusted. To read, its name is only compared with the folder's own entries, never made into a path.
//! To save, it is reduced to harmless characters and a Sinclair extension. A file from before the run is replaced
//! only by the user's leave; otherwise the save goes beside it under a numbered name.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The longest file that is read, and the most that a run's saved files may hold together.
const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 1000;
const LONGEST_NAME: usize = 60;
const EXTENSIONS: [&str; 8] = ["p", "tap", "bas", "bin", "adr", "scr", "var", "dat"];
/// Windows takes these for devices, whatever the extension.
const DEVICE_NAMES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Clone, Debug, Default)]
pub struct Disk {
    folder: Option<PathBuf>,
    save_folder: Option<PathBuf>,
    overwrite: bool,
    /// Files that ship with `sinclair`. They come after the folder's own.
    bundled: Vec<(&'static str, &'static [u8])>,
    /// What this run has saved, by its name in lower case. It can be loaded again even if it was not written.
    saved: BTreeMap<String, Saved>,
}

#[derive(Clone, Debug, Default)]
struct Saved {
    bytes: Vec<u8>,
    path: Option<PathBuf>,
}

/// What became of a save.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Written(PathBuf),
    /// The name was taken, so it is here instead.
    Diverted(PathBuf),
    /// There is no folder to save in.
    NotWritten,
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
        let mut names: Vec<_> = in_folder.chain(self.saved.keys().cloned()).chain(bundled).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup_by_key(|name| name.to_lowercase());
        names
    }

    /// Names match in any letter case.
    pub fn load(&self, name: &str) -> Option<Vec<u8>> {
        let as_saved = safe_name(name);
        if let Some(saved) = self.saved.get(&as_saved.to_lowercase()) {
            return Some(saved.bytes.clone());
        }
        let bundled = || self.bundled.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|file| file.1.into());
        let folders = [&self.folder, &self.save_folder].into_iter().flatten();
        let mut found = folders.flat_map(|folder| [name, &as_saved].map(|name| find(folder, name))).flatten();
        found.find_map(|path| read(&path).ok()).or_else(bundled)
    }

    pub fn save(&mut self, name: &str, bytes: &[u8]) -> io::Result<Outcome> {
        let name = safe_name(name);
        let key = name.to_lowercase();
        let others = || self.saved.iter().filter(|(other, _)| **other != key).map(|(_, saved)| saved.bytes.len());
        if others().count() >= MOST_FILES || others().sum::<usize>() + bytes.len() > MOST_BYTES {
            return Err(io::Error::other(format!("a run may save {MOST_FILES} files or {} MiB", MOST_BYTES >> 20)));
        }
        let saved = self.saved.entry(key).or_default();
        saved.bytes = bytes.to_vec();
        let Some(folder) = &self.save_folder else { return Ok(Outcome::NotWritten) };
        fs::create_dir_all(folder)?;
        let existing = find(folder, &name).and_then(|path| Some(folder.join(path.file_name()?)));
        let (path, diverted) = match saved.path.clone().or(existing.filter(|_| self.overwrite)) {
            Some(path) => (replace(&path, bytes).map(|()| path)?, false),
            None => {
                let path = write_beside(folder, &name, bytes)?;
                (path.clone(), path != folder.join(&name))
            }
        };
        saved.path = Some(path.clone());
        Ok(if diverted { Outcome::Diverted(path) } else { Outcome::Written(path) })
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
    File::open(path)?.take(MOST_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn safe_name(name: &str) -> String {
    let is_known = |extension: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let (stem, extension) = name.rsplit_once('.').filter(|(_, extension)| is_known(extension)).unwrap_or((name, "bin"));
    let is_harmless = |at: usize, c: char| c.is_ascii_alphanumeric() || at > 0 && " -+.$()".contains(c);
    let harmless = |(at, character)| if is_harmless(at, character) { character } else { '_' };
    let stem: String = stem.trim().chars().take(LONGEST_NAME).enumerate().map(harmless).collect();
    let word = stem.split('.').next().unwrap_or("").trim_end_matches(|c: char| c.is_ascii_digit());
    let is_usable = !stem.is_empty() && !DEVICE_NAMES.iter().any(|device| device.eq_ignore_ascii_case(word));
    format!("{}{stem}.{extension}", if is_usable { "" } else { "_" })
}

fn temporary_file(folder: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    // Made this way it has the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    temporary_file(path.parent().unwrap_or(Path::new(".")), bytes)?.persist(path)?;
    Ok(())
}

/// Writes a new file, whole or not at all, under the first of `NAME.EXT`, `NAME-2.EXT`... that is free in any case.
pub fn write_beside(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let taken: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name()).collect();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem}-{number}.{extension}")));
    let free = names.find(|name| !taken.iter().any(|other| other.eq_ignore_ascii_case(name))).unwrap_or_default();
    let path = folder.join(free);
    temporary_file(folder, bytes)?.persist_noclobber(&path)?;
    Ok(path)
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
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        assert_eq!(disk.catalogue(), ["Game.BIN"]);
        for name in ["../outside.bin", outside.to_str().unwrap(), "..\\x.bin", "link.bin", ".hidden.bin", "..", ""] {
            assert_eq!(disk.load(name), None, "{name}");
            let (Outcome::Written(path) | Outcome::Diverted(path)) = disk.save(name, b"new").unwrap() else { panic!() };
            assert_eq!(path.parent(), Some(&*folder), "{name}");
        }
        assert_eq!(fs::read(outside).unwrap(), b"outside");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
    }

    #[test]
    fn saved_names_are_harmless() {
        let names = ["A B.p", "Makefile", "run.sh", "-rf.tap", "com1.BAS"].map(safe_name);
        assert_eq!(names, ["A B.p", "Makefile.bin", "run.sh.bin", "_rf.tap", "_com1.BAS"]);
    }

    #[test]
    fn an_older_file_is_kept_and_the_runs_own_is_replaced() {
        let (_root, folder, mut disk) = folders(false);
        let beside = folder.join("game-2.bin");
        assert_eq!(disk.load("GAME.bin").unwrap(), b"old");
        assert_eq!(disk.save("game.bin", b"first").unwrap(), Outcome::Diverted(beside.clone()));
        assert_eq!(disk.save("game.bin", b"second").unwrap(), Outcome::Written(beside.clone()));
        assert_eq!(fs::read(folder.join("Game.BIN")).unwrap(), b"old");
        assert_eq!((fs::read(beside).unwrap(), disk.load("GAME.BIN").unwrap()), (b"second".into(), b"second".into()));
    }

    #[test]
    fn an_older_file_is_replaced_by_leave() {
        let (_root, folder, mut disk) = folders(true);
        disk.save("game.bin", b"new").unwrap();
        assert_eq!(fs::read(folder.join("Game.BIN")).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    }

    #[test]
    fn without_a_folder_saves_stay_in_bounded_memory() {
        let mut disk = Disk::default();
        (0..MOST_FILES).for_each(|n| assert_eq!(disk.save(&format!("{n}.bin"), b"x").unwrap(), Outcome::NotWritten));
        assert!(disk.save("more.bin", b"x").is_err());
        assert_eq!(disk.load("7.BIN").unwrap(), b"x");
    }
}

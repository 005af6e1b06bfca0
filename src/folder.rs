//! A folder of the host, as the disk that a program sees.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use sinclair_frontend::disk::{Folder, MOST_BYTES};

use crate::write;

struct HostFolder(PathBuf);

pub fn open(path: &Path) -> Rc<dyn Folder> {
    Rc::new(HostFolder(path.to_owned()))
}

/// Gives the folder that a file lies in.
pub fn of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives a path as a message shows it, without a leading `./`.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

impl Folder for HostFolder {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    /// Hidden files are left out, and so are links that lead out of the folder.
    fn files(&self) -> Vec<String> {
        let Ok(inside) = self.0.canonicalize() else { return Vec::new() };
        let file = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
            let is_inside = || entry.path().canonicalize().is_ok_and(|to| to.starts_with(&inside) && to.is_file());
            (entry.file_type().ok()?.is_file() || is_inside()).then_some(name)
        };
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(file).collect()
    }

    fn read(&self, file: &str) -> Result<Vec<u8>> {
        let (path, mut bytes) = (self.0.join(file), Vec::new());
        let read = File::open(&path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
        ensure!(bytes.len() <= MOST_BYTES, "{} is too large", path.display());
        read.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
    }

    fn is_taken(&self, file: &str) -> bool {
        self.0.join(file).symlink_metadata().is_ok()
    }

    fn check_replaceable(&self, file: &str) -> Result<()> {
        let path = self.0.join(file);
        let is_own = path.symlink_metadata().is_ok_and(|it| it.is_file()) || self.files().iter().any(|own| own == file);
        ensure!(is_own, "{} is not a file of this folder", path.display());
        ensure!(!write::is_read_only(&path), "{} is read-only", path.display());
        Ok(())
    }

    fn write(&self, file: &str, bytes: &[u8]) -> Result<String> {
        let path = self.0.join(file);
        fs::create_dir_all(&self.0).with_context(|| write::cannot_write(&path))?;
        write::replace(&path, bytes).map(|()| path.display().to_string())
    }
}

#[cfg(test)]
mod tests {
    use sinclair_frontend::disk::Disk;

    use super::*;

    const MOST_BACKUPS: usize = 10;
    const MOST_FILES: usize = 1000;

    /// `disk/` with `Game.BIN` in it, and `outside.bin` beside it.
    fn folders(overwrite: bool) -> (tempfile::TempDir, PathBuf, Disk) {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("disk");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("Game.BIN"), "old").unwrap();
        fs::write(root.path().join("outside.bin"), "outside").unwrap();
        let mut disk = Disk::new(Some(open(&folder)));
        disk.save_in(open(&folder), overwrite);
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
            assert_eq!(Path::new(&disk.save(name, b"new").unwrap().unwrap().path).parent(), Some(&*folder), "{name}");
        }
        assert_eq!(fs::read(outside).unwrap(), b"outside");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
    }

    #[test]
    fn an_older_file_outlives_any_number_of_saves() {
        let (_root, folder, mut disk) = folders(false);
        assert_eq!(disk.load("GAME.bin").unwrap(), b"old");
        (0..30).for_each(|version| drop(disk.save("game.bin", &[version]).unwrap()));
        assert_eq!(Disk::new(Some(open(&folder))).load("game.bin").unwrap(), [29]);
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

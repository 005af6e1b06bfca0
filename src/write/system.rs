//! Names, devices and renaming, which are where Linux, Windows and macOS differ.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempPath;

/// These lead to what the shell has opened, which may be a plain file.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
const MOST_LINKS: usize = 40;
/// On Windows a virus scanner or a sync client opens each new file for a moment, and it cannot be renamed meanwhile.
const RETRIES: u32 = 10;
const RETRY_AFTER: Duration = Duration::from_millis(100);

/// The one name of a file that may not exist yet. Links are followed, so that they stay links.
pub fn resolve(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.with_file_name("").join(path.read_link().ok()?));
    let path =
        std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS).last().unwrap_or_default();
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

/// Whether two resolved names would be one file. The usual disks of Windows and macOS ignore letter case.
pub fn is_same_name(one: &Path, other: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other || cfg!(any(windows, target_os = "macos")) && folded(one) == folded(other)
}

/// Whether `path`, which is no folder, is to be written to as it stands.
pub fn is_device(path: &Path) -> Result<bool> {
    let absolute = std::path::absolute(path).unwrap_or_default();
    if let [Component::Prefix(prefix)] | [Component::Prefix(prefix), Component::RootDir] =
        absolute.components().collect::<Vec<_>>()[..]
        && matches!(prefix.kind(), Prefix::DeviceNS(_))
    {
        // Before Windows 11, `nul.bas` is NUL too, and what is saved there is lost.
        ensure!(path.extension().is_none(), "{} is a name that Windows keeps for a device", path.display());
        return Ok(true);
    }
    Ok(path.metadata().is_ok_and(|old| !old.is_file()) || DESCRIPTORS.iter().any(|it| path.starts_with(it)))
}

pub fn open_device(path: &Path) -> io::Result<File> {
    // A second opening of a redirected standard output would have a position of its own.
    if ["/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name)) {
        #[cfg(unix)]
        return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
        #[cfg(windows)]
        return std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned().map(File::from);
    }
    File::options().write(true).append(cfg!(unix)).open(path)
}

/// Puts `new` in the place of `target`, with the permissions that this had.
pub fn rename(mut new: TempPath, target: &Path) -> io::Result<()> {
    let old = target.metadata().map(|old| old.permissions()).ok();
    if let Some(old) = &old {
        // Windows does not rename over a read-only file.
        if cfg!(windows) && old.readonly() {
            fs::set_permissions(target, new.metadata()?.permissions())?;
        }
        fs::set_permissions(&new, old.clone())?;
    }
    // Unlike `persist`, this can replace a file that is open on Windows.
    let mut renamed = fs::rename(&new, target);
    for _ in (0..RETRIES).filter(|_| cfg!(windows)) {
        renamed = renamed.or_else(|_| {
            std::thread::sleep(RETRY_AFTER);
            fs::rename(&new, target)
        });
    }
    new.disable_cleanup(renamed.is_ok());
    if let Some(old) = old.filter(|_| cfg!(windows) && renamed.is_err()) {
        fs::set_permissions(target, old)?;
    }
    renamed
}

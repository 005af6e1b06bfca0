//! Notices that files have been saved.
//!
//! It looks at them a few times a second. That works alike on every system, on network folders, and with editors that
//! save by putting a new file in the old one's place.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

pub const INTERVAL: Duration = Duration::from_millis(100);

/// Each file with its length and time, if it is there.
type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

pub struct Watcher {
    /// The files were like this when they were last read.
    read: Stamps,
    /// They were like this at the last look.
    seen: Stamps,
    looked: Instant,
}

impl Watcher {
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let read = stamps(files);
        Self { seen: read.clone(), read, looked: Instant::now() }
    }

    /// Watches more files, from now on.
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.read.extend(stamps(files));
    }

    /// Says whether any of its files has changed.
    pub fn has_changed(&mut self) -> bool {
        self.looked.elapsed() >= INTERVAL && self.has_become(self.read.iter().map(|(file, _)| file.clone()).collect())
    }

    /// Says whether `files` differ from its own. A change counts once it has stood still, so that no half-written file
    /// is read.
    pub fn has_become(&mut self, files: Vec<PathBuf>) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(files));
        self.looked = Instant::now();
        self.seen != self.read && self.seen == before
    }
}

fn stamps(files: impl IntoIterator<Item = PathBuf>) -> Stamps {
    let stamp = |file: &PathBuf| file.metadata().and_then(|about| Ok((about.len(), about.modified()?))).ok();
    files.into_iter().map(|file| (file.clone(), stamp(&file))).collect()
}

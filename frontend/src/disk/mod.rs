//! The folder that stands for a disk, and the folder that saves go to.
//!
//! A program is untrusted. To read, its name is only compared with the folder's own entries, never made into a path.
//! To save, it is reduced to harmless characters, and whatever the save would lose is first kept as a backup.

mod deck;
mod saves;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use sinclair_language::layout::tape::Header;

pub(crate) use self::deck::Deck;
pub(crate) use self::saves::holds_program;

/// No longer file is read, and a run's saves and backups may hold no more together.
pub const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 1000;
/// After this many backups of one file, a run reuses the last of them.
const MOST_BACKUPS: usize = 10;

/// Somewhere that files are kept by name. It is asked to read only names that it has listed, and to write only harmless ones.
pub trait Folder {
    /// Names the folder, for messages.
    fn name(&self) -> String;

    /// Lists the files that a program may see.
    fn files(&self) -> Vec<String>;

    /// Reads one of them.
    fn read(&self, file: &str) -> Result<Vec<u8>>;

    /// Writes a file whole or not at all, and gives its name as the user should see it.
    fn write(&self, file: &str, bytes: &[u8]) -> Result<String>;

    /// Says whether anything has this name, be it listed or not.
    fn is_taken(&self, file: &str) -> bool {
        self.files().iter().any(|own| own == file)
    }

    /// Fails if whatever has this name must not be replaced.
    fn check_replaceable(&self, _file: &str) -> Result<()> {
        Ok(())
    }
}

/// The files that a program can load, and what it has saved.
#[derive(Clone, Default)]
pub struct Disk {
    folder: Option<Rc<dyn Folder>>,
    save_folder: Option<Rc<dyn Folder>>,
    overwrite: bool,
    /// These files ship with `sinclair`. They come after the folder's own.
    bundled: Vec<(&'static str, &'static [u8])>,
    /// This is what this run has saved, by its file's name in lower case. It can be loaded even if it was not written.
    saved: BTreeMap<String, Saved>,
    /// These are the headers that have been saved since the last [`Self::end_batch`].
    batch: Vec<Header>,
    /// These files, by their names in lower case, stand in for the folder's own.
    pinned: BTreeMap<String, Option<File>>,
    /// During a recording, this has each name that has been looked up.
    looked_up: Option<RefCell<BTreeMap<String, LookUp>>>,
}

/// A file's name and bytes.
type File = (String, Vec<u8>);
/// What a name gave at first, and whether it was ever wanted for a load.
type LookUp = (Option<File>, bool);

#[derive(Clone, Debug, Default)]
struct Saved {
    name: String,
    bytes: Vec<u8>,
    is_written: bool,
    /// These are the name and length of each backup that this run has made.
    backups: Vec<(String, usize)>,
}

/// Where a save went.
#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    /// This is the file, as [`Folder::write`] names it.
    pub path: String,
    /// The earlier file was kept here, if the save would have lost any of it.
    pub backup: Option<String>,
}

impl Disk {
    /// Makes a disk that reads from `folder`, and writes nothing.
    pub fn new(folder: Option<Rc<dyn Folder>>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Lets saves be written to `folder`. With `overwrite`, no backups are kept.
    pub fn save_in(&mut self, folder: Rc<dyn Folder>, overwrite: bool) {
        (self.save_folder, self.overwrite) = (Some(folder), overwrite);
    }

    /// Lets saves be written to the disk's own folder, unless they have one.
    pub fn save_in_own_folder(&mut self, overwrite: bool) {
        (self.save_folder, self.overwrite) = (self.save_folder.take().or(self.folder.clone()), overwrite);
    }

    pub(crate) fn inherit(&mut self, old: &mut Self) {
        self.saved = std::mem::take(&mut old.saved);
    }

    /// Gives the disk that a replay has: the same folder, and none to save in.
    pub(crate) fn without_saving(&self) -> Self {
        Self { folder: self.folder.clone(), bundled: self.bundled.clone(), ..Self::default() }
    }

    /// Makes a name give these bytes, or no file, until it is saved.
    pub(crate) fn pin(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        self.pinned.insert(name.to_lowercase(), bytes.map(|bytes| (name.to_owned(), bytes)));
    }

    /// Starts to remember what is loaded, for [`Self::loads_unlike`].
    pub(crate) fn remember_loads(&mut self) {
        self.looked_up = Some(RefCell::default());
    }

    /// Gives the files that were loaded, as they first were, wherever `other` has something else.
    pub(crate) fn loads_unlike(&self, other: &Self) -> Vec<(String, Option<Vec<u8>>)> {
        let looked_up = self.looked_up.clone().unwrap_or_default().into_inner().into_iter();
        let changed = looked_up.filter(|(name, (first, is_loaded))| *is_loaded && other.find(name) != *first);
        changed.map(|(name, (first, _))| first.map_or((name, None), |(name, bytes)| (name, Some(bytes)))).collect()
    }

    /// Adds a file that ships with `sinclair`.
    pub fn bundle(&mut self, name: &'static str, bytes: &'static [u8]) {
        self.bundled.push((name, bytes));
    }

    /// Names the folder that it reads from.
    pub fn folder_name(&self) -> Option<String> {
        self.folder.as_ref().map(|folder| folder.name())
    }

    /// Lists all that can be loaded, in order of name.
    pub fn catalogue(&self) -> Vec<String> {
        let bundled = self.bundled.iter().map(|(name, _)| name.to_string());
        let in_folder = self.folder.iter().flat_map(|folder| folder.files());
        let mut names: Vec<_> =
            in_folder.chain(self.saved.values().map(|saved| saved.name.clone())).chain(bundled).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup_by_key(|name| name.to_lowercase());
        names
    }

    /// Gives what was last saved under the name, or else the file that has it, in any letter case.
    pub fn load(&self, name: &str) -> Option<Vec<u8>> {
        let bundled = || self.bundled.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|file| file.1.into());
        let names = [saves::distinct(name), name.to_owned(), saves::harmless(name)];
        names.iter().find_map(|name| self.look_up(name, true)).map(|(_, bytes)| bytes).or_else(bundled)
    }

    /// Gives a file of its own folder, whatever has been saved elsewhere. The name can be in any letter case.
    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>> {
        let folder = self.folder.as_ref().context("there is no folder to read it from")?;
        let missing = || format!("there is no such file directly in {}", folder.name());
        folder.read(&find(&**folder, name).with_context(missing)?)
    }

    fn look_up(&self, name: &str, is_load: bool) -> Option<File> {
        let file = self.find(name);
        if let Some(looked_up) = &self.looked_up {
            looked_up.borrow_mut().entry(name.to_lowercase()).or_insert_with(|| (file.clone(), false)).1 |= is_load;
        }
        file
    }

    /// Gives a file's own spelling of `name`, and its bytes.
    fn find(&self, name: &str) -> Option<File> {
        let key = name.to_lowercase();
        if let Some(file) = self.pinned.get(&key).filter(|_| !self.saved.contains_key(&key)) {
            return file.clone();
        }
        let unwritten = self.saved.get(&key).filter(|saved| !saved.is_written);
        unwritten.map(|saved| (saved.name.clone(), saved.bytes.clone())).or_else(|| {
            let mut folders = [&self.save_folder, &self.folder].into_iter().flatten();
            let (folder, file) = folders.find_map(|folder| Some((folder, find(&**folder, name)?)))?;
            folder.read(&file).ok().map(|bytes| (file, bytes))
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
        let written = self.save_folder.as_ref().map(|folder| saved.write(&**folder, self.overwrite)).transpose()?;
        self.saved.insert(key, Saved { is_written: written.is_some(), ..saved });
        Ok(written)
    }

    /// Gives the file that a save belongs in, and what that holds now.
    fn file_for(&self, name: &str, bytes: &[u8]) -> (String, Option<Vec<u8>>) {
        let distinct = saves::distinct(name);
        match (self.look_up(&distinct, false), saves::harmless(name) == name) {
            (Some((file, old)), _) => (file, Some(old)),
            (None, true) => match self.look_up(name, false) {
                Some((file, old)) if saves::belongs_in(name, bytes, &file, &old) => (file, Some(old)),
                Some(_) => (distinct, None),
                None => (name.to_owned(), None),
            },
            (None, false) => (distinct, None),
        }
    }
}

impl Saved {
    fn write(&mut self, folder: &dyn Folder, overwrite: bool) -> Result<Written> {
        let mut backup = None;
        if folder.is_taken(&self.name) {
            folder.check_replaceable(&self.name)?;
            let old = folder.read(&self.name)?;
            let is_lost = old != self.bytes && !(saves::is_tap(&self.name) && saves::keeps_all(&old, &self.bytes));
            backup = (is_lost && !overwrite).then(|| self.back_up(folder, &old)).transpose()?;
        }
        Ok(Written { path: folder.write(&self.name, &self.bytes)?, backup })
    }

    fn back_up(&mut self, folder: &dyn Folder, old: &[u8]) -> Result<String> {
        let name = if self.backups.len() < MOST_BACKUPS {
            (1..)
                .map(|number| saves::backup(&self.name, number))
                .find(|name| !folder.is_taken(name))
                .unwrap_or_default()
        } else {
            self.backups.pop().unwrap_or_default().0
        };
        self.backups.push((name.clone(), old.len()));
        folder.write(&name, old)
    }
}

/// Gives the folder's own spelling of a name. Among names that differ only in case, the exact one wins.
fn find(folder: &dyn Folder, name: &str) -> Option<String> {
    folder.files().into_iter().filter(|own| own.eq_ignore_ascii_case(name)).min_by_key(|own| (own != name, own.clone()))
}

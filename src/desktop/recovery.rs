//! The recovery file, which holds the program for as long as any typed line of it is unsaved. It is written as the
//! lines come, so even a crash leaves it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use sinclair_frontend::setup::Setup;
use sinclair_frontend::source;
use sinclair_frontend::work::{Draft, Unsaved};

use crate::folder::shown;
use crate::{output, write};

const MARK: &str = ".recovered";

pub struct Recovery {
    /// The program's own folder, and then others to try if that cannot be written.
    folders: Vec<PathBuf>,
    /// The name without its extension, such as `game.recovered`.
    stem: String,
    draft: Option<Box<Draft>>,
    /// Whether the file lacks the draft's latest change, and no attempt has been made to write it.
    is_due: bool,
    /// Whether the last attempt succeeded.
    is_written: bool,
    path: Option<PathBuf>,
}

impl Recovery {
    pub fn new(setup: &Setup) -> Self {
        let file = setup.source.as_ref().map_or("untitled", |source| &source.file);
        // The member of a zip has no folder of its own.
        let folder = Path::new(file).ancestors().skip(1).find(|folder| folder.is_dir());
        let folders = [folder.map(Path::to_owned), Some(".".into()), std::env::home_dir()].into_iter().flatten();
        let stem = source::stem(file);
        let stem = format!("{}{MARK}", stem.split(MARK).next().unwrap_or_default());
        Self { folders: folders.collect(), stem, draft: None, is_due: false, is_written: false, path: None }
    }

    /// Mentions the files that earlier sessions have left. `command` opens one.
    pub fn offer(&self, command: &str) {
        let is_ours = |name: &str| name.starts_with(&self.stem) && name.ends_with(".bas");
        let entries = self.folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let found = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
        let newest = found.min_by_key(|entry| Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
        if let Some(path) = newest.map(|entry| shown(&entry.path())) {
            output::note(format_args!(
                "{path} has lines that were typed earlier and not saved.\n\
                 `{command} {path}` opens it; delete it when it is not needed."
            ));
        }
    }

    pub fn keep(&mut self, unsaved: Unsaved) {
        match unsaved {
            Unsaved::Draft(draft) => {
                self.is_due |= self.draft.as_ref().is_none_or(|old| old.program().bytes() != draft.program().bytes());
                self.is_due |= !draft.half_typed.is_empty();
                self.draft = Some(draft);
            }
            Unsaved::Nothing => {
                (self.draft, self.is_due) = (None, false);
                // A file that stays behind does no harm.
                self.path.take().into_iter().for_each(|path| drop(std::fs::remove_file(path)));
            }
            Unsaved::Lost => {
                self.is_due |= !self.is_written;
                self.write();
                match (self.draft.take(), self.path.take().filter(|_| self.is_written)) {
                    (None, _) => {}
                    (_, Some(path)) => output::note(format_args!("the unsaved lines are kept in {}", shown(&path))),
                    (Some(draft), None) => {
                        output::error(format_args!("no file would take the unsaved lines:\n{}", draft.text()));
                    }
                }
            }
        }
    }

    /// Brings the file up to date. It is called when there is time, so that a paste is not written line by line.
    pub fn write(&mut self) {
        let Some(draft) = self.draft.as_ref().filter(|_| std::mem::take(&mut self.is_due)) else { return };
        let (name, text) = (format!("{}.bas", self.stem), draft.text());
        let replaced = self.path.clone().filter(|path| write::replace(path, text.as_bytes()).is_ok());
        let begin = |folder: &PathBuf| write::beside(folder, &name, text.as_bytes()).ok();
        let path = replaced.or_else(|| self.folders.iter().find_map(begin));
        self.is_written = path.is_some();
        self.path = path.or(self.path.take());
    }
}

/// Every way out comes through here, a panic's too.
impl Drop for Recovery {
    fn drop(&mut self) {
        self.keep(Unsaved::Lost);
    }
}

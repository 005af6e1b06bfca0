//! The tapes that LOAD takes from the disk, once the run's own tape has ended.

use std::collections::VecDeque;

use sinclair_interpreter::Tape;
use sinclair_machine::Family;

use super::{Disk, saves};

pub struct Deck {
    family: Family,
    /// This is the name that the tape was put in for.
    name: String,
    /// This is what is left of it. Files are handed over singly, so that a save can take back those that it outdates.
    files: VecDeque<Vec<u8>>,
    /// This says whether this LOAD has been given the tape of its name. If that lacks the file, it is not put in again.
    has_searched: bool,
}

impl Deck {
    pub fn new(family: Family) -> Self {
        Self { family, name: String::new(), files: VecDeque::new(), has_searched: false }
    }

    pub fn begin_search(&mut self) {
        self.has_searched = false;
    }

    /// Takes the tape out if `file` has just been saved over it.
    pub fn forget(&mut self, file: &str) {
        if file.rsplit_once('.').is_some_and(|(name, _)| name.eq_ignore_ascii_case(&self.name)) {
            self.files.clear();
        }
        self.begin_search();
    }

    /// Gives the next file for a LOAD of `name`, as a `.p` or `.tap` file.
    pub fn next_file(&mut self, name: &str, disk: &Disk) -> Option<Vec<u8>> {
        // A ZX81 takes whatever comes next, so there a tape of the right name must come first.
        let is_due = self.files.is_empty() || self.family == Family::Zx81 && name != self.name;
        if is_due && !name.is_empty() && !(self.has_searched && name == self.name) {
            let files = self.read(name, disk);
            if !files.is_empty() {
                (self.name, self.files, self.has_searched) = (name.to_owned(), files, true);
            }
        }
        self.files.pop_front()
    }

    /// What SAVE writes comes first, since it is the newer.
    fn read(&self, name: &str, disk: &Disk) -> VecDeque<Vec<u8>> {
        let tape = |extension: &str| {
            let bytes = disk.load(&format!("{name}.{extension}"))?;
            let read = match extension {
                "tap" => Tape::from_tap,
                "tzx" => Tape::from_tzx,
                _ => Tape::from_p,
            };
            read(&bytes).ok().filter(|tape| tape.family() == self.family)
        };
        let tapes = ["p", "81", "tap", "tzx"].into_iter().filter_map(tape);
        let files = tapes.take(if self.family == Family::Zx81 { 1 } else { 2 }).flat_map(|tape| saves::split(&tape));
        let as_bytes = |file: Tape| file.to_p().or_else(|| file.to_tap().filter(|tap| Tape::from_tap(tap).is_ok()));
        files.filter_map(|blocks| as_bytes(Tape::new(self.family, blocks))).collect()
    }
}

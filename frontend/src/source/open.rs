//! Opens the one that is wanted among the programs in a file's bytes.

use std::io::Cursor;

use anyhow::{Context, Result, anyhow};
use sinclair_interpreter::{Listing, Notation};
use sinclair_machine::Model;

use super::names::has_usual_extension;
use super::{Entry, Source, located, stem};

/// How to read a file. Whatever is unset is told from the file itself.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// This is the machine that the program is for.
    pub machine: Option<Model>,
    /// This says how a listing is written.
    pub notation: Option<Notation>,
    /// This chooses a program of a tape, zip or page, by its number from 1 or its name.
    pub program: Option<String>,
    /// These lines are merged over the program.
    pub patch: Option<Patch>,
}

/// A listing whose lines replace a program's.
#[derive(Clone, Debug)]
pub struct Patch {
    /// This is its file's name, for messages.
    pub file: String,
    /// This is the listing.
    pub text: String,
}

impl OpenOptions {
    /// Opens the program that the options choose. It is for the caller to pass on [`Source::messages`].
    pub fn open(&self, file: &str, bytes: &[u8]) -> Result<Source> {
        self.choose(file, bytes)?.without_errors()
    }

    /// Does as [`Self::open`] does, but rows of a text that cannot be read are left in its listing's `errors`.
    pub fn choose(&self, file: &str, bytes: &[u8]) -> Result<Source> {
        self.choose_among(file, self.entries(file, bytes)?)
    }

    /// Does as [`Self::choose`] does, with the entries of `file` that have been found already.
    pub fn choose_among(&self, file: &str, mut entries: Vec<Entry>) -> Result<Source> {
        let index = match &self.program {
            Some(wanted) => find(&entries, wanted).with_context(|| file.to_owned())?,
            None => obvious(&entries).with_context(|| {
                format!("{file} holds {} programs; choose one with --program:\n{}", entries.len(), menu(&entries))
            })?,
        };
        let chosen = entries.remove(index);
        let (same, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.file == chosen.file);
        let mut source = chosen.open(self.program.is_some())?;
        if self.program.is_none() {
            let more = match source.listing {
                Some(_) => format!("this is the longest of the page's {} listings; --program chooses", same.len() + 1),
                None => format!("the tape has {} more programs after this one; --program chooses", same.len()),
            };
            source.notes.extend((!same.is_empty()).then_some(more));
            source.notes.extend(others.first().map(|other| format!("{} is left aside; --program chooses", other.file)));
        }
        if let Some(Patch { file, text }) = &self.patch {
            source.patch(text).map_err(|error| anyhow!(located(file, &error)))?;
        }
        Ok(source)
    }

    /// Lists every program in a file, in the order that `--program N` counts. An error is one of the whole file.
    pub fn entries(&self, file: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
        self.scan(file, Cursor::new(bytes))?.programs(file)
    }
}

/// Finds the program that is meant when none is named. A zip's tape or listing comes before its other forms, and
/// what can be read before what cannot. `LOAD ""` takes the first program of a tape, which may load the rest.
fn obvious(entries: &[Entry]) -> Option<usize> {
    let rank = |entry: &Entry| (!has_usual_extension(&entry.file), entry.found.is_err());
    let (index, first) = entries.iter().enumerate().min_by_key(|(_, entry)| rank(entry))?;
    let mut rivals = entries[index + 1..].iter().filter(|entry| rank(entry) == rank(first));
    if html_listing(first).is_some() && rivals.clone().all(|rival| rival.file == first.file) {
        // An article's other listings are mostly scraps that explain or change its main one.
        let merit =
            |entry| html_listing(entry).map(|listing| (listing.errors.is_empty(), listing.program.lines().count()));
        let listings = entries.iter().enumerate().filter(|(_, entry)| entry.file == first.file);
        return listings.rev().max_by_key(|(_, entry)| merit(entry)).map(|(index, _)| index);
    }
    rivals.all(|rival| rival.on_tape.is_some() && rival.file == first.file).then_some(index)
}

fn html_listing(entry: &Entry) -> Option<&Listing> {
    entry.found.as_ref().ok()?.listing.as_ref().filter(|listing| listing.is_html)
}

/// Looks by number first, then by the program's name or its file's.
fn find(entries: &[Entry], wanted: &str) -> Result<usize> {
    let is_named = |entry: &Entry| {
        let file_name = entry.file.rsplit('/').next().unwrap_or_default();
        [&entry.name, file_name, &stem(&entry.file)].iter().any(|name| name.trim().eq_ignore_ascii_case(wanted.trim()))
    };
    let by_number = wanted.parse::<usize>().ok().filter(|number| (1..=entries.len()).contains(number));
    let found = by_number.map(|number| number - 1).or_else(|| entries.iter().position(is_named));
    found.with_context(|| format!("it holds no program \"{wanted}\", only these:\n{}", menu(entries)))
}

fn menu(entries: &[Entry]) -> String {
    let rows = entries.iter().zip(1..).map(|(entry, number)| format!("{number:4}  {:12}  {}", entry.name, entry.file));
    rows.collect::<Vec<_>>().join("\n")
}

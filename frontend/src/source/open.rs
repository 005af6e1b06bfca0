//! Finds the programs in a file's bytes, and opens the one that is wanted.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use sinclair_interpreter::{Content, Listing, Notation, Tape};
use sinclair_language::listing::decode;
use sinclair_machine::Model;

use super::names::has_usual_extension;
use super::{Source, extension, located, stem};

const MARK: &str = "\u{feff}";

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
            let more = match source.text {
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

    pub(super) fn entries_of_text(&self, file: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
        let text = decode(bytes).map_err(|error| anyhow!(located(file, &error)))?;
        // A text that is changed in place keeps its byte-order mark.
        let mark = if bytes.starts_with(MARK.as_bytes()) { MARK } else { "" };
        let text: Arc<str> = [mark, &text].concat().into();
        let by_extension = match extension(file).as_str() {
            "b81" => Some((Model::Zx81, Notation::EightyOne)),
            "b82" => Some((Model::Zx48, Notation::EightyOne)),
            _ => None,
        };
        let (model, notation) = by_extension.unzip();
        let listings = Listing::read(&text, self.machine.or(model), self.notation.or(notation));
        let entry = |listing: Listing| {
            let model = listing.program.model();
            let source = Source {
                file: file.to_owned(),
                name: listing.program.name().map_or_else(|| stem(file), str::to_owned),
                model,
                content: Content::Listing(listing.program.clone()),
                attachments: listing.attachments.clone(),
                notes: listing
                    .model_is_guess
                    .then(|| guessed(model))
                    .into_iter()
                    .chain(listing.notes.clone())
                    .collect(),
                warnings: Vec::new(),
                whole_tape: None,
                following: None,
                text: Some((text.clone(), listing)),
            };
            Entry { file: file.to_owned(), name: source.name.clone(), on_tape: None, found: Ok(source.into()) }
        };
        Ok(listings.map_err(|error| anyhow!(located(file, &error)))?.into_iter().map(entry).collect())
    }

    pub(super) fn entries_of_tape(&self, file: &str, tape: Tape) -> Result<Vec<Entry>> {
        // The archives name their files like "Zombies (1981)(TS1000).zip".
        let is_named = |model: &Model| file.to_ascii_lowercase().contains(&format!("({model})"));
        let named = Model::ALL.iter().copied().filter(|model| model.family() == tape.family()).find(is_named);
        let is_snapshot = tape.snapshot().is_some();
        let likely = named.filter(|_| !is_snapshot).unwrap_or_else(|| tape.likely_model());
        let model = self.machine.unwrap_or(likely);
        ensure!(model.family() == tape.family(), "{file} is a tape for the {likely}, which the {model} cannot load");
        let files = tape.files(model);
        let source = Arc::new(Source {
            file: file.to_owned(),
            name: stem(file),
            model,
            attachments: Vec::new(),
            notes: match (is_snapshot, self.machine) {
                (true, _) if model != likely => {
                    vec![format!("the snapshot is of a {likely}, so only its program is taken")]
                }
                (false, None) if model != model.family().usual_model() => vec![guessed(model)],
                _ => Vec::new(),
            },
            warnings: tape.warnings().iter().map(ToString::to_string).collect(),
            content: Content::Tape(tape),
            whole_tape: None,
            following: None,
            text: None,
        });
        let mut programs: Vec<_> =
            files.into_iter().filter(|file| file.program.is_some()).map(|it| (it.name, it.block)).collect();
        if programs.is_empty() {
            programs.push((None, 0));
        }
        let entry = |(name, block): (Option<String>, usize)| Entry {
            file: file.to_owned(),
            name: name.filter(|name| !name.is_empty() && !is_snapshot).unwrap_or_else(|| stem(file)),
            on_tape: Some(block),
            found: Ok(source.clone()),
        };
        Ok(programs.into_iter().map(entry).collect())
    }
}

/// One of the programs in a file.
#[derive(Debug)]
pub struct Entry {
    /// This is the file's name, as in [`Source::file`].
    pub file: String,
    /// This is the program's own name, or else its file's.
    pub name: String,
    /// This is the block where it starts, if it is on a tape.
    pub on_tape: Option<usize>,
    /// This is what was read, which the programs of one tape share.
    pub found: Result<Arc<Source>>,
}

impl Entry {
    /// Gives the program, or what is wrong with it. A tape ends after `blocks` blocks, so that a long one costs no more
    /// than a short one. `next` is the entry after this one.
    pub fn excerpt(&self, blocks: usize, next: Option<&Self>) -> Result<Source> {
        let whole = self.found.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let (Content::Tape(tape), Some(start)) = (&whole.content, self.on_tape) else {
            return Source::clone(whole).without_errors();
        };
        let next = next.filter(|next| next.is_beside(self)).and_then(|next| next.on_tape);
        let tape = tape.excerpt(start..start + blocks, next.unwrap_or(usize::MAX));
        Ok(Source {
            file: self.file.clone(),
            name: self.name.clone(),
            model: whole.model,
            attachments: Vec::new(),
            notes: whole.notes.clone(),
            warnings: tape.warnings().iter().map(ToString::to_string).collect(),
            content: Content::Tape(tape),
            whole_tape: None,
            following: None,
            text: None,
        })
    }

    /// Says whether two programs are on one tape.
    pub fn is_beside(&self, other: &Self) -> bool {
        matches!((&self.found, &other.found), (Ok(one), Ok(other)) if Arc::ptr_eq(one, other))
    }

    fn open(self, winds: bool) -> Result<Source> {
        let mut source = Source { name: self.name, ..Arc::unwrap_or_clone(self.found?) };
        if let (Content::Tape(tape), Some(block), true) = (&mut source.content, self.on_tape, winds) {
            source.whole_tape = (block > 0).then(|| (block, tape.clone()));
            tape.wind_to(block);
        }
        Ok(source)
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
    Some(&entry.found.as_ref().ok()?.text.as_ref()?.1).filter(|listing| listing.is_html)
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

pub(super) fn guessed(model: Model) -> String {
    format!("the machine is a guess, {model}; --machine chooses another")
}

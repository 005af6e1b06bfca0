//! The programs that one text or tape holds.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use sinclair_interpreter::{Content, Listing, Notation, Tape, TextError};
use sinclair_language::listing::decode;
use sinclair_machine::Model;

use super::{Source, named_form, stem};

const BYTE_ORDER_MARK: &str = "\u{feff}";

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
        let source = Source::of_tape(&self.file, self.name.clone(), whole.model, tape);
        Ok(Source { is_guess: whole.is_guess, notes: whole.notes.clone(), ..source })
    }

    /// Says whether two programs are on one tape.
    pub fn is_beside(&self, other: &Self) -> bool {
        matches!((&self.found, &other.found), (Ok(one), Ok(other)) if Arc::ptr_eq(one, other))
    }

    /// Gives the program. If it `winds`, a tape is wound on to it.
    pub(super) fn open(self, winds: bool) -> Result<Source> {
        let mut source = Source { name: self.name, ..Arc::unwrap_or_clone(self.found?) };
        if let (Content::Tape(tape), Some(block), true) = (&mut source.content, self.on_tape, winds) {
            source.whole_tape = (block > 0).then(|| (block, tape.clone()));
            tape.wind_to(block);
        }
        Ok(source)
    }

    /// Finds the listings in a text. The machine and the notation are told from the file where they are not given.
    pub(super) fn in_text(
        file: &str,
        bytes: &[u8],
        machine: Option<Model>,
        notation: Option<Notation>,
    ) -> Result<Vec<Self>, TextError> {
        // A text that is changed in place keeps its byte-order mark.
        let mark = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let (text, (named_machine, named_notation)) = ([mark, &decode(bytes)?].concat(), named_form(file));
        let listings = Listing::read(&text, machine.or(named_machine), notation.or(named_notation));
        let entry = |listing| {
            let source = Source::of_listing(file, listing);
            Self { file: file.to_owned(), name: source.name.clone(), on_tape: None, found: Ok(source.into()) }
        };
        Ok(listings?.into_iter().map(entry).collect())
    }

    /// Finds the programs on a tape. One that has none is an entry all the same.
    pub(super) fn on_tape(file: &str, tape: Tape, machine: Option<Model>) -> Result<Vec<Self>> {
        // The archives name their files like "Zombies (1981)(TS1000).zip".
        let is_named = |model: &Model| file.to_ascii_lowercase().contains(&format!("({model})"));
        let named = Model::ALL.iter().copied().filter(|model| model.family() == tape.family()).find(is_named);
        let is_snapshot = tape.snapshot().is_some();
        let likely = named.filter(|_| !is_snapshot).unwrap_or_else(|| tape.likely_model());
        let model = machine.unwrap_or(likely);
        ensure!(model.family() == tape.family(), "{file} is a tape for the {likely}, which the {model} cannot load");
        let files = tape.files(model);
        let is_guess = !is_snapshot && machine.is_none() && model != model.family().usual_model();
        let note = format!("the snapshot is of a {likely}, so only its program is taken");
        let notes = Vec::from_iter((is_snapshot && model != likely).then_some(note));
        let source = Arc::new(Source { is_guess, notes, ..Source::of_tape(file, stem(file), model, tape) });
        let mut programs: Vec<_> =
            files.into_iter().filter(|file| file.program.is_some()).map(|it| (it.name, it.block)).collect();
        if programs.is_empty() {
            programs.push((None, 0));
        }
        let entry = |(name, block): (Option<String>, usize)| Self {
            file: file.to_owned(),
            name: name.filter(|name| !name.is_empty() && !is_snapshot).unwrap_or_else(|| stem(file)),
            on_tape: Some(block),
            found: Ok(source.clone()),
        };
        Ok(programs.into_iter().map(entry).collect())
    }
}

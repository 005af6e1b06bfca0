//! The commands that read and write files, and the questions that they ask before anything is lost.

use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

use sinclair_language::listing::decode;

use super::{Session, show};
use crate::message::{Message, count};
use crate::picture;
use crate::places::Places;
use crate::setup::Start;
use crate::source::{self, OpenOptions, Source};

/// The files that hold the session's programs.
#[derive(Default)]
pub struct Files {
    /// This is what `.save` writes if it is given no name.
    current: Option<String>,
    known: Vec<Known>,
}

/// A file as it was opened or last saved.
struct Known {
    name: String,
    bytes: Vec<u8>,
    /// This is the [identity](crate::work::Work::identity) of the program in it.
    identity: u64,
    /// This says whether it is the text that was opened, which may hold more than its program.
    is_original: bool,
}

impl Files {
    pub fn opened(source: Option<&Source>) -> Self {
        let known = source.and_then(|source| {
            let text = source.listing.as_ref()?.source_map.text();
            Some(Known { name: source.file.clone(), bytes: text.as_bytes().into(), identity: 0, is_original: true })
        });
        Self { current: source.map(|source| source.file.clone()), known: known.into_iter().collect() }
    }

    /// Says why it would be a loss to replace a file that holds `old`, if it would.
    fn objection(&self, name: &str, old: &[u8], identity: u64, keeps_original: bool) -> Option<&'static str> {
        match self.known.iter().find(|known| is_same_file(&known.name, name)) {
            None if source::is_tape(name) => Some("is a tape, and all that is on it would be lost"),
            None => Some("exists"),
            Some(known) if !is_same_text(&known.bytes, old) => Some("has been changed by something else"),
            Some(known) if known.identity != identity => Some("holds another program"),
            Some(known) if known.is_original && !keeps_original => Some("would lose its comments and layout"),
            Some(_) => None,
        }
    }
}

/// A text that was opened as UTF-16 is remembered as UTF-8.
fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    one == other || decode(one).is_ok_and(|one| decode(other).is_ok_and(|other| one == other))
}

fn is_same_file(one: &str, other: &str) -> bool {
    let parts = |name| Path::new(name).components().filter(|part| *part != Component::CurDir);
    parts(one).eq(parts(other))
}

/// Reads a name as it is typed, completed or dragged in, and gives it `extension` if it has none.
fn file_name(text: &str, extension: &str) -> String {
    let name = text.trim_matches(['"', '\'']).replace("\\ ", " ");
    if extension.is_empty() || !source::extension(&name).is_empty() { name } else { format!("{name}.{extension}") }
}

fn may_replace(session: &mut Session, name: &str, objection: Option<&str>) -> Result<bool> {
    let Some(objection) = objection.filter(|_| !session.options.overwrites) else { return Ok(true) };
    ensure!(session.is_interactive(), "{name} {objection}, so it is not replaced; --overwrite replaces it");
    Ok(session.confirm(&format!("{name} {objection}. Replace it?")) == Some(true))
}

pub fn screen(session: &mut Session, file: &str) -> Result<()> {
    session.has_mentioned_screen = true;
    if file.is_empty() {
        session.say(show::screen(session.interpreter.machine()));
        return Ok(());
    }
    let name = file_name(file, "png");
    ensure!(source::extension(&name) == "png", "a picture's name must end in .png");
    let is_other = session.console().read_file(&name)?.is_some_and(|old| !old.starts_with(picture::PNG_SIGNATURE));
    if may_replace(session, &name, is_other.then_some("is not a PNG"))? {
        let png = picture::screenshot(&session.interpreter.machine().unblanked_frame());
        session.console().write_file(&name, &png)?;
        session.hint(&format!("Saved {name}."));
    }
    Ok(())
}

pub fn save(session: &mut Session, file: &str) -> Result<()> {
    let name = if file.is_empty() { session.files.current.clone() } else { Some(file_name(file, "bas")) };
    let (name, program) = (name.context("give a file's name, as in .save game.bas")?, session.interpreter.program());
    ensure!(program.lines().next().is_some(), "there is no program to save");
    let (draft, identity) = (session.work().draft(program.clone()), session.work().identity());
    let is_current = session.files.current.as_ref().is_some_and(|current| is_same_file(current, &name));
    let is_text = ["bas", "txt"].contains(&&*source::extension(&name)) || is_current && !source::is_tape(&name);
    let edited = draft.edited_original().filter(|_| is_text);
    let keeps_original = edited.is_some();
    let (bytes, dropped) = match edited {
        Some(text) => (text.into_bytes(), Vec::new()),
        None => {
            let listing = format!("{}.bas", source::stem(&name));
            let source = OpenOptions::default().open(&listing, draft.plain_text().as_bytes())?;
            source.encode(&name, true).map(|file| (file.bytes, file.dropped))?
        }
    };
    let old = session.console().read_file(&name)?;

    let old = old.filter(|old| !old.is_empty() && *old != bytes);
    let objection = old.and_then(|old| session.files.objection(&name, &old, identity, keeps_original));
    if !may_replace(session, &name, objection)? {
        return Ok(());
    }
    session.console().write_file(&name, &bytes)?;
    dropped.iter().for_each(|what| session.tell(Message::warning(format_args!("dropped {what}"))));
    session.hint(&format!("Saved {} in {name}.", count(program.lines().count(), "line")));
    if is_text {
        // Its rows have moved.
        let options = OpenOptions { machine: Some(session.model()), ..OpenOptions::default() };
        session.places = Places::of(options.open(&name, &bytes).ok().as_ref());
    }
    session.files.known.retain(|known| !is_same_file(&known.name, &name));
    session.files.known.push(Known { name: name.clone(), bytes, identity, is_original: keeps_original });
    session.files.current = Some(name);
    session.work().mark_saved(&program);
    session.keep_unsaved();
    Ok(())
}

/// A listing that names no machine is taken to be for this one.
pub fn load(session: &mut Session, file: &str) -> Result<()> {
    ensure!(!file.is_empty(), "give a file's name, as in .load game.bas");
    let mut read = |name: String| Some(session.console().read_file(&name).transpose()?.map(|bytes| (name, bytes)));
    let found = read(file_name(file, "")).or_else(|| read(file_name(file, "bas")));
    let (name, bytes) = found.with_context(|| format!("there is no file {}", file_name(file, "bas")))??;
    let mut source = OpenOptions::default().open(&name, &bytes)?;
    let is_guess =
        if source.listing.is_some() { source.is_guess } else { source.model.family() == session.model().family() };
    let for_this_machine = OpenOptions { machine: Some(session.model()), ..OpenOptions::default() };
    if is_guess
        && let Ok(own) = for_this_machine.open(&name, &bytes)
        && own.refusals().count() <= source.refusals().count()
    {
        source = own;
    }
    let lines = count(source.program()?.lines().count(), "line");
    if session.may_lose_work("Load") == Some(true) {
        session.replace(session.setup.with_other_source(source), Start::Editing)?;
        session.hint(&format!("Loaded {lines} for the {}.", session.model()));
    }
    Ok(())
}

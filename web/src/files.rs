//! Opening the user's files, and making files to download.

use std::cell::RefCell;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sinclair_frontend::message::Message;
use sinclair_frontend::project::{NamedFile, Project};
use sinclair_frontend::source::{self, Entry, OpenOptions, Source};

use crate::wording;

thread_local! {
    /// The last file waits here while the user chooses a program, because a recording takes long to read.
    static OPENED: RefCell<Option<(NamedFile, Vec<Entry>)>> = const { RefCell::new(None) };
}

/// Reads a file, and names its programs.
pub fn open(file: NamedFile) -> Result<Value> {
    let entries = OpenOptions::default().entries(&file.name, &file.data)?;
    let names = entries.iter().zip(1..).map(|(entry, number)| format!("{number}. {}", entry.name)).collect();
    OPENED.set(Some((file, entries)));
    Ok(names)
}

/// Takes one program of the last file.
pub fn choose(index: usize) -> Result<Value> {
    let (file, entries) = OPENED.take().context("no file is open")?;
    let program = (entries.len() > 1).then(|| (index + 1).to_string());
    let source = OpenOptions { program, ..OpenOptions::default() }.choose_among(&file.name, entries)?;
    let (project, mut messages) = (Project::of(&source, || Ok(file.clone()))?, source.messages());
    // The page offers a built-in patch with a button, in place of the command that applies it.
    messages.retain(|message| !message.text.contains("\n  sinclair run "));
    // The editor points out the rows that cannot be read, unless it has not been given them.
    if let Some(listing) = &source.listing
        && !listing.source_map.text().lines().eq(project.text.lines())
    {
        messages.extend(listing.errors.iter().map(|error| Message::warning(source::located(&source.file, error))));
    }
    let messages: Vec<_> = messages.iter().map(wording::message).collect();
    Ok(json!({"project": project, "messages": messages, "patched": patched(source, &file)?}))
}

fn patched(mut source: Source, file: &NamedFile) -> Result<Option<Project>> {
    let Some(repair) = source.repair() else { return Ok(None) };
    source.patch(&repair.text)?;
    Project::of(&source, || Ok(file.clone())).map(Some)
}

/// Writes the program in the format of that extension.
pub fn convert(project: &Project, extension: &str) -> Result<Value> {
    let name = format!("{}.{extension}", source::stem(&project.name));
    let encoded = project.whole()?.encode(&name, false)?;
    let dropped: Vec<_> = encoded.dropped.iter().map(|what| wording::for_the_page(what)).collect();
    Ok(json!({"file": NamedFile::new(name, encoded.bytes), "dropped": dropped}))
}

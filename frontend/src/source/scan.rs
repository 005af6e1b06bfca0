//! Tells what a file is by its contents, and accounts for everything in it.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Seek, SeekFrom};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use sinclair_interpreter::{Severity, Tape};
use sinclair_language::media::Format;

use super::names::has_usual_extension;
use super::recording::Player;
use super::{Entry, OpenOptions, extension, located, stem, zip};

/// No more of a file than this is held in memory. Recordings and zips are read as they come, and may be larger.
pub const MOST_FILE: u64 = 32 << 20;

/// Everything in a file.
#[derive(Debug, Default)]
pub struct Contents {
    /// These are its programs, and the members that should have been programs, as `--program N` counts them.
    pub entries: Vec<Entry>,
    /// These hold no program that can be run.
    pub passed_over: Vec<PassedOver>,
}

/// A file, or a member of a zip, that holds no program that can be run.
#[derive(Clone, Debug, Serialize)]
pub struct PassedOver {
    /// This is its name, as in [`Entry::file`].
    pub file: String,
    /// This says what it is.
    pub reason: String,
}

/// What has been read of a file or a member.
pub(super) enum Member {
    Whole(Format, Vec<u8>),
    Heard(Vec<Tape>),
}

impl Contents {
    /// Gives the entries of `file`, or says why it has none.
    pub fn programs(self, file: &str) -> Result<Vec<Entry>> {
        let said = |it: &PassedOver| format!("{}: {}", it.file, it.reason);
        match &self.passed_over[..] {
            _ if !self.entries.is_empty() => Ok(self.entries),
            [only] if only.file == file => bail!(said(only)),
            members => {
                let members: String = members.iter().take(20).map(|member| format!("\n  {}", said(member))).collect();
                bail!("{file} holds no listing, tape, snapshot or recording{members}")
            }
        }
    }

    /// Passes over the texts that are listings only by accident. That is for files that nobody has named as programs.
    pub fn sifted(mut self) -> Self {
        let texts = self.entries.chunk_by(|one, next| one.file == next.file);
        let accidents = texts.filter(|text| text.iter().all(is_accident)).map(|text| text[0].file.clone());
        let accidents: BTreeSet<String> = accidents.collect();
        self.entries.retain(|entry| !accidents.contains(&entry.file));
        for file in accidents {
            self.pass_over(&file, "this text is no listing, though some of its rows start with numbers");
        }
        self
    }

    fn pass_over(&mut self, file: &str, reason: &str) {
        // An error starts with the file's name, and then perhaps a row.
        let reason = match reason.strip_prefix(file).and_then(|rest| rest.strip_prefix(':')) {
            Some(rest) => rest.strip_prefix(' ').map_or_else(|| format!("row {rest}"), str::to_owned),
            None => reason.to_owned(),
        };
        self.passed_over.push(PassedOver { file: file.to_owned(), reason });
    }
}

impl OpenOptions {
    /// Finds everything in a file. An error is one of the whole file, which should have held a program.
    pub fn scan(&self, file: &str, mut reader: impl Read + Seek + Send + Sync) -> Result<Contents> {
        let length = reader.seek(SeekFrom::End(0)).and_then(|length| reader.rewind().and(Ok(length))).ok();
        let (mut contents, mut player, mut head) = (Contents::default(), Player::new(), Vec::new());
        reader
            .by_ref()
            .take(Format::HEAD as u64)
            .read_to_end(&mut head)
            .with_context(|| format!("cannot read {file}"))?;
        let members = if let (Some(length), Some(Format::Zip)) = (length, Format::by_start(&head, "")) {
            zip::read(reader, length, &mut player)
        } else {
            match read(file, head.chain(reader), length.unwrap_or(0), &mut player).with_context(|| file.to_owned())? {
                Member::Whole(Format::Zip, bytes) => {
                    zip::read(Cursor::new(&bytes[..]), bytes.len() as u64, &mut player)
                }
                member => return self.add(&mut contents, file, member).map(|()| contents),
            }
        };
        for (name, member) in members.with_context(|| file.to_owned())? {
            let file = format!("{file}/{name}");
            // Texts beside a program are mostly its instructions.
            let should_hold_one = match &member {
                Ok(Member::Whole(Format::Text, _)) => extension(&name) == "bas",
                Ok(_) => true,
                Err(_) => {
                    extension(&name) == "bas" || Format::by_extension(&extension(&name)).is_some_and(Format::is_read)
                }
            };
            match member.with_context(|| file.clone()).and_then(|member| self.add(&mut contents, &file, member)) {
                Ok(()) => {}
                Err(error) if should_hold_one => {
                    contents.entries.push(Entry { name: stem(&file), file, on_tape: None, found: Err(error) });
                }
                Err(error) => contents.pass_over(&file, &format!("{error:#}")),
            }
        }
        contents.entries.sort_by_key(|entry| !has_usual_extension(&entry.file));
        Ok(contents.sifted())
    }

    fn add(&self, contents: &mut Contents, file: &str, member: Member) -> Result<()> {
        let mut tapes = match member {
            Member::Heard(tapes) => tapes,
            Member::Whole(format, bytes) => match (format, format.read(&bytes, &stem(file))) {
                (_, Some(tape)) => vec![tape.with_context(|| file.to_owned())?],
                (Format::Text, _) => return self.add_text(contents, file, &bytes),
                (other, _) => {
                    contents.pass_over(file, &describe(other));
                    return Ok(());
                }
            },
        };
        // A side with both families on it is no error for a machine that can load one of them.
        let fits = |tape: &Tape| self.machine.is_none_or(|model| model.family() == tape.family());
        if tapes.iter().any(fits) {
            tapes.retain(fits);
        }
        tapes
            .into_iter()
            .try_for_each(|tape| Entry::on_tape(file, tape, self.machine).map(|found| contents.entries.extend(found)))
    }

    /// Only a text that is named as a listing is in error if it holds none. A `.txt` or `.md` may as well be notes.
    fn add_text(&self, contents: &mut Contents, file: &str, bytes: &[u8]) -> Result<()> {
        let may_be_notes = ["txt", "md"].contains(&extension(file).as_str());
        match Entry::in_text(file, bytes, self.machine, self.notation) {
            Ok(found) => contents.entries.extend(found),
            Err(error) if has_usual_extension(file) && !(may_be_notes && error.is_no_listing()) => {
                bail!(located(file, &error))
            }
            Err(error) => contents.pass_over(file, &located(file, &error)),
        }
        Ok(())
    }
}

/// Reads a file or a member that is `length` long. One that its first bytes show to hold no program is read no further.
pub(super) fn read(
    file: &str,
    mut reader: impl Read + Send + Sync,
    length: u64,
    player: &mut Player,
) -> Result<Member> {
    let (mut bytes, extension) = (Vec::new(), extension(file));
    reader.by_ref().take(Format::HEAD as u64).read_to_end(&mut bytes)?;
    let is_named_so = Format::by_extension(&extension).is_some_and(Format::is_read);
    match Format::by_start(&bytes, &extension) {
        Some(Format::Recording) => return player.read(Cursor::new(bytes).chain(reader), length).map(Member::Heard),
        Some(format) if !format.is_read() && !is_named_so => return Ok(Member::Whole(format, Vec::new())),
        _ => {}
    }
    if length <= MOST_FILE {
        reader.take(MOST_FILE).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > MOST_FILE {
        ensure!(
            !is_named_so && !has_usual_extension(file),
            "it is larger than {} MiB, which is the limit",
            MOST_FILE >> 20
        );
        return Ok(Member::Whole(Format::Other("larger than 32 MiB, which is the limit"), Vec::new()));
    }
    match Format::of(&bytes, &extension) {
        Format::Recording => player.read(&bytes[..], length).map(Member::Heard),
        Format::Other(what) if has_usual_extension(file) => Err(anyhow!("this is {what}")),
        format => Ok(Member::Whole(format, bytes)),
    }
}

fn describe(format: Format) -> String {
    match format {
        Format::Unsupported(what) => format!("this is {what}, which sinclair does not run"),
        Format::Other(what) => format!("this is {what}"),
        _ => "this is a zip within a zip, which is not opened".to_owned(),
    }
}

/// Source code and logs can pass for a listing here and there.
fn is_accident(entry: &Entry) -> bool {
    let Some(listing) = entry.found.as_ref().ok().and_then(|source| source.listing.as_ref()) else { return false };
    if has_usual_extension(&entry.file) || listing.is_page {
        return false;
    }
    let refused = listing.program.check().iter().filter(|finding| finding.severity == Severity::Error).count();
    2 * (refused + listing.errors.len()) >= listing.program.lines().count()
}

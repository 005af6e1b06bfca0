//! A program as the web page holds it: its text, and the files that it needs. Links, exported pages and the browser's
//! storage keep this as JSON, so a field may be added but never changed.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinclair_interpreter::Content;

use crate::disk::{Disk, Folder};
use crate::markup;
use crate::setup::{DRIVER_NAME, Setup};
use crate::source::{self, OpenOptions, Source};

/// A program with all that it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    /// This is the listing's file name.
    pub name: String,
    /// This is the listing.
    pub text: String,
    /// This is the tape or snapshot that the text was listed from. It is what runs, with the text in its program's
    /// place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub medium: Option<NamedFile>,
    /// This says which program of the medium it is, from 1, if there is a choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<usize>,
    /// These are the files that the program may load or include.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disk: Vec<NamedFile>,
}

/// A file in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFile {
    /// This is its name, with no folder.
    pub name: String,
    /// These are its contents, which JSON has as base64.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub data: Vec<u8>,
}

impl NamedFile {
    /// Makes a file.
    pub fn new(name: impl Into<String>, data: Vec<u8>) -> Self {
        Self { name: name.into(), data }
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let damaged = |_| serde::de::Error::custom("one of the program's files is damaged");
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(damaged)
}

impl Project {
    /// Makes a project of a listing alone.
    pub fn of_text(name: String, text: String) -> Self {
        Self { name, text, ..Self::default() }
    }

    /// Makes a project of a program that has been opened. A listing keeps its own text if that says it all. Only a
    /// snapshot needs the `file` that it came from.
    pub fn of(source: &Source, file: impl FnOnce() -> Result<NamedFile>) -> Result<Self> {
        let name = format!("{}.bas", source::stem(&source.file));
        let Content::Tape(tape) = &source.content else {
            let own = source.listing.iter().filter(|listing| !listing.is_page);
            let own = own.map(|listing| listing.source_map.text().replace("\r\n", "\n"));
            let is_same = |own: &Self| own.listing().is_ok_and(|again| again.content == source.content);
            let found = own.map(|text| Self::of_text(name.clone(), text)).find(is_same);
            return found.map_or_else(|| Ok(Self::of_text(name, source.to_text()?)), Ok);
        };
        // A tape with no BASIC on it lists as nothing but its machine.
        let text = source.to_text().unwrap_or_else(|_| format!("# machine: {}\n", source.model));
        let mut project = Self::of_text(name, text);
        if tape.snapshot().is_none() {
            project.medium = Some(NamedFile::new("tape.tzx", tape.to_tzx(&source.name)));
        } else {
            let file = file()?;
            let entries = OpenOptions::default().entries(&file.name, &file.data)?;
            project.program =
                entries.iter().position(|entry| source.file.ends_with(&entry.file)).map(|index| index + 1);
            project.medium = Some(file);
        }
        Ok(project)
    }

    /// Copies from `disk` the files that the text includes.
    pub fn with_included(mut self, disk: &Disk) -> Result<Self> {
        for include in self.source()?.with_includes(disk)?.includes() {
            self.disk.push(NamedFile::new(&include.file, disk.read(&include.file)?));
        }
        Ok(self)
    }

    /// Gives the program with the files that it includes, ready to be written as a tape.
    pub fn whole(&self) -> Result<Source> {
        self.source()?.with_includes(&self.setup(|_| {})?.disk)
    }

    /// Reads the text alone. Rows that cannot be read are left in its listing's `errors`.
    pub fn listing(&self) -> Result<Source> {
        OpenOptions::default().choose(&self.name, self.text.as_bytes())
    }

    /// Gives the program, ready to run.
    pub fn source(&self) -> Result<Source> {
        let listing = OpenOptions::default().open(&self.name, self.text.as_bytes())?;
        let Some(NamedFile { name, data }) = &self.medium else { return Ok(listing) };
        let program = self.program.map(|number| number.to_string());
        let mut source =
            OpenOptions { machine: Some(listing.model), program, ..OpenOptions::default() }.open(name, data)?;
        // A snapshot goes on from where it stood only while its program is untouched.
        let edited = listing.program()?;
        if source.program().is_ok_and(|old| old.to_text() != edited.to_text()) {
            source.replace_program(edited);
        }
        (source.file, source.name, source.listing) = (listing.file, listing.name, listing.listing);
        Ok(source)
    }

    /// Sets up a machine for the program. Its disk is in memory, and `saved` is told of each file that goes there.
    pub fn setup(&self, saved: fn(&NamedFile)) -> Result<Setup> {
        let mut disk = Disk::new(Some(Rc::new(MemoryFolder { files: RefCell::new(self.disk.clone()), saved })));
        disk.save_in_own_folder(false);
        disk.bundle(DRIVER_NAME, sinclair_programs::DRIVER);
        let mut setup = Setup::with_source(self.source()?);
        setup.disk = disk;
        Ok(setup)
    }

    /// Puts the program into `player`, which is the page that `web/build` makes as `player.html`.
    pub fn to_page(&self, player: &str) -> String {
        let json = serde_json::to_vec(self).expect("a project has only strings and numbers in it");
        let with_program = player.replacen("<!--project-->", &BASE64_STANDARD.encode(json), 1);
        with_program.replacen("<!--title-->", &markup::escape(&source::stem(&self.name)), 1)
    }
}

struct MemoryFolder {
    files: RefCell<Vec<NamedFile>>,
    saved: fn(&NamedFile),
}

impl Folder for MemoryFolder {
    fn name(&self) -> String {
        "the files that you have dropped on the page".to_owned()
    }

    fn files(&self) -> Vec<String> {
        self.files.borrow().iter().map(|file| file.name.clone()).collect()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let files = self.files.borrow();
        Ok(files.iter().find(|file| file.name == name).with_context(|| format!("there is no {name}"))?.data.clone())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let (mut files, file) = (self.files.borrow_mut(), NamedFile::new(name, bytes.to_vec()));
        (self.saved)(&file);
        files.retain(|old| old.name != name);
        files.push(file);
        Ok(name.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project_of(name: &str, bytes: &[u8]) -> Project {
        let source = OpenOptions::default().open(name, bytes).unwrap();
        Project::of(&source, || Ok(NamedFile::new(name, bytes.to_vec()))).unwrap()
    }

    #[test]
    fn a_listing_keeps_its_own_text_and_a_page_gives_only_its_program() {
        let text = "# Mine\n10 print 1\n";
        assert_eq!(project_of("folder/a.txt", text.as_bytes()), Project::of_text("a.bas".into(), text.into()));
        let page = project_of("a.md", b"# Title\n\nProse.\n\n```\n10 PRINT 1\n20 GO TO 10\n```\n");
        assert!(page.text.contains("20 GO TO 10") && !page.text.contains("Prose"), "{}", page.text);
    }

    #[test]
    fn an_edit_changes_only_the_program_of_a_tape() {
        let listing = Project::of_text("a.bas".into(), "# machine: zx48\n10 PRINT 1\n".into());
        let tap = listing.source().unwrap().encode("a.tap", false).unwrap().bytes;
        let other_block = [3, 0, 0xFF, 7, 0xF8];
        let mut project = project_of("a.tap", &[&tap[..], &other_block].concat());
        project.text = project.text.replace("PRINT 1", "PRINT 2");
        let source = project.source().unwrap();
        assert!(source.to_text().unwrap().contains("PRINT 2"));
        assert!(source.encode("a.tap", false).unwrap().bytes.ends_with(&other_block));
    }

    #[test]
    fn a_page_holds_the_name_and_the_text_as_text() {
        let project = Project::of_text("<!--project-->.bas".into(), "10 REM </script>".into());
        let page = project.to_page("<!--title-->|<!--project-->");
        let (title, packed) = page.split_once('|').unwrap();
        assert_eq!(title, "&lt;!--project--&gt;");
        assert_eq!(serde_json::from_slice::<Project>(&BASE64_STANDARD.decode(packed).unwrap()).unwrap(), project);
    }
}

//! Opens what the user names: a listing, a web page, a tape, or a `.zip` of those.

mod files;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sinclair_interpreter::{Content, Finding, Listing, Notation, Program, Tape, TextError};
use sinclair_machine::Model;

use crate::output;
use files::unzip;
pub use files::{extension, is_tape, may_hold_programs, read, stem};

pub const LOST_TEXT: &str = "text was probably lost between a < and the next >, which a web page takes for a tag. \
                             Write the lines out in a file, and give it with --patch";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SourceArgs {
    /// zx81, ts1000, zx48 or ts2068 [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub machine: Option<Model>,

    /// How a listing is written: plain, exact, p2txt, zxtext2p, eightyone, zxtoken, basically, zmakebas, listbasic,
    /// basin or bas2tap [default: told from the file]
    #[arg(long, value_name = "NAME")]
    pub notation: Option<Notation>,

    /// Merge the lines of this listing over the program; a number alone deletes a line
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,

    /// Which program of a tape, zip or page, as `sinclair list --blocks` shows them
    #[arg(long, value_name = "N|NAME")]
    pub program: Option<String>,
}

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name for messages, with the member's after it if it is a zip.
    pub file: String,
    /// The program's own name, or else its file's.
    pub name: String,
    pub model: Model,
    /// A tape is wound to the program.
    pub content: Content,
    /// The devices named in `# attach:` lines.
    pub attachments: Vec<String>,
    /// What was guessed or assumed.
    pub notes: Vec<String>,
    /// Faults in the file that did not keep it from being read.
    pub warnings: Vec<String>,
    /// If the tape was wound on: to which block, and all of it.
    whole_tape: Option<(usize, Tape)>,
    /// For a text: all of it, and how it was read.
    pub text: Option<(String, Listing)>,
}

impl SourceArgs {
    /// The program that the options choose. It is the caller's to [`Source::tell`] the user about it.
    pub fn open(&self, path: &Path) -> Result<Source> {
        self.open_bytes(&path.display().to_string(), &read(path)?)
    }

    /// The same for a file that is in memory. The extension of `file` tells its type.
    pub fn open_bytes(&self, file: &str, bytes: &[u8]) -> Result<Source> {
        self.choose(file, bytes)?.without_errors()
    }

    /// As [`Self::open_bytes`], but rows of a text that cannot be read are left in its listing's `errors`.
    pub fn choose(&self, file: &str, bytes: &[u8]) -> Result<Source> {
        let mut entries = self.entries(file, bytes)?;
        let index = match &self.program {
            Some(wanted) => find(&entries, wanted).with_context(|| file.to_owned())?,
            // LOAD "" takes the first program of a tape, and that may load the rest.
            None if entries.iter().all(|entry| entry.on_tape.is_some() && entry.file == entries[0].file) => 0,
            None if entries.len() == 1 => 0,
            None => bail!("{file} holds {} programs; choose one with --program:\n{}", entries.len(), menu(&entries)),
        };
        let others = entries.len() - 1;
        let mut source = entries.swap_remove(index).open(self.program.is_some())?;
        if others > 0 && self.program.is_none() {
            source.notes.push(format!("the tape has {others} more programs after this one; --program chooses"));
        }
        if let Some(path) = &self.patch {
            let text = String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8", path.display()))?;
            source.patch(&text).map_err(|error| anyhow!(located(&path.display().to_string(), &error)))?;
        }
        Ok(source)
    }

    /// Every program in a file, in the order that `--program N` counts. An error is one of the whole file.
    pub fn programs(&self, path: &Path) -> Result<Vec<Entry>> {
        self.entries(&path.display().to_string(), &read(path)?)
    }

    fn entries(&self, file: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
        if !bytes.starts_with(b"PK\x03\x04") && extension(file) != "zip" {
            return self.entries_of_member(file, bytes);
        }
        let mut entries = Vec::new();
        for (member, bytes) in unzip(bytes).with_context(|| file.to_owned())? {
            let file = format!("{file}/{member}");
            match self.entries_of_member(&file, &bytes) {
                Ok(found) => entries.extend(found),
                // Texts beside a program are mostly its instructions.
                Err(_) if !is_tape(&member) && extension(&member) != "bas" => {}
                Err(error) => entries.push(Entry { name: stem(&file), file, on_tape: None, found: Err(error) }),
            }
        }
        ensure!(!entries.is_empty(), "{file} holds no listing, and no .p, .tap or .tzx file");
        Ok(entries)
    }

    fn entries_of_member(&self, file: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
        let tape = match extension(file).as_str() {
            _ if bytes.starts_with(b"ZXTape!") => Tape::from_tzx(bytes),
            "tzx" => Tape::from_tzx(bytes),
            "tap" => Tape::from_tap(bytes),
            "p" | "81" | "p81" => Tape::from_p(bytes),
            _ => return self.entries_of_text(file, bytes),
        };
        self.entries_of_tape(file, tape.with_context(|| file.to_owned())?)
    }

    fn entries_of_text(&self, file: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let row = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            anyhow!("{file}:{row}: this is not UTF-8 text; save it as UTF-8, or name a tape .p, .tap or .tzx")
        })?;
        let by_extension = match extension(file).as_str() {
            "b81" => Some((Model::Zx81, Notation::EightyOne)),
            "b82" => Some((Model::Zx48, Notation::EightyOne)),
            _ => None,
        };
        let (model, notation) = by_extension.unzip();
        let listings = Listing::read(text, self.machine.or(model), self.notation.or(notation));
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
                text: Some((text.to_owned(), listing)),
            };
            Entry { file: file.to_owned(), name: source.name.clone(), on_tape: None, found: Ok(source.into()) }
        };
        Ok(listings.map_err(|error| anyhow!(located(file, &error)))?.into_iter().map(entry).collect())
    }

    fn entries_of_tape(&self, file: &str, tape: Tape) -> Result<Vec<Entry>> {
        // The archives name their files like "Zombies (1981)(TS1000).zip".
        let is_named = |model: &Model| file.to_ascii_lowercase().contains(&format!("({model})"));
        let named = Model::ALL.iter().copied().filter(|model| model.family() == tape.family()).find(is_named);
        let likely = named.unwrap_or_else(|| tape.likely_model());
        let model = self.machine.unwrap_or(likely);
        ensure!(model.family() == tape.family(), "{file} is a tape for the {likely}, which the {model} cannot load");
        let files = tape.files(model);
        let source = Arc::new(Source {
            file: file.to_owned(),
            name: stem(file),
            model,
            attachments: Vec::new(),
            notes: (self.machine.is_none() && matches!(model, Model::Ts1000 | Model::Ts2068))
                .then(|| guessed(model))
                .into_iter()
                .collect(),
            warnings: tape.warnings().iter().map(ToString::to_string).collect(),
            content: Content::Tape(tape),
            whole_tape: None,
            text: None,
        });
        let mut programs: Vec<_> =
            files.into_iter().filter(|file| file.program.is_some()).map(|it| (it.name, it.block)).collect();
        if programs.is_empty() {
            programs.push((None, 0));
        }
        let entry = |(name, block): (Option<String>, usize)| Entry {
            file: file.to_owned(),
            name: name.filter(|name| !name.is_empty()).unwrap_or_else(|| stem(file)),
            on_tape: Some(block),
            found: Ok(source.clone()),
        };
        Ok(programs.into_iter().map(entry).collect())
    }
}

/// One of the programs in a file.
#[derive(Debug)]
pub struct Entry {
    /// As [`Source::file`].
    pub file: String,
    pub name: String,
    /// The block where it starts, if it is on a tape.
    pub on_tape: Option<usize>,
    /// The programs of one tape share it.
    pub found: Result<Arc<Source>>,
}

impl Entry {
    /// The program, or what is wrong with it.
    pub fn source(self) -> Result<Source> {
        self.open(true)?.without_errors()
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

impl Source {
    /// Writes its notes and warnings to standard error.
    pub fn tell(&self) {
        self.warnings.iter().for_each(|warning| output::warning(format_args!("{}: {warning}", self.file)));
        self.notes.iter().for_each(|note| output::note(format_args!("{}: {note}", self.file)));
    }

    /// The listing's program, or the first on the tape.
    pub fn program(&self) -> Result<Program> {
        match &self.content {
            Content::Listing(program) => Ok(program.clone()),
            Content::Tape(tape) => {
                (tape.files(self.model).into_iter().find_map(|file| file.program)).with_context(|| {
                    format!("{} holds no BASIC program; `sinclair list --blocks` shows what it has", self.file)
                })
            }
        }
    }

    /// The program in our own text form.
    pub fn to_text(&self) -> Result<String> {
        let attachments: String = self.attachments.iter().map(|device| format!("# attach: {device}\n")).collect();
        Ok(attachments + &self.program()?.to_text())
    }

    /// What `sinclair check` finds in the program.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let program = self.program()?;
        Ok(if self.text.as_ref().is_some_and(|text| text.1.is_page) { program.check_page() } else { program.check() })
    }

    /// The row of the text where a line stands.
    pub fn row_of(&self, line: u16) -> Option<usize> {
        self.text.as_ref().and_then(|text| text.1.row_of(line))
    }

    /// If a run that failed at `line` may have met text that a web page lost, what happened and how to mend it.
    pub fn damage_hint(&self, line: u16) -> Option<String> {
        self.text.as_ref()?;
        let findings = self.findings().ok()?;
        let damaged = |finding: &&Finding| finding.is_lost_text;
        // What a lost line would have set is missed further on.
        let culprit = match findings.iter().filter(|finding| finding.line == line).max_by_key(damaged)? {
            finding if finding.is_lost_text => finding,
            _ => findings.iter().filter(damaged).rfind(|finding| finding.line < line)?,
        };
        Some(format!("line {} looks damaged ({}): {LOST_TEXT}", culprit.line, culprit.message))
    }

    /// Merges the lines of `text` over the program.
    pub fn patch(&mut self, text: &str) -> Result<(), TextError> {
        if let Ok(mut program) = self.program() {
            program.patch(text)?;
            self.replace_program(program);
        }
        Ok(())
    }

    /// Puts another program in the place of [`Self::program`].
    pub fn replace_program(&mut self, program: Program) {
        program.name().iter().for_each(|name| self.name = (*name).to_owned());
        match &mut self.content {
            Content::Listing(old) => *old = program,
            Content::Tape(tape) => {
                let first = tape.files(self.model).into_iter().find(|file| file.program.is_some());
                first.iter().for_each(|file| tape.replace_program(file.block, &program));
            }
        }
    }

    /// The same with the whole of its tape, and its program in its place there.
    pub fn rewound(&self) -> Result<Self> {
        let Some((block, mut tape)) = self.whole_tape.clone() else { return Ok(self.clone()) };
        tape.replace_program(block, &self.program()?);
        Ok(Self { content: Content::Tape(tape), whole_tape: None, ..self.clone() })
    }

    fn without_errors(self) -> Result<Self> {
        match self.text.as_ref().map(|text| &text.1.errors[..]) {
            Some([only]) => bail!(located(&self.file, only)),
            Some([first, more @ ..]) => {
                bail!("{} (`sinclair check` shows {} more)", located(&self.file, first), more.len())
            }
            _ => Ok(self),
        }
    }
}

/// By number first, then by the program's name or its file's.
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

fn guessed(model: Model) -> String {
    format!("the machine is a guess, {model}; --machine chooses another")
}

/// An error with its file, row and column before it.
pub fn located(file: &str, error: &TextError) -> String {
    match error.row {
        0 => format!("{file}: {}", error.cause),
        row => format!("{file}:{row}:{}: {}", error.column, error.cause),
    }
}

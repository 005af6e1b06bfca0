//! A user's file as a program: a listing, a web page, a tape, a recording, a snapshot, or a `.zip` of those.
//! [`OpenOptions`] reads it, and [`Source::encode`] writes it out again in any format.

mod damage;
mod encode;
mod entry;
mod extract;
mod include;
mod names;
mod open;
mod recording;
mod scan;
mod zip;

use anyhow::{Context, Result, anyhow, bail};
use sinclair_interpreter::{Content, Finding, Listing, Program, Renumbering, Severity, Tape, TextError};
use sinclair_language::listing;
use sinclair_machine::Model;

pub use self::encode::Encoded;
pub use self::entry::Entry;
pub use self::names::{extension, is_tape, named_form, stem};
pub use self::open::{OpenOptions, Patch};
pub use self::scan::{Contents, MOST_FILE, PassedOver};
use crate::message::Message;

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Source {
    /// This is the file's name for messages, with the member's after it if it is a zip.
    pub file: String,
    /// This is the program's own name, or else its file's.
    pub name: String,
    /// This is the machine that it is for.
    pub model: Model,
    /// This is the listing, or the tape wound to the program.
    pub content: Content,
    /// This says whether that machine is only a guess.
    pub is_guess: bool,
    /// These say what was assumed or left aside.
    pub notes: Vec<String>,
    /// These faults in the file did not keep it from being read.
    pub warnings: Vec<String>,
    /// If the tape was wound on, this is the block that it was wound to, and all of it.
    whole_tape: Option<(usize, Tape)>,
    /// Once its included files have been read, these blocks follow the listing on its tape.
    following: Option<Vec<Vec<u8>>>,
    /// For a text, this says how it was read, and holds all of it.
    pub listing: Option<Listing>,
}

impl Source {
    fn new(file: &str, name: String, model: Model, content: Content) -> Self {
        let (notes, warnings, whole_tape, following, listing) = Default::default();
        Self {
            file: file.to_owned(),
            name,
            model,
            content,
            is_guess: false,
            notes,
            warnings,
            whole_tape,
            following,
            listing,
        }
    }

    fn of_listing(file: &str, listing: Listing) -> Self {
        let program = listing.program.clone();
        let name = program.name().map_or_else(|| stem(file), str::to_owned);
        let source = Self::new(file, name, program.model(), Content::Listing(program));
        Self { is_guess: listing.model_is_guess, notes: listing.notes.clone(), listing: Some(listing), ..source }
    }

    fn of_tape(file: &str, name: String, model: Model, tape: Tape) -> Self {
        let warnings = tape.warnings().iter().map(ToString::to_string).collect();
        Self { warnings, ..Self::new(file, name, model, Content::Tape(tape)) }
    }

    /// Gives its warnings and notes, for the user to be told once.
    pub fn messages(&self) -> Vec<Message> {
        let warnings = self.warnings.iter().cloned().chain(self.suspicions());
        let warnings = warnings.map(|warning| Message::warning(format_args!("{}: {warning}", self.file)));
        let guess = self.is_guess.then(|| format!("the machine is a guess, {}; --machine chooses another", self.model));
        let notes = guess.iter().chain(&self.notes);
        warnings.chain(notes.map(|note| Message::note(format_args!("{}: {note}", self.file)))).collect()
    }

    /// Gives the devices that its `# attach:` rows name.
    pub fn attachments(&self) -> &[String] {
        self.listing.as_ref().map_or(&[], |listing| &listing.attachments)
    }

    /// Says whether a run goes on from a snapshot.
    pub fn is_snapshot(&self) -> bool {
        matches!(&self.content, Content::Tape(tape) if tape.snapshot().is_some())
    }

    /// Gives the listing's program, or the first on the tape.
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

    /// Gives the program in our own text form.
    pub fn to_text(&self) -> Result<String> {
        Ok(self.listing.as_ref().map(Listing::directives).unwrap_or_default() + &self.program()?.to_text())
    }

    /// Gives what `sinclair check` finds in the program.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let program = self.program()?;
        Ok(self.listing.as_ref().map_or_else(|| program.check(), |listing| listing.findings_of(&program)))
    }

    /// Gives the statements that the machine's syntax check would refuse.
    pub fn refusals(&self) -> impl Iterator<Item = Finding> + use<> {
        self.findings().into_iter().flatten().filter(|finding| finding.severity == Severity::Error)
    }

    /// Gives the row of the text where a line stands.
    pub fn row_of(&self, line: u16) -> Option<usize> {
        self.listing.as_ref()?.row_of(line)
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
        let block = self.program_block();
        match &mut self.content {
            Content::Listing(old) => *old = program,
            Content::Tape(tape) => block.into_iter().for_each(|block| tape.replace_program(block, &program)),
        }
    }

    /// Gives the program new line numbers, and returns the warnings.
    pub fn renumber(&mut self, how: &Renumbering) -> Result<Vec<Finding>> {
        let (program, block) = (self.program()?, self.program_block());
        let warnings = match (&mut self.content, block) {
            (Content::Tape(tape), Some(block)) => tape.renumber(block, &program, how),
            (content, _) => program.renumbered(how).map(|(renumbered, warnings)| {
                *content = Content::Listing(renumbered);
                warnings
            }),
        };
        warnings.with_context(|| self.file.clone())
    }

    /// Gives the block where the program starts, if it is on a tape.
    fn program_block(&self) -> Option<usize> {
        let Content::Tape(tape) = &self.content else { return None };
        tape.files(self.model).into_iter().find(|file| file.program.is_some()).map(|file| file.block)
    }

    /// Gives the same with the whole of its tape, and its program in its place there.
    pub fn rewound(mut self) -> Self {
        if let (Some((block, mut whole)), Content::Tape(rest)) = (self.whole_tape.take(), &mut self.content) {
            whole.blocks.splice(block.., rest.blocks.drain(..));
            *rest = whole;
        }
        self
    }

    /// Fails if any row of its text could not be read.
    pub fn without_errors(self) -> Result<Self> {
        match self.listing.as_ref().map(|listing| &listing.errors[..]) {
            Some([only]) => bail!(located(&self.file, only)),
            Some([first, more @ ..]) => {
                bail!("{} (`sinclair check` shows {} more)", located(&self.file, first), more.len())
            }
            _ => Ok(self),
        }
    }
}

/// Gives the text in a file's bytes. `file` names it in an error.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String> {
    listing::decode(bytes).map(Into::into).map_err(|error| anyhow!(located(file, &error)))
}

/// Words an error with its file, row and column before it.
pub fn located(file: &str, error: &TextError) -> String {
    match error.row {
        0 => format!("{file}: {}", error.cause),
        row => format!("{file}:{row}:{}: {}", error.column, error.cause),
    }
}

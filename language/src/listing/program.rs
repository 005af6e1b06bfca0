//! A BASIC program as the machine holds it.

use std::borrow::Cow;

use sinclair_machine::{Family, Model};

use super::lister::line_text;
use super::protection;
use crate::charset::UDG_COUNT;
use crate::layout::line::{self, Header};

/// The user-defined graphics take this many bytes.
pub const GRAPHICS_LENGTH: usize = 8 * UDG_COUNT as usize;
/// Lines and variables together take no more than this, which is what a block of a `.tap` file can hold.
pub(super) const MOST_BYTES: usize = 65_533;
const HEADER: usize = line::HEADER as usize;

pub(super) fn too_long() -> String {
    format!("the program takes more than {MOST_BYTES} bytes, which is the limit")
}

/// Stored lines, with the variables and the starting line that were saved with them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) model: Model,
    pub(crate) bytes: Vec<u8>,
    pub(crate) variables: Vec<u8>,
    /// These are the user-defined graphics, if it was taken from a snapshot that had any.
    #[doc(hidden)]
    pub graphics: Vec<u8>,
    pub(crate) autostart: Option<u16>,
    pub(crate) name: Option<String>,
}

/// One line of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    model: Model,
    header: Header,
    /// It starts this far into the program area.
    pub offset: usize,
    /// These bytes follow its number and length.
    pub body: &'a [u8],
}

impl Line<'_> {
    /// Gives its line number.
    pub fn number(&self) -> u16 {
        self.header.number
    }

    /// Gives what follows the number, as the machine would list it.
    pub fn text(&self) -> String {
        line_text(self.model, self.body)
    }

    /// Gives the length that it claims, if that is not the length that it has. Such a line defeats MERGE and LIST.
    pub fn false_length(&self) -> Option<u16> {
        Some(self.header.length).filter(|&length| usize::from(length) != self.body.len())
    }

    /// Says how far into the program area its body starts.
    pub(crate) fn body_offset(&self) -> usize {
        self.offset + HEADER
    }

    /// Says how far into the program area it ends.
    pub(crate) fn end(&self) -> usize {
        self.body_offset() + self.body.len()
    }

    pub(super) fn stored(&self) -> Vec<u8> {
        [&self.header.to_bytes(), self.body].concat()
    }
}

impl Program {
    /// Makes a program from a program area, and a variables area without its end marker.
    pub fn from_memory(model: Model, program: &[u8], variables: &[u8]) -> Self {
        let (bytes, variables) = (program.to_vec(), variables.to_vec());
        Self { model, bytes, variables, graphics: Vec::new(), autostart: None, name: None }
    }

    /// Gives the machine that it is for.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Gives the program area as it lies in RAM.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives the variables area as it lies in RAM, without its end marker.
    pub fn variables(&self) -> &[u8] {
        &self.variables
    }

    /// Gives the line where it starts by itself once loaded, with its variables kept.
    pub fn autostart(&self) -> Option<u16> {
        self.autostart
    }

    /// Makes it start by itself at a line, or not at all.
    pub fn set_autostart(&mut self, line: Option<u16>) {
        self.autostart = line;
    }

    /// Gives its name on tape, in the plain form.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Gives it a name for the tape. Characters that the machine lacks are left out when it is saved.
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(name.to_owned());
    }

    /// Gives its lines in the order stored, as far as the program area holds whole ones. A line that lies about its
    /// length ends where its text does.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let line_at = |offset: usize| {
            let (header, rest) = (Header::read(&self.bytes[offset..])?, &self.bytes[offset + HEADER..]);
            let body = rest.get(..protection::true_length(self.model, header.length.into(), rest))?;
            Some(Line { model: self.model, header, offset, body })
        };
        std::iter::successors(line_at(0), move |last| line_at(last.end()))
    }

    /// Finds the first line that has this number.
    pub fn line(&self, number: u16) -> Option<Line<'_>> {
        self.lines().find(|line| line.number() == number)
    }

    /// Gives what the program area holds after its last whole line, which as a rule is machine code.
    pub fn tail(&self) -> &[u8] {
        &self.bytes[self.lines().last().map_or(0, |line| line.end())..]
    }

    /// Gives it with any lines that were passed off as variables back in the program area.
    ///
    /// A Spectrum runs on until it meets a byte that starts no line, wherever VARS points. A protected program may
    /// therefore claim to be shorter than it is.
    pub fn unmasked(&self) -> Cow<'_, Self> {
        if self.variables.is_empty() || self.model.family() == Family::Zx81 {
            return Cow::Borrowed(self);
        }
        let mut whole = self.clone();
        whole.start_variables_at(self.size());
        let is_real = |line: &Line| line.end() <= self.bytes.len() || protection::is_basic(self.model, line.body);
        match whole.lines().take_while(is_real).last().map(|line| line.end()) {
            Some(end) if end > self.bytes.len() => {
                whole.start_variables_at(end);
                Cow::Owned(whole)
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// Moves the boundary between its lines and its variables, and leaves all the bytes in their order.
    pub(super) fn start_variables_at(&mut self, offset: usize) {
        self.bytes.append(&mut self.variables);
        self.variables = self.bytes.split_off(offset);
    }

    /// Gives the bytes that its lines and variables take.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len() + self.variables.len()
    }
}

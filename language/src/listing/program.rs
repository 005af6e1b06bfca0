//! A BASIC program as the machine holds it.

use sinclair_machine::Model;

use super::lister::line_text;

/// A first byte from here up starts a variable, so it ends the program.
pub const LINE_NUMBER_LIMIT: u16 = 0x4000;
pub const HIGHEST_TYPED_LINE: u16 = 9999;
/// A line's number and length.
pub const LINE_HEADER: usize = 4;

/// The 21 user-defined graphics take this many bytes.
pub const GRAPHICS_LENGTH: usize = 168;

/// Stored lines, with the variables and the starting line that were saved with them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub model: Model,
    pub bytes: Vec<u8>,
    pub variables: Vec<u8>,
    /// These are the user-defined graphics, if it was taken from a snapshot that had any.
    #[doc(hidden)]
    pub graphics: Vec<u8>,
    pub autostart: Option<u16>,
    pub name: Option<String>,
}

/// One line of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    model: Model,
    number: u16,
    pub offset: usize,
    pub body: &'a [u8],
}

impl Line<'_> {
    /// Its line number.
    pub fn number(&self) -> u16 {
        self.number
    }

    /// What follows the number, as the machine would list it.
    pub fn text(&self) -> String {
        line_text(self.model, self.body)
    }
}

impl Program {
    /// `variables` is the variables area without its end marker.
    pub fn from_memory(model: Model, program: &[u8], variables: &[u8]) -> Self {
        let (bytes, variables) = (program.to_vec(), variables.to_vec());
        Self { model, bytes, variables, graphics: Vec::new(), autostart: None, name: None }
    }

    /// The machine that it is for.
    pub fn model(&self) -> Model {
        self.model
    }

    /// The program area as it lies in RAM.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The variables area as it lies in RAM, without its end marker.
    pub fn variables(&self) -> &[u8] {
        &self.variables
    }

    /// The line where it starts by itself once loaded, with its variables kept.
    pub fn autostart(&self) -> Option<u16> {
        self.autostart
    }

    /// Makes it start by itself at a line, or not at all.
    pub fn set_autostart(&mut self, line: Option<u16>) {
        self.autostart = line;
    }

    /// Its name on tape, in the plain form.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Gives it a name for the tape. Characters that the machine lacks are left out when it is saved.
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(name.to_owned());
    }

    /// Its lines in the order stored, as far as the program area holds whole ones.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let (&[high, low, length_low, length_high], rest) = self.bytes[offset..].split_first_chunk()?;
            let number = Some(u16::from_be_bytes([high, low])).filter(|&number| number < LINE_NUMBER_LIMIT)?;
            let body = rest.get(..usize::from(u16::from_le_bytes([length_low, length_high])))?;
            let line = Line { model: self.model, number, offset, body };
            offset += LINE_HEADER + body.len();
            Some(line)
        })
    }

    /// What the program area holds after its last whole line: machine code, as a rule.
    pub fn tail(&self) -> &[u8] {
        &self.bytes[self.lines().last().map_or(0, |line| line.offset + LINE_HEADER + line.body.len())..]
    }
}

/// A line as it is stored. `body` has its terminator, and its length fits in a word.
pub fn stored_line(number: u16, body: &[u8]) -> Vec<u8> {
    [&number.to_be_bytes()[..], &(body.len() as u16).to_le_bytes(), body].concat()
}

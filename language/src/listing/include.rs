//! The `# include:` row, which names a file that ships with the listing, and the REM that holds one on a ZX81.

use std::fmt;

use sinclair_machine::{Family, Model};

use super::header::ATTACH;
use super::program::MOST_BYTES;
use super::{Listing, Program};
use crate::charset;
use crate::keyword::Keyword;
use crate::layout::line;

/// A file that goes on the tape with a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Include {
    /// This is the file's name.
    pub file: String,
    /// It is to be loaded here.
    pub address: Option<u16>,
    /// The row starts at this byte of the text.
    pub offset: usize,
}

impl Include {
    /// Reads `FILE [ADDRESS]`. Words that name no file with an extension are only a comment.
    pub(super) fn read(value: &str, offset: usize) -> Result<Option<Self>, String> {
        let is_file = |name: &str| {
            let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
            (1..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let unquoted = |name| str::trim(name).trim_matches('"');
        let (file, address) = match value.rsplit_once(char::is_whitespace) {
            _ if is_file(unquoted(value)) => (value, None),
            Some((file, address)) if is_file(unquoted(file)) => (file, Some(address)),
            _ => return Ok(None),
        };
        let number = |digits: &str| {
            let hex = ["0x", "0X", "$"].into_iter().find_map(|prefix| digits.strip_prefix(prefix));
            let number = hex.map_or_else(|| digits.parse(), |hex| u16::from_str_radix(hex, 16));
            number.map_err(|_| format!("# include: needs an address from 0 to 65535, not \"{digits}\""))
        };
        Ok(Some(Self { file: unquoted(file).to_owned(), address: address.map(number).transpose()?, offset }))
    }
}

/// Writes the row.
impl fmt::Display for Include {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# include: {}", self.file)?;
        self.address.map_or(Ok(()), |address| write!(f, " {address}"))
    }
}

impl Program {
    /// Puts `code` in the first line's REM. Unless that line is an empty REM, a new one goes before it.
    pub fn with_code(mut self, code: &[u8]) -> Result<Self, &'static str> {
        let [rem, newline] = empty_rem(self.model());
        let (number, replaced) = match self.lines().next() {
            Some(first) if first.body == [rem, newline] => (first.number(), line::stored(0, first.body).len()),
            Some(first) if first.number() == 0 => return Err("line 0 leaves no room for a REM with the included code"),
            first => (u16::from(first.is_none_or(|first| first.number() > 1)), 0),
        };
        if self.bytes.len() + code.len() >= MOST_BYTES {
            return Err("the included code does not fit in memory");
        }
        self.bytes.splice(..replaced, line::stored(number, &[&[rem], code, &[newline]].concat()));
        Ok(self)
    }
}

impl Listing {
    /// Gives its `# attach:` and `# include:` rows, which its program does not hold.
    #[doc(hidden)]
    pub fn directives(&self) -> String {
        let attachments = self.attachments.iter().map(|device| format!("# {ATTACH}: {device}\n"));
        attachments.chain(self.includes.iter().map(|include| format!("{include}\n"))).collect()
    }

    /// Takes the included code out of `program`, which is an edited copy of `whole`: this listing's program with its code.
    pub fn without_code(&self, mut program: Program, whole: &Program) -> Program {
        // The code may have written to itself, so it is known by its length.
        let shape =
            |program: &Program| program.lines().next().map(|first| (first.body.first().copied(), first.body.len()));
        let has_code = !self.includes.is_empty() && program.model().family() == Family::Zx81;
        let first = program.lines().next().map(|first| (first.number(), line::stored(0, first.body).len()));
        if let Some((number, length)) = first.filter(|_| has_code && shape(&program) == shape(whole)) {
            let filled = self.program.lines().next().filter(|first| first.body == empty_rem(program.model()));
            program.bytes.splice(..length, filled.map_or(Vec::new(), |first| line::stored(number, first.body)));
        }
        program
    }
}

fn empty_rem(model: Model) -> [u8; 2] {
    [Keyword::Rem.code(model).unwrap_or_default(), charset::newline(model.family())]
}

//! What the checker and the renumberer say about a place in a line.

use std::fmt;
use std::ops::Range;

use sinclair_machine::Model;

use crate::listing;

/// This is the help for a finding that is put down to lost text.
pub const LOST_TEXT: &str = "text was probably lost between a < and the next >, which a web page takes for a tag. \
                             Write the lines out in a file, and give it with --patch";
/// This many bytes of text are shown on each side of a finding.
const CONTEXT: usize = 200;

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The machine would refuse the line.
    Error,
    /// The machine would take it.
    Warning,
}

impl Severity {
    /// Gives `error` or `warning`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// Something that is wrong with a line, or looks it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// It is in the line of this number.
    pub line: u16,
    /// This says whether the machine would refuse the line.
    pub severity: Severity,
    /// This names the kind of finding, such as `syntax` or `missing-line`.
    pub rule: &'static str,
    /// This says what is wrong.
    pub message: String,
    /// This says what to write instead, or how else to mend it.
    pub help: Option<&'static str>,
    /// This is the line as it is listed, with its number. Of a very long one, it is the part around the place.
    pub text: String,
    /// The place is these bytes of `text`.
    pub span: Range<usize>,
    /// The place is these bytes of the text that the line was read from, if the finding is a listing's.
    pub source: Option<Range<usize>>,
    /// The likely cause is a web page that dropped everything from a `<` to the next `>`.
    pub is_lost_text: bool,
}

/// It is shown as in `line 20: x is never set`.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Syntax,
    LineNumber,
    LineLength,
    MissingLine,
    UnsetVariable,
    NextWithoutFor,
    FnWithoutDef,
    ReadWithoutData,
    PlayString,
    LookAlike,
    LostText,
    ComputedJump,
    Renumbering,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::LineNumber => "line-number",
            Self::LineLength => "line-length",
            Self::MissingLine => "missing-line",
            Self::UnsetVariable => "unset-variable",
            Self::NextWithoutFor => "next-without-for",
            Self::FnWithoutDef => "fn-without-def",
            Self::ReadWithoutData => "read-without-data",
            Self::PlayString => "play-string",
            Self::LookAlike => "look-alike",
            Self::LostText => "lost-text",
            Self::ComputedJump => "computed-jump",
            Self::Renumbering => "renumbering",
        }
    }
}

/// A finding whose line has not been listed yet.
pub(super) struct Found {
    pub rule: Rule,
    /// The place is these bytes of the line's body.
    pub bytes: Range<usize>,
    pub message: String,
    pub help: Option<&'static str>,
    pub is_lost_text: bool,
}

impl Found {
    pub fn new(rule: Rule, bytes: Range<usize>, message: impl Into<String>) -> Self {
        Self { rule, bytes, message: message.into(), help: None, is_lost_text: rule == Rule::LostText }
    }

    pub fn in_line(self, model: Model, line: u16, body: &[u8]) -> Finding {
        let listed = listing::list(model, body);
        let [start, end] = [self.bytes.start, self.bytes.end].map(|at| listed.offsets[at.min(body.len())]);
        let end = start + listed.text[start..end].trim_end().len();
        let from = listed.text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = listed.text.floor_char_boundary(end + CONTEXT);
        let prefix = if from == 0 { format!("{line} ") } else { format!("{line} ...") };
        Finding {
            line,
            severity: if self.rule == Rule::Syntax { Severity::Error } else { Severity::Warning },
            rule: self.rule.name(),
            message: self.message,
            help: self.help.or(self.is_lost_text.then_some(LOST_TEXT)),
            text: format!("{prefix}{}", &listed.text[from..to]),
            span: start - from + prefix.len()..end - from + prefix.len(),
            source: None,
            is_lost_text: self.is_lost_text,
        }
    }
}

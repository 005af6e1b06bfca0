//! All that is wrong with a listing, in one list: what could not be read, and what the checker finds in the rest.

use std::ops::Range;

use super::finding::{Finding, Severity};
use crate::listing::{Listing, Program, TextError};

/// A fault or a likely mistake, as `sinclair check` and editors show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// This says whether it keeps the program from being typed in.
    pub severity: Severity,
    /// This names its kind: `text` for what cannot be read, or else the [`Finding`]'s rule.
    pub rule: &'static str,
    /// It is in the line of this number, unless it is in a row that could not be read.
    pub line: Option<u16>,
    /// This says what is wrong.
    pub message: String,
    /// This says what to write instead, or how else to mend it.
    pub help: Option<&'static str>,
    /// It covers these bytes of the user's text. A line from a tape or a patch has no place there.
    pub range: Option<Range<usize>>,
    /// This is the line as the machine lists it, and the place in that.
    pub listed: Option<(String, Range<usize>)>,
}

impl From<Finding> for Diagnostic {
    fn from(Finding { line, severity, rule, message, help, text, span, source, .. }: Finding) -> Self {
        Self { severity, rule, line: Some(line), message, help, range: source, listed: Some((text, span)) }
    }
}

impl From<TextError> for Diagnostic {
    fn from(TextError { range, cause: message, .. }: TextError) -> Self {
        Self {
            severity: Severity::Error,
            rule: "text",
            line: None,
            message,
            help: None,
            range: Some(range),
            listed: None,
        }
    }
}

impl Listing {
    /// Gives everything that is wrong with the listing, in the order of its text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics_of(&self.program)
    }

    /// Does as [`Listing::diagnostics`] for `program`, which is the listing's with some lines patched.
    pub fn diagnostics_of(&self, program: &Program) -> Vec<Diagnostic> {
        // A character that could not be read stands as a question mark, which would be refused a second time.
        let unreadable = self.errors.iter().filter_map(|error| self.source_map.line_at(error.range.start));
        let unreadable: Vec<_> = unreadable.map(|line| line.number).collect();
        let mut findings = self.findings_of(program);
        findings.retain(|finding| !unreadable.contains(&finding.line) || finding.source.is_none());
        let errors = self.errors.iter().cloned().map(Diagnostic::from);
        let mut all: Vec<_> = errors.chain(findings.into_iter().map(Diagnostic::from)).collect();
        all.sort_by_key(|diagnostic| diagnostic.range.as_ref().map_or(usize::MAX, |range| range.start));
        all
    }
}

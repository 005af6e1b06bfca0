//! What keeps a program that opens from running: text that a web page lost, and other dialects of BASIC.

use sinclair_interpreter::{Finding, Program};
use sinclair_language::analysis::LOST_TEXT;
use sinclair_programs::PATCHES;

use super::{Patch, Source};
use crate::message::shell_word;

/// A warning names no more damaged lines than this.
const MOST_LINES: usize = 8;

impl Patch {
    /// Finds a patch that is built in, by the name of its page.
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = PATCHES.into_iter().find(|patch| patch.0.eq_ignore_ascii_case(name))?;
        Some(Self { file: name.to_owned(), text: text.to_owned() })
    }
}

impl Source {
    /// Gives the warnings that are due before the program runs.
    pub fn suspicions(&self) -> Vec<String> {
        let foreign = self.program().ok().and_then(|program| program.foreign());
        foreign.map(|foreign| foreign.to_string()).into_iter().chain(self.damage()).collect()
    }

    /// Finds the built-in patch that mends this page, if there is one.
    pub fn repair(&self) -> Option<Patch> {
        let (listing, program) = (self.listing.as_ref()?, self.program().ok()?);
        // In any other program, a patch would leave some damage, or use variables that nothing sets.
        let is_left = |finding: &Finding| finding.is_lost_text || finding.source.is_none();
        let mends = |patch: &Patch| {
            let mut patched = Program::clone(&program);
            patched.patch(&patch.text).is_ok() && !listing.findings_of(&patched).iter().any(is_left)
        };
        let mut patches = PATCHES.iter().filter_map(|patch| Patch::built_in(patch.0));
        (!self.damaged_lines().is_empty()).then(|| patches.find(mends))?
    }

    /// If a run that failed at `line` may have met text that a web page lost, says what happened and how to mend it.
    pub fn damage_hint(&self, line: u16) -> Option<String> {
        self.listing.as_ref()?;
        let findings = self.findings().ok()?;
        let damaged = |finding: &&Finding| finding.is_lost_text;
        // What a lost line would have set is missed further on.
        let culprit = match findings.iter().filter(|finding| finding.line == line).max_by_key(damaged)? {
            finding if finding.is_lost_text => finding,
            _ => findings.iter().filter(damaged).rfind(|finding| finding.line < line)?,
        };
        Some(format!("line {} looks damaged ({}): {}", culprit.line, culprit.message, self.remedy()))
    }

    fn damage(&self) -> Option<String> {
        self.listing.as_ref().filter(|listing| listing.is_page)?;
        let lines = self.damaged_lines();
        let named: Vec<_> = lines.iter().take(MOST_LINES).map(u16::to_string).collect();
        let subject = match lines.len() {
            0 => return None,
            1 => format!("line {} looks", named[0]),
            2..=MOST_LINES => format!("lines {} look", named.join(", ")),
            _ => format!("lines {} and more look", named.join(", ")),
        };
        Some(format!("{subject} damaged: {}", self.remedy()))
    }

    fn damaged_lines(&self) -> Vec<u16> {
        let findings = self.findings().unwrap_or_default();
        let mut lines: Vec<_> =
            findings.iter().filter(|finding| finding.is_lost_text).map(|finding| finding.line).collect();
        lines.dedup();
        lines
    }

    fn remedy(&self) -> String {
        let Some(Patch { file: name, .. }) = self.repair() else { return LOST_TEXT.to_owned() };
        let file = match self.file.split_once(".zip/") {
            Some((zip, member)) => {
                format!("{} --program {}", shell_word(&format!("{zip}.zip")), shell_word(super::stem(member).as_str()))
            }
            None => shell_word(&self.file),
        };
        // HIDDENWORD starts by loading a printer driver from its disk, which the page does not have, and prints through it.
        let driver = if name == "hiddenword" { " --stand-in-driver --centronics printout.txt" } else { "" };
        format!(
            "the page lost text between a < and the next >. Our reconstruction of it is built in, and this plays it:\n  \
             sinclair run {file} --patch {name}{driver}"
        )
    }
}

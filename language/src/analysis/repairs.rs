//! Pages that lost text between a `<` and the next `>`, and our reconstructions of what two of them lost.

use super::finding::Finding;
use crate::listing::{Listing, Program};

/// This explains a finding that is put down to lost text.
pub const LOST_TEXT: &str = "text was probably lost between a < and the next >, which a web page takes for a tag. \
                             Write the lines out in a file, and give it with --patch";

/// A patch that is built in, for one published page.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// `--patch` takes this name.
    pub name: &'static str,
    /// These are the lines to enter.
    pub text: &'static str,
    /// The page is known by having damage in just these lines.
    damaged: &'static [u16],
}

impl Repair {
    /// These are all the patches that are built in.
    pub const ALL: &[Self] = &[
        Self {
            name: "zombies",
            text: include_str!("../../../programs/patches/zombies.patch.bas"),
            damaged: &[350, 380],
        },
        Self {
            name: "hiddenword",
            text: include_str!("../../../programs/patches/hiddenword.patch.bas"),
            damaged: &[3406, 5100, 5200, 6150],
        },
    ];

    /// Finds a patch by its name, in either case.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|repair| repair.name.eq_ignore_ascii_case(name))
    }
}

/// The signs that a page has lost text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// These lines look damaged.
    pub lines: Vec<u16>,
    /// This patch mends them all.
    pub repair: Option<&'static Repair>,
}

impl Listing {
    /// Says whether this is a page that has lost text. `program` is the listing's, with any patch that the user gave.
    pub fn damage(&self, program: &Program) -> Option<Damage> {
        let findings = self.is_page.then(|| self.findings_of(program))?;
        let mut lines: Vec<_> =
            findings.iter().filter(|finding| finding.is_lost_text).map(|finding| finding.line).collect();
        lines.dedup();
        // In another program that has such lines by chance, the patch would use variables that nothing sets.
        let mends = |repair: &&Repair| {
            let mut patched = program.clone();
            let is_new = |finding: &Finding| finding.is_lost_text || finding.source.is_none();
            repair.damaged == lines
                && patched.patch(repair.text).is_ok()
                && !self.findings_of(&patched).iter().any(is_new)
        };
        let repair = Repair::ALL.iter().find(mends);
        (!lines.is_empty()).then_some(Damage { lines, repair })
    }
}

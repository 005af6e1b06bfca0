//! A program as it stands in the machine, written out as the user would want it in a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use sinclair_interpreter::{Listing, Program, Renumbering};

use super::rows::{BYTE_ORDER_MARK, Numbering, Rows};

/// What was opened.
#[derive(Clone, Debug)]
pub struct Original {
    /// This is the program that went into the machine.
    pub program: Program,
    /// If it came from a text, this says how that was read.
    pub listing: Option<Listing>,
}

/// An edited program. Its text is made only when it is asked for.
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) program: Program,
    pub(super) original: Option<Arc<Original>>,
    pub(super) first_numbers: Option<Arc<BTreeMap<u16, u16>>>,
    pub(super) identity: u64,
    /// This line was never entered. The text has it as a comment, so that it cannot replace a whole line.
    pub half_typed: String,
}

impl Draft {
    /// Tells one program from another, as [`Work::identity`](super::Work::identity) does.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Gives the program as it is in the machine, with the line that it starts itself at.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Gives the text that was opened, with its changes if that can be done, and otherwise a plain listing.
    pub fn text(&self) -> String {
        let mut text = self.edited_original().unwrap_or_else(|| self.plain_text());
        for row in self.half_typed.lines() {
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            text += &format!("{gap}# Not yet entered: {row}\n");
        }
        text
    }

    /// Gives the program as a listing in our own form.
    pub(crate) fn plain_text(&self) -> String {
        // Variables in a listing keep it from starting afresh, so it has them only if it came with some.
        let variables =
            match (self.original.as_ref().map_or(&[][..], |it| it.program.variables()), self.program.variables()) {
                (first @ [], _) | (first, []) => first,
                (_, now) => now,
            };
        let mut program = Program::from_memory(self.program.model(), self.written().bytes(), variables);
        program.set_autostart(self.program.autostart());
        program.graphics = self.original.as_ref().map_or(Vec::new(), |original| original.program.graphics.clone());
        self.listing().map(Listing::directives).unwrap_or_default() + &program.to_text()
    }

    fn listing(&self) -> Option<&Listing> {
        self.original.as_ref()?.listing.as_ref()
    }

    /// Gives the program less the code that its text only includes.
    fn written(&self) -> Program {
        match self.original.as_deref() {
            Some(Original { program, listing: Some(listing) }) => listing.without_code(self.program.clone(), program),
            _ => self.program.clone(),
        }
    }

    /// Gives the text that was opened with only the changed lines changed, so that it keeps its comments, labels and
    /// layout. There is nothing unless the result reads back as this program.
    pub fn edited_original(&self) -> Option<String> {
        let listing = self.listing()?;
        let (rows, model) = (Rows::new(listing)?, self.program.model());
        let read = |text: &str, model, notation| {
            let listings = Listing::read(text, model, notation).unwrap_or_default();
            listings.into_iter().filter(|listing| listing.errors.is_empty())
        };
        // If its notation was told from the text, that has to work again.
        let is_told =
            read(listing.source_map.text(), Some(model), None).any(|again| again.notation == listing.notation);
        let notation = (!is_told).then_some(listing.notation);
        let program = self.written();
        let plain = program.to_text();
        let attempt = |&(numbering, keeps_numbers): &(Numbering, bool)| {
            let edited = rows.edited(&program, &plain, self.first_numbers.as_deref(), numbering);
            let is_right = |again: Listing| is_same(&again.program, &program, keeps_numbers);
            read(&edited, Some(model), notation).any(is_right).then_some(edited)
        };
        let edited =
            attempts(rows.is_numbered_automatically(), self.first_numbers.is_some()).iter().find_map(attempt)?;
        let is_misread = listing.model_is_guess && !read(&edited, None, notation).any(|it| it.program.model() == model);
        let (mark, rest) = edited.split_at(edited.len() - edited.trim_start_matches(BYTE_ORDER_MARK).len());
        Some(if is_misread { format!("{mark}# machine: {model}\n{rest}") } else { edited })
    }
}

/// Gives the ways to number the rows, from the least intrusive, and whether each has to give the very same numbers.
fn attempts(is_automatic: bool, is_renumbered: bool) -> &'static [(Numbering, bool)] {
    use Numbering::{All, Automatic, Pinned, Typed};
    match (is_automatic, is_renumbered) {
        (false, _) => &[(Typed, true)],
        (true, true) => &[(Automatic, false), (All, true), (All, false)],
        (true, false) => {
            &[(Automatic, true), (Typed, true), (Pinned, true), (Automatic, false), (Pinned, false), (All, true)]
        }
    }
}

/// Unless it `keeps_numbers`, two programs are the same if renumbering can follow all their jumps and makes them so.
fn is_same(one: &Program, other: &Program, keeps_numbers: bool) -> bool {
    let essence = |program: &Program| (program.bytes().to_vec(), program.autostart());
    let renumbered = |program: &Program| {
        let mut how = Renumbering::default();
        (how.start, how.step) = (1, 1);
        program.renumbered(&how).ok().filter(|(_, warnings)| warnings.is_empty()).map(|(it, _)| essence(&it))
    };
    essence(one) == essence(other) || !keeps_numbers && renumbered(one).is_some_and(|it| Some(it) == renumbered(other))
}

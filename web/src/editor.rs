//! What the editor asks of a listing.

use std::ops::Range;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sinclair_frontend::project::Project;
use sinclair_frontend::work::{self, Original, Work};
use sinclair_interpreter::Line;
use sinclair_language::analysis::{Class, Completion, Diagnostic, Document, Hover};

use crate::wording;

/// A line as the machine held it.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct StoredLine {
    number: u16,
    body: Vec<u8>,
}

impl StoredLine {
    /// Copies a line.
    pub fn of(line: Line) -> Self {
        Self { number: line.number(), body: line.body.to_vec() }
    }
}

/// Gives the machine, what `sinclair check` finds, and the class of each word.
pub fn analyse(text: &str) -> Value {
    let (document, units) = (Document::new(text, None, None), Units::of(text));
    let diagnostic = |Diagnostic { severity, message, help, range, .. }| {
        let Range { start: from, end: to } = units.range(range?);

        let message = help.map_or(message.clone(), |help| format!("{message}\n{}", wording::for_the_page(help)));
        Some(json!({"from": from, "to": to, "severity": severity.name(), "message": message}))
    };
    let token = |(range, class)| {
        let Range { start: from, end: to } = units.range(range);
        json!({"from": from, "to": to, "kind": kind(class)})
    };
    let diagnostics: Value = document.diagnostics().into_iter().filter_map(diagnostic).collect();
    let tokens: Value = document.highlights().map(token).collect();
    json!({"machine": document.model_at(0).name(), "diagnostics": diagnostics, "tokens": tokens})
}

/// Gives the words that can stand at the cursor.
pub fn complete(text: &str, at: usize) -> Value {
    let units = Units::of(text);
    let (range, completions) = Document::new(text, None, None).complete(units.offset(at));
    let option = |Completion { text, class, help }| {
        let help = help.map(|help| json!({"title": help.usage, "text": help.meaning}));
        json!({"label": text, "kind": kind(class), "help": help})
    };
    json!({"from": units.range(range).start, "options": completions.into_iter().map(option).collect::<Value>()})
}

/// Explains the word at the cursor.
pub fn explain(text: &str, at: usize) -> Value {
    let units = Units::of(text);
    let explanation = |Hover { range, title, text }| {
        let Range { start: from, end: to } = units.range(range);
        json!({"from": from, "to": to, "title": title, "text": text})
    };
    Document::new(text, None, None).hover(units.offset(at)).map(explanation).into()
}

fn kind(class: Class) -> String {
    format!("{class:?}").to_lowercase()
}

/// The byte offset of each UTF-16 unit of a text, since the page counts in those.
struct Units(Vec<usize>);

impl Units {
    fn of(text: &str) -> Self {
        let units = text.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, character.len_utf16()));
        Self(units.chain([text.len()]).collect())
    }

    fn offset(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn range(&self, bytes: Range<usize>) -> Range<usize> {
        let unit = |offset| self.0.partition_point(|&at| at < offset).min(self.0.len() - 1);
        unit(bytes.start)..unit(bytes.end)
    }
}

/// Finds the row of a line, unless the text has something else by that number.
pub fn locate(project: &Project, wanted: &StoredLine) -> Value {
    let find = || {
        let source = project.listing().ok()?;
        source.program().ok()?.lines().find(|&line| StoredLine::of(line) == *wanted)?;
        let rows_above = project.text.split_inclusive('\n').take(source.row_of(wanted.number)? - 1);
        Some(rows_above.flat_map(str::encode_utf16).count())
    };
    find().map(|at| json!({"from": at, "to": at})).into()
}

/// Makes in the project's text the changes of lines that lead from the text `before` to the text `after`.
pub fn merge(project: &Project, before: String, after: String) -> Result<String> {
    let program = |text| Project::of_text(project.name.clone(), text).listing()?.program();
    let (before, after, source) = (program(before)?, program(after)?, project.listing()?);
    let row = |number| match after.line(number) {
        Some(line) => format!("{number} {}\n", line.text()),
        None => format!("{number}\n"),
    };
    let mut merged = source.program()?;
    let original = Original { program: merged.clone(), listing: source.listing };
    merged.patch(&work::differences(&before, &after).into_iter().map(row).collect::<String>())?;
    let text = Work::new(Some(original)).draft(merged).edited_original();
    text.context("that line is only in the machine, because it does not fit into the text as it is now")
}

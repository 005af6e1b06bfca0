//! `sinclair check`: the machine's own verdict on every line, and warnings of likely mistakes.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde::Serialize;
use sinclair_frontend::source::{LOST_TEXT, Source};
use sinclair_interpreter::{Finding, Severity, TextError};

use crate::output;
use crate::source::{self, SourceArgs};

const EXAMPLES: &str = "\
Exit status: 0 if the machine would accept every line, 1 if not, 2 if a file cannot be read.

Examples:
  sinclair check game.bas
  sinclair check page.md --patch repairs.bas
  sinclair check *.bas --json                  one object for each file";

/// Characters shown on each side of one that cannot be read.
const CONTEXT: usize = 60;
/// Rows past this are not worth counting out for ariadne.
const MOST_ROWS: usize = 30_000;

/// Find syntax errors and type-in mistakes without running
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Listings, web pages, or .p, .tap, .tzx or .zip files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Serialize)]
struct Verdict<'a> {
    file: &'a str,
    machine: &'static str,
    notation: Option<&'static str>,
    accepted: bool,
    diagnostics: &'a [Diagnostic],
}

#[derive(Serialize)]
struct Diagnostic {
    severity: &'static str,
    rule: &'static str,
    /// The BASIC line.
    line: Option<u16>,
    /// The row of the file.
    row: Option<usize>,
    message: String,
    help: Option<&'static str>,
    text: String,
    /// The character of `text`, from 1.
    column: usize,
    #[serde(skip)]
    span: Range<usize>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let mut status = 0;
    for path in &args.files {
        let opened = args.source.choose(path);
        status = status.max(match opened.and_then(|source| check(&source, args.json)) {
            Ok(accepted) => u8::from(!accepted),
            Err(error) => {
                output::error(format_args!("{error:#}"));
                crate::FILE_OR_USAGE_ERROR
            }
        });
    }
    Ok(status.into())
}

fn check(source: &Source, as_json: bool) -> Result<bool> {
    source::tell(source);
    let mut diagnostics = Vec::new();
    if let Some((text, listing)) = &source.text {
        diagnostics.extend(listing.errors.iter().map(|error| Diagnostic::of_text(text, error)));
    }
    // A line with a character that could not be read has been reported once already.
    let unreadable: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.row).collect();
    let is_page = source.text.as_ref().is_some_and(|text| text.1.is_page);
    let findings = source.findings()?.into_iter().map(|finding| Diagnostic::of_line(source, finding));
    diagnostics.extend(findings.filter(|finding| is_page || !unreadable.contains(&finding.row)));
    if !is_page {
        diagnostics.sort_by_key(|diagnostic| diagnostic.row);
    }

    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == "error").count();
    let mut out = Vec::new();
    if as_json {
        let notation = source.text.as_ref().map(|text| text.1.notation.name());
        let (file, machine) = (source.file.as_str(), source.model.name());
        serde_json::to_writer(
            &mut out,
            &Verdict { file, machine, notation, accepted: errors == 0, diagnostics: &diagnostics },
        )?;
    } else {
        diagnostics.iter().try_for_each(|diagnostic| diagnostic.draw(&source.file, &mut out))?;
        let count = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let (errors, warnings) = (count(errors, "error"), count(diagnostics.len() - errors, "warning"));
        out.extend(format!("{} ({}): {errors}, {warnings}", source.file, source.model).bytes());
    }
    out.push(b'\n');
    output::print_styled(&String::from_utf8(out)?)?;
    Ok(errors == 0)
}

impl Diagnostic {
    fn of_text(file: &str, error: &TextError) -> Self {
        let row = file.lines().nth(error.row.saturating_sub(1)).unwrap_or_default();
        let skipped = error.column.saturating_sub(CONTEXT);
        let shown = row.chars().skip(skipped).take(2 * CONTEXT);
        let text: String = shown.map(|character| if character.is_control() { ' ' } else { character }).collect();
        let column = error.column - skipped;
        let place = text.char_indices().nth(column.saturating_sub(1));
        let span = place.map_or(0..0, |(at, character)| at..at + character.len_utf8());
        let (row, message) = (Some(error.row), error.cause.clone());
        Self { severity: "error", rule: "text", line: None, row, message, help: None, text, column, span }
    }

    fn of_line(source: &Source, finding: Finding) -> Self {
        Self {
            severity: if finding.severity == Severity::Error { "error" } else { "warning" },
            rule: finding.rule,
            line: Some(finding.line),
            row: source.row_of(finding.line),
            message: finding.message,
            help: finding.is_lost_text.then_some(LOST_TEXT),
            column: finding.text[..finding.span.start].chars().count() + 1,
            text: finding.text,
            span: finding.span,
        }
    }

    fn draw(&self, file: &str, out: &mut Vec<u8>) -> io::Result<()> {
        let (kind, colour) = match self.severity {
            "error" => (ReportKind::Error, Color::Red),
            _ => (ReportKind::Warning, Color::Yellow),
        };
        // A fault at the end of the line points at a space added there.
        // Empty rows above it make ariadne show its row's number.
        let above = self.row.filter(|&row| row <= MOST_ROWS).unwrap_or(1).saturating_sub(1);
        let text = format!("{}{} ", "\n".repeat(above), self.text);
        let span =
            above + self.span.start..(above + self.span.end).max(text.ceil_char_boundary(above + self.span.start + 1));
        let config = Config::new().with_color(output::is_coloured(&io::stdout())).with_index_type(IndexType::Byte);
        let line = self.line.map_or(String::new(), |line| format!("line {line}: "));
        let mut report = Report::build(kind, (file, span.clone()))
            .with_config(config)
            .with_message(format!("{line}{}", self.message))
            .with_label(Label::new((file, span)).with_color(colour).with_message(self.rule));
        report.with_helps(self.help);
        report.finish().write((file, ariadne::Source::from(text)), out)
    }
}

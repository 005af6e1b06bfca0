//! `sinclair check`: the machine's own verdict on every line, and warnings of likely mistakes.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde::Serialize;
use sinclair_frontend::message::count;
use sinclair_frontend::source::Source;
use sinclair_language::analysis::{Diagnostic, Severity};
use sinclair_language::listing::SourceMap;

use crate::output::{self, printable};
use crate::source::{self, SourceArgs};

const EXAMPLES: &str = "\
Exit status: 0 if the machine would accept every line, 1 if not, 2 if a file cannot be read.

Examples:
  sinclair check game.bas
  sinclair check page.md --patch repairs.bas
  sinclair check game.bas --short              one row for each finding, for an editor to read
  sinclair check *.bas --json                  one object for each file";

/// Of a long row, this many bytes are shown on each side of a finding.
const CONTEXT: usize = 200;
/// Rows past this are not worth counting out for ariadne.
const MOST_ROWS: usize = 30_000;

/// Find syntax errors and type-in mistakes without running
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Listings, web pages, tapes, recordings, snapshots or zips
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    /// Print each finding on one row, as FILE:ROW:COLUMN: MESSAGE
    #[arg(long, conflicts_with = "json")]
    short: bool,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Serialize)]
struct Verdict<'a> {
    file: &'a str,
    machine: &'static str,
    notation: Option<&'static str>,
    accepted: bool,
    diagnostics: &'a [Shown],
}

/// A diagnostic with the text that it points into.
#[derive(Serialize)]
struct Shown {
    severity: &'static str,
    rule: &'static str,
    /// This is the number of the BASIC line.
    line: Option<u16>,
    /// The place starts in this row of the file.
    row: Option<usize>,
    /// The place starts at this character of that row.
    file_column: Option<usize>,
    /// The place ends in this row of the file.
    end_row: Option<usize>,
    /// The place ends just before this character of that row.
    end_column: Option<usize>,
    message: String,
    help: Option<&'static str>,
    /// This is the row as it is written or, if the line is in no row, the line as it is listed.
    text: String,
    /// The place starts at this character of `text`, from 1.
    column: usize,
    #[serde(skip)]
    span: Range<usize>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let mut status = 0;
    for path in &args.files {
        status = status.max(match args.source.choose(path).and_then(|source| check(&source, &args)) {
            Ok(accepted) => u8::from(!accepted),
            Err(error) => {
                output::error(format_args!("{error:#}"));
                crate::FILE_OR_USAGE_ERROR
            }
        });
    }
    Ok(status.into())
}

fn check(source: &Source, args: &Args) -> Result<bool> {
    source::tell(source);
    let (listing, program) = (source.listing.as_ref(), source.program()?);
    let diagnostics = match listing {
        Some(listing) => listing.diagnostics_of(&program),
        None => program.check().into_iter().map(Diagnostic::from).collect(),
    };
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let map = listing.map(|listing| &listing.source_map);
    let shown: Vec<_> = diagnostics.into_iter().map(|diagnostic| Shown::new(diagnostic, map)).collect();
    let (file, machine) = (source.file.as_str(), source.model.name());
    if args.json {
        let notation = listing.map(|listing| listing.notation.name());
        let verdict = Verdict { file, machine, notation, accepted: errors == 0, diagnostics: &shown };
        output::print(serde_json::to_string(&verdict)? + "\n")?;
    } else if args.short {
        output::print(shown.iter().map(|diagnostic| diagnostic.on_one_row(file)).collect::<String>())?;
    } else {
        let (file, mut out) = (printable(file), Vec::new());
        shown.iter().try_for_each(|diagnostic| diagnostic.draw(&file, &mut out))?;

        writeln!(out, "{file} ({machine}): {}, {}", count(errors, "error"), count(shown.len() - errors, "warning"))?;
        output::print_styled(&String::from_utf8(out)?)?;
    }
    Ok(errors == 0)
}

impl Shown {
    fn new(diagnostic: Diagnostic, map: Option<&SourceMap>) -> Self {
        let written = map.zip(diagnostic.range);
        let (start, end) =
            written.as_ref().map(|(map, range)| (map.position(range.start), map.position(range.end))).unzip();
        let (text, span) = written.map(|(map, range)| excerpt(map, range)).or(diagnostic.listed).unwrap_or_default();
        Self {
            severity: diagnostic.severity.name(),
            rule: diagnostic.rule,
            line: diagnostic.line,
            row: start.map(|start| start.row),
            file_column: start.map(|start| start.column),
            end_row: end.map(|end| end.row),
            end_column: end.map(|end| end.column),
            message: diagnostic.message,
            help: diagnostic.help,
            column: text[..span.start].chars().count() + 1,
            text,
            span,
        }
    }

    fn headline(&self) -> String {
        self.line.map_or(String::new(), |line| format!("line {line}: ")) + &self.message
    }

    fn place(&self, file: &str) -> String {
        self.row.zip(self.file_column).map_or(file.to_owned(), |(row, column)| format!("{file}:{row}:{column}"))
    }

    fn on_one_row(&self, file: &str) -> String {
        let help = self.help.map_or(String::new(), |help| format!("; {help}"));
        format!("{}: {}: {}{help} [{}]\n", self.place(file), self.severity, self.headline(), self.rule)
    }

    fn draw(&self, file: &str, out: &mut Vec<u8>) -> io::Result<()> {
        let (kind, colour) = match self.severity {
            "error" => (ReportKind::Error, Color::Red),
            _ => (ReportKind::Warning, Color::Yellow),
        };
        // Empty rows above the text make ariadne show its row's number. A fault at its end points at an added space.
        let row = self.row.filter(|&row| row <= MOST_ROWS).unwrap_or(1);
        let text = format!("{}{} ", "\n".repeat(row - 1), printable(&self.text));
        let [start, end] = [self.span.start, self.span.end].map(|at| row - 1 + printable(&self.text[..at]).len());
        let span = start..end.max(text.ceil_char_boundary(start + 1));
        let config = Config::new().with_color(output::is_coloured(&io::stdout())).with_index_type(IndexType::Byte);
        let mut report = Report::build(kind, (file, span.clone()))
            .with_config(config)
            .with_message(printable(&self.headline()))
            .with_label(Label::new((file, span)).with_color(colour).with_message(self.rule));
        report.with_helps(self.help);
        let mut drawn = Vec::new();
        report.finish().write((file, ariadne::Source::from(text)), &mut drawn)?;
        // It counts columns in what it was given, which may be only a part of the row.
        let counted = format!("{file}:{row}:{}", self.column);
        out.write_all(String::from_utf8_lossy(&drawn).replacen(&counted, &self.place(file), 1).as_bytes())
    }
}

/// Gives the row where `range` starts, and the range within that. Of a row with several lines it gives just the one.
fn excerpt(map: &SourceMap, range: Range<usize>) -> (String, Range<usize>) {
    let (text, mut row) = (map.text(), map.row_range(map.row(range.start)).unwrap_or_default());
    if let Some(line) = map.line_at(range.start).filter(|_| row.len() > 2 * CONTEXT) {
        row = row.start.max(line.range.start)..row.end.min(line.range.end);
    }
    let [start, end] = [range.start, range.end].map(|at| at.min(row.end));
    let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(row.start);
    let from = start - text[from..start].trim_start_matches('\u{feff}').len();
    let to = text.floor_char_boundary(start + 2 * CONTEXT).min(row.end);
    (text[from..to].to_owned(), start - from..end.min(to) - from)
}

//! Running the programs of one file, and judging what became of each.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use sinclair_frontend::host::DiskHost;
use sinclair_frontend::source::{Entry, Source};
use sinclair_frontend::{explain, picture};
use sinclair_interpreter::{Budget, End, Finding, Interpreter, Report, Severity};
use walkdir::DirEntry;

use super::Trial;
use super::hardware::{self, Listener};
use super::monkey::Monkey;
use crate::setup::MachineOptions;

const MOST_WARNINGS: usize = 10;
const LONGEST_LINE: usize = 300;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    Finished,
    Running,
    Error,
    Rom,
    Damaged,
    #[default]
    Unreadable,
}

impl Outcome {
    pub const ALL: [Self; 6] = [Self::Finished, Self::Running, Self::Error, Self::Rom, Self::Damaged, Self::Unreadable];

    /// As `results.json` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Running => "running",
            Self::Error => "error",
            Self::Rom => "rom",
            Self::Damaged => "damaged",
            Self::Unreadable => "unreadable",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "still running",
            Self::Rom => "needs a ROM routine",
            Self::Damaged => "damaged text",
            _ => self.name(),
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One program. The manual's page on testing describes the fields.
#[derive(Default, Serialize)]
pub struct Record {
    pub file: String,
    pub program: Option<String>,
    pub machine: Option<&'static str>,
    pub outcome: Outcome,
    pub detail: Option<String>,
    report: Option<String>,
    line: Option<u16>,
    pub line_text: Option<String>,
    address: Option<u16>,
    statements: u64,
    seconds: f64,
    pub hardware: BTreeSet<&'static str>,
    pub warnings: Vec<String>,
    pub screen: Vec<String>,
    #[serde(skip)]
    pub screenshot: Option<Vec<u8>>,
}

/// At least one record, whatever is wrong with the file. No record says where `root` is.
pub fn file(root: &Path, file: &walkdir::Result<DirEntry>, trial: &Trial) -> Vec<Record> {
    let path = file.as_ref().map_or_else(|error| error.path().unwrap_or(root), DirEntry::path);
    let options = MachineOptions { seed: Some(trial.seed), ..MachineOptions::default() };
    let (whole, within) = (path.display().to_string(), path.strip_prefix(root).unwrap_or(path).display().to_string());
    let shorten = |text: &str| text.replacen(&whole, &within, 1);
    let entries =
        file.as_ref().map_err(|error| anyhow!("{error}")).and_then(|_| contain(|| options.source.programs(path)));
    let entries = match entries {
        Ok(entries) => entries,
        Err(error) => {
            return vec![Record { detail: Some(shorten(&format!("{error:#}"))), file: within, ..Record::default() }];
        }
    };
    let is_one_of_many = entries.len() > 1;
    let examine = |(index, entry): (usize, Entry)| {
        let mut record = Record {
            file: shorten(&entry.file),
            program: is_one_of_many.then(|| format!("{}: {}", index + 1, entry.name)),
            machine: entry.found.as_ref().ok().map(|source| source.model.name()),
            ..Record::default()
        };
        if entry.found.as_ref().is_ok_and(|source| source.text.as_ref().is_some_and(|text| !text.1.errors.is_empty())) {
            record.outcome = Outcome::Damaged;
        }
        if let Err(error) = contain(|| record.run(entry.source()?, &options, path, trial)) {
            record.detail = Some(shorten(&format!("{error:#}")));
        }
        record
    };
    entries.into_par_iter().enumerate().map(examine).collect()
}

/// Not even a bug of ours may cost the rest of an archive.
fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("a bug in sinclair stopped this one")))
}

impl Record {
    fn run(&mut self, source: Source, options: &MachineOptions, path: &Path, trial: &Trial) -> Result<()> {
        let (program, findings) = (source.program()?, source.findings()?);
        let setup = options.with_source(source.clone(), path.parent())?;
        let mut interpreter = setup.start(Monkey::new(trial.seed, &program))?;
        interpreter.machine_mut().attach(Listener::new(source.model));
        let end =
            interpreter.run(Budget { statements: Some(trial.max_statements), seconds: Some(trial.max_seconds.into()) });

        self.judge(end, &interpreter);
        self.suspect_damage(&source, &findings);
        let line = self.line.and_then(|number| {
            interpreter.program().lines().find(|line| line.number() == number).map(|line| line.text())
        });
        self.line_text = self.line.zip(line).map(|(number, text)| format!("{number} {:.LONGEST_LINE$}", text.trim()));
        (self.statements, self.seconds) = (interpreter.statements(), (interpreter.seconds() * 1000.0).round() / 1000.0);
        self.hardware = hardware::used(&program, interpreter.machine());
        self.screen = interpreter.screen();
        self.screenshot = Some(picture::screenshot(&interpreter.machine().unblanked_frame()));

        self.warnings = [source.warnings, source.notes, explain::hardware_warnings(interpreter.machine())].concat();
        self.warnings.extend(findings.iter().map(|finding| format!("line {}: {}", finding.line, finding.message)));
        if self.warnings.len() > MOST_WARNINGS + 1 {
            let more = self.warnings.split_off(MOST_WARNINGS).len();
            self.warnings.push(format!("and {more} more, which `sinclair check` shows"));
        }
        Ok(())
    }

    fn judge(&mut self, end: End, interpreter: &Interpreter<DiskHost<Monkey>>) {
        let (host, running) = (interpreter.host(), interpreter.position().map(|(line, _)| line));
        let report = interpreter.report().filter(|_| end == End::Report);
        self.report = report.map(|report| report.text.clone());
        (self.outcome, self.line, self.detail) = match (end, report) {
            (_, Some(reported)) if reported.report.is_error() => {
                let meaning = reported.report.meaning(interpreter.machine().model().family());
                let circumstance = match (&host.missing, host.user.last_answer) {
                    (Some(name), _) if reported.report == Report::InvalidFileName => format!("; it wants {name}"),
                    (_, Some(answer)) => format!("; the last made-up answer was {answer}"),
                    _ => String::new(),
                };
                let line = Some(reported.line).filter(|&line| line > 0);
                (Outcome::Error, line, Some(format!("{}: {meaning}{circumstance}", reported.text)))
            }
            (End::Report, _) => (Outcome::Finished, None, self.report.clone()),
            (End::Tape, _) => (Outcome::Error, running, Some("LOAD found nothing more on the tape".to_owned())),
            (End::Rom(address), _) => {
                self.address = Some(address);
                (Outcome::Rom, running, Some(format!("machine code went to {address} (0x{address:04X})")))
            }
            _ => (Outcome::Running, None, None),
        };
    }

    /// A text is damaged if the run failed at a line that is, or if it is a page that lost text anywhere.
    fn suspect_damage(&mut self, source: &Source, findings: &[Finding]) {
        let Some((_, listing)) = &source.text else { return };
        let failed_at = self.line.filter(|_| self.outcome == Outcome::Error);
        let refused = |finding: &&Finding| Some(finding.line) == failed_at && finding.severity == Severity::Error;
        let lost = |finding: &&Finding| listing.is_page && finding.is_lost_text;
        if let Some(hint) = failed_at.and_then(|line| source.damage_hint(line)) {
            (self.outcome, self.detail) = (Outcome::Damaged, Some(hint));
        } else if let Some(finding) = findings.iter().find(refused).or_else(|| findings.iter().find(lost)) {
            let detail = format!("line {}: {}", finding.line, finding.message);
            (self.outcome, self.line, self.detail) = (Outcome::Damaged, Some(finding.line), Some(detail));
        }
    }
}

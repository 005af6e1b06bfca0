//! Running the programs of one file, and judging what became of each.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use sinclair_frontend::host::DiskHost;
use sinclair_frontend::source::{Contents, Entry, OpenOptions, PassedOver, Source};
use sinclair_frontend::{explain, picture};
use sinclair_interpreter::{Budget, Content, End, Finding, Interpreter, Program, Report, Severity};

use super::Trial;
use super::album::{Album, Picture};
use super::hardware::{self, Listener};
use super::monkey::Monkey;
use super::walk::Found;
use crate::setup::MachineOptions;
use crate::write::kind::Kind;

const MOST_WARNINGS: usize = 10;
/// A program on a tape is given this many blocks, so that the time for a tape is in step with its length.
const MOST_BLOCKS: usize = 64;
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

    /// Gives its name in `results.json`.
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
    pub machine_is_guess: bool,
    /// This is the index of an earlier program that is identical.
    pub same_as: Option<usize>,
    #[serde(skip)]
    pub fingerprint: Option<u64>,
    #[serde(skip)]
    pub screenshot: Option<Picture>,
}

/// Gives at least one record or reason, whatever is wrong with the file. None of them says where `root` is.
pub fn file(root: &Path, found: &Found, trial: &Trial, album: &Album) -> (Vec<Record>, Vec<PassedOver>) {
    let (path, options) = (&*found.path, MachineOptions { seed: Some(trial.seed), ..MachineOptions::default() });
    let (whole, within) = (path.display().to_string(), path.strip_prefix(root).unwrap_or(path).display().to_string());
    let shorten = |text: &str| text.replacen(&whole, &within, 1);
    let pass_over = |reason: &str| (Vec::new(), vec![PassedOver { file: within.clone(), reason: reason.to_owned() }]);
    if let Some(reason) = found.objection.or_else(|| is_report(path).then_some("this is a survey's report")) {
        return pass_over(reason);
    }
    let scan = || {
        let file = File::open(path).with_context(|| format!("cannot read {whole}"))?;
        OpenOptions::default().scan(&whole, BufReader::new(file)).map(Contents::sifted)
    };
    let Contents { entries, passed_over } = match contain(scan) {
        Ok(contents) if contents.entries.is_empty() && contents.passed_over.is_empty() => {
            return pass_over("this zip is empty");
        }
        Ok(contents) => contents,
        Err(error) => {
            let detail = Some(shorten(&format!("{error:#}")));
            return (vec![Record { detail, file: within, ..Record::default() }], Vec::new());
        }
    };
    let examine = |(index, entry): (usize, &Entry)| {
        let source = entry.found.as_ref().ok();
        let mut record = Record {
            file: shorten(&entry.file),
            program: (entries.len() > 1).then(|| format!("{}: {}", index + 1, entry.name)),
            machine: source.map(|source| source.model.name()),
            machine_is_guess: source.is_some_and(|source| source.is_guess),
            ..Record::default()
        };
        if source.and_then(|source| source.listing.as_ref()).is_some_and(|listing| !listing.errors.is_empty()) {
            record.outcome = Outcome::Damaged;
        }
        let run = || record.run(entry.excerpt(MOST_BLOCKS, entries.get(index + 1))?, &options, path, trial, album);
        if let Err(error) = contain(run) {
            record.detail = Some(shorten(&format!("{error:#}")));
        }
        record
    };
    let passed_over =
        passed_over.into_iter().map(|it| PassedOver { file: shorten(&it.file), reason: shorten(&it.reason) });
    (entries.par_iter().enumerate().map(examine).collect(), passed_over.collect())
}

/// An earlier report quotes lines of BASIC, and would be taken for a page of listings.
fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    path.ends_with("index.html")
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && Kind::SurveyPage.recognises(&start)
}

/// Programs are identical if their lines and variables are, and whatever they load before the next program. For a
/// snapshot that may run machine code, all of its memory counts.
fn fingerprint(source: &Source, program: &Program) -> u64 {
    let mut hasher = DefaultHasher::new();
    (program.bytes(), program.variables()).hash(&mut hasher);
    if let Content::Tape(tape) = &source.content {
        let mut files =
            tape.files(source.model).into_iter().skip_while(|file| file.program.is_none()).skip(1).peekable();
        let start = files.peek().map_or(tape.blocks.len(), |file| file.block);
        let end = files.find(|file| file.program.is_some()).map_or(tape.blocks.len(), |file| file.block);
        tape.blocks[start..end].iter().for_each(|block| block.hash(&mut hasher));
        let is_basic = program.lines().next().is_some() && !program.lines().any(|line| line.text().contains("USR"));
        tape.snapshot().filter(|_| !is_basic).iter().for_each(|snapshot| snapshot.banks.hash(&mut hasher));
    }
    hasher.finish()
}

/// Not even a bug of ours may cost the rest of an archive.
fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("a bug in sinclair stopped this one")))
}

impl Record {
    fn run(
        &mut self,
        source: Source,
        options: &MachineOptions,
        path: &Path,
        trial: &Trial,
        album: &Album,
    ) -> Result<()> {
        let (program, findings) = match source.program() {
            Err(_) if source.is_snapshot() => (Program::from_memory(source.model, &[], &[]), Vec::new()),
            program => (program?, source.findings()?),
        };
        self.fingerprint = Some(fingerprint(&source, &program));
        let setup = options.with_source(source.clone(), path.parent())?;
        let mut interpreter = setup.start(Monkey::new(trial.seed, &program))?;
        interpreter.machine_mut().attach(Listener::new(source.model));
        let end =
            interpreter.run(Budget { statements: Some(trial.max_statements), seconds: Some(trial.max_seconds.into()) });

        self.judge(end, &interpreter);
        self.suspect_damage(&source, &findings);
        let line = self.line.and_then(|number| Some(interpreter.program().line(number)?.text()));
        self.line_text = self.line.zip(line).map(|(number, text)| format!("{number} {:.LONGEST_LINE$}", text.trim()));
        (self.statements, self.seconds) = (interpreter.statements(), (interpreter.seconds() * 1000.0).round() / 1000.0);
        self.hardware = hardware::used(&program, interpreter.machine());
        self.screen = interpreter.screen();
        self.screenshot = Some(album.add(&picture::screenshot(&interpreter.machine().unblanked_frame()))?);

        self.warnings =
            [source.suspicions(), source.warnings, source.notes, explain::hardware_warnings(interpreter.machine())]
                .concat();
        self.warnings.extend(findings.iter().map(ToString::to_string));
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
            (End::Crash(crash), _) => (Outcome::Error, running, Some(format!("the machine would crash: {crash}"))),
            (End::Rom(address), _) => {
                self.address = Some(address);
                (Outcome::Rom, running, Some(format!("machine code went to {address} (0x{address:04X})")))
            }
            _ => (Outcome::Running, None, None),
        };
    }

    /// A text is damaged if the run failed at a line that is, or if it is a page that lost text anywhere.
    fn suspect_damage(&mut self, source: &Source, findings: &[Finding]) {
        let Some(listing) = &source.listing else { return };
        let failed_at = self.line.filter(|_| self.outcome == Outcome::Error);
        let refused = |finding: &&Finding| Some(finding.line) == failed_at && finding.severity == Severity::Error;
        let lost = |finding: &&Finding| listing.is_page && finding.is_lost_text;
        if let Some(hint) = failed_at.and_then(|line| source.damage_hint(line)) {
            (self.outcome, self.detail) = (Outcome::Damaged, Some(hint));
        } else if let Some(finding) = findings.iter().find(refused).or_else(|| findings.iter().find(lost)) {
            (self.outcome, self.line, self.detail) = (Outcome::Damaged, Some(finding.line), Some(finding.to_string()));
        }
    }
}

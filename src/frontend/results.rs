//! What a run leaves behind: the JSON result, and the files that were asked for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use sinclair_interpreter::{End, Host, Interpreter};

use super::capture::Capture;
use super::desk::Desk;
use super::{explain, picture};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Files to write")]
pub struct ResultFiles {
    /// The last screen, as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,

    /// The whole run's picture, as an animated GIF
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,

    /// The whole run's sound, as a WAV
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,

    /// What the ZX Printer or TS2040 printed: the paper if FILE ends in .png, else text
    #[arg(long, value_name = "FILE")]
    pub printer: Option<PathBuf>,

    /// The bytes sent to the TS2068's Centronics port
    #[arg(long, value_name = "FILE")]
    pub centronics: Option<PathBuf>,

    /// The 65,536 bytes that the Z80 sees at the end
    #[arg(long, value_name = "FILE")]
    pub dump_memory: Option<PathBuf>,
}

impl ResultFiles {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.screenshot, &self.gif, &self.wav, &self.printer, &self.centronics, &self.dump_memory]
            .into_iter()
            .flatten()
    }

    pub fn capture(&self) -> Result<Capture> {
        Capture::create(self.wav.as_deref(), self.gif.as_deref())
    }

    pub fn write<H: Host>(&self, interpreter: &mut Interpreter<H>, capture: Capture) -> Result<()> {
        let captured = capture.finish(interpreter.machine_mut());
        let machine = interpreter.machine();
        let printout = |path: &Path| match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")) {
            true => picture::paper(machine.printer.paper()),
            false => as_text(machine.printer.rows()).into_bytes(),
        };
        let written = [
            write(&self.screenshot, |_| picture::screenshot(&machine.unblanked_frame())),
            write(&self.printer, printout),
            write(&self.centronics, |_| machine.centronics.bytes().to_vec()),
            write(&self.dump_memory, |_| interpreter.dump_memory()),
        ];
        written.into_iter().chain([captured]).collect()
    }
}

pub fn write(path: &Option<PathBuf>, contents: impl FnOnce(&Path) -> Vec<u8>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    fs::write(path, contents(path)).with_context(|| format!("cannot write {}", path.display()))
}

pub fn as_text(rows: &[String]) -> String {
    rows.iter().flat_map(|row| [row, "\n"]).collect()
}

/// What `--json` prints. The fields are promises: see docs/running.md.
#[derive(Serialize)]
pub struct Summary<'a> {
    machine: &'static str,
    end: &'static str,
    report: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<u16>,
    line: Option<u16>,
    statements: u64,
    seconds: f64,
    screen: Vec<String>,
    printer: &'a [String],
    warnings: Vec<String>,
}

impl<'a> Summary<'a> {
    pub fn new<H: Host>(interpreter: &'a Interpreter<Desk<H>>, end: End) -> Self {
        let (machine, report) = (interpreter.machine(), interpreter.report());
        Self {
            machine: machine.model().name(),
            end: end.name(),
            report: (end == End::Report).then(|| report.map_or("", |reported| &reported.text)),
            address: if let End::Rom(address) = end { Some(address) } else { None },
            line: match end {
                End::Report => report.map(|reported| reported.line).filter(|&line| line > 0),
                _ => interpreter.position().map(|(line, _)| line),
            },
            statements: interpreter.statements(),
            seconds: interpreter.seconds(),
            screen: interpreter.screen(),
            printer: machine.printer.rows(),
            warnings: [interpreter.host().messages(), &explain::hardware_warnings(machine)].concat(),
        }
    }
}

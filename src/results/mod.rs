//! What a run leaves behind: its exit status, the JSON result, and the files that were asked for.

pub mod capture;
pub mod logs;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use sinclair_frontend::host::{DiskHost, User};
use sinclair_frontend::{explain, picture};
use sinclair_interpreter::{End, Host, Interpreter, Reported};

use self::capture::Capture;
use crate::write::kind::Kind;
use crate::write::{Output, Outputs};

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
    pub fn claim(&self, outputs: &mut Outputs) -> Result<Results> {
        let printout = if self.printer.as_deref().is_some_and(is_png) { Kind::Png } else { Kind::Unmarked };
        let mut claim = |path: &Option<PathBuf>, kind| path.as_ref().map(|path| outputs.claim(path, kind)).transpose();
        Ok(Results {
            screenshot: claim(&self.screenshot, Kind::Png)?,
            gif: claim(&self.gif, Kind::Gif)?,
            wav: claim(&self.wav, Kind::Wav)?,
            printer: claim(&self.printer, printout)?,
            centronics: claim(&self.centronics, Kind::Unmarked)?,
            memory: claim(&self.dump_memory, Kind::Memory)?,
        })
    }
}

/// The same files, once they are known to be safe to write.
#[derive(Default)]
pub struct Results {
    screenshot: Option<Output>,
    gif: Option<Output>,
    wav: Option<Output>,
    printer: Option<Output>,
    centronics: Option<Output>,
    memory: Option<Output>,
}

impl Results {
    pub fn capture(&mut self) -> Result<Capture> {
        Capture::create(self.wav.take(), self.gif.take())
    }

    /// Gives each file as the run left it, for [`crate::write::commit_finished`].
    pub fn finish<H: Host>(self, interpreter: &mut Interpreter<H>, capture: Capture) -> Vec<Result<Output>> {
        let captured = capture.finish(interpreter.machine_mut());
        let machine = interpreter.machine();
        let printout = |file: Output| match is_png(file.path()) {
            true => file.with(picture::paper(machine.printer.paper())),
            false => file.with(as_text(machine.printer.rows())),
        };
        let files = [
            self.screenshot.map(|file| file.with(picture::screenshot(&machine.still_frame()))),
            self.printer.map(printout),
            self.centronics.map(|file| file.with(machine.centronics.bytes())),
            self.memory.map(|file| file.with(interpreter.dump_memory())),
        ];
        files.into_iter().flatten().chain(captured).collect()
    }
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Gives the exit status. `has_failed` says that something besides the program did, such as a save.
pub fn exit_status(end: End, report: Option<&Reported>, has_failed: bool) -> u8 {
    match end {
        End::Report if report.is_some_and(|reported| reported.report.is_error()) => 1,
        End::Waiting | End::Tape => 3,
        End::Rom(_) | End::Crash(_) => 4,
        _ if has_failed => crate::FILE_OR_USAGE_ERROR,
        _ => 0,
    }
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
    pub fn new<U: User>(interpreter: &'a Interpreter<DiskHost<U>>, end: End) -> Self {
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

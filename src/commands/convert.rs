//! `sinclair convert`: between text, `.p`, `.tap` and `.tzx`. It names whatever the new file cannot hold.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use sinclair_interpreter::{Content, Finding, Program, Severity, Tape, TapeFile};
use sinclair_machine::{Family, Model};

use crate::frontend::kind::Kind;
use crate::output;
use crate::source::{self, Source, SourceArgs};
use crate::write::{self, Outputs};

const EXAMPLES: &str = "\
Examples:
  sinclair convert game.p game.bas                   to text that loses nothing
  sinclair convert game.bas game.tap --autostart 10  to a tape that starts by itself
  sinclair convert library.tzx one.tap --program 3   one program, with the blocks that follow it";

/// Convert between text, .p, .tap and .tzx
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, .p, .tap, .tzx or .zip
    input: PathBuf,

    /// The file to write: .bas or .txt for text, or .p, .81, .tap or .tzx
    output: PathBuf,

    /// Make the program start by itself at this line
    #[arg(long, value_name = "LINE", value_parser = clap::value_parser!(u16).range(..=9999))]
    autostart: Option<u16>,

    /// Make the program wait for RUN
    #[arg(long, conflicts_with = "autostart")]
    no_autostart: bool,

    /// The program's name on tape [default: its own, or its file's]
    #[arg(long)]
    name: Option<String>,

    /// Replace the output file, whatever it holds
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let mut source = args.source.open(&args.input)?;
    source.tell();
    if args.autostart.is_some() || args.no_autostart || args.name.is_some() {
        let mut program = source.program()?;
        if args.autostart.is_some() || args.no_autostart {
            program.set_autostart(args.autostart);
        }
        args.name.iter().for_each(|name| program.set_name(name));
        source.replace_program(program);
    }
    let outputs = Outputs::new(args.overwrite, [&args.input].into_iter().chain(&args.source.patch));
    save(&source, args.source.program.is_some(), &args.output, outputs)?;
    if source.text.is_some() || args.source.patch.is_some() {
        for finding in source.findings()?.iter().filter(|finding| finding.severity == Severity::Error) {
            let (file, model, Finding { line, message, .. }) = (&source.file, source.model, finding);
            output::warning(format_args!("{file}: a {model} would refuse line {line}, and fail at it: {message}"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes `source` in the format of `path`. If `is_alone`, a tape ends before its next program.
pub fn save(source: &Source, is_alone: bool, path: &Path, outputs: Outputs) -> Result<()> {
    let (model, mut dropped) = (source.model, Vec::new());
    let extension = source::extension(&path.to_string_lossy());
    let (bytes, kind) = match (extension.as_str(), model.family()) {
        ("bas" | "txt", _) => (to_text(source, &mut dropped)?, Kind::Unmarked),
        ("p" | "81", Family::Zx81) => {
            let tape = to_tape(source, true, &mut dropped)?;
            dropped
                .extend(source.program().ok().as_ref().and_then(Program::name).map(|it| format!("the name \"{it}\"")));
            (tape.to_p().context("the tape is empty")?, Kind::Tape(tape))
        }
        ("tap", Family::Spectrum) => {
            let tape = to_tape(source, is_alone, &mut dropped)?;
            (tape.to_tap().context("a block is too long for a .tap file; write a .tzx")?, Kind::Tape(tape))
        }
        ("tzx", _) => {
            let tzx = to_tape(source, is_alone, &mut dropped)?.to_tzx(&source.name);
            let kind = Tape::from_tzx(&tzx).map_or(Kind::Unmarked, Kind::Tape);
            (tzx, kind)
        }
        ("tap", _) => bail!("a .tap file cannot hold a {model} program; write a .p or .tzx"),
        ("p" | "81", _) => bail!("a .{extension} file cannot hold a {model} program; write a .tap or .tzx"),
        _ => bail!("{}: the name must end in .bas, .txt, .p, .81, .tap or .tzx", path.display()),
    };
    if let Content::Tape(tape) = &source.content {
        dropped.extend(tape.extras().iter().map(|extra| format!("the .tzx file's {extra}")));
    }
    if source.text.as_ref().is_some_and(|text| text.1.has_comments) {
        dropped.push("the text's comments and prose".to_owned());
    }
    write::commit([outputs.repeatable().claim(path, kind)?.with(bytes)?])?;
    dropped.iter().for_each(|what| output::warning(format_args!("dropped {what}")));
    Ok(())
}

fn describe(file: &TapeFile) -> String {
    let name = file.name.as_ref().map_or(String::new(), |name| format!("\"{name}\" "));
    format!("{name}{}, {} bytes", file.description, file.length)
}

fn to_text(source: &Source, dropped: &mut Vec<String>) -> Result<Vec<u8>> {
    if let Content::Tape(tape) = &source.content {
        let mut files = tape.files(source.model);
        if let Some(first) = files.iter().position(|file| file.program.is_some()) {
            files.remove(first);
        }
        dropped.extend(files.iter().map(describe));
        if tape.family() == Family::Zx81 {
            dropped.push("the screen and system variables that were saved with the program".to_owned());
        }
    }
    Ok(source.to_text()?.into_bytes())
}

fn to_tape(source: &Source, is_alone: bool, dropped: &mut Vec<String>) -> Result<Tape> {
    let mut program = match &source.content {
        Content::Listing(program) => program.clone(),
        Content::Tape(tape) => {
            let (mut tape, files) = (tape.clone(), tape.files(source.model));
            let next = files.iter().enumerate().filter(|file| file.1.program.is_some()).nth(1);
            if let Some((index, next)) = next.filter(|_| is_alone) {
                dropped.extend(files[index..].iter().map(describe));
                tape.blocks.truncate(next.block);
            }
            return Ok(tape);
        }
    };
    let own_name = program.name().map(str::to_owned);
    program.set_name(&source.name);
    let tape = Tape::from_program(&program);
    let saved = tape.files(source.model).pop().and_then(|file| file.program);
    let saved = saved.filter(|saved| saved.lines().eq(program.lines())).context("the program is too long to save")?;
    if let Some(name) = own_name.filter(|name| saved.name() != Some(name)) {
        dropped.push(format!("part of the name \"{name}\""));
    }
    if let (Some(line), None) = (program.autostart(), saved.autostart()) {
        dropped.push(format!("the autostart, since there is no line {line} or later"));
    }
    if matches!(source.model, Model::Ts1000 | Model::Ts2068) && tape.likely_model() != source.model {
        dropped.push(format!("the machine; run the tape with --machine {}", source.model));
    }
    dropped
        .extend(source.attachments.iter().map(|device| format!("the {device}; run the tape with --attach {device}")));
    Ok(tape)
}

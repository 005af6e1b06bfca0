//! `sinclair convert`: between text, `.p`, `.tap`, `.tzx` and sound. It names whatever the new file cannot hold.

mod page;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use sinclair_frontend::disk::Disk;
use sinclair_frontend::source::{Encoded, Source, extension};
use sinclair_interpreter::Finding;
use sinclair_machine::Model;

use crate::source::{self, SourceArgs};
use crate::write::kind::Kind;
use crate::write::{self, Outputs};
use crate::{folder, output};

const EXAMPLES: &str = "\
Examples:
  sinclair convert game.p game.bas                   to text that loses nothing
  sinclair convert game.bas game.tap --autostart 10  to a tape that starts by itself
  sinclair convert game.bas game.wav                 to sound that a real machine can load
  sinclair convert game.bas game.html                to a web page that plays it
  sinclair convert side-a.flac side-a.tzx            everything that a cassette holds
  sinclair convert library.tzx one.tap --program 3   one program, with the blocks that follow it";

const ENDINGS: [&str; 12] = ["bas", "txt", "p", "81", "tap", "tzx", "wav", "html", "htm", "bin", "scr", "png"];

/// Convert between text, tapes and sound
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, tape, recording, snapshot or zip
    input: PathBuf,

    /// The file to write. A .bin, .scr or .png takes that file off a tape. Otherwise .bas or .txt for text, or .p, .81, .tap, .tzx, .wav or .html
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

    /// Which of a tape's files to take out, for a .bin, .scr or .png
    #[arg(long, value_name = "N|NAME")]
    file: Option<String>,

    /// Replace the output file, whatever it holds
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let name = args.output.display().to_string();
    ensure!(ENDINGS.contains(&&*extension(&name)), "{name}: the name must end in one of .{}", ENDINGS.join(", ."));
    let mut source = open(&args)?;
    source::tell(&source);
    if args.autostart.is_some() || args.no_autostart || args.name.is_some() {
        let mut program = source.program()?;
        if args.autostart.is_some() || args.no_autostart {
            program.set_autostart(args.autostart);
        }
        args.name.iter().for_each(|name| program.set_name(name));
        source.replace_program(program);
    }
    let outputs = Outputs::new(args.overwrite, [&args.input].into_iter().chain(&args.source.patch));
    let disk = Disk::new(Some(folder::open(folder::of(&args.input))));
    // A text keeps its `# include:` rows, as does the one in a page. Any other form takes in the files.
    let is_page = ["html", "htm"].contains(&extension(&name).as_str());
    if !is_page && !["bas", "txt"].contains(&extension(&name).as_str()) {
        source = source.with_includes(&disk)?;
    }
    if Source::can_extract(&name) {
        let kind = if extension(&name) == "png" { Kind::Png } else { Kind::Unmarked };
        let bytes = source.extract(&name, args.file.as_deref())?;
        write::commit([outputs.repeatable().claim(&args.output, kind)?.with(bytes)?])?;
        return Ok(ExitCode::SUCCESS);
    }
    ensure!(args.file.is_none(), "--file is for taking out a .bin, .scr or .png; --program chooses a program");
    if is_page {
        page::save(&source, &args.input, &disk, &args.output, outputs)?;
    } else {
        save(&source, args.source.program.is_some(), &args.output, outputs)?;
    }
    if source.listing.is_some() || args.source.patch.is_some() {
        let (file, model) = (&source.file, source.model);
        for Finding { line, message, .. } in source.refusals() {
            output::warning(format_args!("{file}: a {model} would refuse line {line}, and fail at it: {message}"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Where the machine is in doubt, a `.p` or a `.tap` names it, provided that this machine accepts as many lines.
fn open(args: &Args) -> Result<Source> {
    let source = args.source.choose(&args.input)?;
    let model = match extension(&args.output.to_string_lossy()).as_str() {
        "p" | "81" => Model::Zx81,
        "tap" => Model::Zx48,
        _ => source.model,
    };
    let is_open = args.source.machine.is_none() && (source.is_guess || source.listing.is_none());
    if model.family() == source.model.family() || !is_open {
        return source.without_errors();
    }
    let faults = |source: &Source| source.listing.as_ref().map(|it| it.errors.len() + source.refusals().count());
    let other = SourceArgs { machine: Some(model), ..args.source.clone() }.choose(&args.input).ok();
    other.filter(|other| faults(other) <= faults(&source)).unwrap_or(source).without_errors()
}

/// Writes `source` in the format of `path`. If `is_alone`, a tape ends before its next program.
pub fn save(source: &Source, is_alone: bool, path: &Path, outputs: Outputs) -> Result<()> {
    let Encoded { bytes, tape, dropped } = source.encode(&path.display().to_string(), is_alone)?;
    write::commit([outputs.repeatable().claim(path, tape.map_or(Kind::Unmarked, Kind::Tape))?.with(bytes)?])?;
    dropped.iter().for_each(|what| output::warning(format_args!("dropped {what}")));
    Ok(())
}

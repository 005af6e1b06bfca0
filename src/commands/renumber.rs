//! `sinclair renumber`: new line numbers, in the file's own notation or format.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use sinclair_frontend::source::is_tape;
use sinclair_interpreter::Renumbering;

use crate::output;
use crate::source::{self, SourceArgs};
use crate::write::kind::Kind;
use crate::write::{self, Outputs};

const EXAMPLES: &str = "\
Examples:
  sinclair renumber game.bas                         print it numbered 10, 20, 30
  sinclair renumber game.bas -o game.bas --step 5    change the file itself
  sinclair renumber game.tap -o new.tap --from 1000 --start 5000";

/// Renumber a program, and every GO TO, GO SUB, RUN, RESTORE, LIST, SAVE LINE and ON ERR in it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, tape, recording, snapshot or zip
    file: PathBuf,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The first new number
    #[arg(long, value_name = "LINE", default_value_t = 10)]
    start: u16,

    /// The gap between new numbers
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    step: u16,

    /// Leave the lines before this one as they are
    #[arg(long, value_name = "LINE", default_value_t = 1)]
    from: u16,

    /// Leave the lines after this one as they are
    #[arg(long, value_name = "LINE")]
    to: Option<u16>,

    /// Renumber even a program that may then break, such as one that MERGEs lines or has machine code that would move
    #[arg(long)]
    force: bool,

    /// Replace the output file, whatever it holds
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    source: SourceArgs,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let mut source = args.source.open(&args.file)?;
    source::tell(&source);
    let mut how = Renumbering::default();
    (how.start, how.step, how.lines) = (args.start, args.step, args.from..=args.to.unwrap_or(u16::MAX));
    how.force = args.force;

    let outputs = Outputs::new(args.overwrite, [&args.file].into_iter().chain(&args.source.patch));
    let to_tape = args.output.as_ref().is_some_and(|path| is_tape(&path.to_string_lossy()));
    let warnings = if let Some(listing) = source.listing.as_ref().filter(|_| !to_tape) {
        ensure!(args.source.patch.is_none(), "a text cannot keep its notation with --patch; convert it first");
        let (text, warnings) =
            listing.renumbered(listing.source_map.text(), &how).with_context(|| source.file.clone())?;
        match &args.output {
            // A zip's member has a name of its own, and is not the whole of its file.
            Some(path) if write::is_same_file(path, Path::new(&source.file)) && !write::is_read_only(path) => {
                write::replace(path, text.as_bytes())?;
            }
            Some(path) => write::commit([outputs.repeatable().claim(path, Kind::Unmarked)?.with(text)?])?,
            // A CR alone would make a terminal write over its row.
            None => output::print(if text.contains('\n') { text } else { text.replace('\r', "\n") })?,
        }
        warnings
    } else {
        let warnings = source.renumber(&how)?;
        match &args.output {
            Some(path) if to_tape => super::convert::save(&source.clone().rewound(), false, path, outputs)?,
            Some(path) => super::convert::save(&source, false, path, outputs)?,
            None => output::print(source.to_text()?)?,
        }
        warnings
    };
    for warning in warnings {
        let target = &warning.text[warning.span];
        output::warning(format_args!("{}: line {}: {target}: {}", source.file, warning.line, warning.message));
    }
    Ok(ExitCode::SUCCESS)
}

//! `sinclair run`: one program, in a window, in the terminal or headless.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use sinclair_frontend::explain;
use sinclair_frontend::header::{self, Header};
use sinclair_frontend::setup::{Setup, Start};
use sinclair_interpreter::{Budget, End, Script};

use crate::desktop::{self, LiveOptions, PlayRequest, Reloader};
use crate::headless::Headless;
use crate::results::logs::LogOptions;
use crate::results::{self, ResultFiles, Summary};
use crate::setup::MachineOptions;
use crate::write::{self, Outputs};
use crate::{output, signals, source};

const EXAMPLES: &str = "\
Examples:
  sinclair run game.p                                 play it; F1 lists the keys
  sinclair run page.md --patch fixes.bas --speed 2    a web page's listing, mended, at twice the speed
  echo 12 | sinclair run table.bas --headless         answer INPUT, and print the last screen
  echo '10 PRINT 2^10' | sinclair run - --transcript  print all of its output, as a filter does
  sinclair run game.tap --record game.script          play it, and then...
  sinclair run game.tap --script game.script --gif game.gif

Exit status: 0 finished, stopped or reached a limit; 1 an error report; 2 a file or usage error;
3 waits for input or a tape; 4 needs a ROM routine, or the machine would crash; 130 ended by a signal.";

/// Run a program in a window, in the terminal or headless
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A listing, web page, tape, recording, snapshot or zip; - reads it from standard input
    file: PathBuf,

    /// Start again whenever the file, or one that it includes, is saved
    #[arg(long, conflicts_with_all = ["headless", "script", "json", "transcript", "trace", "profile"])]
    watch: bool,

    #[command(flatten)]
    options: RunOptions,
}

#[derive(clap::Args, Clone, Default)]
pub struct RunOptions {
    /// Run at full speed with no screen, then print the last screen as text
    #[arg(long, conflicts_with = "LiveOptions")]
    pub headless: bool,

    /// Take answers and keys from a script, not standard input (implies --headless)
    #[arg(long, value_name = "FILE", conflicts_with = "LiveOptions")]
    pub script: Option<PathBuf>,

    /// Print the result as JSON (implies --headless)
    #[arg(long, conflicts_with = "LiveOptions")]
    pub json: bool,

    /// Print all that the program prints, as it comes, in place of the last screen (implies --headless)
    #[arg(long, conflicts_with_all = ["LiveOptions", "json"])]
    pub transcript: bool,

    /// End the run after this many statements
    #[arg(long, value_name = "N")]
    pub max_statements: Option<u64>,

    /// End the run after this much of the machine's own time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub max_seconds: Option<f64>,

    #[command(flatten)]
    pub machine: MachineOptions,

    #[command(flatten)]
    pub live: LiveOptions,

    #[command(flatten)]
    pub files: ResultFiles,

    #[command(flatten)]
    pub logs: LogOptions,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| seconds >= 0.0).ok_or("give a number of seconds, such as 60 or 0.5")
}

pub fn execute(args: Args) -> Result<ExitCode> {
    if !args.watch {
        return run(args.options, Some(&args.file), |machine| machine.open(&args.file));
    }
    let (reloader, setup) = Reloader::new(args.file.clone(), &args.options.machine)?;
    let outputs = args.options.machine.outputs([&args.file]);
    play(&args.options, outputs, setup, Some(reloader)).map(signals::exit_code)
}

/// Runs the program that `open` gives, once the script's own settings are known. `file` is where it comes from.
pub fn run(
    mut options: RunOptions,
    file: Option<&PathBuf>,
    open: impl FnOnce(&MachineOptions) -> Result<Setup>,
) -> Result<ExitCode> {
    let script = options.script.as_deref().map(|path| read_script(path, &mut options.machine)).transpose()?;
    let setup = open(&options.machine)?;
    setup.source.iter().for_each(source::tell);
    let outputs = options.machine.outputs(file.into_iter().chain(&options.script));
    let status = if options.headless || options.json || options.transcript || script.is_some() {
        run_headless(&options, outputs.repeatable(), setup, script)?
    } else {
        play(&options, outputs, setup, None)?
    };
    Ok(signals::exit_code(status))
}

impl RunOptions {
    fn budget(&self) -> Budget {
        Budget { statements: self.max_statements, seconds: self.max_seconds }
    }
}

fn play(options: &RunOptions, mut outputs: Outputs, setup: Setup, reloader: Option<Reloader>) -> Result<u8> {
    let (files, logs) = (options.files.claim(&mut outputs)?, options.logs.open(&mut outputs, &setup)?);
    let request = PlayRequest { start: Start::Running, budget: options.budget(), outputs, files, logs, reloader };
    desktop::play(setup, &options.machine, &options.live, request)
}

fn read_script(path: &Path, machine: &mut MachineOptions) -> Result<(Header, Script)> {
    let (header, script) = header::parse_script(&path.display().to_string(), &source::read_text(path)?)?;
    machine.take_header(&header, path);
    Ok((header, script))
}

fn run_headless(
    options: &RunOptions,
    mut outputs: Outputs,
    mut setup: Setup,
    script: Option<(Header, Script)>,
) -> Result<u8> {
    let (mut files, mut logs) = (options.files.claim(&mut outputs)?, options.logs.open(&mut outputs, &setup)?);
    let (header, script) = script.unzip();
    setup.settings.clears_full_screen = options.transcript;
    let user = Headless::new(script, options.transcript);
    let mut interpreter = header.unwrap_or_default().switch_on(setup.clone(), user)?;
    signals::catch()?;
    interpreter.host_mut().user.capture = files.capture()?;
    let end = logs.run(&mut interpreter, options.budget());

    // The files come first, since printing can block, or fail when the terminal has gone.
    let capture = std::mem::take(&mut interpreter.host_mut().user.capture);
    let finished = files.finish(&mut interpreter, capture);
    let written = write::commit_finished(finished.into_iter().chain(logs.finish(&interpreter.program())));
    let printed = signals::uncaught(|| -> Result<()> {
        if let Some(transcript) = interpreter.host_mut().user.transcript.take() {
            Ok(transcript.finish()?)
        } else if options.json {
            Ok(output::print(serde_json::to_string_pretty(&Summary::new(&interpreter, end))? + "\n")?)
        } else {
            let mut rows = interpreter.screen();
            while rows.pop_if(|row| row.is_empty()).is_some() {}
            Ok(output::print(results::as_text(&rows))?)
        }
    });
    explain::hardware_warnings(interpreter.machine()).iter().for_each(output::warning);
    if interpreter.host().user.is_stuck {
        output::error("the run stopped there, since what followed would have gone to the wrong place");
    } else {
        explain::explain(&interpreter, &setup, end).into_iter().for_each(output::tell);
    }
    let untaken = interpreter.host().user.script.next_line().filter(|_| matches!(end, End::Report | End::Waiting));
    if let Some((path, line)) = options.script.as_ref().zip(untaken) {
        output::note(format_args!("{}:{line}: the run ended before this step was taken", path.display()));
    }
    if !options.json && options.files.printer.is_none() && !interpreter.machine().printer.paper().is_empty() {
        output::note("the program used the printer; --printer FILE keeps what it prints");
    }
    if !options.json && !options.transcript && interpreter.host().user.has_scrolled {
        output::note("some rows scrolled away; --transcript prints them all");
    }
    written.and(printed)?;
    let host = interpreter.host();
    Ok(results::exit_status(end, interpreter.report(), host.user.is_stuck || host.has_failed()))
}

//! Running one scenario to its end.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use sinclair_frontend::explain::explain;
use sinclair_interpreter::{Budget, End, Script};

use super::discover::Scenario;
use super::golden::Golden;
use crate::setup::MachineOptions;
use crate::source;

/// How the run ended, and all that it left. It is an error not to end in time, or to leave a step untaken.
pub fn play(scenario: &Scenario, max_seconds: u32, is_first_format: bool) -> Result<(String, Golden)> {
    let program = scenario.program.as_ref().context("no program is beside it with a name that fits")?;
    let path = scenario.file("script");
    let text = if path.exists() { source::read(&path)? } else { Vec::new() };
    let text = String::from_utf8(text).with_context(|| format!("{} is not UTF-8", path.display()))?;
    let script = Script::parse(&text).map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.cause))?;
    let mut options = MachineOptions::default();
    options.take_header(&text, &path)?;
    // A recording has its clock. Anything else gets random numbers that don't depend on how long it took to ask.
    options.seed = options.seed.or(options.clock.is_none().then_some(1));
    let max_seconds = limit(&text, &path, "max-seconds")?.unwrap_or(max_seconds.into());
    let statements = limit(&text, &path, "max-statements")?;

    let setup = options.open(program)?;
    let mut interpreter = setup.start(script)?;
    if is_first_format {
        interpreter.machine_mut().use_first_font();
    }
    let end = interpreter.run(Budget { statements, seconds: Some(max_seconds as f64) });
    let script = &interpreter.host().user;
    let ending = match (end, interpreter.report()) {
        (End::Report, Some(report)) => format!("report {}", report.text),
        (End::Interrupted, _) => "the script's end step".to_owned(),
        (End::Rom(address), _) => format!("rom {address}"),
        _ => end.name().to_owned(),
    };
    let untaken = script.next_line().map(|line| {
        let step = text.lines().nth(line - 1).unwrap_or_default().trim();
        format!("{}:{line}: the step `{step}` was never taken", path.display())
    });
    let fault = match (end, untaken) {
        (End::Timeout, untaken) => format!(
            "still running at the limit of {max_seconds} emulated seconds\n{}",
            untaken.unwrap_or("Finish the script with `wait TEXT` and `end`, or raise --max-seconds.".to_owned())
        ),
        (End::Report, Some(untaken)) => {
            format!("{untaken}\n{}", explain(&interpreter, &setup, end).map_or(ending, |it| it.text))
        }
        (_, Some(untaken)) => format!("{untaken}\nend: {ending}"),
        (_, None) => return Ok((ending.clone(), Golden::new(script.snapshots(), &ending, interpreter.machine())?)),
    };
    bail!("{fault}\n{}", super::golden::numbered(&interpreter.screen()))
}

/// The value of a script's `# NAME: N` line.
fn limit(script: &str, path: &Path, name: &str) -> Result<Option<u64>> {
    let value = |row: &str| {
        let (own, value) = row.trim_start_matches('\u{FEFF}').trim().strip_prefix('#')?.split_once(':')?;
        (own.trim() == name).then(|| value.trim().parse())
    };
    script
        .lines()
        .find_map(value)
        .transpose()
        .with_context(|| format!("{}: {name} takes a whole number", path.display()))
}

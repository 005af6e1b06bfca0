//! Compares one scenario with its files, or records them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use sinclair_frontend::golden::{self, Format, Golden};
use sinclair_frontend::setup::Setup;
use sinclair_frontend::source::Source;
use sinclair_interpreter::Content;

use super::Args;
use super::discover::Scenario;
use crate::setup::MachineOptions;
use crate::source;
use crate::write::kind::Kind;
use crate::write::{self, Outputs};

pub enum Verdict {
    Passed,
    /// The text says how the run ended.
    Recorded(String),
    Failed(String),
}

/// Reads a scenario's script, and opens its program as that says.
pub fn open(scenario: &Scenario, args: &Args) -> Result<(golden::Scenario, Setup)> {
    let program = scenario.program.as_ref().context("no program is beside it with a name that fits")?;
    let path = scenario.file("script");
    let text = if path.exists() { source::read_text(&path)? } else { String::new() };
    let mut play = golden::Scenario::parse(&path.display().to_string(), &text)?;
    play.max_seconds = args.max_seconds;
    let mut options = MachineOptions::default();
    options.take_header(&play.header, &path);
    Ok((play, options.open(program)?))
}

/// Says whether it is only a tape with no program on it, such as a picture that another program loads.
pub fn is_data(scenario: &Scenario) -> bool {
    let is_tape = |content: &Content| matches!(content, Content::Tape(tape) if tape.snapshot().is_none());
    scenario.is_bare() && source(scenario).is_some_and(|source| is_tape(&source.content) && source.program().is_err())
}

pub fn holds_program(scenario: &Scenario) -> bool {
    let program = source(scenario).and_then(|source| source.program().ok());
    program.is_some_and(|program| program.lines().next().is_some())
}

fn source(scenario: &Scenario) -> Option<Source> {
    MachineOptions::default().source.open(scenario.program.as_ref()?).ok()
}

pub fn judge(scenario: &Scenario, args: &Args) -> Result<Verdict> {
    let (play, setup) = open(scenario, args)?;
    let path = scenario.file("golden");
    let expected = path.exists().then(|| fs::read_to_string(&path)).transpose();
    let expected = expected.with_context(|| format!("cannot read {}", path.display()))?;
    let own_format = expected.as_deref().map_or(Ok(Format::LATEST), Format::of)?;
    let actual = play.play(setup, if args.update { Format::LATEST } else { own_format })?;
    let differences = match &expected {
        Some(expected) => compare(scenario, expected, &actual)?,
        None => format!("there is no {}; --update records it", path.display()),
    };
    if differences.is_empty() {
        Ok(Verdict::Passed)
    } else if args.update {
        record(scenario, expected.as_deref().unwrap_or(""), &actual, Outputs::new(args.overwrite, &scenario.program))?;
        Ok(Verdict::Recorded(actual.end))
    } else {
        Ok(Verdict::Failed(differences))
    }
}

/// A picture that differs is left beside its golden, until the scenario passes.
fn compare(scenario: &Scenario, expected: &str, actual: &Golden) -> Result<String> {
    let mut differences = actual.difference(expected);
    for picture in &actual.pictures {
        let (golden, beside) = (scenario.file(&picture.extension), actual_picture(scenario, &picture.extension));
        let difference = fs::read(&golden).map_err(Into::into).and_then(|golden| picture.difference(&golden));
        match difference.unwrap_or_else(|error| Some(format!("cannot read it: {error}"))) {
            Some(difference) => {
                let hint = write::replace(&beside, &picture.png).map(|()| format!("; see {}", beside.display()));
                differences += &format!("{}: {difference}{}\n", golden.display(), hint.unwrap_or_default());
            }
            None if differences.is_empty() => remove(beside)?,
            None => {}
        }
    }
    Ok(differences)
}

fn record(scenario: &Scenario, old: &str, new: &Golden, mut outputs: Outputs) -> Result<()> {
    let mut files = vec![outputs.claim(&scenario.file("golden"), Kind::Golden)?.with(&new.text)?];
    for picture in &new.pictures {
        files.push(outputs.claim(&scenario.file(&picture.extension), Kind::Png)?.with(&picture.png)?);
    }
    write::commit(files)?;
    new.pictures.iter().try_for_each(|picture| remove(actual_picture(scenario, &picture.extension)))?;
    let mut stale = golden::pictures_named(old).filter(|old| new.pictures.iter().all(|kept| kept.extension != *old));
    stale.try_for_each(|extension| remove(scenario.file(extension)).and(remove(actual_picture(scenario, extension))))
}

fn actual_picture(scenario: &Scenario, extension: &str) -> PathBuf {
    scenario.file(extension).with_extension("actual.png")
}

fn remove(path: PathBuf) -> Result<()> {
    if path.exists() {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    } else {
        Ok(())
    }
}

//! Headless runs, by which the tests show that this build gives the same results as the native one.

pub mod case;

use anyhow::{Context, Result};
use sinclair_frontend::golden::{Format, Scenario};
use sinclair_frontend::project::{NamedFile, Project};

/// Plays a scenario, and says how it differs from its golden. `pictures` are named by their extensions.
pub fn golden(project: &Project, script: &str, golden: &str, pictures: &[NamedFile]) -> Result<String> {
    let (scenario, mut setup) = (Scenario::parse("script", script)?, project.setup(|_| {})?);
    (setup.settings.seed, setup.settings.frames) = (scenario.header.seed, scenario.header.clock.unwrap_or(0));
    let played = scenario.play(setup, Format::of(golden)?)?;
    let mut differences = played.difference(golden);
    for picture in &played.pictures {
        let expected = pictures.iter().find(|file| file.name == picture.extension).context("a picture is missing")?;
        differences.extend(picture.difference(&expected.data)?);
    }
    Ok(differences)
}

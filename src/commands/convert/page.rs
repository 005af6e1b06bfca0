//! `sinclair convert game.bas game.html`: a program as a web page that plays it.

use std::path::Path;

use anyhow::{Context, Result};
use sinclair_frontend::disk::Disk;
use sinclair_frontend::project::{NamedFile, Project};
use sinclair_frontend::source::Source;

use crate::source;
use crate::write::kind::Kind;
use crate::write::{self, Outputs};

#[cfg(feature = "page")]
const PLAYER: Option<&str> = Some(include_str!("../../../web/dist/player.html"));
#[cfg(not(feature = "page"))]
const PLAYER: Option<&str> = None;

const NO_PLAYER: &str = "this sinclair was built without the web page. The program in a release's archive has it. Or \
                         install Node.js, and in sinclair's source folder run\n    web/build && cargo install --locked --path . --features page";

/// Writes the page of `source`, which was opened from `input`. The files that it includes come from `disk`.
pub fn save(source: &Source, input: &Path, disk: &Disk, path: &Path, mut outputs: Outputs) -> Result<()> {
    let player = PLAYER.context(NO_PLAYER)?;
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let project = Project::of(source, || Ok(NamedFile::new(name, source::read(input)?)))?.with_included(disk)?;
    write::commit([outputs.claim(path, Kind::Page)?.with(project.to_page(player))?])
}

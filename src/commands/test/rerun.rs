//! `sinclair test --watch`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{Args, discover};
use crate::output;
use crate::watch::{INTERVAL, Watcher};

/// Runs the tests, and again whenever a file beside one of them changes, until it is interrupted.
pub fn for_ever(args: &Args) -> Result<ExitCode> {
    loop {
        let scenarios = discover::scenarios(&args.paths, true)?;
        let folders = scenarios.iter().map(|scenario| scenario.file("golden").with_file_name("."));
        let folders = folders.chain(args.paths.iter().filter(|path| path.is_dir()).cloned()).collect();
        let mut watcher = Watcher::new(files(&folders));
        match super::run(args) {
            Err(error) if output::is_closed_pipe(&error) => return Err(error),
            Err(error) => output::error(format_args!("{error:#}")),
            Ok(_) => {}
        }
        output::note("the tests will run again when a file is saved; Ctrl-C leaves");
        while !watcher.has_become(files(&folders)) {
            std::thread::sleep(INTERVAL);
        }
    }
}

/// An editor's hidden files, and the pictures that failing tests leave, are no reason to run again.
fn files(folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let matters = |name: &str| !name.starts_with('.') && !name.ends_with(".actual.png");
    let wanted = entries.filter(|entry| matters(&entry.file_name().to_string_lossy())).map(|entry| entry.path());
    wanted.filter(|path| path.is_file()).collect::<BTreeSet<_>>().into_iter().collect()
}

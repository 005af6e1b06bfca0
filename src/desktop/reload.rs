//! `run --watch`: opens the program again whenever it is saved, and keeps what is wrong with it for the screen.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sinclair_frontend::setup::Setup;
use sinclair_frontend::source::Source;
use sinclair_interpreter::Model;

use crate::setup::MachineOptions;
use crate::watch::Watcher;
use crate::{output, source};

pub struct Reloader {
    file: PathBuf,
    options: MachineOptions,
    pub(super) watcher: Watcher,
    /// This is shown over the picture until the next key or save.
    pub(super) notice: Option<String>,
}

impl Reloader {
    /// Also gives the setup to start with, which is an empty machine if the program cannot run yet.
    pub fn new(file: PathBuf, options: &MachineOptions) -> Result<(Self, Setup)> {
        let mut reloader = Self { file, options: options.clone(), watcher: Watcher::new([]), notice: None };
        let model = options.source.machine.unwrap_or(if options.ram.is_some() { Model::Zx81 } else { Model::Zx48 });
        let setup = reloader.open().map_or_else(|| options.with_model(model, None), Ok)?;
        Ok((reloader, setup))
    }

    /// Gives the program as it is now, if it can run.
    pub(super) fn open(&mut self) -> Option<Setup> {
        (self.watcher, self.notice) =
            (Watcher::new([&self.file].into_iter().chain(&self.options.source.patch).cloned()), None);
        self.read().map_err(|error| self.show(format!("{error:#}"))).ok()
    }

    fn read(&mut self) -> Result<Setup> {
        let is_empty = self.file.metadata().is_ok_and(|about| about.len() == 0);
        ensure!(!is_empty, "{} is empty. Type a program there, and it runs when you save.", self.file.display());
        let setup = self.options.open(&self.file)?;
        let folder = self.options.disk.clone().unwrap_or_else(|| self.file.with_file_name(""));
        for source in setup.source.iter() {
            self.watcher.add(source.includes().iter().map(|include| folder.join(&include.file)));
            source::tell(source);
            first_refusal(source).into_iter().for_each(|refusal| self.show(refusal));
        }
        // A program that does not fit, or lacks an included file, fails here and not in the window.
        setup.check().map(|()| setup)
    }

    fn show(&mut self, mistake: String) {
        output::error(&mistake);
        self.notice = Some(mistake);
    }
}

/// The program runs all the same, as it would from a tape, so the mistake would not show until it was reached.
fn first_refusal(source: &Source) -> Option<String> {
    let finding = source.refusals().next()?;
    Some(format!("{}:{}: {}", source.file, source.row_of(finding.line)?, finding.message))
}

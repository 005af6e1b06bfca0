//! The options that set up a machine, from the command line or from a script's header.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sinclair_frontend::disk::Disk;
use sinclair_frontend::header::{Header, Ram};
use sinclair_frontend::message::shell_word;
use sinclair_frontend::setup::{DRIVER_NAME, Setup};
use sinclair_frontend::source::Source;
use sinclair_machine::{Attachment, Family, Model};
use sinclair_programs::DRIVER;

use crate::folder;
use crate::source::{self, SourceArgs};
use crate::write::Outputs;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Program and machine")]
pub struct MachineOptions {
    #[command(flatten)]
    pub source: SourceArgs,

    /// A ZX81's RAM: 1, 2 or 16 [default: 16]
    #[arg(long, value_name = "K")]
    pub ram: Option<Ram>,

    /// What RAND or RANDOMIZE takes in place of the frame counter
    #[arg(long, value_name = "N")]
    pub seed: Option<u16>,

    /// How many frames the machine has already been on for [default: random in live play, else 0]
    #[arg(long, value_name = "N")]
    pub clock: Option<u16>,

    /// Fit an add-on: kempston or light-pen
    #[arg(long, value_name = "NAME")]
    pub attach: Vec<Attachment>,

    /// Map your own ROM image, for its font, its bytes and the routines that are not built in
    #[arg(long, value_name = "FILE")]
    pub rom: Option<PathBuf>,

    /// The folder that the program may load from [default: its own]
    #[arg(long, value_name = "DIR")]
    pub disk: Option<PathBuf>,

    /// Put our stand-in for the lost DRIVER.BIN on the disk; it sends LPRINT to the Centronics port
    #[arg(long)]
    pub stand_in_driver: bool,

    /// The folder that SAVE and MOVE write to [default: the disk, but none when headless]
    #[arg(long, value_name = "DIR")]
    pub save_dir: Option<PathBuf>,

    /// Let an output replace any file, and a save replace one with no backup
    #[arg(long)]
    pub overwrite: bool,
}

impl MachineOptions {
    /// Fills in what is unset from the settings of the script at `path`. A script can't give leave to save.
    pub fn take_header(&mut self, header: &Header, path: &Path) {
        let beside = |file: &Option<String>| file.as_ref().map(|file| path.with_file_name("").join(file));
        let source = &mut self.source;
        source.machine = source.machine.or(header.machine);
        source.notation = source.notation.or(header.notation);
        source.program = source.program.take().or(header.program.clone());
        source.patch = source.patch.take().or(beside(&header.patch));
        self.ram = self.ram.or(header.ram);
        self.seed = self.seed.or(header.seed);
        self.clock = self.clock.or(header.clock);
        self.rom = self.rom.take().or(beside(&header.rom));
        self.disk = self.disk.take().or(beside(&header.disk));
        self.attach.extend(&header.attach);
        self.stand_in_driver |= header.stand_in_driver;
    }

    /// Gives the outputs of a command that reads `inputs` as well as the files that these options name.
    pub fn outputs<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outputs {
        Outputs::new(self.overwrite, inputs.into_iter().chain(&self.source.patch).chain(&self.rom))
    }

    /// Sets up the program in a file, whose folder is the disk unless another was named. `-` is standard input.
    pub fn open(&self, path: &Path) -> Result<Setup> {
        let folder = folder::of(path);
        if path != Path::new("-") {
            return self.with_source(self.source.open(path)?, Some(folder));
        }
        self.with_source(self.source.options()?.open("stdin", &source::read_piped()?)?, Some(folder))
    }

    /// Sets up a program that has been read already. `folder` is the disk unless another was named.
    pub fn with_source(&self, source: Source, folder: Option<&Path>) -> Result<Setup> {
        Ok(self.with_model(source.model, folder)?.with_other_source(source))
    }

    /// Sets up a machine with no program in it.
    pub fn with_model(&self, model: Model, folder: Option<&Path>) -> Result<Setup> {
        ensure!(
            self.ram.is_none() || model.family() == Family::Zx81,
            "--ram is for the zx81 and ts1000, not the {model}"
        );
        let mut setup = Setup::new(model);
        setup.settings.ram_k = self.ram.map_or(setup.settings.ram_k, |ram| ram.0);
        setup.settings.ram_may_grow = self.ram.is_none();
        (setup.settings.seed, setup.settings.frames) = (self.seed, self.clock.unwrap_or(0));
        if let Some(disk) = &self.disk {
            ensure!(disk.is_dir(), "the disk {} is not a folder", disk.display());
        }
        setup.disk = Disk::new(self.disk.as_deref().or(folder).map(folder::open));
        if let Some(path) = &self.save_dir {
            setup.disk.save_in(folder::open(path), self.overwrite);
        }
        if self.stand_in_driver {
            setup.disk.bundle(DRIVER_NAME, DRIVER);
        }
        if let Some(path) = &self.rom {
            setup.rom = Some((path.display().to_string(), source::read(path)?.into()));
        }
        Ok(Setup { attachments: self.attach.clone(), driver_advice: driver_advice(), ..setup })
    }

    /// Suits a setup to a user who sits at the machine: it has been on for a while, and the disk takes saves.
    pub fn for_live_use(&self, mut setup: Setup) -> Setup {
        setup.settings.frames = self.clock.unwrap_or_else(rand::random);
        setup.disk.save_in_own_folder(self.overwrite);
        setup
    }

    /// Gives the settings that give a script at `path` the same machine, by [`Self::take_header`].
    pub fn header(&self, path: &Path) -> Header {
        let folder = std::path::absolute(path).unwrap_or_default().with_file_name("");
        let relative = |file: &Option<PathBuf>| {
            let file = std::path::absolute(file.as_ref()?).ok()?;
            let file = Path::new(".").join(file.strip_prefix(&folder).unwrap_or(&file));
            // A script that is recorded on Windows may be replayed anywhere.
            Some(file.display().to_string().replace(std::path::MAIN_SEPARATOR, "/"))
        };
        Header {
            notation: self.source.notation,
            program: self.source.program.clone(),
            patch: relative(&self.source.patch),
            ram: self.ram,
            seed: self.seed,
            rom: relative(&self.rom),
            disk: relative(&self.disk),
            attach: self.attach.clone(),
            stand_in_driver: self.stand_in_driver,
            ..Header::default()
        }
    }
}

/// Gives the command that was run, with what it needs to use the stand-in driver.
fn driver_advice() -> String {
    let words: Vec<_> = std::env::args_os().map(|word| shell_word(&word.to_string_lossy())).collect();
    let wants_file =
        words.get(1).is_some_and(|word| word == "run") && !words.iter().any(|it| it.starts_with("--centronics"));
    let (command, file) = (words.join(" "), if wants_file { " --centronics printout.txt" } else { "" });
    format!("To use our stand-in, a printer driver:\n  {command} --stand-in-driver{file}")
}

//! From a file and options to a machine that is ready to run, as often as wanted.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use sinclair_interpreter::{Content, Host, Interpreter, Settings};
use sinclair_machine::{Attachment, Family, Machine, Model};

use super::desk::Desk;
use super::disk::Disk;
use crate::source::{self, Source, SourceArgs};
use crate::write::Outputs;

pub const DRIVER_NAME: &str = "DRIVER.BIN";
const DRIVER: &[u8] = include_bytes!("../../programs/driver/DRIVER.BIN");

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

/// A ZX81's RAM, in K.
#[derive(Clone, Copy, Debug)]
pub struct Ram(pub u16);

impl FromStr for Ram {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let size = text.trim_end_matches(['k', 'K']).parse().ok().filter(|size| [1, 2, 16].contains(size));
        size.map(Self).ok_or("the sizes are 1, 2 and 16")
    }
}

impl MachineOptions {
    /// Fills in what is unset from a script's `# NAME: VALUE` lines. Paths start from the script's folder. A script
    /// can't give leave to save.
    pub fn take_header(&mut self, script: &str, path: &Path) -> Result<()> {
        fn fill<T: FromStr<Err: Display>>(option: &mut Option<T>, value: &str) -> Result<()> {
            option.get_or_insert(value.parse().map_err(|error| anyhow!("\"{value}\": {error}"))?);
            Ok(())
        }
        for (row, text) in (1..).zip(script.trim_start_matches('\u{feff}').lines()) {
            let Some((name, value)) = text.trim().strip_prefix('#').and_then(|it| it.split_once(':')) else { continue };
            let (name, value) = (name.trim(), value.trim());
            let beside = || path.with_file_name("").join(value).display().to_string();
            let taken = match name {
                "machine" => fill(&mut self.source.machine, value),
                "notation" => fill(&mut self.source.notation, value),
                "program" => fill(&mut self.source.program, value),
                "patch" => fill(&mut self.source.patch, &beside()),
                "ram" => fill(&mut self.ram, value),
                "seed" => fill(&mut self.seed, value),
                "clock" => fill(&mut self.clock, value),
                "rom" => fill(&mut self.rom, &beside()),
                "disk" => fill(&mut self.disk, &beside()),
                "attach" => value.parse().map(|attachment| self.attach.push(attachment)).map_err(Into::into),
                "stand-in-driver" => value.parse().map(|on: bool| self.stand_in_driver |= on).map_err(Into::into),
                _ => Ok(()),
            };
            taken.with_context(|| format!("{}:{row}: {name}", path.display()))?;
        }
        Ok(())
    }

    /// For a command that reads `inputs` as well as the files that these options name.
    pub fn outputs<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outputs {
        Outputs::new(self.overwrite, inputs.into_iter().chain(&self.source.patch).chain(&self.rom))
    }

    /// The program in a file, whose folder is the disk unless another was named.
    pub fn open(&self, path: &Path) -> Result<Setup> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        self.with_source(self.source.open(path)?, Some(folder))
    }

    /// A program that has been read already. `folder` is the disk unless another was named.
    pub fn with_source(&self, source: Source, folder: Option<&Path>) -> Result<Setup> {
        let mut setup = self.with_model(source.model, folder)?;
        for name in &source.attachments {
            setup.attachments.push(name.parse().with_context(|| source.file.clone())?);
        }
        Ok(Setup { source: Some(source), ..setup })
    }

    /// A machine with no program in it.
    pub fn with_model(&self, model: Model, folder: Option<&Path>) -> Result<Setup> {
        ensure!(
            self.ram.is_none() || model.family() == Family::Zx81,
            "--ram is for the zx81 and ts1000, not the {model}"
        );
        let mut settings = Settings::new(model);
        settings.ram_k = self.ram.map_or(settings.ram_k, |ram| ram.0);
        (settings.seed, settings.frames) = (self.seed, self.clock.unwrap_or(0));
        if let Some(disk) = &self.disk {
            ensure!(disk.is_dir(), "the disk {} is not a folder", disk.display());
        }
        let mut disk = Disk::new(self.disk.as_deref().or(folder).map(Path::to_owned));
        if let Some(folder) = &self.save_dir {
            disk.save_in(folder.clone(), self.overwrite);
        }
        if self.stand_in_driver {
            disk.bundle(DRIVER_NAME, DRIVER);
        }
        let rom = self.rom.as_deref().map(source::read).transpose()?;
        let attachments = self.attach.clone();
        Ok(Setup { source: None, settings, disk, options: self.clone(), attachments, rom })
    }
}

/// Everything that a run starts from.
#[derive(Clone)]
pub struct Setup {
    pub source: Option<Source>,
    pub settings: Settings,
    pub disk: Disk,
    pub options: MachineOptions,
    attachments: Vec<Attachment>,
    rom: Option<Vec<u8>>,
}

impl Setup {
    /// For a user who sits at the machine: it has been on for a while, and the disk takes saves.
    pub fn attended(mut self) -> Self {
        self.settings.frames = self.options.clock.unwrap_or_else(rand::random);
        if let Some(folder) = self.options.save_dir.as_deref().or(self.disk.folder()) {
            self.disk.save_in(folder.to_owned(), self.options.overwrite);
        }
        self
    }

    /// Switches on, with the program (if any) about to run.
    pub fn start<H: Host>(&self, operator: H) -> Result<Interpreter<Desk<H>>> {
        let mut interpreter = self.switch_on(operator)?;
        if let Some(source) = &self.source {
            interpreter.host_mut().is_loading = matches!(source.content, Content::Tape(_));
            interpreter.start(&source.content).map_err(|_| self.too_large(source))?;
        }
        Ok(interpreter)
    }

    /// Switches on, with the program (if any) stored but not started.
    pub fn load<H: Host>(&self, operator: H) -> Result<Interpreter<Desk<H>>> {
        let mut interpreter = self.switch_on(operator)?;
        if let Some(source) = &self.source {
            interpreter.insert(&source.program()?).map_err(|_| self.too_large(source))?;
        }
        Ok(interpreter)
    }

    fn switch_on<H: Host>(&self, operator: H) -> Result<Interpreter<Desk<H>>> {
        let desk = Desk::new(operator, self.disk.clone(), self.settings.model.family());
        let mut interpreter = Interpreter::new(&self.settings, desk);
        self.fit(interpreter.machine_mut())?;
        Ok(interpreter)
    }

    fn fit(&self, machine: &mut Machine) -> Result<()> {
        if let (Some(image), Some(path)) = (&self.rom, &self.options.rom) {
            machine.map_rom(image).with_context(|| path.display().to_string())?;
        }
        Ok(self.attachments.iter().try_for_each(|&attachment| machine.fit(attachment))?)
    }

    fn too_large(&self, source: &Source) -> anyhow::Error {
        anyhow!("{}: the program does not fit in this {}'s memory", source.file, self.settings.model)
    }

    /// The lines that give a script at `path` the same machine, by [`MachineOptions::take_header`].
    pub fn header(&self, path: &Path) -> String {
        let (options, folder) = (&self.options, std::path::absolute(path).unwrap_or_default().with_file_name(""));
        let relative = |file: &Option<PathBuf>| {
            let file = std::path::absolute(file.as_ref()?).ok()?;
            Some(Path::new(".").join(file.strip_prefix(&folder).unwrap_or(&file)).display().to_string())
        };
        let settings = [
            ("machine", Some(self.settings.model.to_string())),
            ("clock", Some(self.settings.frames.to_string())),
            ("ram", options.ram.map(|ram| ram.0.to_string())),
            ("seed", options.seed.map(|seed| seed.to_string())),
            ("notation", options.source.notation.map(|notation| notation.to_string())),
            ("program", options.source.program.clone()),
            ("patch", relative(&options.source.patch)),
            ("rom", relative(&options.rom)),
            ("disk", relative(&options.disk)),
            ("stand-in-driver", options.stand_in_driver.then(|| true.to_string())),
        ];
        let attachments = options.attach.iter().map(|attachment| ("attach", Some(attachment.to_string())));
        let lines = settings.into_iter().chain(attachments);
        lines.filter_map(|(name, value)| Some(format!("# {name}: {}\n", value?))).collect()
    }
}

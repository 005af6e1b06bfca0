//! The files that a listing's `# include:` rows ship with it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use sinclair_interpreter::Tape;
use sinclair_language::layout::spectrum::{DISPLAY_FILE, SCREEN_LENGTH};
use sinclair_language::layout::tape::{self, FileType, Header};
use sinclair_language::listing::{self, Include};
use sinclair_machine::{Family, Model};

use super::{Source, extension, stem};
use crate::disk::Disk;

/// The text of a REM in a ZX81's first line starts here.
const FIRST_REM: usize = 16514;

impl Source {
    /// Gives the listing's `# include:` rows.
    pub fn includes(&self) -> &[Include] {
        self.listing.as_ref().map_or(&[], |listing| &listing.includes)
    }

    /// Gives the program with the files that it includes, which are read from the disk's folder.
    pub fn with_includes(&self, disk: &Disk) -> Result<Self> {
        let (mut following, mut code) = (Vec::new(), Vec::new());
        for include in self.includes() {
            let add = |bytes| match self.model.family() {
                Family::Zx81 => add_to_rem(include, bytes, &mut code),
                Family::Spectrum => blocks(self.model, include, bytes).map(|blocks| following.extend(blocks)),
            };
            let row = self.listing.as_ref().map_or(0, |listing| listing.source_map.row(include.offset));
            let place = || format!("{}:{row}: cannot include {}", self.file, include.file);
            disk.read(&include.file).and_then(add).with_context(place)?;
        }
        let mut whole = Self { following: Some(following), ..self.clone() };
        if !code.is_empty() {
            whole.replace_program(self.program()?.with_code(&code).map_err(|cause| anyhow!("{}: {cause}", self.file))?);
        }
        Ok(whole)
    }

    /// Gives the blocks that follow the listing on its tape.
    pub(crate) fn following(&self) -> Tape {
        Tape::new(self.model.family(), self.following.clone().unwrap_or_default())
    }
}

/// Gives the blocks that a Spectrum would have saved the file as.
fn blocks(model: Model, include: &Include, bytes: Vec<u8>) -> Result<Vec<Vec<u8>>> {
    let start = match (extension(&include.file).as_str(), include.address) {
        ("tap", None) => return Ok(Tape::from_tap(&bytes)?.blocks),
        ("tap", Some(_)) => bail!("a tape has addresses of its own"),
        ("scr", address) => {
            ensure!(
                bytes.len() == usize::from(SCREEN_LENGTH),
                "a screen has {SCREEN_LENGTH} bytes, and this has {}",
                bytes.len()
            );
            address.unwrap_or(DISPLAY_FILE)
        }
        ("bin", address) => {
            address.with_context(|| format!("it needs an address, as in `# include: {} 60000`", include.file))?
        }
        _ => bail!("only .bin, .scr and .tap files can be included"),
    };
    ensure!(!bytes.is_empty(), "it is empty");
    let length = u16::try_from(bytes.len()).ok().filter(|&length| start.checked_add(length - 1).is_some());
    let length = length.with_context(|| format!("its {} bytes do not fit between {start} and 65535", bytes.len()))?;
    let name = tape::padded_name(&listing::known_characters(model, &stem(&include.file)));
    let header = Header { file_type: FileType::Bytes, name, length, start, program_length: tape::NO_AUTOSTART };
    Ok(vec![header.to_block(), tape::block(tape::DATA_FLAG, &bytes)])
}

/// A ZX81 loads nothing but a program, so its binaries lie one after another in a REM.
fn add_to_rem(include: &Include, bytes: Vec<u8>, code: &mut Vec<u8>) -> Result<()> {
    ensure!(extension(&include.file) == "bin", "a ZX81 program can include only .bin files");
    ensure!(!bytes.is_empty(), "it is empty");
    let start = FIRST_REM + code.len();
    ensure!(include.address.is_none_or(|address| usize::from(address) == start), "on a ZX81 it has to lie at {start}");
    code.extend(bytes);
    Ok(())
}

//! Takes one file off a tape, as bare bytes or as a picture.

use anyhow::{Result, bail, ensure};
use sinclair_interpreter::{Content, Tape, TapeFile};
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::{DISPLAY_FILE, SCREEN_LENGTH};
use sinclair_language::layout::tape::{self, Header};
use sinclair_machine::{Family, Machine, Model};

use super::{Source, extension};
use crate::picture;

impl Source {
    /// Says whether `file` is named for what [`Self::extract`] writes.
    pub fn can_extract(file: &str) -> bool {
        ["bin", "scr", "png"].contains(&extension(file).as_str())
    }

    /// Gives the tape's one binary or screen, in the format that the extension of `file` names. Where it has several,
    /// `choice` is a name or a number from 1.
    pub fn extract(&self, file: &str, choice: Option<&str>) -> Result<Vec<u8>> {
        let format = extension(file);
        if self.model.family() == Family::Zx81 {
            ensure!(format == "bin", "a ZX81's tape has no screen files; `sinclair run --screenshot` takes a picture");
            return self.first_rem();
        }
        let tape = match &self.content {
            Content::Tape(tape) => tape.clone(),
            Content::Listing(_) => self.following(),
        };
        let bytes = choose(&self.file, self.model, &tape, format != "bin", choice)?;
        Ok(if format == "png" { picture_of(&bytes) } else { bytes })
    }

    fn first_rem(&self) -> Result<Vec<u8>> {
        match self.program()?.lines().next().map(|line| line.body) {
            Some([first, code @ .., _]) if Some(*first) == Keyword::Rem.code(self.model) => Ok(code.to_vec()),
            _ => bail!("{}: a ZX81 keeps machine code in a REM in its first line, and there is none", self.file),
        }
    }
}

fn choose(name: &str, model: Model, tape: &Tape, wants_screen: bool, choice: Option<&str>) -> Result<Vec<u8>> {
    let data = |file: &TapeFile| {
        let has_header = Header::in_block(&tape.blocks[file.block]).is_some();
        tape.blocks.get(file.block + usize::from(has_header)).map_or(&[][..], |block| tape::contents(block))
    };
    let is_screen = |file: &TapeFile| data(file).len() == usize::from(SCREEN_LENGTH);
    let files = tape.files(model);
    let mut found: Vec<_> = (1..).zip(files.iter().filter(|file| file.program.is_none() && file.length > 0)).collect();
    let list: String =
        found.iter().map(|(number, file)| format!("\n  {number}: {}", super::encode::describe(file))).collect();
    found.retain(|(number, file)| {
        let is_named = |choice: &str| file.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(choice));
        choice.is_none_or(|choice| choice.parse() == Ok(*number) || is_named(choice))
            && (!wants_screen || is_screen(file))
    });
    // Beside a loading screen, the other file is the binary that is meant.
    if !wants_screen && found.iter().any(|(_, file)| !is_screen(file)) {
        found.retain(|(_, file)| !is_screen(file));
    }
    let kind = if wants_screen { "screen" } else { "file of bytes" };
    match (&found[..], choice) {
        ([(_, only)], _) => Ok(data(only).to_vec()),
        ([], Some(choice)) => bail!("{name} has no {kind} that is numbered or named {choice}{list}"),
        ([], None) => bail!("{name} has no {kind}{list}"),
        _ => bail!("{name} has more than one {kind}; choose with --file N or --file NAME{list}"),
    }
}

fn picture_of(screen: &[u8]) -> Vec<u8> {
    let mut machine = Machine::new(Model::Zx48, 16);
    (DISPLAY_FILE..).zip(screen).for_each(|(address, &byte)| machine.memory.set_byte(address, byte));
    picture::screenshot(&machine.unblanked_frame())
}

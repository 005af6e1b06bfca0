//! A program as a file of any format, with a list of whatever that file cannot hold.

use anyhow::{Context, Result, bail};
use sinclair_interpreter::{Content, Program, Tape, TapeFile};
use sinclair_machine::Family;

use super::recording::to_wav;
use super::{Source, extension};

/// A file that is ready to be written.
pub struct Encoded {
    /// These are its contents.
    pub bytes: Vec<u8>,
    /// This is the tape that it holds, unless it is text or sound.
    pub tape: Option<Tape>,
    /// These are the things that it lacks, in words that can follow "dropped".
    pub dropped: Vec<String>,
}

impl Source {
    /// Encodes it in the format that the extension of `file` names. If `is_alone`, a tape ends before its next program.
    pub fn encode(&self, file: &str, is_alone: bool) -> Result<Encoded> {
        let (model, extension, mut dropped) = (self.model, extension(file), Vec::new());
        let (bytes, tape) = match (extension.as_str(), model.family()) {
            ("bas" | "txt", _) => (to_text(self, &mut dropped)?, None),
            ("p" | "81", Family::Zx81) => {
                let tape = to_tape(self, true, &mut dropped)?;
                dropped.extend(
                    self.program().ok().as_ref().and_then(Program::name).map(|it| format!("the name \"{it}\"")),
                );
                (tape.to_p().context("the tape is empty")?, Some(tape))
            }
            ("tap", Family::Spectrum) => {
                let tape = to_tape(self, is_alone, &mut dropped)?;
                (tape.to_tap().context("a block is too long for a .tap file; write a .tzx")?, Some(tape))
            }
            ("tzx", _) => {
                let tzx = to_tape(self, is_alone, &mut dropped)?.to_tzx(&self.name);
                let tape = Tape::from_tzx(&tzx).ok();
                (tzx, tape)
            }
            ("wav", _) => (to_wav(&to_tape(self, is_alone, &mut dropped)?, &self.name)?, None),
            ("tap", _) => bail!("a .tap file cannot hold a {model} program; write a .p or .tzx"),
            ("p" | "81", _) => bail!("a .{extension} file cannot hold a {model} program; write a .tap or .tzx"),
            _ => bail!("{file}: the name must end in .bas, .txt, .p, .81, .tap, .tzx or .wav"),
        };
        if let Content::Tape(tape) = &self.content {
            dropped.extend(tape.extras().iter().map(|extra| format!("the .tzx file's {extra}")));
        }
        dropped.extend(self.is_snapshot().then(|| "the snapshot's screen, registers and other memory".to_owned()));
        if self.listing.as_ref().is_some_and(|listing| listing.has_comments) {
            dropped.push("the text's comments and prose".to_owned());
        }
        Ok(Encoded { bytes, tape, dropped })
    }
}

pub(super) fn describe(file: &TapeFile) -> String {
    let name = file.name.as_ref().map_or(String::new(), |name| format!("\"{name}\" "));
    format!("{name}{}, {} bytes", file.description, file.length)
}

fn to_text(source: &Source, dropped: &mut Vec<String>) -> Result<Vec<u8>> {
    if let Content::Tape(tape) = &source.content {
        let mut files = tape.files(source.model);
        if let Some(first) = files.iter().position(|file| file.program.is_some()) {
            files.remove(first);
        }
        dropped.extend(files.iter().map(describe));
        if tape.family() == Family::Zx81 {
            dropped.push("the screen and system variables that were saved with the program".to_owned());
        }
    }
    Ok(source.to_text()?.into_bytes())
}

fn to_tape(source: &Source, is_alone: bool, dropped: &mut Vec<String>) -> Result<Tape> {
    let mut program = match &source.content {
        Content::Listing(program) => program.clone(),
        Content::Tape(tape) if tape.blocks.is_empty() => source.program()?,
        Content::Tape(tape) => {
            let (mut tape, files) = (tape.clone(), tape.files(source.model));
            let next = files.iter().enumerate().filter(|file| file.1.program.is_some()).nth(1);
            if let Some((index, next)) = next.filter(|_| is_alone) {
                dropped.extend(files[index..].iter().map(describe));
                tape.blocks.truncate(next.block);
            }
            return Ok(tape);
        }
    };
    let own_name = program.name().map(str::to_owned);
    program.set_name(&source.name);
    let mut tape = Tape::from_program(&program);
    let saved = tape.files(source.model).pop().and_then(|file| file.program);
    let saved = saved.filter(|saved| saved.lines().eq(program.lines())).context("the program is too long to save")?;
    if let Some(name) = own_name.filter(|name| saved.name() != Some(name)) {
        dropped.push(format!("part of the name \"{name}\""));
    }
    if let (Some(line), None) = (program.autostart(), saved.autostart()) {
        dropped.push(format!("the autostart, since there is no line {line} or later"));
    }
    if source.model != source.model.family().usual_model() && tape.likely_model() != source.model {
        dropped.push(format!("the machine; run the tape with --machine {}", source.model));
    }
    dropped
        .extend(source.attachments().iter().map(|device| format!("the {device}; run the tape with --attach {device}")));
    match &source.following {
        Some(blocks) => tape.blocks.extend(blocks.iter().cloned()),
        None => dropped.extend(source.includes().iter().map(|include| format!("the included {}", include.file))),
    }
    Ok(tape)
}

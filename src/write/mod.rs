//! The one way to write a file. A file appears whole or not at all, and a device or a pipe is written to, never
//! replaced.
//!
//! A command [claims](Outputs::claim) each of its files before it does any work, fills them, and then
//! [commits](commit) them together. [`replace`] and [`beside`] are for callers who know that nothing will be lost.

pub mod kind;
mod system;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

use self::kind::Kind;
use self::system::{is_device, is_same_name, open_device, rename, resolve};

/// How much of an existing file is read to judge it. No tape that can be opened is longer.
const MOST_JUDGED: u64 = 32 << 20;

/// The files that one command reads and writes.
#[derive(Default)]
pub struct Outputs {
    overwrite: bool,
    is_repeatable: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// With `overwrite`, any file may be replaced.
    pub fn new<P: AsRef<Path>>(overwrite: bool, inputs: impl IntoIterator<Item = P>) -> Self {
        let inputs = inputs.into_iter().map(|input| resolve(input.as_ref())).collect();
        Self { overwrite, inputs, ..Self::default() }
    }

    /// Says that the work costs nothing to do again. The refusal of a file that has no mark can then wait for the
    /// commit, which lets it stand if the new bytes are the same.
    pub fn repeatable(self) -> Self {
        Self { is_repeatable: true, ..self }
    }

    /// Checks that `path` can be written and that nothing would be lost. The file is untouched until the commit.
    pub fn claim(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        let mut output = Output::open(path)?;
        let Sink::Staged { target, .. } = &output.sink else { return Ok(output) };
        let is_claimed = self.claimed.iter().any(|other| is_same_name(other, target));
        ensure!(!is_claimed, "{} is named for two outputs", path.display());
        self.claimed.push(target.clone());
        if self.overwrite || !target.exists() {
            return Ok(output);
        }
        ensure!(!self.inputs.contains(target), refusal(path, "is an input"));
        ensure!(!is_read_only(target), refusal(path, "is read-only"));
        let mut start = Vec::new();
        let read = File::open(target).and_then(|file| file.take(MOST_JUDGED).read_to_end(&mut start));
        read.map_err(|_| refusal(path, "cannot be read"))?;
        if !start.is_empty() && !kind.recognises(&start) {
            ensure!(self.is_repeatable && kind.may_lack_a_mark(), refusal(path, kind.objection()));
            output.must_match = Some(kind.objection());
        }
        Ok(output)
    }
}

fn refusal(path: &Path, reason: &str) -> anyhow::Error {
    anyhow!("{} {reason}, so it is not replaced; --overwrite replaces it", path.display())
}

/// A file on its way. Dropping it leaves the old one as it was.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    /// The objection to replacing the old file, if that is allowed only with the same bytes.
    must_match: Option<&'static str>,
}

enum Sink {
    /// The temporary file is made at the first write, so that a command which is killed before then leaves nothing.
    Staged { file: Option<NamedTempFile>, target: PathBuf },
    /// It is opened at the first write, because opening a pipe waits for its reader.
    Device(Option<File>),
    /// A device's bytes, kept back so that they can be sought in.
    Spooled(File),
}

impl Output {
    fn open(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder", path.display());
        let sink = if is_device(path)? {
            Sink::Device(None)
        } else {
            let target = resolve(path);
            temporary(&target.with_file_name("")).with_context(|| cannot_write(path))?;
            Sink::Staged { file: None, target }
        };
        Ok(Self { path: path.to_owned(), sink, must_match: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes [`Seek`] work on a pipe too.
    pub fn seekable(mut self) -> Result<Self> {
        if let Sink::Device(_) = self.sink {
            self.sink = Sink::Spooled(tempfile::tempfile().with_context(|| cannot_write(&self.path))?);
        }
        Ok(self)
    }

    /// Adds bytes, with the file's name in any error.
    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Result<Self> {
        self.write_all(bytes.as_ref()).with_context(|| cannot_write(&self.path))?;
        Ok(self)
    }

    fn file(&mut self) -> io::Result<&mut File> {
        Ok(match &mut self.sink {
            Sink::Staged { file: Some(file), .. } => file.as_file_mut(),
            Sink::Staged { file, target } => file.insert(temporary(&target.with_file_name(""))?).as_file_mut(),
            Sink::Spooled(file) | Sink::Device(Some(file)) => file,
            Sink::Device(closed) => closed.insert(open_device(&self.path)?),
        })
    }

    fn differs(&self) -> io::Result<bool> {
        let Sink::Staged { file: Some(file), target } = &self.sink else { return Ok(true) };
        let [mut old, mut new] = [File::open(target)?, file.reopen()?].map(BufReader::new);
        loop {
            let (old_part, new_part) = (old.fill_buf()?, new.fill_buf()?);
            let length = old_part.len().min(new_part.len());
            if length == 0 || old_part[..length] != new_part[..length] {
                return Ok(old_part != new_part);
            }
            old.consume(length);
            new.consume(length);
        }
    }

    fn persist(mut self) -> io::Result<()> {
        self.file()?;
        match self.sink {
            Sink::Staged { file: Some(file), target } => {
                if target.exists() {
                    // Without this a power cut could leave neither the old bytes nor the new.
                    file.as_file().sync_data()?;
                }
                rename(file.into_temp_path(), &target)?;
            }
            Sink::Spooled(mut file) => {
                file.rewind()?;
                io::copy(&mut file, &mut open_device(&self.path)?)?;
            }
            Sink::Staged { file: None, .. } | Sink::Device(_) => {}
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }
}

/// Puts the files in their places, unless one of them is refused.
pub fn commit(outputs: impl IntoIterator<Item = Output>) -> Result<()> {
    let outputs: Vec<_> = outputs.into_iter().collect();
    for (output, objection) in outputs.iter().filter_map(|output| Some((output, output.must_match?))) {
        let differs = output.differs().with_context(|| cannot_write(&output.path))?;
        ensure!(!differs, refusal(&output.path, objection));
    }
    let persist = |output: Output| {
        let context = cannot_write(&output.path);
        output.persist().context(context)
    };
    // One that fails does not cost the others.
    outputs.into_iter().map(persist).fold(Ok(()), Result::and)
}

/// Commits those that could be finished, and gives the first failure.
pub fn commit_finished(outputs: impl IntoIterator<Item = Result<Output>>) -> Result<()> {
    let (finished, failed): (Vec<_>, Vec<_>) = outputs.into_iter().partition(Result::is_ok);
    let committed = commit(finished.into_iter().flatten());
    failed.into_iter().try_for_each(|failure| failure.map(drop)).and(committed)
}

/// Writes a file whatever it held, unless it is read-only.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(!is_read_only(path), "{} is read-only", path.display());
    commit([Output::open(path)?.with(bytes)?])
}

/// Writes a new file under the first of `NAME.EXT`, `NAME-2.EXT`... that is free in any letter case.
pub fn beside(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let taken: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name()).collect();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem}-{number}.{extension}")));
    let free = names.find(|name| !taken.iter().any(|other| other.eq_ignore_ascii_case(name))).unwrap_or_default();
    let (path, mut file) = (folder.join(free), temporary(folder)?);
    file.write_all(bytes)?;
    file.persist_noclobber(&path)?;
    Ok(path)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    resolve(one) == resolve(other)
}

/// A rename would replace such a file all the same, be it marked so or another user's.
pub fn is_read_only(path: &Path) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    path.metadata().is_ok_and(|old| {
        old.is_file() && (old.permissions().readonly() || File::options().append(true).open(path).is_err_and(is_denied))
    })
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn temporary(folder: &Path) -> io::Result<NamedTempFile> {
    // Made this way it has the permissions of any new file.
    tempfile::Builder::new().prefix(".sinclair-").make_in(folder, |path| File::create_new(path))
}

//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Whether `stream` may be coloured.
pub fn is_coloured(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to standard output. A reader that has gone away is no error, so the exit status stays the command's.
pub fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub fn error(message: impl Display) {
    labelled("error", 31, message);
}

#[allow(dead_code)]
pub fn warning(message: impl Display) {
    labelled("warning", 33, message);
}

#[allow(dead_code)]
pub fn note(message: impl Display) {
    labelled("note", 36, message);
}

fn labelled(label: &str, colour: u8, message: impl Display) {
    let mut stderr = io::stderr().lock();
    // There is nowhere left to report a failure.
    let _ = if is_coloured(&stderr) {
        writeln!(stderr, "\x1b[1;{colour}m{label}:\x1b[0m {message}")
    } else {
        writeln!(stderr, "{label}: {message}")
    };
}

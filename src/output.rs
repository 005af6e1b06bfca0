//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use sinclair_frontend::message::{Level, Message};

/// Whether `stream` may be coloured.
pub fn is_coloured(stream: &impl IsTerminal) -> bool {
    // The older console shows escape codes as text until it has been asked to obey them, which this does.
    #[cfg(windows)]
    if stream.is_terminal() && !crossterm::ansi_support::supports_ansi() {
        return false;
    }
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The text with each control code but tabs and line ends spelled out, as `\u001b`. JSON stays valid.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_layout = matches!(character, '\n' | '\t') || text[at..].starts_with("\r\n");
        let turns_text_round = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if character.is_control() && !is_layout || turns_text_round {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Writes to standard output, as [`printable`] text.
pub fn print(text: impl AsRef<str>) -> io::Result<()> {
    print_styled(&printable(text.as_ref()))
}

/// Writes text that has colours of our own. Whatever in it came from a file must have been made [`printable`].
/// A reader that has gone away is no error, so the exit status stays the command's.
pub fn print_styled(text: &str) -> io::Result<()> {
    write(text).or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Does the same for a caller that stops when the reader has gone.
pub fn write(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.map_err(|error| io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub fn error(message: impl Display) {
    tell(Message::error(message));
}

pub fn warning(message: impl Display) {
    tell(Message::warning(message));
}

pub fn note(message: impl Display) {
    tell(Message::note(message));
}

static HELD: Mutex<Option<Vec<Message>>> = Mutex::new(None);

fn held() -> MutexGuard<'static, Option<Vec<Message>>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps messages back for as long as it lives, while something else has the terminal.
pub struct HeldMessages(());

impl HeldMessages {
    pub fn new() -> Self {
        *held() = Some(Vec::new());
        Self(())
    }

    pub fn latest(&self) -> Option<String> {
        held().as_ref()?.last().map(|Message { level, text }| format!("{level}: {text}"))
    }
}

impl Drop for HeldMessages {
    fn drop(&mut self) {
        let messages = held().take();
        messages.into_iter().flatten().for_each(tell);
    }
}

/// Writes a message to standard error, as [`printable`] text.
pub fn tell(Message { level: label, text }: Message) {
    let message = printable(&text);
    if let Some(messages) = &mut *held() {
        return messages.push(Message { level: label, text: message });
    }
    let colour = match label {
        Level::Error => 31,
        Level::Warning => 33,
        Level::Note => 36,
    };
    let mut stderr = io::stderr().lock();
    // There is nowhere left to report a failure.
    let _ = if is_coloured(&stderr) {
        writeln!(stderr, "\x1b[1;{colour}m{label}:\x1b[0m {message}")
    } else {
        writeln!(stderr, "{label}: {message}")
    };
}

//! What the line REPL needs from a platform, and the transcript that it keeps there.

use anyhow::Result;
use sinclair_machine::Machine;

use super::Words;
use crate::message::{Level, Message};
use crate::platform::{Lent, Platform, Status};

/// A platform that also deals in lines of text and in named files, as a terminal or a pipe does.
pub trait Console: Platform {
    /// Says whether a person types the lines. A pipe gets no prompts, hints or questions.
    fn is_interactive(&self) -> bool;

    /// Says whether keys can come while a program runs.
    fn has_keyboard(&self) -> bool;

    /// Waits for a line. A console that shows the picture goes on showing it meanwhile.
    fn read_line(&mut self, request: Request, machine: &Machine, status: &Status) -> Entry;

    /// Gives what stood at the prompt, not yet entered, when the input ended.
    fn half_typed(&self) -> String;

    /// The program wants a key, and has none. A pipe gives its next line if that is one character, or empty for ENTER.
    /// A keyboard's keys come through [`Platform::exchange`] instead.
    fn ask_for_key(&mut self) -> Option<char>;

    /// Adds to the transcript.
    fn print(&mut self, text: &str);

    /// Adds whole lines to the transcript, more faintly than the program's output.
    fn hint(&mut self, lines: &str);

    /// Sets what Tab completes.
    fn complete_with(&mut self, words: Words);

    /// Says whether the machine's last frame was heard.
    fn is_sounding(&self) -> bool;

    /// Gives a number that nobody could foretell.
    fn random(&mut self) -> u16;

    /// Reads the file that the user has named, if there is one.
    fn read_file(&mut self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Writes that file, whatever it held.
    fn write_file(&mut self, name: &str, bytes: &[u8]) -> Result<()>;

    /// Shows whatever is yet to be shown. The error says that some of the transcript was lost.
    fn finish(&mut self) -> Result<()>;
}

/// How to ask for a line.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// This is what stands before it.
    pub prompt: String,
    /// This is what it starts as, on each side of the cursor.
    pub draft: (String, String),
    /// This says whether it belongs in the history.
    pub is_remembered: bool,
}

impl Request {
    pub(crate) fn question(prompt: String) -> Self {
        Self { prompt, ..Self::default() }
    }
}

/// What came of asking for a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The line has been entered.
    Line(String),
    /// The user has pressed Ctrl-C.
    Cancelled,
    /// The user has pressed Ctrl-D, or the pipe has ended.
    End,
    /// The session has to end without any question, as after a signal.
    Closed,
}

/// A console, shared between what the program prints and what the session says.
#[derive(Default)]
pub(crate) struct Transcript {
    pub console: Lent<Box<dyn Console>>,
    pub status: Status,
    /// This says whether any error has been told.
    pub has_failed: bool,
    pub is_closed: bool,
    /// This is a line that was typed at one prompt and is meant for the next.
    pub held_line: Option<String>,
    /// This is what has been printed since the last new line.
    row: String,
    /// This says whether the session has ended a row that the machine still takes to be open.
    has_ended_row: bool,
}

impl Transcript {
    /// Adds what the machine prints.
    pub fn print(&mut self, text: &str) {
        let is_repeated = !text.is_empty() && std::mem::take(&mut self.has_ended_row);
        let text = text.strip_prefix('\n').filter(|_| is_repeated).unwrap_or(text);
        match text.rsplit_once('\n') {
            Some((_, row)) => row.clone_into(&mut self.row),
            None => self.row += text,
        }
        self.console.print(text);
    }

    pub fn end_row(&mut self) {
        if !self.take_row().is_empty() {
            self.console.print("\n");
        }
    }

    /// Gives the open row, which the caller is to end.
    pub fn take_row(&mut self) -> String {
        self.has_ended_row |= !self.row.is_empty();
        std::mem::take(&mut self.row)
    }

    pub fn say(&mut self, lines: &str) {
        self.end_row();
        self.console.print(&lines.lines().flat_map(|line| [line, "\n"]).collect::<String>());
    }

    /// Says something that only a person needs to be told.
    pub fn hint(&mut self, lines: &str) {
        if self.console.is_interactive() {
            self.end_row();
            self.console.hint(lines);
        }
    }

    pub fn tell(&mut self, message: Message) {
        self.has_failed |= message.level == Level::Error;
        self.end_row();
        self.console.tell(message);
    }

    pub fn ask(&mut self, request: Request, machine: &Machine) -> Entry {
        self.end_row();
        if let Some(line) = self.held_line.take() {
            return Entry::Line(line);
        }
        let status = Status { paused: true, ..self.status.clone() };
        let entry = if self.is_closed { Entry::Closed } else { self.console.read_line(request, machine, &status) };
        self.is_closed = entry == Entry::Closed;
        entry
    }
}

//! Standard output, shared between what the program prints and what the session says.

use std::io::{self, Write};

use crate::output;

#[derive(Default)]
pub struct Transcript {
    unwritten: String,
    /// What has been printed since the last new line.
    row: String,
    /// The session has ended a row that the machine still takes to be open.
    has_ended_row: bool,
    is_closed: bool,
}

impl Transcript {
    /// What the machine prints.
    pub fn print(&mut self, text: &str) {
        let is_repeated = !text.is_empty() && std::mem::take(&mut self.has_ended_row);
        for character in text.strip_prefix('\n').filter(|_| is_repeated).unwrap_or(text).chars() {
            self.unwritten.push(character);
            if character == '\n' { self.row.clear() } else { self.row.push(character) }
        }
    }

    pub fn end_row(&mut self) {
        if !self.take_row().is_empty() {
            self.unwritten.push('\n');
        }
    }

    /// The open row, which the caller is to end.
    pub fn take_row(&mut self) -> String {
        self.has_ended_row |= !self.row.is_empty();
        std::mem::take(&mut self.row)
    }

    pub fn say(&mut self, lines: &str) {
        self.end_row();
        self.unwritten.extend(lines.lines().flat_map(|line| [line, "\n"]));
    }

    /// Says it more faintly than the program's output.
    pub fn aside(&mut self, lines: &str) {
        self.say(&if output::is_coloured(&io::stdout()) { format!("\x1b[2m{lines}\x1b[0m") } else { lines.to_owned() });
    }

    pub fn flush(&mut self) {
        let mut text = std::mem::take(&mut self.unwritten);
        if text.is_empty() {
            return;
        }
        if crossterm::terminal::is_raw_mode_enabled().unwrap_or(false) && io::IsTerminal::is_terminal(&io::stdout()) {
            text = text.replace('\n', "\r\n");
        }
        let mut stdout = io::stdout().lock();
        self.is_closed |= stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).is_err();
    }

    /// Whether its reader has gone away.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

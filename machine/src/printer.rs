//! The ZX Printer or TS2040: 256 dots across, on a roll of paper.
//!
//! The firmware prints whole rows. Machine code can also drive the stylus through port 251, where a write has the
//! stylus in bit 7 and motor-off in bit 2, and a read has start-of-line in bit 7, no-printer in bit 6 and the dot
//! pulse in bit 0. Here the printer is never behind: both signals are always up while the motor runs, and a line
//! starts when the code has polled for each. With the motor off both are down.
//!
//! The printer looks only at A2, so it clashes with many other add-ons, and an owner of those unplugged it. Here it
//! stays off the bus until a program names its own port.

use crate::Overflow;

/// Rows on a roll. An endless LPRINT must not fill the host's memory.
const ROLL: usize = 32_768;
/// No serial row has more bytes than this, unless its program keeps putting the count of columns back.
const WIDEST_ROW: usize = 1024;
const PORT: u8 = 251;
const A2: u8 = 0x04;
const STYLUS: u8 = 0x80;
const ABSENT: u8 = 0x40;
const SIGNALS: u8 = 0x81;
const MOTOR_OFF: u8 = 0x04;

/// A line of dots across the paper, with the leftmost in bit 7 of the first byte.
pub type ScanLine = [u8; 32];

/// The printer and what it has printed.
#[derive(Clone, Debug, Default)]
pub struct Printer {
    rows: Vec<String>,
    paper: Vec<ScanLine>,
    /// What came after the end of the roll.
    pub overflow: Overflow,
    /// The serial port has sent this much of a row.
    typed: String,
    is_plugged_in: bool,
    motor: bool,
    polls: u8,
    /// The line under the stylus, and how many of its dots have passed.
    line: Option<(ScanLine, usize)>,
}

impl Printer {
    /// The rows of text. What machine code drew dot by dot is only on the [`paper`](Self::paper).
    pub fn rows(&self) -> &[String] {
        &self.rows
    }

    /// Everything printed, as dots.
    pub fn paper(&self) -> &[ScanLine] {
        &self.paper
    }

    /// Whether anything was lost because the roll of 32,768 rows had run out.
    pub fn is_out_of_paper(&self) -> bool {
        self.overflow.count > 0
    }

    /// `pixels` is eight scan lines of 32 bytes.
    pub fn print_row(&mut self, text: String, pixels: [u8; 256]) {
        // The dots depend on the font, so they count only where the text does not say it all.
        let meaning = [text.as_bytes(), if text.contains(['░', '[']) { &pixels } else { &[] }].concat();
        if self.feed(pixels.as_chunks().0, &meaning) {
            self.rows.push(text);
        }
    }

    /// Takes a character from the Spectrum 128's serial port. Its rows are too wide for the paper, and are only text.
    pub fn type_text(&mut self, text: &str) {
        match text {
            "\n" => {
                let row = std::mem::take(&mut self.typed).trim_end_matches(' ').to_owned();
                if self.feed(&[], row.as_bytes()) {
                    self.rows.push(row);
                }
            }
            _ if self.typed.len() < WIDEST_ROW => self.typed.push_str(text),
            _ => self.overflow.add(text.as_bytes()),
        }
    }

    /// Prints one line of dots, which is no part of a row of text.
    pub fn print_line(&mut self, dots: ScanLine) {
        self.feed(&[dots], &dots);
    }

    fn feed(&mut self, lines: &[ScanLine], meaning: &[u8]) -> bool {
        let has_room = !self.is_out_of_paper() && self.rows.len() < ROLL && self.paper.len() + lines.len() <= ROLL * 8;
        if has_room {
            self.paper.extend(lines)
        } else {
            self.overflow.add(meaning)
        }
        has_room
    }

    /// Says whether it answers a port with this low byte.
    pub(crate) fn is_selected_by(&mut self, low: u8) -> bool {
        self.is_plugged_in |= low == PORT;
        self.is_plugged_in && low & A2 == 0
    }

    pub(crate) fn read(&mut self) -> u8 {
        self.polls = self.polls.saturating_add(1);
        if self.motor { !ABSENT } else { !(ABSENT | SIGNALS) }
    }

    pub(crate) fn write(&mut self, value: u8) {
        let polls = std::mem::take(&mut self.polls);
        if self.motor && polls >= 2 {
            self.line.get_or_insert_default();
        }
        self.motor = value & MOTOR_OFF == 0;
        let Some((mut line, mut dots)) = self.line.take() else { return };
        if polls > 0 {
            line[dots / 8] |= (value & STYLUS) >> (dots % 8);
            dots += 1;
        }
        if dots == 256 || !self.motor {
            self.feed(&[line], &line);
        } else {
            self.line = Some((line, dots));
        }
    }
}

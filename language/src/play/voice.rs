//! Reading one PLAY string, a step at a time.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use super::{Mistake, Stage};
use crate::report::Report;

/// These are lengths 0 to 12, in 96ths of a semibreve. Only a tie can name length 0, and the last three are triplets.
const LENGTHS: [u16; 13] = [128, 6, 9, 12, 18, 24, 36, 48, 72, 96, 4, 8, 16];
const FIRST_TRIPLET: u8 = 10;
const MOST_TIED_NOTES: usize = 10;
const DEEPEST_BRACKETS: usize = 4;
/// The notes A to G lie this many semitones above C.
const SEMITONES: [u8; 7] = [9, 11, 0, 2, 4, 5, 7];
/// These are the sound chip's envelope shapes for W0 to W7.
const SHAPES: [u8; 8] = [0, 4, 11, 13, 8, 12, 14, 10];
const SMALL_LETTER: u8 = 0x20;
/// The ROM gives a rest this many semitones.
pub(super) const REST: u8 = 0x80;

/// What a string asks for next.
pub(super) enum Step {
    /// Only the voice's own state has changed.
    Done,
    /// A note is next, and `lengths` says how long it lasts.
    Note,
    End,
    Halt,
    Tempo(u8),
    Mixer(u8),
    Volume(u8),
    UseEnvelope,
    EnvelopeShape(u8),
    EnvelopePeriod(u16),
    MidiChannel,
    MidiByte,
}

/// One string, and how far it has been read.
pub(super) struct Voice {
    /// This is what is left of the note that is sounding, and then the lengths of the rest of its triplet.
    pub lengths: VecDeque<u16>,
    string: Range<u16>,
    at: u16,
    /// The step or note that is being read starts here.
    mark: u16,
    octave: u8,
    usual_length: u8,
    /// These places follow each `(` that is waiting for its `)`.
    openings: Vec<u16>,
    /// These places follow each `)` whose phrase is being played again.
    closings: Vec<u16>,
    /// A `)` has had no `(`.
    repeats_for_ever: bool,
}

impl Voice {
    pub fn new(string: Range<u16>) -> Self {
        Self {
            lengths: VecDeque::new(),
            at: string.start,
            mark: string.start,
            string,
            octave: 5,
            usual_length: 5,
            openings: Vec::new(),
            closings: Vec::new(),
            repeats_for_ever: false,
        }
    }

    /// Reads one command, or the length of the next note.
    pub fn step(&mut self, text: &impl Stage) -> Result<Step, Mistake> {
        self.peek(text);
        self.mark = self.at;
        let Some(letter) = self.take(text) else { return Ok(Step::End) };
        Ok(match letter {
            b'N' => Step::Done,
            b'!' => std::iter::from_fn(|| self.take(text)).find(|&code| code == b'!').map_or(Step::End, |_| Step::Done),
            b'(' => self.open_bracket().map(|()| Step::Done)?,
            b')' => self.close_bracket().map(|()| Step::Done)?,
            b'O' => {
                self.octave = self.low_byte(text, 0..=8, "O takes an octave from 0 to 8")?;
                Step::Done
            }
            b'T' => match self.number(text)? {
                tempo @ 60..=240 => Step::Tempo(tempo as u8),
                _ => return Err(self.mistake(Report::OutOfRange, "T takes a tempo from 60 to 240")),
            },
            b'M' => Step::Mixer(self.low_byte(text, 0..=63, "M takes a number from 0 to 63")?),
            b'V' => Step::Volume(self.low_byte(text, 0..=15, "V takes a volume from 0 to 15")?),
            b'U' => Step::UseEnvelope,
            b'W' => {
                Step::EnvelopeShape(SHAPES[usize::from(self.low_byte(text, 0..=7, "W takes a shape from 0 to 7")?)])
            }
            b'X' => Step::EnvelopePeriod(self.number(text)?),
            b'Y' => self.low_byte(text, 1..=16, "Y takes a MIDI channel from 1 to 16").map(|_| Step::MidiChannel)?,
            b'Z' => self.number(text).map(|_| Step::MidiByte)?,
            b'H' => Step::Halt,
            _ => {
                self.at = self.mark;
                self.lengths =
                    if letter.is_ascii_digit() { self.tied_lengths(text)? } else { [length(self.usual_length)].into() };
                Step::Note
            }
        })
    }

    /// Reads a note with its sharps and flats, and gives its semitones above the octave's C, or [`REST`].
    pub fn semitones(&mut self, text: &impl Stage) -> Result<Option<u8>, Mistake> {
        self.peek(text);
        self.mark = self.at;
        let mut semitones = 0_u8;
        while let Some(code) = self.take(text) {
            semitones = match code {
                b'&' => return Ok(Some(REST)),
                b'#' => semitones.wrapping_add(1),
                b'$' => semitones.wrapping_sub(1),
                b'a'..=b'g' | b'A'..=b'G' => {
                    let natural = SEMITONES[usize::from((code | SMALL_LETTER) - b'a')];
                    return Ok(Some(semitones.wrapping_add(natural + if code.is_ascii_uppercase() { 12 } else { 0 })));
                }
                _ => {
                    self.mark = self.at.wrapping_sub(1);
                    return Err(self.mistake(Report::InvalidNoteName, why_no_note(code)));
                }
            };
        }
        Ok(None)
    }

    /// Gives the number of the note that lies so many semitones above the octave's C.
    pub fn note(&self, semitones: u8) -> Result<u8, Mistake> {
        match semitones.wrapping_add(12 * self.octave) {
            note @ ..128 => Ok(note),
            _ => Err(self.mistake(Report::NoteOutOfRange, "notes go from O0c up to eight semitones above O8B")),
        }
    }

    /// Reads a length and its ties. A triplet gives three notes their lengths, and a tie adds to the last so far.
    fn tied_lengths(&mut self, text: &impl Stage) -> Result<VecDeque<u16>, Mistake> {
        let mut number = self.low_byte(text, 1..=12, "a length is 1 to 12, and N parts it from another number")?;
        let mut lengths = VecDeque::from([0_u16]);
        loop {
            let last = lengths.len() - 1;
            lengths[last] = lengths[last].wrapping_add(length(number));
            if number < FIRST_TRIPLET {
                self.usual_length = number;
            } else {
                lengths.extend([length(number); 2]);
            }
            if lengths.len() > MOST_TIED_NOTES {
                return Err(self.mistake(Report::TooManyTiedNotes, "at most four triplets can be tied together"));
            }
            if self.peek(text) != Some(b'_') {
                return Ok(lengths);
            }
            self.take(text);
            number = self.number(text)? as u8;
        }
    }

    fn open_bracket(&mut self) -> Result<(), Mistake> {
        if self.openings.len() == DEEPEST_BRACKETS {
            return Err(self.too_many_brackets());
        }
        self.openings.push(self.at);
        Ok(())
    }

    fn close_bracket(&mut self) -> Result<(), Mistake> {
        if self.closings.last() != Some(&self.at) {
            // There is one more level here, for a `)` that has no `(`.
            if self.closings.len() > DEEPEST_BRACKETS {
                return Err(self.too_many_brackets());
            }
            self.closings.push(self.at);
            let opening = self.openings.pop();
            self.repeats_for_ever |= opening.is_none();
            self.at = opening.unwrap_or(self.string.start);
        } else if self.closings.len() == 1 && self.repeats_for_ever {
            self.openings.pop();
            self.at = self.string.start;
        } else {
            self.closings.pop();
        }
        Ok(())
    }

    fn too_many_brackets(&self) -> Mistake {
        self.mistake(Report::TooManyBrackets, "brackets can be nested four deep")
    }

    /// Gives the next character, after any blanks.
    fn peek(&mut self, text: &impl Stage) -> Option<u8> {
        while self.at != self.string.end && matches!(text.byte(self.at), b' ' | b'\r') {
            self.at = self.at.wrapping_add(1);
        }
        (self.at != self.string.end).then(|| text.byte(self.at))
    }

    fn take(&mut self, text: &impl Stage) -> Option<u8> {
        self.peek(text).inspect(|_| self.at = self.at.wrapping_add(1))
    }

    /// Reads digits, of which there may be none. Like the ROM, it looks for neither blanks nor the end of the string.
    fn number(&mut self, text: &impl Stage) -> Result<u16, Mistake> {
        let mut number = 0_u16;
        while let digit @ b'0'..=b'9' = text.byte(self.at) {
            self.at = self.at.wrapping_add(1);
            let longer = number.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
            number = longer.ok_or_else(|| self.mistake(Report::PlayNumberTooBig, "no number may be beyond 65535"))?;
        }
        Ok(number)
    }

    /// Most commands look only at the low byte of their number, so V256 is V0.
    fn low_byte(&mut self, text: &impl Stage, range: RangeInclusive<u8>, rule: &'static str) -> Result<u8, Mistake> {
        let number = self.number(text)? as u8;
        if range.contains(&number) { Ok(number) } else { Err(self.mistake(Report::OutOfRange, rule)) }
    }

    fn mistake(&self, report: Report, rule: &'static str) -> Mistake {
        Mistake { report, place: self.mark..self.at, rule }
    }
}

/// A tie can name a length beyond 12, for which the ROM reads its own code. Here that is as long as length 0.
fn length(number: u8) -> u16 {
    *LENGTHS.get(usize::from(number)).unwrap_or(&LENGTHS[0])
}

fn why_no_note(code: u8) -> &'static str {
    const COMMANDS: &[u8] = b"HMNOTUVWXYZ";
    match code {
        _ if COMMANDS.contains(&code) || b"()!".contains(&code) || code.is_ascii_digit() => {
            "only a note or & can follow a length, # or $, and a triplet needs three in a row"
        }
        _ if COMMANDS.contains(&code.to_ascii_uppercase()) => "a command must be a capital letter",
        b'_' => "a tie goes between two lengths, as in 3_5c",
        _ => "the notes are a to g and A to G, and & is a rest",
    }
}

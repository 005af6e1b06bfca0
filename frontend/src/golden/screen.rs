//! All that a screen shows, in a form that does not depend on how our font is drawn.

use std::fmt::Write;

use sha1_smol::Sha1;
use sinclair_interpreter::{ExactText, screen_rows};
use sinclair_language::layout::zx81::{D_FILE, VARS};
use sinclair_machine::{Family, Frame, Machine};

use super::format::Format;

const BLACK_ON_WHITE: u8 = 0o70;
const BRIGHT: u8 = 0x40;
const FLASH: u8 = 0x80;
/// Black is `k`, as blue has the `b`.
const COLOUR_LETTERS: &[u8; 8] = b"kbrmgcyw";

pub(crate) struct Screen {
    pub(super) text: ExactText,
    /// A Spectrum has a border colour and 768 attributes.
    colours: Option<(u8, Vec<u8>)>,
    /// A ZX81 with another character set, or a TS2068 in another video mode, shows what its rows don't say.
    pub(super) special: Option<Frame>,
}

impl Screen {
    pub fn of(machine: &Machine, format: Format) -> Self {
        let text = match format {
            Format::First => ExactText { rows: screen_rows(machine), ..ExactText::default() },
            Format::Second => ExactText::of_screen(machine),
        };
        let has_colours = machine.model().family() == Family::Spectrum;
        Self {
            text,
            colours: has_colours.then(|| (machine.border & 7, machine.attributes().to_vec())),
            special: machine.has_special_display().then(|| still(machine)),
        }
    }

    pub(super) fn needs_picture(&self) -> bool {
        self.special.is_some() || self.text.rows.iter().any(|row| row.contains('░'))
    }

    pub fn hash(&self) -> Sha1 {
        let mut hash = Sha1::from(self.text.rows.join("\n"));
        self.text
            .drawn
            .iter()
            .map(|cell| &cell.2)
            .chain(self.text.graphics.values())
            .for_each(|dots| hash.update(dots));
        if let Some((border, attributes)) = &self.colours {
            hash.update(&[*border]);
            hash.update(attributes);
        }
        self.special.iter().for_each(|frame| hash.update(frame.pixels()));
        hash
    }

    /// Gives the colours, a letter a cell. Rows that are all black on white are left out, and so is a plain screen.
    pub(super) fn colours(&self) -> Vec<String> {
        let Some((border, attributes)) = &self.colours else { return Vec::new() };
        let row = |(number, row): (usize, &[u8])| {
            let colours = |shift: u8| -> String {
                let brighten =
                    |cell: u8, letter: char| if cell & BRIGHT == 0 { letter } else { letter.to_ascii_uppercase() };
                row.iter().map(|&cell| brighten(cell, letter(cell >> shift))).collect()
            };
            let flashes: String = row.iter().map(|cell| if cell & FLASH == 0 { ' ' } else { '*' }).collect();
            format!("{number:2}|{}|{}|{flashes}", colours(0), colours(3))
        };
        let mut rows: Vec<_> =
            attributes.chunks(32).enumerate().filter(|row| *row.1 != [BLACK_ON_WHITE; 32]).map(row).collect();
        if !rows.is_empty() || letter(*border) != 'w' {
            rows.insert(0, format!("border: {}", letter(*border)));
        }
        rows
    }
}

/// Gives the bytes that an ordinary picture is made from.
pub(super) fn display_bytes(machine: &Machine) -> Option<Vec<u8>> {
    let memory = &machine.memory;
    (!machine.has_special_display()).then(|| match machine.model().family() {
        Family::Zx81 => {
            memory.slice(D_FILE.get(memory), VARS.get(memory).saturating_sub(D_FILE.get(memory)).into()).to_vec()
        }
        Family::Spectrum => [machine.bitmap(), machine.attributes(), &[machine.border]].concat(),
    })
}

/// Gives the picture without what depends on the moment: the phase of FLASH, and stripes in the border.
pub(super) fn still(machine: &Machine) -> Frame {
    let mut machine = machine.clone();
    machine.settle_border();
    machine.still_frame()
}

/// Gives the user-defined graphics that are in the rows, each with the numbers that a program would POKE.
pub(super) fn graphics(text: &ExactText) -> Vec<String> {
    let line =
        |(letter, dots): (&char, &[u8; 8])| format!("\\{letter}: {}", dots.map(|bits| bits.to_string()).join(","));
    text.graphics.iter().map(line).collect()
}

/// Gives the rows that are not blank, each after its number.
pub(super) fn numbered(rows: &[String]) -> String {
    rows.iter().enumerate().filter(|(_, row)| !row.is_empty()).fold(String::new(), |mut text, (number, row)| {
        let _ = writeln!(text, "{number:2}|{row}");
        text
    })
}

fn letter(colour: u8) -> char {
    COLOUR_LETTERS[usize::from(colour & 7)].into()
}

//! The screen as rows of text. An inverse character is `[A]`, and block graphics are Unicode blocks.

use std::collections::{BTreeMap, HashMap};

use sinclair_language::charset::{self, FIRST_BLOCK, UDG_COUNT};
use sinclair_language::layout::spectrum::UDG;
use sinclair_language::layout::zx81::{D_FILE, VARS};
use sinclair_machine::{Family, Machine};

const ROWS: usize = 24;
const COLUMNS: usize = 32;

/// The eight lines of dots in a cell.
type Shape = [u8; 8];

/// Gives the screen's 24 rows, without trailing spaces. A Spectrum cell that is no character of the font is `░`.
pub fn screen_rows(machine: &Machine) -> Vec<String> {
    let memory = &machine.memory;
    if machine.model().family() == Family::Zx81 {
        let (start, end) = (D_FILE.get(memory).wrapping_add(1), VARS.get(memory));
        let file = memory.slice(start, usize::from(end.saturating_sub(start)));
        return file.split(|&code| code == charset::newline(Family::Zx81)).take(ROWS).map(zx81_row).collect();
    }
    let glyphs = Glyphs::of(machine);
    (0..ROWS).map(|row| glyphs.row(|line, column| screen_byte(machine, row, line, column))).collect()
}

fn screen_byte(machine: &Machine, row: usize, line: usize, column: usize) -> u8 {
    machine.shown_screen()[row / 8 * 2048 + row % 8 * 32 + line * 256 + column]
}

/// Rows of text in which no two different cells read alike, apart from those that are `░`.
///
/// On the Spectrum a user-defined graphic is `\a`, and so a backslash is `\\` and an opening bracket `\[`.
#[doc(hidden)]
#[derive(Default)]
pub struct ExactText {
    pub rows: Vec<String>,
    /// These are the row, column and dots of each cell that is `░`.
    pub drawn: Vec<(usize, usize, Shape)>,
    /// These are the user-defined graphics that are in the rows.
    pub graphics: BTreeMap<char, Shape>,
}

impl ExactText {
    pub fn of_screen(machine: &Machine) -> Self {
        match machine.model().family() {
            Family::Zx81 => Self { rows: screen_rows(machine), ..Self::default() },
            Family::Spectrum => Self::read(machine, ROWS, |row, line, column| screen_byte(machine, row, line, column)),
        }
    }

    /// Gives the printer's rows. If machine code has drawn on the paper too, they are only as [`screen_rows`] spells
    /// them.
    pub fn of_paper(machine: &Machine) -> Self {
        let (rows, paper) = (machine.printer.rows(), machine.printer.paper());
        if machine.model().family() == Family::Zx81 || paper.len() != 8 * rows.len() {
            return Self { rows: rows.to_vec(), ..Self::default() };
        }
        Self::read(machine, rows.len(), |row, line, column| paper[8 * row + line][column])
    }

    fn read(machine: &Machine, rows: usize, byte: impl Fn(usize, usize, usize) -> u8) -> Self {
        let (glyphs, mut text) = (Glyphs::of(machine), Self::default());
        let address = |index: u8| UDG.get(&machine.memory).wrapping_add(8 * u16::from(index));
        let graphic = |index: u8| (char::from(b'a' + index), machine.memory.array(address(index)));
        let graphics: Vec<(char, Shape)> = (0..UDG_COUNT).map(graphic).collect();
        for row in 0..rows {
            let mut spelled = String::new();
            for column in 0..COLUMNS {
                let shape: Shape = std::array::from_fn(|line| byte(row, line, column));
                let find = |shape: Shape| graphics.iter().find(|graphic| graphic.1 == shape);
                let graphic = || find(shape).zip(Some(false)).or(find(shape.map(|bits| !bits)).zip(Some(true)));
                if let Some((character, is_inverse)) = glyphs.character(shape) {
                    let escape = if matches!(character, "[" | "\\") { "\\" } else { "" };
                    spell(&mut spelled, [escape, character], is_inverse);
                } else if let Some((&(letter, shape), is_inverse)) = graphic() {
                    text.graphics.insert(letter, shape);
                    spell(&mut spelled, ["\\", letter.encode_utf8(&mut [0; 4])], is_inverse);
                } else {
                    text.drawn.push((row, column, shape));
                    spelled.push('░');
                }
            }
            text.rows.push(spelled.trim_end_matches(' ').to_owned());
        }
        text
    }
}

fn spell(row: &mut String, [escape, character]: [&str; 2], is_inverse: bool) {
    row.extend(if is_inverse { ["[", escape, character, "]"] } else { ["", escape, character, ""] });
}

pub(crate) fn zx81_row(codes: &[u8]) -> String {
    let mut row = String::new();
    for &code in codes {
        match charset::text(Family::Zx81, code) {
            Some(text) => row.push_str(text),
            None => row.push_str(&format!("\\{{{code}}}")),
        }
    }
    row.trim_end_matches(' ').to_owned()
}

/// The Spectrum's characters, by their shapes.
pub(crate) struct Glyphs(HashMap<[u8; 8], (u8, bool)>);

impl Glyphs {
    pub fn of(machine: &Machine) -> Self {
        let mut shapes = HashMap::with_capacity(256);
        for code in 33..FIRST_BLOCK {
            let shape: [u8; 8] = machine.memory.array(machine.model().font_address() + u16::from(code - 32) * 8);
            shapes.entry(shape).or_insert((code, false));
            shapes.entry(shape.map(|bits| !bits)).or_insert((code, true));
        }
        for quarters in 0..16u8 {
            let half = |pair: u8| [0x00, 0x0F, 0xF0, 0xFF][usize::from(pair & 3)];
            let shape = std::array::from_fn(|line| half(if line < 4 { quarters } else { quarters >> 2 }));
            shapes.insert(shape, (if quarters == 0 { b' ' } else { FIRST_BLOCK + quarters }, false));
        }
        Self(shapes)
    }

    /// Gives the character that has this shape, and whether it is inverse.
    fn character(&self, shape: Shape) -> Option<(&'static str, bool)> {
        let &(code, is_inverse) = if shape == [0; 8] { &(b' ', false) } else { self.0.get(&shape)? };
        Some((charset::text(Family::Spectrum, code)?, is_inverse))
    }

    /// Reads one row of cells, given the byte at each scan line and column.
    pub fn row(&self, byte: impl Fn(usize, usize) -> u8) -> String {
        let mut row = String::new();
        for column in 0..COLUMNS {
            match self.character(std::array::from_fn(|line| byte(line, column))) {
                Some((character, is_inverse)) => spell(&mut row, ["", character], is_inverse),
                None => row.push('░'),
            }
        }
        row.trim_end_matches(' ').to_owned()
    }
}

//! The screen as rows of text. An inverse character is `[A]`, and block graphics are Unicode blocks.

use std::collections::HashMap;

use sinclair_language::charset;
use sinclair_language::layout::spectrum::DISPLAY_FILE;
use sinclair_language::layout::zx81::{D_FILE, VARS};
use sinclair_machine::{Family, Machine};

const ROWS: usize = 24;
const COLUMNS: usize = 32;
const SPECTRUM_GRAPHICS: u8 = 128;

/// The screen's 24 rows, without trailing spaces. A Spectrum cell that is no character of the font is `░`.
pub fn screen_rows(machine: &Machine) -> Vec<String> {
    let memory = &machine.memory;
    if machine.model().family() == Family::Zx81 {
        let (start, end) = (D_FILE.get(memory).wrapping_add(1), VARS.get(memory));
        let file = memory.slice(start, usize::from(end.saturating_sub(start)));
        return file.split(|&code| code == charset::newline(Family::Zx81)).take(ROWS).map(zx81_row).collect();
    }
    let glyphs = Glyphs::of(machine);
    let row = |row: u16| {
        let start = DISPLAY_FILE + row / 8 * 2048 + row % 8 * 32;
        glyphs.row(|line, column| memory.byte(start + (line * 256 + column) as u16))
    };
    (0..ROWS as u16).map(row).collect()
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
        for code in 33..SPECTRUM_GRAPHICS {
            let shape: [u8; 8] = machine.memory.array(machine.model().font_address() + u16::from(code - 32) * 8);
            shapes.entry(shape).or_insert((code, false));
            shapes.entry(shape.map(|bits| !bits)).or_insert((code, true));
        }
        for quarters in 0..16u8 {
            let half = |pair: u8| [0x00, 0x0F, 0xF0, 0xFF][usize::from(pair & 3)];
            let shape = std::array::from_fn(|line| half(if line < 4 { quarters } else { quarters >> 2 }));
            shapes.insert(shape, (if quarters == 0 { b' ' } else { SPECTRUM_GRAPHICS + quarters }, false));
        }
        Self(shapes)
    }

    /// Reads one row of cells, given the byte at each scan line and column.
    pub fn row(&self, byte: impl Fn(usize, usize) -> u8) -> String {
        let mut row = String::new();
        for column in 0..COLUMNS {
            let found = self.0.get(&std::array::from_fn(|line| byte(line, column)));
            match found.and_then(|&(code, is_inverse)| Some((charset::text(Family::Spectrum, code)?, is_inverse))) {
                Some((text, false)) => row.push_str(text),
                Some((text, true)) => row.extend(["[", text, "]"]),
                None => row.push('░'),
            }
        }
        row.trim_end_matches(' ').to_owned()
    }
}

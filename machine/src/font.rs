//! The character sets: our own drawings, in `font.txt`, turned into bytes at compile time.
//!
//! They keep the margins of the originals (a blank top row and side columns, the bottom row for tails), because
//! programs magnify them. The ZX81's letters are the same drawings in its own order.

use crate::{Family, Machine};

/// Eight scan lines, with the leftmost pixel in bit 7.
type Glyph = [u8; 8];

/// The file has bands of twelve glyphs: a line of captions, then eight lines of `#` and `.`.
const DRAWINGS: &[u8] = include_bytes!("font.txt");
const GLYPHS_IN_BAND: usize = 12;
const LINES_IN_BAND: usize = 9;

const SPECTRUM: [Glyph; 96] = read_drawings();
const ZX81: [Glyph; 64] = zx81_set(&SPECTRUM);

/// The characters that have been redrawn looked like this in the pictures of format 1 goldens. Add to it when you
/// redraw one.
const FIRST_DRAWINGS: [(u8, u64); 5] = [
    (b'%', 0x0022_5428_142A_4400),
    (b'8', 0x0018_243C_4242_3C00),
    (b'x', 0x0000_446C_106C_4400),
    (b'{', 0x000C_1020_1010_0C00),
    (b'}', 0x0030_0804_0808_3000),
];

impl Machine {
    /// Puts the first release's drawings in the font's place, unless a ROM image is mapped.
    #[doc(hidden)]
    pub fn use_first_font(&mut self) {
        let mut font = SPECTRUM;
        for (character, lines) in FIRST_DRAWINGS {
            font[usize::from(character - b' ')] = lines.to_be_bytes();
        }
        let address = self.model.font_address();
        match self.model.family() {
            Family::Zx81 => self.provide(address, zx81_set(&font).as_flattened()),
            Family::Spectrum => self.provide(address, font.as_flattened()),
        }
    }
}

/// Gives the bytes that stand at the font's address.
pub(crate) fn bytes(family: Family) -> &'static [u8] {
    match family {
        Family::Zx81 => ZX81.as_flattened(),
        Family::Spectrum => SPECTRUM.as_flattened(),
    }
}

const fn read_drawings() -> [Glyph; 96] {
    let mut glyphs = [[0; 8]; 96];
    let (mut at, mut line, mut column) = (0, 0, 0);
    while at < DRAWINGS.len() {
        if DRAWINGS[at] == b'\n' {
            (line, column) = (line + 1, 0);
        } else {
            if DRAWINGS[at] == b'#' && line % LINES_IN_BAND != 0 {
                let glyph = line / LINES_IN_BAND * GLYPHS_IN_BAND + column / 9;
                glyphs[glyph][line % LINES_IN_BAND - 1] |= 0x80 >> (column % 9);
            }
            column += 1;
        }
        at += 1;
    }
    glyphs
}

const fn zx81_set(spectrum: &[Glyph; 96]) -> [Glyph; 64] {
    /// These are codes 11 to 63. The Spectrum has its pound sign where ASCII has the backquote.
    const TEXT: &[u8; 53] = b"\"`$:?()><=+-*/;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const HALVES: [u8; 4] = [0x00, 0xF0, 0x0F, 0xFF];
    let mut glyphs = [[0; 8]; 64];
    let mut at = 0;
    while at < 64 * 8 {
        let (code, line) = (at / 8, at % 8);
        let grey = 0xAA >> (line % 2);
        glyphs[code][line] = match (code, line) {
            (0..8, 0..4) => HALVES[code % 4],
            (0..8, _) => HALVES[code / 4],
            (8, _) | (9, 4..) | (10, 0..4) => grey,
            (9 | 10, _) => 0,
            _ => spectrum[(TEXT[code - 11] - b' ') as usize][line],
        };
        at += 1;
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn shapes_with_inverses(glyphs: &[Glyph]) -> HashSet<Glyph> {
        glyphs.iter().flat_map(|glyph| [*glyph, glyph.map(|line| !line)]).collect()
    }

    #[test]
    fn text_can_be_read_back_from_pixels() {
        assert_eq!(shapes_with_inverses(&ZX81).len(), 128);
        let with_block_graphics = [&SPECTRUM[..], &ZX81[1..8]].concat();
        assert_eq!(shapes_with_inverses(&with_block_graphics).len(), 2 * (96 + 7));
    }

    #[test]
    fn letters_and_digits_keep_their_margins() {
        for glyph in &ZX81[28..] {
            assert!(glyph[0] == 0 && glyph[7] == 0 && glyph[1] != 0 && glyph[6] != 0);
            assert!(glyph.iter().all(|line| line & 0x81 == 0));
        }
    }
}

//! A picture as character cells, for a terminal.
//!
//! A cell that is a glyph of the font in use, or a block graphic, becomes that character. Any other becomes braille,
//! with a dot for every four pixels by two. A user-defined graphic that would then look like another becomes its letter.

use std::collections::HashMap;

use sinclair_language::charset::UDG_COUNT;
use sinclair_language::layout::spectrum::{CHARS, UDG};
use sinclair_machine::{Family, Frame, Machine};

/// A cell with no more pixels than this holds at most two lines.
const THIN: u32 = 16;
/// These are the ZX81's characters from code 8. Few terminal fonts have the half greys, so a lighter grey stands for
/// them.
const ZX81_TEXT: &str = "▒░░\"£$:?()><=+-*/;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The blocks are in order of their quarters: 1 top left, 2 top right, 4 bottom left, 8 bottom right.
const BLOCKS: &str = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█";
const BRAILLE: u32 = 0x2800;
/// Each braille dot has this bit, by row and column.
const DOTS: [[u8; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];

type Shape = [u8; 8];

/// One character of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// This is the character that looks most like it.
    pub character: char,
    /// This is the character's colour, as an index of [`Frame::PALETTE`].
    pub ink: u8,
    /// This is the colour behind it.
    pub paper: u8,
}

impl Cell {
    /// Makes a cell that is all of one colour.
    pub fn blank(colour: u8) -> Self {
        Self { character: ' ', ink: if is_light(colour) { 0 } else { 7 }, paper: colour }
    }

    /// Says whether it is light on dark, which is the inverse of how these machines start.
    pub fn is_inverse(self) -> bool {
        self.ink % 8 > self.paper % 8
    }
}

/// The colours' numbers are in order of brightness.
fn is_light(colour: u8) -> bool {
    colour % 8 >= 4
}

/// Gives 24 rows of 32 cells, or of 64.
pub fn cells(machine: &Machine, frame: &Frame) -> Vec<Vec<Cell>> {
    let glyphs = glyphs(machine);
    let row = |row| (0..32 * frame.scale()).map(|column| cell(pixels(frame, row, column), &glyphs)).collect();
    (0..24).map(row).collect()
}

fn glyphs(machine: &Machine) -> HashMap<Shape, char> {
    let font = machine.model().font_address();
    let shapes =
        |start: u16| (0..).map(move |n: u16| machine.memory.array(machine.memory.decode(start.wrapping_add(n * 8))));
    let mut glyphs: HashMap<_, _> = match machine.model().family() {
        Family::Zx81 => ZX81_TEXT.chars().zip(shapes(font + 8 * 8)).map(|(text, shape)| (shape, text)).collect(),
        Family::Spectrum => {
            let text = || (' '..='~').map(|text| if text == '`' { '£' } else { text }).chain(['©']);
            let fonts = [CHARS.get(&machine.memory).wrapping_add(256), font].into_iter();
            let graphics: Vec<Shape> = shapes(UDG.get(&machine.memory)).take(UDG_COUNT.into()).collect();
            let letters = fonts.flat_map(|font| text().zip(shapes(font))).map(|(text, shape)| (shape, text));
            look_alikes(&graphics).chain(letters).collect()
        }
    };
    let half = |quarters: usize| [0x00, 0xF0, 0x0F, 0xFF][quarters & 3];
    let block = |quarters: usize| std::array::from_fn(|line| half(quarters >> (line / 4 * 2)));
    glyphs.extend(BLOCKS.chars().enumerate().map(|(quarters, text)| (block(quarters), text)));
    glyphs
}

fn pixels(frame: &Frame, row: usize, column: usize) -> [[u8; 8]; 8] {
    std::array::from_fn(|line| {
        let y = (Frame::BORDER_HEIGHT + row * 8 + line) * frame.scale();
        let start = y * frame.width() + Frame::BORDER_WIDTH * frame.scale() + column * 8;
        std::array::from_fn(|x| frame.pixels()[start + x])
    })
}

fn cell(pixels: [[u8; 8]; 8], glyphs: &HashMap<Shape, char>) -> Cell {
    let all = pixels.as_flattened();
    let Some(&other) = all.iter().find(|&&colour| colour != all[0]) else { return Cell::blank(all[0]) };
    let (dark, light) = if other % 8 < all[0] % 8 { (other, all[0]) } else { (all[0], other) };
    let shape = |ink: u8| pixels.map(|line| line.iter().fold(0, |bits, &colour| bits << 1 | u8::from(colour == ink)));
    let as_glyph = |(ink, paper)| Some(Cell { character: *glyphs.get(&shape(ink))?, ink, paper });
    [(dark, light), (light, dark)].into_iter().find_map(as_glyph).unwrap_or_else(|| {
        let is_mostly_dark = all.iter().filter(|&&colour| colour == dark).count() > all.len() / 2;
        let (ink, paper) = if is_mostly_dark { (light, dark) } else { (dark, light) };
        Cell { character: braille(shape(ink)), ink, paper }
    })
}

/// A thin line gets every dot that it touches. That would fill a sprite in, so there only the heavier dots show.
fn braille(shape: Shape) -> char {
    let total: u32 = shape.iter().map(|bits| bits.count_ones()).sum();
    let is_shown = |pixels: u32| pixels > 0 && (total <= THIN || pixels * 8 >= total);
    let dots = shape.as_chunks().0.iter().zip(DOTS).fold(0, |dots, ([upper, lower], [left, right])| {
        let dot = |half: u8| u32::from(is_shown((upper & half).count_ones() + (lower & half).count_ones()));
        dots | dot(0xF0) << left | dot(0x0F) << right
    });
    char::from_u32(BRAILLE + dots).unwrap_or(' ')
}

/// Gives the user-defined graphics that braille would not tell from an earlier one, each with its letter.
fn look_alikes(graphics: &[Shape]) -> impl Iterator<Item = (Shape, char)> {
    let look = |shape: Shape| {
        let is_mostly_ink = shape.iter().map(|bits| bits.count_ones()).sum::<u32>() > 32;
        braille(if is_mostly_ink { shape.map(|bits| !bits) } else { shape })
    };
    let is_like_earlier =
        move |at: usize| graphics[..at].iter().any(|&it| it != graphics[at] && look(it) == look(graphics[at]));
    ('A'..)
        .zip(graphics)
        .enumerate()
        .filter(move |(at, _)| is_like_earlier(*at))
        .map(|(_, (letter, &shape))| (shape, letter))
}

#[cfg(test)]
mod tests {
    use super::*;
    use sinclair_machine::Model;

    #[test]
    fn sprites_can_be_told_apart() {
        let invader = [0x18, 0x3C, 0x7E, 0xDB, 0xFF, 0x24, 0x5A, 0xA5];
        let man = [0x18, 0x18, 0x7E, 0x99, 0x18, 0x24, 0x24, 0x66];
        let (chequers, stripes) = ([0xAA, 0x55, 0xAA, 0x55, 0xAA, 0x55, 0xAA, 0x55], [0xAA; 8]);
        let mut machine = Machine::new(Model::Zx48, 16);
        UDG.set(&mut machine.memory, 60000);
        for (column, shape) in (0..).zip([invader, man, chequers, stripes]) {
            machine.memory.store(60000 + 8 * column, &shape);
            (0..).zip(shape).for_each(|(line, bits)| machine.poke(0x4000 + line * 256 + column, bits));
            machine.poke(0x5800 + column, 7 << 3);
        }
        let seen: Vec<_> = cells(&machine, &machine.frame())[0][..4].iter().map(|cell| cell.character).collect();
        assert_eq!(seen.iter().collect::<std::collections::HashSet<_>>().len(), 4, "{seen:?}");
        assert_eq!(seen[2..], ['⣿', 'D']);
    }

    #[test]
    fn letters_inverses_blocks_and_pixels() {
        let mut machine = Machine::new(Model::Zx48, 16);
        let letter: Shape = machine.memory.array(Model::Zx48.font_address() + 33 * 8);
        let shapes = [letter, letter.map(|bits| !bits), [0x0F; 8], [0x80, 0, 0, 0, 0, 0, 0, 1], [0xFF; 8]];
        for (column, shape) in (0..).zip(shapes) {
            (0..).zip(shape).for_each(|(line, bits)| machine.poke(0x4000 + line * 256 + column, bits));
            machine.poke(0x5800 + column, 6 << 3 | 2);
        }
        let row = &cells(&machine, &machine.frame())[0];
        let seen: Vec<_> = row[..5].iter().map(|cell| (cell.character, cell.paper, cell.is_inverse())).collect();
        assert_eq!(seen, [('A', 6, false), ('A', 2, true), ('▐', 6, false), ('⢁', 6, false), (' ', 2, true)]);
    }
}

//! The television picture, drawn from memory as it is at one moment.
//!
//! Only the border follows the beam. Multicolour and the ZX81's software high resolution do not show.

use crate::timex::VideoMode;
use crate::{Family, Machine};

const D_FILE: u16 = 16396;
const NEWLINE: u8 = 0x76;
/// A screen's attributes lie this far from its start.
const ATTRIBUTES: usize = 0x1800;
/// The TS2068's second screen lies this far from the first.
const SECOND_SCREEN: usize = 0x2000;
const FRAMES_IN_FLASH_PHASE: u64 = 16;

const BLACK: u8 = 0;
const GREY: u8 = 7;
const BRIGHT: u8 = 8;
const WHITE: u8 = GREY | BRIGHT;

/// A picture with its border, in square pixels: 320 by 240, or twice that in the TS2068's 64-column mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    scale: usize,
    pixels: Vec<u8>,
}

impl Frame {
    /// This is the usual width.
    pub const WIDTH: usize = 320;
    /// This is the usual height.
    pub const HEIGHT: usize = 240;
    /// This is the usual width of the border at each side.
    pub const BORDER_WIDTH: usize = 32;
    /// This is the usual height of the border above and below.
    pub const BORDER_HEIGHT: usize = 24;
    /// These are the red, green and blue of each pixel value: the Spectrum's colours 0 to 7, then the same with BRIGHT.
    pub const PALETTE: [[u8; 3]; 16] = {
        let mut palette = [[0; 3]; 16];
        let mut colour = 0;
        while colour < 16 {
            let level = if colour & BRIGHT == 0 { 0xD7 } else { 0xFF };
            palette[colour as usize] = [(colour >> 1 & 1) * level, (colour >> 2 & 1) * level, (colour & 1) * level];
            colour += 1;
        }
        palette
    };

    fn filled(scale: usize, colour: u8) -> Self {
        Self { scale, pixels: vec![colour; Self::WIDTH * Self::HEIGHT * scale * scale] }
    }

    /// Gives 1, or 2 in the 64-column mode.
    pub fn scale(&self) -> usize {
        self.scale
    }

    /// Counts the pixels across.
    pub fn width(&self) -> usize {
        Self::WIDTH * self.scale
    }

    /// Counts the pixels down.
    pub fn height(&self) -> usize {
        Self::HEIGHT * self.scale
    }

    /// Gives the indices into [`Frame::PALETTE`], row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Draws eight pixels inside the border.
    fn draw(&mut self, y: usize, column: usize, bits: u8, ink: u8, paper: u8) {
        let start = (Self::BORDER_HEIGHT * self.scale + y) * self.width() + Self::BORDER_WIDTH * self.scale;
        for (x, pixel) in self.pixels[start + column * 8..][..8].iter_mut().enumerate() {
            *pixel = if bits << x & 0x80 != 0 { ink } else { paper };
        }
    }
}

impl Machine {
    /// Gives what the television shows.
    pub fn frame(&self) -> Frame {
        match (self.model.family(), self.timex.video_mode()) {
            (Family::Zx81, _) if self.blanked => Frame::filled(1, GREY),
            (Family::Zx81, _) => zx81_frame(self),
            (Family::Spectrum, VideoMode::Wide { ink }) => wide_frame(self, ink),
            (Family::Spectrum, mode) => spectrum_frame(self, mode),
        }
    }

    /// Gives what the television would show if a ZX81 in FAST mode stopped to make a picture.
    pub fn unblanked_frame(&self) -> Frame {
        if self.model.family() == Family::Zx81 { zx81_frame(self) } else { self.frame() }
    }
}

/// Gives the rows of the display file. One ends at its NEWLINE, or after 32 characters if that has been overwritten.
fn zx81_rows(machine: &Machine) -> impl Iterator<Item = [u8; 32]> {
    let memory = &machine.memory;
    let mut address = memory.word(D_FILE).wrapping_add(1);
    (0..24).map(move |_| {
        let mut row = [0; 32];
        for cell in &mut row {
            let code = memory.read(address);
            if code == NEWLINE {
                break;
            }
            // With bit 6 set it is executed, not shown.
            *cell = if code & 0x40 == 0 { code } else { 0 };
            address = address.wrapping_add(1);
        }
        address = address.wrapping_add(u16::from(memory.read(address) == NEWLINE));
        row
    })
}

/// The ULA takes A9-A15 of the glyph's address from the I register.
fn zx81_glyph(machine: &Machine, code: u8) -> [u8; 8] {
    let address = u16::from_be_bytes([machine.cpu.i & 0xFE, 0]) + u16::from(code & 0x3F) * 8;
    machine.memory.array(machine.memory.decode(address)).map(|bits| if code & 0x80 == 0 { bits } else { !bits })
}

pub(crate) fn zx81_cell_is_bright(machine: &Machine, row: u8, column: u8) -> bool {
    let code = zx81_rows(machine).nth(row.into()).and_then(|row| row.get(usize::from(column)).copied());
    !machine.blanked && code.is_some_and(|code| u64::from_be_bytes(zx81_glyph(machine, code)).count_zeros() > 32)
}

fn zx81_frame(machine: &Machine) -> Frame {
    let mut frame = Frame::filled(1, WHITE);
    for (row, codes) in zx81_rows(machine).enumerate() {
        for (column, code) in codes.into_iter().enumerate() {
            for (line, bits) in zx81_glyph(machine, code).into_iter().enumerate() {
                frame.draw(row * 8 + line, column, bits, BLACK, WHITE);
            }
        }
    }
    frame
}

/// The bitmap is ordered by third of the screen, then line within a cell, then row.
fn bitmap_offset(y: usize, column: usize) -> usize {
    (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | column
}

fn every_byte() -> impl Iterator<Item = (usize, usize)> {
    (0..192).flat_map(|y| (0..32).map(move |column| (y, column)))
}

fn spectrum_frame(machine: &Machine, mode: VideoMode) -> Frame {
    let mut frame = Frame::filled(1, machine.border & 7);
    machine.paint_stripes(&mut frame.pixels);
    let flashed = machine.clock.now() / machine.model.frame_length() / FRAMES_IN_FLASH_PHASE % 2 == 1;
    let screen = &machine.shown_screen()[if mode == VideoMode::SecondScreen { SECOND_SCREEN } else { 0 }..];
    for (y, column) in every_byte() {
        let bits = screen[bitmap_offset(y, column)];
        let attribute = screen[match mode {
            VideoMode::FineColour => bitmap_offset(y, column) + SECOND_SCREEN,
            _ => ATTRIBUTES + y / 8 * 32 + column,
        }];
        let bright = attribute >> 3 & BRIGHT;
        let bits = if flashed && attribute & 0x80 != 0 { !bits } else { bits };
        frame.draw(y, column, bits, attribute & 7 | bright, attribute >> 3 & 7 | bright);
    }
    frame
}

/// The border takes the paper's colour.
fn wide_frame(machine: &Machine, ink: u8) -> Frame {
    let (ink, paper) = (ink | BRIGHT, ink ^ 7 | BRIGHT);
    let mut frame = Frame::filled(2, paper);
    for (y, column) in every_byte() {
        for (half, screen) in [0, SECOND_SCREEN].into_iter().enumerate() {
            let bits = machine.shown_screen()[bitmap_offset(y, column) + screen];
            frame.draw(2 * y, 2 * column + half, bits, ink, paper);
            frame.draw(2 * y + 1, 2 * column + half, bits, ink, paper);
        }
    }
    frame
}

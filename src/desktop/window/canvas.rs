//! The window's pixels: the picture in the middle, its border all round, and any words over it.

use std::sync::LazyLock;

use sinclair_frontend::message::wrap;
use sinclair_frontend::picture;
use sinclair_frontend::platform::{KEYS, Status};
use sinclair_machine::{Frame, Machine, Model};

use crate::output;

const COLUMNS: usize = Frame::WIDTH / 8;
const ROWS: usize = Frame::HEIGHT / 8;
const BLUE: u8 = 1;
const BRIGHT_WHITE: u8 = 15;

/// Words are written in the Spectrum's characters, from the space on.
static FONT: LazyLock<[u8; 768]> =
    LazyLock::new(|| Machine::new(Model::Zx48, 16).memory.array(Model::Zx48.font_address()));

/// Where the picture lies in a window of some size.
pub struct Canvas {
    width: usize,
    scale: usize,
    left: usize,
    top: usize,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let scale = (width / Frame::WIDTH).min(height / Frame::HEIGHT).max(1);
        let margin = |size: usize, picture: usize| size.saturating_sub(picture * scale) / 2;
        Self { width, scale, left: margin(width, Frame::WIDTH), top: margin(height, Frame::HEIGHT) }
    }

    /// Gives the row and column of the machine's screen that a point of the window is in.
    pub fn cell_at(&self, x: f64, y: f64) -> Option<(u8, u8)> {
        let cell = |at: f64, margin: usize, border: usize, cells: f64| {
            let cell = (at - (margin + border * self.scale) as f64) / (8 * self.scale) as f64;
            (0.0..cells).contains(&cell).then_some(cell as u8)
        };
        cell(y, self.top, Frame::BORDER_HEIGHT, 24.0).zip(cell(x, self.left, Frame::BORDER_WIDTH, 32.0))
    }

    /// Fills `window`, whose pixels are 0RGB.
    pub fn paint(&self, window: &mut [u32], frame: &Frame, status: &Status) {
        let colours = Frame::PALETTE.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let colour = |index: u8| colours[usize::from(index % 16)];
        let mut pixels = picture::enlarged(frame, self.scale, colour);
        let rows = if status.help { help() } else { status.banner().map_or(Vec::new(), banner) };
        self.write(&mut pixels, &rows, [BLUE, BRIGHT_WHITE].map(colour));
        window.fill(pixels[0]);
        for (line, shown) in pixels.chunks(Frame::WIDTH * self.scale).zip(window.chunks_mut(self.width).skip(self.top))
        {
            let length = line.len().min(self.width);
            shown[self.left..][..length].copy_from_slice(&line[..length]);
        }
    }

    /// Covers the bottom of the picture with rows of text.
    fn write(&self, pixels: &mut [u32], rows: &[String], [paper, ink]: [u32; 2]) {
        let lines = pixels.chunks_mut(Frame::WIDTH * self.scale).skip((ROWS - rows.len()) * 8 * self.scale);
        for (y, line) in lines.enumerate().map(|(y, line)| (y / self.scale, line)) {
            line.fill(paper);
            for (character, cell) in rows[y / 8].chars().zip(line.chunks_mut(8 * self.scale)) {
                let code = if (' '..='~').contains(&character) { character } else { '?' } as usize - usize::from(b' ');
                let dots = cell.chunks_mut(self.scale).enumerate();
                dots.filter(|(x, _)| FONT[code * 8 + y % 8] << x & 0x80 != 0).for_each(|(_, dot)| dot.fill(ink));
            }
        }
    }
}

fn banner(text: &str) -> Vec<String> {
    let rows = wrap(&output::printable(text), COLUMNS - 2).into_iter().take(ROWS / 2);
    [String::new()].into_iter().chain(rows.map(|row| format!(" {row}"))).chain([String::new()]).collect()
}

fn help() -> Vec<String> {
    let window_only = [("", ""), ("Shift", "(CAPS) SHIFT"), ("Ctrl", "SYMBOL SHIFT"), ("Mouse", "light pen")];
    let keys = KEYS.iter().chain(&window_only).map(|(key, effect)| format!("{key:8}{effect}"));
    let closing = ["", "Type keywords in full.", "", "Press any key to go on."].map(String::from);
    let rows = std::iter::repeat_n(String::new(), 4).chain(keys).chain(closing).chain(std::iter::repeat(String::new()));
    rows.take(ROWS).map(|row| format!("      {row}")).collect()
}

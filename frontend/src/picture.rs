//! PNG files of the screen and of the printer's paper.

use png::{BitDepth, ColorType, Encoder};
use sinclair_machine::{Frame, ScanLine};

/// Every PNG file starts with these bytes.
pub const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const PAPER_AND_INK: [[u8; 3]; 2] = [[0xFF; 3], [0; 3]];

/// Encodes the picture with its border, pixel for pixel.
pub fn screenshot(frame: &Frame) -> Vec<u8> {
    encode((frame.width(), frame.height()), BitDepth::Eight, &Frame::PALETTE, frame.pixels())
}

/// Encodes the paper, dot for dot. A PNG can't be empty, so unused paper is one blank line.
pub fn paper(lines: &[ScanLine]) -> Vec<u8> {
    let lines = if lines.is_empty() { &[[0; 32]] } else { lines };
    encode((256, lines.len()), BitDepth::One, &PAPER_AND_INK, lines.as_flattened())
}

fn encode((width, height): (usize, usize), depth: BitDepth, palette: &[[u8; 3]], pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette(palette.as_flattened());
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels match the header, and memory takes any write");
    file
}

/// Gives the frame at `scale` times the usual size, with each colour turned into a pixel by `paint`.
pub fn enlarged<P: Copy>(frame: &Frame, scale: usize, paint: impl Fn(u8) -> P) -> Vec<P> {
    let width = Frame::WIDTH * scale;
    let source = |at: usize| at * frame.scale() / scale;
    let columns: Vec<usize> = (0..width).map(source).collect();
    let mut pixels = Vec::with_capacity(width * Frame::HEIGHT * scale);
    for y in 0..Frame::HEIGHT * scale {
        if y > 0 && source(y) == source(y - 1) {
            pixels.extend_from_within(pixels.len() - width..);
        } else {
            let line = &frame.pixels()[source(y) * frame.width()..];
            pixels.extend(columns.iter().map(|&x| paint(line[x])));
        }
    }
    pixels
}

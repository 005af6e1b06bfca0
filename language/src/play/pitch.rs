//! The sound chip's periods for each note. Notes are numbered as in MIDI, with middle C as 60.

/// The chip can't sound a lower note than this A, which is played for all below it.
const LOWEST: u8 = 21;
/// These are twice the periods of the twelve notes from `LOWEST` up. The ROM's scale is a little off equal temperament.
const DOUBLE_PERIODS: [u16; 12] = [8061, 7608, 7181, 6778, 6398, 6039, 5699, 5380, 5078, 4793, 4524, 4270];

pub(super) fn tone_period(note: u8) -> u16 {
    let steps = note.saturating_sub(LOWEST);
    (DOUBLE_PERIODS[usize::from(steps % 12)] >> (steps / 12)).div_ceil(2)
}

/// The noise follows the first voice's note, in steps of four semitones.
pub(super) fn noise_period(note: u8) -> u8 {
    31 - note / 4
}

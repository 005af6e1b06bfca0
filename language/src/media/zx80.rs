//! The ZX80's programs are known only so that they can be named. It saves its memory from 16384 to E_LINE, with no name.

use super::word;
use crate::layout::variable;

pub(super) const NOT_RUN: &str = "this is a program for the ZX80, whose BASIC sinclair does not run";

const START: usize = 16384;
const VARS: usize = 16392;
const E_LINE: usize = 16394;
const PROGRAM: usize = 16424;

/// Emulators add a few bytes, or pad to a sector.
const MOST_PADDING: usize = 256;

pub(super) fn is_image(bytes: &[u8]) -> bool {
    let (Some(vars), Some(end)) = (word(bytes, VARS - START), word(bytes, E_LINE - START)) else { return false };
    let has_end = || bytes.get(end - START - 1) == Some(&variable::END) && bytes.len() <= end - START + MOST_PADDING;
    // ERR_NR comes first, and is 255 while all is well. A ZX81's image starts with 0.
    (PROGRAM..end).contains(&vars) && bytes[0] == 255 && has_end()
}

//! The bytes that the ROM has on its two stacks as it works. They settle exactly when memory runs out, and where SP is
//! for USR.
//!
//! The ROM checks for room whenever it stacks a value or moves memory, by comparing STKEND with SP. Each figure here was
//! read off an emulator that stopped at that check. A *level* is how far SP lies below ERR_SP when a plain number is
//! stacked. A *peak* is the most that an operation wants on both stacks together, beyond its level and with its own
//! operands taken off. The TS2068 keeps the Z80's stack elsewhere, so its peaks are the calculator stack's alone.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::{Arithmetic, Number};
use sinclair_language::profile::MemoryMap;

/// A count of bytes on the ZX81, the Spectrum and the TS2068.
pub(crate) type Depth = [u16; 3];

/// Which of those figures a model takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column {
    Zx81,
    Spectrum,
    Timex,
}

impl Column {
    pub fn of(map: &MemoryMap) -> Self {
        match (map.statements, map.stack_top) {
            (None, _) => Self::Zx81,
            (Some(_), None) => Self::Spectrum,
            (Some(_), Some(_)) => Self::Timex,
        }
    }

    #[inline(always)]
    pub fn pick(self, depth: Depth) -> u16 {
        depth[self as usize]
    }
}

pub(crate) const NONE: Depth = [0; 3];

// These are the levels of statements' operands.
pub(crate) const OPERAND: Depth = [16, 20, 20];
pub(crate) const OPTIONAL_OPERAND: Depth = [18, 22, 22];
pub(crate) const FIRST_OF_PAIR: Depth = [16, 22, 22];
pub(crate) const TARGET: Depth = [12, 16, 16];
pub(crate) const ASSIGNED: Depth = [16, 22, 22];
pub(crate) const ANSWER: Depth = [16, 26, 26];
pub(crate) const FIRST_SIZE: Depth = [26, 30, 30];
pub(crate) const PRINTED: Depth = [14, 22, 22];
pub(crate) const ROW: Depth = [16, 26, 26];
pub(crate) const COLUMN: Depth = [16, 24, 24];
pub(crate) const STREAM: Depth = [0, 26, 26];
pub(crate) const COLOUR_ITEM: Depth = [0, 28, 28];
pub(crate) const COLOUR: Depth = [0, 24, 24];

// Each of these adds so much to the level of what lies within it.
pub(crate) const OPERATOR: Depth = [2; 3];
pub(crate) const LATER_SIZE: Depth = [2; 3];
pub(crate) const BRACKETS: Depth = [4; 3];
pub(crate) const SUBSCRIPT: Depth = [20; 3];
pub(crate) const SLICE: Depth = [18; 3];
pub(crate) const FIRST_ARGUMENT: Depth = [10; 3];
pub(crate) const SECOND_ARGUMENT: Depth = [8; 3];
pub(crate) const FN_BODY: Depth = [8; 3];
pub(crate) const VAL_TEXT: Depth = [14; 3];

/// USR's two return addresses start this far above its level.
pub(crate) const ABOVE_USR: Depth = [4, 6, 2];

// These are the peaks of operands and operations.
pub(crate) const NUMBER: Depth = [5; 3];
pub(crate) const LITERAL: Depth = [7, 5, 5];
pub(crate) const STRING_VARIABLE: Depth = [9, 7, 5];
pub(crate) const PI: Depth = [17, 15, 5];
pub(crate) const RND: Depth = [30, 28, 20];
pub(crate) const WHOLE_RESULT: Depth = [21, 13, 5];
pub(crate) const PLACE_RESULT: Depth = [0, 7, 5];
pub(crate) const STRING_RESULT: Depth = [15, 13, 5];
pub(crate) const STRING_COMPARISON: Depth = [21, 19, 5];
pub(crate) const JOIN: Depth = [23, 21, 5];
/// A number that is not a small integer is rounded, and each way of doing so has its own peak.
pub(crate) const ROUNDING: Depth = [0, 18, 10];
pub(crate) const ROUNDING_OPTIONAL: Depth = [0, 16, 10];
pub(crate) const ROUNDING_TO_BYTE: Depth = [0, 20, 10];
pub(crate) const ROUNDING_PLACE: Depth = [0, 22, 10];
pub(crate) const ROUNDING_IN_DRAW: Depth = [0, 24, 10];
pub(crate) const ROUNDING_IN_FUNCTION: Depth = [0, 30, 10];
/// The syntax check reads a number's digits, in VAL's text or in an answer to INPUT.
pub(crate) const READING_IN_VAL: Depth = [49, 47, 15];
pub(crate) const READING_ANSWER: Depth = [50, 61, 15];
/// A decimal point or an exponent adds this to either.
pub(crate) const READING_FRACTION: Depth = [3, 3, 5];
pub(crate) const READING_EXPONENT: Depth = [5, 7, 5];

// These are the peaks of statements, which count from ERR_SP.
pub(crate) const FOR: Depth = [37, 39, 20];
pub(crate) const FOR_WITH_STEP: Depth = [36, 38, 20];
pub(crate) const ADDING_STEP: Depth = [26, 28, 10];
pub(crate) const TESTING_LIMIT: Depth = [33, 35, 15];

// These are on the two stacks when memory is moved for a variable. DIM has two bytes more for each size.
pub(crate) const NEW_NUMBER: Depth = [17, 15, 5];
pub(crate) const NEW_LOOP_VARIABLE: Depth = [29, 25, 15];
pub(crate) const LOOP_GROWTH: Depth = [16, 18, 10];
pub(crate) const NEW_STRING: Depth = [16, 14, 0];
pub(crate) const REPLACED_STRING: Depth = [22, 20, 0];
pub(crate) const PADDED_COPY: Depth = [19, 23, 5];
pub(crate) const DIM: Depth = [12, 14, 0];
pub(crate) const STARTING_ANSWER: Depth = [0, 16, 0];
/// A Spectrum's INPUT has this much more on the Z80's stack as it assigns, and INPUT LINE half as much.
pub(crate) const IN_INPUT: u16 = 4;
/// It has this much more than PRINT has for the items in its brackets.
pub(crate) const IN_INPUT_BRACKETS: u16 = 2;

/// Gives the peak of a function from a number to a number.
pub(crate) fn of_function(arithmetic: Arithmetic, function: Keyword, operand: Number) -> Depth {
    let is_unit = arithmetic.subtract(arithmetic.abs(operand), arithmetic.truth(true)).is_ok_and(Number::is_zero);
    let is_whole = arithmetic.truncate(operand) == operand;
    match function {
        Keyword::Sin | Keyword::Cos => [43, 41, 25],
        Keyword::Tan => [52, 50, 30],
        Keyword::Asn if is_unit => [52, 50, 30],
        Keyword::Asn => [66, 64, 40],
        Keyword::Acs if is_unit => [56, 54, 30],
        Keyword::Acs => [70, 68, 40],
        Keyword::Atn | Keyword::Ln => [48, 46, 30],
        Keyword::Exp if operand.is_negative() => [39, 37, 20],
        Keyword::Exp => [38, 36, 20],
        Keyword::Int if operand.is_negative() && is_whole => [29, 27, 15],
        Keyword::Int if operand.is_negative() => [30, 28, 15],
        Keyword::Sqr if !operand.is_zero() => of_power(operand),
        Keyword::Int | Keyword::Sqr => [20, 18, 10],
        _ => NONE,
    }
}

/// Gives the peak of a power. One of zero goes without LN and EXP.
pub(crate) fn of_power(base: Number) -> Depth {
    if base.is_zero() { [25, 23, 15] } else { [57, 55, 35] }
}

/// Gives the peak of a CIRCLE, or of a DRAW that has an angle. Either does less if that is too small to show.
pub(crate) fn of_curve(keyword: Keyword, size: Number) -> Depth {
    match keyword {
        Keyword::Circle if size.is_zero() || (1..=0x80).contains(&size.to_bytes()[0]) => [0, 35, 15],
        Keyword::Circle => [0, 82, 50],
        _ if size.is_zero() => [0, 61, 35],
        _ => [0, 87, 55],
    }
}

pub(crate) fn of_beep(pitch: Number) -> Depth {
    if pitch.is_negative() { [0, 47, 25] } else { [0, 45, 20] }
}

/// Gives the peak of PRINT as it turns a number into digits. The Spectrum scales one that is very small or large.
pub(crate) fn of_printing(number: Number) -> Depth {
    match number.to_bytes()[0] {
        _ if number.is_zero() => [24, 28, 10],
        1..=0x7A => [46, 56, 20],
        0x7B..=0x80 => [46, 49, 15],
        0x9C.. => [46, 44, 15],
        _ => [46, 39, 15],
    }
}

/// Gives the peak of STR$, which prints into a byte of work space that it has taken.
pub(crate) fn of_digits(number: Number) -> Depth {
    let [zx81, spectrum, timex] = of_printing(number);
    [zx81 + 5, spectrum - 3, timex + 1]
}

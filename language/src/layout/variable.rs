//! The format of the variables area.
//!
//! A variable's first byte holds its letter in the low five bits and its [`Kind`] in the top three. What follows is:
//!
//! | Kind | After the first byte |
//! |---|---|
//! | Number | the value |
//! | Long number | the rest of the name, with the top bit set on its last character, and the value |
//! | Loop | the value, the limit, the step, the line to go back to and, on a Spectrum, the statement |
//! | String | the length, and the characters |
//! | Either array | the length of the rest, the count of dimensions, a word for each size, and the elements |

use sinclair_machine::Family;

use super::NUMBER_LENGTH;

/// This byte follows the last variable.
pub const END: u8 = 0x80;
/// These bits of the first byte hold the letter.
pub const LETTER: u8 = 0x1F;
/// This is set on a loop's variable, on arrays, and on the first and last characters of a long name. The ROM ignores
/// it in looking for a name, so a string and a string array can't share one.
pub const TOP_BIT: u8 = 0x80;

/// A number's value lies this far after the last byte of its name.
pub const VALUE: u8 = 1;
/// A loop's limit lies this far after its name.
pub const LIMIT: u8 = VALUE + NUMBER_LENGTH as u8;
/// A loop's step lies this far after its name.
pub const STEP: u8 = LIMIT + NUMBER_LENGTH as u8;
/// The line that a loop goes back to lies this far after its name.
pub const LOOP_LINE: u16 = STEP as u16 + NUMBER_LENGTH as u16;
/// On a Spectrum, the statement that a loop goes back to lies this far after its name.
pub const LOOP_STATEMENT: u16 = LOOP_LINE + 2;
/// A string or array starts with its letter and its length, which take this many bytes.
pub const SIZED_HEADER: u16 = 3;

/// What a variable is. Each value is the top three bits of the first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// It is a simple string.
    String = 0x40,
    /// It is a number with a name of one letter.
    Number = 0x60,
    /// It is an array of numbers.
    NumberArray = 0x80,
    /// It is a number with a longer name.
    LongNumber = 0xA0,
    /// It is an array of characters.
    StringArray = 0xC0,
    /// It is a number that FOR has used.
    Loop = 0xE0,
}

impl Kind {
    /// Gives the kind of the variable that starts with `first`. A byte below 0x40 starts a line instead.
    #[inline(always)]
    pub const fn of(first: u8) -> Option<Self> {
        match first >> 5 {
            0 | 1 => None,
            2 => Some(Self::String),
            3 => Some(Self::Number),
            4 => Some(Self::NumberArray),
            5 => Some(Self::LongNumber),
            6 => Some(Self::StringArray),
            _ => Some(Self::Loop),
        }
    }

    /// Gives the first byte of such a variable, from the character code of its first letter.
    #[inline(always)]
    pub const fn first_byte(self, letter: u8) -> u8 {
        self as u8 | letter & LETTER
    }

    /// Says whether its name ends in `$`.
    pub const fn is_string(self) -> bool {
        matches!(self, Self::String | Self::StringArray)
    }
}

/// Gives the length of a loop's whole variable. The ZX81 has no statement to go back to.
#[inline(always)]
pub const fn loop_length(family: Family) -> u16 {
    match family {
        Family::Zx81 => LOOP_STATEMENT,
        Family::Spectrum => LOOP_STATEMENT + 1,
    }
}

/// Gives the count of bytes that say where a loop or a GO SUB goes back to.
#[inline(always)]
pub const fn return_length(family: Family) -> u16 {
    loop_length(family) - LOOP_LINE
}

/// Gives what a loop or a GO SUB adds to its line's number in storing it. A ZX81 goes back to the line after.
#[inline(always)]
pub const fn return_line_excess(family: Family) -> u16 {
    match family {
        Family::Zx81 => 1,
        Family::Spectrum => 0,
    }
}

/// Gives a long name as it is stored, from two or more character codes with no spaces among them.
pub fn long_name(codes: &[u8]) -> Vec<u8> {
    let mut stored = codes.to_vec();
    if let [first, ..] = &mut stored[..] {
        *first = Kind::LongNumber.first_byte(*first);
    }
    if let [.., last] = &mut stored[..] {
        *last |= TOP_BIT;
    }
    stored
}

/// Gives all that stands before an array's elements, which take `elements_length` bytes.
pub fn array_header(first: u8, sizes: &[u16], elements_length: u16) -> Vec<u8> {
    let length = elements_length.wrapping_add(1).wrapping_add((2 * sizes.len()) as u16);
    let sizes_stored = sizes.iter().flat_map(|size| size.to_le_bytes());
    [first].into_iter().chain(length.to_le_bytes()).chain([sizes.len() as u8]).chain(sizes_stored).collect()
}

/// Gives the length that the variable at the start of `bytes` claims, which may be more than they hold.
#[inline]
pub fn length(family: Family, bytes: &[u8]) -> Option<usize> {
    let (&first, rest) = bytes.split_first()?;
    Some(match Kind::of(first)? {
        Kind::Number => 1 + NUMBER_LENGTH,
        Kind::Loop => loop_length(family).into(),
        Kind::LongNumber => 2 + rest.iter().take_while(|&&code| code & TOP_BIT == 0).count() + NUMBER_LENGTH,
        Kind::String | Kind::NumberArray | Kind::StringArray => usize::from(SIZED_HEADER) + usize::from(word(rest)?),
    })
}

fn word(bytes: &[u8]) -> Option<u16> {
    bytes.first_chunk().copied().map(u16::from_le_bytes)
}

/// One variable of an area, taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored<'a> {
    /// It starts this far into the area.
    pub offset: usize,
    /// It takes this many bytes.
    pub length: usize,
    /// This says what it is.
    pub kind: Kind,
    /// These are the character codes of its name, with no `$`. A Spectrum's letters are in lower case.
    pub name: Vec<u8>,
    /// These are an array's sizes, as DIM gave them.
    pub dimensions: Vec<u16>,
    /// This is the value, the characters or the elements.
    pub data: &'a [u8],
    /// FOR has stored this with it.
    pub control: Option<Control>,
}

/// The rest of a loop's variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    /// This followed TO.
    pub limit: [u8; NUMBER_LENGTH],
    /// This followed STEP.
    pub step: [u8; NUMBER_LENGTH],
    /// This is the line of the FOR itself, in either family.
    pub line: u16,
}

/// Reads the variables that start `area`, up to its end marker or as far as they make sense.
pub fn all(family: Family, area: &[u8]) -> impl Iterator<Item = Stored<'_>> {
    std::iter::successors(read(family, area, 0), move |last| read(family, area, last.offset + last.length))
}

fn read(family: Family, area: &[u8], offset: usize) -> Option<Stored<'_>> {
    let rest = area.get(offset..).filter(|rest| rest.first() != Some(&END))?;
    let bytes = rest.get(..length(family, rest)?)?;
    let kind = Kind::of(bytes[0])?;
    let letters = match family {
        Family::Zx81 => 0x20,
        Family::Spectrum => 0x60,
    };
    let (mut name, mut dimensions, mut control) = (vec![bytes[0] & LETTER | letters], Vec::new(), None);
    let field = |at: u8| bytes.get(at.into()..)?.first_chunk::<NUMBER_LENGTH>();
    let data = match kind {
        Kind::Number => field(VALUE)?,
        Kind::LongNumber => {
            let (rest_of_name, value) = bytes[1..].split_last_chunk::<NUMBER_LENGTH>()?;
            name.extend(rest_of_name.iter().map(|code| code & !TOP_BIT));
            value
        }
        Kind::Loop => {
            let line = word(&bytes[LOOP_LINE.into()..])?.wrapping_sub(return_line_excess(family));
            control = Some(Control { limit: *field(LIMIT)?, step: *field(STEP)?, line });
            field(VALUE)?
        }
        Kind::String => &bytes[SIZED_HEADER.into()..],
        Kind::NumberArray | Kind::StringArray => {
            let (&count, rest) = bytes[SIZED_HEADER.into()..].split_first()?;
            let (sizes, elements) = rest.split_at_checked(2 * usize::from(count))?;
            dimensions = sizes.chunks(2).filter_map(word).collect();
            elements
        }
    };
    Some(Stored { offset, length: bytes.len(), kind, name, dimensions, data, control })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: [u8; 5] = [0, 0, 1, 0, 0];

    #[test]
    fn every_kind_is_taken_apart() {
        let area = [
            &[b'a'][..],
            &ONE,
            &long_name(b"top"),
            &ONE,
            &[Kind::String.first_byte(b's'), 2, 0, b'h', b'i'],
            &array_header(Kind::StringArray.first_byte(b'n'), &[2, 1], 2),
            b"xy",
            &[Kind::Loop.first_byte(b'i')],
            &ONE.repeat(3),
            &[30, 0, 2, END, b'z'],
            &ONE,
        ]
        .concat();
        let found: Vec<_> = all(Family::Spectrum, &area).collect();
        let names: Vec<_> = found.iter().map(|variable| String::from_utf8_lossy(&variable.name)).collect();
        assert_eq!(names, ["a", "top", "s", "n", "i"]);
        assert_eq!((found[1].data, found[2].data, found[3].data), (&ONE[..], &b"hi"[..], &b"xy"[..]));
        assert_eq!((&found[3].dimensions[..], found[4].control.unwrap().line), (&[2, 1][..], 30));
    }

    #[test]
    fn a_zx81_loop_is_shorter_and_names_the_next_line() {
        let area = [&[Kind::Loop.first_byte(0x2E)][..], &ONE.repeat(3), &[31, 0]].concat();
        let found = all(Family::Zx81, &area).next().unwrap();
        assert_eq!((&found.name[..], found.length, found.control.unwrap().line), (&[0x2E][..], 18, 30));
        assert_eq!(all(Family::Spectrum, &area).count(), 0);
    }
}

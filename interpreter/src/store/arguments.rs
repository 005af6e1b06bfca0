//! The parameters that DEFADD points at, which hide variables of the same names.
//!
//! A program may point DEFADD at a table of its own, whose strings lie wherever it likes. `LET a$=b$` then copies any
//! block of memory to any other.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::variable::{SIZED_HEADER, TOP_BIT};
use sinclair_language::number::Number;
use sinclair_language::syntax::{Kind, Name};

use super::{Destination, Span, Store};
use crate::stop::Result;

/// A string's first byte goes into FLAGX, where these bits say that the variable is a whole one, or a new one.
const WHOLE: u8 = 1;
const NEW: u8 = 2;
/// This bit is set in a number's name, and in any small letter.
const NUMERIC: u8 = 0x20;
const SHORT_NAME: u8 = 0x40;
const SLOT: u16 = NUMBER_LENGTH as u16;

/// What the ROM notes of a string parameter before it works out the value to assign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StringArgument {
    flags: u8,
    stkbot: u16,
}

impl Store {
    /// Gives where the parameters lie, if there are any. The ZX81 never has any.
    #[inline]
    pub fn parameters(&self) -> Option<u16> {
        self.map.statements.map(|variables| self.get(variables.defadd)).filter(|&address| address > 0xFF)
    }

    /// Gives the address of the five bytes of the parameter called `name`. The ROM looks at little but the letters.
    pub fn find_argument(&self, name: Name) -> Option<u16> {
        let (mut at, letter) = (self.parameters()?, self.codes.a + name.letter()?);
        let wanted = if name.kind() == Kind::String { letter & !NUMERIC } else { letter };
        let skip = |from: u16| (from.checked_add(1)?..=u16::MAX).find(|&next| self.byte(next) > b' ');
        while self.byte(at) != b')' {
            let (mut found, mut marker) = (self.byte(at) | SHORT_NAME | NUMERIC, at.checked_add(1)?);
            if self.byte(marker) != self.codes.number_marker {
                (found, marker) = (found & !NUMERIC, skip(at)?.checked_add(1)?);
            }
            if found == wanted {
                return marker.checked_add(1);
            }
            at = skip(marker.checked_add(SLOT)?)?;
            if self.byte(at) != b')' {
                at = skip(at)?;
            }
        }
        None
    }

    pub fn locate_argument(&mut self, name: Name, slot: u16) -> Destination {
        if name.kind() != Kind::String {
            self.set(self.map.dest, slot.wrapping_sub(1));
            return Destination::NumberArgument;
        }
        let span = Span::unstacked(self.number_at(slot));
        self.set(self.map.dest, span.address);
        self.set(self.map.strlen, span.length);
        Destination::StringArgument(StringArgument { flags: self.byte(slot), stkbot: self.get(self.map.stkbot) })
    }

    #[cold]
    pub(super) fn assign_number_argument(&mut self, number: Number) {
        self.write_anywhere(self.get(self.map.dest).wrapping_add(1), &number.to_bytes());
    }

    /// Assigns a string, given as its five bytes. The ROM believes whatever the parameter's first byte says.
    #[cold]
    pub fn assign_string_argument(
        &mut self,
        StringArgument { flags, stkbot }: StringArgument,
        value: Number,
    ) -> Result<()> {
        let (dest, length) = (self.get(self.map.dest), self.get(self.map.strlen));
        // Taking work space moves DEST if it points any higher.
        let moved = if dest >= stkbot { self.get(self.map.stkbot).wrapping_sub(stkbot) } else { 0 };
        let (dest, mut text) = (dest.wrapping_add(moved), self.text(Span::unstacked(value)).to_vec());
        if flags & NEW != 0 {
            return self.add_variable_named_at(dest, value);
        }
        if flags & WHOLE != 0 {
            let start = dest.wrapping_sub(SIZED_HEADER);
            self.add_string(self.byte(start), &text)?;
            self.reclaim(start, usize::from(length) + usize::from(SIZED_HEADER));
            self.invalidate_caches();
        } else if length > 0 {
            self.take_padded_copy(length, length.min(text.len() as u16))?;
            text.resize(length.into(), self.codes.space);
            self.write_anywhere(dest, &text);
        }
        Ok(())
    }

    /// Makes a variable whose name is whatever letters and digits lie at `name`. It is a string only if a $ ends them.
    fn add_variable_named_at(&mut self, name: u16, value: Number) -> Result<()> {
        let first = self.byte(name);
        let mut rest = self.bytes_from(name.wrapping_add(1)).iter().copied().filter(|&code| code != b' ');
        let letters: Vec<u8> = rest.clone().take_while(u8::is_ascii_alphanumeric).map(|code| code | NUMERIC).collect();
        if rest.nth(letters.len()) == Some(b'$') {
            let text = self.text(Span::unstacked(value)).to_vec();
            return self.add_string(first & !NUMERIC & !TOP_BIT | SHORT_NAME, &text);
        }
        // The letters are counted in one byte as they are copied.
        let (size, mut kept) = (1 + letters.len() + NUMBER_LENGTH, letters[..letters.len() % 256].to_vec());
        let kind = kept.last_mut().map_or(0, |last| {
            *last |= TOP_BIT;
            TOP_BIT | SHORT_NAME
        });
        self.test_room(size, 0)?;
        let address = self.append_variable(size as u16);
        self.machine.memory.store(address, &[&[first ^ kind | NUMERIC], &kept[..]].concat());
        self.set_number(address.wrapping_add(size as u16 - SLOT), value);
        Ok(())
    }

    fn add_string(&mut self, first: u8, text: &[u8]) -> Result<()> {
        let bytes = [&[first], &(text.len() as u16).to_le_bytes()[..], text].concat();
        self.test_room(bytes.len(), 0)?;
        let address = self.append_variable(bytes.len() as u16);
        self.machine.memory.store(address, &bytes);
        Ok(())
    }

    /// Writes as POKE does, since the bytes may lie in the ROM, the program or the system variables.
    fn write_anywhere(&mut self, start: u16, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.machine.poke(start.wrapping_add(offset as u16), byte);
        }
        self.note_writes();
    }
}

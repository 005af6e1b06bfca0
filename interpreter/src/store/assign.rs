//! Giving a variable a value, and making it if it is new.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::variable::{SIZED_HEADER, VALUE};
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};

use super::arguments::StringArgument;
use super::variable_cache::Known;
use super::variables::passing_cost;
use super::{Span, Store, Value};
use crate::cost;
use crate::depth::{self, Depth};
use crate::stop::Result;

/// What an assignment changes. Any address is in DEST, which follows it when memory moves.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    Number,
    NewNumber(Name),
    /// This is a whole simple string, which is made afresh at the end of the variables.
    String {
        name: Name,
        exists: bool,
    },
    /// This is so many characters of a string or array, to which the value is cut or padded.
    Slice(u16),
    /// These are parameters that DEFADD points at.
    NumberArgument,
    StringArgument(StringArgument),
}

impl Store {
    /// A value of the wrong type is nonsense.
    #[inline(always)]
    pub fn assign(&mut self, destination: Destination, value: Value) -> Result<()> {
        match (destination, value) {
            (Destination::Number, Value::Number(number)) => self.set_field(self.get(self.map.dest), VALUE, number),
            (Destination::NewNumber(name), Value::Number(number)) => {
                self.add_number(name, number, depth::NEW_NUMBER)?;
            }
            (Destination::String { name, exists }, Value::String(span)) => {
                let old = exists.then(|| self.get(self.map.dest).wrapping_sub(SIZED_HEADER));
                self.replace_string(name, old, span)?
            }
            (Destination::Slice(length), Value::String(span)) => self.overwrite(length, span)?,
            (Destination::NumberArgument, Value::Number(number)) => self.assign_number_argument(number),
            (Destination::StringArgument(argument), Value::String(_)) => {
                self.assign_string_argument(argument, value.stacked())?
            }
            _ => return Err(Report::Nonsense.into()),
        }
        Ok(())
    }

    /// Makes the simple string at `start` the destination. Machine code finds it by DEST and STRLEN.
    #[inline(always)]
    pub fn locate_string(&mut self, name: Name, start: u16) -> Destination {
        self.locate_slice(self.simple_string(start));
        Destination::String { name, exists: true }
    }

    /// Makes some characters of a string or an array the destination, in the same way.
    #[inline(always)]
    pub fn locate_slice(&mut self, Span { address, length }: Span) -> Destination {
        self.set(self.map.dest, address);
        self.set(self.map.strlen, length);
        Destination::Slice(length)
    }

    /// Assigns to the five bytes after `address`. Machine code finds them by DEST, after `LET a(1)=a(1)`.
    #[inline(always)]
    pub fn store_number(&mut self, address: u16, number: Number) {
        self.set(self.map.dest, address);
        self.set_field(address, VALUE, number);
    }

    /// Makes a simple variable while the two stacks hold `stacked`, and gives its address.
    #[cold]
    pub fn add_number(&mut self, name: Name, number: Number, stacked: Depth) -> Result<u16> {
        let bytes = [&self.stored_name(name)[..], &number.to_bytes()].concat();
        self.test_growth(bytes.len(), stacked)?;
        let address = self.append_variable(bytes.len() as u16);
        self.machine.memory.store(address, &bytes);
        Ok(address.wrapping_add((bytes.len() - NUMBER_LENGTH - 1) as u16))
    }

    /// Opens room at the end of the variables, once the check has been made, and gives its address.
    pub fn append_variable(&mut self, length: u16) -> u16 {
        let end = self.get(self.map.e_line).wrapping_sub(1);
        self.open(end, length);
        end
    }

    /// The new string is made before the old one goes, so there has to be room for both.
    #[inline]
    fn replace_string(&mut self, name: Name, old: Option<u16>, value: Span) -> Result<()> {
        let (end, length) = (self.get(self.map.e_line).wrapping_sub(1), usize::from(value.length));
        self.test_growth(
            length + usize::from(SIZED_HEADER),
            if old.is_some() { depth::REPLACED_STRING } else { depth::NEW_STRING },
        )?;
        self.spend(cost::MOVING_BYTE * length as u32);
        let old = old.map(|start| (start, self.simple_string(start)));
        // The Spectrum keeps the value's last byte in DEST while memory moves, and machine code finds strings by that.
        let keeps_source = self.map.dest_follows_string;
        let last_byte = value.address.wrapping_add(value.length).wrapping_sub(1);
        if keeps_source {
            self.set(self.map.dest, last_byte);
        }
        if let Some((start, contents)) = old
            && contents.address.wrapping_add(contents.length) == end
        {
            self.resize_last_string(start, end, value);
            if keeps_source && start < last_byte && last_byte <= end {
                self.set(self.map.dest, last_byte.wrapping_sub(end.wrapping_sub(start)));
            }
            return Ok(());
        }
        let size = value.length + SIZED_HEADER;
        self.append_variable(size);
        let source = if value.address > end { value.address.wrapping_add(size) } else { value.address };
        self.set_byte(end, self.first_byte(Kind::String, name.letter().unwrap_or_default()));
        self.set_word(end.wrapping_add(1), value.length);
        self.machine.memory.copy(source, end.wrapping_add(SIZED_HEADER), length);
        if let Some((start, contents)) = old {
            let (known, old_size) = (self.variables.get(name), contents.length.wrapping_add(SIZED_HEADER));
            self.reclaim(start, old_size.into());
            if let Some(known) = known.filter(|known| known.address == start) {
                self.follow_string(name, known, end.wrapping_sub(old_size));
            }
        }
        Ok(())
    }

    /// Notes that a string is now at `end`, so that the variables before its old place need not be searched again.
    fn follow_string(&mut self, name: Name, mut known: Known, end: u16) {
        while known.address < end && self.next_item(known.address) > known.address {
            known = Known {
                address: self.next_item(known.address),
                cost: known.cost + passing_cost(self.byte(known.address)),
            };
        }
        if known.address == end {
            self.variables.insert(name, known);
        }
    }

    /// A string that is already the last variable ends up where it was, so one move does for the ROM's two.
    #[inline]
    fn resize_last_string(&mut self, start: u16, end: u16, value: Span) {
        let contents = start.wrapping_add(SIZED_HEADER);
        let new_end = contents.wrapping_add(value.length);
        let mut source = value.address;
        if new_end > end {
            self.shift(start, end, new_end);
            source = if source > end { source.wrapping_add(new_end - end) } else { source };
        }
        self.machine.memory.copy(source, contents, usize::from(value.length));
        if new_end < end {
            self.shift(start, end, new_end);
        }
        self.set_word(start.wrapping_add(1), value.length);
        self.spend(
            self.costs.moving * (1 + u32::from(new_end == end)) + 3 * cost::MOVING_BYTE * u32::from(value.length),
        );
    }

    fn overwrite(&mut self, length: u16, value: Span) -> Result<()> {
        if length > 0 {
            self.take_padded_copy(length, length.min(value.length))?;
            let (start, kept) = (self.get(self.map.dest), length.min(value.length));
            self.machine.memory.copy(value.address, start, usize::from(kept));
            self.machine.memory.slice_mut(start.wrapping_add(kept), usize::from(length - kept)).fill(self.codes.space);
        }
        Ok(())
    }

    /// Takes the room and the time for the copy that the ROM pads in the work space, before it overwrites a string.
    pub(super) fn take_padded_copy(&mut self, length: u16, kept: u16) -> Result<()> {
        self.test_growth(length.into(), depth::PADDED_COPY)?;
        self.reserve(length.into())?;
        self.spend(self.costs.moving + cost::MOVING_BYTE * (2 * u32::from(length) + u32::from(kept)));
        Ok(())
    }
}

//! The variables area: finding, making and assigning, in the ROM's layout.
//!
//! A variable's first byte holds its letter in the low five bits and its kind in the top three.

use std::ops::Range;

use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::text::NUMBER_LENGTH;
use sinclair_language::syntax::tree::{Str, Target};
use sinclair_language::syntax::{Kind, Name};

use super::room::END_OF_VARIABLES;
use super::{Core, Result, Span, Value, cost};

const LETTER: u8 = 0x1F;
const ARRAY: u8 = 0x00;
const LONG_NUMBER: u8 = 0x20;
const STRING: u8 = 0x40;
const NUMBER: u8 = 0x60;
/// Set on a loop's variable, on arrays, and on the first and last characters of a long name.
pub(super) const TOP_BIT: u8 = 0x80;
/// A number follows the last byte of its name.
pub(super) const VALUE: u8 = 1;
/// A string or array starts with its letter and its length.
pub(super) const SIZED_HEADER: u16 = 3;

/// What the ROM has on the Z80's stack when it checks for room for each of these.
const NEW_NUMBER_DEPTH: u16 = 12;
const NEW_STRING_DEPTH: u16 = 16;
const REPLACED_STRING_DEPTH: u16 = 22;

#[derive(Clone, Copy, Default)]
struct Known {
    /// Of the last byte of its name, or 0 if it has to be looked for.
    address: u16,
    /// What the ROM spends in passing the variables before it.
    cost: u32,
}

#[derive(Default)]
pub(super) struct VariableCache {
    by_name: Vec<Known>,
    /// The names that are known, by address, so that a move touches only those that it moves.
    in_order: Vec<Name>,
}

impl VariableCache {
    pub fn clear(&mut self) {
        self.in_order.drain(..).for_each(|name| self.by_name[name.index()].address = 0);
    }

    fn insert(&mut self, name: Name, known: Known) {
        self.by_name.resize(self.by_name.len().max(name.index() + 1), Known::default());
        let position = self.in_order.iter().rposition(|other| self.by_name[other.index()].address < known.address);
        self.in_order.insert(position.map_or(0, |before| before + 1), name);
        self.by_name[name.index()] = known;
    }

    /// Forgets the variables in `gone`. Those after them then cost `saving` less to find.
    pub fn remove(&mut self, gone: Range<u16>, saving: u32) {
        let address = |name: &Name| self.by_name[name.index()].address;
        let after =
            |limit| self.in_order.len() - self.in_order.iter().rev().take_while(|name| address(name) >= limit).count();
        let (first, kept) = (after(gone.start), after(gone.end));
        if first < kept {
            for name in &self.in_order[kept..] {
                let known = &mut self.by_name[name.index()];
                known.cost = known.cost.saturating_sub(saving);
            }
            self.in_order.drain(first..kept).for_each(|name| self.by_name[name.index()].address = 0);
        }
    }

    #[inline]
    pub fn shift(&mut self, from: u16, distance: u16) {
        for name in self.in_order.iter().rev() {
            let known = &mut self.by_name[name.index()];
            if known.address < from {
                break;
            }
            known.address = known.address.wrapping_add(distance);
        }
    }
}

/// What an assignment changes. Any address is in DEST, which follows it when memory moves.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    Number,
    NewNumber(Name),
    /// A whole simple string, which is made afresh at the end of the variables.
    String {
        name: Name,
        exists: bool,
    },
    /// So many characters of a string or array, to which the value is cut or padded.
    Slice(u16),
}

/// What the ROM spends in passing a variable that starts with this byte.
fn passing_cost(first: u8) -> u32 {
    cost::PASSING_VARIABLE + if first & !TOP_BIT & !LETTER == LONG_NUMBER { cost::LONG_NAME } else { 0 }
}

impl Core {
    /// The address of the last byte of the variable's name, which its value follows.
    #[inline(always)]
    pub fn find_variable(&mut self, name: Name) -> Option<u16> {
        match self.variables.by_name.get(name.index()) {
            Some(&Known { address: address @ 1.., cost }) => {
                self.spend(cost);
                Some(address)
            }
            _ => self.search_variables(name),
        }
    }

    #[inline]
    pub(super) fn variable(&mut self, name: Name) -> Result<u16> {
        self.find_variable(name).ok_or(Report::VariableNotFound.into())
    }

    #[cold]
    fn search_variables(&mut self, name: Name) -> Option<u16> {
        let wanted = self.stored_name(name);
        let shortened = self.shortened_names(name);
        let (mut at, mut cost) = (self.word(self.layout.vars), 0);
        let found = loop {
            let first = self.peek(at) & !TOP_BIT;
            let is_here = |name: &&Vec<u8>| self.bytes_from(at)[1..].starts_with(&name[1..]);
            if first == wanted[0] & !TOP_BIT
                && let Some(name) = shortened.iter().chain([&wanted]).find(is_here)
            {
                break Some(at + (name.len() as u16 - 1));
            }
            match self.next_item(at) {
                next if first == 0 || next <= at => break None,
                next => {
                    let similar_name = if first == wanted[0] & !TOP_BIT { cost::SIMILAR_NAME } else { 0 };
                    (at, cost) = (next, cost + passing_cost(first) + similar_name);
                }
            }
        };
        self.spend(cost);
        found.filter(|&address| address != 0).inspect(|&address| self.variables.insert(name, Known { address, cost }))
    }

    /// A simple variable's name as the variables area holds it.
    pub fn stored_name(&self, name: Name) -> Vec<u8> {
        match name.letter() {
            Some(letter) => vec![self.first_byte(name.kind(), letter)],
            None => self.stored_long_name(self.names.spelling(name)),
        }
    }

    fn stored_long_name(&self, spelling: &[u8]) -> Vec<u8> {
        let mut stored: Vec<u8> = spelling.iter().copied().filter(|&code| code != self.codes.space).collect();
        stored[0] = stored[0] & LETTER | LONG_NUMBER | TOP_BIT;
        *stored.last_mut().expect("a long name is not empty") |= TOP_BIT;
        stored
    }

    /// The ROM takes a space for the end of a name that has matched so far, so `top score` also finds `top`.
    fn shortened_names(&self, name: Name) -> Vec<Vec<u8>> {
        let spelling = if name.letter().is_none() { self.names.spelling(name) } else { &[] };
        let ends = (0..spelling.len()).filter(|&end| spelling[end] == self.codes.space);
        ends.map(|end| self.stored_long_name(&spelling[..end])).collect()
    }

    fn first_byte(&self, kind: Kind, letter: u8) -> u8 {
        (self.codes.a + letter) & LETTER
            | match kind {
                Kind::Number => NUMBER,
                Kind::Array => ARRAY,
                Kind::String => STRING,
            }
    }

    /// The address after the line or variable at `address`.
    pub fn next_item(&self, address: u16) -> u16 {
        let first = self.peek(address);
        let length = match first & !LETTER {
            ARRAY | LONG_NUMBER => return self.line_after(address),
            NUMBER => 1 + NUMBER_LENGTH as u16,
            kind if kind == NUMBER | TOP_BIT => 1 + NUMBER_LENGTH as u16 + self.loop_length(),
            kind if kind == LONG_NUMBER | TOP_BIT => {
                let rest = self.bytes_from(address)[1..].iter().take_while(|&&code| code & TOP_BIT == 0).count();
                (rest + 2 + NUMBER_LENGTH) as u16
            }
            _ => self.word(address.wrapping_add(1)).wrapping_add(SIZED_HEADER),
        };
        address.wrapping_add(length)
    }

    /// Finds what `target` stands for, as the ROM does before it looks at the value.
    #[inline(always)]
    pub fn locate(&mut self, target: &Target) -> Result<Destination> {
        let (address, destination) = match target {
            Target::Number(name) => match self.find_variable(*name) {
                Some(address) => (address, Destination::Number),
                None => return Ok(Destination::NewNumber(*name)),
            },
            Target::Element(element) => (self.element(element)?.wrapping_sub(1), Destination::Number),
            Target::String(Str::Variable(name)) => match self.find_variable(*name) {
                None => return Ok(Destination::String { name: *name, exists: false }),
                Some(start) if self.peek(start) & TOP_BIT == 0 => {
                    (start.wrapping_add(SIZED_HEADER), Destination::String { name: *name, exists: true })
                }
                Some(start) => {
                    self.subscripted_at(start, &[]).map(|span| (span.address, Destination::Slice(span.length)))?
                }
            },
            Target::String(part) => self.string(part).map(|span| (span.address, Destination::Slice(span.length)))?,
            Target::Nonsense(before) => return Err(self.nonsense(before)),
        };
        // Machine code finds an array or a slice by these two, after it is assigned to itself.
        self.set_word(self.layout.dest, address);
        match destination {
            Destination::Slice(length) => self.set_word(self.layout.strlen, length),
            Destination::String { .. } => self.set_word(self.layout.strlen, self.word(address.wrapping_sub(2))),
            _ => {}
        }
        Ok(destination)
    }

    /// A value of the wrong type is nonsense.
    #[inline(always)]
    pub fn assign(&mut self, destination: Destination, value: Value) -> Result<()> {
        match (destination, value) {
            (Destination::Number, Value::Number(number)) => self.set_field(self.word(self.layout.dest), VALUE, number),
            (Destination::NewNumber(name), Value::Number(number)) => drop(self.add_number(name, number, 0)?),
            (Destination::String { name, exists }, Value::String(span)) => {
                let old = exists.then(|| self.word(self.layout.dest).wrapping_sub(SIZED_HEADER));
                self.replace_string(name, old, span)?
            }
            (Destination::Slice(length), Value::String(span)) => self.overwrite(length, span)?,
            _ => return Err(Report::Nonsense.into()),
        }
        Ok(())
    }

    /// Assigns to the five bytes after `address`. Machine code finds them by DEST, after `LET a(1)=a(1)`.
    #[inline(always)]
    pub(super) fn store_number(&mut self, address: u16, number: Number) {
        self.set_word(self.layout.dest, address);
        self.set_field(address, VALUE, number);
    }

    /// Makes a simple variable while `waiting` other numbers are on the calculator stack, and gives its address.
    #[cold]
    pub(super) fn add_number(&mut self, name: Name, number: Number, waiting: usize) -> Result<u16> {
        let bytes = [&self.stored_name(name)[..], &number.to_bytes()].concat();
        self.test_room(bytes.len() + NUMBER_LENGTH * (1 + waiting), NEW_NUMBER_DEPTH)?;
        let address = self.append_variable(bytes.len() as u16);
        self.machine.memory.store(address, &bytes);
        Ok(address.wrapping_add((bytes.len() - NUMBER_LENGTH - 1) as u16))
    }

    /// Opens room at the end of the variables, once the check has been made, and gives its address.
    pub(super) fn append_variable(&mut self, length: u16) -> u16 {
        let end = self.word(self.layout.e_line).wrapping_sub(1);
        self.open(end, length);
        self.set(end.wrapping_add(length), END_OF_VARIABLES);
        end
    }

    /// The new string is made before the old one goes, so there has to be room for both.
    #[inline]
    fn replace_string(&mut self, name: Name, old: Option<u16>, value: Span) -> Result<()> {
        let (end, length) = (self.word(self.layout.e_line).wrapping_sub(1), usize::from(value.length));
        self.test_room(
            length + usize::from(SIZED_HEADER),
            if old.is_some() { REPLACED_STRING_DEPTH } else { NEW_STRING_DEPTH },
        )?;
        self.spend(cost::MOVING_BYTE * length as u32);
        let old = old.map(|start| (start, self.simple_string(start)));
        // The Spectrum keeps the value's last byte in DEST while memory moves, and machine code finds strings by that.
        let keeps_source = self.layout.statements.is_some();
        let last_byte = value.address.wrapping_add(value.length).wrapping_sub(1);
        if keeps_source {
            self.set_word(self.layout.dest, last_byte);
        }
        if let Some((start, contents)) = old
            && contents.address.wrapping_add(contents.length) == end
        {
            self.resize_last_string(start, end, value);
            if keeps_source && start < last_byte && last_byte <= end {
                self.set_word(self.layout.dest, last_byte.wrapping_sub(end.wrapping_sub(start)));
            }
            return Ok(());
        }
        let size = value.length + SIZED_HEADER;
        self.append_variable(size);
        let source = if value.address > end { value.address.wrapping_add(size) } else { value.address };
        self.set(end, self.first_byte(Kind::String, name.letter().unwrap_or_default()));
        self.set_word(end.wrapping_add(1), value.length);
        self.machine.memory.copy(source, end.wrapping_add(SIZED_HEADER), length);
        if let Some((start, contents)) = old {
            let (known, old_size) =
                (self.variables.by_name.get(name.index()).copied(), contents.length.wrapping_add(SIZED_HEADER));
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
                cost: known.cost + passing_cost(self.peek(known.address)),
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
            // The ROM pads a copy in the work space first.
            self.reserve(usize::from(length))?;
            let (start, kept) = (self.word(self.layout.dest), length.min(value.length));
            self.machine.memory.copy(value.address, start, usize::from(kept));
            self.machine.memory.slice_mut(start.wrapping_add(kept), usize::from(length - kept)).fill(self.codes.space);
            self.spend(self.costs.moving + cost::MOVING_BYTE * (2 * u32::from(length) + u32::from(kept)));
        }
        Ok(())
    }
}

//! LET in two halves: one finds the variable and notes it in the system variables, and the other gives it a value.

use sinclair_language::layout::variable::{self, Kind, SIZED_HEADER, TOP_BIT, VALUE};
use sinclair_language::layout::{Byte, NUMBER_LENGTH, spectrum, zx81};
use sinclair_language::report::Report;
use sinclair_language::rom::Assignment;
use sinclair_machine::Cpu;

use super::{is_zx81, line, return_hl};
use crate::host::End;
use crate::stop::Result;
use crate::store::{Destination, Span, Store, Value};

/// FLAGX has these bits for a whole simple string, and for a variable that has yet to be made.
const WHOLE_STRING: u8 = 1;
const NEW_VARIABLE: u8 = 2;

pub(super) fn call(store: &mut Store, routine: Assignment) -> Result<()> {
    match routine {
        Assignment::Class01 => find_destination(store),
        Assignment::Let => assign(store),
        Assignment::LNewNumber => fill_number(store, store.cpu().hl.wrapping_add(1), store.cpu().a().into()),
    }
}

fn flagx(store: &Store) -> Byte {
    if is_zx81(store) { zx81::FLAGX } else { spectrum::FLAGX }
}

fn find_destination(store: &mut Store) -> Result<()> {
    line::look_for_variable(store)?;
    let (is_new, found) = (store.cpu().flag(Cpu::CARRY), store.cpu().hl);
    let is_string = !store.get(store.map.numeric_result);
    if line::is_at(store, '(') || !is_new && is_string && store.byte(found) & TOP_BIT != 0 {
        return Err(if is_new { Report::VariableNotFound.into() } else { End::Rom(store.cpu().pc).into() });
    }
    let (flags, dest) = match (is_new, is_string) {
        (true, _) => (NEW_VARIABLE, found),
        (false, true) => (WHOLE_STRING, store.simple_string(found).address),
        (false, false) => (0, found),
    };
    store.set(store.map.strlen, if flags == WHOLE_STRING { store.simple_string(found).length } else { store.cpu().bc });
    store.set(flagx(store), flags);
    store.set(store.map.dest, dest);
    return_hl(store, dest)
}

fn assign(store: &mut Store) -> Result<()> {
    let (flags, dest) = (store.get(flagx(store)), store.get(store.map.dest));
    let (is_number, length) = (store.get(store.map.numeric_result), store.get(store.map.strlen));
    match (flags & NEW_VARIABLE != 0, is_number) {
        (true, true) => {
            let (start, size) = (store.get(store.map.e_line).wrapping_sub(1), name(store).count() + NUMBER_LENGTH);
            store.make_room(start, size)?;
            fill_number(store, start, size)
        }
        (true, false) => add_string(store, store.byte(dest)),
        (false, true) => {
            let number = store.pop();
            store.set_field(dest, VALUE, number);
            return_hl(store, dest.wrapping_add(1))
        }
        (false, false) if flags & WHOLE_STRING != 0 => {
            let old = dest.wrapping_sub(SIZED_HEADER);
            add_string(store, store.byte(old))?;
            store.reclaim(old, length.wrapping_add(SIZED_HEADER).into());
            Ok(())
        }
        (false, false) => {
            let value = Span::unstacked(store.pop());
            store.assign(Destination::Slice(length), Value::String(value))
        }
    }
}

/// Gives the characters of the name at DEST, as a variable stores them.
fn name(store: &Store) -> impl Iterator<Item = u8> {
    let codes = store.bytes_from(store.get(store.map.dest)).iter().filter(|&&code| code != store.codes.space);
    codes.map_while(|&code| store.codes.name_character(code))
}

/// Writes the name at DEST and the top value in the `size` bytes at `start`.
fn fill_number(store: &mut Store, start: u16, size: usize) -> Result<()> {
    let name: Vec<u8> = name(store).take(size.saturating_sub(NUMBER_LENGTH)).collect();
    let name = match name[..] {
        [] => return Err(Report::Nonsense.into()),
        [letter] => vec![Kind::Number.first_byte(letter)],
        _ => variable::long_name(&name),
    };
    let number = store.pop();
    store.machine.memory.store(start, &[&name[..], &number.to_bytes()].concat());
    store.invalidate_caches();
    store.machine.cpu.bc = 0;
    return_hl(store, start.wrapping_add(name.len() as u16))
}

fn add_string(store: &mut Store, letter: u8) -> Result<()> {
    let (mut value, start) = (Span::unstacked(store.pop()), store.get(store.map.e_line).wrapping_sub(1));
    if store.map.dest_follows_string && value.address > store.get(store.map.stkend) {
        // The Spectrum expects a value above the variables to move with them, though this one stays.
        value.address = value.address.wrapping_add(value.length).wrapping_add(SIZED_HEADER);
    }
    let bytes = [&[Kind::String.first_byte(letter)][..], &value.length.to_le_bytes(), store.text(value)].concat();
    store.make_room(start, bytes.len())?;
    store.machine.memory.store(start, &bytes);
    store.invalidate_caches();
    Ok(())
}

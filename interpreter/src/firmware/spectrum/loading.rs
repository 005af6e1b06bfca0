//! Putting a data block into memory: as bytes, as an array or as a program, or merged with the program that is there.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::tape::{DATA_FLAG, FileType, Header, checksum};
use sinclair_language::layout::variable::{self, SIZED_HEADER};
use sinclair_language::report::Report;

use super::codes::END_MARK;
use super::list::LINE_NUMBER_BITS;
use super::quirks;
use super::tape::{File, read_memory};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::{Span, Store};

/// This is what the room check wants besides the data.
const MARGIN: usize = 5;

/// Loads a block, or compares it with memory. Gives whether it has the right flag and length, and is the same.
pub(crate) fn transfer(system: &mut System<impl Reentry>, block: &[u8], flag: u8, place: Span, stores: bool) -> bool {
    let Some(bytes) = block.strip_prefix(&[flag]) else { return false };
    let length = usize::from(place.length);
    // The ROM reads no more than it wants, and takes the next byte for the checksum.
    let is_whole = bytes.len() == length + 1 || block.get(..length + 2).is_some_and(|read| checksum(read) == 0);
    if stores {
        write_bytes(system, place.address, &bytes[..length.min(bytes.len())]);
    }
    is_whole && (stores || read_memory(&system.store, place) == bytes[..length])
}

/// The bytes may fall anywhere, even on the system variables that say which statement is next.
pub(crate) fn write_bytes(system: &mut System<impl Reentry>, start: u16, bytes: &[u8]) {
    system.update_frames();
    let addresses = (0..=u16::MAX).map(|offset| start.wrapping_add(offset));
    for (address, &byte) in addresses.zip(bytes).filter(|&(address, _)| address >= DISPLAY_FILE) {
        system.store.set_byte(system.store.machine.memory.decode(address), byte);
    }
    system.store.invalidate_caches();
}

fn load(system: &mut System<impl Reentry>, block: &[u8], address: u16, length: u16, stores: bool) -> Result<()> {
    match transfer(system, block, DATA_FLAG, Span { address, length }, stores) {
        true => Ok(()),
        false => Err(Report::TapeLoadingError.into()),
    }
}

/// Carries out LOAD CODE, and VERIFY of anything. Bytes may be fewer than were asked for.
pub(crate) fn bytes(
    system: &mut System<impl Reentry>,
    wanted: File,
    found: Header,
    block: &[u8],
    stores: bool,
) -> Result<()> {
    let length = wanted.header.length;
    if length != 0 && (found.length > length || found.length < length && found.file_type != FileType::Bytes) {
        return Err(Report::TapeLoadingError.into());
    }
    load(system, block, if wanted.address == 0 { found.start } else { wanted.address }, found.length, stores)
}

fn test_growth(store: &mut Store, old: u16, new: usize) -> Result<()> {
    match new.checked_sub(usize::from(old) + 1) {
        Some(growth) => store.test_room(growth + MARGIN, 0),
        None => Ok(()),
    }
}

/// The array takes the name that the statement gave, and goes after the other variables.
pub(crate) fn array(system: &mut System<impl Reentry>, old: File, found: Header, block: &[u8]) -> Result<()> {
    let size = usize::from(found.length) + usize::from(SIZED_HEADER);
    test_growth(&mut system.store, old.header.length, size)?;
    if old.address != 0 {
        system
            .store
            .reclaim(old.address.wrapping_sub(SIZED_HEADER), old.header.length.wrapping_add(SIZED_HEADER).into());
    }
    let address = system.store.get(E_LINE).wrapping_sub(1);
    system.store.make_room(address, size)?;
    system.store.set_byte(address, old.header.start.to_le_bytes()[1]);
    system.store.set_word(address.wrapping_add(1), found.length);
    load(system, block, address.wrapping_add(SIZED_HEADER), found.length, true)
}

pub(crate) fn program(system: &mut System<impl Reentry>, found: Header, block: &[u8]) -> Result<Flow> {
    let old = File::program(&system.store, 0);
    test_growth(&mut system.store, old.header.length, found.length.into())?;
    system.store.reclaim(old.address, old.header.length.into());
    system.store.make_room(old.address, found.length.into())?;
    system.store.set(VARS, old.address.wrapping_add(found.program_length));
    if quirks(&system.store).clear_restores {
        system.store.set(DATADD, old.address.wrapping_sub(1));
    }
    load(system, block, old.address, found.length, true)?;
    Ok(if found.start <= LINE_NUMBER_BITS { Flow::Jump { line: found.start, statement: 0 } } else { Flow::Next })
}

/// Replaces all the variables.
pub(crate) fn variables(system: &mut System<impl Reentry>, bytes: &[u8]) -> Result<()> {
    let old = system.store.get(E_LINE).wrapping_sub(system.store.get(VARS));
    test_growth(&mut system.store, old, bytes.len())?;
    system.store.clear_variables();
    system.store.make_room(system.store.get(VARS), bytes.len())?;
    write_bytes(system, system.store.get(VARS), bytes);
    Ok(())
}

/// New lines and variables take the place of old ones with their numbers and names.
pub(crate) fn merge(system: &mut System<impl Reentry>, found: Header, block: &[u8]) -> Result<()> {
    let start = system.store.reserve(usize::from(found.length) + 1)?;
    load(system, block, start, found.length, true)?;
    system.store.set_byte(start.wrapping_add(found.length), END_MARK);
    let new: Vec<_> = items(&system.store, start, start.wrapping_add(found.length))
        .map(|item| read_memory(&system.store, item))
        .collect();
    system.store.clear_work_space();
    for item in new {
        system.check_alarm()?;
        match *item {
            [high @ ..0x40, low, ..] => merge_line(&mut system.store, u16::from_be_bytes([high, low]), &item)?,
            _ => merge_variable(system, &item)?,
        }
    }
    Ok(())
}

/// Gives the lines and variables between two addresses, as far as they are whole.
fn items(store: &Store, mut address: u16, end: u16) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        let next = Some(store.next_item(address)).filter(|&next| address < next && next <= end)?;
        let item = Span { address, length: next - address };
        address = next;
        (store.byte(item.address) != END_MARK).then_some(item)
    })
}

fn merge_line(store: &mut Store, number: u16, line: &[u8]) -> Result<()> {
    let address = store.find_line(number);
    if store.line_number_at(address) == Some(number) {
        store.reclaim(address, store.line_after(address).saturating_sub(address).into());
    }
    store.insert_lines(address, line)
}

/// Names are compared with their types, so a FOR variable does not replace a simple one of its letter.
fn merge_variable(system: &mut System<impl Reentry>, variable: &[u8]) -> Result<()> {
    let is_long = variable::Kind::of(variable[0]) == Some(variable::Kind::LongNumber);
    let name = &variable[..if is_long { variable.len().saturating_sub(NUMBER_LENGTH) } else { 1 }];
    let end = system.store.get(E_LINE).wrapping_sub(1);
    let old = items(&system.store, system.store.get(VARS), end).find(|old| system.store.text(*old).starts_with(name));
    let Span { address, length } = old.unwrap_or(Span { address: end, length: 0 });
    system.store.reclaim(address, length.into());
    system.store.make_room(address, variable.len())?;
    write_bytes(system, address, variable);
    Ok(())
}

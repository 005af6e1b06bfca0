//! Putting a data block into memory: as bytes, as an array or as a program, or merged with the program that is there.

use sinclair_language::report::Report;

use super::codes::END_MARK;
use super::list::LINE_NUMBER_BITS;
use super::system::*;
use super::tape::{DATA_FLAG, File, FileType, Header, read_memory};
use super::variant::variant;
use crate::runtime::{Core, Flow, Result, Span};

/// What the room check wants besides the data.
const MARGIN: usize = 5;
/// An array's name and length.
const ARRAY_HEADER: u16 = 3;
/// The top bits of the first byte of a number's long name.
const LONG_NAME: u8 = 0b101;

/// Loads a block, or compares it with memory. Gives whether it has the right flag and length, and is the same.
pub(crate) fn transfer(core: &mut Core, block: &[u8], flag: u8, place: Span, stores: bool) -> bool {
    let Some(bytes) = block.strip_prefix(&[flag]) else { return false };
    let (length, is_whole) = (usize::from(place.length), bytes.len() == usize::from(place.length) + 1);
    if stores {
        store(core, place.address, &bytes[..length.min(bytes.len())]);
    }
    is_whole && (stores || read_memory(core, place) == bytes[..length])
}

/// The bytes may fall anywhere, even on the system variables that say which statement is next.
pub(super) fn store(core: &mut Core, start: u16, bytes: &[u8]) {
    core.catch_up();
    let addresses = (0..=u16::MAX).map(|offset| start.wrapping_add(offset));
    for (address, &byte) in addresses.zip(bytes).filter(|&(address, _)| address >= DISPLAY_FILE) {
        core.set(address, byte);
    }
    core.forget();
}

fn load(core: &mut Core, block: &[u8], address: u16, length: u16, stores: bool) -> Result<()> {
    match transfer(core, block, DATA_FLAG, Span { address, length }, stores) {
        true => Ok(()),
        false => Err(Report::TapeLoadingError.into()),
    }
}

/// LOAD CODE, and VERIFY of anything. Bytes may be fewer than were asked for.
pub(super) fn bytes(core: &mut Core, wanted: File, found: Header, block: &[u8], stores: bool) -> Result<()> {
    let length = wanted.header.length;
    if length != 0 && (found.length > length || found.length < length && found.file_type != FileType::Bytes) {
        return Err(Report::TapeLoadingError.into());
    }
    load(core, block, if wanted.address == 0 { found.start } else { wanted.address }, found.length, stores)
}

fn test_growth(core: &mut Core, old: u16, new: usize) -> Result<()> {
    match new.checked_sub(usize::from(old) + 1) {
        Some(growth) => core.test_room(growth + MARGIN, 0),
        None => Ok(()),
    }
}

/// The array takes the name that the statement gave, and goes after the other variables.
pub(super) fn array(core: &mut Core, old: File, found: Header, block: &[u8]) -> Result<()> {
    let size = usize::from(found.length) + usize::from(ARRAY_HEADER);
    test_growth(core, old.header.length, size)?;
    if old.address != 0 {
        core.reclaim(old.address.wrapping_sub(ARRAY_HEADER), old.header.length.wrapping_add(ARRAY_HEADER).into());
    }
    let address = E_LINE.get(core).wrapping_sub(1);
    core.make_room(address, size)?;
    core.set(address, old.header.start.to_le_bytes()[1]);
    core.set_word(address.wrapping_add(1), found.length);
    load(core, block, address.wrapping_add(ARRAY_HEADER), found.length, true)
}

pub(super) fn program(core: &mut Core, found: Header, block: &[u8]) -> Result<Flow> {
    let old = File::program(core, 0);
    test_growth(core, old.header.length, found.length.into())?;
    core.reclaim(old.address, old.header.length.into());
    core.make_room(old.address, found.length.into())?;
    VARS.set(core, old.address.wrapping_add(found.program_length));
    if variant(core).clear_restores {
        DATADD.set(core, old.address.wrapping_sub(1));
    }
    load(core, block, old.address, found.length, true)?;
    Ok(if found.start <= LINE_NUMBER_BITS { Flow::Jump { line: found.start, statement: 0 } } else { Flow::Next })
}

/// Replaces all the variables.
pub(super) fn variables(core: &mut Core, bytes: &[u8]) -> Result<()> {
    test_growth(core, E_LINE.get(core).wrapping_sub(VARS.get(core)), bytes.len())?;
    core.clear_variables();
    core.make_room(VARS.get(core), bytes.len())?;
    store(core, VARS.get(core), bytes);
    Ok(())
}

/// New lines and variables take the place of old ones with their numbers and names.
pub(super) fn merge(core: &mut Core, found: Header, block: &[u8]) -> Result<()> {
    let start = core.reserve(usize::from(found.length) + 1)?;
    load(core, block, start, found.length, true)?;
    core.set(start.wrapping_add(found.length), END_MARK);
    let new: Vec<_> =
        items(core, start, start.wrapping_add(found.length)).map(|item| read_memory(core, item)).collect();
    core.clear_work_space();
    for item in new {
        core.attend()?;
        match *item {
            [high @ ..0x40, low, ..] => merge_line(core, u16::from_be_bytes([high, low]), &item)?,
            _ => merge_variable(core, &item)?,
        }
    }
    Ok(())
}

/// The lines and variables between two addresses, as far as they are whole.
fn items(core: &Core, mut address: u16, end: u16) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        let next = Some(core.next_item(address)).filter(|&next| address < next && next <= end)?;
        let item = Span { address, length: next - address };
        address = next;
        (core.peek(item.address) != END_MARK).then_some(item)
    })
}

fn merge_line(core: &mut Core, number: u16, line: &[u8]) -> Result<()> {
    let address = core.find_line(number);
    if core.line_number_at(address) == Some(number) {
        core.reclaim(address, core.line_after(address).saturating_sub(address).into());
    }
    core.insert_lines(address, line)
}

/// Names are compared with their types, so a FOR variable does not replace a simple one of its letter.
fn merge_variable(core: &mut Core, variable: &[u8]) -> Result<()> {
    let name = &variable[..if variable[0] >> 5 == LONG_NAME { variable.len().saturating_sub(5) } else { 1 }];
    let end = E_LINE.get(core).wrapping_sub(1);
    let old = items(core, VARS.get(core), end).find(|old| core.text(*old).starts_with(name));
    let Span { address, length } = old.unwrap_or(Span { address: end, length: 0 });
    core.reclaim(address, length.into());
    core.make_room(address, variable.len())?;
    store(core, address, variable);
    Ok(())
}

//! The RAM disk. It lies in the banks as the ROM has it, so snapshots carry it and machine code can reach it.
//!
//! Banks 1, 3, 4, 6 and 7 make one run of bytes. Files are packed from its start, each with a header of nine bytes.
//! The catalogue grows down towards them from 60396 in bank 7, and SFNEXT points at the entry after its last.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::*;
use sinclair_language::layout::tape::{self, DATA_FLAG, FileType, Header, NAME_LENGTH};
use sinclair_language::report::Report;

use crate::firmware::spectrum::channels::{self, PRINTED};
use crate::firmware::spectrum::codes::ENTER;
use crate::firmware::spectrum::tape::{File, read_memory};
use crate::firmware::spectrum::{colour, loading};
use crate::firmware::{Reentry, System};
use crate::stop::{Flow, Result};
use crate::store::{Span, Store};

const BANKS: [u8; 5] = [1, 3, 4, 6, 7];
const BANK_SIZE: u32 = 0x4000;
/// A bank is seen from this address.
const WINDOW: u16 = 0xC000;
const FIRST_ENTRY: u16 = 0xEBEC;
const ENTRY_LENGTH: u16 = 20;
/// The catalogue can't grow out of its bank.
const MOST_FILES: u16 = (FIRST_ENTRY - WINDOW) / ENTRY_LENGTH;
const HEADER_LENGTH: u32 = 9;

/// These are the T-states of the ROM's work.
const COMMAND_TIME: u32 = 9_000;
const ENTRY_TIME: u32 = 220;
const COPIED_BYTE_TIME: u32 = 64;
const MOVED_BYTE_TIME: u32 = 210;

type Name = [u8; NAME_LENGTH];

/// A file in the catalogue. Its place is counted from the start of the disk, and its length takes in its header.
#[derive(Clone, Copy, Default)]
struct Entry {
    name: Name,
    start: u32,
    length: u32,
}

impl Entry {
    fn read(store: &Store, index: u16) -> Self {
        let bytes: [u8; ENTRY_LENGTH as usize] = read_array(store, entry_place(index));
        let [name @ .., low, high, bank, a, b, c, _, _, _, _] = bytes;
        let start = u32::from(bank) * BANK_SIZE + u32::from(u16::from_le_bytes([low, high])) % BANK_SIZE;
        Self { name, start, length: u32::from_le_bytes([a, b, c & 1, 0]) }
    }

    /// A place is stored as an address and the number of its bank among the disk's.
    fn write(self, store: &mut Store, index: u16) {
        let [start, end] = [self.start, self.start + self.length].map(|place| {
            let [low, high] = (WINDOW + (place % BANK_SIZE) as u16).to_le_bytes();
            [low, high, (place / BANK_SIZE) as u8]
        });
        write(
            store,
            entry_place(index),
            &[&self.name[..], &start, &self.length.to_le_bytes()[..3], &end, &[0]].concat(),
        );
    }
}

fn entry_place(index: u16) -> u32 {
    (BANKS.len() as u32 - 1) * BANK_SIZE + u32::from(FIRST_ENTRY - index * ENTRY_LENGTH - WINDOW)
}

fn file_count(store: &Store) -> u16 {
    (FIRST_ENTRY.saturating_sub(store.get(SFNEXT)) / ENTRY_LENGTH).min(MOST_FILES)
}

/// Ends the catalogue, with the place where the next file will start.
fn end_catalogue(store: &mut Store, count: u16, start: u32) {
    Entry { start, ..Entry::default() }.write(store, count);
    store.set(SFNEXT, FIRST_ENTRY - count * ENTRY_LENGTH);
}

fn free_space(store: &Store) -> u32 {
    u32::from(store.get(SFSPACE.word(0))) | u32::from(store.get(SFSPACE.byte(2))) << 16
}

fn set_free_space(store: &mut Store, bytes: u32) {
    store.machine.memory.store(SFSPACE.0, &bytes.to_le_bytes()[..3]);
}

fn take_space(store: &mut Store, bytes: u32) -> Result<()> {
    let left = free_space(store).checked_sub(bytes).ok_or(Report::OutOfMemory)?;
    set_free_space(store, left);
    Ok(())
}

/// A program can spoil the catalogue, so places beyond the disk read as 0 and take no writes.
fn byte(store: &Store, place: u32) -> u8 {
    let bank = BANKS.get((place / BANK_SIZE) as usize).and_then(|&bank| store.machine.bank(bank));
    bank.map_or(0, |bank| bank[(place % BANK_SIZE) as usize])
}

fn read(store: &Store, start: u32, length: u32) -> Vec<u8> {
    (start..start + length).map(|place| byte(store, place)).collect()
}

fn read_array<const N: usize>(store: &Store, start: u32) -> [u8; N] {
    std::array::from_fn(|offset| byte(store, start + offset as u32))
}

fn write(store: &mut Store, start: u32, bytes: &[u8]) {
    for (place, &byte) in (start..).zip(bytes) {
        if let Some(bank) = BANKS.get((place / BANK_SIZE) as usize).and_then(|&bank| store.machine.bank_mut(bank)) {
            bank[(place % BANK_SIZE) as usize] = byte;
        }
    }
}

/// Empties the disk.
pub(super) fn format(store: &mut Store) {
    end_catalogue(store, 0, 0);
    set_free_space(store, entry_place(0));
}

/// Every command starts by reading the catalogue, and leaves bank 0 paged in.
fn entries(store: &mut Store) -> Vec<Entry> {
    super::page_out(store, 0);
    store.spend(COMMAND_TIME + ENTRY_TIME * u32::from(file_count(store)));
    (0..file_count(store)).map(|index| Entry::read(store, index)).collect()
}

fn find(entries: &[Entry], name: Name) -> Result<usize> {
    Ok(entries.iter().position(|entry| entry.name == name).ok_or(Report::FileDoesNotExist)?)
}

/// Carries out `SAVE !`, `LOAD !`, `VERIFY !` or `MERGE !`.
pub(crate) fn carry_out(system: &mut System<impl Reentry>, keyword: Keyword, file: File) -> Result<Flow> {
    let entries = entries(&mut system.store);
    if keyword == Keyword::Save {
        return save(&mut system.store, &entries, file).map(|()| Flow::Next);
    }
    let entry = entries[find(&entries, file.header.name)?];
    let [file_type, words @ ..] = read_array::<{ HEADER_LENGTH as usize }>(&system.store, entry.start);
    let [length, address, program_length, start] =
        [0, 2, 4, 6].map(|at| u16::from_le_bytes([words[at], words[at + 1]]));
    if file_type != file.header.file_type as u8 {
        return Err(Report::WrongFileType.into());
    }
    let found = Header { length, start, program_length, ..file.header };
    let bytes = read(&system.store, entry.start + HEADER_LENGTH, length.into());
    system.store.spend(COPIED_BYTE_TIME * u32::from(length));
    match (keyword, found.file_type) {
        // The ROM's VERIFY compares nothing, but loads the file over what is there.
        (Keyword::Verify, _) | (_, FileType::Bytes) => {
            if (1..length).contains(&file.header.length) {
                return Err(Report::CodeError.into());
            }
            loading::write_bytes(system, if file.address == 0 { address } else { file.address }, &bytes);
        }
        (Keyword::Merge, _) => loading::merge(system, found, &tape::block(DATA_FLAG, &bytes))?,
        (_, FileType::Program) => return loading::program(system, found, &tape::block(DATA_FLAG, &bytes)),
        _ => loading::array(system, file, found, &tape::block(DATA_FLAG, &bytes))?,
    }
    Ok(Flow::Next)
}

fn save(store: &mut Store, entries: &[Entry], File { header, address }: File) -> Result<()> {
    if find(entries, header.name).is_ok() {
        return Err(Report::FileExists.into());
    }
    let index = file_count(store);
    if index == MOST_FILES {
        return Err(Report::OutOfMemory.into());
    }
    take_space(store, ENTRY_LENGTH.into())?;
    let mut entry = Entry { name: header.name, length: 0, ..Entry::read(store, index) };
    // A file that does not fit leaves its name in the catalogue.
    let has_room = take_space(store, HEADER_LENGTH + u32::from(header.length));
    if has_room.is_ok() {
        let is_array = matches!(header.file_type, FileType::Numbers | FileType::Characters);
        let detail = if is_array { header.start.swap_bytes() } else { header.program_length };
        let words = [header.length, address, detail, header.start].map(u16::to_le_bytes);
        let data = read_memory(store, Span { address, length: header.length });
        let bytes = [&[header.file_type as u8], words.as_flattened(), &data].concat();
        entry.length = bytes.len() as u32;
        write(store, entry.start, &bytes);
        store.spend(COPIED_BYTE_TIME * entry.length);
    }
    entry.write(store, index);
    end_catalogue(store, index + 1, entry.start + entry.length);
    has_room
}

/// Carries out `ERASE !`, which moves the later files down.
pub(crate) fn erase(store: &mut Store, name: &[u8]) -> Result<()> {
    if !(1..=NAME_LENGTH).contains(&name.len()) {
        return Err(Report::InvalidName.into());
    }
    let mut entries = entries(store);
    let (end, position) = (Entry::read(store, file_count(store)).start, find(&entries, tape::padded_name(name))?);
    let erased = entries.remove(position);
    let after = erased.start + erased.length;
    let later = read(store, after, end.min(entry_place(0)).saturating_sub(after));
    write(store, erased.start, &later);
    store.spend(MOVED_BYTE_TIME * later.len() as u32);
    for (index, &entry) in (0..).zip(&entries).skip(position) {
        Entry { start: entry.start.saturating_sub(erased.length), ..entry }.write(store, index);
    }
    end_catalogue(store, entries.len() as u16, end.saturating_sub(erased.length));
    set_free_space(store, free_space(store) + erased.length + u32::from(ENTRY_LENGTH));
    Ok(())
}

/// Carries out `CAT !`, which lists the names in order.
pub(crate) fn catalogue(system: &mut System<impl Reentry>) -> Result<()> {
    channels::select(&mut system.store, PRINTED)?;
    let mut names: Vec<Name> = entries(&mut system.store).iter().map(|entry| entry.name).collect();
    names.sort_unstable();
    for name in &names {
        system.store.spend(2 * ENTRY_TIME * names.len() as u32);
        channels::put_all(system, name)?;
        channels::put(system, ENTER)?;
        colour::start_temporary(&mut system.store);
    }
    Ok(())
}

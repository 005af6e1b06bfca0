//! A `.z80` file starts with 30 bytes of registers. In version 1 the 48K follow. Later versions have 0 for PC, then a
//! second header with the real PC and the hardware, and then memory page by page. Memory may be packed in runs.

use super::{BANK, Snapshot, SoundChip, pair};
use crate::media::{TapeError, word};

const REGISTERS: usize = 30;
/// These are the second header's length in version 2, and its two lengths in version 3.
const EXTRA_LENGTHS: [usize; 3] = [23, 54, 55];
const HARDWARE: usize = 34;
/// As a page's length, this means that it is not packed.
const PLAIN: usize = 0xFFFF;
const END_MARKER: &[u8] = b"\0\xED\xED\0";

/// The format has no signature, so only a file that can be read is taken for one.
pub fn is_one(bytes: &[u8]) -> bool {
    let has_shape = match word(bytes, 6) {
        Some(0) => word(bytes, REGISTERS).is_some_and(|length| EXTRA_LENGTHS.contains(&length)),
        _ => bytes.ends_with(END_MARKER) || bytes.len() == REGISTERS + 3 * BANK && bytes[29] & 3 != 3,
    };
    has_shape && read(bytes).is_ok()
}

pub fn read(bytes: &[u8]) -> Result<Snapshot, TapeError> {
    let cut_off = || TapeError::new(bytes.len(), "the snapshot is cut off");
    let (head, memory) = bytes.split_first_chunk::<REGISTERS>().ok_or_else(cut_off)?;
    let mut snapshot = Snapshot::new();
    let flags = if head[12] == 255 { 1 } else { head[12] };
    let cpu = &mut snapshot.cpu;
    [cpu.bc, cpu.hl, cpu.pc, cpu.sp, cpu.de, cpu.bc_alt, cpu.de_alt, cpu.hl_alt, cpu.iy, cpu.ix] =
        [2, 4, 6, 8, 13, 15, 17, 19, 23, 25].map(|at| pair(head, at));
    [cpu.af, cpu.af_alt] = [0, 21].map(|at| pair(head, at).swap_bytes());
    (cpu.i, cpu.r, cpu.im) = (head[10], head[11] & 127 | flags << 7, (head[29] & 3).min(2));
    (cpu.iff1, cpu.iff2) = (head[27] != 0, head[28] != 0);
    snapshot.border = flags >> 1 & 7;

    if cpu.pc != 0 {
        let memory = if flags & 32 != 0 { unpack(memory, 3 * BANK) } else { memory.get(..3 * BANK).map(Vec::from) };
        for (bank, contents) in snapshot.seen_banks().into_iter().zip(memory.ok_or_else(cut_off)?.chunks(BANK)) {
            snapshot.banks[bank].copy_from_slice(contents);
        }
        return Ok(snapshot);
    }
    let extra = word(bytes, REGISTERS).filter(|length| EXTRA_LENGTHS.contains(length));
    let extra = extra.ok_or_else(|| TapeError::new(REGISTERS, "this is no version of .z80 file that is known"))?;
    let head = bytes.get(..REGISTERS + 2 + extra).ok_or_else(cut_off)?;
    let is_16k = read_hardware(&mut snapshot, head, extra == EXTRA_LENGTHS[0])?;
    let stored = read_pages(&mut snapshot, bytes, head.len())?;
    snapshot.with_banks(stored, is_16k, bytes.len())
}

/// Gives whether the machine has only 16K.
fn read_hardware(snapshot: &mut Snapshot, head: &[u8], is_version_2: bool) -> Result<bool, TapeError> {
    snapshot.cpu.pc = pair(head, 32);
    let (ports, flags) = ([head[35], head[36]], head[37]);
    match (head[HARDWARE], is_version_2) {
        (0..=2, _) | (3, false) => {}
        (3..=10 | 12 | 13, _) => snapshot.paging = Some(ports[0]),
        (14 | 15 | 128, _) => snapshot.timex_ports = Some(ports),
        (other, _) => return Err(TapeError::new(HARDWARE, format!("hardware {other} is no machine that is known"))),
    }
    let has_chip = snapshot.paging.is_some() || snapshot.timex_ports.is_some() || flags & 4 != 0;
    snapshot.sound_chip = SoundChip::read(&head[38..]).filter(|_| has_chip);
    Ok(flags & 128 != 0 && snapshot.paging.is_none())
}

/// Gives which banks the file has.
fn read_pages(snapshot: &mut Snapshot, bytes: &[u8], mut at: usize) -> Result<[bool; 8], TapeError> {
    let mut stored = [false; 8];
    // Three zeros end the pages of a file that goes on with levels to load.
    while let Some(&[low, high, page]) = bytes[at..].first_chunk().filter(|head| **head != [0; 3]) {
        let length = usize::from(u16::from_le_bytes([low, high]));
        let data = bytes[at + 3..].get(..if length == PLAIN { BANK } else { length });
        let data = data.ok_or_else(|| TapeError::new(at, format!("page {page} is cut off by the end of the file")))?;
        let bank = match (snapshot.paging, page) {
            (Some(_), 3..=10) => Some(usize::from(page) - 3),
            (None, 8) => Some(5),
            (None, 4) => Some(2),
            (None, 5) => Some(0),
            _ => None,
        };
        if let Some(bank) = bank.filter(|&bank| !stored[bank]) {
            let contents = if length == PLAIN { Some(data.to_vec()) } else { unpack(data, BANK) };
            let short = || TapeError::new(at, format!("page {page} holds less than 16K"));
            snapshot.banks[bank].copy_from_slice(&contents.ok_or_else(short)?);
            stored[bank] = true;
        }
        at += 3 + data.len();
    }
    Ok(stored)
}

/// `ED ED count byte` is a run, and any other byte is itself.
fn unpack(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        let (count, byte, rest) = match packed {
            [0xED, 0xED, count, byte, rest @ ..] => (*count, *byte, rest),
            [byte, rest @ ..] => (1, *byte, rest),
            [] => return None,
        };
        bytes.resize(length.min(bytes.len() + usize::from(count)), byte);
        packed = rest;
    }
    Some(bytes)
}

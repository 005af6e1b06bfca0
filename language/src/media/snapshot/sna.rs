//! A `.sna` file is 27 bytes of registers and the 48K that the Z80 sees, with PC on the stack. For a 128K machine, PC
//! and the paging port follow instead, and then the banks that were not seen.

use super::{BANK, Snapshot, pair};
use crate::layout::Peek;
use crate::media::TapeError;

const REGISTERS: usize = 27;
const SMALL: usize = REGISTERS + 3 * BANK;
/// The second is for a machine with bank 2 or 5 paged in at the top, which is then stored twice.
const LARGE: [usize; 2] = [SMALL + 4 + 5 * BANK, SMALL + 4 + 6 * BANK];
const INTERRUPT_MODE: usize = 25;

pub fn is_one(bytes: &[u8]) -> bool {
    (bytes.len() == SMALL || LARGE.contains(&bytes.len())) && bytes[INTERRUPT_MODE] <= 2
}

pub fn read(bytes: &[u8]) -> Result<Snapshot, TapeError> {
    let length = bytes.len();
    if length != SMALL && !LARGE.contains(&length) {
        let cause = format!("a .sna file has {SMALL}, {} or {} bytes, and this has {length}", LARGE[0], LARGE[1]);
        return Err(TapeError::new(length.min(SMALL), cause));
    }
    let mut snapshot = Snapshot::new();
    let cpu = &mut snapshot.cpu;
    [cpu.hl_alt, cpu.de_alt, cpu.bc_alt, cpu.af_alt, cpu.hl, cpu.de, cpu.bc, cpu.iy, cpu.ix, cpu.af, cpu.sp] =
        [1, 3, 5, 7, 9, 11, 13, 15, 17, 21, 23].map(|at| pair(bytes, at));
    (cpu.i, cpu.r, cpu.im) = (bytes[0], bytes[20], bytes[INTERRUPT_MODE].min(2));
    [cpu.iff1, cpu.iff2] = [bytes[19] & 4 != 0; 2];
    snapshot.border = bytes[26] & 7;
    snapshot.paging = bytes.get(SMALL + 2).copied();

    let seen = snapshot.seen_banks();
    let unseen = (0..8).filter(|bank| !seen.contains(bank));
    let stored = bytes[REGISTERS..SMALL].chunks(BANK).chain(bytes.get(SMALL + 4..).unwrap_or_default().chunks(BANK));
    for (bank, contents) in seen.into_iter().chain(unseen).zip(stored) {
        snapshot.banks[bank].copy_from_slice(contents);
    }
    if snapshot.paging.is_some() {
        snapshot.cpu.pc = pair(bytes, SMALL);
    } else {
        snapshot.cpu.pc = snapshot.word(snapshot.cpu.sp);
        snapshot.cpu.sp = snapshot.cpu.sp.wrapping_add(2);
    }
    Ok(snapshot)
}

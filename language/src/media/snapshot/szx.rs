//! A `.szx` file is a header that names the machine, and then chunks, each with a tag and a length of four bytes.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::{BANK, Snapshot, SoundChip, pair};
use crate::layout::Peek;
use crate::media::{TapeError, number};

pub const SIGNATURE: &[u8] = b"ZXST";
const MACHINE: usize = 6;
const HEADER: usize = 8;
const DEFLATED: u8 = 1;
const HALTED: u8 = 2;
const HALT: u8 = 0x76;

pub fn read(bytes: &[u8]) -> Result<Snapshot, TapeError> {
    if !bytes.starts_with(SIGNATURE) || bytes.len() < HEADER {
        return Err(TapeError::new(0, "this is no .szx file: it does not start with ZXST and a version"));
    }
    let mut snapshot = Snapshot::new();
    match bytes[MACHINE] {
        0 | 1 | 15 => {}
        8 | 9 | 12 => snapshot.timex_ports = Some([0; 2]),
        2..=7 | 10 | 11 | 13 | 14 | 16 => snapshot.paging = Some(0),
        other => return Err(TapeError::new(MACHINE, format!("machine {other} is none that is known"))),
    }
    let (mut at, mut stored, mut has_registers) = (HEADER, [false; 8], false);
    while at < bytes.len() {
        let data = number(bytes, at + 4, 4).and_then(|length| bytes[at + 8..].get(..length));
        let data = data.ok_or_else(|| TapeError::new(at, "a chunk is cut off by the end of the file"))?;
        let tag = &bytes[at..at + 4];
        let corrupt = || TapeError::new(at, format!("the chunk {} is corrupt", tag.escape_ascii()));
        read_chunk(&mut snapshot, &mut stored, tag, data).ok_or_else(corrupt)?;
        has_registers |= tag == b"Z80R";
        at += 8 + data.len();
    }
    if !has_registers {
        return Err(TapeError::new(at, "the snapshot ends without the Z80's registers"));
    }
    // Emulators leave PC on a HALT, or past it.
    if snapshot.cpu.halted && snapshot.byte(snapshot.cpu.pc) == HALT {
        snapshot.cpu.pc = snapshot.cpu.pc.wrapping_add(1);
    }
    snapshot.with_banks(stored, bytes[MACHINE] == 0, at)
}

fn read_chunk(snapshot: &mut Snapshot, stored: &mut [bool; 8], tag: &[u8], data: &[u8]) -> Option<()> {
    match tag {
        b"Z80R" => {
            let (cpu, data) = (&mut snapshot.cpu, data.first_chunk::<35>()?);
            [cpu.af, cpu.bc, cpu.de, cpu.hl, cpu.af_alt, cpu.bc_alt, cpu.de_alt, cpu.hl_alt] =
                std::array::from_fn(|index| pair(data, 2 * index));
            [cpu.ix, cpu.iy, cpu.sp, cpu.pc] = [16, 18, 20, 22].map(|at| pair(data, at));
            (cpu.i, cpu.r, cpu.im) = (data[24], data[25], data[28].min(2));
            (cpu.iff1, cpu.iff2, cpu.halted) = (data[26] != 0, data[27] != 0, data[34] & HALTED != 0);
        }
        b"SPCR" => {
            let &[border, paging] = data.first_chunk()?;
            (snapshot.border, snapshot.paging) = (border & 7, snapshot.paging.and(Some(paging)));
        }
        b"SCLD" => snapshot.timex_ports = snapshot.timex_ports.and(Some(*data.first_chunk()?)),
        b"AY\0\0" => snapshot.sound_chip = Some(SoundChip::read(data.get(1..)?)?),
        b"RAMP" => {
            let (&[flags, _, bank], contents) = data.split_first_chunk()?;
            if let Some(is_stored @ false) = stored.get_mut(usize::from(bank)) {
                let inflated = (flags & DEFLATED != 0).then(|| decompress_to_vec_zlib_with_limit(contents, BANK));
                let inflated = inflated.transpose().ok()?;
                snapshot.banks[usize::from(bank)] = inflated.as_deref().unwrap_or(contents).try_into().ok()?;
                *is_stored = true;
            }
        }
        _ => {}
    }
    Some(())
}

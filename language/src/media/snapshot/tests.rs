use super::*;
use crate::media::Format;

const LINES: &[u8] = b"\0\x0A\x02\0\xFB\r";
const VARIABLES: &[u8] = b"a\0\0\x07\0\0";

/// The 48K from 16384, with a program, a graphic, and 0x8123 on the stack at 0xFF00.
fn memory() -> Vec<u8> {
    let mut memory = vec![0; 4 * BANK];
    let mut put = |address: u16, bytes: &[u8]| memory[address.into()..][..bytes.len()].copy_from_slice(bytes);
    put(23755, &[LINES, VARIABLES, &[variable::END]].concat());
    for (variable, value) in [(CHANS, 23734u16), (PROG, 23755), (VARS, 23761), (E_LINE, 23768), (UDG, 65368)] {
        put(variable.0, &value.to_le_bytes());
    }
    put(65368, &[0xED, 0xED, 0xED, 1]);
    put(0xFF00, &[0x23, 0x81]);
    memory.split_off(BANK)
}

fn sna() -> Vec<u8> {
    let registers = [63, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 4, 0x85, 19, 20, 0, 0xFF, 1, 3];
    [&registers[..], &memory()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    bytes
        .chunk_by(u8::eq)
        .flat_map(|run| run.chunks(255))
        .flat_map(|run| [0xED, 0xED, run.len() as u8, run[0]])
        .collect()
}

/// The same machine as [`sna`]. Version 1 has no hardware.
fn z80(hardware: Option<(u8, u8)>) -> Vec<u8> {
    let mut file = vec![20, 19, 13, 14, 9, 10, 0x23, 0x81, 2, 0xFF, 63, 5, 0b10_0111, 11, 12];
    file.extend([5, 6, 3, 4, 1, 2, 8, 7, 15, 16, 17, 18, 1, 1, 1]);
    let Some((length, hardware)) = hardware else { return [file, packed(&memory()), vec![0, 0xED, 0xED, 0]].concat() };
    file[6..8].fill(0);
    file.extend([length, 0, 0x23, 0x81, hardware]);
    file.resize(32 + usize::from(length), 0);
    for (page, contents) in [8, 4, 5].into_iter().zip(memory().chunks(BANK)) {
        let data = if page == 4 { contents.to_vec() } else { packed(contents) };
        let length = if page == 4 { 0xFFFF } else { data.len() as u16 };
        file.extend([&length.to_le_bytes()[..], &[page], &data].concat());
    }
    file
}

fn szx(machine: u8, more: &[(&[u8], Vec<u8>)]) -> Vec<u8> {
    let mut registers =
        vec![19, 20, 13, 14, 11, 12, 9, 10, 7, 8, 5, 6, 3, 4, 1, 2, 17, 18, 15, 16, 2, 0xFF, 0x23, 0x81];
    registers.extend([63, 0x85, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut chunks = vec![(&b"CRTR"[..], vec![0; 36]), (b"Z80R", registers), (b"SPCR", vec![3, 0, 0, 0, 0, 0, 0, 0])];
    for (bank, contents) in [5, 2, 0].into_iter().zip(memory().chunks(BANK)) {
        chunks.push((b"RAMP", [vec![1, 0, bank], miniz_oxide::deflate::compress_to_vec_zlib(contents, 1)].concat()));
    }
    let chunk = |(tag, data): &(&[u8], Vec<u8>)| [*tag, &(data.len() as u32).to_le_bytes(), data].concat();
    b"ZXST\x01\x04".iter().copied().chain([machine, 0]).chain(chunks.iter().chain(more).flat_map(chunk)).collect()
}

fn read(file: &[u8]) -> Result<Tape, TapeError> {
    Format::of(file, "").read(file, "game").expect("it is known by its contents")
}

#[test]
fn every_format_gives_the_same_machine() {
    let tape = read(&sna()).unwrap();
    let Snapshot { cpu, border, .. } = tape.snapshot().unwrap();
    assert_eq!((cpu.pc, cpu.sp, cpu.af, cpu.hl_alt, cpu.r, *border), (0x8123, 0xFF02, 0x1413, 0x0201, 0x85, 3));
    for file in [z80(None), z80(Some((23, 0))), z80(Some((54, 3))), z80(Some((55, 1))), szx(1, &[])] {
        assert_eq!(read(&file).unwrap(), tape);
    }
}

#[test]
fn the_program_keeps_its_variables_and_graphics_on_tape_and_in_text() {
    let tap = read(&sna()).unwrap().to_tap().unwrap();
    let [file] = &Tape::from_tap(&tap).unwrap().files(Model::Zx48)[..] else { panic!("it is one file") };
    let program = file.program.clone().unwrap();
    assert_eq!((program.bytes(), program.variables(), &program.graphics[2..5]), (LINES, VARIABLES, &[0xED, 1, 0][..]));
    assert_eq!(Program::from_text(&program.to_text(), None).unwrap(), program);
}

#[test]
fn a_128k_machine_has_its_banks_paging_and_sound_chip() {
    let banks = [1, 3, 4, 6, 7];
    let sna = [sna(), vec![0x23, 0x81, 0x10, 0], banks.map(|bank| [bank; BANK]).concat()].concat();
    let mut z80 = z80(Some((23, 3)));
    z80.truncate(55);
    (z80[35], z80[38], z80[39 + 7]) = (0x10, 7, 56);
    let seen = memory();
    for (bank, contents) in
        [5, 2, 0].into_iter().zip(seen.chunks(BANK)).chain(banks.into_iter().zip(sna[49183..].chunks(BANK)))
    {
        z80.extend([&[0xFF, 0xFF, bank + 3], contents].concat());
    }
    let mut more = banks.map(|bank| (&b"RAMP"[..], [&[0, 0, bank][..], &[bank; BANK]].concat())).to_vec();
    more.extend([(&b"SPCR"[..], vec![3, 0x10]), (b"AY\0\0", [&[0], &z80[38..55]].concat())]);
    for (file, mixer) in [(&sna, None), (&z80, Some(56)), (&szx(2, &more), Some(56))] {
        let tape = read(file).unwrap();
        let snapshot = tape.snapshot().unwrap();
        assert_eq!((snapshot.paging, snapshot.cpu.pc), (Some(0x10), 0x8123));
        assert_eq!(banks.map(|bank| snapshot.banks[usize::from(bank)][99]), banks);
        assert_eq!(snapshot.sound_chip.map(|chip| chip.registers[usize::from(chip.selected)]), mixer);
        assert_eq!(snapshot.program().unwrap().bytes(), LINES);
    }
}

#[test]
fn a_cut_off_snapshot_names_the_offset() {
    let fault = |format: Format, file: &[u8]| format.read(file, "").unwrap().unwrap_err().to_string();
    assert_eq!(fault(Format::Z80, &z80(None)[..99]), "offset 99: the snapshot is cut off");
    assert_eq!(fault(Format::Z80, &z80(Some((54, 0)))[..99]), "offset 86: page 8 is cut off by the end of the file");
    assert_eq!(fault(Format::Szx, &szx(1, &[])[..70]), "offset 52: a chunk is cut off by the end of the file");
    assert!(fault(Format::Szx, &szx(2, &[])).ends_with("the snapshot ends without bank 1 of its memory"));
    assert!(fault(Format::Sna, &sna()[..99]).starts_with("offset 99: a .sna file has 49179, "));
}

#[test]
fn letters_on_the_screen_are_known_either_way_round() {
    // An underline can be drawn in only one way.
    let mut file = sna();
    file[27 + 7 * 256 + 1] = 255;
    (0..7).for_each(|row| file[27 + 2048 + row * 256] = 255);
    let tape = read(&file).unwrap();
    let letters: Vec<_> = tape.snapshot().unwrap().letters().map(|it| (it.rows[0], it.code, it.is_inverse)).collect();
    assert_eq!(letters, [(16385, b'_', false), (18432, b'_', true)]);
}

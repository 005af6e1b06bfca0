use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use sinclair_machine::Model;

use super::*;
use crate::layout::line::stored as stored_line;

fn tape(model: Model) -> Tape {
    Tape::from_program(&Program::from_text("# name: HI\n# autostart: 20\n10 CLS\n20 STOP", Some(model)).unwrap())
}

#[test]
fn a_tap_file_is_a_header_and_its_data() {
    let wanted = b"\x13\0\0\0HI        \x0C\0\x14\0\x0C\0\x15\x0E\0\xFF\0\x0A\x02\0\xFB\r\0\x14\x02\0\xE2\r\xF8";
    assert_eq!(tape(Model::Zx48).to_tap().unwrap(), wanted);
}

#[test]
fn a_cut_off_file_names_the_offset() {
    let (p, tap) = (tape(Model::Zx81).to_p().unwrap(), tape(Model::Zx48).to_tap().unwrap());
    assert_eq!(Tape::from_p(&p[..140]).unwrap_err().offset, 140);
    assert_eq!(
        Tape::from_tap(&tap[..30]).unwrap_err().to_string(),
        "offset 21: block 2 is cut off: it has 7 of its 14 bytes"
    );
    assert_eq!(Tape::from_tap(&tap[..21]).unwrap_err().offset, 21);
    assert_eq!(Tape::from_tzx(&tape(Model::Zx48).to_tzx("")[..40]).unwrap_err().offset, 34);
    assert_eq!(Tape::from_tzx(b"ZXTape!\x1A\x01\x14\x99").unwrap_err().offset, 10);
}

#[test]
fn a_bad_checksum_or_a_fault_after_a_program_is_a_warning() {
    let mut tap = tape(Model::Zx48).to_tap().unwrap();
    tap[20] ^= 1;
    tap.extend([9, 0, 1]);
    let read = Tape::from_tap(&tap).unwrap();
    assert_eq!((read.blocks.len(), read.warnings().iter().map(|it| it.offset).collect()), (2, vec![2, 37]));
}

#[test]
fn a_tzx_file_gives_its_turbo_blocks_and_names_the_rest() {
    let turbo = [&[0x11][..], &[0; 15], &[3, 0, 0, 0xFF, 1, 0xFE]].concat();
    let read = Tape::from_tzx(&[&b"ZXTape!\x1A\x01\x14\x30\x02hi\x20\0\0"[..], &turbo].concat()).unwrap();
    assert_eq!((&read.blocks[..], read.extras()), (&[vec![0xFF, 1, 0xFE]][..], &["descriptions", "turbo timings"][..]));
}

#[test]
fn a_zx81_file_may_start_with_its_name() {
    let image = tape(Model::Zx81).to_p().unwrap();
    let read = Tape::from_p(&[&[45, 46 | 128][..], &image].concat()).unwrap();
    assert_eq!(read, tape(Model::Zx81));
}

#[test]
fn a_p81_file_may_have_names_of_any_length_and_several_programs() {
    let image = tape(Model::Zx81).to_p().unwrap();
    let names: Vec<String> = (1..=12).map(|length| "PROGRAMMABLE"[..length].to_owned()).collect();
    let recordings: Vec<_> = names.iter().map(|name| p::recording(name, &image)).collect();
    for (name, recording) in names.iter().zip(&recordings) {
        let read = Tape::from_p(recording).unwrap();
        assert_eq!((&read.names[0], &read.blocks[0]), (name, &image));
    }
    let read = Tape::from_p(&recordings.concat()).unwrap();
    assert_eq!((read.names, read.blocks), (names, vec![image; 12]));
}

#[test]
fn the_first_byte_of_a_zx80_program_is_no_name() {
    let mut image = [&[255, 0, 0, 0, 0, 0, 0, 0, 0x97, 0x40, 0x98, 0x40, 0x98, 0x40][..], &[0; 137]].concat();
    image.push(0x80);
    assert_eq!(Tape::from_p(&image).unwrap_err().cause, zx80::NOT_RUN);
}

#[test]
fn a_t81_file_has_programs_with_or_without_names_between_silences() {
    let image = tape(Model::Zx81).to_p().unwrap();
    let entry =
        |label: &str, length: usize, data: &[u8]| [format!("{label:\0<32}{length:\0<16}").as_bytes(), data].concat();
    let named = p::recording("TWO", &image);
    let entries = [entry("one", image.len(), &image), entry("<Silence>", 3000, &[]), entry("", named.len(), &named)];
    let file = [b"EO81".to_vec(), entries.concat()].concat();
    let read = Format::of(&file, "").read(&file, "").unwrap().unwrap();
    assert_eq!((read.names, read.blocks), (vec!["ONE".to_owned(), "TWO".to_owned()], vec![image; 2]));
    assert_eq!(Format::T81.read(&file[..99], "").unwrap().unwrap_err().offset, 4);
}

#[test]
fn a_file_is_known_by_its_contents_and_a_damaged_one_by_its_name() {
    let (p, tap) = (tape(Model::Zx81).to_p().unwrap(), tape(Model::Zx48).to_tap().unwrap());
    let zx80 = [&[255, 0, 0, 0, 0, 0, 0, 0, 0x28, 0x40, 0x29, 0x40][..], &[0; 28], &[0x80]].concat();
    let dock = [&[0, 0, 0, 0, 0, 2, 0, 0, 0][..], &[7; 8192]].concat();
    for (bytes, extension, format) in [
        (&p[..], "tap", Format::P),
        (&tap, "bas", Format::Tap),
        (&tap[..9], "tap", Format::Tap),
        (b"start:\tld a,1\r\n", "z80", Format::Text),
        (b"\xFF\xFE1\0 \0", "", Format::Text),
        (b"RIFF\0\0\0\0WAVE", "", Format::Recording),
        (&zx80, "p", Format::Unsupported("a program for the ZX80")),
        (&dock, "", Format::Unsupported("a TS2068 cartridge image")),
        (b"EXTENDED CPC DSK File", "", Format::Unsupported("a +3 or CPC disk image")),
        (&[1; 99], "bas", Format::Other("neither text nor any format that is known")),
    ] {
        assert_eq!(Format::of(bytes, extension), format);
    }
}

#[test]
fn a_changed_zx81_program_keeps_its_screen() {
    let mut tape = tape(Model::Zx81);
    let screen = |image: &[u8]| word(image, 3).unwrap() - 16393 + 1;
    let at = screen(&tape.blocks[0]);
    tape.blocks[0][at] = 38;
    tape.replace_program(0, &Program::from_text("1 NEW", Some(Model::Zx81)).unwrap());
    assert_eq!((screen(&tape.blocks[0]), tape.blocks[0][at - 6]), (at - 6, 38));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_program_goes_to_each_tape_file_and_back(
        model in prop::sample::select(Model::ALL),
        lines in prop::collection::btree_map(0..10_000u16, any::<Vec<u8>>(), 1..5),
        variables: Vec<u8>,
        starts: bool,
    ) {
        let bytes: Vec<u8> = lines.iter().flat_map(|(&number, body)| stored_line(number, body)).collect();
        let autostart = lines.keys().last().copied().filter(|_| starts);
        let program = Program { autostart, name: Some("A 1".into()), ..Program::from_memory(model, &bytes, &variables) };
        let tape = Tape::from_program(&program);
        let own_format = tape.to_tap().map_or_else(|| Tape::from_p(&tape.to_p().unwrap()), |tap| Tape::from_tap(&tap));
        prop_assert_eq!(&own_format.unwrap().blocks, &tape.blocks);
        prop_assert_eq!(Tape::from_tzx(&tape.to_tzx("")).unwrap().files(model).remove(0).program, Some(program));
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_at_an_offset_in_it(is_zx81: bool, at: prop::sample::Index, byte: u8, cut: bool) {
        let tape = tape(if is_zx81 { Model::Zx81 } else { Model::Zx48 });
        for mut file in [tape.to_p(), tape.to_tap(), Some(tape.to_tzx(""))].into_iter().flatten() {
            let at = at.index(file.len());
            file[at] = byte;
            file.truncate(if cut { at } else { file.len() });
            for read in [Tape::from_p, Tape::from_tap, Tape::from_tzx] {
                match read(&file) {
                    Ok(tape) => prop_assert!(!tape.files(tape.likely_model()).is_empty()),
                    Err(error) => prop_assert!(error.offset <= file.len()),
                }
            }
        }
    }
}

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::listing::program::stored_line;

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
    assert_eq!(Tape::from_p(&p[..200]).unwrap_err().offset, 200);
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

//! What the recorded cases can't show: time, interrupts, ROM images, devices and code that has gone wild.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinclair_language::layout::tape;
use sinclair_language::media::Tape;
use sinclair_language::profile::Profile;
use sinclair_language::rom::EXROM;
use sinclair_machine::{Family, Model};

use crate::{Budget, Content, Crash, End, Interpreter, Program, Script, Settings};

/// This address is clear of a short program on every model.
const CODE: u16 = 30000;
const CALL: u8 = 0xCD;

fn switch_on(model: Model, listing: &str, script: &str, code: &[u8]) -> Interpreter<Script> {
    let mut interpreter = Interpreter::new(&Settings::new(model), Script::parse(script).unwrap());
    interpreter.start(&Content::Listing(Program::from_text(listing, Some(model)).unwrap())).unwrap();
    interpreter.machine_mut().memory.store(CODE, code);
    interpreter
}

fn run(interpreter: &mut Interpreter<Script>, seconds: f64) -> End {
    interpreter.run(Budget { seconds: Some(seconds), ..Budget::UNLIMITED })
}

fn top_row(model: Model, listing: &str, script: &str, code: &[u8]) -> String {
    let mut interpreter = switch_on(model, listing, script, code);
    assert_eq!(run(&mut interpreter, 20.0), End::Report);
    interpreter.screen().swap_remove(0)
}

#[test]
fn an_address_that_the_table_lacks_is_named() {
    for &model in Model::ALL {
        let mut interpreter = switch_on(model, "10 PRINT USR 30000", "", &[CALL, 0x34, 0x12]);
        assert_eq!((run(&mut interpreter, 5.0), interpreter.position()), (End::Rom(0x1234), Some((10, 1))));
    }
}

#[test]
fn an_image_runs_what_the_table_lacks_and_the_table_the_rest() {
    // At 0x1234: LD BC,99 / RET. Everything else, RST 16 included, is an endless JR.
    let mut image = [0x18, 0xFE].repeat(0x2000);
    image[0x1234..][..4].copy_from_slice(&[0x01, 99, 0, 0xC9]);
    // LD A,'*' / RST 16 / CALL 0x1234 / RET
    let mut interpreter = switch_on(Model::Zx48, "10 PRINT USR 30000", "", &[0x3E, b'*', 0xD7, CALL, 0x34, 0x12, 0xC9]);
    image[0x3D00..].copy_from_slice(&interpreter.dump_memory()[0x3D00..0x4000]);
    interpreter.machine_mut().map_rom(&image).unwrap();
    assert_eq!(run(&mut interpreter, 5.0), End::Report);
    assert_eq!(interpreter.screen()[0], "*99");
}

#[test]
fn an_image_gives_its_letters_to_the_graphics() {
    let image = [0x5A; 0x4000];
    let interpreter = Interpreter::with_rom(&Settings::new(Model::Zx48), Script::default(), &image).unwrap();
    assert_eq!(interpreter.dump_memory()[65368..], image[..168]);
}

#[test]
fn what_would_crash_the_real_machine_is_named() {
    for (listing, crash) in [
        ("10 OPEN #4,\"s\": CLOSE #4: CLOSE #4", Crash::ClosedStream),
        ("10 POKE 23659,0", Crash::LowerScreen(0)),
        ("10 POKE 23659,25: CLS: POKE 23659,2", Crash::LowerScreen(25)),
        ("10 RANDOMIZE USR 15000", Crash::RomData(15000)),
    ] {
        assert_eq!(run(&mut switch_on(Model::Zx48, listing, "", &[]), 5.0), End::Crash(crash));
    }
    assert_eq!(top_row(Model::Ts2068, "10 CLOSE #4: PRINT 1", "", &[]), "1");
}

#[test]
fn the_bytes_that_programs_rely_on_are_there() {
    for (model, listing, row) in [
        (Model::Zx48, "10 PRINT PEEK 82;PEEK 14591;PEEK 15615;PEEK 2899", "201255255165"),
        (Model::Zx81, "10 PRINT PEEK 54", "136"),
    ] {
        let mut interpreter = switch_on(model, listing, "", &[]);
        run(&mut interpreter, 5.0);
        assert_eq!((&*interpreter.screen()[0], interpreter.machine().missing_rom_read()), (row, None));
    }
}

#[test]
fn the_tape_signal_makes_stripes_until_its_bytes_run_out() {
    let colours = |interpreter: &Interpreter<Script>| {
        let frame = interpreter.machine().frame();
        frame.pixels().iter().step_by(frame.width()).copied().collect::<BTreeSet<u8>>()
    };
    let mut interpreter = switch_on(Model::Zx48, "10 RANDOMIZE USR 1331", "", &[]);
    assert_eq!((run(&mut interpreter, 1.0), colours(&interpreter)), (End::Timeout, [1, 3].into()));
    let mut interpreter = switch_on(Model::Zx48, "10 BORDER 1: BORDER 2: BORDER 4", "", &[]);
    assert_eq!((run(&mut interpreter, 1.0), colours(&interpreter)), (End::Report, [4].into()));
}

#[test]
fn code_loads_a_file_by_its_header() {
    // LD IX,30020 / LD HL,40000 / JP LD-LOOK-H, and at 30020 a header for bytes of any name.
    let code = [&[0xDD, 0x21, 0x44, 0x75, 0x21, 0x40, 0x9C, 0xC3, 0x61, 0x07][..], &[0; 10], &[3, 255]].concat();
    let header = [&[3][..], b"x         ", &[1, 0, 0, 0x80, 0, 0]].concat();
    let mut interpreter = switch_on(Model::Zx48, "10 RANDOMIZE USR 30000: PRINT PEEK 40000", "", &code);
    interpreter.basic.schedule.tape.blocks = [tape::block(0, &header), tape::block(255, &[77])].into();
    assert_eq!(run(&mut interpreter, 5.0), End::Report);
    assert_eq!(interpreter.screen()[1..3], ["Bytes: x", "77"]);
}

#[test]
fn a_copier_learns_the_length_of_a_block_and_gets_its_flag() {
    // LD IX,40000 / LD DE,1000 / XOR A / SCF / EX AF,AF' / CALL LD-BYTES+12 / LD (40010),HL / LD B,D / LD C,E / RET
    let code =
        [0xDD, 0x21, 0x40, 0x9C, 0x11, 0xE8, 3, 0xAF, 0x37, 0x08, CALL, 0x62, 5, 0x22, 0x4A, 0x9C, 0x42, 0x4B, 0xC9];
    let listing = "10 PRINT 1000-USR 30000;\" \";PEEK 40000;\" \";PEEK 40001;\" \";PEEK 40011";
    for (block, row) in [(tape::block(9, &[77]), "3 9 77 0"), (vec![9, 77, 0], "3 9 77 68")] {
        let mut interpreter = switch_on(Model::Zx48, listing, "", &code);
        interpreter.basic.schedule.tape.blocks = [block].into();
        assert_eq!((run(&mut interpreter, 5.0), &*interpreter.screen()[0]), (End::Report, row));
    }
}

#[test]
fn a_key_leaves_the_system_variables_alone_while_interrupts_are_off() {
    // DI / wait: XOR A / IN A,(254) / RRA / JR C,wait / LD BC,(LAST_K) / LD B,0 / EI / RET
    let code = [0xF3, 0xAF, 0xDB, 0xFE, 0x1F, 0x38, 0xFA, 0xED, 0x4B, 0x08, 0x5C, 0x06, 0, 0xFB, 0xC9];
    let listing = "10 POKE 23560,1: PRINT USR 30000;\" \";PEEK 23560";
    assert_eq!(top_row(Model::Zx48, listing, "at 1 down a", &code), "1 97");
}

#[test]
fn a_zx81_gets_32k_for_a_file_that_needs_it() {
    let listing = "10 LET A$(20000)=\"X\"\n20 PRINT A$(20000);PEEK 16389;\" \";PEEK 49152=PEEK 16384\n";
    let lines = Program::from_text(listing, Some(Model::Zx81)).unwrap();
    // This is DIM A$(20000).
    let array = [&[0xC6, 0x23, 0x4E, 1, 0x20, 0x4E][..], &[0; 20000]].concat();
    let mut program = Program::from_memory(Model::Zx81, lines.bytes(), &array);
    program.set_autostart(Some(10));
    for (ram_may_grow, row) in [(true, "X192 1"), (false, "")] {
        let mut interpreter =
            Interpreter::new(&Settings { ram_may_grow, ..Settings::new(Model::Zx81) }, Script::default());
        interpreter.start(&Content::Tape(Tape::from_program(&program))).unwrap();
        assert_eq!((run(&mut interpreter, 5.0), &*interpreter.screen()[0]), (End::Report, row));
    }
}

#[test]
fn code_sees_last_k_change() {
    // wait: LD BC,(LAST_K) / LD A,C / INC A / JR Z,wait / RET
    let zx81 = [0xED, 0x4B, 0x25, 0x40, 0x79, 0x3C, 0x28, 0xF8, 0xC9];
    assert_eq!(top_row(Model::Zx81, "10 PRINT USR 30000", "at 1 down A", &zx81), "65021");
    // wait: LD A,(LAST_K) / CP 'a' / JR NZ,wait / LD C,A / LD B,0 / RET
    let spectrum = [0x3A, 0x08, 0x5C, 0xFE, b'a', 0x20, 0xF9, 0x4F, 0x06, 0, 0xC9];
    assert_eq!(top_row(Model::Zx48, "10 PRINT USR 30000", "at 1 down a", &spectrum), "97");
}

#[test]
fn code_sees_frames_go_by() {
    for &model in Model::ALL {
        let [low, high] = if model.family() == Family::Zx81 { 16436u16 } else { 23672 }.to_le_bytes();
        // LD HL,FRAMES / LD B,100 / frame: LD A,(HL) / wait: CP (HL) / JR Z,wait / DJNZ frame / RET
        let code = [0x21, low, high, 0x06, 100, 0x7E, 0xBE, 0x28, 0xFD, 0x10, 0xFA, 0xC9];
        let mut interpreter = switch_on(model, "10 LET A=USR 30000", "", &code);
        assert_eq!(run(&mut interpreter, 5.0), End::Report);
        let frames = interpreter.seconds() * model.hz() as f64 / model.frame_length() as f64;
        assert!((99.0..104.0).contains(&frames), "{model}: {frames}");
    }
}

#[test]
fn frames_stand_still_with_interrupts_off() {
    // DI / LD BC,0 / delay: DEC BC / LD A,B / OR C / JR NZ,delay / EI / RET, which takes 24 frames.
    let code = [0xF3, 0x01, 0, 0, 0x0B, 0x78, 0xB1, 0x20, 0xFB, 0xFB, 0xC9];
    let listing = "10 POKE 23672,0: LET a=USR 30000: PRINT PEEK 23672>20";
    assert_eq!(top_row(Model::Zx48, listing, "", &code), "0");
    assert_eq!(top_row(Model::Zx48, listing, "", &[&[0], &code[1..]].concat()), "1");
}

#[test]
fn an_im_2_handler_runs_once_a_frame_under_basic() {
    // LD A,254 / LD I,A / IM 2 / RET; handler: PUSH HL / LD HL,40000 / INC (HL) / POP HL / JP 56
    let code = [0x3E, 254, 0xED, 0x47, 0xED, 0x5E, 0xC9, 0xE5, 0x21, 0x40, 0x9C, 0x34, 0xE1, 0xC3, 56, 0];
    let listing = "10 POKE 65279,55: POKE 65280,117: LET a=USR 30000: POKE 23672,0: POKE 40000,0
                   20 PAUSE 100: FOR i=1 TO 200: NEXT i
                   30 PRINT PEEK 40000>105;ABS (PEEK 40000-PEEK 23672)<2";
    for model in [Model::Zx48, Model::Ts2068] {
        assert_eq!(top_row(model, listing, "", &code), "11");
    }
}

#[test]
fn the_stand_in_driver_sends_lprint_to_the_centronics_port() {
    let driver = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../programs/driver/DRIVER.BIN")).unwrap();
    let listing = "10 RANDOMIZE USR 60000: LPRINT \"a\";TAB 4;1.5: LLIST 20\n20 STOP";
    let mut interpreter = switch_on(Model::Ts2068, listing, "", &[]);
    interpreter.machine_mut().memory.store(60000, &driver);
    assert_eq!(run(&mut interpreter, 5.0), End::Report);
    assert_eq!(String::from_utf8_lossy(interpreter.machine().centronics.bytes()), "a   1.5\r\n  20>STOP \r\n");
}

/// Random bytes seldom reach the table by themselves, so calls to it, and writes to the system variables, are mixed in.
fn wild_code(model: Model) -> impl Strategy<Value = Vec<u8>> {
    let addresses = Profile::of(model).rom.entries().map(|(address, _)| address);
    let addresses: Vec<u16> = addresses.filter(|&address| address < EXROM).collect();
    let variables = if model.family() == Family::Zx81 { 16384..16560u16 } else { 23552..23800 };
    let with_word = |opcode: u8, word: u16| [&[opcode][..], &word.to_le_bytes()].concat();
    let piece = prop_oneof![
        2 => prop::collection::vec(any::<u8>(), 1..6),
        3 => (prop::sample::select(&[0x01, 0x11, 0x21][..]), prop_oneof![any::<u16>(), 0..40u16, 0xFFF8..=0xFFFFu16])
            .prop_map(move |(load_pair, word)| with_word(load_pair, word)),
        1 => any::<u8>().prop_map(|a| vec![0x3E, a]),
        2 => variables.prop_map(move |variable| with_word(0x22, variable)),
        3 => prop::sample::select(addresses).prop_map(move |address| with_word(CALL, address)),
    ];
    prop::collection::vec(piece, 1..16).prop_map(|pieces| [pieces.concat(), vec![0xC9]].concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn wild_code_neither_panics_nor_hangs(
        (model, code) in prop::sample::select(Model::ALL).prop_flat_map(|model| {
            (Just(model), prop_oneof![1 => prop::collection::vec(any::<u8>(), 200), 3 => wild_code(model)])
        })
    ) {
        let listing = "10 LET A$=\"X\"\n20 PRINT USR 30000;A$\n30 LET B=LEN (A$+STR$ PI)\n40 LIST";
        let mut interpreter = switch_on(model, listing, "command CLS\ncommand 5 REM\ncommand RUN", &code);
        run(&mut interpreter, 2.0);
        prop_assert!(interpreter.screen().len() <= 24);
        interpreter.machine().frame();
    }
}

#[test]
fn copy_takes_its_first_row_and_its_count_of_lines_from_the_code() {
    // LD B,16 / LD HL,row 7 / JP COPY-1
    let code = [0x06, 16, 0x21, 0xE0, 0x40, 0xC3, 0xB2, 0x0E];
    let listing = r#"10 PRINT AT 6,0;"6"'"7"'"8"'"9": RANDOMIZE USR 30000"#;
    let mut interpreter = switch_on(Model::Zx48, listing, "", &code);
    assert_eq!(run(&mut interpreter, 20.0), End::Report);
    assert_eq!(interpreter.machine().printer.rows(), ["7", "8"]);
}

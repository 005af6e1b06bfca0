//! A 128K snapshot that caught 128 BASIC between two statements, in the editor's ROM.

use sinclair_interpreter::{Budget, Content, Interpreter, Model, Program, Script, Settings};
use sinclair_language::layout::spectrum::{CH_ADD, ERR_SP, FLAGS3, SUBPPC};
use sinclair_language::media::Format;

const LISTING: &str = "10 POKE 40000,42: SAVE !\"a\"CODE 40000,1: GO SUB 30: PRINT PEEK 50000: STOP
30 PRINT \"a\";: LOAD !\"a\"CODE 50000: RETURN
";
const ERROR_ADDRESS: u16 = 0x5B1D;
const NEXT_STATEMENT: u16 = 0x18A8;

fn run(content: &Content, statements: u64) -> Interpreter<Script> {
    let mut interpreter = Interpreter::new(&Settings::new(Model::Zx128), Script::parse("").unwrap());
    interpreter.start(content).unwrap();
    interpreter.run(Budget { statements: Some(statements), seconds: Some(10.0) });
    interpreter
}

#[test]
fn a_snapshot_of_128_basic_goes_on_with_its_go_sub_and_its_ram_disk() {
    let mut machine = run(&Content::Listing(Program::from_text(LISTING, None).unwrap()), 4).machine().clone();
    let memory = &mut machine.memory;
    // The machine has stopped as statement 30:2 starts. Go back to the colon before it.
    let (sp, colon) = (ERR_SP.get(memory), CH_ADD.get(memory) - 1);
    SUBPPC.set(memory, 1);
    CH_ADD.set(memory, colon);
    FLAGS3.set(memory, 1);
    memory.set_word(sp, ERROR_ADDRESS);

    let mut file = [&[0x3F; 23][..], &sp.to_le_bytes(), &[1, 7]].concat();
    let banks =
        |numbers: &[u8]| numbers.iter().flat_map(|&bank| machine.bank(bank).unwrap().to_vec()).collect::<Vec<_>>();
    file.extend(
        [banks(&[5, 2, 0]), NEXT_STATEMENT.to_le_bytes().to_vec(), vec![0, 0], banks(&[1, 3, 4, 6, 7])].concat(),
    );
    let tape = Format::of(&file, "sna").read(&file, "caught").unwrap().unwrap();
    assert_eq!(tape.likely_model(), Model::Zx128);

    let resumed = run(&Content::Tape(tape), 100);
    assert_eq!((&*resumed.screen()[0], &*resumed.report().unwrap().text), ("a42", "9 STOP statement, 10:5"));
}

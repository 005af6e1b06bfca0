//! What the recorded cases can't reach: the editor's keys, tapes, the disk and the keyboard's interrupt.

use std::collections::{BTreeMap, VecDeque};

use sinclair_language::layout::spectrum::{FRAMES, KSTATE, LAST_K};
use sinclair_machine::{Family, Keys, Model};

use crate::host::Keystroke::{self, *};
use crate::{Budget, Context, End, Host, Interpreter, Prompt, Reply, Settings};

#[derive(Default)]
struct User {
    strokes: VecDeque<Keystroke>,
    files: BTreeMap<String, Vec<u8>>,
}

impl Host for User {
    fn read(&mut self, prompt: Prompt, _: &mut Context) -> Reply {
        let default = if prompt == Prompt::AnyKey { Reply::Stroke(Enter) } else { Reply::Never };
        self.strokes.pop_front().map_or(default, Reply::Stroke)
    }

    fn load(&mut self, name: &str) -> Option<Vec<u8>> {
        self.files.get(name).cloned()
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        self.load(&format!("{name}.tap"))
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.to_owned(), bytes.to_vec());
    }

    fn catalogue(&mut self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }
}

struct Computer(Interpreter<User>);

impl Computer {
    fn new(model: Model) -> Self {
        Self(Interpreter::new(&Settings::new(model), User::default()))
    }

    /// Enters each line, and gives the last report.
    fn enter(&mut self, lines: &str) -> String {
        lines.lines().for_each(|line| self.0.enter(line));
        assert_eq!(self.0.run(Budget::UNLIMITED), End::Report);
        self.0.report().map(|reported| reported.text.clone()).unwrap_or_default()
    }

    /// Types `keys`, in which arrows and a few signs stand for the editor's own keys.
    fn press(&mut self, keys: &str) -> End {
        let stroke = |key| match key {
            '\n' => Enter,
            '⌫' => Delete,
            '←' => Left,
            '→' => Right,
            '↑' => Up,
            '↓' => Down,
            '✎' => Edit,
            '▦' => Graphics,
            _ => Character(key),
        };
        self.0.host_mut().strokes.extend(keys.chars().map(stroke));
        self.0.run(Budget::UNLIMITED)
    }

    fn printed(&mut self, items: &str) -> String {
        self.enter(&format!("CLS: PRINT {items}"));
        self.0.screen().swap_remove(0)
    }

    fn lines(&self) -> Vec<String> {
        self.0.program().lines().map(|line| format!("{} {}", line.number(), line.text())).collect()
    }
}

#[test]
fn keywords_typed_in_letters_become_tokens() {
    for model in [Model::Zx48, Model::Ts2068] {
        let mut computer = Computer::new(model);
        computer.press("10 print \"to\";int 2.5\n");
        assert_eq!(computer.0.screen()[0], "  10>PRINT \"to\";INT 2.5");
        computer.press("run\n");
        assert_eq!(computer.0.screen()[0], "to2");
    }
}

#[test]
fn edit_fetches_the_line_that_the_arrows_chose() {
    let mut computer = Computer::new(Model::Zx48);
    computer.press("10 print 1\n20 print 2\n30 print 3\n↑↑↓✎→→⌫45←-\n");
    assert_eq!(computer.lines(), ["10 PRINT 1", "20 PRINT 4-5", "30 PRINT 3"]);
}

#[test]
fn a_fault_is_marked_and_can_be_mended() {
    let mut computer = Computer::new(Model::Zx48);
    computer.press("print (1\n←");
    assert_eq!(computer.0.screen()[23], "PRINT (1?L");
    computer.press("→)\n");
    assert_eq!(computer.0.screen()[0], "1");
}

#[test]
fn graphics_mode_gives_blocks_and_udgs() {
    let mut computer = Computer::new(Model::Zx48);
    computer.press("let a$=\"▦1!b▦1\"\n");
    assert_eq!(computer.printed("CODE a$;\" \";CODE a$(2);\" \";CODE a$(3);\" \";a$(4)"), "129 142 145 1");
}

#[test]
fn answers_are_edited_too() {
    let mut computer = Computer::new(Model::Zx48);
    computer.press("input a,b$, line c$\nsqr 99⌫\nnot or\nprint\n");
    assert_eq!(computer.printed("a;b$;c$"), "3not orprint");
    computer.press("input a$\n✎stop\n");
    assert_eq!(computer.enter(""), "H STOP in INPUT, 0:1");
}

#[test]
fn no_to_scroll_breaks() {
    let mut computer = Computer::new(Model::Zx48);
    computer.press("for i=1 to 99: print i: next i\nyn");
    assert_eq!(computer.enter(""), "D BREAK - CONT repeats, 0:2");
    assert_eq!(computer.printed("i"), "45");
}

#[test]
fn a_saved_program_starts_itself_with_its_variables() {
    let mut computer = Computer::new(Model::Zx48);
    computer.enter("10 STOP\n20 PRINT a\nLET a=7\nSAVE \"p\" LINE 20");
    assert_eq!(computer.enter("VERIFY \"p\""), "0 OK, 0:1");
    assert_eq!(computer.enter("LET a=8: VERIFY \"p\""), "R Tape loading error, 0:2");
    assert_eq!(computer.enter("NEW\nLOAD \"p\""), "0 OK, 20:1");
    assert_eq!(computer.0.screen()[..3], ["", "Program: p", "7"]);
}

#[test]
fn arrays_load_under_the_name_given() {
    let mut computer = Computer::new(Model::Ts2068);
    computer.enter("DIM a(2): LET a(2)=5: DIM s$(2,3): LET s$(2)=\"abc\"\nSAVE \"n\" DATA a(): SAVE \"s\" DATA s$()");
    computer.enter("CLEAR: DIM b(9): LET t$=\"old\": LOAD \"n\" DATA b(): LOAD \"s\" DATA t$()");
    assert_eq!(computer.printed("b(2);t$(2)"), "5abc");
    assert_eq!(computer.enter("PRINT b(3)"), "3 Subscript wrong, 0:1");
}

#[test]
fn code_goes_where_it_was_saved_unless_told() {
    let mut computer = Computer::new(Model::Zx48);
    computer.enter("POKE 40001,9: SAVE \"c\" CODE 40000,2: POKE 40001,0\nLOAD \"c\" CODE: LOAD \"c\" CODE 50000");
    assert_eq!(computer.printed("PEEK 40001;PEEK 50001"), "99");
    assert_eq!(computer.enter("LOAD \"c\" CODE 50000,1"), "R Tape loading error, 0:1");
}

#[test]
fn merge_replaces_lines_and_variables_while_the_program_runs() {
    let mut computer = Computer::new(Model::Zx48);
    computer.enter("5 REM new\n20 LET c=a+sum+b\nLET a=1: LET sum=20\nSAVE \"m\"\nNEW");
    computer.enter("10 LET sum=0: LET b=300: MERGE \"m\": LET a=a+1\n15 REM\n20 REM old\nRUN");
    assert_eq!(computer.lines().len(), 4);
    assert_eq!(computer.printed("c"), "322");
}

#[test]
fn the_disk_keeps_bytes_programs_and_variables() {
    let mut computer = Computer::new(Model::Ts2068);
    computer.enter("10 LET a=a+1\nPOKE 40000,6: LET a=1: LET n$=\"x.bin\"");
    computer.enter("MOVE \"n$\",40000,1: MOVE \"b:x.bas\",10: MOVE \"x.var\",: POKE 40000,0\nNEW");
    assert_eq!(computer.0.host().files["x.bin"], [6]);
    computer.enter("CAT \"x.bin\",: CAT \"x.bin\",50000: CAT \"x.bas\",");
    assert_eq!(computer.printed("PEEK 40000;PEEK 50000;a"), "662");
    computer.enter("CAT \"x.var\",: CLS: CAT \"\",: PRINT a");
    assert_eq!(computer.0.screen()[..4], ["x.bas", "x.bin", "x.var", "1"]);
    assert_eq!(computer.enter("CAT \"y.bin\",50000"), "F Invalid file name, 0:1");
}

#[test]
fn the_disk_takes_a_text_listing() {
    let mut computer = Computer::new(Model::Ts2068);
    computer.0.host_mut().files.insert("x.bas".into(), b"10 STOP\n20 PRINT 1\n".to_vec());
    assert_eq!(computer.enter("CAT \"x.bas\",20"), "0 OK, 20:1");
}

#[test]
fn frames_stand_still_during_a_beep() {
    let mut computer = Computer::new(Model::Zx48);
    let frames = FRAMES.0;
    computer.enter(&format!("POKE {frames},0: BEEP 1,0: PAUSE 20: LET f=PEEK {frames}"));
    assert_eq!(computer.printed("f>=20 AND f<24"), "1");
}

#[test]
fn a_held_key_repeats() {
    let mut computer = Computer::new(Model::Zx48);
    let last_k = LAST_K.0;
    computer.enter(&format!(
        "10 LET k=PEEK {}: POKE {last_k},0\n20 LET n=n+1: IF NOT PEEK {last_k} THEN GO TO 20",
        KSTATE.byte(4).0
    ));
    computer.0.enter("LET n=0: GO TO 10");
    computer.0.run(Budget { statements: Some(0), seconds: None });
    computer.0.machine_mut().keyboard.hold(Keys::typing(Family::Spectrum, 'q').unwrap());
    assert_eq!(computer.0.run(Budget { statements: Some(2000), seconds: None }), End::Report);
    assert!((0.6..0.9).contains(&computer.0.seconds()), "REPDEL is 35 frames");
    assert_eq!(computer.printed("CHR$ k"), "Q");
}

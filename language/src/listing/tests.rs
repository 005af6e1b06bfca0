use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinclair_machine::Model::{self, Ts1000, Ts2068, Zx48, Zx81};

use super::numbers::NumberTooBig;
use super::*;
use crate::layout::line::stored as stored_line;

fn read(model: Model, text: &str) -> Listing {
    Listing::read(text, Some(model), None).unwrap().remove(0)
}

/// The lines of a text, in the plain form.
fn plain(model: Model, text: &str) -> String {
    let program = Program::from_text(text, Some(model)).unwrap();
    program.lines().map(|line| format!("{} {}", line.number(), line.text())).collect::<Vec<_>>().join("\n")
}

fn body(model: Model, statements: &str) -> Vec<u8> {
    read(model, &format!("1 {statements}")).program.bytes()[4..].to_vec()
}

fn error(model: Model, text: &str) -> String {
    Program::from_text(text, Some(model)).unwrap_err().to_string()
}

#[test]
fn a_space_that_the_zx81_refuses_is_not_stored() {
    assert_eq!(body(Zx81, r#"PRINT INT (A) + 1;") ""#), body(Zx81, r#"PRINT INT (A)+ 1;") ""#));
    assert_ne!(body(Zx81, "PRINT A(1) +1"), body(Zx81, "PRINT A(1)+1"));
}

#[test]
fn hidden_numbers_go_where_the_rom_puts_them() {
    assert_eq!(body(Zx81, "PRINT A1+1 0 "), [245, 38, 29, 21, 29, 0, 28, 0, 126, 0x84, 0x20, 0, 0, 0, 118]);
    assert_eq!(body(Zx48, "PRINT 1\\{16}\\{2} ;\"2\": REM 3"), b"\xF51\x10\x02 \x0E\0\0\x01\0\0;\"2\":\xEA3\r");
    assert_eq!(body(Zx48, "PRINT BIN 1 01"), b"\xF5\xC41 01\x0E\0\0\x05\0\0\r");
    assert_eq!(body(Zx48, "DEF FN a(x)=x"), b"\xCEa(x\x0E=x\r\x80x)=x\r");
    assert_eq!(body(Ts2068, "ERASE \"a\",60000"), b"\xD2\"a\",60000\r");
    assert_eq!(hide_numbers(Zx48, b"1+1e39"), Err(NumberTooBig { offset: 2 }));
}

#[test]
fn typed_text_keeps_its_names_and_line_number() {
    assert_eq!(tokenize(Zx48, "10 print pi").unwrap(), b"10\xF5\xA7");
    assert_eq!(tokenize(Zx48, "LET ink=1").unwrap(), b"\xF1ink=1");
    assert_eq!(tokenize(Zx48, "runs").unwrap(), b"runs");
    assert_eq!(literal(Zx48, "PI£").unwrap(), b"PI`");
    assert_eq!(retokenize(Zx48, b"if a\xC5b then goto 1"), b"\xFAa\xC5b\xCB\xEC1");
    assert_eq!(literal(Zx81, "HI!").unwrap_err().column, 3);
}

#[test]
fn each_notation_is_told_from_its_escapes() {
    use Notation::*;
    for (model, written, notation, meant) in [
        (Zx81, r#"PRINT "%A% \.:\##\@@#\"\C9""#, Zxtext2p, r#"PRINT "[A]█▟▒🮐£""\{201}""#),
        (Zx81, r#"PRINT "[A][▒][~~]\,,["]#""#, P2txt, r#"PRINT "[A]🮐🮒🮏["]?""#),
        (Zx81, r#"PRINT "[201][PRINT]""#, Plain, r#"PRINT "\{201}\{245}""#),
        (Zx81, r#"print "aB\!:\"`\\\12\{010}""#, Zmakebas, r#"PRINT "[A]B▒["]""£[1]2▒""#),
        (Zx81, r#"PRINT "\!!\||""#, Basically, r#"PRINT "▒🮐""#),
        (Zx81, "REM a@C9[HEX:FF,1][DEC:2][!block=2]@@", ZxToken, r"REM [A]\{201}\{255}▘▝  🮐"),
        (Zx81, r"REM %A\'", Zxtext2p, "REM [A]▘"),
        (Zx48, r#"print "\A\ '\*`\\" ; bin 0x1F"#, Zmakebas, r#"PRINT "\a▝©£\";31"#),
        (Zx48, r#"PRINT "\::\156" ;1"#, Listbasic, r#"PRINT "█\m" ;1"#),
        (Zx48, r#"PRINT "\{i2vi}\#065\`""#, Basin, r#"PRINT "\{16}\{2}\{20}\{1}A£""#),
        (Zx48, r#"PRINT "{AT 2,3}{a}{-1}{+1}{7F}{no}""#, Bas2tap, r#"PRINT "\{22}\{2}\{3}\a▝▙©{no}""#),
        (Zx48, r#"PRINT "\_A\A0""#, EightyOne, r#"PRINT "\a\q""#),
        (Zx48, r#"PRINT "/\  \{INK 2}""#, Plain, r#"PRINT "/\  \{16}\{2}""#),
        (Ts2068, r"IF ~ THEN } 8,|(1,1): {\*", Listbasic, "IF FREE THEN SOUND 8,STICK (1,1): ON ERR RESET"),
    ] {
        assert_eq!(read(model, &format!("1 {written}")).notation, notation, "{written}");
        assert_eq!(plain(model, &format!("1 {written}")), format!("1 {meant}"));
    }
}

#[test]
fn what_is_ambiguous_is_said_and_can_be_overruled() {
    let text = "1 PRINT \"hi\"";
    assert!(read(Zx81, text).notes[0].contains("--notation zmakebas"));
    let overruled = Listing::read(text, Some(Zx81), Some(Notation::Zmakebas)).unwrap().remove(0);
    assert_eq!(overruled.program.lines().next().unwrap().text(), "PRINT \"[H][I]\"");
}

#[test]
fn keywords_are_found_however_they_are_typed() {
    for (model, written, meant) in [
        (Zx81, "1 FORI=1TON", "1 FOR I=1 TO N"),
        (Zx81, "1 IFA=BTHENPRINTC", "1 IF A=B THEN PRINT C"),
        (Zx81, "1 IFATHENPRINTPEEK16396", "1 IF A THEN PRINT PEEK 16396"),
        (Zx81, "1 go  to total", "1 GOTO TOTAL"),
        (Zx81, "1\tPRINT\t2^3\t", "1 PRINT 2**3"),
        (Zx48, "1 PRINT chr$(65): GOSUB 5", "1 PRINT CHR$ (65): GO SUB 5"),
        (Zx48, "1 let line = 2: print at line,0;letter", "1 LET line=2: PRINT AT line,0;letter"),
        (Zx48, "1 LET LN2=1: PRINT LN2", "1 LET LN2=1: PRINT LN2"),
        (Zx48, "Auto 1\n1 LET INK=1: INK INK", "1 LET INK=1: INK INK"),
        (Zx48, "1\u{a0}PRINT “a”;\"say “b”\";5–2", "1 PRINT \"a\";\"say \"\"b\"\"\";5-2"),
        (Zx48, r#"1 PRINT VAL "SQR 9+LEN ""PI""";"PI""#, r#"1 PRINT VAL "\{187}9+\{177}""PI""";"PI""#),
        (Zx48, r#"1 PRINT VAL "PI";VAL "\{167}""#, r#"1 PRINT VAL "PI";VAL "\{167}""#),
    ] {
        assert_eq!(plain(model, written), meant);
    }
    assert_eq!(body(Zx48, "LET LN2=1")[1..4], *b"LN2");
}

#[test]
fn lines_are_found_among_the_rows() {
    for written in [
        "\u{feff}10 CLS : PRINT \"20 STOP\"\r\n\r\n20 GO TO 10\r\n",
        "3 BLIND MICE\n\n10 CLS : PRINT \"20 STOP\"\r20 GO TO 10",
        "3D DEMO\n1984 edition\n\n20 STOP\n15 STOP\n10 CLS : PRINT \"20 STOP\"\n20 GO TO 10\n15\n\nThe end",
        "10 CLS :\\\n   PRINT \"20 STOP\"\n# a comment\n20 GO TO 10",
        "10 CLS :\n   PRINT \"20 STOP\"\n20 GO TO 10",
        "10 CLS : PRINT \"20 STOP\" 20 GO TO 10",
        "10 CLS :\\  \n PRINT \"20 STOP\"  \n20 GO TO 10 \t",
        "@top:\n10+10 cls: print \"20 STOP\"\ngoto @top",
        "Prose, 1 2 3.\n```basic\n10 CLS : PRINT \"20 STOP\"\n20 GO TO 10\n```\nMore prose.",
    ] {
        assert_eq!(plain(Zx48, written), "10 CLS : PRINT \"20 STOP\"\n20 GO TO 10", "{written}");
    }
    let run = "10 REM SEE 900 FOR MORE 20 PRINT \"GO 25 LET IT\" 30 REM \" 40 STOP";
    assert_eq!(plain(Zx81, run), "10 REM SEE 900 FOR MORE\n20 PRINT \"GO 25 LET IT\"\n30 REM \"\n40 STOP");
}

#[test]
fn a_page_names_its_machine_or_says_that_it_has_no_listing() {
    let front = "--- title: \"Hunt\" model: - name: \"Timex/Sinclair 1000\" --- # Hunt 10 PRINT is the first line.";
    let page = Listing::read(&format!("{front} ## Source Code ``` 10 CLS 20 RUN ```"), None, None).unwrap().remove(0);
    assert_eq!((page.program.model(), page.program.lines().count(), page.model_is_guess), (Ts1000, 2, false));
    assert!(error(Zx81, &format!("{front} ## Program\u{a0}Analysis ``` 10 CLS ```")).contains("page has no listing"));
    assert!(error(Zx81, front).contains("page has no listing"));
    let table = format!("{}7 Move up\n6 Move down\n", "Some prose.\n".repeat(9));
    assert!(error(Zx81, &table).contains("no listing"));
}

#[test]
fn bad_text_is_named_with_its_place() {
    assert_eq!(
        error(Zx81, "1 CLS\n2 PRINT \"HI!\""),
        "row 2, column 12: line 2: the zx81 has no character '!' (U+0021)"
    );
    assert!(error(Zx48, "1 PRINT\n\"a\"\n2 CLS").starts_with("row 2, column 1: this row has no line number"));
    assert!(error(Zx48, &"1 CLS\n".repeat(20_001)).starts_with("row 20001"));
    assert!(error(Zx48, "20000 CLS").contains("below 16384"));
    assert!(error(Zx48, "@a:\ngoto @b").contains("@b is not defined"));
    assert!(error(Zx48, "# machine: c64\n1 CLS").contains("c64"));
    assert!(error(Zx48, &format!("1 REM {}", "x".repeat(70_000))).contains("limit"));
    assert!(error(Zx48, &"\n".repeat(3 << 20)).contains("limit"));
}

#[test]
fn the_machine_is_told_from_the_program() {
    for (text, model) in [
        ("1 SCROLL", Zx81),
        ("1 PRINT PEEK 16396", Zx81),
        ("1 PRINT \"%H%I\"", Zx81),
        ("1 GOTO 1", Zx81),
        ("1 CLS : GOTO 1", Zx48),
        ("1 POKE 23692,255", Zx48),
        ("1 LET FREE=1: BEEP FREE,1", Zx48),
        ("1 PRINT FREE: CLS", Ts2068),
        ("1 OUT 255,6", Ts2068),
        ("# machine: TS1000\n1 CLS", Ts1000),
    ] {
        assert_eq!(Program::from_text(text, None).unwrap().model(), model, "{text}");
    }
}

#[test]
fn basin_lines_give_variables_and_autostart() {
    let text = "Auto 5\nVar ab: Num = -1\nVar s$: Str = \"\\a\"\nVar n: NumArray(1) = 2\nVar t$: StrArray(2) = \"x\"\n\
                Var i: NumFOR = 1, 2, 1, 5, 2\n5 STOP";
    let program = Program::from_text(text, None).unwrap();
    let variables: &[&[u8]] = &[
        b"\xA1\xE2\0\xFF\xFF\xFF\0",
        b"\x53\x01\0\x90",
        b"\x8E\x08\0\x01\x01\0\0\0\x02\0\0",
        b"\xD4\x05\0\x01\x02\0x ",
        b"\xE9\0\0\x01\0\0\0\0\x02\0\0\0\0\x01\0\0\x05\0\x02",
    ];
    assert_eq!((program.autostart(), program.variables()), (Some(5), &variables.concat()[..]));
}

#[test]
fn a_patch_replaces_adds_and_deletes() {
    let mut program = Program::from_text("10 CLS\n20 STOP\n30 NEW", Some(Zx81)).unwrap();
    program.patch("# mended\n30\n15 FAST\n20 SLOW").unwrap();
    assert_eq!(program.to_text(), "# machine: zx81\n10 CLS\n15 FAST\n20 SLOW\n");
}

#[test]
fn only_what_would_be_lost_is_written_as_an_escape() {
    let lines = [(20, &b"\xEC1\x0E\0\0\x63\0\0\r"[..]), (10, b"\xF5 TO\r"), (30, b"\xF57\r")];
    let program = Program::from_memory(Zx48, &lines.map(|line| stored_line(line.0, line.1)).concat(), b"a\0\0\x01\0\0");
    assert_eq!(
        program.to_text(),
        "# machine: zx48\n# notation: exact\n20 GO TO 1\\{NUMBER 0x0000630000}\n10 PRINT \\{32}\\{84}O\n\
         30 \\{RAW}PRINT 7\\{13}\n# saved-variables: 610000010000\n"
    );
}

pub(crate) fn any_program() -> impl Strategy<Value = Program> {
    let telling = prop::sample::select(
        b"\0\x0B\x0D\x0E\x10\x1C\x1D\x26 \"\"01.:E\\a{}OT\x76\x7E\xB0\xC0\xC5\xCE\xEA\xEC\xF5()".to_vec(),
    );
    let body = prop::collection::vec(prop_oneof![any::<u8>(), telling], 0..24);
    let lines = prop::collection::vec((0..0x4100u16, body, any::<bool>()), 0..5);
    let variables = prop::collection::vec(any::<u8>(), 0..8);
    (prop::sample::select(Model::ALL), lines, variables, any::<Option<u16>>()).prop_map(
        |(model, lines, variables, autostart)| {
            let line = |(number, body, is_typed): (u16, Vec<u8>, bool)| {
                stored_line(number, &if is_typed { stored_body(model, &body) } else { body })
            };
            let bytes: Vec<u8> = lines.into_iter().flat_map(line).collect();
            Program { autostart, ..Program::from_memory(model, &bytes, &variables) }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_program_goes_to_text_and_back(program in any_program()) {
        prop_assert_eq!(Program::from_text(&program.to_text(), None), Ok(program));
    }
}

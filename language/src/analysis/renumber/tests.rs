use sinclair_machine::Model::{self, Ts2068, Zx48, Zx81};

use super::*;
use crate::listing::Listing;

fn from(start: u16) -> Renumbering {
    Renumbering { start, ..Renumbering::default() }
}

/// The text renumbered in place, which is itself held to the renumbered program, and what each warning points at.
fn renumber(model: Model, text: &str, how: &Renumbering) -> Result<(String, Vec<String>), String> {
    let listing = Listing::read(text, Some(model), None).unwrap().remove(0);
    let (changed, warnings) = listing.renumbered(text, how).map_err(|error| error.to_string())?;
    Ok((changed, warnings.iter().map(|it| format!("{} {}", it.line, &it.text[it.span.clone()])).collect()))
}

fn text(model: Model, text: &str) -> String {
    renumber(model, text, &from(100)).unwrap().0
}

fn refusal(model: Model, text: &str) -> String {
    renumber(model, text, &from(100)).unwrap_err()
}

#[test]
fn only_digits_change() {
    let text = "# autostart: 7\r\n   5 goto 7: go sub VAL \"6\": print \"\\::7\"\r\n   7 restore 5: list #2;7: run 0\r\n\
                \x20  8 on err go to 5: save \"a\" line 8: go to 99: go to a*7\r\n";
    let (changed, warnings) = renumber(Ts2068, text, &from(100)).unwrap();
    assert_eq!(
        changed,
        "# autostart: 110\r\n 100 goto 110: go sub VAL \"110\": print \"\\::7\"\r\n 110 restore 100: list #2;110: run 0\r\n\
         \x20120 on err go to 100: save \"a\" line 120: go to 121: go to a*7\r\n"
    );
    assert_eq!(warnings, ["120 a*7"]);
}

#[test]
fn the_order_and_the_range_are_kept() {
    let error = |how| renumber(Zx81, "1 CLS\n2 CLS\n30 CLS", &how).unwrap_err();
    assert_eq!(error(from(9990)), "line 2 would become 10000, past 9999");
    assert!(error(Renumbering { lines: 1..=2, ..from(25) }).starts_with("line 30"));
}

#[test]
fn line_0_moves_only_when_asked() {
    assert_eq!(text(Zx48, "0 CLS\n1 GO TO 0"), "0 CLS\n100 GO TO 0");
    let all = Renumbering { lines: 0..=9, ..from(100) };
    assert_eq!(renumber(Zx48, "0 CLS\n1 GO TO 0", &all).unwrap().0, "100 CLS\n110 GO TO 0");
}

#[test]
fn a_saved_loop_follows_its_line() {
    let state = "000001000000000300000000010000";
    let saved = |line: &str| format!("# saved-variables: 610000010000E9{state}{line}02\n");
    assert_eq!(
        text(Zx48, &format!("{}1 CLS\n2 FOR i=1 TO 3", saved("0200"))),
        format!("{}100 CLS\n110 FOR i=1 TO 3", saved("6E00"))
    );
    // A loop that was started by a direct command has no line.
    assert_eq!(text(Zx48, &format!("{}1 CLS", saved("FEFF"))), format!("{}100 CLS", saved("FEFF")));
    // The ZX81 keeps one more than the line's number.
    let saved = |line: &str| format!("# saved-variables: EE{state}{line}\n");
    assert_eq!(
        text(Zx81, &format!("{}1 FOR I=1 TO 3\n2 CLS", saved("0200"))),
        format!("{}100 FOR I=1 TO 3\n110 CLS", saved("6500"))
    );
    assert_eq!(
        text(Zx48, "Var i: NumFOR = 1, 3, 1, 5, 2\n5 FOR i=1 TO 3"),
        "Var i: NumFOR = 1, 3, 1, 100, 2\n100 FOR i=1 TO 3"
    );
}

#[test]
fn a_jump_follows_its_hidden_number_and_keeps_its_disguise() {
    assert_eq!(text(Zx48, "1 GO TO 2\\{NUMBER 3}\n2 STOP\n3 CLS"), "100 GO TO 2\\{NUMBER 120}\n110 STOP\n120 CLS");
    assert_eq!(text(Zx48, "1 GO TO BIN 10: GO TO 1.6\n2 STOP"), "100 GO TO 110: GO TO 110\n110 STOP");
}

#[test]
fn delete_takes_in_the_same_lines() {
    assert_eq!(
        text(Ts2068, "1 DELETE 2,7: DELETE 9,\n3 CLS\n5 CLS\n9 CLS"),
        "100 DELETE 110,120: DELETE 130,\n110 CLS\n120 CLS\n130 CLS"
    );
    assert!(refusal(Ts2068, "1 DELETE 2,3\n9 CLS").starts_with("line 1: DELETE names lines that are not there"));
}

#[test]
fn a_program_that_merges_is_refused_unless_forced() {
    let merging = "10 MERGE \"data\"\n20 GO SUB 100\n30 GO SUB 200\n9000 STOP";
    assert!(refusal(Zx48, merging).starts_with("line 10: the lines that MERGE brings"));
    assert_eq!(renumber(Zx48, merging, &Renumbering { force: true, ..from(100) }).unwrap().1, ["100 MERGE"]);
    assert_eq!(text(Zx48, "100 MERGE \"data\"\n110 GO SUB 500"), "100 MERGE \"data\"\n110 GO SUB 500");
}

#[test]
fn bytes_may_not_move_from_under_their_addresses() {
    let code = r"REM \{1}\{42}\{0}\{201}";
    for (model, program, cause) in [
        (
            Zx81,
            format!("1 GOTO 3\n3 {code}\n4 PRINT USR 16527"),
            "line 4: it uses the address 16527, but the byte there would move to 16529",
        ),
        (Zx81, "1 GOTO 3\n3 REM XXXX\n4 LET A=VAL \"16528\"\n5 POKE A,1".into(), "line 4: it uses the address 16528"),
        (Zx81, "1 GOTO 3\n3 POKE 16600,1".into(), "line 3: it uses the address 16600"),
        (
            Zx48,
            format!("1 GO TO 3\n3 {code}\n4 PRINT USR (PEEK 23635+256*PEEK 23636+18)"),
            "line 3: the machine code in its REM",
        ),
        (Ts2068, "1 GO TO 3\n3 PRINT \"ab\": POKE 26729,65".into(), "line 3: it uses the address 26729"),
        (Zx48, "1 GO TO 3\n3 PRINT USR a\n# after-lines: C9".into(), "line 3: the machine code after it"),
    ] {
        assert!(refusal(model, &program).starts_with(cause), "{program}: {}", refusal(model, &program));
    }
}

#[test]
fn code_that_stays_put_is_no_hindrance() {
    assert!(text(Zx81, "1 REM \\{201}\n2 GOTO 3\n3 RAND USR 16514\n4 REM PRINT TAN 1").contains("GOTO 120"));
    let elsewhere = "1 GO TO 3\n3 REM IF a<>1\n4 LET score=23775: POKE USR \"a\",1: RANDOMIZE USR 60000";
    assert!(text(Zx48, elsewhere).contains("GO TO 110"));
}

#[test]
fn a_jump_by_poke_gets_a_warning() {
    assert_eq!(renumber(Zx48, "1 POKE 23618,5: POKE 23620,1", &from(100)).unwrap().1, ["100 23618"]);
}

#[test]
fn a_protected_program_is_refused() {
    assert_eq!(refusal(Zx48, "1 \\{LENGTH 65535}CLS"), "the program is protected: line 1 has a false length");
    assert!(refusal(Zx48, "# variables-start: 0\n1 CLS").contains("passed off as variables"));
}

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::analysis::{Renumbering, Severity};
use crate::listing::tests::any_program;

/// Each finding as its line, its rule and the text that it points at.
fn found(findings: Vec<Finding>) -> Vec<String> {
    findings.iter().map(|it| format!("{} {} {}", it.line, it.rule, &it.text[it.span.clone()])).collect()
}

fn check(model: Model, text: &str) -> Vec<String> {
    found(Program::from_text(text, Some(model)).unwrap().check())
}

#[test]
fn every_refused_line_is_an_error() {
    let findings = Program::from_text("1 PRINT 1e39\n2 CLS\n3 PRINT 1)\n4 GO TO 9", Some(Model::Zx48)).unwrap().check();
    let severities: Vec<_> = findings.iter().map(|finding| finding.severity).collect();
    assert_eq!(severities, [Severity::Error, Severity::Error, Severity::Warning]);
    assert_eq!(found(findings), ["1 syntax 1e39", "3 syntax )", "4 missing-line 9"]);
}

#[test]
fn mistakes_are_found_in_the_strings_of_a_play() {
    let text = r#"1 LET a$="z": PLAY "cz",a$,"O45c","cd)"
2 PLAY "T1"+a$,"v5"+a$,"xc"(2 TO ),FN f$(1,"z"): PRINT "z": DEF FN f$(n,s$)=s$"#;
    assert_eq!(check(Model::Zx128, text), ["1 play-string z", "1 play-string O45", "2 play-string v"]);
}

#[test]
fn every_way_of_setting_a_variable_counts() {
    let text = "Var z: Num = 1\nVar long: Num = 1\n1 LET a=z+long: INPUT \"?\";b, LINE c$: READ d,e$: DIM f(1): LOAD \"\" DATA g()\n\
                2 DEF FN h(i)=i+a: FOR j=b TO d: PRINT c$;e$;f(1);g(1);FN h(j): NEXT j: DATA 1";
    assert_eq!(check(Model::Zx48, text), [""; 0]);
}

#[test]
fn what_is_only_read_is_never_set() {
    let text = "1 LET a(1)=1: INPUT AT b,c;(d);e: PRINT b: NEXT e";
    let wanted = ["a", "b", "c", "d"].map(|name| format!("1 unset-variable {name}"));
    assert_eq!(check(Model::Zx48, text), [&wanted[..], &["1 next-without-for e".to_owned()]].concat());
}

#[test]
fn letters_that_look_like_digits_are_named() {
    let program = Program::from_text("1 LET a0=O+l0\n2 PRINT aO\n3 GO TO 1O", Some(Model::Zx48)).unwrap();
    let look_alikes = program.check().into_iter().filter(|finding| finding.rule == "look-alike");
    let meant: Vec<_> = look_alikes.map(|finding| finding.message.split("is it ").last().unwrap().to_owned()).collect();
    assert_eq!(meant, ["the number 0?", "the number 10?", "the variable A0?", "10?"]);
}

#[test]
fn a_function_that_runs_into_its_argument_is_named() {
    let program = Program::from_text("1 INPUT X\n2 PRINT SQRX", Some(Model::Zx81)).unwrap();
    assert_eq!(program.check()[0].message, "SQRX is never set; is it SQR X?");
}

#[test]
fn lost_text_is_suspected_on_a_page() {
    let text = "1 INPUT a,b\n2 IF ab THEN STOP\n3 IF a=1 THEN GO TO 5\n7 IF a0) THEN STOP\n8 GO TO 4";
    let program = Program::from_text(text, Some(Model::Zx48)).unwrap();
    let lost =
        |findings: Vec<Finding>| findings.iter().filter(|it| it.is_lost_text).map(|it| it.line).collect::<Vec<_>>();
    assert_eq!((lost(program.check()), lost(program.check_page())), (vec![2], vec![2, 3, 7]));
}

#[test]
fn lines_out_of_order_are_warned_of() {
    assert_eq!(
        check(Model::Zx81, "# notation: exact\n2 CLS\n1 CLS\n10000 NEW"),
        ["1 line-number CLS", "10000 line-number NEW"]
    );
}

#[test]
fn independent_faults_in_a_line_are_all_found() {
    let text = "1 PRINT 1): GO TO 9: IF 1+ THEN PRINT \"a:\"b: PRINT c";
    assert_eq!(
        check(Model::Zx48, text),
        ["1 syntax )", "1 syntax THEN", "1 syntax b", "1 missing-line 9", "1 unset-variable c"]
    );
}

#[test]
fn functions_and_data_must_exist() {
    assert_eq!(
        check(Model::Zx48, "1 PRINT FN z(1): READ q\n2 READ q"),
        ["1 fn-without-def z", "1 read-without-data READ"]
    );
    assert_eq!(check(Model::Zx48, "1 PRINT FN z$(1): READ q: DATA 1: DEF FN z$(x)=STR$ x"), [""; 0]);
}

#[test]
fn the_habits_of_other_basics_get_advice() {
    for (model, statement, advice) in [
        (Model::Zx48, "IF 1 THEN PRINT \"x\" ELSE PRINT \"y\"", "no ELSE"),
        (Model::Zx48, "IF 1 THEN PRINT a ELSE b", "no ELSE"),
        (Model::Zx48, "END", "STOP"),
        (Model::Zx48, "PRINT LEFT$(a$,2)", "a$( TO n)"),
        (Model::Zx48, "x=5", "LET"),
        (Model::Zx48, "CLS : end(2)=5", "LET"),
        (Model::Zx48, "LET name$=\"a\"", "one letter and a $"),
        (Model::Zx48, "DIM board(8)", "an array's name"),
        (Model::Zx48, "IF 1 THEN 10", "THEN GO TO"),
        (Model::Zx48, "IF 1 GO TO 10", "needs THEN"),
        (Model::Zx48, "WHILE 1", "only loop is FOR"),
        (Model::Zx48, "PRINT RND(6)", "no argument"),
        (Model::Zx48, "PRINT a MOD 2", "no MOD"),
        (Model::Zx48, "NEXT", "name of its variable"),
        (Model::Zx48, "SCROLL", "--machine"),
        (Model::Zx48, "CAT 1", "Interface 1"),
        (Model::Zx81, "PRINT 1: PRINT 2", "one statement a line"),
        (Model::Zx81, "INPUT \"AGE\";A", "PRINT the prompt"),
    ] {
        let findings = Program::from_text(&format!("10 {statement}"), Some(model)).unwrap().check();
        assert!(findings[0].help.is_some_and(|help| help.contains(advice)), "{statement}: {findings:?}");
    }
    assert_eq!(Program::from_text("10 PRINT 1)", None).unwrap().check()[0].help, None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_program_can_be_checked_and_renumbered(program in any_program()) {
        for finding in program.check_page() {
            prop_assert!(finding.text.get(finding.span).is_some());
        }
        let text = program.to_text();
        for diagnostic in Listing::read(&text, None, None).unwrap()[0].diagnostics() {
            prop_assert!(text.get(diagnostic.range.unwrap()).is_some());
        }
        if let Ok((renumbered, _)) = program.renumbered(&Renumbering::default()) {
            prop_assert_eq!(renumbered.lines().count(), program.lines().count());
        }
    }
}

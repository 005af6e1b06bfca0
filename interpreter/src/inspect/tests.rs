use sinclair_machine::Model;

use crate::{Budget, Content, End, Interpreter, Program, Prompt, Refusal, Report, Settings};

/// Gives a program that stands just before statement `count + 1`.
fn after(model: Model, text: &str, count: u64) -> Interpreter<()> {
    let mut interpreter = Interpreter::new(&Settings::new(model), ());
    interpreter.start(&Content::Listing(Program::from_text(text, Some(model)).unwrap())).unwrap();
    interpreter.run(Budget { statements: Some(count), seconds: None });
    interpreter
}

#[test]
fn every_kind_of_variable_is_read_out() {
    let text = "1 LET A=1.5\n2 LET HI2=-3\n3 LET A$=\"X\"\n4 DIM B(2,2)\n5 LET B(2,1)=7\n6 DIM C$(2,3)\n\
        7 LET C$(2)=\"AB\"\n8 FOR I=1 TO 9 STEP 2";
    for model in [Model::Zx81, Model::Zx48] {
        let variables = after(model, text, 9).variables();
        let shown = variables.iter().map(|variable| {
            let values: Vec<_> = variable.values.iter().map(ToString::to_string).collect();
            format!("{}{:?}={}", variable.name.to_uppercase(), variable.dimensions, values.join(","))
        });
        let expected = ["A[]=1.5", "HI2[]=-3", "A$[]=\"X\"", "B[2, 2]=0,0,7,0", "C$[2, 3]=\"   \",\"AB \"", "I[]=1"];
        assert_eq!(shown.collect::<Vec<_>>(), expected);
        let control = variables[5].control.clone().unwrap();
        assert_eq!(format!("{} {} {}", control.limit, control.step, control.line), "9 2 8");
    }
}

#[test]
fn the_go_sub_stack_names_the_calls() {
    for &model in Model::ALL {
        let interpreter = after(model, "10 GOSUB 30\n30 GOSUB 50\n50 STOP", 2);
        assert_eq!(interpreter.go_subs().collect::<Vec<_>>(), [(30, 1), (10, 1)], "{model}");
    }
}

#[test]
fn a_statement_knows_its_place_in_the_line() {
    let span = |model, text, count| {
        let interpreter = after(model, text, count);
        let statement = interpreter.statement().unwrap();
        let (line, span) = statement.text();
        (line[span].to_owned(), statement.starts_line())
    };
    let text = "5 REM\n10 IF 1 THEN PRINT \":\";58: REM a:b";
    assert_eq!(span(Model::Zx48, text, 1), ("IF 1 THEN".into(), true));
    assert_eq!(span(Model::Zx48, text, 2), ("PRINT \":\";58".into(), false));
    assert_eq!(span(Model::Zx48, text, 3), ("REM a:b".into(), false));
    assert_eq!(span(Model::Zx81, "10 IF 1 THEN CLS", 1), ("CLS".into(), false));
}

#[test]
fn evaluating_changes_nothing() {
    for model in [Model::Zx81, Model::Zx48] {
        let interpreter = after(model, "10 LET A=6\n20 STOP", 1);
        let before = interpreter.dump_memory();
        assert_eq!(interpreter.evaluate("a*7+int rnd").unwrap().to_string(), "42");
        assert_eq!(interpreter.evaluate("STR$ A+\"X\"").unwrap().to_string(), "\"6X\"");
        assert_eq!(interpreter.evaluate("B"), Err(Refusal::Report(Report::VariableNotFound)));
        assert!(before == interpreter.dump_memory());
    }
}

#[test]
fn endless_machine_code_in_an_expression_is_given_up() {
    let interpreter = after(Model::Zx48, "10 POKE 40000,24: POKE 40001,254: STOP", 2);
    assert_eq!(interpreter.evaluate("USR 40000"), Err(Refusal::Unfinished));
}

#[test]
fn a_fault_is_placed_in_the_text_as_typed() {
    let interpreter = after(Model::Zx48, "1 REM", 0);
    let column = |prompt, text| interpreter.check(prompt, text).map_err(|error| error.column);
    assert_eq!(column(Prompt::Command, "10  print 12+*3"), Err(14));
    assert_eq!(column(Prompt::Command, "10000 PRINT"), Err(1));
    assert_eq!(column(Prompt::Command, "goto 10"), Ok(()));
    assert_eq!(column(Prompt::Number, "12 )"), Err(4));
}

#[test]
fn a_run_goes_on_after_it_is_amended() {
    for model in [Model::Zx81, Model::Zx48] {
        let mut interpreter = after(model, "10 LET A=1\n20 IF A THEN PRINT A;A$\n30 PRINT 3", 2);
        for text in ["5 REM MOVES ALL", "25 PRINT 25", "30", "LET A=2", "LET A$=\"NEW\""] {
            interpreter.amend(text).unwrap();
        }
        assert!(interpreter.amend("CLS").is_err());
        assert_eq!(interpreter.run(Budget::UNLIMITED), End::Report);
        assert_eq!(interpreter.screen()[..3], ["2NEW", "25", ""]);
    }
}

#[test]
fn an_abandoned_statement_is_repeated_by_continue() {
    for model in [Model::Zx81, Model::Zx48] {
        let mut interpreter = after(model, "10 INPUT A", 9);
        interpreter.abandon();
        assert_eq!(interpreter.report().map(|given| (given.report, given.line)), Some((Report::BreakRepeats, 10)));
        interpreter.enter("CONT");
        assert_eq!(interpreter.run(Budget::UNLIMITED), End::Waiting);
    }
}

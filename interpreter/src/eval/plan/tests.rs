//! Loops that take the short cuts must end just as they do with the caches off, when none is ever bound.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sinclair_machine::Model;

use crate::{Budget, Content, Interpreter, Program, Settings};

const START: &str = "1 LET S$=\"SINCLAIR\"\n2 LET A=3\n3 LET B=-2.5\n4 DIM V(40)\n5 DIM M(5,40)\n6 LET TOTAL=0
7 DIM F$(40)\n8 LET T$=\"ZX\"\n9 LET J=1\n10 LET N=2\n11 DIM G$(4,30)\n20 FOR I=1 TO 30\n";
const END: &str = "800 NEXT I\n810 STOP\n900 LET TOTAL=TOTAL+I\n910 RETURN\n";

fn subscript() -> impl Strategy<Value = &'static str> {
    select(&["I", "I", "I+1", "I+10", "3+I", "J", "N-1", "31-I", "I/2+.6", "2", "N"][..])
}

fn text() -> impl Strategy<Value = String> {
    let texts = [
        "S$",
        "T$",
        "F$",
        "\"Z\"",
        "\"\"",
        "F$(I)",
        "F$(I TO 28)",
        "F$(N TO I)",
        "S$(2 TO )",
        "G$(N)",
        "G$(N,I)",
        "CHR$ (I+20)",
        "CHR$ (230+I)",
    ];
    select(texts.to_vec()).prop_map(String::from)
}

fn number() -> impl Strategy<Value = String> {
    let plain = "A B I J N TOTAL 0 1 2 .5 7 3000 65535 1E9 PI RND VAL\"12\" VAL\"-1.5E2\" VAL\"I\"".split(' ');
    let leaf = prop_oneof![
        6 => select(plain.collect::<Vec<_>>()).prop_map(String::from),
        1 => subscript().prop_map(|index| format!("V({index})")),
        1 => subscript().prop_map(|index| format!("M(N,{index})")),
        1 => (select(&["CODE", "LEN"][..]), text()).prop_map(|(function, text)| format!("{function} {text}")),
        1 => (text(), text()).prop_map(|(left, right)| format!("({left}<{right})")),
        1 => select(&["PEEK (I+16514)", "PEEK (I+23760)", "PEEK 16391", "PEEK (23617+J)"][..]).prop_map(String::from),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        let operator = select(&["+", "+", "-", "*", "/(1+I)*", "<", "=", ">=", " AND ", " OR "][..]);
        let function = select(&["-", "INT ", "ABS ", "NOT ", "SGN ", "ATN ", ""][..]);
        prop_oneof![
            3 => (inner.clone(), operator, inner.clone()).prop_map(|(left, operator, right)| left + operator + &right),
            1 => (function, inner).prop_map(|(function, operand)| format!("({function}({operand}))")),
        ]
    })
}

/// A statement, or a few that belong together with a `|` between them.
fn statement() -> impl Strategy<Value = String> {
    let others = [
        "GOSUB 900",
        "GOSUB VAL \"900\"",
        "GOTO 800",
        "REM",
        "POKE 30000+I,I-20|LET A=PEEK (30000+I)",
        "POKE 16384+I*100,I*9",
        "IF I>20 THEN POKE PEEK 16400+256*PEEK 16401+3,0",
        "LET N=1+I/10",
        "DIM V(40)",
        "IF I=15 THEN DIM G$(30)",
        "IF I=15 THEN LET C=I",
        "IF I=15 THEN DIM M(5,20)",
        "IF I=15 THEN FOR A=1 TO 2",
        "FOR J=1 TO N|LET V(J)=J|NEXT J",
        "FOR J=20-I TO 1 STEP -3|GOSUB 900|NEXT J|LET J=1",
        "FOR B=0 TO 1 STEP .3|NEXT B",
    ];
    let string_target = select(&["S$", "T$", "F$", "F$(I)", "G$(N)", "G$(2,N TO I)", "S$(N)"][..]);
    let simple = prop_oneof![
        3 => (select(&["A", "B", "TOTAL"][..]), number()).prop_map(|(name, value)| format!("LET {name}={value}")),
        1 => (subscript(), number()).prop_map(|(index, value)| format!("LET V({index})={value}")),
        1 => (subscript(), number()).prop_map(|(index, value)| format!("LET M(N,{index})={value}")),
        2 => (string_target, prop::collection::vec(text(), 1..6))
            .prop_map(|(name, pieces)| format!("LET {name}={}", pieces.join("+"))),
        3 => select(others.to_vec()).prop_map(String::from),
    ];
    (prop::option::weighted(0.3, number()), simple).prop_map(|(condition, statement)| match condition {
        Some(condition) if !statement.contains('|') => format!("IF {condition} THEN {statement}"),
        _ => statement,
    })
}

/// Gives all that can be seen of a run. What lies beyond the work space is only what the ROM's stacks left there.
fn outcome(model: Model, program: &Program, budget: Budget, caches: bool) -> impl PartialEq + std::fmt::Debug {
    let mut interpreter = Interpreter::new(&Settings { caches, ..Settings::new(model) }, ());
    interpreter.start(&Content::Listing(program.clone())).unwrap();
    let end = interpreter.run(budget);
    let (store, report) = (&interpreter.basic.store, interpreter.report().cloned());
    let in_use = store.machine.memory.slice(0x4000, usize::from(store.get(store.map.worksp)) - 0x4000).to_vec();
    (end, report, interpreter.statements(), store.machine.clock.now(), store.stack, in_use)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1982),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn short_cuts_change_nothing(
        model in select(&[Model::Zx81, Model::Zx48, Model::Ts2068][..]),
        body in prop::collection::vec(statement(), 1..7),
        statements in prop::option::weighted(0.3, 50..200u64),
        seconds in prop::option::weighted(0.2, 0.5..3.0),
    ) {
        let lines: String = (100..).zip(body.join("|").split('|')).map(|(number, line)| format!("{number} {line}\n")).collect();
        let program = Program::from_text(&[START, &lines, END].concat(), Some(model)).unwrap();
        // A loop that has been entered from the middle may never end.
        let budget = Budget { statements: statements.or(Some(2_000)), seconds: seconds.filter(|_| statements.is_none()) };
        let [quick, plain] = [true, false].map(|caches| outcome(model, &program, budget, caches));
        prop_assert!(quick == plain, "{model}:\n{lines}");
    }
}

//! Every case under `tests/cases`, against what the original ROM did. `CASES=zx81/print` runs only some.

mod case;
mod observe;
mod play;
mod snapshot128;
#[cfg(feature = "page")]
mod webassembly;

use serde_json::{Value, json};
use sinclair_interpreter::{Budget, Content, Interpreter, Program, Script, Settings};

use self::case::Case;

/// For a case that names no limit.
const MOST_STATEMENTS: u64 = 200_000;
/// Parsing every statement afresh is slow, so the longest runs are left to the test with caches.
const MOST_STATEMENTS_WITHOUT_CACHES: u64 = 1_500;

fn run(case: &Case, caches: bool) -> Value {
    let model = (case.option("machine") != Some("detect")).then_some(case.model);
    let program = Program::from_text(&case.text, model);
    if case.is_syntax_only {
        let is_error =
            |finding: &sinclair_interpreter::Finding| finding.severity == sinclair_interpreter::Severity::Error;
        return json!({"accepted": program.is_ok_and(|program| !program.check().iter().any(is_error))});
    }
    let program = program.unwrap_or_else(|why| panic!("{}: {why}", case.name));
    let mut settings = Settings::new(program.model());
    (settings.ram_k, settings.seed, settings.caches) = (case.number("ram", 16), Some(case.number("seed", 1)), caches);
    let mut interpreter = Interpreter::new(&settings, Script::parse(&case.script).unwrap());
    interpreter.start(&Content::Listing(program)).unwrap();
    let end = interpreter
        .run(Budget { statements: Some(case.number("max-statements", MOST_STATEMENTS)), seconds: Some(5000.0) });
    observe::observe(&interpreter, end)
}

fn differences(case: &Case, got: &Value) -> Vec<String> {
    let wanted = case.expected.as_object().unwrap().iter().filter(|(field, _)| *field != "seconds");
    let differing = wanted.filter(|(field, value)| got[field] != **value);
    differing.map(|(field, value)| format!("{}: {field}\n  ROM {value}\n  got {}", case.name, got[field])).collect()
}

fn assert_agreement(cases: impl Iterator<Item = Case>, caches: bool) {
    let known: Vec<&str> = include_str!("../cases/known-differences").lines().collect();
    let cases: Vec<Case> = cases.filter(|case| !known.contains(&case.name.as_str())).collect();
    assert!(!cases.is_empty(), "there are no cases");
    let failures: Vec<String> = cases.iter().flat_map(|case| differences(case, &run(case, caches))).collect();
    assert!(failures.is_empty(), "{} differences in {} cases:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

#[test]
fn every_case_ends_as_it_did_on_the_rom() {
    assert_agreement(case::all(), true);
}

#[test]
fn the_caches_change_no_result() {
    let is_short =
        |case: &Case| case.expected["statements"].as_u64().is_some_and(|count| count <= MOST_STATEMENTS_WITHOUT_CACHES);
    assert_agreement(case::all().filter(is_short), false);
}

/// Emulated time, so the host's speed plays no part.
#[test]
fn the_clock_keeps_the_roms_pace() {
    let timed =
        case::all().filter(|case| case.script.trim().is_empty() && case.expected["seconds"].as_f64() >= Some(2.0));
    let ratio = |case: &Case| run(case, true)["seconds"].as_f64().unwrap() / case.expected["seconds"].as_f64().unwrap();
    let ratios: Vec<(f64, String)> = timed.map(|case| (ratio(&case), case.name)).collect();
    let astray: Vec<_> = ratios.iter().filter(|(ratio, _)| (ratio - 1.0).abs() > 0.15).collect();
    assert!(astray.len() * 20 <= ratios.len(), "of {} cases, these are over 15% out: {astray:.2?}", ratios.len());
}

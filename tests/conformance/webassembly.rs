//! Every case in the web page's module, which `web/build` must have made. `web/check` runs this.

#[path = "../../web/src/trial/case.rs"]
mod trial;

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use self::trial::Trial;
use crate::MOST_STATEMENTS;
use crate::case::{self, Case};

fn trial(case: &Case) -> Trial {
    Trial {
        text: case.text.clone(),
        script: case.script.clone(),
        machine: (case.option("machine") != Some("detect")).then(|| case.model.to_string()),
        ram_k: case.number("ram", 16),
        seed: case.number("seed", 1),
        statements: (!case.is_syntax_only).then(|| case.number("max-statements", MOST_STATEMENTS)),
    }
}

fn ask_module(requests: &Value) -> Vec<Value> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(requests.to_string().as_bytes()).and_then(|()| input.rewind()).unwrap();
    let mut node = Command::new("node");
    // Endless recursion needs more of the host's stack than a browser gives, before the machine's own runs out.
    node.arg("--stack-size=7000");
    node.args(["--import", "tsx", "tests/serve.ts"]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web"));
    serde_json::from_slice(&node.stdin(input).stderr(Stdio::inherit()).output().unwrap().stdout).unwrap()
}

/// The other tests hold the native build to the ROM's results, and this one compares far more than those do.
#[test]
#[ignore = "needs Node.js"]
fn every_case_ends_the_same_in_webassembly() {
    let cases: Vec<Case> = case::all().collect();
    let answers = ask_module(&cases.iter().map(|case| json!({"case": trial(case)})).collect());
    assert!(!cases.is_empty() && answers.len() == cases.len());
    let difference = |(case, answer): (&Case, Value)| {
        let native = trial(case).outcome().unwrap();
        (answer["ok"] != native).then(|| format!("{}\n  native {native}\n  module {answer}", case.name))
    };
    let failures: Vec<String> = cases.iter().zip(answers).filter_map(difference).collect();
    assert!(failures.is_empty(), "{} of {} cases differ:\n{}", failures.len(), cases.len(), failures.join("\n"));
    println!("{} cases agree", cases.len());
}

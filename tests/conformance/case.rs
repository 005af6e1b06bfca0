//! Reads `tests/cases/MACHINE/x.cases`, and the ROM's results from `x.json` beside it.
//!
//! A case is `=== name option=value ...`, a plain listing, then perhaps `--- written` and the same program in another
//! form, then perhaps `--- script` and its steps. `syntax.cases` has one line a case instead.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use sinclair_machine::Model;

pub struct Case {
    pub name: String,
    pub model: Model,
    pub text: String,
    pub script: String,
    pub is_syntax_only: bool,
    pub expected: Value,
    options: HashMap<String, String>,
}

impl Case {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.get(name).map(String::as_str)
    }

    pub fn number<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, name: &str, default: T) -> T {
        self.option(name).map_or(default, |value| value.parse().unwrap())
    }
}

pub fn all() -> impl Iterator<Item = Case> {
    let only = std::env::var("CASES").unwrap_or_default();
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).sort_by_file_name();
    let files = files
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension() == Some("cases".as_ref()));
    files.flat_map(|path| read(&path)).filter(move |case| case.name.contains(&only))
}

fn read(path: &Path) -> Vec<Case> {
    let word = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let (machine, file) = (word(path.parent().unwrap()), word(path));
    let results: Value = serde_json::from_str(&fs::read_to_string(path.with_extension("json")).unwrap()).unwrap();
    let case = |name: &str, text: String, script: &str, options| Case {
        expected: results.get(name).unwrap_or_else(|| panic!("{machine}/{file}/{name} has no recorded result")).clone(),
        name: format!("{machine}/{file}/{name}"),
        model: machine.parse().unwrap(),
        text,
        script: script.to_owned(),
        is_syntax_only: file == "syntax",
        options,
    };
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let text = fs::read_to_string(path).unwrap();
    if file == "syntax" {
        return text
            .lines()
            .filter(is_content)
            .map(|line| case(line, format!("10 {line}\n"), "", HashMap::new()))
            .collect();
    }
    let parse = |block: &str| {
        let (header, body) = block.split_once('\n').unwrap();
        let (mut words, body) = (header.split_whitespace(), format!("{body}\n"));
        let (listing, script) = body.split_once("--- script\n").unwrap_or((&body, ""));
        let text = match listing.split_once("--- written\n") {
            Some((_, written)) => written.to_owned(),
            None => listing.lines().filter(is_content).flat_map(|line| [line, "\n"]).collect(),
        };
        let name = words.next().unwrap();
        let options =
            words.map(|option| option.split_once('=').unwrap()).map(|(name, value)| (name.into(), value.into()));
        case(name, text, script, options.collect())
    };
    format!("\n{text}").split("\n=== ").skip(1).map(parse).collect()
}

//! Imports run one way: there is no cycle among a crate's top-level modules, or among the folders of one folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// A path from the crate's root.
type Names = Vec<String>;
/// The text of each module of a crate.
type Crate = BTreeMap<Names, String>;

fn read_crate(src: &Path) -> Crate {
    let files = WalkDir::new(src).into_iter().map(|entry| entry.unwrap().into_path());
    let modules = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).map(|file| {
        let stem = file.strip_prefix(src).unwrap().with_extension("");
        let names = stem.iter().map(|name| name.to_str().unwrap().to_owned());
        let names: Names = names.filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect();
        (names, fs::read_to_string(file).unwrap())
    });
    modules.filter(|(names, _)| !names.iter().any(|name| name == "tests")).collect()
}

/// Collects every path in `tokens`, with `use` groups spread out. Test modules may use anything, and are left out.
fn paths(tokens: TokenStream, prefix: &[String], found: &mut Vec<Names>) {
    let (mut path, mut continues) = (prefix.to_vec(), true);
    for token in tokens {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ':' => {
                continues = punct.spacing() == proc_macro2::Spacing::Joint || continues
            }
            TokenTree::Ident(name) if continues => {
                path.push(name.to_string());
                continues = false;
            }
            _ => {
                let ended = std::mem::replace(&mut path, prefix.to_vec());
                match token {
                    TokenTree::Ident(name) => path.push(name.to_string()),
                    TokenTree::Group(_) if ended == ["tests"] => {}
                    TokenTree::Group(group) if continues && group.delimiter() == Delimiter::Brace => {
                        paths(group.stream(), &ended, found)
                    }
                    TokenTree::Group(group) => paths(group.stream(), &[], found),
                    _ => {}
                }
                continues = false;
                found.push(ended);
            }
        }
    }
    found.push(path);
}

/// What a module refers to within its crate.
fn imports(module: &[String], text: &str) -> Vec<Names> {
    let mut found = Vec::new();
    paths(text.parse().unwrap(), &[], &mut found);
    let from_root = |path: Names| match path.first()?.as_str() {
        "crate" => Some(path[1..].to_vec()),
        "self" => Some([module, &path[1..]].concat()),
        "super" => {
            let up = path.iter().take_while(|name| *name == "super").count();
            Some([&module[..module.len().checked_sub(up)?], &path[up..]].concat())
        }
        _ => Some([module, &path].concat()),
    };
    found.into_iter().filter_map(from_root).collect()
}

/// The imports that are part of a cycle, as `a -> b`.
fn cycles(modules: &Crate) -> Vec<String> {
    let is_folder =
        |path: &[String]| modules.keys().any(|module| module.len() > path.len() && module.starts_with(path));
    let is_unit = |path: &[String]| is_folder(path) || path.len() == 1 && modules.contains_key(path);
    let exports = imports(&[], &modules[&Names::new()]);
    let mut edges = BTreeSet::new();
    for (module, text) in modules {
        for import in imports(module, text) {
            let exported =
                exports.iter().find(|path| path.len() > 1 && path.last() == import.first() && is_unit(&path[..1]));
            let import = exported.filter(|_| !is_unit(&import[..1])).unwrap_or(&import);
            let fork = module.iter().zip(import).position(|(ours, theirs)| ours != theirs);
            if let Some(fork) = fork.filter(|&fork| is_unit(&module[..=fork]) && is_unit(&import[..=fork])) {
                edges.insert((module[..=fork].join("::"), import[..=fork].join("::")));
            }
        }
    }
    let reaches = |from: &String, to: &String| {
        let (mut seen, mut queue) = (BTreeSet::new(), vec![from]);
        while let Some(next) = queue.pop() {
            queue.extend(edges.iter().filter(|(a, b)| a == next && seen.insert(b)).map(|(_, b)| b));
        }
        seen.contains(to)
    };
    edges.iter().filter(|(from, to)| reaches(to, from)).map(|(from, to)| format!("{from} -> {to}")).collect()
}

#[test]
fn no_crate_has_an_import_cycle() {
    let folders = WalkDir::new(".").max_depth(1).into_iter();
    let crates = folders.map(|entry| entry.unwrap().into_path()).filter(|folder| folder.join("Cargo.toml").exists());
    let sources = crates.map(|folder| folder.join("src")).filter(|src| src.is_dir());
    let mut found: BTreeMap<_, _> = sources.map(|src| (src.clone(), cycles(&read_crate(&src)))).collect();
    assert!(!found.is_empty());
    found.retain(|_, cycles| !cycles.is_empty());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    let cycles_with = |b: &str| {
        let modules =
            [("", "mod a; mod b; pub use a::{One, Two};"), ("a", "use crate::b::B;"), ("b", ""), ("b inner", b)];
        cycles(&modules.map(|(path, text)| (path.split_whitespace().map(String::from).collect(), text.into())).into())
    };
    for import in [
        "use crate::a::One;",
        "use crate::{b, a::{self, One}};",
        "use super::super::a;",
        "use crate::Two;",
        "fn f(x: crate::a::One) {}",
        "fn f() { g!(crate::a::h()) }",
    ] {
        assert_eq!(cycles_with(import), ["a -> b", "b -> a"], "{import}");
    }
    for harmless in ["use super::B;", "use other::a;", "mod tests { use crate::a::One; }", "// crate::a"] {
        assert_eq!(cycles_with(harmless), [""; 0], "{harmless}");
    }
}

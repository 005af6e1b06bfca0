//! Holds the tables in `docs/rom-calls.md` to the real ones. With `UPDATE_DOCS` set, the test rewrites them.

use std::collections::HashSet;
use std::fmt::Write;

use super::calculator::{LACKING, OPERATIONS};
use super::{EXROM, NONE, TABLE};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rom-calls.md");
const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p sinclair-interpreter manual -->\n";
const MODELS: [&str; 3] = ["ZX81", "Spectrum", "TS2068"];

fn address(address: u16) -> String {
    match address {
        NONE => String::new(),
        EXROM.. => format!("EXROM {:04X}", address - EXROM),
        _ => format!("{address:04X} ({address})"),
    }
}

fn tables() -> Result<String, std::fmt::Error> {
    let mut page = String::new();
    for section in &TABLE {
        let is_used = |&column: &usize| section.entries.iter().any(|entry| entry.addresses[column] != NONE);
        let columns: Vec<usize> = (0..MODELS.len()).filter(is_used).collect();
        let cells =
            |all: [String; 3]| columns.iter().map(|&column| all[column].clone()).collect::<Vec<_>>().join(" | ");
        writeln!(page, "\n## {}\n\n| {} | Name | What it does |", section.title, cells(MODELS.map(String::from)))?;
        writeln!(page, "{}|", "|---".repeat(columns.len() + 2))?;
        for entry in section.entries {
            writeln!(page, "| {} | `{}` | {} |", cells(entry.addresses.map(address)), entry.name, entry.contract)?;
        }
    }
    writeln!(page, "\n## The calculator's operations\n\n| ZX81 | Spectrum, TS2068 | Name |\n|---|---|---|")?;
    for (codes, name, ..) in OPERATIONS {
        let [zx81, spectrum] = codes.map(|code| if code == LACKING { String::new() } else { format!("{code:02X}") });
        writeln!(page, "| {zx81} | {spectrum} | `{name}` |")?;
    }
    for (codes, name) in [("80-9F", "series"), ("A0-A4", "stk-const"), ("C0-DF", "st-mem"), ("E0-FF", "get-mem")] {
        writeln!(page, "| {codes} | {codes} | `{name}` |")?;
    }
    Ok(page)
}

#[test]
fn the_manual_lists_the_table() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARK).expect("the page has its mark");
    let wanted = format!("{introduction}{MARK}{}", tables().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, wanted).unwrap();
    } else {
        assert!(page == wanted, "docs/rom-calls.md is out of date; the comment in it says how to update it");
    }
}

#[test]
fn no_address_has_two_routines() {
    let mut seen = HashSet::new();
    for entry in TABLE.iter().flat_map(|section| section.entries) {
        for place in MODELS.into_iter().zip(entry.addresses).filter(|place| place.1 != NONE) {
            assert!(seen.insert(place), "{place:04X?}");
        }
    }
}

//! Holds the tables in `docs/rom-calls.md` to the real ones. With `UPDATE_DOCS` set, the test rewrites them.

use std::fmt::Write;

use sinclair_language::rom::{EXROM, Rom, SECTIONS};

use super::calculator::{LACKING, OPERATIONS};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rom-calls.md");
const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p sinclair-interpreter manual -->\n";

fn address(address: Option<u16>) -> String {
    match address {
        None => String::new(),
        Some(address @ EXROM..) => format!("EXROM {:04X}", address - EXROM),
        Some(address) => format!("{address:04X} ({address})"),
    }
}

fn tables() -> Result<String, std::fmt::Error> {
    let mut page = String::new();
    for section in &SECTIONS {
        let is_used = |&rom: &Rom| section.entries.iter().any(|entry| entry.address(rom).is_some());
        let columns: Vec<Rom> = Rom::ALL.into_iter().filter(is_used).collect();
        let cells = |cell: &dyn Fn(Rom) -> String| columns.iter().copied().map(cell).collect::<Vec<_>>().join(" | ");
        writeln!(page, "\n## {}\n\n| {} | Name | What it does |", section.title, cells(&|rom| rom.name().to_owned()))?;
        writeln!(page, "{}|", "|---".repeat(columns.len() + 2))?;
        for entry in section.entries {
            writeln!(
                page,
                "| {} | `{}` | {} |",
                cells(&|rom| address(entry.address(rom))),
                entry.name,
                entry.contract
            )?;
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

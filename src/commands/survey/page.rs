//! `index.html`: one file with every screenshot in it. Whatever comes from a surveyed file is escaped.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sinclair_frontend::markup::escape;
use sinclair_frontend::source::PassedOver;

use super::Results;
use super::album::Album;
use super::examine::Record;

const TEMPLATE: &str = include_str!("page.html");

pub fn write(page: &mut dyn Write, folder: &str, summary: &str, results: &Results, album: &Album) -> io::Result<()> {
    let Results { trial, programs, passed_over } = results;
    let mut method = format!("Each program had up to {} emulated seconds, with made-up input.", trial.max_seconds);
    if programs.iter().any(|record| record.machine_is_guess) {
        method += " A ? marks a machine that is a guess; <code>sinclair run --machine</code> chooses another.";
    }
    let (top, bottom) = TEMPLATE.split_once("<!--rows-->").expect("the template has a place for the rows");
    let heading = format!("<h1>Survey of {}</h1>\n<p>{summary}</p>\n<p>{method}</p>", escape(folder));
    page.write_all(top.replace("<!--summary-->", &heading).as_bytes())?;

    let mut copies = vec![Vec::new(); programs.len()];
    programs.iter().for_each(|record| record.same_as.iter().for_each(|&first| copies[first].push(record)));
    for (record, copies) in programs.iter().zip(copies).filter(|(record, _)| record.same_as.is_none()) {
        let png = record.screenshot.map(|picture| album.get(picture)).transpose()?;
        page.write_all(row(record, &copies, png).as_bytes())?;
    }
    passed_over.iter().try_for_each(|file| page.write_all(passed_over_row(file).as_bytes()))?;
    page.write_all(bottom.as_bytes())
}

fn row(record: &Record, copies: &[&Record], png: Option<Vec<u8>>) -> String {
    let picture = png.map_or_else(String::new, |png| {
        let (text, png) = (escape(record.screen.join("\n").trim()), BASE64_STANDARD.encode(png));
        format!(r#"<img width="320" height="240" loading="lazy" alt="{text}" src="data:image/png;base64,{png}">"#)
    });
    let name =
        |copy: &&Record| [copy.file.as_str()].into_iter().chain(copy.program.as_deref()).collect::<Vec<_>>().join(", ");
    let others = (!copies.is_empty()).then(|| {
        let names = elements("li", copies.iter().map(name));
        format!("<details><summary>and {} identical</summary><ul>{names}</ul></details>", copies.len())
    });
    let guess = if record.machine_is_guess { r#"<abbr title="a guess">?</abbr>"# } else { "" };
    let (class, label) = (record.outcome.name(), record.outcome.label());
    cells([
        picture,
        escape(&record.file) + &elements("p", &record.program) + &others.unwrap_or_default(),
        elements("span", record.machine) + guess,
        format!(r#"<strong class="{class}">{label}</strong>"#)
            + &elements("p", &record.detail)
            + &elements("code", &record.line_text),
        format!("<ul>{}</ul>", elements("li", &record.hardware)),
        format!("<ul>{}</ul>", elements("li", &record.warnings)),
    ])
}

fn passed_over_row(PassedOver { file, reason }: &PassedOver) -> String {
    let outcome = "<strong>passed over</strong>".to_owned() + &elements("p", [reason]);
    cells([String::new(), escape(file), String::new(), outcome, String::new(), String::new()])
}

fn cells(cells: [String; 6]) -> String {
    format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
}

fn elements(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

//! `index.html`: one file with every screenshot in it. Whatever comes from a surveyed file is escaped.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::examine::Record;
use sinclair_frontend::markup::escape;

const TEMPLATE: &str = include_str!("page.html");

pub fn page(folder: &str, summary: &str, records: &[Record]) -> String {
    let (top, bottom) = TEMPLATE.split_once("<!--rows-->").expect("the template has a place for the rows");
    let mut page = top.replace("<!--summary-->", &format!("<h1>Survey of {}</h1>\n<p>{summary}</p>", escape(folder)));
    page.extend(records.iter().map(row));
    page + bottom
}

fn row(record: &Record) -> String {
    let picture = record.screenshot.as_ref().map_or_else(String::new, |png| {
        let (text, png) = (escape(record.screen.join("\n").trim()), BASE64_STANDARD.encode(png));
        format!(r#"<img width="320" height="240" loading="lazy" alt="{text}" src="data:image/png;base64,{png}">"#)
    });
    let (class, label) = (record.outcome.name(), record.outcome.label());
    let cells = [
        picture,
        escape(&record.file) + &elements("p", &record.program),
        record.machine.unwrap_or_default().to_owned(),
        format!(r#"<strong class="{class}">{label}</strong>"#)
            + &elements("p", &record.detail)
            + &elements("code", &record.line_text),
        format!("<ul>{}</ul>", elements("li", &record.hardware)),
        format!("<ul>{}</ul>", elements("li", &record.warnings)),
    ];
    format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
}

fn elements(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

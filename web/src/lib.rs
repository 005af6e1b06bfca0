//! The WebAssembly module in the web page. The page gives it one request at a time, as JSON, and gets one answer.
//! `../page/common/protocol.ts` describes them all.
//!
//! The page has two instances. One plays, and the other opens files and serves the editor.

mod catalogue;
mod editor;
mod files;
mod page;
mod play;
mod trial;
mod wording;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use sinclair_frontend::project::{NamedFile, Project};

/// A request is an object with one key, its name. Any other tagging would make the module larger.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Machines {},
    Examples {},
    Open { file: NamedFile },
    Choose { index: usize },
    Convert { project: Project, extension: String },
    Export { project: Project, player: String },
    Analyse { text: String },
    Complete { text: String, at: usize },
    Explain { text: String, at: usize },
    Locate { project: Project, line: editor::StoredLine },
    Merge { project: Project, before: String, after: String },
    Play { project: Project, chance: f64 },
    Case(trial::case::Trial),
    Golden { project: Project, script: String, golden: String, pictures: Vec<NamedFile> },
}

/// Answers the request that the page has ready.
#[allow(unsafe_code, reason = "the page finds this function by its name")]
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn serve() {
    std::panic::set_hook(Box::new(|panic| page::answer(&json!({"error": panic.to_string()}))));
    page::answer(&match page::receive().and_then(answer) {
        Ok(answer) => json!({"ok": answer}),
        Err(error) => json!({"error": wording::for_the_page(&format!("{error:#}"))}),
    });
}

fn answer(request: Request) -> Result<Value> {
    match request {
        Request::Machines {} => Ok(catalogue::machines()),
        Request::Examples {} => Ok(catalogue::examples()),
        Request::Open { file } => files::open(file),
        Request::Choose { index } => files::choose(index),
        Request::Convert { project, extension } => files::convert(&project, &extension),
        Request::Export { project, player } => Ok(project.whole().map(|_| project.to_page(&player))?.into()),
        Request::Analyse { text } => Ok(editor::analyse(&text)),
        Request::Complete { text, at } => Ok(editor::complete(&text, at)),
        Request::Explain { text, at } => Ok(editor::explain(&text, at)),
        Request::Locate { project, line } => Ok(editor::locate(&project, &line)),
        Request::Merge { project, before, after } => Ok(editor::merge(&project, before, after)?.into()),
        Request::Play { project, chance } => play::play(&project, chance).map(|()| Value::Null),
        Request::Case(trial) => trial.outcome(),
        Request::Golden { project, script, golden, pictures } => {
            Ok(trial::golden(&project, &script, &golden, &pictures)?.into())
        }
    }
}

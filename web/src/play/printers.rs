//! What has been printed, as files for the page to show and offer.

use std::time::Duration;

use serde_json::json;
use sinclair_frontend::picture;
use sinclair_frontend::project::NamedFile;
use sinclair_machine::Machine;

use crate::page;

const SHORTEST_INTERVAL: Duration = Duration::from_millis(200);
/// A long printout takes time to send, and the machine then gets this many times as long to itself.
const REST: u32 = 20;

/// How much of each printer's output the page has.
#[derive(Default)]
pub struct Printers {
    lines: usize,
    bytes: usize,
    next: Duration,
}

impl Printers {
    /// Brings the page up to date, if it is time to.
    pub fn show(&mut self, machine: &Machine) {
        let (paper, bytes) = (machine.printer.paper(), machine.centronics.bytes());
        let start = page::now();
        if start < self.next {
            return;
        }
        if std::mem::replace(&mut self.lines, paper.len()) != paper.len() {
            send("paper.png", picture::paper(paper));
        }
        if std::mem::replace(&mut self.bytes, bytes.len()) != bytes.len() {
            send("printout.txt", bytes.to_vec());
        }
        self.next = start + SHORTEST_INTERVAL.max((page::now() - start) * REST);
    }
}

fn send(name: &str, data: Vec<u8>) {
    page::notify(&json!({"type": "printed", "file": NamedFile::new(name, data)}));
}

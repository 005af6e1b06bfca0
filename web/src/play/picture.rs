//! The screen, as pixels and as text for a screen reader. Each goes to the page only when it has changed.

use std::time::Duration;

use serde_json::json;
use sinclair_interpreter::screen_rows;
use sinclair_machine::{Frame, Machine};

use crate::page;

/// The text is read off the screen no more often than this.
const TEXT_INTERVAL: Duration = Duration::from_millis(200);

/// What the page has been shown.
#[derive(Default)]
pub struct Picture {
    frame: Option<Frame>,
    rgba: Vec<[u8; 4]>,
    is_text_stale: bool,
    next_text: Duration,
}

impl Picture {
    /// Brings the page up to date.
    pub fn show(&mut self, machine: &Machine) {
        let frame = machine.frame();
        if self.frame.as_ref() != Some(&frame) {
            let colours = Frame::PALETTE.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
            self.rgba.clear();
            self.rgba.extend(frame.pixels().iter().map(|&colour| colours[usize::from(colour % 16)]));
            page::show(&self.rgba, frame.width());
            (self.frame, self.is_text_stale) = (Some(frame), true);
        }
        if self.is_text_stale && page::now() >= self.next_text {
            page::notify(&json!({"type": "screen", "rows": screen_rows(machine)}));
            (self.is_text_stale, self.next_text) = (false, page::now() + TEXT_INTERVAL);
        }
    }
}

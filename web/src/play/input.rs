//! From what the page reports of keys, pointer and buttons to the events of live play.

use serde::Deserialize;
use sinclair_frontend::keys::HeldKeys;
use sinclair_frontend::platform::{Control, Event, Status};
use sinclair_interpreter::Keystroke;
use sinclair_machine::Frame;

use crate::page;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Input {
    Down { code: String, key: String },
    Up { code: String },
    Shifts { caps: bool, symbol: bool },
    Blur {},
    Point { at: Option<(f64, f64)> },
    Pause { on: bool },
    Turbo { on: bool },
}

/// The keys that are down, by their places on the keyboard.
#[derive(Default)]
pub struct Inputs(HeldKeys<String>);

impl Inputs {
    /// Gives what the user has done since the last call.
    pub fn take(&mut self, status: &Status) -> Vec<Event> {
        let (mut events, mut paused, mut turbo) = (Vec::new(), status.paused, status.turbo);
        let switch =
            |is_on: &mut bool, on, control| (std::mem::replace(is_on, on) != on).then_some(Event::Control(control));
        for input in page::receive::<Vec<Input>>().unwrap_or_default() {
            match input {
                Input::Down { code, key } => events.extend(stroke(&key).map(|stroke| self.0.press(code, stroke))),
                Input::Up { code } => events.extend(self.0.release(&code)),
                Input::Shifts { caps, symbol } => events.push(Event::Shifts { caps, symbol }),
                Input::Blur {} => events.extend(self.0.release_all()),
                Input::Point { at } => events.push(Event::Point(at.and_then(cell))),
                Input::Pause { on } => events.extend(switch(&mut paused, on, Control::Pause)),
                Input::Turbo { on } => events.extend(switch(&mut turbo, on, Control::Turbo)),
            }
        }
        events
    }
}

/// Reads the `key` of a `KeyboardEvent`.
fn stroke(key: &str) -> Option<Keystroke> {
    Some(match key {
        "Enter" => Keystroke::Enter,
        "Backspace" | "Delete" => Keystroke::Delete,
        "ArrowLeft" => Keystroke::Left,
        "ArrowRight" => Keystroke::Right,
        "ArrowUp" => Keystroke::Up,
        "ArrowDown" => Keystroke::Down,
        "Escape" => Keystroke::Break,
        "F2" => Keystroke::Graphics,
        "F4" => Keystroke::Edit,
        _ => Keystroke::Character(key.parse().ok()?),
    })
}

/// Gives the row and column at these fractions of the picture's width and height, unless that is in the border.
fn cell((x, y): (f64, f64)) -> Option<(u8, u8)> {
    let along = |fraction: f64, size: usize, border: usize| {
        let pixel = fraction * size as f64 - border as f64;
        (0.0..(size - 2 * border) as f64).contains(&pixel).then_some((pixel / 8.0) as u8)
    };
    along(y, Frame::HEIGHT, Frame::BORDER_HEIGHT).zip(along(x, Frame::WIDTH, Frame::BORDER_WIDTH))
}

#[cfg(test)]
mod tests {
    use super::cell;

    #[test]
    fn the_border_has_no_cells() {
        let cells = [(0.101, 0.101), (0.899, 0.899), (0.099, 0.5), (0.5, 0.901)].map(cell);
        assert_eq!(cells, [Some((0, 0)), Some((23, 31)), None, None]);
    }
}

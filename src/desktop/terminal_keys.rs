//! What a terminal's keys mean to the machine.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sinclair_frontend::keys::AutoRepeat;
use sinclair_frontend::platform::{Control, Event};
use sinclair_interpreter::Keystroke;

/// Gives the events of a key that arrived at `time`.
pub fn translate(key: KeyEvent, time: Duration, repeat: &mut AutoRepeat) -> Vec<Event> {
    // Windows reports AltGr as Ctrl with Alt, so only Ctrl alone makes a command.
    let stroke = match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        _ if key.is_release() => return Vec::new(),
        (KeyCode::Char('c'), true) => return vec![Event::Control(Control::Interrupt)],
        (KeyCode::Char('q'), true) => return vec![Event::Control(Control::Quit)],
        (KeyCode::F(number), _) => return Event::function_key(number),
        (KeyCode::Char('h'), true) | (KeyCode::Backspace | KeyCode::Delete, _) => Keystroke::Delete,
        (KeyCode::Char('j'), true) | (KeyCode::Enter, _) => Keystroke::Enter,
        (KeyCode::Char(character), false) => Keystroke::Character(character),
        (KeyCode::Left, _) => Keystroke::Left,
        (KeyCode::Right, _) => Keystroke::Right,
        (KeyCode::Up, _) => Keystroke::Up,
        (KeyCode::Down, _) => Keystroke::Down,
        (KeyCode::Tab, _) => Keystroke::Edit,
        (KeyCode::Esc, _) => Keystroke::Break,
        _ => return Vec::new(),
    };
    repeat.strike(stroke, time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alt_gr_types_its_character() {
        for character in ['@', '#', '$', 'c', 'q'] {
            let key = KeyEvent::new(KeyCode::Char(character), KeyModifiers::CONTROL | KeyModifiers::ALT);
            let events = translate(key, Duration::ZERO, &mut AutoRepeat::default());
            assert_eq!(events, Event::tap(Keystroke::Character(character)));
        }
    }
}

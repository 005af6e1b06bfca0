//! What the window's keys mean to the machine. A key gives the character that it types, and is held by its place.

use sinclair_frontend::keys::HeldKeys;
use sinclair_frontend::platform::Event;
use sinclair_interpreter::Keystroke;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

#[rustfmt::skip]
const FUNCTION_KEYS: [NamedKey; 10] = {
    use NamedKey::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10]
};

/// The keys whose legends on an American keyboard are the digits in base 36.
#[rustfmt::skip]
const PLACES: [KeyCode; 36] = {
    use KeyCode::*;
    [
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, KeyA, KeyB, KeyC, KeyD, KeyE,
        KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW,
        KeyX, KeyY, KeyZ,
    ]
};

pub fn translate(key: &KeyEvent, modifiers: ModifiersState, held: &mut HeldKeys<PhysicalKey>) -> Vec<Event> {
    if !key.state.is_pressed() {
        return held.release(&key.physical_key).into_iter().collect();
    }
    if let Some((number, _)) = (1..).zip(FUNCTION_KEYS).find(|&(_, name)| key.logical_key == name) {
        return if key.repeat { Vec::new() } else { Event::function_key(number) };
    }
    let stroke = stroke(&key.logical_key, key.text.as_deref(), key.physical_key, modifiers);
    stroke.map(|stroke| held.press(key.physical_key, stroke)).into_iter().collect()
}

fn stroke(key: &Key, text: Option<&str>, place: PhysicalKey, modifiers: ModifiersState) -> Option<Keystroke> {
    Some(match key {
        // Those are the desktop's own short cuts.
        _ if modifiers.super_key() => return None,
        Key::Named(NamedKey::Enter) => Keystroke::Enter,
        Key::Named(NamedKey::Backspace | NamedKey::Delete) => Keystroke::Delete,
        Key::Named(NamedKey::ArrowLeft) => Keystroke::Left,
        Key::Named(NamedKey::ArrowRight) => Keystroke::Right,
        Key::Named(NamedKey::ArrowUp) => Keystroke::Up,
        Key::Named(NamedKey::ArrowDown) => Keystroke::Down,
        Key::Named(NamedKey::Tab) => Keystroke::Edit,
        Key::Named(NamedKey::Escape) => Keystroke::Break,
        _ => match character(text?.chars().last()?, place)? {
            'c' | 'C' if modifiers.control_key() => Keystroke::Break,
            character => Keystroke::Character(character),
        },
    })
}

/// A letter that no machine has, such as the French `è` on 7 or any Cyrillic one, gives the key in that place.
fn character(typed: char, place: PhysicalKey) -> Option<char> {
    if typed.is_ascii_graphic() || matches!(typed, ' ' | '£' | '©') {
        return Some(typed);
    }
    let digit = PLACES.iter().position(|&code| place == code).filter(|_| typed.is_alphabetic())?;
    char::from_digit(digit as u32, 36)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(key: Key, text: &str, place: KeyCode) -> Option<Keystroke> {
        stroke(&key, Some(text), place.into(), ModifiersState::empty())
    }

    #[test]
    fn a_key_gives_its_character_or_else_its_place() {
        let keys = [("a", KeyCode::KeyQ), ("_", KeyCode::Digit8), ("è", KeyCode::Digit7), ("й", KeyCode::KeyQ)];
        let strokes = keys.map(|(text, place)| typed(Key::Character(text.into()), text, place));
        assert_eq!(strokes, ['a', '_', '7', 'q'].map(|character| Some(Keystroke::Character(character))));
    }

    #[test]
    fn the_private_characters_that_macos_gives_for_named_keys_are_ignored() {
        assert_eq!(typed(NamedKey::ArrowUp.into(), "\u{F700}", KeyCode::ArrowUp), Some(Keystroke::Up));
        assert_eq!(typed(NamedKey::Home.into(), "\u{F729}", KeyCode::Home), None);
    }
}

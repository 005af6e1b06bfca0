//! What the window's keys mean to the machine. A key gives the character that it types, and is held by its place.

use sinclair_frontend::keys::HeldKeys;
use sinclair_frontend::platform::{Control, Event};
use sinclair_interpreter::Keystroke;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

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

/// A key that has gone down.
struct Struck<'a> {
    key: &'a Key,
    text: Option<&'a str>,
    place: PhysicalKey,
    modifiers: ModifiersState,
    /// Whether it gives what it would with no other key down. AltGr is not among the modifiers.
    is_plain: bool,
}

pub fn translate(event: &KeyEvent, modifiers: ModifiersState, held: &mut HeldKeys<PhysicalKey>) -> Vec<Event> {
    let (key, place) = (&event.logical_key, event.physical_key);
    if !event.state.is_pressed() {
        return held.release(&place).into_iter().collect();
    }
    if let Some((number, _)) = (1..).zip(FUNCTION_KEYS).find(|&(_, name)| *key == name) {
        return if event.repeat { Vec::new() } else { Event::function_key(number) };
    }
    let is_plain = modifiers.is_empty() && *key == event.key_without_modifiers();
    Struck { key, text: event.text.as_deref(), place, modifiers, is_plain }.events(held)
}

pub fn shifts(modifiers: ModifiersState) -> Event {
    Event::Shifts { caps: modifiers.shift_key(), symbol: is_control(modifiers) }
}

/// On Windows, Ctrl with Alt is another way to press AltGr.
fn is_control(modifiers: ModifiersState) -> bool {
    modifiers.control_key() && !modifiers.alt_key()
}

impl Struck<'_> {
    fn events(&self, held: &mut HeldKeys<PhysicalKey>) -> Vec<Event> {
        // Those are the desktop's own short cuts. Two of a Mac's are left to the program.
        if self.modifiers.super_key() {
            let is_quit = cfg!(target_os = "macos") && matches!(self.text, Some("q" | "w"));
            return Vec::from_iter(is_quit.then_some(Event::Control(Control::Quit)));
        }
        let Some(stroke) = self.stroke() else { return Vec::new() };
        // A French keyboard has `(` where a game expects 5, and BASIC cannot be typed without either.
        let digit = self.digit().map(Keystroke::Character).filter(|&digit| digit != stroke);
        [held.press(self.place, stroke)].into_iter().chain(digit.map(|key| Event::StandsFor { stroke, key })).collect()
    }

    fn stroke(&self) -> Option<Keystroke> {
        Some(match self.key {
            Key::Named(NamedKey::Enter) => Keystroke::Enter,
            Key::Named(NamedKey::Backspace | NamedKey::Delete) => Keystroke::Delete,
            Key::Named(NamedKey::ArrowLeft) => Keystroke::Left,
            Key::Named(NamedKey::ArrowRight) => Keystroke::Right,
            Key::Named(NamedKey::ArrowUp) => Keystroke::Up,
            Key::Named(NamedKey::ArrowDown) => Keystroke::Down,
            Key::Named(NamedKey::Tab) => Keystroke::Edit,
            Key::Named(NamedKey::Escape) => Keystroke::Break,
            _ => match self.character()? {
                'c' | 'C' if is_control(self.modifiers) => Keystroke::Break,
                character => Keystroke::Character(character),
            },
        })
    }

    /// A letter that no machine has, such as the French `è` on 7 or any Cyrillic one, gives the key in that place.
    fn character(&self) -> Option<char> {
        match self.text?.chars().last()? {
            typed @ (' '..='~' | '£' | '©') => Some(typed),
            typed if typed.is_alphabetic() => self.legend(),
            _ => self.digit(),
        }
    }

    /// Gives what an American keyboard has in this place.
    fn legend(&self) -> Option<char> {
        char::from_digit(PLACES.iter().position(|&code| self.place == code)? as u32, 36)
    }

    /// Gives the digit of a key in the top row that is pressed by itself, and is not another digit's.
    fn digit(&self) -> Option<char> {
        let is_symbol = self.text.is_some_and(|text| !text.starts_with(|c: char| c.is_ascii_digit()));
        self.legend().filter(|legend| legend.is_ascii_digit() && self.is_plain && is_symbol)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: ModifiersState = ModifiersState::empty();

    fn struck(key: Key, text: &str, place: KeyCode, modifiers: ModifiersState) -> Vec<Event> {
        let is_plain = modifiers.is_empty();
        Struck { key: &key, text: Some(text), place: place.into(), modifiers, is_plain }
            .events(&mut HeldKeys::default())
    }

    fn typed(text: &str, place: KeyCode, modifiers: ModifiersState) -> Vec<Event> {
        struck(Key::Character(text.into()), text, place, modifiers)
    }

    fn press(character: char) -> Event {
        Event::Press(Keystroke::Character(character))
    }

    #[test]
    fn a_key_gives_its_character_or_else_its_place() {
        let keys = [("a", KeyCode::KeyQ), ("§", KeyCode::Digit6), ("è", KeyCode::Digit7), ("й", KeyCode::KeyQ)];
        assert_eq!(keys.map(|(text, place)| typed(text, place, NONE)), ['a', '6', '7', 'q'].map(|it| [press(it)]));
    }

    #[test]
    fn a_french_top_row_is_digits_to_a_program_unless_symbol_shift_is_down() {
        let [stroke, key] = ['(', '5'].map(Keystroke::Character);
        assert_eq!(typed("(", KeyCode::Digit5, NONE), [press('('), Event::StandsFor { stroke, key }]);
        assert_eq!(typed("(", KeyCode::Digit5, ModifiersState::CONTROL), [press('(')]);
        assert_eq!(typed("(", KeyCode::Digit9, ModifiersState::SHIFT), [press('(')]);
    }

    #[test]
    fn control_with_alt_types_as_alt_gr_does() {
        let both = ModifiersState::CONTROL | ModifiersState::ALT;
        assert_eq!(typed("#", KeyCode::Digit3, both), [press('#')]);
        assert_eq!(typed("ć", KeyCode::KeyC, both), [press('c')]);
        assert_eq!(shifts(both), Event::Shifts { caps: false, symbol: false });
        assert_eq!(typed("c", KeyCode::KeyC, ModifiersState::CONTROL), [Event::Press(Keystroke::Break)]);
    }

    #[test]
    fn the_private_characters_that_macos_gives_for_named_keys_are_ignored() {
        assert_eq!(struck(NamedKey::ArrowUp.into(), "\u{F700}", KeyCode::ArrowUp, NONE), [Event::Press(Keystroke::Up)]);
        assert_eq!(struck(NamedKey::Home.into(), "\u{F729}", KeyCode::Home, NONE), []);
    }
}

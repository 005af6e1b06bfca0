//! Held keys, for a keyboard that reports presses and releases.

use sinclair_interpreter::Keystroke;

use crate::platform::Event;

/// The keys that are down, with what each typed. A release undoes its own press, whatever the layout is and however
/// the shift keys have changed meanwhile. `K` is the platform's name for a place on the keyboard.
pub struct HeldKeys<K>(Vec<(K, Keystroke)>);

impl<K> Default for HeldKeys<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq> HeldKeys<K> {
    /// A key has gone down and typed `stroke`. If it was down already, this is auto-repeat.
    pub fn press(&mut self, key: K, stroke: Keystroke) -> Event {
        if self.0.iter().any(|(other, _)| *other == key) {
            return Event::Repeat(stroke);
        }
        self.0.push((key, stroke));
        Event::Press(stroke)
    }

    /// A key has come up.
    pub fn release(&mut self, key: &K) -> Option<Event> {
        let at = self.0.iter().position(|(other, _)| other == key)?;
        Some(Event::Release(self.0.remove(at).1))
    }

    /// The focus has gone elsewhere, and the releases will go with it.
    pub fn release_all(&mut self) -> Vec<Event> {
        let shifts = Event::Shifts { caps: false, symbol: false };
        self.0.drain(..).map(|(_, stroke)| Event::Release(stroke)).chain([shifts]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_undoes_its_own_press() {
        let (mut held, [eight, underscore]) = (HeldKeys::default(), ['8', '_'].map(Keystroke::Character));
        assert_eq!(held.press("Digit8", eight), Event::Press(eight));
        assert_eq!(held.press("Digit8", underscore), Event::Repeat(underscore));
        assert_eq!([held.release(&"Digit8"), held.release(&"Digit8")], [Some(Event::Release(eight)), None]);
    }
}

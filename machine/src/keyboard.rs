//! The forty keys: eight half-rows of five, each selected by one of A8 to A15 and read on D0 to D4, low when down.

use crate::Family;

/// This is what is printed on each key, with `^` for (CAPS) SHIFT. The Spectrum has SYMBOL SHIFT in place of the full
/// stop.
const LEGENDS: &str = "^zxcvasdfgqwert1234509876poiuy\nlkjh .mnb";
const ZX81_SHIFTED: [(char, char); 16] = [
    (':', 'z'),
    (';', 'x'),
    ('?', 'c'),
    ('/', 'v'),
    ('"', 'p'),
    (')', 'o'),
    ('(', 'i'),
    ('$', 'u'),
    ('=', 'l'),
    ('+', 'k'),
    ('-', 'j'),
    ('£', ' '),
    (',', '.'),
    ('>', 'm'),
    ('<', 'n'),
    ('*', 'b'),
];
const SYMBOL_SHIFTED: [(char, char); 25] = [
    (':', 'z'),
    ('£', 'x'),
    ('?', 'c'),
    ('/', 'v'),
    ('<', 'r'),
    ('>', 't'),
    ('!', '1'),
    ('@', '2'),
    ('#', '3'),
    ('$', '4'),
    ('%', '5'),
    ('_', '0'),
    (')', '9'),
    ('(', '8'),
    ('\'', '7'),
    ('&', '6'),
    ('"', 'p'),
    (';', 'o'),
    ('=', 'l'),
    ('+', 'k'),
    ('-', 'j'),
    ('^', 'h'),
    ('.', 'm'),
    (',', 'n'),
    ('*', 'b'),
];

/// Keys held together: bit `5 * half_row + column` for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys(u64);

impl Keys {
    /// No key is down.
    pub const NONE: Self = Self(0);
    /// This is SHIFT, or the Spectrum's CAPS SHIFT.
    pub const SHIFT: Self = Self(1);
    /// This is the Spectrum's SYMBOL SHIFT.
    pub const SYMBOL_SHIFT: Self = Self(1 << 36);
    /// This is ENTER, or the ZX81's NEWLINE.
    pub const ENTER: Self = Self(1 << 30);
    /// This is SPACE.
    pub const SPACE: Self = Self(1 << 35);

    /// Gives the keys that type `character`, if any do. `\n` is ENTER.
    pub fn typing(family: Family, character: char) -> Option<Self> {
        let (shifted, shift): (&[(char, char)], Self) = match family {
            Family::Zx81 => (&ZX81_SHIFTED, Self::SHIFT),
            Family::Spectrum => (&SYMBOL_SHIFTED, Self::SYMBOL_SHIFT),
        };
        if let Some(&(_, key)) = shifted.iter().find(|(symbol, _)| *symbol == character) {
            return Some(Self::marked(key)?.with(shift));
        }
        let key = Self::marked(character.to_ascii_lowercase()).filter(|&key| key != Self::SHIFT)?;
        Some(if family == Family::Spectrum && character.is_ascii_uppercase() { key.with(Self::SHIFT) } else { key })
    }

    /// Gives the keys that break into a program.
    pub const fn breaking(family: Family) -> Self {
        match family {
            Family::Zx81 => Self::SPACE,
            Family::Spectrum => Self::SPACE.with(Self::SHIFT),
        }
    }

    fn marked(legend: char) -> Option<Self> {
        LEGENDS.find(legend).map(|bit| Self(1 << bit))
    }

    /// Gives these keys and `others`.
    pub const fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// Gives these keys, less `others`.
    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Says whether all of `others` are among these.
    pub const fn contains(self, others: Self) -> bool {
        self.0 & others.0 == others.0
    }

    /// Gives the five keys that address line A8 + `half_row` selects, a set bit for each that is down.
    pub const fn half_row(self, half_row: u8) -> u8 {
        (self.0 >> (5 * half_row)) as u8 & 0x1F
    }
}

/// The key matrix.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    down: Keys,
    presses: u64,
}

impl Keyboard {
    /// Holds just these keys down.
    pub fn hold(&mut self, keys: Keys) {
        self.presses += u64::from(!self.down.contains(keys));
        self.down = keys;
    }

    /// Gives the keys that are down.
    pub fn down(&self) -> Keys {
        self.down
    }

    /// Says how often a key has gone down, which tells a second press from a held key.
    pub fn presses(&self) -> u64 {
        self.presses
    }

    /// Gives D0 to D4 when `high_byte` is on A8 to A15.
    pub fn read(&self, high_byte: u8) -> u8 {
        let selected = (0..8).filter(|half_row| high_byte >> half_row & 1 == 0);
        !selected.fold(0, |down, half_row| down | self.down.half_row(half_row)) & 0x1F
    }
}

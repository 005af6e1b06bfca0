//! What the keys mean.

use sinclair_language::charset;
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::zx81::*;
use sinclair_machine::{Family, Keys, Model};

use super::code_of;
use super::codes::*;
use crate::firmware::{Reentry, System, spellings};
use crate::host::Polled;
use crate::store::{Span, Store};

/// The ROM has the keys' codes here, plain and then shifted. INKEY$ and machine code both point into them.
pub const KEY_TABLE: u16 = 0x007E;
/// These are all the keys but SHIFT, in the order of the matrix.
const KEYS: &str = "ZXCVASDFGQWERT1234509876POIUY\nLKJH .MNB";
const KEY_COUNT: u16 = 39;

enum Shifted {
    Symbol(char),
    Word(Keyword),
    /// This is an editing key, or the quote image.
    Code(u8),
}

#[rustfmt::skip]
const SHIFTED: [Shifted; KEY_COUNT as usize] = {
    use Keyword::{And, Fast, GreaterOrEqual, LList, LPrint, LessOrEqual, NotEqual, Or, Power, Slow, Step, Stop, Then, To};
    use Shifted::*;
    [
        Symbol(':'), Symbol(';'), Symbol('?'), Symbol('/'),
        Word(Stop), Word(LPrint), Word(Slow), Word(Fast), Word(LList),
        Code(192), Word(Or), Word(Step), Word(LessOrEqual), Word(NotEqual),
        Code(117), Word(And), Word(Then), Word(To), Code(114),
        Code(119), Code(116), Code(115), Code(112), Code(113),
        Symbol('"'), Symbol(')'), Symbol('('), Symbol('$'), Word(GreaterOrEqual),
        Code(121), Symbol('='), Symbol('+'), Symbol('-'), Word(Power),
        Symbol('£'), Symbol(','), Symbol('>'), Symbol('<'), Symbol('*'),
    ]
};

/// These are the graphics, and what a host's keyboard types for SHIFT with the keys that they are on.
const GRAPHICS: &str = "▘▝▗▖▌▄▀▐▟▙▛▜▞▚▒🮎🮏🮒🮑🮐";
const GRAPHIC_KEYS: &str = "!@#$%^&*QWERTYASDFGH";

pub fn provide_tables(store: &mut Store) {
    let plain = KEYS.chars().map(|key| if key == '\n' { NEWLINE } else { code_of(key) });
    let shifted = SHIFTED.iter().map(|shifted| match *shifted {
        Shifted::Symbol(symbol) => code_of(symbol),
        Shifted::Word(keyword) => keyword.code(Model::Zx81).unwrap_or_default(),
        Shifted::Code(code) => code,
    });
    store.machine.provide(KEY_TABLE, &plain.chain(shifted).collect::<Vec<_>>());
    spellings::provide(store);
}

/// Gives the keys as LAST_K has them: a clear bit for each half-row in the low byte, and in the high byte for SHIFT and
/// each column.
pub fn scan(keys: Keys) -> u16 {
    let others = keys.without(Keys::SHIFT);
    let down = (0..8).fold(0, |down, half_row| match others.half_row(half_row) {
        0 => down,
        columns => down | 1 << half_row | u16::from(columns) << 9,
    });
    !(down | u16::from(keys.contains(Keys::SHIFT)) << 8)
}

/// Gives the address of the code of the one key that a scan found, if it found just one.
pub fn decode(scanned: u16) -> Option<u16> {
    let [half_rows, high] = (!scanned).to_le_bytes();
    let columns = high >> 1;
    let key =
        (half_rows.is_power_of_two() && columns.is_power_of_two()).then(|| half_rows.ilog2() * 5 + columns.ilog2())?;
    Some(KEY_TABLE - 1 + key as u16 + u16::from(high & 1) * KEY_COUNT)
}

/// Does what a frame does for code that watches CDFLAG: a key is ready once, and only after some frames without one.
pub fn debounce(store: &mut Store) {
    let (is_down, wait) = (store.machine.keyboard.down().without(Keys::SHIFT) != Keys::NONE, store.get(DEBOUNCE));
    store.set(KEY_READY, is_down && wait == 0);
    store.set(DEBOUNCE, if is_down { 0x0F } else { (wait & 0x1F) >> 1 });
}

pub fn inkey(system: &mut System<impl Reentry>) -> Span {
    system.poll(Polled::Inkey);
    decode(scan(system.store.machine.keyboard.down())).map_or(Span::default(), |address| Span { address, length: 1 })
}

/// Gives what a key types in graphics mode: its graphic with SHIFT, and otherwise its inverse.
pub fn graphic(key: char) -> Option<u8> {
    match GRAPHIC_KEYS.chars().zip(GRAPHICS.chars()).find(|&(shifted, _)| shifted == key) {
        Some((_, graphic)) => charset::code(Family::Zx81, graphic),
        None => charset::code(Family::Zx81, key).map(|code| code ^ INVERSE),
    }
}

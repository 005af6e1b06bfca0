//! The keyboard: scanning it, decoding a key, and what the frame interrupt keeps in KSTATE and LAST_K.
//!
//! The scan numbers the keys from 0 to 39. Extended mode is not decoded, as keywords are typed letter by letter.

use sinclair_language::charset::{self, FIRST_BLOCK, FIRST_UDG};
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::Byte;
use sinclair_language::layout::spectrum::*;
use sinclair_machine::Family;

use super::codes::{DELETE, ENTER};
use super::{channels, display, quirks, times};
use crate::firmware::typing::Typing;
use crate::firmware::{Reentry, System};
use crate::host::{Keystroke, Polled, Prompt};
use crate::stop::Result;
use crate::store::Store;

pub(crate) const NO_KEY: u8 = 0xFF;
pub(crate) const CAPS_SHIFT: u8 = 39;
pub(crate) const SYMBOL_SHIFT: u8 = 24;
/// This is what both shifts give together.
const EXTEND: u8 = 14;
/// These are printed on the keys, less CAPS SHIFT, by columns from the middle of the keyboard out.
pub(crate) const LEGENDS: &[u8; 39] = b"BHY65TGVNJU74RFCMKI83EDX\x0ELO92WSZ \rP01QA";
/// CAPS SHIFT with 0 to 9 gives DELETE, EDIT, CAPS LOCK, TRUE and INVERSE VIDEO, the four arrows and GRAPHICS.
const SHIFTED_DIGITS: [u8; 10] = [DELETE, 7, 6, 4, 5, 8, 10, 11, 9, 15];
/// SYMBOL SHIFT with 0 to 9 gives these.
const DIGIT_SYMBOLS: &[u8; 10] = b"_!@#$%&'()";
/// SYMBOL SHIFT with A to Z gives these. A space stands where the key has a keyword.
const LETTER_SYMBOLS: &[u8; 26] = b" *?    ^ -+=.,;\" < > / ` :";
const LETTER_KEYWORDS: [(u8, Keyword); 11] = [
    (b'A', Keyword::Stop),
    (b'D', Keyword::Step),
    (b'E', Keyword::GreaterOrEqual),
    (b'F', Keyword::To),
    (b'G', Keyword::Then),
    (b'I', Keyword::At),
    (b'Q', Keyword::LessOrEqual),
    (b'S', Keyword::Not),
    (b'U', Keyword::Or),
    (b'W', Keyword::NotEqual),
    (b'Y', Keyword::And),
];
/// In K mode the letters give the keywords from this one on.
const NEW: u8 = 230;
pub(crate) const GRAPHICS_MODE: u8 = 2;

/// A lone key takes this set of KSTATE: its legend, a count that frees the set, the frames until it repeats, and
/// its code.
const HELD_KEY: Byte = KSTATE.byte(4);
const HELD_COUNT: Byte = KSTATE.byte(5);
const HELD_DELAY: Byte = KSTATE.byte(6);
const HELD_CODE: Byte = KSTATE.byte(7);

/// The keys that are down. Either may be `NO_KEY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scan {
    pub shift: u8,
    pub key: u8,
}

/// Reads the keyboard. It gives nothing if more than one key and one shift are down.
pub(crate) fn scan(store: &Store) -> Option<Scan> {
    let keys = store.machine.keyboard.down();
    let mut down = (0..40).filter(|key| keys.half_row(7 - key % 8) >> (4 - key / 8) & 1 != 0);
    match (down.next().unwrap_or(NO_KEY), down.next().unwrap_or(NO_KEY), down.next()) {
        (key, shift @ (NO_KEY | CAPS_SHIFT | SYMBOL_SHIFT), None) | (shift @ SYMBOL_SHIFT, key, None) => {
            Some(Scan { shift, key })
        }
        _ => None,
    }
}

/// Gives what is printed on the key, unless it is a shift alone.
pub(crate) fn legend(scan: Scan) -> Option<u8> {
    LEGENDS.get(usize::from(scan.key)).copied().filter(|&legend| legend != EXTEND || scan.shift != NO_KEY)
}

/// The cursors that decide what a key gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Keywords,
    Letters,
    Graphics,
}

pub(crate) fn decode(store: &Store, legend: u8, shift: u8, mode: Mode) -> u8 {
    match (legend, shift, mode) {
        (b'1'..=b'8', _, Mode::Graphics) => FIRST_BLOCK + ((legend % 8) ^ if shift == NO_KEY { 0 } else { 15 }),
        (b'0'..=b'9', CAPS_SHIFT, _) | (b'0' | b'9', _, Mode::Graphics) => SHIFTED_DIGITS[usize::from(legend - b'0')],
        (b'0'..=b'9', SYMBOL_SHIFT, _) => DIGIT_SYMBOLS[usize::from(legend - b'0')],
        (b'A'..=b'Z', _, Mode::Graphics) => FIRST_UDG + (legend - b'A'),
        (b'A'..=b'Z', SYMBOL_SHIFT, _) => {
            let keyword = LETTER_KEYWORDS.iter().find(|entry| entry.0 == legend);
            keyword.and_then(|entry| entry.1.code(store.model())).unwrap_or(LETTER_SYMBOLS[usize::from(legend - b'A')])
        }
        (b'A'..=b'Z', _, Mode::Keywords) => NEW + (legend - b'A'),
        (b'A'..=b'Z', NO_KEY, _) if !store.get(CAPS_LOCK) => legend.to_ascii_lowercase(),
        _ => legend,
    }
}

/// Gives the legend and the code of the key that is down.
fn key_down(store: &Store, mode: Mode) -> Option<(u8, u8)> {
    let scan = scan(store)?;
    legend(scan).map(|legend| (legend, decode(store, legend, scan.shift, mode)))
}

/// Carries out INKEY$.
pub(crate) fn inkey(system: &mut System<impl Reentry>) -> Option<u8> {
    system.store.spend(times::KEY_SCAN);
    system.poll(Polled::Inkey);
    key_down(&system.store, Mode::Letters).map(|(_, code)| code)
}

/// Does what the interrupt does when the keys have changed.
pub(crate) fn note_keys(store: &mut Store, pressed: bool, typed: bool) {
    let mode = if store.get(MODE) == GRAPHICS_MODE { Mode::Graphics } else { Mode::Letters };
    let Some((legend, code)) = key_down(store, mode) else { return store.set(HELD_KEY, NO_KEY) };
    if pressed {
        store.set(LAST_K, code);
        store.set(HELD_KEY, if typed { legend } else { NO_KEY });
    }
    if pressed && typed {
        store.set(HELD_COUNT, 5);
        store.set(HELD_DELAY, store.get(REPDEL));
        store.set(HELD_CODE, code);
        store.set(NEW_KEY, true);
    }
}

/// Repeats a key that is held.
pub(crate) fn count_frames(store: &mut Store, frames: u64) {
    if store.get(HELD_KEY) == NO_KEY || key_down(store, Mode::Letters).is_none() {
        return;
    }
    match u64::from(store.get(HELD_DELAY).wrapping_sub(1)).checked_sub(frames) {
        Some(left) => store.set(HELD_DELAY, (left as u8).wrapping_add(1)),
        None => {
            store.set(HELD_DELAY, store.get(REPPER));
            store.set(LAST_K, store.get(HELD_CODE));
            store.set(NEW_KEY, true);
        }
    }
}

/// Gives a key that has been pressed since the last one was taken. It is channel K's input.
pub(crate) fn take_key(store: &mut Store) -> Result<Option<u8>> {
    if !store.get(NEW_KEY) {
        return Ok(None);
    }
    accept_key(store, store.get(LAST_K))?;
    Ok(Some(store.get(LAST_K)))
}

/// A key has been typed, and takes the place of any message in the lower screen.
pub(crate) fn accept_key(store: &mut Store, code: u8) -> Result<()> {
    store.set(LAST_K, code);
    store.set(NEW_KEY, false);
    if store.get(CLEAR_AT_NEXT_KEY) { display::clear_lower_screen(store) } else { Ok(()) }
}

/// Waits for a byte from the current channel.
pub(crate) fn wait_for_key(system: &mut System<impl Reentry>) -> Result<u8> {
    if channels::reads_keyboard(&system.store) {
        let code = match system.read(Prompt::AnyKey)? {
            Typing::Stroke(Keystroke::Character(character)) => charset::code(Family::Spectrum, character),
            Typing::Stroke(Keystroke::Break) => Some(b' '),
            Typing::Stroke(_) => None,
            Typing::Bytes(codes) => codes.first().copied(),
        };
        accept_key(&mut system.store, code.unwrap_or(ENTER))?;
        return Ok(system.store.get(LAST_K));
    }
    loop {
        match channels::get(system)? {
            Some(code) => return Ok(code),
            None => system.wait(system.store.model().frame_length())?,
        }
    }
}

/// Carries out PAUSE. On the Spectrum a key that was pressed some time before ends it too.
pub(crate) fn pause(system: &mut System<impl Reentry>, frames: u16) -> Result<()> {
    let has_key = system.store.get(NEW_KEY) && !quirks(&system.store).pause_forgets_key;
    system.pause(if has_key { Some(1) } else { Some(frames.into()).filter(|&frames| frames > 0) })?;
    system.store.set(NEW_KEY, false);
    Ok(())
}

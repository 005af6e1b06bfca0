//! The keyboard: scanning it, decoding a key, and what the frame interrupt keeps in KSTATE and LAST_K.
//!
//! The scan numbers the keys from 0 to 39. Extended mode is not decoded, as keywords are typed letter by letter.

use sinclair_language::charset::{self, FIRST_BLOCK, FIRST_UDG};
use sinclair_language::keyword::Keyword;
use sinclair_machine::Family;

use super::codes::{DELETE, ENTER};
use super::system::*;
use super::{channels, display, times};
use crate::host::{Keystroke, Polled, Prompt};
use crate::runtime::{Core, Result, Typing};

pub(crate) const NO_KEY: u8 = 0xFF;
pub(crate) const CAPS_SHIFT: u8 = 39;
pub(crate) const SYMBOL_SHIFT: u8 = 24;
/// What both shifts give together.
const EXTEND: u8 = 14;
/// What is printed on each key but CAPS SHIFT: the columns from the middle of the keyboard out.
pub(super) const LEGENDS: &[u8; 39] = b"BHY65TGVNJU74RFCMKI83EDX\x0ELO92WSZ \rP01QA";
/// CAPS SHIFT with 0 to 9: DELETE, EDIT, CAPS LOCK, TRUE and INVERSE VIDEO, the four arrows and GRAPHICS.
const SHIFTED_DIGITS: [u8; 10] = [DELETE, 7, 6, 4, 5, 8, 10, 11, 9, 15];
/// SYMBOL SHIFT with 0 to 9.
const DIGIT_SYMBOLS: &[u8; 10] = b"_!@#$%&'()";
/// SYMBOL SHIFT with A to Z. A space stands where the key has a keyword.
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

/// The set of KSTATE that a lone key takes: its legend, a count that frees the set, the frames until it repeats, and
/// its code.
const HELD_KEY: Byte = Byte(KSTATE + 4);
const HELD_COUNT: Byte = Byte(KSTATE + 5);
const HELD_DELAY: Byte = Byte(KSTATE + 6);
const HELD_CODE: Byte = Byte(KSTATE + 7);

/// The keys that are down. Either may be `NO_KEY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scan {
    pub shift: u8,
    pub key: u8,
}

/// Nothing, if the keys are more than one key and one shift.
pub(crate) fn scan(core: &Core) -> Option<Scan> {
    let keys = core.machine.keyboard.down();
    let mut down = (0..40).filter(|key| keys.half_row(7 - key % 8) >> (4 - key / 8) & 1 != 0);
    match (down.next().unwrap_or(NO_KEY), down.next().unwrap_or(NO_KEY), down.next()) {
        (key, shift @ (NO_KEY | CAPS_SHIFT | SYMBOL_SHIFT), None) | (shift @ SYMBOL_SHIFT, key, None) => {
            Some(Scan { shift, key })
        }
        _ => None,
    }
}

/// What is printed on the key, unless it is a shift alone.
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

pub(crate) fn decode(core: &Core, legend: u8, shift: u8, mode: Mode) -> u8 {
    match (legend, shift, mode) {
        (b'1'..=b'8', _, Mode::Graphics) => FIRST_BLOCK + ((legend % 8) ^ if shift == NO_KEY { 0 } else { 15 }),
        (b'0'..=b'9', CAPS_SHIFT, _) | (b'0' | b'9', _, Mode::Graphics) => SHIFTED_DIGITS[usize::from(legend - b'0')],
        (b'0'..=b'9', SYMBOL_SHIFT, _) => DIGIT_SYMBOLS[usize::from(legend - b'0')],
        (b'A'..=b'Z', _, Mode::Graphics) => FIRST_UDG + (legend - b'A'),
        (b'A'..=b'Z', SYMBOL_SHIFT, _) => {
            let keyword = LETTER_KEYWORDS.iter().find(|entry| entry.0 == legend);
            keyword.and_then(|entry| entry.1.code(core.model())).unwrap_or(LETTER_SYMBOLS[usize::from(legend - b'A')])
        }
        (b'A'..=b'Z', _, Mode::Keywords) => NEW + (legend - b'A'),
        (b'A'..=b'Z', NO_KEY, _) if !CAPS_LOCK.get(core) => legend.to_ascii_lowercase(),
        _ => legend,
    }
}

/// The legend and the code of the key that is down.
fn key_down(core: &Core, mode: Mode) -> Option<(u8, u8)> {
    let scan = scan(core)?;
    legend(scan).map(|legend| (legend, decode(core, legend, scan.shift, mode)))
}

/// INKEY$.
pub(super) fn inkey(core: &mut Core) -> Option<u8> {
    core.machine.clock.work(times::KEY_SCAN);
    core.poll(Polled::Inkey);
    key_down(core, Mode::Letters).map(|(_, code)| code)
}

/// What the interrupt does when the keys have changed.
pub(super) fn note_keys(core: &mut Core, pressed: bool, typed: bool) {
    let mode = if MODE.get(core) == GRAPHICS_MODE { Mode::Graphics } else { Mode::Letters };
    let Some((legend, code)) = key_down(core, mode) else { return HELD_KEY.set(core, NO_KEY) };
    if pressed {
        LAST_K.set(core, code);
        HELD_KEY.set(core, if typed { legend } else { NO_KEY });
    }
    if pressed && typed {
        HELD_COUNT.set(core, 5);
        HELD_DELAY.set(core, REPDEL.get(core));
        HELD_CODE.set(core, code);
        NEW_KEY.set(core, true);
    }
}

/// Repeats a key that is held.
pub(super) fn count_frames(core: &mut Core, frames: u64) {
    if HELD_KEY.get(core) == NO_KEY || key_down(core, Mode::Letters).is_none() {
        return;
    }
    match u64::from(HELD_DELAY.get(core).wrapping_sub(1)).checked_sub(frames) {
        Some(left) => HELD_DELAY.set(core, (left as u8).wrapping_add(1)),
        None => {
            HELD_DELAY.set(core, REPPER.get(core));
            LAST_K.set(core, HELD_CODE.get(core));
            NEW_KEY.set(core, true);
        }
    }
}

/// Channel K's input: a key that has been pressed since the last one was taken.
pub(crate) fn take_key(core: &mut Core) -> Result<Option<u8>> {
    if !NEW_KEY.get(core) {
        return Ok(None);
    }
    accept_key(core, LAST_K.get(core))?;
    Ok(Some(LAST_K.get(core)))
}

/// A key has been typed, and takes the place of any message in the lower screen.
pub(crate) fn accept_key(core: &mut Core, code: u8) -> Result<()> {
    LAST_K.set(core, code);
    NEW_KEY.set(core, false);
    if CLEAR_AT_NEXT_KEY.get(core) { display::clear_lower_screen(core) } else { Ok(()) }
}

/// Waits for a byte from the current channel.
pub(crate) fn wait_for_key(core: &mut Core) -> Result<u8> {
    if channels::reads_keyboard(core) {
        let code = match core.read(Prompt::AnyKey)? {
            Typing::Stroke(Keystroke::Character(character)) => charset::code(Family::Spectrum, character),
            Typing::Stroke(Keystroke::Break) => Some(b' '),
            Typing::Stroke(_) => None,
            Typing::Bytes(codes) => codes.first().copied(),
        };
        accept_key(core, code.unwrap_or(ENTER))?;
        return Ok(LAST_K.get(core));
    }
    loop {
        match channels::get(core)? {
            Some(code) => return Ok(code),
            None => core.wait(core.model().frame_length())?,
        }
    }
}

/// PAUSE. On the Spectrum a key that was pressed some time before ends it too.
pub(crate) fn pause(core: &mut Core, frames: u16) -> Result<()> {
    let has_key = NEW_KEY.get(core) && !super::variant::variant(core).pause_forgets_key;
    core.pause(if has_key { Some(1) } else { Some(frames.into()).filter(|&frames| frames > 0) })?;
    NEW_KEY.set(core, false);
    Ok(())
}

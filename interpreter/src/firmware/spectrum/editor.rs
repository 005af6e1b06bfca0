//! The editor, for commands, program lines and answers to INPUT.
//!
//! It is the ROM's, except that keywords are typed letter by letter and become tokens when ENTER is pressed. The text
//! lies in the edit line, or during INPUT in the work space, and K_CUR points into it.

use sinclair_language::report::Report;
use sinclair_language::{charset, listing};
use sinclair_machine::Family;

use super::channels::{self, COMMANDS};
use super::codes::*;
use super::keyboard::{self, CAPS_SHIFT, GRAPHICS_MODE, Mode, NO_KEY};
use super::system::*;
use super::{beeper, colour, display, list, print};
use crate::host::{Keystroke, Prompt};
use crate::runtime::{Core, LINE_HEADER, Result, Stop, Typed, Typing};

/// What the keys 1 to 8 give with shift, on American and British keyboards.
const SHIFTED_DIGITS: [&str; 8] = ["!", "@\"", "#£", "$", "%", "^", "&", "*"];

pub(super) fn start(core: &Core) -> u16 {
    if IN_INPUT.get(core) { WORKSP } else { E_LINE }.get(core)
}

/// The address of the ENTER. The edit line has an end mark after that.
fn end(core: &Core) -> u16 {
    if IN_INPUT.get(core) { STKBOT.get(core).wrapping_sub(1) } else { WORKSP.get(core).wrapping_sub(2) }
}

/// All before the ENTER.
pub(super) fn text(core: &Core) -> Vec<u8> {
    core.machine.memory.slice(start(core), end(core).saturating_sub(start(core)).into()).to_vec()
}

/// Leaves the cursor at the end.
pub(super) fn replace(core: &mut Core, text: &[u8]) -> Result<()> {
    let (start, length) = (start(core), end(core).saturating_sub(start(core)));
    core.test_room(text.len().saturating_sub(length.into()), 0)?;
    core.reclaim(start, length.into());
    K_CUR.set(core, start);
    insert(core, text)
}

/// Puts codes in at the cursor.
pub(crate) fn insert(core: &mut Core, codes: &[u8]) -> Result<()> {
    let cursor = K_CUR.get(core);
    EXTENDED_MODE.set(core, false);
    core.make_room(cursor, codes.len())?;
    core.machine.memory.store(cursor, codes);
    K_CUR.set(core, cursor.wrapping_add(codes.len() as u16));
    Ok(())
}

/// Checks the text from `from` on. If it passes it gets its hidden numbers, and if not X_PTR marks the fault.
pub(super) fn check(core: &mut Core, from: usize, typed: Typed) -> Result<bool> {
    let text = text(core);
    match core.check_typed(&[&text[from..], &[ENTER]].concat(), typed) {
        Ok(mut checked) => {
            checked.pop();
            if fits(replace(core, &[&text[..from], &checked].concat()))? {
                return Ok(true);
            }
            X_PTR.set(core, start(core));
        }
        Err(offset) => X_PTR.set(core, start(core).wrapping_add((from + offset).min(text.len()) as u16)),
    }
    Ok(false)
}

/// The editor gives no reports for lack of room, in memory or on the screen.
fn fits(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(Stop::Report(_)) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

/// Takes typing from the current channel until ENTER.
pub(crate) fn edit(core: &mut Core, prompt: Prompt) -> Result<()> {
    if !channels::reads_keyboard(core) {
        loop {
            match keyboard::wait_for_key(core)? {
                ENTER => return Ok(()),
                code => insert(core, &[code])?,
            }
        }
    }
    loop {
        // A run that ends here, for want of typing, ends before the line is shown.
        let ready = core.try_read(prompt)?;
        if !CLEAR_AT_NEXT_KEY.get(core) {
            show(core)?;
        }
        let typing = ready.map_or_else(|| core.read(prompt), Ok)?;
        keyboard::accept_key(core, ENTER)?;
        beeper::click(core)?;
        match typing {
            Typing::Bytes(codes) if codes.is_empty() => return Ok(()),
            Typing::Bytes(codes) => {
                codes.iter().try_for_each(|&code| fits(insert(core, &[code])).map(drop))?;
                return show(core);
            }
            Typing::Stroke(Keystroke::Enter) => return find_keywords(core),
            Typing::Stroke(Keystroke::Break | Keystroke::Down) if IN_INPUT.get(core) => {
                return Err(Report::StopInInput.into());
            }
            Typing::Stroke(stroke) => {
                if !fits(obey(core, stroke))? {
                    beeper::rasp(core)?;
                }
            }
        }
    }
}

/// Keeps the cursor as far from the end as it was, which in a string's answer is within the quotes.
fn find_keywords(core: &mut Core) -> Result<()> {
    if MODE.get(core) == GRAPHICS_MODE {
        MODE.set(core, 0);
    }
    if IN_INPUT.get(core) && INPUT_LINE.get(core) {
        return Ok(());
    }
    let after_cursor = end(core).saturating_sub(K_CUR.get(core));
    fits(replace(core, &listing::retokenize(core.model(), &text(core))))?;
    K_CUR.set(core, end(core).saturating_sub(after_cursor).max(start(core)));
    Ok(())
}

fn obey(core: &mut Core, stroke: Keystroke) -> Result<()> {
    let cursor = K_CUR.get(core);
    match stroke {
        Keystroke::Character(character) => {
            let code = code_of(core, character).ok_or(Report::InvalidArgument)?;
            return insert(core, &[code]);
        }
        Keystroke::Left => K_CUR.set(core, before_cursor(core)),
        Keystroke::Right if cursor < end(core) => K_CUR.set(core, after(core, cursor).min(end(core))),
        Keystroke::Delete => {
            let from = before_cursor(core);
            core.reclaim(from, cursor.saturating_sub(from).into());
        }
        Keystroke::Graphics => MODE.set(core, if MODE.get(core) == GRAPHICS_MODE { 0 } else { GRAPHICS_MODE }),
        Keystroke::Edit if IN_INPUT.get(core) => return replace(core, &[]),
        Keystroke::Edit => return fetch_current_line(core),
        Keystroke::Up if !IN_INPUT.get(core) => {
            let address = core.find_line(E_PPC.get(core));
            return move_to_line(core, core.line_number_at(list::line_before(core, address)).unwrap_or(0));
        }
        Keystroke::Down => {
            let line = list::number_after(core, E_PPC.get(core));
            return move_to_line(core, line);
        }
        _ => {}
    }
    Ok(())
}

fn code_of(core: &Core, character: char) -> Option<u8> {
    if MODE.get(core) == GRAPHICS_MODE {
        let graphic = |legend, shift| Some(keyboard::decode(core, legend, shift, Mode::Graphics));
        if let Some(digit) = SHIFTED_DIGITS.iter().position(|symbols| symbols.contains(character)) {
            return graphic(b'1' + digit as u8, CAPS_SHIFT);
        }
        if let legend @ ('1'..='8' | 'A'..='U') = character.to_ascii_uppercase() {
            return graphic(legend as u8, NO_KEY);
        }
    }
    charset::code(Family::Spectrum, if CAPS_LOCK.get(core) { character.to_ascii_uppercase() } else { character })
}

/// The cursor never comes between a control code and its operands.
fn after(core: &Core, address: u16) -> u16 {
    address.saturating_add(match core.peek(address) {
        INK..AT => 2,
        AT | TAB => 3,
        _ => 1,
    })
}

fn before_cursor(core: &Core) -> u16 {
    let next = |&address: &u16| Some(after(core, address)).filter(|&next| next < K_CUR.get(core));
    std::iter::successors(Some(start(core)), next).last().unwrap_or(start(core))
}

fn move_to_line(core: &mut Core, line: u16) -> Result<()> {
    E_PPC.set(core, line);
    list::automatic(core)?;
    channels::select(core, COMMANDS)
}

/// EDIT. Line 0 can't be fetched.
fn fetch_current_line(core: &mut Core) -> Result<()> {
    let found = core.find_line(E_PPC.get(core));
    let address = if core.line_number_at(found).is_some() { found } else { list::line_before(core, found) };
    let Some(number @ 1..) = core.line_number_at(address) else { return replace(core, &[]) };
    let length = core.line_after(address).wrapping_sub(address).saturating_sub(LINE_HEADER + 1);
    let stored = core.machine.memory.slice(address.wrapping_add(LINE_HEADER), length.into());
    let digits = list::line_number(number, Some(b' '));
    replace(core, &[digits.as_slice(), &listing::strip_numbers(core.model(), stored)].concat())?;
    K_CUR.set(core, start(core).wrapping_add(digits.len() as u16));
    Ok(())
}

/// Shows the text from the print position on, and leaves that where it was. ECHO_E remembers where the text ended.
pub(super) fn show(core: &mut Core) -> Result<()> {
    core.untranscribed(show_in_place)
}

fn show_in_place(core: &mut Core) -> Result<()> {
    colour::start_temporary(core);
    CLEAR_AT_NEXT_KEY.set(core, false);
    let (origin, old_end) = (S_POSNL.get(core), ECHO_E.get(core));
    NO_LEADING_SPACE.set(core, true);
    let shown = fits(list::show_text(core, start(core)).map(drop))?;
    let new_end = S_POSNL.get(core);
    if !(shown && fits(blank_to(core, old_end))?) {
        beeper::rasp(core)?;
    }
    display::move_to_place(core, origin);
    ECHO_E.set(core, new_end);
    X_PTR.high().set(core, 0);
    Ok(())
}

/// Rubs out what is left of a longer text. Places count down.
fn blank_to(core: &mut Core, place: u16) -> Result<()> {
    colour::start_temporary(core);
    while S_POSNL.get(core) > place && LOWER_SCREEN.get(core) && !PRINTER_IN_USE.get(core) {
        print::print(core, b' ')?;
    }
    Ok(())
}

//! The editor, for commands, program lines and answers to INPUT.
//!
//! It is the ROM's, except that keywords are typed letter by letter and become tokens when ENTER is pressed. The text
//! lies in the edit line, or during INPUT in the work space, and K_CUR points into it.

use sinclair_language::layout::line;
use sinclair_language::layout::spectrum::*;
use sinclair_language::report::Report;
use sinclair_language::{charset, listing};
use sinclair_machine::Family;

use super::channels::{self, COMMANDS};
use super::codes::*;
use super::keyboard::{self, CAPS_SHIFT, GRAPHICS_MODE, Mode, NO_KEY};
use super::{beeper, colour, display, list, print};
use crate::firmware::typing::{Typed, Typing, check_typed};
use crate::firmware::{Reentry, System};
use crate::host::{Keystroke, Prompt};
use crate::stop::{Result, Stop};
use crate::store::Store;

/// The keys 1 to 8 give these with shift, on American and British keyboards.
const SHIFTED_DIGITS: [&str; 8] = ["!", "@\"", "#£", "$", "%", "^", "&", "*"];

pub(crate) fn start(store: &Store) -> u16 {
    store.get(if store.get(IN_INPUT) { WORKSP } else { E_LINE })
}

/// Gives the address of the ENTER. The edit line has an end mark after that.
fn end(store: &Store) -> u16 {
    if store.get(IN_INPUT) { store.get(STKBOT).wrapping_sub(1) } else { store.get(WORKSP).wrapping_sub(2) }
}

/// Gives all before the ENTER.
pub(crate) fn text(store: &Store) -> Vec<u8> {
    store.machine.memory.slice(start(store), end(store).saturating_sub(start(store)).into()).to_vec()
}

/// Leaves the cursor at the end.
pub(crate) fn replace(store: &mut Store, text: &[u8]) -> Result<()> {
    let (start, length) = (start(store), end(store).saturating_sub(start(store)));
    store.test_room(text.len().saturating_sub(length.into()), 0)?;
    store.reclaim(start, length.into());
    store.set(K_CUR, start);
    insert(store, text)
}

/// Puts codes in at the cursor.
pub(crate) fn insert(store: &mut Store, codes: &[u8]) -> Result<()> {
    let cursor = store.get(K_CUR);
    store.set(EXTENDED_MODE, false);
    store.make_room(cursor, codes.len())?;
    store.machine.memory.store(cursor, codes);
    store.set(K_CUR, cursor.wrapping_add(codes.len() as u16));
    Ok(())
}

/// Checks the text from `from` on. If it passes it gets its hidden numbers, and if not X_PTR marks the fault.
pub(crate) fn check(store: &mut Store, from: usize, typed: Typed) -> Result<bool> {
    let text = text(store);
    match check_typed(store, &[&text[from..], &[ENTER]].concat(), typed) {
        Ok(mut checked) => {
            checked.pop();
            if fits(replace(store, &[&text[..from], &checked].concat()))? {
                return Ok(true);
            }
            store.set(X_PTR, start(store));
        }
        Err(offset) => store.set(X_PTR, start(store).wrapping_add((from + offset).min(text.len()) as u16)),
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
pub(crate) fn edit(system: &mut System<impl Reentry>, prompt: Prompt) -> Result<()> {
    if !channels::reads_keyboard(&system.store) {
        loop {
            match keyboard::wait_for_key(system)? {
                ENTER => return Ok(()),
                code => insert(&mut system.store, &[code])?,
            }
        }
    }
    loop {
        // A run that ends here, for want of typing, ends before the line is shown.
        let ready = system.try_read(prompt)?;
        if !system.store.get(CLEAR_AT_NEXT_KEY) {
            show(system)?;
        }
        let typing = ready.map_or_else(|| system.read(prompt), Ok)?;
        keyboard::accept_key(&mut system.store, ENTER)?;
        beeper::click(system)?;
        match typing {
            Typing::Bytes(codes) if codes.is_empty() => return Ok(()),
            Typing::Bytes(codes) => {
                codes.iter().try_for_each(|&code| fits(insert(&mut system.store, &[code])).map(drop))?;
                return show(system);
            }
            Typing::Stroke(Keystroke::Enter) => return find_keywords(&mut system.store),
            Typing::Stroke(Keystroke::Break | Keystroke::Down) if system.store.get(IN_INPUT) => {
                return Err(Report::StopInInput.into());
            }
            Typing::Stroke(stroke) => {
                if !fits(obey(system, stroke))? {
                    beeper::rasp(system)?;
                }
            }
        }
    }
}

/// Keeps the cursor as far from the end as it was, which in a string's answer is within the quotes.
fn find_keywords(store: &mut Store) -> Result<()> {
    if store.get(MODE) == GRAPHICS_MODE {
        store.set(MODE, 0);
    }
    if store.get(IN_INPUT) && store.get(INPUT_LINE) {
        return Ok(());
    }
    let after_cursor = end(store).saturating_sub(store.get(K_CUR));
    fits(replace(store, &listing::retokenize(store.model(), &text(store))))?;
    store.set(K_CUR, end(store).saturating_sub(after_cursor).max(start(store)));
    Ok(())
}

fn obey(system: &mut System<impl Reentry>, stroke: Keystroke) -> Result<()> {
    let cursor = system.store.get(K_CUR);
    match stroke {
        Keystroke::Character(character) => {
            let code = code_of(&system.store, character).ok_or(Report::InvalidArgument)?;
            return insert(&mut system.store, &[code]);
        }
        Keystroke::Left => system.store.set(K_CUR, before_cursor(&system.store)),
        Keystroke::Right if cursor < end(&system.store) => {
            system.store.set(K_CUR, after(&system.store, cursor).min(end(&system.store)))
        }
        Keystroke::Delete => {
            let from = before_cursor(&system.store);
            system.store.reclaim(from, cursor.saturating_sub(from).into());
        }
        Keystroke::Graphics => {
            system.store.set(MODE, if system.store.get(MODE) == GRAPHICS_MODE { 0 } else { GRAPHICS_MODE })
        }
        Keystroke::Edit if system.store.get(IN_INPUT) => return replace(&mut system.store, &[]),
        Keystroke::Edit => return fetch_current_line(&mut system.store),
        Keystroke::Up if !system.store.get(IN_INPUT) => {
            let address = system.store.find_line(system.store.get(E_PPC));
            return move_to_line(system, system.store.line_number_at(system.store.line_before(address)).unwrap_or(0));
        }
        Keystroke::Down => {
            let current = system.store.get(E_PPC);
            let line = list::number_after(&mut system.store, current);
            return move_to_line(system, line);
        }
        _ => {}
    }
    Ok(())
}

fn code_of(store: &Store, character: char) -> Option<u8> {
    if store.get(MODE) == GRAPHICS_MODE {
        let graphic = |legend, shift| Some(keyboard::decode(store, legend, shift, Mode::Graphics));
        if let Some(digit) = SHIFTED_DIGITS.iter().position(|symbols| symbols.contains(character)) {
            return graphic(b'1' + digit as u8, CAPS_SHIFT);
        }
        if let legend @ ('1'..='8' | 'A'..='U') = character.to_ascii_uppercase() {
            return graphic(legend as u8, NO_KEY);
        }
    }
    charset::code(Family::Spectrum, if store.get(CAPS_LOCK) { character.to_ascii_uppercase() } else { character })
}

/// The cursor never comes between a control code and its operands.
fn after(store: &Store, address: u16) -> u16 {
    address.saturating_add(match store.byte(address) {
        INK..AT => 2,
        AT | TAB => 3,
        _ => 1,
    })
}

fn before_cursor(store: &Store) -> u16 {
    let next = |&address: &u16| Some(after(store, address)).filter(|&next| next < store.get(K_CUR));
    std::iter::successors(Some(start(store)), next).last().unwrap_or(start(store))
}

fn move_to_line(system: &mut System<impl Reentry>, line: u16) -> Result<()> {
    system.store.set(E_PPC, line);
    list::automatic(system)?;
    channels::select(&mut system.store, COMMANDS)
}

/// Carries out EDIT. Line 0 can't be fetched.
fn fetch_current_line(store: &mut Store) -> Result<()> {
    let found = store.find_line(store.get(E_PPC));
    let address = if store.line_number_at(found).is_some() { found } else { store.line_before(found) };
    let Some(number @ 1..) = store.line_number_at(address) else { return replace(store, &[]) };
    let length = store.line_after(address).wrapping_sub(address).saturating_sub(line::HEADER + 1);
    let stored = store.machine.memory.slice(address.wrapping_add(line::HEADER), length.into());
    let digits = list::line_number(number, Some(b' '));
    replace(store, &[digits.as_slice(), &listing::strip_numbers(store.model(), stored)].concat())?;
    store.set(K_CUR, start(store).wrapping_add(digits.len() as u16));
    Ok(())
}

/// Shows the text from the print position on, and leaves that where it was. ECHO_E remembers where the text ended.
pub(crate) fn show(system: &mut System<impl Reentry>) -> Result<()> {
    system.untranscribed(show_in_place)
}

fn show_in_place(system: &mut System<impl Reentry>) -> Result<()> {
    colour::start_temporary(&mut system.store);
    system.store.set(CLEAR_AT_NEXT_KEY, false);
    let (origin, old_end) = (system.store.get(S_POSNL), system.store.get(ECHO_E));
    system.store.set(NO_LEADING_SPACE, true);
    let shown = fits(list::show_text(system, start(&system.store)).map(drop))?;
    let new_end = system.store.get(S_POSNL);
    if !(shown && fits(blank_to(system, old_end))?) {
        beeper::rasp(system)?;
    }
    display::move_to_place(&mut system.store, origin);
    system.store.set(ECHO_E, new_end);
    system.store.set(X_PTR.high(), 0);
    Ok(())
}

/// Rubs out what is left of a longer text. Places count down.
fn blank_to(system: &mut System<impl Reentry>, place: u16) -> Result<()> {
    colour::start_temporary(&mut system.store);
    while system.store.get(S_POSNL) > place && system.store.get(LOWER_SCREEN) && !system.store.get(PRINTER_IN_USE) {
        print::print(system, b' ')?;
    }
    Ok(())
}

//! The edit line, for commands and for INPUT. It lies from E_LINE to STKBOT, with the cursor as a byte in it.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::line::{self, DIRECT_COMMAND};
use sinclair_language::layout::zx81::*;
use sinclair_language::report::Report;
use sinclair_language::{charset, listing};
use sinclair_machine::Family;

use super::codes::*;
use super::display::{self, Position};
use super::{keys, list, printer, showing_picture};
use crate::firmware::typing::{Typed, Typing, check_typed};
use crate::firmware::{Reentry, System};
use crate::host::{Keystroke, Prompt};
use crate::stop::{Result, Stop};
use crate::store::Store;

const LOWER_ROWS: u8 = 2;
const GRAPHICS_MODE: u8 = 4;

/// What is being typed, on each side of the cursor.
#[derive(Default)]
struct Draft {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Draft {
    fn current(store: &Store) -> Self {
        let start = store.get(E_LINE);
        let line =
            store.machine.memory.slice(start, usize::from(store.get(STKBOT).saturating_sub(start).saturating_sub(1)));
        let mut sides = line.splitn(2, |&code| code == CURSOR).map(Vec::from);
        Self { before: sides.next().unwrap_or_default(), after: sides.next().unwrap_or_default() }
    }

    fn whole(&self) -> Vec<u8> {
        [&self.before[..], &self.after].concat()
    }

    fn write(&self, store: &mut Store) -> Result<()> {
        set_line(store, &[&self.before[..], &[CURSOR], &self.after].concat())
    }
}

/// Leaves the line as it was if there is no room.
fn set_line(store: &mut Store, text: &[u8]) -> Result<()> {
    let old_length = store.get(STKBOT).saturating_sub(store.get(E_LINE));
    if let Some(growth @ 1..) = (text.len() + 1).checked_sub(old_length.into()) {
        store.test_room(growth, 0)?;
    }
    let start = store.get(E_LINE);
    store.machine.memory.store(start, &[text, &[NEWLINE]].concat());
    for pointer in [STKBOT, STKEND] {
        store.set(pointer, start.wrapping_add(text.len() as u16 + 1));
    }
    Ok(())
}

pub fn empty_line(store: &mut Store) {
    // Even a full machine has its two bytes for this.
    store.set(STKBOT, store.get(E_LINE).wrapping_add(2));
    let _ = Draft::default().write(store);
    store.set(DF_SZ, LOWER_ROWS);
}

pub fn start_afresh(system: &mut System<impl Reentry>) {
    empty_line(&mut system.store);
    list::automatic(system);
    show_line(system);
}

/// The lower screen grows until the line fits.
fn show_line(system: &mut System<impl Reentry>) {
    loop {
        let _ = display::clear_lower(&mut system.store);
        system.store.set(ERR_NR, NO_ERROR);
        let rows = system.store.get(DF_SZ);
        if list::text(system, system.store.get(E_LINE)).is_ok() || rows >= display::ROWS {
            return system.store.set(X_PTR, 0);
        }
        system.store.set(DF_SZ, rows + 1);
    }
}

/// Edits until ENTER, and gives the line.
fn edit(system: &mut System<impl Reentry>, prompt: Prompt) -> Result<Vec<u8>> {
    loop {
        let typing = showing_picture(system, |system| system.read(prompt))?;
        let mut draft = Draft::current(&system.store);
        let is_entered = matches!(typing, Typing::Bytes(_) | Typing::Stroke(Keystroke::Enter));
        match typing {
            Typing::Bytes(bytes) => draft.before.extend(bytes),
            Typing::Stroke(Keystroke::Break) if prompt != Prompt::Command => return Err(Report::BreakRepeats.into()),
            Typing::Stroke(keystroke) => press(system, &mut draft, keystroke),
        }
        // With no room for it, typing is lost.
        if draft.write(&mut system.store).is_err() && is_entered && prompt != Prompt::Command {
            system.warn_of_refusal(&draft.whole());
        }
        show_line(system);
        if is_entered {
            let _ = display::clear_lower(&mut system.store);
            return Ok(Draft::current(&system.store).whole());
        }
    }
}

fn press(system: &mut System<impl Reentry>, draft: &mut Draft, keystroke: Keystroke) {
    match keystroke {
        Keystroke::Character(key) if system.store.get(MODE) == GRAPHICS_MODE => draft.before.extend(keys::graphic(key)),
        Keystroke::Character(character) => draft.before.extend(charset::code(Family::Zx81, character)),
        Keystroke::Enter => {
            system.store.set(MODE, 0);
            let tokens = listing::retokenize(system.store.model(), &draft.whole());
            if tokens != draft.whole() {
                *draft = Draft { before: tokens, after: Vec::new() };
            }
        }
        Keystroke::Delete => drop(draft.before.pop()),
        Keystroke::Left => drop(draft.after.splice(..0, draft.before.pop())),
        Keystroke::Right => draft.before.extend(draft.after.drain(..draft.after.len().min(1))),
        Keystroke::Graphics => system.store.set(MODE, system.store.get(MODE) ^ GRAPHICS_MODE),
        Keystroke::Edit if system.store.get(IN_INPUT) => *draft = Draft::default(),
        Keystroke::Edit => *draft = current_line(&mut system.store),
        Keystroke::Up | Keystroke::Down if !system.store.get(IN_INPUT) => {
            let current = system.store.get(E_PPC);
            let above = list::line_before(&mut system.store, current);
            let line = match keystroke {
                Keystroke::Up => system.store.line_number_at(above).unwrap_or(0),
                _ => list::nearest_line(&mut system.store, current.wrapping_add(1)),
            };
            system.store.set(E_PPC, line);
            list::automatic(system);
        }
        _ => {}
    }
}

fn current_line(store: &mut Store) -> Draft {
    let number = list::nearest_line(store, store.get(E_PPC));
    if number == 0 {
        return Draft::default();
    }
    let address = store.find_line(number);
    let text =
        store.machine.memory.slice(address + line::HEADER, usize::from(store.word(address + 2).saturating_sub(1)));
    Draft {
        before: number.to_string().chars().map(super::code_of).collect(),
        after: listing::strip_numbers(store.model(), text),
    }
}

/// Shows the line again with the syntax marker before the byte at `index`.
fn reject(system: &mut System<impl Reentry>, index: usize) {
    let cursor = Draft::current(&system.store).before.len();
    system.store.set(X_PTR, system.store.get(E_LINE).wrapping_add((index + usize::from(index >= cursor)) as u16));
    show_line(system);
}

pub fn await_command(system: &mut System<impl Reentry>) -> Result<()> {
    loop {
        let line = edit(system, Prompt::Command)?;
        // COPY as a command gets the screen as it was.
        if line.first().copied() != Keyword::Copy.code(system.store.model()) {
            printer::clear_buffer(&mut system.store);
            let _ = display::clear(&mut system.store, display::ROWS);
        }
        system.store.set(FLAGS, 1);
        let start = line.iter().take_while(|&&code| code == SPACE || system.store.codes.is_digit(code)).count();
        let digits = line[..start].iter().filter(|&&code| code != SPACE);
        let number =
            digits.fold(0u32, |number, digit| number.saturating_mul(10).saturating_add(u32::from(digit - DIGIT_0)));
        let checked = if number > line::HIGHEST_TYPED.into() {
            Err(0)
        } else {
            check_typed(&system.store, &line[start..], Typed::Line)
        };
        match checked.and_then(|text| set_line(&mut system.store, &text).map(|()| text).or(Err(0))) {
            Err(index) => {
                list::automatic(system);
                reject(system, start + index);
            }
            Ok(text) if number == 0 && !text.is_empty() => {
                system.store.set(PPC, DIRECT_COMMAND);
                system.store.set_word(system.store.stack, system.store.profile.addresses.report);
                system.store.set(DF_SZ, LOWER_ROWS);
                system.store.set(ERR_NR, NO_ERROR);
                system.store.set(FLAGS, 0);
                system.store.set(RUNNING, true);
                return Ok(());
            }
            Ok(text) => {
                if number > 0 {
                    system.store.set(E_PPC, number as u16);
                    // As on the machine, a line that there is no room for is lost.
                    let _ = system.store.store_line(number as u16, &[&text[..], &[NEWLINE]].concat());
                }
                start_afresh(system);
            }
        }
    }
}

/// Takes an answer to INPUT in the edit line, and gives its address once it has passed the syntax check.
/// One is refused unless `had_room` says that the check could have read its numbers.
pub fn ask<R: Reentry>(
    system: &mut System<R>,
    is_string: bool,
    had_room: fn(&mut System<R>, u16) -> bool,
) -> Result<u16> {
    if system.store.get(PPC) >= 0x8000 {
        return Err(Report::EndOfFile.into());
    }
    let (prompt, typed, quote) = if is_string {
        (Prompt::Text, Typed::String, vec![QUOTE])
    } else {
        (Prompt::Number, Typed::Number, Vec::new())
    };
    system.store.clear_work_space();
    Draft { before: quote.clone(), after: quote }.write(&mut system.store)?;
    system.store.set(IN_INPUT, true);
    let position = Position::current(&system.store);
    show_line(system);
    let answer = loop {
        let line = edit(system, prompt).inspect_err(|stop| {
            if matches!(stop, Stop::Report(_)) {
                let _ = display::clear_lower(&mut system.store);
            }
        })?;
        if line.iter().copied().find(|&code| code != SPACE) == Keyword::Stop.code(system.store.model()) {
            break None;
        }
        let (draft, start) = (Draft::current(&system.store), system.store.get(E_LINE));
        let index = match check_typed(&system.store, &line, typed) {
            Ok(text) if set_line(&mut system.store, &text).is_ok() && had_room(system, start) => break Some(()),
            Ok(_) => draft.write(&mut system.store).map(|()| 0)?,
            Err(index) => index,
        };
        system.warn_of_refusal(&line);
        reject(system, index);
    };
    display::locate(&mut system.store, position)?;
    system.store.set(DF_SZ, LOWER_ROWS);
    system.store.set(FLAGS, 0);
    system.store.set(RUNNING, true);
    system.store.set(IN_INPUT, false);
    answer.ok_or(Report::BreakRepeats)?;
    // Taking no more work space still has it cleared when the statement ends.
    system.store.reserve(0)?;
    Ok(system.store.get(E_LINE))
}

//! The edit line, for commands and for INPUT. It lies from E_LINE to STKBOT, with the cursor as a byte in it.

use sinclair_language::keyword::Keyword;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Target;
use sinclair_language::{charset, listing};
use sinclair_machine::Family;

use super::display::{self, Position};
use super::system::*;
use super::{keys, list, printer, showing_picture};
use crate::host::{Keystroke, Prompt};
use crate::runtime::{COMMAND_LINE, Core, LINE_HEADER, Result, Stop, Typed, Typing};

const LOWER_ROWS: u8 = 2;
const HIGHEST_LINE: u32 = 9999;
const GRAPHICS_MODE: u8 = 4;
/// Where the ROM goes after each line, and so what ERR_SP points at.
pub const END_OF_LINE_ROUTINE: u16 = 0x0676;

/// What is being typed, on each side of the cursor.
#[derive(Default)]
struct Draft {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Draft {
    fn current(core: &Core) -> Self {
        let start = core.word(E_LINE);
        let line =
            core.machine.memory.slice(start, usize::from(core.word(STKBOT).saturating_sub(start).saturating_sub(1)));
        let mut sides = line.splitn(2, |&code| code == CURSOR).map(Vec::from);
        Self { before: sides.next().unwrap_or_default(), after: sides.next().unwrap_or_default() }
    }

    fn whole(&self) -> Vec<u8> {
        [&self.before[..], &self.after].concat()
    }

    fn store(&self, core: &mut Core) -> Result<()> {
        set_line(core, &[&self.before[..], &[CURSOR], &self.after].concat())
    }
}

/// Leaves the line as it was if there is no room.
fn set_line(core: &mut Core, text: &[u8]) -> Result<()> {
    let old_length = core.word(STKBOT).saturating_sub(core.word(E_LINE));
    if let Some(growth @ 1..) = (text.len() + 1).checked_sub(old_length.into()) {
        core.test_room(growth, 0)?;
    }
    let start = core.word(E_LINE);
    core.machine.memory.store(start, &[text, &[NEWLINE]].concat());
    for pointer in [STKBOT, core.layout.stkend] {
        core.set_word(pointer, start.wrapping_add(text.len() as u16 + 1));
    }
    Ok(())
}

pub fn empty_line(core: &mut Core) {
    // Even a full machine has its two bytes for this.
    core.set_word(STKBOT, core.word(E_LINE).wrapping_add(2));
    let _ = Draft::default().store(core);
    core.set(DF_SZ, LOWER_ROWS);
}

pub fn start_afresh(core: &mut Core) {
    empty_line(core);
    list::automatic(core);
    show_line(core);
}

/// The lower screen grows until the line fits.
fn show_line(core: &mut Core) {
    loop {
        let _ = display::clear_lower(core);
        core.set(ERR_NR, NO_ERROR);
        let rows = core.peek(DF_SZ);
        if list::text(core, core.word(E_LINE)).is_ok() || rows >= display::ROWS {
            return core.set_word(X_PTR, 0);
        }
        core.set(DF_SZ, rows + 1);
    }
}

/// Edits until ENTER, and gives the line.
fn edit(core: &mut Core, prompt: Prompt) -> Result<Vec<u8>> {
    loop {
        let typing = showing_picture(core, |core| core.read(prompt))?;
        let mut draft = Draft::current(core);
        let is_entered = matches!(typing, Typing::Bytes(_) | Typing::Stroke(Keystroke::Enter));
        match typing {
            Typing::Bytes(bytes) => draft.before.extend(bytes),
            Typing::Stroke(Keystroke::Break) if prompt != Prompt::Command => return Err(Report::BreakRepeats.into()),
            Typing::Stroke(keystroke) => press(core, &mut draft, keystroke),
        }
        // With no room for it, typing is lost.
        let _ = draft.store(core);
        show_line(core);
        if is_entered {
            let _ = display::clear_lower(core);
            return Ok(Draft::current(core).whole());
        }
    }
}

fn press(core: &mut Core, draft: &mut Draft, keystroke: Keystroke) {
    match keystroke {
        Keystroke::Character(key) if core.peek(MODE) == GRAPHICS_MODE => draft.before.extend(keys::graphic(key)),
        Keystroke::Character(character) => draft.before.extend(charset::code(Family::Zx81, character)),
        Keystroke::Enter => {
            core.set(MODE, 0);
            let tokens = listing::retokenize(core.model(), &draft.whole());
            if tokens != draft.whole() {
                *draft = Draft { before: tokens, after: Vec::new() };
            }
        }
        Keystroke::Delete => drop(draft.before.pop()),
        Keystroke::Left => drop(draft.after.splice(..0, draft.before.pop())),
        Keystroke::Right => draft.before.extend(draft.after.drain(..draft.after.len().min(1))),
        Keystroke::Graphics => core.set(MODE, core.peek(MODE) ^ GRAPHICS_MODE),
        Keystroke::Edit if IN_INPUT.is_set(core) => *draft = Draft::default(),
        Keystroke::Edit => *draft = current_line(core),
        Keystroke::Up | Keystroke::Down if !IN_INPUT.is_set(core) => {
            let (current, above) = (core.word(E_PPC), list::line_before(core, core.word(E_PPC)));
            let line = match keystroke {
                Keystroke::Up => core.line_number_at(above).unwrap_or(0),
                _ => list::nearest_line(core, current.wrapping_add(1)),
            };
            core.set_word(E_PPC, line);
            list::automatic(core);
        }
        _ => {}
    }
}

fn current_line(core: &mut Core) -> Draft {
    let number = list::nearest_line(core, core.word(E_PPC));
    if number == 0 {
        return Draft::default();
    }
    let address = core.find_line(number);
    let text = core.machine.memory.slice(address + LINE_HEADER, usize::from(core.word(address + 2).saturating_sub(1)));
    Draft {
        before: number.to_string().chars().map(super::code_of).collect(),
        after: listing::strip_numbers(core.model(), text),
    }
}

/// Shows the line again with the syntax marker before the byte at `index`.
fn reject(core: &mut Core, index: usize) {
    let cursor = Draft::current(core).before.len();
    core.set_word(X_PTR, core.word(E_LINE).wrapping_add((index + usize::from(index >= cursor)) as u16));
    show_line(core);
}

pub fn await_command(core: &mut Core) -> Result<()> {
    loop {
        let line = edit(core, Prompt::Command)?;
        // COPY as a command gets the screen as it was.
        if line.first().copied() != Keyword::Copy.code(core.model()) {
            printer::clear_buffer(core);
            let _ = display::clear(core, display::ROWS);
        }
        core.set(FLAGS, 1);
        let start = line.iter().take_while(|&&code| code == SPACE || core.codes.is_digit(code)).count();
        let digits = line[..start].iter().filter(|&&code| code != SPACE);
        let number =
            digits.fold(0u32, |number, digit| number.saturating_mul(10).saturating_add(u32::from(digit - DIGIT_0)));
        let checked = if number > HIGHEST_LINE { Err(0) } else { core.check_typed(&line[start..], Typed::Line) };
        match checked.and_then(|text| set_line(core, &text).map(|()| text).or(Err(0))) {
            Err(index) => {
                list::automatic(core);
                reject(core, start + index);
            }
            Ok(text) if number == 0 && !text.is_empty() => {
                core.set_word(PPC, COMMAND_LINE);
                core.set_word(core.stack, END_OF_LINE_ROUTINE);
                core.set(DF_SZ, LOWER_ROWS);
                core.set(ERR_NR, NO_ERROR);
                core.set(FLAGS, 0);
                RUNNING.set(core, true);
                return Ok(());
            }
            Ok(text) => {
                if number > 0 {
                    core.set_word(E_PPC, number as u16);
                    // As on the machine, a line that there is no room for is lost.
                    let _ = core.store_line(number as u16, &[&text[..], &[NEWLINE]].concat());
                }
                start_afresh(core);
            }
        }
    }
}

pub fn input(core: &mut Core, target: &Target) -> Result<()> {
    let destination = core.locate(target)?;
    if core.word(PPC) >= 0x8000 {
        return Err(Report::EndOfFile.into());
    }
    let (prompt, typed, quote) = if target.is_string() {
        (Prompt::Text, Typed::String, vec![QUOTE])
    } else {
        (Prompt::Number, Typed::Number, Vec::new())
    };
    core.clear_work_space();
    Draft { before: quote.clone(), after: quote }.store(core)?;
    IN_INPUT.set(core, true);
    let position = Position::current(core);
    show_line(core);
    let answer = loop {
        let line = edit(core, prompt).inspect_err(|stop| {
            if matches!(stop, Stop::Report(_)) {
                let _ = display::clear_lower(core);
            }
        })?;
        if line.iter().copied().find(|&code| code != SPACE) == Keyword::Stop.code(core.model()) {
            break None;
        }
        match core.check_typed(&line, typed).and_then(|text| set_line(core, &text).or(Err(0))) {
            Ok(()) => break Some(()),
            Err(index) => {
                reject(core, index);
            }
        }
    };
    display::locate(core, position)?;
    core.set(DF_SZ, LOWER_ROWS);
    core.set(FLAGS, 0);
    RUNNING.set(core, true);
    IN_INPUT.set(core, false);
    answer.ok_or(Report::BreakRepeats)?;
    // Taking no more work space still has it cleared when the statement ends.
    core.reserve(0)?;
    let value = core.evaluate_text(core.word(E_LINE), target.is_string())?;
    core.assign(destination, value)
}

//! PRINT and LPRINT.

use sinclair_language::charset::{self, QUOTE_IMAGE};
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::zx81::*;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_machine::{Family, Model};

use super::codes::*;
use super::display::{self, LEFT_EDGE, Position};
use super::{code_of, printer, time};
use crate::depth;
use crate::firmware::{Reentry, System, digits};
use crate::stop::Result;
use crate::store::{Store, Value};

/// Codes with this bit set are keywords, or nothing at all.
const NOT_A_CHARACTER: u8 = 0x40;

/// From here on keywords have a space before them.
const FIRST_SPACED: u8 = 0xD8;
const SECOND_HALF: u8 = 17;
/// This is what the ROM has on the Z80's stack for these, beyond the least that a character needs.
const STRING_DEPTH: u16 = 4;
const DIGIT_DEPTH: u16 = 6;
const KEYWORD_DEPTH: u16 = 2;
const LEADING_SPACE_DEPTH: u16 = 6;
const PADDING_DEPTH: u16 = 2;

/// AT and PLOT take no notice of a minus sign.
pub fn magnitude(store: &Store, number: Number) -> Result<u8> {
    let magnitude = store.arithmetic.round(number).and_then(|(magnitude, _)| u8::try_from(magnitude).ok());
    magnitude.ok_or(Report::IntegerOutOfRange.into())
}

pub fn value(system: &mut System<impl Reentry>, value: Value) -> Result<()> {
    match value {
        Value::Number(found) => number(system, found),
        Value::String(span) => {
            let codes = system.store.text(span).to_vec();
            system.deeper(STRING_DEPTH, |system| string(system, &codes))
        }
    }
}

pub fn number(system: &mut System<impl Reentry>, number: Number) -> Result<()> {
    system.store.test_peak(depth::of_printing(number))?;
    let mut digits = digits::of_number(&mut system.store, number);
    let point = usize::from(number.is_negative());
    let zeros = if digits.get(point) == Some(&code_of('.')) {
        digits[point + 1..].iter().take_while(|&&digit| digit == DIGIT_0).count()
    } else {
        0
    };
    for index in 0..digits.len() {
        // The loop that prints the zeros after a point counts on A, where the printer leaves its column.
        if system.store.get(TO_PRINTER) && (point + 1..point + zeros).contains(&index) {
            digits[index + 1] = printer::next_place(&system.store);
        }
        system
            .deeper(if number.is_zero() { STRING_DEPTH } else { DIGIT_DEPTH }, |system| code(system, digits[index]))?;
    }
    Ok(())
}

pub fn string(system: &mut System<impl Reentry>, codes: &[u8]) -> Result<()> {
    system.store.spend(time::STRING_CHARACTER * codes.len() as u32);
    codes.iter().try_for_each(|&next| expanded(system, if next == QUOTE_IMAGE { QUOTE } else { next }))
}

/// Prints a character, or spells out a keyword.
pub fn expanded(system: &mut System<impl Reentry>, token: u8) -> Result<()> {
    if token & NOT_A_CHARACTER == 0 {
        return code(system, token);
    }
    let unknown = if token == QUOTE_IMAGE { "\"\"" } else { "?" };
    let spelling =
        Keyword::from_code(Model::Zx81, token).and_then(|keyword| keyword.spelling(Model::Zx81)).unwrap_or(unknown);
    system.store.spend(time::PASSED_KEYWORD * u32::from(if token >= QUOTE_IMAGE { token - QUOTE_IMAGE } else { 64 }));
    let is_word = spelling.starts_with(char::is_alphabetic);
    if is_word && token >= FIRST_SPACED && !system.store.get(NO_LEADING_SPACE) {
        system.deeper(LEADING_SPACE_DEPTH, |system| code(system, SPACE))?;
    }
    system.deeper(KEYWORD_DEPTH, |system| ascii(system, spelling))?;
    if is_word && token >= QUOTE_IMAGE {
        system.store.set(NO_LEADING_SPACE, true);
        code(system, SPACE)?;
    }
    Ok(())
}

pub fn ascii(system: &mut System<impl Reentry>, text: &str) -> Result<()> {
    text.chars().try_for_each(|character| code(system, code_of(character)))
}

/// Does what RST 16 does: one character or a newline, to the screen or the printer.
pub fn code(system: &mut System<impl Reentry>, code: u8) -> Result<()> {
    if code != SPACE {
        system.store.set(NO_LEADING_SPACE, false);
    }
    if system.store.get(TO_PRINTER) {
        return printer::write(&mut system.store, code);
    }
    let now = Position::current(&system.store);
    turn_page_at(system, now.row.wrapping_sub(u8::from(now.column == 1 && code != NEWLINE)))?;
    let before = Position::current(&system.store);
    display::write(&mut system.store, code)?;
    if is_transcribed(system, before) {
        if Position::current(&system.store).row != before.row {
            system.transcribe("\n");
        }
        system.transcribe(charset::text(Family::Zx81, code).unwrap_or_default());
    }
    Ok(())
}

/// Clears the screen if printing on `row` would give report 5 and the settings ask for that. Says whether it did.
fn turn_page_at(system: &mut System<impl Reentry>, row: u8) -> Result<bool> {
    let store = &system.store;
    let is_due = system.settings.clears_full_screen && store.get(RUNNING) && !store.get(TO_PRINTER);
    if is_due && row == store.get(DF_SZ) { display::clear_screen(system).map(|()| true) } else { Ok(false) }
}

fn is_transcribed(system: &System<impl Reentry>, position: Position) -> bool {
    system.schedule.keeps_transcript && system.store.get(RUNNING) && position.row > system.store.get(DF_SZ)
}

pub fn move_to(system: &mut System<impl Reentry>, position: Position) -> Result<()> {
    if system.store.get(TO_PRINTER) {
        printer::move_to(&mut system.store, position.column);
        return Ok(());
    }
    if is_transcribed(system, position) {
        let before = Position::current(&system.store);
        let is_along = before.row == position.row && before.column >= position.column;
        let (newline, from) = if is_along { ("", before.column) } else { ("\n", LEFT_EDGE) };
        let newline = if before.column == LEFT_EDGE { "" } else { newline };
        system.transcribe(&format!("{newline}{}", " ".repeat(usize::from(from.saturating_sub(position.column)))));
    }
    display::locate(&mut system.store, position)
}

/// A column that has been passed is on the next row. LPRINT's TAB, too, fails if the screen is full.
pub fn tab(system: &mut System<impl Reentry>, column: u8) -> Result<()> {
    let now = Position::current(&system.store);
    let reach = if system.store.get(TO_PRINTER) { printer::prepare_tab(&mut system.store, column)? } else { column };
    let is_passed = reach.wrapping_add(now.column) < LEFT_EDGE;
    let row = now.row.wrapping_sub(is_passed.into());
    let row = if turn_page_at(system, row)? { display::ROWS } else { row };
    move_to(system, display::position_above(&system.store, row.wrapping_sub(1), column)?)?;
    system.store.set(NO_LEADING_SPACE, true);
    Ok(())
}

pub fn comma(system: &mut System<impl Reentry>) -> Result<()> {
    system.store.set(NO_LEADING_SPACE, true);
    system.deeper(STRING_DEPTH, |system| code(system, SPACE))?;
    let now = Position::current(&system.store);
    let column = if system.store.get(TO_PRINTER) { printer::column(&system.store) } else { now.column };
    let position = Position { column: if column < SECOND_HALF { 1 } else { SECOND_HALF }, ..now };
    system.deeper(PADDING_DEPTH, |system| move_to(system, position))
}

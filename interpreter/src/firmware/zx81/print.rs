//! PRINT and LPRINT.

use sinclair_language::charset;
use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Item;
use sinclair_machine::{Family, Model};

use super::display::{self, LEFT_EDGE, Position};
use super::system::*;
use super::{code_of, printer, time};
use crate::runtime::{Core, Result, Value};

/// Codes with this bit set are keywords, or nothing at all.
const NOT_A_CHARACTER: u8 = 0x40;
const QUOTE_IMAGE: u8 = 0xC0;
/// From here on keywords have a space before them.
const FIRST_SPACED: u8 = 0xD8;
const SECOND_HALF: u8 = 17;
/// What the ROM has on the Z80's stack for these, beyond the least that a character needs.
const STRING_DEPTH: u16 = 4;
const DIGIT_DEPTH: u16 = 6;
/// What it wants, on both stacks, to turn a number into digits.
const CONVERSION_ROOM: usize = 39;

pub fn items(core: &mut Core, items: &[Item]) -> Result<()> {
    for item in items {
        match item {
            Item::Value(expr) => {
                core.value(expr).and_then(|found| value(core, found))?;
                core.print_rest(self::items)?;
            }
            Item::At(row, column) => {
                let [row, column] = core.numbers([row, column])?;
                let position = display::position_at(core, magnitude(core, row)?, magnitude(core, column)?)?;
                move_to(core, position)?;
            }
            Item::Tab(column) => {
                core.number(column).and_then(|column| core.byte(column)).and_then(|column| tab(core, column % 32))?
            }
            Item::Comma => comma(core)?,
            _ => {}
        }
    }
    if items.last().is_some_and(Item::is_separator) { Ok(()) } else { code(core, NEWLINE) }
}

/// AT and PLOT take no notice of a minus sign.
pub fn magnitude(core: &Core, number: Number) -> Result<u8> {
    let magnitude = core.arithmetic.round(number).and_then(|(magnitude, _)| u8::try_from(magnitude).ok());
    magnitude.ok_or(Report::IntegerOutOfRange.into())
}

pub fn value(core: &mut Core, value: Value) -> Result<()> {
    match value {
        Value::Number(found) => number(core, found),
        Value::String(span) => {
            let codes = core.text(span).to_vec();
            core.deeper(STRING_DEPTH, |core| string(core, &codes))
        }
    }
}

pub fn number(core: &mut Core, number: Number) -> Result<()> {
    core.test_room(if number.is_zero() { 0 } else { CONVERSION_ROOM }, 0)?;
    let mut digits = core.digits(number);
    let point = usize::from(number.is_negative());
    let zeros = if digits.get(point) == Some(&code_of('.')) {
        digits[point + 1..].iter().take_while(|&&digit| digit == DIGIT_0).count()
    } else {
        0
    };
    for index in 0..digits.len() {
        // The loop that prints the zeros after a point counts on A, where the printer leaves its column.
        if TO_PRINTER.is_set(core) && (point + 1..point + zeros).contains(&index) {
            digits[index + 1] = printer::next_place(core);
        }
        core.deeper(DIGIT_DEPTH, |core| code(core, digits[index]))?;
    }
    Ok(())
}

pub fn string(core: &mut Core, codes: &[u8]) -> Result<()> {
    core.spend(time::STRING_CHARACTER * codes.len() as u32);
    codes.iter().try_for_each(|&next| expanded(core, if next == QUOTE_IMAGE { QUOTE } else { next }))
}

/// A character, or a keyword spelled out.
pub fn expanded(core: &mut Core, token: u8) -> Result<()> {
    if token & NOT_A_CHARACTER == 0 {
        return code(core, token);
    }
    let unknown = if token == QUOTE_IMAGE { "\"\"" } else { "?" };
    let spelling =
        Keyword::from_code(Model::Zx81, token).and_then(|keyword| keyword.spelling(Model::Zx81)).unwrap_or(unknown);
    core.spend(time::PASSED_KEYWORD * u32::from(if token >= QUOTE_IMAGE { token - QUOTE_IMAGE } else { 64 }));
    let is_word = spelling.starts_with(char::is_alphabetic);
    if is_word && token >= FIRST_SPACED && !NO_LEADING_SPACE.is_set(core) {
        code(core, SPACE)?;
    }
    ascii(core, spelling)?;
    if is_word && token >= QUOTE_IMAGE {
        NO_LEADING_SPACE.set(core, true);
        code(core, SPACE)?;
    }
    Ok(())
}

pub fn ascii(core: &mut Core, text: &str) -> Result<()> {
    text.chars().try_for_each(|character| code(core, code_of(character)))
}

/// What RST 16 does: one character or a newline, to the screen or the printer.
pub fn code(core: &mut Core, code: u8) -> Result<()> {
    if code != SPACE {
        NO_LEADING_SPACE.set(core, false);
    }
    if TO_PRINTER.is_set(core) {
        return printer::write(core, code);
    }
    let before = Position::current(core);
    display::write(core, code)?;
    if is_transcribed(core, before) {
        if Position::current(core).row != before.row {
            core.transcribe("\n");
        }
        core.transcribe(charset::text(Family::Zx81, code).unwrap_or_default());
    }
    Ok(())
}

fn is_transcribed(core: &Core, position: Position) -> bool {
    core.keeps_transcript() && RUNNING.is_set(core) && position.row > core.peek(DF_SZ)
}

pub fn move_to(core: &mut Core, position: Position) -> Result<()> {
    if TO_PRINTER.is_set(core) {
        printer::move_to(core, position.column);
        return Ok(());
    }
    if is_transcribed(core, position) {
        let before = Position::current(core);
        let is_along = before.row == position.row && before.column >= position.column;
        let (newline, from) = if is_along { ("", before.column) } else { ("\n", LEFT_EDGE) };
        let newline = if before.column == LEFT_EDGE { "" } else { newline };
        core.transcribe(&format!("{newline}{}", " ".repeat(usize::from(from.saturating_sub(position.column)))));
    }
    display::locate(core, position)
}

/// A column that has been passed is on the next row. LPRINT's TAB, too, fails if the screen is full.
fn tab(core: &mut Core, column: u8) -> Result<()> {
    let now = Position::current(core);
    let reach = if TO_PRINTER.is_set(core) { printer::prepare_tab(core, column)? } else { column };
    let is_passed = reach.wrapping_add(now.column) < LEFT_EDGE;
    move_to(core, display::position_above(core, now.row.wrapping_sub(1 + u8::from(is_passed)), column)?)?;
    NO_LEADING_SPACE.set(core, true);
    Ok(())
}

fn comma(core: &mut Core) -> Result<()> {
    NO_LEADING_SPACE.set(core, true);
    code(core, SPACE)?;
    let now = Position::current(core);
    let column = if TO_PRINTER.is_set(core) { printer::column(core) } else { now.column };
    move_to(core, Position { column: if column < SECOND_HALF { 1 } else { SECOND_HALF }, ..now })
}

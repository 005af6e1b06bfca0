//! PRINT, LPRINT and INPUT, and the items that they are made of.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::{Item, Num, Target};

use super::channels::{self, ANSWERS, put, put_all};
use super::display::{self, LEFT_COLUMN, TOP_LINE};
use super::graphics::unsigned;
use super::system::*;
use super::variant::variant;
use super::{codes, colour, editor, times};
use crate::host::Prompt;
use crate::runtime::{Core, Result, Span, Typed, Value};

pub(super) fn print(core: &mut Core, stream: i8, items: &[Item]) -> Result<()> {
    channels::select(core, stream)?;
    if variant(core).has_timex_basic {
        NO_TIMEX_KEYWORDS.set(core, true);
    }
    colour::start_temporary(core);
    print_items(core, items)
}

fn print_items(core: &mut Core, items: &[Item]) -> Result<()> {
    perform(core, items)?;
    if items.last().is_some_and(Item::is_separator) { Ok(()) } else { put(core, codes::ENTER) }
}

pub(super) fn input(core: &mut Core, items: &[Item]) -> Result<()> {
    channels::select(core, ANSWERS)?;
    display::clear_lower_screen(core)?;
    TV_FLAG.set(core, 1);
    perform(core, items)?;
    // The upper screen's position comes out from under the lower one, and `scroll?` waits for a whole new screenful.
    let [column, line] = S_POSN.get(core).to_le_bytes();
    let (line, column) = if DF_SZ.get(core) < line { (line, column) } else { (DF_SZ.get(core), LEFT_COLUMN) };
    S_POSN.set(core, u16::from_le_bytes([column, line]));
    SCR_CT.set(core, (TOP_LINE + 1).wrapping_sub(line));
    LOWER_SCREEN.set(core, false);
    display::move_to(core, line, column);
    display::clear_lower_screen(core)
}

fn perform(core: &mut Core, items: &[Item]) -> Result<()> {
    for item in items {
        core.machine.clock.work(if item.is_separator() { times::SEPARATOR } else { times::PRINT_ITEM });
        match item {
            Item::Value(expr) => {
                match core.value(expr)? {
                    Value::Number(number) => print_number(core, number)?,
                    Value::String(span) => print_string(core, span)?,
                }
                core.print_rest(print_items)?;
            }
            Item::At(row, column) => {
                let [row, column] = core.numbers([row, column])?;
                put_all(core, &[codes::AT, unsigned(core, row)?, unsigned(core, column)?])?;
            }
            Item::Tab(column) => {
                let [low, high] = core.whole_number(column)?.to_le_bytes();
                put_all(core, &[codes::TAB, low, high])?;
            }
            Item::Colour(keyword, value) => change_colour(core, *keyword, value)?,
            Item::Stream(stream) => select_stream(core, stream)?,
            Item::Semicolon => {}
            Item::Comma => put(core, codes::COMMA)?,
            Item::Apostrophe => put(core, codes::ENTER)?,
            Item::Answer(target) => ask(core, target, false)?,
            Item::LineAnswer(target) => ask(core, target, true)?,
            Item::Bracketed(items) => perform(core, items)?,
        }
    }
    Ok(())
}

pub(crate) fn print_number(core: &mut Core, number: Number) -> Result<()> {
    let digits = core.digits(number);
    put_all(core, &digits)
}

pub(crate) fn print_string(core: &mut Core, span: Span) -> Result<()> {
    (0..span.length).try_for_each(|offset| put(core, core.peek(span.address.wrapping_add(offset))))
}

pub(super) fn select_stream(core: &mut Core, stream: &Num) -> Result<()> {
    let number = core.number(stream)?;
    let stream = channels::stream(core, number)?;
    channels::select(core, stream)
}

/// Even a colour statement works by sending control codes to whichever channel was last used.
pub(super) fn change_colour(core: &mut Core, keyword: Keyword, value: &Num) -> Result<()> {
    core.machine.clock.work(times::COLOUR_ITEM);
    let control = match keyword {
        Keyword::Ink => codes::INK,
        Keyword::Paper => codes::PAPER,
        Keyword::Flash => codes::FLASH,
        Keyword::Bright => codes::BRIGHT,
        Keyword::Inverse => codes::INVERSE,
        _ => codes::OVER,
    };
    let value = core.number(value)?;
    let value = core.byte(value)?;
    put_all(core, &[control, value])
}

/// Takes an answer in the work space, and assigns it. Unless it is a LINE, it is an expression.
fn ask(core: &mut Core, target: &Target, is_line: bool) -> Result<()> {
    let (destination, is_string) = (core.locate(target)?, target.is_string());
    core.machine.clock.work(times::ANSWER);
    core.clear_work_space();
    let is_quoted = is_string && !is_line;
    let start = core.temporary(if is_quoted { b"\"\"\r" } else { b"\r" })?.address;
    K_CUR.set(core, start.wrapping_add(is_quoted.into()));
    IN_INPUT.set(core, true);
    INPUT_LINE.set(core, is_line);
    NUMERIC_INPUT.set(core, !is_string);
    let (prompt, typed) = if is_string { (Prompt::Text, Typed::String) } else { (Prompt::Number, Typed::Number) };
    let is_stop = |core: &Core| !is_line && core.peek(core.meaningful_after(start.wrapping_sub(1))) == codes::STOP;
    loop {
        editor::edit(core, prompt)?;
        if is_line || is_stop(core) || editor::check(core, 0, typed)? {
            break;
        }
        if !K_CHANNEL.get(core) {
            return Err(Report::Nonsense.into());
        }
    }
    // The answer stays on the screen, without its cursor.
    K_CUR.high().set(core, 0);
    if K_CHANNEL.get(core) {
        editor::show(core)?;
        display::move_to_place(core, ECHO_E.get(core));
    }
    let length = editor::text(core).len() as u16;
    IN_INPUT.set(core, false);
    INPUT_LINE.set(core, false);
    let value = match is_line {
        true => Value::String(Span { address: start, length }),
        false if is_stop(core) => return Err(Report::StopInInput.into()),
        false => core.evaluate_text(start, is_string)?,
    };
    core.assign(destination, value)
}

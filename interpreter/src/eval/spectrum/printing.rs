//! PRINT, LPRINT and INPUT, and the items that they are made of.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;

use crate::depth;
use crate::eval::Evaluator;
use crate::eval::nodes::{Item, Num, Target};
use crate::firmware::spectrum::channels::{self, put, put_all};
use crate::firmware::spectrum::graphics::unsigned;
use crate::firmware::spectrum::{codes, items, times};
use crate::stop::Result;
use crate::store::Value;

pub(super) fn print(basic: &mut Evaluator, stream: i8, items: &[Item]) -> Result<()> {
    items::start_print(&mut basic.store, stream)?;
    print_items(basic, items)
}

pub(super) fn input(basic: &mut Evaluator, items: &[Item]) -> Result<()> {
    items::start_input(&mut basic.store)?;
    perform(basic, items)?;
    items::finish_input(&mut basic.store)
}

fn print_items(basic: &mut Evaluator, items: &[Item]) -> Result<()> {
    perform(basic, items)?;
    if items.last().is_some_and(Item::is_separator) { Ok(()) } else { put(basic, codes::ENTER) }
}

pub(in crate::eval) fn perform(basic: &mut Evaluator, items: &[Item]) -> Result<()> {
    for item in items {
        basic.store.spend(if item.is_separator() { times::SEPARATOR } else { times::PRINT_ITEM });
        match item {
            Item::Value(expr) => {
                match basic.value(expr)? {
                    Value::Number(number) => {
                        basic.store.test_peak(depth::of_printing(number))?;
                        items::print_number(basic, number)?;
                        if basic.store.arithmetic.print_leaves_zero(number) {
                            basic.store.push(Value::Number(Number::ZERO))?;
                        }
                    }
                    Value::String(span) => items::print_string(basic, span)?,
                }
                basic.print_rest(print_items)?;
            }
            Item::At(row, column) => {
                let [row, column] = basic.numbers([row, column])?;
                put_all(basic, &[codes::AT, unsigned(&basic.store, row)?, unsigned(&basic.store, column)?])?;
            }
            Item::Tab(column) => {
                let [low, high] = basic.whole_number(column)?.to_le_bytes();
                put_all(basic, &[codes::TAB, low, high])?;
            }
            Item::Colour(keyword, value) => change_colour(basic, *keyword, value)?,
            Item::Stream(stream) => select_stream(basic, stream)?,
            Item::Semicolon => {}
            Item::Comma => put(basic, codes::COMMA)?,
            Item::Apostrophe => put(basic, codes::ENTER)?,
            Item::Answer(target) => ask(basic, target, false)?,
            Item::LineAnswer(target) => ask(basic, target, true)?,
            Item::Bracketed(items) => basic.deeper(depth::IN_INPUT_BRACKETS, |basic| perform(basic, items))?,
        }
    }
    Ok(())
}

pub(super) fn select_stream(basic: &mut Evaluator, stream: &Num) -> Result<()> {
    let number = basic.number(stream)?;
    let stream = channels::stream(&mut basic.store, number)?;
    channels::select(&mut basic.store, stream)
}

pub(super) fn change_colour(basic: &mut Evaluator, keyword: Keyword, value: &Num) -> Result<()> {
    basic.store.spend(times::COLOUR_ITEM);
    let value = basic.number(value)?;
    items::put_colour(basic, keyword, value)
}

fn ask(basic: &mut Evaluator, target: &Target, is_line: bool) -> Result<()> {
    let destination = basic.locate(target)?;
    let answer = items::ask(basic, target.is_string(), is_line, Evaluator::had_room_to_check)?;
    let value =
        if is_line { Value::String(answer) } else { basic.evaluate_text(answer.address, target.is_string())? };
    basic.deeper(if is_line { depth::IN_INPUT / 2 } else { depth::IN_INPUT }, |basic| {
        basic.store.assign(destination, value)
    })
}

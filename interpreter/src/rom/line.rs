//! Reading the BASIC line from CH_ADD on: characters, expressions and the names of variables.

use sinclair_language::charset;
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::variable::{self, TOP_BIT};
use sinclair_language::report::Report;
use sinclair_language::rom::Scanning;
use sinclair_machine::Cpu;

use super::{is_zx81, poke_word, return_a, return_flags, stack};
use crate::eval::Evaluator;
use crate::firmware::spectrum::{channels, items};
use crate::stop::Result;
use crate::store::{Store, Value};

pub(super) fn call(basic: &mut Evaluator, routine: Scanning) -> Result<()> {
    let (cpu, store) = (basic.store.machine.cpu.clone(), &mut basic.store);
    match routine {
        Scanning::GetChar => current_character(store),
        Scanning::NextChar => next_character(store),
        Scanning::ChAddPlus1 => move_to(store, ch_add(store).wrapping_add(1)),
        Scanning::TempPtr1 => move_to(store, cpu.hl.wrapping_add(1)),
        Scanning::TempPtr2 => move_to(store, cpu.hl),
        Scanning::SetChAdd => {
            poke_word(store, store.map.ch_add, cpu.hl);
            Ok(())
        }
        Scanning::SkipOver => skip_blank(store),
        Scanning::Number => skip_hidden_number(store),
        Scanning::EachStmt => find_statement(store),
        Scanning::Scanning => evaluate(basic).map(drop),
        Scanning::Expt1num => number(basic),
        Scanning::Next1num => next_character(store).and_then(|()| number(basic)),
        Scanning::Expt2num => two_numbers(basic),
        Scanning::Next2num => next_character(store).and_then(|()| two_numbers(basic)),
        Scanning::ExptExp => expect(basic, false),
        Scanning::FetchNum if store.codes.ends_statement(Some(cpu.a())) => stack::stack_whole(store, 0),
        Scanning::FetchNum => number(basic),
        Scanning::IntExp2 => subscript(basic),
        Scanning::StrAlter => stream(basic),
        Scanning::CoTemp3 => colour_item(basic).and_then(|is_one| return_flags(&mut basic.store, !is_one, false)),
        Scanning::CoTemp2 => colour_items(basic),
        Scanning::PrStEnd => return_flags(store, false, store.codes.ends_statement(Some(cpu.a()))),
        Scanning::PrEndZ => return_flags(store, false, is_at(store, ')') || store.codes.ends_statement(Some(cpu.a()))),
        Scanning::LookVars => look_for_variable(store),
        Scanning::SyntaxZ | Scanning::CheckEnd | Scanning::UnstackZ => syntax_z(store),
        Scanning::Alpha => return_flags(store, store.codes.letter(cpu.a()).is_some(), false),
        Scanning::Alphanum => return_flags(store, store.codes.name_character(cpu.a()).is_some(), false),
        Scanning::Numeric => return_flags(store, !store.codes.is_digit(cpu.a()), false),
    }
}

fn ch_add(store: &Store) -> u16 {
    store.get(store.map.ch_add)
}

pub(super) fn move_to(store: &mut Store, address: u16) -> Result<()> {
    poke_word(store, store.map.ch_add, address);
    store.machine.cpu.hl = address;
    return_a(store, store.byte(address))
}

fn read_from(store: &mut Store, address: u16) -> Result<()> {
    move_to(store, store.meaningful_after(address.wrapping_sub(1)))?;
    return_flags(store, false, !is_zx81(store) && store.cpu().a() == store.codes.newline)
}

fn current_character(store: &mut Store) -> Result<()> {
    read_from(store, ch_add(store))
}

fn next_character(store: &mut Store) -> Result<()> {
    read_from(store, ch_add(store).wrapping_add(1))
}

/// Notes in FLAGS what type of value was met last.
pub(super) fn note_type(store: &mut Store, is_number: bool) {
    store.set(store.map.numeric_result, is_number);
}

/// Gives whether the value is a number.
fn evaluate(basic: &mut Evaluator) -> Result<bool> {
    let (value, end) = basic.evaluate_at(ch_add(&basic.store))?;
    basic.store.push(value)?;
    let is_number = matches!(value, Value::Number(_));
    note_type(&mut basic.store, is_number);
    read_from(&mut basic.store, end).and(Ok(is_number))
}

fn expect(basic: &mut Evaluator, wants_number: bool) -> Result<()> {
    if evaluate(basic)? == wants_number {
        return_flags(&mut basic.store, false, !wants_number)
    } else {
        Err(Report::Nonsense.into())
    }
}

fn number(basic: &mut Evaluator) -> Result<()> {
    expect(basic, true)
}

fn two_numbers(basic: &mut Evaluator) -> Result<()> {
    number(basic)?;
    if comma_and_number(basic)? { Ok(()) } else { Err(Report::Nonsense.into()) }
}

/// Stacks the number after a comma at CH_ADD, and gives whether there was one.
pub(super) fn comma_and_number(basic: &mut Evaluator) -> Result<bool> {
    current_character(&mut basic.store)?;
    if !is_at(&basic.store, ',') {
        return Ok(false);
    }
    next_character(&mut basic.store)?;
    number(basic).and(Ok(true))
}

fn subscript(basic: &mut Evaluator) -> Result<()> {
    let (Cpu { de, hl: limit, .. }, errors) = (basic.store.machine.cpu.clone(), basic.store.cpu().a());
    number(basic)?;
    let is_wrong = !(1..=limit).contains(&stack::pop_whole(&mut basic.store)?);
    (basic.store.machine.cpu.de, basic.store.machine.cpu.hl) = (de, limit);
    let (errors, borrows) = errors.overflowing_sub(is_wrong.into());
    return_a(&mut basic.store, errors)?;
    return_flags(&mut basic.store, borrows, errors == 0)
}

fn stream(basic: &mut Evaluator) -> Result<()> {
    let is_stream = is_at(&basic.store, '#');
    if is_stream {
        next_character(&mut basic.store)?;
        number(basic)?;
        let number = basic.store.pop();
        channels::stream(&mut basic.store, number).and_then(|stream| channels::select(&mut basic.store, stream))?;
    }
    return_flags(&mut basic.store, !is_stream, false)
}

/// Obeys an item such as `INK 2`, and gives whether there was one.
fn colour_item(basic: &mut Evaluator) -> Result<bool> {
    use Keyword::*;
    let keyword = Keyword::from_code(basic.store.model(), basic.store.cpu().a());
    let Some(keyword @ (Ink | Paper | Flash | Bright | Inverse | Over)) = keyword else { return Ok(false) };
    next_character(&mut basic.store)?;
    number(basic)?;
    let value = basic.store.pop();
    items::put_colour(basic, keyword, value).and(Ok(true))
}

fn colour_items(basic: &mut Evaluator) -> Result<()> {
    while colour_item(basic)? {
        current_character(&mut basic.store)?;
        if !is_at(&basic.store, ',') && !is_at(&basic.store, ';') {
            return Err(Report::Nonsense.into());
        }
        next_character(&mut basic.store)?;
    }
    return_flags(&mut basic.store, true, false)
}

fn skip_blank(store: &mut Store) -> Result<()> {
    let length = store.codes.blank_length(store.cpu().a()) as u16;
    if length > 1 {
        store.machine.cpu.hl = store.cpu().hl.wrapping_add(length - 1);
        poke_word(store, store.map.ch_add, store.cpu().hl);
    }
    return_flags(store, length > 0, store.cpu().a() == store.codes.newline)
}

fn skip_hidden_number(store: &mut Store) -> Result<()> {
    let is_marker = store.cpu().a() == store.codes.number_marker;
    if is_marker {
        // A ZX81's HL is already past the marker.
        store.machine.cpu.hl = store.cpu().hl.wrapping_add(NUMBER_LENGTH as u16 + u16::from(!is_zx81(store)));
        if !is_zx81(store) {
            return_a(store, store.byte(store.cpu().hl))?;
        }
    }
    return_flags(store, false, is_marker)
}

fn find_statement(store: &mut Store) -> Result<()> {
    let (mut separator, wanted) = (store.cpu().hl, store.cpu().e());
    loop {
        move_to(store, separator)?;
        store.machine.cpu.set_d(store.cpu().d().wrapping_sub(1));
        if store.cpu().d() == 0 {
            return return_flags(store, false, true);
        }
        next_character(store)?;
        if store.cpu().a() == wanted {
            return return_flags(store, false, false);
        }
        let start = ch_add(store);
        separator = start.wrapping_add(store.codes.statement_length(store.bytes_from(start)) as u16);
        if store.byte(separator) == store.codes.newline {
            move_to(store, separator)?;
            store.machine.cpu.set_d(store.cpu().d().wrapping_sub(1));
            return return_flags(store, true, store.cpu().d() == 0);
        }
    }
}

/// Says whether the character that was read last is this one.
pub(super) fn is_at(store: &Store, character: char) -> bool {
    Some(store.cpu().a()) == charset::code(store.family, character)
}

fn syntax_z(store: &mut Store) -> Result<()> {
    let is_running = store.get(store.map.running);
    store.machine.cpu.set_flag(Cpu::ZERO, !is_running);
    Ok(())
}

pub(super) fn look_for_variable(store: &mut Store) -> Result<()> {
    current_character(store)?;
    let (start, mut name) = (ch_add(store), Vec::new());
    store.codes.letter(store.cpu().a()).ok_or(Report::Nonsense)?;
    while let Some(code) = store.codes.name_character(store.cpu().a()).filter(|_| ch_add(store) < u16::MAX) {
        name.push(code);
        next_character(store)?;
    }
    let is_string = name.len() == 1 && is_at(store, '$');
    if is_string {
        next_character(store)?;
    }
    let has_bracket = is_at(store, '(');
    let kind = match name.len() {
        1 if is_string => variable::Kind::String,
        1 if has_bracket => variable::Kind::NumberArray,
        1 => variable::Kind::Number,
        _ => variable::Kind::LongNumber,
    };
    if name.len() > 1 {
        name = variable::long_name(&name);
    }
    name[0] = kind.first_byte(name[0]) & !TOP_BIT;
    let has_parts = matches!(kind, variable::Kind::String | variable::Kind::NumberArray);
    let next = |&at: &u16| Some(store.next_item(at)).filter(|&next| next > at);
    let found = std::iter::successors(Some(store.get(store.map.vars)), next)
        .take_while(|&at| store.byte(at) != variable::END)
        .find(|&at| store.byte(at) & !TOP_BIT == name[0] && store.bytes_from(at)[1..].starts_with(&name[1..]));
    note_type(store, !is_string);
    store.machine.cpu.hl = found.map_or(start, |at| at.wrapping_add(name.len() as u16 - 1));
    store.machine.cpu.set_c(name[0]);
    return_flags(store, found.is_none(), has_parts && (found.is_some() || has_bracket))
}

//! Reading the BASIC line from CH_ADD on: characters, expressions and the names of variables.

use sinclair_language::charset;
use sinclair_language::layout::variable::{self, TOP_BIT};
use sinclair_language::report::Report;
use sinclair_language::rom::Scanning;
use sinclair_machine::Cpu;

use super::{is_zx81, poke_word, return_a, return_flags};
use crate::eval::Evaluator;
use crate::stop::Result;
use crate::store::{Store, Value};

pub(super) fn call(basic: &mut Evaluator, routine: Scanning) -> Result<()> {
    let (cpu, store) = (basic.store.machine.cpu.clone(), &mut basic.store);
    match routine {
        Scanning::GetChar => read_from(store, ch_add(store)),
        Scanning::NextChar => next_character(store),
        Scanning::ChAddPlus1 => move_to(store, ch_add(store).wrapping_add(1)),
        Scanning::TempPtr1 => move_to(store, cpu.hl.wrapping_add(1)),
        Scanning::TempPtr2 => move_to(store, cpu.hl),
        Scanning::Scanning => evaluate(basic).map(drop),
        Scanning::Expt1num => number(basic),
        Scanning::Next1num => next_character(store).and_then(|()| number(basic)),
        Scanning::Expt2num => two_numbers(basic),
        Scanning::Next2num => next_character(store).and_then(|()| two_numbers(basic)),
        Scanning::ExptExp => expect(basic, false),
        Scanning::LookVars => look_for_variable(store),
        Scanning::SyntaxZ | Scanning::CheckEnd => syntax_z(store),
        Scanning::Alpha => return_flags(store, store.codes.letter(cpu.a()).is_some(), false),
        Scanning::Alphanum => return_flags(store, store.codes.name_character(cpu.a()).is_some(), false),
        Scanning::Numeric => return_flags(store, !store.codes.is_digit(cpu.a()), false),
    }
}

fn ch_add(store: &Store) -> u16 {
    store.get(store.map.ch_add)
}

fn move_to(store: &mut Store, address: u16) -> Result<()> {
    poke_word(store, store.map.ch_add, address);
    store.machine.cpu.hl = address;
    return_a(store, store.byte(address))
}

fn read_from(store: &mut Store, address: u16) -> Result<()> {
    move_to(store, store.meaningful_after(address.wrapping_sub(1)))?;
    return_flags(store, false, !is_zx81(store) && store.cpu().a() == store.codes.newline)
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
    if !is_at(&basic.store, ',') {
        return Err(Report::Nonsense.into());
    }
    next_character(&mut basic.store)?;
    number(basic)
}

/// Says whether the character that was read last is this one.
fn is_at(store: &Store, character: char) -> bool {
    Some(store.cpu().a()) == charset::code(store.family, character)
}

fn syntax_z(store: &mut Store) -> Result<()> {
    let is_running = store.get(store.map.running);
    store.machine.cpu.set_flag(Cpu::ZERO, !is_running);
    Ok(())
}

fn look_for_variable(store: &mut Store) -> Result<()> {
    read_from(store, ch_add(store))?;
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

//! Five-byte numbers where they lie, and the reading of digits.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::rom::{InPlace, Numbers};
use sinclair_language::syntax::tree::Operator;
use sinclair_language::{charset, listing};
use sinclair_machine::Cpu;

use super::{line, return_flags, return_hl, stack};
use crate::eval::operators;
use crate::stop::Result;
use crate::store::{Store, Value};

const LENGTH: u16 = NUMBER_LENGTH as u16;

pub(super) fn call(store: &mut Store, routine: Numbers) -> Result<()> {
    let (cpu, math) = (store.machine.cpu.clone(), store.arithmetic);
    match routine {
        Numbers::StkDigit => match character(store, cpu.a()).to_digit(10) {
            Some(digit) => stack_small(store, digit as u16),
            None => return_flags(store, true, false),
        },
        Numbers::IntToFp => read_number(store, true),
        Numbers::DecToFp => read_number(store, false),
        Numbers::EToFp => {
            let scaled = math.times_power_of_ten(store.pop(), cpu.a() as i8)?;
            stack_number(store, scaled)
        }
        Numbers::UseZero => stack::stack_whole(store, 0),
        Numbers::ChrA => {
            let string = store.temporary(&[cpu.a()])?;
            line::note_type(store, false);
            stack_number(store, string.stacked(cpu.a()))
        }
        Numbers::IntFetch => {
            let [_, sign, low, high, _] = read(store, cpu.hl).to_bytes();
            store.machine.cpu.de = signed(u16::from_le_bytes([low, high]), sign);
            store.machine.cpu.set_c(sign);
            return_hl(store, cpu.hl.wrapping_add(3))
        }
        Numbers::IntStore => {
            let [low, high] = signed(cpu.de, cpu.c()).to_le_bytes();
            write(store, cpu.hl, Number::from_bytes([0, cpu.c(), low, high, 0]))
        }
        Numbers::AdditionEnd => {
            store.machine.poke(cpu.hl.wrapping_add(1), cpu.e());
            store.machine.poke(cpu.hl.wrapping_add(2), cpu.d());
            leave_sign_byte(store);
            Ok(())
        }
        Numbers::AddnOflw => {
            leave_sign_byte(store);
            call_in_place(store, InPlace::FullAddn)
        }
        Numbers::TestZero => {
            let is_zero = math.is_zero(read(store, cpu.hl));
            return_flags(store, is_zero, is_zero)
        }
        Numbers::Fp01 => write(store, cpu.hl, math.truth(cpu.flag(Cpu::CARRY))),
        Numbers::LocMem => {
            store.machine.cpu.bc = cpu.a().wrapping_mul(NUMBER_LENGTH as u8).into();
            return_hl(store, cpu.hl.wrapping_add(store.cpu().bc))
        }
        Numbers::Test5Sp => {
            store.machine.cpu.bc = LENGTH;
            store.test_room(NUMBER_LENGTH, 0)
        }
        Numbers::GetHlDe => return_hl(store, cpu.hl.checked_mul(cpu.de).ok_or(Report::OutOfMemory)?),
        Numbers::DeFromMemory => {
            store.machine.cpu.de = store.machine.peek_word(cpu.de.wrapping_add(1));
            return_hl(store, cpu.de.wrapping_add(2))
        }
    }
}

pub(super) fn call_in_place(store: &mut Store, routine: InPlace) -> Result<()> {
    let (Cpu { de, hl, .. }, math) = (store.machine.cpu.clone(), store.arithmetic);
    let first = read(store, hl);
    let mut binary = |operator| {
        let second = read(store, de);
        operators::apply(store, operator, first, second)
    };
    let result = match routine {
        InPlace::Add => binary(Operator::Add)?,
        InPlace::Subtract => binary(Operator::Subtract)?,
        InPlace::Multiply => binary(Operator::Multiply)?,
        InPlace::Divide => binary(Operator::Divide)?,
        InPlace::Or => binary(Operator::Or)?,
        InPlace::And => binary(Operator::And)?,
        InPlace::FullAddn => math.add(math.restack(first), math.restack(read(store, de)))?,
        InPlace::Exchange => {
            let second = read(store, de);
            (store.machine.cpu.de, store.machine.cpu.hl) = (de.wrapping_add(LENGTH), hl.wrapping_add(LENGTH));
            write(store, de, first).and(Ok(second))?
        }
        InPlace::Negate => math.negate(first),
        InPlace::Abs => operators::function(store, Keyword::Abs, first)?,
        InPlace::Sgn => operators::function(store, Keyword::Sgn, first)?,
        InPlace::Not => operators::function(store, Keyword::Not, first)?,
        InPlace::Less0 => math.truth(first.is_negative()),
        InPlace::Greater0 => math.truth(math.is_positive(first)),
        InPlace::Truncate => math.truncate(first),
        InPlace::Restack => math.restack(first),
        InPlace::RestackTwo => {
            let second = math.restack(read(store, de));
            write(store, de, second).and(Ok(math.restack(first)))?
        }
    };
    write(store, hl, result)
}

/// Points HL and DE at the two numbers again, for compiled code that has added small integers by itself.
fn leave_sign_byte(store: &mut Store) {
    store.machine.cpu.hl = store.cpu().hl.wrapping_sub(1);
    store.machine.cpu.de = store.machine.pop();
}

pub(super) fn read(store: &mut Store, address: u16) -> Number {
    Number::from_bytes(std::array::from_fn(|index| store.machine.peek(address.wrapping_add(index as u16))))
}

fn write(store: &mut Store, address: u16, number: Number) -> Result<()> {
    (0..).zip(number.to_bytes()).for_each(|(offset, byte)| store.machine.poke(address.wrapping_add(offset), byte));
    Ok(())
}

/// A small integer with 255 in its sign byte is stored as 65536 less its size.
fn signed(value: u16, sign: u8) -> u16 {
    if sign == 0 { value } else { value.wrapping_neg() }
}

fn stack_number(store: &mut Store, number: Number) -> Result<()> {
    store.push(Value::Number(number))?;
    stack::point_at_top(store)
}

fn stack_small(store: &mut Store, value: u16) -> Result<()> {
    store.machine.cpu.bc = value;
    stack::stack_whole(store, value)
}

/// Gives the character that a code stands for, among those that a number can have.
fn character(store: &Store, code: u8) -> char {
    "0123456789.Ee+-".chars().find(|&known| charset::code(store.family, known) == Some(code)).unwrap_or(' ')
}

/// Stacks the number that is spelt at CH_ADD, and moves past it.
fn read_number(store: &mut Store, is_whole: bool) -> Result<()> {
    const DIGIT_TIME: u32 = 4500;
    let start = store.get(store.map.ch_add);
    let mut before = ' ';
    let is_part = |&&code: &&u8| {
        let next = character(store, code);
        let follows_e = std::mem::replace(&mut before, next).eq_ignore_ascii_case(&'e');
        next.is_ascii_digit() || !is_whole && (matches!(next, '.' | 'E' | 'e') || follows_e && next != ' ')
    };
    let length = store.bytes_from(start).iter().take_while(is_part).count();
    let number = match &store.bytes_from(start)[..length] {
        [] => Number::ZERO,
        codes => Number::from_bytes(listing::number_value(store.model(), codes).ok_or(Report::NumberTooBig)?),
    };
    store.spend(DIGIT_TIME * length as u32);
    stack_number(store, number)?;
    line::move_to(store, start.wrapping_add(length as u16))?;
    return_flags(store, true, false)
}

//! Reading the BASIC line from CH_ADD on: characters, expressions and the names of variables.

use sinclair_language::charset;
use sinclair_language::report::Report;
use sinclair_machine::Cpu;

use super::{Landmarks, NONE, Section, answer, cpu, entry, give_a, is_zx81, poke_word};
use crate::runtime::{Core, END_OF_VARIABLES, Result, Value};

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "Reading the BASIC line", replaces_image: false, entries: &[
    entry([0x0018, 0x0018, 0x0018], "GET-CHAR", 60, "`RST 24`. A = the character at CH_ADD, after any blanks; HL = CH_ADD.",
        |core| read_from(core, ch_add(core))),
    entry([0x0020, 0x0020, 0x0020], "NEXT-CHAR", 150, "`RST 32`. The same for the next character.", next_character),
    entry([0x0049, 0x0074, 0x0074], "CH-ADD+1", 55, "Adds 1 to CH_ADD. A = the byte there; HL = CH_ADD.",
        |core| move_to(core, ch_add(core).wrapping_add(1))),
    entry([0x004C, 0x0077, 0x0077], "TEMP-PTR1", 40, "The same, from HL.", |core| move_to(core, cpu(core).hl.wrapping_add(1))),
    entry([0x004D, 0x0078, 0x0078], "TEMP-PTR2", 35, "CH_ADD = HL. A = the byte there.", |core| move_to(core, cpu(core).hl)),
    entry([0x0F55, 0x24FB, 0x2854], "SCANNING", 300,
        "Stacks the value of the expression at CH_ADD, and sets bit 6 of FLAGS if it is a number. A = the character after it.",
        |core| evaluate(core).map(drop)),
    entry([0x0D92, 0x1C82, 0x1BE5], "EXPT-1NUM", 350, "The same, with report C unless it is a number.", number),
    entry([NONE, 0x1C81, 0x1BE4], "NEXT-1NUM", 500, "NEXT-CHAR, then EXPT-1NUM.", |core| next_character(core).and_then(|()| number(core))),
    entry([NONE, 0x1C7A, 0x1BDD], "EXPT-2NUM", 850, "Stacks two numbers that have a comma between them.", two_numbers),
    entry([NONE, 0x1C79, 0x1BDC], "NEXT-2NUM", 1000, "NEXT-CHAR, then EXPT-2NUM.",
        |core| next_character(core).and_then(|()| two_numbers(core))),
    entry([NONE, 0x1C8C, 0x1BEF], "EXPT-EXP", 350, "SCANNING, with report C unless it is a string.", |core| expect(core, false)),
    entry([0x111C, 0x28B2, 0x2C70], "LOOK-VARS", 900,
        "Looks for the variable named at CH_ADD. If found, no carry, and HL = the last byte of its name. Zero for an array or a string.",
        look_for_variable),
    entry([0x0DA6, 0x2530, 0x2889], "SYNTAX-Z", 30, "Zero if syntax is being checked, and so not while a program runs.", syntax_z),
    entry([NONE, 0x1BEE, 0x1B44], "CHECK-END", 60, "Returns, as it does while a program runs.", syntax_z),
    entry([0x14CE, 0x2C8D, 0x304B], "ALPHA", 45, "Carry if A is a letter.",
        |core| answer(core, core.codes.letter(cpu(core).a()).is_some(), false)),
    entry([0x14D2, 0x2C88, 0x3046], "ALPHANUM", 80, "Carry if A is a letter or a digit.",
        |core| answer(core, core.codes.name_character(cpu(core).a()).is_some(), false)),
    entry([NONE, 0x2D1B, 0x30D9], "NUMERIC", 35, "No carry if A is a digit.",
        |core| answer(core, !core.codes.is_digit(cpu(core).a()), false)),
]};

/// Bits of FLAGS.
const IS_NUMBER: u8 = 0x40;
const IS_RUNNING: u8 = 0x80;
/// The parts of a variable's first byte.
const LETTER: u8 = 0x1F;
const SHORT: u8 = 0x40;
const SIMPLE_NUMBER: u8 = 0x20;
const TOP_BIT: u8 = 0x80;

fn ch_add(core: &Core) -> u16 {
    core.word(core.layout.ch_add)
}

fn move_to(core: &mut Core, address: u16) -> Result<()> {
    poke_word(core, core.layout.ch_add, address);
    core.machine.cpu.hl = address;
    give_a(core, core.peek(address))
}

fn read_from(core: &mut Core, address: u16) -> Result<()> {
    move_to(core, core.meaningful_after(address.wrapping_sub(1)))?;
    answer(core, false, !is_zx81(core) && cpu(core).a() == core.codes.newline)
}

fn next_character(core: &mut Core) -> Result<()> {
    read_from(core, ch_add(core).wrapping_add(1))
}

/// Notes in FLAGS what type of value was met last.
pub(super) fn note_type(core: &mut Core, is_number: bool) {
    let flags = Landmarks::of(core.model()).basic_flags;
    core.set(flags, core.peek(flags) & !IS_NUMBER | if is_number { IS_NUMBER } else { 0 });
}

/// Gives whether the value is a number.
fn evaluate(core: &mut Core) -> Result<bool> {
    let (value, end) = core.evaluate_at(ch_add(core))?;
    core.push(value)?;
    let is_number = matches!(value, Value::Number(_));
    note_type(core, is_number);
    read_from(core, end).and(Ok(is_number))
}

fn expect(core: &mut Core, wants_number: bool) -> Result<()> {
    if evaluate(core)? == wants_number { answer(core, false, !wants_number) } else { Err(Report::Nonsense.into()) }
}

fn number(core: &mut Core) -> Result<()> {
    expect(core, true)
}

fn two_numbers(core: &mut Core) -> Result<()> {
    number(core)?;
    if !is_at(core, ',') {
        return Err(Report::Nonsense.into());
    }
    next_character(core)?;
    number(core)
}

/// Whether the character that was read last is this one.
fn is_at(core: &Core, character: char) -> bool {
    Some(cpu(core).a()) == charset::code(core.model().family(), character)
}

fn syntax_z(core: &mut Core) -> Result<()> {
    let flags = core.peek(Landmarks::of(core.model()).basic_flags);
    core.machine.cpu.set_flag(Cpu::ZERO, flags & IS_RUNNING == 0);
    Ok(())
}

fn look_for_variable(core: &mut Core) -> Result<()> {
    read_from(core, ch_add(core))?;
    let (start, mut name) = (ch_add(core), Vec::new());
    core.codes.letter(cpu(core).a()).ok_or(Report::Nonsense)?;
    while let Some(code) = core.codes.name_character(cpu(core).a()).filter(|_| ch_add(core) < u16::MAX) {
        name.push(code);
        next_character(core)?;
    }
    let is_string = name.len() == 1 && is_at(core, '$');
    if is_string {
        next_character(core)?;
    }
    let has_bracket = is_at(core, '(');
    let kind = match name.len() {
        1 if is_string => SHORT,
        1 if has_bracket => 0,
        1 => SHORT | SIMPLE_NUMBER,
        _ => SIMPLE_NUMBER,
    };
    name[0] = name[0] & LETTER | kind;
    if let [_, .., last] = &mut name[..] {
        *last |= TOP_BIT;
    }
    let next = |&at: &u16| Some(core.next_item(at)).filter(|&next| next > at);
    let found = std::iter::successors(Some(core.word(core.layout.vars)), next)
        .take_while(|&at| core.peek(at) != END_OF_VARIABLES)
        .find(|&at| core.peek(at) & !TOP_BIT == name[0] && core.bytes_from(at)[1..].starts_with(&name[1..]));
    note_type(core, !is_string);
    core.machine.cpu.hl = found.map_or(start, |at| at.wrapping_add(name.len() as u16 - 1));
    core.machine.cpu.set_c(name[0]);
    answer(core, found.is_none(), kind & SIMPLE_NUMBER == 0 && (found.is_some() || has_bracket))
}

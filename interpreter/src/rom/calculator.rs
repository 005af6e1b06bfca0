//! The calculator: RST 40 is followed by a program of one-byte operations on the calculator stack.
//!
//! The two families number them differently. The byte's top bit marks the four kinds that carry a number of their own.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::number::{Number, Relation};
use sinclair_language::rom::Calculator;
use sinclair_language::syntax::tree::Operator;

use super::{is_zx81, jump, stack};
use crate::eval::{Evaluator, operators};
use crate::firmware;
use crate::firmware::spectrum::channels;
use crate::host::End;
use crate::stop::Result;
use crate::store::{Span, Store, Value};

pub(super) fn call(basic: &mut Evaluator, routine: Calculator) -> Result<()> {
    use Calculator::*;
    if matches!(routine, FpCalc | Calculate | Val) {
        basic.store.set(basic.store.map.breg, basic.store.cpu().b());
    }
    if matches!(routine, FpCalc | Calculate | GenEnt2) {
        return calculate(basic);
    }
    // The other routines are named after their operations.
    let row = OPERATIONS.iter().find(|row| row.1 == routine.name());
    let &(_, _, time, operation) = row.ok_or(End::Rom(basic.store.cpu().pc))?;
    basic.store.spend(time);
    operate(basic, operation)?;
    stack::point_at_top(&mut basic.store)
}

const RESTART: u16 = 0x0028;
/// This is the time for fetching an operation and finding its routine.
const DISPATCH_TIME: u32 = 230;
/// This is what the Spectrum's `e-to-fp` finds in A, where it expects the power of ten: its own number, doubled.
const STRAY_POWER: i8 = 0x78;
/// A literal's exponent is stored this much too small.
const EXPONENT_BIAS: u8 = 0x50;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    JumpIfTrue,
    Jump,
    CountDown,
    End,
    /// This is the operation whose number is in BREG.
    Indirect,
    Exchange,
    Delete,
    Duplicate,
    Literal,
    Binary(Operator),
    /// BREG says which comparison, whichever of the twelve was asked for.
    Compare,
    StringAnd,
    Join,
    Negate,
    Function(Keyword),
    IsNegative,
    IsPositive,
    Modulus,
    ReduceAngle,
    Truncate,
    TimesPowerOfTen,
    Restack,
    Code,
    Len,
    /// BREG says whether it is VAL or VAL$.
    Val,
    Str,
    Chr,
    Peek,
    In,
    Usr,
    Udg,
    ReadStream,
}

/// Its number on the ZX81 and on the others, its name, its T-states and what it does.
type Row = ([u8; 2], &'static str, u32, Operation);
pub(super) const LACKING: u8 = 0xFF;

#[rustfmt::skip]
pub(super) const OPERATIONS: [Row; 62] = {
    use Operation::*;
    use Operator::{Add, And, Divide, Multiply, Or, Power, Subtract};
    [
        ([0x00, 0x00], "jump-true", 60, JumpIfTrue), ([0x01, 0x01], "exchange", 300, Exchange),
        ([0x02, 0x02], "delete", 10, Delete), ([0x03, 0x03], "subtract", 900, Binary(Subtract)),
        ([0x04, 0x04], "multiply", 2500, Binary(Multiply)), ([0x05, 0x05], "division", 6800, Binary(Divide)),
        ([0x06, 0x06], "to-power", 365_000, Binary(Power)), ([0x07, 0x07], "or", 100, Binary(Or)),
        ([0x08, 0x08], "no-&-no", 100, Binary(And)), ([0x09, 0x09], "no-l-eql", 2000, Compare),
        ([0x0A, 0x0A], "no-gr-eql", 2400, Compare), ([0x0B, 0x0B], "nos-neql", 2000, Compare),
        ([0x0C, 0x0C], "no-grtr", 2000, Compare), ([0x0D, 0x0D], "no-less", 2400, Compare),
        ([0x0E, 0x0E], "nos-eql", 2000, Compare), ([0x0F, 0x0F], "addition", 700, Binary(Add)),
        ([0x10, 0x10], "str-&-no", 80, StringAnd), ([0x11, 0x11], "str-l-eql", 1800, Compare),
        ([0x12, 0x12], "str-gr-eql", 2100, Compare), ([0x13, 0x13], "strs-neql", 1800, Compare),
        ([0x14, 0x14], "str-grtr", 1800, Compare), ([0x15, 0x15], "str-less", 2100, Compare),
        ([0x16, 0x16], "strs-eql", 1800, Compare), ([0x17, 0x17], "strs-add", 3000, Join),
        ([LACKING, 0x18], "val$", 3000, Val), ([LACKING, 0x19], "usr-$", 700, Udg),
        ([LACKING, 0x1A], "read-in", 4000, ReadStream), ([0x18, 0x1B], "negate", 150, Negate),
        ([0x19, 0x1C], "code", 900, Code), ([0x1A, 0x1D], "val", 3000, Val), ([0x1B, 0x1E], "len", 900, Len),
        ([0x1C, 0x1F], "sin", 132_000, Function(Keyword::Sin)), ([0x1D, 0x20], "cos", 138_000, Function(Keyword::Cos)),
        ([0x1E, 0x21], "tan", 278_000, Function(Keyword::Tan)), ([0x1F, 0x22], "asn", 585_000, Function(Keyword::Asn)),
        ([0x20, 0x23], "acs", 590_000, Function(Keyword::Acs)), ([0x21, 0x24], "atn", 200_000, Function(Keyword::Atn)),
        ([0x22, 0x25], "ln", 220_000, Function(Keyword::Ln)), ([0x23, 0x26], "exp", 135_000, Function(Keyword::Exp)),
        ([0x24, 0x27], "int", 2100, Function(Keyword::Int)), ([0x25, 0x28], "sqr", 365_000, Function(Keyword::Sqr)),
        ([0x26, 0x29], "sgn", 330, Function(Keyword::Sgn)), ([0x27, 0x2A], "abs", 150, Function(Keyword::Abs)),
        ([0x28, 0x2B], "peek", 1900, Peek), ([LACKING, 0x2C], "in", 1900, In), ([0x29, 0x2D], "usr-no", 1200, Usr),
        ([0x2A, 0x2E], "str$", 3000, Str), ([0x2B, 0x2F], "chr$", 3500, Chr), ([0x2C, 0x30], "not", 240, Function(Keyword::Not)),
        ([0x2D, 0x31], "duplicate", 300, Duplicate), ([0x2E, 0x32], "n-mod-m", 20_000, Modulus), ([0x2F, 0x33], "jump", 60, Jump),
        ([0x30, 0x34], "stk-data", 500, Literal), ([0x31, 0x35], "dec-jr-nz", 100, CountDown),
        ([0x32, 0x36], "less-0", 240, IsNegative), ([0x33, 0x37], "greater-0", 260, IsPositive),
        ([0x34, 0x38], "end-calc", 0, End), ([0x35, 0x39], "get-argt", 28_000, ReduceAngle),
        ([0x36, 0x3A], "truncate", 280, Truncate), ([0x37, 0x3B], "fp-calc-2", 0, Indirect),
        ([0x38, 0x3C], "e-to-fp", 50_000, TimesPowerOfTen), ([LACKING, 0x3D], "re-stack", 200, Restack),
    ]
};

/// The low three bits of the operation's number choose among these.
const RELATIONS: [Relation; 8] = {
    use Relation::*;
    [Equal, LessOrEqual, GreaterOrEqual, NotEqual, Greater, Less, Equal, Equal]
};

/// The calculator's own program counter.
struct Program(u16);

impl Program {
    fn next_byte(&mut self, store: &mut Store) -> u8 {
        self.0 = self.0.wrapping_add(1);
        store.machine.peek(self.0.wrapping_sub(1))
    }

    /// The distance is counted from its own byte.
    fn branch(&mut self, store: &mut Store, is_taken: bool) {
        let (from, distance) = (self.0, self.next_byte(store) as i8);
        if is_taken {
            self.0 = from.wrapping_add_signed(distance.into());
        }
    }

    /// The first byte says how many of the mantissa's follow, and holds the exponent unless that follows too.
    fn literal(&mut self, store: &mut Store) -> Number {
        let first = self.next_byte(store);
        let exponent = if first & 0x3F == 0 { self.next_byte(store) } else { first & 0x3F };
        let mut bytes = [exponent.wrapping_add(EXPONENT_BIAS), 0, 0, 0, 0];
        bytes[1..=usize::from(first >> 6) + 1].fill_with(|| self.next_byte(store));
        Number::from_bytes(bytes)
    }
}

fn calculate(basic: &mut Evaluator) -> Result<()> {
    let mut program = Program(basic.store.machine.pop());
    let mut indirect = None;
    loop {
        basic.store.spend(DISPATCH_TIME);
        basic.check_alarm()?;
        let code = indirect.take().unwrap_or_else(|| program.next_byte(&mut basic.store));
        if code >= 0x80 {
            operate_with_number(&mut basic.store, code, &mut program)?;
            continue;
        }
        let row = OPERATIONS.iter().find(|row| row.0[usize::from(!is_zx81(&basic.store))] == code);
        // The ROM would jump to whatever follows its table.
        let &(_, _, time, operation) = row.ok_or(End::Rom(RESTART))?;
        basic.store.spend(time);
        match operation {
            Operation::End => {
                return stack::point_at_top(&mut basic.store).and_then(|()| jump(&mut basic.store, program.0));
            }
            Operation::Indirect => indirect = Some(basic.store.get(basic.store.map.breg)),
            Operation::Jump => program.branch(&mut basic.store, true),
            Operation::JumpIfTrue => {
                // It looks at just the byte that is not 0 in the machine's own 1.
                let is_true = basic.store.pop().to_bytes()[if is_zx81(&basic.store) { 0 } else { 2 }] != 0;
                program.branch(&mut basic.store, is_true);
            }
            Operation::CountDown => {
                basic.store.set(basic.store.map.breg, basic.store.get(basic.store.map.breg).wrapping_sub(1));
                let goes_on = basic.store.get(basic.store.map.breg) != 0;
                program.branch(&mut basic.store, goes_on);
            }
            Operation::Literal => {
                let number = program.literal(&mut basic.store);
                push(&mut basic.store, number)?;
            }
            _ => operate(basic, operation)?,
        }
    }
}

fn push(store: &mut Store, number: Number) -> Result<()> {
    store.push(Value::Number(number))
}

fn memory(store: &Store, index: u8) -> u16 {
    store.get(store.map.mem).wrapping_add(u16::from(index) * NUMBER_LENGTH as u16)
}

fn set_memory(store: &mut Store, index: u8, number: Number) {
    for (offset, byte) in (0..).zip(number.to_bytes()) {
        store.machine.memory.write(memory(store, index).wrapping_add(offset), byte);
    }
}

/// Sums a series of so many terms, stacks a constant, or stores to or fetches from a memory.
fn operate_with_number(store: &mut Store, code: u8, program: &mut Program) -> Result<()> {
    const COPY_TIME: u32 = 420;
    const TERM_TIME: u32 = 13_000;
    let (math, index) = (store.arithmetic, code & 0x1F);
    store.spend(COPY_TIME);
    let result = match code {
        ..0xA0 => {
            let terms: Vec<Number> = (0..index).map(|_| program.literal(store)).collect();
            store.spend(TERM_TIME * u32::from(index));
            math.series(store.pop(), &terms)?
        }
        0xA0..0xC0 => {
            let constants = [math.whole(0), math.whole(1), Number::HALF, Number::HALF_PI, math.whole(10)];
            *constants.get(usize::from(index)).ok_or(End::Rom(RESTART))?
        }
        0xC0..0xE0 => {
            let top = store.pop();
            set_memory(store, index, top);
            top
        }
        _ => store.number_at(memory(store, index)),
    };
    push(store, result)
}

/// Carries out the operations that need nothing of the program.
fn operate(basic: &mut Evaluator, operation: Operation) -> Result<()> {
    use Operation::*;
    let (math, top) = (basic.store.arithmetic, basic.store.pop());
    let (string, breg) = (Span::unstacked(top), basic.store.get(basic.store.map.breg));
    let result = match operation {
        Delete => return Ok(()),
        Exchange => {
            let under = basic.store.pop();
            push(&mut basic.store, top).and(Ok(under))?
        }
        Duplicate => push(&mut basic.store, top).and(Ok(top))?,
        Binary(operator) => {
            let left = basic.store.pop();
            operators::apply(&mut basic.store, operator, left, top)?
        }
        Compare => {
            let (left, relation) = (basic.store.pop(), RELATIONS[usize::from(breg & 7)]);
            let is_of_strings = breg.wrapping_sub(9) & 8 != 0;
            math.truth(match is_of_strings {
                true => basic.store.relate_strings(relation, Span::unstacked(left), string),
                false => math.relate(relation, left, top)?,
            })
        }
        StringAnd => Span::unstacked(basic.store.pop()).only_if(top).stacked(0),
        Join => {
            let left = Span::unstacked(basic.store.pop());
            basic.store.join(left, string)?.stacked(0)
        }
        Negate => math.negate(top),
        Function(keyword) => operators::function(&mut basic.store, keyword, top)?,
        IsNegative => math.truth(top.is_negative()),
        IsPositive => math.truth(math.is_positive(top)),
        Modulus => {
            let (remainder, quotient) = math.modulus(basic.store.pop(), top)?;
            set_memory(&mut basic.store, 0, quotient);
            push(&mut basic.store, remainder).and(Ok(quotient))?
        }
        ReduceAngle => {
            let (angle, is_cosine_negative) = math.reduce_angle(top)?;
            set_memory(&mut basic.store, 0, math.truth(is_cosine_negative));
            angle
        }
        Truncate => math.truncate(top),
        TimesPowerOfTen if is_zx81(&basic.store) => {
            let (size, is_negative) = math.round(top).unwrap_or((u16::MAX, top.is_negative()));
            let power = i8::try_from(size).unwrap_or(i8::MAX);
            math.times_power_of_ten(basic.store.pop(), if is_negative { -power } else { power })?
        }
        TimesPowerOfTen => math.times_power_of_ten(top, STRAY_POWER)?,
        Restack => math.restack(top),
        Code => math.whole(basic.store.text(string).first().map_or(0, |&code| code.into())),
        Len => math.whole(string.length),
        Val => basic.val_of(basic.store.text(string).to_vec(), !is_zx81(&basic.store) && breg < 0x1D)?,
        Str => firmware::str_function(basic, top)?.stacked(0),
        Chr => basic.store.to_byte(top).and_then(|code| basic.store.temporary(&[code]))?.stacked(0),
        Peek => math.whole(basic.store.to_word(top).map(|address| basic.store.machine.peek(address))?.into()),
        In => math.whole(basic.store.to_word(top).map(|port| basic.store.machine.input(port))?.into()),
        Usr => basic.store.to_word(top).and_then(|address| basic.call_usr(address))?,
        Udg => operators::udg_address(&mut basic.store, string)?,
        ReadStream => {
            let code = channels::read_stream(basic, top)?;
            basic.store.temporary(code.as_slice())?.stacked(0)
        }
        JumpIfTrue | Jump | CountDown | End | Indirect | Literal => top,
    };
    push(&mut basic.store, result)
}

#[test]
fn each_routine_is_named_after_an_operation() {
    let section = sinclair_language::rom::SECTIONS.into_iter().find(|section| section.title == "The calculator");
    for entry in &section.unwrap().entries[Calculator::GenEnt2 as usize + 1..] {
        assert!(OPERATIONS.iter().any(|row| row.1 == entry.name), "{}", entry.name);
    }
}

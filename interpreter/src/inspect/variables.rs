//! The variables area, read out as text.

use std::fmt;

use sinclair_language::listing;
use sinclair_language::syntax::text::NUMBER_LENGTH;

use crate::runtime::{COMMAND_LINE, Core, END_OF_VARIABLES, Span, Value};

/// The top three bits of a variable's first byte. A loop's variable has all three set.
const STRING: u8 = 0b010;
const NUMBER: u8 = 0b011;
const NUMBER_ARRAY: u8 = 0b100;
const LONG_NUMBER: u8 = 0b101;
const STRING_ARRAY: u8 = 0b110;
const LOOP: u8 = 0b111;

/// A value, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Datum {
    /// As PRINT gives it, and the five bytes, which can differ where the digits don't.
    Number(String, [u8; 5]),
    /// In the plain form of listings.
    String(String),
}

impl Datum {
    pub(super) fn of(core: &Core, value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(core.arithmetic.print(number), number.to_bytes()),
            Value::String(span) => Self::String(listing::characters(core.model().family(), core.text(span))),
        }
    }

    /// Whether it is a number other than 0, as IF asks.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Number(digits, _) if digits != "0")
    }
}

/// A string is shown in quotes.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(digits, _) => f.write_str(digits),
            Self::String(text) => write!(f, "\"{}\"", text.replace('"', "\"\"")),
        }
    }
}

/// A variable or an array.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// With its `$`, if it has one.
    pub name: String,
    /// As DIM gave them. A simple variable has none.
    pub dimensions: Vec<u16>,
    /// The value, or the elements with the last subscript changing fastest. A string array's are its whole strings.
    pub values: Vec<Datum>,
    /// What FOR has stored with it.
    pub control: Option<Loop>,
}

/// The rest of a FOR loop's variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// What followed TO.
    pub limit: Datum,
    /// What followed STEP.
    pub step: Datum,
    /// The line of the FOR, or 0 for a direct command.
    pub line: u16,
}

/// A damaged area is read as far as it makes sense.
pub(super) fn all(core: &Core) -> Vec<Variable> {
    let (mut at, end) = (core.word(core.layout.vars), core.word(core.layout.e_line));
    let mut variables = Vec::new();
    while core.peek(at) != END_OF_VARIABLES
        && let next = core.next_item(at)
        && at < next
        && next <= end
        && let Some(variable) = read(core, at, next)
    {
        variables.push(variable);
        at = next;
    }
    variables
}

fn read(core: &Core, start: u16, end: u16) -> Option<Variable> {
    let number = |address| Datum::of(core, Value::Number(core.number_at(address)));
    let string = |address, length| Datum::of(core, Value::String(Span { address, length }));
    let (kind, step) = (core.peek(start) >> 5, NUMBER_LENGTH as u16);
    let mut name = vec![core.peek(start) & 0x1F | core.codes.a & 0xE0];
    let (mut dimensions, mut control) = (Vec::new(), None);
    let values = match kind {
        NUMBER => vec![number(start + 1)],
        LONG_NUMBER => {
            name.extend((start + 1..end - step).map(|address| core.peek(address) & 0x7F));
            vec![number(end - step)]
        }
        LOOP => {
            let line = core.word(start + 1 + 3 * step).wrapping_sub(u16::from(core.layout.statements.is_none()));
            let line = if line == COMMAND_LINE { 0 } else { line };
            control = Some(Loop { limit: number(start + 1 + step), step: number(start + 1 + 2 * step), line });
            vec![number(start + 1)]
        }
        STRING => vec![string(start.checked_add(3)?, (end - start).checked_sub(3)?)],
        NUMBER_ARRAY | STRING_ARRAY => {
            let sizes = start.checked_add(4)?;
            let first = sizes.checked_add(2 * u16::from(core.peek(sizes - 1)))?;
            dimensions = (sizes..first).step_by(2).map(|address| core.word(address)).collect();
            let size = if kind == STRING_ARRAY { *dimensions.last().filter(|&&size| size > 0)? } else { step };
            let element = |address| if kind == STRING_ARRAY { string(address, size) } else { number(address) };
            (first..end).step_by(size.into()).map(element).collect()
        }
        _ => return None,
    };
    let suffix = if matches!(kind, STRING | STRING_ARRAY) { "$" } else { "" };
    Some(Variable { name: listing::characters(core.model().family(), &name) + suffix, dimensions, values, control })
}

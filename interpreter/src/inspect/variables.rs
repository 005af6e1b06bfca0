//! The variables area, read out as text.

use std::fmt;

use sinclair_language::layout::line::DIRECT_COMMAND;
use sinclair_language::layout::variable;
use sinclair_language::listing;
use sinclair_language::number::Number;

use crate::store::{Store, Value};

/// A value, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Datum {
    /// These are a number's digits as PRINT gives them, and its five bytes, which can differ where the digits don't.
    Number(String, [u8; 5]),
    /// This is a string, in the plain form of listings.
    String(String),
}

impl Datum {
    pub(super) fn of(store: &Store, value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(store.arithmetic.print(number), number.to_bytes()),
            Value::String(span) => Self::String(listing::characters(store.family, store.text(span))),
        }
    }

    /// Says whether it is a number other than 0, as IF asks.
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
    /// The name includes its `$`, if it has one.
    pub name: String,
    /// These are the sizes that DIM gave. A simple variable has none.
    pub dimensions: Vec<u16>,
    /// This is the value, or the elements with the last subscript changing fastest. A string array's are its whole
    /// strings.
    pub values: Vec<Datum>,
    /// This is what FOR has stored with it.
    pub control: Option<Loop>,
}

/// The rest of a FOR loop's variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// This is what followed TO.
    pub limit: Datum,
    /// This is what followed STEP.
    pub step: Datum,
    /// This is the line of the FOR, or 0 for a direct command.
    pub line: u16,
}

/// A damaged area is read as far as it makes sense.
pub(super) fn all(store: &Store) -> Vec<Variable> {
    let (start, end) = (store.get(store.map.vars), store.get(store.map.e_line));
    let area = store.machine.memory.slice(start, end.saturating_sub(start).into());
    variable::all(store.family, area).map_while(|stored| read(store, stored)).collect()
}

fn read(store: &Store, stored: variable::Stored) -> Option<Variable> {
    let number = |bytes| Datum::of(store, Value::Number(Number::from_bytes(bytes)));
    let string = |codes| Datum::String(listing::characters(store.family, codes));
    let values = match stored.dimensions.last() {
        _ if !stored.kind.is_string() => stored.data.as_chunks().0.iter().copied().map(number).collect(),
        None => vec![string(stored.data)],
        Some(0) => return None,
        Some(&length) => stored.data.chunks(length.into()).map(string).collect(),
    };
    let control = stored.control.map(|control| Loop {
        limit: number(control.limit),
        step: number(control.step),
        line: if control.line == DIRECT_COMMAND { 0 } else { control.line },
    });
    let name = listing::characters(store.family, &stored.name) + if stored.kind.is_string() { "$" } else { "" };
    Some(Variable { name, dimensions: stored.dimensions, values, control })
}

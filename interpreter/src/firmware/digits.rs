//! Turning a number into the characters that PRINT and STR$ give.

use sinclair_language::charset;
use sinclair_language::number::Number;

use crate::stop::Result;
use crate::store::{Span, Store, Value};

/// Gives a number as PRINT shows it, in the machine's codes.
pub(crate) fn of_number(store: &mut Store, number: Number) -> Vec<u8> {
    let text = store.arithmetic.print(number);
    store.spend(store.costs.of_printing(number));
    text.chars().filter_map(|character| charset::code(store.family, character)).collect()
}

/// Carries out STR$.
pub(crate) fn in_work_space(store: &mut Store, number: Number) -> Result<Span> {
    let digits = of_number(store, number);
    let span = store.temporary(&digits)?;
    // The ROM starts by taking one byte, which ends up after the digits.
    store.reserve(1)?;
    if store.arithmetic.print_leaves_zero(number) {
        store.push(Value::Number(Number::ZERO))?;
    }
    Ok(span)
}

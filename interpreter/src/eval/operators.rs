//! Operators and functions on values that have been worked out, with the time that they take. The ROM's calculator
//! shares them.

use sinclair_language::charset::FIRST_UDG;
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::UDG;
use sinclair_language::number::{Fault, Number, Relation};
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Operator;

use crate::cost;
use crate::stop::Result;
use crate::store::{Span, Store};

/// There are this many user-defined graphics.
const UDG_COUNT: u8 = 21;

#[inline(always)]
pub(crate) fn apply(store: &mut Store, operator: Operator, left: Number, right: Number) -> Result<Number> {
    let arithmetic = store.arithmetic;
    let (result, floating_cost) = match operator {
        Operator::Add => (arithmetic.add(left, right)?, store.costs.floating_sum),
        Operator::Subtract => (arithmetic.subtract(left, right)?, store.costs.floating_sum),
        Operator::Multiply => (arithmetic.multiply(left, right)?, store.costs.floating_product),
        Operator::Divide => return Ok(arithmetic.divide(left, right)?),
        Operator::Power => {
            spend_raising(store, left);
            return Ok(arithmetic.power(left, right)?);
        }
        Operator::And => return Ok(if arithmetic.is_zero(right) { arithmetic.truth(false) } else { left }),
        Operator::Or => return Ok(if arithmetic.is_zero(right) { left } else { arithmetic.truth(true) }),
        Operator::Compare(relation) => return Ok(arithmetic.truth(relate(store, relation, left, right)?)),
    };
    if !result.is_small_integer() {
        store.spend(floating_cost);
    }
    Ok(result)
}

#[inline(always)]
pub(crate) fn relate(store: &mut Store, relation: Relation, left: Number, right: Number) -> Result<bool, Fault> {
    if !(left.is_small_integer() && right.is_small_integer()) {
        store.spend(store.costs.floating_comparison + if left == right { cost::EQUAL_FLOATS } else { 0 });
    }
    store.arithmetic.relate(relation, left, right)
}

pub(crate) fn function(store: &mut Store, function: Keyword, operand: Number) -> Result<Number> {
    let arithmetic = store.arithmetic;
    match function {
        Keyword::Sqr => spend_raising(store, operand),
        // These take the root of one less the operand's square.
        Keyword::Asn | Keyword::Acs => {
            spend_raising(store, arithmetic.subtract(arithmetic.abs(operand), arithmetic.truth(true))?)
        }
        Keyword::Int if operand.is_negative() => store.spend(cost::NEGATIVE_INT),
        _ => {}
    }
    Ok(match function {
        Keyword::Sin => arithmetic.sin(operand)?,
        Keyword::Cos => arithmetic.cos(operand)?,
        Keyword::Tan => arithmetic.tan(operand)?,
        Keyword::Asn => arithmetic.asn(operand)?,
        Keyword::Acs => arithmetic.acs(operand)?,
        Keyword::Atn => arithmetic.atn(operand)?,
        Keyword::Ln => arithmetic.ln(operand)?,
        Keyword::Exp => arithmetic.exp(operand)?,
        Keyword::Int => arithmetic.int(operand)?,
        Keyword::Sqr => arithmetic.sqr(operand)?,
        Keyword::Sgn => arithmetic.sgn(operand),
        Keyword::Abs => arithmetic.abs(operand),
        _ => arithmetic.truth(arithmetic.is_zero(operand)),
    })
}

pub(crate) fn udg_address(store: &mut Store, span: Span) -> Result<Number> {
    let &[code] = store.text(span) else { return Err(Report::InvalidArgument.into()) };
    let graphic = store.codes.letter(code).or(code.checked_sub(FIRST_UDG)).filter(|&graphic| graphic < UDG_COUNT);
    let offset = u16::from(graphic.ok_or(Report::InvalidArgument)?) * 8;
    Ok(store.arithmetic.whole(store.get(UDG).wrapping_add(offset)))
}

fn spend_raising(store: &mut Store, base: Number) {
    store.spend(if base.is_zero() { 0 } else { store.costs.raising });
}

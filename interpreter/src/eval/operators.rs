//! Operators and functions on values that have been worked out, with the time that they take. The ROM's calculator
//! shares them.

use sinclair_language::charset::{FIRST_UDG, UDG_COUNT};
use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::UDG;
use sinclair_language::number::{Arithmetic, Fault, Number, Relation};
use sinclair_language::report::Report;
use sinclair_language::syntax::tree::Operator;

use crate::cost::{self, Calculator};
use crate::stop::Result;
use crate::store::{Span, Store};

#[inline(always)]
pub(crate) fn apply(
    calculator: &mut impl Calculator,
    operator: Operator,
    left: Number,
    right: Number,
) -> Result<Number, Fault> {
    let (arithmetic, costs) = (calculator.arithmetic(), calculator.costs());
    let (result, floating_cost) = match operator {
        Operator::Add => (arithmetic.add(left, right)?, costs.floating_sum),
        Operator::Subtract => (arithmetic.subtract(left, right)?, costs.floating_sum),
        Operator::Multiply => (arithmetic.multiply(left, right)?, costs.floating_product),
        Operator::Divide => return arithmetic.divide(left, right),
        Operator::Power => {
            spend_raising(calculator, left);
            return arithmetic.power(left, right);
        }
        Operator::And => return Ok(if arithmetic.is_zero(right) { arithmetic.truth(false) } else { left }),
        Operator::Or => return Ok(if arithmetic.is_zero(right) { left } else { arithmetic.truth(true) }),
        Operator::Compare(relation) => return Ok(arithmetic.truth(relate(calculator, relation, left, right)?)),
    };
    if !result.is_small_integer() {
        calculator.spend(floating_cost);
    }
    Ok(result)
}

#[inline(always)]
pub(crate) fn relate(
    calculator: &mut impl Calculator,
    relation: Relation,
    left: Number,
    right: Number,
) -> Result<bool, Fault> {
    if !(left.is_small_integer() && right.is_small_integer()) {
        calculator.spend(calculator.costs().floating_comparison + if left == right { cost::EQUAL_FLOATS } else { 0 });
    }
    calculator.arithmetic().relate(relation, left, right)
}

/// Carries out SIN, INT, NOT or another function from a number to a number.
#[inline(always)]
pub(crate) fn function(calculator: &mut impl Calculator, function: Keyword, operand: Number) -> Result<Number, Fault> {
    let arithmetic = calculator.arithmetic();
    match function {
        Keyword::Int => {
            calculator.spend(if operand.is_negative() { cost::NEGATIVE_INT } else { 0 });
            arithmetic.int(operand)
        }
        Keyword::Sqr => {
            spend_raising(calculator, operand);
            arithmetic.sqr(operand)
        }
        Keyword::Asn | Keyword::Acs => {
            // These take the root of one less the operand's square.
            spend_raising(calculator, arithmetic.subtract(arithmetic.abs(operand), arithmetic.truth(true))?);
            if function == Keyword::Asn { arithmetic.asn(operand) } else { arithmetic.acs(operand) }
        }
        Keyword::Sin => arithmetic.sin(operand),
        Keyword::Cos => arithmetic.cos(operand),
        Keyword::Tan => arithmetic.tan(operand),
        Keyword::Atn => arithmetic.atn(operand),
        Keyword::Ln => arithmetic.ln(operand),
        Keyword::Exp => arithmetic.exp(operand),
        Keyword::Sgn => Ok(arithmetic.sgn(operand)),
        Keyword::Abs => Ok(arithmetic.abs(operand)),
        _ => Ok(arithmetic.truth(arithmetic.is_zero(operand))),
    }
}

/// Gives the byte that POKE stores for a value. A negative one counts down from 256.
#[inline(always)]
pub(crate) fn poked_byte(arithmetic: Arithmetic, value: Number) -> Option<u8> {
    let (magnitude, is_negative) = arithmetic.round(value)?;
    u8::try_from(magnitude).ok().map(|byte| if is_negative { byte.wrapping_neg() } else { byte })
}

pub(crate) fn udg_address(store: &mut Store, span: Span) -> Result<Number> {
    let &[code] = store.text(span) else { return Err(Report::InvalidArgument.into()) };
    let graphic = store.codes.letter(code).or(code.checked_sub(FIRST_UDG)).filter(|&graphic| graphic < UDG_COUNT);
    let offset = u16::from(graphic.ok_or(Report::InvalidArgument)?) * 8;
    Ok(store.arithmetic.whole(store.get(UDG).wrapping_add(offset)))
}

#[inline(always)]
fn spend_raising(calculator: &mut impl Calculator, base: Number) {
    calculator.spend(if base.is_zero() { 0 } else { calculator.costs().raising });
}

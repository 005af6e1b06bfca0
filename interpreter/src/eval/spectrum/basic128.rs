//! The operands of the commands that only 128 BASIC has.

use sinclair_language::keyword::Keyword::{self, *};
use sinclair_language::report::Report;

use crate::eval::Evaluator;
use crate::eval::nodes::Expr;
use crate::firmware::spectrum::basic128::{self, play, ram_disk, serial};
use crate::stop::Result;
use crate::store::Span;

pub(super) fn execute(basic: &mut Evaluator, keyword: Keyword, operands: &[Expr]) -> Result<()> {
    require_128_basic(basic)?;
    match (keyword, operands) {
        (Play, _) => strings(basic, operands).and_then(|strings| play::play(basic, &strings)),
        (Spectrum, _) => {
            basic128::switch_to_48_basic(&mut basic.store);
            Err(Report::Ok.into())
        }
        (Cat, []) => ram_disk::catalogue(basic),
        (Erase, [Expr::Str(name)]) => {
            let name = basic.string(name).map(|name| basic.store.text(name).to_vec())?;
            ram_disk::erase(&mut basic.store, &name)
        }
        (Format, [Expr::Str(device), Expr::Num(rate)]) => {
            let device = basic.string(device).map(|device| basic.store.text(device).to_vec())?;
            basic.whole_number(rate).and_then(|rate| serial::format(&mut basic.store, &device, rate))
        }
        (Move, _) => strings(basic, operands).map(drop),
        _ => Err(basic.nonsense(operands)),
    }
}

/// A 128 that has gone over to 48 BASIC knows none of them.
pub(super) fn require_128_basic(basic: &Evaluator) -> Result<()> {
    if basic128::is_active(&basic.store) { Ok(()) } else { Err(Report::Nonsense.into()) }
}

fn strings(basic: &mut Evaluator, operands: &[Expr]) -> Result<Vec<Span>> {
    let string = |operand: &Expr| match operand {
        Expr::Str(string) => basic.string(string),
        Expr::Num(_) => Err(basic.nonsense(std::slice::from_ref(operand))),
    };
    operands.iter().map(string).collect()
}

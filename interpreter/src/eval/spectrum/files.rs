//! The operands of the commands for the tape and the disk.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::tape::NO_AUTOSTART;
use sinclair_language::listing;
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};
use sinclair_machine::Family;

use crate::eval::Evaluator;
use crate::eval::nodes::{Expr, Num, Str, TapePart};
use crate::firmware::spectrum::basic128::ram_disk;
use crate::firmware::spectrum::tape::{self, File, SCREEN_BYTES};
use crate::firmware::spectrum::{disk, quirks};
use crate::stop::{Flow, Result};
use crate::store::Span;

pub(super) fn tape_command(
    basic: &mut Evaluator,
    keyword: Keyword,
    name: &Str,
    part: &TapePart,
    on_ram_disk: bool,
) -> Result<Flow> {
    if on_ram_disk {
        super::basic128::require_128_basic(basic)?;
    }
    let name = basic.string(name)?;
    let name = basic.store.text(name).to_vec();
    tape::start(&mut basic.store, keyword, &name)?;
    let mut operand = |number: &Option<Num>, default| number.as_ref().map_or(Ok(default), |n| basic.whole_number(n));
    let file = match part {
        TapePart::Program { autostart } => {
            let autostart = operand(autostart, NO_AUTOSTART)?;
            File::program(&basic.store, autostart)
        }
        TapePart::Code { start, length } => {
            File::bytes(Span { address: operand(start, 0)?, length: operand(length, 0)? })
        }
        TapePart::Screen => File::bytes(SCREEN_BYTES),
        TapePart::Data(array) => File::array(&mut basic.store, *array, keyword == Keyword::Load)?,
        TapePart::Nonsense => return Err(Report::Nonsense.into()),
    };
    if on_ram_disk {
        ram_disk::carry_out(basic, keyword, file.named(&name))
    } else {
        tape::carry_out(basic, keyword, file, &name)
    }
}

/// Any other form of CAT or MOVE, like ERASE, FORMAT and the TS2068's `LOAD *`, gives the report of a machine with no disk.
pub(super) fn disk_command(basic: &mut Evaluator, keyword: Keyword, operands: &[Expr]) -> Result<Flow> {
    let no_disk = Err(quirks(&basic.store).no_disk.into());
    let [Expr::Str(name), rest @ ..] = operands else { return no_disk };
    let name = file_name(basic, name)?;
    let numbers = rest.iter().map_while(|operand| if let Expr::Num(number) = operand { Some(number) } else { None });
    let numbers: Vec<&Num> = numbers.collect();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_uppercase());
    let is_aerco = quirks(&basic.store).has_timex_basic && numbers.len() == rest.len();
    if is_aerco && keyword == Keyword::Cat && name.is_empty() && numbers.is_empty() {
        return disk::catalogue(basic).map(|()| Flow::Next);
    }
    if !is_aerco || !matches!(keyword, Keyword::Cat | Keyword::Move) || extension.is_none() && numbers.is_empty() {
        return no_disk;
    }
    let numbers = numbers.into_iter().map(|number| basic.whole_number(number)).collect::<Result<Vec<_>>>()?;
    match keyword {
        Keyword::Cat => disk::load(basic, &name, &extension.unwrap_or_default(), numbers.first().copied()),
        _ => disk::save(basic, &name, &extension.unwrap_or_default(), &numbers).map(|()| Flow::Next),
    }
}

/// Gives the name without its drive. The name `"a$"` stands for what `a$` holds.
fn file_name(basic: &mut Evaluator, name: &Str) -> Result<String> {
    let mut span = basic.string(name)?;
    if let [letter, b'$'] = *basic.store.text(span)
        && letter.is_ascii_alphabetic()
    {
        let variable = Name::short(Kind::String, letter.to_ascii_lowercase() - b'a');
        span = basic.string(&Str::Variable(variable))?;
    }
    let codes = match basic.store.text(span) {
        [_, b':', rest @ ..] => rest,
        codes => codes,
    };
    Ok(listing::characters(Family::Spectrum, codes).trim().to_owned())
}

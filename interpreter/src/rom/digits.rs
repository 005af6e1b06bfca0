//! Printing the whole number in a register pair, which every ROM does alike.

use sinclair_language::charset;
use sinclair_machine::Cpu;

use super::return_hl;
use crate::eval::Evaluator;
use crate::stop::Result;
use crate::store::Store;

/// A family's way to send one code.
type Print = fn(&mut Evaluator, u8) -> Result<()>;

/// Like any code from 128 up, it leaves leading zeros out.
const NO_FILLER: u8 = 0xFF;

fn zero(store: &Store) -> u8 {
    charset::code(store.family, '0').unwrap_or_default()
}

/// Prints one decimal place of HL, whose worth is minus BC. E stands in for a zero.
pub(super) fn one_place(basic: &mut Evaluator, print: Print) -> Result<()> {
    let (zero, number, worth) = (zero(&basic.store), basic.store.cpu().hl, basic.store.cpu().bc.wrapping_neg());
    basic.store.machine.cpu.hl = number.checked_rem(worth).unwrap_or(number);
    match (number.checked_div(worth).unwrap_or(0) as u8, basic.store.cpu().e()) {
        (0, 0x80..) => Ok(()),
        (0, filler) => print(basic, filler),
        (digit, _) => {
            basic.store.machine.cpu.de = u16::from_be_bytes([basic.store.cpu().d(), zero]);
            print(basic, zero.wrapping_add(digit))
        }
    }
}

/// `filler` stands in for each leading zero. DE and HL are kept.
fn four_places(basic: &mut Evaluator, number: u16, filler: u8, print: Print) -> Result<()> {
    let Cpu { de, hl, .. } = *basic.store.cpu();
    (basic.store.machine.cpu.de, basic.store.machine.cpu.hl) = (filler.into(), number);
    for worth in [1000u16, 100, 10] {
        basic.store.machine.cpu.bc = worth.wrapping_neg();
        one_place(basic, print)?;
    }
    print(basic, zero(&basic.store).wrapping_add(basic.store.cpu().hl as u8))?;
    (basic.store.machine.cpu.de, basic.store.machine.cpu.hl) = (de, hl);
    Ok(())
}

/// Prints BC. A direct command's line number comes out as 0.
pub(super) fn of_bc(basic: &mut Evaluator, print: Print) -> Result<()> {
    four_places(basic, Some(basic.store.cpu().bc).filter(|&number| number < 0x8000).unwrap_or(0), NO_FILLER, print)
}

/// Prints the line number at HL.
pub(super) fn at_hl(basic: &mut Evaluator, print: Print) -> Result<()> {
    let at = basic.store.cpu().hl;
    four_places(basic, basic.store.word(at).swap_bytes(), basic.store.codes.space, print)?;
    return_hl(&mut basic.store, at.wrapping_add(1))
}

/// Does the second half of those two, for a caller that has pushed DE and HL itself.
pub(super) fn of_hl(basic: &mut Evaluator, print: Print) -> Result<()> {
    four_places(basic, basic.store.cpu().hl, basic.store.cpu().e(), print)?;
    basic.store.machine.cpu.hl = basic.store.machine.pop();
    basic.store.machine.cpu.de = basic.store.machine.pop();
    Ok(())
}

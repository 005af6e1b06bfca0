//! Printing the whole number in a register pair, which every ROM does alike.

use sinclair_language::charset;
use sinclair_machine::Cpu;

use super::{cpu, give_hl};
use crate::runtime::{Core, Result};

/// A family's way to send one code.
type Print = fn(&mut Core, u8) -> Result<()>;

/// Like any code from 128 up, it leaves leading zeros out.
const NO_FILLER: u8 = 0xFF;

fn zero(core: &Core) -> u8 {
    charset::code(core.model().family(), '0').unwrap_or_default()
}

/// Prints one decimal place of HL, whose worth is minus BC. E stands in for a zero.
pub(super) fn one_place(core: &mut Core, print: Print) -> Result<()> {
    let (zero, number, worth) = (zero(core), cpu(core).hl, cpu(core).bc.wrapping_neg());
    core.machine.cpu.hl = number.checked_rem(worth).unwrap_or(number);
    match (number.checked_div(worth).unwrap_or(0) as u8, cpu(core).e()) {
        (0, 0x80..) => Ok(()),
        (0, filler) => print(core, filler),
        (digit, _) => {
            core.machine.cpu.de = u16::from_be_bytes([cpu(core).d(), zero]);
            print(core, zero.wrapping_add(digit))
        }
    }
}

/// `filler` stands in for each leading zero. DE and HL are kept.
fn four_places(core: &mut Core, number: u16, filler: u8, print: Print) -> Result<()> {
    let Cpu { de, hl, .. } = *cpu(core);
    (core.machine.cpu.de, core.machine.cpu.hl) = (filler.into(), number);
    for worth in [1000u16, 100, 10] {
        core.machine.cpu.bc = worth.wrapping_neg();
        one_place(core, print)?;
    }
    print(core, zero(core).wrapping_add(cpu(core).hl as u8))?;
    (core.machine.cpu.de, core.machine.cpu.hl) = (de, hl);
    Ok(())
}

/// Prints BC. A direct command's line number comes out as 0.
pub(super) fn of_bc(core: &mut Core, print: Print) -> Result<()> {
    four_places(core, Some(cpu(core).bc).filter(|&number| number < 0x8000).unwrap_or(0), NO_FILLER, print)
}

/// Prints the line number at HL.
pub(super) fn at_hl(core: &mut Core, print: Print) -> Result<()> {
    let at = cpu(core).hl;
    four_places(core, core.word(at).swap_bytes(), core.codes.space, print)?;
    give_hl(core, at.wrapping_add(1))
}

/// The second half of those two, for a caller that has pushed DE and HL itself.
pub(super) fn of_hl(core: &mut Core, print: Print) -> Result<()> {
    four_places(core, cpu(core).hl, cpu(core).e(), print)?;
    core.machine.cpu.hl = core.machine.pop();
    core.machine.cpu.de = core.machine.pop();
    Ok(())
}

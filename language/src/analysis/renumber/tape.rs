//! Renumbers a program where it lies on a tape.

use sinclair_machine::Family;

use super::numbers::Numbers;
use super::{RenumberError, Renumbering};
use crate::analysis::Finding;
use crate::layout::line::NUMBER_LIMIT;
use crate::layout::zx81::{E_PPC, OLDPPC, S_TOP, VERSN};
use crate::listing::Program;
use crate::media::Tape;

impl Tape {
    /// Renumbers `program`, which starts at `block`. The warnings and refusals are those of [`Program::renumbered`].
    #[doc(hidden)]
    pub fn renumber(
        &mut self,
        block: usize,
        program: &Program,
        how: &Renumbering,
    ) -> Result<Vec<Finding>, RenumberError> {
        let ((renumbered, warnings), numbers) = (program.renumbered(how)?, Numbers::new(program, how)?);
        self.replace_program(block, &renumbered);
        // A ZX81 saves the system variables that name a line, so CONT and EDIT go on where they were.
        if self.family() == Family::Zx81 {
            for variable in [OLDPPC, E_PPC, S_TOP] {
                let saved = &mut self.blocks[block][usize::from(variable.0 - VERSN.0)..][..2];
                if let old @ ..NUMBER_LIMIT = u16::from_le_bytes([saved[0], saved[1]]) {
                    saved.copy_from_slice(&numbers.first_from(old).to_le_bytes());
                }
            }
        }
        Ok(warnings)
    }
}

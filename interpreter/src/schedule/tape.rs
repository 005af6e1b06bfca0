//! The tape that is in the recorder. It never rewinds.

use std::collections::VecDeque;

use sinclair_language::media::Tape;
use sinclair_machine::Family;

use crate::host::Host;

#[derive(Clone, Default)]
pub(crate) struct TapeDeck {
    /// These are still to come.
    pub blocks: VecDeque<Vec<u8>>,
    /// A header that machine code has saved is kept until its data comes, so that the two make one file.
    pub saved_header: Option<Vec<u8>>,
}

impl TapeDeck {
    /// Gives the next block for a LOAD of `name`. At the end of the tape the host may put in another.
    pub fn next_block(&mut self, host: &mut dyn Host, family: Family, name: &str) -> Option<Vec<u8>> {
        if self.blocks.is_empty()
            && let Some(file) = host.next_tape(name)
        {
            let tape = match family {
                Family::Zx81 => Tape::from_p(&file),
                Family::Spectrum => Tape::from_tap(&file),
            };
            self.blocks.extend(tape.map(|tape| tape.blocks).unwrap_or_default());
        }
        self.blocks.pop_front()
    }
}

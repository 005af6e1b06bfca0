//! PLAY: the machine as a stage for the language's sequencer.

use sinclair_language::play::{MOST_VOICES, Mistake, Piece, Stage};
use sinclair_language::report::Report;

use crate::firmware::spectrum::without_interrupts;
use crate::firmware::{Reentry, System};
use crate::stop::{Result, Stop};
use crate::store::Span;

/// The ROM takes this much work space for the statement, and then this much for each string.
const STATEMENT_SPACE: usize = 60;
const VOICE_SPACE: usize = 55;
/// It keeps the envelope's shape here and never clears it, so a W often lasts into the next PLAY.
const SHAPE_OFFSET: u16 = 41;

pub(crate) fn play(system: &mut System<impl Reentry>, strings: &[Span]) -> Result<()> {
    if strings.len() > MOST_VOICES {
        return Err(Report::TooManyStrings.into());
    }
    let shape = system.store.reserve(STATEMENT_SPACE + VOICE_SPACE * strings.len())?.wrapping_add(SHAPE_OFFSET);
    let strings = strings.iter().map(|string| string.address..string.address.wrapping_add(string.length));
    let mut piece = Piece::new(strings, system.store.byte(shape));
    let played = without_interrupts(system, |system| piece.play(system));
    system.store.set_byte(shape, piece.envelope_shape);
    played
}

impl<R: Reentry> Stage for System<R> {
    type Stop = Stop;

    fn byte(&self, address: u16) -> u8 {
        self.store.byte(address)
    }

    fn write(&mut self, register: u8, value: u8) {
        super::write_sound_chip(&mut self.store, register, value);
    }

    /// The ROM looks for BREAK only between notes. Looking once a frame lets a short press stop a long note.
    fn wait(&mut self, mut t_states: u64) -> Result<()> {
        while t_states > 0 {
            if self.store.is_break_down() {
                return Err(Report::Break.into());
            }
            let part = t_states.min(self.store.model().frame_length());
            System::wait(self, part)?;
            t_states -= part;
        }
        Ok(())
    }
}

impl From<Mistake> for Stop {
    fn from(mistake: Mistake) -> Self {
        mistake.report.into()
    }
}

//! A `.tzx` file describes a tape's signal, in blocks that play in the order that its jumps, loops and calls give.
//! Blocks that hold bytes are taken as they are. Those that hold only pulses or samples go to the cassette decoder.

mod block;
mod order;
mod pulses;
#[cfg(test)]
mod tests;
mod writer;

use sinclair_machine::Family;

use super::cassette::Decoder;
use super::cassette::timing::CLOCK;
use super::{Tape, TapeError, p, tap, zx80};
use block::Block;
pub(super) use writer::write;

pub(super) const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 20];

/// Loops can multiply a small file, so these count what is played.
const MOST_MIB: usize = 32;
const MOST_MINUTES: u64 = 60;
/// A shorter pulse counts as this long towards that limit.
const LEAST_PULSE: u64 = 200;

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    if !bytes.starts_with(SIGNATURE) {
        return Err(TapeError::new(0, "this is no .tzx file: it does not start with ZXTape!"));
    }
    let (blocks, cut) = block::split(bytes, SIGNATURE.len() + VERSION.len());
    let (order, lost) = order::playing_order(&blocks);
    let tape = Tape::new(Family::Spectrum, Vec::new());
    let mut player = Player { tape, sound: None, level: 0.0, bytes: 0, t_states: 0 };
    blocks.iter().filter_map(Block::extra).for_each(|what| player.tape.note_extra(what));
    let fault = order.iter().try_for_each(|&index| player.play(&blocks[index])).and(player.end_sound()).err();
    // A jump past a cut is only the cut's doing.
    player.tape.survive(fault.or(cut).or(lost))
}

struct Player {
    tape: Tape,
    /// This has heard the pulses since the last block of bytes. The first of them is at this offset.
    sound: Option<(Decoder, usize)>,
    level: f64,
    bytes: usize,
    t_states: u64,
}

impl Player {
    fn play(&mut self, block: &Block) -> Result<(), TapeError> {
        self.bytes += block.body.len();
        if self.bytes > MOST_MIB << 20 {
            return Err(block.fault(format!("the tape plays more than {MOST_MIB} MiB, which is the limit")));
        }
        let Some((family, data)) = block.bytes()? else { return self.play_pulses(block) };
        self.end_sound()?;
        match (family, p::split_name(data)) {
            (Family::Spectrum, _) => tap::push(&mut self.tape, data, block.end() - data.len()),
            _ if zx80::is_image(data) => Err(block.fault(zx80::NOT_RUN)),
            (_, Some((name, image))) => p::push(&mut self.tape, name, image, block.end() - image.len()),
            (_, None) => Err(block.fault("a ZX81 program has no name before it")),
        }
    }

    fn play_pulses(&mut self, block: &Block) -> Result<(), TapeError> {
        pulses::play(block, self.sound.is_some(), &mut |edge, length| {
            self.level = edge.after(self.level);
            self.t_states += LEAST_PULSE.max(length as u64);
            if self.t_states > MOST_MINUTES * 60 * CLOCK as u64 {
                let cause = format!("the tape has more than {MOST_MINUTES} minutes of pulses, which is the limit");
                return Err(block.fault(cause));
            }
            self.sound.get_or_insert_with(|| (Decoder::default(), block.at)).0.hold(self.level, length / CLOCK);
            Ok(())
        })
    }

    fn end_sound(&mut self) -> Result<(), TapeError> {
        let Some((decoder, at)) = self.sound.take() else { return Ok(()) };
        let placed = |fault: TapeError| TapeError::new(at, format!("in the sound that starts here, {fault}"));
        // A leader with nothing after it is no fault, since a block of pure data usually follows.
        for heard in decoder.into_tapes(self.tape.blocks.len()).map_err(placed)?.0 {
            let mut names = heard.names.into_iter();
            for block in heard.blocks {
                self.tape.push(block, names.next()).map_err(|cause| TapeError::new(at, cause))?;
            }
            self.tape.warnings.extend(heard.warnings.into_iter().map(placed));
        }
        Ok(())
    }
}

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
const MOST_MINUTES: f64 = 60.0;
const MOST_T_STATES: f64 = MOST_MINUTES * 60.0 * CLOCK;
/// A shorter pulse counts as this long towards that limit.
const LEAST_PULSE: f64 = 200.0;

pub(super) fn read(bytes: &[u8]) -> Result<Tape, TapeError> {
    if !bytes.starts_with(SIGNATURE) {
        return Err(TapeError::new(0, "this is no .tzx file: it does not start with ZXTape!"));
    }
    let (blocks, cut) = block::split(bytes, SIGNATURE.len() + VERSION.len());
    let (order, lost) = order::playing_order(&blocks);
    check_length(order.iter().map(|&index| &blocks[index]))?;
    let mut player = Player { tape: Tape::new(Family::Spectrum, Vec::new()), sound: None, level: 0.0 };
    blocks.iter().filter_map(Block::extra).for_each(|what| player.tape.note_extra(what));
    let fault = order.iter().try_for_each(|&index| player.play(&blocks[index])).and(player.end_sound()).err();
    // A jump past a cut is only the cut's doing.
    player.tape.survive(fault.or(cut).or(lost))
}

/// Refuses a tape that plays too much, before any time is spent on decoding it.
fn check_length<'a>(mut played: impl Iterator<Item = &'a Block<'a>>) -> Result<(), TapeError> {
    let (mut bytes, mut t_states) = (0, 0.0);
    let too_long = |block: &Block, most| block.fault(format!("the tape plays more than {most}, which is the limit"));
    played.try_for_each(|block| {
        bytes += block.body.len();
        if bytes > MOST_MIB << 20 {
            return Err(too_long(block, format!("{MOST_MIB} MiB")));
        }
        if block.bytes() == Ok(None) {
            // A corrupt block costs only the rest of the tape, so it is reported as it plays.
            let _ = pulses::play(block, t_states > 0.0, &mut |_, length| {
                t_states += length.max(LEAST_PULSE);
                if t_states > MOST_T_STATES { Err(block.corrupt()) } else { Ok(()) }
            });
        }
        if t_states > MOST_T_STATES {
            Err(too_long(block, format!("{MOST_MINUTES} minutes of pulses")))
        } else {
            Ok(())
        }
    })
}

struct Player {
    tape: Tape,
    /// This has heard the pulses since the last block of bytes. The first of them is at this offset.
    sound: Option<(Decoder, usize)>,
    level: f64,
}

impl Player {
    fn play(&mut self, block: &Block) -> Result<(), TapeError> {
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

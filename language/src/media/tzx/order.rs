//! The order in which blocks play.

use std::collections::HashSet;

use super::block::{Block, CALL, JUMP, LOOP_END, LOOP_START, RETURN, SELECT};
use crate::media::{TapeError, word};

const MOST_PLAYED: usize = 250_000;

/// The format lets neither loops nor calls nest, so this is all that a player knows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State {
    next: usize,
    /// This holds the first block of the loop, and how many rounds are still to come.
    repeat: Option<(usize, usize)>,
    /// This holds the block that made the call, and which of its calls that is.
    call: Option<(usize, usize)>,
}

/// Gives the indices of the blocks as they play, and the fault that ends them if there is one.
///
/// A tape that goes round for ever is played once round. Nobody is there to answer a menu, so the choices that playing
/// on never reaches come after the end.
pub fn playing_order(blocks: &[Block]) -> (Vec<usize>, Option<TapeError>) {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut starts = std::iter::once(0).chain(blocks.iter().enumerate().flat_map(choices));
    let result = starts.try_for_each(|next| {
        let mut state = State { next, ..State::default() };
        while let Some(block) = blocks.get(state.next).filter(|_| seen.insert(state)) {
            if order.len() == MOST_PLAYED {
                return Err(block.fault(format!("the tape plays more than {MOST_PLAYED} blocks, which is the limit")));
            }
            order.push(state.next);
            state = step(blocks, state)?;
        }
        Ok(())
    });
    (order, result.err())
}

fn step(blocks: &[Block], state: State) -> Result<State, TapeError> {
    let (index, block) = (state.next, &blocks[state.next]);
    let after = State { next: index + 1, ..state };
    let target = |from: usize, distance: usize| {
        let target = relative(from, distance).filter(|&target| target <= blocks.len());
        target.ok_or_else(|| blocks[from].fault("a jump or call leads off the tape"))
    };
    let call = |caller: usize, number: usize| match word(blocks[caller].data, 2 * number) {
        Some(distance) => Ok(State { next: target(caller, distance)?, call: Some((caller, number)), ..state }),
        None => Ok(State { next: caller + 1, call: None, ..state }),
    };
    let operand = word(block.body, 0).unwrap_or(0);
    match (block.id, state.repeat, state.call) {
        (JUMP, ..) => Ok(State { next: target(index, operand)?, ..state }),
        (LOOP_START, ..) => Ok(State { repeat: Some((index + 1, operand.saturating_sub(1))), ..after }),
        (LOOP_END, Some((first, left @ 1..)), _) => Ok(State { next: first, repeat: Some((first, left - 1)), ..state }),
        (LOOP_END, ..) => Ok(State { repeat: None, ..after }),
        (CALL, ..) => call(index, 0),
        (RETURN, _, Some((caller, number))) => call(caller, number + 1),
        _ => Ok(after),
    }
}

fn relative(from: usize, distance: usize) -> Option<usize> {
    from.checked_add_signed((distance as i16).into())
}

/// Says where a menu leads. It has a count, and then for each choice a distance and a counted text.
fn choices((index, block): (usize, &Block)) -> Vec<usize> {
    let Some((&count, mut rest)) = block.data.split_first().filter(|_| block.id == SELECT) else { return Vec::new() };
    let choice = |_| {
        let distance = word(rest, 0)?;
        rest = rest.get(3 + usize::from(*rest.get(2)?)..)?;
        relative(index, distance)
    };
    (0..count).map_while(choice).collect()
}

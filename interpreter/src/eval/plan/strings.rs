//! The short cut for assigning to a string. Once it is sure to succeed, it does the store's ordinary work.

use sinclair_language::layout::variable::TOP_BIT;

use super::nodes::{Joined, MOST_PIECES, Piece, Slice};
use super::tally::Tally;
use super::trial::{Dialect, Trial};
use crate::store::{Span, Store, Value};

/// This is more than the two stacks hold during an assignment, with the new variable's header.
const HEADROOM: usize = 64;

/// A piece whose value is known, but which has yet to take any work space.
#[derive(Clone, Copy)]
enum Found {
    Span(Span),
    Code(u8),
}

#[inline(never)]
pub(super) fn assign<D: Dialect>(store: &mut Store, joined: &Joined, tally: Tally) -> Option<Tally> {
    let mut trial = Trial::<D>::new(store, tally);
    let start = trial.variable(joined.target.name)?;
    let old = trial.part(start, &joined.target)?;
    let is_replaced = matches!(joined.target.slice, Slice::All) && store.byte(start) & TOP_BIT == 0;
    if is_replaced && !store.is_among_last_strings(start) {
        return None;
    }
    let (mut found, mut length) = ([Found::Code(0); MOST_PIECES], 0);
    for (found, piece) in found.iter_mut().zip(&joined.pieces) {
        *found = match piece {
            Piece::Text(text) => Found::Span(trial.text(text)?),
            Piece::Chr(code) => Found::Code(trial.whole(code)?.try_into().ok()?),
        };
        length += if let Found::Span(span) = found { span.length.into() } else { 1 };
    }
    // Each join takes work space for all that has been joined so far, and the assignment takes as much again or
    // a padded copy.
    let mut tally = trial
        .tally
        .allowed()
        .filter(|_| store.has_ample_room((joined.pieces.len() + 1) * length + usize::from(old.length) + HEADROOM, 0))?;
    let clock = store.machine.clock.clone();
    let destination =
        if is_replaced { store.locate_string(joined.target.name, start) } else { store.locate_slice(old) };
    let mut value = None;
    for found in &found[..joined.pieces.len()] {
        let right = match *found {
            Found::Span(span) => span,
            Found::Code(code) => store.character(code).ok()?,
        };
        value = Some(value.map_or(Ok(right), |left| store.join(left, right)).ok()?);
    }
    store.assign(destination, Value::String(value?)).ok()?;
    store.release_work_space();
    // The time goes on the tally, which has to know when a deadline is reached.
    tally += Tally::new(0, store.machine.clock.work_done() - clock.work_done());
    store.machine.clock = clock;
    Some(tally)
}

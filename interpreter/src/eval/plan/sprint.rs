//! Running from one short cut to the next. This is where a program spends most of its time.
//!
//! Each short cut reads all that it needs before it writes. So it either leaves RAM and the clock as `execute` would, or
//! declines and leaves them alone. It declines if a deadline falls within it, too, which is then met exactly.

use sinclair_language::layout::spectrum::NEWPPC;
use sinclair_language::layout::variable::{LIMIT, LOOP_LINE, STEP, VALUE};
use sinclair_language::number::Arithmetic;
use sinclair_language::syntax::tree::Operator;
use sinclair_machine::Family;

use super::nodes::{Shortcut, Term, Whole};
use super::tally::Tally;
use super::trial::{Dialect, Trial, Ts2068, Zx48, Zx81};
use super::{Landing, Link, Plan, Step, strings};
use crate::cost::Calculator;
use crate::eval::{Evaluator, operators};
use crate::store::Store;

impl Plan<'_> {
    /// Takes short cuts from `link` on, until something is due or a step has none. Gives the step that is next.
    #[inline(always)]
    pub fn sprint(&mut self, basic: &mut Evaluator, link: Link) -> Link {
        if self.step(link).is_none_or(|step| matches!(step.shortcut, Shortcut::None)) || basic.store.events.any() {
            return link;
        }
        self.follow_layout(basic);
        match basic.store.arithmetic {
            Arithmetic::Zx81 => self.sprint_as::<Zx81>(basic, link),
            Arithmetic::Zx48 => self.sprint_as::<Zx48>(basic, link),
            Arithmetic::Ts2068 => self.sprint_as::<Ts2068>(basic, link),
        }
    }

    #[inline(never)]
    fn sprint_as<D: Dialect>(&self, basic: &mut Evaluator, mut link: Link) -> Link {
        let start =
            Tally::allowing(basic.schedule.statements_until_due(), basic.store.machine.clock.work_until_alarm());
        let (mut tally, mut latest) = (start, None);
        while let Some(step) = self.step(link)
            && let Some(outcome) = self.take::<D>(&mut basic.store, step, tally)
        {
            ((link, tally), latest) = (outcome, Some(step));
        }
        let (statements, t_states) = tally.since(start);
        basic.schedule.statements += statements;
        basic.store.machine.clock.work_long(t_states);
        if let Some(step) = latest {
            basic.run.here = step.statement.place;
        }
        link
    }

    /// Gives the step that is next and the tally by then, unless the short cut declines.
    #[inline(always)]
    fn take<D: Dialect>(&self, store: &mut Store, step: &Step, mut tally: Tally) -> Option<(Link, Tally)> {
        tally += step.tally;
        let mut trial = Trial::<D>::new(store, tally);
        let (address, value) = match &step.shortcut {
            Shortcut::Let(address, value) => (*address, trial.number(value)?),
            Shortcut::LetSum(address, terms) => (*address, trial.apply(Operator::Add, terms)?),
            Shortcut::LetDifference(address, terms) => (*address, trial.apply(Operator::Subtract, terms)?),
            Shortcut::LetItem(item, value) => (trial.item(item)?.wrapping_sub(1), trial.number(value)?),
            Shortcut::LetElement(element, value) => (trial.element(element)?.wrapping_sub(1), trial.number(value)?),
            Shortcut::LetString(joined) => return Some((step.next, strings::assign::<D>(store, joined, tally)?)),
            Shortcut::Poke(terms) => return Some((step.next, poke::<D>(store, terms, tally)?)),
            Shortcut::If(otherwise, condition) => {
                let holds = !D::ARITHMETIC.is_zero(trial.number(condition)?);
                return branch(holds, step, *otherwise, trial.tally);
            }
            Shortcut::IfRelated(otherwise, relation, terms) => {
                return branch(trial.relate(*relation, terms)?, step, *otherwise, trial.tally);
            }
            Shortcut::IfStrings(otherwise, relation, texts) => {
                return branch(trial.relate_strings(*relation, texts)?, step, *otherwise, trial.tally);
            }
            Shortcut::For(address, terms) => {
                return Some((step.next, start_loop::<D>(store, step, *address, terms, tally)?));
            }
            Shortcut::Next(address, usual) => return self.repeat_loop::<D>(store, step, *address, usual, tally),
            Shortcut::GoTo { line } => {
                tally.allowed()?;
                note_jump::<D>(store, *line);
                return Some((step.next, tally));
            }
            Shortcut::GoSub { line } => {
                tally.allowed().filter(|_| store.has_room_for_go_sub())?;
                store.push_return(D::FAMILY, step.statement.place.position());
                note_jump::<D>(store, *line);
                return Some((step.next, tally));
            }
            Shortcut::Return => {
                let outcome = self.go_back::<D>(store, store.latest_return()?, &Landing::NOWHERE, tally.allowed()?)?;
                store.drop_return(D::FAMILY);
                return Some(outcome);
            }
            Shortcut::Pass => return Some((step.next, tally.allowed()?)),
            Shortcut::None => return None,
        };
        tally = trial.tally.allowed()?;
        store.store_number(address, value);
        Some((step.next, tally))
    }

    #[inline(always)]
    fn repeat_loop<D: Dialect>(
        &self,
        store: &mut Store,
        step: &Step,
        address: u16,
        usual: &Landing,
        tally: Tally,
    ) -> Option<(Link, Tally)> {
        let field = |part| store.field(address, part);
        let mut trial = Trial::<D>::new(store, tally.allowed()?);
        let (next, is_over) = D::ARITHMETIC.count(field(VALUE), field(LIMIT), field(STEP)).ok()?;
        trial.spend(if next.is_small_integer() { 0 } else { trial.costs().floating_loop });
        let outcome = match (is_over, trial.tally) {
            (true, tally) => (step.next, tally),
            (false, tally) => self.go_back::<D>(store, address.wrapping_add(LOOP_LINE), usual, tally)?,
        };
        store.set_field(address, VALUE, next);
        Some(outcome)
    }

    /// Jumps to the place that is stored at `address`, if that is the `usual` one or the walker has been there lately.
    #[inline(always)]
    fn go_back<D: Dialect>(
        &self,
        store: &mut Store,
        address: u16,
        usual: &Landing,
        mut tally: Tally,
    ) -> Option<(Link, Tally)> {
        let (line, statement) = store.stored_return(D::FAMILY, address);
        let landing = usual.of(line, statement).or_else(|| self.known_landing(line, statement))?;
        note_jump::<D>(store, line);
        tally += Tally::new(0, landing.cost.into());
        Some((landing.link, tally))
    }
}

/// Starts a loop that will run at least once.
#[inline(never)]
fn start_loop<D: Dialect>(
    store: &mut Store,
    step: &Step,
    address: u16,
    terms: &[Term; 3],
    tally: Tally,
) -> Option<Tally> {
    let mut trial = Trial::<D>::new(store, tally);
    let (first, limit, by) = (trial.number(&terms[0])?, trial.number(&terms[1])?, trial.number(&terms[2])?);
    let tally = trial.tally.allowed().filter(|_| D::ARITHMETIC.loop_is_over(first, limit, by) == Ok(false))?;
    store.store_number(address, first);
    store.set_loop(D::FAMILY, address, [limit, by], step.statement.place.position());
    Some(tally)
}

/// Writes a byte that nothing depends on, such as one of the screen.
#[inline(never)]
fn poke<D: Dialect>(store: &mut Store, (address, value): &(Whole, Term), tally: Tally) -> Option<Tally> {
    let mut trial = Trial::<D>::new(store, tally);
    let address = store.machine.memory.decode(trial.whole(address)?);
    let value = operators::poked_byte(D::ARITHMETIC, trial.number(value)?)?;
    let tally = trial.tally.allowed().filter(|_| store.machine.is_plain_ram(address) && store.is_unwatched(address))?;
    store.set_byte(address, value);
    Some(tally)
}

/// Testing the tally on each side keeps this a branch, which the host can run ahead of.
#[inline(always)]
fn branch(holds: bool, step: &Step, otherwise: Link, tally: Tally) -> Option<(Link, Tally)> {
    if holds { Some((step.next, tally.allowed()?)) } else { Some((otherwise, tally.allowed()?)) }
}

#[inline(always)]
fn note_jump<D: Dialect>(store: &mut Store, line: u16) {
    match D::FAMILY {
        Family::Zx81 => {}
        Family::Spectrum => store.set(NEWPPC, line),
    }
}

//! Evaluating a short cut's expressions.
//!
//! A trial only reads, so it needs no path for errors. Where anything is amiss it gives nothing, and the walker executes
//! the whole statement as if it had never been tried.

use std::hint::cold_path;
use std::marker::PhantomData;
use std::num::NonZeroU64;

use sinclair_language::layout::variable::VALUE;
use sinclair_language::number::{Arithmetic, Number, Relation};
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::Operator;
use sinclair_machine::Family;

use super::nodes::{Chain, Counter, Element, Item, Other, Part, Slice, Term, Text, Whole};
use super::tally::Tally;
use crate::cost::{Calculator, Costs};
use crate::eval::arrays::ELEMENT;
use crate::eval::operators;
use crate::store::{Span, Store};

/// The compiler makes the short cuts once for each arithmetic, with its facts built in.
pub(super) trait Dialect: Copy {
    const FAMILY: Family;
    const ARITHMETIC: Arithmetic;
}

macro_rules! dialects {
    ($($arithmetic:ident: $family:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $arithmetic;

        impl Dialect for $arithmetic {
            const FAMILY: Family = Family::$family;
            const ARITHMETIC: Arithmetic = Arithmetic::$arithmetic;
        }
    )*};
}

dialects!(Zx81: Zx81, Zx48: Spectrum, Ts2068: Spectrum);

/// A value and the tally after it. Unlike a reference to the trial, this comes back from a call in two registers.
type Tallied = Option<(Number, NonZeroU64)>;

#[derive(Clone, Copy)]
pub(super) struct Trial<'s, D> {
    store: &'s Store,
    pub tally: Tally,
    dialect: PhantomData<D>,
}

impl<'s, D: Dialect> Trial<'s, D> {
    #[inline(always)]
    pub fn new(store: &'s Store, tally: Tally) -> Self {
        Self { store, tally, dialect: PhantomData }
    }

    #[inline(always)]
    pub fn number(&mut self, term: &Term) -> Option<Number> {
        // The three commonest kinds of term need no call.
        if let Term::Variable(address) = term {
            return Some(self.store.field(*address, VALUE));
        }
        if let Term::Constant(number) = term {
            return Some(*number);
        }
        if let Term::Item(item) = term {
            return Some(self.store.number_at(self.item(item)?));
        }
        let (number, tally) = self.compound(term)?;
        self.tally = tally.into();
        Some(number)
    }

    #[inline(always)]
    pub fn apply(&mut self, operator: Operator, [left, right]: &[Term; 2]) -> Option<Number> {
        let (left, right) = (self.number(left)?, self.number(right)?);
        operators::apply(self, operator, left, right).ok()
    }

    #[inline(always)]
    pub fn relate(&mut self, relation: Relation, [left, right]: &[Term; 2]) -> Option<bool> {
        let (left, right) = (self.number(left)?, self.number(right)?);
        operators::relate(self, relation, left, right).ok()
    }

    /// Gives the address of an item's five bytes.
    #[inline(always)]
    pub fn item<const N: usize>(&self, item: &Item<N>) -> Option<u16> {
        let mut index = 0u16;
        for &(size, counter) in &item.subscripts {
            index = index.wrapping_mul(size).wrapping_add(self.index(counter, size)?);
        }
        Some(item.first.wrapping_add(index.wrapping_mul(ELEMENT)))
    }

    /// Gives the address of an element's five bytes.
    #[inline(always)]
    pub fn element(&mut self, element: &Element) -> Option<u16> {
        let mut index = 0u16;
        for &(size, ref subscript) in &element.subscripts {
            let within = self.whole(subscript)?.checked_sub(1).filter(|&within| within < size)?;
            index = index.wrapping_mul(size).wrapping_add(within);
        }
        Some(element.first.wrapping_add(index.wrapping_mul(ELEMENT)))
    }

    #[inline(always)]
    fn index(&self, counter: Counter, size: u16) -> Option<u16> {
        let index = self.count(counter)?.wrapping_sub(1);
        if index >= size.into() {
            cold_path();
            return None;
        }
        Some(index as u16)
    }

    #[inline(always)]
    fn count(&self, counter: Counter) -> Option<u32> {
        let value = D::ARITHMETIC.exactly_whole(self.store.field(counter.variable, VALUE))?;
        Some(value.wrapping_add_signed(counter.added.into()))
    }

    #[inline(always)]
    pub fn whole(&mut self, whole: &Whole) -> Option<u16> {
        match whole {
            Whole::Counter(counter) => self.count(*counter)?.try_into().ok(),
            Whole::Known(value) => Some(*value),
            Whole::Rounded(term) => {
                let (number, tally) = self.any(term)?;
                self.tally = tally.into();
                self.rounded(number)
            }
        }
    }

    /// Does as `number` does, for the many places that are not worth a copy of that.
    #[inline(never)]
    fn any(mut self, term: &Term) -> Tallied {
        let number = self.number(term)?;
        self.with(number)
    }

    #[inline(always)]
    fn with(self, number: Number) -> Tallied {
        Some((number, self.tally.non_zero()?))
    }

    #[inline(always)]
    fn compound(self, term: &Term) -> Tallied {
        match term {
            Term::Chain(chain) => self.chain(chain),
            Term::Cell(cell) => self.cell(cell),
            Term::Other(other) => self.other(other),
            _ => None,
        }
    }

    #[inline(never)]
    fn cell(self, cell: &Item<2>) -> Tallied {
        self.with(self.store.number_at(self.item(cell)?))
    }

    #[inline(never)]
    fn chain(mut self, chain: &Chain) -> Tallied {
        let mut left = self.number(&chain.first)?;
        for (operator, term) in &chain.rest {
            let right = self.number(term)?;
            left = operators::apply(&mut self, *operator, left, right).ok()?;
        }
        self.with(left)
    }

    #[inline(never)]
    fn other(mut self, other: &Other) -> Tallied {
        let (arithmetic, store) = (D::ARITHMETIC, self.store);
        let number = match other {
            Other::Element(element) => store.number_at(self.element(element)?),
            Other::Negate(operand) => arithmetic.negate(self.number(operand)?),
            Other::Function(function, operand) => {
                let operand = self.number(operand)?;
                operators::function(&mut self, *function, operand).ok()?
            }
            Other::Peek(address) => {
                let address = store.machine.memory.decode(self.whole(address)?);
                let byte = store.machine.peek_ram(address).filter(|_| !store.map.is_system_variable(address))?;
                arithmetic.whole(byte.into())
            }
            Other::Code(text) => arithmetic.whole(store.first_code(self.text(text)?)),
            Other::Len(text) => arithmetic.whole(self.text(text)?.length),
            Other::CompareStrings(relation, texts) => arithmetic.truth(self.relate_strings(*relation, texts)?),
        };
        self.with(number)
    }

    #[inline(always)]
    pub fn relate_strings(&mut self, relation: Relation, [left, right]: &[Text; 2]) -> Option<bool> {
        let (order, cost) = self.store.compare_strings(self.text(left)?, self.text(right)?);
        self.spend(cost);
        Some(relation.accepts(order))
    }

    #[inline(always)]
    pub fn text(&mut self, text: &Text) -> Option<Span> {
        match text {
            Text::Literal(span) => Some(*span),
            Text::Part(part) => {
                let start = self.variable(part.name)?;
                self.part(start, part)
            }
        }
    }

    /// Gives a part of the variable at `start`.
    #[inline(always)]
    pub fn part(&mut self, start: u16, part: &Part) -> Option<Span> {
        let whole = match &part.row {
            None => self.store.whole_string(start)?,
            Some(row) => self.store.string_row(start, self.whole(row)?)?,
        };
        match &part.slice {
            Slice::All => Some(whole),
            Slice::Character(index) => self.whole(index).and_then(|index| whole.slice(index, index)),
            Slice::Range([first, last]) => whole.slice(self.whole(first)?, self.whole(last)?),
        }
    }

    #[inline(always)]
    pub fn variable(&mut self, name: Name) -> Option<u16> {
        let (address, cost) = self.store.known_variable(name)?;
        self.spend(cost);
        Some(address)
    }
}

impl<D: Dialect> Calculator for Trial<'_, D> {
    #[inline(always)]
    fn arithmetic(&self) -> Arithmetic {
        D::ARITHMETIC
    }

    #[inline(always)]
    fn costs(&self) -> Costs {
        Costs::of(D::FAMILY)
    }

    #[inline(always)]
    fn spend(&mut self, t_states: u32) {
        self.tally += Tally::new(0, t_states.into());
    }
}

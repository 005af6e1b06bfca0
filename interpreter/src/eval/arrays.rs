//! DIM, subscripts and slices. After its length, an array holds its number of dimensions and then each of them.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::layout::variable::{self, SIZED_HEADER, TOP_BIT};
use sinclair_language::report::Report;
use sinclair_language::syntax::{Kind, Name};

use super::Evaluator;
use super::nodes::{Element, Num, Subscript};
use crate::cost::{self, Calculator};
use crate::depth;
use crate::stop::{Result, Stop};
use crate::store::Span;

/// An element of a numeric array takes this many bytes.
pub(super) const ELEMENT: u16 = NUMBER_LENGTH as u16;

impl Evaluator {
    /// The old array goes first, even if the new one then fails.
    pub(super) fn dimension(&mut self, Element { array, subscripts }: &Element) -> Result<()> {
        if array.kind() == Kind::String && self.store.find_argument(*array).is_some() {
            return Err(Report::Nonsense.into());
        }
        if let Some(old) = self.store.find_variable(*array) {
            self.store.reclaim(old, usize::from(self.store.next_item(old).saturating_sub(old)));
        }
        let (mut length, blank) = if array.kind() == Kind::String { (1, self.store.codes.space) } else { (ELEMENT, 0) };
        let mut sizes = Vec::new();
        for subscript in subscripts {
            let size = self.subscript(subscript, self.store.map.largest_size)? + 1;
            length = length.checked_mul(size).ok_or(Report::OutOfMemory)?;
            sizes.push(size);
        }
        let header = variable::array_header(self.store.stored_name(*array)[0] | TOP_BIT, &sizes, length);
        let size = header.len() + usize::from(length);
        self.store.test_room(size, self.store.column.pick(depth::DIM).saturating_add(2 * subscripts.len() as u16))?;
        let address = self.store.append_variable(size as u16);
        self.store.machine.memory.slice_mut(address, size).fill(blank);
        self.store.machine.memory.store(address, &header);
        self.store.spend(2 * cost::MOVING_BYTE * size as u32);
        Ok(())
    }

    /// Counts from 0.
    #[inline(always)]
    fn subscript(&mut self, subscript: &Num, size: u16) -> Result<u16> {
        // Not `whole_number`, whose result the compiler packs into a register only to unpack it here.
        let number = self.number(subscript)?;
        let index = self.store.rounded(number).ok_or(Report::IntegerOutOfRange)?.wrapping_sub(1);
        if index < size { Ok(index) } else { Err(Report::SubscriptWrong.into()) }
    }

    /// Gives the address of an element's five bytes.
    #[inline(always)]
    pub(super) fn element(&mut self, Element { array, subscripts }: &Element) -> Result<u16> {
        let count = self.store.variable(*array)?.wrapping_add(SIZED_HEADER);
        let sizes = count.wrapping_add(1);
        if let ([subscript], 1) = (&subscripts[..], self.store.byte(count)) {
            let index = self.subscript(subscript, self.store.word(sizes))?;
            return Ok(sizes.wrapping_add(2).wrapping_add(index.wrapping_mul(ELEMENT)));
        }
        self.element_of_several(count, subscripts)
    }

    fn element_of_several(&mut self, count: u16, subscripts: &[Num]) -> Result<u16> {
        let dimensions = usize::from(self.store.byte(count));
        let (next, index) = self.index_by(count.wrapping_add(1), subscripts.iter().take(dimensions).map(Ok))?;
        if subscripts.len() != dimensions {
            return Err(Report::SubscriptWrong.into());
        }
        Ok(next.wrapping_add(index.wrapping_mul(ELEMENT)))
    }

    /// Works through subscripts and the sizes at `sizes`. Gives the address after those used, and the index.
    fn index_by<'t>(
        &mut self,
        sizes: u16,
        mut subscripts: impl Iterator<Item = Result<&'t Num>>,
    ) -> Result<(u16, u16)> {
        subscripts.try_fold((sizes, 0u16), |(at, index), subscript| {
            let size = self.store.word(at);
            let within = self.subscript(subscript?, size)?;
            Ok((at.wrapping_add(2), index.wrapping_mul(size).wrapping_add(within)))
        })
    }

    #[inline(always)]
    pub(super) fn string_variable(&mut self, name: Name) -> Result<Span> {
        let start = self.store.variable(name)?;
        Ok(self.store.whole_string(start).ok_or(Report::SubscriptWrong)?)
    }

    /// Gives a string variable, or a row of an array of characters, and then any slice of it.
    pub(super) fn subscripted_at(&mut self, start: u16, subscripts: &[Subscript]) -> Result<Span> {
        let contents = start.wrapping_add(SIZED_HEADER);
        let (whole, rows) = if self.store.byte(start) & TOP_BIT == 0 {
            (self.store.simple_string(start), 0)
        } else {
            let rows = usize::from(self.store.byte(contents).wrapping_sub(1));
            let (at, row) = self.row(contents.wrapping_add(1), rows, subscripts)?;
            let length = self.store.word(at);
            (Span { address: at.wrapping_add(2).wrapping_add(row.wrapping_mul(length)), length }, rows)
        };
        self.sliced_by(whole, &subscripts[rows..])
    }

    /// Gives a string, or the one slice of it that it may have.
    #[inline(always)]
    pub(super) fn sliced_by(&mut self, whole: Span, slices: &[Subscript]) -> Result<Span> {
        match slices {
            [] => Ok(whole),
            [slice] => self.slice(whole, slice),
            [first, ..] => self.slice(whole, first).and(Err(Report::Nonsense.into())).map_err(|stop| match stop {
                // The ROM meets the comma before it judges the first number.
                Stop::Report(Report::SubscriptWrong) => Report::Nonsense.into(),
                other => other,
            }),
        }
    }

    fn row(&mut self, sizes: u16, dimensions: usize, subscripts: &[Subscript]) -> Result<(u16, u16)> {
        let numbers = subscripts.iter().take(dimensions).map(|subscript| match subscript {
            Subscript::Index(index) | Subscript::Range(Some(index), _) => Ok(index),
            Subscript::Range(None, _) => Err(Report::Nonsense.into()),
        });
        let found = self.index_by(sizes, numbers)?;
        match subscripts.get(..dimensions) {
            None | Some([.., Subscript::Range(..)]) => Err(Report::SubscriptWrong.into()),
            Some(_) => Ok(found),
        }
    }

    fn slice(&mut self, whole: Span, slice: &Subscript) -> Result<Span> {
        let (first, last) = match slice {
            Subscript::Index(index) => self.whole_number(index).map(|index| (index, index))?,
            Subscript::Range(first, last) => (
                first.as_ref().map_or(Ok(1), |first| self.whole_number(first))?,
                last.as_ref().map_or(Ok(whole.length), |last| self.whole_number(last))?,
            ),
        };
        Ok(whole.slice(first, last).ok_or(Report::SubscriptWrong)?)
    }
}

//! Following the depth of the ROM's two stacks through an expression, and wrapping the nodes that have to know it.

use sinclair_language::layout::NUMBER_LENGTH;
use sinclair_language::syntax::tree;

use super::Lowering;
use crate::depth::{self, Depth};
use crate::eval::nodes::{Metered, Num};

/// An expression that wants more than this on the two stacks may run out of memory that was thought ample.
const DEEP: u32 = 128;
/// A tree has a metered node at least this often on the way down, where the host's stack can grow.
const TALLEST: u32 = 128;

/// Where in an expression the lowering has got to.
#[derive(Clone, Copy, Default)]
pub(super) struct Levels {
    /// The ROM has this many bytes on the Z80's stack.
    pub level: u32,
    /// The metered nodes above have already counted this many of them.
    counted: u32,
    /// This many values wait on the calculator stack.
    pub waiting: u16,
    /// This many nodes lie between here and the nearest metered one.
    height: u32,
}

impl Levels {
    /// Gives the bytes on the Z80's stack that no metered node has counted.
    pub fn uncounted(self) -> u16 {
        (self.level - self.counted) as u16
    }
}

/// A tree can be as deep as its text is long, which no thread's stack would hold.
fn with_room<T>(lower: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 16, 1 << 20, lower)
}

impl Lowering<'_> {
    /// Lowers something that has `depth` more bytes on the Z80's stack, and `waiting` more values on the calculator's.
    pub(super) fn within<T>(&mut self, depth: Depth, waiting: u16, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.levels;
        self.levels.level += u32::from(self.store.column.pick(depth));
        self.levels.waiting = outer.waiting.saturating_add(waiting);
        let lowered = lower(self);
        self.levels = outer;
        lowered
    }

    /// Lowers a node, and gives it to `wrap` if it has to be metered.
    pub(super) fn node<N: Default>(
        &mut self,
        peak: Depth,
        wrap: fn(Box<Metered<N>>) -> N,
        lower: impl FnOnce(&mut Self) -> N,
    ) -> N {
        let outer = self.levels;
        let is_deep = outer.level + u32::from(outer.waiting) * NUMBER_LENGTH as u32 > DEEP;
        let is_metered = self.store.is_metered || is_deep || outer.height == TALLEST;
        self.levels = match is_metered {
            true => Levels { counted: outer.level, height: 0, ..outer },
            false => Levels { height: outer.height + 1, ..outer },
        };
        self.observers += u32::from(is_metered);
        let node = with_room(|| lower(self));
        self.levels = outer;
        if is_metered {
            wrap(Box::new(Metered { level: outer.uncounted(), peak: self.store.column.pick(peak), node }))
        } else {
            node
        }
    }

    /// Lowers a number that lies as `within` says and is then rounded, which takes `peak`.
    pub(super) fn rounded(&mut self, depth: Depth, waiting: u16, peak: Depth, expr: &tree::Num) -> Num {
        let peak = self.store.column.pick(peak);
        self.within(depth, waiting, |lowering| match lowering.store.is_metered {
            true => {
                lowering.node(depth::NONE, Num::Metered, |lowering| Num::Rounded(lowering.number(expr).into(), peak))
            }
            false => lowering.number(expr),
        })
    }

    /// Lowers a number that is rounded in the usual way, such as a line's number or a subscript.
    pub(super) fn whole(&mut self, depth: Depth, expr: &tree::Num) -> Num {
        self.rounded(depth, 0, depth::ROUNDING, expr)
    }

    /// Lowers the operand of a statement that may go without one.
    pub(super) fn optional_operand(&mut self, expr: &tree::Num) -> Num {
        self.rounded(depth::OPTIONAL_OPERAND, 0, depth::ROUNDING_OPTIONAL, expr)
    }

    /// Lowers the operand of a statement that has several, after `index` others.
    pub(super) fn nth_operand(&mut self, index: usize, peak: Depth, expr: &tree::Num) -> Num {
        self.rounded(if index == 0 { depth::FIRST_OF_PAIR } else { depth::OPERAND }, index as u16, peak, expr)
    }
}

//! What every part of the grammar shares: the dialect, the smallest parsers, and the record of faults.

use std::cell::{Cell, RefCell};

use chumsky::prelude::*;
use sinclair_machine::{Family, Model};

use super::tree::{Expr, Offset};
use super::{Fault, Names};
use crate::charset;
use crate::keyword::Keyword;
use crate::profile::Codes;

pub(super) type Rule<'a, T> = Boxed<'a, 'a, &'a [u8], T>;

/// Makes the parsers for one statement or expression. Each takes the blanks after it, as the ROM does with CH_ADD.
pub(super) struct Grammar<'n> {
    pub model: Model,
    pub codes: &'static Codes,
    pub names: RefCell<&'n mut Names>,
    start: Offset,
    first_fault: Cell<Option<Fault>>,
    /// The syntax check skips a disk command's operands, and so hides no numbers in them.
    pub has_bare_digits: Cell<bool>,
}

impl<'n> Grammar<'n> {
    pub fn new(model: Model, names: &'n mut Names, start: Offset) -> Self {
        let (first_fault, has_bare_digits) = Default::default();
        let (codes, names) = (Codes::of(model), RefCell::new(names));
        Self { model, codes, names, start, first_fault, has_bare_digits }
    }

    /// Gives what `rule` makes of the start of `bytes`, and how many it takes.
    pub fn parse<'a, T>(&'a self, rule: Rule<'a, T>, bytes: &'a [u8]) -> (T, usize) {
        let rest = custom(|input| Ok(input.slice_from(&input.cursor()..)));
        let found = Cell::new(None);
        let keep = |(output, rest): (T, &[u8])| found.set(Some((output, bytes.len() - rest.len())));
        // Text after the rule's end is no error here, so the output is caught on its way past.
        self.blanks().ignore_then(rule).then(rest).map(keep).parse(bytes);
        found.take().expect("every rule ends in an alternative that takes nothing")
    }

    pub fn is_spectrum(&self) -> bool {
        self.model.family() == Family::Spectrum
    }

    pub fn offset(&self, index: usize) -> Offset {
        self.start.wrapping_add(index as u16)
    }

    pub fn fault(&self, index: usize, cause: &'static str) {
        let fault = Fault { offset: usize::from(self.start) + index, cause };
        self.first_fault.set(self.first_fault.get().filter(|first| first.offset <= fault.offset).or(Some(fault)));
    }

    pub fn forgive_faults_from(&self, index: usize) {
        self.first_fault.set(self.first_fault.get().filter(|first| first.offset < usize::from(self.start) + index));
    }

    pub fn first_fault(&self) -> Option<Fault> {
        self.first_fault.get()
    }

    /// Notes a fault, and gives the contents of its `Nonsense` node.
    pub fn nonsense(&self, index: usize, cause: &'static str, before: impl IntoIterator<Item = Expr>) -> Box<[Expr]> {
        self.fault(index, cause);
        before.into_iter().collect()
    }

    pub fn blanks<'a>(&'a self) -> impl Parser<'a, &'a [u8], ()> + Copy {
        custom(move |input| {
            for _ in 0..self.codes.skip_blanks(input.slice_from(&input.cursor()..)) {
                input.skip();
            }
            Ok(())
        })
    }

    /// Takes one code that `meaning` knows.
    pub fn token<'a, T>(&'a self, meaning: impl Fn(u8) -> Option<T> + Copy) -> impl Parser<'a, &'a [u8], T> + Copy {
        chumsky::primitive::select(move |code, _| meaning(code)).then_ignore(self.blanks())
    }

    /// A character that the machine lacks never matches.
    pub fn symbol<'a>(&'a self, character: char) -> impl Parser<'a, &'a [u8], ()> + Copy {
        let wanted = charset::code(self.model.family(), character);
        self.token(move |code| (Some(code) == wanted).then_some(()))
    }

    /// A keyword that the dialect lacks never matches.
    pub fn keyword<'a>(&'a self, keyword: Keyword) -> impl Parser<'a, &'a [u8], ()> + Copy {
        let wanted = keyword.code(self.model);
        self.token(move |code| (Some(code) == wanted).then_some(()))
    }

    pub fn any_keyword<'a>(&'a self, among: &'static [Keyword]) -> impl Parser<'a, &'a [u8], Keyword> + Copy {
        self.token(move |code| Keyword::from_code(self.model, code).filter(|keyword| among.contains(keyword)))
    }

    pub fn letter<'a>(&'a self) -> impl Parser<'a, &'a [u8], u8> + Copy {
        self.token(move |code| self.codes.letter(code))
    }

    /// Matches, taking nothing, at the end of a statement.
    pub fn at_end<'a>(&'a self) -> impl Parser<'a, &'a [u8], ()> + Copy {
        any().filter(move |&code| !self.codes.ends_statement(Some(code))).not()
    }

    /// Takes nothing, and gives the index reached.
    pub fn here<'a>(&'a self) -> impl Parser<'a, &'a [u8], usize> + Copy {
        empty().to_span().map(|span: SimpleSpan| span.start)
    }

    /// Takes nothing and notes a fault. It is the alternative of last resort.
    pub fn missing<'a>(&'a self, cause: &'static str) -> impl Parser<'a, &'a [u8], Box<[Expr]>> + Copy {
        self.here().map(move |index| self.nonsense(index, cause, []))
    }

    /// Takes `symbol` if it is there, and says whether it was.
    pub fn expect<'a>(&'a self, symbol: char, cause: &'static str) -> impl Parser<'a, &'a [u8], bool> + Copy {
        self.symbol(symbol).to(true).or(self.missing(cause).map(|_| false))
    }

    pub fn closing_bracket<'a>(&'a self) -> impl Parser<'a, &'a [u8], bool> + Copy {
        self.expect(')', "a closing bracket is missing")
    }
}

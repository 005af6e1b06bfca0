//! Making a statement's short cut, for the variables as they now lie. Every fused shape is picked here.

use sinclair_language::layout::variable::{LOOP_LINE, SIZED_HEADER, TOP_BIT, VALUE};
use sinclair_language::number::Arithmetic;
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::Operator;
use sinclair_machine::Family;

use super::nodes::{Chain, Counter, Element, Item, Joined, MOST_PIECES, Other, Piece, Shortcut, Subscript, Term, Text};
use super::tally::Tally;
use super::{Landing, Link, Plan};
use crate::cost::{Calculator, Costs};
use crate::eval::nodes::{self, Action, Expr, Num, Str, Target};
use crate::eval::numeral::Numeral;
use crate::eval::{Evaluator, operators};
use crate::store::{AMPLE, Span, Store};

impl Plan<'_> {
    #[cold]
    pub(super) fn bind(&mut self, basic: &mut Evaluator, link: Link) -> Option<()> {
        let statement = self.steps[link as usize].statement;
        let (mut next, next_line) = (self.after(basic, link), self.line_after(basic, link));
        let mut binder =
            Binder { store: &basic.store, spent: statement.cost.into(), work_space: 0, sees_work_space: false };
        let mut shortcut = binder.action(&statement.action, next_line)?;
        let mut spent = binder.spent;
        // A ZX81 keeps an IF's work space for what follows THEN.
        if basic.store.family == Family::Zx81 && binder.work_space > 0 {
            let rest = self.steps[link as usize + 1..].iter().take_while(|step| step.statement.follows_then);
            rest.map(|step| binder.action(&step.statement.action, next_line)).try_for_each(|bound| bound.map(drop))?;
        }
        if binder.work_space > 0 && binder.sees_work_space {
            return None;
        }
        match shortcut {
            Shortcut::Next(address, ref mut usual) => {
                let (line, statement) = basic.store.stored_return(basic.store.family, address.wrapping_add(LOOP_LINE));
                *usual = self.landing(basic, line, statement)?;
            }
            Shortcut::GoTo { line } | Shortcut::GoSub { line } => {
                let landing = self.landing(basic, line, 0)?;
                (next, spent) = (landing.link, spent + u64::from(landing.cost));
            }
            _ if matches!(statement.action, Action::Rem) => next = next_line,
            _ => {}
        }
        let step = &mut self.steps[link as usize];
        (step.shortcut, step.tally, step.next) = (shortcut, Tally::new(statement.counted.into(), spent), next);
        self.bound.push(link);
        Some(())
    }
}

struct Binder<'s> {
    store: &'s Store,
    /// These are the T-states that do not depend on any variable's value.
    spent: u64,
    /// The numerals so far would take this many bytes of work space.
    work_space: usize,
    /// Something would tell that they have not: a PEEK, or the time that a string takes to move.
    sees_work_space: bool,
}

impl Binder<'_> {
    fn action(&mut self, action: &Action, next_line: Link) -> Option<Shortcut> {
        Some(match action {
            Action::Nothing | Action::Rem => Shortcut::Pass,
            Action::LetNumber(name, Num::Add(sides)) if !matches!(sides[0], Num::Add(_) | Num::Subtract(_)) => {
                Shortcut::LetSum(self.variable(*name)?, self.terms(sides)?.into())
            }
            Action::LetNumber(name, value) => Shortcut::Let(self.variable(*name)?, self.term(value)?),
            Action::LetElement(element, value) => match self.element(element)? {
                element if let Some(item) = element.as_item() => Shortcut::LetItem(item, self.term(value)?),
                element => Shortcut::LetElement(element.into(), self.term(value)?),
            },
            Action::Let(sides) if let (Target::String(Str::Variable(target)), Expr::Str(value)) = &**sides => {
                self.sees_work_space = true;
                let pieces = self.pieces(value).filter(|pieces| pieces.len() <= MOST_PIECES)?;
                Shortcut::LetString(Joined { target: *target, pieces: pieces.into() })
            }
            Action::If(Num::Compare(relation, sides)) => {
                Shortcut::IfRelated(next_line, *relation, self.terms(sides)?.into())
            }
            Action::If(condition) => Shortcut::If(next_line, self.term(condition)?),
            Action::For(name, numbers) => Shortcut::For(self.loop_variable(*name)?, self.terms(numbers)?.into()),
            Action::Next(name) => Shortcut::Next(self.loop_variable(*name)?, Landing::NOWHERE),
            &Action::GoToLine(line) => Shortcut::GoTo { line },
            &Action::GoSubLine(line) => Shortcut::GoSub { line },
            Action::GoTo(line) => Shortcut::GoTo { line: self.constant_line(line)? },
            Action::GoSub(line) => Shortcut::GoSub { line: self.constant_line(line)? },
            Action::Return => Shortcut::Return,
            _ => return None,
        })
    }

    fn constant_line(&mut self, line: &Num) -> Option<u16> {
        let Term::Constant(line) = self.term(line)? else { return None };
        self.rounded(line)
    }

    fn variable(&mut self, name: Name) -> Option<u16> {
        let (address, cost) = self.store.known_variable(name)?;
        self.spend(cost);
        Some(address)
    }

    fn loop_variable(&mut self, name: Name) -> Option<u16> {
        self.variable(name).filter(|&address| self.store.byte(address) & TOP_BIT != 0)
    }

    fn terms<const N: usize>(&mut self, exprs: &[Num; N]) -> Option<[Term; N]> {
        exprs.iter().map(|expr| self.term(expr)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Whatever has only constants for operands is worked out here.
    fn term(&mut self, expr: &Num) -> Option<Term> {
        let arithmetic = self.store.arithmetic;
        let other = match expr {
            Num::Constant(number) => return Some(Term::Constant(*number)),
            Num::Numeral(literal) => return self.numeral(literal),
            Num::Variable(name) => return self.variable(*name).map(Term::Variable),
            Num::Add(sides) => return self.operation(Operator::Add, sides),
            Num::Subtract(sides) => return self.operation(Operator::Subtract, sides),
            Num::Multiply(sides) => return self.operation(Operator::Multiply, sides),
            Num::Divide(sides) => return self.operation(Operator::Divide, sides),
            Num::Power(sides) => return self.operation(Operator::Power, sides),
            Num::And(sides) => return self.operation(Operator::And, sides),
            Num::Or(sides) => return self.operation(Operator::Or, sides),
            Num::Compare(relation, sides) => return self.operation(Operator::Compare(*relation), sides),
            Num::Element(element) => match self.element(element)? {
                element if let Some(item) = element.as_item() => return Some(Term::Item(item)),
                element if let Some(cell) = element.as_item() => return Some(Term::Cell(cell)),
                element => Other::Element(element),
            },
            Num::Negate(operand) => match self.term(operand)? {
                Term::Constant(number) => return Some(Term::Constant(arithmetic.negate(number))),
                operand => Other::Negate(operand),
            },
            Num::Function(function, operand) => match self.term(operand)? {
                Term::Constant(number) => return operators::function(self, *function, number).ok().map(Term::Constant),
                operand => Other::Function(*function, operand),
            },
            Num::Peek(address, ..) => {
                self.sees_work_space = true;
                Other::Peek(self.term(address).filter(|address| !self.is_system_variable(address))?)
            }
            Num::Code(string) => match self.text(string)? {
                Text::Literal(span) => return Some(Term::Constant(arithmetic.whole(self.store.first_code(span)))),
                text => Other::Code(text),
            },
            Num::Len(string) => Other::Len(self.text(string)?),
            Num::CompareStrings(relation, sides) => {
                Other::CompareStrings(*relation, [self.text(&sides[0])?, self.text(&sides[1])?])
            }
            _ => return None,
        };
        Some(Term::Other(other.into()))
    }

    /// A short cut that looked at one would always decline.
    fn is_system_variable(&self, address: &Term) -> bool {
        let Term::Constant(address) = address else { return false };
        self.store.arithmetic.round_unsigned(*address).is_some_and(|address| self.store.map.is_system_variable(address))
    }

    /// A few numerals can't run out of memory, which is ample for as long as the program is not metered.
    fn numeral(&mut self, literal: &nodes::LiteralNumeral) -> Option<Term> {
        self.work_space += Numeral::work_space(literal.text.1);
        self.spend(literal.checked.cost);
        let peak = self.work_space + usize::from(literal.level) + literal.checked.peak(self.store);
        (peak <= AMPLE).then_some(Term::Constant(literal.checked.value))
    }

    fn operation(&mut self, operator: Operator, sides: &[Num; 2]) -> Option<Term> {
        Some(match self.terms(sides)? {
            [Term::Constant(left), Term::Constant(right)] => {
                Term::Constant(operators::apply(self, operator, left, right).ok()?)
            }
            [Term::Chain(mut chain), right] => {
                chain.rest.push((operator, right));
                Term::Chain(chain)
            }
            [first, right] => Term::Chain(Chain { first, rest: vec![(operator, right)] }.into()),
        })
    }

    fn element(&mut self, element: &nodes::Element) -> Option<Element> {
        let count = self.variable(element.array)?.wrapping_add(SIZED_HEADER);
        let (mut first, mut subscripts) = (count.wrapping_add(1), Vec::new());
        for subscript in &element.subscripts {
            let term = self.term(subscript)?;
            subscripts.push((
                self.store.word(first),
                self.counter(&term).map_or(Subscript::Rounded(term), Subscript::Counter),
            ));
            first = first.wrapping_add(2);
        }
        (subscripts.len() == usize::from(self.store.byte(count)))
            .then(|| Element { first, subscripts: subscripts.into() })
    }

    /// A variable that holds a whole number now is likely to go on doing so.
    fn counter(&self, subscript: &Term) -> Option<Counter> {
        let whole = |number| i16::try_from(self.store.arithmetic.exactly_whole(number)?).ok();
        let (variable, added) = match subscript {
            Term::Variable(variable) => (*variable, 0),
            Term::Chain(chain) => match (&chain.first, &chain.rest[..]) {
                (Term::Variable(variable), [(Operator::Add, Term::Constant(more))]) => (*variable, whole(*more)?),
                (Term::Variable(variable), [(Operator::Subtract, Term::Constant(less))]) => (*variable, -whole(*less)?),
                _ => return None,
            },
            _ => return None,
        };
        whole(self.store.field(variable, VALUE)).and(Some(Counter { variable, offset: added - 1 }))
    }

    fn pieces(&mut self, expr: &Str) -> Option<Vec<Piece>> {
        let (mut pieces, last) = match expr {
            Str::Join(sides) => (self.pieces(&sides[0])?, &sides[1]),
            _ => (Vec::new(), expr),
        };
        pieces.push(match last {
            Str::Chr(code) => Piece::Chr(self.term(code)?),
            _ => Piece::Text(self.text(last)?),
        });
        Some(pieces)
    }

    fn text(&mut self, expr: &Str) -> Option<Text> {
        let (name, subscripts) = match expr {
            &Str::Literal(address, length) => return Some(Text::Literal(Span { address, length })),
            Str::Variable(name) => (*name, &[][..]),
            Str::Subscripted(name, subscripts) => (*name, &subscripts[..]),
            _ => return None,
        };
        self.store.whole_string(self.store.known_variable(name)?.0)?;
        match subscripts {
            [] => Some(Text::Variable(name)),
            [nodes::Subscript::Index(index)] => Some(Text::Character(name, self.term(index)?)),
            [nodes::Subscript::Range(Some(first), Some(last))] => {
                Some(Text::Slice(name, [self.term(first)?, self.term(last)?]))
            }
            _ => None,
        }
    }
}

impl Element {
    fn as_item<const N: usize>(&self) -> Option<Item<N>> {
        let counters = self.subscripts.iter().map(|(size, subscript)| match subscript {
            Subscript::Counter(counter) => Some((*size, *counter)),
            Subscript::Rounded(_) => None,
        });
        Some(Item { first: self.first, subscripts: counters.collect::<Option<Vec<_>>>()?.try_into().ok()? })
    }
}

impl Calculator for Binder<'_> {
    fn arithmetic(&self) -> Arithmetic {
        self.store.arithmetic
    }

    fn costs(&self) -> Costs {
        self.store.costs
    }

    fn spend(&mut self, t_states: u32) {
        self.spent += u64::from(t_states);
    }
}

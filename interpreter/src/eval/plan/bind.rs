//! Making a statement's short cut, for the variables as they now lie. Every fused shape is picked here.

use sinclair_language::layout::variable::{LOOP_LINE, SIZED_HEADER, TOP_BIT, VALUE};
use sinclair_language::number::Arithmetic;
use sinclair_language::syntax::Name;
use sinclair_language::syntax::tree::Operator;
use sinclair_machine::Family;

use super::nodes::{
    Chain, Counter, Element, Item, Joined, MOST_PIECES, Other, Part, Piece, Shortcut, Slice, Term, Text, Whole,
};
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
            Binder { store: &basic.store, spent: statement.cost.into(), work_space: 0, assigns_string: false };
        let mut shortcut = binder.action(&statement.action, next_line)?;
        let mut spent = binder.spent;
        // A ZX81 keeps an IF's work space for what follows THEN.
        if basic.store.family == Family::Zx81 && binder.work_space > 0 {
            let rest = self.steps[link as usize + 1..].iter().take_while(|step| step.statement.follows_then);
            rest.map(|step| binder.action(&step.statement.action, next_line)).try_for_each(|bound| bound.map(drop))?;
        }
        if binder.work_space > 0 && binder.assigns_string {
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
    /// A string is assigned to, and the time that it takes to move would tell that they have not.
    assigns_string: bool,
}

impl Binder<'_> {
    fn action(&mut self, action: &Action, next_line: Link) -> Option<Shortcut> {
        Some(match action {
            Action::Nothing | Action::Rem => Shortcut::Pass,
            Action::LetNumber(name, value) => {
                let address = self.variable(*name)?;
                match self.term(value)? {
                    Term::Chain(chain) => chain.assigned_to(address),
                    value => Shortcut::Let(address, value),
                }
            }
            Action::LetElement(element, value) => match self.element(element)? {
                element if let Some(item) = element.as_item() => Shortcut::LetItem(item, self.term(value)?),
                element => Shortcut::LetElement(element.into(), self.term(value)?),
            },
            Action::Let(sides) if let (Target::String(target), Expr::Str(value)) = &**sides => {
                self.assigns_string = true;
                let pieces = self.pieces(value).filter(|pieces| pieces.len() <= MOST_PIECES)?;
                Shortcut::LetString(Joined { target: self.part(target)?, pieces: pieces.into() }.into())
            }
            Action::If(Num::Compare(relation, sides)) => {
                Shortcut::IfRelated(next_line, *relation, self.terms(sides)?.into())
            }
            Action::If(Num::CompareStrings(relation, sides)) => {
                Shortcut::IfStrings(next_line, *relation, self.texts(sides)?.into())
            }
            Action::If(condition) => Shortcut::If(next_line, self.term(condition)?),
            Action::For(name, numbers) => Shortcut::For(self.loop_variable(*name)?, self.terms(numbers)?.into()),
            Action::Next(name) => Shortcut::Next(self.loop_variable(*name)?, Landing::NOWHERE),
            &Action::GoToLine(line) => Shortcut::GoTo { line },
            &Action::GoSubLine(line) => Shortcut::GoSub { line },
            Action::GoTo(line) => Shortcut::GoTo { line: self.constant_line(line)? },
            Action::GoSub(line) => Shortcut::GoSub { line: self.constant_line(line)? },
            Action::Poke(operands) => Shortcut::Poke((self.address(&operands[0])?, self.term(&operands[1])?).into()),
            Action::Return => Shortcut::Return,
            _ => return None,
        })
    }

    fn constant_line(&mut self, line: &Num) -> Option<u16> {
        if let Whole::Known(line) = self.whole(line)? { Some(line) } else { None }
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
            Num::Peek(address, ..) => Other::Peek(self.address(address)?),
            Num::Code(string) => match self.text(string)? {
                Text::Literal(span) => return Some(Term::Constant(arithmetic.whole(self.store.first_code(span)))),
                text => Other::Code(text),
            },
            Num::Len(string) => Other::Len(self.text(string)?),
            Num::CompareStrings(relation, sides) => Other::CompareStrings(*relation, self.texts(sides)?),
            _ => return None,
        };
        Some(Term::Other(other.into()))
    }

    fn whole(&mut self, expr: &Num) -> Option<Whole> {
        match self.term(expr)? {
            Term::Constant(number) => self.rounded(number).map(Whole::Known),
            term => Some(self.counter(&term).map_or(Whole::Rounded(term), Whole::Counter)),
        }
    }

    /// Binds the address of a PEEK or a POKE. A short cut that touched a system variable would always decline.
    fn address(&mut self, expr: &Num) -> Option<Whole> {
        self.whole(expr)
            .filter(|whole| !matches!(*whole, Whole::Known(address) if self.store.map.is_system_variable(address)))
    }

    /// A few numerals can't run out of memory, which is ample for as long as the program is not metered.
    fn numeral(&mut self, literal: &nodes::LiteralNumeral) -> Option<Term> {
        self.work_space += Numeral::work_space(literal.text.1);
        self.spend(literal.checked.cost);
        let peak = self.work_space + usize::from(literal.level) + literal.checked.peak(self.store);
        (peak <= AMPLE).then_some(Term::Constant(literal.checked.value))
    }

    fn operation(&mut self, operator: Operator, sides: &[Num; 2]) -> Option<Term> {
        let mut terms = self.terms(sides)?;
        if let (Operator::Divide, [_, Term::Constant(divisor)]) = (operator, &mut terms) {
            // Division is always done in the floating form.
            *divisor = self.store.arithmetic.restack(*divisor);
        }
        Some(match terms {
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
            subscripts.push((self.store.word(first), self.whole(subscript)?));
            first = first.wrapping_add(2);
        }
        (subscripts.len() == usize::from(self.store.byte(count)))
            .then(|| Element { first, subscripts: subscripts.into() })
    }

    /// A variable that holds a whole number now is likely to go on doing so.
    fn counter(&self, term: &Term) -> Option<Counter> {
        let whole = |number| i16::try_from(self.store.arithmetic.exactly_whole(number)?).ok();
        let (variable, added) = match term {
            Term::Variable(variable) => (*variable, 0),
            Term::Chain(chain) => match (&chain.first, &chain.rest[..]) {
                (Term::Variable(variable), [(Operator::Add, Term::Constant(more))])
                | (Term::Constant(more), [(Operator::Add, Term::Variable(variable))]) => (*variable, whole(*more)?),
                (Term::Variable(variable), [(Operator::Subtract, Term::Constant(less))]) => (*variable, -whole(*less)?),
                _ => return None,
            },
            _ => return None,
        };
        self.store.arithmetic.exactly_whole(self.store.field(variable, VALUE)).and(Some(Counter { variable, added }))
    }

    fn pieces(&mut self, expr: &Str) -> Option<Vec<Piece>> {
        let (mut pieces, last) = match expr {
            Str::Join(sides) => (self.pieces(&sides[0])?, &sides[1]),
            _ => (Vec::new(), expr),
        };
        pieces.push(match last {
            Str::Chr(code) => Piece::Chr(self.whole(code)?),
            _ => Piece::Text(self.text(last)?),
        });
        Some(pieces)
    }

    fn texts(&mut self, [left, right]: &[Str; 2]) -> Option<[Text; 2]> {
        Some([self.text(left)?, self.text(right)?])
    }

    fn text(&mut self, expr: &Str) -> Option<Text> {
        match *expr {
            Str::Literal(address, length) => Some(Text::Literal(Span { address, length })),
            _ => self.part(expr).map(Text::Part),
        }
    }

    /// The variable's shape says whether a first subscript picks a row. A trial declines if the shape has changed.
    fn part(&mut self, expr: &Str) -> Option<Part> {
        let (name, subscripts) = match expr {
            Str::Variable(name) => (*name, &[][..]),
            Str::Subscripted(name, subscripts) => (*name, &subscripts[..]),
            _ => return None,
        };
        let start = self.store.known_variable(name)?.0;
        let (row, slices) = match subscripts {
            _ if self.store.whole_string(start).is_some() => (None, subscripts),
            [nodes::Subscript::Index(row), slices @ ..] if self.store.string_row(start, 1).is_some() => {
                (Some(self.whole(row)?), slices)
            }
            _ => return None,
        };
        let slice = match slices {
            [] => Slice::All,
            [nodes::Subscript::Index(index)] => Slice::Character(self.whole(index)?),
            [nodes::Subscript::Range(Some(first), Some(last))] => Slice::Range([self.whole(first)?, self.whole(last)?]),
            _ => return None,
        };
        Some(Part { name, row, slice })
    }
}

impl Chain {
    /// A LET often has just one sum or difference, which then needs no loop.
    fn assigned_to(mut self: Box<Self>, address: u16) -> Shortcut {
        let fused = match self.rest[..] {
            [(Operator::Add, _)] => Shortcut::LetSum,
            [(Operator::Subtract, _)] => Shortcut::LetDifference,
            _ => return Shortcut::Let(address, Term::Chain(self)),
        };
        let (_, right) = self.rest.remove(0);
        fused(address, Box::new([self.first, right]))
    }
}

impl Element {
    fn as_item<const N: usize>(&self) -> Option<Item<N>> {
        let counters = self.subscripts.iter().map(|(size, subscript)| match subscript {
            Whole::Counter(counter) => Some((*size, *counter)),
            Whole::Known(_) | Whole::Rounded(_) => None,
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

//! The grammar of expressions and variables.

use chumsky::input::MapExtra;
use chumsky::pratt::{infix, left, prefix};
use chumsky::prelude::*;

use super::grammar::{Grammar, Rule};
use super::operation::Prefix;
use super::tree::{Call, Element, Expr, Num, Operator, Str, Subscript};
use super::{Kind, Name};
use crate::charset;
use crate::keyword::Keyword::{self, *};
use crate::layout::NUMBER_LENGTH;
use crate::number::{Arithmetic, Number, Relation};

const FUNCTIONS: &[Keyword] = &[
    Code,
    Val,
    ValString,
    Len,
    Sin,
    Cos,
    Tan,
    Asn,
    Acs,
    Atn,
    Ln,
    Exp,
    Int,
    Sqr,
    Sgn,
    Abs,
    Peek,
    In,
    Usr,
    Keyword::Str,
    Chr,
];

type Extra<'a, 'b> = MapExtra<'a, 'b, &'a [u8], extra::Default>;

impl Grammar<'_> {
    /// The priorities are the manual's.
    pub(super) fn expression<'a>(&'a self) -> Rule<'a, Expr> {
        let unary =
            move |op: Prefix, operand: Expr, extra: &mut Extra<'a, '_>| self.unary(op, operand, extra.span().end);
        let binary = move |left: Expr, op: (Operator, usize), right: Expr, extra: &mut Extra<'a, '_>| {
            self.binary(left, op, right, extra.span().end)
        };
        let function = choice((
            self.any_keyword(FUNCTIONS).map(Prefix::Function),
            self.keyword(Inkey).then(self.symbol('#')).to(Prefix::Function(Inkey)),
            self.symbol('+').filter(move |()| self.is_spectrum()).to(Prefix::Plus),
        ));
        let prefixes = [
            (16, function.boxed()),
            (9, self.symbol('-').to(Prefix::Minus).boxed()),
            (4, self.keyword(Not).to(Prefix::Function(Not)).boxed()),
        ];
        let prefixes = Vec::from(prefixes.map(|(priority, op)| prefix(priority, op, unary)));
        let infixes =
            Vec::from([10, 8, 6, 5, 3, 2].map(|priority| infix(left(priority), self.operator(priority), binary)));
        recursive(|expression| self.operand(&expression.boxed()).pratt((prefixes, infixes)).then_ignore(self.blanks()))
            .boxed()
    }

    fn operator<'a>(&'a self, priority: u16) -> impl Parser<'a, &'a [u8], (Operator, usize)> + Clone {
        let symbol = |character| charset::code(self.model.family(), character);
        let keyword = |keyword: Keyword| keyword.code(self.model);
        let compare = Operator::Compare;
        let operators = match priority {
            10 => vec![(keyword(Power).or(symbol('^')), Operator::Power)],
            8 => vec![(symbol('*'), Operator::Multiply), (symbol('/'), Operator::Divide)],
            6 => vec![(symbol('+'), Operator::Add), (symbol('-'), Operator::Subtract)],
            5 => vec![
                (symbol('='), compare(Relation::Equal)),
                (symbol('<'), compare(Relation::Less)),
                (symbol('>'), compare(Relation::Greater)),
                (keyword(NotEqual), compare(Relation::NotEqual)),
                (keyword(LessOrEqual), compare(Relation::LessOrEqual)),
                (keyword(GreaterOrEqual), compare(Relation::GreaterOrEqual)),
            ],
            3 => vec![(keyword(And), Operator::And)],
            _ => vec![(keyword(Or), Operator::Or)],
        };
        let operator = chumsky::primitive::select(move |code, extra: &mut Extra<'a, '_>| {
            let found = operators.iter().find(|(wanted, _)| *wanted == Some(code));
            found.map(|&(_, operator)| (operator, extra.span().start))
        });
        operator.then_ignore(self.blanks())
    }

    pub(super) fn number<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Num> {
        expression.clone().map_with(move |expr, extra| self.as_number(expr, extra.span().end)).boxed()
    }

    pub(super) fn string<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Str> {
        expression.clone().map_with(move |expr, extra| self.as_string(expr, extra.span().end)).boxed()
    }

    /// Parses a comma and a number.
    pub(super) fn next_number<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Num> {
        self.symbol(',').ignore_then(number.clone()).or(self.missing("a comma is missing").map(Num::Nonsense)).boxed()
    }

    fn operand<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Expr> {
        let number = self.number(expression);
        // The ZX81 skips no space after this bracket, so one there ends the whole expression.
        let close = charset::code(self.model.family(), ')').filter(|_| !self.is_spectrum());
        let close = any().filter(move |&code| Some(code) == close).to(true).or(self.closing_bracket());
        let bracketed = self.symbol('(').ignore_then(expression.clone()).then(close);
        let simple = self.any_keyword(&[Rnd, Pi, Free, Inkey]).map(|keyword| match keyword {
            Rnd => Expr::Num(Num::Random),
            Pi => Expr::Num(Num::Pi),
            Free => Expr::Num(Num::Firmware(keyword, Box::default())),
            _ => Expr::Str(Str::Firmware(keyword, Box::default())),
        });
        let operand = choice((
            self.variable(&number),
            self.constant().map(Expr::Num).boxed(),
            self.literal().map(Expr::Str).boxed(),
            bracketed.map(|(expr, closed)| if closed { in_brackets(expr) } else { unclosed([expr]) }).boxed(),
            simple.boxed(),
            self.function_of_a_place(&number),
            self.call(expression),
            self.missing("a value is missing").map(|before| Expr::Num(Num::Nonsense(before))).boxed(),
        ));
        self.sliced(operand.boxed(), &number)
    }

    /// Any number of slices may follow a string.
    pub(super) fn sliced<'a>(&'a self, operand: Rule<'a, Expr>, number: &Rule<'a, Num>) -> Rule<'a, Expr> {
        let slice = self.here().then_ignore(self.symbol('(')).then(self.subscripts(number));
        operand.foldl(slice.repeated(), move |expr, (at, subscripts)| self.slice(expr, subscripts, at)).boxed()
    }

    fn slice(&self, expr: Expr, subscripts: Vec<Subscript>, at: usize) -> Expr {
        match (expr, <[Subscript; 1]>::try_from(subscripts)) {
            (Expr::Str(string), Ok([slice])) => Expr::Str(Str::Slice(Box::new(string), Box::new(slice))),
            (expr @ Expr::Str(_), _) => {
                Expr::Str(Str::Nonsense(self.nonsense(at, "a slice is one number, or a range with TO", [expr])))
            }
            (expr, _) => {
                Expr::Num(Num::Nonsense(self.nonsense(at, "an operator is missing before this bracket", [expr])))
            }
        }
    }

    /// Parses what follows a string's opening bracket: subscripts, of which the last may be a range.
    fn subscripts<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Vec<Subscript>> {
        let bound = self.symbol(')').or(self.keyword(To)).rewind().map(|()| None).or(number.clone().map(Some));
        let subscript = bound.clone().then(self.keyword(To).ignore_then(bound).or_not()).map(|bounds| match bounds {
            (Some(index), None) => Subscript::Index(index),
            (first, last) => Subscript::Range(first, last.flatten()),
        });
        let list = subscript.then(self.here()).separated_by(self.symbol(',')).collect::<Vec<_>>();
        let list = list.then(self.closing_bracket()).map(move |(found, closed)| {
            let (mut subscripts, count) = (Vec::new(), found.len());
            for (subscript, end) in found {
                let is_last = subscripts.len() + 1 == count;
                if !is_last && matches!(subscript, Subscript::Range(..)) {
                    subscripts.push(Subscript::Index(Num::Nonsense(self.nonsense(
                        end,
                        "only the last subscript can be a range",
                        [],
                    ))));
                    break;
                }
                subscripts.push(subscript);
            }
            if !closed {
                subscripts.splice(subscripts.len() - 1.., [Subscript::Index(Num::Nonsense(Box::default()))]);
            }
            subscripts
        });
        list.boxed()
    }

    /// Parses what follows a numeric array's opening bracket.
    pub(super) fn indices<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Box<[Num]>> {
        let list = number.clone().separated_by(self.symbol(',')).collect::<Vec<_>>();
        let list = list.then(self.closing_bracket()).map(|(mut indices, closed)| {
            if !closed || indices.is_empty() {
                indices.push(Num::Nonsense(Box::default()));
            }
            indices.into()
        });
        list.boxed()
    }

    pub(super) fn variable<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Expr> {
        let subscripts = self.symbol('(').ignore_then(self.subscripts(number));
        let string = self.letter().then_ignore(self.symbol('$')).then(subscripts.or_not());
        let string = string.map(move |(letter, subscripts)| {
            let name = Name::short(Kind::String, letter);
            Expr::Str(subscripts.map_or(Str::Variable(name), |subscripts| Str::Subscripted(name, subscripts.into())))
        });
        let element =
            self.letter().then_ignore(self.symbol('(')).then(self.indices(number)).map(|(letter, subscripts)| {
                Expr::Num(Num::Element(Box::new(Element { array: Name::short(Kind::Array, letter), subscripts })))
            });
        let character = self.token(move |code| self.codes.name_character(code));
        let character = character.map_with(|code, extra| (code, extra.slice().len() > 1));
        let simple = self.letter().then(character.repeated().collect::<Vec<_>>()).map(move |(letter, rest)| {
            let name = if rest.is_empty() {
                Name::short(Kind::Number, letter)
            } else {
                let mut spelling = vec![self.codes.a + letter];
                for (index, &(code, ends_word)) in rest.iter().enumerate() {
                    spelling.push(code);
                    spelling.extend((ends_word && index + 1 < rest.len()).then_some(self.codes.space));
                }
                self.names.borrow_mut().long(spelling)
            };
            Expr::Num(Num::Variable(name))
        });
        choice((string.boxed(), element.boxed(), simple.boxed())).boxed()
    }

    /// The digits are passed over: only the hidden bytes count.
    fn constant<'a>(&'a self) -> impl Parser<'a, &'a [u8], Num> {
        let (point, bin) = (charset::code(self.model.family(), '.'), Bin.code(self.model));
        let first = any().filter(move |&code| self.codes.is_digit(code) || [point, bin].contains(&Some(code)));
        let digits = none_of([self.codes.number_marker, self.codes.newline]).repeated();
        let value = self.hidden_number().then_ignore(self.blanks()).map(Num::Constant);
        let bare = any().filter(move |code: &u8| self.has_bare_digits.get() && b"0123456789.eE".contains(code));
        let bare = bare.repeated().at_least(1).to_slice().then(value.clone().or_not()).then_ignore(self.blanks());
        let bare = bare.map(move |(digits, hidden): (&[u8], Option<Num>)| {
            let read = || Arithmetic::of(self.model).read(digits).map_or(Num::Nonsense(Box::default()), Num::Constant);
            hidden.unwrap_or_else(read)
        });
        bare.or(first.then(digits).ignore_then(value))
    }

    pub(super) fn hidden_number<'a>(&'a self) -> impl Parser<'a, &'a [u8], Number> + Clone {
        just(self.codes.number_marker)
            .ignore_then(any().repeated().collect_exactly::<[u8; NUMBER_LENGTH]>())
            .map(Number::from_bytes)
    }

    fn literal<'a>(&'a self) -> impl Parser<'a, &'a [u8], Str> {
        let quote = self.codes.quote;
        let doubled = just([quote, quote]).filter(move |_| self.is_spectrum()).to(quote);
        let characters = none_of([quote, self.codes.newline]).or(doubled).repeated().collect::<Vec<u8>>();
        let contents = characters.map_with(move |characters: Vec<u8>, extra: &mut Extra<'a, '_>| match extra.span() {
            span if span.end - span.start == characters.len() => {
                Str::Literal(self.offset(span.start), characters.len() as u16)
            }
            _ => Str::Unquoted(characters.into()),
        });
        let closed = just(quote).ignore_then(contents).then(self.expect('"', "the string has no closing quote"));
        closed.map(|(string, closed)| if closed { string } else { Str::Nonsense(Box::default()) })
    }

    fn function_of_a_place<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Expr> {
        let name = self.any_keyword(&[Point, Attr, Screen, Stick]).then_ignore(self.symbol('('));
        let arguments = number.clone().then(self.next_number(number)).then(self.closing_bracket());
        let function = name.then(arguments).map(|(keyword, ((first, second), closed))| match keyword {
            _ if !closed => unclosed([Expr::Num(first), Expr::Num(second)]),
            Screen => Expr::Str(Str::Firmware(keyword, Box::new([first, second]))),
            _ => Expr::Num(Num::Firmware(keyword, Box::new([first, second]))),
        });
        function.boxed()
    }

    /// Parses a function's name, up to its opening bracket, to its letter and whether it gives a string.
    pub(super) fn function_name<'a>(&'a self) -> impl Parser<'a, &'a [u8], (u8, bool)> + Clone {
        self.letter().then(self.symbol('$').or_not().map(|dollar| dollar.is_some())).then_ignore(self.symbol('('))
    }

    fn call<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Expr> {
        let none = self.symbol(')').rewind().map(|()| Vec::new());
        let arguments = none.or(expression.clone().separated_by(self.symbol(',')).collect());
        let call = self.keyword(Fn).ignore_then(self.function_name()).then(arguments).then(self.closing_bracket());
        let call = call.map(move |(((letter, gives_string), arguments), closed)| {
            let call = |arguments: Vec<_>| {
                Box::new(Call { letter: self.codes.a + letter, gives_string, arguments: arguments.into() })
            };
            match gives_string {
                _ if !closed => unclosed(arguments),
                true => Expr::Str(Str::Call(call(arguments))),
                false => Expr::Num(Num::Call(call(arguments))),
            }
        });
        call.boxed()
    }
}

fn in_brackets(expr: Expr) -> Expr {
    match expr {
        Expr::Num(number) => Expr::Num(Num::Bracketed(Box::new(number))),
        Expr::Str(string) => Expr::Str(Str::Bracketed(Box::new(string))),
    }
}

fn unclosed(before: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Num(Num::Nonsense(before.into_iter().collect()))
}

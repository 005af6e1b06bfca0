//! The grammar of the statements that make up the language proper.

use chumsky::prelude::*;

use super::grammar::{Grammar, Rule};
use super::tree::{Action, Element, Expr, Num, Str, Target};
use super::{Kind, Name};
use crate::keyword::Keyword;
use crate::number::{Arithmetic, Number};

impl Grammar<'_> {
    /// Gives the statement at the start of `bytes`, and its length. An IF ends at its THEN.
    pub(super) fn statement(&self, bytes: &[u8]) -> (Action, usize) {
        let start = self.codes.skip_blanks(bytes);
        let first = bytes.get(start).copied();
        if self.codes.ends_statement(first) {
            return (Action::Nothing, start);
        }
        match first.and_then(|code| Keyword::from_code(self.model, code)) {
            // What follows REM is not looked at, even for blanks.
            Some(Keyword::Rem) => (Action::Rem, start + 1),
            Some(keyword) if let Some(rule) = self.action(keyword) => {
                self.parse(self.keyword(keyword).ignore_then(rule).boxed(), bytes)
            }
            _ => (
                Action::Nonsense(self.nonsense(start, "a statement must start with a command, such as LET", [])),
                start,
            ),
        }
    }

    /// Gives the rule for what follows `keyword`, if it is a command.
    fn action<'a>(&'a self, keyword: Keyword) -> Option<Rule<'a, Action>> {
        let expression = self.expression();
        let number = self.number(&expression);
        Some(match keyword {
            Keyword::Let => self.assignment(&expression),
            Keyword::Dim => self.dimensioning(&number),
            Keyword::If => self.condition(number),
            Keyword::For => self.for_loop(number),
            Keyword::Next => self.loop_variable().map(Action::Next).or(self.no_loop_variable()).boxed(),
            Keyword::GoTo => number.map(Action::GoTo).boxed(),
            Keyword::GoSub => number.map(Action::GoSub).boxed(),
            Keyword::Return => empty().map(|()| Action::Return).boxed(),
            Keyword::Continue => empty().map(|()| Action::Continue).boxed(),
            Keyword::Stop => empty().map(|()| Action::Stop).boxed(),
            Keyword::Run => self.number_or_zero(number).map(Action::Run).boxed(),
            Keyword::Restore => self.number_or_zero(number).map(Action::Restore).boxed(),
            Keyword::Randomize => self.number_or_zero(number).map(Action::Randomize).boxed(),
            Keyword::Poke => {
                number.clone().then(self.next_number(&number)).map(|pair| Action::Poke(Box::new(pair.into()))).boxed()
            }
            Keyword::Read => {
                let targets = self.target(&number).separated_by(self.symbol(',')).collect::<Vec<_>>();
                targets.map(|targets| Action::Read(targets.into())).boxed()
            }
            Keyword::Data => {
                expression.separated_by(self.symbol(',')).collect::<Vec<_>>().map(|_| Action::Nothing).boxed()
            }
            Keyword::DefFn => self.definition(expression),
            _ => self.command(keyword, &expression)?.map(|command| Action::Command(Box::new(command))).boxed(),
        })
    }

    pub(super) fn number_or_zero<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Num> {
        self.at_end().map(|()| Num::Constant(Number::ZERO)).or(number).boxed()
    }

    pub(super) fn target<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Target> {
        let variable = self.sliced(self.variable(number), number).map(|mut variable| match variable {
            Expr::Num(Num::Variable(name)) => Target::Number(name),
            Expr::Num(Num::Element(ref mut element)) => {
                Target::Element(Element { array: element.array, subscripts: std::mem::take(&mut element.subscripts) })
            }
            Expr::Str(string) => Target::String(string),
            nonsense => Target::Nonsense(Box::new([nonsense])),
        });
        variable.or(self.missing("a variable is needed here").map(Target::Nonsense)).boxed()
    }

    fn assignment<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Action> {
        let no_value = self.missing("= is missing").map(|before| Expr::Num(Num::Nonsense(before)));
        let value = self.symbol('=').ignore_then(expression.clone()).or(no_value);
        let assignment = self.target(&self.number(expression)).then(value).map_with(move |(target, value), extra| {
            let end = extra.span().end;
            match target {
                Target::String(_) => Action::Let(target, Expr::Str(self.as_string(value, end))),
                _ => Action::Let(target, Expr::Num(self.as_number(value, end))),
            }
        });
        assignment.boxed()
    }

    fn dimensioning<'a>(&'a self, number: &Rule<'a, Num>) -> Rule<'a, Action> {
        let array = self.function_name().then(self.indices(number)).map(|((letter, is_string), subscripts)| {
            let array = Name::short(if is_string { Kind::String } else { Kind::Array }, letter);
            Action::Dim(Box::new(Element { array, subscripts }))
        });
        array.or(self.missing("DIM needs a one-letter name and its sizes in brackets").map(Action::Nonsense)).boxed()
    }

    fn condition<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Action> {
        let then = self.keyword(Keyword::Then).rewind().to(true).or(self.missing("THEN is missing").map(|_| false));
        let condition = number.then(then).map(|(condition, has_then)| match has_then {
            true => Action::If(condition),
            false => Action::Nonsense(Box::new([Expr::Num(condition)])),
        });
        condition.boxed()
    }

    fn loop_variable<'a>(&'a self) -> impl Parser<'a, &'a [u8], Name> {
        let more = choice((
            self.symbol('$'),
            self.symbol('('),
            self.token(move |code| self.codes.name_character(code).map(drop)),
        ));
        self.letter().then_ignore(more.not()).map(|letter| Name::short(Kind::Number, letter))
    }

    fn no_loop_variable<'a>(&'a self) -> impl Parser<'a, &'a [u8], Action> {
        self.missing("a loop's variable must be a single letter").map(Action::Nonsense)
    }

    fn for_loop<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Action> {
        let first = self.symbol('=').ignore_then(number.clone()).or(self.missing("= is missing").map(Num::Nonsense));
        let limit =
            self.keyword(Keyword::To).ignore_then(number.clone()).or(self.missing("TO is missing").map(Num::Nonsense));
        let one = move || Num::Constant(Arithmetic::of(self.model).truth(true));
        let step = self.keyword(Keyword::Step).ignore_then(number).or_not().map(move |step| step.unwrap_or_else(one));
        let numbers = group((first.boxed(), limit.boxed(), step.boxed())).map(|numbers| Box::new(numbers.into()));
        self.loop_variable()
            .then(numbers)
            .map(|(name, numbers)| Action::For(name, numbers))
            .or(self.no_loop_variable())
            .boxed()
    }

    /// Only the syntax check reads a DEF FN as a whole. FN goes straight to its parameters and its expression.
    fn definition<'a>(&'a self, expression: Rule<'a, Expr>) -> Rule<'a, Action> {
        let plain = |code| self.codes.blank_length(code) > 0 && code != self.codes.number_marker;
        let (gap, letter) = (
            any().filter(move |&code| plain(code)).repeated(),
            any().filter(move |&code| self.codes.letter(code).is_some()),
        );
        let slot = self.hidden_number().then(self.blanks());
        let parameter = letter.then(gap).then(just(b'$').then(gap).or_not()).then(slot).boxed();
        let head = self.function_name().then_ignore(parameter.separated_by(self.symbol(','))).boxed();
        let definition = head.then_ignore(self.symbol(')').then(self.symbol('='))).then(expression);
        let definition = definition.map_with(move |((_, gives_string), body), extra| match gives_string {
            true => drop::<Str>(self.as_string(body, extra.span().end)),
            false => drop::<Num>(self.as_number(body, extra.span().end)),
        });
        let malformed = self.missing("a definition looks like DEF FN a(x,y$)=...").map(drop);
        definition.or(malformed).map(|()| Action::Nothing).boxed()
    }
}

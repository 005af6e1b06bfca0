//! The grammar of the statements that the firmware carries out.

use chumsky::prelude::*;

use super::grammar::{Grammar, Rule};
use super::tree::{Command, Expr, Item, Num, Str, TapePart, Target};
use super::{Kind, Name};
use crate::keyword::Keyword::{self, *};
use crate::number::Number;
use crate::profile::{Firmware, Profile};

const COLOURS: &[Keyword] = &[Ink, Paper, Flash, Bright, Inverse, Over];

/// The types of a plain command's operands, which commas separate.
#[derive(Clone, Copy)]
enum Operand {
    Numeric,
    Text,
}

impl Grammar<'_> {
    /// Gives the rule for what follows `keyword`, if it is a command.
    pub(super) fn command<'a>(&'a self, keyword: Keyword, expression: &Rule<'a, Expr>) -> Option<Rule<'a, Command>> {
        use Operand::*;
        let number = self.number(expression);
        let plain = |operands| self.operands(operands, expression);
        let (spectrum, timex, is_128) = match &Profile::of(self.model).firmware {
            Firmware::Zx81(_) => (false, false, false),
            Firmware::Spectrum(quirks) => (true, quirks.has_timex_basic, quirks.has_128_basic),
        };
        if is_128 && let Some(rule) = self.command_of_128(keyword, expression) {
            return Some(rule);
        }
        let operands = match keyword {
            Print | LPrint => {
                return Some(
                    self.items(self.print_item(expression)).map(move |items| Command::Print(keyword, items)).boxed(),
                );
            }
            Input if spectrum => return Some(self.input(expression)),
            Input => {
                return Some(
                    self.target(&number).map(|target| Command::Input(Box::new([Item::Answer(target)]))).boxed(),
                );
            }
            List | LList if spectrum => return Some(self.list(keyword, number)),
            Plot | Draw | Circle if spectrum => return Some(self.graphic(keyword, number)),
            Save | Load | Merge | Verify if timex => {
                let starred = self.symbol('*').ignore_then(self.with_extras(plain(&[Text]), true, expression));
                let starred = starred.map(move |operands| Command::Plain(keyword, operands.into()));
                return Some(starred.or(self.tape(keyword, false, expression)).boxed());
            }
            Save | Load | Merge | Verify if spectrum => return Some(self.tape(keyword, false, expression)),
            OnErr => return Some(self.on_err(number)),
            Delete => return Some(self.delete(number)),
            Reset => return Some(self.reset(number)),
            Sound => self.sound(number),
            Cat | Format | Erase => match timex {
                true => self.with_extras(plain(&[Text]), true, expression),
                false => plain(if keyword == Cat { &[] } else { &[Text] }),
            },
            Move if timex => self.with_extras(plain(&[Text]), true, expression),
            Open if timex => self.with_extras(plain(&[Numeric, Text]), false, expression),
            Clear if !spectrum => plain(&[]),
            Clear | List | LList => self.number_or_zero(number).map(|number| vec![Expr::Num(number)]).boxed(),
            Cls | Copy | New | Scroll | Fast | Slow => plain(&[]),
            Pause | Border | Close | Ink | Paper | Flash | Bright | Inverse | Over => plain(&[Numeric]),
            Plot | Unplot | Beep | Out => plain(&[Numeric, Numeric]),
            Save | Load => plain(&[Text]),
            Move => plain(&[Text, Text]),
            Open => plain(&[Numeric, Text]),
            _ => return None,
        };
        Some(operands.map(move |operands| Command::Plain(keyword, operands.into())).boxed())
    }

    fn operands<'a>(&'a self, types: &[Operand], expression: &Rule<'a, Expr>) -> Rule<'a, Vec<Expr>> {
        types.iter().enumerate().fold(empty().map(|()| Vec::new()).boxed(), |earlier, (position, operand)| {
            let value = match operand {
                Operand::Numeric => self.number(expression).map(Expr::Num).boxed(),
                Operand::Text => self.string(expression).map(Expr::Str).boxed(),
            };
            let value =
                if position == 0 { value } else { self.symbol(',').ignore_then(value).or(self.no_comma()).boxed() };
            earlier.then(value).map(append).boxed()
        })
    }

    fn no_comma<'a>(&'a self) -> impl Parser<'a, &'a [u8], Expr> {
        self.missing("a comma is missing").map(|before| Expr::Num(Num::Nonsense(before)))
    }

    /// The TS2068 leaves whatever follows the comma to a disk system, and so takes anything.
    fn with_extras<'a>(
        &'a self,
        operands: Rule<'a, Vec<Expr>>,
        needs_comma: bool,
        expression: &Rule<'a, Expr>,
    ) -> Rule<'a, Vec<Expr>> {
        let values = self
            .at_end()
            .not()
            .ignore_then(expression.clone())
            .separated_by(self.symbol(','))
            .allow_trailing()
            .collect::<Vec<_>>();
        let rest = custom(move |input| {
            (0..self.codes.statement_length(input.slice_from(&input.cursor()..))).for_each(|_| input.skip());
            Ok(())
        });
        let extras = self
            .symbol(',')
            .map(move |()| self.has_bare_digits.set(true))
            .then(self.here())
            .then(values)
            .then_ignore(rest)
            .map(move |(((), start), values)| {
                self.forgive_faults_from(start);
                values
            });
        let without = if needs_comma {
            self.no_comma().map(|fault| vec![fault]).boxed()
        } else {
            empty().map(|()| Vec::new()).boxed()
        };
        operands.then(extras.or(without)).map(|(operands, extras)| operands.into_iter().chain(extras).collect()).boxed()
    }

    fn print_item<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Item> {
        let number = self.number(expression);
        choice((
            self.keyword(At)
                .ignore_then(number.clone())
                .then(self.next_number(&number))
                .map(|(row, column)| Item::At(row, column))
                .boxed(),
            self.keyword(Tab).ignore_then(number.clone()).map(Item::Tab).boxed(),
            self.any_keyword(COLOURS).then(number.clone()).map(|(keyword, value)| Item::Colour(keyword, value)).boxed(),
            self.symbol('#').ignore_then(number).map(Item::Stream).boxed(),
            expression.clone().map(Item::Value).boxed(),
        ))
        .boxed()
    }

    /// Parses items, with at least one separator between each and the next.
    fn items<'a>(&'a self, item: Rule<'a, Item>) -> Rule<'a, Box<[Item]>> {
        let separator = choice((
            self.symbol(';').map(|()| Item::Semicolon),
            self.symbol(',').map(|()| Item::Comma),
            self.symbol('\'').map(|()| Item::Apostrophe),
        ))
        .boxed();
        let end = self.at_end().or(self.symbol(')').filter(move |()| self.is_spectrum()));
        let item = separator.clone().ignored().or(end).rewind().map(|()| None).or(item.map(Some)).boxed();
        let first = item.clone().map(Vec::from_iter);
        let items = first.foldl(separator.then(item).repeated(), |mut items, (separator, item)| {
            items.push(separator);
            items.extend(item);
            items
        });
        items.map(Vec::into_boxed_slice).boxed()
    }

    fn input<'a>(&'a self, expression: &Rule<'a, Expr>) -> Rule<'a, Command> {
        let (target, printed) = (self.target(&self.number(expression)), self.print_item(expression));
        let bracketed = self.symbol('(').ignore_then(self.items(printed.clone())).then(self.closing_bracket());
        let nonsense = |before| Item::Value(Expr::Str(Str::Nonsense(before)));
        let bracketed = bracketed.map(move |(items, closed)| {
            Item::Bracketed(items.into_iter().chain((!closed).then(|| nonsense(Box::default()))).collect())
        });
        let line = self.keyword(Line).ignore_then(target.clone()).map_with(move |target, extra| match target {
            Target::String(_) => Item::LineAnswer(target),
            _ => nonsense(self.nonsense(extra.span().end, "INPUT LINE needs a string variable", [])),
        });
        let answer = self.letter().rewind().ignore_then(target).map(Item::Answer);
        let items = self.items(choice((bracketed.boxed(), line.boxed(), answer.boxed(), printed)).boxed());
        let input = items.map_with(move |items, extra| match items.is_empty() {
            true => Command::Input(Box::new([nonsense(self.nonsense(extra.span().end, "INPUT needs a variable", []))])),
            false => Command::Input(items),
        });
        input.boxed()
    }

    fn list<'a>(&'a self, keyword: Keyword, number: Rule<'a, Num>) -> Rule<'a, Command> {
        let line = self.symbol(';').or(self.symbol(',')).ignore_then(number.clone()).or_not();
        let with_stream = self.symbol('#').ignore_then(number.clone()).then(line).map(move |(stream, line)| {
            Command::List { keyword, stream: Some(stream), line: line.unwrap_or(Num::Constant(Number::ZERO)) }
        });
        with_stream
            .or(self.number_or_zero(number).map(move |line| Command::List { keyword, stream: None, line }))
            .boxed()
    }

    fn graphic<'a>(&'a self, keyword: Keyword, number: Rule<'a, Num>) -> Rule<'a, Command> {
        let separated = self.symbol(';').to(true).or(self.expect(',', "a colour must be followed by ; or ,"));
        let colour =
            self.any_keyword(COLOURS).then(number.clone()).then(separated).map(|((colour, value), separated)| {
                (colour, if separated { value } else { Num::Nonsense(Box::new([Expr::Num(value)])) })
            });
        let third = match keyword {
            Circle => self.next_number(&number).map(Some).boxed(),
            Draw => self.symbol(',').ignore_then(number.clone()).or_not().boxed(),
            _ => empty().map(|()| None).boxed(),
        };
        let parts =
            group((colour.repeated().collect::<Vec<_>>().boxed(), number.clone(), self.next_number(&number), third));
        let graphic = parts.map(move |(colours, x, y, third)| Command::Graphic {
            keyword,
            colours: colours.into(),
            operands: [x, y].into_iter().chain(third).collect(),
        });
        graphic.boxed()
    }

    pub(super) fn tape<'a>(
        &'a self,
        keyword: Keyword,
        on_ram_disk: bool,
        expression: &Rule<'a, Expr>,
    ) -> Rule<'a, Command> {
        let number = self.number(expression);
        let data = self.keyword(Data).ignore_then(self.function_name()).then_ignore(self.symbol(')'));
        let data = data.map(|(letter, is_string)| {
            TapePart::Data(Name::short(if is_string { Kind::String } else { Kind::Array }, letter))
        });
        let extent = match keyword {
            Save => number.clone().map(Some).then(self.next_number(&number).map(Some)).boxed(),
            _ => {
                let given = number.clone().map(Some).then(self.symbol(',').ignore_then(number.clone()).or_not());
                self.at_end().map(|()| (None, None)).or(given).boxed()
            }
        };
        let code = self.keyword(Code).ignore_then(extent).map(|(start, length)| TapePart::Code { start, length });
        let screen = self.keyword(Screen).map(|()| TapePart::Screen);
        let autostart = self.keyword(Line).filter(move |()| keyword == Save).ignore_then(number).map(Some);
        let program = autostart.or(self.at_end().map(|()| None)).map(|autostart| TapePart::Program { autostart });
        let part = match keyword {
            Merge => program.boxed(),
            _ => choice((data.boxed(), code.boxed(), screen.boxed(), program.boxed())).boxed(),
        };
        let part = part.or(self.missing("the statement should end here").map(|_| TapePart::Nonsense));
        self.string(expression)
            .then(part)
            .map(move |(name, part)| Command::Tape { keyword, name, part, on_ram_disk })
            .boxed()
    }

    fn on_err<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Command> {
        choice((
            self.keyword(GoTo).ignore_then(number).map(Command::OnErrGoTo),
            self.keyword(Continue).map(|()| Command::OnErrContinue),
            self.keyword(Reset).map(|()| Command::OnErrReset),
            self.missing("ON ERR takes GO TO, CONTINUE or RESET")
                .map(|before| Command::OnErrGoTo(Num::Nonsense(before))),
        ))
        .boxed()
    }

    fn delete<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Command> {
        let first = self.symbol(',').rewind().map(|()| None).or(number.clone().map(Some));
        let last = self.symbol(',').then(self.at_end()).map(|_| None).or(self.next_number(&number).map(Some));
        first.then(last).map(|(first, last)| Command::Delete { first, last }).boxed()
    }

    fn reset<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Command> {
        let stream = self.symbol('#').ignore_then(number).map(Some);
        stream.or(self.symbol('*').or_not().map(|_| None)).map(Command::Reset).boxed()
    }

    fn sound<'a>(&'a self, number: Rule<'a, Num>) -> Rule<'a, Vec<Expr>> {
        let pairs = number.clone().then(self.next_number(&number)).separated_by(self.symbol(';')).collect::<Vec<_>>();
        pairs.map(|pairs| pairs.into_iter().flat_map(<[Num; 2]>::from).map(Expr::Num).collect()).boxed()
    }
}

fn append<T>((mut list, last): (Vec<T>, T)) -> Vec<T> {
    list.push(last);
    list
}

//! The ZX81's commands: each evaluates its operands and calls the firmware.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::zx81::*;
use sinclair_language::report::Report;

use super::Evaluator;
use super::nodes::{Command, Expr, Item, Target};
use crate::firmware::zx81::codes::*;
use crate::firmware::zx81::{self, display, editor, list, print, printer, tape};
use crate::stop::{Flow, Result, Stop};

pub(crate) fn execute(basic: &mut Evaluator, command: &Command) -> Result<Flow> {
    let done = match command {
        Command::Print(keyword, items) => {
            basic.store.set(TO_PRINTER, *keyword == Keyword::LPrint);
            print_items(basic, items)
        }
        Command::Input(items) if let [Item::Answer(target)] = &items[..] => input(basic, target),
        Command::Plain(keyword, operands) => plain(basic, *keyword, operands),
        _ => Err(Report::Nonsense.into()),
    };
    basic.store.set(TO_PRINTER, false);
    done.and(Ok(Flow::Next))
}

fn plain(basic: &mut Evaluator, keyword: Keyword, operands: &[Expr]) -> Result<()> {
    match (keyword, operands) {
        (Keyword::Cls, []) => display::clear_screen(basic),
        (Keyword::Clear, []) => zx81::clear(&mut basic.store),
        (Keyword::Copy, []) => printer::copy(&mut basic.store),
        (Keyword::Scroll, []) => display::scroll(basic),
        (Keyword::Fast | Keyword::Slow, []) => {
            basic.store.set(SLOW_WANTED, keyword == Keyword::Slow);
            zx81::set_slow(basic, keyword == Keyword::Slow);
            Ok(())
        }
        (Keyword::New, []) => {
            zx81::restart(basic, basic.store.get(RAMTOP));
            Err(Stop::Restart)
        }
        (Keyword::List | Keyword::LList, [Expr::Num(line)]) => {
            let line = basic.whole_number(line)?;
            basic.store.set(TO_PRINTER, keyword == Keyword::LList);
            list::program(basic, line)
        }
        (Keyword::Pause, [Expr::Num(frames)]) => {
            basic.whole_number(frames).and_then(|frames| zx81::pause(basic, frames))
        }
        (Keyword::Plot | Keyword::Unplot, [Expr::Num(x), Expr::Num(y)]) => {
            let [x, y] = basic.numbers([x, y])?;
            let (x, y) = (print::magnitude(&basic.store, x)?, print::magnitude(&basic.store, y)?);
            basic.deeper(2, |basic| display::plot(&mut basic.store, x, y, keyword == Keyword::Plot))
        }
        (Keyword::Save, [Expr::Str(name)]) => basic.string(name).and_then(|name| tape::save(basic, name)),
        (Keyword::Load, [Expr::Str(name)]) => basic.string(name).and_then(|name| tape::load(basic, name)),
        _ => Err(basic.nonsense(operands)),
    }
}

fn print_items(basic: &mut Evaluator, items: &[Item]) -> Result<()> {
    for item in items {
        match item {
            Item::Value(expr) => {
                basic.value(expr).and_then(|found| print::value(basic, found))?;
                basic.print_rest(print_items)?;
            }
            Item::At(row, column) => {
                let [row, column] = basic.numbers([row, column])?;
                let position = display::position_at(
                    &basic.store,
                    print::magnitude(&basic.store, row)?,
                    print::magnitude(&basic.store, column)?,
                )?;
                print::move_to(basic, position)?;
            }
            Item::Tab(column) => basic
                .number(column)
                .and_then(|column| basic.store.to_byte(column))
                .and_then(|column| print::tab(basic, column % 32))?,
            Item::Comma => print::comma(basic)?,
            _ => {}
        }
    }
    if items.last().is_some_and(Item::is_separator) { Ok(()) } else { print::code(basic, NEWLINE) }
}

fn input(basic: &mut Evaluator, target: &Target) -> Result<()> {
    let destination = basic.locate(target)?;
    let answer = editor::ask(basic, target.is_string(), Evaluator::had_room_to_check)?;
    let value = basic.evaluate_text(answer, target.is_string())?;
    basic.store.assign(destination, value)
}

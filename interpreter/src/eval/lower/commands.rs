//! Lowers the operands of the commands that the firmware carries out.

use sinclair_language::keyword::Keyword;
use sinclair_language::syntax::tree;

use super::Lowering;
use crate::depth;
use crate::eval::nodes::{Command, Expr, Item, TapePart};

impl Lowering<'_> {
    pub(super) fn command(&mut self, command: &tree::Command) -> Command {
        match command {
            tree::Command::Plain(keyword, operands) => Command::Plain(*keyword, self.operands(*keyword, operands)),
            tree::Command::Print(keyword, items) => Command::Print(*keyword, self.items(items)),
            tree::Command::Input(items) => Command::Input(self.items(items)),
            tree::Command::List { keyword, stream, line } => Command::List {
                keyword: *keyword,
                stream: self.optional(depth::COLUMN, stream),
                line: self.whole(depth::OPERAND, line),
            },
            tree::Command::Graphic { keyword, colours, operands } => Command::Graphic {
                keyword: *keyword,
                colours: colours
                    .iter()
                    .map(|(colour, value)| {
                        (*colour, self.rounded(depth::COLOUR_ITEM, 0, depth::ROUNDING_TO_BYTE, value))
                    })
                    .collect(),
                operands: operands
                    .iter()
                    .enumerate()
                    .map(|(index, operand)| {
                        self.nth_operand(
                            index,
                            if *keyword == Keyword::Draw { depth::ROUNDING_IN_DRAW } else { depth::ROUNDING_PLACE },
                            operand,
                        )
                    })
                    .collect(),
            },
            tree::Command::Tape { keyword, name, part, on_ram_disk } => Command::Tape {
                keyword: *keyword,
                name: self.within(depth::OPERAND, 0, |lowering| lowering.string(name)),
                part: self.tape_part(part),
                on_ram_disk: *on_ram_disk,
            },
            tree::Command::OnErrGoTo(line) => Command::OnErrGoTo(self.whole(depth::OPERAND, line)),
            tree::Command::OnErrContinue => Command::OnErrContinue,
            tree::Command::OnErrReset => Command::OnErrReset,
            tree::Command::Delete { first, last } => Command::Delete {
                first: self.optional(depth::OPERAND, first),
                last: self.optional(depth::OPERAND, last),
            },
            tree::Command::Reset(stream) => Command::Reset(self.optional(depth::OPERAND, stream)),
        }
    }

    fn operands(&mut self, keyword: Keyword, operands: &[tree::Expr]) -> Box<[Expr]> {
        use Keyword::*;
        let lower = |(index, operand): (usize, &tree::Expr)| match (operand, keyword) {
            (tree::Expr::Str(_), _) => self.within(depth::OPERAND, 0, |lowering| lowering.value(operand)),
            (tree::Expr::Num(number), _) if operands.len() > 1 => {
                Expr::Num(self.nth_operand(index % 2, depth::ROUNDING_TO_BYTE, number))
            }
            (tree::Expr::Num(number), Clear | List | LList) => Expr::Num(self.optional_operand(number)),
            (tree::Expr::Num(number), Ink | Paper | Flash | Bright | Inverse | Over) => {
                Expr::Num(self.rounded(depth::COLOUR, 0, depth::ROUNDING_TO_BYTE, number))
            }
            (tree::Expr::Num(number), Border) => {
                Expr::Num(self.rounded(depth::OPERAND, 0, depth::ROUNDING_TO_BYTE, number))
            }
            (tree::Expr::Num(number), _) => Expr::Num(self.whole(depth::OPERAND, number)),
        };
        operands.iter().enumerate().map(lower).collect()
    }

    fn items(&mut self, items: &[tree::Item]) -> Box<[Item]> {
        let lower = |item: &tree::Item| match item {
            tree::Item::Value(expr) => {
                let value = self.within(depth::PRINTED, 0, |lowering| lowering.value(expr));
                self.may_have_printed |= matches!(expr, tree::Expr::Num(_));
                Item::Value(value)
            }
            tree::Item::At(row, column) => Item::At(
                self.rounded(depth::ROW, 0, depth::ROUNDING_PLACE, row),
                self.rounded(depth::COLUMN, 1, depth::ROUNDING_PLACE, column),
            ),
            tree::Item::Tab(column) => Item::Tab(self.whole(depth::COLUMN, column)),
            tree::Item::Colour(colour, value) => {
                Item::Colour(*colour, self.rounded(depth::COLOUR_ITEM, 0, depth::ROUNDING_TO_BYTE, value))
            }
            tree::Item::Stream(stream) => Item::Stream(self.rounded(depth::STREAM, 0, depth::ROUNDING_TO_BYTE, stream)),
            tree::Item::Semicolon => Item::Semicolon,
            tree::Item::Comma => Item::Comma,
            tree::Item::Apostrophe => Item::Apostrophe,
            tree::Item::Answer(target) => Item::Answer(self.target(target)),
            tree::Item::LineAnswer(target) => Item::LineAnswer(self.target(target)),
            tree::Item::Bracketed(items) => Item::Bracketed(self.items(items)),
        };
        items.iter().map(lower).collect()
    }

    fn tape_part(&mut self, part: &tree::TapePart) -> TapePart {
        match part {
            tree::TapePart::Program { autostart } => {
                TapePart::Program { autostart: self.optional(depth::OPERAND, autostart) }
            }
            tree::TapePart::Code { start, length } => TapePart::Code {
                start: self.optional(depth::OPERAND, start),
                length: self.optional(depth::OPERAND, length),
            },
            tree::TapePart::Screen => TapePart::Screen,
            tree::TapePart::Data(name) => TapePart::Data(*name),
            tree::TapePart::Nonsense => TapePart::Nonsense,
        }
    }
}

//! Lowers the operands of the commands that the firmware carries out.

use sinclair_language::syntax::tree;

use super::Lowering;
use crate::eval::nodes::{Command, Item, TapePart};

impl Lowering<'_> {
    pub(super) fn command(&mut self, command: &tree::Command) -> Command {
        match command {
            tree::Command::Plain(keyword, operands) => Command::Plain(*keyword, self.values(operands)),
            tree::Command::Print(keyword, items) => Command::Print(*keyword, self.items(items)),
            tree::Command::Input(items) => Command::Input(self.items(items)),
            tree::Command::List { keyword, stream, line } => {
                Command::List { keyword: *keyword, stream: self.optional(stream), line: self.number(line) }
            }
            tree::Command::Graphic { keyword, colours, operands } => Command::Graphic {
                keyword: *keyword,
                colours: colours.iter().map(|(colour, value)| (*colour, self.number(value))).collect(),
                operands: self.numbers(operands),
            },
            tree::Command::Tape { keyword, name, part, on_ram_disk } => Command::Tape {
                keyword: *keyword,
                name: self.string(name),
                part: self.tape_part(part),
                on_ram_disk: *on_ram_disk,
            },
            tree::Command::OnErrGoTo(line) => Command::OnErrGoTo(self.number(line)),
            tree::Command::OnErrContinue => Command::OnErrContinue,
            tree::Command::OnErrReset => Command::OnErrReset,
            tree::Command::Delete { first, last } => {
                Command::Delete { first: self.optional(first), last: self.optional(last) }
            }
            tree::Command::Reset(stream) => Command::Reset(self.optional(stream)),
        }
    }

    fn items(&mut self, items: &[tree::Item]) -> Box<[Item]> {
        let lower = |item: &tree::Item| match item {
            tree::Item::Value(expr) => Item::Value(self.value(expr)),
            tree::Item::At(row, column) => Item::At(self.number(row), self.number(column)),
            tree::Item::Tab(column) => Item::Tab(self.number(column)),
            tree::Item::Colour(colour, value) => Item::Colour(*colour, self.number(value)),
            tree::Item::Stream(stream) => Item::Stream(self.number(stream)),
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
            tree::TapePart::Program { autostart } => TapePart::Program { autostart: self.optional(autostart) },
            tree::TapePart::Code { start, length } => {
                TapePart::Code { start: self.optional(start), length: self.optional(length) }
            }
            tree::TapePart::Screen => TapePart::Screen,
            tree::TapePart::Data(name) => TapePart::Data(*name),
            tree::TapePart::Nonsense => TapePart::Nonsense,
        }
    }
}

//! A string's first byte on the calculator stack means nothing: it is whatever the Spectrum's ROM had in A. It can be
//! seen all the same, in a DEF FN and wherever a fault takes a string for a number.

use sinclair_language::keyword::Keyword;
use sinclair_language::number::Number;
use sinclair_language::syntax::tree::{Expr, Str};
use sinclair_machine::Keys;

use super::variables::TOP_BIT;
use super::{Core, Result, Span};

const CURCHL: u16 = 23633;
const P_FLAG: u16 = 23697;
/// Where a channel's name lies in it.
const CHANNEL_LETTER: u16 = 4;

impl Core {
    /// A value as the ROM stacks it. `next` is the code that follows its text.
    pub(super) fn five_bytes(&mut self, expr: &Expr, next: u8) -> Result<Number> {
        match expr {
            Expr::Num(number) => self.number(number),
            Expr::Str(string) => self.string(string).map(|span| span.stacked(self.leftover(string, span, next))),
        }
    }

    /// `value` starts with the string.
    pub(super) fn leftover(&mut self, string: &Str, value: Span, next: u8) -> u8 {
        let first = self.text(value).first().copied();
        match string {
            Str::Literal(offset, length) => self.peek(self.address_of(*offset).wrapping_add(*length).wrapping_add(1)),
            Str::Firmware(Keyword::Inkey, _) => {
                first.filter(|_| self.machine.keyboard.down() != Keys::NONE).unwrap_or(0xFF)
            }
            Str::Unquoted(_) | Str::Firmware(..) => next,
            Str::Argument(slot) => self.peek(*slot),
            Str::Chr(_) => first.unwrap_or_default(),
            Str::Digits(_) => match self.peek(self.word(CURCHL).wrapping_add(CHANNEL_LETTER)) {
                b'P' => b'P',
                _ => self.peek(P_FLAG),
            },
            Str::Val(_) => self.val_leftover,
            Str::Variable(name) => {
                self.find_variable(*name).map_or(0, |start| u8::from(self.peek(start) & TOP_BIT == 0))
            }
            Str::Join(sides) => self.leftover(&sides[0], value, b'+'),
            Str::And(left, _) => self.leftover(left, value, next),
            Str::Stacked(_, sides) if let Expr::Str(left) = &sides[0] => self.leftover(left, value, b'+'),
            Str::Call(call) => match self.program.definitions.remove(&(call.letter, true)) {
                // It is out of the cache meanwhile, so that one which names itself is not followed for ever.
                Some(definition) => {
                    let leftover =
                        if let Expr::Str(body) = &definition.body.expr { self.leftover(body, value, next) } else { 0 };
                    self.program.definitions.insert((call.letter, true), definition);
                    leftover
                }
                None => 0,
            },
            _ => 0,
        }
    }
}

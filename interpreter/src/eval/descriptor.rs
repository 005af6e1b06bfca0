//! A string's first byte on the calculator stack means nothing: it is whatever the Spectrum's ROM had in A. It can be
//! seen all the same, in a DEF FN and wherever a fault takes a string for a number.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::spectrum::{CURCHL, P_FLAG};
use sinclair_language::layout::variable::TOP_BIT;
use sinclair_language::number::Number;
use sinclair_language::syntax::tree::Operator;
use sinclair_machine::Keys;

use super::nodes::{Expr, Str};
use super::{Evaluator, with_stack};
use crate::stop::Result;
use crate::store::Span;

/// This is where a channel's name lies in it.
const CHANNEL_LETTER: u16 = 4;

impl Evaluator {
    /// Gives a value as the ROM stacks it. `next` is the code that follows its text.
    pub(super) fn five_bytes(&mut self, expr: &Expr, next: u8) -> Result<Number> {
        match expr {
            Expr::Num(number) => self.number(number),
            Expr::Str(string) => self.string(string).map(|span| span.stacked(self.descriptor_byte(string, span, next))),
        }
    }

    /// `value` starts with the string.
    pub(super) fn descriptor_byte(&mut self, string: &Str, value: Span, next: u8) -> u8 {
        let first = self.store.text(value).first().copied();
        match string {
            Str::Literal(offset, length) => {
                self.store.byte(self.address_of(*offset).wrapping_add(*length).wrapping_add(1))
            }
            Str::Firmware(Keyword::Inkey, _) => {
                first.filter(|_| self.store.machine.keyboard.down() != Keys::NONE).unwrap_or(0xFF)
            }
            Str::Unquoted(_) | Str::Firmware(..) => next,
            Str::Argument(slot) => self.store.byte(*slot),
            Str::Chr(_) => first.unwrap_or_default(),
            Str::Digits(_) => match self.store.byte(self.store.get(CURCHL).wrapping_add(CHANNEL_LETTER)) {
                b'P' => b'P',
                _ => self.store.get(P_FLAG),
            },
            Str::Val(..) => self.run.val_descriptor_byte,
            Str::Metered(metered) => with_stack(|| self.descriptor_byte(&metered.node, value, next)),
            Str::Variable(name) if let Some(slot) = self.store.find_argument(*name) => self.store.byte(slot),
            Str::Variable(name) => {
                self.store.find_variable(*name).map_or(0, |start| u8::from(self.store.byte(start) & TOP_BIT == 0))
            }
            Str::Join(sides) => self.descriptor_byte(&sides[0], value, b'+'),
            // AND may have emptied the string, whose first code is still there.
            Str::And(left, _) => self.descriptor_byte(left, Span { length: 1, ..value }, next),
            Str::Stacked(Operator::And, sides) if let Expr::Str(left) = &sides[0] => {
                self.descriptor_byte(left, Span { length: 1, ..value }, next)
            }
            Str::Stacked(_, sides) if let Expr::Str(left) = &sides[0] => self.descriptor_byte(left, value, b'+'),
            Str::Call(call) => match self.trees().definitions.remove(&(call.letter, true)) {
                // It is out of the cache meanwhile, so that one which names itself is not followed for ever.
                Some(definition) => {
                    let descriptor_byte = if let Expr::Str(body) = &definition.body.expr {
                        self.descriptor_byte(body, value, next)
                    } else {
                        0
                    };
                    self.trees().definitions.insert((call.letter, true), definition);
                    descriptor_byte
                }
                None => 0,
            },
            _ => 0,
        }
    }
}

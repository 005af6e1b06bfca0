//! The grammar of the statements that 128 BASIC adds or changes.

use chumsky::prelude::*;

use super::grammar::{Grammar, Rule};
use super::tree::{Command, Expr, Num};
use crate::keyword::Keyword::{self, *};
use crate::play::MOST_VOICES;

impl Grammar<'_> {
    /// Gives the rule for what follows `keyword`, unless that is as on the 48K.
    pub(super) fn command_of_128<'a>(
        &'a self,
        keyword: Keyword,
        expression: &Rule<'a, Expr>,
    ) -> Option<Rule<'a, Command>> {
        let string = self.string(expression).map(Expr::Str);
        let missing = |cause| self.missing(cause).map(|before| Expr::Num(Num::Nonsense(before)));
        let no_mark = missing("the RAM disk's ! is missing").map(|fault| vec![fault]);
        let operands = match keyword {
            Save | Load | Merge | Verify => {
                let on_ram_disk = self.symbol('!').ignore_then(self.tape(keyword, true, expression));
                return Some(on_ram_disk.or(self.tape(keyword, false, expression)).boxed());
            }
            Cat => self.symbol('!').map(|()| Vec::new()).or(no_mark).boxed(),
            Erase => self.symbol('!').ignore_then(string).map(|name| vec![name]).or(no_mark).boxed(),
            Format => {
                let rate = self.symbol(';').ignore_then(self.number(expression)).map(Expr::Num);
                let rate = rate.or(missing("FORMAT takes a device, a semicolon and a baud rate"));
                string.then(rate).map(|(device, rate)| vec![device, rate]).boxed()
            }
            Spectrum => empty().map(|()| Vec::new()).boxed(),
            Play => {
                let strings = string.separated_by(self.symbol(',')).collect::<Vec<_>>().then(self.here());
                let counted = strings.map(move |(strings, end)| {
                    if strings.len() > MOST_VOICES {
                        self.fault(end, "PLAY takes at most eight strings");
                    }
                    strings
                });
                counted.boxed()
            }
            _ => return None,
        };
        Some(operands.map(move |operands| Command::Plain(keyword, operands.into())).boxed())
    }
}

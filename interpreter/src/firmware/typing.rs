//! What both editors share: taking typing from the host, and the syntax check of what was typed.

use sinclair_language::listing;
use sinclair_language::syntax::{self, Names, tree};

use super::{Reentry, System};
use crate::host::{End, Keystroke, Prompt, Reply, Warning};
use crate::schedule::Queued;
use crate::stop::Result;
use crate::store::Store;

/// What the editor is given.
pub(crate) enum Typing {
    /// These codes go in at the cursor, and then ENTER is pressed.
    Bytes(Vec<u8>),
    Stroke(Keystroke),
}

/// What some typed text has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    Line,
    Number,
    String,
}

impl<R: Reentry> System<R> {
    /// Waits for something to be typed.
    pub fn read(&mut self, prompt: Prompt) -> Result<Typing> {
        loop {
            match self.try_read(prompt)? {
                Some(typing) => return Ok(typing),
                None => self.schedule.idle += self.store.model().frame_length(),
            }
            self.wait(self.store.model().frame_length())?;
        }
    }

    /// Gives what has been typed, if anything has yet.
    pub fn try_read(&mut self, prompt: Prompt) -> Result<Option<Typing>> {
        self.check_alarm()?;
        let queued = if prompt == Prompt::Command { self.schedule.queued.pop_front() } else { None };
        let reply = match queued {
            Some(Queued::Text(text)) => Reply::Line(text),
            Some(Queued::RunIfIdle) if self.schedule.statements == 0 => Reply::Line("RUN".into()),
            Some(Queued::RunIfIdle) => return self.try_read(prompt),
            None => self.call_host(false, |host, context| host.read(prompt, context)),
        };
        match reply {
            Reply::Stroke(keystroke) => Ok(Some(Typing::Stroke(keystroke))),
            Reply::Later => Ok(None),
            Reply::Never => Err(if prompt == Prompt::Command { End::Report } else { End::Waiting }.into()),
            Reply::Line(text) => {
                let encode = if prompt == Prompt::Text { listing::literal } else { listing::tokenize };
                let typed = encode(self.store.model(), &text)
                    .map_err(|why| self.host.warn(Warning::Untypeable(text, why.to_string())));
                Ok(typed.ok().map(Typing::Bytes))
            }
        }
    }

    /// Tells the host of an answer to INPUT that has been refused.
    pub fn warn_of_refusal(&mut self, answer: &[u8]) {
        let text = listing::list(self.store.model(), answer).text;
        self.host.warn(Warning::Refused(text.trim().to_owned()));
    }
}

/// Gives the text with its hidden numbers, or the index in `bytes` at which the syntax check fails.
pub(crate) fn check_typed(store: &Store, bytes: &[u8], typed: Typed) -> Result<Vec<u8>, usize> {
    let model = store.model();
    let hidden = listing::hide_numbers(model, bytes).map_err(|too_big| too_big.offset)?;
    let fault = match typed {
        Typed::Line => syntax::check_line(model, &hidden).err().map(|fault| fault.offset),
        Typed::Number | Typed::String => {
            let parsed = syntax::expression(model, &mut Names::default(), &hidden, 0);
            let end = usize::from(parsed.end);
            let has_more = hidden.get(end).is_some_and(|&code| code != store.codes.newline);
            let is_wrong_type = matches!(parsed.expr, tree::Expr::Str(_)) != (typed == Typed::String);
            parsed.fault.map(|fault| fault.offset).or((has_more || is_wrong_type).then_some(end))
        }
    };
    match fault {
        Some(offset) => Err(listing::strip_numbers(model, &hidden[..offset.min(hidden.len())]).len()),
        None => Ok(hidden),
    }
}

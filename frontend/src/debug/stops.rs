//! Breakpoints and watches. Their expressions are worked out on a copy of the machine, so they change nothing.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use sinclair_interpreter::{Datum, Host, Interpreter, Refusal, SystemVariable};
use sinclair_language::layout::line;
use sinclair_machine::Model;

use super::refused;
use crate::places::is_in_quotes;
use crate::repl::{Session, show};

/// When one statement changes an array or a range, no more of its changes than this are shown.
const MOST_SHOWN: usize = 8;
const UNSET: &str = "unset";

#[derive(Default)]
pub struct Stops {
    stops: Vec<Stop>,
    last_number: usize,
}

struct Stop {
    number: usize,
    /// The text is as the user gave it.
    text: String,
    kind: Kind,
}

enum Kind {
    /// With no statement it is at the start of the line.
    Line {
        line: u16,
        statement: Option<u8>,
        test: Option<String>,
    },
    Test {
        test: String,
        held: bool,
    },
    Watch {
        subject: Subject,
        seen: Vec<Seen>,
    },
}

enum Subject {
    Expression(String),
    Array(String),
    Memory(RangeInclusive<u16>),
}

#[derive(Clone, PartialEq)]
enum Seen {
    Value(Datum),
    Byte(u8),
}

impl Subject {
    /// Gives nothing while it has no value.
    fn look<H: Host>(&self, interpreter: &Interpreter<H>) -> Vec<Seen> {
        match self {
            Self::Expression(text) => interpreter.evaluate(text).into_iter().map(Seen::Value).collect(),
            Self::Array(name) => {
                array(interpreter, name).into_iter().flat_map(|it| it.values).map(Seen::Value).collect()
            }
            Self::Memory(range) => range.clone().map(|at| Seen::Byte(interpreter.machine().memory.read(at))).collect(),
        }
    }

    /// Names its part at `index`.
    fn part<H: Host>(&self, interpreter: &Interpreter<H>, index: usize) -> Option<String> {
        match self {
            Self::Expression(_) => None,
            Self::Array(name) => show::elements(&array(interpreter, name)?).nth(index).map(|(name, _)| name),
            Self::Memory(range) => Some(format!("PEEK {}", usize::from(*range.start()) + index)),
        }
    }
}

fn array<H: Host>(interpreter: &Interpreter<H>, name: &str) -> Option<sinclair_interpreter::Variable> {
    interpreter.variables().into_iter().find(|it| it.name.eq_ignore_ascii_case(name) && !it.dimensions.is_empty())
}

fn shown(seen: Option<&Seen>) -> String {
    match seen {
        Some(Seen::Value(value)) => value.to_string(),
        Some(Seen::Byte(byte)) => byte.to_string(),
        None => UNSET.to_owned(),
    }
}

/// A test that fails, as it does before its variables exist, is false.
fn holds<H: Host>(interpreter: &Interpreter<H>, test: &str) -> bool {
    interpreter.evaluate(test).is_ok_and(|value| value.is_true())
}

/// No line has a number as high as the RAM's first address.
fn is_address(text: &str) -> bool {
    text.starts_with(['*', '$'])
        || text.starts_with("0x")
        || text.parse().is_ok_and(|number: u16| number >= line::NUMBER_LIMIT)
}

/// Splits `20 if a>5` at its `if`, which may be part of no label or file's name.
fn split_test(text: &str) -> (&str, Option<&str>) {
    let word = if text.starts_with(|first: char| first.is_ascii_digit()) { "if" } else { " if" };
    match format!(" {text}").to_ascii_lowercase().find(word) {
        Some(at) => (text[..at.saturating_sub(1)].trim(), Some(&text[at + word.len() - 1..])),
        None => (text, None),
    }
}

/// Reads `20`, `20:2`, `@loop`, `@loop:2`, `row 7` or `game.bas:7`. Gives the line, and any statement but its first.
fn locate(session: &Session, place: &str) -> Result<(u16, Option<u8>)> {
    let usage = "give a line, as in break 20, break @loop, break 20:2 if a>5, or break if a>5";
    let (places, program) = (&session.places, session.interpreter.program());
    let (start, after) =
        place.rsplit_once(':').map_or((place, None), |(start, after)| (start.trim(), Some(after.trim())));
    let in_text = |line: Option<u16>| line.filter(|_| places.describe(&program));
    let (line, statement) = if start.starts_with('@') {
        (in_text(places.line_of_label(start)).with_context(|| format!("there is no label {start}"))?, after)
    } else if let Ok(line) = start.parse() {
        (line, after)
    } else {
        let row = after.or(start.strip_prefix("row ")).and_then(|row| row.trim().parse().ok()).context(usage)?;
        (in_text(places.line_of_row(row)).with_context(|| format!("no line is at or after row {row}"))?, None)
    };
    ensure!(program.line(line).is_some(), "there is no line {line}");
    let statement = statement.map(|at| at.parse().ok().filter(|&at: &u8| at > 0).context(usage)).transpose()?;
    Ok((line, statement.filter(|&at| at > 1)))
}

impl Stops {
    pub fn add_breakpoint(&mut self, session: &mut Session, text: &str) -> Result<()> {
        if is_address(text) {
            let machine = session.interpreter.machine().clone();
            let added = session.host().monitor.add_breakpoint(&machine, text)?;
            session.say(added);
            return Ok(());
        }
        let (place, test) = split_test(text);
        let test = test.map(|test| expression(session, test)).transpose()?;
        if let Some(test) = &test {
            let error = session.interpreter.check(sinclair_interpreter::Prompt::Number, test).err();
            error.map_or(Ok(()), |error| Err(refused(test, error.into())))?;
        }
        let kind = match test {
            Some(test) if place.is_empty() => Kind::Test { held: holds(&session.interpreter, &test), test },
            test => {
                let (line, statement) = locate(session, place)?;
                Kind::Line { line, statement, test }
            }
        };
        self.add(session, text, kind);
        Ok(())
    }

    pub fn add_watch(&mut self, session: &mut Session, text: &str) -> Result<()> {
        let upper = text.to_ascii_uppercase();
        let (first, last) = upper.split_once("TO").unwrap_or((&upper, &upper));
        let subject = if let (Ok(first), Ok(last)) = (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
            ensure!(first <= last && last <= u16::MAX.into(), "addresses go up from 0 to 65535");
            Subject::Memory(first as u16..=last as u16)
        } else if let Some(name) = text.strip_suffix("()") {
            Subject::Array(name.trim().to_owned())
        } else {
            Subject::Expression(expression(session, text)?)
        };
        let seen = subject.look(&session.interpreter);
        self.add(session, text, Kind::Watch { subject, seen });
        Ok(())
    }

    fn add(&mut self, session: &mut Session, text: &str, kind: Kind) {
        self.last_number += 1;
        let stop = Stop { number: self.last_number, text: text.to_owned(), kind };
        session.say(stop.describe());
        self.stops.push(stop);
    }

    pub fn list(&self, session: &mut Session) {
        let all =
            self.stops.iter().map(|stop| stop.describe() + "\n").collect::<String>() + &session.host().monitor.list();
        session.say(if all.is_empty() { "There are no breakpoints or watches." } else { &all });
    }

    pub fn delete(&mut self, session: &mut Session, which: &str) -> Result<()> {
        if which.is_empty() || is_address(which) {
            self.stops.retain(|_| !which.is_empty());
            let machine = session.interpreter.machine().clone();
            return session.host().monitor.delete(&machine, which);
        }
        let at = self.stops.iter().position(|stop| which.parse() == Ok(stop.number));
        self.stops.remove(at.with_context(|| format!("there is no breakpoint or watch {which}; info lists them"))?);
        Ok(())
    }

    /// The program has been read afresh, so its labels and rows may stand for other lines.
    pub fn find_again(&mut self, session: &mut Session) {
        self.stops.retain_mut(|Stop { number, text, kind }| {
            let Kind::Line { line, .. } = kind else { return true };
            let found = locate(session, split_test(text).0).map(|found| *line = found.0);
            found.inspect_err(|error| session.say(format!("Breakpoint {number} is deleted: {error}"))).is_ok()
        });
        self.look_again(&session.interpreter);
    }

    pub fn is_at(&self, number: u16) -> bool {
        self.stops.iter().any(|stop| matches!(stop.kind, Kind::Line { line, .. } if line == number))
    }

    /// Takes in a change that the user made.
    pub fn look_again<H: Host>(&mut self, interpreter: &Interpreter<H>) {
        self.changes(interpreter, None);
    }

    /// Gives the watches and tests that the statement at `ran` has set off. What a direct command does is only taken in.
    pub fn changes<H: Host>(&mut self, interpreter: &Interpreter<H>, ran: Option<(u16, u8)>) -> Vec<String> {
        let mut reasons = Vec::new();
        let line = ran.map_or(0, |(line, _)| line);
        for Stop { number, text, kind } in &mut self.stops {
            match kind {
                Kind::Line { .. } => {}
                Kind::Test { test, held } => {
                    if !std::mem::replace(held, holds(interpreter, test)) && *held {
                        reasons.push(format!("Breakpoint {number} {text}: true after line {line}"));
                    }
                }
                Kind::Watch { subject, seen } => {
                    let before = std::mem::replace(seen, subject.look(interpreter));
                    let changed = (0..before.len().max(seen.len())).filter(|&at| before.get(at) != seen.get(at));
                    reasons.extend(changed.take(MOST_SHOWN).map(|at| {
                        let part = subject.part(interpreter, at).unwrap_or_else(|| text.clone());
                        let (old, new) = (shown(before.get(at)), shown(seen.get(at)));
                        format!("Watch {number}: line {line} changed {part} from {old} to {new}")
                    }));
                }
            }
        }
        if ran.is_some() { reasons } else { Vec::new() }
    }

    /// Gives the breakpoints on the statement that is next.
    pub fn reached<H: Host>(&self, interpreter: &Interpreter<H>) -> Vec<String> {
        let Some(next) = interpreter.statement() else { return Vec::new() };
        let is_reached = |stop: &&Stop| {
            let Kind::Line { line, statement, test } = &stop.kind else { return false };
            next.position() == (*line, statement.unwrap_or(1))
                && (statement.is_some() || next.starts_line())
                && test.as_ref().is_none_or(|test| holds(interpreter, test))
        };
        self.stops.iter().filter(is_reached).map(Stop::describe).collect()
    }
}

impl Stop {
    fn describe(&self) -> String {
        let Self { number, text, kind } = self;
        match kind {
            Kind::Line { .. } => format!("Breakpoint {number} at {text}"),
            Kind::Test { .. } => format!("Breakpoint {number} {text}"),
            Kind::Watch { seen, .. } if seen.len() > 1 => format!("Watch {number}: {text}"),
            Kind::Watch { seen, .. } => format!("Watch {number}: {text} = {}", shown(seen.first())),
        }
    }
}

pub fn print(session: &mut Session, text: &str) -> Result<()> {
    ensure!(!text.is_empty(), "give an expression, as in print a+1");
    let expression = expression(session, text)?;
    let value = session.interpreter.evaluate(&expression).map_err(|refusal| refused(text, refusal))?;
    session.say(value.to_string());
    Ok(())
}

/// Gives `text` as BASIC, if it passes the syntax check. A system variable's name alone needs no `@`, if it is in capitals
/// and no variable has it.
fn expression(session: &Session, text: &str) -> Result<String> {
    let (interpreter, text) = (&session.interpreter, text.trim());
    let is_system = SystemVariable::named(session.model(), text).is_some_and(|variable| variable.name == text);
    let marked = if is_system && interpreter.evaluate(text).is_err() { format!("@{text}") } else { text.to_owned() };
    let expression = with_peeks(session.model(), &marked)?;
    match interpreter.evaluate(&expression) {
        Err(refusal @ Refusal::Syntax(_)) => Err(refused(&expression, refusal)),
        _ => Ok(expression),
    }
}

/// Spells each `@NAME` outside quotes as the PEEKs that read it.
fn with_peeks(model: Model, text: &str) -> Result<String> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('@') {
        result += before;
        rest = after;
        if is_in_quotes(&result) {
            result.push('@');
            continue;
        }
        let name;
        (name, rest) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len()));
        let variable = SystemVariable::named(model, name);
        let variable =
            variable.with_context(|| format!("the {model} has no system variable {name}; sys lists them"))?;
        ensure!(variable.length <= 3, "{name} is {} bytes from {}, not a number", variable.length, variable.address);
        let peek = |byte: u16| format!("{}*PEEK {}", 1_u32 << (8 * byte), variable.address + byte);
        result += &format!("({})", (0..variable.length.into()).map(peek).collect::<Vec<_>>().join("+"));
    }
    Ok(result + rest)
}

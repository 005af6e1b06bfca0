//! What the debugger shows of the program and where it stands.

use anyhow::Result;
use sinclair_interpreter::End;

use super::COMMANDS;
use super::stops::Stops;
use crate::repl::monitor::VIEWS;
use crate::repl::{Session, commands, dot, show};

/// `list` shows so many lines on each side of the one that is next.
const NEARBY: usize = 5;

/// A script that drives the debugger is told too.
pub fn show_end(session: &mut Session, end: End) {
    let given = session.host().report.take_if(|given| end == End::Report && !given.report.is_error());
    given.into_iter().for_each(|given| session.say(format!("The run has ended: {}", given.text)));
}

/// Shows the line that is next, with its statement marked if it has several.
pub fn show_next(session: &mut Session) {
    let Some(statement) = session.interpreter.statement() else { return };
    let ((line, _), (text, span)) = (statement.position(), statement.text());
    let spell = |part: &str| session.places.spell(line, &text, part);
    let mut shown = format!(" >{line:4} {}{}", spell(&text), session.places.note(line, &text));
    if text[span.clone()] != *text.trim() {
        let [before, through] = [span.start, span.end].map(|end| spell(&text[..end]).chars().count());
        shown += &format!("\n       {}{}", " ".repeat(before), "^".repeat(through.saturating_sub(before)));
    }
    session.say(shown);
}

pub fn stack(session: &mut Session) {
    show_next(session);
    let calls: Vec<_> = session.interpreter.go_subs().collect();
    for &(line, statement) in &calls {
        let text = session.show_line(line).unwrap_or_else(|| line.to_string());
        let statement = if statement > 1 { format!("  (statement {statement})") } else { String::new() };
        session.say(format!("from {}{statement}", if line == 0 { "a direct command" } else { text.trim_start() }));
    }
    if calls.is_empty() {
        session.say("The GO SUB stack is empty.");
    }
}

/// A label alone lists the lines round it.
pub fn list(session: &mut Session, stops: &Stops, range: &str) -> Result<()> {
    let (interpreter, wanted) = (&session.interpreter, show::range(&session.with_numbers(range))?);
    let here = interpreter.position().map(|(line, _)| line).or(interpreter.report().map(|given| given.line));
    let is_label = range.starts_with('@') && wanted.start() == wanted.end();
    let middle = if is_label { Some(*wanted.start()) } else { here.filter(|_| range.is_empty()) };
    let program = interpreter.program();
    let mut lines: Vec<_> = program.lines().filter(|line| is_label || wanted.contains(&line.number())).collect();
    if let Some(middle) = lines.iter().position(|line| Some(line.number()) == middle) {
        lines = lines.into_iter().skip(middle.saturating_sub(NEARBY)).take(2 * NEARBY + 1).collect();
    }
    let has_labels = session.places.describe(&program);
    for (number, text) in lines.into_iter().map(|line| (line.number(), line.text())) {
        let label = session.places.label_over(number).filter(|&(_, line)| has_labels && line == number);
        let label = label.map_or(String::new(), |(name, _)| format!("{name}:\n"));
        let mark = |is_shown, mark| if is_shown { mark } else { ' ' };
        let (marks, text) = (
            [mark(stops.is_at(number), '*'), mark(Some(number) == here, '>')],
            session.places.spell(number, &text, text.trim_start()),
        );
        session.say(format!("{label}{}{number:4} {text}", String::from_iter(marks)));
    }
    Ok(())
}

pub fn help(session: &mut Session, word: &str) -> Result<()> {
    let wanted = COMMANDS.iter().chain(VIEWS).filter(|command| word.is_empty() || commands::name(command.0) == word);
    let table = commands::table(wanted);
    if table.is_empty() {
        return dot::help(session, word);
    }
    session.say(table);
    if word.is_empty() {
        session.say(
            "Enter repeats a step. Numbered lines, LET and POKE change a run in progress.\n\
             vars, sys, screen, edit, .save, quit and the rest work as in the REPL: see .help.",
        );
    }
    Ok(())
}

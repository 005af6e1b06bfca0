//! The commands that start with a full stop.

use anyhow::{Context, Result, anyhow, bail, ensure};
use sinclair_interpreter::{Help, Program, Prompt, Renumbering, SystemVariable};
use sinclair_machine::Model;

use super::commands::{name, split};
use super::files::{load, save, screen};
use super::{Session, show};
use crate::message::{Message, count};
use crate::setup::Start;
use crate::work::Work;

pub struct Command {
    pub usage: &'static str,
    pub purpose: &'static str,
    obey: fn(&mut Session, &str) -> Result<()>,
}

impl Command {
    pub fn name(&self) -> &'static str {
        name(self.usage)
    }
}

pub const COMMANDS: &[Command] = &[
    Command { usage: "help [WORD]", purpose: "this, or a keyword, a report's code, or \"reports\"", obey: help },
    Command { usage: "list [FROM-TO]", purpose: "the program, however long, and unwrapped", obey: list },
    Command { usage: "edit [LINE]", purpose: "bring a line back to change it", obey: edit },
    Command { usage: "undo", purpose: "take back the last change to the program, even NEW", obey: undo },
    Command { usage: "renumber [START [STEP]]", purpose: "renumber the lines and the jumps to them", obey: renumber },
    Command { usage: "redo", purpose: "take back the last .undo", obey: redo },
    Command { usage: "check", purpose: "look for likely mistakes", obey: check },
    Command { usage: "vars [NAME]", purpose: "the variables, or all of one array", obey: variables },
    Command { usage: "sys [NAME]", purpose: "the system variables, or one", obey: system_variables },
    Command { usage: "screen [FILE.png]", purpose: "show the machine's screen, or save its picture", obey: screen },
    Command { usage: "save [FILE]", purpose: "save the program as text, or as .p, .tap or .tzx", obey: save },
    Command { usage: "load FILE", purpose: "open a listing or a tape", obey: load },
    Command { usage: "machine [NAME]", purpose: "switch on a zx81, ts1000, zx48, zx128 or ts2068", obey: machine },
    Command { usage: "quit", purpose: "leave, as Ctrl-D does", obey: quit },
];

/// A name can be cut short; the first command that it fits is taken.
pub fn obey(session: &mut Session, line: &str) -> Result<()> {
    let (word, rest) = split(line);
    let word = if word == "exit" { "quit" } else { &word };
    let command = COMMANDS.iter().find(|command| command.name().starts_with(word));
    (command.with_context(|| format!("there is no command .{word}; .help lists them"))?.obey)(session, rest)
}

/// Gives `line`, if it is no BASIC but a command that lacks its full stop.
pub fn meant_by<'a>(session: &Session, line: &'a str) -> Option<&'a str> {
    let word = split(line).0;
    let is_command = word == "exit" || COMMANDS.iter().any(|command| command.name() == word);
    let is_keyword =
        || Help::named(session.model(), &word).is_some_and(|help| help.keyword.eq_ignore_ascii_case(&word));
    (is_command && !is_keyword() && session.interpreter.check(Prompt::Command, line).is_err()).then_some(line)
}

pub fn help(session: &mut Session, word: &str) -> Result<()> {
    let model = session.model();
    let command = COMMANDS.iter().find(|command| command.name().eq_ignore_ascii_case(word.trim_start_matches('.')));
    let table = |commands: &[Command]| show::commands(".", commands.iter().map(|it| (it.usage, it.purpose)));
    let text = if word.is_empty() {
        format!(
            "A line with a number is stored, a number alone deletes it, and any other line\nruns at once. \
             Tab completes, Up recalls, and Ctrl-C is BREAK.\n\n{}\nKeywords, in either case:\n{}",
            table(COMMANDS),
            show::keywords(model)
        )
    } else if let Some(reports) = show::reports(model, word) {
        reports
    } else if let Some(help) = Help::named(model, word) {
        show::keyword(help)
    } else if let Some(command) = command {
        table(std::slice::from_ref(command))
    } else if SystemVariable::named(model, word).is_some() {
        return system_variables(session, word);
    } else if let Some(other) = Model::ALL.iter().find(|&&other| Help::named(other, word).is_some()) {
        bail!("the {model} has no {}, but the {other} has", word.to_uppercase());
    } else {
        bail!("{word} is no keyword or report of the {model}; .help and .help reports list them");
    };
    session.say(text);
    Ok(())
}

fn list(session: &mut Session, range: &str) -> Result<()> {
    show::lines(&session.interpreter.program(), show::range(&session.with_numbers(range))?)
        .for_each(|(_, line)| session.say(line));
    Ok(())
}

/// With no number it takes the line of the last report.
fn edit(session: &mut Session, number: &str) -> Result<()> {
    let number = &session.with_numbers(number);
    let reported = session.interpreter.report().map(|given| given.line).filter(|&line| line > 0 && number.is_empty());
    let number = number.parse().ok().or(reported).context("give a line's number, as in .edit 20")?;
    // Unlike a listing's, this text reads back as the same bytes.
    let text = session.interpreter.program().to_text();
    let line = text.lines().map(str::trim_start).find(|line| super::line_number(line) == Some(number));
    session.draft = (line.with_context(|| format!("there is no line {number}"))?.to_owned(), String::new());
    Ok(())
}

fn insert(session: &mut Session, program: &Program) -> Result<()> {
    session.interpreter.insert(program).map_err(|_| anyhow!("the program does not fit in memory"))
}

fn undo(session: &mut Session, _: &str) -> Result<()> {
    let program = session.work().previous().context("there is nothing to undo")?.clone();
    bring_back(session, &program, Work::undo)
}

fn redo(session: &mut Session, _: &str) -> Result<()> {
    let program = session.work().next().context("there is nothing to redo")?.clone();
    bring_back(session, &program, Work::redo)
}

/// The variables may hold an hour's answers to INPUT, so those of the time come back only if there are none now.
fn bring_back(session: &mut Session, program: &Program, note: fn(&mut Work, Program)) -> Result<()> {
    let current = session.interpreter.program();
    let variables = if current.variables().is_empty() { program.variables() } else { current.variables() };
    insert(session, &Program::from_memory(program.model(), program.bytes(), variables))?;
    note(session.work(), current);
    session.keep_unsaved();
    session.hint(&format!("The program is as it was, with {}.", count(program.lines().count(), "line")));
    Ok(())
}

fn renumber(session: &mut Session, numbers: &str) -> Result<()> {
    let mut how = Renumbering::default();
    let numbers = numbers.split([' ', ',']).filter(|number| !number.is_empty());
    for (field, number) in [&mut how.start, &mut how.step].into_iter().zip(numbers) {
        *field = number.parse().ok().context("give the first number and the step, as in .renumber 100 10")?;
    }
    let before = session.interpreter.program();
    let (program, warnings) = session.work().draft(before.clone()).program().renumbered(&how)?;
    insert(session, &program)?;
    warnings.iter().for_each(|finding| session.tell(Message::warning(finding)));
    session.work().note_renumbering(before, &program);
    session.keep_unsaved();
    Ok(())
}

fn check(session: &mut Session, _: &str) -> Result<()> {
    let findings = session.interpreter.program().check();
    findings.iter().for_each(|finding| session.say(finding.to_string()));
    session.hint(&format!("{} found.", count(findings.len(), "likely mistake")));
    Ok(())
}

fn variables(session: &mut Session, name: &str) -> Result<()> {
    let (mut variables, name) = (session.interpreter.variables(), name.trim_end_matches("()"));
    variables.retain(|variable| name.is_empty() || variable.name.eq_ignore_ascii_case(name));
    ensure!(name.is_empty() || !variables.is_empty(), "there is no variable {name}");
    variables.sort_by(|one, other| one.name.cmp(&other.name));
    for variable in &variables {
        if name.is_empty() || variable.dimensions.is_empty() {
            session.say(show::variable(variable));
        } else {
            show::elements(variable).for_each(|(name, value)| session.say(format!("{name} = {value}")));
        }
    }
    if variables.is_empty() {
        session.hint("There are no variables.");
    }
    Ok(())
}

fn system_variables(session: &mut Session, name: &str) -> Result<()> {
    let model = session.model();
    let holds = |it: &SystemVariable| name.parse().is_ok_and(|at: u16| at.wrapping_sub(it.address) < it.length.into());
    let named = SystemVariable::named(model, name).or_else(|| SystemVariable::all(model).find(holds));
    ensure!(name.is_empty() || named.is_some(), "the {model} has no system variable {name}; .sys lists them");
    for variable in SystemVariable::all(model).filter(|&variable| named.is_none_or(|named| named == variable)) {
        session.say(show::system_variable(session.interpreter.machine(), variable));
    }
    Ok(())
}

fn machine(session: &mut Session, name: &str) -> Result<()> {
    if name.is_empty() {
        session.say(session.model().name());
        return Ok(());
    }
    let model = name.parse()?;
    if session.may_lose_work("Switch") == Some(true) {
        session.replace(session.setup.with_other_model(model), Start::Editing)?;
        session.hint(&format!("A {model} has been switched on."));
    }
    Ok(())
}

fn quit(session: &mut Session, _: &str) -> Result<()> {
    session.leave();
    Ok(())
}

//! The commands that start with a full stop.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sinclair_interpreter::{Help, Program, Prompt, Renumbering, SystemVariable};
use sinclair_machine::{Family, Model};

use super::{Session, count, show};
use crate::commands::convert;
use crate::frontend::picture;
use crate::frontend::setup::MachineOptions;
use crate::output;
use crate::source::{self, SourceArgs};

pub struct Command {
    pub usage: &'static str,
    pub purpose: &'static str,
    obey: fn(&mut Session, &str) -> Result<()>,
}

impl Command {
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

pub const COMMANDS: &[Command] = &[
    Command { usage: "help [KEYWORD]", purpose: "this, or what a keyword does", obey: help },
    Command { usage: "list [FROM-TO]", purpose: "the program, however long, and unwrapped", obey: list },
    Command { usage: "edit LINE", purpose: "bring a line back to change it", obey: edit },
    Command { usage: "undo", purpose: "take back the last change to the program, even NEW", obey: undo },
    Command { usage: "renumber [START [STEP]]", purpose: "renumber the lines and the jumps to them", obey: renumber },
    Command { usage: "check", purpose: "look for likely mistakes", obey: check },
    Command { usage: "vars [NAME]", purpose: "the variables, or all of one array", obey: variables },
    Command { usage: "sys [NAME]", purpose: "the system variables, or one", obey: system_variables },
    Command { usage: "screen [FILE.png]", purpose: "show the machine's screen, or save its picture", obey: screen },
    Command { usage: "save [FILE]", purpose: "save the program as text, or as .p, .tap or .tzx", obey: save },
    Command { usage: "load FILE", purpose: "open a listing or a tape", obey: load },
    Command { usage: "machine [NAME]", purpose: "switch on a zx81, ts1000, zx48 or ts2068", obey: machine },
    Command { usage: "quit", purpose: "leave, as Ctrl-D does", obey: quit },
];

pub fn split(line: &str) -> (String, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word.to_lowercase(), rest.trim())
}

/// A name can be cut short; the first command that it fits is taken.
pub fn obey(session: &mut Session, line: &str) -> Result<()> {
    let (word, rest) = split(line);
    let word = if word == "exit" { "quit" } else { &word };
    let command = COMMANDS.iter().find(|command| command.name().starts_with(word));
    (command.with_context(|| format!("there is no command .{word}; .help lists them"))?.obey)(session, rest)
}

/// `line`, if it is no BASIC but a command that lacks its full stop.
pub fn meant_by<'a>(session: &Session, line: &'a str) -> Option<&'a str> {
    let word = split(line).0;
    let is_command = word == "exit" || COMMANDS.iter().any(|command| command.name() == word);
    let is_keyword = Help::named(session.model(), &word).is_some_and(|help| help.keyword.eq_ignore_ascii_case(&word));
    (is_command && !is_keyword && session.interpreter.check(Prompt::Command, line).is_err()).then_some(line)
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
    } else if let Some(help) = Help::named(model, word) {
        show::keyword(help)
    } else if let Some(command) = command {
        table(std::slice::from_ref(command))
    } else if SystemVariable::named(model, word).is_some() {
        return system_variables(session, word);
    } else if let Some(other) = Model::ALL.iter().find(|&&other| Help::named(other, word).is_some()) {
        bail!("the {model} has no {}, but the {other} has", word.to_uppercase());
    } else {
        bail!("{word} is no keyword; .help lists them");
    };
    session.say(text);
    Ok(())
}

fn list(session: &mut Session, range: &str) -> Result<()> {
    show::lines(&session.interpreter.program(), show::range(range)?).for_each(|(_, line)| session.say(line));
    Ok(())
}

/// With no number, the line of the last report.
fn edit(session: &mut Session, number: &str) -> Result<()> {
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
    let program = session.work.undo().context("there is nothing to undo")?;
    insert(session, &program)?;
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
    let (program, warnings) = before.renumbered(&how)?;
    insert(session, &program)?;
    warnings.iter().for_each(|finding| output::warning(format_args!("line {}: {}", finding.line, finding.message)));
    session.work.note(before, &program, None);
    session.work.mark_unsaved(&program);
    Ok(())
}

fn check(session: &mut Session, _: &str) -> Result<()> {
    let findings = session.interpreter.program().check();
    findings.iter().for_each(|finding| session.say(format!("line {}: {}", finding.line, finding.message)));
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

fn screen(session: &mut Session, file: &str) -> Result<()> {
    if file.is_empty() {
        session.say(show::framed(&session.interpreter.screen()));
        return Ok(());
    }
    let path = path(file, "png");
    ensure!(source::extension(&path.to_string_lossy()) == "png", "a picture's name must end in .png");
    if !path.exists() || session.agrees(&format!("Replace {}?", path.display())) {
        crate::write::replace(&path, &picture::screenshot(&session.interpreter.machine().unblanked_frame()))?;
        session.hint(&format!("Saved {}.", path.display()));
    }
    Ok(())
}

/// A name as it is typed, completed or dragged in, with `extension` if it has none.
fn path(text: &str, extension: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']).replace("\\ ", " ");
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.unwrap_or_else(|| text.into());
    if path.extension().is_some() { path } else { path.with_extension(extension) }
}

/// A file is replaced unasked only if this session wrote it, since one that was opened may hold more than its program.
fn save(session: &mut Session, file: &str) -> Result<()> {
    let opened = session.setup.source.as_ref().map(|source| PathBuf::from(&source.file));
    let path = if file.is_empty() { session.saved_as.clone().or(opened) } else { Some(path(file, "bas")) };
    let path = path.context("give a file's name, as in .save game.bas")?;
    let mut program = session.interpreter.program();
    ensure!(program.lines().next().is_some(), "there is no program to save");
    if path.exists() && session.saved_as.as_ref() != Some(&path) && !session.setup.options.overwrite {
        ensure!(session.is_interactive(), "{} exists; --overwrite allows replacing it", path.display());
        if !session.agrees(&format!("Replace {}?", path.display())) {
            return Ok(());
        }
    }
    let name = path.display().to_string();
    let opened = session.setup.source.as_ref().and_then(|source| source.program().ok());
    // Variables in a listing would keep it from starting afresh, so only those that it came with are wanted.
    let keeps_variables = opened.as_ref().is_some_and(|opened| opened.to_text().contains(VARIABLES));
    program.set_autostart(opened.as_ref().and_then(Program::autostart));
    let text = program.to_text();
    let rows = text.lines().filter(|row| keeps_variables || !row.starts_with(VARIABLES));
    let text: String = rows.flat_map(|row| [row, "\n"]).collect();
    let mut source = SourceArgs::default().open_bytes(&format!("{}.bas", source::stem(&name)), text.as_bytes())?;
    source.attachments = session.setup.source.iter().flat_map(|source| source.attachments.clone()).collect();
    source.text = None;
    convert::save(&source, true, &path, crate::write::Outputs::new(true, [&path]))?;
    session.hint(&format!("Saved {} in {name}.", count(program.lines().count(), "line")));
    session.work.mark_saved();
    session.saved_as = Some(path);
    Ok(())
}

/// Starts the rows of a text that hold variables.
const VARIABLES: &str = "# saved-variables:";

/// The session's options, without those that were about its first file.
fn options(session: &Session, machine: Option<Model>) -> MachineOptions {
    let mut options = session.setup.options.clone();
    options.source = SourceArgs { machine, ..SourceArgs::default() };
    options
}

/// A listing that names no machine is taken to be for this one.
fn load(session: &mut Session, file: &str) -> Result<()> {
    ensure!(!file.is_empty(), "give a file's name, as in .load game.bas");
    let path = Some(path(file, "")).filter(|path| path.is_file()).unwrap_or_else(|| path(file, "bas"));
    let mut source = options(session, None).source.open(&path)?;
    let is_guess =
        source.text.as_ref().map_or(source.model.family() == session.model().family(), |it| it.1.model_is_guess);
    if is_guess && let Ok(own) = options(session, Some(session.model())).source.open(&path) {
        let errors = |source: &source::Source| {
            let findings = source.findings().unwrap_or_default();
            findings.iter().filter(|finding| finding.severity == sinclair_interpreter::Severity::Error).count()
        };
        if errors(&own) <= errors(&source) {
            source = own;
        }
    }
    let lines = count(source.program()?.lines().count(), "line");
    let setup = options_for(session, source.model).with_source(source, session.setup.disk.folder())?.attended();
    if session.may_lose_work("Load") {
        session.replace(setup)?;
        session.hint(&format!("Loaded {lines} for the {}.", session.model()));
    }
    Ok(())
}

fn options_for(session: &Session, model: Model) -> MachineOptions {
    let options = options(session, None);
    MachineOptions { ram: options.ram.filter(|_| model.family() == Family::Zx81), ..options }
}

fn machine(session: &mut Session, name: &str) -> Result<()> {
    if name.is_empty() {
        session.say(session.model().name());
        return Ok(());
    }
    let model = name.parse()?;
    let setup = options_for(session, model).with_model(model, session.setup.disk.folder().or(Some(Path::new("."))))?;
    if session.may_lose_work("Switch") {
        session.replace(setup.attended())?;
        session.hint(&format!("A {model} has been switched on."));
    }
    Ok(())
}

fn quit(session: &mut Session, _: &str) -> Result<()> {
    session.is_over = session.may_lose_work("Leave");
    Ok(())
}

//! The debugger. It runs a [`Session`]'s machine one statement at a time, and looks at its `stops` after each.

mod stops;

use anyhow::{Context, Result, bail, ensure};
use sinclair_interpreter::{Budget, End, Refusal};

use self::stops::Stops;
use crate::repl::{Session, dot, line_number, pointing, show};
use crate::work::Cause;

const ONE_STATEMENT: Budget = Budget { statements: Some(1), seconds: None };
const NO_STATEMENT: Budget = Budget { statements: Some(0), seconds: None };
/// How many lines `list` shows on each side of the one that is next.
const NEARBY: usize = 5;

/// Each command has a usage, a short name and a purpose.
const COMMANDS: &[(&str, &str, &str)] = &[
    ("step [N]", "s", "one statement, or N"),
    ("next [N]", "n", "the same, but a GO SUB counts as one"),
    ("finish", "f", "run until this subroutine returns"),
    ("continue", "c", "run until something stops it; Ctrl-C does"),
    ("run [LINE]", "r", "start again"),
    ("stop", "", "give up the run"),
    ("break LINE[:N] [if TEST]", "b", "stop before a line, or its Nth statement"),
    ("break if TEST", "", "stop wherever TEST becomes true"),
    ("watch EXPRESSION", "w", "stop when it changes; a() is a whole array"),
    ("watch ADDRESS [TO LAST]", "", "the same for bytes of memory"),
    ("info", "i", "list the breakpoints and watches"),
    ("delete [N]", "d", "remove one of them, or all"),
    ("print EXPRESSION", "p", "its value; @FRAMES is a system variable's"),
    ("stack", "bt", "where it is, and the GO SUBs that led there"),
    ("list [FROM-TO]", "l", "the lines nearby, or those"),
    ("help [WORD]", "h", "this, or what a keyword does"),
];

/// How far to run, if nothing stops it sooner.
#[derive(Clone, Copy)]
enum Goal {
    /// So many statements that are no deeper in subroutines than this.
    Statements {
        count: u64,
        depth: usize,
    },
    /// Until it stands before any statement, where a breakpoint counts.
    Start,
    Forever,
}

/// The breakpoints and watches of a session, and how its run stands.
#[derive(Default)]
pub struct Debugger {
    stops: Stops,
    /// What an empty line does again.
    repeated: String,
    /// The last run ended in a way that CONTINUE can go on from.
    can_continue: bool,
}

impl Debugger {
    /// Runs up to the first statement, and then obeys lines as [`Session::converse`] does.
    pub fn converse(session: &mut Session) -> Result<bool> {
        session.host().suspends = true;
        let mut commands: Vec<_> = COMMANDS.iter().map(|command| name(command.0)).collect();
        commands.dedup();
        session.offer_commands(commands);
        session.hint(&format!("Debugging on a {}. Type help for the commands.", session.model()));
        let mut debugger = Self::default();
        session.attend(|session| debugger.go(session, Goal::Start, true));
        session.converse_with("debug> ", |session, line| debugger.obey(session, line))
    }

    fn obey(&mut self, session: &mut Session, line: &str) -> Result<()> {
        let line = if line.is_empty() && session.is_interactive() { self.repeated.clone() } else { line.to_owned() };
        let (word, rest) = dot::split(&line);
        let known =
            COMMANDS.iter().find(|(usage, short, _)| !word.is_empty() && [name(usage), short].contains(&&*word));
        let command = known.map_or(if word == "cont" { "continue" } else { "" }, |command| name(command.0));
        self.repeated = if matches!(command, "step" | "next" | "continue") { line.clone() } else { String::new() };
        let depth = session.interpreter.go_subs().count();
        match command {
            "step" => self.resume(session, Goal::Statements { count: times(rest)?, depth: usize::MAX }),
            "next" => self.resume(session, Goal::Statements { count: times(rest)?, depth }),
            "finish" => {
                let depth = depth.checked_sub(1).context("it is not in a subroutine")?;
                self.resume(session, Goal::Statements { count: 1, depth })
            }
            "continue" => self.resume(session, Goal::Forever),
            "run" => self.enter(session, &format!("RUN {rest}"), Goal::Forever),
            "stop" => {
                give_up(session);
                Ok(())
            }
            "break" if !rest.is_empty() => self.stops.add_breakpoint(session, rest),
            "watch" if !rest.is_empty() => self.stops.add_watch(session, rest),
            "break" | "watch" | "info" => {
                self.stops.list(session);
                Ok(())
            }
            "delete" => self.stops.delete(rest),
            "print" => stops::print(session, rest),
            "stack" => {
                stack(session);
                Ok(())
            }
            "list" => self.list(session, rest),
            "help" => help(session, rest),
            _ if word == "q" => dot::obey(session, "quit"),
            _ => self.basic(session, &line),
        }
    }

    /// Takes what the REPL would. In the middle of a run it takes only what leaves it able to go on, or starts it elsewhere.
    fn basic(&mut self, session: &mut Session, line: &str) -> Result<()> {
        if line.is_empty() || line.starts_with(['.', '#']) || dot::meant_by(session, line).is_some() {
            return session.obey(line);
        }
        let bare = line.to_uppercase().replace(' ', "");
        if session.interpreter.statement().is_none() || bare.starts_with("GOTO") {
            return self.enter(session, line, Goal::Forever);
        }
        session.check(line)?;
        let before = session.interpreter.program();
        match session.interpreter.amend(line) {
            Err(Refusal::Syntax(_)) => {
                bail!("during a run, BASIC is limited to lines, LET, POKE and GO TO; stop ends the run")
            }
            outcome => outcome?,
        }
        if line_number(line).is_some() {
            session.attend(|session| self.go(session, Goal::Start, true));
        }
        self.stops.look_again(&session.interpreter);
        session.note_change(before, if line_number(line).is_some() { Cause::Typing } else { Cause::Command });
        Ok(())
    }

    fn enter(&mut self, session: &mut Session, line: &str, goal: Goal) -> Result<()> {
        session.check(line)?;
        give_up(session);
        session.enter(line, |session| self.go(session, goal, true))
    }

    /// After a report this is CONTINUE, so a line can be mended and tried again.
    fn resume(&mut self, session: &mut Session, goal: Goal) -> Result<()> {
        if session.interpreter.statement().is_some() {
            let before = session.interpreter.program();
            session.attend(|session| self.go(session, goal, false));
            session.note_change(before, Cause::Run);
            return Ok(());
        }
        ensure!(self.can_continue, "the program is not running; run starts it");
        self.enter(session, "CONT", if matches!(goal, Goal::Forever) { goal } else { Goal::Start })
    }

    /// If it `arrives`, it has yet to reach a statement. Gives [`End::Limit`] if it stops at one.
    fn go(&mut self, session: &mut Session, mut goal: Goal, arrives: bool) -> End {
        let mut budget = if arrives { NO_STATEMENT } else { ONE_STATEMENT };
        let first = session.interpreter.statements();
        loop {
            let ran = session.interpreter.position();
            let end = session.interpreter.run(budget);
            let is_broken = session.host().is_broken() && session.interpreter.statement().is_some();
            let mut reasons = self.stops.changes(&session.interpreter, ran);
            if end != End::Limit && !is_broken {
                reasons.iter().for_each(|reason| session.say(reason));
                if session.interpreter.statements() > first {
                    let given = session.interpreter.report();
                    self.can_continue = end != End::Report || given.is_some_and(|given| given.report.code() > 0);
                    show_end(session, end);
                }
                return end;
            }
            reasons.extend(self.stops.reached(&session.interpreter));
            if let Goal::Statements { count, depth } = &mut goal
                && (*depth == usize::MAX || session.interpreter.go_subs().nth(*depth).is_none())
            {
                *count -= 1;
            }
            if is_broken || !reasons.is_empty() || matches!(goal, Goal::Start | Goal::Statements { count: 0, .. }) {
                reasons.iter().for_each(|reason| session.say(reason));
                show_next(session);
                return End::Limit;
            }
            budget = ONE_STATEMENT;
        }
    }

    fn list(&self, session: &mut Session, range: &str) -> Result<()> {
        let interpreter = &session.interpreter;
        let here = interpreter.position().map(|(line, _)| line).or(interpreter.report().map(|given| given.line));
        let mut lines: Vec<_> = show::lines(&interpreter.program(), show::range(range)?).collect();
        if let Some(middle) = lines.iter().position(|line| Some(line.0) == here).filter(|_| range.is_empty()) {
            lines = lines.into_iter().skip(middle.saturating_sub(NEARBY)).take(2 * NEARBY + 1).collect();
        }
        for (number, text) in lines {
            let mark = |is_shown, mark| if is_shown { mark } else { ' ' };
            session.say(format!("{}{}{text}", mark(self.stops.is_at(number), '*'), mark(Some(number) == here, '>')));
        }
        Ok(())
    }
}

fn name(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or_default()
}

fn times(text: &str) -> Result<u64> {
    let count = if text.is_empty() { Some(1) } else { text.parse().ok().filter(|&count| count > 0) };
    count.context("give a number of statements, as in step 5")
}

fn give_up(session: &mut Session) {
    session.interpreter.abandon();
    session.host().report = None;
}

/// A script that drives the debugger is told too.
fn show_end(session: &mut Session, end: End) {
    let given = session.host().report.take_if(|given| end == End::Report && !given.report.is_error());
    given.into_iter().for_each(|given| session.say(format!("The run has ended: {}", given.text)));
}

/// Shows the line that is next, with its statement marked if it has several.
fn show_next(session: &mut Session) {
    let Some(statement) = session.interpreter.statement() else { return };
    let ((line, _), (text, span)) = (statement.position(), statement.text());
    let mut shown = format!(" >{line:4} {text}");
    if text[span.clone()] != *text.trim() {
        let [before, within] = [&text[..span.start], &text[span]].map(|part| part.chars().count());
        shown += &format!("\n       {}{}", " ".repeat(before), "^".repeat(within));
    }
    session.say(shown);
}

fn stack(session: &mut Session) {
    show_next(session);
    let (program, calls) = (session.interpreter.program(), session.interpreter.go_subs().collect::<Vec<_>>());
    for &(line, statement) in &calls {
        let text = show::line(&program, line).filter(|_| line > 0).unwrap_or_else(|| format!("{line:4}"));
        let statement = if statement > 1 { format!("  (statement {statement})") } else { String::new() };
        session.say(format!("from {}{statement}", if line == 0 { "a direct command" } else { text.trim_start() }));
    }
    if calls.is_empty() {
        session.say("The GO SUB stack is empty.");
    }
}

fn help(session: &mut Session, word: &str) -> Result<()> {
    let wanted = COMMANDS.iter().filter(|command| word.is_empty() || name(command.0) == word);
    let rows: Vec<_> = wanted.map(|(usage, short, purpose)| (*usage, format!("{short:3}{purpose}"))).collect();
    if rows.is_empty() {
        return dot::help(session, word);
    }
    session.say(show::commands("", rows.iter().map(|(usage, purpose)| (*usage, purpose.as_str()))));
    if word.is_empty() {
        session.say(
            "Enter repeats a step. Numbered lines, LET and POKE change a run in progress.\n\
             vars, sys, screen, edit, .save, quit and the rest work as in the REPL: see .help.",
        );
    }
    Ok(())
}

/// Words a refusal as an error that shows the place.
fn refused(text: &str, refusal: Refusal) -> anyhow::Error {
    match refusal {
        Refusal::Syntax(error) => pointing(text, &error),
        other => anyhow::anyhow!("{text}: {other}"),
    }
}

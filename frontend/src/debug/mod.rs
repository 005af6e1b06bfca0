//! The debugger. It runs a [`Session`]'s machine one statement at a time, and looks at its `stops` after each.

mod stops;
mod view;

use anyhow::{Context, Result, bail, ensure};
use sinclair_interpreter::{Budget, End, Refusal};

use self::stops::Stops;
use self::view::{show_end, show_next};
use crate::repl::commands::{self, Usage, times};
use crate::repl::monitor::{self, VIEWS};
use crate::repl::{Session, dot, line_number, pointing};
use crate::setup::{Setup, Start};
use crate::work::Cause;

const ONE_STATEMENT: Budget = Budget { statements: Some(1), seconds: None };
const NO_STATEMENT: Budget = Budget { statements: Some(0), seconds: None };

const COMMANDS: &[Usage] = &[
    ("step [N]", "s", "one statement, or N"),
    ("next [N]", "n", "the same, but a GO SUB counts as one"),
    ("stepi", "si", "one statement, or into the machine code that it calls"),
    ("finish", "f", "run until this subroutine returns"),
    ("continue", "c", "run until something stops it; Ctrl-C does"),
    ("run [LINE]", "r", "start again"),
    ("reload", "", "read the file again, and keep the breakpoints"),
    ("stop", "", "give up the run"),
    ("break LINE[:N] [if TEST]", "b", "stop before a line, or its Nth statement"),
    ("break @LABEL, break row N", "", "the same by your text's label or row"),
    ("break if TEST", "", "stop wherever TEST becomes true"),
    ("break *ADDRESS", "", "stop before an instruction of machine code"),
    ("watch EXPRESSION", "w", "stop when it changes; a() is a whole array"),
    ("watch ADDRESS [TO LAST]", "", "the same for bytes of memory"),
    ("info", "i", "list the breakpoints and watches"),
    ("delete [N|*ADDRESS]", "d", "remove one of them, or all"),
    ("print EXPRESSION", "p", "its value; @FRAMES is a system variable's"),
    ("stack", "bt", "where it is, and the GO SUBs that led there"),
    ("list [FROM-TO]", "l", "the lines nearby, or those"),
    ("help [WORD]", "h", "this, or what a keyword or report means"),
];

/// How far to run, if nothing stops it sooner.
#[derive(Clone, Copy)]
enum Goal {
    /// It runs so many statements that are no deeper in subroutines than this.
    Statements {
        count: u64,
        depth: usize,
    },
    /// It runs until it stands before any statement, where a breakpoint counts.
    Start,
    Forever,
}

/// The breakpoints and watches of a session, and how its run stands.
#[derive(Default)]
pub struct Debugger {
    stops: Stops,
    /// This is what an empty line does again.
    repeated: String,
    /// The last run ended in a way that CONTINUE can go on from.
    can_continue: bool,
}

impl Debugger {
    /// Runs up to the first statement, and then obeys lines as [`Session::converse`] does. `reopen` reads the program's
    /// file afresh.
    pub fn converse(session: &mut Session, mut reopen: impl FnMut() -> Result<Setup>) -> Result<bool> {
        session.host().suspends = true;
        let mut commands: Vec<_> = COMMANDS.iter().chain(VIEWS).map(|command| commands::name(command.0)).collect();
        commands.dedup();
        session.offer_commands(commands);
        session.hint(&format!("Debugging on a {}. Type help for the commands.", session.model()));
        let mut debugger = Self::default();
        session.supervise(|session| debugger.go(session, Goal::Start, true));
        session.converse_with("debug> ", |session, line| match &*commands::split(line).0 {
            "reload" | ".reload" => debugger.reload(session, reopen()?),
            _ => debugger.obey(session, line),
        })
    }

    fn reload(&mut self, session: &mut Session, setup: Setup) -> Result<()> {
        if session.may_lose_work("Reload") == Some(true) {
            session.replace(setup, Start::Running)?;
            self.can_continue = false;
            self.stops.find_again(session);
            session.supervise(|session| self.go(session, Goal::Start, true));
        }
        Ok(())
    }

    fn obey(&mut self, session: &mut Session, line: &str) -> Result<()> {
        let line = if line.is_empty() && session.is_interactive() { self.repeated.clone() } else { line.to_owned() };
        let (word, rest) = commands::split(&line);
        if let Some(command) = commands::find(VIEWS, &word) {
            let shown = monitor::view(command, rest, session.interpreter.machine_mut(), false)?;
            session.say(shown);
            return Ok(());
        }
        let command = commands::find(COMMANDS, &word).unwrap_or_default();
        self.repeated =
            if matches!(command, "step" | "stepi" | "next" | "continue") { line.clone() } else { String::new() };
        let depth = session.interpreter.go_subs().count();
        match command {
            "step" => self.resume(session, Goal::Statements { count: times(rest)?, depth: usize::MAX }),
            "next" => self.resume(session, Goal::Statements { count: times(rest)?, depth }),
            "stepi" => {
                session.host().monitor.step_in();
                let outcome = self.resume(session, Goal::Statements { count: 1, depth: usize::MAX });
                session.host().monitor.end_stepping();
                outcome
            }
            "finish" => {
                let depth = depth.checked_sub(1).context("it is not in a subroutine")?;
                self.resume(session, Goal::Statements { count: 1, depth })
            }
            "continue" => self.resume(session, Goal::Forever),
            "run" => self.enter(session, &format!("RUN {}", session.with_numbers(rest)), Goal::Forever),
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
            "delete" => self.stops.delete(session, rest),
            "print" => stops::print(session, rest),
            "stack" => {
                view::stack(session);
                Ok(())
            }
            "list" => view::list(session, &self.stops, rest),
            "help" => view::help(session, rest),
            _ if word == "q" => dot::obey(session, "quit"),
            _ => self.basic(session, &line),
        }
    }

    /// Takes what the REPL would. In the middle of a run it takes only what leaves it able to go on, or starts it elsewhere.
    fn basic(&mut self, session: &mut Session, line: &str) -> Result<()> {
        if line.is_empty() || line.starts_with(['.', '#']) || dot::meant_by(session, line).is_some() {
            return session.obey(line);
        }
        let line = &session.with_numbers(line);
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
            session.supervise(|session| self.go(session, Goal::Start, true));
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
            session.supervise(|session| self.go(session, goal, false));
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
            let has_left_code = session.host().monitor.end_stepping();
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
            if is_broken
                || has_left_code
                || !reasons.is_empty()
                || matches!(goal, Goal::Start | Goal::Statements { count: 0, .. })
            {
                reasons.iter().for_each(|reason| session.say(reason));
                show_next(session);
                return End::Limit;
            }
            budget = ONE_STATEMENT;
        }
    }
}

fn give_up(session: &mut Session) {
    session.interpreter.abandon();
    session.host().report = None;
}

/// Words a refusal as an error that shows the place.
fn refused(text: &str, refusal: Refusal) -> anyhow::Error {
    match refusal {
        Refusal::Syntax(error) => pointing(text, &error),
        other => anyhow::anyhow!("{text}: {other}"),
    }
}

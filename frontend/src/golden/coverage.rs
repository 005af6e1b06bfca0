//! Which lines of a program, and which ways out of its IFs, some runs have taken.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use anyhow::Result;
use sinclair_interpreter::{Budget, End, Host, Interpreter, Program, Statement};

use crate::source::Source;

const LONGEST_LINE: usize = 60;

/// The counts for the lines of one file.
#[derive(Default)]
pub struct Coverage {
    /// Each line is kept by its number, and its row if it is in a text. A page may hold several programs.
    lines: BTreeMap<(u16, Option<usize>), Line>,
}

struct Line {
    text: String,
    runs: u64,
    /// This says how often each IF was true, and how often false.
    branches: Vec<[u64; 2]>,
}

/// What a statement is: none of the program's, since another has been loaded, or a plain one, or the line's nth IF.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Foreign,
    Plain,
    If(usize),
}

impl Coverage {
    /// Starts with nothing reached. Lines that only hold a REM, DATA or DEF FN need no reaching.
    pub(super) fn of(source: &Source) -> Result<Self> {
        let mut lines = BTreeMap::new();
        for line in source.program()?.lines() {
            let text = line.text();
            let is_passive =
                |statement: &str| ["DATA ", "DEF FN "].iter().any(|word| statement.trim().starts_with(word));
            if !code(&text).split(':').all(|statement| statement.trim().is_empty() || is_passive(statement)) {
                let branches = vec![[0; 2]; count_ifs(&text)];
                lines.insert((line.number(), source.row_of(line.number())), Line { text, runs: 0, branches });
            }
        }
        Ok(Self { lines })
    }

    pub(super) fn run<H: Host>(&mut self, interpreter: &mut Interpreter<H>, budget: Budget) {
        let mut roles = HashMap::new();
        let mut end = interpreter.run(Budget { statements: Some(0), ..budget });
        // All the statements of a ZX81's line have one number, so they are told apart by the IFs before them.
        let mut depth = 0;
        while end == End::Limit
            && budget.statements.is_none_or(|most| interpreter.statements() < most)
            && let Some(statement) = interpreter.statement()
        {
            let (place, starts_line) = (statement.position(), statement.starts_line());
            let mut line = self.lines.range_mut((place.0, None)..=(place.0, Some(usize::MAX))).next().map(|it| it.1);
            let role = *roles
                .entry((place, depth))
                .or_insert_with(|| role(&statement, &interpreter.program(), line.as_deref()));
            let seconds = budget.seconds.map(|most| most - interpreter.seconds());
            end = interpreter.run(Budget { statements: Some(1), seconds });

            let next = interpreter.statement().filter(|next| next.position().0 == place.0 && !next.starts_line());
            let has_failed = end == End::Report && interpreter.report().is_some_and(|given| given.report.is_error());
            depth = if matches!(role, Role::If(_)) && next.is_some() { depth + 1 } else { 0 };
            let Some(line) = line.take().filter(|_| role != Role::Foreign) else { continue };
            line.runs += u64::from(starts_line || line.runs == 0);
            if let Role::If(index) = role
                && let Some(counts) = line.branches.get_mut(index).filter(|_| !has_failed)
            {
                counts[usize::from(next.is_none())] += 1;
            }
        }
    }

    /// Adds the counts of another run of the same file.
    pub fn add(&mut self, other: Self) {
        for (key, line) in other.lines {
            let Some(own) = self.lines.get_mut(&key) else {
                self.lines.insert(key, line);
                continue;
            };
            own.runs += line.runs;
            let counts = own.branches.iter_mut().flatten().zip(line.branches.into_iter().flatten());
            counts.for_each(|(own, count)| *own += count);
        }
    }

    /// Gives the totals, and a row for each line and branch that was never reached.
    pub fn report(&self, file: &str) -> String {
        let [(lines, all_lines), (branches, all_branches)] = totals(self.lines.values());
        let mut report = format!("{file}: {lines} of {all_lines} lines, {branches} of {all_branches} branches\n");
        for (&(number, row), line) in &self.lines {
            let place = row.map_or(file.to_owned(), |row| format!("{file}:{row}"));
            let text: String = line.text.trim().chars().take(LONGEST_LINE).collect();
            let missed = line.branches.iter().zip(1..).filter_map(|(counts, index)| {
                let which = if line.branches.len() > 1 { format!("IF {index}") } else { "IF".to_owned() };
                match counts {
                    [0, 0] => Some(format!("{which} never reached")),
                    [0, _] => Some(format!("{which} never true")),
                    [_, 0] => Some(format!("{which} never false")),
                    _ => None,
                }
            });
            let missed =
                if line.runs == 0 { "never reached".to_owned() } else { missed.collect::<Vec<_>>().join(", ") };
            if !missed.is_empty() {
                let _ = writeln!(report, "  {place}: {missed}: {number} {text}");
            }
        }
        report
    }

    /// Gives the file's record for an LCOV tracefile. A tape has no rows, and so no record.
    pub fn lcov(&self, file: &str) -> String {
        let rows: BTreeMap<_, _> = self.lines.iter().filter_map(|(&(_, row), line)| Some((row?, line))).collect();
        if rows.is_empty() {
            return String::new();
        }
        let mut record = format!("TN:\nSF:{file}\n");
        for (row, line) in &rows {
            for (block, counts) in line.branches.iter().enumerate() {
                for (branch, count) in counts.iter().enumerate() {
                    let taken = if *counts == [0, 0] { "-".to_owned() } else { count.to_string() };
                    let _ = writeln!(record, "BRDA:{row},{block},{branch},{taken}");
                }
            }
        }
        let [(lines, all_lines), (branches, all_branches)] = totals(rows.values().copied());
        let _ = writeln!(record, "BRF:{all_branches}\nBRH:{branches}");
        record.extend(rows.iter().map(|(row, line)| format!("DA:{row},{}\n", line.runs)));
        record + &format!("LF:{all_lines}\nLH:{lines}\nend_of_record\n")
    }
}

/// Counts the lines and the branches: how many were reached, and how many there are.
fn totals<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> [(usize, usize); 2] {
    let tally = |(reached, all), count: u64| (reached + usize::from(count > 0), all + 1);
    let branches = lines.clone().flat_map(|line| line.branches.iter().flatten().copied());
    [lines.map(|line| line.runs).fold((0, 0), tally), branches.fold((0, 0), tally)]
}

fn role(statement: &Statement, program: &Program, line: Option<&Line>) -> Role {
    let (text, span) = statement.text();
    let stored = program.line(statement.position().0);
    if line.zip(stored).is_none_or(|(line, stored)| code(&line.text) != code(&stored.text())) {
        Role::Foreign
    } else if count_ifs(&text[span.clone()]) > 0 {
        Role::If(count_ifs(&text[..span.start]))
    } else {
        Role::Plain
    }
}

/// Gives a listed line without its strings and its REM.
fn code(text: &str) -> String {
    let outside = format!(" {} ", text.split('"').step_by(2).collect::<Vec<_>>().join("\" "));
    outside.replace(':', ": ").split(" REM ").next().unwrap_or_default().to_owned()
}

fn count_ifs(text: &str) -> usize {
    code(text).split(' ').filter(|word| *word == "THEN").count()
}

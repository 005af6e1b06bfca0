//! Finds mistakes in a program without running it.
//!
//! An error is a statement that the machine's own syntax check would refuse. Everything else is a warning: the machine
//! takes the line, but it is probably not what was printed.

mod habits;
mod mistakes;
mod music;
mod refusals;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use sinclair_machine::Model;

pub(super) use self::habits::terms;
use super::finding::{Finding, Found, Rule};
use super::jumps::jumps;
use super::statements::{has_keyword, statements};
use super::variables::{Mention, Role, Variables, mentions};
use crate::keyword::Keyword;
use crate::layout::line::HIGHEST_TYPED;
use crate::listing::pieces::{Kind, words};
use crate::listing::{self, Line, Listing, Program, SourceMap};

/// A line that is machine code has no end of things wrong with it.
const MOST_IN_A_LINE: usize = 8;

impl Program {
    /// Finds every statement that the machine would refuse, and every likely mistake, in the order of the lines.
    pub fn check(&self) -> Vec<Finding> {
        Checker::new(&self.unmasked(), false).findings(None)
    }

    /// Does as [`Program::check`] for a listing from a web page, where lost text is the first thing to suspect.
    pub fn check_page(&self) -> Vec<Finding> {
        Checker::new(&self.unmasked(), true).findings(None)
    }
}

impl Listing {
    /// Checks `program`, which is the listing's, perhaps with some lines patched. Each finding in a line of the text
    /// has its place there.
    pub fn findings_of(&self, program: &Program) -> Vec<Finding> {
        Checker::new(&program.unmasked(), self.is_page).findings(Some(&self.source_map))
    }
}

struct Checker<'a> {
    model: Model,
    /// Text may have been lost from a `<` to the next `>`.
    may_have_lost_text: bool,
    lines: Vec<Line<'a>>,
    /// These are the lines' numbers, in rising order.
    numbers: Vec<u16>,
    variables: Variables,
    has_data: bool,
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program, is_page: bool) -> Self {
        let (model, lines) = (program.model(), program.lines().collect::<Vec<_>>());
        let mut numbers: Vec<_> = lines.iter().map(Line::number).collect();
        numbers.sort_unstable();
        let is_data = |words: &Vec<_>| {
            matches!(words[..], [listing::pieces::Piece { kind: Kind::Keyword(Keyword::Data), .. }, ..])
        };
        let has_data = lines.iter().any(|line| statements(model, line.body).iter().any(is_data));
        Self { model, may_have_lost_text: is_page, lines, numbers, variables: Variables::of(program), has_data }
    }

    fn findings(&self, map: Option<&SourceMap>) -> Vec<Finding> {
        let written = map.into_iter().flat_map(SourceMap::lines).filter(|line| line.is_stored);
        let written: HashMap<_, _> = written.map(|line| ((line.number, &line.body[..]), line)).collect();
        let (mut findings, mut told) = (Vec::new(), HashSet::new());
        for (index, line) in self.lines.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| self.lines[before].number());
            let mut found: Vec<_> = odd_header(line, before).into_iter().chain(self.in_statements(line)).collect();
            // What is missing from the whole program is told once.
            let is_told_once = |rule| matches!(rule, Rule::UnsetVariable | Rule::FnWithoutDef | Rule::ReadWithoutData);
            found.retain(|found| !is_told_once(found.rule) || told.insert(found.message.clone()));
            for found in found.into_iter().take(MOST_IN_A_LINE) {
                let source = written.get(&(line.number(), line.body)).map(|written| match found.rule {
                    Rule::LineNumber | Rule::LineLength => written.digits.clone(),
                    _ => written.range_of(found.bytes.clone()),
                });
                findings.push(Finding { source, ..found.in_line(self.model, line.number(), line.body) });
            }
        }
        findings
    }

    /// Gives the errors in a line, and then the warnings for those of its statements that have none.
    fn in_statements(&self, line: &Line) -> Vec<Found> {
        let (mut found, refused): (Vec<_>, Vec<_>) = refusals::all(self.model, line.body).into_iter().unzip();
        let is_refused = |found: &Found| refused.iter().any(|statement| statement.contains(&found.bytes.start));
        if !found.is_empty() {
            let slips = mistakes::letters_in_numbers(self.model, line.body);
            // Only a comparison has a `<` to lose.
            let is_lost_text =
                self.may_have_lost_text && slips.is_empty() && has_keyword(self.model, line.body, Keyword::If);
            found.iter_mut().for_each(|found| found.is_lost_text = is_lost_text && found.help.is_none());
            found.extend(slips);
        }
        let warnings =
            self.missing_lines(line).chain(self.unknown_names(line.body)).chain(self.missing_data(line.body));
        let warnings = warnings.chain(music::mistakes(self.model, line.body));
        found.extend(warnings.filter(|found| !is_refused(found)).take(MOST_IN_A_LINE));
        found
    }

    fn missing_lines(&self, line: &Line) -> impl Iterator<Item = Found> {
        let number = line.number();
        let may_have_lost_text = self.may_have_lost_text && has_keyword(self.model, line.body, Keyword::If);
        let is_one_statement = !words(self.model, line.body).any(|word| word.kind == Kind::Symbol(b':'));
        let is_changing = |kind| {
            matches!(kind, Kind::Keyword(Keyword::Inkey | Keyword::In | Keyword::Peek | Keyword::Rnd | Keyword::Usr))
        };
        let waits = words(self.model, line.body).any(|word| is_changing(word.kind));
        jumps(self.model, line.body).into_iter().filter_map(move |jump| {
            let runs = matches!(jump.keyword, Keyword::GoTo | Keyword::GoSub | Keyword::Run | Keyword::Line);
            let target = jump.target.map(|target| target.value).filter(|&target| runs && target != 0)?;
            let index = self.numbers.partition_point(|&other| other < target);
            let message = match self.numbers.get(index) {
                _ if target == number && may_have_lost_text && is_one_statement && !waits => {
                    "nothing changes before this line jumps to itself".to_owned()
                }
                Some(&next) if next == target => return None,
                Some(next) => format!("there is no line {target}, so this goes to {next}"),
                None => format!("there is no line {target} or later, so this ends the program"),
            };
            // Whole lines vanish when the next > is further down. A listing that merely stops short has lost none.
            let is_just_below =
                target == number || (1..self.numbers.len()).contains(&index) && self.numbers[index - 1] == number;
            let rule = if may_have_lost_text && is_just_below { Rule::LostText } else { Rule::MissingLine };
            Some(Found::new(rule, jump.range, message))
        })
    }

    fn missing_data(&self, body: &[u8]) -> Option<Found> {
        let read = words(self.model, body).find(|word| !self.has_data && word.kind == Kind::Keyword(Keyword::Read))?;
        Some(Found::new(Rule::ReadWithoutData, read.range, "the program has no DATA to read"))
    }

    fn unknown_names(&self, body: &[u8]) -> impl Iterator<Item = Found> {
        let mut mentions = mentions(self.model, body);
        mentions.retain(|mention| !self.variables.allows(mention));
        mentions.dedup_by(|next, first| next.name == first.name);
        let has_if = has_keyword(self.model, body, Keyword::If);
        mentions.into_iter().map(move |mention| {
            let (rule, message) =
                self.explain(&mention, &listing::line_text(self.model, &body[mention.range.clone()]), has_if);
            let help = habits::in_name(self.model, body, mention.range.clone()).filter(|_| rule == Rule::UnsetVariable);
            Found { help, ..Found::new(rule, mention.range, message) }
        })
    }

    /// Says why the program may lack a name, which is written as `name`.
    fn explain(&self, mention: &Mention, name: &str, has_if: bool) -> (Rule, String) {
        if mention.role == Role::Next {
            (Rule::NextWithoutFor, format!("no FOR counts with {name}"))
        } else if mention.role == Role::Call {
            (Rule::FnWithoutDef, format!("no DEF FN defines {name}"))
        } else if let Some(meant) = mistakes::look_alike(&mention.name, &self.variables) {
            (Rule::LookAlike, format!("{name} is never set; is it {meant}?"))
        } else if let Some((left, right)) = mistakes::halves(&mention.name, &self.variables).filter(|_| has_if) {
            (Rule::LostText, format!("{name} is never set, but {left} and {right} are"))
        } else if let Some(meant) = mistakes::lacks_space(self.model, &mention.name, &self.variables) {
            (Rule::UnsetVariable, format!("{name} is never set; is it {meant}?"))
        } else if mention.name.ends_with('(') {
            (Rule::UnsetVariable, format!("no DIM makes the array {name}"))
        } else {
            (Rule::UnsetVariable, format!("{name} is never set"))
        }
    }
}

fn odd_header(line: &Line, before: Option<u16>) -> Option<Found> {
    let (rule, message) = match (before, line.false_length()) {
        (Some(before), _) if before >= line.number() => {
            (Rule::LineNumber, format!("this line is stored after line {before}"))
        }
        _ if line.number() > HIGHEST_TYPED => {
            (Rule::LineNumber, format!("a line above {HIGHEST_TYPED} cannot be typed"))
        }
        (_, Some(length)) => {
            let real = line.body.len();
            (
                Rule::LineLength,
                format!("this line claims {length} bytes and has {real}, so the machine will not find the next"),
            )
        }
        _ => return None,
    };
    Some(Found::new(rule, 0..1, message))
}

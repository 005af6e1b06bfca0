//! Finds mistakes in a program without running it.
//!
//! An error is a line that the machine's own syntax check would refuse. Everything else is a warning: the machine
//! takes the line, but it is probably not what was printed.

mod mistakes;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::HashSet;
use std::ops::Range;

use sinclair_machine::Model;

use crate::keyword::Keyword;
use crate::listing::jumps::jumps;
use crate::listing::pieces::{Kind, words};
use crate::listing::program::HIGHEST_TYPED_LINE;
use crate::listing::{self, Line, Program};
use crate::{charset, syntax};
use variables::{Role, Variables};

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The machine would refuse the line.
    Error,
    /// The machine would take it.
    Warning,
}

/// Something that is wrong with a line, or looks it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The line's number.
    pub line: u16,
    /// Whether the machine would refuse the line.
    pub severity: Severity,
    /// The kind of finding, such as `syntax` or `missing-line`.
    pub rule: &'static str,
    /// What is wrong.
    pub message: String,
    /// The line as it is listed, with its number. Of a very long one, the part around the place.
    pub text: String,
    /// The place in `text`, in bytes.
    pub span: Range<usize>,
    /// Whether the likely cause is a web page that dropped everything from a `<` to the next `>`.
    pub is_lost_text: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Syntax,
    LineNumber,
    MissingLine,
    UnsetVariable,
    NextWithoutFor,
    LookAlike,
    LostText,
    ComputedJump,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::LineNumber => "line-number",
            Self::MissingLine => "missing-line",
            Self::UnsetVariable => "unset-variable",
            Self::NextWithoutFor => "next-without-for",
            Self::LookAlike => "look-alike",
            Self::LostText => "lost-text",
            Self::ComputedJump => "computed-jump",
        }
    }
}

/// Bytes of text that are shown on each side of a finding.
const CONTEXT: usize = 200;
/// A line that is machine code has no end of things wrong with it.
const MOST_IN_A_LINE: usize = 8;

impl Finding {
    /// `bytes` is the place in `body`.
    pub fn new(rule: Rule, model: Model, line: u16, body: &[u8], bytes: Range<usize>, message: String) -> Self {
        let listed = listing::list(model, body);
        let [start, end] = [bytes.start, bytes.end].map(|at| listed.offsets[at.min(body.len())]);
        let end = start + listed.text[start..end].trim_end().len();
        let from = listed.text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = listed.text.floor_char_boundary(end + CONTEXT);
        let prefix = if from == 0 { format!("{line} ") } else { format!("{line} ...") };
        Self {
            line,
            severity: if rule == Rule::Syntax { Severity::Error } else { Severity::Warning },
            rule: rule.name(),
            message,
            text: format!("{prefix}{}", &listed.text[from..to]),
            span: start - from + prefix.len()..end - from + prefix.len(),
            is_lost_text: rule == Rule::LostText,
        }
    }
}

impl Program {
    /// Every line that the machine would refuse, and every likely mistake, in the order of the lines.
    pub fn check(&self) -> Vec<Finding> {
        Checker::new(self, false).findings()
    }

    /// As [`Program::check`], for a listing from a web page, where lost text is the first thing to suspect.
    pub fn check_page(&self) -> Vec<Finding> {
        Checker::new(self, true).findings()
    }
}

struct Checker<'a> {
    model: Model,
    is_page: bool,
    lines: Vec<Line<'a>>,
    /// The lines' numbers, in rising order.
    numbers: Vec<u32>,
    variables: Variables,
}

/// A rule, the place in the line, and a message.
type Found = (Rule, Range<usize>, String);

impl<'a> Checker<'a> {
    fn new(program: &'a Program, is_page: bool) -> Self {
        let lines: Vec<_> = program.lines().collect();
        let mut numbers: Vec<_> = lines.iter().map(|line| line.number().into()).collect();
        numbers.sort_unstable();
        Self { model: program.model(), is_page, lines, numbers, variables: Variables::of(program) }
    }

    fn findings(&self) -> Vec<Finding> {
        let (mut findings, mut told) = (Vec::new(), HashSet::new());
        for (index, line) in self.lines.iter().enumerate() {
            let (number, body) = (line.number(), line.body);
            let before = index.checked_sub(1).map(|before| self.lines[before].number());
            let syntax = self.syntax(line);
            let mut warnings = match syntax {
                Some(_) => mistakes::letters_in_numbers(self.model, body),
                None => self.missing_lines(line).chain(self.unset_variables(body)).collect(),
            };
            warnings.retain(|(rule, _, message)| *rule != Rule::UnsetVariable || told.insert(message.clone()));
            let warnings = odd_number(number, before).into_iter().chain(warnings).take(MOST_IN_A_LINE);
            findings.extend(syntax);
            findings
                .extend(warnings.map(|(rule, bytes, text)| Finding::new(rule, self.model, number, body, bytes, text)));
        }
        findings
    }

    /// The verdict on the line as it would be typed, whatever its hidden numbers have been made to say.
    fn syntax(&self, line: &Line) -> Option<Finding> {
        let newline = charset::newline(self.model.family());
        let mut typed = listing::strip_numbers(self.model, line.body.strip_suffix(&[newline]).unwrap_or(line.body));
        typed.push(newline);
        let (body, offset, cause) = match listing::hide_numbers(self.model, &typed) {
            Err(too_big) => (typed, too_big.offset, "this number is too big"),
            Ok(body) => {
                let fault = syntax::check_line(self.model, &body).err()?;
                (body, fault.offset, fault.cause)
            }
        };
        let word = words(self.model, &body).find(|word| word.range.end > offset);
        let bytes = word.map_or(offset..offset, |word| word.range.start.max(offset)..word.range.end);
        let finding = Finding::new(Rule::Syntax, self.model, line.number(), &body, bytes, cause.to_owned());
        Some(Finding { is_lost_text: self.is_page, ..finding })
    }

    fn has_if(&self, body: &[u8]) -> bool {
        words(self.model, body).any(|word| word.kind == Kind::Keyword(Keyword::If))
    }

    fn missing_lines(&self, line: &Line) -> impl Iterator<Item = Found> {
        let number = u32::from(line.number());
        let may_have_lost_text = self.is_page && self.has_if(line.body);
        let is_one_statement = !words(self.model, line.body).any(|word| word.kind == Kind::Symbol(b':'));
        let is_changing = |kind| matches!(kind, Kind::Keyword(Keyword::Inkey | Keyword::In | Keyword::Peek));
        let waits = words(self.model, line.body).any(|word| is_changing(word.kind));
        jumps(self.model, line.body).into_iter().filter_map(move |jump| {
            let runs = matches!(jump.keyword, Keyword::GoTo | Keyword::GoSub | Keyword::Run | Keyword::Line);
            let target = jump.target.filter(|&target| runs && target != 0)?;
            let index = self.numbers.partition_point(|&other| other < target);
            let message = match self.numbers.get(index) {
                _ if target == number && may_have_lost_text && is_one_statement && !waits => {
                    "nothing changes before this line jumps to itself".to_owned()
                }
                Some(&next) if next == target => return None,
                Some(next) => format!("there is no line {target}, so this goes to {next}"),
                None => format!("there is no line {target} or later, so this ends the program"),
            };
            // Whole lines vanish when the next > is further down.
            let is_just_below = target == number || index > 0 && self.numbers[index - 1] == number;
            Some((
                if may_have_lost_text && is_just_below { Rule::LostText } else { Rule::MissingLine },
                jump.range,
                message,
            ))
        })
    }

    fn unset_variables(&self, body: &[u8]) -> impl Iterator<Item = Found> {
        let mut mentions = variables::mentions(self.model, body);
        mentions.retain(|mention| !self.variables.allows(mention));
        mentions.dedup_by(|next, first| next.name == first.name);
        let has_if = self.has_if(body);
        mentions.into_iter().map(move |mention| {
            let name = listing::line_text(self.model, &body[mention.range.clone()]);
            let (rule, message) = if mention.role == Role::Next {
                (Rule::NextWithoutFor, format!("no FOR counts with {name}"))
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
            };
            (rule, mention.range, message)
        })
    }
}

fn odd_number(number: u16, before: Option<u16>) -> Option<Found> {
    let message = match before {
        Some(before) if before >= number => format!("this line is stored after line {before}"),
        _ if number > HIGHEST_TYPED_LINE => format!("a line above {HIGHEST_TYPED_LINE} cannot be typed"),
        _ => return None,
    };
    Some((Rule::LineNumber, 0..1, message))
}

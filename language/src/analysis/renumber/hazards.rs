//! What new numbers would break. A line's number is not the only way to reach it, and new digits move what follows them.

use std::borrow::Cow;
use std::ops::Range;

use sinclair_machine::{Family, Model};

use super::RenumberError;
use super::numbers::Numbers;
use crate::analysis::finding::{Found, Rule};
use crate::analysis::jumps::jumps;
use crate::analysis::statements::{constant, extent, statements};
use crate::charset;
use crate::keyword::Keyword;
use crate::layout::{SystemVariable, zx81};
use crate::listing::pieces::{Kind, Piece, unterminated, words};
use crate::listing::{Line, Program};
use crate::profile::{Codes, Firmware, Profile};

/// A ZX81's full display file lies between its program and its variables.
const ZX81_DISPLAY_LENGTH: usize = 793;
/// Hardly any machine code lacks the Z80's RET or JP.
const Z80_EXITS: [u8; 2] = [0xC9, 0xC3];
/// Forcing gives no more warnings than this.
const MOST_HAZARDS: usize = 100;

/// The bytes from each offset of the program area move this far. The offsets are in rising order.
#[derive(Default)]
pub(super) struct Moves(Vec<(usize, isize)>);

impl Moves {
    pub fn add(&mut self, offset: usize, growth: isize) {
        self.0.push((offset, self.0.last().map_or(0, |last| last.1) + growth));
    }

    fn distance(&self, offset: usize) -> isize {
        self.0[..self.0.partition_point(|step| step.0 <= offset)].last().map_or(0, |step| step.1)
    }
}

/// A protected program runs by tricks that depend on its every byte, so not even `force` renumbers one.
pub(super) fn refuse_protected(program: &Program) -> Result<(), RenumberError> {
    let cause = match program.lines().find(|line| line.false_length().is_some()) {
        Some(line) => format!("line {} has a false length", line.number()),
        None if matches!(program.unmasked(), Cow::Owned(_)) => {
            "some of its lines are passed off as variables".to_owned()
        }
        None => return Ok(()),
    };
    Err(RenumberError(format!("the program is protected: {cause}")))
}

/// Finds each POKE or PEEK of a system variable that holds a line's number. Those are jumps that nothing can follow.
pub(super) fn line_numbers_in_memory(model: Model, body: &[u8]) -> impl Iterator<Item = Range<usize>> {
    addresses(model, body).into_iter().filter_map(move |access| {
        let variable = SystemVariable::at(model, access.address?)?;
        let names: &[&str] = match access.keyword? {
            Keyword::Poke => &["NEWPPC", "OLDPPC", "ERRLN"],
            _ => &["PPC", "ERRC"],
        };
        names.contains(&variable.name).then_some(access.range)
    })
}

pub(super) fn all<'a>(program: &'a Program, numbers: &Numbers, moves: &Moves) -> Vec<(Line<'a>, Found)> {
    let (model, lines) = (program.model(), program.lines().collect::<Vec<_>>());
    let in_lines = lines.iter().filter(|_| numbers.changes_any()).flat_map(|line| {
        merge(model, line.body).into_iter().chain(empty_deletion(model, line.body, numbers)).map(|found| (*line, found))
    });
    in_lines.chain(moved_bytes(program, &lines, moves)).take(MOST_HAZARDS).collect()
}

fn hazard(range: Range<usize>, message: impl Into<String>) -> Found {
    Found::new(Rule::Renumbering, range, message)
}

fn merge(model: Model, body: &[u8]) -> Option<Found> {
    let word = words(model, body).find(|word| word.kind == Kind::Keyword(Keyword::Merge))?;
    let message = "the lines that MERGE brings keep their own numbers, so jumps to them and from them would go astray";
    Some(hazard(word.range, message))
}

fn empty_deletion(model: Model, body: &[u8], numbers: &Numbers) -> Option<Found> {
    jumps(model, body).array_windows().find_map(|[from, to]| {
        let (first, last) = (from.target.as_ref()?.value, to.target.as_ref()?.value);
        let is_range = from.keyword == Keyword::Delete && !from.ends_range && to.ends_range && first <= last;
        (is_range && numbers.first_from(first) > numbers.last_up_to(last)).then(|| {
            hazard(from.range.start..to.range.end, "DELETE names lines that are not there, so it cannot follow them")
        })
    })
}

/// A number that may be an address, or an address that is worked out.
struct Access {
    /// This is USR, PEEK or POKE, if the number is that keyword's operand or starts it.
    keyword: Option<Keyword>,
    address: Option<u16>,
    range: Range<usize>,
}

fn addresses(model: Model, body: &[u8]) -> Vec<Access> {
    let mut accesses = Vec::new();
    for words in statements(model, body) {
        for (index, word) in words.iter().enumerate() {
            let keyword = match word.kind {
                Kind::Keyword(keyword @ (Keyword::Usr | Keyword::Peek | Keyword::Poke)) => Some(keyword),
                _ => None,
            };
            let after = &words[index + usize::from(keyword.is_some())..];
            let brackets = after.iter().take_while(|word| keyword.is_some() && word.kind == Kind::Symbol(b'(')).count();
            let found = constant(model, body, &after[brackets..]);
            if found.is_some() || keyword.is_some() && !is_graphic(model, body, &after[brackets..]) {
                let range =
                    found.as_ref().map_or(word.range.clone(), |found| extent(&after[brackets..][..found.length]));
                accesses.push(Access { keyword, address: found.map(|found| found.value), range });
            }
        }
    }
    accesses
}

/// Says whether an operand is such as `"a"` or `USR a$`, which stand for a user-defined graphic.
fn is_graphic(model: Model, body: &[u8], operand: &[Piece]) -> bool {
    match operand.first() {
        Some(Piece { kind: Kind::Name, range }) => charset::ascii(model.family(), body[range.end - 1]) == b'$',
        first => {
            first.is_some_and(|word| matches!(word.kind, Kind::String | Kind::Keyword(Keyword::Usr | Keyword::Chr)))
        }
    }
}

/// Finds the addresses that would no longer lead to the same bytes, and the machine code that would move.
fn moved_bytes<'a>(program: &Program, lines: &[Line<'a>], moves: &Moves) -> Vec<(Line<'a>, Found)> {
    let model = program.model();
    let (start, length) = match &Profile::of(model).firmware {
        Firmware::Zx81(_) => (zx81::PROGRAM, program.size() + ZX81_DISPLAY_LENGTH),
        Firmware::Spectrum(quirks) => (quirks.prog, program.size()),
    };
    let offset =
        |access: &Access| access.address?.checked_sub(start).map(usize::from).filter(|&offset| offset < length);
    let accesses = lines.iter().flat_map(|line| addresses(model, line.body).into_iter().map(|access| (*line, access)));
    let accesses: Vec<_> = accesses.collect();
    let computes_addresses = accesses.iter().any(|(_, access)| access.address.is_none());
    let may_run_code = accesses.iter().any(|(_, access)| {
        access.keyword == Some(Keyword::Usr) && (access.address.is_none() || offset(access).is_some())
    });
    // Code and tables are kept in REMs, or after the last line.
    let remarks: Vec<_> = lines.iter().filter_map(|line| Some((*line, remark(model, line)?))).collect();
    let tail = program.bytes().len() - program.tail().len()..program.bytes().len();
    let is_in_store = |offset: usize| {
        let next = remarks.partition_point(|remark| remark.1.end <= offset);
        tail.contains(&offset) || remarks.get(next).is_some_and(|remark| remark.1.contains(&offset))
    };

    let mut found = Vec::new();
    for (line, access) in &accesses {
        let is_address = |&offset: &usize| access.keyword.is_some() || computes_addresses && is_in_store(offset);
        let is_repeat = found.last().is_some_and(|last: &(Line, Found)| last.0.offset == line.offset);
        if let Some(offset) =
            offset(access).filter(is_address).filter(|&offset| moves.distance(offset) != 0 && !is_repeat)
        {
            let (old, new) = (
                usize::from(start) + offset,
                (usize::from(start) + offset).saturating_add_signed(moves.distance(offset)),
            );
            let message =
                format!("it uses the address {old}, but the byte there would move to {new} as lines change in length");
            found.push((*line, hazard(access.range.clone(), message)));
        }
    }
    if may_run_code {
        let moved = remarks
            .iter()
            .filter(|(_, bytes)| moves.distance(bytes.start) != 0 && is_code(model, &program.bytes()[bytes.clone()]));
        let message = "the machine code in its REM would move, as the lines above change in length";
        found.extend(moved.map(|(line, _)| (*line, hazard(0..1, message))));
        let last = lines.last().filter(|_| !tail.is_empty() && moves.distance(tail.start) != 0);
        found.extend(
            last.map(|line| (*line, hazard(0..1, "the machine code after it would move, as lines change in length"))),
        );
    }
    found
}

/// Says where the text of a line's REM lies in the program area.
fn remark(model: Model, line: &Line) -> Option<Range<usize>> {
    let Piece { range, .. } =
        words(model, unterminated(model, line.body)).last().filter(|word| word.kind == Kind::Remark)?;
    Some(line.body_offset() + range.start..line.body_offset() + range.end)
}

/// Tells machine code from words, and from a statement that a REM has put out of action.
fn is_code(model: Model, text: &[u8]) -> bool {
    let is_colour = |code| model.family() == Family::Spectrum && Codes::of(model).blank_length(code) > 0;
    let is_typed = |code| {
        charset::text(model.family(), code).is_some() || Keyword::from_code(model, code).is_some() || is_colour(code)
    };
    let is_statement =
        Keyword::from_code(model, text[0]).is_some_and(Keyword::is_command) && text.iter().all(|&code| is_typed(code));
    text.iter().any(|code| Z80_EXITS.contains(code)) && !is_statement || !text.iter().all(|&code| is_typed(code))
}

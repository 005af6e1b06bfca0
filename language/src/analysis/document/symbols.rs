//! Where each line, label, variable and function is defined and used.

use std::collections::HashSet;
use std::ops::Range;

use sinclair_machine::Model;

use super::{Document, under};
use crate::analysis::jumps::jumps;
use crate::analysis::statements::{extent, statements};
use crate::analysis::variables::{self, Role};
use crate::keyword::Keyword;
use crate::listing::pieces::Kind;
use crate::listing::{Listing, SourceLine};

/// One place where the text names a line, a label, a variable or a function.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The name or number stands here. A label's `@` is left out.
    pub range: Range<usize>,
    /// This is the line or label itself, a DEF FN, or the first place that sets the variable.
    pub defines: bool,
    /// Each listing of a text has symbols of its own.
    pub(super) listing: usize,
    pub(super) symbol: Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Line(u16),
    Label(String),
    Variable(String),
    Function(String),
    /// A parameter belongs to the DEF FN that starts at this offset.
    Parameter(String, usize),
}

impl Document {
    /// Gives every mention of what is named at `offset`, in the order of the text.
    pub fn mentions(&self, offset: usize) -> impl Iterator<Item = &Mention> {
        let wanted = self.mention_at(offset).map(|mention| (mention.listing, &mention.symbol));
        self.mentions.iter().filter(move |mention| Some((mention.listing, &mention.symbol)) == wanted)
    }

    pub(super) fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let is_before_label = self.text.get(offset..).is_some_and(|rest| rest.starts_with('@'));
        under(&self.mentions, offset + usize::from(is_before_label), |mention| &mention.range)
    }
}

/// Gives the mentions in a listing, which is number `at` of its text. Labels come first, so that a jump to one is taken
/// for the label and not for its line.
pub(super) fn index(at: usize, listing: &Listing) -> Vec<Mention> {
    let (map, model) = (&listing.source_map, listing.program.model());
    let mut all = Vec::new();
    let mut add = |range, symbol, defines| all.push(Mention { range, defines, listing: at, symbol });
    for label in map.labels() {
        add(label.definition.clone(), Symbol::Label(label.name.clone()), true);
        label.uses.iter().for_each(|range| add(range.clone(), Symbol::Label(label.name.clone()), false));
    }
    let mut numbers: Vec<_> = listing.program.lines().map(|line| line.number()).collect();
    numbers.sort_unstable();
    let reached =
        |target| Symbol::Line(*numbers.get(numbers.partition_point(|&other| other < target)).unwrap_or(&target));
    if let Some((range, line)) = map.autostart.clone().zip(listing.program.autostart()) {
        add(range, reached(line), false);
    }
    let mut defined = HashSet::new();
    for line in map.lines() {
        add(line.digits.clone(), Symbol::Line(line.number), line.is_stored);
        for jump in jumps(model, &line.body) {
            jump.target.iter().for_each(|target| add(line.range_of(jump.range.clone()), reached(target.value), false));
        }
        for (range, symbol, gives_value) in names(model, line) {
            let defines = gives_value && defined.insert(symbol.clone());
            add(range, symbol, defines);
        }
    }
    all
}

/// Gives each name in a line, with its place in the text and whether it gets a value there.
fn names(model: Model, line: &SourceLine) -> Vec<(Range<usize>, Symbol, bool)> {
    let statements = statements(model, &line.body);
    let mut names = variables::mentions(model, &line.body);
    // VAL evaluates its string, so the names in one are uses too.
    for [function, string] in statements.iter().flat_map(|words| words.array_windows()) {
        if matches!(function.kind, Kind::Keyword(Keyword::Val | Keyword::ValString)) && string.kind == Kind::String {
            let mut statement = line.body[string.range.clone()].to_vec();
            statement[0] = Keyword::Print.code(model).unwrap_or_default();
            let in_line = |range: Range<usize>| string.range.start + range.start..string.range.start + range.end;
            let inside = variables::mentions(model, &statement).into_iter();
            names.extend(inside.map(|name| variables::Mention { range: in_line(name.range.clone()), ..name }));
        }
    }
    names.sort_by_key(|name| name.range.start);
    let symbols = names.into_iter().map(|variables::Mention { name, role, range }| {
        let symbol = match role {
            Role::Define | Role::Call => Symbol::Function(name),
            Role::Parameter => {
                let own = statements.iter().map(|words| extent(words)).find(|bytes| bytes.contains(&range.start));
                Symbol::Parameter(name, line.range_of(own.unwrap_or_default()).start)
            }
            Role::Read | Role::Set | Role::For | Role::Next => Symbol::Variable(name),
        };
        (line.range_of(range), symbol, matches!(role, Role::Set | Role::For | Role::Define | Role::Parameter))
    });
    symbols.collect()
}

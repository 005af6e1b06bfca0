//! A listing's lines as one machine reads them.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use sinclair_machine::{Family, Model};

use super::decode::NOT_UTF8;
use super::glyphs::{self, Glyph};
use super::header::Header;
use super::notation::{self, Habits, Notation};
use super::outline::{Outline, Written};
use super::program::{MOST_BYTES, Program, too_long};
use super::row::Row;
use super::source_map::{SavedField, SourceLine};
use super::tokens::{Freedom, Tokenizer, leading_command};
use super::{Fault, basin, codes, is_valid, lacks, numbers, series, shape, stored_body};
use crate::keyword::Keyword;
use crate::layout::{NUMBER_LENGTH, line, variable};

/// This starts a line to which nothing is added: no hidden numbers and no terminator.
pub(super) const RAW: &str = "\\{RAW}";
/// This, a number and a closing brace start a line that claims that length, whatever it really has.
pub(super) const LENGTH: &str = "\\{LENGTH ";

pub(super) struct Attempt {
    pub program: Program,
    pub notation: Notation,
    /// This machine would refuse this many of the lines.
    pub faults: usize,
    pub notes: Vec<String>,
    pub errors: Vec<Fault>,
    pub lines: Vec<SourceLine>,
    pub saved: Vec<SavedField>,
}

impl Attempt {
    /// `bodies` are the texts of the outline's lines.
    pub fn new(outline: &Outline, bodies: &[&str], model: Model, notation: Option<Notation>) -> Self {
        let header = &outline.header;
        let has_lower_case = !bodies.iter().filter_map(|body| leading_command(body, true)).all(shape::is_in_capitals);
        let habits = Habits { is_free: outline.is_free || has_lower_case, has_basin_header: header.is_basin };
        let (notation, assumed) =
            notation.map_or_else(|| notation::detect(model.family(), bodies, habits), |it| (it, None));
        let mut tokenizer = Tokenizer::new(model, notation);
        tokenizer.has_lower_case = has_lower_case;
        tokenizer.set_names(assigned_names(bodies));
        tokenizer.spells_tokens |= bodies.iter().any(|body| gives_val_a_token(model, body));

        let program = Program {
            autostart: header.autostart,
            name: header.name.clone(),
            graphics: header.graphics.clone(),
            ..Program::from_memory(model, &[], &header.variables)
        };
        let (notes, saved) = (assumed.map(str::to_owned).into_iter().collect(), header.saved.clone());
        let mut attempt = Self { program, notation, faults: 0, notes, errors: Vec::new(), lines: Vec::new(), saved };
        attempt.store_lines(&tokenizer, &outline.lines);
        attempt.store_rest(header);
        if attempt.program.size() > MOST_BYTES {
            let range = attempt.lines.last().map_or(0..0, |line| line.digits.clone());
            attempt.errors.push(Fault { range, cause: too_long() });
            (attempt.program.bytes, attempt.program.variables) = (Vec::new(), Vec::new());
            attempt.lines.iter_mut().for_each(|line| line.is_stored = false);
        }
        attempt
    }

    fn store_lines(&mut self, tokenizer: &Tokenizer, lines: &[Written]) {
        // The key is the line's number or, where the text's order is to be kept, its place in the text.
        let mut stored = BTreeMap::new();
        let (mut repeated, mut with_losses, mut size) = (Vec::new(), Vec::new(), 0);
        for (index, written) in lines.iter().enumerate() {
            let (bytes, has_losses) = self.read_line(tokenizer, written);
            let key = if self.notation == Notation::Exact { index } else { written.number.into() };
            size += bytes.as_ref().map_or(0, Vec::len);
            let replaced = match bytes {
                Some(bytes) => stored.insert(key, (index, bytes)),
                None => stored.remove(&key),
            };
            if let Some((index, bytes)) = replaced {
                self.lines[index].is_stored = false;
                size -= bytes.len();
                repeated.push(written.number);
            }
            with_losses.extend(has_losses.then_some(written.number));
            if size > MOST_BYTES {
                break;
            }
        }
        self.program.bytes = stored.into_values().flat_map(|line| line.1).collect();
        self.note("a line that is given again replaces the earlier one", repeated);
        self.note("? stands for characters that the machine lacks or the lister lost", with_losses);
    }

    fn note(&mut self, what: &str, mut lines: Vec<u16>) {
        lines.dedup();
        self.notes.extend((!lines.is_empty()).then(|| format!("{what}: {}", series("line", &lines))));
    }

    /// Adds what the header gives to the lines.
    fn store_rest(&mut self, header: &Header) {
        let model = self.program.model;
        self.program.bytes.extend(&header.tail);
        for row in &header.basin_variables {
            let Some(bytes) = basin::variable(model, &row.text).filter(|_| model.family() == Family::Spectrum) else {
                let cause = format!("this is no variable that the {model} can hold");
                self.errors.push(Fault { range: row.place(), cause });
                continue;
            };
            if self.program.size() > MOST_BYTES {
                break;
            }
            if let Some(digits) = basin::loop_line(&row.text, &bytes) {
                let start = self.program.variables.len() + usize::from(variable::LOOP_LINE);
                self.saved.push(SavedField { bytes: start..start + 2, digits: row.origin_of(digits), is_hex: false });
            }
            self.program.variables.extend(bytes);
        }
        match header.variables_start.clone() {
            Some((start, _)) if start <= self.program.size() => self.program.start_variables_at(start),
            Some((_, range)) => self.errors.push(Fault { range, cause: "the program is not that long".to_owned() }),
            None => {}
        }
    }

    /// Gives the line as it is stored, unless it is a number alone, and says whether characters were lost from it.
    fn read_line(&mut self, tokenizer: &Tokenizer, written: &Written) -> (Option<Vec<u8>>, bool) {
        let model = tokenizer.model;
        let (false_length, text) = split_length(&written.body.text);
        let (is_raw, text) = text.strip_prefix(RAW).map_or((false, text), |rest| (true, rest));
        let row = written.body.slice(written.body.range_of(text));
        let glyphs = glyphs::read(model, self.notation, &row.text);
        let (tokens, is_accepted) = match glyphs.len() {
            ..=MOST_BYTES => tokenizer.tokenize(&glyphs, Freedom::Buried, |tokens| is_valid(model, tokens)),
            _ => (glyphs, true),
        };

        // A strange character in a REM changes nothing that the program does.
        let remark = tokens.iter().position(|glyph| Keyword::from_code(model, glyph.code) == Some(Keyword::Rem));
        let (statements, remark) = tokens.split_at(remark.unwrap_or(tokens.len()));
        let unknown = statements.iter().find(|glyph| !glyph.is_known);
        if let Some(glyph) = unknown {
            let rest = &row.text[glyph.at..];
            let cause =
                if rest.starts_with(char::REPLACEMENT_CHARACTER) { NOT_UTF8.into() } else { lacks(model, rest) };
            self.errors
                .push(Fault { range: row.origin(glyph.range()), cause: format!("line {}: {cause}", written.number) });
        }
        let has_losses = remark.iter().any(|glyph| !glyph.is_known)
            || self.notation == Notation::P2txt && tokens.iter().any(|glyph| glyph.key == b'#');
        self.faults += usize::from(!is_accepted || unknown.is_some());

        let (typed, is_stored) = (codes(&tokens), is_raw || !tokens.is_empty());
        let is_whole = is_raw || !is_stored;
        let hidden = if is_whole { Vec::new() } else { numbers::missing_numbers(model, &typed).0 };
        let body = if is_whole { typed } else { stored_body(model, &typed) };
        let header = line::Header { number: written.number, length: false_length.unwrap_or(body.len() as u16) };
        let bytes = is_stored.then(|| [&header.to_bytes()[..], &body].concat());
        let places = places(&row, &tokens, hidden.iter().map(|number| number.0));
        let (number, digits, range) = (written.number, written.digits.clone(), written.range.clone());
        self.lines.push(SourceLine { number, digits, range, body, is_stored, places });
        (bytes, has_losses)
    }
}

/// Says where each stored byte stands in the file. A hidden number follows each count of tokens in `hidden`.
fn places(row: &Row, tokens: &[Glyph], hidden: impl Iterator<Item = usize>) -> Vec<[u32; 2]> {
    let (mut places, mut hidden) = (Vec::with_capacity(tokens.len()), hidden.peekable());
    for (count, glyph) in (1..).zip(tokens) {
        let Range { start, end } = row.origin(glyph.range());
        places.push([start as u32, end as u32]);
        if hidden.next_if_eq(&count).is_some() {
            places.extend([[end as u32; 2]; 1 + NUMBER_LENGTH]);
        }
    }
    places
}

/// Gives the length that a line claims, if it starts with one, and the rest of it.
fn split_length(text: &str) -> (Option<u16>, &str) {
    let split = text.strip_prefix(LENGTH).and_then(|rest| rest.split_once('}'));
    split.and_then(|(digits, rest)| Some((Some(digits.parse().ok()?), rest))).unwrap_or((None, text))
}

/// Says whether a line has such as `VAL "\{167}"` or `VAL CHR$ 167`.
fn gives_val_a_token(model: Model, body: &str) -> bool {
    let argument = body.split_once("VAL").map_or("", |parts| parts.1);
    let mut codes = ["\\{", "CHR$ "].into_iter().flat_map(|mark| argument.split(mark).skip(1));
    codes.any(|text| {
        let code = text.split(|digit: char| !digit.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        code.is_some_and(|code| Keyword::from_code(model, code).is_some())
    })
}

/// Gives the words that LET, INPUT or READ assigns to, as they are written.
fn assigned_names(bodies: &[&str]) -> HashSet<String> {
    let mut names = HashSet::new();
    let unquoted = bodies.iter().flat_map(|body| shape::before_remark(body).split('"').step_by(2));
    for statement in unquoted.flat_map(|statements| statements.split(':')) {
        let capitals = statement.to_ascii_uppercase();
        let after = |command: &str| capitals.find(command).map(|at| &statement[at + command.len()..]);
        let assigned = after("LET ").and_then(|rest| rest.split_once('=')).map(|assignment| assignment.0);
        let read = after("INPUT ").or(after("READ ")).into_iter().flat_map(|rest| rest.split(','));
        // `INPUT BIN` only clears the lower screen.
        let read = read
            .filter(|word| !["BIN", "PI", "RND", "FREE"].iter().any(|value| value.eq_ignore_ascii_case(word.trim())));
        let words = assigned.into_iter().chain(read).map(str::trim);
        names.extend(words.filter(|name| name.bytes().all(|key| key.is_ascii_alphanumeric())).map(str::to_owned));
    }
    names
}

//! A whole text becomes a program: its lines are found, its machine and notation chosen, and each line tokenized.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use sinclair_machine::{Family, Model};

use super::glyphs::{self, Glyph};
use super::layout::{Layout, Written};
use super::notation::{self, Habits, Notation};
use super::program::{LINE_HEADER, Program, stored_line};
use super::tokens::{Dialect, Freedom, leading_command};
use super::{TextError, basin, codes, guess, is_valid, lacks, page, stored_body};
use crate::keyword::Keyword;

/// Starts a line to which nothing is added: no hidden numbers and no terminator.
pub(super) const RAW: &str = "\\{RAW}";
/// Lines and variables together. A block of a `.tap` file cannot hold more, and no machine holds as much.
const MOST_BYTES: usize = 65_533;
const MOST_TEXT: usize = 2 << 20;
const MOST_ERRORS: usize = 100;

/// A program as a text has it, with what was learnt in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The program. If there are errors, it is what could be read.
    pub program: Program,
    /// How the text is written.
    pub notation: Notation,
    /// Whether the machine was told from the program itself.
    pub model_is_guess: bool,
    /// Whether the text is a web page, which may have lost parts of the listing.
    pub is_page: bool,
    /// Whether it has comments or prose, which are no part of the program.
    pub has_comments: bool,
    /// The devices named in `# attach:` lines.
    pub attachments: Vec<String>,
    /// What was assumed, left out or replaced.
    pub notes: Vec<String>,
    /// What could not be read.
    pub errors: Vec<TextError>,
    pub(super) sources: Vec<SourceLine>,
    pub(super) autostart_digits: Option<Range<usize>>,
}

/// A line as the text has it. The glyphs' offsets are in the whole text.
#[derive(Clone, Debug)]
pub(super) struct SourceLine {
    pub number: u16,
    pub digits: Range<usize>,
    pub row: usize,
    pub tokens: Vec<Glyph>,
}

impl Listing {
    /// Reads the listings in `text`: one, unless it is a page with several. The machine and the notation are told
    /// from the text where they are not given.
    pub fn read(text: &str, model: Option<Model>, notation: Option<Notation>) -> Result<Vec<Self>, TextError> {
        let refusal = |cause: &str| Err(TextError { row: 0, column: 0, cause: cause.to_owned() });
        if text.len() > MOST_TEXT {
            return refusal("the text is longer than 2 MiB, which is the limit");
        }
        let is_page = page::is_page(text);
        let blocks =
            if is_page { page::blocks(text) } else { vec![page::Block { range: 0..text.len(), is_collapsed: false }] };
        let mut listings = Vec::new();
        for block in blocks {
            let mut layout = Layout::read(text, block.range, block.is_collapsed);
            let header = &mut layout.header;
            if is_page {
                header.model = header.model.or(page::model(text));
                header.name = header.name.take().or(page::title(text).map(str::to_owned));
            }
            // A program with no lines can still be written out, and says which machine it is for.
            if !layout.lines.is_empty() || !is_page && header.model.is_some() || !layout.errors.is_empty() {
                let listing = Self::from_layout(text, &layout, model, notation);
                listings.push(Self { is_page, has_comments: is_page || listing.has_comments, ..listing });
            }
        }
        match (listings.is_empty(), is_page) {
            (false, _) => Ok(listings),
            (true, true) => refusal("this page has no listing: it only describes a program"),
            (true, false) => refusal(
                "this text has no listing: no row starts with a line number and a command. If it is a web page, \
                 it only describes a program",
            ),
        }
    }

    fn from_layout(text: &str, layout: &Layout, model: Option<Model>, notation: Option<Notation>) -> Self {
        let (model, notation) = (model.or(layout.header.model), notation.or(layout.header.notation));
        let bodies: Vec<_> = layout.lines.iter().map(|line| line.body.text.as_str()).collect();
        let attempt = |model| Attempt::new(layout, &bodies, model, notation);
        let Attempt { program, notation, mut notes, mut errors, mut sources, .. } = match model {
            Some(model) => attempt(model),
            None => guess::likeliest([Model::Zx81, Model::Zx48, Model::Ts2068].map(attempt), &bodies),
        };
        let breaks: Vec<_> = text.match_indices('\n').map(|found| found.0).collect();
        for line in &mut sources {
            line.row = breaks.partition_point(|&at| at < line.digits.start) + 1;
        }
        errors.extend(layout.errors.iter().cloned());
        errors.sort();
        errors.truncate(MOST_ERRORS);
        if let Some(&first) = layout.skipped.first() {
            let (row, more) = (TextError::at(text, first, String::new()).row, layout.skipped.len() - 1);
            notes.push(match more {
                0 => format!("row {row} is no line of BASIC, and was left out"),
                _ => format!("row {row} and {more} more are no lines of BASIC, and were left out"),
            });
        }
        notes.extend(layout.header.unused.map(|directive| format!("the {directive} directive has no effect")));
        Self {
            program,
            notation,
            model_is_guess: model.is_none(),
            is_page: false,
            has_comments: layout.header.has_comments || !layout.skipped.is_empty(),
            autostart_digits: layout.header.autostart_digits.clone(),
            attachments: layout.header.attachments.clone(),
            notes,
            errors: errors.into_iter().map(|(offset, cause)| TextError::at(text, offset, cause)).collect(),
            sources,
        }
    }

    /// The row of the text, from 1, where a line stands.
    pub fn row_of(&self, line: u16) -> Option<usize> {
        self.sources.iter().rfind(|source| source.number == line).map(|source| source.row)
    }

    /// The first listing in `text`, if it has no errors.
    fn read_whole(text: &str, model: Option<Model>) -> Result<Self, TextError> {
        let mut listing = Self::read(text, model, None)?.swap_remove(0);
        if listing.errors.is_empty() { Ok(listing) } else { Err(listing.errors.swap_remove(0)) }
    }
}

impl Program {
    /// Reads a listing in any notation. Without `model`, the machine is told from the text.
    ///
    /// A line that the machine's syntax check would refuse is stored all the same, and fails when it is reached.
    pub fn from_text(text: &str, model: Option<Model>) -> Result<Self, TextError> {
        Ok(Listing::read_whole(text, model)?.program)
    }

    /// Enters the lines of `text` as if they were typed: each replaces the line of its number, and a number alone
    /// deletes it.
    pub fn patch(&mut self, text: &str) -> Result<(), TextError> {
        let patch = Listing::read_whole(text, Some(self.model))?;
        let mut lines: Vec<_> = self.lines().map(|line| (line.number(), line.body)).collect();
        lines.retain(|line| patch.sources.iter().all(|source| source.number != line.0));
        for line in patch.program.lines() {
            let place = lines.iter().position(|old| old.0 > line.number()).unwrap_or(lines.len());
            lines.insert(place, (line.number(), line.body));
        }
        let mut bytes: Vec<u8> = lines.into_iter().flat_map(|(number, body)| stored_line(number, body)).collect();
        bytes.extend(self.tail());
        if bytes.len() + self.variables.len() > MOST_BYTES {
            return Err(TextError { row: 0, column: 0, cause: too_long() });
        }
        self.bytes = bytes;
        Ok(())
    }
}

fn too_long() -> String {
    format!("the program takes more than {MOST_BYTES} bytes, which is the limit")
}

/// A text as one machine reads it.
pub(super) struct Attempt {
    pub program: Program,
    pub notation: Notation,
    /// How many of its lines this machine would not take.
    pub faults: usize,
    notes: Vec<String>,
    errors: Vec<(usize, String)>,
    sources: Vec<SourceLine>,
}

impl Attempt {
    fn new(layout: &Layout, bodies: &[&str], model: Model, notation: Option<Notation>) -> Self {
        let mut commands = bodies.iter().filter_map(|body| leading_command(body, true));
        let has_lower_case = commands.any(|command| command.contains(|letter: char| letter.is_ascii_lowercase()));
        let habits = Habits { is_free: layout.is_free || has_lower_case, has_basin_header: layout.header.is_basin };
        let (notation, assumed) =
            notation.map_or_else(|| notation::detect(model.family(), bodies, habits), |it| (it, None));
        let mut dialect = Dialect::new(model, notation);
        (dialect.has_lower_case, dialect.names) = (has_lower_case, assigned_names(bodies));

        dialect.spells_tokens |= bodies.iter().any(|body| gives_val_a_token(model, body));

        let header = &layout.header;
        let program =
            Program { graphics: header.graphics.clone(), ..Program::from_memory(model, &[], &header.variables) };
        let program = Program { autostart: header.autostart, name: header.name.clone(), ..program };
        let notes = assumed.map(str::to_owned).into_iter().collect();
        let mut attempt = Self { program, notation, faults: 0, notes, errors: Vec::new(), sources: Vec::new() };
        attempt.store_lines(&dialect, &layout.lines);
        attempt.program.bytes.extend(&header.tail);
        for row in &header.basin_variables {
            match basin::variable(model, &row.text).filter(|_| model.family() == Family::Spectrum) {
                Some(bytes) if attempt.size() <= MOST_BYTES => attempt.program.variables.extend(bytes),
                Some(_) => break,
                None => attempt.errors.push((row.origin(0), format!("this is no variable that the {model} can hold"))),
            }
        }
        if attempt.size() > MOST_BYTES {
            attempt.errors.push((attempt.sources.last().map_or(0, |line| line.digits.start), too_long()));
            (attempt.program.bytes, attempt.program.variables) = (Vec::new(), Vec::new());
        }
        attempt
    }

    fn size(&self) -> usize {
        self.program.bytes.len() + self.program.variables.len()
    }

    fn store_lines(&mut self, dialect: &Dialect, lines: &[Written]) {
        // By number and then by place in the text; or by place alone, where that order is to be kept.
        let mut stored = BTreeMap::new();
        let (mut repeated, mut with_losses, mut size) = (Vec::new(), Vec::new(), 0);
        for (index, line) in lines.iter().enumerate() {
            let (body, has_losses) = self.read_line(dialect, line);
            let key = if self.notation == Notation::Exact { index } else { line.number.into() };
            let replaced = match body {
                Some(body) => {
                    size += LINE_HEADER + body.len();
                    stored.insert(key, stored_line(line.number, &body))
                }
                None => stored.remove(&key),
            };
            size -= replaced.as_ref().map_or(0, Vec::len);
            repeated.extend(replaced.map(|_| line.number));
            with_losses.extend(has_losses.then_some(line.number));
            if size > MOST_BYTES {
                break;
            }
        }
        self.program.bytes = stored.into_values().flatten().collect();
        self.note("a line that is given again replaces the earlier one", &repeated);
        self.note("? stands for characters that the machine lacks or the lister lost", &with_losses);
    }

    fn note(&mut self, what: &str, lines: &[u16]) {
        let mut lines = lines.to_vec();
        lines.dedup();
        let numbers: Vec<_> = lines.iter().take(8).map(u16::to_string).collect();
        let (plural, more) = (if lines.len() > 1 { "s" } else { "" }, if lines.len() > 8 { " and more" } else { "" });
        if !lines.is_empty() {
            self.notes.push(format!("{what}: line{plural} {}{more}", numbers.join(", ")));
        }
    }

    /// The line's stored body, or none if it is a number alone; and whether characters were lost from it.
    fn read_line(&mut self, dialect: &Dialect, line: &Written) -> (Option<Vec<u8>>, bool) {
        let model = dialect.model;
        let is_raw = line.body.text.starts_with(RAW);
        let row = line.body.slice(if is_raw { RAW.len() } else { 0 }..line.body.text.len());
        let glyphs = glyphs::read(model, self.notation, &row.text);
        if glyphs.len() > MOST_BYTES {
            return (Some(codes(&glyphs)), false);
        }
        let (mut tokens, is_accepted) = dialect.tokenize(&glyphs, Freedom::Buried, |tokens| is_valid(model, tokens));

        // A strange character in a REM changes nothing that the program does.
        let remark = tokens.iter().position(|glyph| Keyword::from_code(model, glyph.code) == Some(Keyword::Rem));
        let (statements, remark) = tokens.split_at(remark.unwrap_or(tokens.len()));
        let unknown = statements.iter().find(|glyph| !glyph.is_known);
        if let Some(glyph) = unknown {
            let cause = format!("line {}: {}", line.number, lacks(model, &row.text[glyph.at..]));
            self.errors.push((row.origin(glyph.at), cause));
        }
        let has_losses = remark.iter().any(|glyph| !glyph.is_known)
            || self.notation == Notation::P2txt && tokens.iter().any(|glyph| glyph.key == b'#');
        self.faults += usize::from(!is_accepted || unknown.is_some());

        let bytes = codes(&tokens);
        tokens.iter_mut().for_each(|glyph| glyph.at = row.origin(glyph.at));
        self.sources.push(SourceLine { number: line.number, digits: line.digits.clone(), row: 0, tokens });
        let body = if is_raw { Some(bytes) } else { (!bytes.is_empty()).then(|| stored_body(model, &bytes)) };
        (body, has_losses)
    }
}

/// Whether a line has `VAL "\{167}"` or `VAL CHR$ 167`.
fn gives_val_a_token(model: Model, body: &str) -> bool {
    let argument = body.split_once("VAL").map_or("", |parts| parts.1);
    let mut codes = ["\\{", "CHR$ "].into_iter().flat_map(|mark| argument.split(mark).skip(1));
    codes.any(|text| {
        let code = text.split(|digit: char| !digit.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        code.is_some_and(|code| Keyword::from_code(model, code).is_some())
    })
}

/// The words that stand between LET and `=`, in capitals.
fn assigned_names(bodies: &[&str]) -> HashSet<Vec<u8>> {
    let mut names = HashSet::new();
    for body in bodies {
        for statements in body.to_ascii_uppercase().split('"').step_by(2) {
            for after in statements.split("LET ").skip(1) {
                let name = after.split_once('=').map(|assignment| assignment.0.trim());
                names.extend(name.filter(|name| name.bytes().all(|key| key.is_ascii_alphanumeric())).map(Vec::from));
            }
        }
    }
    names
}

//! The second step of reading a line: the words that are keywords become tokens.
//!
//! People write keywords more freely than the machine lists them, and a freer reading can mistake a name for a
//! keyword. So a line is read in several ways, the likeliest first, and the syntax check chooses among them.

use std::collections::HashSet;
use std::sync::LazyLock;

use sinclair_machine::{Family, Model};

use super::glyphs::Glyph;
use super::notation::Notation;
use crate::charset::{self, INVERSE, QUOTE_IMAGE};
use crate::keyword::{Keyword, keywords};

/// These are other spellings of commands. A space in one stands for any number, or none.
const OTHER_SPELLINGS: [(Keyword, &str); 7] = [
    (Keyword::GoTo, "GO TO"),
    (Keyword::GoSub, "GO SUB"),
    (Keyword::Randomize, "RANDOMIZE"),
    (Keyword::Randomize, "RANDOMISE"),
    (Keyword::Randomize, "RAND"),
    (Keyword::Continue, "CONTINUE"),
    (Keyword::Continue, "CONT"),
];

/// How freely keywords may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Freedom {
    /// They are in capitals, as the machine lists them, with no letter on either side.
    Listed,
    /// They may be in either case and in any spelling.
    Spelled,
    /// They may also run into the next word, where only a keyword can stand: `FORI=1TON`.
    Joined,
    /// An operator may even stand inside a word: `IFA=BTHENSTOP`.
    Buried,
}

/// Finds the keywords in lines, by what holds for every line of their file.
pub(super) struct Tokenizer {
    pub model: Model,
    pub notation: Notation,
    /// The file writes commands in lower case, so it will write functions so too.
    pub has_lower_case: bool,
    /// The file gives VAL a token by its code, so where it writes letters it means letters.
    pub spells_tokens: bool,
    /// The file assigns to these words, written so. They stay names whatever they spell.
    names: HashSet<String>,
    /// These are the same in capitals.
    names_in_capitals: HashSet<String>,
    /// Each has a code, keyword and spelling, and says whether that is the machine's own. The longest come first.
    spellings: Vec<(u8, Keyword, &'static str, bool)>,
}

impl Tokenizer {
    pub fn new(model: Model, notation: Notation) -> Self {
        let own = keywords(model).map(|(code, keyword, spelling)| (code, keyword, spelling, true));
        let others = OTHER_SPELLINGS.iter().filter_map(|&(word, text)| Some((word.code(model)?, word, text, false)));
        let mut spellings: Vec<_> = own.chain(others).collect();
        spellings.sort_by_key(|entry| std::cmp::Reverse(entry.2.len()));
        Self {
            model,
            notation,
            has_lower_case: false,
            spells_tokens: notation == Notation::Exact,
            names: HashSet::new(),
            names_in_capitals: HashSet::new(),
            spellings,
        }
    }

    pub fn set_names(&mut self, names: HashSet<String>) {
        self.names_in_capitals = names.iter().map(|name| name.to_ascii_uppercase()).collect();
        self.names = names;
    }

    /// Gives the reading that `is_valid` accepts, or else the likeliest; and which it was. None is freer than `most`.
    pub fn tokenize(&self, glyphs: &[Glyph], most: Freedom, is_valid: impl Fn(&[Glyph]) -> bool) -> (Vec<Glyph>, bool) {
        use Freedom::*;
        let reading =
            |(freedom, keeps_names)| Reading { tokenizer: self, freedom, keeps_names, closes_up: false, glyphs };
        let read = |way| reading(way).tokens(false);
        if self.notation == Notation::Exact {
            return (read((Listed, false)), true);
        }
        let (first, second) = if self.has_lower_case { (Spelled, Listed) } else { (Listed, Spelled) };
        let ways = [(first, true), (second, true), (Spelled, false), (Joined, true), (Buried, true)];
        let ways = ways.into_iter().filter(|way| way.0 <= most);
        let closed_up = ways.clone().filter(|_| self.model.family() == Family::Zx81);
        let mut readings =
            ways.map(read).chain(closed_up.map(|way| Reading { closes_up: true, ..reading(way) }.tokens(false)));
        // Most ways give the same tokens, which need not be checked again.
        let mut refused = HashSet::new();
        readings
            .find(|tokens| refused.insert(super::codes(tokens)) && is_valid(tokens))
            .map_or_else(|| (read((Spelled, true)), false), |tokens| (tokens, true))
    }
}

/// Says whether a keyword follows a value.
fn is_operator(keyword: Keyword) -> bool {
    matches!(keyword, Keyword::And | Keyword::Or | Keyword::Then | Keyword::To | Keyword::Step)
}

/// What the line so far calls for.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Command,
    Value,
    Operator,
}

struct Reading<'a> {
    tokenizer: &'a Tokenizer,
    freedom: Freedom,
    keeps_names: bool,
    /// This drops spaces after closing brackets. The ZX81 refuses `(A) +1`.
    closes_up: bool,
    glyphs: &'a [Glyph],
}

impl Reading<'_> {
    fn key(&self, at: usize) -> u8 {
        self.glyphs.get(at).map_or(0, |glyph| glyph.key)
    }

    fn skip(&self, at: usize, wanted: impl Fn(u8) -> bool) -> usize {
        (at..self.glyphs.len()).find(|&at| !wanted(self.key(at))).unwrap_or(self.glyphs.len())
    }

    fn skip_spaces(&self, at: usize) -> usize {
        self.skip(at, |key| matches!(key, b' ' | b'\t'))
    }

    /// `in_val` is for the inside of a string that is given to VAL.
    fn tokens(&self, in_val: bool) -> Vec<Glyph> {
        let mut out: Vec<Glyph> = Vec::with_capacity(self.glyphs.len());
        let (mut at, mut last_keyword) = (0, None);
        let mut expected = if in_val { Expected::Value } else { Expected::Command };
        while let Some(&glyph) = self.glyphs.get(at) {
            let word = self.skip_spaces(at);
            if let Some(end) = self.name_at(at, expected) {
                out.extend(&self.glyphs[at..end]);
                (at, expected, last_keyword) = (end, Expected::Operator, None);
            } else if let Some((code, keyword, end)) = self.keyword_at(word, expected, last_keyword.is_some()) {
                if let Some((digits, end)) = self.hex_literal(self.skip_spaces(end)).filter(|_| keyword == Keyword::Bin)
                {
                    out.extend(digits.bytes().map(|key| Glyph {
                        code: key,
                        key,
                        end: self.glyphs[end - 1].end,
                        ..self.glyphs[word]
                    }));
                    (at, expected, last_keyword) = (end, Expected::Operator, None);
                    continue;
                }
                out.push(Glyph {
                    code,
                    key: 0,
                    at: self.glyphs[word].at,
                    end: self.glyphs[end - 1].end,
                    is_known: true,
                });
                if keyword == Keyword::Rem {
                    let start = end + usize::from(self.key(word) != 0 && matches!(self.key(end), b' ' | b'\t'));
                    out.extend(self.glyphs[start..].iter().map(|&glyph| self.as_text(glyph)));
                    break;
                }
                (at, expected, last_keyword) = (self.skip_spaces(end), expected_after(keyword), Some(keyword));
            } else if word > at {
                out.extend(self.glyphs[at..word].iter().filter(|space| self.keeps_space(space, at, word)));
                at = word;
            } else if glyph.key == b'"' {
                at = self.string(at, matches!(last_keyword, Some(Keyword::Val | Keyword::ValString)), &mut out);
                (expected, last_keyword) = (Expected::Operator, None);
            } else {
                out.push(glyph);
                expected = match glyph.key {
                    b':' => Expected::Command,
                    // A line's number, or a colour code.
                    b'0'..=b'9' | 0 if expected == Expected::Command => expected,
                    key if key.is_ascii_alphanumeric() || b"$).".contains(&key) => Expected::Operator,
                    _ => Expected::Value,
                };
                (at, last_keyword) = (at + 1, None);
            }
        }
        out
    }

    /// Gives the `0x1F` that zmakebas allows after BIN, in decimal, and its end.
    fn hex_literal(&self, at: usize) -> Option<(String, usize)> {
        if self.tokenizer.notation == Notation::Exact || [self.key(at), self.key(at + 1)] != *b"0x" {
            return None;
        }
        let end = self.skip(at + 2, |key| key.is_ascii_hexdigit());
        let digits: String = (at + 2..end).map(|at| char::from(self.key(at))).collect();
        Some((u16::from_str_radix(&digits, 16).ok()?.to_string(), end))
    }

    /// Even where spaces are layout, one between two words stays, so that `1 2` does not become `12`.
    fn keeps_space(&self, space: &Glyph, start: usize, end: usize) -> bool {
        let parts_words = start > 0 && [start - 1, end].iter().all(|&at| self.key(at).is_ascii_alphanumeric());
        let is_dropped =
            self.tokenizer.notation.drops_spaces() || self.closes_up && start > 0 && self.key(start - 1) == b')';
        parts_words || space.key == b' ' && !is_dropped
    }

    /// Copies the string that starts at `start`, and gives its end.
    fn string(&self, start: usize, is_for_val: bool, out: &mut Vec<Glyph>) -> usize {
        let (mut inside, mut at) = (Vec::new(), start + 1);
        while let Some(&glyph) = self.glyphs.get(at) {
            match (glyph.key, self.key(at + 1), self.tokenizer.model.family()) {
                (b'"', b'"', Family::Zx81) => {
                    inside.push(Glyph { code: QUOTE_IMAGE, key: 0, end: self.glyphs[at + 1].end, ..glyph })
                }
                (b'"', b'"', Family::Spectrum) => inside.extend(&self.glyphs[at..at + 2]),
                (b'"', ..) => break,
                _ => inside.push(glyph),
            }
            at += 1 + usize::from(glyph.key == b'"');
        }
        out.push(self.glyphs[start]);
        if is_for_val && !self.tokenizer.spells_tokens {
            // Its doubled quotes go in pairs, and what lies between two pairs is a string again.
            let is_quote = |glyph: &Glyph| glyph.key == b'"' || glyph.code == QUOTE_IMAGE && glyph.key == 0;
            let period = if self.tokenizer.model.family() == Family::Zx81 { 2 } else { 4 };
            for (index, part) in inside.split_inclusive(is_quote).enumerate() {
                let (glyphs, quote) = part.split_at(part.len() - usize::from(part.last().is_some_and(is_quote)));
                match index % period {
                    0 => out.extend(Reading { glyphs, ..*self }.tokens(true)),
                    _ => out.extend(glyphs),
                }
                out.extend(quote);
            }
        } else {
            out.extend(inside.into_iter().map(|glyph| self.as_text(glyph)));
        }
        out.extend(self.glyphs.get(at));
        at + 1
    }

    /// Gives a character as a string or REM holds it.
    fn as_text(&self, glyph: Glyph) -> Glyph {
        let lower_case_is_inverse =
            self.tokenizer.notation.inverts_lower_case() && self.tokenizer.model.family() == Family::Zx81;
        let inverse = if lower_case_is_inverse && glyph.key.is_ascii_lowercase() { INVERSE } else { 0 };
        Glyph { code: glyph.code | inverse, ..glyph }
    }

    fn follows_letter(&self, at: usize) -> bool {
        at > 0 && self.key(at - 1).is_ascii_alphabetic()
    }

    /// Gives the end of the word at `at`, if it is one of the file's variables.
    fn name_at(&self, at: usize, expected: Expected) -> Option<usize> {
        let starts_word = self.key(at).is_ascii_alphabetic() && (at == 0 || !self.key(at - 1).is_ascii_alphanumeric());
        if !self.keeps_names || !starts_word {
            return None;
        }
        let end = self.skip(at, |key| key.is_ascii_alphanumeric());
        if end - at < 2 || expected == Expected::Command || self.key(end) == b'$' {
            return None;
        }
        let word: String = self.glyphs[at..end].iter().map(|glyph| char::from(glyph.key)).collect();
        if !self.tokenizer.names_in_capitals.contains(&word.to_ascii_uppercase()) {
            return None;
        }
        let Some(&(_, keyword, ..)) = self.tokenizer.spellings.iter().find(|entry| entry.3 && entry.2 == word) else {
            return Some(end);
        };
        // Emulators let `LET INK=0: INK INK` be typed. After `LET ink=0`, INK in capitals is a name only as a last resort.
        // A keyword that is a value by itself could be meant wherever the name could, so it stays a keyword.
        let is_value = matches!(keyword, Keyword::Pi | Keyword::Rnd | Keyword::Free | Keyword::Bin);
        let may_be_name = match self.tokenizer.notation {
            Notation::Exact => false,
            notation => {
                self.tokenizer.names.contains(&word) && !is_value
                    || self.freedom >= Freedom::Joined && notation != Notation::Plain
            }
        };
        let is_used_as_keyword =
            self.starts_operand(self.skip_spaces(end)) || expected == Expected::Operator && is_operator(keyword);
        (may_be_name && !is_used_as_keyword).then_some(end)
    }

    /// Says whether a value starts at `at`, and not an operator or the end of a statement.
    fn starts_operand(&self, at: usize) -> bool {
        let mut operators = self.tokenizer.spellings.iter().filter(|entry| is_operator(entry.1));
        let is_operator =
            operators.any(|entry| self.spelled(at, entry.2).is_some_and(|end| !self.key(end).is_ascii_alphabetic()));
        (self.key(at).is_ascii_alphanumeric() || b"(\".".contains(&self.key(at))) && !is_operator
    }

    /// Gives the code of the keyword that starts at `at`, the keyword, and its end.
    fn keyword_at(&self, at: usize, expected: Expected, follows_keyword: bool) -> Option<(u8, Keyword, usize)> {
        let (glyph, model) = (self.glyphs.get(at)?, self.tokenizer.model);
        if self.name_at(at, expected).is_some() {
            return None;
        }
        let given = |keyword: Keyword| Some((keyword.code(model)?, keyword, at + 1));
        match glyph.key {
            b'^' if model.family() == Family::Zx81 => return given(Keyword::Power),
            // Listers that know only the Spectrum show the TS2068's keywords as the characters with those codes.
            b'{'..=b'~' => return given(Keyword::from_code(model, glyph.code)?),
            0 if expected == Expected::Command => {
                return Keyword::from_code(model, glyph.code)
                    .filter(|keyword| matches!(keyword, Keyword::Rem | Keyword::Reset))
                    .and_then(given);
            }
            _ => {}
        }
        let initial = glyph.key.to_ascii_uppercase();
        let mut candidates = self.tokenizer.spellings.iter().filter(|entry| entry.2.as_bytes()[0] == initial);
        candidates.find_map(|&(code, keyword, spelling, is_own)| {
            let end = self.spelled(at, spelling)?;
            let is_listed = is_own && self.glyphs[at..end].iter().map(|glyph| glyph.key).eq(spelling.bytes());
            let joins_last = initial.is_ascii_alphabetic() && self.follows_letter(at) && !follows_keyword;
            let joins_next = self.follows_letter(end) && self.key(end).is_ascii_alphabetic();
            let fits = match expected {
                Expected::Command => keyword.is_command(),
                Expected::Operator => is_operator(keyword),
                Expected::Value => false,
            };
            let is_keyword = match (joins_last, joins_next) {
                (false, false) if is_listed => true,
                (false, false) => self.freedom >= Freedom::Spelled && (fits || !only_starts_statements(keyword)),
                (false, true) if fits => self.freedom >= Freedom::Joined,
                // `IFATHEN` holds no AT.
                _ if self.spelled(end - 1, "THEN").is_some() => false,
                _ => self.freedom == Freedom::Buried && (fits || expected == Expected::Value && !is_operator(keyword)),
            };
            is_keyword.then_some((code, keyword, end))
        })
    }

    /// Gives the end of `spelling`, if it stands at `at` in either case.
    fn spelled(&self, at: usize, spelling: &str) -> Option<usize> {
        spelling.bytes().try_fold(at, |at, letter| match letter {
            b' ' => Some(self.skip_spaces(at)),
            _ => (self.key(at).to_ascii_uppercase() == letter).then_some(at + 1),
        })
    }
}

fn expected_after(keyword: Keyword) -> Expected {
    match keyword {
        Keyword::Then | Keyword::OnErr => Expected::Command,
        Keyword::Rnd | Keyword::Pi | Keyword::Inkey | Keyword::Free => Expected::Operator,
        _ => Expected::Value,
    }
}

fn only_starts_statements(keyword: Keyword) -> bool {
    use Keyword::*;
    keyword.is_command() && !matches!(keyword, Ink | Paper | Flash | Bright | Inverse | Over | Data)
}

/// Gives the glyphs of an edit line, whose letters may spell keywords.
pub(super) fn glyphs_of(family: Family, bytes: &[u8]) -> Vec<Glyph> {
    let glyph = |(at, &code)| Glyph { code, key: charset::ascii(family, code), at, end: at + 1, is_known: true };
    bytes.iter().enumerate().map(glyph).collect()
}

/// Gives the command of any machine that starts `text`, as it is written there. If `may_join`, a letter may follow it.
pub(super) fn leading_command(text: &str, may_join: bool) -> Option<&str> {
    let text = text.trim_start();
    static COMMANDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let listed = Model::ALL.iter().copied().flat_map(keywords).filter(|entry| entry.1.is_command());
        let all = listed.map(|entry| entry.2).chain(OTHER_SPELLINGS.map(|entry| entry.1)).chain(["ONERR", "DEFFN"]);
        let mut seen = HashSet::new();
        all.filter(|&spelling| seen.insert(spelling)).collect()
    });
    COMMANDS.iter().find_map(|word| {
        let (written, rest) = text.split_at_checked(word.len())?;
        let stands_alone = word.ends_with('#') || !rest.starts_with(|next: char| next.is_ascii_alphabetic());
        (written.eq_ignore_ascii_case(word) && (may_join || stands_alone)).then_some(written)
    })
}

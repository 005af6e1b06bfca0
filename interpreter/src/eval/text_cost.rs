//! The time that a statement's text accounts for.
//!
//! Each figure is a pair, for the ZX81 and for the Spectrum and TS2068. They were fitted together, so one
//! means little without the rest. `cost` says how to measure one against the ROM.

use sinclair_language::charset::ascii;
use sinclair_language::keyword::Keyword;
use sinclair_language::listing::pieces::{HIDDEN_LENGTH, Kind, pieces};
use sinclair_language::profile::Codes;
use sinclair_machine::{Family, Model};

/// The time for a number in VAL's text allows for moving this many bytes after it.
const SHORT_TEXT: usize = 32;

/// Below zero where what is added as the statement runs is too much.
type Cost = [i32; 2];

const STATEMENT: Cost = [910, 570];
const NUMBER: Cost = [1_430, 2_750];
const DIGIT: Cost = [190, 80];
const VARIABLE: Cost = [1_840, 3_270];
const STRING_VARIABLE: Cost = [3_820, 4_380];
const NAME_CHARACTER: Cost = [300, 380];
const LITERAL: Cost = [1_270, 1_830];
const QUOTED_CHARACTER: Cost = [200, 180];
const BRACKETS: Cost = [120, 1_540];
const SUBSCRIPT: Cost = [2_820, 3_430];
const SLICE: Cost = [1_210, 3_190];
const SUM: Cost = [2_160, 510];
const JOIN: Cost = [2_970, 3_350];
const DIFFERENCE: Cost = [2_610, 760];
const NEGATION: Cost = [1_360, 2_300];
const PRODUCT: Cost = [1_100, 1_870];
const QUOTIENT: Cost = [7_490, 8_190];
const POWER: Cost = [6_000, 7_000];
const COMPARISON: Cost = [3_030, 1_880];
const STRING_COMPARISON: Cost = [2_360, 2_230];
const OTHER_KEYWORD: Cost = [300, 300];

/// This is more than any statement that fits in memory would take, but safe to add to.
const MOST: i32 = 1 << 29;
/// This is the time for searching through a statement for its end.
const PASSING: u32 = 140;
const CHECKED_PIECE: u32 = 600;
/// The syntax check takes this long to read a number.
const FIRST_DIGIT: u32 = 11_000;
const WHOLE_DIGIT: Cost = [12_800, 7_700];
const DECIMAL_DIGIT: u32 = 21_000;

#[rustfmt::skip]
const KEYWORDS: &[(Keyword, Cost)] = {
    use Keyword::*;
    &[
        (Abs, [1_550, 2_300]), (Acs, [224_000, 250_000]), (And, [650, 1_130]), (Asn, [219_000, 244_000]),
        (At, [2_590, 1_760]), (Atn, [198_000, 220_000]), (Attr, [0, 3_840]), (Beep, [0, 18_000]),
        (Border, [0, 2_140]), (Bright, [0, 1_520]), (Chr, [5_420, 7_330]), (Circle, [0, 86_600]),
        (Cls, [46_900, 8_370]), (Code, [2_850, 3_270]), (Cos, [134_000, 154_000]), (Dim, [0, 0]),
        (Draw, [0, 4_080]), (Exp, [129_000, 147_000]), (Flash, [0, 1_520]), (Fn, [0, -4_010]),
        (For, [13_800, 12_000]), (GoSub, [1_590, 4_150]), (GoTo, [870, 1_940]), (If, [780, 1_550]),
        (In, [0, 4_240]), (Ink, [0, 1_650]), (Inkey, [3_470, 3_320]), (Int, [3_840, 4_410]),
        (Inverse, [0, 1_410]), (LPrint, [250, 850]), (Len, [630, -740]), (Let, [-60, -400]),
        (Ln, [212_000, 236_000]), (Next, [9_960, 8_930]), (Not, [1_890, 2_270]), (Or, [2_260, 1_440]),
        (Out, [0, 3_120]), (Over, [0, 1_390]), (Paper, [0, 1_650]), (Peek, [4_250, 4_120]),
        (Pi, [4_120, 5_890]), (Plot, [2_520, 3_470]), (Point, [0, 4_030]), (Poke, [1_700, 2_970]),
        (Print, [340, 1_110]), (Randomize, [830, 1_840]), (Read, [0, 1_660]), (Restore, [0, 1_900]),
        (Return, [0, 0]), (Rnd, [39_100, 50_000]), (Screen, [0, 7_950]), (Sgn, [1_810, 2_450]),
        (Sin, [129_000, 147_000]), (Sqr, [7_000, 9_000]), (Step, [-3_540, -2_020]), (Str, [7_360, 10_100]),
        (Tab, [860, 0]), (Tan, [270_000, 307_000]), (To, [160, 100]), (Unplot, [2_600, 0]),
        (Usr, [3_580, 3_700]), (Val, [4_660, 9_120]), (ValString, [0, 8_030]), (Rem, [0, 0]),
    ]
};

fn on(model: Model, [zx81, spectrum]: Cost) -> i32 {
    match model.family() {
        Family::Zx81 => zx81,
        Family::Spectrum => spectrum,
    }
}

pub(crate) fn of_statement(model: Model, bytes: &[u8]) -> u32 {
    let first = pieces(model, bytes).find(|piece| piece.kind != Kind::Blank);
    on(model, STATEMENT).unsigned_abs()
        + match first.map(|piece| piece.kind) {
            Some(Kind::Keyword(Keyword::Data | Keyword::DefFn)) => of_passing(model, bytes),
            _ => of_text(model, bytes),
        }
}

pub(crate) fn of_passing(model: Model, bytes: &[u8]) -> u32 {
    let hidden = bytes.iter().filter(|&&code| code == Codes::of(model).number_marker).count() * HIDDEN_LENGTH;
    PASSING * (bytes.len().saturating_sub(hidden) as u32 + 2)
}

/// Gives the time for the syntax check of a string given to VAL, which is mostly working out its numbers.
pub(crate) fn of_checking(model: Model, bytes: &[u8]) -> u32 {
    let costs = pieces(model, bytes).map(|piece| match piece.kind {
        Kind::Number => of_reading(model, &bytes[piece.range]),
        _ => CHECKED_PIECE,
    });
    costs.fold(0, u32::saturating_add).min(MOST.unsigned_abs()).saturating_add(of_hiding(model, bytes))
}

fn of_reading(model: Model, digits: &[u8]) -> u32 {
    let whole = digits.iter().take_while(|&&code| ascii(model.family(), code) != b'.').count() as u32;
    FIRST_DIGIT
        + on(model, WHOLE_DIGIT).unsigned_abs() * whole.saturating_sub(1)
        + DECIMAL_DIGIT * (digits.len() as u32 - whole).saturating_sub(1)
}

/// Gives the time for checking and then evaluating a short text that is just a number. The pieces after its digits are
/// the hidden number and the terminator.
pub(crate) fn of_numeral(model: Model, digits: &[u8], is_negative: bool) -> u32 {
    let sign = if is_negative { CHECKED_PIECE + on(model, NEGATION).unsigned_abs() } else { 0 };
    let evaluating = on(model, NUMBER) + on(model, DIGIT) * digits.len() as i32;
    sign + of_reading(model, digits) + 2 * CHECKED_PIECE + evaluating.unsigned_abs()
}

/// Gives the time for moving the rest of a long text up, each time that a number in it is hidden.
fn of_hiding(model: Model, bytes: &[u8]) -> u32 {
    let ends: Vec<usize> =
        pieces(model, bytes).filter(|piece| matches!(piece.kind, Kind::Number)).map(|piece| piece.range.end).collect();
    let unhidden =
        |(count, end): (usize, &usize)| (bytes.len() - end).saturating_sub(count * HIDDEN_LENGTH + SHORT_TEXT);
    let moved: usize = (1..).zip(ends.iter().rev()).map(unhidden).sum();
    (moved as u32).saturating_mul(crate::cost::MOVING_BYTE).min(u32::MAX / 2)
}

/// What a piece of text leaves behind it, which settles the meaning of the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    Name,
    Number,
    String,
}

pub(crate) fn of_text(model: Model, bytes: &[u8]) -> u32 {
    let (mut total, mut after, mut is_assignment) = (0i32, After::Nothing, false);
    // What each open bracket will leave when it closes.
    let mut open = Vec::new();
    for piece in pieces(model, bytes) {
        let (length, before) = (piece.range.len() as i32, std::mem::replace(&mut after, After::Nothing));
        let is_string = before == After::String;
        let mut sized = |cost: Cost, each: Cost, leaves: After| {
            after = leaves;
            [0, 1].map(|family| cost[family] + each[family] * length)
        };
        let cost = match piece.kind {
            Kind::Blank => sized([0, 0], DIGIT, before),
            Kind::Hidden | Kind::Remark => sized([0, 0], [0, 0], before),
            Kind::Number => sized(NUMBER, DIGIT, After::Number),
            Kind::String => sized(LITERAL, QUOTED_CHARACTER, After::String),
            Kind::Name if ascii(model.family(), bytes[piece.range.end - 1]) == b'$' => {
                sized(STRING_VARIABLE, [0, 0], After::String)
            }
            Kind::Name => sized(VARIABLE, NAME_CHARACTER, After::Name),
            Kind::Symbol(b'(') => {
                open.push(before);
                match before {
                    After::Name => SUBSCRIPT,
                    After::String => SLICE,
                    _ => BRACKETS,
                }
            }
            Kind::Symbol(b')') => {
                sized([0, 0], [0, 0], if open.pop() == Some(After::String) { After::String } else { After::Number })
            }
            Kind::Symbol(b',') if open.last().is_some_and(|&outside| outside != After::Nothing) => SUBSCRIPT,
            Kind::Symbol(b'=') if open.is_empty() && std::mem::take(&mut is_assignment) => [0, 0],
            Kind::Symbol(b'=' | b'<' | b'>')
            | Kind::Keyword(Keyword::NotEqual | Keyword::LessOrEqual | Keyword::GreaterOrEqual) => {
                if is_string {
                    STRING_COMPARISON
                } else {
                    COMPARISON
                }
            }
            Kind::Symbol(b'+') => {
                if is_string {
                    JOIN
                } else {
                    SUM
                }
            }
            Kind::Symbol(b'-') => {
                if before == After::Nothing {
                    NEGATION
                } else {
                    DIFFERENCE
                }
            }
            Kind::Symbol(b'*') => PRODUCT,
            Kind::Symbol(b'/') => QUOTIENT,
            Kind::Symbol(b'^') | Kind::Keyword(Keyword::Power) => POWER,
            Kind::Symbol(_) => [0, 0],
            Kind::Keyword(keyword) => {
                is_assignment |= matches!(keyword, Keyword::Let | Keyword::For);
                let leaves = match keyword {
                    Keyword::Rnd | Keyword::Pi | Keyword::Free => After::Number,
                    Keyword::Inkey => After::String,
                    _ => After::Nothing,
                };
                sized(
                    KEYWORDS.iter().find(|entry| entry.0 == keyword).map_or(OTHER_KEYWORD, |entry| entry.1),
                    [0, 0],
                    leaves,
                )
            }
        };
        total = total.saturating_add(on(model, cost));
    }
    total.clamp(0, MOST).unsigned_abs()
}

//! What Sinclair BASIC has in place of other BASICs' habits.

use std::ops::Range;

use sinclair_machine::{Family, Model};

use crate::charset::ascii;
use crate::keyword::keywords;
use crate::listing::pieces::{Kind, Piece};

/// These words of other BASICs are names here, wherever they stand.
#[rustfmt::skip]
const WORDS: &[(&[&str], &str)] = &[
    (&["ELSE"], "there is no ELSE: put the other case on a line of its own, with the opposite condition"),
    (&["LEFT$"], "slice the string: LEFT$(a$,n) is a$( TO n)"),
    (&["RIGHT$"], "slice the string: RIGHT$(a$,n) is a$(LEN a$-n+1 TO )"),
    (&["MID$"], "slice the string: MID$(a$,p,n) is a$(p TO p+n-1)"),
    (&["ASC"], "write CODE for ASC"),
    (&["LOG"], "write LN for the natural logarithm, and LN x/LN 10 for the common one"),
    (&["SQRT"], "write SQR for SQRT"),
    (&["MOD"], "there is no MOD: a MOD b is a-b*INT (a/b)"),
    (&["DIV"], "there is no DIV: a DIV b is INT (a/b)"),
    (&["INSTR"], "there is no INSTR: compare slices of the string in a FOR loop"),
    (&["STRING$", "SPACE$", "SPC"], "move on with TAB, or build the string in a FOR loop"),
    (&["TRUE", "FALSE"], "write 1 for true and 0 for false"),
    (&["TIME", "TIMER", "TI"], "the clock is the system variable FRAMES, which PEEK reads"),
];

/// These are other BASICs' commands.
#[rustfmt::skip]
const COMMANDS: &[(&[&str], &str)] = &[
    (&["END"], "write STOP for END, or just let the program run out of lines"),
    (&["WHILE", "WEND", "REPEAT", "UNTIL", "DO", "LOOP"], "the only loop is FOR: build others from IF and GO TO"),
    (&["ENDIF"], "IF governs the rest of its own line, and needs no end"),
    (&["ON"], "a jump takes any expression: ON n GOTO 100,200,300 is GO TO 100*n"),
    (&["HOME"], "write CLS to clear the screen"),
    (&["LOCATE", "HTAB", "VTAB"], "write PRINT AT row,column;"),
    (&["COLOR", "COLOUR"], "colours are set by INK, PAPER and BORDER, which the ZX81 lacks"),
    (&["GET"], "INKEY$ gives the key that is down: LET k$=INKEY$"),
    (&["SLEEP", "WAIT", "DELAY"], "write PAUSE, with the time in frames"),
    (&["PSET"], "write PLOT for PSET"),
    (&["CALL", "SYS"], "call machine code with USR, as in LET a=USR 30000"),
    (&["PROC", "SUB", "ENDPROC"], "there are no procedures: use GO SUB and RETURN"),
    (&["SWAP"], "there is no SWAP: exchange the values through a third variable"),
    (&["?"], "write PRINT in full"),
    (&["'"], "start a comment with REM"),
];

/// Gives a statement as plain words, each with its place: names and keywords in capitals, `0` for any number and `"` for
/// any string. A name is cut at its spaces, since to the machine `a ELSE b` is one.
pub(in crate::analysis) fn terms(model: Model, body: &[u8], words: &[Piece]) -> Vec<(String, Range<usize>)> {
    let mut terms = Vec::new();
    for Piece { kind, range } in words {
        let text: String = match *kind {
            Kind::Name => {
                body[range.clone()].iter().map(|&code| char::from(ascii(model.family(), code).max(b' '))).collect()
            }
            Kind::Keyword(keyword) => keyword.spelling(model).unwrap_or_default().replace(' ', ""),
            Kind::Symbol(symbol) => char::from(symbol).into(),
            Kind::Number => "0".into(),
            Kind::String => "\"".into(),
            Kind::Remark | Kind::Hidden | Kind::Blank => continue,
        };
        let plain = |word: &str| {
            if word.starts_with(|key: char| key.is_ascii_digit()) { "0".into() } else { word.to_ascii_uppercase() }
        };
        terms.extend(text.split_whitespace().map(|word| (plain(word), range.clone())));
    }
    terms
}

fn look_up(table: &[(&[&str], &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|entry| entry.0.contains(&word)).map(|entry| entry.1)
}

/// Gives advice on a name that nothing sets, and which lies at `range`.
pub(super) fn in_name(model: Model, body: &[u8], range: Range<usize>) -> Option<&'static str> {
    terms(model, body, &[Piece { kind: Kind::Name, range }]).iter().find_map(|term| look_up(WORDS, &term.0))
}

/// Gives advice on a statement that the machine refuses.
pub(super) fn in_statement(model: Model, body: &[u8], words: &[Piece]) -> Option<&'static str> {
    let terms = terms(model, body, words);
    let terms: Vec<_> = terms.iter().map(|term| term.0.as_str()).collect();
    let is_name = |word: &Piece| word.kind == Kind::Name;
    let is_long = |word: &Piece| {
        is_name(word) && self::terms(model, body, std::slice::from_ref(word))[0].0.trim_end_matches('$').len() > 1
    };
    let is_string = |word: &Piece| ascii(model.family(), body[word.range.end - 1]) == b'$';
    let has = |wanted: [&str; 2]| terms.array_windows().any(|pair| *pair == wanted);
    let is_assignment = is_name(words.first()?) && matches!(terms.get(1), Some(&("=" | "("))) && terms.contains(&"=");
    let is_elsewhere = |word: &str| {
        let mut all = Model::ALL.iter().flat_map(|&other| keywords(other));
        all.any(|(_, keyword, spelling)| spelling == word && keyword.code(model).is_none())
    };
    let known = look_up(COMMANDS, terms[0]).or_else(|| terms.iter().find_map(|term| look_up(WORDS, term)));
    Some(match terms[..] {
        _ if is_assignment => "every assignment starts with LET",
        ["PLAY", ..] if is_elsewhere("PLAY") => "PLAY is the Spectrum 128's: say --machine zx128",
        [first, ..] if is_elsewhere(first) => {
            "this keyword is another Sinclair machine's; --machine chooses the machine"
        }
        _ if known.is_some() => return known,
        ["0"] => "THEN needs a command: write THEN GO TO and the line's number",
        ["IF", ..] if terms.contains(&"GOTO") => "IF always needs THEN, also before GO TO",
        ["NEXT"] => "NEXT needs the name of its variable",
        ["NEXT", _, ",", ..] => "each loop needs a NEXT of its own",
        ["DIM", ..] if has([")", ","]) => "each array needs a DIM of its own",
        _ if has(["RND", "("]) => "RND takes no argument: INT (RND*n)+1 is a whole number from 1 to n",
        _ if has(["!", "="]) => "write <> for \"is not equal to\"",
        _ if has(["=", "="]) => "a single = compares",
        _ if words.iter().any(|word| is_long(word) && is_string(word)) => "a string's name is one letter and a $",
        _ if words.array_windows().any(|[name, next]| is_long(name) && next.kind == Kind::Symbol(b'(')) => {
            "an array's name is one letter"
        }
        _ if terms.contains(&"%") => "there are no integer variables: leave the % out",
        ["INPUT", "\"", ..] if model.family() == Family::Zx81 => {
            "the ZX81's INPUT takes just a variable: PRINT the prompt first"
        }
        _ if terms.contains(&":") && model.family() == Family::Zx81 => "the ZX81 takes one statement a line",
        _ => return None,
    })
}

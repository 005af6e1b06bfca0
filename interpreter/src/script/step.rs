//! The steps of a script, and their spelling.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use sinclair_machine::{Family, Joystick, Keys, Model};

use crate::host::Keystroke;

const STROKES: [(Keystroke, &str); 11] = [
    (Keystroke::Character(' '), "SPACE"),
    (Keystroke::Enter, "ENTER"),
    (Keystroke::Delete, "DELETE"),
    (Keystroke::Left, "LEFT"),
    (Keystroke::Right, "RIGHT"),
    (Keystroke::Up, "UP"),
    (Keystroke::Down, "DOWN"),
    (Keystroke::Edit, "EDIT"),
    (Keystroke::Graphics, "GRAPHICS"),
    (Keystroke::Break, "BREAK"),
    (Keystroke::Character('\n'), "ENTER"),
];

/// A line of a script that is no step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ScriptError {
    /// Lines count from 1.
    pub line: usize,
    /// This is what is wrong with it.
    pub cause: String,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Type(String),
    Command(String),
    Key {
        key: Key,
        hold: u64,
    },
    /// So many reads of the keyboard find these keys down.
    Read {
        count: u64,
        keys: Vec<Key>,
    },
    Stroke(Keystroke),
    Seed(u16),
    Pen {
        position: (u8, u8),
        hold: Option<u64>,
    },
    At(f64, Timed),
    Wait(String),
    Snapshot(String),
    End,
    /// It ends the run too, but a machine that waits for a key is left waiting and is then interrupted, as by its user.
    Quit,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Timed {
    Down(Key),
    Up(Key),
    Stroke(Keystroke),
    Pen(Option<(u8, u8)>),
    Stick(usize, Joystick),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Key {
    Typing(char),
    Bare(Keys),
}

impl Key {
    pub fn on(self, model: Model) -> Keys {
        match self {
            Self::Typing(character) => Keys::typing(model.family(), character).unwrap_or_default(),
            Self::Bare(keys) => keys,
        }
    }

    /// Gives what it types. A shift types nothing.
    pub fn stroke(self) -> Option<Keystroke> {
        match self {
            Self::Typing(character) => Some(Keystroke::Character(character)),
            Self::Bare(Keys::ENTER) => Some(Keystroke::Enter),
            Self::Bare(Keys::SPACE) => Some(Keystroke::Character(' ')),
            Self::Bare(_) => None,
        }
    }
}

pub(super) fn parse(text: &str) -> Result<VecDeque<(usize, Step)>, ScriptError> {
    let text = text.replace("\r\n", "\n");
    let rows = (1..).zip(text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_start));
    let steps = rows.filter(|(_, row)| !row.is_empty() && !row.starts_with('#'));
    steps.map(|(line, row)| step(row).map(|step| (line, step)).map_err(|cause| ScriptError { line, cause })).collect()
}

fn step(row: &str) -> Result<Step, String> {
    let (verb, text) = row.split_once(char::is_whitespace).unwrap_or((row, ""));
    let words: Vec<&str> = text.split_whitespace().collect();
    Ok(match (verb.to_ascii_lowercase().as_str(), &words[..]) {
        ("type", _) => Step::Type(text.to_owned()),
        ("command", _) => Step::Command(text.to_owned()),
        ("key", [name]) => Step::Key { key: key(name)?, hold: super::Script::TAP_STATEMENTS },
        ("key", [name, hold]) => Step::Key { key: key(name)?, hold: number(hold)? },
        ("key", _) => return Err("write `key K` or `key K N`, with SPACE for the space bar".into()),
        ("read", [count, names @ ..]) => match number(count)? {
            0 => return Err("`read` needs a count of 1 or more".into()),
            count => Step::Read { count, keys: names.iter().map(|name| key(name)).collect::<Result<_, _>>()? },
        },
        ("stroke", [name]) => Step::Stroke(stroke(name)?),
        ("seed", [seed]) => Step::Seed(number(seed)?),
        ("pen", [row, column, hold @ ..]) if hold.len() < 2 => {
            Step::Pen { position: cell(row, column)?, hold: hold.first().map(|hold| number(hold)).transpose()? }
        }
        ("pen", _) => return Err("write `pen ROW COL` or `pen ROW COL N`".into()),
        ("at", [time, action @ ..]) => match time.parse::<f64>() {
            Ok(seconds) if seconds.is_finite() && seconds >= 0.0 => Step::At(seconds, timed(action)?),
            _ => return Err(format!("\"{time}\" is not a time in seconds, such as 1.5")),
        },
        ("wait", [_, ..]) => Step::Wait(text.trim().to_owned()),
        ("snapshot", [_, ..]) => Step::Snapshot(text.trim().to_owned()),
        ("end", []) => Step::End,
        ("quit", []) => Step::Quit,
        ("at" | "wait" | "snapshot" | "read" | "stroke" | "seed", []) => {
            return Err(format!("`{verb}` needs something after it"));
        }
        _ => {
            return Err(format!(
                "\"{row}\" is no step; the steps are type, key, read, stroke, command, seed, at, wait, pen, snapshot, end and quit"
            ));
        }
    })
}

fn timed(words: &[&str]) -> Result<Timed, String> {
    let verb = words.first().map(|verb| verb.to_ascii_lowercase()).unwrap_or_default();
    Ok(match (verb.as_str(), words.get(1..).unwrap_or_default()) {
        ("down", [name]) => Timed::Down(key(name)?),
        ("up", [name]) => Timed::Up(key(name)?),
        ("stroke", [name]) => Timed::Stroke(stroke(name)?),
        ("pen", ["off"]) => Timed::Pen(None),
        ("pen", [row, column]) => Timed::Pen(Some(cell(row, column)?)),
        ("stick", [player @ ("1" | "2"), switches @ ..]) => {
            Timed::Stick(usize::from(*player == "2"), joystick(switches)?)
        }
        ("end", []) => Timed::End,
        _ => {
            return Err(
                "after the time comes `down K`, `up K`, `stroke K`, `pen ROW COL`, `pen off`, `stick N ...` or `end`"
                    .into(),
            );
        }
    })
}

fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("\"{word}\" should be a whole number"))
}

fn cell(row: &str, column: &str) -> Result<(u8, u8), String> {
    match (number::<u32>(row)?, number::<u32>(column)?) {
        (row @ ..24, column @ ..32) => Ok((row as u8, column as u8)),
        _ => Err("the screen's rows are 0 to 23, and its columns 0 to 31".into()),
    }
}

fn key(name: &str) -> Result<Key, String> {
    let is_on_a_keyboard = |&character: &char| {
        [Family::Zx81, Family::Spectrum].iter().any(|&family| Keys::typing(family, character).is_some())
    };
    match name.to_ascii_uppercase().as_str() {
        "ENTER" => Ok(Key::Bare(Keys::ENTER)),
        "SPACE" => Ok(Key::Bare(Keys::SPACE)),
        "SHIFT" => Ok(Key::Bare(Keys::SHIFT)),
        "SYMBOL" => Ok(Key::Bare(Keys::SYMBOL_SHIFT)),
        _ => name
            .parse()
            .ok()
            .filter(is_on_a_keyboard)
            .map(Key::Typing)
            .ok_or_else(|| format!("there is no key \"{name}\"")),
    }
}

fn stroke(name: &str) -> Result<Keystroke, String> {
    let named = STROKES.iter().find(|(_, spelling)| spelling.eq_ignore_ascii_case(name)).map(|&(stroke, _)| stroke);
    named.or(name.parse().ok().map(Keystroke::Character)).ok_or_else(|| format!("the editor has no key \"{name}\""))
}

fn joystick(switches: &[&str]) -> Result<Joystick, String> {
    let mut joystick = Joystick::default();
    for &switch in switches {
        *match switch {
            "up" => &mut joystick.up,
            "down" => &mut joystick.down,
            "left" => &mut joystick.left,
            "right" => &mut joystick.right,
            "fire" => &mut joystick.fire,
            _ => return Err(format!("a joystick has up, down, left, right and fire, but no \"{switch}\"")),
        } = true;
    }
    Ok(joystick)
}

/// A keystroke is spelt as in a script's `stroke` step.
impl fmt::Display for Keystroke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, STROKES.iter().find(|(stroke, _)| stroke == self)) {
            (Self::Character(character), None) => character.fmt(f),
            (_, named) => named.map_or("", |&(_, name)| name).fmt(f),
        }
    }
}
